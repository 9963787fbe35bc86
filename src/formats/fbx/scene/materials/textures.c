/* From a texture, through any layers and shader nodes, to one image and how it is laid on. */
#include "base/math/numbers.h"
#include "formats/fbx/scene/materials/material.h"
#include "formats/fbx/scene/materials/names.h"

#include <float.h>
#include <math.h>

#define DEEPEST_NODE 16

static const pl_fbx_map no_map;

static float finite_float(double value) {
    return pl_fbx_clamp(value, -FLT_MAX, FLT_MAX);
}

/* ---- Placement ----------------------------------------------------------------------------- */

typedef struct placement {
    double offset[3], rotation[3], scale[3], rotation_pivot[3], scale_pivot[3];
    double cosine, sine;
    bool swaps;
} placement;

static placement read_placement(const pl_fbx_object *file) {
    placement at = {.scale = {1, 1, 1}, .swaps = pl_fbx_number(file, "UVSwap", 0) != 0};
    pl_fbx_vector(file, "Translation", at.offset);
    pl_fbx_vector(file, "Rotation", at.rotation);
    pl_fbx_vector(file, "Scaling", at.scale);
    pl_fbx_vector(file, "TextureRotationPivot", at.rotation_pivot);
    pl_fbx_vector(file, "TextureScalingPivot", at.scale_pivot);
    return at;
}

/* Where one of plinth's uvs falls in the image. The file's v is 1 - v both before and after. */
static void place(const placement *at, double u, double v, double out[2]) {
    double point[2] = {at->swaps ? 1 - v : u, at->swaps ? u : 1 - v};
    for (size_t i = 0; i < 2; i++) {
        point[i] = (point[i] - at->scale_pivot[i]) * at->scale[i] + at->scale_pivot[i] -
                   at->rotation_pivot[i];
    }
    out[0] = at->cosine * point[0] - at->sine * point[1] + at->rotation_pivot[0] + at->offset[0];
    out[1] =
        1 - (at->sine * point[0] + at->cosine * point[1] + at->rotation_pivot[1] + at->offset[1]);
}

static void read_transform(const pl_fbx *fbx, const pl_fbx_object *file, plinth_texture *texture) {
    placement at = read_placement(file);
    /* Blender writes its mapping's inverse scale, and its inverse angle in radians. */
    bool is_inverse = fbx->materials->is_principled;
    for (size_t i = 0; i < 2; i++) {
        texture->scale[i] = finite_float(at.scale[i]);
        texture->offset[i] = finite_float(at.offset[i]);
        at.scale[i] = is_inverse && at.scale[i] != 0 ? 1 / at.scale[i] : at.scale[i];
    }
    pl_angle angle =
        pl_angle_of(is_inverse ? -at.rotation[2] / PL_RADIANS_PER_DEGREE : at.rotation[2]);
    at.cosine = angle.cosine;
    at.sine = angle.sine;
    double origin[2];
    double along_u[2];
    double along_v[2];
    place(&at, 0, 0, origin);
    place(&at, 1, 0, along_u);
    place(&at, 0, 1, along_v);
    for (size_t i = 0; i < 2; i++) {
        texture->uv_transform[i] = finite_float(along_u[i] - origin[i]);
        texture->uv_transform[3 + i] = finite_float(along_v[i] - origin[i]);
        texture->uv_transform[6 + i] = finite_float(origin[i]);
    }
}

static plinth_wrap read_wrap(const pl_fbx_object *file, const char *name) {
    return pl_fbx_number(file, name, 0) == 1 ? PLINTH_WRAP_CLAMP : PLINTH_WRAP_REPEAT;
}

/* ---- Layers and nodes ---------------------------------------------------------------------- */

static const pl_fbx_map *resolve(pl_fbx *fbx, const pl_fbx_object *texture, int depth);

/* The modes that paint over what is below, where the others only shade it. */
static bool covers(int32_t blend_mode) {
    enum {
        TRANSLUCENT = 0,
        OVER = 4,
        NORMAL = 5
    };
    return blend_mode == TRANSLUCENT || blend_mode == OVER || blend_mode == NORMAL;
}

/* Takes the lowest layer that covers, or else the lowest. */
/* NOLINTNEXTLINE(misc-no-recursion): at most DEEPEST_NODE deep */
static bool pick_input(pl_fbx *fbx, const pl_fbx_object *node, int depth, pl_fbx_map *map) {
    const pl_fbx_record *stated_modes = pl_fbx_child(node->record, "BlendModes");
    size_t mode_count = pl_fbx_count(stated_modes);
    int32_t *modes =
        mode_count > 0 ? pl_fbx_read_array(fbx->document, stated_modes, PL_FBX_INT32S) : NULL;
    size_t layer = 0;
    size_t image_count = 0;
    bool is_settled = false;
    for (size_t i = 0; !pl_failed(fbx->load) && i < node->source_count; i++) {
        const pl_fbx_link *link = &node->sources[i];
        if (!pl_fbx_is_texture(link->object)) {
            continue;
        }
        bool holds_normals = pl_fbx_names_input(link->property, "normalMap");
        bool is_main = holds_normals || (modes && layer < mode_count && covers(modes[layer]));
        layer++;
        const pl_fbx_map *input = resolve(fbx, link->object, depth + 1);
        if (input && input->file && (image_count++ == 0 || (is_main && !is_settled))) {
            *map = *input;
            map->is_normal_map |= holds_normals;
            is_settled = is_main;
        }
    }
    pl_release(fbx->load, modes);
    return !pl_failed(fbx->load) &&
           (image_count < 2 ||
            pl_warn(fbx->load, "unsupported-material", pl_fbx_place(fbx->document, node->record),
                    "'%.*s' mixes several images, and only '%.*s' is kept; bake them into one",
                    PL_SPAN_ARGS(node->name), PL_SPAN_ARGS(map->file->name)));
}

/* Maya's bump2d, Arnold's aiNormalMap and 3ds Max's Normal Bump. */
static void read_relief_node(const pl_fbx_object *node, pl_fbx_map *map) {
    static const char *const strengths[] = {"bumpDepth", "strength", "multSpin"};
    map->is_normal_map |= pl_fbx_input_number(node, "bumpInterp", 0) == 1;
    for (size_t i = 0; i < PL_COUNT_OF(strengths); i++) {
        map->texture.strength =
            finite_float(map->texture.strength * pl_fbx_input_number(node, strengths[i], 1));
    }
}

/* NOLINTNEXTLINE(misc-no-recursion): at most DEEPEST_NODE deep */
static const pl_fbx_map *resolve(pl_fbx *fbx, const pl_fbx_object *texture, int depth) {
    pl_fbx_cache *cache = &fbx->materials->cache[texture->index];
    if (cache->map || depth > DEEPEST_NODE) {
        return cache->map ? cache->map : &no_map;
    }
    cache->map = &no_map; /* which ends a cycle */
    pl_fbx_map *map = pl_scratch_record(fbx->load, 1, sizeof *map);
    if (!map) {
        return NULL;
    }
    map->texture = pl_default_texture(PLINTH_SLOT_DIFFUSE);
    if (!pl_fbx_find_image(fbx, texture, &map->texture.image)) {
        return NULL;
    }
    if (map->texture.image) {
        map->file = texture;
        map->texture.wrap_u = read_wrap(texture, "WrapModeU");
        map->texture.wrap_v = read_wrap(texture, "WrapModeV");
        read_transform(fbx, texture, &map->texture);
    } else if (pick_input(fbx, texture, depth, map)) {
        read_relief_node(texture, map);
    } else {
        return NULL;
    }
    return cache->map = map;
}

bool pl_fbx_put_map(pl_fbx *fbx, pl_fbx_material *material, plinth_slot slot,
                    const pl_fbx_object *texture, double strength) {
    if (!texture || material->maps[slot].file) {
        return true;
    }
    const pl_fbx_map *found = resolve(fbx, texture, 0);
    if (!found || !found->file) {
        return found &&
               pl_warn(fbx->load, "unsupported-material",
                       pl_fbx_place(fbx->document, texture->record),
                       "the texture '%.*s' has no image, so it is left out; bake it to one",
                       PL_SPAN_ARGS(texture->name));
    }
    if (slot == PLINTH_SLOT_BUMP && found->is_normal_map &&
        !material->maps[PLINTH_SLOT_NORMAL].file) {
        slot = PLINTH_SLOT_NORMAL;
    }
    plinth_texture usual = pl_default_texture(slot);
    material->maps[slot] = *found;
    plinth_texture *placed = &material->maps[slot].texture;
    placed->slot = slot;
    placed->color_space = usual.color_space;
    placed->channel = slot == PLINTH_SLOT_OPACITY ? PL_CHANNEL_UNSTATED : usual.channel;
    placed->strength = finite_float(placed->strength * strength);
    return true;
}

void pl_fbx_claim_texture(pl_fbx *fbx, const pl_fbx_object *object, const pl_fbx_object *texture) {
    if (texture) {
        fbx->materials->cache[texture->index].user = object;
    }
}

/* Stingray's viewport lighting, and the second link that 3ds Max makes to each map. */
static bool is_exporters_own(pl_span input) {
    return pl_span_starts_with(input, pl_span_of("mapM")) ||
           pl_span_starts_with(input, pl_span_of("TEX_global_")) ||
           pl_span_is(input, "TEX_brdf_lut");
}

bool pl_fbx_warn_of_unclaimed(pl_fbx *fbx, const pl_fbx_object *object) {
    for (size_t i = 0; i < object->source_count; i++) {
        const pl_fbx_link *link = &object->sources[i];
        pl_span input = pl_fbx_input_name(link->property);
        if (pl_fbx_is_texture(link->object) && input.size > 0 && !is_exporters_own(input) &&
            fbx->materials->cache[link->object->index].user != object &&
            !pl_warn(fbx->load, "unsupported-material", pl_fbx_place(fbx->document, object->record),
                     "a map for '%.*s' is left out", PL_SPAN_ARGS(input))) {
            return false;
        }
    }
    return true;
}
