#include "cli/run/held_stdout.h"

#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

int hold_stdout(void) {
    const int real = dup(STDOUT_FILENO);
    const int held = real < 0 ? -1 : memfd_create("stdout", 0);
    if (held < 0) {
        return -1;
    }
    dup2(held, STDOUT_FILENO);
    close(held);
    return real;
}

static bool write_all(int to, const char *bytes, ssize_t size) {
    for (ssize_t written; size > 0; bytes += written, size -= written) {
        written = write(to, bytes, (size_t)size);
        if (written < 0) {
            return false;
        }
    }
    return true;
}

bool release_stdout(int real, bool deliver) {
    fflush(stdout);
    lseek(STDOUT_FILENO, 0, SEEK_SET);
    char block[64 << 10];
    bool succeeded = true;
    for (ssize_t size; deliver && succeeded && (size = read(STDOUT_FILENO, block, sizeof block));) {
        succeeded = size > 0 && write_all(real, block, size);
    }
    dup2(real, STDOUT_FILENO);
    close(real);
    return succeeded;
}
