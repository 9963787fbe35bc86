/* The order of the refining steps, and the passes that run them over all parts. */
#include "scene/refine.h"

#include "base/jobs.h"
#include "mesh/custom.h"
#include "mesh/layout/repack.h"
#include "mesh/layout/targets.h"
#include "mesh/normals/morphed.h"
#include "mesh/refine/adjacency.h"
#include "mesh/refine/lods.h"
#include "mesh/refine/meshlets.h"
#include "mesh/refine/optimize.h"
#include "mesh/refine/prune.h"
#include "mesh/refine/simplify.h"
#include "mesh/refine/split.h"
#include "mesh/refine/stored_lods.h"
#include "mesh/refine/tangents/tangents.h"
#include "scene/conventions.h"
#include "scene/merge.h"
#include "scene/rigs.h"
#include "scene/sharing.h"
#include "scene/space.h"

#include <stdlib.h>

#define INDICES_PER_WORKER ((uint64_t)16 << 10)

typedef struct refinement {
    pl_builder *builder;
    pl_load *load;
    pl_geometries geometries;
    pl_space_change placing, mirroring;
} refinement;

/* ---- The steps, in order ------------------------------------------------------------------- */

/* What depends on the mesh's own space and on all of its attributes. */
static bool complete(const refinement *work, pl_geometry *geometry) {
    const plinth_options *options = &work->load->options;
    if (options->weld && !pl_drop_collapsed(work->load, geometry)) {
        return false;
    }
    if (options->flip_v) {
        pl_flip_v(geometry);
    }
    return pl_add_tangents(work->load, geometry) &&
           pl_drop_unwanted_channels(work->load, geometry) &&
           pl_unweld_morphing_facets(work->load, geometry) &&
           pl_settle_stored_lods(work->load, geometry);
}

static bool place(const refinement *work, pl_geometry *geometry) {
    return pl_change_geometry(work->load, &work->placing, geometry);
}

/* What is done to each submesh of a part that had to be split, or else to the whole part. */
static bool finish_submesh(const refinement *work, pl_geometry *submesh, pl_borders borders) {
    pl_load *load = work->load;
    const plinth_options *options = &load->options;
    if ((options->optimize && !pl_optimize_vertices(load, submesh)) ||
        !pl_make_lods(load, submesh, borders) ||
        (options->optimize && !pl_optimize_lods(load, submesh))) {
        return false;
    }
    pl_apply_conventions(options, submesh);
    /* What goes by origins is gathered for the geometry's vertices, which must be the part's. */
    bool needs_corners =
        options->indices == PLINTH_INDICES_NONE && pl_values_of(submesh, PL_ORIGINS);
    return pl_change_geometry(load, &work->mirroring, submesh) && pl_make_meshlets(load, submesh) &&
           (!needs_corners || pl_unweld(load, submesh)) &&
           (!options->adjacency || pl_find_adjacency(load, submesh));
}

static bool finish(const refinement *work, pl_geometry *geometry) {
    pl_load *load = work->load;
    size_t part_count = work->geometries.count + work->builder->sharers.count;
    pl_borders borders = part_count > 1 ? PL_BORDERS_SHARED : PL_BORDERS_FREE;
    if (!pl_simplify(load, geometry, borders) ||
        (load->options.optimize && !pl_optimize_triangles(load, geometry)) ||
        (load->options.indices == PLINTH_INDICES_16 && !pl_split_geometry(load, geometry))) {
        return false;
    }
    for (pl_geometry *submesh = geometry; submesh; submesh = submesh->next_submesh) {
        if (!finish_submesh(work, submesh, geometry->next_submesh ? PL_BORDERS_FIXED : borders)) {
            return false;
        }
    }
    return true;
}

bool pl_wants_refining(const pl_builder *builder) {
    const plinth_options *options = &builder->load->options;
    for (size_t i = 0; i < builder->sources.count; i++) {
        const pl_source *source = builder->sources.items[i];
        if (pl_will_get_tangents(options, source) || source->channels[PL_JOINTS].values ||
            source->channels[PL_ORIGINS].values || source->lod_count > 0) {
            return true;
        }
    }
    for (size_t i = 0; i < builder->meshes.count; i++) {
        if (builder->meshes.items[i]->morph_count > 0) {
            return true;
        }
    }
    return builder->skins.count > 0 || pl_changes_space(options) || options->flip_v ||
           options->clockwise || options->bottom_left_uvs || options->layout ||
           options->indices != PLINTH_INDICES_32 || options->weld || options->optimize ||
           options->merge || options->adjacency || options->simplify > 0 ||
           options->lod_count > 0 || options->absolute_indices || options->meshlets;
}

/* ---- Running them -------------------------------------------------------------------------- */

typedef bool step_fn(const refinement *work, pl_geometry *geometry);

typedef struct pass {
    const refinement *work;
    step_fn *step;
    pl_geometry **order;
} pass;

static int compare_sizes(const void *first, const void *second) {
    uint32_t a = (*(pl_geometry *const *)first)->index_count;
    uint32_t b = (*(pl_geometry *const *)second)->index_count;
    return (a < b) - (a > b);
}

static bool run_step(void *context, size_t task, uint32_t worker) {
    (void)worker;
    const pass *running = context;
    return running->step(running->work, running->order[task]);
}

/* The largest go first, so that the threads finish together. */
static bool run_pass(const refinement *work, step_fn *step) {
    size_t count = work->geometries.count;
    pass running = {work, step, pl_allocate(work->load, count, sizeof(void *))};
    if (!running.order) {
        return false;
    }
    uint64_t index_count = 0;
    for (size_t i = 0; i < count; i++) {
        running.order[i] = work->geometries.items[i];
        index_count += running.order[i]->index_count;
    }
    qsort(running.order, count, sizeof(void *), compare_sizes);
    uint32_t workers = pl_worker_count(work->load, index_count, INDICES_PER_WORKER);
    bool done = pl_run_tasks(work->load, workers, count, run_step, &running);
    pl_release(work->load, running.order);
    return done;
}

static pl_geometry geometry_of(const pl_builder *builder, pl_mesh_part welded) {
    const plinth_part *part = welded.part;
    const plinth_buffers *buffers = part->buffers;
    pl_geometry geometry = {.mesh = welded.mesh,
                            .material = part->material,
                            .details = welded.details,
                            .topology = part->topology,
                            .source = welded.source,
                            .origins = &builder->origins,
                            .order = welded.order,
                            .customs = {part->custom_attributes, part->custom_attribute_count},
                            .width = (uint32_t)(buffers->vertex_stride / sizeof(float)),
                            .indices = (uint32_t *)buffers->indices + part->first_index,
                            .vertex_count = part->vertex_count,
                            .index_count = part->index_count};
    geometry.vertices = (float *)buffers->vertices + (size_t)part->base_vertex * geometry.width;
    for (size_t i = 0; i < buffers->attribute_count; i++) {
        const plinth_attribute *attribute = buffers->attributes[i];
        geometry.channels |= PL_CHANNEL_BIT(pl_find_channel(attribute->semantic, attribute->set));
    }
    geometry.made_channels = welded.source->lacked_normals ? PL_CHANNEL_BIT(PL_NORMALS) : 0;
    return geometry;
}

static bool list_geometries(refinement *work) {
    size_t count = work->builder->parts.count;
    pl_geometry *geometries = pl_allocate(work->load, count, sizeof *geometries);
    if (!geometries || !PL_RESERVE(work->load, &work->geometries, count)) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        pl_mesh_part welded = work->builder->parts.items[i];
        geometries[i] = geometry_of(work->builder, welded);
        if (!pl_take_stored_lods(work->load, welded.part, &geometries[i])) {
            return false;
        }
        work->geometries.items[work->geometries.count++] = &geometries[i];
    }
    return true;
}

static bool pack_submeshes(const refinement *work, plinth_scene *scene) {
    pl_builder *builder = work->builder;
    pl_geometries submeshes = {0};
    builder->parts.count = 0;
    for (size_t i = 0; i < work->geometries.count; i++) {
        for (pl_geometry *submesh = work->geometries.items[i]; submesh;
             submesh = submesh->next_submesh) {
            if (!PL_APPEND(work->load, &submeshes, submesh) ||
                !PL_APPEND(work->load, &builder->parts,
                           (pl_mesh_part){.mesh = submesh->mesh,
                                          .geometry = submesh,
                                          .details = work->geometries.items[i]->details,
                                          .whole = i})) {
                return false;
            }
        }
    }
    bool done = pl_repack(work->load, &submeshes, scene);
    for (size_t i = 0; done && i < submeshes.count; i++) {
        builder->parts.items[i].part = submeshes.items[i]->part;
        done = pl_gather_customs(work->load, submeshes.items[i]) &&
               pl_gather_source_indices(work->load, submeshes.items[i]);
    }
    for (size_t i = 0; i < builder->sources.count; i++) {
        pl_apply_morph_conventions(&work->load->options, builder->sources.items[i]);
    }
    return done && pl_gather_morphs(work->load, &submeshes);
}

/* These steps change the nodes, by what every mesh holds. */
static bool settle_nodes(refinement *work) {
    pl_geometries all = {0};
    return pl_list_with_sharers(work->builder, &work->geometries, &all) &&
           pl_check_skins(work->builder, &all) &&
           pl_place_scene(work->builder, &all, &work->placing);
}

static uint64_t count_triangles(const refinement *work) {
    pl_geometries all = {0};
    pl_list_with_sharers(work->builder, &work->geometries, &all);
    uint64_t count = pl_count_triangles(&all);
    pl_release(work->load, (void *)all.items);
    return count;
}

bool pl_refine(pl_builder *builder, plinth_scene *scene) {
    pl_load *load = builder->load;
    refinement work = {.builder = builder, .load = load};
    pl_begin_stage(load, 0.8F, 0.86F);
    if (!list_geometries(&work) || !run_pass(&work, complete) || !settle_nodes(&work)) {
        return false;
    }
    pl_begin_stage(load, 0.86F, 0.86F);
    if ((work.placing.scale != 0 && !run_pass(&work, place)) ||
        (load->options.merge && !pl_merge(builder, &work.geometries)) ||
        !pl_mirror_scene(builder, &work.mirroring)) {
        return false;
    }
    if (!pl_change_position_lists(builder, &work.placing) ||
        !pl_change_position_lists(builder, &work.mirroring)) {
        return false;
    }
    pl_begin_stage(load, 0.86F, 0.96F);
    uint64_t triangles = count_triangles(&work);
    if (!run_pass(&work, finish) ||
        !pl_review_simplifying(load, triangles, count_triangles(&work)) ||
        !pl_review_stored_lods(load, &work.geometries)) {
        return false;
    }
    pl_begin_stage(load, 0.96F, 1);
    return pack_submeshes(&work, scene);
}
