/* Cooks each distinct part, on all threads: quantises its vertices, joins those that are then
 * equal, and puts triangles and vertices in the order that compresses best. */
#include "base/jobs.h"
#include "scene/corners.h"
#include "write/cook/attributes.h"
#include "write/cook/deltas.h"
#include "write/cook/meshopt.h"

#define WIDEST_ROW 256
#define VERTICES_PER_WORKER 20000

/* ---- Numbering the vertices ---------------------------------------------------------------- */

/* Gives vertices that are equal in every column and target one number. Returns how many there are,
 * or 0 if the write failed. */
static size_t weld(pl_load *load, const pl_cooked_part *part, uint32_t *numbers) {
    const plinth_part *source = part->source;
    size_t count = source->vertex_count;
    size_t row_size = source->morph_count > 0 ? sizeof(uint64_t) : 0, offset = row_size;
    for (size_t i = 0; i < pl_column_count(source); i++) {
        row_size += part->attributes[i].stride;
    }
    if (row_size > WIDEST_ROW) {
        for (size_t vertex = 0; vertex < count; vertex++) {
            numbers[vertex] = (uint32_t)vertex;
        }
        return count;
    }
    char *rows = pl_allocate(load, count, row_size);
    uint64_t *hashes =
        pl_allocate_zeroed(load, source->morph_count > 0 ? count : 0, sizeof *hashes);
    if (!rows || !hashes) {
        return 0;
    }
    pl_hash_deltas(part, hashes);
    for (size_t vertex = 0; source->morph_count > 0 && vertex < count; vertex++) {
        memcpy(rows + vertex * row_size, &hashes[vertex], sizeof *hashes);
    }
    for (size_t i = 0; i < pl_column_count(source); i++) {
        const pl_column *column = &part->attributes[i];
        for (size_t vertex = 0; column->bytes && vertex < count; vertex++) {
            memcpy(rows + vertex * row_size + offset,
                   (const char *)column->bytes + vertex * column->stride, column->stride);
        }
        offset += column->stride;
    }
    size_t distinct = pl_meshopt_number_rows(load, rows, count, row_size, numbers);
    pl_release(load, hashes);
    pl_release(load, rows);
    return distinct;
}

static void renumber(uint32_t *indices, size_t count, const uint32_t *numbers) {
    for (size_t i = 0; i < count; i++) {
        indices[i] = numbers[indices[i]];
    }
}

/* One level's indices, by the new numbers and in their new order. NULL if the write failed. */
static uint32_t *order_level(pl_load *load, const pl_cooked_part *part, size_t level,
                             const uint32_t *numbers) {
    const plinth_lod range = pl_level_of(part->source, level);
    uint32_t *indices = pl_allocate(load, range.index_count, sizeof *indices);
    if (!indices) {
        return NULL;
    }
    for (size_t i = 0; i < range.index_count; i++) {
        indices[i] = numbers[pl_level_vertex(part->source, range, i)];
    }
    return part->keeps_order ||
                   pl_meshopt_order_in_strips(load, indices, range.index_count, part->vertex_count)
               ? indices
               : NULL;
}

/* Numbers the vertices again, in the order in which `indices` first uses them. */
static bool order_by_use(pl_load *load, const pl_cooked_part *part, uint32_t *indices, size_t count,
                         uint32_t *numbers) {
    uint32_t *places = pl_allocate(load, part->vertex_count, sizeof *places);
    if (!places) {
        return false;
    }
    memset(places, 0xFF, part->vertex_count * sizeof *places);
    uint32_t next = 0;
    for (size_t i = 0; i < count; i++) {
        places[indices[i]] = places[indices[i]] == PL_NONE ? next++ : places[indices[i]];
    }
    for (size_t i = 0; i < part->vertex_count; i++) {
        places[i] = places[i] == PL_NONE ? next++ : places[i];
    }
    renumber(indices, count, places);
    renumber(numbers, part->source->vertex_count, places);
    pl_release(load, places);
    return true;
}

static bool order_faces(pl_load *load, pl_cooked_part *part, uint32_t *numbers) {
    const plinth_part *source = part->source;
    pl_meshopt_mode mode =
        source->topology == PLINTH_TRIANGLES ? PL_MESHOPT_TRIANGLES : PL_MESHOPT_INDICES;
    part->vertex_count = weld(load, part, numbers);
    part->indices = pl_scratch_record(load, 1 + source->lod_count, sizeof *part->indices);
    for (size_t level = 0; level <= source->lod_count && !pl_failed(load); level++) {
        size_t count = pl_level_of(source, level).index_count;
        uint32_t *indices = order_level(load, part, level, numbers);
        if (indices && (level > 0 || order_by_use(load, part, indices, count, numbers))) {
            part->indices[level] = pl_index_column(load, indices, count, part->vertex_count, mode);
        }
        pl_release(load, indices);
    }
    return !pl_failed(load);
}

/* Points need no indices: each vertex is drawn once. */
static bool order_points(pl_load *load, pl_cooked_part *part, uint32_t *numbers) {
    const plinth_part *source = part->source;
    part->vertex_count = source->vertex_count;
    float *positions = pl_allocate(load, source->vertex_count, 3 * sizeof(float));
    if (positions) {
        plinth_read_attribute(source->buffers, PLINTH_POSITION, 0, source->first_vertex,
                              source->vertex_count, 3, positions);
        pl_meshopt_order_in_space(load, positions, source->vertex_count, numbers);
    }
    pl_release(load, positions);
    return !pl_failed(load);
}

static bool reorder_columns(pl_load *load, pl_cooked_part *part, const uint32_t *numbers) {
    uint32_t *order = pl_allocate(load, part->vertex_count, sizeof *order);
    for (uint32_t i = 0; order && i < part->source->vertex_count; i++) {
        order[numbers[i]] = i;
    }
    for (size_t i = 0; order && i < pl_column_count(part->source); i++) {
        if (part->attributes[i].bytes) {
            pl_reorder_column(load, &part->attributes[i], order, part->vertex_count);
        }
    }
    pl_release(load, order);
    return !pl_failed(load);
}

static bool cook_part(void *context, size_t task, uint32_t worker) {
    (void)worker;
    const pl_cooking *cooking = context;
    pl_load *load = cooking->load;
    pl_cooked_part *part = &cooking->parts.items[task];
    const plinth_part *source = part->source;
    uint32_t *numbers = pl_allocate(load, source->vertex_count, sizeof *numbers);
    if (!numbers || !pl_quantize_attributes(cooking, part)) {
        return false;
    }
    part->morphed = pl_find_morphed(source, part->kept);
    bool is_cloud =
        source->topology == PLINTH_POINTS && source->index_count == source->vertex_count;
    bool is_done = (is_cloud ? order_points : order_faces)(load, part, numbers) &&
                   reorder_columns(load, part, numbers) &&
                   pl_quantize_deltas(cooking, part, numbers);
    pl_release(load, numbers);
    return is_done;
}

/* ---- Listing the parts --------------------------------------------------------------------- */

/* Parts that share their ranges, and need the same of them, are cooked once. */
static bool list_part(pl_cooking *cooking, pl_table *listed, const plinth_mesh *mesh,
                      const plinth_part *source) {
    pl_load *load = cooking->load;
    pl_cooked_part part = {.source = source, .grid = cooking->grids.of_meshes[mesh->index]};
    pl_choose_attributes(cooking, &part);
    const uint64_t key[] = {source->first_vertex,
                            source->first_index,
                            source->index_count,
                            source->lod_count,
                            (uintptr_t)source->morphs,
                            (uintptr_t)source->custom_attributes,
                            part.kept,
                            (uint64_t)part.grid.exponent,
                            (uint64_t)pl_grid_exponent(part.uv_error),
                            (uint64_t)source->topology << 2 | (uint64_t)part.keeps_customs << 1 |
                                part.keeps_order};
    uint32_t *number = pl_table_place(load, listed, source->buffers->index, PL_KEY_OF(key));
    if (number && *number == PL_NONE && PL_APPEND(load, &cooking->parts, part)) {
        *number = (uint32_t)cooking->parts.count - 1;
    }
    return number && !pl_failed(load) && PL_APPEND(load, &cooking->part_numbers, *number);
}

bool pl_cook_parts(pl_cooking *cooking) {
    const plinth_scene *scene = cooking->scene;
    pl_table listed = {0};
    uint64_t vertex_count = 0;
    for (size_t i = 0; i < scene->mesh_count; i++) {
        const plinth_mesh *mesh = scene->meshes[i];
        for (size_t k = 0; k < mesh->part_count; k++) {
            vertex_count += mesh->parts[k]->vertex_count;
            if (!list_part(cooking, &listed, mesh, mesh->parts[k])) {
                return false;
            }
        }
    }
    uint32_t workers = pl_worker_count(cooking->load, vertex_count, VERTICES_PER_WORKER);
    return pl_run_tasks(cooking->load, workers, cooking->parts.count, cook_part, cooking);
}
