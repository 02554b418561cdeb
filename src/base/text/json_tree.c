/* A node's children lie side by side, so they wait on a stack until their parent closes. What is
 * rare is left to jansson: strings with escapes or beyond ASCII, and putting an error into words.
 */
#include "base/text/json_tree.h"

#include "base/array.h"
#include "base/text/number_parse.h"

#include <math.h>

/* An object with more members is followed by a copy of them in the order of their keys. */
enum { MAX_SCANNED_MEMBERS = 32 };

typedef struct parser {
    const char *at, *end;
    mt_json_node *nodes;
    mt_json_node *stack;
    char *next_string; /* no string outgrows its quotes, so there is room for all */
} parser;

static bool has_key(const mt_json_node *member, const char *key) {
    return member->key[0] == key[0] && strcmp(member->key, key) == 0;
}

static int compare_keys(const void *one, const void *other) {
    return strcmp(((const mt_json_node *)one)->key, ((const mt_json_node *)other)->key);
}

/* Keys are stored in the order of the text. */
static int compare_keys_then_places(const void *one, const void *other) {
    const mt_json_node *a = one, *b = other;
    const int by_key = compare_keys(a, b);
    return by_key ? by_key : (a->key > b->key) - (a->key < b->key);
}

static const mt_json_node *scan(const mt_json_node *members, size_t count, const char *key) {
    for (size_t i = 0; i < count; i++) {
        if (has_key(&members[i], key)) {
            return &members[i];
        }
    }
    return NULL;
}

static const mt_json_node *bisect(const mt_json_node *sorted, size_t count, const char *key) {
    return bsearch(&(mt_json_node){.key = key}, sorted, count, sizeof *sorted, compare_keys);
}

/* Both move the members that no later one overrides to the front, and count them. */
static size_t drop_overridden(mt_json_node *members, size_t count) {
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        members[kept] = members[i];
        kept += !scan(members + i + 1, count - i - 1, members[i].key);
    }
    return kept;
}

static size_t drop_overridden_by_sorting(mt_json_node *members, size_t count) {
    mt_json_node *sorted = memcpy(members + count, members, count * sizeof *members);
    qsort(sorted, count, sizeof *sorted, compare_keys_then_places);
    size_t distinct = 0, kept = 0;
    for (size_t i = 0; i < count; i++) {
        sorted[distinct] = sorted[i];
        distinct += i + 1 == count || !has_key(&sorted[i + 1], sorted[i].key);
    }
    for (size_t i = 0; i < count; i++) {
        members[kept] = members[i];
        kept += bisect(sorted, distinct, members[i].key)->key == members[i].key;
    }
    memmove(members + kept, sorted, kept * sizeof *sorted);
    return kept;
}

/* Moves the nodes above `base` from the stack into the tree. */
static mt_status adopt_children(parser *self, size_t base, mt_json_node *parent) {
    size_t count = mt_count(self->stack) - base, copies = 1;
    if (count > UINT32_MAX) {
        return MT_OUT_OF_MEMORY;
    }
    if (parent->type == JSON_OBJECT && count > MAX_SCANNED_MEMBERS) {
        copies = 2;
        MT_TRY(mt_reserve(self->stack, base + copies * count));
        count = drop_overridden_by_sorting(self->stack + base, count);
    } else if (parent->type == JSON_OBJECT) {
        count = drop_overridden(self->stack + base, count);
    }
    parent->first_child = mt_count(self->nodes);
    parent->count = (uint32_t)count;
    mt_truncate(self->stack, base);
    return mt_append(self->nodes, self->stack + base, copies * count);
}

/* Skips white space, and gives the next byte, or 0 at the end. */
static char peek(parser *self) {
    for (; self->at < self->end; self->at++) {
        const char c = *self->at;
        if (c > ' ' || (c != ' ' && c != '\n' && c != '\r' && c != '\t')) {
            return c;
        }
    }
    return 0;
}

static bool take(parser *self, char wanted) {
    const bool is_next = peek(self) == wanted;
    self->at += is_next;
    return is_next;
}

/* Writes the string that opens at `quote`, and moves on to its closing one. */
static mt_status decode_string(parser *self, const char *quote, size_t *size) {
    const size_t room = (size_t)(self->end - quote);
    size_t end = 1;
    while (end < room && quote[end] != '"') {
        end += quote[end] == '\\' ? 2 : 1;
    }
    json_t *string;
    MT_TRY(end < room ? mt_json_parse_value(quote, end + 1, &string) : MT_INVALID_INPUT);
    *size = json_string_length(string);
    memcpy(self->next_string, json_string_value(string), *size);
    json_decref(string);
    self->at = quote + end;
    return MT_OK;
}

static bool is_plain(char c) {
    return (unsigned char)c >= ' ' && (unsigned char)c < 0x80 && c != '"' && c != '\\';
}

/* The opening quote has been taken. */
static mt_status parse_string(parser *self, bool is_key, mt_json_node *node) {
    const char *start = self->at;
    const size_t room = (size_t)(self->end - start);
    char *text = self->next_string;
    size_t size = 0;
    for (; size < room && is_plain(start[size]); size++) {
        text[size] = start[size];
    }
    self->at += size;
    if (size == room || start[size] != '"') {
        MT_TRY(decode_string(self, start - 1, &size));
        MT_TRY(is_key && memchr(text, '\0', size) ? MT_INVALID_INPUT : MT_OK);
    }
    self->at++;
    text[size] = '\0';
    self->next_string += size + 1;
    *(is_key ? &node->key : &node->text) = text;
    node->count = (uint32_t)size;
    return size <= UINT32_MAX ? MT_OK : MT_OUT_OF_MEMORY;
}

static bool is_digit_at(const char *at, const char *end) {
    return at < end && *at >= '0' && *at <= '9';
}

/* JSON is stricter than mt_parse_double: a point has digits on both sides, and no zero leads. */
static mt_status parse_number(parser *self, double *number) {
    enum { EXACT_DIGITS = 15 };
    const char *start = self->at, *end = self->end;
    const char *digits = start + (*start == '-'), *at = digits;
    uint64_t whole = 0;
    for (; is_digit_at(at, end); at++) {
        whole = 10 * whole + (uint64_t)(*at - '0');
    }
    const bool has_point = at < end && *at == '.';
    if (at == digits || (*digits == '0' && at > digits + 1) ||
        (has_point && !is_digit_at(at + 1, end))) {
        return MT_INVALID_INPUT;
    }
    if (!has_point && at - digits <= EXACT_DIGITS && (at == end || (*at != 'e' && *at != 'E'))) {
        *number = digits == start ? (double)whole : -(double)whole;
        self->at = at;
        return MT_OK;
    }
    self->at = mt_parse_double(start, end, number);
    return isfinite(*number) ? MT_OK : MT_INVALID_INPUT;
}

static mt_status parse_word(parser *self, const char *word) {
    const size_t length = strlen(word);
    if ((size_t)(self->end - self->at) < length || memcmp(self->at, word, length) != 0) {
        return MT_INVALID_INPUT;
    }
    self->at += length;
    return MT_OK;
}

static mt_status parse_value(parser *self, unsigned depth, mt_json_node *node);

/* NOLINTNEXTLINE(misc-no-recursion): the depth is limited */
static mt_status parse_children(parser *self, unsigned depth, char closer, mt_json_node *parent) {
    const size_t base = mt_count(self->stack);
    self->at++;
    if (peek(self) != closer) {
        do {
            mt_json_node child = {0};
            if (parent->type == JSON_OBJECT) {
                MT_TRY(take(self, '"') ? parse_string(self, true, &child) : MT_INVALID_INPUT);
                MT_TRY(take(self, ':') ? MT_OK : MT_INVALID_INPUT);
            }
            MT_TRY(parse_value(self, depth + 1, &child));
            MT_TRY(mt_push(self->stack, child));
        } while (take(self, ','));
    }
    return take(self, closer) ? adopt_children(self, base, parent) : MT_INVALID_INPUT;
}

/* NOLINTNEXTLINE(misc-no-recursion): the depth is limited */
static mt_status parse_value(parser *self, unsigned depth, mt_json_node *node) {
    switch (depth < JSON_PARSER_MAX_DEPTH ? peek(self) : 0) {
    case 0:
        return MT_INVALID_INPUT;
    case '{':
        node->type = JSON_OBJECT;
        return parse_children(self, depth, '}', node);
    case '[':
        node->type = JSON_ARRAY;
        return parse_children(self, depth, ']', node);
    case '"':
        node->type = JSON_STRING;
        self->at++;
        return parse_string(self, false, node);
    case 't':
        node->type = JSON_TRUE;
        return parse_word(self, "true");
    case 'f':
        node->type = JSON_FALSE;
        return parse_word(self, "false");
    case 'n':
        node->type = JSON_NULL;
        return parse_word(self, "null");
    default:
        node->type = JSON_REAL;
        return parse_number(self, &node->number);
    }
}

static mt_status parse_document(parser *self, mt_json_tree *tree) {
    enum { USUAL_NODE_BYTES = 8, MAX_GUESSED_NODES = 1 << 16 };
    const size_t size = (size_t)(self->end - self->at);
    MT_TRY(mt_reserve(tree->strings, size));
    MT_TRY(mt_reserve(self->nodes, MT_MIN(size / USUAL_NODE_BYTES, MAX_GUESSED_NODES)));
    MT_TRY(mt_reserve(self->stack, MAX_SCANNED_MEMBERS));
    self->next_string = tree->strings;
    mt_json_node root = {0};
    MT_TRY(peek(self) == '{' || peek(self) == '[' ? parse_value(self, 0, &root) : MT_INVALID_INPUT);
    peek(self);
    MT_TRY(self->at == self->end ? mt_push(self->nodes, root) : MT_INVALID_INPUT);
    for (mt_json_node *node = self->nodes; node <= &mt_last(self->nodes); node++) {
        if (node->type == JSON_OBJECT || node->type == JSON_ARRAY) {
            node->children = self->nodes + node->first_child;
        }
    }
    tree->root = &mt_last(self->nodes);
    return MT_OK;
}

mt_status mt_json_tree_parse(const char *text, size_t size, const char *file,
                             const mt_context *context, mt_json_tree *tree) {
    *tree = (mt_json_tree){0};
    parser self = {.at = text, .end = text + size};
    const mt_status status = parse_document(&self, tree);
    tree->nodes = self.nodes;
    mt_release(self.stack);
    if (status != MT_INVALID_INPUT) {
        return status;
    }
    json_t *root;
    MT_TRY(mt_json_parse(text, size, file, context, &root));
    /* jansson overlooks a NUL that follows a number or a word. */
    json_decref(root);
    return mt_fail(context, MT_E_BAD_JSON, mt_in_file(file), "invalid JSON: it holds a NUL");
}

void mt_json_tree_free(mt_json_tree *tree) {
    mt_release(tree->nodes);
    mt_release(tree->strings);
}

const mt_json_node *mt_json_member(const mt_json_node *object, const char *key) {
    const size_t count = mt_json_member_count(object);
    return count == 0                    ? NULL
           : count > MAX_SCANNED_MEMBERS ? bisect(object->children + count, count, key)
                                         : scan(object->children, count, key);
}

/* NOLINTNEXTLINE(misc-no-recursion): the depth is limited */
bool mt_json_equal(const mt_json_node *one, const mt_json_node *other) {
    if (!one || !other || one->type != other->type) {
        return one == other;
    }
    switch (one->type) {
    case JSON_REAL:
        return one->number == other->number;
    case JSON_STRING:
        return one->count == other->count && memcmp(one->text, other->text, one->count) == 0;
    case JSON_OBJECT:
    case JSON_ARRAY:
        for (size_t i = 0; i < one->count; i++) {
            const mt_json_node *child = &one->children[i];
            if (!mt_json_equal(child, child->key ? mt_json_member(other, child->key)
                                                 : mt_json_element(other, i))) {
                return false;
            }
        }
        return one->count == other->count;
    default:
        return true;
    }
}

/* NOLINTNEXTLINE(misc-no-recursion): the depth is limited */
json_t *mt_json_value_of(const mt_json_node *node) {
    switch (node ? node->type : JSON_NULL) {
    case JSON_REAL:
        return json_real(node->number);
    case JSON_STRING:
        return json_stringn_nocheck(node->text, node->count);
    case JSON_OBJECT:
    case JSON_ARRAY: {
        json_t *value = node->type == JSON_OBJECT ? json_object() : json_array();
        for (const mt_json_node *each = node->children; each < node->children + node->count;
             each++) {
            if (each->key) {
                mt_json_set(&value, each->key, mt_json_value_of(each));
            } else {
                mt_json_append(&value, mt_json_value_of(each));
            }
        }
        return value;
    }
    case JSON_NULL:
        return json_null();
    default:
        return json_boolean(node->type == JSON_TRUE);
    }
}
