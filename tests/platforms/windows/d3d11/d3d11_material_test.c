/* That the HLSL's names and the constant buffer agree, for all of the material table. */
#include "fixtures.h"

#include <stdio.h>

static void draw_with_colour(const plinth_scene *scene, const char *colour) {
    shade_with("float4(v.uv, 0, 0)", colour);
    const plinth_d3d11_layouts *layouts = upload(scene, NULL);
    CHECK_OK(plinth_d3d11_draw(context, layouts));
    plinth_d3d11_free(layouts->model);
    plinth_d3d11_free_layouts(layouts);
}

static void every_value_of_the_table_is_a_constant(void) {
    const plinth_scene *loaded = load_obj(QUAD_OBJ, NULL, NULL);
    plinth_material material = *loaded->materials[0];
    plinth_scene scene = *loaded;
    scene.materials = (const plinth_material *[]){&material};
    material.alpha_mode = PLINTH_ALPHA_MASK;
    const plinth_field *field;
    for (size_t i = 0; (field = plinth_material_field(i)) != NULL; i++) {
        CHECK(i < PLINTH_D3D11_VALUE_COUNT);
        for (size_t k = 0; k < field->width; k++) {
            ((float *)((char *)&material + field->offset))[k] = (float)(4 * i + k + 1);
        }
    }
    for (size_t i = 0; (field = plinth_material_field(i)) != NULL; i++) {
        char colour[128];
        snprintf(colour, sizeof colour, "float4(float3(1, 1, 1) * plinth_%s, 1).xzww", field->name);
        draw_with_colour(&scene, colour);
        CHECK_PIXEL(3, 3, (float)(4 * i + 1), (float)(4 * i + field->width), 1, 1);
    }
    material.illumination = 7;
    material.tints_rim = false;
    draw_with_colour(
        &scene,
        "float4(plinth_alpha_mode, plinth_illumination, plinth_tints_rim, plinth_mixed_winding)");
    CHECK_PIXEL(3, 3, 1, 7, 0, 1);
    plinth_scene_free(loaded);
}

static void each_slot_says_how_to_read_it(void) {
    const plinth_scene *scene = load_posed_model(ANIMATED_MATERIALS, NULL);
    draw_with_colour(scene, "float4(dot(plinth_sample_clearcoat_roughness(seen.xy), "
                            "plinth_clearcoat_roughness_map_weights),"
                            "mul(plinth_clearcoat_roughness_map_transform, float3(1, 1, 1)).xy, "
                            "plinth_clearcoat_roughness_map_channel)");
    CHECK_PIXEL(0, 0, 0.4F, 2, 3, PLINTH_CHANNEL_GREEN);
    draw_with_colour(
        scene, "float4(plinth_clearcoat_normal_map_strength, plinth_clearcoat_normal_map_uv_set,"
               "plinth_clearcoat_normal_map_loaded, plinth_diffuse_transmission_color_map_loaded)");
    CHECK_PIXEL(0, 0, 0.75F, 1, 1, 0);
    plinth_scene_free(scene);

    write_dds("a.dds", (dds_shape){.format = DXGI_FORMAT_R8G8B8A8_UNORM, 1, 1}, &(uint32_t){0}, 4);
    scene = load_obj(QUAD_OBJ, "map_Ns -mm 0.25 2 a.dds", NULL);
    draw_with_colour(
        scene,
        "float4(plinth_shininess_map_bias, plinth_shininess_map_gain,"
        "plinth_diffuse_transmission_color_map_bias, plinth_diffuse_transmission_color_map_gain)");
    CHECK_PIXEL(0, 0, 0.25F, 2, 0, 1);
    plinth_scene_free(scene);
}

int main(void) {
    open_stage();
    every_value_of_the_table_is_a_constant();
    each_slot_says_how_to_read_it();
    return 0;
}
