/* Reads a file of each format that every build promises. It needs only the public header, so that
 * it can be linked with any build: a cross one, an installed one, or the amalgamation.
 *
 * usage: every_format CHECKOUT [xml]    With xml, the build must read Collada and 3MF too. */
#include <plinth/plinth.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct sample {
    const char *path; /* in tests/ */
    unsigned triangles;
    const char *encoding; /* of its first image, if that is looked at */
    int mean_color[3];
} sample;

static const sample core_samples[] = {
    {"models/shed.obj", 5, "png", {90, 90, 128}},
    {"cases/obj/tr-one-without-d/model.obj", 2, "jpeg", {128, 127, 127}},
    {"models/rig.gltf", 3, NULL, {0}},
    {"models/rig.glb", 3, NULL, {0}},
    {"cases/files/gltf-meshopt-codec-1/model.glb", 2, NULL, {0}},
    {"cases/files/gltf-basisu-texture/model.glb", 2, "ktx2", {127, 127, 64}},
    {"models/rig.fbx", 3, NULL, {0}}, /* with deflated arrays */
    {"models/rig-text.fbx", 3, NULL, {0}},
    {"models/features.fbx", 2, NULL, {0}},
    {"models/stage.usda", 972, "png", {90, 90, 128}},
    {"models/tile.usdz", 2, "png", {90, 90, 128}}, /* with a crate */
    {"models/tent.ply", 6, NULL, {0}},
    {"models/tent-text.ply", 6, NULL, {0}},
    {"models/tent.stl", 4, NULL, {0}},
    {"models/tent-text.stl", 4, NULL, {0}},
    {"models/tent.off", 3, NULL, {0}},
    {"models/shed.zip", 5, "png", {90, 90, 128}},
    {"models/shed.obj.gz", 5, NULL, {0}},
    {NULL, 0, NULL, {0}},
};

static const sample xml_samples[] = {
    {"cases/files/3mf-texture/model.3mf", 12, "png", {127, 127, 64}},
    {"cases/files/kmz-collada/model.kmz", 2, NULL, {0}},
    {NULL, 0, NULL, {0}},
};

static unsigned count_triangles(const plinth_scene *scene) {
    unsigned count = 0;
    for (size_t i = 0; i < scene->draw_count; i++) {
        count +=
            scene->draws[i]->topology == PLINTH_TRIANGLES ? scene->draws[i]->index_count / 3 : 0;
    }
    return count;
}

/* The margin is for what JPEG's decoders differ by. */
static bool has_mean_color(const plinth_image_level *level, const int color[3]) {
    const unsigned char *bytes = level->pixels;
    size_t count = level->face_size / 4;
    for (size_t channel = 0; channel < 3; channel++) {
        size_t sum = 0;
        for (size_t i = channel; i < level->face_size; i += 4) {
            sum += bytes[i];
        }
        if (count == 0 || abs((int)(sum / count) - color[channel]) > 3) {
            return false;
        }
    }
    return true;
}

static const char *find_fault(const plinth_scene *scene, const sample *wanted) {
    const plinth_image *image = scene->image_count > 0 ? scene->images[0] : NULL;
    if (count_triangles(scene) != wanted->triangles) {
        return "it has the wrong number of triangles";
    }
    if (!wanted->encoding) {
        return NULL;
    }
    if (!image || !image->levels || strcmp(image->encoding, wanted->encoding) != 0) {
        return "its image was not decoded";
    }
    return has_mean_color(image->levels[0], wanted->mean_color) ? NULL : "its image is wrong";
}

static int count_failures(const char *checkout, const sample *samples) {
    int failures = 0;
    for (const sample *wanted = samples; wanted->path; wanted++) {
        char path[4096];
        snprintf(path, sizeof path, "%s/tests/%s", checkout, wanted->path);
        plinth_error error;
        const plinth_scene *scene = plinth_load_file(path, NULL, &error);
        const char *fault = scene ? find_fault(scene, wanted) : error.message;
        printf("%s: %s\n", wanted->path, fault ? fault : "read");
        failures += fault != NULL;
        plinth_scene_free(scene);
    }
    return failures;
}

int main(int argc, char **argv) {
    if (argc < 2) {
        fprintf(stderr, "usage: every_format CHECKOUT [xml]\n");
        return 2;
    }
    int failures = count_failures(argv[1], core_samples);
    failures += argc > 2 && strcmp(argv[2], "xml") == 0 ? count_failures(argv[1], xml_samples) : 0;
    return failures > 0;
}
