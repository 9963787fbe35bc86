#include "image/find/listings.h"

#include "base/path_system.h"
#include "image/find/names.h"

typedef struct folder_visit {
    pl_listings *listings;
    uint32_t folder;
} folder_visit;

static pl_span to_lower_case(pl_span name, char buffer[PL_PATH_CAPACITY]) {
    size_t size = PL_MIN(name.size, PL_PATH_CAPACITY);
    for (size_t i = 0; i < size; i++) {
        buffer[i] = pl_ascii_lower(name.start[i]);
    }
    return (pl_span){buffer, size};
}

/* A total order, so that the choice among matches doesn't depend on the order of a listing. */
static bool is_preferred(const char *name, const char *other) {
    uint32_t rank = pl_image_extension_rank(pl_span_of(name));
    uint32_t other_rank = pl_image_extension_rank(pl_span_of(other));
    return rank != other_rank ? rank < other_rank : strcmp(name, other) < 0;
}

static void offer_newest_name(const folder_visit *visit, pl_table *table, pl_span key) {
    pl_listings *listings = visit->listings;
    const char **names = listings->names.items;
    uint32_t newest = (uint32_t)listings->names.count - 1;
    uint32_t *held = pl_table_place(listings->load, table, visit->folder, key);
    if (held && (*held == PL_NONE || is_preferred(names[newest], names[*held]))) {
        *held = newest;
    }
}

static void add_name(void *context, const char *name) {
    const folder_visit *visit = context;
    pl_listings *listings = visit->listings;
    pl_load *load = listings->load;
    const char *copy = pl_failed(load) ? NULL : pl_scratch_string(load, pl_span_of(name));
    if (!copy || !PL_APPEND(load, &listings->names, copy)) {
        return;
    }
    char buffer[PL_PATH_CAPACITY];
    pl_span lower = to_lower_case(pl_span_of(name), buffer);
    offer_newest_name(visit, &listings->by_name, pl_span_of(name));
    offer_newest_name(visit, &listings->by_lower_name, lower);
    if (pl_image_extension_rank(lower) != PL_NONE) {
        offer_newest_name(visit, &listings->by_lower_stem, pl_path_stem(lower));
    }
}

static uint32_t remember_folder(pl_listings *listings, const pl_path *path, uint32_t folder) {
    uint32_t *place =
        pl_table_place(listings->load, &listings->folders_by_path, 0, pl_path_span(path));
    if (!place || pl_failed(listings->load)) {
        return PL_NONE;
    }
    *place = folder;
    return folder;
}

static uint32_t add_folder(pl_listings *listings, const pl_path *path, bool exists) {
    pl_load *load = listings->load;
    folder_visit visit = {listings, (uint32_t)listings->folders.count};
    pl_listed_folder folder = {0};
    if (exists) {
        folder.path = pl_scratch_string(load, pl_path_span(path));
        folder.is_listed = pl_reach_may_list(listings->reach, pl_path_span(path)) &&
                           pl_list_folder(load, path->text, add_name, &visit);
    }
    return PL_APPEND(load, &listings->folders, folder)
               ? remember_folder(listings, path, visit.folder)
               : PL_NONE;
}

/* All paths that lead to one folder share its index. PL_NONE if the load failed. */
static uint32_t folder_at(pl_listings *listings, const pl_path *path) {
    uint32_t folder = pl_table_find(&listings->folders_by_path, 0, pl_path_span(path));
    if (folder != PL_NONE) {
        return folder;
    }
    pl_path resolved;
    if (!pl_resolve_path(listings->load, path->text, &resolved)) {
        return add_folder(listings, path, false);
    }
    folder = pl_table_find(&listings->folders_by_path, 0, pl_path_span(&resolved));
    if (folder == PL_NONE) {
        folder = add_folder(listings, &resolved, true);
    }
    return remember_folder(listings, path, folder);
}

/* The folder's own spelling of `name`, or NULL. */
static const char *match_name(const pl_listings *listings, uint32_t folder, pl_span name,
                              pl_match match) {
    if (pl_span_is(name, "..")) {
        return "..";
    }
    char buffer[PL_PATH_CAPACITY];
    pl_span lower = to_lower_case(name, buffer);
    uint32_t index = match == PL_MATCH_STEM
                         ? pl_table_find(&listings->by_lower_stem, folder, pl_path_stem(lower))
                         : pl_table_find(&listings->by_name, folder, name);
    if (index == PL_NONE) {
        index = pl_table_find(&listings->by_lower_name, folder, lower);
    }
    return index == PL_NONE ? NULL : listings->names.items[index];
}

bool pl_follow_listings(pl_listings *listings, pl_path *path, pl_span relative, pl_match match) {
    while (relative.size > 0) {
        uint32_t index = folder_at(listings, path);
        if (index == PL_NONE) {
            return false;
        }
        pl_listed_folder folder = listings->folders.items[index];
        if (!folder.is_listed) {
            return folder.path && pl_path_append(path, relative);
        }
        pl_span component = pl_path_take_component(&relative);
        const char *name =
            match_name(listings, index, component, relative.size == 0 ? match : PL_MATCH_NAME);
        if (!name || !pl_path_set(path, pl_span_of(folder.path)) ||
            !pl_path_append(path, pl_span_of(name))) {
            return false;
        }
    }
    return true;
}
