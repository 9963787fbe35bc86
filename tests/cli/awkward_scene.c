/* Prints the GLB of a scene that has all that glTF can't state directly, for scenes_test.py. Given
 * any argument, it prints that of a scene with nothing in it. */
#include <plinth/write.h>
#include <stdio.h>
#include <string.h>

static const char triangle[] = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";
static const plinth_transform at_rest = {{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}, {1, 1, 1}};
static const float identity[16] = {[0] = 1, [5] = 1, [10] = 1, [15] = 1};
static const float instances[32] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 10, 0, 0, 1,
                                    1, 0, 0, 0, 3, 1, 0, 0, 0, 0, 1, 0, 0,  0, 0, 1};
static const float keys[] = {0, 1, 2, 3, 4, 5, 6, 7, 8};

static bool print(void *stream, const void *bytes, size_t size) {
    return fwrite(bytes, 1, size, stream) == size;
}

static void warn(void *stream, const plinth_warning *warning) {
    fprintf(stream, "%s [%s]\n", warning->message, warning->code);
}

static bool print_scene(const plinth_scene *scene) {
    const plinth_write_options options = {.warn = warn, .warn_user = stderr};
    return plinth_write_callback(scene, print, stdout, &options, NULL);
}

/* A spline gets just one key. */
static plinth_track track_of(const plinth_node *node, plinth_property property,
                             plinth_interpolation interpolation) {
    return (plinth_track){.node = node,
                          .property = property,
                          .interpolation = interpolation,
                          .times = keys,
                          .key_count = interpolation == PLINTH_INTERPOLATION_CUBIC ? 1 : 2,
                          .values = keys,
                          .width = property == PLINTH_PROPERTY_MORPH_WEIGHTS ? 1 : 3};
}

static bool print_awkward_scene(const plinth_scene *loaded) {
    plinth_part part = *loaded->meshes[0]->parts[0];
    part.morphs = (const plinth_morph *[]){&(plinth_morph){0}};
    part.morph_count = 1;
    const plinth_mesh mesh = {.name = "sail",
                              .parts = (const plinth_part *[]){&part},
                              .part_count = 1,
                              .morph_names = (const char *[]){"still"},
                              .morph_count = 1,
                              .extras = "{\"a\": \"},\"}"};

    plinth_node arm = {.name = "arm",
                       .in_scene = true,
                       .transform = {{0, 0, 7}, {0, 0, 0, 1}, {1, 1, 1}, {1, 2, 1}},
                       .mesh = &mesh,
                       .mesh_to_node = instances,
                       .instance_count = 2,
                       .morph_weights = keys + 1};
    plinth_node stand = {.index = 1, .name = "stand", .in_scene = true, .transform = at_rest};
    plinth_node sky = {.index = 2, .name = "sky", .in_scene = true, .transform = at_rest};
    memcpy(stand.node_to_parent, identity, sizeof identity);
    memcpy(sky.node_to_parent, instances + 16, sizeof identity);

    stand.camera = &(plinth_camera){.name = "plan",
                                    .projection = PLINTH_ORTHOGRAPHIC,
                                    .height = 4,
                                    .node_direction = {1, 0, 0},
                                    .node_up = {0, 0, 1}};
    sky.light = &(plinth_light){
        .name = "glow", .type = PLINTH_LIGHT_AMBIENT, .color = {1, 1, 1}, .intensity = 0.5F};
    stand.light = &(plinth_light){.index = 1,
                                  .name = "lamp",
                                  .type = PLINTH_LIGHT_SPOT,
                                  .color = {2, 1, 0},
                                  .intensity = 3,
                                  .attenuation = {1, 0, 0},
                                  .inner_cone = 2,
                                  .outer_cone = 2,
                                  .node_direction = {0, -1, 0}};
    const plinth_skin skin = {.name = "",
                              .joints = (const plinth_node *[]){&arm, &stand, &arm},
                              .joint_count = 3,
                              .mesh_to_joint = (const float[48]){[15] = 0.999F}};

    const plinth_track moves[] = {
        track_of(&arm, PLINTH_PROPERTY_TRANSLATION, PLINTH_INTERPOLATION_CUBIC),
        track_of(&arm, PLINTH_PROPERTY_OUTER_SCALE, PLINTH_INTERPOLATION_LINEAR),
        track_of(&arm, PLINTH_PROPERTY_SCALE, PLINTH_INTERPOLATION_LINEAR),
        track_of(&arm, PLINTH_PROPERTY_MORPH_WEIGHTS, PLINTH_INTERPOLATION_STEP)};
    const plinth_track *const tracks[] = {&moves[0], &moves[1], &moves[2], &moves[3]};

    plinth_scene scene = *loaded;
    scene.meshes = (const plinth_mesh *[]){&mesh};
    scene.nodes = (const plinth_node *[]){&arm, &stand, &sky};
    scene.node_count = 3;
    scene.cameras = &stand.camera;
    scene.camera_count = 1;
    scene.lights = (const plinth_light *[]){sky.light, stand.light};
    scene.light_count = 2;
    scene.skins = (const plinth_skin *[]){&skin};
    scene.skin_count = 1;
    scene.animations = (const plinth_animation *[]){
        &(plinth_animation){.name = "idle"},
        &(plinth_animation){.index = 1, .name = "wave", .tracks = tracks, .track_count = 4}};
    scene.animation_count = 2;
    return print_scene(&scene);
}

int main(int argc, char **argv) {
    (void)argv;
    const plinth_scene *loaded = plinth_load_memory(triangle, strlen(triangle), NULL, NULL);
    bool printed = argc > 1 ? print_scene(&(plinth_scene){.asset = &(plinth_asset){0}})
                            : loaded && print_awkward_scene(loaded);
    plinth_scene_free(loaded);
    return printed ? 0 : 1;
}
