/* Spelling names so that they read back as names. OBJ has no quoting or escapes. */
#include "base/text/text.h"
#include "formats/obj/lines.h"
#include "formats/obj/write/write.h"

typedef struct spelling_rules {
    bool one_word;
    bool no_closing_backslash; /* some readers join lines at any, and ours only after a blank */
} spelling_rules;

/* Whether `text[at]` would end the line, be trimmed, start a comment or join the next line. */
static bool is_misread(const char *text, size_t at, spelling_rules rules) {
    const bool first = at == 0;
    const bool last = text[at + 1] == '\0';
    const bool starts_word = first || mt_obj_is_blank(text[at - 1]);
    switch (text[at]) {
    case '#':
        return starts_word && (last || mt_obj_is_blank(text[at + 1]));
    case '\\':
        return last && (starts_word || rules.no_closing_backslash);
    case '\n':
    case '\r':
        return true;
    default:
        return mt_obj_is_blank(text[at]) && (first || last || rules.one_word);
    }
}

static void mend(char *text, spelling_rules rules) {
    for (size_t at = 0; text[at]; at++) {
        if (is_misread(text, at, rules)) {
            text[at] = '_';
        }
    }
}

void mt_obj_mend_text(char *text) {
    mend(text, (spelling_rules){0});
}

static bool needs_change(const char *name, spelling_rules rules) {
    for (size_t at = 0; name[at]; at++) {
        if (is_misread(name, at, rules)) {
            return true;
        }
    }
    return *name == '\0';
}

static bool is_listed(const mt_names *names, const char *name) {
    return mt_names_find(names, name, strlen(name)) != MT_NONE;
}

/* A mended name gives way to every name that needs no change, even a later one. */
static mt_status add_mended(const mt_names *names, size_t index, spelling_rules rules,
                            mt_names *changed) {
    char *name;
    MT_TRY(mt_text_copy(*names->list[index] ? names->list[index] : "unnamed", &name));
    mend(name, rules);
    while (name && (is_listed(names, name) || is_listed(changed, name))) {
        char *longer = mt_text_format("%s_%zu", name, index + 1);
        free(name);
        name = longer;
    }
    MT_TRY(mt_allocated(name));
    uint32_t added;
    const mt_status status = mt_names_intern(changed, name, strlen(name), &added);
    free(name);
    return status;
}

mt_status mt_obj_spell_names(const mt_model *model, mt_obj_name_kind kind, const char *path,
                             const mt_context *context, mt_obj_spellings *spellings) {
    const mt_names *const lists[] = {&model->material_names, &model->objects, &model->groups};
    const mt_names *names = lists[kind];
    const bool from_obj = model->format == MT_FORMAT_OBJ || model->format == MT_FORMAT_MTL;
    const spelling_rules rules = {.one_word = kind == MT_OBJ_GROUP_NAME,
                                  .no_closing_backslash = !from_obj};
    size_t change_count = 0;
    size_t first = 0;
    for (size_t i = 0; i < mt_count(names->list); i++) {
        if (needs_change(names->list[i], rules) && change_count++ == 0) {
            first = i;
        }
    }
    spellings->list = names->list;
    if (change_count == 0) {
        return MT_OK;
    }
    for (size_t i = 0; i < mt_count(names->list); i++) {
        const char *name = names->list[i];
        uint32_t added;
        MT_TRY(needs_change(name, rules)
                   ? add_mended(names, i, rules, &spellings->changed)
                   : mt_names_intern(&spellings->changed, name, strlen(name), &added));
    }
    spellings->list = spellings->changed.list;
    static const char *const nouns[] = {"material", "object", "group"};
    mt_warn_times(context, MT_W_RENAMED, mt_in_file(path), change_count,
                  "OBJ cannot spell the %s name '%s', so it becomes '%s'", nouns[kind],
                  names->list[first], spellings->list[first]);
    return MT_OK;
}
