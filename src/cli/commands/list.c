/* meshtool list */
#include "cli/commands.h"
#include "cli/load.h"
#include "cli/print/describe.h"
#include "cli/run/batch.h"
#include "cli/system.h"

#include <float.h>

static mt_status describe_listing(job *work, size_t listing, json_t *facts) {
    mt_scene *scene;
    MT_TRY(load_scene(work, work->input, &scene));
    if (listing == NODE_LISTING) {
        describe_nodes(facts, scene);
        mt_scene_free(scene);
        return MT_OK;
    }
    if (listing < SUMMARY_LISTINGS || mt_scene_has_tree(scene)) {
        return describe_scene(work, scene, facts);
    }
    describe_materials(facts, mt_scene_model(scene));
    describe_rig(facts, mt_model_rig(mt_scene_model(scene)));
    mt_scene_free(scene);
    return MT_OK;
}

static mt_status list_input(job *work) {
    const size_t listing = work->given->first_word;
    json_t *facts = json_object();
    mt_status status = describe_listing(work, listing, facts);
    status = status == MT_OK ? require_no_warnings(work) : status;
    if (status == MT_OK && work->given->json) {
        print_json(job_output(work), json_incref(json_object_get(facts, listing_names[listing])),
                   DBL_DIG);
    } else if (status == MT_OK) {
        table rows = listing_table(listing, facts, is_terminal(STANDARD_OUTPUT));
        print_table(job_output(work), &rows, SIZE_MAX);
    }
    json_decref(facts);
    return status;
}

static exit_code run_list(settings *given) {
    const batch jobs = batch_of_operands(given, list_input);
    return run_batch(given, &jobs);
}

const command list_command = {
    .name = "list",
    .operands = "submeshes|objects|groups|materials|textures|joints|animations|morphs|nodes FILE",
    .summary = "list a model's materials, textures, joints, animations or other parts",
    .examples = "list materials model.obj\n"
                "list textures model.obj | grep missing\n"
                "list joints hero.glb --json\n",
    .first_words = listing_names,
    .least_operands = 2,
    .most_operands = 2,
    .common = WORDS("json"),
    .groups = JSON_OPTIONS | INPUT_OPTIONS,
    .run = run_list,
};
