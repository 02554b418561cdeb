#include "cli/options/values.h"

#include "cli/print/terminal.h"

#include <math.h>

static _Noreturn void refuse(const option_use *use, const char *wanted) {
    usage_error(use->given->command->name, "--%s takes %s, not '%s'", use->spec->name, wanted,
                use->text);
}

char *joined_words(const char *const *words, const char *separator) {
    char *text = copy_of("");
    for (size_t i = 0; words && words[i]; i++) {
        char *longer = formatted("%s%s%s", text, i > 0 ? separator : "", words[i]);
        free(text);
        text = longer;
    }
    return text;
}

char *spelling_hint(const mt_suggestion *nearest, const char *prefix) {
    const bool is_close = nearest->best && nearest->distance <= 1 + strlen(nearest->wanted) / 3;
    return is_close ? formatted("; did you mean '%s%s'?", prefix, nearest->best) : copy_of("");
}

unsigned choose_word(const settings *given, const char *what, const char *const *words,
                     const char *word) {
    mt_suggestion nearest = {.wanted = word};
    for (unsigned i = 0; words[i]; i++) {
        if (strcasecmp(words[i], word) == 0) {
            return i;
        }
        mt_suggestion_offer(&nearest, words[i]);
    }
    usage_error(given->command->name, "%s takes one of %s, not '%s'%s", what,
                joined_words(words, ", "), word, spelling_hint(&nearest, ""));
}

static unsigned choose_for_option(const option_use *use, const char *const *words, const char *word,
                                  size_t length) {
    char *what = formatted("--%s", use->spec->name);
    char *cut = must(strndup(word, length));
    const unsigned index = choose_word(use->given, what, words, cut);
    free(what);
    free(cut);
    return index;
}

/* Steps over a finite number, or returns false. */
static bool take_number(const char **text, double *number) {
    char *end;
    *number = strtod(*text, &end);
    const bool taken = end != *text && isfinite(*number);
    *text = end;
    return taken;
}

static bool take_text(const char **text, const char *expected) {
    const bool taken = strncmp(*text, expected, strlen(expected)) == 0;
    *text += taken ? strlen(expected) : 0;
    return taken;
}

static bool take_whole_number(const char **text, uint64_t *number) {
    const size_t digits = strspn(*text, "0123456789");
    *number = strtoull(*text, NULL, 10);
    *text += digits;
    return digits > 0 && digits < 19;
}

/* Reads exactly `count` numbers, or if `one_serves`, one that stands for them all. */
static bool read_numbers(const char *text, double *numbers, size_t count, bool one_serves) {
    const bool repeat = one_serves && !strchr(text, ',');
    for (size_t i = 0; i < count; i++) {
        if (i > 0 && repeat) {
            numbers[i] = numbers[0];
        } else if ((i > 0 && !take_text(&text, ",")) || !take_number(&text, &numbers[i])) {
            return false;
        }
    }
    return *text == '\0';
}

void store_flag(const option_use *use) {
    *(bool *)use->field = true;
}

void store_text(const option_use *use) {
    *(const char **)use->field = use->text;
}

void store_texts(const option_use *use) {
    const char ***texts = use->field;
    arrput(*texts, use->text);
}

static const char *text_that_is_not_empty(const option_use *use) {
    if (!*use->text) {
        refuse(use, use->spec->value);
    }
    return use->text;
}

void store_path(const option_use *use) {
    *(const char **)use->field = text_that_is_not_empty(use);
}

void store_pattern(const option_use *use) {
    store_path(use);
}

void store_paths(const option_use *use) {
    const char ***paths = use->field;
    arrput(*paths, text_that_is_not_empty(use));
}

void store_choice(const option_use *use) {
    *(choice *)use->field =
        (choice){true, choose_for_option(use, use->spec->words, use->text, strlen(use->text))};
}

/* A format that exists, but not in this direction, gets a better message later. */
void store_format(const option_use *use) {
    for (mt_format format = MT_FORMAT_OBJ; mt_format_name(format); format++) {
        if (strcasecmp(mt_format_name(format), use->text) == 0) {
            *(mt_format *)use->field = format;
            return;
        }
    }
    choose_for_option(use, use->spec->words, use->text, strlen(use->text));
}

void store_weights(const option_use *use) {
    const char *text = use->text;
    uint64_t count = MT_ALL_WEIGHTS;
    if (strcasecmp(text, "all") != 0 &&
        (!take_whole_number(&text, &count) || *text || count < 1 || count > UINT16_MAX)) {
        refuse(use, "a whole number from 1 to 65535, or all");
    }
    *(optional_count *)use->field = (optional_count){true, count};
}

void store_count(const option_use *use) {
    const char *text = use->text;
    uint64_t count;
    if (!take_whole_number(&text, &count) || *text || (double)count < use->spec->least ||
        (double)count > use->spec->most) {
        refuse(use,
               formatted("a whole number from %.0f to %.0f", use->spec->least, use->spec->most));
    }
    *(optional_count *)use->field = (optional_count){true, count};
}

void store_number(const option_use *use) {
    double number;
    if (!read_numbers(use->text, &number, 1, false) || number < use->spec->least ||
        number > use->spec->most) {
        refuse(use, formatted("a number from %g to %g", use->spec->least, use->spec->most));
    }
    *(optional_number *)use->field = (optional_number){true, number};
}

static const char *rule_named(const option_use *use, const char *name) {
    mt_suggestion nearest = {.wanted = name};
    for (size_t i = 0; mt_rule_at(i); i++) {
        mt_suggestion_offer(&nearest, mt_rule_at(i)->name);
    }
    if (nearest.distance > 0) {
        usage_error(use->given->command->name, "`meshtool check --rules` lists no rule '%s'%s",
                    name, spelling_hint(&nearest, ""));
    }
    return nearest.best;
}

static void store_rules(const option_use *use, mt_rule_level level) {
    char *names = copy_of(use->text);
    for (char *rest = names; rest;) {
        const rule_setting setting = {rule_named(use, strsep(&rest, ",")), level};
        arrput(use->given->rule_settings, setting);
    }
    free(names);
}

void store_denied(const option_use *use) {
    store_rules(use, MT_RULE_DENY);
}

void store_allowed(const option_use *use) {
    store_rules(use, MT_RULE_OFF);
}

/* Steps over "ATTRIBUTE=LIMIT" and the comma after it. */
static mt_tolerance take_limit(const option_use *use, const char **text, bool with_degrees) {
    const char *names[32] = {0};
    for (mt_attribute attribute = MT_POSITION; mt_attribute_name(attribute); attribute++) {
        names[attribute - MT_POSITION] = mt_attribute_name(attribute);
    }
    const size_t length = strcspn(*text, "=");
    if (!(*text)[length]) {
        refuse(use, use->spec->value);
    }
    mt_tolerance limit = {.attribute = MT_POSITION + choose_for_option(use, names, *text, length)};
    *text += length + 1;
    limit.limit = INFINITY;
    const bool is_number =
        take_text(text, "inf") || (take_number(text, &limit.limit) && limit.limit >= 0);
    if (with_degrees && limit.attribute >= MT_NORMAL && limit.attribute <= MT_BITANGENT) {
        take_text(text, "deg");
    }
    if (!is_number || (**text && !take_text(text, ","))) {
        refuse(use, "limits such as position=1e-5,texcoord=0.0005");
    }
    return limit;
}

void store_tolerances(const option_use *use) {
    const char *text = use->text;
    do {
        const mt_tolerance tolerance = take_limit(use, &text, true);
        arrput(use->given->tolerances, tolerance);
    } while (*text);
}

void store_error_limits(const option_use *use) {
    const char *text = use->text;
    do {
        const mt_tolerance limit = take_limit(use, &text, false);
        arrput(use->given->error_limits, ((mt_error_limit){limit.attribute, limit.limit}));
    } while (*text);
}

void store_view(const option_use *use) {
    double angles[2];
    if (!read_numbers(use->text, angles, 2, false)) {
        refuse(use, "two angles, such as 30,20");
    }
    use->given->view = (mt_view){angles[0], angles[1]};
    use->given->has_view = true;
}

void store_extent(const option_use *use) {
    double *extent = use->given->shape.extent;
    if (!read_numbers(use->text, extent, 3, true) || extent[0] + extent[1] + extent[2] == 0) {
        refuse(use, "three sizes, such as 1,2,1");
    }
}

void store_segments(const option_use *use) {
    double counts[2];
    const bool are_numbers = read_numbers(use->text, counts, 2, true);
    for (size_t i = 0; i < 2; i++) {
        if (!are_numbers || counts[i] < 1 || counts[i] > UINT32_MAX || fmod(counts[i], 1) != 0) {
            refuse(use, "two whole numbers above 0, such as 32,16");
        }
        use->given->shape.segments[i] = (uint32_t)counts[i];
    }
}

void store_frames(const option_use *use) {
    const char *text = use->text;
    optional_count *first = &use->given->first_frame;
    optional_count *last = &use->given->last_frame;
    first->given = take_whole_number(&text, &first->value);
    *last = *first;
    if (take_text(&text, "..")) {
        last->given = *text != '\0';
        first->given &= !last->given || take_whole_number(&text, &last->value);
    }
    if (!first->given || *text || last->value < first->value) {
        refuse(use, "a range such as 0..299, or 100.. to the end");
    }
}

void store_times(const option_use *use) {
    const char *text = use->text;
    do {
        double seconds;
        if (!take_number(&text, &seconds) || (*text && *text != ',')) {
            refuse(use, "seconds, such as 0,0.25,1");
        }
        arrput(use->given->times, seconds);
    } while (take_text(&text, ","));
}

void store_keep(const option_use *use) {
    /* In the order of mt_keep's bits. */
    static const char *const words[] = {"materials", "rig", "morphs", "clips",
                                        "nodes",     "all", NULL};
    const char *text = use->text;
    do {
        const size_t length = strcspn(text, ",");
        const unsigned bit = 1U << choose_for_option(use, words, text, length);
        use->given->keep |= bit > MT_KEEP_ALL ? MT_KEEP_ALL : bit;
        text += length;
    } while (take_text(&text, ","));
}

void store_lod_ratios(const option_use *use) {
    const char *text = use->text;
    do {
        double ratio;
        if (!take_number(&text, &ratio) || (*text && *text != ',') || ratio <= 0 || ratio > 1 ||
            arrlenu(use->given->lod_ratios) == MT_MAX_LODS) {
            refuse(use, "up to 32 ratios above 0 and at most 1, such as 0.5,0.25,0.1");
        }
        arrput(use->given->lod_ratios, ratio);
    } while (take_text(&text, ","));
}

void store_meshlet_limits(const option_use *use) {
    const char *text = use->text;
    uint64_t vertices, triangles;
    if (!take_whole_number(&text, &vertices) || !take_text(&text, ",") ||
        !take_whole_number(&text, &triangles) || *text || vertices < 3 || vertices > 256 ||
        triangles < 4 || triangles > 512) {
        refuse(use, "3 to 256 vertices and 4 to 512 triangles, such as 64,124");
    }
    use->given->meshlet_limits[0] = (uint32_t)vertices;
    use->given->meshlet_limits[1] = (uint32_t)triangles;
}

void store_selector(const option_use *use) {
    static const char *const kinds[] = {"material", "object", "group", NULL};
    const size_t length = strcspn(use->text, "=");
    if (!use->text[length]) {
        refuse(use, "material=GLOB, object=GLOB or group=GLOB");
    }
    const mt_selector selector = {(mt_select_by)choose_for_option(use, kinds, use->text, length),
                                  use->text + length + 1};
    arrput(use->given->selectors, selector);
}

void store_axes(const option_use *use) {
    const char *text = use->text;
    unsigned seen = 0;
    for (size_t i = 0; i < 3 && (i == 0 || take_text(&text, ",")); i++) {
        const int sign = take_text(&text, "-") ? -1 : 1;
        take_text(&text, sign > 0 ? "+" : "");
        const int axis = (*text | 0x20) - 'x';
        if (axis < 0 || axis > 2) {
            break;
        }
        text++;
        seen |= 1u << axis;
        use->given->placement.axes[i] = sign * (axis + 1);
    }
    if (seen != 7 || *text) {
        refuse(use, "each of x, y and z once, such as x,z,-y");
    }
}

void store_scale(const option_use *use) {
    double *scale = &use->given->placement.scale;
    if (!read_numbers(use->text, scale, 1, false) || *scale == 0) {
        refuse(use, "a number other than 0");
    }
}

void store_translation(const option_use *use) {
    if (!read_numbers(use->text, use->given->placement.translation, 3, false)) {
        refuse(use, "three numbers, such as 0,1.5,0");
    }
}
