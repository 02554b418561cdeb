/* Exit codes. With several inputs, the highest is returned. */
#ifndef CLI_EXIT_CODE_H
#define CLI_EXIT_CODE_H

#include "base/status.h"

typedef enum exit_code {
    EXIT_DONE,
    EXIT_REJECTED, /* a check failed, or two meshes differ */
    EXIT_USAGE,
    EXIT_INVALID,
    EXIT_SYSTEM
} exit_code;

static inline exit_code exit_code_of(mt_status status) {
    return status == MT_OK              ? EXIT_DONE
           : status == MT_BAD_REQUEST   ? EXIT_USAGE
           : status == MT_INVALID_INPUT ? EXIT_INVALID
                                        : EXIT_SYSTEM;
}

static inline exit_code worse_of(exit_code one, exit_code other) {
    return one > other ? one : other;
}

#endif
