/* Adds up a scene's counts, area, bounds, bytes and vertex cache misses. */
#include "inspect/measure.h"

#include "base/compiler.h"
#include "inspect/posed.h"

#include <math.h>
#include <stdlib.h>

/* ---- Geometry ------------------------------------------------------------------------------ */

static double measure_area(const pl_positions *reader) {
    const plinth_part *part = reader->stored.part;
    size_t count = part->topology == PLINTH_TRIANGLES ? pl_part_corner_count(part) : 0;
    double area = 0;
    for (size_t i = 0; i < count; i += 3) {
        pl_vector normal = face_normal(pl_position_at(reader, pl_corner_vertex(part, i)),
                                       pl_position_at(reader, pl_corner_vertex(part, i + 1)),
                                       pl_position_at(reader, pl_corner_vertex(part, i + 2)));
        area += pl_length(normal) / 2;
    }
    return area;
}

static double measure_placed_area(const plinth_part *part, const float transform[16]) {
    pl_positions reader = {.stored = pl_open_attribute(part, PLINTH_POSITION)};
    memcpy(reader.mesh_to_world, transform, sizeof reader.mesh_to_world);
    return measure_area(&reader);
}

static const extent empty_extent = {.min = {INFINITY, INFINITY, INFINITY},
                                    .max = {-INFINITY, -INFINITY, -INFINITY}};

static inline void extend(extent *box, const double point[3]) {
    for (size_t axis = 0; axis < 3; axis++) {
        box->min[axis] = point[axis] < box->min[axis] ? point[axis] : box->min[axis];
        box->max[axis] = point[axis] > box->max[axis] ? point[axis] : box->max[axis];
    }
}

/* A part uses every vertex in its range, so the indices need not be read. */
static extent measure_positions(const plinth_part *part, const float transform[16]) {
    pl_attribute_reader positions = pl_open_attribute(part, PLINTH_POSITION);
    extent box = empty_extent;
    for (size_t vertex = 0; vertex < part->vertex_count; vertex++) {
        pl_vector p = pl_transform_point(transform, pl_attribute_at(&positions, vertex));
        extend(&box, (const double[3]){p.x, p.y, p.z});
    }
    return box;
}

void count_primitives(primitive_counts *counts, const plinth_draw *draw) {
    size_t corners = pl_part_corner_count(draw->part);
    switch (draw->topology) {
    case PLINTH_TRIANGLES: counts->triangles += corners / 3; break;
    case PLINTH_LINES: counts->lines += corners / 2; break;
    case PLINTH_POINTS: counts->points += corners; break;
    }
}

void count_meshlets(meshlet_counts *counts, const plinth_part *part) {
    counts->count += part->meshlet_count;
    counts->vertices += part->meshlet_vertex_count;
    counts->triangles += part->meshlet_triangle_count;
    for (size_t i = 0; i < part->meshlet_count; i++) {
        counts->cones += part->meshlets[i].cone_cutoff < 1;
    }
}

detail_level measure_level(const plinth_scene *scene, size_t level) {
    primitive_counts counts = {0};
    float error = 0;
    for (size_t i = 0; i < scene->draw_count; i++) {
        const plinth_part *part = scene->draws[i]->part;
        if (part->lod_count == 0) {
            count_primitives(&counts, scene->draws[i]);
            continue;
        }
        const plinth_lod *lod = part->lods[level < part->lod_count ? level : part->lod_count - 1];
        counts.triangles += lod->index_count / 3;
        error = fmaxf(error, lod->error);
    }
    return (detail_level){counts.triangles, error};
}

/* ---- Costs --------------------------------------------------------------------------------- */

/* Each miss pushes the oldest vertex out, so a vertex stays for as many misses as the cache is
 * long. `leaves_at` has room for the part's vertices. */
static uint64_t count_cache_misses(const plinth_part *part, uint64_t *leaves_at) {
    memset(leaves_at, 0, part->vertex_count * sizeof *leaves_at);
    uint64_t misses = 0;
    for (size_t i = 0, count = pl_part_corner_count(part); i < count; i++) {
        size_t vertex = pl_corner_vertex(part, i);
        if (misses >= leaves_at[vertex]) {
            leaves_at[vertex] = ++misses + VERTEX_CACHE_SIZE;
        }
    }
    return misses;
}

static uint64_t blocks_across(uint32_t pixels, size_t level, uint32_t block_pixels) {
    uint64_t side = pixels >> level > 0 ? pixels >> level : 1;
    return (side + block_pixels - 1) / block_pixels;
}

/* From the header, as the pixels may not be decoded. */
static uint64_t image_bytes(const plinth_image *image) {
    uint64_t blocks = 0;
    for (size_t level = 0; level < image->level_count && image->block_size > 0; level++) {
        blocks += blocks_across(image->width, level, image->block_width) *
                  blocks_across(image->height, level, image->block_height);
    }
    return blocks * image->block_size * image->layer_count * image->face_count;
}

static gpu_bytes count_bytes(const plinth_scene *scene) {
    gpu_bytes bytes = {0};
    for (size_t i = 0; i < scene->buffers_count; i++) {
        const plinth_buffers *buffers = scene->buffers[i];
        for (size_t j = 0; j < buffers->stream_count; j++) {
            bytes.vertices += (uint64_t)buffers->vertex_count * buffers->streams[j]->stride;
        }
        bytes.indices += (uint64_t)buffers->index_count * buffers->index_size;
    }
    for (size_t i = 0; i < scene->image_count; i++) {
        bytes.textures += image_bytes(scene->images[i]);
    }
    bytes.total = bytes.vertices + bytes.indices + bytes.textures;
    return bytes;
}

/* ---- Instances ----------------------------------------------------------------------------- */

/* A part's area and bounds under a transform that leaves zero where it is. */
typedef struct shape {
    float transform[16];
    double area;
    extent box;
} shape;

static shape unplaced_shape(const plinth_part *part) {
    shape result = {.transform = {[0] = 1, [5] = 1, [10] = 1, [15] = 1}};
    result.area = measure_placed_area(part, result.transform);
    result.box = measure_positions(part, result.transform);
    return result;
}

/* The factor by which the transform multiplies every area, or 0 if there is no one factor. */
static double area_factor(const float m[16]) {
    const pl_vector x = {m[0], m[1], m[2]};
    const pl_vector y = {m[4], m[5], m[6]};
    const pl_vector z = {m[8], m[9], m[10]};
    double factor = (pl_dot(x, x) + pl_dot(y, y) + pl_dot(z, z)) / 3;
    double unevenness = fabs(pl_dot(x, x) - factor) + fabs(pl_dot(y, y) - factor) +
                        fabs(pl_dot(x, y)) + fabs(pl_dot(y, z)) + fabs(pl_dot(z, x));
    return unevenness <= 1e-6 * factor ? factor : 0;
}

/* False if the transform tilts the box, whose corners then say too little of the vertices. */
static bool transform_box(const extent *box, const float m[16], extent *result) {
    for (size_t row = 0; row < 3; row++) {
        if ((m[row] != 0) + (m[4 + row] != 0) + (m[8 + row] != 0) > 1) {
            return false;
        }
        double from = m[row] * box->min[0] + m[4 + row] * box->min[1] + m[8 + row] * box->min[2];
        double to = m[row] * box->max[0] + m[4 + row] * box->max[1] + m[8 + row] * box->max[2];
        result->min[row] = fmin(from, to);
        result->max[row] = fmax(from, to);
    }
    return true;
}

/* Brings `placed` up to date for a draw, and reads vertices only if nothing else will do. */
static void place_shape(shape *placed, const shape *unplaced, const plinth_draw *draw) {
    bool differs = false;
    for (size_t i = 0; i < 12; i++) {
        differs |= placed->transform[i] != draw->mesh_to_world[i];
        placed->transform[i] = draw->mesh_to_world[i];
    }
    if (differs && draw->topology == PLINTH_TRIANGLES) {
        double factor = area_factor(placed->transform);
        placed->area = factor > 0 ? factor * unplaced->area
                                  : measure_placed_area(draw->part, placed->transform);
    }
    if (differs && !transform_box(&unplaced->box, placed->transform, &placed->box)) {
        placed->box = measure_positions(draw->part, placed->transform);
    }
}

typedef struct numbered_draw {
    const plinth_draw *draw;
    size_t index;
} numbered_draw;

static int compare_draws(const void *first, const void *second) {
    const numbered_draw *a = first;
    const numbered_draw *b = second;
    int order = compare_ranges(a->draw->part, b->draw->part);
    return order != 0 ? order : PL_COMPARE(a->index, b->index);
}

/* ---- Poses --------------------------------------------------------------------------------- */

/* Whether its vertices must be placed one by one, and not by mesh_to_world. */
static bool needs_posing(const plinth_draw *draw, bool is_at_rest) {
    bool is_deformed = !is_at_rest || draw->node->skin;
    for (size_t i = 0; !is_deformed && i < draw->mesh->morph_count; i++) {
        is_deformed = draw->node->morph_weights[i] != 0;
    }
    return is_deformed;
}

/* Adds the area and bounds of one of those draws. False if memory ran out. */
static bool measure_posed(const plinth_scene *scene, size_t index, const plinth_pose *pose,
                          measurements *result) {
    const double *origin = scene->origin;
    const plinth_part *part = scene->draws[index]->part;
    pl_positions reader;
    bool has_memory = open_posed(&reader, scene->draws[index], pose);
    extent *box = &result->draw_bounds[index];
    *box = empty_extent;
    for (size_t vertex = 0; vertex < part->vertex_count; vertex++) {
        pl_vector p = pl_position_at(&reader, vertex);
        extend(box, (const double[3]){p.x + origin[0], p.y + origin[1], p.z + origin[2]});
    }
    extend(&result->bounds, box->min);
    extend(&result->bounds, box->max);
    result->area += measure_area(&reader);
    close_posed(&reader);
    return has_memory;
}

/* ---- The whole scene ----------------------------------------------------------------------- */

static void count_draw(measurements *result, const plinth_draw *draw) {
    count_primitives(&result->primitives, draw);
    count_primitives(&result->by_material[draw->material->index], draw);
    result->vertices += draw->vertex_count;
    count_meshlets(&result->meshlets, draw->part);
    if (draw->part->lod_count > result->level_count) {
        result->level_count = draw->part->lod_count;
    }
}

static void add_shape(measurements *result, const plinth_scene *scene, size_t index,
                      const shape *placed) {
    const plinth_draw *draw = scene->draws[index];
    result->area += placed->area;
    extent *box = &result->draw_bounds[index];
    for (size_t axis = 0; axis < 3; axis++) {
        box->min[axis] =
            placed->box.min[axis] + draw->mesh_to_world[12 + axis] + scene->origin[axis];
        box->max[axis] =
            placed->box.max[axis] + draw->mesh_to_world[12 + axis] + scene->origin[axis];
    }
    extend(&result->bounds, box->min);
    extend(&result->bounds, box->max);
}

static void measure_draws(const plinth_scene *scene, bool is_at_rest, measurements *result,
                          uint64_t *cache, numbered_draw *sorted) {
    for (size_t i = 0; i < scene->draw_count; i++) {
        sorted[i] = (numbered_draw){scene->draws[i], i};
    }
    qsort(sorted, scene->draw_count, sizeof *sorted, compare_draws);
    uint64_t misses = 0;
    for (size_t i = 0; i < scene->draw_count;) {
        const plinth_part *part = sorted[i].draw->part;
        uint64_t part_misses =
            part->topology == PLINTH_TRIANGLES ? count_cache_misses(part, cache) : 0;
        const shape unplaced = unplaced_shape(part);
        shape placed = unplaced;
        for (; i < scene->draw_count && compare_ranges(sorted[i].draw->part, part) == 0; i++) {
            count_draw(result, sorted[i].draw);
            if (!needs_posing(sorted[i].draw, is_at_rest)) {
                place_shape(&placed, &unplaced, sorted[i].draw);
                add_shape(result, scene, sorted[i].index, &placed);
            }
            misses += part_misses;
        }
    }
    if (result->primitives.triangles > 0) {
        result->misses_per_triangle = (double)misses / (double)result->primitives.triangles;
    }
}

static size_t most_vertices_in_a_draw(const plinth_scene *scene) {
    size_t most = 0;
    for (size_t i = 0; i < scene->draw_count; i++) {
        most = scene->draws[i]->vertex_count > most ? scene->draws[i]->vertex_count : most;
    }
    return most;
}

bool measure_scene(const plinth_scene *scene, const plinth_pose *pose, bool is_at_rest,
                   measurements *result) {
    /* One more of each, because calloc may answer a request for nothing with NULL. */
    *result = (measurements){
        .bounds = empty_extent,
        .bytes = count_bytes(scene),
        .by_material = calloc(scene->material_count + 1, sizeof(primitive_counts)),
        .draw_bounds = calloc(scene->draw_count + 1, sizeof(extent)),
    };
    uint64_t *cache = calloc(most_vertices_in_a_draw(scene) + 1, sizeof *cache);
    numbered_draw *sorted = calloc(scene->draw_count + 1, sizeof *sorted);
    bool has_memory = result->by_material && result->draw_bounds && cache && sorted;
    if (has_memory) {
        measure_draws(scene, is_at_rest, result, cache, sorted);
    }
    for (size_t i = 0; has_memory && i < scene->draw_count; i++) {
        has_memory =
            !needs_posing(scene->draws[i], is_at_rest) || measure_posed(scene, i, pose, result);
    }
    if (!has_memory) {
        free_measurements(result);
    }
    free(cache);
    free(sorted);
    return has_memory;
}

void free_measurements(measurements *result) {
    free(result->by_material);
    free(result->draw_bounds);
    *result = (measurements){0};
}
