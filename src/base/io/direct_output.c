#include "base/io/direct_output.h"

#include "base/array.h"
#include "base/io/path.h"

#include <meshtool/transaction.h>

#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

static bool is_in_descriptor_folder(const char *path) {
    char folder[PATH_MAX + 1];
    snprintf(folder, sizeof folder, "%.*s.", (int)(mt_path_base_name(path) - path), path);
    struct stat ours, theirs;
    return stat("/dev/fd", &ours) == 0 && stat(folder, &theirs) == 0 &&
           ours.st_dev == theirs.st_dev && ours.st_ino == theirs.st_ino;
}

/* Links are followed one at a time, because the last of them leads on to the descriptor's file. */
int mt_descriptor_of_path(const char *path) {
    if (strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0) {
        return STDOUT_FILENO;
    }
    char current[PATH_MAX];
    snprintf(current, sizeof current, "%s", path);
    for (unsigned links = 0; links < MT_MAX_LINKS; links++) {
        const char *name = mt_path_base_name(current);
        const size_t digits = strspn(name, "0123456789");
        if (digits > 0 && digits < 10 && !name[digits] && is_in_descriptor_folder(current)) {
            return (int)strtol(name, NULL, 10);
        }
        char target[PATH_MAX];
        const ptrdiff_t size = readlink(current, target, sizeof target);
        const size_t kept = size > 0 && target[0] == '/' ? 0 : (size_t)(name - current);
        if (size <= 0 || kept + (size_t)size >= sizeof current) {
            break;
        }
        memcpy(current + kept, target, (size_t)size);
        current[kept + (size_t)size] = '\0';
    }
    return -1;
}

bool mt_is_direct_output(const char *path) {
    struct stat status;
    return mt_descriptor_of_path(path) >= 0 ||
           (stat(path, &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode));
}
