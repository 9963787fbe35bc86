/* Plays clips from other files on a character: one on the whole body, with its root motion taken
 * out, and another laid over a branch of the skeleton. It prints what an engine would draw with.
 *
 *     play_clips character.fbx run.fbx aim.fbx Spine */
#include <plinth/plinth.h>

#include <stdio.h>
#include <stdlib.h>

enum {
    FRAMES_PER_LOOP = 10
};

/* The clip keeps nothing of its file, so that is freed at once. */
static const plinth_clip *load_clip(const plinth_scene *character, const char *path) {
    plinth_error error;
    const plinth_options options = {.images = PLINTH_IMAGES_SKIP};
    const plinth_scene *file = plinth_load_file(path, &options, &error);
    const plinth_animation *first = file && file->animation_count > 0 ? file->animations[0] : NULL;
    const plinth_clip *clip = file ? plinth_bind_clip(character, file, first, &error) : NULL;
    plinth_scene_free(file);
    if (!clip) {
        fprintf(stderr, "%s\n", error.message);
    }
    for (size_t i = 0; clip && i < clip->warning_count; i++) {
        fprintf(stderr, "%s: %s\n", path, clip->warnings[i]->message);
    }
    return clip;
}

static bool play(const plinth_scene *character, const plinth_animation *base,
                 const plinth_animation *upper, const plinth_node *branch) {
    plinth_pose *pose = plinth_pose_create(character), *layer = plinth_pose_create(character);
    float *mask = calloc(character->node_count, sizeof *mask);
    bool is_ready = pose && layer && mask;
    if (is_ready) {
        plinth_mask_branch(character, branch, 1, mask);
    }
    const plinth_node *root = plinth_find_root(base);
    float x = 0, z = 0;
    for (int frame = 1; is_ready && frame <= 2 * FRAMES_PER_LOOP;
         frame++) { /* this allocates nothing */
        float phase = (float)(frame % FRAMES_PER_LOOP) / FRAMES_PER_LOOP;
        plinth_pose_sample(pose, base, phase * base->duration);
        plinth_pose_remove_root_motion(pose, base, root, 0, phase * base->duration);
        plinth_pose_sample(layer, upper, phase * upper->duration);
        plinth_pose_overlay(pose, layer, 1, mask);

        double step = (double)base->duration / FRAMES_PER_LOOP;
        float moved[16];
        plinth_root_motion(base, root, 0, (frame - 1) * step, frame * step, moved);
        x += moved[12];
        z += moved[14];
        printf("%.2f s: the character is at x %.2f, z %.2f, and %s is %.2f high\n", frame * step, x,
               z, branch->name, plinth_pose_node_to_world(pose, branch)[13]);
    }
    free(mask);
    plinth_pose_free(pose);
    plinth_pose_free(layer);
    return is_ready;
}

int main(int argc, char **argv) {
    if (argc != 5) {
        fputs("usage: play_clips CHARACTER CLIP UPPER_CLIP UPPER_NODE\n", stderr);
        return 2;
    }
    plinth_error error;
    const plinth_scene *character = plinth_load_file(argv[1], NULL, &error);
    if (!character) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    const plinth_clip *base = load_clip(character, argv[2]), *upper = load_clip(character, argv[3]);
    const plinth_node *branch = plinth_find_node(character, argv[4]);
    if (!branch) {
        fprintf(stderr, "%s has no node named %s\n", argv[1], argv[4]);
    }
    bool is_played =
        base && upper && branch && play(character, base->animation, upper->animation, branch);
    plinth_clip_free(base);
    plinth_clip_free(upper);
    plinth_scene_free(character);
    return is_played ? 0 : 1;
}
