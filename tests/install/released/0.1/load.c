/* Reads every kind of record, through options at both ends of their struct.
 * usage: load MODELS_FOLDER */
#include <math.h>
#include <plinth/plinth.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition) check(condition, #condition)

static void check(bool holds, const char *condition) {
    if (!holds) {
        fprintf(stderr, "not true: %s\n", condition);
        exit(1);
    }
}

static const char *in_folder(const char *folder, const char *name) {
    static char path[4096];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    return path;
}

static void check_geometry(const plinth_scene *scene) {
    CHECK(scene->draw_count == 2 && scene->buffers_count == 1);
    const plinth_draw *draw = scene->draws[0];
    CHECK(draw->index_count == 6 && draw->buffers->index_size == 2);
    CHECK(draw->part == draw->mesh->parts[0] && draw->part->morph_count == 1);
    CHECK(plinth_find_attribute(draw->buffers, PLINTH_UV, 0)->component_count == 2);
    CHECK(scene->bounds.max[1] == 6);
    const plinth_texture *paint = plinth_find_texture(draw->material, PLINTH_SLOT_DIFFUSE);
    CHECK(strcmp(draw->material->name, "cloth") == 0 && paint->image->level_count == 3);
    CHECK(paint->image->levels[2]->width == 1 && paint->image->alpha == PLINTH_ALPHA_MASK);
}

static void check_rig(const plinth_scene *scene) {
    const plinth_node *tip = plinth_find_node(scene, "tip");
    CHECK(scene->skins[0]->joints[1] == tip && scene->lights[0]->type == PLINTH_LIGHT_SPOT);
    CHECK(scene->cameras[0]->node == plinth_find_node(scene, "eye"));
    plinth_pose *pose = plinth_pose_create(scene);
    plinth_pose_sample(pose, scene->animations[0], scene->animations[0]->duration);
    CHECK(fabsf(plinth_pose_morph_weights(pose, scene->draws[0]->node)[0] - 0.45F) < 1e-5F);
    CHECK(fabsf(plinth_pose_node_to_world(pose, tip)[13] - 3) < 1e-5F);
    plinth_pose_free(pose);
}

int main(int count, char **arguments) {
    const char *folder = arguments[count - 1];
    plinth_error error;
    plinth_options options = {.scale = 3, .indices = PLINTH_INDICES_16, .mipmaps = true};
    const plinth_scene *scene = plinth_load_file(in_folder(folder, "rig.fbx"), &options, &error);
    CHECK(scene && strcmp(scene->format, "fbx") == 0 && scene->file_count == 2);
    check_geometry(scene);
    check_rig(scene);
    plinth_scene_free(scene);

    options.inflate_limit = 1;
    CHECK(!plinth_load_file(in_folder(folder, "rig.fbx"), &options, &error));
    CHECK(error.status == PLINTH_ERROR_LIMIT && error.offset > 0);
    CHECK(!plinth_load_memory("v 0 0 0\nf 1 2 3\n", 16, NULL, &error) && error.line == 2);

    const plinth_image *image = plinth_load_image(in_folder(folder, "blocks.dds"), NULL, NULL);
    CHECK(image && image->format == PLINTH_PIXELS_BC3 && image->levels[0]->face_size == 32);
    plinth_image_free(image);
    return 0;
}
