/* The tokens of the text form. A comment runs from a semicolon to the end of its line. */
#ifndef MT_FORMATS_FBX_SYNTAX_TOKENS_H
#define MT_FORMATS_FBX_SYNTAX_TOKENS_H

#include "formats/fbx/syntax/tree.h"

typedef enum fbx_token_kind {
    FBX_TOKEN_END = 0,
    FBX_TOKEN_WORD = 'w', /* a number, or any other value without quotes */
    FBX_TOKEN_NAME = ':', /* a word and a colon */
    FBX_TOKEN_STRING = '"',
    FBX_TOKEN_COMMA = ',',
    FBX_TOKEN_OPEN = '{',
    FBX_TOKEN_CLOSE = '}'
} fbx_token_kind;

typedef struct fbx_token {
    fbx_token_kind kind;
    uint64_t offset; /* of its text, which has no quotes or colon */
    size_t length;
    uint64_t next; /* where to look for the token after it */
} fbx_token;

/* Replaces the token with the one that follows it. */
mt_status mt_fbx_next_token(fbx_window *window, fbx_token *token);

/* Moves `*offset` to the first of two characters that comes, or to the file's end. */
mt_status mt_fbx_seek(fbx_window *window, char wanted, char other, uint64_t *offset);

/* Reads a word as a number, or a single letter as its code. Returns false for any other. */
bool mt_fbx_parse_word(const char *word, size_t length, fbx_value *value);

#endif
