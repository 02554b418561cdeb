/* The functions of the GNU C library that meshtool uses, where another system's lacks them. */
#ifndef MT_BASE_LIBC_H
#define MT_BASE_LIBC_H

#include <string.h>

#ifdef _WIN32

/* mingw-w64's own printf is C99's, but the attribute means Microsoft's unless it is told. */
#ifdef __clang__
#define MT_PRINTF(format_index, first) __attribute__((format(printf, format_index, first)))
#else
#define MT_PRINTF(format_index, first) __attribute__((format(gnu_printf, format_index, first)))
#endif

/* os/windows_libc.c has these. The prefix keeps them apart from a program's own. */
#define fnmatch(pattern, text, no_flags) mt_fnmatch(pattern, text)
#define memmem mt_memmem
#define stpcpy mt_stpcpy
#define strcasestr mt_strcasestr
#define strndup mt_strndup
#define strsep mt_strsep
int mt_fnmatch(const char *pattern, const char *text);
void *mt_memmem(const void *bytes, size_t size, const void *wanted, size_t wanted_size);
char *mt_stpcpy(char *to, const char *from);
char *mt_strcasestr(const char *text, const char *wanted);
char *mt_strndup(const char *text, size_t most);
char *mt_strsep(char **rest, const char *separators);

#else

#include <fnmatch.h>
#include <strings.h>

#define MT_PRINTF(format_index, first) __attribute__((format(printf, format_index, first)))

#endif

#ifdef __APPLE__
static inline void *mempcpy(void *to, const void *from, size_t size) {
    return (char *)memcpy(to, from, size) + size;
}
#endif

#endif
