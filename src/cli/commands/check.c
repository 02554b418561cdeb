/* meshtool check */
#include "cli/commands.h"
#include "cli/load.h"
#include "cli/options/rules.h"
#include "cli/print/table.h"
#include "cli/run/batch.h"
#include "cli/run/messages.h"

#include <float.h>

static const uint64_t *budget(const optional_count *limit) {
    return limit->given ? &limit->value : NULL;
}

static mt_status check_model(job *work, mt_model *model) {
    const settings *given = work->given;
    const mt_check_options options = {.max_triangles = budget(&given->max_triangles),
                                      .max_vertices = budget(&given->max_vertices),
                                      .max_submeshes = budget(&given->max_submeshes)};
    if (mt_model_rig(model)) {
        TRY(mt_model_bake_rest_pose(model, &work->context));
    }
    return mt_check(model, &options, &work->context);
}

static mt_status check_input(job *work) {
    mt_model *model;
    mt_status status = load_model(work, work->input, &model);
    if (status == MT_OK) {
        status = check_model(work, model);
    }
    mt_model_free(model);
    return status;
}

static void report_verdict(job *work, bool passed) {
    if (work->given->json) {
        print_json(job_output(work),
                   json_pack("{si so sb so}", "schema", JSON_SCHEMA, "file", text_json(work->input),
                             "ok", passed, "diagnostics", messages_json(work->messages)),
                   DBL_DIG);
    } else if (!work->given->quiet) {
        print_safely(job_output(work), "%s: %s", input_name(work),
                     !passed                                   ? "failed"
                     : has_message(work->messages, MT_WARNING) ? "passed, with warnings"
                                                               : "passed");
        fputc('\n', job_output(work));
    }
}

static void list_rules(const settings *given) {
    static const char *const levels[] = {"off", "warn", "deny", "note"};
    json_t *array = json_array();
    for (size_t i = 0; mt_rule_at(i); i++) {
        const mt_rule *rule = mt_rule_at(i);
        const char *level = levels[level_of_rule(given, rule->name)];
        json_array_append_new(array, json_pack("{ss ss ss}", "name", rule->name, "level", level,
                                               "description", rule->description));
    }
    print_records(array, (table){.titles = {"rule", "level", "it is broken when"}}, given->json);
}

static exit_code run_check(settings *given) {
    if (given->rules) {
        list_rules(given);
        return EXIT_DONE;
    }
    if (!given->operands) {
        usage_error("check", "give the files to check");
    }
    batch jobs = batch_of_operands(given, check_input);
    jobs.report = report_verdict;
    return run_batch(given, &jobs);
}

const command check_command = {
    .name = "check",
    .operands = "FILE...",
    .summary = "lint meshes, and hold them to budgets",
    .examples = "check art/*.obj --max-triangles 20000\n"
                "check part.stl --deny open-edge --allow unused-vertex\n"
                "check --rules\n",
    .most_operands = SIZE_MAX,
    .groups = CHECK_OPTIONS | JSON_OPTIONS | INPUT_OPTIONS,
    .run = run_check,
};
