/* Makes the scene's materials, each when a triangle first needs it. */
#include "formats/3mf/properties.h"

#include "text/number.h"
#include "text/words.h"

#include <stdio.h>

static plinth_material *add_material(pl_3mf_package *package, const char *name,
                                     const float color[3]) {
    plinth_material *material = pl_add_material(&package->builder->materials, pl_span_of(name));
    if (material && color) {
        memcpy(material->diffuse, color, sizeof material->diffuse);
    }
    return material;
}

static float share_of(const pl_xml_element *element, const char *name, float unstated) {
    const char *text = pl_xml_attribute(element, name);
    float value = 0;
    return text && pl_parse_float(pl_trim(pl_span_of(text)), &value) ? PL_MIN(PL_MAX(value, 0), 1)
                                                                     : unstated;
}

static void apply_display(plinth_material *material, const pl_xml_element *display) {
    if (strcmp(display->name, "pbmetallic") == 0) {
        material->metallic = share_of(display, "metallicness", 0);
        material->roughness = share_of(display, "roughness", 1);
    } else if (strcmp(display->name, "pbspecular") == 0) {
        const char *text = pl_xml_attribute(display, "specularcolor");
        uint32_t stated = 0x383838FF;
        float specular[4];
        (void)pl_3mf_parse_color(pl_span_of(text ? text : ""), &stated);
        pl_3mf_linear_color(stated, specular);
        for (size_t i = 0; i < 3; i++) {
            material->specular[i] = specular[i];
            material->specular_tint[i] = specular[i] / PL_USUAL_F0;
        }
        material->roughness = 1 - share_of(display, "glossiness", 0);
    } else {
        return;
    }
    material->shininess = pl_shininess_from_roughness(material->roughness);
}

/* Nothing is printed in a material that can't be seen, so an alpha of 0 is one that was left unset.
 */
const plinth_material *pl_3mf_base_material(pl_3mf_package *package, const pl_3mf_base *base) {
    plinth_material *material = add_material(package, base->name ? base->name : "", base->color);
    if (material && base->color[3] > 0 && base->color[3] < 1) {
        material->opacity = base->color[3];
        material->alpha_mode = PLINTH_ALPHA_BLEND;
    }
    if (material && base->display) {
        apply_display(material, base->display);
    }
    return material;
}

static const float white[3] = {1, 1, 1};

const plinth_material *pl_3mf_white_material(pl_3mf_package *package) {
    if (!package->white_material) {
        package->white_material = add_material(package, "colors", white);
    }
    return package->white_material;
}

const plinth_material *pl_3mf_filament_material(pl_3mf_package *package, uint32_t extruder) {
    if (extruder - 1 >= package->filaments.count) {
        if (!package->plain_material) {
            package->plain_material = add_material(package, "", NULL);
        }
        return package->plain_material;
    }
    pl_3mf_filament *filament = &package->filaments.items[extruder - 1];
    if (!filament->material) {
        char name[32];
        float color[4];
        snprintf(name, sizeof name, "filament %lu", (unsigned long)extruder);
        pl_3mf_linear_color(filament->color, color);
        filament->material = add_material(package, name, color);
    }
    return filament->material;
}

/* "none" shows the object's own colour outside the image, which is nearest to a clamped edge. */
static plinth_wrap wrap_of(const pl_xml_element *texture, const char *name) {
    const char *text = pl_xml_attribute(texture, name);
    pl_span style = pl_span_of(text ? text : "");
    return pl_span_is(style, "mirror")             ? PLINTH_WRAP_MIRROR
           : pl_span_is_among(style, "clamp none") ? PLINTH_WRAP_CLAMP
                                                   : PLINTH_WRAP_REPEAT;
}

static const plinth_image *image_of(pl_3mf_package *package, pl_3mf_model *model,
                                    const pl_xml_element *texture, const char *path) {
    static const pl_found missing = {0};
    const pl_found *found = pl_3mf_find(package, path, true);
    return found || pl_warn(package->load, "missing-texture", pl_xml_place(&model->xml, texture),
                            "'%.160s' is not in the package", path)
               ? pl_add_image(&package->builder->materials, pl_span_of(path),
                              found ? found : &missing)
               : NULL;
}

const plinth_material *pl_3mf_textured_material(pl_3mf_package *package, pl_3mf_model *model,
                                                pl_xml_element *texture,
                                                const plinth_image *image) {
    if (!image && texture->user) {
        return texture->user;
    }
    const char *path = pl_xml_attribute(texture, "path");
    const char *filter = pl_xml_attribute(texture, "filter");
    plinth_texture map = pl_default_texture(PLINTH_SLOT_DIFFUSE);
    map.image = image ? image : image_of(package, model, texture, path ? path : "");
    map.wrap_u = wrap_of(texture, "tilestyleu");
    map.wrap_v = wrap_of(texture, "tilestylev");
    if (filter && strcmp(filter, "nearest") == 0) {
        map.mag_filter = map.min_filter = PLINTH_FILTER_NEAREST;
    }
    const char *name =
        map.image ? pl_scratch_string(package->load, pl_path_stem(pl_span_of(map.image->path)))
                  : NULL;
    plinth_material *material = name ? add_material(package, name, white) : NULL;
    if (!material || !pl_set_textures(&package->builder->materials, material, &map, 1)) {
        return NULL;
    }
    texture->user = image ? texture->user : material;
    return material;
}
