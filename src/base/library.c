#include "base/library.h"

#include <dlfcn.h>
#include <string.h>

mt_status mt_library_load(const mt_library *library, const char *purpose, const mt_symbol *symbols,
                          size_t symbol_count, void *functions, const mt_context *context) {
    const int flags = RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE;
    void *handle = library->path ? dlopen(library->path, flags) : NULL;
    if (!handle && !(handle = dlopen(library->soname, flags))) {
        return mt_fail(context, MT_E_MISSING_DEPENDENCY, MT_NOWHERE,
                       "%s needs the package %s, which cannot be loaded: %s", purpose,
                       library->package, dlerror());
    }
    const char *missing = NULL;
    for (size_t i = 0; i < symbol_count && !missing; i++) {
        void *function = dlsym(handle, symbols[i].name);
        memcpy((char *)functions + symbols[i].offset, &function, sizeof function);
        missing = function ? NULL : symbols[i].name;
    }
    dlclose(handle);
    return missing ? mt_fail(context, MT_E_MISSING_DEPENDENCY, MT_NOWHERE,
                             "%s needs another version of the package %s: %s lacks %s", purpose,
                             library->package, library->soname, missing)
                   : MT_OK;
}
