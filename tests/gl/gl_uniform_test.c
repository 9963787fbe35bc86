/* What a shader learns of a material, and looking its uniforms up once. */
#include "gl/stage.h"

#include <stdio.h>
#include <string.h>

/* These end by renaming their uniform, since the stage may go on to declare it too. */
static char declarations[1024];

static void every_value_of_the_table_is_a_uniform(void **state) {
    (void)state;
    test_square square;
    square_init(&square);
    square.material.alpha_mode = PLINTH_ALPHA_MASK;
    const plinth_field *field;
    for (size_t i = 0; (field = plinth_material_field(i)) != NULL; i++) {
        float *floats = (float *)((char *)&square.material + field->offset);
        for (size_t k = 0; k < field->width; k++) {
            floats[k] = (float)(4 * i + k + 1);
        }
    }
    for (size_t i = 0; (field = plinth_material_field(i)) != NULL; i++) {
        snprintf(declarations, sizeof declarations,
                 "uniform %s plinth_%s; vec3 value() { return vec3(plinth_%s); }\n#define "
                 "plinth_%s hidden\n",
                 field->width == 3 ? "vec3" : "float", field->name, field->name, field->name);
        declare_uniforms(declarations);
        show(&square.scene, NULL, "vec4(value().xz, 0, 0)");
        assert_pixel(0, 0, (float)(4 * i + 1), (float)(4 * i + field->width));
    }
}

static void the_flags_are_uniforms(void **state) {
    (void)state;
    test_square square;
    square_init(&square);
    plinth_material *material = &square.material;
    bool *const flags[] = {&material->double_sided, &material->ignores_diffuse_alpha,
                           &material->unlit,        &material->states_alpha_mode,
                           &material->tints_rim,    &material->mixed_winding};
    material->alpha_mode = PLINTH_ALPHA_BLEND;
    material->illumination = 7;
    declare_uniforms("uniform int plinth_alpha_mode, plinth_illumination;"
                     "uniform bool plinth_double_sided, plinth_ignores_diffuse_alpha, plinth_unlit,"
                     "    plinth_states_alpha_mode, plinth_tints_rim, plinth_mixed_winding;");
    for (size_t i = 0; i < COUNT_OF(flags); i++) {
        *flags[i] = true;
        show(&square.scene, NULL,
             "vec4(plinth_alpha_mode, plinth_illumination,"
             "dot(vec3(plinth_double_sided, plinth_ignores_diffuse_alpha, plinth_unlit), vec3(1, "
             "2, 4)) +"
             "dot(vec3(plinth_states_alpha_mode, plinth_tints_rim, plinth_mixed_winding), vec3(8, "
             "16, 32)), 0)");
        assert_pixel(0, 0, 2, 7, (float)(1 << i));
        *flags[i] = false;
    }
}

/* Makes `name` the map of the shaders that follow, with macros for its sampler and its values. */
static void declare_map(const char *name) {
    snprintf(
        declarations, sizeof declarations,
        "#define MAP(member) plinth_%s_map_##member\n"
        "uniform mat3 MAP(transform); uniform vec4 MAP(weights); uniform bool MAP(loaded);"
        "uniform float MAP(strength), MAP(bias), MAP(gain); uniform int MAP(uv_set), MAP(channel);"
        "uniform sampler2D plinth_%s_map; vec4 texel() { return texture(plinth_%s_map, vec2(0)); "
        "}\n"
        "#define plinth_%s_map hidden\n",
        name, name, name, name);
    declare_uniforms(declarations);
}

static void every_slot_says_how_to_read_it(void **state) {
    (void)state;
    for (plinth_slot slot = 0; plinth_slot_name(slot); slot++) {
        test_square square;
        test_image image;
        square_init(&square);
        image_init_rgba(&image, 1, 1, (const uint8_t[]){0, 0, 51, 255});
        const plinth_gl_model *empty = upload(&square.scene, NULL);
        plinth_texture *texture =
            square_add_texture(&square, slot, &image, PLINTH_COLOR_SPACE_DATA);
        texture->channel = PLINTH_CHANNEL_BLUE;
        texture->uv_set = 2;
        texture->uv_transform[7] = 3;
        texture->strength = 4;
        texture->bias = 5;
        texture->gain = 10;
        declare_map(plinth_slot_name(slot));
        show(&square.scene, NULL,
             "vec4(MAP(bias) + MAP(gain) * dot(texel(), MAP(weights)), MAP(strength), "
             "MAP(transform)[2].y,"
             "MAP(loaded) ? 10 * MAP(uv_set) + MAP(channel) : -2)");
        assert_pixel(0, 0, 7, 4, 3, 20 + PLINTH_CHANNEL_BLUE);
        plinth_gl_draw(empty);
        bool is_flat = slot == PLINTH_SLOT_NORMAL || slot == PLINTH_SLOT_CLEARCOAT_NORMAL;
        bool is_zero = slot == PLINTH_SLOT_DISPLACEMENT || slot == PLINTH_SLOT_REFLECTION ||
                       slot == PLINTH_SLOT_DECAL;
        float luminance = is_flat ? 0.538F : slot == PLINTH_SLOT_ANISOTROPY ? 0.644F : 1;
        assert_pixel(0, 0, is_zero ? 0 : luminance, 1, 0, -2);
        plinth_gl_free(empty);
    }
}

static int lookups;

static GLint count_lookup(GLuint program, const GLchar *name) {
    lookups++;
    return glGetUniformLocation(program, name);
}

static void *get_proc(const char *name) {
    return strcmp(name, "glGetUniformLocation") == 0 ? (void *)count_lookup
                                                     : (void *)eglGetProcAddress(name);
}

static GLuint current_program(void) {
    GLint program;
    glGetIntegerv(GL_CURRENT_PROGRAM, &program);
    return (GLuint)program;
}

/* Links the current program again, from the shaders of a new one. */
static void relink_with(const char *colour) {
    GLuint program = current_program(), shaders[2];
    glGetAttachedShaders(program, 2, NULL, shaders);
    glDetachShader(program, shaders[0]);
    glDetachShader(program, shaders[1]);
    shade_with(colour);
    glGetAttachedShaders(current_program(), 2, NULL, shaders);
    glAttachShader(program, shaders[0]);
    glAttachShader(program, shaders[1]);
    glLinkProgram(program);
    glUseProgram(program);
}

static void uniforms_are_kept_only_by_the_caller_and_for_their_program(void **state) {
    (void)state;
    test_square square;
    square_init(&square);
    square.material.roughness = 0.25F;
    square.material.metallic = 0.5F;
    square.material.opacity = 0.75F;
    const plinth_gl_model *lender = upload(&square.scene, NULL);
    const plinth_gl_model *model =
        upload(&square.scene, &(plinth_gl_options){.get_proc_address = get_proc});
    shade_with("vec4(plinth_roughness)");
    plinth_gl_draw_options options = {.uniforms =
                                          plinth_gl_find_uniforms(lender, current_program(), NULL)};
    plinth_gl_free(lender);
    assert_true(plinth_gl_draw_with(model, &options));
    assert_pixel(0, 0, 0.25F);
    assert_int_equal(lookups, 0);

    shade_with("vec4(plinth_metallic)");
    assert_true(plinth_gl_draw_with(model, &options));
    assert_pixel(0, 0, 0.5F);
    assert_int_equal(lookups, 2);
    relink_with("vec4(plinth_opacity, plinth_roughness, 0, 0)");
    plinth_gl_draw(model);
    assert_pixel(0, 0, 0.75F, 0.25F);

    plinth_error error;
    assert_null(plinth_gl_find_uniforms(model, glCreateProgram(), &error));
    assert_non_null(strstr(error.message, "not a linked program"));
    assert_null(plinth_gl_find_uniforms(model, 0, NULL));
    assert_null(plinth_gl_find_uniforms(NULL, current_program(), NULL));
    plinth_gl_free_uniforms(options.uniforms);
    plinth_gl_free(model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGE_TEST(every_value_of_the_table_is_a_uniform),
        STAGE_TEST(the_flags_are_uniforms),
        STAGE_TEST(every_slot_says_how_to_read_it),
        STAGE_TEST(uniforms_are_kept_only_by_the_caller_and_for_their_program),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
