#include "files/find/listings.h"

#include "base/diagnostics.h"
#include "files/find/likeness.h"
#include "files/find/names.h"
#include "files/path_system.h"

typedef enum key_kind {
    KEY_EXACT,
    KEY_LOWER_CASE,
    KEY_STEM,
    KEY_ASCII,
    KEY_KIND_COUNT
} key_kind;

/* In place of a name's index, for an ASCII key that several have. */
#define SEVERAL (PL_NONE - 1)

static uint64_t scope_of(const pl_listing *folder, key_kind kind) {
    return (uint64_t)folder->index * KEY_KIND_COUNT + kind;
}

/* ---- Reading a folder ---------------------------------------------------------------------- */

typedef struct folder_visit {
    pl_listings *listings;
    pl_listing *folder;
    bool images_only;
} folder_visit;

/* A total order, so that the choice among matches doesn't depend on the order of a listing. */
static bool is_preferred(const char *name, const char *other) {
    uint32_t rank = pl_image_extension_rank(pl_span_of(name));
    uint32_t other_rank = pl_image_extension_rank(pl_span_of(other));
    return rank != other_rank ? rank < other_rank : strcmp(name, other) < 0;
}

static void offer_newest_name(const folder_visit *visit, key_kind kind, pl_span key) {
    pl_listings *listings = visit->listings;
    const char **names = listings->names.items;
    uint32_t newest = (uint32_t)listings->names.count - 1;
    uint32_t *held = key.size > 0 ? pl_table_place(listings->memory, &listings->names_by_key,
                                                   scope_of(visit->folder, kind), key)
                                  : NULL;
    if (!held || *held == newest) {
        return;
    }
    if (*held != PL_NONE && kind == KEY_ASCII) {
        *held = SEVERAL;
    } else if (*held == PL_NONE || is_preferred(names[newest], names[*held])) {
        *held = newest;
    }
}

static void index_name(const folder_visit *visit, pl_span name, bool is_image) {
    pl_listings *listings = visit->listings;
    const char *copy = pl_scratch_string(listings->memory, name);
    if (!copy || !PL_APPEND(listings->memory, &listings->names, copy)) {
        return;
    }
    char key[PL_PATH_CAPACITY];
    char masked[PL_PATH_CAPACITY];
    offer_newest_name(visit, KEY_EXACT, name);
    offer_newest_name(visit, KEY_LOWER_CASE, pl_lower_case_key(name, key));
    offer_newest_name(visit, KEY_ASCII, pl_ascii_key(name, key));
    offer_newest_name(visit, KEY_ASCII, pl_ascii_key(pl_mask_second_bytes(name, masked), key));
    if (is_image) {
        offer_newest_name(visit, KEY_STEM, pl_stem_key(name, key));
    }
}

static void add_subfolder(const folder_visit *visit, pl_span name) {
    pl_load *memory = visit->listings->memory;
    pl_subfolder *added = pl_scratch_record(memory, 1, sizeof *added);
    if (added) {
        *added = (pl_subfolder){pl_scratch_string(memory, name), visit->folder->subfolders};
        visit->folder->subfolders = added;
    }
}

static void add_entry(void *context, const char *text, bool is_folder) {
    const folder_visit *visit = context;
    pl_span name = pl_span_of(text);
    bool is_image = pl_image_extension_rank(name) != PL_NONE;
    if (pl_failed(visit->listings->memory)) {
        return;
    }
    if (is_folder && text[0] != '.') {
        add_subfolder(visit, name);
    }
    if (!visit->images_only ||
        (is_image && ++visit->folder->name_count <= PL_MOST_IMAGES_IN_SUBFOLDER)) {
        index_name(visit, name, is_image);
    }
}

static const pl_listing *read_folder(pl_load *load, pl_listings *listings, pl_span path,
                                     bool images_only) {
    pl_load *memory = listings->memory;
    uint32_t *index = pl_table_place(memory, &listings->folders_by_path, images_only, path);
    if (!index || *index != PL_NONE) {
        return index ? listings->folders.items[*index] : NULL;
    }
    pl_listing *folder = pl_scratch_record(memory, 1, sizeof *folder);
    const char *copy = pl_scratch_string(memory, path);
    if (!folder || !copy || !PL_APPEND(memory, &listings->folders, folder)) {
        return NULL;
    }
    *index = (uint32_t)listings->folders.count - 1;
    *folder = (pl_listing){.path = copy, .index = *index};
    folder->is_known =
        pl_list_folder(load, copy, add_entry, &(folder_visit){listings, folder, images_only});
    return folder;
}

const pl_listing *pl_get_listing(pl_load *load, pl_listings *listings, pl_span path,
                                 bool images_only) {
    pl_lock_take(&listings->lock);
    const pl_listing *folder = read_folder(load, listings, path, images_only);
    pl_lock_give(&listings->lock);
    if (pl_failed(listings->memory)) {
        pl_fail(load, PLINTH_ERROR_OUT_OF_MEMORY, pl_whole_model(load),
                "out of memory for the folder cache");
        return NULL;
    }
    return folder;
}

/* ---- Matching ------------------------------------------------------------------------------ */

static const char *look_up(pl_listings *listings, const pl_listing *folder, key_kind kind,
                           pl_span key) {
    pl_lock_take(&listings->lock);
    uint32_t index = pl_table_find(&listings->names_by_key, scope_of(folder, kind), key);
    const char *name = index < SEVERAL ? listings->names.items[index] : NULL;
    pl_lock_give(&listings->lock);
    return name;
}

const char *pl_match_name(pl_listings *listings, const pl_listing *folder, pl_span name,
                          pl_match match) {
    char key[PL_PATH_CAPACITY];
    if (match == PL_MATCH_STEM) {
        /* The name's own extension may be no image's, as in "paint.vtf". */
        const char *found = look_up(listings, folder, KEY_STEM, pl_stem_key(name, key));
        return found ? found
                     : look_up(listings, folder, KEY_STEM, pl_stem_key(pl_path_stem(name), key));
    }
    const char *found = look_up(listings, folder, KEY_EXACT, name);
    found = found ? found : look_up(listings, folder, KEY_LOWER_CASE, pl_lower_case_key(name, key));
    if (found || match == PL_MATCH_NAME) {
        return found;
    }
    found = look_up(listings, folder, KEY_ASCII, pl_ascii_key(name, key));
    return found && pl_may_be_respelled(name, pl_span_of(found)) ? found : NULL;
}
