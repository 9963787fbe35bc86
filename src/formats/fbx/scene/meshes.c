/* Makes one mesh for each geometry and choice of materials, and gives the models theirs. */
#include "formats/fbx/scene/meshes.h"

#include "formats/fbx/scene/extras.h"
#include "formats/fbx/scene/geometry/geometry.h"
#include "formats/fbx/scene/materials/materials.h"
#include "formats/fbx/scene/shapes.h"
#include "formats/fbx/scene/skins.h"
#include "formats/fbx/scene/unsupported.h"
#include "mesh/refine/tangents/tangents.h"
#include "scene/sharing.h"

/* A range of the mesh maker's `slots`. */
typedef struct slot_list {
    size_t first, count;
} slot_list;

typedef struct instance {
    const pl_fbx_object *model;
    uint32_t geometry;
    slot_list slots;
} instance;

/* What the instances of one geometry have in common. */
typedef struct sharing {
    slot_list slots;     /* the first that any has, for those that have too few */
    uint32_t mesh_count; /* that still need its source */
} sharing;

/* All that a face set's material decides about the vertices and indices. */
typedef struct face_set_use {
    uint32_t part, sharing_class;
} face_set_use;

/* A geometry with one choice of materials. */
typedef struct variant {
    uint32_t geometry;
    uint32_t original; /* the variant whose buffers it draws: itself, or an earlier one */
    size_t first_material, first_use; /* of one for each face set */
    size_t first_part;                /* in the builder */
    plinth_mesh *mesh;
    pl_source *source; /* an original's own, with a position for each of the geometry's vertices */
    PL_ARRAY(const pl_fbx_object *) models;
} variant;

typedef struct mesh_maker {
    pl_fbx *fbx;
    pl_load *load;
    pl_table geometry_numbers; /* from an object's index to its place in the next two */
    PL_ARRAY(pl_fbx_geometry) geometries;
    PL_ARRAY(sharing) sharings;
    PL_ARRAY(instance) instances;
    PL_ARRAY(const pl_fbx_object *) slots;
    PL_ARRAY(variant) variants;
    PL_ARRAY(const plinth_material *) materials;
    pl_table holders; /* from a version 6 geometry's name to the index of the model that has it */
    PL_ARRAY(face_set_use) uses;
    pl_table variant_numbers, part_numbers, originals;
} mesh_maker;

static bool has_vertices(const pl_fbx_object *object) {
    bool is_line = pl_span_is(object->subclass, "Line");
    return pl_fbx_count(pl_fbx_child(object->record, is_line ? "Points" : "Vertices")) > 0 ||
           pl_fbx_count(pl_fbx_child(object->record, "PolygonVertexIndex")) > 0;
}

static pl_span attribute_name(const pl_fbx_object *model) {
    return pl_fbx_text(pl_fbx_child(model->record, "NodeAttributeName"), 0);
}

static bool note_holder(mesh_maker *self, const pl_fbx_object *model) {
    if (!has_vertices(model) || attribute_name(model).size == 0) {
        return true;
    }
    uint32_t *holder = pl_table_place(self->load, &self->holders, 0, attribute_name(model));
    if (holder) {
        *holder = PL_MIN(*holder, (uint32_t)model->index);
    }
    return holder != NULL;
}

static bool have_as_many(const pl_fbx_object *a, const pl_fbx_object *b, const char *name) {
    return pl_fbx_count(pl_fbx_child(a->record, name)) ==
           pl_fbx_count(pl_fbx_child(b->record, name));
}

/* Version 6 repeats a geometry in each of its instances, but links its skin to the first alone. */
static bool lacks_skin_of(const pl_fbx_object *model, const pl_fbx_object *holder) {
    return holder && pl_fbx_source(holder, "Deformer", "Skin") &&
           !pl_fbx_source(model, "Deformer", "Skin") && have_as_many(model, holder, "Vertices") &&
           have_as_many(model, holder, "PolygonVertexIndex");
}

static const pl_fbx_object *geometry_of(const mesh_maker *self, const pl_fbx_object *model) {
    const pl_fbx_object *geometry = pl_fbx_source(model, "Geometry", "Mesh");
    geometry = geometry ? geometry : pl_fbx_source(model, "Geometry", "Line");
    geometry = geometry ? geometry : model;
    uint32_t index =
        self->holders.count > 0 ? pl_table_find(&self->holders, 0, attribute_name(model)) : PL_NONE;
    const pl_fbx_object *holder = index == PL_NONE ? NULL : &self->fbx->graph->objects[index];
    return has_vertices(geometry) && !lacks_skin_of(geometry, holder) ? geometry : holder;
}

static bool list_slots(mesh_maker *self, const pl_fbx_object *owner, slot_list *list) {
    list->first = self->slots.count;
    for (size_t i = 0; i < owner->source_count; i++) {
        const pl_fbx_object *source = owner->sources[i].object;
        if (pl_fbx_is(source, "Material", NULL) && !PL_APPEND(self->load, &self->slots, source)) {
            return false;
        }
    }
    list->count = self->slots.count - list->first;
    return true;
}

/* Returns its number, or PL_NONE if the load failed. */
static uint32_t find_geometry(mesh_maker *self, const pl_fbx_object *object) {
    uint32_t *number =
        pl_table_place(self->load, &self->geometry_numbers, object->index, pl_span_of(""));
    if (!number || *number != PL_NONE) {
        return number ? *number : PL_NONE;
    }
    *number = (uint32_t)self->geometries.count;
    sharing shared = {0};
    bool added = list_slots(self, object, &shared.slots) &&
                 PL_APPEND(self->load, &self->sharings, shared) &&
                 PL_APPEND(self->load, &self->geometries,
                           (pl_fbx_geometry){.document = self->fbx->document,
                                             .object = object,
                                             .slot_count = (uint32_t)shared.slots.count});
    return added ? *number : PL_NONE;
}

static bool add_instance(mesh_maker *self, const pl_fbx_object *model) {
    const pl_fbx_object *object = geometry_of(self, model);
    if (!object) {
        return true;
    }
    instance added = {.model = model, .geometry = find_geometry(self, object)};
    if (added.geometry == PL_NONE || !list_slots(self, model, &added.slots)) {
        return false;
    }
    pl_fbx_geometry *geometry = &self->geometries.items[added.geometry];
    geometry->slot_count = PL_MAX(geometry->slot_count, (uint32_t)added.slots.count);
    sharing *shared = &self->sharings.items[added.geometry];
    shared->slots = shared->slots.count > 0 ? shared->slots : added.slots;
    return PL_APPEND(self->load, &self->instances, added);
}

static bool read_geometries(mesh_maker *self) {
    for (size_t i = 0; i < self->fbx->models.count; i++) {
        if (!note_holder(self, self->fbx->models.items[i])) {
            return false;
        }
    }
    for (size_t i = 0; i < self->fbx->models.count; i++) {
        if (!add_instance(self, self->fbx->models.items[i])) {
            return false;
        }
    }
    for (size_t i = 0; i < self->geometries.count; i++) {
        pl_fbx_geometry *geometry = &self->geometries.items[i];
        if (!pl_fbx_plan_geometry(geometry) || !pl_fbx_warn_of_mesh(self->fbx, geometry->object)) {
            return false;
        }
    }
    return pl_fbx_read_geometries(self->load, self->geometries.items, self->geometries.count);
}

static const pl_fbx_object *material_in_slot(const mesh_maker *self, const instance *placed,
                                             uint32_t slot) {
    slot_list own = placed->slots;
    slot_list shared = self->sharings.items[placed->geometry].slots;
    slot = slot < PL_MAX(own.count, shared.count) ? slot : 0;
    slot_list list = slot < own.count ? own : shared;
    return slot < list.count ? self->slots.items[list.first + slot] : NULL;
}

static bool choose_materials(mesh_maker *self, const instance *placed) {
    const pl_fbx_geometry *geometry = &self->geometries.items[placed->geometry];
    for (size_t i = 0; i < geometry->face_sets.count; i++) {
        const plinth_material *material = pl_fbx_scene_material(
            self->fbx, placed->model, geometry->object,
            material_in_slot(self, placed, geometry->face_sets.items[i].slot));
        if (!material || !PL_APPEND(self->load, &self->materials, material)) {
            return false;
        }
    }
    return true;
}

/* Slots that hold the same material share a part. */
static bool number_parts(mesh_maker *self, const variant *made) {
    const pl_fbx_geometry *geometry = &self->geometries.items[made->geometry];
    uint32_t part_count = 0;
    for (size_t i = 0; i < geometry->face_sets.count; i++) {
        const plinth_material *material = self->materials.items[made->first_material + i];
        const uint64_t key[2] = {(uintptr_t)material, geometry->face_sets.items[i].topology};
        uint32_t *part = pl_table_place(self->load, &self->part_numbers, made->mesh->index,
                                        (pl_span){(const char *)key, sizeof key});
        if (part && *part == PL_NONE) {
            *part = part_count++;
        }
        if (!part || !PL_APPEND(self->load, &self->uses,
                                (face_set_use){*part, pl_sharing_class(material)})) {
            return false;
        }
    }
    return true;
}

static bool find_original(mesh_maker *self, variant *made) {
    const pl_fbx_object *object = self->geometries.items[made->geometry].object;
    if (!pl_may_share_parts(self->fbx->builder) || pl_fbx_source(object, "Deformer", NULL) ||
        pl_fbx_child(object->record, "Shape")) {
        return true;
    }
    pl_span uses = {(const char *)(self->uses.items + made->first_use),
                    (self->uses.count - made->first_use) * sizeof(face_set_use)};
    uint32_t *first = pl_table_place(self->load, &self->originals, made->geometry, uses);
    if (first) {
        made->original = *first = PL_MIN(*first, made->original);
    }
    return first != NULL;
}

static bool add_variant(mesh_maker *self, const instance *placed, size_t first_material) {
    const pl_fbx_object *object = self->geometries.items[placed->geometry].object;
    pl_span name = object->name;
    variant added = {
        .geometry = placed->geometry,
        .original = (uint32_t)self->variants.count,
        .first_material = first_material,
        .first_use = self->uses.count,
        .mesh = pl_add_mesh(self->fbx->builder, name.size > 0 ? name : placed->model->name)};
    if (!added.mesh || !number_parts(self, &added) || !find_original(self, &added) ||
        (!pl_fbx_is(object, "Model", NULL) &&
         !pl_fbx_read_extras(self->fbx, object, &added.mesh->extras))) {
        return false;
    }
    if (added.original == self->variants.count) {
        added.source = pl_add_source(self->fbx->builder);
        self->sharings.items[placed->geometry].mesh_count++;
    }
    return !pl_failed(self->load) && PL_APPEND(self->load, &self->variants, added);
}

static bool place_instance(mesh_maker *self, const instance *placed) {
    size_t first = self->materials.count;
    if (!choose_materials(self, placed)) {
        return false;
    }
    pl_span choice = {(const char *)(self->materials.items + first),
                      (self->materials.count - first) * sizeof(void *)};
    uint32_t *number = pl_table_place(self->load, &self->variant_numbers, placed->geometry, choice);
    if (!number) {
        return false;
    }
    if (*number == PL_NONE) {
        *number = (uint32_t)self->variants.count;
        if (!add_variant(self, placed, first)) {
            return false;
        }
    }
    variant *made = &self->variants.items[*number];
    self->fbx->made[placed->model->index].node->mesh = made->mesh;
    return PL_APPEND(self->load, &made->models, placed->model);
}

static bool is_textured(const mesh_maker *self, const variant *made) {
    bool has_map = false;
    for (size_t i = 0; i < self->geometries.items[made->geometry].face_sets.count; i++) {
        const plinth_material *material = self->materials.items[made->first_material + i];
        has_map |= plinth_find_texture(material, PLINTH_SLOT_DIFFUSE) != NULL;
    }
    return has_map;
}

/* Black is meant only on a mesh with no map, in a model whose other meshes are painted. */
static bool whiten_unused_colors(const mesh_maker *self) {
    bool *is_black = pl_scratch_record(self->load, self->geometries.count, sizeof *is_black);
    bool any_is_black = false;
    for (size_t i = 0; is_black && i < self->geometries.count; i++) {
        any_is_black |= is_black[i] = pl_fbx_is_black(&self->geometries.items[i]);
    }
    bool is_painted = false;
    for (size_t i = 0; any_is_black && !is_painted && i < self->geometries.count; i++) {
        is_painted = pl_fbx_is_painted(&self->geometries.items[i]);
    }
    for (size_t i = 0; any_is_black && i < self->variants.count; i++) {
        const variant *made = &self->variants.items[i];
        if (is_black[made->geometry] && (!is_painted || is_textured(self, made))) {
            is_black[made->geometry] = false;
            pl_fbx_whiten(&self->geometries.items[made->geometry]);
        }
    }
    return !pl_failed(self->load);
}

/* Tangents hold for one uv set, so a geometry whose maps use several gets plinth's own. */
static bool read_tangents(const mesh_maker *self) {
    for (size_t i = 0; i < self->variants.count; i++) {
        const variant *made = &self->variants.items[i];
        pl_fbx_geometry *geometry = &self->geometries.items[made->geometry];
        for (size_t k = 0; geometry->has_tangents && k < geometry->face_sets.count; k++) {
            uint32_t uvs =
                pl_tangent_uvs_wanted_by(self->materials.items[made->first_material + k]);
            geometry->mapped_uv_sets |=
                uvs == PL_NONE ? 0 : 1U << pl_kind_of((pl_channel_id)uvs)->set;
        }
    }
    return pl_fbx_read_tangents(self->load, self->geometries.items, self->geometries.count);
}

static void *copy_block(pl_load *load, const void *block, size_t count, size_t item_size) {
    void *copy = block ? pl_allocate(load, count, item_size) : NULL;
    return copy ? memcpy(copy, block, count * item_size) : NULL;
}

/* The mesh steps use a source's arrays up, so two sources can't share them. */
static bool copy_arrays(pl_load *load, pl_source *source) {
    for (pl_channel_id id = 0; id < PL_CHANNEL_COUNT; id++) {
        pl_channel *channel = &source->channels[id];
        channel->values =
            copy_block(load, channel->values, channel->count, pl_channel_width(id) * sizeof(float));
        channel->indices =
            copy_block(load, channel->indices, source->corner_count, sizeof(uint32_t));
    }
    source->runs.items = copy_block(load, source->runs.items, source->runs.count, sizeof(pl_run));
    source->runs.capacity = source->runs.count;
    return !pl_failed(load);
}

static bool fill_source(mesh_maker *self, const variant *made) {
    pl_source *source = made->source;
    *source = self->geometries.items[made->geometry].source;
    bool is_last = --self->sharings.items[made->geometry].mesh_count == 0;
    if (!is_last && !copy_arrays(self->load, source)) {
        return false;
    }
    for (pl_run *run = source->runs.items; run < source->runs.items + source->runs.count; run++) {
        run->part = self->uses.items[made->first_use + run->part].part;
    }
    return true;
}

static bool add_parts(mesh_maker *self, variant *made) {
    pl_builder *builder = self->fbx->builder;
    const pl_fbx_geometry *geometry = &self->geometries.items[made->geometry];
    made->first_part = builder->parts.count;
    size_t first_original = self->variants.items[made->original].first_part;
    for (size_t i = 0, count = 0; i < geometry->face_sets.count; i++) {
        if (self->uses.items[made->first_use + i].part < count) {
            continue;
        }
        const plinth_material *material = self->materials.items[made->first_material + i];
        if (made->source) {
            pl_add_part(builder, made->source, made->mesh, material,
                        geometry->face_sets.items[i].topology);
        } else {
            pl_share_part(builder, first_original + count, made->mesh, material, NULL);
        }
        count++;
    }
    return !pl_failed(self->load);
}

static bool add_deformers(const mesh_maker *self, const variant *made) {
    const pl_fbx_object *geometry = self->geometries.items[made->geometry].object;
    return pl_fbx_add_skin(self->fbx, geometry, made->source, made->models.items,
                           made->models.count) &&
           pl_fbx_add_shapes(self->fbx, geometry, made->mesh, made->source, made->models.items,
                             made->models.count);
}

bool pl_fbx_add_meshes(pl_fbx *fbx) {
    mesh_maker self = {.fbx = fbx, .load = fbx->load};
    if (!read_geometries(&self)) {
        return false;
    }
    for (size_t i = 0; i < self.instances.count; i++) {
        if (!place_instance(&self, &self.instances.items[i])) {
            return false;
        }
    }
    if (!whiten_unused_colors(&self) || !read_tangents(&self)) {
        return false;
    }
    for (size_t i = 0; i < self.variants.count; i++) {
        variant *made = &self.variants.items[i];
        if ((made->source && !fill_source(&self, made)) || !add_parts(&self, made) ||
            (made->source && !add_deformers(&self, made))) {
            return false;
        }
    }
    pl_release(fbx->load, self.geometries.items);
    return true;
}
