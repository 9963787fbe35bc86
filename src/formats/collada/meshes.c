/* Makes one mesh for each choice of geometries and materials. A geometry that several meshes have
 * is in the buffers once, and the later meshes share its parts. */
#include "formats/collada/meshes.h"

#include "base/limits.h"
#include "formats/collada/materials/materials.h"
#include "formats/collada/morphs.h"
#include "formats/collada/skins.h"
#include "mesh/repeats.h"
#include "scene/sharing.h"

typedef struct mesh_maker {
    pl_dae *dae;
    pl_load *load;
    /* What tells the shape's mesh from others: for each instance its geometry, skin and morph, and
     * then the material of each face set. */
    PL_ARRAY(const void *) key;
    PL_ARRAY(uint32_t) classes;
    PL_ARRAY(const pl_dae_shape *) first_shapes; /* of each mesh */
    pl_table mesh_numbers, first_parts;
} mesh_maker;

#define KEY_HEAD 3

static pl_source *read_source(pl_dae *dae, pl_dae_geometry *geometry) {
    pl_source *source = pl_scratch_record(dae->load, 1, sizeof *source);
    return source && pl_dae_read_geometry(dae, geometry, false, source) ? source : NULL;
}

static bool add_to_key(mesh_maker *self, const pl_dae_instance *instance) {
    pl_dae_geometry *geometry = instance->geometry;
    if (!geometry->is_read) {
        geometry->is_read = true;
        geometry->unused = read_source(self->dae, geometry);
    }
    if (pl_failed(self->load) ||
        !pl_count_effort(self->load, 16 * (uint64_t)geometry->face_set_count) ||
        !PL_RESERVE(self->load, &self->key, KEY_HEAD + geometry->face_set_count)) {
        return false;
    }
    const void *const head[KEY_HEAD] = {geometry, instance->skin, instance->morph};
    for (size_t i = 0; i < KEY_HEAD + geometry->face_set_count && !pl_failed(self->load); i++) {
        self->key.items[self->key.count++] =
            i < KEY_HEAD
                ? head[i]
                : pl_dae_material_for(self->dae, instance, &geometry->face_sets[i - KEY_HEAD]);
    }
    return !pl_failed(self->load);
}

/* The place in the builder of the first part whose vertices serve these materials too; PL_NONE if
 * there is none yet, in which case the next part will. */
static uint32_t find_original(mesh_maker *self, const pl_dae_instance *instance,
                              const void *const *materials) {
    const pl_dae_geometry *geometry = instance->geometry;
    self->classes.count = 0;
    if (instance->skin || instance->morph || !pl_may_share_parts(self->dae->builder) ||
        !PL_RESERVE(self->load, &self->classes, geometry->face_set_count)) {
        return PL_NONE;
    }
    for (size_t i = 0; i < geometry->face_set_count; i++) {
        self->classes.items[self->classes.count++] = pl_sharing_class(materials[i]);
    }
    pl_span classes = {(const char *)self->classes.items, self->classes.count * sizeof(uint32_t)};
    uint32_t *first =
        pl_table_place(self->load, &self->first_parts, geometry->element->offset, classes);
    uint32_t original = first ? *first : PL_NONE;
    if (first && original == PL_NONE) {
        *first = (uint32_t)self->dae->builder->parts.count;
    }
    return original;
}

/* A file's tangents are those of its first uv set. */
static void drop_unfit_tangents(pl_load *load, pl_source *source) {
    for (size_t i = 0; i < source->parts.count; i++) {
        uint32_t uvs = pl_sharing_class(source->parts.items[i].result->material);
        if (uvs != PL_NONE && uvs != PL_UVS) {
            pl_release_channel(load, &source->channels[PL_TANGENTS]);
        }
    }
}

static bool add_source(mesh_maker *self, pl_dae_shape *shape, const pl_dae_instance *instance,
                       const void *const *materials, plinth_mesh *mesh) {
    pl_dae *dae = self->dae;
    pl_dae_geometry *geometry = instance->geometry;
    pl_source *source = geometry->unused ? geometry->unused : read_source(dae, geometry);
    geometry->unused = NULL;
    if (!source || !PL_APPEND(self->load, &dae->builder->sources, source)) {
        return false;
    }
    for (size_t i = 0; i < geometry->face_set_count; i++) {
        if (pl_add_part(dae->builder, source, mesh, materials[i],
                        geometry->face_sets[i].topology) == PL_NONE) {
            return false;
        }
    }
    drop_unfit_tangents(self->load, source);
    if (!instance->skin && !instance->morph) {
        return PL_APPEND(self->load, &dae->rigid_sources, source);
    }
    return pl_merge_repeats(self->load, source) &&
           (!instance->morph || pl_dae_add_morph(dae, instance, mesh, source)) &&
           (!instance->skin ||
            pl_dae_weigh(dae, instance->skin, source, &shape->has_loose_vertices));
}

static bool add_mesh(mesh_maker *self, pl_dae_shape *shape) {
    pl_builder *builder = self->dae->builder;
    plinth_mesh *mesh = pl_add_mesh(builder, pl_dae_name(shape->instances->geometry->element));
    const void *const *materials = self->key.items + KEY_HEAD;
    for (size_t i = 0; mesh && i < shape->instance_count; i++) {
        const pl_dae_instance *instance = &shape->instances[i];
        size_t count = instance->geometry->face_set_count;
        uint32_t original = count > 0 ? find_original(self, instance, materials) : 0;
        if (original == PL_NONE && !add_source(self, shape, instance, materials, mesh)) {
            return false;
        }
        for (size_t k = 0; original != PL_NONE && k < count; k++) {
            pl_share_part(builder, original + k, mesh, materials[k], NULL);
        }
        materials += i + 1 < shape->instance_count ? count + KEY_HEAD : 0;
    }
    shape->mesh = mesh;
    return !pl_failed(self->load) && PL_APPEND(self->load, &self->first_shapes, shape);
}

static bool make_shape(mesh_maker *self, pl_dae_shape *shape) {
    shape->is_made = true;
    self->key.count = 0;
    for (size_t i = 0; i < shape->instance_count; i++) {
        if (!add_to_key(self, &shape->instances[i])) {
            return false;
        }
    }
    if (self->key.count == KEY_HEAD * shape->instance_count) {
        return true;
    }
    pl_span key = {(const char *)self->key.items, self->key.count * sizeof(void *)};
    uint32_t *number = pl_table_place(self->load, &self->mesh_numbers, 0, key);
    if (!number) {
        return false;
    }
    if (*number == PL_NONE) {
        *number = (uint32_t)self->first_shapes.count;
        return add_mesh(self, shape);
    }
    shape->mesh = self->first_shapes.items[*number]->mesh;
    shape->has_loose_vertices = self->first_shapes.items[*number]->has_loose_vertices;
    return true;
}

bool pl_dae_add_meshes(pl_dae *dae) {
    mesh_maker self = {.dae = dae, .load = dae->load};
    bool ok = true;
    for (size_t i = 0; ok && i < dae->nodes.count; i++) {
        plinth_node *node = dae->builder->nodes.items[i];
        pl_dae_shape *shape = dae->nodes.items[i].shape;
        ok = !shape || shape->is_made || make_shape(&self, shape);
        if (ok && shape && shape->mesh) {
            const pl_dae_instance *instance = shape->instances;
            node->mesh = shape->mesh;
            ok = (!instance->morph || pl_dae_give_morph_weights(dae, instance->morph, node)) &&
                 (!instance->skin || pl_dae_give_skin(dae, node));
        }
    }
    return ok;
}
