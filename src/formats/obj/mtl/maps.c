/* Telling a map's options from its file name, which may hold blanks and hyphens. */
#include "formats/obj/mtl/mtl.h"

typedef struct fields {
    mt_span list[MT_MTL_MAX_FIELDS];
    size_t count;
} fields;

/* An option takes one word, or from one to `most_numbers` numbers. */
static const struct known_option {
    const char *key;
    size_t most_numbers;
} known_options[] = {{"blendu", 0}, {"blendv", 0}, {"cc", 0},         {"clamp", 0}, {"imfchan", 0},
                     {"type", 0},   {"texres", 0}, {"colorspace", 0}, {"bm", 1},    {"boost", 1},
                     {"mm", 2},     {"o", 3},      {"s", 3},          {"t", 3}};

static const struct known_option *find_option(mt_span field) {
    for (size_t i = 0; i < MT_LENGTH(known_options); i++) {
        if (mt_span_is((mt_span){field.begin + 1, field.end}, known_options[i].key)) {
            return &known_options[i];
        }
    }
    return NULL;
}

static bool has_any(mt_span field, const char *characters) {
    for (const char *at = field.begin; at < field.end; at++) {
        if (strchr(characters, *at)) {
            return true;
        }
    }
    return false;
}

static bool is_number(mt_span field) {
    double value;
    bool had_comma = false;
    return mt_obj_read_double(field, &value, &had_comma) && isfinite(value);
}

static bool is_word(mt_span field) {
    return !has_any(field, "./\\\"'");
}

static bool is_option(mt_span field) {
    return mt_span_size(field) > 1 && field.begin[0] == '-' && field.begin[1] != '-' &&
           is_word(field) && !is_number(field);
}

/* How many of the fields before `end` belong to the option at `at`. */
static size_t count_arguments(const fields *line, size_t at, size_t end) {
    const struct known_option *known = find_option(line->list[at]);
    const size_t most_numbers = known ? known->most_numbers : MT_MTL_MAX_FIELDS;
    const mt_span *next = &line->list[at + 1];
    size_t count = 0;
    while (count < most_numbers && at + 1 + count < end && is_number(next[count])) {
        count++;
    }
    const bool takes_word = count == 0 && (!known || most_numbers == 0);
    return count + (takes_word && at + 1 < end && !is_option(*next) &&
                    (is_word(*next) || is_number(*next)));
}

/* Adds the options from `at`, and returns where they stop. */
static size_t take_options(const fields *line, size_t at, size_t end, mt_mtl_map *map) {
    while (at < end && is_option(line->list[at])) {
        const mt_span key = line->list[at];
        at += count_arguments(line, at, end);
        map->options[map->option_count++] = (struct mt_mtl_option){
            .key = {key.begin + 1, key.end},
            .arguments = mt_span_trimmed((mt_span){key.end, line->list[at].end})};
        at++;
    }
    return at;
}

/* Whether the line is all options from `at`; if so they are added. An unknown option counts only
 * after something that looks like the end of a file name. */
static bool take_closing_options(const fields *line, size_t at, mt_mtl_map *map) {
    const size_t count_before = map->option_count;
    if (is_option(line->list[at]) &&
        (find_option(line->list[at]) || !is_word(line->list[at - 1])) &&
        take_options(line, at, line->count, map) == line->count) {
        return true;
    }
    map->option_count = count_before;
    return false;
}

bool mt_mtl_split_map(mt_span rest, mt_mtl_map *map) {
    fields line;
    line.count = 0;
    for (mt_span field; mt_obj_take_field(&rest, &field);) {
        if (line.count == MT_MTL_MAX_FIELDS) {
            return false;
        }
        line.list[line.count++] = field;
    }
    if (line.count == 0) {
        return false;
    }
    map->option_count = 0;
    const size_t last = line.count - 1;
    const bool only_options = take_options(&line, 0, line.count, map) == line.count;
    if (only_options && (is_option(line.list[last]) ? find_option(line.list[last]) != NULL
                                                    : find_option(line.list[0]) != NULL)) {
        return false;
    }
    map->option_count = 0;
    const size_t first = take_options(&line, 0, last, map);
    size_t end = first + 1;
    while (end < line.count && !take_closing_options(&line, end, map)) {
        end++;
    }
    map->path = mt_span_unquoted((mt_span){line.list[first].begin, line.list[end - 1].end});
    return map->path.begin < map->path.end;
}

void mt_mtl_unescape_path(char *path) {
    char *kept = path;
    for (const char *at = path; *at; at++) {
        /* Two at the start name a server. */
        const bool is_escape = at[0] == '\\' && (at[1] == ' ' || (at[1] == '\\' && at > path));
        at += is_escape;
        *kept++ = *at;
    }
    *kept = '\0';
}
