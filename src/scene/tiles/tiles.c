/* Cuts the faces that straddle tiles, groups all faces by tile, and makes a part of each group. */
#include "scene/tiles/tiles.h"

#include "base/limits.h"
#include "scene/tiles/tiling.h"

#include <stdlib.h>

/* ---- Faces --------------------------------------------------------------------------------- */

/* The nth pass cuts each part along the tiles of its nth mapping. Most have one. */
static bool cut_faces(const pl_tiling *tiling, pl_source *source, pl_tiled_part *const *parts,
                      size_t pass_count) {
    const pl_uv_mapping **mappings = pl_allocate(tiling->load, source->parts.count, sizeof(void *));
    bool done = mappings != NULL;
    for (size_t pass = 0; done && pass < pass_count; pass++) {
        for (size_t i = 0; i < source->parts.count; i++) {
            mappings[i] = pass < parts[i]->mappings.count ? &parts[i]->mappings.items[pass] : NULL;
        }
        done = pl_count_effort(tiling->load, source->corner_count) &&
               pl_cut_along_tiles(tiling->load, source, mappings);
    }
    pl_release(tiling->load, (void *)mappings);
    return done;
}

/* The group's place among the part's. PL_NONE if the load failed. */
static uint32_t find_group(pl_tiling *tiling, pl_tiled_part *part, const uint32_t *tiles) {
    pl_load *load = tiling->load;
    pl_span key = {(const char *)tiles, part->mappings.count * sizeof *tiles};
    uint32_t *index = pl_table_place(load, &tiling->groups, (uint64_t)(part - tiling->parts), key);
    if (!index || *index != PL_NONE) {
        return index ? *index : PL_NONE;
    }
    *index = (uint32_t)part->groups.count;
    void *copy = pl_scratch_record(load, part->mappings.count, sizeof *tiles);
    return copy && PL_APPEND(load, &part->groups,
                             (pl_tile_group){memcpy(copy, tiles, key.size), .number = *index})
               ? *index
               : PL_NONE;
}

/* Some faces of one of the reader's runs, and their group in its part. */
typedef struct grouped_run {
    pl_run run;
    uint32_t group;
} grouped_run;

typedef PL_ARRAY(grouped_run) grouped_runs;

static bool group_run(pl_tiling *tiling, const pl_source *source, pl_run run, pl_tiled_part *part,
                      uint32_t *tiles, grouped_runs *grouped) {
    for (uint32_t i = 0, count; i < run.face_count; i += count) {
        bool is_as_before = i > 0;
        count = run.face_count - i;
        for (size_t k = 0; k < part->mappings.count; k++) {
            pl_face_tiles faces = pl_tiles_of_faces(source, &part->mappings.items[k], &run, i);
            count = PL_MIN(count, faces.face_count);
            is_as_before = is_as_before && faces.tile == tiles[k];
            tiles[k] = faces.tile;
        }
        if (is_as_before) {
            PL_LAST(grouped).run.face_count += count;
            continue;
        }
        grouped_run next = {run, find_group(tiling, part, tiles)};
        next.run.face_count = count;
        if (next.group == PL_NONE || !PL_APPEND(tiling->load, grouped, next)) {
            return false;
        }
    }
    return true;
}

static int compare_groups(const void *a, const void *b) {
    const pl_tile_group *first = a, *second = b;
    return first->tiles[0] != second->tiles[0] ? (first->tiles[0] < second->tiles[0] ? -1 : 1)
                                               : (first->number < second->number ? -1 : 1);
}

/* In the order of their tiles. The first keeps the part's record. */
static bool add_source_parts(pl_load *load, pl_source *source, pl_source_part stated,
                             pl_tiled_part *part) {
    if (part->groups.count > 1) {
        qsort(part->groups.items, part->groups.count, sizeof *part->groups.items, compare_groups);
    }
    part->places_in_source = pl_scratch_record(load, part->groups.count, sizeof(uint32_t));
    for (size_t i = 0; part->places_in_source && i < part->groups.count; i++) {
        pl_tile_group *group = &part->groups.items[i];
        group->part = i == 0 ? stated.result
                             : pl_publish_items(load, stated.result, 1, sizeof *stated.result);
        part->places_in_source[group->number] = (uint32_t)source->parts.count;
        pl_source_part added = {.result = group->part, .mesh = stated.mesh};
        if (!group->part || !PL_APPEND(load, &source->parts, added)) {
            return false;
        }
    }
    return part->places_in_source != NULL;
}

/* A part's groups take its place in the source. */
static bool replace_source_parts(const pl_tiling *tiling, pl_source *source,
                                 pl_tiled_part *const *parts, const grouped_runs *grouped) {
    pl_load *load = tiling->load;
    const pl_source_part *stated = source->parts.items;
    size_t count = source->parts.count;
    memset(&source->parts, 0, sizeof source->parts);
    for (size_t i = 0; i < count; i++) {
        if (!add_source_parts(load, source, stated[i], parts[i])) {
            return false;
        }
    }
    source->runs.count = source->corner_count = 0;
    for (size_t i = 0; i < grouped->count; i++) {
        pl_run run = grouped->items[i].run;
        run.part = parts[run.part]->places_in_source[grouped->items[i].group];
        if (!pl_add_run(load, source, run)) {
            return false;
        }
    }
    return true;
}

static bool split_source(pl_tiling *tiling, pl_source *source) {
    pl_load *load = tiling->load;
    pl_tiled_part **parts = pl_scratch_record(load, source->parts.count, sizeof(void *));
    size_t most = 0;
    for (uint32_t i = 0; parts && i < source->parts.count; i++) {
        parts[i] = pl_tiled_part_of(tiling, source, i);
        most = PL_MAX(most, parts[i]->mappings.count);
    }
    if (most == 0) {
        return parts != NULL;
    }
    uint32_t *tiles = pl_scratch_record(load, most, sizeof *tiles);
    grouped_runs grouped = {0};
    bool done = tiles && cut_faces(tiling, source, parts, most);
    for (size_t i = 0; done && i < source->runs.count; i++) {
        pl_run run = source->runs.items[i];
        done = group_run(tiling, source, run, parts[run.part], tiles, &grouped);
    }
    done = done && replace_source_parts(tiling, source, parts, &grouped);
    pl_release(load, grouped.items);
    return done;
}

/* ---- Parts --------------------------------------------------------------------------------- */

static bool replace_parts(pl_tiling *tiling) {
    pl_builder *builder = tiling->builder;
    pl_mesh_parts stated = builder->parts;
    builder->parts = (pl_mesh_parts){0};
    for (size_t i = 0; i < stated.count; i++) {
        pl_tiled_part *part = &tiling->parts[i];
        const plinth_material *material = stated.items[i].part->material;
        part->new_place = builder->parts.count;
        for (size_t k = 0; k < PL_MAX(part->groups.count, 1); k++) {
            pl_mesh_part added = stated.items[i];
            added.whole = builder->parts.count;
            if (part->groups.count > 0) {
                added.part = part->groups.items[k].part;
                added.part->material =
                    pl_material_for_tiles(tiling, material, part, &part->groups.items[k]);
            }
            if (!added.part->material || !PL_APPEND(tiling->load, &builder->parts, added)) {
                return false;
            }
        }
    }
    return true;
}

/* A part that shares another's faces is split as that one is, whatever its own material. */
static bool replace_sharers(pl_tiling *tiling, size_t part_count) {
    pl_builder *builder = tiling->builder;
    const pl_sharer *stated = builder->sharers.items;
    size_t count = builder->sharers.count;
    builder->sharers.items = NULL;
    builder->sharers.count = builder->sharers.capacity = 0;
    for (size_t i = 0; i < count; i++) {
        const pl_tiled_part *part = &tiling->parts[stated[i].original];
        for (size_t k = 0; k < PL_MAX(part->groups.count, 1); k++) {
            pl_sharer added = stated[i];
            added.original = part->new_place + k;
            added.parts_before = added.parts_before < part_count
                                     ? tiling->parts[added.parts_before].new_place
                                     : builder->parts.count;
            if (part->groups.count > 0) {
                added.material =
                    pl_material_for_tiles(tiling, added.material, part, &part->groups.items[k]);
            }
            if (!added.material || !PL_APPEND(tiling->load, &builder->sharers, added)) {
                return false;
            }
        }
    }
    return true;
}

bool pl_split_tiles(pl_builder *builder) {
    pl_tiling tiling = {.builder = builder, .load = builder->load};
    pl_materials *materials = &builder->materials;
    size_t material_count = materials->list.count, part_count = builder->parts.count;
    materials->finder.ignores_tiles = true; /* from here on, each name is one tile's */
    if (!pl_survey_tile_sets(&tiling)) {
        return false;
    }
    bool has_tiles = false;
    for (size_t i = 0; i < materials->tile_names.count; i++) {
        has_tiles |= tiling.sets[i].is_tiled;
    }
    if (!has_tiles) {
        return true;
    }
    tiling.materials = pl_scratch_record(builder->load, material_count, sizeof *tiling.materials);
    bool done = tiling.materials != NULL;
    for (size_t i = 0; done && i < material_count; i++) {
        tiling.materials[i].stated = *materials->list.items[i];
    }
    for (size_t i = 0; done && i < builder->sources.count; i++) {
        done = split_source(&tiling, builder->sources.items[i]);
    }
    return done && replace_parts(&tiling) && replace_sharers(&tiling, part_count) &&
           pl_finish_tile_materials(&tiling, material_count);
}
