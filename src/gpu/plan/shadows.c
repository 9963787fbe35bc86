/* Shadow maps: what is nearest to each lamp, and the model's underside as the floor sees it. They
 * lie in a square grid in one texture. shaders/lamps.glsl and screen.frag read them. */
#include "base/math/bounds.h"
#include "base/math/matrix.h"
#include "picture.h"
#include "scene/material_forms.h"

#define MOST_GRID_SIZE 4096U
#define MOST_MAPS 36U /* each draws the whole model once more */
#define CONTACT_SIZE 160
#define WIDEST_SLOPE 1.5   /* that one map covers; a wider lamp has six */
#define CONTACT_REACH 0.13 /* as a share of the model's size */

typedef struct shadow_grid {
    uint32_t side, map_size, used;
} shadow_grid;

typedef struct sphere {
    pl_vector centre;
    double radius;
} sphere;

/* ---- Drawing into a map -------------------------------------------------------------------- */

static bool holds(const plinth_bounds *box, const float point[3]) {
    bool is_inside = true;
    for (size_t i = 0; i < 3; i++) {
        is_inside &= box->min[i] <= point[i] && point[i] <= box->max[i];
    }
    return is_inside;
}

/* Modellers put a lamp inside its bulb, and the sun outside a painted sky, which would then let no
 * light through. A sky is around the eye. */
static bool is_bulb_or_sky(const pl_gpu_entry *entry, const plinth_material *material,
                           const pl_gpu_lamp *lamp) {
    static const float eye[3] = {0};
    if (material->unlit || pl_brightest(material->emissive) <= 0) {
        return material->unlit;
    }
    plinth_bounds box = pl_transform_bounds(entry->placement.values, &entry->box);
    return holds(&box, lamp->place[3] == 0 ? eye : lamp->place);
}

static bool casts(const pl_gpu_entry *entry, const plinth_material *material,
                  const pl_gpu_lamp *lamp, const float view_to_clip[16]) {
    bool is_veil = material->alpha_mode == PLINTH_ALPHA_BLEND && material->opacity < 0.5F;
    return entry->draw->topology == PLINTH_TRIANGLES && !is_veil &&
           !(lamp && is_bulb_or_sky(entry, material, lamp)) &&
           pl_gpu_may_show(view_to_clip, entry->placement.values, &entry->box, 1);
}

/* A lamp shines out of a single-sided shell, as an eye would see out of it. Glass lets its light
 * through, but darkens the floor that it stands on. */
static void draw_casters(pl_gpu_picture *picture, size_t first, size_t end, const pl_gpu_lamp *lamp,
                         const float view_to_clip[16]) {
    const pl_gpu_entry *entries = picture->planner->entries.items;
    pl_gpu_manner manner = {.look =
                                pl_gpu_find_look(picture, entries[first].draw, PL_GPU_DEPTH_ONLY),
                            .state = PL_GPU_WRITES_DEPTH,
                            .skips_glass = lamp != NULL};
    const plinth_material *material = &picture->planner->looks.items[manner.look].binding.values;
    manner.state |= lamp && lamp->place[3] != 0 && !material->double_sided ? PL_GPU_CULLS_BACK : 0;
    manner.alpha_cutoff =
        material->alpha_mode == PLINTH_ALPHA_BLEND ? 0.5F : material->alpha_cutoff;
    for (size_t start = first, i = first; i <= end; i++) {
        if (i == end || !casts(&entries[i], material, lamp, view_to_clip)) {
            if (i > start) {
                pl_gpu_draw_entries(picture, start, i - start, manner);
            }
            start = i + 1;
        }
    }
}

/* `lamp` is NULL for the floor. */
static void draw_map(pl_gpu_picture *picture, shadow_grid *grid, const float view_to_clip[16],
                     const pl_gpu_lamp *lamp) {
    pl_gpu_pass pass = pl_gpu_new_pass(picture, PL_GPU_NONE, PL_GPU_SHADOW_MAPS);
    pass.clears = grid->used == 0;
    pass.viewport[0] = grid->used % grid->side * grid->map_size;
    pass.viewport[1] = grid->used / grid->side * grid->map_size;
    pass.viewport[2] = pass.viewport[3] = grid->map_size;
    grid->used++;
    pl_gpu_begin_pass(picture, pass);
    memcpy(picture->block.view_to_clip, view_to_clip, sizeof picture->block.view_to_clip);
    pl_gpu_use_view(picture, &picture->block, offsetof(pl_gpu_view_block, slopes));
    for (size_t first = 0, count; first < picture->planner->entries.count; first += count) {
        count = pl_gpu_count_copies(picture, first);
        draw_casters(picture, first, first + count, lamp, view_to_clip);
    }
}

static void set_row(float matrix[16], size_t row, pl_vector factors, double offset) {
    matrix[row] = (float)factors.x;
    matrix[4 + row] = (float)factors.y;
    matrix[8 + row] = (float)factors.z;
    matrix[12 + row] = (float)offset;
    matrix[15] = 1;
}

/* ---- Lamps --------------------------------------------------------------------------------- */

/* The lamp's own space, in which it looks along -z from `origin`. */
static void aim(pl_gpu_lamp *lamp, pl_vector origin, pl_vector forward) {
    pl_vector axes[3];
    const pl_gpu_camera camera = {.target = forward, .up = {0, 1, 0}};
    pl_gpu_camera_axes(&camera, axes);
    for (size_t row = 0; row < 3; row++) {
        set_row(lamp->view_to_shadow, row, axes[row], -pl_dot(axes[row], origin));
    }
}

static void fit_directional(pl_gpu_lamp *lamp, sphere model) {
    aim(lamp, model.centre, pl_scaled(pl_vector_at(lamp->place, 0), -1));
    lamp->shadow_map_count = 1;
    lamp->shadow_focus = (float)(1 / model.radius);
    lamp->depth_slope = (float)(0.5 / model.radius);
    lamp->depth_offset = 0.5F;
}

/* One map will do if it covers the lamp's cone, or the whole model. */
static void fit_positional(pl_gpu_lamp *lamp, sphere model) {
    pl_vector origin = pl_vector_at(lamp->place, 0), forward = pl_minus(model.centre, origin);
    double distance = pl_length(forward), clear = distance * distance - model.radius * model.radius;
    double slope = clear > 0 ? model.radius / sqrt(clear) : INFINITY;
    double edge = lamp->cone_scale > 0 ? -lamp->cone_offset / lamp->cone_scale : 0;
    double cone_slope = edge > 0 ? 1.02 * sqrt(fmax(1 - edge * edge, 1e-6)) / edge : INFINITY;
    aim(lamp, origin, cone_slope < slope ? pl_vector_at(lamp->axis, 0) : forward);
    slope = fmin(slope, cone_slope);
    lamp->shadow_map_count = slope > WIDEST_SLOPE ? 6 : 1;
    lamp->shadow_focus = slope > WIDEST_SLOPE ? 1 : (float)(1 / slope);
    lamp->depth_offset = (float)fmax(distance - model.radius, 1e-3 * model.radius);
    lamp->is_perspective = 1;
}

/* As `unshadowed` in shaders/lamps.glsl turns a point for each face of the cube. */
static void turn_to_face(const float view_to_shadow[16], size_t face, float turned[16]) {
    memcpy(turned, view_to_shadow, 16 * sizeof *turned);
    for (size_t i = 0; i < 16; i += 4) {
        for (size_t row = 0; row < 3; row++) {
            float value = view_to_shadow[i + (face / 2 + 1 + row) % 3];
            turned[i + row] = face % 2 && row != 1 ? -value : value;
        }
    }
}

static void draw_lamp(pl_gpu_picture *picture, shadow_grid *grid, pl_gpu_lamp *lamp) {
    const size_t forward_face = 4; /* which is not turned */
    lamp->first_shadow_map = (float)grid->used;
    lamp->shadow_texel = 2 / (lamp->shadow_focus * (float)grid->map_size);
    const float shadow_to_clip[16] = {
        [0] = lamp->shadow_focus,     [5] = lamp->shadow_focus,  [10] = lamp->depth_slope,
        [11] = -lamp->is_perspective, [14] = lamp->depth_offset, [15] = 1 - lamp->is_perspective};
    size_t count = (size_t)lamp->shadow_map_count;
    for (size_t face = 0; face < count; face++) {
        float turned[16], view_to_clip[16];
        turn_to_face(lamp->view_to_shadow, count > 1 ? face : forward_face, turned);
        pl_multiply_matrices(shadow_to_clip, turned, view_to_clip);
        draw_map(picture, grid, view_to_clip, lamp);
    }
    picture->light_features |=
        PL_FEATURE(HAS_SHADOWS) | PL_FEATURE_IF(HAS_POINT_SHADOWS, count > 1);
}

/* ---- The floor ----------------------------------------------------------------------------- */

/* It lies where the model rests, and stays there while the model moves. */
static void draw_floor(pl_gpu_picture *picture, shadow_grid *grid, double reach) {
    const pl_gpu_projection *lens = &picture->lens;
    const plinth_bounds *bounds = &picture->bounds;
    pl_gpu_view_block *block = &picture->block;
    double floor_height = picture->model->base.scene->bounds.min[1];
    pl_vector eye = pl_minus(lens->eye, pl_bounds_centre(bounds));
    const double widths[2] = {(double)bounds->max[0] - bounds->min[0] + 2.3 * reach,
                              (double)bounds->max[2] - bounds->min[2] + 2.3 * reach};
    const double eye_at[2] = {eye.x, eye.z};
    float view_to_clip[16] = {0};
    for (size_t i = 0; i < 2; i++) {
        pl_vector axis = pl_gpu_direction_to_view(lens, (pl_vector){i == 0, 0, i == 1});
        pl_vector per_unit = pl_scaled(axis, 1 / (lens->scale * widths[i]));
        double to_clip = i == 0 ? 2 : -2;
        set_row(block->view_to_floor, i, per_unit, 0.5 + eye_at[i] / widths[i]);
        set_row(view_to_clip, i, pl_scaled(per_unit, to_clip), to_clip * eye_at[i] / widths[i]);
        block->contact_reach[i] = (float)(reach / widths[i]);
    }
    pl_vector up = pl_gpu_direction_to_view(lens, (pl_vector){0, 1, 0});
    set_row(block->view_to_floor, 2, up, (lens->eye.y - floor_height) * lens->scale);
    /* Depth is 1 below the model and the floor, and 0 above all that can darken the floor. */
    double top = floor_height + 4 * reach,
           span = top - (fmin(floor_height, bounds->min[1]) - reach);
    set_row(view_to_clip, 2, pl_scaled(up, -1 / (lens->scale * span)), (top - lens->eye.y) / span);
    block->floor_depth = (float)(4 * reach / span);
    block->contact_depth = (float)(reach / span);
    draw_map(picture, grid, view_to_clip, NULL);
}

static void shade_floor(pl_gpu_picture *picture) {
    const pl_gpu_texture shape = {.width = CONTACT_SIZE, .height = CONTACT_SIZE};
    pl_gpu_need_target(picture, PL_GPU_CONTACT_RAYS, shape);
    pl_gpu_need_target(picture, PL_GPU_CONTACT_SHADOW, shape);
    pl_gpu_use_view(picture, &picture->block, offsetof(pl_gpu_view_block, view_to_world));

    pl_gpu_pass pass = pl_gpu_new_pass(picture, PL_GPU_CONTACT_RAYS, PL_GPU_NONE);
    PL_GPU_INPUT(pass, SHADOWS) = PL_GPU_SHADOW_MAPS;
    pl_gpu_begin_pass(picture, pass);
    pl_gpu_draw_screen(picture, PL_FEATURE(TRACES_CONTACT), 0);

    pass = pl_gpu_new_pass(picture, PL_GPU_CONTACT_SHADOW, PL_GPU_NONE);
    PL_GPU_INPUT(pass, TABLE) = PL_GPU_CONTACT_RAYS;
    pl_gpu_begin_pass(picture, pass);
    pl_gpu_draw_screen(picture, PL_FEATURE(BLURS_CONTACT), 0);
    picture->backdrop_features |= PL_FEATURE(HAS_FLOOR);
}

/* ---- All of them --------------------------------------------------------------------------- */

static double diagonal_of(const plinth_bounds *bounds) {
    return pl_length(pl_minus(pl_vector_at(bounds->max, 0), pl_vector_at(bounds->min, 0)));
}

static shadow_grid make_grid(pl_gpu_picture *picture, uint32_t count) {
    uint32_t picture_size = PL_MAX(picture->view.width, picture->view.height);
    shadow_grid grid = {1, picture_size > 1536 ? 2048 : picture_size > 384 ? 1024 : 512, 0};
    while (grid.side * grid.side < count) {
        grid.side++;
    }
    uint32_t room = PL_MIN(picture->planner->device.max_texture_size, MOST_GRID_SIZE);
    grid.map_size = PL_MIN(grid.map_size, room / grid.side);
    uint32_t size = grid.side * grid.map_size;
    pl_gpu_need_target(picture, PL_GPU_SHADOW_MAPS,
                       (pl_gpu_texture){.width = size, .height = size, .format = PL_GPU_DEPTH32F});
    picture->block.shadow_grid[0] = (float)grid.side;
    picture->block.shadow_grid[1] = 0.5F / (float)grid.map_size;
    return grid;
}

static bool has_triangles(const pl_gpu_planner *planner) {
    for (size_t i = 0; i < planner->entries.count; i++) {
        if (planner->entries.items[i].draw->topology == PLINTH_TRIANGLES) {
            return true;
        }
    }
    return false;
}

/* The studio's key stands outside the model, so a shadow would leave a room without it. */
static bool lights_a_room(const pl_gpu_picture *picture) {
    float eye[3];
    pl_store_vector(picture->lens.eye, eye);
    return picture->has_studio_key && holds(&picture->bounds, eye);
}

void pl_gpu_cast_shadows(pl_gpu_picture *picture) {
    const pl_gpu_projection *lens = &picture->lens;
    const plinth_bounds *at_rest = &picture->model->base.scene->bounds;
    const sphere model = {pl_gpu_point_to_view(lens, pl_bounds_centre(&picture->bounds)),
                          0.51 * diagonal_of(&picture->bounds) * lens->scale};
    double reach = CONTACT_REACH * diagonal_of(at_rest);
    if (model.radius < 1e-6 || !has_triangles(picture->planner)) {
        return;
    }
    /* A transparent background has no floor, and from below there is none to see. */
    bool has_floor = picture->view.background != PLINTH_BACKGROUND_TRANSPARENT && reach > 0 &&
                     lens->eye.y > at_rest->min[1];
    uint32_t count = has_floor;
    pl_gpu_lamp *lamps = picture->block.lamps;
    size_t lamp_count = lights_a_room(picture) ? 0 : picture->lamp_count;
    for (size_t i = 0; i < lamp_count; i++) { /* from the strongest */
        (lamps[i].place[3] == 0 ? fit_directional : fit_positional)(&lamps[i], model);
        if (count + (uint32_t)lamps[i].shadow_map_count > MOST_MAPS) {
            lamps[i].shadow_map_count = 0;
        }
        count += (uint32_t)lamps[i].shadow_map_count;
    }
    if (count == 0) {
        return;
    }
    shadow_grid grid = make_grid(picture, count);
    if (has_floor) {
        draw_floor(picture, &grid, reach);
    }
    for (size_t i = 0; i < lamp_count; i++) {
        draw_lamp(picture, &grid, &lamps[i]);
    }
    if (has_floor) {
        shade_floor(picture);
    }
}
