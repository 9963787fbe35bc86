/* UsdPreviewSurface and MaterialX's surfaces, with the shaders that feed them. */
#include "usd/usda_text.h"

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are string literals that get joined */
// clang-format off
#define SHADER(name, id, content) DEF(Shader, name, "uniform token info:id = '" id "'\n" content)
#define LINK(input, source) "token inputs:" input ".connect = </M/" source ">\n"
#define UVS(name) "texCoord2f[] primvars:" name " = [(0, 0), (1, 0), (0, 1)] (interpolation = 'vertex')\n"
#define BOUND(name, content) DEF(Mesh, name, TRIANGLE "rel material:binding = </M>\n" content)
#define MATERIAL(context, id, inputs, rest) \
    DEF(Material, "M", "token outputs:" context "surface.connect = </M/S.outputs:out>\n" SHADER("S", id, inputs) rest)
#define PREVIEW(inputs, rest) USDA BOUND("Mesh", UVS("st")) MATERIAL("", "UsdPreviewSurface", inputs, rest)
#define MATERIALX(id, inputs, rest) USDA BOUND("Mesh", UVS("st")) MATERIAL("mtlx:", id, inputs, rest)
#define TEXTURE(name, content) SHADER(name, "UsdUVTexture", "asset inputs:file = @paint.png@\n" content)
#define IMAGE(name, id, content) SHADER(name, id, "asset inputs:file = @paint.png@\n" content)
// clang-format on

static const plinth_options beside_images = {.path = MODELS_FOLDER "/model.usda"};

static const plinth_scene *load_painted(const char *text) {
    const plinth_scene *scene = load_text(text, &beside_images);
    if (scene->warning_count > 0) {
        fail_msg("%s", scene->warnings[0]->message);
    }
    return scene;
}

static const plinth_texture *map_in(const plinth_scene *scene, plinth_slot slot) {
    const plinth_texture *texture = plinth_find_texture(scene->materials[0], slot);
    if (!texture) {
        fail_msg("there is no %s map", plinth_slot_name(slot));
        abort();
    }
    return texture;
}

/* Both uvs are as USD has them, with v upward. */
static void assert_places(const plinth_texture *texture, float u, float v, float to_u, float to_v) {
    const float *m = texture->uv_transform;
    assert_float_equal(m[0] * u + m[3] * (1 - v) + m[6], to_u, 1e-6);
    assert_float_equal(1 - (m[1] * u + m[4] * (1 - v) + m[7]), to_v, 1e-6);
}

static void values_and_fallbacks(void **state) {
    (void)state;
    const plinth_scene *scene = load_painted(
        PREVIEW("color3f inputs:emissiveColor = (4, 2, 0)\nfloat inputs:opacity = 0.5\nfloat "
                "inputs:ior = 1.3\n"
                "float inputs:clearcoat = 0.7\n" LINK("metallic", "G.outputs:shine"),
                "float inputs:shine = 0.9\n" DEF(
                    NodeGraph, "G", "float outputs:shine.connect = </M.inputs:shine>\n")));
    const plinth_material *m = scene->materials[0];
    assert_vector(m->diffuse, 0, 0.18F, 0.18F, 0.18F);
    assert_vector(m->emissive, 0, 4, 2, 0);
    assert_vector(((const float[]){m->roughness, m->metallic, m->surface_ior, m->clearcoat,
                                   m->emissive_strength}),
                  0, 0.5F, 0.9F, 1.3F, 0.7F, 4);
    assert_int_equal(m->alpha_mode, PLINTH_ALPHA_BLEND);
    assert_false(m->double_sided);
    plinth_scene_free(scene);

    scene = load_painted(PREVIEW("int inputs:useSpecularWorkflow = 1\nfloat inputs:metallic = 1\n"
                                 "color3f inputs:specularColor = (0.5, 0.25, 0)\n",
                                 ""));
    assert_vector(scene->materials[0]->specular, 1e-6, 0.5F, 0.25F, 0);
    assert_float_equal(scene->materials[0]->metallic, 0, 0);
    plinth_scene_free(scene);
}

static void channels_scale_bias_and_color_spaces(void **state) {
    (void)state;
    // clang-format off
    const plinth_scene *scene = load_painted(PREVIEW(
        LINK("diffuseColor", "A.outputs:rgb") LINK("roughness", "B.outputs:g") LINK("metallic", "B.outputs:b")
        LINK("occlusion", "B.outputs:r") LINK("clearcoat", "C.outputs:r") LINK("emissiveColor", "D.outputs:rgb"),
        TEXTURE("A", "float4 inputs:scale = (0.5, 0.25, 1, 1)\ntoken inputs:wrapS = 'mirror'\ntoken inputs:wrapT = 'clamp'\n")
        TEXTURE("B", "float4 inputs:scale = (0.75, -1, 0.5, 1)\nfloat4 inputs:bias = (0.25, 1, 0.25, 0)\n")
        TEXTURE("C", "token inputs:sourceColorSpace = 'sRGB'\n") TEXTURE("D", "token inputs:sourceColorSpace = 'raw'\n")));
    // clang-format on
    const plinth_material *m = scene->materials[0];
    const plinth_texture *diffuse = map_in(scene, PLINTH_SLOT_DIFFUSE);
    const plinth_texture *roughness = map_in(scene, PLINTH_SLOT_ROUGHNESS);
    const plinth_texture *metallic = map_in(scene, PLINTH_SLOT_METALLIC);
    assert_vector(m->diffuse, 0, 0.5F, 0.25F, 1);
    assert_true(diffuse->wrap_u == PLINTH_WRAP_MIRROR && diffuse->wrap_v == PLINTH_WRAP_CLAMP);
    assert_true(roughness->channel == PLINTH_CHANNEL_GREEN &&
                metallic->channel == PLINTH_CHANNEL_BLUE);
    assert_vector(((const float[]){m->roughness * roughness->bias, m->roughness * roughness->gain,
                                   m->metallic * metallic->bias, m->metallic * metallic->gain}),
                  1e-6, 1, -1, 0.25F, 0.5F);
    assert_float_equal(map_in(scene, PLINTH_SLOT_OCCLUSION)->strength, 0.75F, 0);
    assert_int_equal(diffuse->color_space, PLINTH_COLOR_SPACE_SRGB);
    assert_int_equal(roughness->color_space, PLINTH_COLOR_SPACE_DATA);
    assert_int_equal(map_in(scene, PLINTH_SLOT_CLEARCOAT)->color_space, PLINTH_COLOR_SPACE_SRGB);
    assert_int_equal(map_in(scene, PLINTH_SLOT_EMISSIVE)->color_space, PLINTH_COLOR_SPACE_DATA);
    assert_int_equal(scene->image_count, 1);
    plinth_scene_free(scene);
}

static void a_normal_maps_scale_gives_its_strength_and_its_green(void **state) {
    (void)state;
    // clang-format off
#define NORMAL(content) PREVIEW(LINK("normal", "N.outputs:rgb"), TEXTURE("N", content))
#define RANGE(scale, bias) NORMAL("float4 inputs:scale = (" scale ", 2, 1)\nfloat4 inputs:bias = (" bias ", -1, 0)\n")
    static const struct { const char *text; float strength; bool inverts_green; } cases[] = {
        {NORMAL(""), 1, false}, {RANGE("2, 2", "-1, -1"), 1, false}, {RANGE("1, 1", "-0.5, -0.5"), 0.5F, false},
        {RANGE("2, -2", "-1, 1"), 1, true}, {RANGE("-2, 2", "1, -1"), -1, true}};
    // clang-format on
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const plinth_scene *scene = load_painted(cases[i].text);
        assert_float_equal(map_in(scene, PLINTH_SLOT_NORMAL)->strength, cases[i].strength, 0);
        assert_int_equal(map_in(scene, PLINTH_SLOT_NORMAL)->inverts_green, cases[i].inverts_green);
        plinth_scene_free(scene);
    }
}

static void alpha_counts_only_where_it_feeds_opacity(void **state) {
    (void)state;
#define DIFFUSE(inputs) PREVIEW(LINK("diffuseColor", "A.outputs:rgb") inputs, TEXTURE("A", ""))
    const plinth_scene *scene = load_painted(DIFFUSE(""));
    assert_int_equal(scene->materials[0]->alpha_mode, PLINTH_ALPHA_OPAQUE);
    plinth_scene_free(scene);
    scene = load_painted(
        DIFFUSE(LINK("opacity", "A.outputs:a") "float inputs:opacityThreshold = 0.25\n"));
    assert_int_equal(scene->materials[0]->alpha_mode, PLINTH_ALPHA_MASK);
    assert_float_equal(scene->materials[0]->alpha_cutoff, 0.25F, 0);
    assert_int_equal(scene->materials[0]->texture_count, 1);
    assert_false(scene->materials[0]->ignores_diffuse_alpha);
    plinth_scene_free(scene);
    scene = load_painted(DIFFUSE(LINK("opacity", "A.outputs:r")));
    assert_int_equal(scene->materials[0]->alpha_mode, PLINTH_ALPHA_BLEND);
    assert_int_equal(map_in(scene, PLINTH_SLOT_OPACITY)->channel, PLINTH_CHANNEL_RED);
    plinth_scene_free(scene);
}

static void uvs_are_scaled_turned_and_moved_in_the_set_that_is_named(void **state) {
    (void)state;
    // clang-format off
    const plinth_scene *scene = load_painted(USDA BOUND("Two", UVS("st") UVS("detail")) BOUND("One", UVS("detail"))
        MATERIAL("", "UsdPreviewSurface", LINK("diffuseColor", "A.outputs:rgb"),
            "string inputs:set = 'detail'\n" TEXTURE("A", LINK("st", "P.outputs:result"))
            SHADER("P", "UsdTransform2d", LINK("in", "R.outputs:result") "float2 inputs:scale = (2, 3)\n"
                   "float inputs:rotation = 90\nfloat2 inputs:translation = (10, 20)\n")
            SHADER("R", "UsdPrimvarReader_float2", "string inputs:varname.connect = </M.inputs:set>\n")));
    // clang-format on
    assert_places(map_in(scene, PLINTH_SLOT_DIFFUSE), 1, 1, 7, 22);
    assert_int_equal(scene->draws[0]->material->textures[0]->uv_set, 1);
    assert_int_equal(scene->draws[1]->material->textures[0]->uv_set, 0);
    plinth_scene_free(scene);
}

static void udim_tiles_become_materials(void **state) {
    (void)state;
    // clang-format off
    const plinth_scene *scene = load_text(USDA DEF(Mesh, "Mesh", FOLD "rel material:binding = </M>\n"
        "float2[] primvars:st = [(0.1, 0.1), (0.9, 0.1), (0.1, 0.9), (1.1, 0.1), (1.9, 0.1), (1.1, 0.9)] (interpolation = 'faceVarying')\n")
        MATERIAL("", "UsdPreviewSurface", LINK("diffuseColor", "A.outputs:rgb"),
                 SHADER("A", "UsdUVTexture", "asset inputs:file = @./tile.<UDIM>.png@\n")), &beside_images);
    // clang-format on
    assert_int_equal(scene->draw_count, 2);
    assert_string_equal(scene->draws[0]->material->textures[0]->image->path, "tile.1001.png");
    assert_warns(scene, "missing-texture", "tile.1002.png");
    plinth_scene_free(scene);
}

static void vertex_colors_show_only_where_a_material_asks_for_them(void **state) {
    (void)state;
    // clang-format off
#define COLORS(name) "color3f[] primvars:" name " = [(1, 0, 0), (0, 1, 0), (0, 0, 1)] (interpolation = 'vertex')\n"
    const plinth_scene *scene = load_painted(USDA BOUND("Has", COLORS("paint")) BOUND("Lacks", COLORS("displayColor"))
        DEF(Mesh, "Unbound", TRIANGLE COLORS("displayColor") "float[] primvars:displayOpacity = [1, 0.5, 1] (interpolation = 'vertex')\n")
        MATERIAL("", "UsdPreviewSurface", LINK("diffuseColor", "R.outputs:result"),
                 SHADER("R", "UsdPrimvarReader_float3", "string inputs:varname = 'paint'\nfloat3 inputs:fallback = (0, 0.5, 0)\n")));
    // clang-format on
    assert_vector(corner_value(scene->draws[0], 1, PLINTH_COLOR), 0, 0, 1, 0, 1);
    assert_vector(scene->draws[0]->material->diffuse, 0, 1, 1, 1);
    assert_null(corner_value(scene->draws[1], 1, PLINTH_COLOR));
    assert_vector(scene->draws[1]->material->diffuse, 0, 0, 0.5F, 0);
    assert_vector(corner_value(scene->draws[2], 1, PLINTH_COLOR), 0, 0, 1, 0, 0.5F);
    assert_int_equal(scene->draws[2]->material->alpha_mode, PLINTH_ALPHA_BLEND);
    plinth_scene_free(scene);
}

static void materialxs_standard_surface(void **state) {
    (void)state;
    // clang-format off
    const plinth_scene *scene = load_painted(MATERIALX("ND_standard_surface_surfaceshader",
        "float inputs:base = 0.5\nfloat inputs:coat = 1\nfloat inputs:emission = 3\ncolor3f inputs:emission_color = (1, 0, 0)\n"
        LINK("base_color", "X.outputs:out") LINK("specular_roughness", "E.outputs:out") LINK("normal", "N.outputs:out"),
        SHADER("X", "ND_multiply_color3", LINK("in1", "A.outputs:out") "color3f inputs:in2 = (1, 0.5, 1)\n")
        IMAGE("A", "ND_tiledimage_color3", "float2 inputs:uvtiling = (2, 3)\nfloat2 inputs:uvoffset = (0.5, 0)\n")
        SHADER("E", "ND_extract_vector3", LINK("in", "B.outputs:out") "int inputs:index = 1\n")
        IMAGE("B", "ND_image_vector3", "string inputs:uaddressmode = 'clamp'\n" LINK("texcoord", "P.outputs:out"))
        SHADER("P", "ND_place2d_vector2", "float2 inputs:scale = (2, 4)\nfloat2 inputs:offset = (1, 0)\n")
        SHADER("N", "ND_normalmap", LINK("in", "B.outputs:out") "float inputs:scale = 0.5\n")));
    // clang-format on
    const plinth_material *m = scene->materials[0];
    assert_vector(m->diffuse, 0, 0.5F, 0.25F, 0.5F);
    assert_vector(m->emissive, 0, 3, 0, 0);
    assert_vector(((const float[]){m->roughness, m->clearcoat, m->clearcoat_roughness, m->sheen}),
                  0, 1, 1, 0.1F, 0);
    assert_places(map_in(scene, PLINTH_SLOT_DIFFUSE), 1, 1, 1.5F, 3);
    assert_places(map_in(scene, PLINTH_SLOT_ROUGHNESS), 1, 1, -0.5F, 0.25F);
    assert_int_equal(map_in(scene, PLINTH_SLOT_ROUGHNESS)->channel, PLINTH_CHANNEL_GREEN);
    assert_int_equal(map_in(scene, PLINTH_SLOT_ROUGHNESS)->wrap_u, PLINTH_WRAP_CLAMP);
    assert_float_equal(map_in(scene, PLINTH_SLOT_NORMAL)->strength, 0.5F, 0);
    plinth_scene_free(scene);
}

static void materialxs_gltf_surface(void **state) {
    (void)state;
    // clang-format off
    const plinth_scene *scene = load_painted(MATERIALX("ND_gltf_pbr_surfaceshader",
        "float inputs:transmission = 0.5\nint inputs:alpha_mode = 1\nfloat inputs:roughness = 0.25\n"
        LINK("base_color", "A.outputs:outcolor") LINK("alpha", "A.outputs:outa"),
        IMAGE("A", "ND_gltf_colorimage", "float2 inputs:offset = (0.5, 0.25)\n")));
    // clang-format on
    const plinth_material *m = scene->materials[0];
    assert_vector(((const float[]){m->metallic, m->roughness, m->transmission, m->alpha_cutoff}), 0,
                  1, 0.25F, 0.5F, 0.5F);
    assert_int_equal(m->alpha_mode, PLINTH_ALPHA_MASK);
    assert_int_equal(m->texture_count, 1);
    assert_vector(m->textures[0]->uv_transform + 6, 1e-6, 0.5F, 0.25F);
    plinth_scene_free(scene);
}

static void other_shaders_are_warnings(void **state) {
    (void)state;
    const plinth_scene *scene =
        load_text(USDA BOUND("Mesh", "color3f[] primvars:displayColor = [(1, 0, 0)]\n")
                      MATERIAL("", "PxrSurface", "", ""),
                  NULL);
    assert_warns(scene, "unsupported-material", "PxrSurface");
    assert_vector(scene->materials[0]->diffuse, 0, 1, 0, 0);
    plinth_scene_free(scene);
    scene = load_text(PREVIEW("float inputs:roughness = 0.7\n" LINK("roughness", "N.outputs:out")
                                  LINK("metallic", "L.outputs:out"),
                              SHADER("N", "ND_noise2d_float", "")
                                  SHADER("L", "ND_dot_float", LINK("in", "L.outputs:out"))),
                      NULL);
    assert_warns(scene, "unsupported-material", "ND_noise2d_float");
    assert_float_equal(scene->materials[0]->roughness, 0.7F, 0);
    plinth_scene_free(scene);
}

static void a_missing_image_gives_way_to_its_fallback(void **state) {
    (void)state;
#define ABSENT(name, content)                                                                      \
    SHADER(name, "UsdUVTexture", "asset inputs:file = @absent.png@\n" content)
    const plinth_scene *scene =
        load_text(PREVIEW(LINK("diffuseColor", "A.outputs:rgb") LINK("metallic", "B.outputs:r")
                              LINK("emissiveColor", "B.outputs:rgb") LINK("opacity", "B.outputs:r"),
                          ABSENT("A", "float4 inputs:fallback = (1, 0.5, 0, 1)\n") ABSENT("B", "")),
                  &beside_images);
    const plinth_material *m = scene->materials[0];
    assert_warns(scene, "missing-texture", "absent.png");
    assert_vector(m->diffuse, 0, 1, 0.5F, 0);
    assert_vector(m->emissive, 0, 0, 0, 0);
    assert_vector(((const float[]){m->metallic, m->opacity}), 0, 0, 1);
    plinth_scene_free(scene);
}

static void a_bias_for_each_color_is_kept_or_named(void **state) {
    (void)state;
#define BIASED(scale)                                                                              \
    PREVIEW(                                                                                       \
        LINK("diffuseColor", "A.outputs:rgb"),                                                     \
        TEXTURE("A", "float4 inputs:bias = (0.5, 0, 0, 0)\nfloat4 inputs:scale = " scale "\n"))
    const plinth_scene *scene = load_painted(BIASED("(0, 0, 0, 1)"));
    const plinth_texture *map = map_in(scene, PLINTH_SLOT_DIFFUSE);
    assert_vector(scene->materials[0]->diffuse, 0, 0.5F, 0, 0);
    assert_vector(((const float[]){map->bias, map->gain}), 0, 1, 0);
    plinth_scene_free(scene);

    scene = load_text(BIASED("(0.5, 1, 1, 1)"), &beside_images);
    assert_warns(scene, "unsupported-material", "bias");
    plinth_scene_free(scene);
}

static void time_samples_become_tracks(void **state) {
    (void)state;
    const plinth_scene *scene =
        load_painted(PREVIEW("float inputs:opacity.timeSamples = {24: 1, 48: 0}\n", ""));
    plinth_pose *pose = plinth_pose_create(scene);
    plinth_pose_sample(pose, scene->animations[0], 0.25F);
    assert_float_equal(plinth_pose_material(pose, scene->draws[0]->part)->opacity, 0.75F, 1e-6);
    assert_int_equal(scene->materials[0]->alpha_mode, PLINTH_ALPHA_BLEND);
    plinth_pose_free(pose);
    plinth_scene_free(scene);
}

static void a_scale_past_one_goes_into_the_gain(void **state) {
    (void)state;
    const plinth_scene *scene =
        load_painted(PREVIEW(LINK("diffuseColor", "A.outputs:rgb"),
                             TEXTURE("A", "float4 inputs:scale = (4, 2, 1, 1)\n")));
    assert_vector(scene->materials[0]->diffuse, 0, 1, 0.5F, 0.25F);
    assert_float_equal(map_in(scene, PLINTH_SLOT_DIFFUSE)->gain, 4, 0);
    plinth_scene_free(scene);
}

static void a_color_may_state_its_color_space(void **state) {
    (void)state;
    const plinth_scene *scene = load_painted(
        PREVIEW("color3f inputs:diffuseColor = (1, 0.5, 0) (colorSpace = 'srgb_texture')\n"
                "color3f inputs:emissiveColor = (1, 0.5, 0) (colorSpace = 'lin_rec709')\n",
                ""));
    assert_vector(scene->materials[0]->diffuse, 1e-5, 1, 0.214041F, 0);
    assert_vector(scene->materials[0]->emissive, 0, 1, 0.5F, 0);
    plinth_scene_free(scene);
}

static void a_constant_primvar_may_feed_any_value(void **state) {
    (void)state;
    // clang-format off
#define FED(meshes) USDA meshes MATERIAL("", "UsdPreviewSurface", \
    LINK("roughness", "R.outputs:result") LINK("emissiveColor", "E.outputs:result"), \
    SHADER("R", "UsdPrimvarReader_float", "string inputs:varname = 'wear'\nfloat inputs:fallback = 0.75\n") \
    SHADER("E", "UsdPrimvarReader_float3", "string inputs:varname = 'glow'\n"))
    const plinth_scene *scene = load_painted(FED(
        BOUND("Has", "float primvars:wear = 0.25\ncolor3f[] primvars:glow = [(0, 1, 3)]\n") BOUND("Lacks", "")));
    // clang-format on
    assert_float_equal(scene->draws[0]->material->roughness, 0.25F, 0);
    assert_vector(scene->draws[0]->material->emissive, 0, 0, 1, 3);
    assert_float_equal(scene->draws[1]->material->roughness, 0.75F, 0);
    assert_vector(scene->draws[1]->material->emissive, 0, 0, 0, 0);
    plinth_scene_free(scene);

    scene = load_text(
        FED(BOUND("Varies", "float[] primvars:wear = [0, 0.5, 1] (interpolation = 'vertex')\n")),
        NULL);
    assert_warns(scene, "unsupported-material", "'primvars:wear' is not constant");
    assert_float_equal(scene->materials[0]->roughness, 0.75F, 0);
    plinth_scene_free(scene);
}

static void uvs_that_a_map_names_need_no_interpolation(void **state) {
    (void)state;
    // clang-format off
    const plinth_scene *scene = load_painted(USDA BOUND("Mesh", "float2[] primvars:uv = [(0, 0), (0.5, 0.25), (0, 1)]\n")
        MATERIAL("", "UsdPreviewSurface", LINK("diffuseColor", "A.outputs:rgb"),
            TEXTURE("A", LINK("st", "R.outputs:result")) SHADER("R", "UsdPrimvarReader_float2", "string inputs:varname = 'uv'\n")));
    // clang-format on
    assert_vector(corner_value(scene->draws[0], 1, PLINTH_UV), 0, 0.5F, 0.75F);
    plinth_scene_free(scene);
}

static void a_coat_tints_what_it_covers(void **state) {
    (void)state;
    // clang-format off
#define COATED(id, inputs, rest) MATERIALX(id, "color3f inputs:base_color = (1, 0.5, 1)\n" inputs, rest)
#define AMBER "color3f inputs:coat_color = (1, 0.5, 0)\n"
    static const struct { const char *text; float green, blue; } cases[] = {
        {COATED("ND_standard_surface_surfaceshader", AMBER, ""), 0.5F, 1},
        {COATED("ND_standard_surface_surfaceshader", AMBER "float inputs:coat = 1\n", ""), 0.25F, 0},
        {COATED("OpenPBRSurface", AMBER "float inputs:coat_weight = 0.5\n", ""), 0.375F, 0.5F}};
    // clang-format on
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const plinth_scene *scene = load_painted(cases[i].text);
        assert_vector(scene->materials[0]->diffuse, 0, 1, cases[i].green, cases[i].blue);
        plinth_scene_free(scene);
    }
    const plinth_scene *scene =
        load_painted(COATED("ND_open_pbr_surface_surfaceshader",
                            "float inputs:coat_weight = 0.75\n" LINK("coat_color", "A.outputs:out"),
                            IMAGE("A", "ND_image_color3", "")));
    const plinth_texture *map = map_in(scene, PLINTH_SLOT_DIFFUSE);
    assert_vector(((const float[]){map->bias, map->gain}), 0, 0.25F, 0.75F);
    plinth_scene_free(scene);
}

static void an_image_outlives_an_adjustment_and_a_second_one_is_named(void **state) {
    (void)state;
    // clang-format off
    const plinth_scene *scene = load_text(MATERIALX("ND_standard_surface_surfaceshader", LINK("base_color", "C.outputs:out"),
        SHADER("C", "ND_colorcorrect_color3", LINK("in", "A.outputs:out")) IMAGE("A", "ND_image_color3", "")), &beside_images);
    assert_warns(scene, "unsupported-material", "ND_colorcorrect_color3");
    assert_true(map_in(scene, PLINTH_SLOT_DIFFUSE)->image->found);
    plinth_scene_free(scene);

    scene = load_text(MATERIALX("ND_standard_surface_surfaceshader", LINK("base_color", "A.outputs:out") LINK("base", "B.outputs:out"),
        IMAGE("A", "ND_image_color3", "") IMAGE("B", "ND_image_float", "")), &beside_images);
    // clang-format on
    assert_warns(scene, "unsupported-material", "the image of 'base' is left out");
    plinth_scene_free(scene);
}

static void realitykits_and_unlit_surfaces(void **state) {
    (void)state;
    // clang-format off
    const plinth_scene *scene = load_painted(MATERIALX("ND_realitykit_pbr_surfaceshader",
        "float inputs:metallic = 1\n" LINK("baseColor", "A.outputs:out"),
        IMAGE("A", "ND_RealityKitTexture2D_color3",
              "float inputs:bias = -1\nbool inputs:no_flip_v = 1\nstring inputs:v_wrap_mode = 'clamp_to_edge'\n")));
    static const char *const unlit[] = {
        MATERIALX("ND_surface_unlit", "color3f inputs:emission_color = (1, 0.5, 0)\n", ""),
        MATERIALX("ND_realitykit_unlit_surfaceshader", "color3f inputs:color = (1, 0.5, 0)\n", "")};
    // clang-format on
    const plinth_texture *map = map_in(scene, PLINTH_SLOT_DIFFUSE);
    assert_vector(((const float[]){scene->materials[0]->metallic, map->bias, map->gain}), 0, 1, 0,
                  1);
    assert_places(map, 0.25F, 0.25F, 0.25F, 0.75F);
    assert_true(map->wrap_v == PLINTH_WRAP_CLAMP && !scene->materials[0]->unlit);
    plinth_scene_free(scene);
    for (size_t i = 0; i < COUNT_OF(unlit); i++) {
        scene = load_painted(unlit[i]);
        assert_true(scene->materials[0]->unlit);
        assert_vector(scene->materials[0]->diffuse, 0, 1, 0.5F, 0);
        plinth_scene_free(scene);
    }
}

/* NOLINTEND(bugprone-macro-parentheses) */

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(values_and_fallbacks),
        cmocka_unit_test(channels_scale_bias_and_color_spaces),
        cmocka_unit_test(a_normal_maps_scale_gives_its_strength_and_its_green),
        cmocka_unit_test(alpha_counts_only_where_it_feeds_opacity),
        cmocka_unit_test(uvs_are_scaled_turned_and_moved_in_the_set_that_is_named),
        cmocka_unit_test(udim_tiles_become_materials),
        cmocka_unit_test(vertex_colors_show_only_where_a_material_asks_for_them),
        cmocka_unit_test(materialxs_standard_surface),
        cmocka_unit_test(materialxs_gltf_surface),
        cmocka_unit_test(other_shaders_are_warnings),
        cmocka_unit_test(a_missing_image_gives_way_to_its_fallback),
        cmocka_unit_test(a_bias_for_each_color_is_kept_or_named),
        cmocka_unit_test(time_samples_become_tracks),
        cmocka_unit_test(a_scale_past_one_goes_into_the_gain),
        cmocka_unit_test(a_color_may_state_its_color_space),
        cmocka_unit_test(a_constant_primvar_may_feed_any_value),
        cmocka_unit_test(uvs_that_a_map_names_need_no_interpolation),
        cmocka_unit_test(a_coat_tints_what_it_covers),
        cmocka_unit_test(an_image_outlives_an_adjustment_and_a_second_one_is_named),
        cmocka_unit_test(realitykits_and_unlit_surfaces),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
