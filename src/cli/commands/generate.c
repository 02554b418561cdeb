/* meshtool generate */
#include "cli/commands.h"
#include "cli/load.h"
#include "cli/print/terminal.h"
#include "cli/save.h"

static const char *const shape_names[] = {
    "plane", "box", "sphere", "hemisphere", "icosahedron", "cylinder", "cone", "capsule", NULL};

static mt_status generate_shape(job *work) {
    mt_model *model;
    mt_status status = mt_model_generate((mt_shape)work->given->first_word, &work->given->shape,
                                         &work->context, &model);
    if (status == MT_OK) {
        status = edit_model(work, model);
    }
    if (status == MT_OK) {
        status = save_model(work, model, NULL);
    }
    mt_model_free(model);
    return status;
}

static exit_code run_generate(settings *given) {
    if (given->rig) {
        usage_error("generate", "write the shape first, then give --rig to convert or skin");
    }
    arrput(given->operands, shape_names[given->first_word]);
    return run_saving_batch(given, generate_shape);
}

const command generate_command = {
    .name = "generate",
    .operands = "plane|box|sphere|hemisphere|icosahedron|cylinder|cone|capsule -o OUT",
    .summary = "make a shape, with normals and UVs",
    .examples = "generate cone --extent 1,2,1 --segments 48,1 -o cone.obj\n"
                "generate box --subdivide 3 -o pebble.glb\n",
    .first_words = shape_names,
    .least_operands = 1,
    .most_operands = 1,
    .groups = GENERATE_OPTIONS | OUTPUT_OPTIONS | FILE_OPTIONS | MESH_OPTIONS | BUFFER_OPTIONS,
    .run = run_generate,
};
