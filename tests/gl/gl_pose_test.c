/* Skinning and morphing through a caller's own shader. */
#include "gl/stage.h"
#include "support/gltf_text.h"
#include "support/posed_models.h"

/* Two parts, in the left half of the stage, with the corners (0, 7) and (0, 0). The second target
 * moves the lower one to the right half, and slants both parts' normals and tangents. */
#define MORPHED_PART(position, material, target)                                                   \
    "{'attributes':{'POSITION':" position ",'NORMAL':2,'TANGENT':3},'material':" material          \
    ",'targets':[{'POSITION':2},{" target "'NORMAL':4,'TANGENT':2}]}"

static const plinth_scene *load_morphed(plinth_indices indices) {
    return load_gltf(
        "'nodes':[{'mesh':0}],'materials':[{},{}],'meshes':[{'weights':[0,1],'primitives':"
        "[" MORPHED_PART("1", "0", "") "," MORPHED_PART("0", "1", "'POSITION':4,") "]}]",
        (gltf_floats[]){GLTF_FLOATS("VEC3", -1, -1, 0, 0, -1, 0, -1, 0, 0),
                        GLTF_FLOATS("VEC3", -1, 1, 0, -1, 0, 0, 0, 1, 0),
                        GLTF_FLOATS("VEC3", 0, 0, 1, 0, 0, 1, 0, 0, 1),
                        GLTF_FLOATS("VEC4", 1, 0, 0, 1, 1, 0, 0, 1, 1, 0, 0, 1),
                        GLTF_FLOATS("VEC3", 1, 0, 0, 1, 0, 0, 1, 0, 0),
                        {0}},
        &(plinth_options){.indices = indices});
}

static void morphs_with_every_kind_of_index(void **state) {
    (void)state;
    for (plinth_indices indices = PLINTH_INDICES_32; indices <= PLINTH_INDICES_NONE; indices++) {
        const plinth_scene *scene = load_morphed(indices);
        plinth_pose *pose = plinth_pose_create(scene);
        int objects = count_objects();
        const plinth_gl_model *model = upload(scene, NULL);
        shade_posed_with("vec4(normal.xz, tangent.xz) * texture(plinth_diffuse_map, uv)");
        plinth_gl_draw_posed(model, pose);
        assert_untouched(0, 7);
        assert_pixel(4, 7, 0.707F, 0.707F, 0.707F, 0.707F);
        assert_pixel(0, 0, 0.707F, 0.707F, 0.707F, 0.707F);
        plinth_gl_draw(model);
        assert_pixel(0, 7, 0, 1, 1, 0);
        plinth_gl_free(model);
        assert_int_equal(count_objects(), objects);
        plinth_pose_free(pose);
        plinth_scene_free(scene);
    }
}

/* A triangle with the corner (0, 7), which nodes 1 and 2 move alike. Its own node lies far off. */
static const plinth_scene *load_skinned(const plinth_options *options) {
    return load_gltf(
        "'nodes':[{'mesh':0,'skin':0,'translation':[9,9,0]},{},{}],'skins':[{'joints':[1,2]}],"
        "'meshes':[{'primitives':[{'attributes':{'POSITION':0,'JOINTS_0':1,'WEIGHTS_0':2}}]}]",
        (gltf_floats[]){GLTF_FLOATS("VEC3", -1, -1, 0, 0, -1, 0, -1, 0, 0),
                        GLTF_FLOATS("VEC4", 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0),
                        GLTF_FLOATS("VEC4", 0.5F, 0.5F, 0, 0, 0.5F, 0.5F, 0, 0, 0.5F, 0.5F, 0, 0),
                        {0}},
        options);
}

static void move_node(plinth_pose *pose, size_t node, float y, float x_scale) {
    plinth_transform moved = {{0, y, 0}, {0, 0, 0, 1}, {x_scale, 1, 1}, {1, 1, 1}};
    plinth_pose_set_transform(pose, plinth_pose_scene(pose)->nodes[node], &moved);
    plinth_pose_update(pose);
}

static void check_skinning(const plinth_options *options) {
    const plinth_scene *scene = load_skinned(options);
    const plinth_gl_model *model = upload(scene, NULL);
    plinth_pose *pose = plinth_pose_create(scene);
    glEnable(GL_CULL_FACE);
    shade_posed_with("vec4(normal, tangent.w)");
    move_node(pose, 2, 2, 1);
    plinth_gl_draw_one_posed(model, 0, pose);
    move_node(pose, 1, 0, -1);
    move_node(pose, 2, 0, -1);
    plinth_gl_draw_geometry_posed(model, 0, pose);
    assert_pixel(0, 3, 0, 0, 1, 1);
    assert_untouched(0, 4);
    assert_pixel(7, 7, 0, 0, 1, -1);
    plinth_pose_free(pose);
    plinth_gl_free(model);
    plinth_scene_free(scene);
}

static void skins_and_keeps_a_mirrored_front(void **state) {
    (void)state;
    check_skinning(NULL);
    check_skinning(&(plinth_options){.indices = PLINTH_INDICES_NONE});
}

static void skins_with_two_quantised_weights(void **state) {
    (void)state;
    const plinth_attribute layout[] = {{PLINTH_POSITION, PLINTH_FLOAT32, 3, 0, 0, 0},
                                       {PLINTH_JOINTS, PLINTH_UINT8, 2, 12, 0, 0},
                                       {PLINTH_WEIGHTS, PLINTH_UNORM8, 2, 16, 0, 0}};
    check_skinning(&(plinth_options){.layout = layout, .layout_count = COUNT_OF(layout)});
}

#define ACCESSOR(type, width, ...) GLTF_FLOATS(type, __VA_ARGS__),

typedef struct posed {
    const plinth_scene *scene;
    const plinth_gl_model *model;
    plinth_pose *pose;
} posed;

static posed open_model(const char *members, const plinth_options *options) {
    const plinth_scene *scene =
        load_gltf(members, (gltf_floats[]){POSED_ACCESSORS(ACCESSOR){0}}, options);
    return (posed){scene, upload(scene, NULL), plinth_pose_create(scene)};
}

static void draw_afresh(posed shown) {
    glClearBufferfv(GL_COLOR, 0, (const float[]){-1, -1, -1, -1});
    assert_true(plinth_gl_draw_with(shown.model, &(plinth_gl_draw_options){.pose = shown.pose}));
}

static void close_model(posed shown) {
    plinth_pose_free(shown.pose);
    plinth_gl_free(shown.model);
    plinth_scene_free(shown.scene);
}

/* Every kind of index, with and without a base vertex. */
static plinth_options index_options(int which) {
    return (plinth_options){.indices = (plinth_indices)(which % 3),
                            .absolute_indices = which % 6 >= 3 && which % 3 != PLINTH_INDICES_NONE};
}

static void every_influence_counts(void **state) {
    (void)state;
    shade_posed_with("vec4(1)");
    for (int i = 0; i < 12; i++) {
        plinth_options options = index_options(i);
        options.max_influences = i < 6 ? 0 : 16;
        posed shown = open_model(SIXTEEN_INFLUENCES, &options);
        move_node(shown.pose, i < 6 ? 7 : 15, i < 6 ? 28.0F / 3 : 40, 1);
        draw_afresh(shown);
        assert_pixel(0, 3, 1);
        assert_untouched(0, 4);
        assert_untouched(0, 0);
        close_model(shown);
    }
}

static void targets_move_uvs_and_colours_and_may_be_sparse(void **state) {
    (void)state;
    shade_posed_with("vec4(uv, color.ba)");
    for (int i = 0; i < 12; i++) {
        plinth_options options = index_options(i);
        options.morphs = i < 6 ? PLINTH_MORPHS_DENSE : PLINTH_MORPHS_SPARSE;
        posed shown = open_model(MORPHED_SURFACE, &options);
        assert_int_equal(shown.scene->draws[1]->part->morphs[1]->deltas[0]->vertices != NULL,
                         i >= 6);
        plinth_pose_set_morph_weight(shown.pose, shown.scene->nodes[0], 1, 1);
        draw_afresh(shown);
        assert_pixel(5, 7, 0.25F, 0.5F, 0.3F, 0.4F);
        plinth_pose_set_morph_weight(shown.pose, shown.scene->nodes[0], 0, 0.5F);
        draw_afresh(shown);
        assert_untouched(1, 7);
        assert_pixel(7, 7, 0.375F, 0.75F, 0.45F, 0.6F);
        plinth_gl_draw(shown.model);
        assert_pixel(0, 7, 0.25F, 0.5F, 0.3F, 0.4F);
        close_model(shown);
    }
}

static void a_pose_shows_hides_and_dresses_the_draws(void **state) {
    (void)state;
    posed shown = open_model(ANIMATED_MATERIALS, NULL);
    assert_int_equal(shown.model->draw_count, 1);
    assert_int_equal(shown.model->posed_draw_count, 2);
    declare_uniforms(
        "uniform mat3 plinth_clearcoat_roughness_map_transform; uniform bool plinth_unlit;");
    shade_with(
        "vec4(plinth_roughness, plinth_clearcoat_roughness_map_transform[2].xy, plinth_unlit)");
    draw_afresh(shown);
    assert_pixel(0, 0, 0.5F, 0, 0, 0);
    assert_untouched(0, 7);
    plinth_pose_sample(shown.pose, shown.scene->animations[0], 1.5F);
    draw_afresh(shown);
    assert_untouched(0, 0);
    assert_pixel(0, 7, 1, 0.25F, 0.5F, 0);
    plinth_pose_set_variant(shown.pose, shown.scene->variants[0]);
    draw_afresh(shown);
    assert_pixel(0, 7, 0.25F, 0, 0, 1);
    plinth_gl_draw(shown.model);
    assert_pixel(0, 0, 0.5F, 0, 0, 0);
    assert_pixel(0, 7, 0.25F, 0, 0, 1);
    close_model(shown);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGE_TEST(morphs_with_every_kind_of_index),
        STAGE_TEST(skins_and_keeps_a_mirrored_front),
        STAGE_TEST(skins_with_two_quantised_weights),
        STAGE_TEST(every_influence_counts),
        STAGE_TEST(targets_move_uvs_and_colours_and_may_be_sparse),
        STAGE_TEST(a_pose_shows_hides_and_dresses_the_draws),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
