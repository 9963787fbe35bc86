/* Joins a mesh's parts into shapes, and reads their vertices back from the buffers, whatever their
 * layout. Each vertex is one of USD's points, so every primvar has a value for each point. */
#include "write/usd/schemas/meshes.h"

#include "base/math/bounds.h"
#include "scene/corners.h"
#include "write/usd/schemas/blend_shapes.h"
#include "write/usd/schemas/materials.h"
#include "write/usd/schemas/skeletons.h"

#include <stdlib.h>

/* A point has no size in plinth, and is a metre wide in USD unless it says otherwise. */
#define POINT_WIDTH 0.002 /* of its cloud's diagonal */

/* ---- Shapes -------------------------------------------------------------------------------- */

/* Parts can be one Mesh if these are equal. */
static uint64_t shape_key(const plinth_part *part) {
    return (uint64_t)part->buffers->index << 3 | part->topology << 1 | part->material->double_sided;
}

/* Of places in the mesh's list, which settle ties. */
static int compare_parts(const void *first, const void *second) {
    const plinth_part *const *a = *(const plinth_part *const *const *)first;
    const plinth_part *const *b = *(const plinth_part *const *const *)second;
    return shape_key(*a) != shape_key(*b) ? PL_COMPARE(shape_key(*a), shape_key(*b))
                                          : PL_COMPARE(a, b);
}

/* Points have no subsets, so each of their parts is a shape. */
static void find_shapes(pl_load *load, const plinth_mesh *mesh, pl_usdz_shapes *shapes) {
    const plinth_part *const **places = pl_scratch_record(load, mesh->part_count, sizeof(void *));
    const plinth_part **parts = pl_scratch_record(load, mesh->part_count, sizeof(void *));
    if (!places || !parts) {
        return;
    }
    for (size_t i = 0; i < mesh->part_count; i++) {
        places[i] = &mesh->parts[i];
    }
    qsort((void *)places, mesh->part_count, sizeof(void *), compare_parts);
    for (size_t i = 0; i < mesh->part_count; i++) {
        const plinth_part *part = parts[i] = *places[i];
        bool has_faces = part->topology == PLINTH_TRIANGLES;
        bool joins = has_faces && i > 0 && shape_key(parts[i - 1]) == shape_key(part);
        const pl_usdz_shape shape = {.type = has_faces ? "Mesh" : "Points", .parts = parts + i};
        if (part->topology == PLINTH_LINES) {
            pl_warn(load, "lines-left-out", pl_whole_model(load),
                    "the lines of '%.160s' are left out: USDZ for phones has no curves",
                    mesh->name);
        } else if (!pl_failed(load) && (joins || PL_APPEND(load, shapes, shape))) {
            PL_LAST(shapes).part_count++;
            PL_LAST(shapes).point_count += part->vertex_count;
            PL_LAST(shapes).corner_count += has_faces ? pl_part_corner_count(part) : 0;
        }
    }
}

bool pl_usdz_plan_meshes(pl_usdz_stage *stage) {
    for (size_t i = 0; i < stage->scene->node_count && !pl_failed(stage->load); i++) {
        const plinth_node *node = stage->scene->nodes[i];
        if (!node->in_scene || !node->mesh) {
            continue;
        }
        pl_usdz_mesh *own = &stage->meshes[node->mesh->index];
        if (!own->is_placed) {
            find_shapes(stage->load, node->mesh, &own->shapes);
        }
        own->is_placed = true;
        own->rigid_uses += pl_usdz_rig_of(stage, node) ? 0 : node->instance_count;
    }
    return !pl_failed(stage->load);
}

/* ---- Vertices ------------------------------------------------------------------------------ */

typedef struct shape_writer {
    pl_usdz_stage *stage;
    uint32_t prim;
    const pl_usdz_shape *shape;
    const plinth_buffers *buffers;
    float *values;         /* room for four at each point */
    pl_usdz_paint *paints; /* for each part */
} shape_writer;

/* False if the shape lacks the attribute. */
static bool gather(const shape_writer *work, plinth_semantic semantic, uint32_t set, size_t width,
                   float *out) {
    if (!plinth_find_attribute(work->buffers, semantic, set)) {
        return false;
    }
    for (size_t i = 0; i < work->shape->part_count; i++) {
        const plinth_part *part = work->shape->parts[i];
        plinth_read_attribute(work->buffers, semantic, set, part->first_vertex, part->vertex_count,
                              width, out);
        out += width * part->vertex_count;
    }
    return true;
}

static void interpolate(pl_usdz_stage *stage, uint32_t attribute, const char *how) {
    pl_usdc_add_field(&stage->layer, attribute, "interpolation", pl_usdc_token(stage->file, how));
}

static uint32_t write_primvar(const shape_writer *work, const char *type, const char *name,
                              pl_crate_type encoding, const void *items, size_t per_point) {
    pl_usdz_stage *stage = work->stage;
    uint32_t attribute = pl_usdz_set(
        stage, work->prim, type, name,
        pl_usdc_array(stage->file, encoding, items, per_point * work->shape->point_count));
    interpolate(stage, attribute, "vertex");
    return attribute;
}

static void write_width(const shape_writer *work, plinth_bounds *extent) {
    double size = pl_length(pl_minus(pl_bounds_corner(extent, 7), pl_bounds_corner(extent, 0)));
    const float width = (float)(POINT_WIDTH * (size > 0 ? size : 1));
    interpolate(work->stage,
                pl_usdz_set(work->stage, work->prim, "float[]", "widths",
                            pl_usdc_array(work->stage->file, PL_CRATE_FLOAT, &width, 1)),
                "constant");
    for (size_t axis = 0; axis < 3; axis++) {
        extent->min[axis] -= width / 2;
        extent->max[axis] += width / 2;
    }
}

static void write_points(const shape_writer *work) {
    pl_usdz_stage *stage = work->stage;
    plinth_bounds extent = pl_empty_bounds();
    gather(work, PLINTH_POSITION, 0, 3, work->values);
    for (size_t i = 0; i < work->shape->point_count; i++) {
        pl_include_point(&extent, work->values + 3 * i);
    }
    pl_usdz_set(stage, work->prim, "point3f[]", "points",
                pl_usdc_array(stage->file, PL_CRATE_VEC3F, work->values, work->shape->point_count));
    if (work->shape->corner_count == 0) {
        write_width(work, &extent);
    }
    pl_usdz_set(stage, work->prim, "float3[]", "extent",
                pl_usdc_array(stage->file, PL_CRATE_VEC3F, &extent, 2));
    if (gather(work, PLINTH_NORMAL, 0, 3, work->values)) {
        write_primvar(work, "normal3f[]", "normals", PL_CRATE_VEC3F, work->values, 1);
    }
}

/* In USD, v rises toward the top of an image. */
static void write_uvs(const shape_writer *work, uint32_t set) {
    gather(work, PLINTH_UV, set, 2, work->values);
    for (size_t i = 0; i < work->shape->point_count; i++) {
        work->values[2 * i + 1] = 1 - work->values[2 * i + 1];
    }
    write_primvar(work, "texCoord2f[]", pl_usdz_name_uvs("primvars:", set).text, PL_CRATE_VEC2F,
                  work->values, 1);
}

static void write_colors(const shape_writer *work) {
    float(*colors)[4] = (float(*)[4])work->values;
    size_t count = work->shape->point_count;
    float *alphas = gather(work, PLINTH_COLOR, 0, 4, work->values)
                        ? pl_allocate(work->stage->load, count, sizeof *alphas)
                        : NULL;
    if (!alphas) {
        return;
    }
    bool has_alphas = false;
    for (size_t i = 0, first = 0; i < work->shape->part_count; i++) {
        const plinth_part *part = work->shape->parts[i];
        work->paints[i] = pl_usdz_tint_colors(work->stage, part, colors + first);
        has_alphas |= work->paints[i].has_alphas;
        first += part->vertex_count;
    }
    for (size_t i = 0; i < count; i++) {
        alphas[i] = colors[i][3];
        memmove(work->values + 3 * i, colors[i], sizeof(float[3]));
    }
    write_primvar(work, "color3f[]", "primvars:displayColor", PL_CRATE_VEC3F, work->values, 1);
    if (has_alphas) {
        write_primvar(work, "float[]", "primvars:displayOpacity", PL_CRATE_FLOAT, alphas, 1);
    }
    pl_release(work->stage->load, alphas);
}

/* ---- Skinning ------------------------------------------------------------------------------ */

/* The most joints that move one point. The heaviest come first. */
static size_t count_influences(const shape_writer *work) {
    size_t count = 1;
    for (uint32_t set = 0; gather(work, PLINTH_WEIGHTS, set, 4, work->values); set++) {
        for (size_t i = 0; i < 4 * work->shape->point_count; i++) {
            count = work->values[i] != 0 ? PL_MAX(count, 4 * (size_t)set + i % 4 + 1) : count;
        }
    }
    return count;
}

/* Gives each point `width` joints or weights in a row, from the sets of four that it has. */
static void gather_influences(const shape_writer *work, plinth_semantic semantic, size_t width,
                              float *out) {
    for (size_t first = 0;
         first < width && gather(work, semantic, (uint32_t)first / 4, 4, work->values);
         first += 4) {
        for (size_t i = 0; i < work->shape->point_count; i++) {
            memcpy(out + i * width + first, work->values + 4 * i,
                   PL_MIN(width - first, 4) * sizeof(float));
        }
    }
}

static void write_influences(const shape_writer *work, const plinth_skin *skin) {
    pl_usdz_stage *stage = work->stage;
    const pl_usdz_skin *bound = &stage->skins[skin->index];
    size_t width = count_influences(work), count = work->shape->point_count;
    float *floats = pl_allocate_zeroed(stage->load, count, width * sizeof *floats);
    uint32_t *joints = pl_allocate(stage->load, count, width * sizeof *joints);
    if (!floats || !joints) {
        return;
    }
    gather_influences(work, PLINTH_JOINTS, width, floats);
    for (size_t i = 0; i < count * width; i++) {
        joints[i] = bound->joints[(size_t)floats[i]];
    }
    gather_influences(work, PLINTH_WEIGHTS, width, floats);
    const pl_usdc_value size = pl_usdc_inlined(PL_CRATE_INT, (uint32_t)width);
    uint32_t primvar =
        write_primvar(work, "int[]", "primvars:skel:jointIndices", PL_CRATE_INT, joints, width);
    pl_usdc_add_field(&stage->layer, primvar, "elementSize", size);
    primvar =
        write_primvar(work, "float[]", "primvars:skel:jointWeights", PL_CRATE_FLOAT, floats, width);
    pl_usdc_add_field(&stage->layer, primvar, "elementSize", size);
    double mesh_bind[16];
    pl_usdz_store_affine(&bound->mesh_bind, mesh_bind);
    pl_usdz_set(stage, work->prim, "matrix4d", "primvars:skel:geomBindTransform",
                pl_usdc_item(stage->file, PL_CRATE_MATRIX4D, mesh_bind));
    pl_release(stage->load, floats);
    pl_release(stage->load, joints);
}

/* ---- Faces and materials ------------------------------------------------------------------- */

/* `numbers` has room for one at each corner. */
static void write_faces(const shape_writer *work, uint32_t *numbers) {
    pl_usdz_stage *stage = work->stage;
    size_t count = 0;
    for (size_t i = 0, first = 0; i < work->shape->part_count; i++) {
        const plinth_part *part = work->shape->parts[i];
        for (size_t corner = 0; corner < pl_part_corner_count(part); corner++) {
            numbers[count++] = (uint32_t)(first + pl_corner_vertex(part, corner));
        }
        first += part->vertex_count;
    }
    pl_usdz_set(stage, work->prim, "int[]", "faceVertexIndices",
                pl_usdc_array(stage->file, PL_CRATE_INT, numbers, count));
    for (size_t i = 0; i < count / 3; i++) {
        numbers[i] = 3;
    }
    pl_usdz_set(stage, work->prim, "int[]", "faceVertexCounts",
                pl_usdc_array(stage->file, PL_CRATE_INT, numbers, count / 3));
    pl_usdz_set_uniform(stage, work->prim, "token", "subdivisionScheme",
                        pl_usdc_token(stage->file, "none"));
    if (work->shape->parts[0]->material->double_sided) {
        pl_usdz_set_uniform(stage, work->prim, "bool", "doubleSided",
                            pl_usdc_inlined(PL_CRATE_BOOL, 1));
    }
}

static void bind_material(const shape_writer *work, uint32_t prim, size_t part) {
    uint32_t material =
        pl_usdz_material_for(work->stage, work->shape->parts[part], work->paints[part]);
    pl_usdz_relate(work->stage, prim, "material:binding", &material, 1);
}

static void write_subsets(const shape_writer *work, uint32_t *numbers) {
    pl_usdz_stage *stage = work->stage;
    pl_usdz_set_uniform(stage, work->prim, "token", "subsetFamily:materialBind:familyType",
                        pl_usdc_token(stage->file, "partition"));
    uint32_t face = 0;
    for (size_t i = 0; i < work->shape->part_count && !pl_failed(stage->load); i++) {
        const plinth_part *part = work->shape->parts[i];
        size_t count = pl_part_corner_count(part) / 3;
        for (size_t k = 0; k < count; k++) {
            numbers[k] = face++;
        }
        uint32_t subset = pl_usdz_add_prim(stage, work->prim, "GeomSubset", part->material->name);
        pl_usdz_apply(stage, subset, (const char *[]){"MaterialBindingAPI"}, 1);
        pl_usdz_set_uniform(stage, subset, "token", "elementType",
                            pl_usdc_token(stage->file, "face"));
        pl_usdz_set_uniform(stage, subset, "token", "familyName",
                            pl_usdc_token(stage->file, "materialBind"));
        pl_usdz_set(stage, subset, "int[]", "indices",
                    pl_usdc_array(stage->file, PL_CRATE_INT, numbers, count));
        bind_material(work, subset, i);
    }
}

void pl_usdz_write_shape(pl_usdz_stage *stage, uint32_t prim, const pl_usdz_shape *shape,
                         const plinth_node *node) {
    pl_load *load = stage->load;
    pl_usdz_rig *rig = node ? pl_usdz_rig_of(stage, node) : NULL;
    shape_writer work = {stage, prim, shape, .buffers = shape->parts[0]->buffers};
    work.values = pl_allocate(load, shape->point_count, sizeof(float[4]));
    work.paints = pl_allocate_zeroed(load, shape->part_count, sizeof *work.paints);
    uint32_t *numbers = pl_allocate(load, shape->corner_count, sizeof *numbers);
    if (!pl_progress(load, 0, 1)) {
        return;
    }
    pl_usdz_apply(stage, prim, (const char *[]){"MaterialBindingAPI", "SkelBindingAPI"},
                  rig ? 2 : 1);
    write_points(&work);
    for (size_t i = 0; i < work.buffers->attribute_count; i++) {
        if (work.buffers->attributes[i]->semantic == PLINTH_UV) {
            write_uvs(&work, work.buffers->attributes[i]->set);
        }
    }
    write_colors(&work);
    if (shape->corner_count > 0) {
        write_faces(&work, numbers);
    }
    if (shape->part_count > 1) {
        write_subsets(&work, numbers);
    } else {
        bind_material(&work, prim, 0);
    }
    if (rig && PL_APPEND(load, &rig->bound_prims, prim) && node->skin) {
        write_influences(&work, node->skin);
    }
    if (rig && node->mesh->morph_count > 0) {
        pl_usdz_write_blend_shapes(stage, prim, shape, node);
    }
    pl_release(load, work.values);
    pl_release(load, work.paints);
    pl_release(load, numbers);
}
