#include "image/find/find.h"

#include "base/path_system.h"
#include "image/find/names.h"

/* Every tail of a name is tried, so without a limit a long name would cost its length squared. */
#define MOST_TAIL_COMPONENTS 16

typedef struct search {
    pl_load *load;
    pl_finder *finder;
    bool is_image;
    pl_span bases[4]; /* the folders that a name may be relative to, the likeliest first */
    size_t base_count;
    pl_found *found;
} search;

static bool is_in_reach(const search *search, const pl_path *path) {
    pl_span span = pl_path_span(path);
    bool is_image = search->is_image && pl_image_extension_rank(span) != PL_NONE;
    return pl_reach_holds(&search->finder->reach, span, is_image);
}

static bool accept_resolved(search *search, const pl_path *resolved) {
    pl_span home = pl_span_of(search->finder->reach.homes[0].folder);
    pl_path way;
    if (!is_in_reach(search, resolved) || !pl_is_regular_file(search->load, resolved->text) ||
        !pl_path_between(&way, home, pl_path_span(resolved))) {
        return false;
    }
    search->found->file = pl_scratch_string(search->load, pl_path_span(resolved));
    search->found->path = pl_scratch_string(search->load, pl_path_span(&way));
    return true;
}

/* The usual case, which lists no folder. */
static bool try_as_written(search *search, pl_span name) {
    bool is_absolute = pl_path_root(name).size > 0;
    pl_path path;
    if (!pl_path_set(&path, is_absolute ? name : search->bases[0]) ||
        (!is_absolute && !pl_path_append(&path, name))) {
        return false;
    }
    pl_path resolved;
    bool exists = pl_resolve_path(search->load, path.text, &resolved);
    if (exists && accept_resolved(search, &resolved)) {
        return true;
    }
    /* Reported whether or not a file is there, so that a model can't probe for one. No root would
     * admit another machine's drive, so that is only missing. */
    bool is_foreign =
        !pl_span_equals(pl_path_root(pl_path_span(&path)), pl_path_root(search->bases[0]));
    search->found->leads_outside = !is_foreign && !is_in_reach(search, exists ? &resolved : &path);
    return false;
}

static size_t count_components(pl_span path) {
    size_t count = 0;
    while (pl_path_take_component(&path).size > 0) {
        count++;
    }
    return count;
}

/* Tries "art/maps/oak.png", "maps/oak.png" and "oak.png" below a folder. */
static bool try_tails(search *search, pl_span folder, pl_span tail, pl_match match) {
    for (size_t left = count_components(tail); left > 0; left--, pl_path_take_component(&tail)) {
        pl_path path;
        pl_path resolved;
        if (left > MOST_TAIL_COMPONENTS || !pl_path_set(&path, folder) ||
            !pl_follow_listings(&search->finder->listings, &path, tail, match) ||
            !pl_resolve_path(search->load, path.text, &resolved)) {
            continue;
        }
        if (accept_resolved(search, &resolved)) {
            return true;
        }
        /* A link that leads out is worth reporting, however its name was spelled. */
        search->found->leads_outside |=
            is_in_reach(search, &path) && !is_in_reach(search, &resolved);
    }
    return false;
}

static bool try_likely_folders(search *search, pl_span name, pl_match match) {
    static const char *const detours[] = {"", "textures", "../textures"};
    size_t root_size = pl_path_root(name).size;
    pl_span tail = {name.start + root_size, name.size - root_size};
    for (size_t i = 0; i < (search->is_image ? PL_COUNT_OF(detours) : 1); i++) {
        for (size_t base = 0; base < search->base_count; base++) {
            pl_path folder;
            if (pl_path_set(&folder, search->bases[base]) &&
                pl_follow_listings(&search->finder->listings, &folder, pl_span_of(detours[i]),
                                   PL_MATCH_NAME) &&
                try_tails(search, pl_path_span(&folder), tail, match)) {
                return true;
            }
        }
    }
    return false;
}

static bool try_spelling(search *search, pl_span name, bool is_uri, pl_match match) {
    pl_path path;
    if (!pl_name_to_path(name, is_uri, &path)) {
        return false;
    }
    pl_span spelling = pl_path_span(&path);
    if (match == PL_MATCH_NAME && try_as_written(search, spelling)) {
        return true;
    }
    if (!try_likely_folders(search, spelling, match)) {
        return false;
    }
    /* An absolute path is expected to be stale, so finding its file here is no surprise. */
    search->found->leads_outside &= pl_path_root(spelling).size == 0;
    return true;
}

static bool try_spellings(search *search, pl_span name, pl_match match) {
    return try_spelling(search, name, false, match) ||
           (memchr(name.start, '%', name.size) && try_spelling(search, name, true, match));
}

static void add_base(search *search, pl_span folder) {
    for (size_t i = 0; i < search->base_count; i++) {
        if (pl_path_is_within(folder, search->bases[i]) &&
            pl_path_is_within(search->bases[i], folder)) {
            return;
        }
    }
    search->bases[search->base_count++] = folder;
}

static void run_search(pl_load *load, pl_finder *finder, pl_wanted wanted, pl_found *found) {
    const pl_reach *reach = &finder->reach;
    search search = {.load = load, .finder = finder, .is_image = wanted.is_image, .found = found};
    pl_path naming_folder;
    if (wanted.named_in &&
        pl_path_set(&naming_folder, pl_path_folder(pl_span_of(wanted.named_in->file)))) {
        add_base(&search, pl_path_span(&naming_folder));
    }
    for (size_t i = 0; i < reach->home_count; i++) {
        add_base(&search, pl_span_of(reach->homes[i].folder));
    }
    if (reach->root) {
        add_base(&search, pl_span_of(reach->root));
    }
    if (!try_spellings(&search, wanted.name, PL_MATCH_NAME) && wanted.is_image) {
        found->has_other_extension = try_spellings(&search, wanted.name, PL_MATCH_STEM);
    }
}

const pl_found *pl_find_file(pl_load *load, pl_finder *finder, pl_wanted wanted) {
    if (!finder->listings.load) {
        finder->listings = (pl_listings){.load = load, .reach = &finder->reach};
        if (!pl_reach_begin(load, &finder->reach)) {
            return NULL;
        }
    }
    uint64_t scope = (uint64_t)(uintptr_t)wanted.named_in * 2 + wanted.is_image;
    uint32_t *index = pl_table_place(load, &finder->answers_by_name, scope, wanted.name);
    if (!index || *index != PL_NONE) {
        return index ? finder->answers.items[*index] : NULL;
    }
    pl_found *found = pl_scratch_record(load, 1, sizeof *found);
    if (!found || !PL_APPEND(load, &finder->answers, found)) {
        return NULL;
    }
    *index = (uint32_t)finder->answers.count - 1;
    if (finder->reach.home_count > 0) {
        run_search(load, finder, wanted, found);
    }
    return pl_failed(load) ? NULL : found;
}
