/* Writes the floats of some poses of a model, as web/tests/node/pose.test.ts gathers them. */
#include <plinth/plinth.h>

#include <stdio.h>
#include <stdlib.h>

static void put(const float *floats, size_t count) {
    if (floats) {
        fwrite(floats, sizeof(float), count, stdout);
    }
}

static void put_node(const plinth_pose *pose, const plinth_node *node) {
    put(plinth_pose_node_to_world(pose, node), 16);
    put(plinth_pose_transform(pose, node)->rotation, 4);
    put(plinth_pose_morph_weights(pose, node), node->mesh ? node->mesh->morph_count : 0);
    put(&(float){plinth_pose_visible(pose, node)}, 1);
    if (node->skin) {
        put(plinth_pose_joint_matrices(pose, node->skin), 16 * node->skin->joint_count);
    }
    if (node->camera) {
        put(plinth_pose_camera(pose, node->camera)->position, 3);
        put(&plinth_pose_camera(pose, node->camera)->fov, 1);
    }
    if (node->light) {
        put(plinth_pose_light(pose, node->light)->direction, 3);
        put(&plinth_pose_light(pose, node->light)->intensity, 1);
    }
}

static void put_draw(const plinth_pose *pose, const plinth_draw *draw) {
    const plinth_material *material = plinth_pose_material(pose, draw->part);
    put(material->diffuse, 3);
    put(&material->roughness, 1);
    for (size_t i = 0; i < material->texture_count; i++) {
        put(material->textures[i]->uv_transform, 9);
    }
    float matrix[16];
    plinth_pose_mesh_to_world(pose, draw, matrix);
    put(matrix, 16);
    float *values = calloc(draw->vertex_count, 4 * sizeof(float));
    for (plinth_semantic semantic = PLINTH_POSITION; semantic <= PLINTH_TANGENT; semantic++) {
        if (values && plinth_deform(draw, pose, semantic, 0, 4, values)) {
            put(values, 4 * (size_t)draw->vertex_count);
        }
    }
    free(values);
}

static void put_pose(const plinth_scene *scene, const plinth_pose *pose) {
    for (size_t i = 0; i < scene->node_count; i++) {
        put_node(pose, scene->nodes[i]);
    }
    for (size_t i = 0; i < scene->posed_draw_count; i++) {
        put_draw(pose, scene->draws[i]);
    }
}

static void put_poses(const plinth_scene *scene, plinth_pose *pose, const plinth_pose *rest) {
    put_pose(scene, pose);
    for (size_t i = 0; i < scene->animation_count; i++) {
        plinth_pose_sample(pose, scene->animations[i], scene->animations[i]->duration * 0.375F);
        put_pose(scene, pose);
        plinth_pose_blend(pose, rest, pose, 0.75F);
        put_pose(scene, pose);
    }
    for (size_t i = 0; i < scene->variant_count; i++) {
        plinth_pose_set_variant(pose, scene->variants[i]);
        put_pose(scene, pose);
    }
    const plinth_transform moved = {{1, 2, 3}, {1, 0, 0, 2}, {2, 1, 1}, {1, 1, 1}};
    for (size_t i = 0; i < scene->node_count; i++) {
        plinth_pose_set_transform(pose, scene->nodes[i], &moved);
        plinth_pose_set_morph_weight(pose, scene->nodes[i], 0, 0.625F);
    }
    plinth_pose_update(pose);
    put_pose(scene, pose);
}

int main(int count, char **arguments) {
    const plinth_scene *scene = count == 2 ? plinth_load_file(arguments[1], NULL, NULL) : NULL;
    plinth_pose *pose = plinth_pose_create(scene), *rest = plinth_pose_create(scene);
    bool is_loaded = scene && pose && rest;
    if (is_loaded) {
        put_poses(scene, pose, rest);
    }
    plinth_pose_free(pose);
    plinth_pose_free(rest);
    plinth_scene_free(scene);
    return is_loaded ? 0 : 1;
}
