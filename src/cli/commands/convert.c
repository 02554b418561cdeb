/* meshtool convert */
#include "cli/commands.h"
#include "cli/export.h"
#include "cli/print/terminal.h"
#include "cli/system.h"

static mt_status convert_input(job *work) {
    mt_scene *scene;
    MT_TRY(read_for_export(work, &scene));
    return export_scene(work, scene, NULL);
}

/* `convert IN OUT` is also what `convert *.obj` looks like when two files match. */
static void take_second_operand_as_output(settings *given) {
    const char *path = arrpop(given->operands);
    const char *input = given->operands[0];
    const mt_format named = mt_format_of_path(path);
    const bool is_like_input = named == MT_FORMAT_AUTO || named == mt_format_of_path(input) ||
                               named == input_format(given, input);
    if (is_like_input && mt_os_file_info(path).kind != MT_NO_FILE && !mt_is_direct_output(path)) {
        usage_error("convert", "'%s' exists and may be a source; to overwrite it, put -o before it",
                    path);
    }
    given->output = path;
}

static void settle_convert(settings *given) {
    if (!given->output && arrlenu(given->operands) == 2) {
        take_second_operand_as_output(given);
    }
    settle_model_output(given);
    if (asks_for_poses(given) && !mt_format_has(given->output_format, MT_TRAIT_CLIPS) &&
        !(given->keep & MT_KEEP_CLIPS)) {
        usage_error("convert", "convert keeps poses only in glTF, BVH and with --keep clips; "
                               "skin bakes them into any format");
    }
}

static exit_code run_convert(settings *given) {
    return run_export_batch(given, convert_input);
}

const command convert_command = {
    .name = "convert",
    .operands = "IN... -o OUT",
    .summary = "write models in another format, or as vertex buffers",
    .examples =
        "convert model.obj -o model.glb\n"
        "convert art/*.fbx -o 'build/{stem}.glb'\n"
        "convert model.glb --optimize --quantize --compress meshopt -o small.glb\n"
        "convert model.obj --buffer position:float32x3,normal:snorm8x4 -o model.meshbin\n"
        "convert hero.glb --keep all -o hero.meshbin\n"
        "convert hero.fbx --animation walk.fbx --animation run.bvh --retarget -o hero.glb\n",
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .common = WORDS("output", "select", "scale", "axes", "simplify", "optimize", "textures",
                    "compress", "quantize", "animation", "retarget", "buffer", "keep"),
    .groups = CONVERT_OPTIONS | INPUT_OPTIONS | OUTPUT_OPTIONS | FILE_OPTIONS | MESH_OPTIONS |
              BUFFER_OPTIONS | POSE_OPTIONS,
    .settle = settle_convert,
    .run = run_convert,
};
