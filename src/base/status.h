/* Passing failures up. */
#ifndef MT_BASE_STATUS_H
#define MT_BASE_STATUS_H

#include "base/libc.h"

#include <meshtool/core.h>

/* Returns a failure to the caller. Use it where nothing needs freeing on the way out. */
#define MT_TRY(expression)                                                                         \
    do {                                                                                           \
        const mt_status tried_ = (expression);                                                     \
        if (tried_ != MT_OK) {                                                                     \
            return tried_;                                                                         \
        }                                                                                          \
    } while (0)

static inline mt_status mt_allocated(const void *pointer) {
    return pointer ? MT_OK : MT_OUT_OF_MEMORY;
}

#endif
