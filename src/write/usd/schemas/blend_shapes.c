/* A BlendShape lists the points that it moves, with an offset for each and one for its normal. */
#include "write/usd/schemas/blend_shapes.h"

#include "write/usd/schemas/rigs.h"

void pl_usdz_name_blend_shapes(pl_usdz_stage *stage, const plinth_node *node) {
    pl_usdz_rig *rig = pl_usdz_rig_of(stage, node);
    pl_table *taken = &rig->taken_shape_names;
    (void)PL_APPEND(stage->load, &rig->morphing_nodes, node);
    for (size_t i = 0; i < node->mesh->morph_count; i++) {
        const char *wanted = node->mesh->morph_names[i];
        pl_usdz_name name = pl_usdz_make_name(stage->load, taken, 0, wanted, "BlendShape");
        uint32_t token =
            pl_usdc_token_index(stage->file, pl_usdz_make_label(stage->load, taken, wanted, &name));
        (void)PL_APPEND(stage->load, &rig->shape_names, token);
    }
}

/* Each array has room for all of a shape's points. */
typedef struct offsets {
    float (*of_points)[3], (*of_normals)[3];
    uint32_t *points;
    size_t count;
    bool has_normals;
} offsets;

static void spread(const plinth_deltas *deltas, float (*out)[3]) {
    for (size_t i = 0; i < deltas->count; i++) {
        memcpy(out[deltas->vertices ? deltas->vertices[i] : i], deltas->values + 3 * i,
               sizeof *out);
    }
}

static void gather_offsets(pl_load *load, const pl_usdz_shape *shape, size_t target, offsets *all) {
    memset(all->of_points, 0, shape->point_count * sizeof *all->of_points);
    memset(all->of_normals, 0, shape->point_count * sizeof *all->of_normals);
    all->has_normals = false;
    for (size_t i = 0, first = 0; i < shape->part_count; first += shape->parts[i++]->vertex_count) {
        const plinth_morph *morph = shape->parts[i]->morphs[target];
        for (size_t k = 0; k < morph->deltas_count; k++) {
            const plinth_deltas *deltas = morph->deltas[k];
            all->has_normals |= deltas->semantic == PLINTH_NORMAL;
            if (deltas->semantic == PLINTH_POSITION || deltas->semantic == PLINTH_NORMAL) {
                spread(deltas,
                       (deltas->semantic == PLINTH_NORMAL ? all->of_normals : all->of_points) +
                           first);
            } else if (deltas->semantic != PLINTH_TANGENT) {
                pl_warn(load, "attribute-left-out", pl_whole_model(load),
                        "morph targets no longer change %ss: USDZ has no place for that",
                        plinth_semantic_name(deltas->semantic));
            }
        }
    }
}

/* An empty list of points would mean all of them, so one always stays. */
static void drop_still_points(size_t point_count, offsets *all) {
    static const float zero[3] = {0};
    all->count = 0;
    all->points[0] = 0;
    for (size_t i = 0; i < point_count; i++) {
        if (!pl_floats_equal(all->of_points[i], zero, 3) ||
            !pl_floats_equal(all->of_normals[i], zero, 3)) {
            memmove(all->of_points[all->count], all->of_points[i], sizeof zero);
            memmove(all->of_normals[all->count], all->of_normals[i], sizeof zero);
            all->points[all->count++] = (uint32_t)i;
        }
    }
    all->count = PL_MAX(all->count, 1);
}

static void write_offsets(pl_usdz_stage *stage, uint32_t prim, const offsets *all) {
    pl_usdz_set_uniform(stage, prim, "int[]", "pointIndices",
                        pl_usdc_array(stage->file, PL_CRATE_INT, all->points, all->count));
    pl_usdz_set_uniform(stage, prim, "vector3f[]", "offsets",
                        pl_usdc_array(stage->file, PL_CRATE_VEC3F, all->of_points, all->count));
    if (all->has_normals) {
        pl_usdz_set_uniform(
            stage, prim, "vector3f[]", "normalOffsets",
            pl_usdc_array(stage->file, PL_CRATE_VEC3F, all->of_normals, all->count));
    }
}

void pl_usdz_write_blend_shapes(pl_usdz_stage *stage, uint32_t prim, const pl_usdz_shape *shape,
                                const plinth_node *node) {
    pl_load *load = stage->load;
    const pl_usdc_indices *names = &pl_usdz_rig_of(stage, node)->shape_names;
    size_t count = node->mesh->morph_count;
    uint32_t *targets = pl_scratch_record(load, count, sizeof *targets);
    offsets all = {0};
    all.of_points = pl_allocate(load, shape->point_count, sizeof *all.of_points);
    all.of_normals = pl_allocate(load, shape->point_count, sizeof *all.of_normals);
    all.points = pl_allocate(load, shape->point_count, sizeof *all.points);
    for (size_t i = 0; i < count && pl_progress(load, 0, 1); i++) {
        gather_offsets(load, shape, i, &all);
        drop_still_points(shape->point_count, &all);
        targets[i] = pl_usdz_add_prim(stage, prim, "BlendShape", node->mesh->morph_names[i]);
        write_offsets(stage, targets[i], &all);
    }
    if (pl_failed(load)) {
        return;
    }
    pl_usdz_set_uniform(
        stage, prim, "token[]", "skel:blendShapes",
        pl_usdc_array(stage->file, PL_CRATE_TOKEN, names->items + names->count - count, count));
    pl_usdz_relate(stage, prim, "skel:blendShapeTargets", targets, count);
    pl_release(load, all.of_points);
    pl_release(load, all.of_normals);
    pl_release(load, all.points);
}
