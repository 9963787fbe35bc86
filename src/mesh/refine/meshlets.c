/* meshoptimizer clusters the triangles, a compact batch at a time: its search for the next triangle
 * takes quadratic time on a large fan or on scattered faces, and a batch bounds that. It works in
 * floats, so each batch is first scaled to about a unit in size. */
#include "mesh/refine/meshlets.h"

#include "mesh/layout/vertices.h"
#include "mesh/refine/curve.h"
#include "mesh/refine/meshlet_bounds.h"
#include "mesh/refine/meshopt.h"

#define USUAL_MESHLET_VERTICES 64
#define USUAL_MESHLET_TRIANGLES 124
#define TRIANGLES_PER_BATCH ((uint32_t)16 << 10)
#define MOST_CROWDING 512 /* triangles at a corner's vertex, on average over a batch's corners */

typedef struct clustering {
    pl_load *load;
    const pl_geometry *geometry;
    pl_ordering sorted;
    uint32_t *numbers; /* for each of the geometry's vertices, its number in the batch or PL_NONE */

    /* The batch in hand. All but `indices` and `clusters` go by its vertices. */
    uint32_t *indices, *from;
    uint32_t *places; /* in the meshlet in hand, or PL_NONE */
    float *stored;    /* positions as the layout holds them */
    float *scaled;    /* those less `offset`, over `size` */
    pl_vector offset;
    double size;
    pl_clusters clusters;

    PL_ARRAY(plinth_meshlet) meshlets;
    PL_ARRAY(uint32_t) vertices;
    uint8_t *triangles;
    uint32_t triangle_count;
} clustering;

/* Returns how many vertices the triangles use. */
static uint32_t number_batch(clustering *work, uint32_t triangle_count) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < 3 * triangle_count; i++) {
        size_t triangle = work->sorted.order[work->triangle_count + i / 3];
        uint32_t vertex = work->geometry->indices[3 * triangle + i % 3];
        if (work->numbers[vertex] == PL_NONE) {
            work->from[count] = vertex;
            work->numbers[vertex] = count++;
        }
        work->indices[i] = work->numbers[vertex];
    }
    for (uint32_t i = 0; i < count; i++) {
        work->numbers[work->from[i]] = PL_NONE;
    }
    return count;
}

/* Whether so many triangles meet at its vertices that a smaller batch would be faster. */
static bool is_crowded(const clustering *work, pl_surface batch) {
    uint32_t *uses = memset(work->places, 0, batch.vertex_count * sizeof *uses);
    uint64_t pairs = 0;
    for (uint32_t i = 0; i < batch.index_count; i++) {
        pairs += 2 * uses[batch.indices[i]]++ + 1;
    }
    return batch.index_count > 3 * MOST_CROWDING &&
           pairs > (uint64_t)MOST_CROWDING * batch.index_count;
}

static void place_batch(clustering *work, uint32_t vertex_count) {
    pl_copy_vertices(work->geometry, PL_BARE, work->from, vertex_count, work->stored);
    pl_round_positions(work->load, work->stored, vertex_count);
    work->offset = pl_vector_at(work->stored, 0);
    work->size = DBL_MIN;
    for (size_t i = 0; i < 3 * (size_t)vertex_count; i++) {
        double distance = fabs((double)work->stored[i] - work->stored[i % 3]);
        work->size = PL_MAX(work->size, distance);
    }
    for (size_t i = 0; i < 3 * (size_t)vertex_count; i++) {
        work->scaled[i] = (float)(((double)work->stored[i] - work->stored[i % 3]) / work->size);
    }
}

static bool bound_meshlet(const clustering *work, pl_surface cluster, plinth_meshlet *meshlet) {
    const plinth_options *options = &work->load->options;
    float center[3] = {0};
    if (!pl_meshopt_find_middles(work->load, cluster, center, meshlet->cone_axis)) {
        return false;
    }
    pl_store_vector(pl_plus(pl_scaled(pl_vector_at(center, 0), work->size), work->offset),
                    meshlet->center);
    cluster.positions = work->stored;
    pl_fit_meshlet_bounds(cluster, options->left_handed != options->clockwise, meshlet);
    return true;
}

static bool add_meshlet(clustering *work, pl_surface cluster) {
    plinth_meshlet meshlet = {.first_vertex = (uint32_t)work->vertices.count,
                              .first_triangle = work->triangle_count,
                              .triangle_count = cluster.index_count / 3};
    if (!PL_RESERVE(work->load, &work->vertices, cluster.index_count)) {
        return false;
    }
    uint8_t *corners = work->triangles + 3 * (size_t)work->triangle_count;
    for (uint32_t i = 0; i < cluster.index_count; i++) {
        uint32_t *place = &work->places[cluster.indices[i]];
        if (*place == PL_NONE) {
            *place = meshlet.vertex_count++;
            work->vertices.items[work->vertices.count++] = work->from[cluster.indices[i]];
        }
        corners[i] = (uint8_t)*place;
    }
    for (uint32_t i = 0; i < cluster.index_count; i++) {
        work->places[cluster.indices[i]] = PL_NONE;
    }
    work->triangle_count += meshlet.triangle_count;
    return bound_meshlet(work, cluster, &meshlet) &&
           PL_APPEND(work->load, &work->meshlets, meshlet);
}

/* Up to `most` of the triangles that are in no meshlet yet. */
static pl_surface take_batch(clustering *work, uint32_t most) {
    pl_surface batch = {.positions = work->scaled, .indices = work->indices, .width = 3};
    do {
        batch.vertex_count = number_batch(work, most);
        batch.index_count = 3 * most;
        most /= 2;
    } while (is_crowded(work, batch));
    memset(work->places, 0xFF, batch.vertex_count * sizeof *work->places);
    place_batch(work, batch.vertex_count);
    return batch;
}

static bool cluster_batch(clustering *work, pl_surface surface) {
    const plinth_options *options = &work->load->options;
    uint32_t vertices = options->max_meshlet_vertices, triangles = options->max_meshlet_triangles;
    bool done =
        pl_meshopt_cluster(work->load, surface, vertices ? vertices : USUAL_MESHLET_VERTICES,
                           triangles ? triangles : USUAL_MESHLET_TRIANGLES, &work->clusters);
    for (uint32_t i = 0, start = 0; done && i < work->clusters.count; i++) {
        surface.indices = work->clusters.indices + start;
        surface.index_count = work->clusters.ends[i] - start;
        start = work->clusters.ends[i];
        done = add_meshlet(work, surface);
    }
    return done;
}

/* Returns the one block that all the working arrays are in. */
static uint32_t *make_working_room(clustering *work) {
    size_t triangles = work->sorted.count, vertices = work->geometry->vertex_count;
    size_t corners = 3 * PL_MIN(triangles, TRIANGLES_PER_BATCH), used = PL_MIN(corners, vertices);
    uint32_t *block =
        pl_allocate(work->load, 3 * triangles + vertices + 3 * corners + 8 * used, sizeof *block);
    if (block) {
        work->sorted.keys = block;
        work->sorted.order = work->sorted.keys + triangles;
        work->sorted.spare = work->sorted.order + triangles;
        work->numbers = memset(work->sorted.spare + triangles, 0xFF, vertices * sizeof *block);
        work->indices = work->numbers + vertices;
        work->clusters.indices = work->indices + corners;
        work->clusters.ends = work->clusters.indices + corners;
        work->from = work->clusters.ends + corners;
        work->places = work->from + used;
        work->stored = (float *)(work->places + used);
        work->scaled = work->stored + 3 * used;
    }
    return block;
}

/* A part with no indices has a vertex for each corner, and any of a vertex's copies will do. */
static bool refer_to_corners(clustering *work) {
    uint32_t *corners = pl_find_first_corners(work->load, work->geometry);
    for (size_t i = 0; corners && i < work->vertices.count; i++) {
        work->vertices.items[i] = corners[work->vertices.items[i]];
    }
    pl_release(work->load, corners);
    return corners != NULL;
}

bool pl_make_meshlets(pl_load *load, pl_geometry *geometry) {
    if (!load->options.meshlets || geometry->topology != PLINTH_TRIANGLES) {
        return true;
    }
    uint32_t count = geometry->index_count / 3;
    clustering work = {.load = load,
                       .geometry = geometry,
                       .sorted = {.count = count},
                       .triangles = pl_record(load, count, 3)};
    uint32_t *block = work.triangles ? make_working_room(&work) : NULL;
    if (!block) {
        return false;
    }
    if (count > TRIANGLES_PER_BATCH) {
        pl_order_along_curve(geometry, &work.sorted);
    } else {
        pl_order_by_keys(&work.sorted, 0); /* the order that they have */
    }
    while (work.triangle_count < count) {
        uint32_t left = count - work.triangle_count, batches = (left - 1) / TRIANGLES_PER_BATCH + 1;
        if (!cluster_batch(&work, take_batch(&work, left / batches))) {
            return false;
        }
    }
    pl_release(load, block);
    if (load->options.indices == PLINTH_INDICES_NONE && !refer_to_corners(&work)) {
        return false;
    }
    geometry->meshlets =
        (pl_meshlets){PL_PUBLISH(load, &work.meshlets), PL_PUBLISH(load, &work.vertices),
                      work.triangles, work.meshlets.count, work.vertices.count};
    pl_release(load, work.meshlets.items);
    pl_release(load, work.vertices.items);
    return !pl_failed(load);
}
