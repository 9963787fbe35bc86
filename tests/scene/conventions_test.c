/* Handedness, winding and the uv origin. */
#include "scene/space.h"
#include "support/hierarchy.h"
#include "support/pictures.h"
#include "support/scenes.h"

static void assert_converted(const drawn_corner *got, const drawn_corner *was,
                             const plinth_options *options) {
    float z = options->left_handed ? -1 : 1;
    float v = options->bottom_left_uvs ? 1 - was->uv[1] : was->uv[1];
    assert_vector(got->position, 1e-5F, was->position[0], was->position[1], was->position[2] * z);
    assert_vector(got->normal, 1e-5F, was->normal[0], was->normal[1], was->normal[2] * z);
    assert_vector(got->bitangent, 1e-5F, was->bitangent[0], was->bitangent[1],
                  was->bitangent[2] * z);
    assert_vector(got->uv, 0, was->uv[0], v);
}

static void each_convention_changes_only_what_it_names(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 32; seed++) {
        const plinth_options options = {
            .left_handed = seed & 1, .clockwise = seed & 2, .bottom_left_uvs = seed & 4};
        pl_load loads[2];
        plinth_scene plain = build_hierarchy(&loads[0], seed, &(plinth_options){0});
        plinth_scene changed = build_hierarchy(&loads[1], seed, &options);
        for (size_t i = 0; i < 3 * plain.draw_count; i++) {
            drawn_corner was = corner_as_drawn(plain.draws[i / 3], i % 3);
            drawn_corner got =
                corner_as_drawn(changed.draws[i / 3], options.clockwise ? (3 - i % 3) % 3 : i % 3);
            assert_converted(&got, &was, &options);
        }
        pl_load_end(&loads[0]);
        pl_load_end(&loads[1]);
    }
}

/* Takes a finished scene through the change of hand once more, in place. */
static void mirror_again(pl_load *load, const plinth_scene *scene) {
    pl_builder builder = {.load = load,
                          .nodes = {(plinth_node **)scene->nodes, scene->node_count, 0}};
    pl_space_change change = {0};
    assert_true(pl_mirror_scene(&builder, &change));
    const uint32_t channels = PL_CHANNEL_BIT(PL_POSITIONS) | PL_CHANNEL_BIT(PL_NORMALS) |
                              PL_CHANNEL_BIT(PL_UVS) | PL_CHANNEL_BIT(PL_TANGENTS);
    pl_geometry all = {.channels = channels,
                       .width = pl_vertex_width(channels),
                       .vertices = (float *)scene->buffers[0]->vertices,
                       .vertex_count = (uint32_t)scene->buffers[0]->vertex_count};
    assert_true(pl_change_geometry(load, &change, &all));
}

static void changing_hand_twice_gives_back_the_start(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 10; seed++) {
        pl_load loads[2];
        plinth_scene start = build_hierarchy(&loads[0], seed, &(plinth_options){0});
        plinth_scene twice =
            build_hierarchy(&loads[1], seed, &(plinth_options){.left_handed = true});
        size_t size = start.buffers[0]->vertex_count * start.buffers[0]->vertex_stride;
        assert_memory_not_equal(twice.buffers[0]->vertices, start.buffers[0]->vertices, size);
        mirror_again(&loads[1], &twice);
        assert_memory_equal(twice.buffers[0]->vertices, start.buffers[0]->vertices, size);
        for (size_t i = 0; i < start.node_count; i++) {
            assert_memory_equal(twice.nodes[i]->node_to_parent, start.nodes[i]->node_to_parent,
                                sizeof start.nodes[i]->node_to_parent);
        }
        pl_load_end(&loads[0]);
        pl_load_end(&loads[1]);
    }
}

static uint32_t texel_under_first_corner(const plinth_scene *scene) {
    const plinth_texture *map = scene->draws[0]->material->textures[0];
    const float *uv = corner_value(scene->draws[0], 0, PLINTH_UV);
    const float *m = map->uv_transform;
    float v = m[1] * uv[0] + m[4] * uv[1] + m[7];
    return pixel_at(map->image, 0, 0, (size_t)(v * 4));
}

static void the_same_texel_is_drawn_from_either_uv_origin(void **state) {
    need_feature("png");
    write_rgba_png(*state, "a.png", 1, 4, (uint32_t[]){0x10FF, 0x20FF, 0x30FF, 0x40FF});
    folder_write(*state, "a.mtl", "newmtl m\nmap_Kd -s 1 0.5 -o 0 0.25 a.png\n");
    const char *path = folder_write(*state, "a.obj",
                                    "mtllib a.mtl\nusemtl m\nv 0 0 0\nvt 0 0.25\nf 1/1 1/1 1/1\n");
    for (int from_bottom = 0; from_bottom < 2; from_bottom++) {
        const plinth_scene *scene =
            plinth_load_file(path, &(plinth_options){.bottom_left_uvs = from_bottom}, NULL);
        /* The file samples 0.375 of the way up. */
        assert_int_equal(texel_under_first_corner(scene), 0x30FF);
        assert_int_equal(pixel_at(scene->images[0], 0, 0, 0), from_bottom ? 0x40FF : 0x10FF);
        plinth_scene_free(scene);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_convention_changes_only_what_it_names),
        cmocka_unit_test(changing_hand_twice_gives_back_the_start),
        FOLDER_TEST(the_same_texel_is_drawn_from_either_uv_origin),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
