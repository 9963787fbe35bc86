#include "support/gltf_text.h"
#include "support/pictures.h"

#include <stdlib.h>

/* Loads materials whose textures[0] is an embedded image and whose textures[1] is a file. */
static const plinth_scene *load_materials(test_folder *folder, const char *materials) {
    write_rgba_png(folder, "a map.png", 1, 1, (const uint32_t[]){0x10203000});
    test_text members = {0};
    text_add(&members,
             "'nodes':[{'mesh':0}]," GLTF_MESH "'materials':[%s],"
             "'images':[{'bufferView':0,'name':'inner'},{'uri':'a%%20map.png'}],"
             "'samplers':[{'magFilter':9728,'minFilter':9985,'wrapS':33071,'wrapT':33648}],"
             "'textures':[{'source':0,'sampler':0},{'source':1},{'source':-1},"
             "{'source':0,'extensions':{'EXT_texture_webp':{'source':1}}}]",
             materials);
    const plinth_scene *scene = load_gltf(members.bytes, (gltf_floats[]){GLTF_TRIANGLE, {0}},
                                          &(plinth_options){.path = folder_path(folder, "a.gltf")});
    free(members.bytes);
    return scene;
}

static void test_defaults_are_the_specifications(void **state) {
    const plinth_scene *scene = load_materials(*state, "{}");
    assert_int_equal(scene->material_count, 2);
    assert_ptr_equal(scene->draws[0]->material, scene->materials[1]);
    for (size_t i = 0; i < 2; i++) {
        const plinth_material *material = scene->materials[i];
        assert_true(material->metallic == 1 && material->roughness == 1 && material->opacity == 1);
        assert_false(material->double_sided);
        assert_null(material->extensions);
    }
    assert_int_equal(scene->image_count, 0);
    plinth_scene_free(scene);
}

static void test_values_and_extensions(void **state) {
    const plinth_scene *scene = load_materials(
        *state, "{'pbrMetallicRoughness':{'baseColorFactor':[0.1,0.2,0.3,0.4],'metallicFactor':0,"
                "'roughnessFactor':0.5},'emissiveFactor':[1,0.5,0],'alphaMode':'MASK',"
                "'alphaCutoff':0.25,'doubleSided':true,'extras':[1],'extensions':{"
                "'KHR_materials_unlit':{},'KHR_materials_sheen':{'a':1},'X':{},"
                "'KHR_materials_emissive_strength':{'emissiveStrength':4},"
                "'KHR_materials_ior':{'ior':3},"
                "'KHR_materials_specular':{'specularFactor':0.5,'specularColorFactor':[1,2,8]}}}");
    const plinth_material *material = scene->materials[0];
    assert_vector(material->diffuse, 0, 0.1F, 0.2F, 0.3F);
    assert_vector(material->emissive, 0, 4, 2, 0);
    assert_vector(material->specular, 0, 0.125F, 0.25F, 0.5F);
    assert_true(material->opacity == 0.4F && material->shininess == 30 && material->ior == 3);
    assert_true(material->alpha_cutoff == 0.25F && material->double_sided);
    assert_int_equal(material->alpha_mode, PLINTH_ALPHA_MASK);
    assert_int_equal(material->illumination, 0);
    assert_string_equal(material->extensions, "{\"X\":{}}");
    assert_string_equal(material->extras, "[1]");
    plinth_scene_free(scene);
}

static void test_textures(void **state) {
    const plinth_scene *scene = load_materials(
        *state, "{'pbrMetallicRoughness':{'baseColorTexture':{'index':1,'extensions':{"
                "'KHR_texture_transform':{'offset':[5,6],'scale':[2,3],'rotation':1.5707963,"
                "'texCoord':1}}},'metallicRoughnessTexture':{'index':0}},"
                "'occlusionTexture':{'index':0,'strength':0.5},'emissiveTexture':{'index':2}}");
    const plinth_material *material = scene->materials[0];
    const plinth_texture *color = plinth_find_texture(material, PLINTH_SLOT_DIFFUSE);
    const plinth_texture *metallic = plinth_find_texture(material, PLINTH_SLOT_METALLIC);
    assert_int_equal(material->texture_count, 4);
    assert_int_equal(scene->image_count, 2);
    assert_non_null(find_warning(scene, "bad-texture"));
    assert_int_equal(material->alpha_mode, PLINTH_ALPHA_OPAQUE);
    assert_string_equal(color->image->path, "a map.png");
    assert_vector(color->uv_transform, 1e-6F, 0, -2, 0, 3, 0, 0, 5, 6, 1);
    assert_int_equal(color->uv_set, 1);
    assert_string_equal(metallic->image->path, "inner");
    assert_int_equal(metallic->image->embedded_size, 36);
    assert_int_equal(metallic->channel, PLINTH_CHANNEL_BLUE);
    assert_true(metallic->wrap_u == PLINTH_WRAP_CLAMP && metallic->wrap_v == PLINTH_WRAP_MIRROR);
    assert_int_equal(metallic->mag_filter, PLINTH_FILTER_NEAREST);
    assert_int_equal(metallic->min_filter, PLINTH_FILTER_LINEAR);
    assert_int_equal(metallic->mip_filter, PLINTH_FILTER_NEAREST);
    assert_true(plinth_find_texture(material, PLINTH_SLOT_OCCLUSION)->strength == 0.5F);
    plinth_scene_free(scene);
}

static void test_glossiness_becomes_roughness(void **state) {
    const plinth_scene *scene = load_materials(
        *state, "{'extensions':{'KHR_materials_pbrSpecularGlossiness':{'glossinessFactor':0.75,"
                "'specularFactor':[0.04,0.4,1]}}},"
                "{'extensions':{'KHR_materials_pbrSpecularGlossiness':{'glossinessFactor':0.75,"
                "'specularGlossinessTexture':{'index':1}}}}");
    const plinth_texture *map = plinth_find_texture(scene->materials[1], PLINTH_SLOT_ROUGHNESS);
    assert_true(scene->materials[0]->roughness == 0.25F && scene->materials[0]->metallic == 0);
    assert_vector(scene->materials[0]->specular_tint, 1e-5F, 1, 10, 25);
    assert_true(scene->materials[1]->roughness == 1 && map->bias == 1 && map->gain == -0.75F);
    assert_int_equal(map->channel, PLINTH_CHANNEL_ALPHA);
    plinth_scene_free(scene);
}

static void test_webp_comes_before_its_fallback(void **state) {
    need_feature("webp");
    const plinth_scene *scene = load_materials(*state, "{'emissiveTexture':{'index':3}}");
    assert_int_equal(scene->image_count, 1);
    assert_string_equal(scene->images[0]->path, "a map.png");
    plinth_scene_free(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(test_defaults_are_the_specifications),
        FOLDER_TEST(test_values_and_extensions),
        FOLDER_TEST(test_textures),
        FOLDER_TEST(test_glossiness_becomes_roughness),
        FOLDER_TEST(test_webp_comes_before_its_fallback),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
