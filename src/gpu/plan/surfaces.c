/* The passes that draw the model: first what is solid, with one call for all the copies of a part,
 * and then what is blended, from back to front. With glass in view, all else is drawn once before,
 * in linear light, for the glass to look up. */
#include "image/mipmaps.h"
#include "picture.h"

#include <stdlib.h>

#define SAMPLE_COUNT 4 /* every GPU has this many */
#define HALF_STEP (0.5F / 255)
#define LEAST_ALPHA_WITH_DEPTH 0.1F

typedef enum selection {
    ALL_SURFACES,
    BEHIND_GLASS,
    BACKS_OF_GLASS
} selection;

/* What is in view. */
typedef struct survey {
    bool has_glass, has_glass_backs, has_unlit, blends_light;
    float nearest_glass;
} survey;

static const pl_gpu_binding *binding_of(const pl_gpu_picture *picture, const pl_gpu_entry *entry) {
    return &picture->planner->looks.items[entry->look].binding;
}

static bool is_glass(const pl_gpu_binding *binding) {
    return binding->variant.extensions >> PL_GROUP_TRANSMISSION & 1;
}

static bool blends(const pl_gpu_binding *binding) {
    return binding->variant.features & PL_FEATURE(BLENDS);
}

/* It also lists the blended entries, from back to front. */
static survey survey_entries(pl_gpu_picture *picture) {
    pl_gpu_planner *planner = picture->planner;
    survey found = {.nearest_glass = -INFINITY};
    for (uint32_t i = 0; i < planner->entries.count; i++) {
        const pl_gpu_entry *entry = &planner->entries.items[i];
        const pl_gpu_binding *binding = binding_of(picture, entry);
        /* These two count what is out of view too, so that nothing changes as the camera moves. */
        found.has_unlit |= (binding->variant.features & PL_FEATURE(IS_UNLIT)) != 0;
        found.blends_light |= blends(binding) && binding->variant.features & PL_FEATURE(IS_LIT);
        if (entry->is_in_view && is_glass(binding)) {
            found.has_glass = true;
            found.has_glass_backs |= binding->values.double_sided;
            found.nearest_glass = PL_MAX(found.nearest_glass, entry->z + entry->z_reach);
        }
        if (entry->is_in_view && blends(binding)) {
            (void)PL_APPEND(&planner->load, &planner->blended, (pl_gpu_depth){entry->z, i});
        }
    }
    if (planner->blended.count > 1) {
        qsort(planner->blended.items, planner->blended.count, sizeof(pl_gpu_depth),
              pl_gpu_compare_depths);
    }
    return found;
}

static void draw(pl_gpu_picture *picture, size_t first, size_t count, pl_gpu_manner manner) {
    const pl_gpu_entry *entry = &picture->planner->entries.items[first];
    manner.look = entry->look;
    manner.state |= binding_of(picture, entry)->values.double_sided ? 0 : PL_GPU_CULLS_BACK;
    manner.state |= picture->model->has_lines_or_points ? PL_GPU_GIVES_WAY : 0;
    pl_gpu_draw_entries(picture, first, count, manner);
    picture->model->base.call_count++;
}

static bool is_selected(const pl_gpu_binding *binding, selection chosen) {
    if (chosen == BACKS_OF_GLASS) {
        return is_glass(binding) && binding->values.double_sided;
    }
    return chosen == ALL_SURFACES || !is_glass(binding);
}

/* The fully opaque texels of a blended material go here too, so that they hide what lies behind
 * them however the draws are sorted. */
static void draw_solid(pl_gpu_picture *picture, selection chosen) {
    for (size_t first = 0, count; first < picture->planner->entries.count; first += count) {
        count = pl_gpu_count_copies(picture, first);
        const pl_gpu_entry *entry = &picture->planner->entries.items[first];
        const pl_gpu_binding *binding = binding_of(picture, entry);
        const plinth_material *material = &binding->values;
        if (!entry->is_in_view || !is_selected(binding, chosen) ||
            (blends(binding) && material->opacity < 1)) {
            continue;
        }
        pl_gpu_manner manner = {.state = PL_GPU_WRITES_DEPTH,
                                .alpha_cutoff = material->alpha_cutoff};
        manner.state |= chosen == BACKS_OF_GLASS ? PL_GPU_CULLS_FRONT : 0;
        if (material->alpha_mode == PLINTH_ALPHA_BLEND) {
            manner.alpha_cutoff = blends(binding)        ? 1 - HALF_STEP
                                  : picture->is_geometry ? LEAST_ALPHA_WITH_DEPTH
                                                         : HALF_STEP;
        }
        draw(picture, first, count, manner);
    }
}

/* It leaves out what lies wholly before `nearest`. */
static void draw_blended(pl_gpu_picture *picture, selection chosen, float nearest) {
    const pl_gpu_manner manner = {
        .state = PL_GPU_BLENDS, .alpha_cutoff = HALF_STEP, .sorts_triangles = true};
    for (size_t i = 0; i < picture->planner->blended.count; i++) {
        pl_gpu_depth next = picture->planner->blended.items[i];
        const pl_gpu_entry *entry = &picture->planner->entries.items[next.index];
        if (next.z - entry->z_reach <= nearest && is_selected(binding_of(picture, entry), chosen)) {
            draw(picture, next.index, 1, manner);
        }
    }
}

static pl_gpu_pass surface_pass(const pl_gpu_picture *picture, pl_gpu_texture_id resolved) {
    pl_gpu_pass pass = pl_gpu_new_pass(picture, PL_GPU_SAMPLES, PL_GPU_DEPTHS);
    pass.resolved = resolved;
    if (picture->view.shading == PLINTH_SHADING_LIT && picture->model) {
        PL_GPU_INPUT(pass, ENVIRONMENT) = PL_GPU_ENVIRONMENT;
        PL_GPU_INPUT(pass, TABLE) = PL_GPU_ALBEDO_TABLE;
    }
    if (picture->light_features & PL_FEATURE(HAS_SHADOWS)) {
        PL_GPU_INPUT(pass, SHADOWS) = PL_GPU_SHADOW_MAPS;
    }
    return pass;
}

/* Glass shows the background through the tone curve, whose foot would darken it and shift its hue.
 * This is the light that the foot takes away; see shaders/tone.glsl. */
static float lost_to_tone_curve(const float color[3]) {
    float least = fminf(fminf(color[0], color[1]), color[2]);
    return least < 0.04F ? sqrtf(least / 6.25F) - least : 0.04F;
}

/* At a fixed exposure the background's colour counts as so much light, as it does elsewhere. */
static void use_view_behind_glass(pl_gpu_picture *picture) {
    pl_gpu_view_block block = picture->block;
    float lift = picture->view.has_exposure ? 0 : lost_to_tone_curve(block.background);
    for (size_t i = 0; i < 3; i++) {
        block.background[i] += lift;
    }
    pl_gpu_use_view(picture, &block, sizeof block);
}

static void draw_behind_glass(pl_gpu_picture *picture, const survey *found) {
    pl_gpu_texture shape = {.width = picture->view.width, .height = picture->view.height};
    shape.level_count = pl_full_level_count(shape.width, shape.height);
    pl_gpu_need_target(picture, PL_GPU_BEHIND, shape);
    picture->block.last_picture_level = (float)shape.level_count - 1;
    use_view_behind_glass(picture);

    pl_gpu_pass pass = surface_pass(picture, PL_GPU_NONE);
    PL_GPU_INPUT(pass, TABLE) =
        picture->backdrop_features & PL_FEATURE(HAS_FLOOR) ? PL_GPU_CONTACT_SHADOW : PL_GPU_NONE;
    pl_gpu_begin_pass(picture, pass);
    pl_gpu_draw_screen(picture, PL_FEATURE(IS_BACKDROP) | picture->backdrop_features, 0);

    pass = surface_pass(picture, PL_GPU_BEHIND);
    pass.clears = false;
    pl_gpu_begin_pass(picture, pass);
    draw_solid(picture, BEHIND_GLASS);
    draw_blended(picture, BEHIND_GLASS, found->nearest_glass);
    if (found->has_glass_backs) { /* such as the far wall of a vase */
        PL_GPU_INPUT(pass, PICTURE) = PL_GPU_BEHIND;
        pl_gpu_begin_pass(picture, pass);
        draw_solid(picture, BACKS_OF_GLASS);
    }
}

/* Tones are mapped once: for each sample, which keeps bright edges smooth; or, where light is
 * blended, after that. Unlit colours must not be mapped, so beside them it is always the former. */
bool pl_gpu_draw_surfaces(pl_gpu_picture *picture) {
    pl_gpu_texture shape = {.width = picture->view.width, .height = picture->view.height};
    pl_gpu_need_target(picture, PL_GPU_RESOLVED, shape);
    shape.sample_count = SAMPLE_COUNT;
    pl_gpu_need_target(picture, PL_GPU_SAMPLES, shape);
    shape.format = PL_GPU_DEPTH32F;
    pl_gpu_need_target(picture, PL_GPU_DEPTHS, shape);

    survey found = survey_entries(picture);
    memcpy(picture->block.view_to_clip, picture->lens.view_to_clip,
           sizeof picture->lens.view_to_clip);
    pl_gpu_pass pass = surface_pass(picture, PL_GPU_RESOLVED);
    if (found.has_glass) {
        draw_behind_glass(picture, &found);
        PL_GPU_INPUT(pass, PICTURE) = PL_GPU_BEHIND;
    }
    bool maps_tones_later = found.blends_light && !found.has_unlit;
    picture->block.maps_tones = maps_tones_later ? 0 : 1;
    pl_gpu_use_view(picture, &picture->block, sizeof picture->block);
    pl_gpu_begin_pass(picture, pass);
    draw_solid(picture, ALL_SURFACES);
    draw_blended(picture, ALL_SURFACES, INFINITY);
    return maps_tones_later;
}

/* One sample a pixel, since an average of depths across an edge lies on neither surface. */
void pl_gpu_draw_geometry(pl_gpu_picture *picture) {
    pl_gpu_texture shape = {
        .width = picture->view.width, .height = picture->view.height, .format = PL_GPU_RGBA32F};
    pl_gpu_need_target(picture, PL_GPU_GEOMETRY, shape);
    shape.format = PL_GPU_DEPTH32F;
    pl_gpu_need_target(picture, PL_GPU_GEOMETRY_DEPTHS, shape);
    memcpy(picture->block.view_to_clip, picture->lens.view_to_clip,
           sizeof picture->lens.view_to_clip);
    pl_gpu_use_view(picture, &picture->block, sizeof picture->block);
    pl_gpu_begin_pass(picture, pl_gpu_new_pass(picture, PL_GPU_GEOMETRY, PL_GPU_GEOMETRY_DEPTHS));
    draw_solid(picture, ALL_SURFACES);
}
