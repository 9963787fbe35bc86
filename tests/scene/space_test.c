/* The up, scale, fit and flip_v options. */
#include "scene/builder.h"
#include "scene/space.h"
#include "support/scenes.h"

#include <math.h>

static const char model[] = "v 1 2 3\nv 5 2 3\nv 1 4 3\nv 99 99 99\nvt 0.25 0.125\nvn 0 0.6 0.8\n"
                            "f 1/1/1 2/1/1 3/1/1\n";

static void the_up_axis_becomes_y_by_a_rotation(void **state) {
    (void)state;
    const plinth_scene *scene =
        load_text(model, &(plinth_options){.up = PLINTH_AXIS_Z, .scale = 2});
    assert_vector(corner_value(scene->draws[0], 0, PLINTH_POSITION), 0, 2, 6, -4);
    assert_vector(corner_value(scene->draws[0], 0, PLINTH_NORMAL), 1e-6F, 0, 0.8F, -0.6F);
    assert_vector(scene->draws[0]->mesh_to_world, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0,
                  1);
    plinth_scene_free(scene);

    scene = load_text(model, &(plinth_options){.up = PLINTH_AXIS_X});
    assert_vector(corner_value(scene->draws[0], 0, PLINTH_POSITION), 0, -2, 1, 3);
    plinth_scene_free(scene);
}

static void fitting_measures_only_what_is_drawn(void **state) {
    (void)state;
    const plinth_scene *scene =
        load_text(model, &(plinth_options){.fit = true, .scale = 2, .up = PLINTH_AXIS_Z});
    assert_vector(scene->bounds.min, 0, -1, 0, -0.5F);
    assert_vector(scene->bounds.max, 0, 1, 0, 0.5F);
    plinth_scene_free(scene);
}

static void the_origin_follows(void **state) {
    (void)state;
    const char *far = "v 1000000 2000000 0\nv 1000001 2000000 0\n";
    const plinth_scene *scene = load_text(far, &(plinth_options){.up = PLINTH_AXIS_Z, .scale = 4});
    assert_true(scene->origin[0] == 4000002 && scene->origin[1] == 0 && scene->origin[2] == -8e6);
    plinth_scene_free(scene);

    scene = load_text(far, &(plinth_options){.fit = true});
    assert_true(scene->origin[0] == 0 && scene->origin[1] == 0);
    assert_vector(scene->bounds.max, 0, 0.5F, 0, 0);
    plinth_scene_free(scene);
}

static void v_can_be_flipped(void **state) {
    (void)state;
    const plinth_scene *scene = load_text(model, &(plinth_options){.flip_v = true});
    assert_vector(corner_value(scene->draws[0], 0, PLINTH_UV), 0, 0.25F, 0.125F);
    plinth_scene_free(scene);
}

static void a_scale_must_leave_floats_finite(void **state) {
    (void)state;
    const float scales[] = {-1, NAN, INFINITY, 1e38F};
    for (size_t i = 0; i < COUNT_OF(scales); i++) {
        assert_int_equal(load_bad_text(model, &(plinth_options){.scale = scales[i]}).status,
                         PLINTH_ERROR_ARGUMENT);
    }
}

/* A segment along x, under a child that is moved along x, under a root that turns x into y. */
static void a_hierarchy_is_turned_and_fitted_whole(void **state) {
    (void)state;
    pl_load load;
    pl_load_begin(&load, &(plinth_options){.up = PLINTH_AXIS_Z, .fit = true}, "test");
    pl_builder builder = {.load = &load, .materials = {.load = &load}};
    plinth_node *root = pl_add_node(&builder, pl_span_of("root"), NULL);
    plinth_node *child = pl_add_node(&builder, pl_span_of("child"), root);
    memcpy(root->node_to_parent, (float[]){0, 1, 0, 0, -1, 0}, 6 * sizeof(float));
    child->node_to_parent[12] = 10;
    plinth_mesh *mesh = pl_add_mesh(&builder, pl_span_of("segment"));
    child->mesh = mesh;

    pl_source *source = pl_add_source(&builder);
    pl_channel *positions = &source->channels[PL_POSITIONS];
    positions->count = 2;
    positions->values = memcpy(pl_allocate(&load, 6, 4), (float[]){0, 0, 0, 4, 0, 0}, 24);
    positions->indices = memcpy(pl_allocate(&load, 2, 4), (uint32_t[]){0, 1}, 8);
    pl_add_part(&builder, source, mesh, pl_add_material(&builder.materials, pl_span_of("")),
                PLINTH_LINES);
    assert_true(pl_add_run(&load, source, (pl_run){.face_count = 1, .face_size = 2}));

    plinth_scene scene = {0};
    assert_true(pl_build_scene(&builder, &scene));
    assert_guarantees(&scene);
    assert_vector(scene.bounds.min, 0, 0, 0, -0.5F);
    assert_vector(scene.bounds.max, 0, 0, 0, 0.5F);
    assert_vector(child->node_to_parent + 12, 0, 2.5F, 0, 0);
    assert_vector(corner_value(scene.draws[0], 0, PLINTH_POSITION), 0, 0, 0, 0);
    pl_load_end(&load);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_up_axis_becomes_y_by_a_rotation),
        cmocka_unit_test(fitting_measures_only_what_is_drawn),
        cmocka_unit_test(the_origin_follows),
        cmocka_unit_test(v_can_be_flipped),
        cmocka_unit_test(a_scale_must_leave_floats_finite),
        cmocka_unit_test(a_hierarchy_is_turned_and_fitted_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
