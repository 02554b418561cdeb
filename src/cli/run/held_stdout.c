#include "cli/run/held_stdout.h"

#include "cli/system.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

int hold_stdout(void) {
    int real;
    errno = mt_os_duplicate(STANDARD_OUTPUT, &real);
    const int held = real < 0 ? -1 : open_scratch_file();
    if (held < 0) {
        return -1;
    }
    dup2(held, STANDARD_OUTPUT);
    mt_os_close(held);
    return real;
}

bool release_stdout(int real, bool deliver) {
    fflush(stdout);
    char block[64 << 10];
    int error = 0;
    size_t size = deliver;
    for (int64_t offset = 0; size > 0 && !error; offset += (int64_t)size) {
        error = mt_os_read(STANDARD_OUTPUT, offset, block, sizeof block, &size);
        error = error ? error : mt_os_write_all(real, block, size);
    }
    dup2(real, STANDARD_OUTPUT);
    mt_os_close(real);
    errno = error;
    return !error;
}
