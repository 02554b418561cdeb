/* meshtool generate */
#include "cli/commands.h"
#include "cli/export.h"
#include "cli/print/terminal.h"

static const char *const shape_names[] = {
    "plane", "box", "sphere", "hemisphere", "icosahedron", "cylinder", "cone", "capsule", NULL};

static mt_status generate_shape(job *work) {
    mt_model *model;
    MT_TRY(mt_model_generate((mt_shape)work->given->first_word, &work->given->shape, &work->context,
                             &model));
    mt_scene *scene;
    MT_TRY(mt_scene_of_model(model, &scene));
    return export_scene(work, scene, NULL);
}

static void settle_generate(settings *given) {
    if (given->rig) {
        usage_error("generate", "write the shape first, then give --rig to convert or skin");
    }
    arrput(given->operands, shape_names[given->first_word]);
    settle_model_output(given);
}

static exit_code run_generate(settings *given) {
    return run_export_batch(given, generate_shape);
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
    .common = WORDS("output", "extent", "segments", "subdivide"),
    .groups = GENERATE_OPTIONS | OUTPUT_OPTIONS | FILE_OPTIONS | MESH_OPTIONS | BUFFER_OPTIONS,
    .settle = settle_generate,
    .run = run_generate,
};
