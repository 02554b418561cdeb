#include "cli/options/effects.h"

#include "cli/options/rules.h"
#include "cli/options/values.h"
#include "cli/print/terminal.h"
#include "cli/run/messages.h"

static bool takes(const settings *given, unsigned groups) {
    return given->command->groups & groups;
}

static bool writes(const settings *given, unsigned traits) {
    return mt_format_has(given->output_format, traits);
}

/* The inputs of `diff` may be folders, which could hold any format. */
static bool reads(const settings *given, unsigned traits) {
    bool found = takes(given, DIFF_OPTIONS);
    for (size_t i = 0; i < arrlenu(given->operands); i++) {
        found |= mt_format_has(input_format(given, given->operands[i]), traits);
    }
    return found;
}

static bool has_clip_file(const settings *given) {
    bool found = false;
    for (size_t i = 0; i < arrlenu(given->animations); i++) {
        found |= mt_clip_path_length(given->animations[i]) > 0;
    }
    return found;
}

static const char *unless(bool met, const char *purpose) {
    return met ? NULL : purpose;
}

/* What an option of this scope is for, or NULL if the run is just that. */
static const char *missed_purpose(const settings *given, option_scope scope) {
    const bool is_rigged = given->rig || takes(given, RIG_OPTIONS) || reads(given, MT_TRAIT_JOINTS);
    switch (scope) {
    case ALWAYS:
        return NULL;
    case FOR_OUTPUT:
        return unless(given->output, "use with -o");
    case FOR_FILE_OUTPUT:
        return unless(given->output && !mt_is_direct_output(given->output), "output to a file");
    case FOR_BUFFERS:
        return unless(writes(given, MT_TRAIT_BUFFERS), ".meshbin and .bin output");
    case FOR_MESHBIN:
        return unless(writes(given, MT_TRAIT_BUFFERS) && writes(given, MT_TRAIT_JOINTS),
                      ".meshbin output");
    case FOR_SIMPLIFYING:
        return unless(given->simplify.given || given->simplify_error.given || given->lod_ratios,
                      "use with --simplify, --simplify-error or --lod");
    case FOR_DECIMALS:
        return unless(writes(given, MT_TRAIT_DECIMALS), "OBJ output");
    case FOR_ASCII:
        return unless(writes(given, MT_TRAIT_ASCII), "PLY and STL output");
    case FOR_COMPRESSION:
        return unless(writes(given, MT_TRAIT_COMPRESSION), "glTF output");
    case FOR_QUANTIZING:
        return unless(writes(given, MT_TRAIT_BUFFERS) || given->quantize || given->compress.given,
                      ".meshbin and .bin output, --quantize and --compress");
    case FOR_POLYGONS:
        return unless(writes(given, MT_TRAIT_POLYGONS), "OBJ and PLY output");
    case FOR_TEXTURES:
        return unless(writes(given, MT_TRAIT_TEXTURES), "output that has textures");
    case FOR_NODES:
        return unless((writes(given, MT_TRAIT_NODES) || given->keep & MT_KEEP_NODES) &&
                          reads(given, MT_TRAIT_NODES),
                      "input and output that have nodes, such as glTF");
    case FOR_POSES:
        return unless(asks_for_poses(given), "use with --poses or --animation");
    case FOR_FRAMES:
        if (takes(given, RENDER_OPTIONS) && mt_render_animates(given->output)) {
            return NULL;
        }
        return takes(given, SKINNING_OPTIONS)
                   ? unless(given->animations && !given->times, "the frames of an --animation")
                   : unless(asks_for_poses(given), "use with --poses or --animation");
    case FOR_CLIPS:
        return unless(given->animations, "use with --animation");
    case FOR_CLIP_FILES:
        return unless(has_clip_file(given), "an --animation from another file");
    case FOR_IK:
        return unless(asks_for_poses(given) && reads(given, MT_TRAIT_IK), "posing an MMD model");
    case FOR_RIGS:
        return unless(is_rigged, "rigged models");
    case FOR_ENCODED_INPUT:
        return unless(reads(given, MT_TRAIT_ANY_ENCODING) || has_clip_file(given),
                      "formats that do not state their encoding");
    case FOR_LINKED_FILES:
        return unless(reads(given, MT_TRAIT_TEXTURES), "formats that name other files");
    case FOR_QUICK_INPUT:
        return unless(reads(given, MT_TRAIT_QUICK_SUMMARY), "OBJ input");
    case FOR_CHECKING:
        return unless(!given->rules, "checking files, not for --rules");
    }
    return NULL;
}

MT_PRINTF(2, 3) static void add_note(mt_diagnostic **notes, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *message = formatted_list(format, arguments);
    va_end(arguments);
    add_message(notes, &(mt_diagnostic){.severity = MT_NOTE,
                                        .code = "unused-option",
                                        .message = message,
                                        .offset = -1,
                                        .count = 1});
    free(message);
}

static bool is_placeholder(const char *name, mt_suggestion *nearest) {
    static const char *const names[] = {"{stem}", "{folder}", "{animation}", "{pose}", "{submesh}"};
    bool found = false;
    for (size_t i = 0; i < LENGTH(names); i++) {
        mt_suggestion_offer(nearest, names[i]);
        found |= strcmp(names[i], name) == 0;
    }
    return found;
}

static bool makes_clips(const settings *given) {
    return given->animations || (given->pose_files && takes(given, CONVERT_OPTIONS));
}

static void check_placeholders(const settings *given, const given_option *option,
                               mt_diagnostic **notes) {
    for (const char *open = option->text; (open = strchr(open, '{')); open++) {
        const size_t length = 1 + strcspn(open + 1, "{}/");
        if (open[length] != '}') {
            continue;
        }
        char *name = must(strndup(open, length + 1));
        mt_suggestion nearest = {.wanted = name};
        if (!is_placeholder(name, &nearest)) {
            char *hint = spelling_hint(&nearest, "");
            add_note(notes, "%s in --%s is no placeholder, and stays as it is%s", name,
                     option->spec->name, hint);
            free(hint);
        } else if (strcmp(name, "{animation}") == 0 && !makes_clips(given)) {
            add_note(notes, "%s in --%s stays as it is without --animation", name,
                     option->spec->name);
        }
        free(name);
    }
}

/* Giving the same value again loses nothing. */
static bool is_overridden(const settings *given, const given_option *option) {
    const option_spec *spec = option->spec;
    const bool adds = spec->repeats || (spec->field == offsetof(settings, animations) &&
                                        arrlenu(given->animations) > 1);
    const given_option *last = &arrlast(given->options);
    while (last->spec != spec) {
        last--;
    }
    return !adds && option->text && strcmp(option->text, last->text) != 0;
}

void report_idle_options(const settings *given) {
    mt_diagnostic *notes = NULL;
    for (size_t i = 0; i < arrlenu(given->options); i++) {
        const given_option *option = &given->options[i];
        const option_spec *spec = option->spec;
        const char *purpose = spec->group == INPUT_OPTIONS && !takes(given, INPUT_OPTIONS)
                                  ? "commands that read models"
                                  : missed_purpose(given, spec->scope);
        /* A run without -o has no format that an option for files could be wrong for. */
        if (purpose && spec->demands_scope && (given->output || spec->group != FILE_OPTIONS)) {
            usage_error(given->command->name, "--%s is for %s", spec->name, purpose);
        }
        if (purpose) {
            add_note(&notes, "--%s has no effect here: it is for %s", spec->name, purpose);
        } else if (is_overridden(given, option)) {
            add_note(&notes, "--%s %s has no effect, because a later --%s replaces it", spec->name,
                     option->text, spec->name);
        } else if (spec->store == store_pattern) {
            check_placeholders(given, option, &notes);
        }
    }
    if (!is_allowed(given, "unused-option")) {
        print_messages(notes, given->quiet, false);
    }
    free_messages(notes);
}
