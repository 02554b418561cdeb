/* What every call shares: status codes, diagnostics, the thread pool and input sources.
 *
 * Conventions of the whole API:
 *   - A zeroed or NULL options struct means the defaults. Structs grow at their end only.
 *   - Arguments are borrowed for the call. A result belongs to the caller, is NULL after a failure
 *     and has one NULL-safe free function.
 *   - Matrices are column-major, quaternions are xyzw, and angles are degrees.
 *   - The library never prints or exits, and keeps no global state. */
#ifndef MESHTOOL_CORE_H
#define MESHTOOL_CORE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define MT_VERSION "1.1.0"

#ifdef _WIN32
#define MT_API
#else
#define MT_API __attribute__((visibility("default")))
#endif

/* clang-format off */
#ifdef __cplusplus
#define MT_BEGIN_DECLARATIONS extern "C" {
#define MT_END_DECLARATIONS }
#else
#define MT_BEGIN_DECLARATIONS
#define MT_END_DECLARATIONS
#endif
/* clang-format on */

MT_BEGIN_DECLARATIONS

/* An index that refers to nothing. */
#define MT_NONE UINT32_MAX

/* Every failure but MT_OUT_OF_MEMORY comes with an error diagnostic that explains it. */
typedef enum mt_status {
    MT_OK,
    MT_BAD_REQUEST,   /* the arguments make no sense, whatever the input */
    MT_INVALID_INPUT, /* a broken file, or a mesh that the request cannot hold */
    MT_IO_ERROR,      /* a file or device failed */
    MT_OUT_OF_MEMORY
} mt_status;

/* A note tells of something harmless, or of data that a default leaves out. */
typedef enum mt_severity { MT_WARNING, MT_ERROR, MT_NOTE } mt_severity;

/* Where in a model something is, and when. A name that does not apply is NULL. */
typedef struct mt_location {
    const char *object, *joint, *animation;
    bool has_position, has_time;
    double position[3]; /* in the rest pose */
    double time;        /* seconds into the animation */
} mt_location;

/* All but `code` lasts only as long as the callback, and texts may hold any bytes from a file. */
typedef struct mt_diagnostic {
    mt_severity severity;
    const char *code; /* a stable name in static storage, such as "missing-texture" */
    const char *message;
    const char *file; /* NULL when no one file is at fault */
    uint64_t line;    /* from 1; 0 when unknown */
    int64_t offset;   /* bytes into a binary file; -1 when unknown */
    uint64_t count;   /* how many occurrences this stands for; the place is the first one's */
    const mt_location *location; /* set for the findings of inspect.h, and else NULL */
} mt_diagnostic;

/* Every kernel gives the same bytes, so the choice changes only the speed. */
typedef enum mt_kernel {
    MT_KERNEL_AUTO,
    MT_KERNEL_SCALAR,
    MT_KERNEL_AVX2,
    MT_KERNEL_NEON,
    MT_KERNEL_AVX512
} mt_kernel;

/* Whether this build, on this CPU, can run it. */
MT_API bool mt_kernel_available(mt_kernel kernel);

typedef struct mt_pool mt_pool;
typedef struct mt_files mt_files;

/* How a call runs. NULL means serial and silent. One call never runs two callbacks at once, but
 * may run them on any of the pool's threads. */
typedef struct mt_context {
    mt_pool *pool; /* NULL runs on the calling thread */
    void (*on_diagnostic)(void *user, const mt_diagnostic *diagnostic);
    void (*on_file_read)(void *user, const char *path); /* for dependency lists; may repeat */
    void (*on_progress)(void *user, uint64_t done, uint64_t total);
    void *user;
    mt_kernel kernel; /* one that this CPU lacks means the scalar one */
    bool notes;       /* pass MT_NOTE diagnostics on as well */
    mt_files *files;  /* see files.h; NULL reads from the disk, and keeps no record */
} mt_context;

/* `threads` counts the caller; 0 means one for each CPU that the process may run on. Threads start
 * on first use, and work carries on without any that cannot start. Fails only for memory. */
MT_API mt_status mt_pool_create(unsigned threads, mt_pool **pool);
MT_API void mt_pool_free(mt_pool *pool);

/* The bound on the `worker` that tasks see: 1 for NULL. */
MT_API unsigned mt_pool_size(const mt_pool *pool);

typedef void mt_task(void *user, size_t begin, size_t end, unsigned worker);

/* Runs `task` on [0, count) in ranges that start at multiples of `block`, and waits for them all.
 * While the pool is busy, as it is inside a task, the calling thread does all the work. */
MT_API void mt_parallel_for(mt_pool *pool, size_t count, size_t block, mt_task *task, void *user);

/* Bytes to read: from `read` if set, else from `data` if set, else from the file at `path`.
 * gzip is unpacked. */
typedef struct mt_input {
    const char *path; /* also names the input in messages, and anchors the files that it names */
    const void *data;
    size_t size;
    /* Returns how many bytes it stored, 0 at the end, or -1 with errno set. */
    ptrdiff_t (*read)(void *user, void *buffer, size_t capacity);
    void *user;
} mt_input;

MT_END_DECLARATIONS

#endif
