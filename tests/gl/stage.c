#include "gl/stage.h"

static EGLDisplay stage_display(void) {
    return eglGetPlatformDisplayEXT(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, NULL);
}

static const char *more_uniforms;

void declare_uniforms(const char *text) {
    more_uniforms = text;
}

int stage_setup(void **state) {
    more_uniforms = "";
    static const EGLint core_3_3[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 3,
                                      EGL_NONE};
    EGLDisplay display = stage_display();
    assert_true(eglInitialize(display, NULL, NULL) && eglBindAPI(EGL_OPENGL_API));
    *state = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, core_3_3);
    assert_true(*state && eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, *state));

    GLuint framebuffer, color;
    glGenRenderbuffers(1, &color);
    glBindRenderbuffer(GL_RENDERBUFFER, color);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA32F, STAGE_SIZE, STAGE_SIZE);
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, color);
    glViewport(0, 0, STAGE_SIZE, STAGE_SIZE);
    return 0;
}

/* The display stays initialised: once its driver is unloaded, what that holds looks leaked. */
int stage_teardown(void **state) {
    GLenum error = glGetError();
    eglMakeCurrent(stage_display(), EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglDestroyContext(stage_display(), *state);
    assert_int_equal(error, GL_NO_ERROR);
    return 0;
}

static const char vertex_shader[] =
    "layout(location = 0) in vec4 in_position;"
    "layout(location = 1) in vec3 in_normal;"
    "layout(location = 2) in vec2 in_uv;"
    "layout(location = 3) in vec4 in_color;"
    "layout(location = 4) in vec4 in_tangent;"
    "layout(location = 8) in mat4 in_instance;"
    "uniform mat4 plinth_mesh_to_world;"
    "out vec3 normal; out vec2 uv; out vec4 color, tangent;"
    "void main() {"
    "    vec4 position = in_position;"
    "    normal = in_normal; uv = in_uv; color = in_color; tangent = in_tangent;\n"
    "#ifdef POSED\n"
    "    plinth_pose_vertex(position.xyz, normal, tangent);\n"
    "    uv = plinth_pose_uv(uv, 0); color = plinth_pose_color(color);\n"
    "#endif\n"
    "    gl_Position = in_instance * plinth_mesh_to_world * position;";

static const char fragment_shader[] =
    "in vec3 normal; in vec2 uv; in vec4 color, tangent;"
    "uniform mat3 plinth_normal_to_world, plinth_uv_transform;"
    "uniform vec3 plinth_diffuse, plinth_ambient, plinth_specular, plinth_emissive;"
    "uniform float plinth_shininess, plinth_opacity, plinth_roughness, plinth_metallic;"
    "uniform float plinth_alpha_cutoff;"
    "uniform sampler2D plinth_diffuse_map, plinth_specular_map, plinth_normal_map;"
    "uniform sampler2D plinth_roughness_map, plinth_displacement_map, plinth_decal_map;"
    "uniform samplerCube cube; uniform sampler2DArray layers;"
    "out vec4 result;"
    "void main() { result = ";

static void attach(GLuint program, GLenum stage, bool posed, const char *start,
                   const char *expression) {
    const char *parts[] = {"#version 330 core\n",
                           posed ? "#define POSED\n" : "",
                           posed ? plinth_gl_pose_glsl() : "",
                           stage == GL_FRAGMENT_SHADER ? more_uniforms : "",
                           start,
                           expression,
                           "; }"};
    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, COUNT_OF(parts), parts, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
}

static void shade(bool posed, const char *expression) {
    GLuint program = glCreateProgram();
    attach(program, GL_VERTEX_SHADER, posed, vertex_shader, "");
    attach(program, GL_FRAGMENT_SHADER, false, fragment_shader, expression);
    glLinkProgram(program);
    glUseProgram(program);
    assert_int_equal(glGetError(), GL_NO_ERROR);
    glClearBufferfv(GL_COLOR, 0, (const float[]){-1, -1, -1, -1});
}

void shade_with(const char *expression) {
    shade(false, expression);
}

void shade_posed_with(const char *expression) {
    shade(true, expression);
}

void read_pixel(int x, int y, float rgba[4]) {
    glReadPixels(x, STAGE_SIZE - 1 - y, 1, 1, GL_RGBA, GL_FLOAT, rgba);
}

const plinth_gl_model *upload(const plinth_scene *scene, const plinth_gl_options *options) {
    plinth_error error;
    const plinth_gl_model *model = plinth_gl_upload(scene, options, &error);
    assert_string_equal(error.message, "");
    assert_non_null(model);
    return model;
}

void show(const plinth_scene *scene, const plinth_gl_options *options, const char *expression) {
    const plinth_gl_model *model = upload(scene, options);
    shade_with(expression);
    plinth_gl_draw(model);
    plinth_gl_free(model);
}

int count_objects(void) {
    int count = 0;
    for (GLuint name = 1; name < 1000; name++) {
        count += glIsBuffer(name) + glIsVertexArray(name) + glIsTexture(name) + glIsSampler(name);
    }
    return count;
}

static void image_init(test_image *image, plinth_pixel_format format, plinth_image_level level) {
    image->image = (plinth_image){.index = SIZE_MAX,
                                  .width = level.width,
                                  .height = level.height,
                                  .layer_count = 1,
                                  .face_count = 1,
                                  .format = format,
                                  .level_count = 1,
                                  .levels = image->level_list};
    for (size_t i = 0; i < COUNT_OF(image->levels); i++) {
        image->level_list[i] = &image->levels[i];
        image->levels[i] = level;
        level.width = level.width > 1 ? level.width / 2 : 1;
        level.height = level.height > 1 ? level.height / 2 : 1;
    }
}

void image_init_rgba(test_image *image, uint32_t width, uint32_t height, const uint8_t *pixels) {
    size_t row_size = (size_t)width * 4;
    image_init(image, PLINTH_PIXELS_RGBA8,
               (plinth_image_level){pixels, row_size * height, row_size, width, height});
}

void image_init_block(test_image *image, plinth_pixel_format format, uint32_t block_width,
                      uint32_t block_height, const void *block, uint32_t block_size) {
    image_init(image, format,
               (plinth_image_level){block, block_size, block_size, block_width, block_height});
    image->image.block_width = block_width;
    image->image.block_height = block_height;
    image->image.block_size = block_size;
}

void square_init(test_square *square) {
    static const float vertices[][5] = {
        {-1, -1, 0, 0, 1}, {1, -1, 0, 1, 1}, {1, 1, 0, 1, 0}, {-1, 1, 0, 0, 0}};
    static const uint32_t indices[] = {0, 1, 2, 0, 2, 3};
    static const plinth_attribute position = {
        .semantic = PLINTH_POSITION, .type = PLINTH_FLOAT32, .component_count = 3};
    static const plinth_attribute uv = {
        .semantic = PLINTH_UV, .type = PLINTH_FLOAT32, .component_count = 2, .offset = 12};
    static const plinth_attribute *const attributes[] = {&position, &uv};
    static const plinth_stream stream = {vertices, sizeof *vertices};
    static const plinth_stream *const streams[] = {&stream};
    *square = (test_square){.scene = {.draws = square->draw_list,
                                      .draw_count = 1,
                                      .buffers = square->buffers_list,
                                      .buffers_count = 1,
                                      .materials = square->material_list,
                                      .material_count = 1,
                                      .images = square->image_list},
                            .buffers = {.attributes = attributes,
                                        .attribute_count = COUNT_OF(attributes),
                                        .vertices = vertices,
                                        .vertex_count = COUNT_OF(vertices),
                                        .vertex_stride = sizeof *vertices,
                                        .streams = streams,
                                        .stream_count = 1,
                                        .indices = indices,
                                        .index_count = COUNT_OF(indices),
                                        .index_size = sizeof *indices},
                            .material = {.textures = square->texture_list},
                            .draw = {.buffers = &square->buffers,
                                     .material = &square->material,
                                     .part = &square->part,
                                     .index_count = COUNT_OF(indices),
                                     .vertex_count = COUNT_OF(vertices),
                                     .mesh_to_world = {[0] = 1, [5] = 1, [10] = 1, [15] = 1}},
                            .buffers_list = {&square->buffers},
                            .material_list = {&square->material},
                            .draw_list = {&square->draw}};
}

plinth_texture *square_add_texture(test_square *square, plinth_slot slot, test_image *image,
                                   plinth_color_space color_space) {
    if (image->image.index == SIZE_MAX) {
        image->image.index = square->scene.image_count++;
        square->image_list[image->image.index] = &image->image;
    }
    plinth_texture *texture = &square->textures[square->material.texture_count];
    square->texture_list[square->material.texture_count++] = texture;
    *texture = (plinth_texture){.image = &image->image,
                                .slot = slot,
                                .color_space = color_space,
                                .uv_transform = {[0] = 1, [4] = 1, [8] = 1}};
    return texture;
}
