#include "assimp/process/library.h"

#include "base/diagnostics.h"

#include <dlfcn.h>

static bool find_function(void *handle, const char *name, void *function) {
    void *address = dlsym(handle, name);
    memcpy(function, &address, sizeof address);
    return address != NULL;
}

/* It is never closed, so that only the first load pays for it and every child inherits it. Its
 * symbols are bound now for the same reason. */
bool pl_assimp_open_library(pl_load *load, pl_assimp_library *library) {
    void *handle = dlopen(PL_ASSIMP_LIBRARY, RTLD_NOW);
    return (handle && find_function(handle, "aiCreatePropertyStore", &library->create_properties) &&
            find_function(handle, "aiSetImportPropertyInteger", &library->set_property) &&
            find_function(handle, "aiImportFileExWithProperties", &library->import) &&
            find_function(handle, "aiGetErrorString", &library->last_error)) ||
           pl_fail(load, PLINTH_ERROR_FORMAT, pl_whole_model(load),
                   "this format needs Assimp (%s); install it", dlerror());
}
