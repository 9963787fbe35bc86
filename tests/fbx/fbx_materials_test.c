/* FBX materials: each shader's values, and where textures go. */
#include "scene/material_forms.h"
#include "support/gltf_text.h"
#include "support/pictures.h"

#include <stdlib.h>
#include <string.h>

/* The text of these files has ' for ". */
#define NUMBERS(name, values) "P: '" name "', 'Number', '', 'A', " values "\n"
#define PROPERTIES(rows) "Properties70: {\n" rows "}\n"
#define MATERIAL(model, rows)                                                                      \
    "Material: 3, 'Material::paint', '' {\nShadingModel: '" model "'\n" PROPERTIES(rows) "}\n"
#define TEXTURE(id, file, rows)                                                                    \
    "Texture: " #id ", 'Texture::t" #id "', '' {\nRelativeFilename: '" file                        \
    "'\n" PROPERTIES(rows) "}\n"
#define DRIVES(id, target, property) "C: 'OP', " #id ", " #target ", '" property "'\n"
#define FEEDS(id, target) "C: 'OO', " #id ", " #target "\n"
#define UV_SET(name)                                                                               \
    "LayerElementUV: 0 {\nName: '" name "'\nMappingInformationType: 'ByPolygonVertex'\n"           \
    "ReferenceInformationType: 'Direct'\nUV: *6 {\na: 0,0,1,0,0,1\n}\n}\n"
#define TRIANGLE(id, layers)                                                                       \
    "Geometry: " #id ", 'Geometry::', 'Mesh' {\nVertices: *9 {\na: 0,0,0,1,0,0,0,1,0\n}\n"         \
    "PolygonVertexIndex: *3 {\na: 0,1,-3\n}\n" layers "}\n"

#define BLENDER "Blender (stable FBX IO) - 3.4.1 - 4.37.1"

/* Loads it as "ship.fbx", beside the opaque images "a.png" and "b.png". */
static const plinth_scene *load_beside_images(test_folder *folder, test_text text) {
    write_rgba_png(folder, "a.png", 1, 1, (const uint32_t[]){0x808080FF});
    write_rgba_png(folder, "b.png", 1, 1, (const uint32_t[]){0x404040FF});
    for (char *quote = strchr(text.bytes, '\''); quote; quote = strchr(quote, '\'')) {
        *quote = '"';
    }
    const plinth_scene *scene =
        load_text(text.bytes, &(plinth_options){.path = folder_path(folder, "ship.fbx")});
    free(text.bytes);
    return scene;
}

/* One triangle, with the material whose id is 3. */
static const plinth_scene *load_from(test_folder *folder, const char *creator, const char *objects,
                                     const char *links) {
    test_text text = {0};
    text_add(&text,
             "; FBX 7.4.0 project file\nFBXHeaderExtension: {\nFBXVersion: 7400\nCreator: '%s'\n}\n"
             "Objects: {\nModel: 1, 'Model::m', 'Mesh' {\n}\n%s",
             creator, TRIANGLE(2, UV_SET("first") UV_SET("second")));
    text_add(&text, "%s", objects);
    text_add(&text, "}\nConnections: {\n%s%s}\n", FEEDS(1, 0) FEEDS(2, 1) FEEDS(3, 1), links);
    return load_beside_images(folder, text);
}

static const plinth_scene *load(test_folder *folder, const char *objects, const char *links) {
    return load_from(folder, "FBX SDK", objects, links);
}

static const plinth_texture *map_of(const plinth_scene *scene, plinth_slot slot, const char *path) {
    const plinth_texture *texture = plinth_find_texture(scene->draws[0]->material, slot);
    assert_non_null(texture);
    assert_true(texture->image->found);
    assert_string_equal(texture->image->path, path);
    return texture;
}

static void test_phong_and_lambert(void **state) {
    const plinth_scene *scene = load(
        *state,
        MATERIAL("phong", NUMBERS("DiffuseColor", "1,0.5,0") NUMBERS("DiffuseFactor", "0.8")
                              NUMBERS("SpecularColor", "1,1,0.5") NUMBERS("SpecularFactor", "0.5")
                                  NUMBERS("EmissiveColor", "1,1,1") NUMBERS("EmissiveFactor", "0")
                                      NUMBERS("ShininessExponent", "30")),
        "");
    const plinth_material *material = scene->draws[0]->material;
    assert_string_equal(material->name, "paint");
    assert_vector(material->diffuse, 0, 1, 0.5F, 0);
    assert_vector(material->specular, 0, 0.5F, 0.5F, 0.25F);
    assert_vector(material->emissive, 0, 0, 0, 0);
    assert_true(material->shininess == 30 && material->roughness == 0.5F);
    plinth_scene_free(scene);

    scene = load(*state, MATERIAL("lambert", NUMBERS("Diffuse", "0,0.25,0")), "");
    assert_vector(scene->materials[0]->diffuse, 0, 0, 0.25F, 0);
    assert_vector(scene->materials[0]->specular, 0, 0, 0, 0);
    assert_true(scene->materials[0]->roughness == 1);
    plinth_scene_free(scene);
}

static void test_each_way_of_stating_transparency(void **state) {
#define COLOR(value) NUMBERS("TransparentColor", value "," value "," value)
#define FACTOR(value) NUMBERS("TransparencyFactor", value)
    static const struct {
        const char *material;
        float opacity;
        bool is_guess;
    } cases[] = {
        {MATERIAL("phong", ""), 1, false},
        {MATERIAL("phong", FACTOR("1")), 1, false},
        {MATERIAL("phong", FACTOR("1") COLOR("0.25")), 0.75F, false},
        {MATERIAL("phong", FACTOR("0") COLOR("1")), 1, false},
        {MATERIAL("phong", FACTOR("0.25") COLOR("1")), 0.75F, false},
        {MATERIAL("phong", FACTOR("0.25")), 0.75F, false},
        {MATERIAL("phong", FACTOR("0.5") COLOR("0.8") NUMBERS("Opacity", "0.5")), 0.5F, false},
        {MATERIAL("phong", FACTOR("1") COLOR("1") NUMBERS("Opacity", "0")), 0, false},
        {MATERIAL("phong", FACTOR("1") COLOR("1")), 1, true},
        {MATERIAL("phong", FACTOR("0") NUMBERS("Opacity", "0")), 1, true},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const plinth_scene *scene = load(*state, cases[i].material, "");
        assert_float_equal(scene->materials[0]->opacity, cases[i].opacity, 0);
        assert_int_equal(scene->materials[0]->alpha_mode == PLINTH_ALPHA_BLEND,
                         cases[i].opacity < 1);
        assert_int_equal(find_warning(scene, "guessed-material-value") != NULL, cases[i].is_guess);
        plinth_scene_free(scene);
    }
}

static void test_blender_means_other_things(void **state) {
    const char *objects =
        MATERIAL("Phong", NUMBERS("ShininessExponent", "25") NUMBERS("ReflectionFactor", "0.75"))
            TEXTURE(4, "a.png", NUMBERS("Scaling", "0.5,0.25,1"));
    const plinth_scene *scene = load_from(*state, BLENDER, objects, "");
    assert_true(scene->materials[0]->roughness == 0.5F && scene->materials[0]->metallic == 0.75F);
    plinth_scene_free(scene);

    const char *links = DRIVES(4, 3, "ShininessExponent") DRIVES(4, 3, "ReflectionFactor");
    scene = load_from(*state, BLENDER, objects, links);
    map_of(scene, PLINTH_SLOT_METALLIC, "a.png");
    assert_vector(map_of(scene, PLINTH_SLOT_ROUGHNESS, "a.png")->uv_transform, 0, 2, 0, 0, 0, 4);
    assert_true(scene->materials[0]->roughness == 1 && scene->materials[0]->metallic == 1);
    plinth_scene_free(scene);

    scene = load_from(*state, "Blender (stable FBX IO) - 2.79 (sub 0)", objects, links);
    map_of(scene, PLINTH_SLOT_SHININESS, "a.png");
    assert_true(scene->materials[0]->metallic == 0);
    plinth_scene_free(scene);
}

/* Each says the same in its own words, and has a map for its base colour. */
static void test_physical_shaders(void **state) {
#define MAYA(name, values) NUMBERS("Maya|" name, values)
#define MAX(name, values) NUMBERS("3dsMax|Parameters|" name, values)
    static const struct {
        const char *inputs[6], *map;
    } cases[] = {
        {{MAYA("baseColor", "1,0.5,0"), MAYA("metalness", "0.75"),
          MAYA("specularRoughness", "0.25"), MAYA("emission", "2"), MAYA("emissionColor", "0,0,1")},
         "Maya|baseColor"},
        {{MAYA("baseColor", "1,0.5,0"), MAYA("baseMetalness", "0.75"),
          MAYA("specularRoughness", "0.25"), MAYA("emissionLuminance", "2000"),
          MAYA("emissionColor", "0,0,1")},
         "Maya|baseColor"},
        {{MAYA("base_color", "1,0.5,0"), MAYA("metallic", "0.75"), MAYA("roughness", "0.25"),
          MAYA("emissive_intensity", "2"), MAYA("emissive", "0,0,1"), MAYA("use_color_map", "1")},
         "Maya|TEX_color_map"},
        {{MAX("base_color", "1,0.5,0,1"), MAX("metalness", "0.75"), MAX("roughness", "0.75"),
          MAX("roughness_inv", "1"), MAX("emit_color", "0,0,2,1"), MAX("trans_ior", "1.5")},
         "3dsMax|Parameters|base_color_map"},
        {{MAX("basecolor", "1,0.5,0,1"), MAX("metalness", "0.75"), MAX("roughness", "0.25"),
          MAX("useGlossiness", "2"), MAX("emit_color", "0,0,2,1")},
         "3dsMax|main|base_color_map"},
        {{MAX("baseColor", "1,0.5,0,1"), MAX("metalness", "0.75"), MAX("roughness", "0.25"),
          MAX("alphaMode", "1"), MAX("emissionColor", "0,0,2,1"),
          MAX("transmission", "1") MAX("enableTransmission", "0")},
         "3dsMax|main|baseColorMap"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        test_text rows = {0};
        test_text objects = {0};
        test_text link = {0};
        for (size_t j = 0; j < COUNT_OF(cases[i].inputs) && cases[i].inputs[j]; j++) {
            text_add(&rows, "%s", cases[i].inputs[j]);
        }
        text_add(&objects, MATERIAL("unknown", "%s") TEXTURE(4, "a.png", ""), rows.bytes);
        text_add(&link, DRIVES(4, 3, "%s"), cases[i].map);
        const plinth_scene *scene = load(*state, objects.bytes, "");
        const plinth_material *material = scene->materials[0];
        assert_vector(material->diffuse, 0, 1, 0.5F, 0);
        assert_vector(material->emissive, 0, 0, 0, 2);
        assert_vector(material->specular, 1e-6F, 0.76F, 0.385F, 0.01F);
        assert_true(material->metallic == 0.75F && material->roughness == 0.25F);
        assert_true(material->shininess == 510 && material->opacity == 1);
        plinth_scene_free(scene);

        scene = load(*state, objects.bytes, link.bytes);
        map_of(scene, PLINTH_SLOT_DIFFUSE, "a.png");
        assert_vector(scene->materials[0]->diffuse, 0, 1, 1, 1);
        plinth_scene_free(scene);
        free(rows.bytes);
        free(objects.bytes);
        free(link.bytes);
    }
}

static void test_glossiness_switches_and_glass(void **state) {
    const plinth_scene *scene =
        load(*state,
             MATERIAL("unknown", MAX("Specular", "0.5,0.5,0") MAX("glossiness", "0.75")
                                     MAX("useGlossiness", "1")) TEXTURE(4, "a.png", ""),
             DRIVES(4, 3, "3dsMax|main|glossiness_map"));
    const plinth_texture *map = map_of(scene, PLINTH_SLOT_ROUGHNESS, "a.png");
    assert_true(map->bias == 1 && map->gain == -1 && scene->materials[0]->roughness == 1);
    assert_vector(scene->materials[0]->specular, 0, 0.5F, 0.5F, 0);
    plinth_scene_free(scene);

    scene = load(*state,
                 MATERIAL("unknown", MAX("base_color", "1,0,0") MAX("trans_ior", "2")
                                         MAX("transparency", "1") MAX("base_color_map_on", "0"))
                     TEXTURE(4, "a.png", ""),
                 DRIVES(4, 3, "3dsMax|Parameters|base_color_map"));
    assert_int_equal(scene->image_count, 0);
    assert_true(scene->materials[0]->opacity == 0.25F && scene->materials[0]->ior == 2);
    plinth_scene_free(scene);
}

static void test_placement(void **state) {
    const plinth_scene *scene =
        load(*state,
             MATERIAL("phong", NUMBERS("BumpFactor", "0.5"))
                 TEXTURE(4, "a.png",
                         NUMBERS("Translation", "0.5,0.25,0") NUMBERS("Rotation", "0,0,90")
                             NUMBERS("Scaling", "2,3,1") NUMBERS("WrapModeV", "1")),
             DRIVES(4, 3, "Bump"));
    const plinth_texture *map = map_of(scene, PLINTH_SLOT_BUMP, "a.png");
    /* The file takes its (u, v) to (0.5 - 3v, 0.25 + 2u). */
    assert_vector(map->uv_transform, 1e-6F, 0, -2, 0, 3, 0, 0, -2.5F, 0.75F, 1);
    assert_vector(map->scale, 0, 2, 3);
    assert_vector(map->offset, 0, 0.5F, 0.25F);
    assert_true(map->wrap_u == PLINTH_WRAP_REPEAT && map->wrap_v == PLINTH_WRAP_CLAMP);
    assert_true(map->strength == 0.5F);
    plinth_scene_free(scene);
}

static void test_uv_sets_are_numbered_for_each_mesh(void **state) {
    const plinth_scene *scene =
        load(*state,
             MATERIAL("phong", "") TEXTURE(4, "a.png", "P: 'UVSet', 'KString', '', '', 'second'\n")
                 TRIANGLE(6, "LayerElementUV: 0 {\nName: 'empty'\n}\n" UV_SET(
                                 "second")) "Model: 5, 'Model::n', 'Mesh' {\n}\n",
             DRIVES(4, 3, "DiffuseColor") FEEDS(5, 0) FEEDS(6, 5) FEEDS(3, 5));
    assert_int_equal(scene->material_count, 2);
    assert_int_equal(scene->materials[0]->textures[0]->uv_set, 1);
    assert_int_equal(scene->materials[1]->textures[0]->uv_set, 0);
    plinth_scene_free(scene);
}

static void test_layers_nodes_and_cycles(void **state) {
    const plinth_scene *scene =
        load(*state,
             MATERIAL("phong", "") TEXTURE(4, "a.png", "") TEXTURE(5, "b.png", "")
                 TEXTURE(7, "", MAYA("bumpInterp", "1") MAYA("bumpDepth", "2"))
                     TEXTURE(8, "", "") "LayeredTexture: 6, 'LayeredTexture::l', '' {\n"
                                        "BlendModes: 2,4\n}\n",
             FEEDS(4, 6) FEEDS(5, 6) DRIVES(6, 3, "DiffuseColor") DRIVES(4, 7, "Maya|bumpValue")
                 DRIVES(7, 3, "Bump") DRIVES(8, 8, "Maya|input") DRIVES(8, 3, "EmissiveColor"));
    map_of(scene, PLINTH_SLOT_DIFFUSE, "b.png");
    assert_true(map_of(scene, PLINTH_SLOT_NORMAL, "a.png")->strength == 2);
    assert_int_equal(scene->materials[0]->texture_count, 2);
    assert_non_null(find_warning(scene, "unsupported-material"));
    plinth_scene_free(scene);
}

static void test_embedded_bytes_are_shared(void **state) {
    static const uint8_t red_tga[] = {0, 0, 2, 0, 0, 0,  0, 0, 0, 0,  0,
                                      0, 1, 0, 1, 0, 24, 0, 0, 0, 255};
    test_text content = {0};
    test_text objects = {0};
    add_base64(&content, red_tga, sizeof red_tga);
    text_add(&objects, "%s",
             MATERIAL("phong", "") TEXTURE(4, "c.tga", "") TEXTURE(5, "c.tga", "")
                 TEXTURE(6, "c.tga", "") "Video: 7, 'Video::', 'Clip' {\n}\n");
    for (int id = 8; id <= 9; id++) {
        text_add(&objects,
                 "Video: %d, 'Video::', 'Clip' {\nRelativeFilename: 'c.tga'\nContent: ,\n'%s'\n}\n",
                 id, content.bytes);
    }
    const plinth_scene *scene =
        load(*state, objects.bytes,
             FEEDS(7, 4) FEEDS(8, 5) FEEDS(9, 6) DRIVES(4, 3, "DiffuseColor")
                 DRIVES(5, 3, "EmissiveColor") DRIVES(6, 3, "SpecularColor"));
    assert_int_equal(scene->image_count, 1);
    assert_int_equal(scene->materials[0]->texture_count, 3);
    const plinth_image *image = map_of(scene, PLINTH_SLOT_DIFFUSE, "c.tga")->image;
    assert_int_equal(image->embedded_size, sizeof red_tga);
    assert_memory_equal(image->embedded, red_tga, sizeof red_tga);
    plinth_scene_free(scene);
    free(content.bytes);
    free(objects.bytes);
}

static void test_external_files(void **state) {
    write_rgba_png(*state, "ship.fbm/c.png", 1, 1, (const uint32_t[]){0xFFFFFFFF});
    const plinth_scene *scene =
        load(*state,
             MATERIAL("phong", NUMBERS("DiffuseColor", "1,0,0")) TEXTURE(4, "gone.png", "")
                 TEXTURE(5, "maps\\c.png", "") "Texture: 6, 'Texture::', '' {\n"
                                               "FileName: 'D:\\art\\B.PNG'\n}\n",
             DRIVES(4, 3, "DiffuseColor") DRIVES(5, 3, "NormalMap") DRIVES(6, 3, "SpecularColor"));
    map_of(scene, PLINTH_SLOT_NORMAL, "ship.fbm/c.png");
    map_of(scene, PLINTH_SLOT_SPECULAR, "b.png");
    assert_vector(scene->materials[0]->diffuse, 0, 1, 0, 0);
    assert_non_null(strstr(find_warning(scene, "missing-texture")->message, "gone.png"));
    plinth_scene_free(scene);
}

static void test_version_6_hangs_textures_from_the_model(void **state) {
    test_text text = {0};
    text_add(
        &text,
        "; FBX 6.1.0 project file\nFBXHeaderExtension: {\nFBXVersion: 6100\n}\nObjects: {\n"
        "Model: 'Model::m', 'Mesh' {\nVertices: 0,0,0,1,0,0,0,1,0\n"
        "PolygonVertexIndex: 0,1,-3,2,1,-1\n"
        "LayerElementMaterial: 0 {\nMappingInformationType: 'ByPolygon'\nMaterials: 0,1\n}\n"
        "LayerElementTexture: 0 {\nMappingInformationType: 'ByPolygon'\nTextureId: 1,-1\n}\n"
        "LayerElementSpecularFactorTextures: 0 {\nMappingInformationType: 'ByPolygon'\n"
        "TextureId: 0,-1\n}\n"
        "LayerElementEmissive_Textures: 0 {\nMappingInformationType: 'AllSame'\n"
        "TextureId: 0\n}\n}\n"
        "Material: 'Material::x', '' {\n}\nMaterial: 'Material::y', '' {\n}\n"
        "Texture: 'Texture::a', '' {\nRelativeFilename: 'a.png'\n}\n"
        "Texture: 'Texture::b', '' {\nRelativeFilename: 'b.png'\n}\n}\nConnections: {\n"
        "Connect: 'OO', 'Model::m', 'Model::Scene'\n"
        "Connect: 'OO', 'Material::x', 'Model::m'\nConnect: 'OO', 'Material::y', 'Model::m'\n"
        "Connect: 'OO', 'Texture::a', 'Model::m'\nConnect: 'OO', 'Texture::b', 'Model::m'\n}\n");
    const plinth_scene *scene = load_beside_images(*state, text);
    map_of(scene, PLINTH_SLOT_DIFFUSE, "b.png");
    map_of(scene, PLINTH_SLOT_EMISSIVE, "a.png");
    map_of(scene, PLINTH_SLOT_SPECULAR, "a.png");
    assert_int_equal(scene->draws[1]->material->texture_count, 1);
    assert_int_equal(scene->draws[1]->material->textures[0]->slot, PLINTH_SLOT_EMISSIVE);
    plinth_scene_free(scene);
}

/* The material has an input for each "name=value" that spaces part. */
static const plinth_scene *load_shader(test_folder *folder, const char *inputs, const char *links) {
    test_text objects = {0};
    text_add(&objects,
             TEXTURE(4, "a.png", "")
                 TEXTURE(5, "b.png", "") "Material: 3, 'Material::paint', '' {\nProperties70: {\n");
    for (const char *at = inputs; *at; at += strspn(at, " ")) {
        int name = (int)strcspn(at, "=");
        int size = (int)strcspn(at, " ");
        text_add(&objects, NUMBERS("App|%.*s", "%.*s"), name, at, size - name - 1, at + name + 1);
        at += size;
    }
    text_add(&objects, "}\n}\n");
    const plinth_scene *scene = load(folder, objects.bytes, links);
    free(objects.bytes);
    return scene;
}

#define ARNOLD "metalness=0 specularRoughness=0 "
#define PHYSICAL "trans_ior=1.5 base_color=0,0,0 "

static void test_every_shader_states_the_same_layers(void **state) {
    static const char *const shaders[] = {
        ARNOLD "coat=.5 coatRoughness=.25 sheen=.5 sheenColor=1,.5,0 sheenRoughness=.75 "
               "thinFilmThickness=500 thinFilmIOR=2 specularAnisotropy=.5 specularRotation=.25",
        "base_metalness=0 specular_roughness=0 coat_weight=.5 coat_roughness=.25 fuzz_weight=.5 "
        "fuzz_color=1,.5,0 fuzz_roughness=.75 thin_film_weight=1 thin_film_thickness=.5 "
        "thin_film_ior=2 specular_roughness_anisotropy=.5",
        PHYSICAL
        "coating=.5 coat_roughness=.75 coat_roughness_inv=1 sheen=.5 sheen_color=1,.5,0 "
        "sheen_roughness=.75 thin_film=1 thin_film_thickness=500 thin_film_ior=2 anisotropy=.5",
        "refraction_ior=1.5 reflection_glossiness=1 coat_amount=.5 coat_glossiness=.75 "
        "sheen_color=.5,.25,0 sheen_glossiness=.25 thinFilm_on=1 thinFilm_thickness_min=500 "
        "thinFilm_ior=2 anisotropy=-.5",
    };
    for (size_t i = 0; i < COUNT_OF(shaders); i++) {
        const plinth_scene *scene = load_shader(*state, shaders[i], "");
        const plinth_material *m = scene->materials[0];
        assert_true(m->clearcoat == 0.5F && m->clearcoat_roughness == 0.25F);
        assert_vector(m->sheen_color, 0, 0.5F, 0.25F, 0);
        assert_true(m->sheen == 0.5F && m->sheen_roughness == 0.75F && m->anisotropy == 0.5F);
        assert_true(m->iridescence == 1 && m->iridescence_ior == 2 &&
                    m->iridescence_thickness_max == 500);
        assert_true(m->transmission == 0 && !m->imitates_transmission && !m->unlit);
        assert_int_equal(scene->warning_count, 0);
        plinth_scene_free(scene);
    }
    const plinth_scene *scene = load_shader(*state, PHYSICAL "anisotropy=1", "");
    assert_true(scene->materials[0]->anisotropy == 0);
    plinth_scene_free(scene);
    scene =
        load_shader(*state, "alphaMode=1 metalness=0 unlit=1 sheenColor=1,1,1 enableSheen=0", "");
    assert_true(scene->materials[0]->unlit && scene->materials[0]->sheen == 0);
    plinth_scene_free(scene);
}

static void test_glass_is_clear_only_once(void **state) {
    const plinth_scene *scene =
        load_shader(*state, PHYSICAL "transparency=1 trans_color=0,1,.5", "");
    const plinth_material *m = scene->materials[0];
    assert_true(m->transmission == 1 && m->opacity == 0.25F && m->alpha_mode == PLINTH_ALPHA_BLEND);
    plinth_material real = pl_without_imitation(m);
    assert_vector(real.diffuse, 0, 0, 1, 0.5F);
    assert_true(real.opacity == 1 && real.alpha_mode == PLINTH_ALPHA_OPAQUE);
    plinth_scene_free(scene);

    scene = load_shader(*state,
                        ARNOLD "transmission=1 transmissionColor=0,1,.5 opacity=.5 "
                               "transmissionDepth=50 transmissionDispersion=40",
                        "");
    real = pl_without_imitation(scene->materials[0]);
    assert_vector(real.diffuse, 0, 1, 1, 1);
    assert_vector(real.attenuation_color, 0, 0, 1, 0.5F);
    assert_true(real.attenuation_distance == 0.5F && real.thickness == 0.5F &&
                real.dispersion == 0.5F);
    assert_true(real.opacity == 0.5F && real.alpha_mode == PLINTH_ALPHA_BLEND);
    plinth_scene_free(scene);
}

static void test_the_maps_of_layers(void **state) {
    const plinth_scene *scene = load_shader(*state, ARNOLD "sheen=0 sheenColor=1,.5,0 coat=0",
                                            DRIVES(4, 3, "Maya|sheen") DRIVES(5, 3, "Maya|coat"));
    const plinth_texture *sheen = map_of(scene, PLINTH_SLOT_SHEEN, "a.png");
    assert_true(sheen->channel == PLINTH_CHANNEL_LUMINANCE &&
                sheen->color_space == PLINTH_COLOR_SPACE_DATA);
    assert_int_equal(map_of(scene, PLINTH_SLOT_CLEARCOAT, "b.png")->channel,
                     PLINTH_CHANNEL_LUMINANCE);
    assert_vector(scene->materials[0]->sheen_color, 0, 1, 0.5F, 0);
    assert_true(scene->materials[0]->clearcoat == 1 && scene->warning_count == 0);
    plinth_scene_free(scene);

    scene =
        load_shader(*state, ARNOLD "sheen=.5 sheenColor=1,0,0", DRIVES(4, 3, "Maya|sheenColor"));
    assert_int_equal(map_of(scene, PLINTH_SLOT_SHEEN, "a.png")->color_space,
                     PLINTH_COLOR_SPACE_SRGB);
    assert_vector(scene->materials[0]->sheen_color, 0, 0.5F, 0.5F, 0.5F);
    plinth_scene_free(scene);
}

static void test_what_has_no_match_is_named(void **state) {
    static const char *const cases[][3] = {
        {ARNOLD "subsurface=1", "", "subsurface scattering"},
        {ARNOLD "coat=1 coatColor=1,0,0", "", "coat's colour"},
        {ARNOLD, DRIVES(4, 3, "Maya|coatIOR"), "'coatIOR'"},
        {"", DRIVES(4, 3, "VectorDisplacementColor"), "'VectorDisplacementColor'"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const plinth_scene *scene = load_shader(*state, cases[i][0], cases[i][1]);
        assert_int_equal(scene->warning_count, 1);
        assert_non_null(strstr(scene->warnings[0]->message, cases[i][2]));
        plinth_scene_free(scene);
    }
    const plinth_scene *scene =
        load_shader(*state, ARNOLD "subsurface=1 thinWalled=1 subsurfaceColor=0,1,0",
                    DRIVES(4, 3, "Maya|TEX_brdf_lut"));
    assert_true(scene->materials[0]->diffuse_transmission == 0.5F && scene->warning_count == 0);
    assert_vector(scene->materials[0]->diffuse_transmission_color, 0, 0, 1, 0);
    plinth_scene_free(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(test_phong_and_lambert),
        FOLDER_TEST(test_every_shader_states_the_same_layers),
        FOLDER_TEST(test_glass_is_clear_only_once),
        FOLDER_TEST(test_the_maps_of_layers),
        FOLDER_TEST(test_what_has_no_match_is_named),

        FOLDER_TEST(test_each_way_of_stating_transparency),
        FOLDER_TEST(test_blender_means_other_things),
        FOLDER_TEST(test_physical_shaders),
        FOLDER_TEST(test_glossiness_switches_and_glass),
        FOLDER_TEST(test_placement),
        FOLDER_TEST(test_uv_sets_are_numbered_for_each_mesh),
        FOLDER_TEST(test_layers_nodes_and_cycles),
        FOLDER_TEST(test_embedded_bytes_are_shared),
        FOLDER_TEST(test_external_files),
        FOLDER_TEST(test_version_6_hangs_textures_from_the_model),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
