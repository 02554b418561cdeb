/* system.h on Windows. */
#include "base/os/windows.h"

#include "cli/memory.h"
#include "cli/system.h"

#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <shellapi.h>
#include <shlwapi.h>
#include <stdio.h>

static UINT earlier_code_page;
static void (*clean_up_first)(void);

/* The console is the shell's too. */
static void restore_console(void) {
    SetConsoleOutputCP(earlier_code_page);
}

static HANDLE handle_of_stream(int descriptor) {
    return GetStdHandle(descriptor == STANDARD_OUTPUT ? STD_OUTPUT_HANDLE : STD_ERROR_HANDLE);
}

static char *narrowed(const wchar_t *wide) {
    const int size = WideCharToMultiByte(CP_UTF8, 0, wide, -1, NULL, 0, NULL, NULL);
    char *text = must(malloc((size_t)size));
    WideCharToMultiByte(CP_UTF8, 0, wide, -1, text, size, NULL, NULL);
    return text;
}

static wchar_t *widened(const char *text) {
    wchar_t *wide = must(calloc(strlen(text) + 1, sizeof *wide));
    MultiByteToWideChar(CP_UTF8, 0, text, -1, wide, (int)strlen(text) + 1);
    return wide;
}

bool set_up_process(int *count, char ***arguments) {
    wchar_t **wide = must((void *)CommandLineToArgvW(GetCommandLineW(), count));
    *arguments = must(calloc((size_t)*count + 1, sizeof **arguments));
    for (int i = 0; i < *count; i++) {
        (*arguments)[i] = narrowed(wide[i]);
    }
    LocalFree((void *)wide);
    for (int stream = STANDARD_OUTPUT; stream <= STANDARD_ERROR; stream++) {
        _setmode(stream, _O_BINARY);
        DWORD mode;
        if (GetConsoleMode(handle_of_stream(stream), &mode)) {
            SetConsoleMode(handle_of_stream(stream), mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
        }
    }
    if (is_terminal(STANDARD_OUTPUT) || is_terminal(STANDARD_ERROR)) {
        earlier_code_page = GetConsoleOutputCP();
        SetConsoleOutputCP(CP_UTF8);
        atexit(restore_console);
    }
    return true;
}

typedef struct expansion {
    char *folder;     /* "", or it ends in a slash */
    wchar_t *pattern; /* for one name in it */
    const char *rest;
    char ***paths;
} expansion;

static void add_matches(const char *pattern, size_t plain, char ***paths);

/* FindFirstFile would also match short names, so that *.usd found a.usda. */
static mt_status add_if_matched(void *user, const char *name) {
    const expansion *self = user;
    wchar_t *wide = widened(name);
    if (name[0] != '.' && PathMatchSpecW(wide, self->pattern)) {
        char *path = formatted("%s%s%s", self->folder, name, self->rest);
        add_matches(path, strlen(self->folder) + strlen(name), self->paths);
        free(path);
    }
    free(wide);
    return MT_OK;
}

/* The first `plain` bytes hold no wildcard. */
static void add_matches(const char *pattern, size_t plain, char ***paths) {
    size_t start = plain + strcspn(pattern + plain, "*?");
    if (!pattern[start]) {
        if (mt_os_file_info(pattern).kind != MT_NO_FILE) {
            arrput(*paths, copy_of(pattern));
        }
        return;
    }
    while (start > plain && !strchr(MT_SLASHES, pattern[start - 1])) {
        start--;
    }
    char *name = must(strndup(pattern + start, strcspn(pattern + start, MT_SLASHES)));
    expansion self = {must(strndup(pattern, start)), widened(name), pattern + start + strlen(name),
                      paths};
    char *here = formatted("%s.", self.folder);
    mt_os_list_folder(here, add_if_matched, &self);
    free(here);
    free(self.folder);
    free(self.pattern);
    free(name);
}

void expand_wildcards(const char *argument, char ***paths) {
    char **matches = NULL;
    add_matches(argument, mt_os_root_length(argument), &matches);
    if (!matches) {
        arrput(matches, copy_of(argument));
    }
    sort_strings(matches);
    for (size_t i = 0; i < arrlenu(matches); i++) {
        arrput(*paths, matches[i]);
    }
    arrfree(matches);
}

/* _isatty is true of NUL too. */
bool is_terminal(int descriptor) {
    DWORD mode;
    return GetConsoleMode(handle_of_stream(descriptor), &mode);
}

/* Windows has no wcwidth. These are the large blocks of Unicode's East Asian Width "W" and "F". */
size_t width_of_unicode(const char *text) {
    static const wchar_t doubled[][2] = {{0x1100, 0x115F}, {0x2E80, 0xA4CF}, {0xAC00, 0xD7A3},
                                         {0xF900, 0xFAFF}, {0xFF01, 0xFF60}, {0xFFE0, 0xFFE6}};
    wchar_t *wide = widened(text);
    size_t width = wcslen(wide);
    for (const wchar_t *c = wide; *c; c++) {
        for (size_t i = 0; i < LENGTH(doubled); i++) {
            width += *c >= doubled[i][0] && *c <= doubled[i][1];
        }
    }
    free(wide);
    return width;
}

int open_scratch_file(void) {
    wchar_t folder[MAX_PATH + 1], path[MAX_PATH];
    const bool is_named =
        GetTempPathW(MAX_PATH + 1, folder) && GetTempFileNameW(folder, L"mt", 0, path);
    int descriptor;
    errno = mt_adopt_handle(
        is_named ? CreateFileW(path, GENERIC_READ | GENERIC_WRITE, 0, NULL, CREATE_ALWAYS,
                               FILE_ATTRIBUTE_TEMPORARY | FILE_FLAG_DELETE_ON_CLOSE, NULL)
                 : INVALID_HANDLE_VALUE,
        &descriptor);
    return descriptor;
}

/* Windows calls this in a new thread, and ends the process when it returns FALSE. */
static BOOL WINAPI interrupt(DWORD event) {
    (void)event;
    clean_up_first();
    restore_console();
    return FALSE;
}

void on_interruption(void (*clean_up)(void)) {
    clean_up_first = clean_up;
    SetConsoleCtrlHandler(interrupt, TRUE);
}
