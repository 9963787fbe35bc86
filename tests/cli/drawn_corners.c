/* Prints, as JSON, the corners of a model's triangles and its points, as its first clip poses them
 * at each of some times. A corner is its position, its normal, the uv at which its diffuse map is
 * read, and the colour and opacity that multiply that map.
 * usage: drawn_corners FILE SECONDS... */
#include "scene/corners.h"
#include "scene/shown.h"

#include <stdio.h>
#include <stdlib.h>

typedef float vertex_value[4];

static void print_corner(const plinth_scene *scene, const plinth_material *material,
                         const float *position, const float *normal, const float *uv,
                         const float *color) {
    const plinth_texture *map = plinth_find_texture(material, PLINTH_SLOT_DIFFUSE);
    for (size_t i = 0; i < 3; i++) {
        printf("%c%.17g", i == 0 ? '[' : ',', scene->origin[i] + position[i]);
    }
    printf(",%g,%g,%g", normal[0], normal[1], normal[2]);
    for (size_t i = 0; i < 2; i++) {
        const float *row = map ? map->uv_transform + i : NULL;
        printf(",%g", row ? row[0] * uv[0] + row[3] * uv[1] + row[6] : 0);
    }
    for (size_t i = 0; i < 3; i++) {
        printf(",%g", material->diffuse[i] * color[i]);
    }
    printf(",%g]", material->alpha_mode == PLINTH_ALPHA_OPAQUE ? 1 : material->opacity * color[3]);
}

static void print_draw(const plinth_pose *pose, const plinth_draw *draw, size_t *printed) {
    static const plinth_semantic semantics[] = {PLINTH_POSITION, PLINTH_NORMAL, PLINTH_UV,
                                                PLINTH_COLOR};
    const plinth_texture *map = plinth_find_texture(draw->material, PLINTH_SLOT_DIFFUSE);
    size_t count = draw->vertex_count;
    vertex_value *values = calloc(4 * count, sizeof *values);
    if (!values) {
        abort();
    }
    for (size_t i = 0; i < 4; i++) {
        uint32_t set = map && semantics[i] == PLINTH_UV ? map->uv_set : 0;
        plinth_deform(draw, pose, semantics[i], set, 4, values[i * count]);
    }
    for (size_t i = 0; i < pl_part_corner_count(draw->part); i++) {
        vertex_value *at = values + pl_corner_vertex(draw->part, i);
        fputs((*printed)++ > 0 ? "," : "", stdout);
        print_corner(plinth_pose_scene(pose), draw->material, at[0], at[count], at[2 * count],
                     at[3 * count]);
    }
    free(values);
}

int main(int argc, char **argv) {
    plinth_error error = {.message = "usage: drawn_corners FILE SECONDS..."};
    const plinth_scene *scene = argc > 2 ? plinth_load_file(argv[1], NULL, &error) : NULL;
    plinth_pose *pose = plinth_pose_create(scene);
    if (!pose) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    for (int at = 2; at < argc; at++) {
        plinth_pose_sample(pose, scene->animation_count > 0 ? scene->animations[0] : NULL,
                           strtof(argv[at], NULL));
        fputs(at == 2 ? "[[" : "],\n[", stdout);
        for (size_t i = 0, printed = 0; i < pl_count_all_draws(scene); i++) {
            if (pl_is_shown(scene, pose, i) && scene->draws[i]->topology != PLINTH_LINES) {
                print_draw(pose, scene->draws[i], &printed);
            }
        }
    }
    puts("]]");
    plinth_pose_free(pose);
    plinth_scene_free(scene);
    return 0;
}
