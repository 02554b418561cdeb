/* os.h on Windows. */
#include "base/os/windows.h"

#include "base/array.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <process.h>
#include <stdio.h>
#include <wchar.h>

/* As on POSIX systems, a file that we have open can be read, replaced or removed. */
enum { SHARE_ALL = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, MOST_AT_ONCE = 1 << 30 };

int mt_windows_error(bool succeeded) {
    static const struct {
        DWORD code;
        int number;
    } errors[] = {{ERROR_FILE_NOT_FOUND, ENOENT},
                  {ERROR_PATH_NOT_FOUND, ENOENT},
                  {ERROR_BAD_NETPATH, ENOENT},
                  {ERROR_MOD_NOT_FOUND, ENOENT},
                  {ERROR_DIRECTORY, ENOTDIR},
                  {ERROR_INVALID_NAME, EINVAL},
                  {ERROR_NO_UNICODE_TRANSLATION, EILSEQ},
                  {ERROR_FILENAME_EXCED_RANGE, ENAMETOOLONG},
                  {ERROR_INSUFFICIENT_BUFFER, ENAMETOOLONG},
                  {ERROR_FILE_EXISTS, EEXIST},
                  {ERROR_ALREADY_EXISTS, EEXIST},
                  {ERROR_ACCESS_DENIED, EACCES},
                  {ERROR_SHARING_VIOLATION, EBUSY},
                  {ERROR_LOCK_VIOLATION, EBUSY},
                  {ERROR_WRITE_PROTECT, EROFS},
                  {ERROR_DISK_FULL, ENOSPC},
                  {ERROR_NOT_ENOUGH_MEMORY, ENOMEM},
                  {ERROR_OUTOFMEMORY, ENOMEM},
                  {ERROR_BROKEN_PIPE, EPIPE},
                  {ERROR_NO_DATA, EPIPE},
                  {ERROR_INVALID_HANDLE, EBADF}};
    for (size_t i = 0; !succeeded && i < MT_LENGTH(errors); i++) {
        if (errors[i].code == GetLastError()) {
            return errors[i].number;
        }
    }
    return succeeded ? 0 : EIO;
}

static bool widen(const char *text, wchar_t wide[MT_PATH_BYTES]) {
    return MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, text, -1, wide, MT_PATH_BYTES) > 0;
}

bool mt_narrow(const wchar_t *wide, char text[MT_PATH_BYTES]) {
    return WideCharToMultiByte(CP_UTF8, 0, wide, -1, text, MT_PATH_BYTES, NULL, NULL) > 0;
}

static bool make_absolute(const char *path, wchar_t absolute[MT_PATH_BYTES]) {
    wchar_t given[MT_PATH_BYTES];
    if (!widen(path, given)) {
        return false;
    }
    const DWORD length = GetFullPathNameW(given, MT_PATH_BYTES, absolute, NULL);
    SetLastError(length > 0 ? ERROR_FILENAME_EXCED_RANGE : ERROR_FILE_NOT_FOUND);
    return length > 0 && length < MT_PATH_BYTES;
}

bool mt_widen_path(const char *path, mt_wide_path wide) {
    wchar_t absolute[MT_PATH_BYTES];
    if (!make_absolute(path, absolute)) {
        return false;
    }
    const bool has_drive = absolute[0] != L'\\';
    const bool has_prefix = !has_drive && wcsspn(absolute, L"\\.?") >= 4;
    wcscpy(wide, has_drive ? L"\\\\?\\" : has_prefix ? L"\\" : L"\\\\?\\UNC");
    wcscat(wide, absolute + !has_drive);
    return true;
}

/* The form that the rest of meshtool compares: no prefix, forward slashes, and none at the end. */
static bool narrow_path(const wchar_t *wide, char path[MT_PATH_BYTES]) {
    const bool is_share = wcsncmp(wide, L"\\\\?\\UNC\\", 8) == 0;
    const bool has_prefix = wcsncmp(wide, L"\\\\?\\", 4) == 0 && wide[4] && wide[5] == L':';
    if (!mt_narrow(wide + (is_share ? 6 : has_prefix ? 4 : 0), path)) {
        return false;
    }
    path[0] = (char)(is_share ? '/' : toupper((unsigned char)path[0]));
    for (char *c = strchr(path, '\\'); c; c = strchr(c + 1, '\\')) {
        *c = c[1] ? '/' : '\0';
    }
    return true;
}

static bool is_slash(char c) {
    return c == '/' || c == '\\';
}

size_t mt_os_root_length(const char *path) {
    if (isalpha((unsigned char)path[0]) && path[1] == ':') {
        return 2U + is_slash(path[2]);
    }
    if (!is_slash(path[0]) || !is_slash(path[1])) {
        return is_slash(path[0]);
    }
    /* A server and a share; or a prefix and a drive, which look the same. */
    size_t length = 2;
    for (int names = _strnicmp(path + 2, "?\\UNC\\", 6) == 0 ? 4 : 2; names > 0; names--) {
        length += strcspn(path + length, MT_SLASHES);
        length += is_slash(path[length]);
    }
    return length;
}

void mt_os_starting_folder(const char *path, char folder[MT_PATH_BYTES]) {
    const int root = (int)mt_os_root_length(path);
    wchar_t absolute[MT_PATH_BYTES];
    snprintf(folder, MT_PATH_BYTES, "%.*s", MT_MAX(root, 1), root > 0 ? path : ".");
    if (!make_absolute(folder, absolute) || !narrow_path(absolute, folder)) {
        folder[0] = '\0';
    }
}

static HANDLE open_handle(const char *path, DWORD access, DWORD sharing, DWORD creation,
                          DWORD flags) {
    mt_wide_path wide;
    return mt_widen_path(path, wide)
               ? CreateFileW(wide, access, sharing, NULL, creation, flags, NULL)
               : INVALID_HANDLE_VALUE;
}

static HANDLE open_to_ask(const char *path, bool follows_link) {
    return open_handle(path, FILE_READ_ATTRIBUTES, SHARE_ALL, OPEN_EXISTING,
                       FILE_FLAG_BACKUP_SEMANTICS |
                           (follows_link ? 0 : FILE_FLAG_OPEN_REPARSE_POINT));
}

static HANDLE handle_of(int descriptor) {
    return (HANDLE)_get_osfhandle(descriptor); /* NOLINT(performance-no-int-to-ptr) */
}

static uint64_t joined(DWORD high, DWORD low) {
    return (uint64_t)high << 32 | low;
}

/* A symbolic link or a junction. Other reparse points, such as a cloud drive's, are plain files. */
static bool is_link(HANDLE file) {
    FILE_ATTRIBUTE_TAG_INFO info;
    return GetFileInformationByHandleEx(file, FileAttributeTagInfo, &info, sizeof info) &&
           (info.FileAttributes & FILE_ATTRIBUTE_REPARSE_POINT) &&
           IsReparseTagNameSurrogate(info.ReparseTag);
}

static mt_file_info info_of(HANDLE file) {
    enum { TICKS_PER_SECOND = 10000000 };
    const int64_t seconds_before_1970 = 11644473600;
    if (file != INVALID_HANDLE_VALUE && GetFileType(file) != FILE_TYPE_DISK) {
        return (mt_file_info){.kind = MT_SPECIAL_FILE};
    }
    BY_HANDLE_FILE_INFORMATION info;
    if (file == INVALID_HANDLE_VALUE || !GetFileInformationByHandle(file, &info)) {
        return (mt_file_info){.kind = MT_NO_FILE, .error = mt_windows_error(false)};
    }
    const int64_t ticks =
        (int64_t)joined(info.ftLastWriteTime.dwHighDateTime, info.ftLastWriteTime.dwLowDateTime);
    return (mt_file_info){
        .kind = is_link(file)                                      ? MT_LINK
                : info.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? MT_FOLDER
                                                                   : MT_REGULAR_FILE,
        .device = info.dwVolumeSerialNumber,
        .inode = joined(info.nFileIndexHigh, info.nFileIndexLow),
        .size = joined(info.nFileSizeHigh, info.nFileSizeLow),
        .modified = {ticks / TICKS_PER_SECOND - seconds_before_1970,
                     (long)(ticks % TICKS_PER_SECOND * 100)},
        .permissions = info.dwFileAttributes & FILE_ATTRIBUTE_READONLY ? 0444 : 0666};
}

/* Opening a device or a pipe just to ask about it would use up a connection. */
static mt_file_info info_at(const char *path, bool follows_link) {
    mt_wide_path wide;
    if (mt_widen_path(path, wide) && wcsncmp(wide, L"\\\\.\\", 4) == 0 && !wcschr(wide, L':')) {
        return (mt_file_info){.kind = MT_SPECIAL_FILE};
    }
    HANDLE file = open_to_ask(path, follows_link);
    const mt_file_info info = info_of(file);
    CloseHandle(file);
    return info;
}

mt_file_info mt_os_file_info(const char *path) {
    return info_at(path, true);
}

mt_file_info mt_os_link_info(const char *path) {
    return info_at(path, false);
}

mt_file_info mt_os_descriptor_info(int descriptor) {
    return info_of(handle_of(descriptor));
}

bool mt_os_is_read_only(const char *path) {
    return !(mt_os_file_info(path).permissions & 0222);
}

bool mt_os_read_link(const char *path, char target[MT_PATH_BYTES]) {
    if (mt_os_link_info(path).kind != MT_LINK) {
        return false;
    }
    mt_wide_path wide;
    HANDLE file = open_to_ask(path, true);
    const DWORD length = GetFinalPathNameByHandleW(file, wide, MT_PATH_BYTES, 0);
    CloseHandle(file);
    return length > 0 && length < MT_PATH_BYTES && narrow_path(wide, target);
}

int mt_os_descriptor_of_path(const char *path) {
    return strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0 ? _fileno(stdout) : -1;
}

int mt_adopt_handle(HANDLE handle, int *descriptor) {
    *descriptor = -1;
    if (handle == INVALID_HANDLE_VALUE) {
        return mt_windows_error(false);
    }
    *descriptor = _open_osfhandle((intptr_t)handle, _O_BINARY | _O_NOINHERIT);
    if (*descriptor < 0) {
        CloseHandle(handle);
    }
    return *descriptor < 0 ? EMFILE : 0;
}

int mt_os_open(const char *path, mt_open_mode mode, int *descriptor) {
    const int error = mt_adopt_handle(
        open_handle(path, mode == MT_OPEN_TO_READ ? GENERIC_READ : GENERIC_WRITE, SHARE_ALL,
                    mode == MT_OPEN_NEW ? CREATE_NEW : OPEN_EXISTING, FILE_ATTRIBUTE_NORMAL),
        descriptor);
    return error == EACCES && mt_os_file_info(path).kind == MT_FOLDER ? EISDIR : error;
}

int mt_os_duplicate(int original, int *descriptor) {
    *descriptor = _dup(original);
    return *descriptor < 0 ? errno : 0;
}

int mt_os_close(int descriptor) {
    return _close(descriptor) < 0 ? errno : 0;
}

/* A pipe that its writer has closed is simply at its end. */
int mt_os_read(int descriptor, int64_t offset, void *buffer, size_t capacity, size_t *count) {
    OVERLAPPED place = {.Offset = (DWORD)offset, .OffsetHigh = (DWORD)(offset >> 32)};
    DWORD done = 0;
    const bool succeeded =
        ReadFile(handle_of(descriptor), buffer, (DWORD)MT_MIN(capacity, MOST_AT_ONCE), &done,
                 offset == MT_NEXT_BYTES ? NULL : &place);
    *count = done;
    return mt_windows_error(succeeded || GetLastError() == ERROR_HANDLE_EOF ||
                            GetLastError() == ERROR_BROKEN_PIPE);
}

int mt_os_write_all(int descriptor, const void *data, size_t size) {
    DWORD count;
    for (size_t done = 0; done < size; done += count) {
        if (!WriteFile(handle_of(descriptor), (const char *)data + done,
                       (DWORD)MT_MIN(size - done, MOST_AT_ONCE), &count, NULL)) {
            return mt_windows_error(false);
        }
    }
    return 0;
}

void mt_os_expect_size(int descriptor, uint64_t size) {
    (void)descriptor, (void)size;
}

/* A new file takes its permissions from its folder. */
void mt_os_set_permissions(int descriptor, unsigned permissions) {
    (void)descriptor, (void)permissions;
}

/* A folder cannot be locked, so the lock is a file in it that nobody else may open. Access is
 * denied for the moment in which its last holder's close removes it. */
int mt_os_try_lock_folder(const char *path, int *descriptor) {
    char lock[MT_PATH_BYTES];
    snprintf(lock, sizeof lock, "%s/.meshtool.lock", path);
    const int error = mt_adopt_handle(
        open_handle(lock, GENERIC_WRITE, 0, OPEN_ALWAYS, FILE_FLAG_DELETE_ON_CLOSE), descriptor);
    return error == EBUSY || error == EACCES ? EWOULDBLOCK : error;
}

int mt_os_rename(const char *from, const char *to) {
    mt_wide_path wide_from, wide_to;
    return mt_windows_error(mt_widen_path(from, wide_from) && mt_widen_path(to, wide_to) &&
                            MoveFileExW(wide_from, wide_to, MOVEFILE_REPLACE_EXISTING));
}

bool mt_os_may_have_links(const char *path) {
    (void)path;
    return true;
}

int mt_os_exchange(const char *one, const char *other) {
    (void)one, (void)other;
    return ENOSYS;
}

int mt_os_link(const char *from, const char *to) {
    mt_wide_path wide_from, wide_to;
    return mt_windows_error(mt_widen_path(from, wide_from) && mt_widen_path(to, wide_to) &&
                            CreateHardLinkW(wide_to, wide_from, NULL));
}

int mt_os_remove(const char *path) {
    mt_wide_path wide;
    return mt_windows_error(mt_widen_path(path, wide) && DeleteFileW(wide));
}

int mt_os_make_folder(const char *path) {
    mt_wide_path wide;
    return mt_windows_error(mt_widen_path(path, wide) && CreateDirectoryW(wide, NULL));
}

int mt_os_remove_folder(const char *path) {
    mt_wide_path wide;
    return mt_windows_error(mt_widen_path(path, wide) && RemoveDirectoryW(wide));
}

mt_status mt_os_list_folder(const char *path, mt_status (*visit)(void *user, const char *name),
                            void *user) {
    char text[MT_PATH_BYTES + 2];
    snprintf(text, sizeof text, "%s/*", path);
    mt_wide_path pattern;
    WIN32_FIND_DATAW entry;
    HANDLE search =
        mt_widen_path(text, pattern) ? FindFirstFileW(pattern, &entry) : INVALID_HANDLE_VALUE;
    if (search == INVALID_HANDLE_VALUE) {
        errno = mt_windows_error(false);
        return MT_IO_ERROR;
    }
    mt_status status = MT_OK;
    do {
        status = mt_narrow(entry.cFileName, text) ? visit(user, text) : MT_OK;
    } while (status == MT_OK && FindNextFileW(search, &entry));
    FindClose(search);
    return status;
}

/* The working folder is not searched: it may be one that was downloaded. */
void *mt_os_open_library(const char *name, const char **reason) {
    wchar_t wide[MT_PATH_BYTES];
    HMODULE library =
        widen(name, wide) ? LoadLibraryExW(wide, NULL, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS) : NULL;
    *reason = library ? NULL : "its DLL is not beside the program, or is damaged";
    return library;
}

void *mt_os_find_symbol(void *library, const char *name) {
    return (void *)GetProcAddress(library, name);
}

void mt_os_close_library(void *library) {
    (void)library;
}

int mt_os_start_child(void (*run)(const void *user, int output), const void *user, size_t memory,
                      unsigned seconds, mt_os_child *child) {
    (void)run, (void)user, (void)memory, (void)seconds, (void)child;
    return ENOSYS;
}

bool mt_os_child_speaks(const mt_os_child *child, unsigned seconds) {
    (void)child, (void)seconds;
    return false;
}

void mt_os_end_child(const mt_os_child *child) {
    (void)child;
}

static unsigned __stdcall run_thread(void *argument) {
    const mt_thread_start *start = argument;
    start->run(start->user);
    return 0;
}

int mt_os_start_thread(mt_thread_start *start, mt_thread *thread) {
    const uintptr_t handle = _beginthreadex(NULL, MT_STACK_BYTES, run_thread, start,
                                            STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
    *thread = (mt_thread)handle; /* NOLINT(performance-no-int-to-ptr) */
    return handle ? 0 : errno;
}

void mt_os_join_thread(mt_thread thread) {
    WaitForSingleObject(thread, INFINITE);
    CloseHandle(thread);
}

_Static_assert(sizeof(SRWLOCK) == sizeof(mt_lock) &&
                   sizeof(CONDITION_VARIABLE) == sizeof(mt_condition),
               "os.h spares its users windows.h by taking each for a pointer");

void mt_os_lock(mt_lock *lock) {
    AcquireSRWLockExclusive((SRWLOCK *)lock);
}

void mt_os_unlock(mt_lock *lock) {
    ReleaseSRWLockExclusive((SRWLOCK *)lock);
}

void mt_os_lock_shared(mt_shared_lock *lock, bool exclusively) {
    (exclusively ? AcquireSRWLockExclusive : AcquireSRWLockShared)((SRWLOCK *)lock);
}

void mt_os_unlock_shared(mt_shared_lock *lock, bool exclusively) {
    (exclusively ? ReleaseSRWLockExclusive : ReleaseSRWLockShared)((SRWLOCK *)lock);
}

void mt_os_wait(mt_condition *condition, mt_lock *lock) {
    SleepConditionVariableSRW((CONDITION_VARIABLE *)condition, (SRWLOCK *)lock, INFINITE, 0);
}

void mt_os_wake_all(mt_condition *condition) {
    WakeAllConditionVariable((CONDITION_VARIABLE *)condition);
}

unsigned mt_os_process_id(void) {
    return GetCurrentProcessId();
}

unsigned mt_os_usable_cpus(void) {
    SYSTEM_INFO system;
    GetSystemInfo(&system);
    return system.dwNumberOfProcessors;
}

void mt_os_yield(void) {
    SwitchToThread();
}

void mt_os_sleep_a_millisecond(void) {
    Sleep(1);
}

void mt_os_prefer_huge_pages(void *block, size_t size) {
    (void)block, (void)size;
}

void mt_os_prefault(void *bytes, size_t size) {
    (void)bytes, (void)size;
}
