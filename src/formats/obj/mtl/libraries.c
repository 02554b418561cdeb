/* Finding and opening material libraries: those that an OBJ names, or one on its own. */
#include "base/io/locate.h"
#include "base/io/path.h"
#include "base/io/stream.h"
#include "base/text/text.h"
#include "formats/formats.h"
#include "formats/obj/mtl/mtl.h"

typedef struct search {
    mt_place where;
    const mt_read_options *options;
    const mt_context *context;
    mt_names *seen;
    mt_model *model;
} search;

/* The caller releases `*text`, whatever happens. */
static mt_status read_text(const mt_input *input, const mt_read_options *options,
                           const mt_context *context, char **text) {
    MT_TRY(mt_input_read_text(input, options->encoding, context, text));
    const char *other = mt_obj_identify_other(*text, mt_count(*text));
    const mt_place place = mt_in_file(mt_input_name(input));
    if (other) {
        return mt_fail(context, MT_E_NOT_A_MESH, place, "this is %s, not a material library",
                       other);
    }
    const bool starts_with_nul = mt_count(*text) > 2 && ((*text)[0] == '\0' || (*text)[1] == '\0');
    return starts_with_nul ? mt_fail(context, MT_E_NOT_A_MESH, place, MT_OBJ_NUL_MESSAGE) : MT_OK;
}

static mt_status add_library(char *text, const char *path, const mt_read_options *options,
                             const mt_context *context, mt_model *model) {
    MT_TRY(mt_resize_zeroed(model->libraries, mt_count(model->libraries) + 1));
    MT_TRY(mt_text_copy(path, &mt_last(model->libraries)));
    return mt_mtl_parse(text, path, options, context, model);
}

mt_status mt_mtl_read(const mt_input *input, const mt_read_options *options,
                      const mt_context *context, mt_model *model) {
    char *text;
    mt_status status = read_text(input, options, context, &text);
    if (status == MT_OK && mt_count(text) == 0) {
        status = mt_fail(context, MT_E_NOT_A_MESH, mt_in_file(mt_input_name(input)),
                         "the file is empty");
    }
    if (status == MT_OK) {
        status = add_library(text, mt_input_name(input), options, context, model);
    }
    mt_release(text);
    return status;
}

static void warn_instead(void *user, const mt_diagnostic *error) {
    const search *self = user;
    if (error->severity != MT_ERROR) {
        if (self->context && self->context->on_diagnostic) {
            self->context->on_diagnostic(self->context->user, error);
        }
        return;
    }
    mt_warn(self->context, MT_W_MISSING_LIBRARY, self->where, "cannot use the library '%s': %s",
            error->file ? error->file : "", error->message);
}

static void pass_on_file_read(void *user, const char *path) {
    const mt_context *context = ((const search *)user)->context;
    if (context && context->on_file_read) {
        context->on_file_read(context->user, path);
    }
}

/* Some exporters count texture paths from the OBJ, even when the library is in another folder. */
static mt_status add_named_library(const search *self, char *text, const char *path) {
    mt_read_options options = *self->options;
    char *obj_folder = mt_path_beside(self->where.file, ".");
    const char **folders = NULL;
    mt_status status = obj_folder ? mt_push(folders, obj_folder) : MT_OUT_OF_MEMORY;
    for (size_t i = 0; i < options.search_path_count && status == MT_OK; i++) {
        status = mt_push(folders, options.search_paths[i]);
    }
    if (status == MT_OK) {
        options.search_paths = folders;
        options.search_path_count++;
        status = add_library(text, path, &options, self->context, self->model);
    }
    mt_release(folders);
    free(obj_folder);
    return status;
}

static mt_status read_once(search *self, const char *path) {
    char *canonical = mt_path_canonical(path);
    MT_TRY(mt_allocated(canonical));
    const size_t seen_before = mt_count(self->seen->list);
    uint32_t index;
    mt_status status = mt_names_intern(self->seen, canonical, strlen(canonical), &index);
    free(canonical);
    if (status != MT_OK || index < seen_before) {
        return status;
    }
    mt_context lenient = mt_silenced(self->context);
    lenient.on_diagnostic = warn_instead;
    lenient.on_file_read = pass_on_file_read;
    lenient.user = self;
    char *text;
    status = read_text(&(mt_input){.path = path}, self->options, &lenient, &text);
    if (status == MT_OK) {
        status = add_named_library(self, text, path);
    } else if (status != MT_OUT_OF_MEMORY) {
        status = MT_OK;
    }
    mt_release(text);
    return status;
}

/* `*found` is malloc'd, or NULL. */
static mt_status locate(const search *self, mt_span name, const mt_context *context, char **found) {
    *found = NULL;
    name = mt_span_unquoted(name);
    char *text = strndup(name.begin, mt_span_size(name));
    MT_TRY(mt_allocated(text));
    mt_mtl_unescape_path(text);
    const mt_status status = mt_locate(text, self->where, self->options, context, found);
    free(text);
    return status;
}

static mt_status read_named(search *self, mt_span name) {
    char *found;
    MT_TRY(locate(self, name, self->context, &found));
    if (!found) {
        mt_warn(self->context, MT_W_MISSING_LIBRARY, self->where,
                "cannot find the material library '%.*s'", (int)mt_span_size(name), name.begin);
        uint32_t index;
        return mt_names_intern(&self->model->missing_libraries, name.begin, mt_span_size(name),
                               &index);
    }
    const mt_status status = read_once(self, found);
    free(found);
    return status;
}

typedef enum match { NO_MATCH, GUESSED_MATCH, EXACT_MATCH } match;

static void mark_as_guess(void *user, const mt_diagnostic *diagnostic) {
    (void)diagnostic;
    *(match *)user = GUESSED_MATCH;
}

/* Looks without reporting. What is refused counts as a guess, so that reading it says why. */
static mt_status probe(const search *self, mt_span name, match *result) {
    *result = EXACT_MATCH;
    char *found;
    mt_context probing = mt_silenced(self->context);
    probing.on_diagnostic = mark_as_guess;
    probing.user = result;
    const mt_status status = locate(self, name, &probing, &found);
    *result = found || status != MT_OK ? *result : NO_MATCH;
    free(found);
    return status == MT_OUT_OF_MEMORY ? status : MT_OK;
}

/* The fields up to the first that ends in ".mtl", or in ".mtl" and a quote. */
static bool take_likely_name(mt_span *rest, mt_span *name) {
    *rest = mt_span_trimmed(*rest);
    *name = (mt_span){rest->begin, rest->begin};
    for (mt_span field; mt_obj_take_field(rest, &field);) {
        name->end = field.end;
        field.end -= field.end[-1] == '"' || field.end[-1] == '\'';
        if (mt_span_size(field) >= 4 && mt_span_is((mt_span){field.end - 4, field.end}, ".mtl")) {
            break;
        }
    }
    return name->begin < name->end;
}

/* As one name if there is such a file, or none for any of its fields; else field by field. */
static mt_status read_likely_name(search *self, mt_span name) {
    match whole, part = NO_MATCH;
    MT_TRY(probe(self, name, &whole));
    mt_span rest = name, field;
    while (whole == NO_MATCH && part == NO_MATCH && mt_obj_take_field(&rest, &field)) {
        MT_TRY(probe(self, field, &part));
    }
    if (part == NO_MATCH) {
        return read_named(self, name);
    }
    while (mt_obj_take_field(&name, &field)) {
        MT_TRY(read_named(self, field));
    }
    return MT_OK;
}

mt_status mt_mtl_read_libraries(const char *names, mt_place where, const mt_read_options *options,
                                const mt_context *context, mt_names *seen, mt_model *model) {
    search self = {where, options, context, seen, model};
    mt_span rest = {(char *)names, (char *)names + strlen(names)};
    /* A guess at the whole of "a/x.mtl b/y.mtl" would find only y.mtl. */
    match whole;
    MT_TRY(probe(&self, rest, &whole));
    if (whole == EXACT_MATCH) {
        return read_named(&self, rest);
    }
    for (mt_span name; take_likely_name(&rest, &name);) {
        MT_TRY(read_likely_name(&self, name));
    }
    return MT_OK;
}
