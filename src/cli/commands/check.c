/* meshtool check */
#include "cli/commands.h"
#include "cli/export.h"
#include "cli/load.h"
#include "cli/options/rules.h"
#include "cli/print/ci_report.h"
#include "cli/print/table.h"
#include "cli/run/batch.h"
#include "cli/run/messages.h"
#include "cli/run/output_paths.h"

#include <float.h>

static const uint64_t *budget(const optional_count *limit) {
    return limit->given ? &limit->value : NULL;
}

static mt_status check_deformation(job *work, mt_model *model) {
    const settings *given = work->given;
    const mt_deformation_options options = {.max_stretch = given->max_stretch.value,
                                            .min_growth = given->min_growth.value,
                                            .min_volume = given->min_volume.value,
                                            .stray_distance = given->stray_distance.value,
                                            .max_jump = given->max_jump.value,
                                            .max_seam = given->max_seam.value,
                                            .method = (mt_skin_method)given->method.value,
                                            .device = work->device};
    mt_takes *takes;
    MT_TRY(list_takes(work, model, given->animations, arrlenu(given->animations), &takes));
    const mt_status status = mt_check_deformation(model, takes, &options, &work->context);
    mt_takes_free(takes);
    return status;
}

static mt_status check_model(job *work, mt_model *model) {
    const settings *given = work->given;
    const mt_check_options options = {.max_triangles = budget(&given->max_triangles),
                                      .max_vertices = budget(&given->max_vertices),
                                      .max_submeshes = budget(&given->max_submeshes),
                                      .max_joints = budget(&given->max_joints),
                                      .max_weights = budget(&given->max_weights),
                                      .max_materials = budget(&given->max_materials),
                                      .max_texture_size = budget(&given->texture_budget)};
    MT_TRY(asks_for_poses(given) ? check_deformation(work, model) : MT_OK);
    MT_TRY(mt_model_bake_keeping_weights(model, &work->context));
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
    if (work->given->report.given) {
        verdict *verdicts = work->shared;
        verdicts[work->index] = verdict_of(input_name(work), passed, work->messages);
    } else if (work->given->json) {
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
    if (is_stdout(given->write_joint_map)) {
        usage_error("check", "the verdicts and --write-joint-map - both need stdout");
    }
    batch jobs = batch_of_operands(given, check_input);
    jobs.report = report_verdict;
    verdict *verdicts = jobs.shared = must(calloc(jobs.count, sizeof *verdicts));
    const exit_code code = run_batch(given, &jobs);
    if (given->report.given) {
        print_ci_report(given, verdicts, jobs.count);
    }
    free_verdicts(verdicts, jobs.count);
    return code;
}

const command check_command = {
    .name = "check",
    .operands = "FILE...",
    .summary = "find faults in meshes and their animations, and enforce budgets",
    .examples = "check art/*.obj --max-triangles 20000\n"
                "check part.stl --deny open-edge --allow unused-vertex\n"
                "check hero.glb --animation all --strict --report junit\n"
                "check --rules\n",
    .most_operands = SIZE_MAX,
    .common =
        WORDS("max-triangles", "animation", "deny", "allow", "strict", "report", "json", "rules"),
    .groups = CHECK_OPTIONS | JSON_OPTIONS | INPUT_OPTIONS | POSE_OPTIONS | SKINNING_OPTIONS,
    .run = run_check,
};
