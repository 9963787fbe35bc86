/* Scripts depend on the JSON's keys: add to them, but never rename one. */
#include "commands/info_materials.h"

#include "commands/info_metadata.h"
#include "scene/material_table.h"
#include "support/text.h"

static void write_texture(pl_json_writer *json, const plinth_texture *texture) {
    static const char *const channels[] = {"all", "red", "green", "blue", "alpha", "luminance"};
    pl_json_begin_object(json, plinth_slot_name(texture->slot));
    pl_json_put_string(json, "path", texture->image->path);
    pl_json_put_bool(json, "found", texture->image->found);
    pl_json_put_string(json, "format", plinth_pixel_format_name(texture->image->format));
    pl_json_put_floats(json, "scale", texture->scale, 2);
    pl_json_put_floats(json, "offset", texture->offset, 2);
    pl_json_put_float(json, "rotation", texture->rotation);
    pl_json_put_bool(json, "clamp",
                     texture->wrap_u == PLINTH_WRAP_CLAMP && texture->wrap_v == PLINTH_WRAP_CLAMP);
    pl_json_put_float(json, "strength", texture->strength);
    pl_json_put_string(json, "channel", channels[texture->channel]);
    pl_json_put_integer(json, "uv_set", texture->uv_set);
    pl_json_end_object(json);
}

void write_material_json(pl_json_writer *json, const plinth_material *material) {
    static const char *const alpha_modes[] = {"opaque", "mask", "blend"};
    for (size_t i = 0; i < PL_MATERIAL_VALUE_COUNT; i++) {
        const plinth_field *field = &pl_material_values[i].field;
        if (field->width == 1) {
            pl_json_put_float(json, field->name, *pl_floats_of(material, field));
        } else {
            pl_json_put_floats(json, field->name, pl_floats_of(material, field), field->width);
        }
    }
    pl_json_put_string(json, "alpha_mode", alpha_modes[material->alpha_mode]);
    pl_json_put_bool(json, "double_sided", material->double_sided);
    pl_json_put_bool(json, "unlit", material->unlit);
    pl_json_begin_object(json, "textures");
    for (size_t i = 0; i < material->texture_count; i++) {
        write_texture(json, material->textures[i]);
    }
    pl_json_end_object(json);
    write_metadata_json(json, material->extras, material->extensions);
}

static void print_value(const plinth_material *material, const char *before,
                        const plinth_field *field) {
    printf("%s %s", before, field->name);
    for (size_t i = 0; i < field->width; i++) {
        printf(" %g", (double)pl_floats_of(material, field)[i]);
    }
}

static void print_map(const plinth_texture *texture) {
    const plinth_image *image = texture->image;
    printf("    %-12s ", plinth_slot_name(texture->slot));
    print_escaped(stdout, image->path);
    if (image->width > 0) {
        printf(" (%s, %lu x %lu", image->encoding, (unsigned long)image->width,
               (unsigned long)image->height);
        if (image->block_width > 1) {
            printf(", %s", plinth_pixel_format_name(image->format));
        }
        puts(")");
    } else {
        puts(image->found ? " (not readable)" : " (not found)");
    }
}

void print_material_text(const plinth_material *material) {
    print_value(material, ";", &PL_MATERIAL_VALUE(diffuse)->field);
    if (material->opacity < 1) {
        print_value(material, ",", &PL_MATERIAL_VALUE(opacity)->field);
    }
    for (pl_material_group group = PL_GROUP_CLEARCOAT; group < PL_GROUP_COUNT; group++) {
        if (pl_group_has_effect(material, group)) {
            print_value(material, ",", &pl_first_value_in(group)->field);
        }
    }
    puts(material->unlit ? ", unlit" : "");
    for (size_t i = 0; i < material->texture_count; i++) {
        print_map(material->textures[i]);
    }
}
