/* meshtool formats */
#include "cli/commands.h"
#include "cli/print/table.h"

static exit_code run_formats(settings *given) {
    const mt_target target = target_chosen(given);
    json_t *array = json_array();
    for (mt_vertex_format format = MT_UINT8; mt_vertex_format_describe(format); format++) {
        const mt_vertex_format_info *info = mt_vertex_format_describe(format);
        const char *native =
            given->target.given ? mt_vertex_format_on_target(format, target) : NULL;
        if (native || !given->target.given) {
            json_array_append_new(
                array, json_pack("{ss ss? so so ss*}", "name", info->name, "alias", info->alias,
                                 "bytes", count_json(info->size), "components",
                                 count_json(info->components), "target_name", native));
        }
    }
    const char *last_title = given->target.given ? "on the target" : NULL;
    print_records(array,
                  (table){.titles = {"format", "alias", ">bytes", ">components", last_title}},
                  given->json);
    return EXIT_DONE;
}

const command formats_command = {
    .name = "formats",
    .operands = "",
    .summary = "list the vertex formats that --buffer takes",
    .examples = "formats\n"
                "formats --target webgpu\n",
    .common = WORDS("target", "json"),
    .groups = FORMATS_OPTIONS | JSON_OPTIONS,
    .run = run_formats,
};
