/* Skinning and morphing, through PLINTH_POSE_VERTEX. */
#include "fixtures.h"

static void move_node(plinth_pose *pose, size_t node, float x, float x_scale) {
    plinth_transform moved = {{x, 0, 0}, {0, 0, 0, 1}, {x_scale, 1, 1}, {1, 1, 1}};
    plinth_pose_set_transform(pose, plinth_pose_scene(pose)->nodes[node], &moved);
    plinth_pose_update(pose);
}

static void weigh_target(plinth_pose *pose, size_t target, float weight) {
    plinth_pose_set_morph_weight(pose, plinth_pose_scene(pose)->nodes[0], target, weight);
    plinth_pose_update(pose);
}

static void check_morphing(const plinth_options *options) {
    const plinth_scene *scene = load_rig(options);
    const plinth_d3d11_layouts *layouts = upload(scene, NULL);
    plinth_pose *pose = plinth_pose_create(scene);
    weigh_target(pose, 1, 1);
    CHECK_OK(plinth_d3d11_draw_posed(context, layouts, pose));
    CHECK_UNTOUCHED(0, 7);
    CHECK_PIXEL(4, 7, 0.707F, 0.707F, 0.707F, 0.707F);
    CHECK_PIXEL(0, 0, 0.707F, 0.707F, 0.707F, 0.707F);
    weigh_target(pose, 0, 0.5F);
    CHECK_OK(plinth_d3d11_draw_one_posed(context, layouts, 1, pose));
    CHECK_PIXEL(6, 5, 0.707F, 0.707F, 0.707F, 0.707F);
    plinth_pose_sample(pose, NULL, 0);
    CHECK_OK(plinth_d3d11_draw_posed(context, layouts, pose));
    CHECK_PIXEL(0, 7, 0, 1, 1, 0);

    /* With no pose it is at rest, where its joints are, and nothing is left of the last one. */
    weigh_target(pose, 1, 1);
    CHECK_OK(plinth_d3d11_draw_posed(context, layouts, pose));
    clear_stage();
    CHECK_OK(plinth_d3d11_draw_posed(context, layouts, NULL));
    CHECK_PIXEL(0, 7, 0, 1, 1, 0);
    plinth_pose_free(pose);
    discard(layouts);
    plinth_scene_free(scene);
}

static void morphs_with_every_kind_of_index(void) {
    shade_with("float4(v.normal.xz, v.tangent.xz)", "seen");
    for (plinth_indices kind = PLINTH_INDICES_32; kind <= PLINTH_INDICES_NONE; kind++) {
        check_morphing(&(plinth_options){.indices = kind});
    }
}

static void check_skinning(const plinth_options *options) {
    const plinth_scene *scene = load_rig(options);
    const plinth_d3d11_layouts *layouts = upload(scene, NULL);
    plinth_pose *pose = plinth_pose_create(scene);
    move_node(pose, 2, 2, 1);
    CHECK_OK(plinth_d3d11_draw_one_posed(context, layouts, 0, pose));
    move_node(pose, 1, 0, -1);
    move_node(pose, 2, 0, -1);
    CHECK_OK(plinth_d3d11_draw_geometry_posed(context, layouts, 1, pose));
    CHECK_PIXEL(4, 0, 0, 0, 1, 1);
    CHECK_UNTOUCHED(3, 0);
    CHECK_PIXEL(7, 7, 0, 0, 1, -1);

    const float leftward[16] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -1, 0, 0, 1};
    ID3D11Buffer *matrices = make_buffer(D3D11_BIND_VERTEX_BUFFER, leftward, sizeof leftward);
    weigh_target(pose, 0, 0.5F);
    CHECK_OK(plinth_d3d11_draw_geometry_posed_instanced(context, layouts, 1, pose, matrices, 0, 1));
    CHECK_PIXEL(1, 7, 0, 0, 1, -1);
    CHECK_UNTOUCHED(2, 7);
    plinth_pose_free(pose);
    discard(layouts);
    plinth_scene_free(scene);
}

static void skins_with_every_kind_of_joint(void) {
    shade_with("float4(v.normal, v.tangent.w)", "seen");
    check_skinning(NULL);
    static const plinth_component_type types[] = {PLINTH_UINT8, PLINTH_UINT16, PLINTH_FLOAT32};
    for (uint32_t i = 0; i < 3 * COUNT_OF(types); i++) {
        const plinth_attribute layout[] = {{PLINTH_POSITION, PLINTH_FLOAT32, 3, 0, 0, 0},
                                           {PLINTH_JOINTS, types[i / 3], 2 + i % 3, 0, 1, 0},
                                           {PLINTH_WEIGHTS, PLINTH_UNORM8, 2 + i % 3, 12, 0, 0}};
        check_skinning(&(plinth_options){.layout = layout, .layout_count = COUNT_OF(layout)});
    }
}

static void moves_a_draw_with_its_node(void) {
    const plinth_scene *scene = load_obj("v -1 -1 0\nv 0 -1 0\nv -1 0 0\nf 1 2 3\n", NULL, NULL);
    shade_with("v.color", "seen");
    const plinth_d3d11_layouts *layouts = upload(scene, NULL);
    plinth_pose *pose = plinth_pose_create(scene);
    move_node(pose, 0, 0, -1);
    CHECK_OK(plinth_d3d11_draw_posed(context, layouts, pose));
    CHECK_PIXEL(7, 7, 1, 1, 1, 1);
    CHECK_UNTOUCHED(0, 7);
    plinth_pose_free(pose);
    discard(layouts);
    plinth_scene_free(scene);
}

typedef struct posed {
    const plinth_scene *scene;
    const plinth_d3d11_layouts *layouts;
    plinth_pose *pose;
} posed;

static posed open_model(const char *members, const plinth_options *options) {
    const plinth_scene *scene = load_posed_model(members, options);
    return (posed){scene, upload(scene, NULL), plinth_pose_create(scene)};
}

static void draw_afresh(posed shown) {
    clear_stage();
    CHECK_OK(plinth_d3d11_draw_with(context, shown.layouts,
                                    &(plinth_d3d11_draw_options){.pose = shown.pose}));
}

static void close_model(posed shown) {
    plinth_pose_free(shown.pose);
    discard(shown.layouts);
    plinth_scene_free(shown.scene);
}

static void every_influence_counts(void) {
    shade_with("float4(v.normal, 1)", "seen");
    for (int i = 0; i < 12; i++) {
        plinth_options options = index_options(i);
        options.max_influences = i < 6 ? 0 : 16;
        posed shown = open_model(SIXTEEN_INFLUENCES, &options);
        move_node(shown.pose, i < 6 ? 7 : 15, i < 6 ? 14.0F / 3 : 20, 1);
        plinth_pose_set_morph_weight(shown.pose, shown.scene->nodes[16], 0, 0.5F);
        draw_afresh(shown);
        CHECK_PIXEL(4, 7, 0, 0, 1, 1);
        CHECK_UNTOUCHED(3, 7);
        close_model(shown);
    }
}

static void targets_move_uvs_and_colours_and_may_be_sparse(void) {
    shade_with("float4(v.uv, v.color.zw)", "seen");
    for (int i = 0; i < 12; i++) {
        plinth_options options = index_options(i);
        options.morphs = i < 6 ? PLINTH_MORPHS_DENSE : PLINTH_MORPHS_SPARSE;
        posed shown = open_model(MORPHED_SURFACE, &options);
        weigh_target(shown.pose, 1, 1);
        draw_afresh(shown);
        CHECK_PIXEL(5, 7, 0.25F, 0.5F, 0.3F, 0.4F);
        weigh_target(shown.pose, 0, 0.5F);
        draw_afresh(shown);
        CHECK_UNTOUCHED(1, 7);
        CHECK_PIXEL(7, 7, 0.375F, 0.75F, 0.45F, 0.6F);
        CHECK_OK(plinth_d3d11_draw(context, shown.layouts));
        CHECK_PIXEL(0, 7, 0.25F, 0.5F, 0.3F, 0.4F);
        close_model(shown);
    }
}

static void a_pose_shows_hides_and_dresses_the_draws(void) {
    shade_with("v.color", "float4(plinth_roughness, mul(plinth_clearcoat_roughness_map_transform, "
                          "float3(0, 0, 1)).xy, plinth_unlit)");
    posed shown = open_model(ANIMATED_MATERIALS, NULL);
    CHECK(shown.layouts->model->draw_count == 1 && shown.layouts->model->posed_draw_count == 2);
    draw_afresh(shown);
    CHECK_PIXEL(0, 0, 0.5F, 0, 0, 0);
    CHECK_UNTOUCHED(0, 7);
    plinth_pose_sample(shown.pose, shown.scene->animations[0], 1.5F);
    draw_afresh(shown);
    CHECK_UNTOUCHED(0, 0);
    CHECK_PIXEL(0, 7, 1, 0.25F, 0.5F, 0);
    plinth_pose_set_variant(shown.pose, shown.scene->variants[0]);
    draw_afresh(shown);
    CHECK_PIXEL(0, 7, 0.25F, 0, 0, 1);
    CHECK_OK(plinth_d3d11_draw(context, shown.layouts));
    CHECK_PIXEL(0, 0, 0.5F, 0, 0, 0);
    close_model(shown);
}

static void the_options_combine_and_may_grow(void) {
    shade_with("v.color", "seen");
    posed shown = open_model(MORPHED_SURFACE, NULL);
    const float upward[16] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 1, 0, 1};
    plinth_d3d11_draw_options later[2] = {
        {.pose = shown.pose, .first_draw = 1, .instance_count = 1}, {.level = 1}};
    CHECK(plinth_d3d11_draw_with(context, shown.layouts, later) == E_INVALIDARG);
    later[0].instances = make_buffer(D3D11_BIND_VERTEX_BUFFER, upward, sizeof upward);
    CHECK(plinth_d3d11_draw_with_sized(context, shown.layouts, later, sizeof later) ==
          E_INVALIDARG);
    CHECK(plinth_d3d11_draw_with(context, NULL, NULL) == E_INVALIDARG && count_touched() == 0);
    later[1].level = 0;
    weigh_target(shown.pose, 0, 1);
    CHECK_OK(plinth_d3d11_draw_with_sized(context, shown.layouts, later, sizeof later));
    CHECK_PIXEL(4, 3, 0.2F, 0.4F, 0.6F, 0.8F);
    CHECK_UNTOUCHED(4, 7);
    close_model(shown);
}

int main(void) {
    open_stage();
    morphs_with_every_kind_of_index();
    skins_with_every_kind_of_joint();
    moves_a_draw_with_its_node();
    every_influence_counts();
    targets_move_uvs_and_colours_and_may_be_sparse();
    a_pose_shows_hides_and_dresses_the_draws();
    the_options_combine_and_may_grow();
    return 0;
}
