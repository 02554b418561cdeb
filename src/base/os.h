/* What the library needs from the operating system. os_posix*.c are the one implementation.
 * Threads are POSIX threads everywhere, and text encodings are behind io/encoding.h.
 *
 * Paths are UTF-8, or whatever bytes the system gave. Unless its comment says otherwise, a function
 * that returns an int gives 0 or an errno value. */
#ifndef MT_BASE_OS_H
#define MT_BASE_OS_H

#include "base/status.h"

#include <time.h>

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

/* Each is false if there is no such thing. */
bool mt_os_read_link(const char *path, char target[MT_PATH_BYTES]);
bool mt_os_working_folder(char folder[MT_PATH_BYTES]);

/* The open descriptor that `path` stands for, as "-" does for 1 and "/dev/fd/3" for 3; or -1. */
int mt_os_descriptor_of_path(const char *path);

typedef enum mt_open_mode {
    MT_OPEN_TO_READ,
    MT_OPEN_TO_WRITE, /* one that exists, without emptying it */
    MT_OPEN_NEW,      /* for writing; EEXIST if there is one */
    MT_OPEN_FOLDER    /* for mt_os_try_lock */
} mt_open_mode;

/* Both set `*descriptor` to -1 on failure. Child processes do not inherit it. */
int mt_os_open(const char *path, mt_open_mode mode, int *descriptor);
int mt_os_duplicate(int original, int *descriptor);
int mt_os_close(int descriptor);

/* Reads some bytes, or none at the end. */
int mt_os_read(int descriptor, void *buffer, size_t capacity, size_t *count);
int mt_os_skip(int descriptor, uint64_t size);

/* Reads all `size` bytes without moving the descriptor, so any thread may call it. */
int mt_os_read_at(int descriptor, uint64_t offset, void *buffer, size_t size);
int mt_os_write_all(int descriptor, const void *data, size_t size);

/* Both do what they can. */
void mt_os_expect_size(int descriptor, uint64_t size);
void mt_os_set_permissions(int descriptor, unsigned permissions);

/* Takes a lock that lasts until the descriptor is closed. EWOULDBLOCK if another holds it. */
int mt_os_try_lock(int descriptor);

/* Renaming replaces `to` in one step. Linking makes a second name, and never replaces. */
int mt_os_rename(const char *from, const char *to);
int mt_os_exchange(const char *one, const char *other); /* in one step; many systems cannot */
int mt_os_link(const char *from, const char *to);
int mt_os_remove(const char *path);
int mt_os_make_folder(const char *path);
int mt_os_remove_folder(const char *path); /* only an empty one */

/* Calls `visit` with each name, until it fails. A folder that cannot be read counts as empty. */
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
 * way to open another. It may allocate `memory` more bytes, and use `seconds` of processor time. */
int mt_os_start_child(void (*run)(const void *user, int output), const void *user, size_t memory,
                      unsigned seconds, mt_os_child *child);

/* Waits until reading its output would not block. False if `seconds` pass first. */
bool mt_os_child_speaks(const mt_os_child *child, unsigned seconds);

/* Stops the child if it still runs, and closes its output. */
void mt_os_end_child(const mt_os_child *child);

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
