/* What the draw functions put on screen, and the state that they leave. */
#include "gl/stage.h"
#include "support/folder.h"

/* Three objects in two layouts, with the corners (0, 7), (7, 7) and (7, 0) of the stage. */
static const char three_corners[] = "v -1 -1 0 1 0 0\nv 0 -1 0 1 0 0\nv -1 0 0 1 0 0\n"
                                    "v 1 -1 0 0 1 0\nv 1 0 0 0 1 0\nv 0 -1 0 0 1 0\n"
                                    "v 1 1 0 0 0 1\nv 0 1 0 0 0 1\nv 1 0 0 0 0 1\nvt 0 0\n"
                                    "o red\nf 1 2 3\no green\nf 4/1 5/1 6/1\no blue\nf 7 8 9\n";

static const plinth_gl_model *upload_text(const char *text) {
    const plinth_scene *scene = load_text(text, NULL);
    const plinth_gl_model *model = upload(scene, NULL);
    plinth_scene_free(scene);
    return model;
}

static GLint get(GLenum name) {
    GLint value;
    glGetIntegerv(name, &value);
    return value;
}

static void draws_each_range_after_the_scene_is_freed(void **state) {
    (void)state;
    const plinth_gl_model *model = upload_text(three_corners);
    assert_int_equal(model->buffers_count, 2);
    shade_with("color");
    plinth_gl_draw_one(model, 2);
    plinth_gl_draw_one(model, 3);
    plinth_gl_draw_geometry(model, 3);
    assert_pixel(7, 0, 0, 0, 1);
    assert_untouched(0, 7);
    plinth_gl_draw(model);
    assert_pixel(0, 7, 1, 0, 0);
    assert_pixel(7, 7, 0, 1, 0);
    assert_untouched(0, 0);
    plinth_gl_free(model);
}

static void scenes_are_drawn_together_and_freed_apart(void **state) {
    (void)state;
    const plinth_gl_model *first = upload_text(three_corners);
    const plinth_gl_model *second =
        upload_text("v -1 1 0 1 1 0\nv -1 0 0 1 1 0\nv 0 1 0 1 1 0\nf 1 2 3\n");
    shade_with("color");
    plinth_gl_draw(first);
    plinth_gl_draw(second);
    assert_pixel(0, 7, 1, 0, 0);
    assert_pixel(0, 0, 1, 1, 0);
    plinth_gl_free(first);
    shade_with("color");
    plinth_gl_draw(second);
    assert_untouched(0, 7);
    assert_pixel(0, 0, 1, 1, 0);
    plinth_gl_free(second);
    assert_int_equal(count_objects(), 0);
}

static void draws_lines_and_points(void **state) {
    (void)state;
    const plinth_gl_model *model =
        upload_text("v -1 0.875 0\nv 1 0.875 0\nv 0.125 -0.125 0\nl 1 2\np 3\n");
    shade_with("color");
    plinth_gl_draw(model);
    assert_pixel(3, 0, 1, 1, 1);
    assert_pixel(4, 4, 1, 1, 1);
    assert_untouched(4, 2);
    plinth_gl_free(model);
}

static void draws_short_and_absent_indices(void **state) {
    (void)state;
    test_square square;
    square_init(&square);
    square.buffers.indices = (const uint16_t[]){0, 1, 2, 0, 2, 3};
    square.buffers.index_size = 2;
    square.draw.first_index = square.draw.index_count = 3;
    show(&square.scene, NULL, "color");
    assert_pixel(0, 0, 1);
    assert_untouched(7, 7);

    square.buffers.indices = NULL;
    square.draw.vertex_count = 3;
    show(&square.scene, NULL, "color");
    assert_pixel(7, 7, 1);
    assert_untouched(0, 0);
}

static void draws_every_type_from_several_streams(void **state) {
    (void)state;
    for (plinth_component_type type = 0; type <= PLINTH_UNORM_10_10_10_2; type++) {
        const plinth_attribute layout[] = {{PLINTH_COLOR, type, 4, 4, 0, 0},
                                           {PLINTH_POSITION, PLINTH_SNORM16, 3, 2, 1, 0}};
        const plinth_options options = {.layout = layout, .layout_count = 2, .indices = type % 3};
        const plinth_scene *scene = load_text(three_corners, &options);
        show(scene, NULL, "color");
        assert_pixel(0, 7, 1, 0, 0, 1);
        assert_pixel(7, 7, 0, 1, 0, 1);
        assert_pixel(7, 0, 0, 0, 1, 1);
        assert_untouched(0, 0);
        assert_int_equal(count_objects(), 0);
        plinth_scene_free(scene);
    }
}

static void draws_a_level_of_detail_or_the_last(void **state) {
    (void)state;
    test_square square;
    square_init(&square);
    square.part.lods = (const plinth_lod *[]){&(plinth_lod){.first_index = 3, .index_count = 3}};
    square.part.lod_count = 1;
    const plinth_gl_model *model = upload(&square.scene, NULL);
    for (size_t level = 0; level < 3; level++) {
        shade_with("color");
        plinth_gl_draw_lod(model, 0, level);
        assert_pixel(0, 0, 1);
        assert_pixel(7, 7, level == 0 ? 1 : -1);
    }
    plinth_gl_free(model);
}

static void missing_attributes_are_constants(void **state) {
    (void)state;
    test_square square;
    square_init(&square);
    square.buffers.attribute_count = 1;
    for (GLuint location = 1; location < 12; location++) {
        glVertexAttrib4f(location, 9, 9, 9, 9);
    }
    show(&square.scene, NULL, "vec4(normal, length(uv))");
    assert_pixel(3, 3, 0, 0, 1, 0);
    show(&square.scene, NULL, "color + tangent");
    assert_pixel(3, 3, 2, 1, 1, 2);
}

static void uniforms_follow_each_draws_material(void **state) {
    (void)state;
    test_folder *folder = folder_make();
    folder_write(folder, "a.mtl",
                 "newmtl a\nKd .1 .2 .3\nKa .4 0 0\nKs .5 0 0\nKe .6 0 0\nNs 7\nd .8\nPr .9\nPm 1\n"
                 "newmtl b\nKd .3 .2 .1\n");
    const char *path = folder_write(folder, "a.obj",
                                    "mtllib a.mtl\nv -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\n"
                                    "usemtl a\nf 1 3 4\nusemtl b\nf 1 2 3\n");
    const plinth_scene *scene = plinth_load_file(path, NULL, NULL);
    show(scene, NULL, "vec4(plinth_diffuse, plinth_opacity)");
    assert_pixel(0, 0, 0.1F, 0.2F, 0.3F, 0.8F);
    assert_pixel(7, 7, 0.3F, 0.2F, 0.1F, 1);
    show(scene, NULL, "vec4(plinth_ambient.r, plinth_specular.r, plinth_emissive.r, 0)");
    assert_pixel(0, 0, 0.4F, 0.5F, 0.6F);
    show(scene, NULL,
         "vec4(plinth_shininess, plinth_roughness, plinth_metallic, plinth_alpha_cutoff)");
    assert_pixel(0, 0, 7, 0.9F, 1, 0);
    plinth_scene_free(scene);
    folder_remove(folder);
}

static void normals_stay_perpendicular_under_a_mirroring_shear(void **state) {
    (void)state;
    test_square square;
    square_init(&square);
    /* (x, y, z) goes to (-2x, y, z + 0.75y), so the square rises toward +y. */
    square.draw.mesh_to_world[0] = -2;
    square.draw.mesh_to_world[6] = 0.75F;
    show(&square.scene, NULL, "vec4(normalize(plinth_normal_to_world * normal), 1)");
    assert_pixel(3, 3, 0, -0.6F, 0.8F);
}

static void a_mirrored_draw_keeps_its_front(void **state) {
    (void)state;
    test_square square;
    square_init(&square);
    square.draw.mesh_to_world[0] = -1;
    glEnable(GL_CULL_FACE);
    show(&square.scene, NULL, "vec4(uv, gl_FrontFacing, 1)");
    assert_pixel(0, 0, 15.0F / 16, 1.0F / 16, 1);
    assert_int_equal(get(GL_FRONT_FACE), GL_CCW);

    glFrontFace(GL_CW);
    show(&square.scene, NULL, "color");
    assert_untouched(0, 0);
    assert_int_equal(get(GL_FRONT_FACE), GL_CW);
}

static void a_double_sided_draw_is_not_culled(void **state) {
    (void)state;
    test_square square;
    square_init(&square);
    square.material.double_sided = true;
    glEnable(GL_CULL_FACE);
    glCullFace(GL_FRONT);
    show(&square.scene, NULL, "color");
    assert_pixel(0, 0, 1);
    assert_true(glIsEnabled(GL_CULL_FACE));
}

/* Each shrinks the stage into a quarter: top left, top right, bottom right. */
static GLuint make_quarters(void) {
    static const float matrices[][16] = {
        {[0] = 0.5F, [5] = 0.5F, [10] = 1, [12] = -0.5F, [13] = 0.5F, [15] = 1},
        {[0] = 0.5F, [5] = 0.5F, [10] = 1, [12] = 0.5F, [13] = 0.5F, [15] = 1},
        {[0] = 0.5F, [5] = 0.5F, [10] = 1, [12] = 0.5F, [13] = -0.5F, [15] = 1}};
    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glBufferData(GL_ARRAY_BUFFER, sizeof matrices, matrices, GL_STATIC_DRAW);
    glBindBuffer(GL_ARRAY_BUFFER, 0);
    return buffer;
}

static void instances_come_from_the_callers_range(void **state) {
    (void)state;
    const plinth_gl_model *model = upload_text("v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nvt 0 0\n"
                                               "o a\nf 1 2 3\no b\nf 1/1 3/1 4/1\n");
    GLuint matrices = make_quarters();
    shade_with("color");
    plinth_gl_draw_instanced(model, matrices, 0, 0);
    plinth_gl_draw_instanced(model, matrices, 1, 2);
    assert_untouched(0, 0);
    assert_untouched(0, 7);
    assert_pixel(4, 0, 1);
    assert_pixel(7, 7, 1);
    assert_int_equal(get(GL_ARRAY_BUFFER_BINDING), 0);

    plinth_gl_draw_one_instanced(model, 1, matrices, 0, 1);
    assert_pixel(0, 0, 1);
    assert_untouched(3, 3);
    plinth_gl_draw_geometry_instanced(model, 0, matrices, 0, 1);
    assert_pixel(3, 3, 1);

    plinth_gl_draw(model);
    assert_pixel(0, 5, 1);
    assert_pixel(2, 7, 1);
    plinth_gl_free(model);
}

static void the_options_combine_and_may_grow(void **state) {
    (void)state;
    const plinth_gl_model *model = upload_text(three_corners);
    plinth_gl_draw_options later[2] = {
        {.first_draw = 1, .instances = make_quarters(), .first_instance = 1, .instance_count = 2},
        {.level = 1}};
    shade_with("color");
    assert_false(plinth_gl_draw_with_sized(model, later, sizeof later));
    assert_false(plinth_gl_draw_with(model, &(plinth_gl_draw_options){.instance_count = 1}));
    assert_false(plinth_gl_draw_with(NULL, NULL));
    assert_true(plinth_gl_draw_with(
        model, &(plinth_gl_draw_options){.first_draw = SIZE_MAX, .draw_count = 2}));
    assert_untouched(7, 7);

    later[1].level = 0;
    assert_true(plinth_gl_draw_with_sized(model, later, sizeof later));
    assert_pixel(7, 3, 0, 1, 0);
    assert_pixel(7, 4, 0, 0, 1);
    assert_untouched(4, 7);

    later[0].draw_count = SIZE_MAX;
    shade_with("color");
    assert_true(plinth_gl_draw_with_sized(model, later, offsetof(plinth_gl_draw_options, level)));
    assert_pixel(5, 0, 0, 0, 1);
    assert_untouched(0, 7);
    plinth_gl_free(model);
}

static void drawing_keeps_the_callers_state(void **state) {
    (void)state;
    const plinth_gl_model *model = upload_text(three_corners);
    GLuint vertex_array;
    glGenVertexArrays(1, &vertex_array);
    glBindVertexArray(vertex_array);
    glActiveTexture(GL_TEXTURE5);
    shade_with("color");
    plinth_gl_draw(model);
    assert_int_equal(get(GL_VERTEX_ARRAY_BINDING), vertex_array);
    assert_int_equal(get(GL_ACTIVE_TEXTURE), GL_TEXTURE5);
    assert_int_equal(get(GL_SAMPLER_BINDING), 0);
    assert_false(glIsEnabled(GL_CULL_FACE));
    plinth_gl_free(model);
}

static void the_pieces_bind_and_unbind(void **state) {
    (void)state;
    const plinth_gl_model *model = upload_text(three_corners);
    shade_with("color");
    glActiveTexture(GL_TEXTURE5);
    plinth_gl_bind_material(model, 0);
    plinth_gl_draw_geometry(model, 0);
    assert_int_equal(get(GL_ACTIVE_TEXTURE), GL_TEXTURE0);
    assert_int_equal(get(GL_TEXTURE_BINDING_2D), model->materials[0]->textures[0]->name);
    assert_int_equal(get(GL_SAMPLER_BINDING), model->materials[0]->samplers[0]);
    assert_int_equal(get(GL_VERTEX_ARRAY_BINDING), model->buffers[0]->vertex_array);
    plinth_gl_unbind(model);
    assert_int_equal(get(GL_SAMPLER_BINDING), 0);
    assert_int_equal(get(GL_VERTEX_ARRAY_BINDING), 0);
    plinth_gl_free(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGE_TEST(draws_each_range_after_the_scene_is_freed),
        STAGE_TEST(scenes_are_drawn_together_and_freed_apart),
        STAGE_TEST(draws_lines_and_points),
        STAGE_TEST(draws_short_and_absent_indices),
        STAGE_TEST(draws_every_type_from_several_streams),
        STAGE_TEST(draws_a_level_of_detail_or_the_last),
        STAGE_TEST(missing_attributes_are_constants),
        STAGE_TEST(uniforms_follow_each_draws_material),
        STAGE_TEST(normals_stay_perpendicular_under_a_mirroring_shear),
        STAGE_TEST(a_mirrored_draw_keeps_its_front),
        STAGE_TEST(a_double_sided_draw_is_not_culled),
        STAGE_TEST(instances_come_from_the_callers_range),
        STAGE_TEST(the_options_combine_and_may_grow),
        STAGE_TEST(drawing_keeps_the_callers_state),
        STAGE_TEST(the_pieces_bind_and_unbind),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
