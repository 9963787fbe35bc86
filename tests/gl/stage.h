/* A headless OpenGL context, a small float framebuffer, and a scene to draw into it. */
#ifndef TESTS_GL_STAGE_H
#define TESTS_GL_STAGE_H

#include "support/scenes.h"

#include <epoxy/egl.h>
#include <epoxy/gl.h>
#include <plinth/gl.h>

#define STAGE_SIZE 8
#define BYTE_TOLERANCE (1.5F / 255)

/* A cmocka setup and teardown. Each test gets a fresh context, and must leave no GL error. */
int stage_setup(void **state);
int stage_teardown(void **state);
#define STAGE_TEST(test) cmocka_unit_test_setup_teardown(test, stage_setup, stage_teardown)

/* Clears to -1, and makes current a program whose colour is this GLSL expression. It may use the
 * documented uniforms that stage.c declares, and the inputs `normal`, `uv`, `color` and `tangent`.
 * World space is clip space. */
void shade_with(const char *expression);

/* The same with plinth_pose_vertex, which moves those inputs too. */
void shade_posed_with(const char *expression);

/* More declarations for the fragment shaders that follow, until the test ends. */
void declare_uniforms(const char *text);

/* Counted from the top left. */
void read_pixel(int x, int y, float rgba[4]);

#define assert_pixel(x, y, ...)                                                                    \
    do {                                                                                           \
        float pixel_read[4];                                                                       \
        read_pixel(x, y, pixel_read);                                                              \
        assert_vector(pixel_read, BYTE_TOLERANCE, __VA_ARGS__);                                    \
    } while (0)
#define assert_untouched(x, y) assert_pixel(x, y, -1, -1, -1, -1)

/* Must succeed. */
const plinth_gl_model *upload(const plinth_scene *scene, const plinth_gl_options *options);

/* Uploads the scene, draws it with shade_with(expression) and frees the model. */
void show(const plinth_scene *scene, const plinth_gl_options *options, const char *expression);

/* How many buffers, vertex arrays, textures and samplers there are. */
int count_objects(void);

/* An image whose records a test may change. */
typedef struct test_image {
    plinth_image image;
    plinth_image_level levels[4];
    const plinth_image_level *level_list[4];
} test_image;

void image_init_rgba(test_image *image, uint32_t width, uint32_t height, const uint8_t *pixels);
/* Of one block, which is also each of its smaller levels. */
void image_init_block(test_image *image, plinth_pixel_format format, uint32_t block_width,
                      uint32_t block_height, const void *block, uint32_t block_size);

/* A scene, whose records a test may change, of one square that fills the stage and faces +z. */
typedef struct test_square {
    plinth_scene scene;
    plinth_buffers buffers;
    plinth_material material;
    plinth_part part;
    plinth_draw draw;
    plinth_texture textures[4];
    const plinth_buffers *buffers_list[1];
    const plinth_material *material_list[1];
    const plinth_draw *draw_list[1];
    const plinth_texture *texture_list[4];
    const plinth_image *image_list[4];
} test_square;

void square_init(test_square *square);
plinth_texture *square_add_texture(test_square *square, plinth_slot slot, test_image *image,
                                   plinth_color_space color_space);

#endif
