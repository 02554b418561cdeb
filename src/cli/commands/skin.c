/* meshtool skin */
#include "cli/commands.h"
#include "cli/load.h"
#include "cli/print/json.h"
#include "cli/print/terminal.h"
#include "cli/run/output_paths.h"
#include "cli/save.h"

#include <float.h>

typedef struct bounds_printer {
    job *work;
    const mt_poses *poses;
} bounds_printer;

static mt_status print_bounds(void *user, size_t pose, const mt_bounds *bounds) {
    const bounds_printer *printer = user;
    FILE *out = job_output(printer->work);
    char *name = pose_name(printer->poses, pose);
    print_json(out,
               json_pack("{si so so so so}", "schema", JSON_SCHEMA, "file",
                         text_json(printer->work->input), "name", text_json(name), "time",
                         number_json(mt_poses_info(printer->poses, pose).time), "bounds",
                         bounds_json(bounds)),
               FLT_DECIMAL_DIG);
    free(name);
    return ferror(out) ? MT_IO_ERROR : MT_OK;
}

static mt_status print_all_bounds(job *work, const mt_model *model, const mt_poses *poses) {
    mt_indexed_mesh *mesh;
    mt_skinner *skinner;
    mt_status status = prepare_mesh(work, model, MT_BIT(MT_POSITION), &mesh, &skinner);
    if (status == MT_OK) {
        status = mt_skin_bounds(skinner, poses, print_bounds, &(bounds_printer){work, poses},
                                &work->context);
    }
    mt_skinner_free(skinner);
    mt_indexed_mesh_free(mesh);
    return status;
}

static mt_status skin_model(job *work, mt_model *model) {
    const settings *given = work->given;
    /* A glTF scene in which nothing moves has no rig, and is its own rest pose. */
    if (!mt_model_rig(model) && !is_gltf(input_format(given, work->input))) {
        return job_fail(work, MT_INVALID_INPUT, "no-rig",
                        "the model has no rig to skin with; give it one with --rig");
    }
    TRY(edit_model(work, model));
    mt_poses *poses;
    mt_status status = load_poses(work, model, &poses);
    if (status == MT_OK && given->output) {
        status = save_model(work, model, poses);
    }
    if (status == MT_OK && given->bounds) {
        status = print_all_bounds(work, model, poses);
    }
    mt_poses_free(poses);
    return status;
}

static mt_status skin_input(job *work) {
    return with_model(work, skin_model);
}

static exit_code run_skin(settings *given) {
    if (given->write_rig) {
        usage_error("skin", "a skinned mesh no longer fits its rig; use convert --write-rig");
    }
    if (given->bounds && is_stdout(given->output)) {
        usage_error("skin", "--bounds and -o - both need stdout");
    }
    if (given->bounds && !given->output && !given->a_buffer_option && !given->depfile) {
        const batch jobs = batch_of_operands(given, skin_input);
        return run_batch(given, &jobs);
    }
    return run_saving_batch(given, skin_input);
}

const command skin_command = {
    .name = "skin",
    .operands = "IN... -o OUT",
    .summary = "bake poses or an animation into vertices",
    .examples = "skin hero.glb --animation Walk --fps 30 -o 'walk/{pose}.obj'\n"
                "skin hero.obj --rig rig.json --poses poses.json -o poses.meshbin\n"
                "skin model.pmx --animation dance.vmd --frames 0..299 --bounds\n",
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .groups = SKIN_OPTIONS | INPUT_OPTIONS | OUTPUT_OPTIONS | FILE_OPTIONS | MESH_OPTIONS |
              BUFFER_OPTIONS | POSE_OPTIONS | SKINNING_OPTIONS,
    .run = run_skin,
};
