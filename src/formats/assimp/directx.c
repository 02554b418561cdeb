#include "formats/assimp/directx.h"

#include "base/array.h"
#include "base/names.h"
#include "base/text/words.h"

#define SEPARATORS " \t\r\n,;"

typedef struct rewriter {
    const char *at; /* where the next token is looked for */
    mt_names names;
    mt_word *definitions; /* per name */
    char *rewritten;
} rewriter;

/* A brace, a string or a word; empty at the end. */
static mt_word next_token(const char **text) {
    const char *at = *text + strspn(*text, SEPARATORS);
    while (*at == '#' || (at[0] == '/' && at[1] == '/')) {
        at += strcspn(at, "\r\n");
        at += strspn(at, SEPARATORS);
    }
    size_t length = *at == '{' || *at == '}' ? 1 : strcspn(at, SEPARATORS "{}");
    if (*at == '"') {
        length = 1 + strcspn(at + 1, "\"");
        length += at[length] == '"';
    }
    *text = at + length;
    return (mt_word){at, length};
}

static mt_status read_definition(rewriter *self, const char *start) {
    const mt_word name = next_token(&self->at);
    for (size_t depth = mt_word_is(name, "{"), done = false; !done;) {
        const mt_word token = next_token(&self->at);
        depth += mt_word_is(token, "{");
        done = token.length == 0 || (mt_word_is(token, "}") && depth-- <= 1);
    }
    uint32_t index;
    MT_TRY(mt_names_intern(&self->names, name.text, name.length, &index));
    return index == mt_count(self->definitions)
               ? mt_push(self->definitions, (mt_word){start, (size_t)(self->at - start)})
               : MT_OK;
}

/* After an opening brace: the material that is named there, or NULL. */
static const mt_word *take_reference(rewriter *self) {
    const char *at = self->at;
    const mt_word name = next_token(&at);
    const uint32_t index = mt_names_find(&self->names, name.text, name.length);
    if (index == MT_NONE || !mt_word_is(next_token(&at), "}")) {
        return NULL;
    }
    self->at = at;
    return &self->definitions[index];
}

static mt_status rewrite(rewriter *self, const char *text, mt_place where,
                         const mt_context *context) {
    enum { MOST_GROWTH = 64 };
    const char *copied = self->at = text;
    bool in_list = false; /* an animation's reference to a frame may have a material's name */
    for (mt_word token; (token = next_token(&self->at)).length > 0;) {
        in_list = mt_word_is(token, "MeshMaterialList") || (in_list && !mt_word_is(token, "}"));
        MT_TRY(mt_word_is(token, "Material") ? read_definition(self, token.text) : MT_OK);
        const mt_word *material = in_list && mt_word_is(token, "{") ? take_reference(self) : NULL;
        if (material) {
            MT_TRY(mt_append(self->rewritten, copied, (size_t)(token.text - copied)));
            MT_TRY(mt_push(self->rewritten, ' '));
            MT_TRY(mt_append(self->rewritten, material->text, material->length));
            copied = self->at;
        } else if (self->at[0] == ',' && !memchr(token.text, '.', token.length)) {
            MT_TRY(mt_append(self->rewritten, copied, (size_t)(++self->at - copied)));
            MT_TRY(mt_push(self->rewritten, ' '));
            copied = self->at;
        }
        if (mt_count(self->rewritten) / MOST_GROWTH > mt_count(text)) {
            return mt_fail(context, MT_E_TOO_LARGE, where,
                           "its references make it more than %d times as large", MOST_GROWTH);
        }
    }
    return mt_append(self->rewritten, copied, mt_count(text) - (size_t)(copied - text));
}

mt_status mt_directx_rewrite(char **text, mt_place where, const mt_context *context) {
    rewriter self = {0};
    const mt_status status = rewrite(&self, *text, where, context);
    mt_release(*text);
    *text = self.rewritten;
    mt_names_free(&self.names);
    mt_release(self.definitions);
    return status;
}
