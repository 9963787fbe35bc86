/* Works out which images are sets of tiles. A pattern always is. A name such as "paint.1001.png"
 * may be an ordinary texture that repeats, so both the uvs and the files must show a set. */
#include "base/limits.h"
#include "scene/tiles/tiling.h"

#define FACES_PER_STRAY 100
#define MOST_NUMBERS_TRIED 16

static pl_span head_of(const pl_tile_set *set) {
    return (pl_span){set->named.name.start, set->named.name.size - set->tail_size};
}

pl_span pl_name_tile_of(const pl_tile_set *set, uint32_t tile, char buffer[PL_PATH_CAPACITY]) {
    pl_span head = head_of(set);
    size_t size = pl_name_tile(head, tile, buffer).size;
    if (size == 0 || set->tail_size >= PL_PATH_CAPACITY - size) {
        return (pl_span){buffer, 0};
    }
    memcpy(buffer + size, head.start + head.size, set->tail_size);
    return (pl_span){buffer, size + set->tail_size};
}

const pl_found *pl_find_tile(const pl_tiling *tiling, const pl_tile_set *set, uint32_t tile,
                             pl_wanted *wanted, char buffer[PL_PATH_CAPACITY]) {
    *wanted = (pl_wanted){.name = pl_name_tile_of(set, tile, buffer),
                          .named_in = set->named.found ? set->named.found->named_in : NULL,
                          .is_image = true};
    return wanted->name.size > 0
               ? pl_find_file(tiling->load, &tiling->builder->materials.finder, *wanted)
               : NULL;
}

size_t pl_find_mapping(const pl_tiled_part *part, const pl_uv_mapping *mapping) {
    size_t i = 0;
    while (i < part->mappings.count && !pl_are_same_mappings(&part->mappings.items[i], mapping)) {
        i++;
    }
    return i;
}

static bool note_address(pl_tiling *tiling, const void *record, size_t index) {
    uint32_t *place =
        pl_table_place(tiling->load, &tiling->by_address, (uintptr_t)record, pl_span_of(""));
    if (place) {
        *place = (uint32_t)index;
    }
    return place != NULL;
}

static bool list_sets(pl_tiling *tiling) {
    const pl_materials *materials = &tiling->builder->materials;
    tiling->sets =
        pl_scratch_record(tiling->load, materials->tile_names.count, sizeof *tiling->sets);
    for (size_t i = 0; tiling->sets && i < materials->tile_names.count; i++) {
        pl_tile_name named = materials->tile_names.items[i];
        bool is_pattern = pl_is_tile_pattern(named.name);
        /* An embedded file that has a pattern for a name can only be the first tile. */
        tiling->sets[i] = (pl_tile_set){.named = named,
                                        .own_tile = !is_pattern   ? pl_tile_in_name(named.name)
                                                    : named.found ? PL_NONE
                                                                  : 0,
                                        .is_tiled = is_pattern};
        if (!note_address(tiling, named.image, i)) {
            return false;
        }
    }
    return tiling->sets != NULL;
}

static bool add_uses(const pl_tiling *tiling, pl_tiled_part *part,
                     const plinth_material *material) {
    for (size_t i = 0; i < material->texture_count; i++) {
        const plinth_texture *texture = material->textures[i];
        pl_tile_use use = {pl_tile_set_of(tiling, texture->image),
                           pl_mapping_of(&tiling->load->options, texture)};
        bool is_new = use.set != NULL;
        for (size_t k = 0; is_new && k < part->uses.count; k++) {
            is_new = part->uses.items[k].set != use.set ||
                     !pl_are_same_mappings(&part->uses.items[k].mapping, &use.mapping);
        }
        if (use.set && (!pl_count_effort(tiling->load, part->uses.count) ||
                        (is_new && !PL_APPEND(tiling->load, &part->uses, use)))) {
            return false;
        }
    }
    return true;
}

static bool list_uses(pl_tiling *tiling) {
    const pl_builder *builder = tiling->builder;
    tiling->parts = pl_scratch_record(tiling->load, builder->parts.count, sizeof *tiling->parts);
    bool done = tiling->parts != NULL;
    for (size_t i = 0; done && i < builder->parts.count; i++) {
        const plinth_part *part = builder->parts.items[i].part;
        done = note_address(tiling, part, i) && add_uses(tiling, &tiling->parts[i], part->material);
    }
    for (size_t i = 0; done && i < builder->sharers.count; i++) {
        const pl_sharer *sharer = &builder->sharers.items[i];
        done = add_uses(tiling, &tiling->parts[sharer->original], sharer->material);
    }
    return done;
}

/* ---- Numbered names ------------------------------------------------------------------------ */

static bool note_tile(pl_tiling *tiling, pl_tile_set *set, uint32_t tile) {
    uint64_t key = (uint64_t)(set - tiling->sets) << 32 | tile;
    uint32_t *seen = pl_table_place(tiling->load, &tiling->used_tiles, key, pl_span_of(""));
    if (!seen || *seen != PL_NONE) {
        return seen != NULL;
    }
    *seen = 0;
    return PL_APPEND(tiling->load, &set->used_tiles, tile);
}

static bool survey_run(pl_tiling *tiling, const pl_source *source, pl_run run,
                       const pl_tile_use *use, bool is_in_first_tile) {
    pl_tile_set *set = use->set;
    const float *matrix = use->mapping.matrix;
    set->face_count += run.face_count;
    if (matrix[0] != 1 || (matrix[4] != 1 && matrix[4] != -1)) { /* it is scaled or turned */
        set->stray_count += run.face_count;
        return true;
    }
    if (is_in_first_tile && pl_is_plain_mapping(&use->mapping)) {
        return note_tile(tiling, set, 0);
    }
    uint32_t last = PL_NONE;
    for (uint32_t i = 0; i < run.face_count;) {
        pl_face_tiles face = pl_tiles_of_faces(source, &use->mapping, &run, i);
        i += face.face_count;
        bool strays = face.straddles || face.tile == PL_NONE;
        set->stray_count += strays;
        set->border_count += face.touches_border;
        if (!strays && face.tile != last && !note_tile(tiling, set, last = face.tile)) {
            return false;
        }
    }
    return pl_count_effort(tiling->load, run.face_count);
}

static bool survey_source(pl_tiling *tiling, const pl_source *source) {
    int is_in_first_tile = -1; /* until it is needed */
    for (size_t i = 0; i < source->runs.count; i++) {
        const pl_tiled_part *part = pl_tiled_part_of(tiling, source, source->runs.items[i].part);
        for (size_t k = 0; k < part->uses.count; k++) {
            if (part->uses.items[k].set->is_tiled) {
                continue;
            }
            is_in_first_tile =
                is_in_first_tile < 0 ? pl_is_in_first_tile(source) : is_in_first_tile;
            if (!survey_run(tiling, source, source->runs.items[i], &part->uses.items[k],
                            is_in_first_tile)) {
                return false;
            }
        }
    }
    return true;
}

/* A texture that repeats has faces that cross the borders of tiles or, on a grid, that end at them.
 * A material that names tile 1002 and has no face there has had its uvs moved to the unit square.
 */
static bool shows_a_set(const pl_tiling *tiling, const pl_tile_set *set) {
    bool uses_own = false;
    for (size_t i = 0; i < set->used_tiles.count; i++) {
        uses_own |= set->used_tiles.items[i] == set->own_tile;
    }
    if (set->stray_count > set->face_count / FACES_PER_STRAY || (!uses_own && set->own_tile != 0)) {
        return false;
    }
    const pl_found *own = set->named.found;
    size_t other_count = 0;
    for (size_t i = 0; i < set->used_tiles.count; i++) {
        char name[PL_PATH_CAPACITY];
        pl_wanted wanted;
        uint32_t tile = set->used_tiles.items[i];
        const pl_found *found =
            tile == set->own_tile ? NULL : pl_find_tile(tiling, set, tile, &wanted, name);
        /* Another model's tile, in some other folder, is no evidence. */
        other_count += found && found->file &&
                       (own && own->file ? pl_span_equals(pl_path_folder(pl_span_of(found->path)),
                                                          pl_path_folder(pl_span_of(own->path)))
                                         : found->guess != PL_GUESS_FOLDER);
    }
    return other_count > 0 &&
           (set->border_count == 0 || 2 * (other_count + uses_own) > set->used_tiles.count);
}

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

/* Any number in the file's own name may be the tile's: "a.1001_1024.png" has its size last. */
static bool find_numbering(const pl_tiling *tiling, pl_tile_set *set) {
    const pl_span name = set->named.name;
    size_t tries = 0;
    for (size_t end = name.size; end > 0 && tries < MOST_NUMBERS_TRIED; end--) {
        char last = name.start[end - 1];
        if (last == '/' || last == '\\') {
            break;
        }
        if (!is_digit(last) || (end < name.size && is_digit(name.start[end]))) {
            continue;
        }
        pl_tile_set tried = *set;
        tried.tail_size = name.size - end;
        tried.own_tile = pl_tile_in_name(head_of(&tried));
        if (tried.own_tile != PL_NONE && shows_a_set(tiling, &tried)) {
            *set = tried;
            return true;
        }
        tries++;
    }
    return false;
}

bool pl_survey_tile_sets(pl_tiling *tiling) {
    const pl_builder *builder = tiling->builder;
    bool done = list_sets(tiling) && list_uses(tiling);
    for (size_t i = 0; done && i < builder->sources.count; i++) {
        done = survey_source(tiling, builder->sources.items[i]);
    }
    for (size_t i = 0; done && i < builder->materials.tile_names.count; i++) {
        tiling->sets[i].is_tiled =
            tiling->sets[i].is_tiled || find_numbering(tiling, &tiling->sets[i]);
    }
    for (pl_tiled_part *part = tiling->parts; done && part < tiling->parts + builder->parts.count;
         part++) {
        for (size_t i = 0; done && i < part->uses.count; i++) {
            const pl_tile_use *use = &part->uses.items[i];
            done = !use->set->is_tiled ||
                   pl_find_mapping(part, &use->mapping) < part->mappings.count ||
                   PL_APPEND(tiling->load, &part->mappings, use->mapping);
        }
    }
    return !pl_failed(tiling->load);
}
