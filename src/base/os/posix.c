/* os.h on POSIX systems. What only Linux has is a matter of speed, and is left out elsewhere. */
#include "base/os.h"

#include "base/array.h"

#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <iconv.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#ifdef __linux__
#include <linux/openat2.h>
#include <sys/syscall.h>
#endif

#ifdef __APPLE__
#define st_mtim st_mtimespec
#endif

enum { MOST_AT_ONCE = 1 << 30 }; /* macOS refuses to read or write 2 GiB */
enum { YIELDS_FOR_A_LOCK = 200 };

static int error_of(long result) {
    return result < 0 ? errno : 0;
}

static mt_file_info info_of(int result, const struct stat *status) {
    if (result != 0) {
        return (mt_file_info){.kind = MT_NO_FILE, .error = errno};
    }
    return (mt_file_info){.kind = S_ISREG(status->st_mode)   ? MT_REGULAR_FILE
                                  : S_ISDIR(status->st_mode) ? MT_FOLDER
                                  : S_ISLNK(status->st_mode) ? MT_LINK
                                                             : MT_SPECIAL_FILE,
                          .device = (uint64_t)status->st_dev,
                          .inode = status->st_ino,
                          .size = (uint64_t)status->st_size,
                          .modified = status->st_mtim,
                          .permissions = status->st_mode & 0777};
}

mt_file_info mt_os_file_info(const char *path) {
    struct stat status;
    return info_of(stat(path, &status), &status);
}

mt_file_info mt_os_link_info(const char *path) {
    struct stat status;
    return info_of(lstat(path, &status), &status);
}

mt_file_info mt_os_descriptor_info(int descriptor) {
    struct stat status;
    return info_of(fstat(descriptor, &status), &status);
}

/* Root may write to anything, so the permissions have a say of their own. */
bool mt_os_is_read_only(const char *path) {
    return !(mt_os_file_info(path).permissions & 0222) ||
           faccessat(AT_FDCWD, path, W_OK, AT_EACCESS) != 0;
}

bool mt_os_read_link(const char *path, char target[MT_PATH_BYTES]) {
    const ssize_t size = readlink(path, target, MT_PATH_BYTES - 1);
    target[size > 0 ? size : 0] = '\0';
    return size > 0;
}

size_t mt_os_root_length(const char *path) {
    return path[0] == '/';
}

void mt_os_starting_folder(const char *path, char folder[MT_PATH_BYTES]) {
    if (path[0] == '/' || !getcwd(folder, MT_PATH_BYTES) || strcmp(folder, "/") == 0) {
        folder[0] = '\0';
    }
}

/* `name` is the last part of `path`. */
static bool names_a_descriptor(const char *path, const char *name) {
    const size_t digits = strspn(name, "0123456789");
    if (digits == 0 || digits > 9 || name[digits] != '\0') {
        return false;
    }
    char folder[MT_PATH_BYTES + 1];
    snprintf(folder, sizeof folder, "%.*s.", (int)(name - path), path);
    const mt_file_info ours = mt_os_file_info("/dev/fd");
    const mt_file_info theirs = mt_os_file_info(folder);
    return ours.kind == MT_FOLDER && ours.device == theirs.device && ours.inode == theirs.inode;
}

/* Links are followed one at a time, because the last of them leads on to the descriptor's file. */
int mt_os_descriptor_of_path(const char *path) {
    if (strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0) {
        return STDOUT_FILENO;
    }
    char current[MT_PATH_BYTES];
    snprintf(current, sizeof current, "%s", path);
    for (unsigned links = 0; links < MT_MAX_LINKS; links++) {
        char *slash = strrchr(current, '/');
        char *name = slash ? slash + 1 : current;
        if (names_a_descriptor(current, name)) {
            return (int)strtol(name, NULL, 10);
        }
        char target[MT_PATH_BYTES];
        if (!mt_os_read_link(current, target)) {
            break;
        }
        name = target[0] == '/' ? current : name;
        if (!memccpy(name, target, '\0', sizeof current - (size_t)(name - current))) {
            break;
        }
    }
    return -1;
}

int mt_os_open(const char *path, mt_open_mode mode, int *descriptor) {
    static const int flags[] = {[MT_OPEN_TO_READ] = O_RDONLY,
                                [MT_OPEN_TO_WRITE] = O_WRONLY,
                                [MT_OPEN_NEW] = O_WRONLY | O_CREAT | O_EXCL};
    *descriptor = open(path, flags[mode] | O_CLOEXEC | O_NOCTTY, 0666);
    return error_of(*descriptor);
}

int mt_os_duplicate(int original, int *descriptor) {
    *descriptor = fcntl(original, F_DUPFD_CLOEXEC, 0);
    return error_of(*descriptor);
}

int mt_os_close(int descriptor) {
    return error_of(close(descriptor));
}

int mt_os_read(int descriptor, int64_t offset, void *buffer, size_t capacity, size_t *count) {
    const size_t most = MT_MIN(capacity, MOST_AT_ONCE);
    ssize_t result;
    do {
        result = offset == MT_NEXT_BYTES ? read(descriptor, buffer, most)
                                         : pread(descriptor, buffer, most, offset);
    } while (result < 0 && errno == EINTR);
    *count = result > 0 ? (size_t)result : 0;
    return error_of(result);
}

int mt_os_write_all(int descriptor, const void *data, size_t size) {
    for (size_t done = 0; done < size;) {
        const ssize_t count =
            write(descriptor, (const char *)data + done, MT_MIN(size - done, MOST_AT_ONCE));
        if (count >= 0) {
            done += (size_t)count;
        } else if (errno != EINTR) {
            return errno;
        }
    }
    return 0;
}

void mt_os_set_permissions(int descriptor, unsigned permissions) {
    fchmod(descriptor, (mode_t)permissions);
}

int mt_os_try_lock_folder(const char *path, int *descriptor) {
    *descriptor = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    const int error = *descriptor < 0 ? errno : error_of(flock(*descriptor, LOCK_EX | LOCK_NB));
    if (error != 0 && *descriptor >= 0) {
        close(*descriptor);
        *descriptor = -1;
    }
    return error;
}

int mt_os_rename(const char *from, const char *to) {
    return error_of(rename(from, to));
}

int mt_os_link(const char *from, const char *to) {
    return error_of(link(from, to));
}

int mt_os_remove(const char *path) {
    return error_of(unlink(path));
}

int mt_os_make_folder(const char *path) {
    return error_of(mkdir(path, 0777));
}

int mt_os_remove_folder(const char *path) {
    return error_of(rmdir(path));
}

mt_status mt_os_list_folder(const char *path, mt_status (*visit)(void *user, const char *name),
                            void *user) {
    DIR *folder = opendir(path);
    if (!folder) {
        return errno == ENOMEM ? MT_OUT_OF_MEMORY : MT_IO_ERROR;
    }
    mt_status status = MT_OK;
    for (const struct dirent *entry; status == MT_OK && (entry = readdir(folder));) {
        status = visit(user, entry->d_name);
    }
    closedir(folder);
    return status;
}

void *mt_os_open_library(const char *name, const char **reason) {
    void *library = dlopen(name, RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE);
    *reason = library ? NULL : dlerror();
    return library;
}

void *mt_os_find_symbol(void *library, const char *name) {
    return dlsym(library, name);
}

void mt_os_close_library(void *library) {
    dlclose(library);
}

int mt_os_open_decoder(const char *encoding, mt_os_decoder **decoder) {
    *decoder = (mt_os_decoder *)iconv_open("UTF-8", encoding);
    return (intptr_t)*decoder == -1 ? errno : 0;
}

void mt_os_close_decoder(mt_os_decoder *decoder) {
    iconv_close((iconv_t)decoder);
}

int mt_os_decode(mt_os_decoder *decoder, char **in, size_t *in_size, char **out, size_t *room) {
    return iconv((iconv_t)decoder, in, in_size, out, room) == (size_t)-1 ? errno : 0;
}

static void *run_thread(void *argument) {
    const mt_thread_start *start = argument;
    start->run(start->user);
    return NULL;
}

/* Linux may queue a new thread behind its maker for many milliseconds while another CPU idles, as
 * it does in some virtual machines. This moves it once, and leaves it free to run anywhere. */
static void move_to_another_cpu(mt_thread thread) {
#ifdef __linux__
    cpu_set_t usable;
    if (sched_getaffinity(0, sizeof usable, &usable) == 0) {
        cpu_set_t others = usable;
        CPU_CLR((size_t)sched_getcpu(), &others);
        pthread_setaffinity_np(thread, sizeof others, &others);
        pthread_setaffinity_np(thread, sizeof usable, &usable);
    }
#else
    (void)thread;
#endif
}

int mt_os_start_thread(mt_thread_start *start, mt_thread *thread) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, MT_STACK_BYTES);
    const int error = pthread_create(thread, &attributes, run_thread, start);
    pthread_attr_destroy(&attributes);
    if (error == 0) {
        move_to_another_cpu(*thread);
    }
    return error;
}

void mt_os_join_thread(mt_thread thread) {
    pthread_join(thread, NULL);
}

/* Most locks are held for less time than it takes to sleep and be woken. */
void mt_os_lock(mt_lock *lock) {
    for (int i = 0; i < YIELDS_FOR_A_LOCK; i++) {
        if (pthread_mutex_trylock(lock) == 0) {
            return;
        }
        sched_yield();
    }
    pthread_mutex_lock(lock);
}

void mt_os_unlock(mt_lock *lock) {
    pthread_mutex_unlock(lock);
}

void mt_os_lock_shared(mt_shared_lock *lock, bool exclusively) {
    (exclusively ? pthread_rwlock_wrlock : pthread_rwlock_rdlock)(lock);
}

void mt_os_unlock_shared(mt_shared_lock *lock, bool exclusively) {
    (void)exclusively;
    pthread_rwlock_unlock(lock);
}

void mt_os_wait(mt_condition *condition, mt_lock *lock) {
    pthread_cond_wait(condition, lock);
}

void mt_os_wake_all(mt_condition *condition) {
    pthread_cond_broadcast(condition);
}

unsigned mt_os_process_id(void) {
    return (unsigned)getpid();
}

void mt_os_yield(void) {
    sched_yield();
}

void mt_os_sleep_a_millisecond(void) {
    nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
}

#ifdef __linux__

unsigned mt_os_usable_cpus(void) {
    cpu_set_t cpus;
    return sched_getaffinity(0, sizeof cpus, &cpus) == 0 ? (unsigned)CPU_COUNT(&cpus) : 1;
}

bool mt_os_may_have_links(const char *path) {
    const struct open_how how = {.flags = O_PATH | O_CLOEXEC, .resolve = RESOLVE_NO_SYMLINKS};
    const long descriptor = syscall(SYS_openat2, AT_FDCWD, path, &how, sizeof how);
    return descriptor >= 0 ? close((int)descriptor) != 0 : errno != ENOENT;
}

int mt_os_exchange(const char *one, const char *other) {
    return error_of(renameat2(AT_FDCWD, one, AT_FDCWD, other, RENAME_EXCHANGE));
}

/* With its blocks placed at once, ext4 takes half the time to write a file and rename it. */
void mt_os_expect_size(int descriptor, uint64_t size) {
    fallocate(descriptor, FALLOC_FL_KEEP_SIZE, 0, (off_t)size);
}

/* The advice covers every page of the block, because a mapping that it split could no longer grow
 * without a copy. */
void mt_os_prefer_huge_pages(void *block, size_t size) {
    const size_t before = (uintptr_t)block % (size_t)getpagesize();
    madvise((char *)block - before, before + size, MADV_HUGEPAGE);
}

void mt_os_prefault(void *bytes, size_t size) {
    const size_t before = (uintptr_t)bytes % (size_t)getpagesize();
    if (size >= 4 * (size_t)getpagesize()) {
        madvise((char *)bytes - before, before + size, MADV_POPULATE_WRITE);
    }
}

#else

unsigned mt_os_usable_cpus(void) {
    const long count = sysconf(_SC_NPROCESSORS_ONLN);
    return count > 0 ? (unsigned)count : 1;
}

bool mt_os_may_have_links(const char *path) {
    (void)path;
    return true;
}

int mt_os_exchange(const char *one, const char *other) {
    (void)one, (void)other;
    return ENOSYS;
}

void mt_os_expect_size(int descriptor, uint64_t size) {
    (void)descriptor, (void)size;
}

void mt_os_prefer_huge_pages(void *block, size_t size) {
    (void)block, (void)size;
}

void mt_os_prefault(void *bytes, size_t size) {
    (void)bytes, (void)size;
}

#endif
