/* V-Ray's and Corona's materials in 3ds Max. The exporter writes each as a Phong that has no maps,
 * and links the maps to inputs such as "3dsMax|maps|texmap_diffuse". */
#include "formats/fbx/scene/materials/material.h"
#include "formats/fbx/scene/materials/names.h"

#include <stdio.h>

static const pl_fbx_object *find_texmap(pl_fbx *fbx, const pl_fbx_object *object,
                                        const char *stem) {
    char map[48];
    char vray_switch[48];
    char corona_switch[48];
    (void)snprintf(map, sizeof map, "texmap%s", stem);
    (void)snprintf(vray_switch, sizeof vray_switch, "texmap%sOn", stem);
    (void)snprintf(corona_switch, sizeof corona_switch, "texmapOn%s", stem);
    const pl_fbx_object *texture = pl_fbx_input_texture(object, map);
    pl_fbx_claim_texture(fbx, object, texture);
    return texture && pl_fbx_input_number(object, vray_switch, 1) != 0 &&
                   pl_fbx_input_number(object, corona_switch, 1) != 0
               ? texture
               : NULL;
}

static bool has_texmaps(const pl_fbx_object *object) {
    for (size_t i = 0; i < object->source_count; i++) {
        pl_span property = object->sources[i].property;
        for (size_t at = 0; at + 7 <= property.size; at++) {
            if (pl_span_is((pl_span){property.start + at, 7}, "|texmap")) {
                return true;
            }
        }
    }
    return false;
}

bool pl_fbx_read_vray_maps(pl_fbx *fbx, const pl_fbx_object *object, pl_fbx_material *material) {
    static const struct {
        const char *stem;
        plinth_slot slot;
    } rows[] = {
        {"Diffuse", PLINTH_SLOT_DIFFUSE},
        {"Reflection", PLINTH_SLOT_SPECULAR},
        {"Reflect", PLINTH_SLOT_SPECULAR},
        {"ReflectionGlossiness", PLINTH_SLOT_ROUGHNESS},
        {"ReflectGlossiness", PLINTH_SLOT_ROUGHNESS},
        {"Metalness", PLINTH_SLOT_METALLIC},
        {"SelfIllumination", PLINTH_SLOT_EMISSIVE},
        {"SelfIllum", PLINTH_SLOT_EMISSIVE},
        {"Opacity", PLINTH_SLOT_OPACITY},
        {"Bump", PLINTH_SLOT_BUMP},
        {"Displacement", PLINTH_SLOT_DISPLACEMENT},
        {"Refraction", PLINTH_SLOT_TRANSMISSION},
        {"Refract", PLINTH_SLOT_TRANSMISSION},
        {"CoatAmount", PLINTH_SLOT_CLEARCOAT},
        {"CoatGlossiness", PLINTH_SLOT_CLEARCOAT_ROUGHNESS},
        {"Sheen", PLINTH_SLOT_SHEEN},
        {"SheenGlossiness", PLINTH_SLOT_SHEEN_ROUGHNESS},
    };
    if (!has_texmaps(object)) {
        return true;
    }
    bool is_glossy = pl_fbx_input_number(object, "brdfUseRoughness", 0) == 0;
    for (size_t i = 0; i < PL_COUNT_OF(rows); i++) {
        pl_fbx_map *map = &material->maps[rows[i].slot];
        bool inverts = is_glossy && !map->file && strstr(rows[i].stem, "Glossiness");
        if (!pl_fbx_put_map(fbx, material, rows[i].slot, find_texmap(fbx, object, rows[i].stem),
                            1)) {
            return false;
        }
        if (inverts) {
            pl_fbx_invert(&map->texture);
        }
    }
    return true;
}
