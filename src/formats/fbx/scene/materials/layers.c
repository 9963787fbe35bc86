/* Version 6 hangs textures from the model, and a layer for each property gives every face one of
 * them. A material gets the textures of its first face that has any. */
#include "formats/fbx/scene/materials/material.h"
#include "formats/fbx/scene/materials/names.h"

typedef struct face_numbers {
    int32_t *items;
    size_t count;
    bool is_uniform;
} face_numbers;

typedef struct layered_model {
    const pl_fbx_object *model;
    PL_ARRAY(const pl_fbx_object *) materials, textures;
    face_numbers face_materials;
} layered_model;

static bool read_faces(pl_fbx *fbx, const pl_fbx_record *layer, const char *name,
                       face_numbers *faces) {
    const pl_fbx_record *numbers = pl_fbx_child(layer, name);
    pl_span mapping = pl_fbx_text(pl_fbx_child(layer, "MappingInformationType"), 0);
    *faces = (face_numbers){.count = pl_fbx_count(numbers)};
    faces->is_uniform = faces->count < 2 || pl_span_is(mapping, "AllSame");
    if (faces->count > 0) {
        faces->items = pl_fbx_read_array(fbx->document, numbers, PL_FBX_INT32S);
    }
    return faces->count == 0 || faces->items;
}

/* PL_NONE or more for a face that has none. */
static uint32_t number_of(const face_numbers *faces, size_t face) {
    size_t index = faces->is_uniform ? 0 : face;
    return index < faces->count ? (uint32_t)faces->items[index] : PL_NONE;
}

static pl_span use_key(const pl_fbx_object *object) {
    return object ? (pl_span){(const char *)&object->index, sizeof object->index} : pl_span_of("");
}

static bool assign(pl_fbx *fbx, const layered_model *from, size_t material_number, plinth_slot slot,
                   const pl_fbx_object *texture) {
    pl_fbx_materials *all = fbx->materials;
    const pl_fbx_object *object =
        material_number < from->materials.count ? from->materials.items[material_number] : NULL;
    uint32_t *index =
        pl_table_place(fbx->load, &all->layers_by_use, from->model->index, use_key(object));
    if (!index || (*index == PL_NONE && !PL_APPEND(fbx->load, &all->layers, (pl_fbx_layers){0}))) {
        return false;
    }
    *index = *index == PL_NONE ? (uint32_t)all->layers.count - 1 : *index;
    const pl_fbx_object **held = &all->layers.items[*index].textures[slot];
    *held = *held ? *held : texture;
    return *held == texture ||
           pl_warn(fbx->load, "unsupported-material",
                   pl_fbx_place(fbx->document, from->model->record),
                   "faces of '%.*s' share a material but not a texture, and all get the first",
                   PL_SPAN_ARGS(from->model->name));
}

static bool read_layer(pl_fbx *fbx, const layered_model *from, const pl_fbx_record *layer,
                       plinth_slot slot) {
    face_numbers ids;
    bool ok = read_faces(fbx, layer, "TextureId", &ids);
    size_t count = ids.is_uniform ? PL_MAX(from->materials.count, 1) : ids.count;
    for (size_t i = 0; ok && i < count; i++) {
        uint32_t id = number_of(&ids, i);
        uint32_t of_face = from->face_materials.count > 0 ? number_of(&from->face_materials, i) : 0;
        if (id < from->textures.count) {
            ok = assign(fbx, from, ids.is_uniform ? i : of_face, slot, from->textures.items[id]);
        }
    }
    pl_release(fbx->load, ids.items);
    return ok;
}

static const pl_fbx_record *find_layer(const pl_fbx_record *geometry, const char *name) {
    const pl_fbx_record *layer = name ? geometry->first_child : NULL;
    while (layer && !pl_fbx_names_input(layer->name, name)) {
        layer = layer->next;
    }
    return layer;
}

/* A factor's map serves where its colour has none, as in version 7. */
static bool read_layers(pl_fbx *fbx, const layered_model *from, const pl_fbx_record *geometry) {
    static const struct {
        const char *name;
        plinth_slot slot;
        const char *factor;
    } kinds[] = {
        {"LayerElementTexture", PLINTH_SLOT_DIFFUSE, NULL},
        {"LayerElementSpecularTextures", PLINTH_SLOT_SPECULAR,
         "LayerElementSpecularFactorTextures"},
        {"LayerElementEmissiveTextures", PLINTH_SLOT_EMISSIVE,
         "LayerElementEmissiveFactorTextures"},
        {"LayerElementAmbientTextures", PLINTH_SLOT_AMBIENT, NULL},
        {"LayerElementNormalMapTextures", PLINTH_SLOT_NORMAL, NULL},
        {"LayerElementBumpTextures", PLINTH_SLOT_BUMP, NULL},
        {"LayerElementTransparentTextures", PLINTH_SLOT_OPACITY,
         "LayerElementTransparencyFactorTextures"},
        {"LayerElementShininessTextures", PLINTH_SLOT_SHININESS, NULL},
        {"LayerElementReflectionTextures", PLINTH_SLOT_REFLECTION,
         "LayerElementReflectionFactorTextures"},
        {"LayerElementDisplacementTextures", PLINTH_SLOT_DISPLACEMENT, NULL},
    };
    for (size_t i = 0; i < PL_COUNT_OF(kinds); i++) {
        const pl_fbx_record *layer = find_layer(geometry, kinds[i].name);
        layer = layer ? layer : find_layer(geometry, kinds[i].factor);
        if (layer && !read_layer(fbx, from, layer, kinds[i].slot)) {
            return false;
        }
    }
    return true;
}

static bool read_model(pl_fbx *fbx, const pl_fbx_object *model, const pl_fbx_record *geometry) {
    layered_model from = {.model = model};
    bool ok = true;
    for (size_t i = 0; ok && i < model->source_count; i++) {
        const pl_fbx_object *source = model->sources[i].object;
        if (pl_fbx_is(source, "Material", NULL)) {
            ok = PL_APPEND(fbx->load, &from.materials, source);
        } else if (pl_fbx_is_texture(source)) {
            ok = PL_APPEND(fbx->load, &from.textures, source);
        }
    }
    if (ok && from.textures.count > 0) {
        ok = read_faces(fbx, pl_fbx_child(geometry, "LayerElementMaterial"), "Materials",
                        &from.face_materials) &&
             read_layers(fbx, &from, geometry);
    }
    pl_release(fbx->load, from.face_materials.items);
    pl_release(fbx->load, (void *)from.materials.items);
    pl_release(fbx->load, (void *)from.textures.items);
    return ok;
}

bool pl_fbx_find_layers(pl_fbx *fbx, const pl_fbx_object *model, const pl_fbx_object *geometry,
                        const pl_fbx_object *object, pl_fbx_layers *layers) {
    pl_fbx_materials *all = fbx->materials;
    *layers = (pl_fbx_layers){0};
    if (!model || !geometry) {
        return true;
    }
    if (!all->cache[model->index].has_read_layers && !read_model(fbx, model, geometry->record)) {
        return false;
    }
    all->cache[model->index].has_read_layers = true;
    uint32_t index = pl_table_find(&all->layers_by_use, model->index, use_key(object));
    if (index != PL_NONE) {
        *layers = all->layers.items[index];
    }
    return true;
}
