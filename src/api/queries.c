/* Small public functions that look something up. */
#include "base/compiler.h"
#include "base/threads.h"
#include "image/codec.h"
#include "scene/material_table.h"

#include <plinth/plinth.h>

const plinth_attribute *plinth_find_attribute(const plinth_buffers *buffers,
                                              plinth_semantic semantic, uint32_t set) {
    for (size_t i = 0; i < buffers->attribute_count; i++) {
        if (buffers->attributes[i]->semantic == semantic && buffers->attributes[i]->set == set) {
            return buffers->attributes[i];
        }
    }
    return NULL;
}

const plinth_texture *plinth_find_texture(const plinth_material *material, plinth_slot slot) {
    for (size_t i = 0; i < material->texture_count; i++) {
        if (material->textures[i]->slot == slot) {
            return material->textures[i];
        }
    }
    return NULL;
}

const plinth_node *plinth_find_node(const plinth_scene *scene, const char *name) {
    for (size_t i = 0; i < scene->node_count; i++) {
        if (strcmp(scene->nodes[i]->name, name) == 0) {
            return scene->nodes[i];
        }
    }
    return NULL;
}

const char *plinth_semantic_name(plinth_semantic semantic) {
    static const char *const names[] = {
        [PLINTH_POSITION] = "position", [PLINTH_NORMAL] = "normal",   [PLINTH_UV] = "uv",
        [PLINTH_COLOR] = "color",       [PLINTH_TANGENT] = "tangent", [PLINTH_JOINTS] = "joints",
        [PLINTH_WEIGHTS] = "weights",   [PLINTH_CUSTOM] = "custom"};
    return (unsigned)semantic < PL_COUNT_OF(names) ? names[semantic] : NULL;
}

const plinth_field *plinth_material_field(size_t index) {
    return index < PL_MATERIAL_VALUE_COUNT ? &pl_material_values[index].field : NULL;
}

const char *plinth_pixel_format_name(plinth_pixel_format format) {
    return pl_name_of_pixel_format(format);
}

const char *plinth_slot_name(plinth_slot slot) {
    return (size_t)slot < PL_SLOT_COUNT ? pl_material_slots[slot].name : NULL;
}

const char *plinth_features(void) {
    static const char features[] = "png jpeg"
#ifdef PL_HAS_WEBP
                                   " webp"
#endif
                                   " bmp tga gif psd hdr"
#ifdef PL_HAS_TIFF
                                   " tiff"
#endif
#ifdef PL_HAS_TINYEXR
                                   " exr"
#endif
                                   " dds ktx ktx2 basis gltf meshopt usd zip"
#ifdef PL_HAS_EXPAT
                                   " collada 3mf"
#endif
#ifdef PL_HAS_ZSTD
                                   " zstd"
#endif
#ifdef PL_HAS_MESHOPTIMIZER
                                   " meshoptimizer"
#endif
#ifdef PL_HAS_DRACO
                                   " draco"
#endif
        ;
    return features;
}

uint32_t plinth_processor_count(void) {
    return pl_processor_count();
}

const char *plinth_version(void) {
    return PLINTH_VERSION;
}
