/* Plans where each placed geometry goes in its material's merged one, and copies them in parallel.
 */
#include "scene/merge.h"

#include "base/diagnostics.h"
#include "base/jobs.h"
#include "base/limits.h"
#include "base/math/matrix.h"
#include "base/table.h"
#include "mesh/layout/describe.h"
#include "mesh/refine/lods.h"
#include "scene/bake.h"
#include "scene/conventions.h"
#include "scene/origin.h"

#define VERTICES_PER_WORKER ((uint64_t)32 << 10)

/* One geometry as one node places it, and where that goes. */
typedef struct placement {
    const pl_geometry *from;
    const plinth_node *node;
    size_t instance;
    pl_geometry *to;
    uint32_t first_vertex, first_index;
} placement;

static void matrix_of(const placement *at, float matrix[16]) {
    pl_multiply_matrices(at->node->node_to_world, at->node->mesh_to_node + 16 * at->instance,
                         matrix);
}

typedef struct merger {
    pl_builder *builder;
    pl_load *load;
    plinth_mesh *mesh;
    bool *moves;   /* for each node */
    bool *is_kept; /* for each mesh */
    pl_geometries merged;
    pl_table merged_by_kind;
    PL_ARRAY(placement) placements;
    uint64_t vertex_count;
    pl_table custom_places; /* in a merged geometry's list, by name */
} merger;

/* A merged geometry, and the custom attributes that any of its members has. */
typedef struct destination {
    pl_geometry geometry;
    PL_ARRAY(const plinth_custom_attribute *) customs;
} destination;

/* No fallback can stand in for a normal, so what has none stays apart from what has. */
static pl_geometry *destination_of(merger *work, const pl_geometry *geometry) {
    uint64_t kind = (uint64_t)geometry->material->index << 3 | geometry->topology << 1 |
                    (pl_values_of(geometry, PL_NORMALS) != NULL);
    const pl_part_details *details = geometry->details;
    details = details && details->variant_materials ? details : NULL;
    pl_span variants = details ? (pl_span){(const char *)details->variant_materials,
                                           work->builder->variant_count * sizeof(void *)}
                               : pl_span_of("");
    kind |= details ? (uint64_t)details->default_material->index << 33 : 0;
    uint32_t *index = pl_table_place(work->load, &work->merged_by_kind, kind, variants);
    if (!index || *index != PL_NONE) {
        return index ? work->merged.items[*index] : NULL;
    }
    *index = (uint32_t)work->merged.count;
    pl_geometry *merged = pl_scratch_record(work->load, 1, sizeof(destination));
    if (!merged || !PL_APPEND(work->load, &work->merged, merged)) {
        return NULL;
    }
    *merged = (pl_geometry){.mesh = work->mesh,
                            .material = geometry->material,
                            .details = details,
                            .topology = geometry->topology,
                            .origins = geometry->origins};
    return merged;
}

/* Of two with one name, the wider serves for both. */
static bool add_customs(merger *work, destination *to, pl_customs customs) {
    for (size_t i = 0; i < customs.count; i++) {
        const plinth_custom_attribute *custom = customs.items[i];
        uint32_t *at = pl_table_place(work->load, &work->custom_places, (uintptr_t)to,
                                      pl_span_of(custom->name));
        if (!at || (*at == PL_NONE && !PL_APPEND(work->load, &to->customs, custom))) {
            return false;
        }
        *at = PL_MIN(*at, (uint32_t)to->customs.count - 1);
        if (to->customs.items[*at]->width < custom->width) {
            to->customs.items[*at] = custom;
        }
    }
    return pl_count_effort(work->load, 16 * (uint64_t)customs.count);
}

static bool place(merger *work, const pl_geometry *from, const plinth_node *node, size_t instance) {
    pl_geometry *to = destination_of(work, from);
    if (!to || (instance == 0 && !add_customs(work, (destination *)to, from->customs)) ||
        !PL_APPEND(work->load, &work->placements,
                   (placement){from, node, instance, to, to->vertex_count, to->index_count})) {
        return false;
    }
    if (from->vertex_count > PL_MOST_VERTICES - to->vertex_count) {
        return pl_fail_too_large(work->load, "vertices", PL_MOST_VERTICES);
    }
    if (from->index_count > PL_MOST_INDICES - to->index_count) {
        return pl_fail_too_large(work->load, "indices", PL_MOST_INDICES);
    }
    to->channels |= from->channels & ~PL_SKIN_CHANNELS;
    to->lod_count = PL_MAX(to->lod_count, from->lod_count);
    to->lost_lods |= from->lost_lods;
    to->vertex_count += from->vertex_count;
    to->index_count += from->index_count;
    work->vertex_count += from->vertex_count;
    return true;
}

static bool find_what_moves(merger *work) {
    const pl_builder *builder = work->builder;
    work->moves = pl_scratch_record(work->load, builder->nodes.count, sizeof(bool));
    work->is_kept = pl_scratch_record(work->load, builder->meshes.count, sizeof(bool));
    if (!work->moves || !work->is_kept) {
        return false;
    }
    for (size_t i = 0; i < builder->tracks.count; i++) {
        const plinth_track *track = builder->tracks.items[i];
        work->moves[track->node->index] |= track->property != PLINTH_PROPERTY_MORPH_WEIGHTS;
    }
    for (size_t i = 0; i < builder->value_tracks.count; i++) {
        const plinth_track *track = builder->value_tracks.items[i];
        if (track->property == PLINTH_PROPERTY_VISIBILITY) {
            work->moves[track->node->index] = true;
        }
    }
    for (size_t i = 0; i < builder->nodes.count; i++) {
        const plinth_node *parent = builder->nodes.items[i]->parent;
        work->moves[i] |= parent && work->moves[parent->index];
    }
    return true;
}

/* Only for a caller who asked to keep all. */
static bool warn_of_loss(const merger *work, const plinth_node *node, const pl_geometry *geometry) {
    const pl_part_details *details = geometry->details;
    bool has_data = node->mesh->extras || node->mesh->extensions ||
                    node->instance_attribute_count > 0 ||
                    (details && (details->extras || details->extensions));
    return !has_data || !work->load->options.keep_all ||
           pl_warn(
               work->load, "dropped-metadata", pl_whole_model(work->load),
               "merging the mesh '%.160s' loses its extras, extensions or instances' attributes",
               node->mesh->name);
}

static bool place_node(merger *work, const pl_geometries *geometries, const pl_mesh_index *by_mesh,
                       plinth_node *node) {
    if (!node->visible || work->moves[node->index] || node->skin || node->mesh->morph_count > 0) {
        work->is_kept[node->mesh->index] = true;
        return true;
    }
    for (uint32_t at = by_mesh->first[node->mesh->index]; at != PL_NONE; at = by_mesh->next[at]) {
        if (!warn_of_loss(work, node, geometries->items[at])) {
            return false;
        }
        for (size_t instance = 0; instance < node->instance_count; instance++) {
            if (!place(work, geometries->items[at], node, instance)) {
                return false;
            }
        }
    }
    node->mesh = NULL;
    return true;
}

static bool place_all(merger *work, const pl_geometries *geometries) {
    pl_mesh_index by_mesh;
    bool placed = find_what_moves(work) &&
                  pl_index_by_mesh(work->load, geometries, work->builder->meshes.count, &by_mesh);
    for (size_t i = 0; placed && i < work->builder->nodes.count; i++) {
        plinth_node *node = work->builder->nodes.items[i];
        placed = !node->mesh || place_node(work, geometries, &by_mesh, node);
    }
    return placed;
}

static bool allocate_merged(const merger *work) {
    for (size_t i = 0; i < work->merged.count && !pl_failed(work->load); i++) {
        pl_geometry *merged = work->merged.items[i];
        const destination *whole = (const destination *)merged;
        if (whole->customs.count > 0) {
            merged->customs =
                (pl_customs){PL_PUBLISH(work->load, &whole->customs), whole->customs.count};
        }
        merged->width = pl_vertex_width(merged->channels);
        merged->vertices =
            pl_allocate(work->load, merged->vertex_count, merged->width * sizeof(float));
        merged->indices = pl_allocate(work->load, merged->index_count, sizeof(uint32_t));
        merged->owns_vertices = merged->owns_indices = true;
    }
    return !pl_failed(work->load);
}

static bool copy_placement(void *context, size_t task, uint32_t worker) {
    (void)worker;
    const merger *work = context;
    const placement *at = &work->placements.items[task];
    pl_geometry copy = *at->to;
    copy.vertices += (size_t)at->first_vertex * copy.width;
    copy.indices += at->first_index;
    copy.vertex_count = at->from->vertex_count;
    copy.index_count = at->from->index_count;
    pl_copy_vertices(at->from, copy.channels, NULL, copy.vertex_count, copy.vertices);
    for (size_t i = 0; i < copy.index_count; i++) {
        copy.indices[i] = at->first_vertex + at->from->indices[i];
    }
    float matrix[16];
    matrix_of(at, matrix);
    return pl_bake_transform(&copy, matrix) ||
           pl_fail(work->load, PLINTH_ERROR_DATA, pl_whole_model(work->load),
                   "a node places its mesh too far out for floats, so it can't be merged");
}

/* ---- Levels of detail. Level n of a merged geometry is that of each member, or its coarsest. --
 */

static pl_lod level_of_member(const pl_geometry *member, uint32_t level) {
    return member->lod_count > 0 ? member->lods[PL_MIN(level, member->lod_count - 1)]
                                 : (pl_lod){member->indices, member->index_count, 0};
}

static bool count_merged_lods(const merger *work) {
    for (size_t i = 0; i < work->merged.count; i++) {
        pl_geometry *merged = work->merged.items[i];
        merged->lods = pl_scratch_record(work->load, merged->lod_count, sizeof(pl_lod));
    }
    for (size_t i = 0; i < work->placements.count && !pl_failed(work->load); i++) {
        const placement *at = &work->placements.items[i];
        for (uint32_t level = 0; level < at->to->lod_count; level++) {
            at->to->lods[level].index_count += level_of_member(at->from, level).index_count;
        }
    }
    return !pl_failed(work->load);
}

/* Leaves them empty. One that saves little gets no room. */
static void allocate_merged_lods(pl_load *load, pl_geometry *merged) {
    for (uint32_t level = 0, before = merged->index_count; level < merged->lod_count; level++) {
        pl_lod *lod = &merged->lods[level];
        if (pl_saves_enough(lod->index_count, before)) {
            lod->indices = pl_allocate(load, lod->index_count, sizeof(uint32_t));
            before = lod->index_count;
        }
        lod->index_count = 0;
    }
}

static void append_to_lod(const placement *at, pl_lod from, pl_lod *to) {
    float matrix[16];
    matrix_of(at, matrix);
    uint32_t *indices = to->indices + to->index_count;
    for (uint32_t i = 0; i < from.index_count; i++) {
        indices[i] = at->first_vertex + from.indices[i];
    }
    if (pl_determinant(matrix) < 0) {
        pl_reverse_triangles(indices, from.index_count);
    }
    to->index_count += from.index_count;
    to->error = fmaxf(to->error, pl_nearest_finite(from.error * pl_greatest_scale(matrix)));
}

static void drop_empty_lods(pl_geometry *merged) {
    uint32_t count = 0;
    for (uint32_t level = 0; level < merged->lod_count; level++) {
        merged->lods[count] = merged->lods[level];
        count += merged->lods[count].index_count > 0;
    }
    merged->lost_lods |= count == 0 && merged->lod_count > 0;
    merged->lod_count = count;
}

static bool merge_lods(const merger *work) {
    if (!count_merged_lods(work)) {
        return false;
    }
    for (size_t i = 0; i < work->merged.count; i++) {
        allocate_merged_lods(work->load, work->merged.items[i]);
    }
    for (size_t i = 0; i < work->placements.count && !pl_failed(work->load); i++) {
        const placement *at = &work->placements.items[i];
        for (uint32_t level = 0; level < at->to->lod_count; level++) {
            if (at->to->lods[level].indices) {
                append_to_lod(at, level_of_member(at->from, level), &at->to->lods[level]);
            }
        }
    }
    for (size_t i = 0; i < work->merged.count; i++) {
        drop_empty_lods(work->merged.items[i]);
    }
    return !pl_failed(work->load);
}

/* ---- The result ---------------------------------------------------------------------------- */

static void drop_other_meshes(const merger *work) {
    pl_builder *builder = work->builder;
    size_t count = 0;
    for (size_t i = 0; i < builder->meshes.count; i++) {
        if (work->is_kept[i]) {
            builder->meshes.items[i]->index = count;
            builder->meshes.items[count++] = builder->meshes.items[i];
        }
    }
    builder->meshes.count = count;
}

static bool adopt_merged(merger *work, pl_geometries *geometries) {
    pl_builder *builder = work->builder;
    bool has_merged = work->merged.count > 0;
    for (size_t i = 0; i < geometries->count; i++) {
        if (!work->is_kept[geometries->items[i]->mesh->index]) {
            pl_release_geometry(work->load, geometries->items[i]);
        } else if (!PL_APPEND(work->load, &work->merged, geometries->items[i])) {
            return false;
        }
    }
    *geometries = work->merged;
    work->is_kept[work->mesh->index] = has_merged;
    drop_other_meshes(work);
    if (!has_merged) {
        return true;
    }
    plinth_node *node = pl_add_node(builder, pl_span_of(work->mesh->name), NULL);
    if (node) {
        node->mesh = work->mesh;
    }
    return node != NULL;
}

bool pl_merge(pl_builder *builder, pl_geometries *geometries) {
    merger work = {.builder = builder, .load = builder->load};
    work.mesh = pl_add_mesh(builder, pl_span_of("merged"));
    pl_place_nodes(builder);
    return work.mesh && place_all(&work, geometries) && allocate_merged(&work) &&
           pl_run_tasks(work.load,
                        pl_worker_count(work.load, work.vertex_count, VERTICES_PER_WORKER),
                        work.placements.count, copy_placement, &work) &&
           merge_lods(&work) && adopt_merged(&work, geometries);
}
