/* meshtool skin */
#include "cli/commands.h"
#include "cli/export.h"
#include "cli/print/json.h"
#include "cli/print/terminal.h"
#include "cli/run/batch.h"
#include "cli/run/output_paths.h"

#include <float.h>

typedef struct pose_printer {
    job *work;
    const mt_export_poses *posed;
} pose_printer;

static mt_status add_joints(const pose_printer *printer, size_t pose, json_t *line) {
    const mt_rig *rig = mt_model_rig(printer->posed->model);
    const size_t count = mt_rig_joint_count(rig);
    float *matrices = must(calloc(count + 1, 16 * sizeof(float)));
    const mt_status status =
        mt_poses_evaluate_joints(printer->posed->poses, pose, 1, matrices, &printer->work->context);
    json_t *joints = json_array();
    for (size_t i = 0; status == MT_OK && i < count; i++) {
        json_array_append_new(joints,
                              json_pack("{so so}", "name", text_json(mt_rig_joint(rig, i)->name),
                                        "matrix", floats_json(matrices + 16 * i, 16)));
    }
    json_object_set_new(line, "joints", joints);
    free(matrices);
    return status;
}

/* `bounds` is NULL without --bounds. */
static mt_status print_pose(void *user, size_t pose, const mt_bounds *bounds) {
    const pose_printer *printer = user;
    const mt_poses *poses = printer->posed->poses;
    char *name = must(mt_pose_label(poses, pose));
    json_t *line =
        json_pack("{si so so so}", "schema", JSON_SCHEMA, "file", text_json(printer->work->input),
                  "name", text_json(name), "time", number_json(mt_poses_info(poses, pose).time));
    free(name);
    if (printer->posed->animation) {
        json_object_set_new(line, "animation", text_json(printer->posed->animation));
    }
    if (bounds) {
        json_object_set_new(line, "bounds", bounds_json(bounds));
    }
    const mt_status status = printer->work->given->joints ? add_joints(printer, pose, line) : MT_OK;
    if (status != MT_OK) {
        json_decref(line);
        return status;
    }
    FILE *out = job_output(printer->work);
    print_json(out, line, FLT_DECIMAL_DIG);
    return ferror(out) ? MT_IO_ERROR : MT_OK;
}

static mt_status print_with_bounds(pose_printer *printer) {
    job *work = printer->work;
    const mt_model *model = printer->posed->model;
    const uint32_t rigging = mt_model_attributes(model) & (MT_BIT(MT_JOINTS) | MT_BIT(MT_WEIGHTS));
    const mt_mesh_options building = {.attributes = MT_BIT(MT_POSITION) | rigging};
    mt_indexed_mesh *mesh;
    MT_TRY(mt_indexed_mesh_build(model, &building, &work->context, &mesh));
    const mt_skinner_options skinning = {.joint_count = mt_rig_joint_count(mt_model_rig(model)),
                                         .morph_count = mt_rig_morph_count(mt_model_rig(model)),
                                         .method = (mt_skin_method)work->given->method.value,
                                         .device = work->device};
    mt_skinner *skinner = NULL;
    mt_status status = require_no_warnings(work);
    if (status == MT_OK) {
        status = mt_skinner_create(mesh, &skinning, &work->context, &skinner);
    }
    if (status == MT_OK) {
        status =
            mt_skin_bounds(skinner, printer->posed->poses, print_pose, printer, &work->context);
    }
    mt_skinner_free(skinner);
    mt_indexed_mesh_free(mesh);
    return status;
}

static mt_status print_poses(void *user, const mt_export_poses *posed) {
    pose_printer printer = {user, posed};
    if (printer.work->given->bounds) {
        return print_with_bounds(&printer);
    }
    MT_TRY(require_no_warnings(printer.work));
    for (size_t pose = 0; pose < mt_poses_count(posed->poses); pose++) {
        MT_TRY(print_pose(&printer, pose, NULL));
    }
    return MT_OK;
}

static bool prints_poses(const settings *given) {
    return given->bounds || given->joints;
}

static mt_status skin_input(job *work) {
    mt_scene *scene;
    MT_TRY(read_for_export(work, &scene));
    /* A node tree in which nothing moves has no rig either, but is its own rest pose. */
    if (!work->given->rig && !mt_scene_has_tree(scene) && !mt_model_rig(mt_scene_model(scene))) {
        mt_scene_free(scene);
        return job_fail(work, MT_INVALID_INPUT, "no-rig", "the model has no rig to skin with");
    }
    return export_scene(work, scene, prints_poses(work->given) ? print_poses : NULL);
}

static void settle_skin(settings *given) {
    if (given->write_rig) {
        usage_error("skin", "a skinned mesh no longer fits its rig; use convert --write-rig");
    }
    if (prints_poses(given) && (is_stdout(given->output) || is_stdout(given->write_joint_map))) {
        usage_error("skin", "--%s and -o - both need stdout", given->bounds ? "bounds" : "joints");
    }
    if (given->output || !prints_poses(given) || given->depfile) {
        settle_model_output(given);
    }
}

static exit_code run_skin(settings *given) {
    return run_export_batch(given, skin_input);
}

const command skin_command = {
    .name = "skin",
    .operands = "IN... -o OUT",
    .summary = "bake poses or an animation into vertices",
    .examples = "skin hero.glb --animation Walk --fps 30 -o 'walk/{pose}.obj'\n"
                "skin hero.obj --rig rig.json --poses poses.json -o poses.meshbin\n"
                "skin hero.glb --animation all -o '{animation}.npy'\n"
                "skin hero.glb --animation run.bvh --retarget --joints\n"
                "skin model.pmx --animation dance.vmd --frames 0..299 --bounds\n",
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .common = WORDS("output", "animation", "fps", "time", "poses", "rig", "retarget", "buffer",
                    "bounds", "joints"),
    .groups = SKIN_OPTIONS | INPUT_OPTIONS | OUTPUT_OPTIONS | FILE_OPTIONS | MESH_OPTIONS |
              BUFFER_OPTIONS | POSE_OPTIONS | SKINNING_OPTIONS,
    .settle = settle_skin,
    .run = run_skin,
};
