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

int main(void) {
    open_stage();
    morphs_with_every_kind_of_index();
    skins_with_every_kind_of_joint();
    moves_a_draw_with_its_node();
    return 0;
}
