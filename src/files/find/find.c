#include "files/find/find.h"

#include "files/find/likeness.h"
#include "files/find/names.h"
#include "files/find/tile_names.h"
#include "files/path_system.h"

/* Every tail of a name is tried, so without a limit a long name would cost its length squared. */
#define MOST_TAIL_COMPONENTS 16

typedef struct search {
    pl_load *load;
    pl_finder *finder;
    pl_wanted wanted;
    pl_span bases[4]; /* the folders that a name may be relative to, the likeliest first */
    size_t base_count;
    pl_found *found;
} search;

/* Not pl_scene_string: a path that was repaired into UTF-8 would name another file. */
static void note_named_file(const search *search, const pl_path *path) {
    pl_load *load = search->load;
    bool is_listed = load->options.list_named_files && !load->archive;
    char *copy = is_listed ? pl_record(load, path->size + 1, 1) : NULL;
    if (copy) {
        (void)PL_APPEND(load, &search->finder->named_files, memcpy(copy, path->text, path->size));
    }
}

static bool is_in_reach(const search *search, const pl_path *path) {
    pl_span span = pl_path_span(path);
    bool is_image = search->wanted.is_image && pl_image_extension_rank(span) != PL_NONE;
    return pl_reach_holds(&search->finder->reach, span, is_image);
}

static bool accept_resolved(search *search, const pl_path *resolved) {
    pl_span home = pl_span_of(search->finder->reach.folder);
    pl_path way;
    if (search->wanted.is_unreadable && pl_image_extension_rank(pl_path_span(resolved)) >=
                                            pl_image_extension_rank(search->wanted.name)) {
        return false;
    }
    if (!is_in_reach(search, resolved) || !pl_is_regular_file(search->load, resolved->text) ||
        !pl_path_between(&way, home, pl_path_span(resolved))) {
        return false;
    }
    search->found->file = pl_scratch_string(search->load, pl_path_span(resolved));
    search->found->path = pl_scratch_string(search->load, pl_path_span(&way));
    note_named_file(search, resolved);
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
    note_named_file(search, &path);
    /* Reported whether or not a file is there, so that a model can't probe for one. No root would
     * admit another machine's drive, so that is only missing. */
    bool is_foreign =
        !pl_span_equals(pl_path_root(pl_path_span(&path)), pl_path_root(search->bases[0]));
    search->found->leads_outside = !is_foreign && !is_in_reach(search, exists ? &resolved : &path);
    return false;
}

/* ---- In the likely folders ----------------------------------------------------------------- */

static size_t count_components(pl_span path) {
    size_t count = 0;
    while (pl_path_take_component(&path).size > 0) {
        count++;
    }
    return count;
}

/* Tries "art/maps/oak.png", "maps/oak.png" and "oak.png" below a folder. */
static bool try_tails(search *search, pl_span folder, pl_span tail, bool stays_whole,
                      pl_match match) {
    size_t count = count_components(tail);
    for (size_t left = count; left > (stays_whole ? count - 1 : 0);
         left--, pl_path_take_component(&tail)) {
        pl_path path;
        pl_path resolved;
        if (left > MOST_TAIL_COMPONENTS || !pl_path_set(&path, folder) ||
            !pl_follow_listings(&search->finder->folders, &path, tail, match) ||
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
    bool stays_whole = search->wanted.needs_whole_name && root_size == 0;
    /* "./geo.usd" is beside the layer that names it, or nowhere. */
    bool is_anchored = stays_whole && pl_span_starts_with(search->wanted.name, pl_span_of("."));
    for (size_t i = 0; i < (search->wanted.is_image ? PL_COUNT_OF(detours) : 1); i++) {
        for (size_t base = 0; base < (is_anchored ? 1 : search->base_count); base++) {
            pl_path folder;
            if (pl_path_set(&folder, search->bases[base]) &&
                pl_follow_listings(&search->finder->folders, &folder, pl_span_of(detours[i]),
                                   PL_MATCH_NAME) &&
                try_tails(search, pl_path_span(&folder), tail, stays_whole, match)) {
                return true;
            }
        }
    }
    return false;
}

/* ---- In any subfolder ---------------------------------------------------------------------- */

static bool list_trees(pl_finder *finder) {
    const pl_reach *reach = &finder->reach;
    const char *tops[PL_TREE_COUNT] = {reach->folder, reach->has_root ? reach->root : reach->pack};
    for (size_t i = 0; !finder->has_trees && i < PL_TREE_COUNT; i++) {
        pl_span below = pl_span_of(i > 0 && !reach->has_root ? "textures" : "");
        pl_path top;
        if (tops[i] && pl_path_set(&top, pl_span_of(tops[i])) &&
            pl_follow_listings(&finder->folders, &top, below, PL_MATCH_NAME)) {
            pl_list_tree(&finder->folders, &top, &finder->trees[i]);
        }
    }
    finder->has_trees = true;
    return !pl_failed(finder->folders.load);
}

/* Takes the only match. Of several, it takes the only one in a folder that is called as the name's
 * own is: "cars/paint.png" for "C:/art/cars/paint.png". */
static bool try_tree(search *search, const pl_listing_list *tree, pl_span name, pl_match match) {
    char buffer[PL_PATH_CAPACITY];
    pl_span above = pl_path_folder(name);
    above.size -= above.size > 0;
    above = pl_lower_case_key(pl_path_name(above), buffer);
    size_t counts[2] = {0}; /* in folders of another name, and of that name */
    pl_path paths[2];
    for (size_t i = 0; i < tree->count; i++) {
        char key[PL_PATH_CAPACITY];
        pl_span folder = pl_span_of(tree->items[i]->path);
        const char *file = pl_match_name(search->finder->folders.listings, tree->items[i],
                                         pl_path_name(name), match);
        bool is_alike = file && pl_span_equals(pl_lower_case_key(pl_path_name(folder), key), above);
        counts[is_alike] += file && pl_path_set(&paths[is_alike], folder) &&
                            pl_path_append(&paths[is_alike], pl_span_of(file));
    }
    bool best = counts[1] > 0;
    search->found->is_ambiguous |= counts[best] > 1;
    pl_path resolved;
    return counts[best] == 1 && pl_resolve_path(search->load, paths[best].text, &resolved) &&
           accept_resolved(search, &resolved);
}

static bool try_subfolders(search *search, pl_span name, pl_match match) {
    bool is_listed = list_trees(search->finder);
    for (size_t i = 0; is_listed && !search->found->is_ambiguous && i < PL_TREE_COUNT; i++) {
        if (try_tree(search, &search->finder->trees[i], name, match)) {
            return true;
        }
    }
    return false;
}

/* ---- The order of the search --------------------------------------------------------------- */

typedef struct step {
    bool (*look)(search *search, pl_span name, pl_match match);
    pl_match match;
    pl_guess guess;
} step;

static bool try_spelling(search *search, pl_span name, bool is_uri, const step *how) {
    pl_path path;
    if (!pl_name_to_path(name, is_uri, &path)) {
        return false;
    }
    pl_span spelling = pl_path_span(&path);
    if (how->guess == PL_GUESS_NONE && try_as_written(search, spelling)) {
        return true;
    }
    if (!how->look(search, spelling, how->match)) {
        return false;
    }
    /* An absolute path is expected to be stale, so finding its file here is no surprise. */
    search->found->leads_outside &= pl_path_root(spelling).size == 0;
    search->found->guess = how->guess;
    return true;
}

static bool try_spellings(search *search, const step *how) {
    pl_span name = search->wanted.name;
    char masked[PL_PATH_CAPACITY];
    return try_spelling(search, name, false, how) ||
           (memchr(name.start, '%', name.size) && try_spelling(search, name, true, how)) ||
           (how->match == PL_MATCH_ASCII &&
            try_spelling(search, pl_mask_second_bytes(name, masked), false, how));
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
    static const step steps[] = {{try_likely_folders, PL_MATCH_NAME, PL_GUESS_NONE},
                                 {try_likely_folders, PL_MATCH_STEM, PL_GUESS_EXTENSION},
                                 {try_likely_folders, PL_MATCH_ASCII, PL_GUESS_ENCODING},
                                 {try_subfolders, PL_MATCH_NAME, PL_GUESS_FOLDER},
                                 {try_subfolders, PL_MATCH_STEM, PL_GUESS_FOLDER},
                                 {try_subfolders, PL_MATCH_ASCII, PL_GUESS_FOLDER}};
    search search = {.load = load, .finder = finder, .wanted = wanted, .found = found};
    pl_path naming_folder;
    if (wanted.named_in &&
        pl_path_set(&naming_folder, pl_path_folder(pl_span_of(wanted.named_in->file)))) {
        add_base(&search, pl_path_span(&naming_folder));
    }
    const char *folders[] = {finder->reach.folder, finder->reach.link_folder, finder->reach.root};
    for (size_t i = 0; i < PL_COUNT_OF(folders); i++) {
        if (folders[i]) {
            add_base(&search, pl_span_of(folders[i]));
        }
    }
    for (const step *how = steps; how < steps + PL_COUNT_OF(steps); how++) {
        bool suits = wanted.is_unreadable ? how->match == PL_MATCH_STEM
                                          : wanted.is_image || (how->look == try_likely_folders &&
                                                                how->match != PL_MATCH_STEM);
        if (suits && try_spellings(&search, how)) {
            return;
        }
    }
}

static bool begin_finder(pl_load *load, pl_finder *finder) {
    plinth_folder_cache *cache = load->archive ? NULL : load->options.folder_cache;
    finder->own_listings.memory = load;
    finder->folders = (pl_folders){.load = load,
                                   .reach = &finder->reach,
                                   .listings = cache ? &cache->listings : &finder->own_listings};
    return pl_reach_begin(load, &finder->reach);
}

const pl_found *pl_find_file(pl_load *load, pl_finder *finder, pl_wanted wanted) {
    if (!finder->folders.load && !begin_finder(load, finder)) {
        return NULL;
    }
    uint64_t scope = (uintptr_t)wanted.named_in;
    scope = scope << 3 | (unsigned)wanted.needs_whole_name << 2 |
            (unsigned)wanted.is_unreadable << 1 | wanted.is_image;
    uint32_t *index = pl_table_place(load, &finder->answers_by_name, scope, wanted.name);
    if (!index || *index != PL_NONE) {
        return index ? finder->answers.items[*index] : NULL;
    }
    pl_found *found = pl_scratch_record(load, 1, sizeof *found);
    if (!found || !PL_APPEND(load, &finder->answers, found)) {
        return NULL;
    }
    *index = (uint32_t)finder->answers.count - 1;
    found->named_in = wanted.named_in;
    found->is_tile_pattern =
        wanted.is_image && !finder->ignores_tiles && pl_is_tile_pattern(wanted.name);
    if (finder->reach.folder && !found->is_tile_pattern) {
        run_search(load, finder, wanted, found);
    }
    return pl_failed(load) ? NULL : found;
}
