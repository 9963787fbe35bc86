/* Reads each level's accessor and error, and hands its indices to the mesh steps. */
#include "formats/gltf/geometry/levels.h"

#include "formats/gltf/geometry/attributes.h"
#include "formats/gltf/lods.h"
#include "mesh/layout/describe.h"
#include "text/number.h"

#include <float.h>

/* `extras` may hold anything. */
static float stated_error(pl_json primitive) {
    pl_json value = pl_json_get(pl_json_get(primitive, "extras"), "lodError");
    double error = -1;
    bool is_number = pl_json_type_of(value) == PL_JSON_NUMBER &&
                     pl_parse_double(pl_json_spelling(value), &error);
    return is_number && error >= 0 && error <= FLT_MAX ? (float)error : PL_UNKNOWN_ERROR;
}

/* A primitive that can get no coarser repeats its last level, which adds nothing. */
static bool add_level(pl_gltf *gltf, pl_json json, pl_gltf_primitive *primitive) {
    pl_gltf_level level = {.error = stated_error(json)};
    if (!pl_gltf_read_accessor(gltf, json, "indices", &level.indices) || !level.indices) {
        return !pl_failed(gltf->load);
    }
    const pl_gltf_items *items = &level.indices->items;
    uint64_t before = primitive->level_count > 0
                          ? primitive->levels[primitive->level_count - 1].index_count
                          : pl_gltf_corner_count(primitive);
    level.index_count = items->count - items->count % 3;
    if (items->width != 1 || items->component == PL_GLTF_FLOAT || level.index_count == 0 ||
        level.index_count > before) {
        return pl_warn(gltf->load, "bad-lod", pl_json_place(json),
                       "a level of detail is ignored: its indices are not integers, or it has no "
                       "triangles, or more than the level before");
    }
    if (level.index_count == before) {
        return true;
    }
    primitive->levels[primitive->level_count++] = level;
    gltf->geometry->corner_count += level.index_count;
    return gltf->geometry->corner_count <= PL_MOST_INDICES ||
           pl_fail_too_large(gltf->load, "indices", PL_MOST_INDICES);
}

/* The level has an item for each of the mesh's primitives, with those that were skipped. */
static bool add_levels(pl_gltf *gltf, uint32_t level_mesh, size_t first, size_t most) {
    const pl_gltf_primitives *primitives = &gltf->geometry->primitives;
    pl_json item =
        pl_json_first(pl_json_get(pl_json_item(&gltf->meshes, level_mesh), "primitives"));
    for (size_t i = first, place = 0; i < primitives->count; i++) {
        pl_gltf_primitive *primitive = &primitives->items[i];
        for (; place < primitive->index; place++) {
            item = pl_json_next(item);
        }
        if (primitive->mode == PL_GLTF_TRIANGLES && !primitive->draco &&
            primitive->level_count < most && !add_level(gltf, item, primitive)) {
            return false;
        }
    }
    return true;
}

bool pl_gltf_read_levels(pl_gltf *gltf, size_t mesh, size_t first) {
    const plinth_options *options = &gltf->load->options;
    size_t count = gltf->lod_meshes ? gltf->lod_meshes[mesh].levels.count : 0;
    if (count == 0 || options->indices == PLINTH_INDICES_NONE) {
        return true;
    }
    size_t most = options->lod_count > 0 ? PL_MIN(options->lod_count, count) : count;
    const pl_gltf_primitives *primitives = &gltf->geometry->primitives;
    for (size_t i = first; i < primitives->count; i++) {
        primitives->items[i].levels = pl_scratch_record(gltf->load, most, sizeof(pl_gltf_level));
    }
    for (size_t i = 0; i < count && !pl_failed(gltf->load); i++) {
        add_levels(gltf, gltf->lod_meshes[mesh].levels.items[i], first, most);
    }
    return !pl_failed(gltf->load);
}

/* False if one of the vertices has no corner. */
static bool name_corners(pl_lod lod, const uint32_t *first_corners, uint32_t vertex_count) {
    for (uint32_t *index = lod.indices; index < lod.indices + lod.index_count; index++) {
        if (*index >= vertex_count || first_corners[*index] == 0) {
            return false;
        }
        *index = first_corners[*index] - 1;
    }
    return true;
}

bool pl_gltf_gather_levels(pl_load *load, pl_gltf_primitive *primitive, const uint32_t *corners,
                           uint32_t *first_corners) {
    pl_source *source = primitive->source;
    uint32_t corner_count = (uint32_t)pl_gltf_corner_count(primitive);
    for (uint32_t i = corner_count; i > 0; i--) {
        first_corners[corners[i - 1]] = i;
    }
    source->lods = pl_scratch_record(load, primitive->level_count, sizeof(pl_lod));
    for (uint32_t i = 0; source->lods && i < primitive->level_count; i++) {
        const pl_gltf_level *level = &primitive->levels[i];
        pl_lod lod = {pl_allocate(load, level->indices->items.count, sizeof(uint32_t)),
                      level->index_count, level->error};
        if (!lod.indices) {
            break;
        }
        pl_gltf_take_indices(level->indices, lod.indices);
        if (name_corners(lod, first_corners, pl_gltf_vertex_count(primitive))) {
            source->lods[source->lod_count++] = lod;
        } else {
            primitive->repairs.levels++;
            pl_release(load, lod.indices);
        }
    }
    for (uint32_t i = 0; i < corner_count; i++) {
        first_corners[corners[i]] = 0;
    }
    return !pl_failed(load);
}

bool pl_gltf_place_levels(pl_load *load, const pl_gltf_primitive *primitive, plinth_part *part) {
    plinth_lod *lods = pl_list_lods(load, part, primitive->level_count);
    pl_source *source = primitive->source;
    for (uint32_t i = 0; lods && i < primitive->level_count; i++) {
        const pl_gltf_level *level = &primitive->levels[i];
        lods[i] = (plinth_lod){source->corner_count, level->index_count, level->error};
        source->corner_count += level->index_count;
    }
    return lods != NULL;
}
