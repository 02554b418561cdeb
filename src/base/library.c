#include "base/library.h"

#include "base/os.h"

#include <string.h>

mt_status mt_library_load(const mt_library *library, const char *purpose, const mt_symbol *symbols,
                          size_t symbol_count, void *functions, const mt_context *context) {
    if (!library->soname) {
        return mt_fail(context, MT_E_MISSING_DEPENDENCY, MT_NOWHERE,
                       "%s needs the package %s, which this build of meshtool cannot use", purpose,
                       library->package);
    }
    const char *reason;
    void *handle = NULL;
    for (size_t i = 0; !handle && i < 2 && library->paths[i]; i++) {
        handle = mt_os_open_library(library->paths[i], &reason);
    }
    if (!handle && !(handle = mt_os_open_library(library->soname, &reason))) {
        return mt_fail(context, MT_E_MISSING_DEPENDENCY, MT_NOWHERE,
                       "%s needs the package %s, which cannot be loaded: %s", purpose,
                       library->package, reason);
    }
    const char *missing = NULL;
    for (size_t i = 0; i < symbol_count && !missing; i++) {
        void *function = mt_os_find_symbol(handle, symbols[i].name);
        memcpy((char *)functions + symbols[i].offset, &function, sizeof function);
        missing = function ? NULL : symbols[i].name;
    }
    mt_os_close_library(handle);
    return missing ? mt_fail(context, MT_E_MISSING_DEPENDENCY, MT_NOWHERE,
                             "%s needs another version of the package %s: %s lacks %s", purpose,
                             library->package, library->soname, missing)
                   : MT_OK;
}
