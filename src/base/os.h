/* What meshtool needs from the operating system. os/posix*.c and os/windows*.c implement it.
 *
 * Paths are UTF-8, or whatever bytes a POSIX system gave. Unless its comment says otherwise, a
 * function that returns an int gives 0 or an errno value. */
#ifndef MT_BASE_OS_H
#define MT_BASE_OS_H

#include "base/status.h"

#include <errno.h>
#include <time.h>

/* clang-format off */
#ifdef _WIN32
enum { MT_ON_WINDOWS = 1, MT_PATHS_IGNORE_CASE = 1 };
#define MT_SLASHES "/\\"
typedef void *mt_lock, *mt_shared_lock, *mt_condition, *mt_thread;
#define MT_NEW_LOCK NULL
#define MT_NEW_SHARED_LOCK NULL
#define MT_NEW_CONDITION NULL
#else
#include <pthread.h>
#ifdef __APPLE__
enum { MT_ON_WINDOWS = 0, MT_PATHS_IGNORE_CASE = 1 };
#else
enum { MT_ON_WINDOWS = 0, MT_PATHS_IGNORE_CASE = 0 };
#endif
#define MT_SLASHES "/"
typedef pthread_mutex_t mt_lock;
typedef pthread_rwlock_t mt_shared_lock;
typedef pthread_cond_t mt_condition;
typedef pthread_t mt_thread;
#define MT_NEW_LOCK PTHREAD_MUTEX_INITIALIZER
#define MT_NEW_SHARED_LOCK PTHREAD_RWLOCK_INITIALIZER
#define MT_NEW_CONDITION PTHREAD_COND_INITIALIZER
#endif
/* clang-format on */

/* The longest path with its NUL, and the most links that the system follows in one path. */
enum { MT_PATH_BYTES = 4096, MT_MAX_LINKS = 40 };

typedef enum mt_file_kind {
    MT_NO_FILE,
    MT_REGULAR_FILE,
    MT_FOLDER,
    MT_LINK,
    MT_SPECIAL_FILE /* a device, pipe or socket */
} mt_file_kind;

typedef struct mt_file_info {
    mt_file_kind kind;
    int error; /* why there is no file */
    uint64_t device;
    uint64_t inode; /* with `device`, the file's identity */
    uint64_t size;
    struct timespec modified;
    unsigned permissions;
} mt_file_info;

/* The first follows a link at the end of the path, and the second does not. */
mt_file_info mt_os_file_info(const char *path);
mt_file_info mt_os_link_info(const char *path);
mt_file_info mt_os_descriptor_info(int descriptor);

/* Whether a file that exists is marked as read-only, or is closed to this user. */
bool mt_os_is_read_only(const char *path);

/* False if `path` is not a link. */
bool mt_os_read_link(const char *path, char target[MT_PATH_BYTES]);

/* False only where the system can tell at once that the path has no link, as far as it exists. */
bool mt_os_may_have_links(const char *path);

/* How many bytes of `path` name its root, such as "/", "C:\" or "//server/share/"; 0 if it is
 * relative. */
size_t mt_os_root_length(const char *path);

/* The absolute folder at which `path` starts: its root, or else the working folder. It has forward
 * slashes, and none at the end, so POSIX's root is "". */
void mt_os_starting_folder(const char *path, char folder[MT_PATH_BYTES]);

/* The open descriptor that `path` stands for, as "-" does for 1 and "/dev/fd/3" for 3; or -1. */
int mt_os_descriptor_of_path(const char *path);

typedef enum mt_open_mode {
    MT_OPEN_TO_READ,
    MT_OPEN_TO_WRITE, /* one that exists, without emptying it */
    MT_OPEN_NEW       /* for writing; EEXIST if there is one */
} mt_open_mode;

/* Both set `*descriptor` to -1 on failure. Child processes do not inherit it. */
int mt_os_open(const char *path, mt_open_mode mode, int *descriptor);
int mt_os_duplicate(int original, int *descriptor);
int mt_os_close(int descriptor);

/* Reads some bytes, or none at the end. Any thread may read at an offset, but on Windows that moves
 * the descriptor, so a file is read either by offsets or by MT_NEXT_BYTES. */
enum { MT_NEXT_BYTES = -1 };
int mt_os_read(int descriptor, int64_t offset, void *buffer, size_t capacity, size_t *count);

/* Reads all `size` bytes. */
static inline int mt_os_read_at(int descriptor, uint64_t offset, void *buffer, size_t size) {
    for (size_t done = 0, count; done < size; done += count) {
        const int error = mt_os_read(descriptor, (int64_t)(offset + done), (char *)buffer + done,
                                     size - done, &count);
        if (error != 0 || count == 0) {
            return error ? error : ENODATA;
        }
    }
    return 0;
}

int mt_os_write_all(int descriptor, const void *data, size_t size);

/* Both do what they can. */
void mt_os_expect_size(int descriptor, uint64_t size);
void mt_os_set_permissions(int descriptor, unsigned permissions);

/* Takes a lock that lasts until `*descriptor` is closed. EWOULDBLOCK if another holds it. */
int mt_os_try_lock_folder(const char *path, int *descriptor);

/* Renaming replaces `to` in one step. Linking makes a second name, and never replaces. */
int mt_os_rename(const char *from, const char *to);
int mt_os_exchange(const char *one, const char *other); /* in one step; many systems cannot */
int mt_os_link(const char *from, const char *to);
int mt_os_remove(const char *path);
int mt_os_make_folder(const char *path);
int mt_os_remove_folder(const char *path); /* only an empty one */

/* Calls `visit` with each name, until it fails. A folder that cannot be read is MT_IO_ERROR, and
 * sets errno. */
mt_status mt_os_list_folder(const char *path, mt_status (*visit)(void *user, const char *name),
                            void *user);

/* A library stays loaded after its handle is closed. Opening gives NULL, and a borrowed reason, if
 * it fails. */
void *mt_os_open_library(const char *name, const char **reason);
void *mt_os_find_symbol(void *library, const char *name);
void mt_os_close_library(void *library);

typedef struct mt_os_child {
    intptr_t process;
    int output; /* the descriptor to read from */
} mt_os_child;

/* Calls `run` in a copy of this process, which has one thread, no descriptor but `output`, and no
 * way to open another. It may allocate `memory` more bytes, and use `seconds` of processor time.
 * Windows cannot copy a process, and gives ENOSYS. */
int mt_os_start_child(void (*run)(const void *user, int output), const void *user, size_t memory,
                      unsigned seconds, mt_os_child *child);

/* Waits until reading its output would not block. False if `seconds` pass first. */
bool mt_os_child_speaks(const mt_os_child *child, unsigned seconds);

/* Stops the child if it still runs, and closes its output. */
void mt_os_end_child(const mt_os_child *child);

/* Turns text into UTF-8. Opening gives EINVAL for an encoding that the system does not know. */
typedef struct mt_os_decoder mt_os_decoder;
int mt_os_open_decoder(const char *encoding, mt_os_decoder **decoder);
void mt_os_close_decoder(mt_os_decoder *decoder);

/* Advances all four over whole characters, as iconv does. EILSEQ if it stopped at invalid bytes.
 * With NULL for `in`, it gives up a letter that it held back in case an accent followed. */
int mt_os_decode(mt_os_decoder *decoder, char **in, size_t *in_size, char **out, size_t *room);

/* `start` must outlive the thread. Each has the stack of a Linux thread, which the readers' limits
 * on nesting assume. */
enum { MT_STACK_BYTES = 8 << 20 };
typedef struct mt_thread_start {
    void (*run)(void *user);
    void *user;
} mt_thread_start;
int mt_os_start_thread(mt_thread_start *start, mt_thread *thread);
void mt_os_join_thread(mt_thread thread);

/* Locks and conditions start as MT_NEW_..., and need no freeing. */
void mt_os_lock(mt_lock *lock);
void mt_os_unlock(mt_lock *lock);
void mt_os_lock_shared(mt_shared_lock *lock, bool exclusively);
void mt_os_unlock_shared(mt_shared_lock *lock, bool exclusively);
void mt_os_wait(mt_condition *condition, mt_lock *lock);
void mt_os_wake_all(mt_condition *condition);

unsigned mt_os_process_id(void);
unsigned mt_os_usable_cpus(void);
void mt_os_yield(void);
void mt_os_sleep_a_millisecond(void);

/* A hint for a large block from malloc. */
void mt_os_prefer_huge_pages(void *block, size_t size);

/* A hint that all these bytes are about to be written. One call costs less than a fault for each
 * page. */
void mt_os_prefault(void *bytes, size_t size);

#endif
