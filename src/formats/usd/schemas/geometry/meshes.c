/* Gprims whose values are the very same ones in a layer share a mesh, whether they are instances or
 * only refer to one file. If just their materials differ, they share its vertices. */
#include "formats/usd/schemas/geometry/meshes.h"

#include "base/math/bounds.h"
#include "formats/usd/schemas/geometry/faces.h"
#include "formats/usd/schemas/geometry/sources.h"
#include "formats/usd/schemas/motion/morphs.h"
#include "scene/sharing.h"

#define POINTS_MEASURED 64

typedef struct geometry {
    plinth_mesh *mesh;          /* NULL if it has no faces */
    size_t first_part;          /* in the builder's list */
    PL_ARRAY(uint32_t) subsets; /* of each part */
    const pl_usd_morphs *morphs;
    bool has_joints;
    plinth_bounds bounds;
} geometry;

static void key_geometry(pl_usd *usd, const pl_usd_gprim *gprim) {
    const pl_usd_attribute *const attributes[] = {&gprim->points, &gprim->sizes, &gprim->indices,
                                                  &gprim->holes};
    pl_usd_begin_key(usd, PL_USD_GEOMETRY_RESULT);
    pl_usd_key_address(usd, gprim->prim->type);
    pl_usd_key_number(usd, (uint64_t)gprim->skinning.joint_count << 2 |
                               (unsigned)gprim->is_left_handed << 1 | gprim->is_subdivided);
    for (size_t i = 0; i < PL_COUNT_OF(attributes); i++) {
        pl_usd_key_attribute(usd, attributes[i]);
    }
    for (size_t i = 0; i < PL_USD_PRIMVAR_COUNT; i++) {
        pl_usd_key_primvar(usd, &gprim->primvars[i]);
    }
    pl_usd_key_primvar(usd, &gprim->skinning.indices);
    pl_usd_key_primvar(usd, &gprim->skinning.weights);
    pl_usd_key_number(usd, gprim->subsets.count);
    for (size_t i = 0; i < gprim->subsets.count; i++) {
        const pl_usd_subset *subset = &gprim->subsets.items[i];
        pl_usd_key_attribute(usd, &subset->faces);
        pl_usd_key_number(usd, (uint64_t)subset->part << 33 | (uint64_t)subset->has_colors << 32 |
                                   pl_sharing_class(subset->material));
    }
    /* These depend on more attributes than are worth listing. */
    if (gprim->kind >= PL_USD_CURVES || gprim->may_morph) {
        pl_usd_key_prim(usd, gprim->prim);
    }
}

/* ---- New geometry -------------------------------------------------------------------------- */

static bool add_deformers(pl_usd *usd, const pl_usd_gprim *gprim, const pl_usd_outline *outline,
                          pl_source *source, geometry *made) {
    made->has_joints = gprim->skinning.joint_count > 0;
    if (outline->items[0] && (made->has_joints || gprim->may_morph)) {
        made->has_joints = false;
        return PL_USD_WARN(usd, "unsupported-animation", gprim->prim,
                           "curves that aren't linear are not deformed");
    }
    if (gprim->may_morph) {
        made->morphs = pl_usd_read_morphs(usd, gprim->prim, &gprim->points,
                                          &gprim->primvars[PL_USD_NORMALS].values, source);
    }
    return !pl_failed(usd->load) &&
           (!made->has_joints ||
            pl_usd_read_influences(usd, gprim->prim, &gprim->skinning, source));
}

static plinth_mesh *add_mesh(pl_usd *usd, const pl_usd_gprim *gprim, const geometry *of) {
    return PL_APPEND(usd->load, &usd->mesh_bounds, &of->bounds)
               ? pl_add_mesh(usd->builder, pl_usd_name_of(usd, gprim->prim))
               : NULL;
}

/* Only a subset that has faces becomes a part. */
static bool add_parts(pl_usd *usd, const pl_usd_gprim *gprim, plinth_topology topology,
                      pl_source *source, geometry *made) {
    uint32_t *parts = pl_allocate_zeroed(usd->load, gprim->subsets.count, sizeof *parts);
    for (size_t i = 0; parts && i < source->runs.count; i++) {
        parts[source->runs.items[i].part] = 1;
    }
    made->first_part = usd->builder->parts.count;
    for (uint32_t i = 0; parts && i < gprim->subsets.count; i++) {
        const plinth_material *material =
            parts[i] ? pl_usd_use_material(usd, gprim->subsets.items[i].material) : NULL;
        if (material && PL_APPEND(usd->load, &made->subsets, i)) {
            parts[i] = pl_add_part(usd->builder, source, made->mesh, material, topology);
        }
    }
    for (size_t i = 0; parts && i < source->runs.count; i++) {
        source->runs.items[i].part = parts[source->runs.items[i].part];
    }
    pl_release(usd->load, parts);
    return !pl_failed(usd->load);
}

static bool has_own_indices(const pl_source *source) {
    bool has_any = false;
    for (pl_channel_id id = PL_POSITIONS + 1; id < PL_JOINTS; id++) {
        has_any |= source->channels[id].indices != NULL;
    }
    return has_any;
}

static bool add_source(pl_usd *usd, const pl_usd_gprim *gprim, const pl_usd_outline *outline,
                       pl_source *draft, geometry *made) {
    const pl_channel *positions = &draft->channels[PL_POSITIONS];
    made->bounds = pl_empty_bounds();
    for (size_t i = 0; i < draft->corner_count; i += draft->corner_count / POINTS_MEASURED + 1) {
        pl_include_point(&made->bounds, positions->values + 3 * (size_t)positions->indices[i]);
    }
    pl_source *source = pl_add_source(usd->builder);
    made->mesh = source ? add_mesh(usd, gprim, made) : NULL;
    if (!made->mesh) {
        return false;
    }
    *source = *draft;
    source->has_smoothing_groups = true;
    if (!add_parts(usd, gprim, outline->topology, source, made) ||
        !add_deformers(usd, gprim, outline, source, made)) {
        return false;
    }
    if (made->morphs) {
        pl_usd_name_morphs(made->morphs, made->mesh);
    }
    if (gprim->is_left_handed) {
        pl_reverse_faces(source);
    }
    return !has_own_indices(source) || PL_APPEND(usd->load, &usd->repeating_sources, source);
}

static geometry *read_geometry(pl_usd *usd, const pl_usd_gprim *gprim) {
    geometry *made = pl_scratch_record(usd->load, 1, sizeof *made);
    pl_usd_outline outline;
    pl_source draft = {0};
    if (!made || !pl_usd_read_source(usd, gprim, &outline, &draft) ||
        !pl_usd_add_faces(usd, gprim, &outline, &draft) ||
        (draft.runs.count > 0 && !add_source(usd, gprim, &outline, &draft, made))) {
        return NULL;
    }
    for (pl_channel_id id = 0; draft.runs.count == 0 && id < PL_JOINTS; id++) {
        pl_release_channel(usd->load, &draft.channels[id]);
    }
    pl_release(usd->load, outline.sizes.block);
    pl_release(usd->load, outline.items[0]);
    pl_release(usd->load, outline.items[1]);
    return made;
}

/* ---- Sharing ------------------------------------------------------------------------------- */

static geometry *recolor(pl_usd *usd, const pl_usd_gprim *gprim, const geometry *original) {
    geometry *copy = pl_scratch_record(usd->load, 1, sizeof *copy);
    if (!copy) {
        return NULL;
    }
    *copy = *original;
    copy->mesh = original->mesh ? add_mesh(usd, gprim, copy) : NULL;
    for (size_t i = 0; copy->mesh && i < original->subsets.count; i++) {
        const plinth_material *material =
            pl_usd_use_material(usd, gprim->subsets.items[original->subsets.items[i]].material);
        if (!material ||
            !pl_share_part(usd->builder, original->first_part + i, copy->mesh, material, NULL)) {
            return NULL;
        }
    }
    return pl_failed(usd->load) ? NULL : copy;
}

static const geometry *find_geometry(pl_usd *usd, const pl_usd_gprim *gprim) {
    key_geometry(usd, gprim);
    uint32_t of_shape = pl_usd_find_result(usd);
    pl_usd_begin_key(usd, PL_USD_MESH_RESULT);
    pl_usd_key_number(usd, of_shape);
    for (size_t i = 0; i < gprim->subsets.count; i++) {
        pl_usd_key_address(usd, gprim->subsets.items[i].material);
    }
    uint32_t of_mesh = pl_usd_find_result(usd);
    if (of_mesh == PL_NONE || usd->results.items[of_mesh]) {
        return of_mesh == PL_NONE ? NULL : usd->results.items[of_mesh];
    }
    const geometry *original = usd->results.items[of_shape];
    bool shares = original && !original->morphs && pl_may_share_parts(usd->builder);
    geometry *made = shares ? recolor(usd, gprim, original) : read_geometry(usd, gprim);
    usd->results.items[of_shape] = original ? (void *)original : made;
    return usd->results.items[of_mesh] = made;
}

bool pl_usd_add_gprim(pl_usd *usd, pl_usd_prim *prim, plinth_node *node) {
    pl_usd_gprim gprim;
    const geometry *found =
        pl_usd_describe_gprim(usd, prim, &gprim) ? find_geometry(usd, &gprim) : NULL;
    if (!found) {
        return false;
    }
    pl_release(usd->load, gprim.subsets.items);
    node->mesh = found->mesh;
    const pl_usd_skeleton *skeleton = gprim.skinning.skeleton;
    return (!found->morphs ||
            pl_usd_weigh_morphs(usd, found->morphs, skeleton ? skeleton->clip : NULL, node)) &&
           (!found->has_joints || pl_usd_await_skin(usd, &gprim.skinning, node));
}
