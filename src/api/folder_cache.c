/* The public entry points for listings that several loads share. */
#include "files/find/listings.h"

#include <stdlib.h>

plinth_folder_cache *plinth_folder_cache_create(plinth_allocate_fn *allocate,
                                                plinth_release_fn *release, void *user) {
    if (!allocate != !release) {
        return NULL;
    }
    plinth_folder_cache *cache = allocate ? allocate(user, sizeof *cache) : malloc(sizeof *cache);
    if (cache) {
        const plinth_options options = {.allocate = allocate,
                                        .release = release,
                                        .allocator_user = user,
                                        .memory_limit = PLINTH_NO_LIMIT};
        pl_load_begin(&cache->memory, &options, "folder cache");
        cache->listings = (pl_listings){.memory = &cache->memory};
    }
    return cache;
}

void plinth_folder_cache_free(plinth_folder_cache *cache) {
    if (!cache) {
        return;
    }
    pl_load_end(&cache->memory);
    const plinth_options *options = &cache->memory.options;
    if (options->release) {
        options->release(options->allocator_user, cache, sizeof *cache);
    } else {
        free(cache);
    }
}
