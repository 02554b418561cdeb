/* From arguments to settings. */
#include "cli/options/options.h"
#include "cli/options/values.h"
#include "cli/print/terminal.h"

#include <getopt.h>

/* getopt_long gives an option's letter, or this plus its place in the table. */
enum { FIRST_LONG_OPTION = 256, OPERAND = 1 };

static _Noreturn void refuse_option(const command *chosen, const char *argument) {
    char *name = must(strndup(argument, strcspn(argument, "=")));
    mt_suggestion nearest = {.wanted = name + strspn(name, "-")};
    bool is_anothers = false;
    for (const option_spec *spec = option_table; spec->name; spec++) {
        if (command_takes(chosen, spec)) {
            mt_suggestion_offer(&nearest, spec->name);
        } else {
            is_anothers |= strcmp(spec->name, nearest.wanted) == 0;
        }
    }
    if (nearest.distance == 0 && argument[strlen(name)] == '=') {
        usage_error(chosen->name, "%s takes no value", name);
    }
    if (is_anothers) {
        usage_error(chosen->name, "%s is not an option of %s", name, chosen->name);
    }
    usage_error(chosen->name, "unknown option '%s'%s", name, spelling_hint(&nearest, "--"));
}

static const option_spec *find_option(const command *chosen, int code, const char *argument) {
    if (code == ':') {
        usage_error(chosen->name, "%s needs a value", argument);
    }
    for (const option_spec *spec = option_table; spec->name; spec++) {
        /* getopt_long takes abbreviations, which a later option could make ambiguous. */
        const bool is_spelled_out = code == FIRST_LONG_OPTION + (spec - option_table) &&
                                    strcspn(argument, "=") == strlen("--") + strlen(spec->name);
        if (command_takes(chosen, spec) && (is_spelled_out || code == spec->letter)) {
            return spec;
        }
    }
    refuse_option(chosen, argument);
}

static void add_operand(settings *given, const char *argument) {
    const size_t first = arrlenu(given->expanded);
    expand_wildcards(argument, &given->expanded);
    for (size_t i = first; i < arrlenu(given->expanded); i++) {
        arrput(given->operands, given->expanded[i]);
    }
}

static void parse_options(int count, char **arguments, settings *given) {
    struct option *known = NULL;
    for (const option_spec *spec = option_table; spec->name; spec++) {
        const int code = FIRST_LONG_OPTION + (int)(spec - option_table);
        if (command_takes(given->command, spec)) {
            arrput(known, ((struct option){spec->name, takes_value(spec), NULL, code}));
        }
    }
    arrput(known, (struct option){0});

    for (int at = optind, code; (code = getopt_long(count, arguments, "-:o:qh", known, NULL)) != -1;
         at = optind) {
        if (code == OPERAND) {
            add_operand(given, optarg);
            continue;
        }
        const option_spec *spec = find_option(given->command, code, arguments[at]);
        spec->store(&(option_use){spec, optarg, given, (char *)given + spec->field});
        arrput(given->options, ((given_option){spec, takes_value(spec) ? optarg : NULL}));
    }
    while (optind < count) {
        add_operand(given, arguments[optind++]);
    }
    arrfree(known);
}

static void check_operands(settings *given) {
    const command *chosen = given->command;
    const size_t count = arrlenu(given->operands);
    if (count > 0 && chosen->first_words) {
        given->first_word =
            choose_word(given, chosen->name, chosen->first_words, given->operands[0]);
        arrdel(given->operands, 0);
    }
    if (count < chosen->least_operands || count > chosen->most_operands) {
        usage_error(chosen->name, "too %s arguments for `meshtool %s %s`",
                    count < chosen->least_operands ? "few" : "many", chosen->name,
                    chosen->operands);
    }
}

static void forbid(const settings *given, bool mistake, const char *message) {
    if (mistake) {
        usage_error(given->command->name, "%s", message);
    }
}

static void check_combinations(const settings *given) {
    forbid(given, given->layout && given->buffers, "give --layout or --buffer, not both");
    forbid(given, given->times && given->first_frame.given, "give --frames or --time, not both");
    forbid(given, (given->times || given->first_frame.given) && !given->animations,
           "--frames and --time need --animation");
    forbid(given, given->animations && given->pose_files, "give --poses or --animation, not both");
    forbid(given,
           given->crease.given && given->normals.given && given->normals.value != NORMALS_SMOOTH,
           "--crease goes with --normals smooth");
    forbid(given, given->json && given->report.given, "give --json or --report, not both");
    forbid(given, given->quick && given->rig, "--quick reads no rig");
}

static bool adds_to_other_clips(const char *animation) {
    const size_t length = mt_clip_path_length(animation);
    const bool is_whole_vmd = length >= 4 && strcasecmp(animation + length - 4, ".vmd") == 0;
    return strcmp(animation, "all") == 0 || (length > 0 && !is_whole_vmd);
}

/* Of several plain names or VMD files, the last one wins, unless each has an output to go to or
 * is only looked at. */
static void settle_animations(settings *given) {
    const size_t count = arrlenu(given->animations);
    bool adds = (given->output && strstr(given->output, "{animation}")) ||
                (given->command->groups & (CHECK_OPTIONS | DIFF_OPTIONS));
    for (size_t i = 0; i < count; i++) {
        adds |= adds_to_other_clips(given->animations[i]);
    }
    if (!adds && count > 1) {
        arrdeln(given->animations, 0, count - 1);
    }
}

static mt_kernel kernel_of_environment(const settings *given) {
    static const char *const kernels[] = {"auto", "scalar", "avx2", "neon", "avx512", NULL};
    const char *name = getenv("MESHTOOL_KERNEL");
    if (!name || !*name) {
        return MT_KERNEL_AUTO;
    }
    const mt_kernel kernel = (mt_kernel)choose_word(given, "MESHTOOL_KERNEL", kernels, name);
    if (!mt_kernel_available(kernel)) {
        usage_error(NULL, "this CPU cannot run MESHTOOL_KERNEL=%s", name);
    }
    return kernel;
}

void parse_command_line(const command *chosen, int count, char **arguments, settings *given) {
    *given = (settings){.command = chosen, .weights.value = 4, .crease.value = 180};
    parse_options(count, arguments, given);
    if (!given->help && !given->version) {
        check_operands(given);
        check_combinations(given);
        settle_animations(given);
        given->kernel = kernel_of_environment(given);
    }
}

void free_settings(settings *given) {
    arrfree(given->operands);
    free_strings(given->expanded);
    arrfree(given->options);
    arrfree(given->animations);
    arrfree(given->search_paths);
    arrfree(given->selectors);
    arrfree(given->buffers);
    arrfree(given->error_limits);
    arrfree(given->pose_files);
    arrfree(given->times);
    arrfree(given->lod_ratios);
    arrfree(given->rule_settings);
    arrfree(given->tolerances);
}
