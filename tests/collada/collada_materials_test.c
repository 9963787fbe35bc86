/* Collada's effects, textures, cameras and lights. */
#include "collada/dae_text.h"

// clang-format off
#define PAINTED(rest) COLLADA(rest TRIANGLE("g") SCENE(NODE("n", PAINT("g", "paint", ""))))
#define TEXTURE(name) "<texture texture='" name "' texcoord='uv'/>"
/* A TGA file of one red pixel. */
#define RED "0000 0200 0000 0000 0000 0000 0100 0100 1800 0000FF"
#define IMAGES TAG("library_images", "<image id='old'><data>" RED "</data></image>" \
    "<image id='new'><init_from><hex format='TGA'>" RED "</hex></init_from></image>")
#define TRANSPARENT(mode, color, amount) \
    "<transparent " mode ">" TAG("color", color) "</transparent>" TAG("transparency", TAG("float", amount))
// clang-format on

static void opacity_as_each_exporter_means_it(void **state) {
    (void)state;
    static const struct {
        const char *tool, *shader;
        float opacity;
    } rows[] = {{"", "", 1},
                {"", TRANSPARENT("", "0 0 0 .5", ".5"), 0.25F},
                {"", TRANSPARENT("opaque='RGB_ZERO'", ".5 .5 .5 0", ".5"), 0.75F},
                {"", TRANSPARENT("opaque='A_ZERO'", "1 1 1 .25", "1"), 0.75F},
                {"", TRANSPARENT("opaque='RGB_ONE'", "0 1 0 0", "1"), 0.71516F},
                {"", "<transparency><float>.3</float></transparency>", 0.3F},
                {"Google SketchUp 7.0.1", TRANSPARENT("", "1 1 1 1", ".2"), 0.8F},
                {"Google SketchUp 7.1.1", TRANSPARENT("", "1 1 1 1", ".2"), 0.2F},
                {"SketchUp 21.0.339", TRANSPARENT("", "1 1 1 1", ".2"), 0.2F},
                {"FBX COLLADA exporter", TRANSPARENT("", "1 1 1 1", ".2"), 0.8F},
                {"FBX COLLADA exporter", TRANSPARENT("opaque='RGB_ZERO'", "1 1 1 1", "0"), 1},
                {"Maya 7.0 | ColladaMaya v2.01", TRANSPARENT("", ".4 .4 .4 1", "1"), 0.6F},
                {"Blender 3.4.1",
                 "<transparent opaque='A_ONE'><color>0 0 0 .4</color></transparent>", 0.4F}};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        test_text text = {0};
        text_add(&text, PAINTED(TOOL("%s") MATERIAL("paint", "", TAG("phong", "%s"))), rows[i].tool,
                 rows[i].shader);
        const plinth_scene *scene = load_clean(text.bytes);
        assert_float_equal(scene->materials[0]->opacity, rows[i].opacity, 1e-5F);
        assert_int_equal(scene->materials[0]->alpha_mode == PLINTH_ALPHA_BLEND,
                         rows[i].opacity < 1);
        plinth_scene_free(scene);
        free(text.bytes);
    }
    assert_warns(PAINTED(MATERIAL("paint", "", TAG("phong", TRANSPARENT("", "1 1 1 1", "0")))),
                 "guessed-material-value", "paint");
}

static void values_may_be_parameters(void **state) {
    (void)state;
    // clang-format off
    const plinth_scene *scene = load_clean(PAINTED(
        "<library_effects><effect id='fx'><newparam sid='tint'><float4>1 0 0 1</float4></newparam>"
        "<profile_COMMON><newparam sid='gloss'><semantic>S</semantic><float>40</float></newparam>"
        "<technique><blinn><diffuse><param ref='tint'/></diffuse><specular><color>.5 .5 .5 1</color></specular>"
        "<shininess><param ref='gloss'/></shininess></blinn></technique>" EXTRA(TAG("double_sided", "1"))
        "</profile_COMMON></effect></library_effects><library_materials><material id='paint' name='Paint'>"
        "<instance_effect url='#fx'><setparam ref='tint'><float4>0 1 0 1</float4></setparam>"
        "</instance_effect></material></library_materials>"));
    // clang-format on
    const plinth_material *material = scene->materials[0];
    assert_string_equal(material->name, "Paint");
    assert_vector(material->diffuse, 0, 0, 1, 0);
    assert_true(material->shininess == 40 && material->roughness < 0.5F && material->double_sided);
    plinth_scene_free(scene);
}

static void samplers_of_both_versions(void **state) {
    (void)state;
    // clang-format off
    const plinth_scene *scene = load_clean(PAINTED(IMAGES MATERIAL("paint",
        "<newparam sid='surface'><surface><init_from>old</init_from></surface></newparam>"
        "<newparam sid='a'><sampler2D><source>surface</source><wrap_s>MIRROR</wrap_s><wrap_t>CLAMP</wrap_t>"
        "<minfilter>NEAREST_MIPMAP_LINEAR</minfilter><magfilter>NEAREST</magfilter></sampler2D></newparam>"
        "<newparam sid='b'><sampler2D><instance_image url='#new'/></sampler2D></newparam>",
        TAG("phong", TAG("diffuse", TEXTURE("a")) "<transparent opaque='RGB_ZERO'>" TEXTURE("b") "</transparent>"
            TAG("emission", "<texture texture='old'>" EXTRA(TAG("repeatU", "2") TAG("offsetV", ".25")
                                                             TAG("wrapV", "FALSE")) "</texture>"))
        EXTRA("<bump bumptype='NORMALMAP'>" TEXTURE("b") "</bump>" TAG("bump", TEXTURE("a"))))));
    // clang-format on
    const plinth_material *material = scene->materials[0];
    assert_int_equal(scene->image_count, 2);
    assert_memory_equal(scene->images[1]->levels[0]->pixels, "\xFF\0\0\xFF", 4);
    const plinth_texture *map = plinth_find_texture(material, PLINTH_SLOT_DIFFUSE);
    assert_true(map->wrap_u == PLINTH_WRAP_MIRROR && map->wrap_v == PLINTH_WRAP_CLAMP);
    assert_true(map->min_filter == PLINTH_FILTER_NEAREST &&
                map->mag_filter == PLINTH_FILTER_NEAREST &&
                map->mip_filter == PLINTH_FILTER_LINEAR);
    map = plinth_find_texture(material, PLINTH_SLOT_EMISSIVE);
    assert_vector(map->uv_transform, 0, 2, 0, 0, 0, 1, 0, 0, -0.25F, 1);
    assert_int_equal(map->wrap_v, PLINTH_WRAP_CLAMP);
    assert_vector(material->emissive, 0, 1, 1, 1);
    map = plinth_find_texture(material, PLINTH_SLOT_OPACITY);
    assert_true(map->channel == PLINTH_CHANNEL_LUMINANCE && map->bias == 1 && map->gain == -1);
    assert_ptr_equal(plinth_find_texture(material, PLINTH_SLOT_NORMAL)->image, scene->images[1]);
    assert_ptr_equal(plinth_find_texture(material, PLINTH_SLOT_BUMP)->image, scene->images[0]);
    assert_false(material->double_sided);
    plinth_scene_free(scene);
    assert_warns(PAINTED(IMAGES MATERIAL(
                     "paint", "", TAG("phong", TAG("diffuse", TEXTURE("old") TEXTURE("new"))))),
                 "unsupported-material", "second map in <diffuse>");
    assert_warns(PAINTED(MATERIAL("paint", "", TAG("phong", TAG("diffuse", TEXTURE("lost"))))),
                 "bad-reference", "lost");
}

static void each_instance_binds_its_uv_set(void **state) {
    (void)state;
    // clang-format off
    const plinth_scene *scene = load_clean(COLLADA(IMAGES MATERIAL("paint", "", TAG("lambert", TAG("diffuse", TEXTURE("old"))))
        GEOMETRY("g", "0 0 0 1 0 0 0 1 0", "<triangles material='m'>" VERTEX
            "<input semantic='TEXCOORD' source='#p' set='3'/><input semantic='TEXCOORD' source='#p' set='1'/>"
            "<p>0 1 2</p></triangles>")
        SCENE(NODE("a", PAINT("g", "paint", "<bind_vertex_input semantic='uv' input_set='1'/>"))
              NODE("b", PAINT("g", "paint", "<bind_vertex_input semantic='uv' input_set='3'/>")))));
    // clang-format on
    assert_int_equal(scene->draws[0]->material->textures[0]->uv_set, 1);
    assert_int_equal(scene->draws[1]->material->textures[0]->uv_set, 0);
    assert_int_equal(scene->buffers[0]->vertex_count, 3);
    plinth_scene_free(scene);
}

#define HALF_METRES_Z_UP "<asset><unit meter='0.5'/><up_axis>Z_UP</up_axis></asset>"

static void every_lens_is_kept(void **state) {
    (void)state;
    static const struct {
        const char *lens;
        float fov, height, aspect;
    } rows[] = {
        {TAG("perspective", "<yfov sid='y'> 90 </yfov>"), 1.5708F, 0, 0},
        {TAG("perspective", "<xfov>90</xfov><yfov>60</yfov>"), 1.0472F, 0, 1.73205F},
        {TAG("perspective", "<xfov>90</xfov><aspect_ratio>2</aspect_ratio>"), 0.9273F, 0, 2},
        {TAG("orthographic", "<xmag>8</xmag><aspect_ratio>2</aspect_ratio>"), 0, 4, 2},
        {TAG("orthographic", "<ymag>3</ymag>"), 0, 3, 0}};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        test_text text = {0};
        // clang-format off
        text_add(&text, COLLADA(HALF_METRES_Z_UP
            "<library_cameras><camera id='c'><optics><technique_common>%s</technique_common></optics></camera>"
            "</library_cameras>" SCENE(NODE("n", "<translate>0 0 6</translate><instance_camera url='#c'/>"))),
            rows[i].lens);
        // clang-format on
        const plinth_scene *scene = load_text(text.bytes, NULL);
        const plinth_camera *camera = scene->cameras[0];
        const float got[] = {camera->fov, camera->height, camera->aspect};
        assert_vector(got, 1e-4F, rows[i].fov, rows[i].height, rows[i].aspect);
        assert_string_equal(camera->name, "n");
        assert_vector(camera->position, 1e-6F, 0, 3, 0);
        assert_vector(camera->direction, 1e-6F, 0, -1, 0);
        plinth_scene_free(scene);
        free(text.bytes);
    }
}

static void a_node_may_have_several_lights(void **state) {
    (void)state;
    // clang-format off
    const plinth_scene *scene = load_text(COLLADA(HALF_METRES_Z_UP TAG("library_lights",
        "<light id='a'><technique_common><spot><color>4 2 0</color><linear_attenuation>3</linear_attenuation>"
        "<falloff_angle>90</falloff_angle></spot></technique_common>" EXTRA(TAG("penumbra_angle", "15")) "</light>"
        "<light id='b'><technique_common><ambient><color>1 1 1</color></ambient></technique_common>"
        EXTRA(TAG("intensity", ".5")) "</light>")
        SCENE(NODE("n", "<instance_light url='#a'/><instance_light url='#b'/>"))), NULL);
    // clang-format on
    const plinth_light *spot = scene->lights[0];
    assert_vector(spot->direction, 1e-6F, 0, -1, 0);
    assert_vector(spot->color, 0, 1, 0.5F, 0);
    assert_vector(spot->attenuation, 0, 1, 6, 0);
    const float got[] = {spot->intensity, spot->inner_cone, spot->outer_cone};
    assert_vector(got, 1e-4F, 4, 0.7854F, 1.0472F);
    assert_int_equal(scene->lights[1]->type, PLINTH_LIGHT_AMBIENT);
    assert_vector(scene->lights[1]->color, 0, 0.5F, 0.5F, 0.5F);
    assert_ptr_equal(scene->lights[1]->node->parent, spot->node);
    plinth_scene_free(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(opacity_as_each_exporter_means_it),
        cmocka_unit_test(values_may_be_parameters),
        cmocka_unit_test(samplers_of_both_versions),
        cmocka_unit_test(each_instance_binds_its_uv_set),
        cmocka_unit_test(every_lens_is_kept),
        cmocka_unit_test(a_node_may_have_several_lights),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
