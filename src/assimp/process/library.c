#include "assimp/library.h"

#include "base/diagnostics.h"

#include <assimp/config.h>
#include <dlfcn.h>

/* Assimp's C interface writes every failure to one string, unguarded. */
static pl_lock turn;

static bool find_function(void *handle, const char *name, void *function) {
    void *address = dlsym(handle, name);
    memcpy(function, &address, sizeof address);
    return address != NULL;
}

/* It is never closed, so that only the first load pays for it. */
bool pl_assimp_open_library(pl_load *load, pl_assimp_library *library) {
    void *handle = dlopen(PL_ASSIMP_LIBRARY, RTLD_LAZY);
    return (handle && find_function(handle, "aiGetVersionMajor", &library->major_version) &&
            find_function(handle, "aiGetVersionMinor", &library->minor_version) &&
            find_function(handle, "aiCreatePropertyStore", &library->create_properties) &&
            find_function(handle, "aiSetImportPropertyInteger", &library->set_property) &&
            find_function(handle, "aiReleasePropertyStore", &library->release_properties) &&
            find_function(handle, "aiImportFileExWithProperties", &library->import) &&
            find_function(handle, "aiGetErrorString", &library->last_error) &&
            find_function(handle, "aiReleaseImport", &library->release_scene) &&
            find_function(handle, "aiGetMaterialFloatArray", &library->get_floats) &&
            find_function(handle, "aiGetMaterialIntegerArray", &library->get_integers) &&
            find_function(handle, "aiGetMaterialString", &library->get_string)) ||
           pl_fail(load, PLINTH_ERROR_FORMAT, pl_whole_model(load),
                   "this format needs Assimp (%s); install it", dlerror());
}

static bool take_turn(pl_load *load) {
    for (uint32_t attempts = 0; pl_progress(load, 0, 1); pl_wait_a_moment(&attempts)) {
        if (pl_lock_try(&turn)) {
            return true;
        }
    }
    return false;
}

const struct aiScene *pl_assimp_parse(pl_load *load, const pl_assimp_library *library,
                                      const char *name, struct aiFileIO *files) {
    if (!take_turn(load)) {
        return NULL;
    }
    struct aiPropertyStore *properties = library->create_properties();
    /* Or a scene with no meshes gets a made-up one that pictures its nodes. */
    library->set_property(properties, AI_CONFIG_IMPORT_NO_SKELETON_MESHES, 1);
    const struct aiScene *scene = library->import(name, 0, files, properties);
    library->release_properties(properties);
    if (!scene) {
        pl_fail(load, PLINTH_ERROR_DATA, pl_whole_model(load), "Assimp can't read it: %.400s",
                library->last_error());
    } else if (pl_failed(load)) {
        library->release_scene(scene);
        scene = NULL;
    }
    pl_lock_give(&turn);
    return scene;
}
