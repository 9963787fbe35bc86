/* Makes a material for each tile, whose textures have that tile's images. */
#include "scene/tiles/tiling.h"

#include <stdio.h>

static const pl_tile_set *tiled_set_of(const pl_tiling *tiling, const plinth_texture *texture) {
    const pl_tile_set *set = pl_tile_set_of(tiling, texture->image);
    return set && set->is_tiled ? set : NULL;
}

static const plinth_image *image_of_tile(const pl_tiling *tiling, const pl_tile_set *set,
                                         uint32_t tile, bool warns) {
    if (tile == set->own_tile) {
        return set->named.image;
    }
    pl_materials *materials = &tiling->builder->materials;
    char name[PL_PATH_CAPACITY];
    pl_wanted wanted;
    const pl_found *found = pl_find_tile(tiling, set, tile, &wanted, name);
    if (!found) { /* the name is longer than any file's */
        return pl_add_image(materials, set->named.name, &(pl_found){0});
    }
    return !warns || pl_warn_of_find(&materials->finder, wanted, found, "missing-texture",
                                     pl_whole_model(tiling->load))
               ? pl_add_image(materials, wanted.name, found)
               : NULL;
}

/* Clamping keeps the filter from reaching round to the tile's far side. */
static bool place_tile(const pl_tiling *tiling, const pl_tile_set *set, uint32_t tile, bool warns,
                       plinth_texture *texture) {
    if (tile == PL_NONE) {
        texture->image =
            image_of_tile(tiling, set, set->own_tile == PL_NONE ? 0 : set->own_tile, warns);
        return texture->image &&
               pl_warn(tiling->load, "outside-tiles", pl_whole_model(tiling->load),
                       "some faces have uvs where '%.*s' has no tiles, so they repeat '%.160s'",
                       PL_SPAN_ARGS(set->named.name), texture->image->path);
    }
    uint32_t column = tile % PL_TILES_PER_SIDE, row = tile / PL_TILES_PER_SIDE;
    texture->image = image_of_tile(tiling, set, tile, warns);
    texture->uv_transform[6] -= (float)column;
    texture->uv_transform[7] += (float)row;
    texture->wrap_u = texture->wrap_v = PLINTH_WRAP_CLAMP;
    return texture->image != NULL;
}

/* Artists leave out the tiles of a map that would be black. With its factor alone, the whole tile
 * would glow, or turn to metal. */
static void darken_if_missing(plinth_material *material, const plinth_texture *texture) {
    if (!texture->image->found && texture->slot == PLINTH_SLOT_EMISSIVE) {
        memset(material->emissive, 0, sizeof material->emissive);
    } else if (!texture->image->found && texture->slot == PLINTH_SLOT_METALLIC) {
        material->metallic = 0;
    }
}

/* `tiles` has one for each texture. */
static bool set_tiles(const pl_tiling *tiling, plinth_material *material, const uint32_t *tiles,
                      bool warns) {
    plinth_texture textures[PL_SLOT_COUNT];
    for (size_t i = 0; i < material->texture_count; i++) {
        textures[i] = *material->textures[i];
        const pl_tile_set *set = tiled_set_of(tiling, &textures[i]);
        if (set && !place_tile(tiling, set, tiles[i], warns, &textures[i])) {
            return false;
        }
        if (set) {
            darken_if_missing(material, &textures[i]);
        }
    }
    return pl_set_textures(&tiling->builder->materials, material, textures,
                           material->texture_count);
}

/* Programs that import glTF often take materials of one name for one, so it is "paint.1002". */
static plinth_material *add_copy(const pl_tiling *tiling, const plinth_material *stated,
                                 uint32_t tile) {
    char name[PL_PATH_CAPACITY];
    pl_span number = pl_name_tile(pl_span_of("<UDIM>"), tile, name);
    number = number.size > 0 ? number : pl_name_tile(pl_span_of("<UVTILE>"), tile, name);
    number = number.size > 0 ? number : pl_span_of("outside");
    size_t size = strlen(stated->name) + 1 + number.size;
    char *whole = pl_scratch_record(tiling->load, size + 1, 1);
    if (!whole) {
        return NULL;
    }
    snprintf(whole, size + 1, "%s.%.*s", stated->name, PL_SPAN_ARGS(number));
    plinth_material *copy = pl_add_material(&tiling->builder->materials, pl_span_of(whole));
    if (copy) {
        plinth_material named = *copy;
        *copy = *stated;
        copy->index = named.index;
        copy->name = named.name;
    }
    return copy;
}

const plinth_material *pl_material_for_tiles(pl_tiling *tiling, const plinth_material *material,
                                             const pl_tiled_part *part,
                                             const pl_tile_group *group) {
    pl_tiled_material *tiled = &tiling->materials[material->index];
    const plinth_material *stated = &tiled->stated;
    uint32_t tiles[PL_SLOT_COUNT] = {0};
    size_t lead = SIZE_MAX;
    for (size_t i = 0; i < stated->texture_count; i++) {
        const pl_tile_set *set = tiled_set_of(tiling, stated->textures[i]);
        if (set) {
            char name[PL_PATH_CAPACITY];
            pl_uv_mapping mapping = pl_mapping_of(&tiling->load->options, stated->textures[i]);
            uint32_t tile = group->tiles[pl_find_mapping(part, &mapping)];
            tiles[i] = pl_name_tile_of(set, tile, name).size > 0 ? tile : PL_NONE;
            lead = PL_MIN(lead, i);
        }
    }
    if (lead == SIZE_MAX) {
        return material;
    }
    uint32_t *index =
        pl_table_place(tiling->load, &tiling->copies, material->index,
                       (pl_span){(char *)tiles, stated->texture_count * sizeof *tiles});
    if (!index || *index != PL_NONE) {
        return index ? tiled->copies.items[*index] : NULL;
    }
    *index = (uint32_t)tiled->copies.count;
    plinth_material *copy = tiled->copies.count == 0
                                ? tiling->builder->materials.list.items[material->index]
                                : add_copy(tiling, stated, tiles[lead]);
    return copy && PL_APPEND(tiling->load, &tiled->copies, copy) &&
                   set_tiles(tiling, copy, tiles, true)
               ? copy
               : NULL;
}

/* An animation's tracks follow each other in the builder's list. */
static bool copy_tracks(const pl_tiling *tiling) {
    pl_builder *builder = tiling->builder;
    plinth_track **stated = builder->value_tracks.items;
    builder->value_tracks.items = NULL;
    builder->value_tracks.count = builder->value_tracks.capacity = 0;
    for (size_t i = 0; i < builder->animations.count; i++) {
        plinth_animation *animation = builder->animations.items[i];
        size_t first = builder->value_tracks.count;
        for (size_t k = 0; k < animation->value_track_count; k++) {
            plinth_track *track = *stated++;
            const pl_tiled_material *tiled =
                track->material ? &tiling->materials[track->material->index] : NULL;
            bool done = PL_APPEND(tiling->load, &builder->value_tracks, track);
            for (size_t at = 1; done && tiled && at < tiled->copies.count; at++) {
                plinth_track *copy = pl_publish_items(tiling->load, track, 1, sizeof *track);
                done = copy && PL_APPEND(tiling->load, &builder->value_tracks, copy);
                if (done) {
                    copy->material = tiled->copies.items[at];
                }
            }
        }
        animation->value_track_count = builder->value_tracks.count - first;
    }
    return !pl_failed(tiling->load);
}

bool pl_finish_tile_materials(pl_tiling *tiling, size_t stated_count) {
    const uint32_t first_tiles[PL_SLOT_COUNT] = {0};
    for (size_t i = 0; i < stated_count; i++) {
        plinth_material *material = tiling->builder->materials.list.items[i];
        bool has_placeholder = false;
        for (size_t k = 0; tiling->materials[i].copies.count == 0 && k < material->texture_count;
             k++) {
            has_placeholder |= tiled_set_of(tiling, material->textures[k]) != NULL;
        }
        if (has_placeholder && !set_tiles(tiling, material, first_tiles, false)) {
            return false;
        }
    }
    return copy_tracks(tiling);
}
