#define STB_DS_IMPLEMENTATION
#include "cli/memory.h"

#include "cli/exit_code.h"
#include "cli/run/interrupt.h"

#include <jansson.h>
#include <stdio.h>

void *must(void *allocated) {
    if (!allocated) {
        abandon_outputs();
        fputs("meshtool: error: out of memory [out-of-memory]\n", stderr);
        _Exit(EXIT_SYSTEM);
    }
    return allocated;
}

static void *allocate(size_t size) {
    return must(malloc(size));
}

void guard_json_memory(void) {
    json_set_alloc_funcs(allocate, free);
}

char *copy_of(const char *text) {
    return must(strdup(text));
}

char *formatted_list(const char *format, va_list arguments) {
    char *text;
    return must(vasprintf(&text, format, arguments) < 0 ? NULL : text);
}

char *formatted(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = formatted_list(format, arguments);
    va_end(arguments);
    return text;
}

void append_text(char **text, const char *more, size_t length) {
    if (length > 0) {
        memcpy(arraddnptr(*text, length), more, length);
    }
}

void free_strings(char **strings) {
    for (size_t i = 0; i < arrlenu(strings); i++) {
        free(strings[i]);
    }
    arrfree(strings);
}

static int compare_strings(const void *one, const void *other) {
    return strcmp(*(char *const *)one, *(char *const *)other);
}

void sort_strings(char **strings) {
    if (strings) {
        qsort(strings, arrlenu(strings), sizeof *strings, compare_strings);
    }
}
