/* A material as the statements of MTL. */
#include "base/io/records.h"
#include "base/text/number_print.h"
#include "base/text/text.h"
#include "formats/obj/write/write.h"

mt_status mt_obj_append_field(char **text, const char *field) {
    MT_TRY(mt_append_text(text, " "));
    const size_t start = mt_count(*text);
    MT_TRY(mt_append(*text, field, strlen(field) + 1));
    mt_obj_mend_text(*text + start);
    mt_truncate(*text, mt_count(*text) - 1);
    return MT_OK;
}

static mt_status append_property(char **text, const char *prefix, const mt_property *property) {
    MT_TRY(mt_append_text(text, prefix));
    MT_TRY(mt_append_text(text, property->key));
    if (property->text) {
        return *property->text ? mt_obj_append_field(text, property->text) : MT_OK;
    }
    char *out;
    MT_TRY(mt_make_room(text, property->number_count * (1 + MT_NUMBER_TEXT_MAX), &out));
    for (size_t i = 0; i < property->number_count; i++) {
        *out++ = ' ';
        out = mt_print_double(out, property->numbers[i]);
    }
    mt_fill_to(*text, out);
    return MT_OK;
}

/* Whether the option would take the path's first word for one more of its arguments. */
static bool swallows_first_word(const mt_property *option, const char *path) {
    const size_t length = strcspn(path, " \t");
    const bool wants_word = option->text && !*option->text && path[length] != '\0';
    return wants_word || strspn(path, "+-.,0123456789eE") == length;
}

/* Whether a reader could trim the path, or take a word of it for an option or a comment.
 * Not every reader knows quotes, so other paths go without, blanks and all. */
static bool needs_quotes(const char *path, const mt_property *last_option) {
    if (strchr(" \t\"'", path[0]) || strchr(" \t", path[strlen(path) - 1]) ||
        (last_option && swallows_first_word(last_option, path))) {
        return true;
    }
    for (const char *word = path; *word; word += strspn(word, " \t")) {
        const size_t length = strcspn(word, " \t");
        const bool is_option = *word == '-' && length > 1 && strcspn(word, "./") >= length;
        if (is_option || (*word == '#' && length == 1)) {
            return true;
        }
        word += length;
    }
    return false;
}

static mt_status append_path(char **text, const char *path, const mt_property *last_option,
                             const mt_texture_export *exporter) {
    const char *quote = !needs_quotes(path, last_option) ? "" : strchr(path, '"') ? "'" : "\"";
    char *field = mt_text_format("%s%s%s", quote, path, quote);
    MT_TRY(mt_allocated(field));
    /* Double quotes protect all but a line break. */
    if (*quote != '"' || strpbrk(path, "\r\n")) {
        mt_obj_mend_text(field);
    }
    if (strchr(path, '\\') || memcmp(field + strlen(quote), path, strlen(path)) != 0) {
        mt_warn(exporter->context, MT_W_RENAMED, mt_in_file(exporter->output_path),
                "MTL cannot spell the path '%s', so the texture will not be found", path);
    }
    const mt_status status = mt_append_text(text, field);
    free(field);
    return status;
}

static mt_status append_texture(char **text, const mt_texture *texture,
                                mt_texture_export *exporter) {
    MT_TRY(mt_append_text(text, "\n"));
    MT_TRY(mt_append_text(text, texture->key));
    const mt_property *option = NULL;
    for (size_t i = 0; i < texture->option_count; i++) {
        option = &texture->options[i];
        MT_TRY(append_property(text, " -", option));
    }
    const char *path;
    MT_TRY(mt_texture_export_path(exporter, texture, &path));
    MT_TRY(mt_append_text(text, " "));
    return append_path(text, path, option, exporter);
}

mt_status mt_mtl_append_material(char **text, const mt_material *material, const char *name,
                                 mt_texture_export *exporter) {
    MT_TRY(mt_append_text(text, mt_count(*text) > 0 ? "\nnewmtl " : "newmtl "));
    MT_TRY(mt_append_text(text, name));
    for (size_t i = 0; i < material->value_count; i++) {
        MT_TRY(append_property(text, "\n", &material->values[i]));
    }
    for (size_t i = 0; i < material->texture_count; i++) {
        MT_TRY(append_texture(text, &material->textures[i], exporter));
    }
    return mt_append_text(text, "\n");
}
