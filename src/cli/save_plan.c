/* Settling the output's format and layout, once for all inputs. */
#include "cli/load.h"
#include "cli/print/terminal.h"
#include "cli/run/output_paths.h"
#include "cli/save.h"

#include <strings.h>

static mt_format output_format(const settings *given) {
    const char *name = given->command->name;
    const char *path = given->output;
    const char *extension = strrchr(path, '.');
    mt_format format = given->to.given ? format_chosen(given->to) : mt_format_of_path(path);
    if (extension && strcasecmp(extension, ".gz") == 0) {
        usage_error(name, "meshtool does not write gzip; use -o - and pipe it through gzip");
    }
    if (format == MT_FORMAT_AUTO && !is_stream(path)) {
        usage_error(name,
                    "the name '%s' gives no format: end it in .obj, .gltf, .glb, .ply, .stl, "
                    ".meshbin or .bin, or use --to",
                    path);
    }
    format = format == MT_FORMAT_AUTO ? MT_FORMAT_OBJ : format;
    if (format == MT_FORMAT_PMX || format == MT_FORMAT_PMD) {
        usage_error(name, "meshtool reads %s but does not write it", mt_format_name(format));
    }
    return format;
}

static void check_format_options(const settings *given, mt_format format) {
    const char *name = given->command->name;
    if (given->a_buffer_option && !is_blob(format)) {
        usage_error(name, "--%s is for .meshbin and .bin output, not %s", given->a_buffer_option,
                    mt_format_name(format));
    }
    if (given->precision.given && format != MT_FORMAT_OBJ) {
        usage_error(name, "--precision is for OBJ output");
    }
    if (given->ascii && format != MT_FORMAT_PLY && format != MT_FORMAT_STL) {
        usage_error(name, "--ascii is for PLY and STL output");
    }
    if (given->write_rig && (format == MT_FORMAT_PLY || format == MT_FORMAT_STL)) {
        usage_error(name,
                    "PLY and STL number vertices anew, so --write-rig's weights would not fit; "
                    "write OBJ or glTF");
    }
    if ((given->command->groups & CONVERT_OPTIONS) && asks_for_poses(given) && !is_gltf(format)) {
        usage_error(name, "convert keeps poses only in glTF; skin bakes them into any format");
    }
}

static mt_status read_layout(job *work) {
    const settings *given = work->given;
    save_plan *plan = work->shared;
    const bool is_file = given->layout && strcmp(given->layout, "interleaved") != 0 &&
                         strcmp(given->layout, "planar") != 0;
    if (is_file && !strpbrk(given->layout, "./") && strcmp(given->layout, "-") != 0) {
        return job_fail(work, MT_BAD_REQUEST, "usage",
                        "--layout takes interleaved, planar or a JSON file, not '%s'",
                        given->layout);
    }
    if (is_file) {
        const mt_input input = input_at(given->layout);
        TRY(mt_layout_read(&input, &work->context, &plan->layout));
    }
    for (size_t i = 0; i < arrlenu(given->buffers); i++) {
        TRY(mt_layout_add_buffer(&plan->layout, given->buffers[i], &work->context));
    }
    plan->has_layout = is_file || given->buffers;
    return plan->has_layout
               ? mt_layout_validate(&plan->layout, target_chosen(given), &work->context)
               : MT_OK;
}

exit_code run_saving_batch(const settings *given, job_function *run) {
    check_output_paths(given);
    save_plan plan = {.format = output_format(given)};
    check_format_options(given, plan.format);
    batch jobs = batch_of_operands(given, run);
    jobs.shared = &plan;
    jobs.set_up = read_layout;
    return run_batch(given, &jobs);
}

bool layout_needs_any(const job *work, uint32_t attributes) {
    const save_plan *plan = work->shared;
    return plan && plan->has_layout && (mt_layout_attributes(&plan->layout) & attributes);
}

bool stays_in_bind_space(const job *work) {
    const save_plan *plan = work->shared;
    return work->given->write_rig || is_gltf(plan->format) ||
           layout_needs_any(work, MT_BIT(MT_JOINTS) | MT_BIT(MT_WEIGHTS));
}
