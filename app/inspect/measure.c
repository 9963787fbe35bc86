#include "inspect/measure.h"

#include "inspect/corners.h"

#include <math.h>
#include <stdlib.h>

/* ---- Geometry ------------------------------------------------------------------------------ */

typedef struct placed_positions {
    attribute_reader reader;
    double matrix[16];
} placed_positions;

static placed_positions place_positions(const plinth_part *part, const float transform[16]) {
    placed_positions positions = {.reader = read_attribute(part, PLINTH_POSITION)};
    for (size_t i = 0; i < 16; i++) {
        positions.matrix[i] = transform[i];
    }
    return positions;
}

static inline vector position_at(const placed_positions *positions, size_t vertex) {
    vector p = attribute_at(&positions->reader, vertex);
    const double *m = positions->matrix;
    return (vector){m[0] * p.x + m[4] * p.y + m[8] * p.z + m[12],
                    m[1] * p.x + m[5] * p.y + m[9] * p.z + m[13],
                    m[2] * p.x + m[6] * p.y + m[10] * p.z + m[14]};
}

static double draw_area(const plinth_draw *draw) {
    const plinth_part *part = draw->part;
    placed_positions positions = place_positions(part, draw->mesh_to_world);
    double area = 0;
    for (size_t i = 0; i < corner_count(part); i += 3) {
        vector normal = face_normal(position_at(&positions, corner_vertex(part, i)),
                                    position_at(&positions, corner_vertex(part, i + 1)),
                                    position_at(&positions, corner_vertex(part, i + 2)));
        area += sqrt(vector_dot(normal, normal)) / 2;
    }
    return area;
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
extent measure_positions(const plinth_part *part, const float transform[16]) {
    placed_positions positions = place_positions(part, transform);
    extent box = empty_extent;
    for (size_t vertex = 0; vertex < part->vertex_count; vertex++) {
        vector p = position_at(&positions, vertex);
        extend(&box, (const double[3]){p.x, p.y, p.z});
    }
    return box;
}

static extent draw_bounds(const plinth_draw *draw, const double origin[3]) {
    extent box = measure_positions(draw->part, draw->mesh_to_world);
    for (size_t axis = 0; axis < 3; axis++) {
        box.min[axis] += origin[axis];
        box.max[axis] += origin[axis];
    }
    return box;
}

void count_primitives(primitive_counts *counts, const plinth_draw *draw) {
    size_t corners = corner_count(draw->part);
    switch (draw->topology) {
    case PLINTH_TRIANGLES: counts->triangles += corners / 3; break;
    case PLINTH_LINES: counts->lines += corners / 2; break;
    case PLINTH_POINTS: counts->points += corners; break;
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
    for (size_t i = 0, count = corner_count(part); i < count; i++) {
        size_t vertex = corner_vertex(part, i);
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

/* ---- The whole scene ----------------------------------------------------------------------- */

static void measure_draws(const plinth_scene *scene, measurements *result, uint64_t *cache) {
    uint64_t misses = 0;
    for (size_t i = 0; i < scene->draw_count; i++) {
        const plinth_draw *draw = scene->draws[i];
        count_primitives(&result->primitives, draw);
        count_primitives(&result->by_material[draw->material->index], draw);
        result->vertices += draw->vertex_count;
        result->draw_bounds[i] = draw_bounds(draw, scene->origin);
        extend(&result->bounds, result->draw_bounds[i].min);
        extend(&result->bounds, result->draw_bounds[i].max);
        if (draw->topology == PLINTH_TRIANGLES) {
            result->area += draw_area(draw);
            misses += count_cache_misses(draw->part, cache);
        }
        if (draw->part->lod_count > result->level_count) {
            result->level_count = draw->part->lod_count;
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

bool measure_scene(const plinth_scene *scene, measurements *result) {
    /* One more of each, because calloc may answer a request for nothing with NULL. */
    *result = (measurements){
        .bounds = empty_extent,
        .bytes = count_bytes(scene),
        .by_material = calloc(scene->material_count + 1, sizeof(primitive_counts)),
        .draw_bounds = calloc(scene->draw_count + 1, sizeof(extent)),
    };
    uint64_t *cache = calloc(most_vertices_in_a_draw(scene) + 1, sizeof *cache);
    bool has_memory = result->by_material && result->draw_bounds && cache;
    if (has_memory) {
        measure_draws(scene, result, cache);
    } else {
        free_measurements(result);
    }
    free(cache);
    return has_memory;
}

void free_measurements(measurements *result) {
    free(result->by_material);
    free(result->draw_bounds);
    *result = (measurements){0};
}
