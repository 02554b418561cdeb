/* meshtool info */
#include "cli/commands.h"
#include "cli/load.h"
#include "cli/print/describe.h"
#include "cli/run/batch.h"
#include "cli/run/messages.h"
#include "cli/system.h"

#include <float.h>

enum { ROWS_SHOWN = 20 };

static void print_count(FILE *out, const char *before, const json_t *facts, const char *key,
                        const char *after) {
    char *count = with_commas((uint64_t)number_at(facts, key));
    fprintf(out, "%s%s%s", before, count, after);
    free(count);
}

static void print_counts(FILE *out, const json_t *facts) {
    static const char *const keys[] = {"vertices", "triangles", "lines", "points"};
    for (size_t i = 0; i < LENGTH(keys); i++) {
        if (json_object_get(facts, keys[i]) && (i < 2 || number_at(facts, keys[i]) > 0)) {
            fprintf(out, "  %-12s", keys[i]);
            print_count(out, "", facts, keys[i], "\n");
        }
    }
    const json_t *source = json_object_get(facts, "source");
    print_count(out, "  in the file ", source, "positions", " positions, ");
    print_count(out, "", source, "texcoords", " texcoords, ");
    print_count(out, "", source, "normals", " normals, ");
    print_count(out, "", source, "faces", " faces\n");
}

static void print_geometry(FILE *out, const json_t *facts) {
    double low[3];
    double high[3];
    if (json_unpack(json_object_get(facts, "bounds"), "{s[FFF] s[FFF]}", "min", &low[0], &low[1],
                    &low[2], "max", &high[0], &high[1], &high[2]) != 0) {
        return;
    }
    const json_t *attributes = json_object_get(facts, "attributes");
    fputs("  attributes ", out);
    for (size_t i = 0; i < json_array_size(attributes); i++) {
        fprintf(out, " %s", json_string_value(json_array_get(attributes, i)));
    }
    fprintf(out, "\n  bounds      (%.8g, %.8g, %.8g) to (%.8g, %.8g, %.8g)\n", low[0], low[1],
            low[2], high[0], high[1], high[2]);
    fprintf(out, "  size        %g x %g x %g\n  area        %g\n", high[0] - low[0],
            high[1] - low[1], high[2] - low[2], number_at(facts, "area"));
}

static void print_tree(FILE *out, const json_t *tree) {
    static const char *const keys[] = {"nodes", "meshes", "skins", "cameras", "lights"};
    for (size_t i = 0; tree && i < LENGTH(keys); i++) {
        if (number_at(tree, keys[i]) > 0) {
            fprintf(out, "  %-12s", keys[i]);
            print_count(out, "", tree, keys[i], "\n");
        }
    }
    if (text_at(tree, "copyright")) {
        print_safely(out, "  copyright   %s", text_at(tree, "copyright"));
        fputc('\n', out);
    }
}

static void print_readable(const job *work, const json_t *facts) {
    FILE *out = job_output(work);
    fputs(work->index > 0 ? "\n" : "", out);
    print_styled(out, wants_color(STANDARD_OUTPUT), STYLE_BOLD, input_name(work));
    fprintf(out, " (%s)\n", text_at(facts, "format"));
    if (number_at(json_object_get(facts, "source"), "positions") > 0) {
        print_counts(out, facts);
        print_geometry(out, facts);
    }
    print_tree(out, json_object_get(facts, "scene"));
    for (size_t i = 0; listing_names[i]; i++) {
        if (json_array_size(json_object_get(facts, listing_names[i])) == 0) {
            continue;
        }
        fputc('\n', out);
        table rows = listing_table(i, facts, true);
        const size_t left_out = print_table(out, &rows, ROWS_SHOWN);
        if (left_out > 0) {
            fprintf(out, "... and %zu more: `meshtool list %s` shows all\n", left_out,
                    listing_names[i]);
        }
    }
}

static json_t *first_facts(const job *work, bool succeeded) {
    return json_pack("{si so ss sb}", "schema", JSON_SCHEMA, "file", text_json(work->input),
                     "format", mt_format_name(input_format(work->given, work->input)), "ok",
                     succeeded);
}

static void print_as_json(const job *work, json_t *facts) {
    json_object_set_new(facts, "diagnostics", messages_json(work->messages));
    print_json(job_output(work), json_incref(facts), DBL_DIG);
}

static mt_status describe_quickly(job *work, json_t *facts) {
    const mt_input input = input_at(work->input);
    const mt_read_options options = read_options(work->given, work->input);
    mt_model *outline;
    mt_summary *summary;
    MT_TRY(mt_summarize_quickly(&input, &options, &work->context, &outline, &summary));
    describe_summary(facts, outline, summary, true);
    describe_materials(facts, outline);
    describe_rig(facts, NULL);
    mt_summary_free(summary);
    mt_model_free(outline);
    return MT_OK;
}

static mt_status describe_input(job *work, json_t *facts) {
    if (work->given->quick &&
        mt_format_has(input_format(work->given, work->input), MT_TRAIT_QUICK_SUMMARY)) {
        MT_TRY(describe_quickly(work, facts));
    } else {
        mt_scene *scene;
        MT_TRY(load_scene(work, work->input, &scene));
        MT_TRY(describe_scene(work, scene, facts));
    }
    return require_no_warnings(work);
}

static mt_status show_info(job *work) {
    json_t *facts = first_facts(work, true);
    const mt_status status = describe_input(work, facts);
    if (status == MT_OK && work->given->json) {
        print_as_json(work, facts);
    } else if (status == MT_OK) {
        print_readable(work, facts);
    }
    json_decref(facts);
    return status;
}

/* Every input gets its line. */
static void report_failure(job *work, bool succeeded) {
    if (!succeeded && work->given->json) {
        json_t *facts = first_facts(work, false);
        print_as_json(work, facts);
        json_decref(facts);
    }
}

static exit_code run_info(settings *given) {
    batch jobs = batch_of_operands(given, show_info);
    jobs.report = report_failure;
    return run_batch(given, &jobs);
}

const command info_command = {
    .name = "info",
    .operands = "FILE...",
    .summary = "show a model's counts, bounds, submeshes and materials",
    .examples = "info model.obj\n"
                "info *.glb --json | jq .triangles\n"
                "info scan.obj.gz --quick\n",
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .common = WORDS("json", "quick"),
    .groups = INFO_OPTIONS | JSON_OPTIONS | INPUT_OPTIONS,
    .run = run_info,
};
