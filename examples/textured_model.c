/* Turns a textured model in a window. Escape closes it. */
#include <SDL.h>
#include <cglm/cglm.h>
#include <epoxy/gl.h>
#include <plinth/gl.h>

static const char vertex_shader[] =
    "#version 330 core\n"
    "layout(location = 0) in vec4 position;\n"
    "layout(location = 1) in vec3 mesh_normal;\n"
    "layout(location = 2) in vec2 mesh_uv;\n"
    "uniform mat4 world_to_clip, plinth_mesh_to_world;\n"
    "uniform mat3 plinth_normal_to_world, plinth_uv_transform;\n"
    "out vec3 normal; out vec2 uv;\n"
    "void main() {\n"
    "    gl_Position = world_to_clip * plinth_mesh_to_world * position;\n"
    "    normal = plinth_normal_to_world * mesh_normal;\n"
    "    uv = (plinth_uv_transform * vec3(mesh_uv, 1)).xy;\n"
    "}";

static const char fragment_shader[] =
    "#version 330 core\n"
    "uniform sampler2D plinth_diffuse_map; uniform vec3 plinth_diffuse;\n"
    "in vec3 normal; in vec2 uv; out vec4 color;\n"
    "void main() {\n"
    "    float light = 0.55 + 0.45 * dot(normalize(normal), vec3(0.48, 0.64, 0.6));\n"
    "    vec3 linear = light * plinth_diffuse * texture(plinth_diffuse_map, uv).rgb;\n"
    "    color = vec4(pow(linear, vec3(1 / 2.2)), 1);\n"
    "}";

static void attach_shader(GLuint program, GLenum stage, const char *source) {
    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 1, &source, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
}

static void aim_camera(GLuint program, float angle) {
    mat4 view, matrix;
    glm_lookat((vec3){2.2F * sinf(angle), 0.8F, 2.2F * cosf(angle)}, GLM_VEC3_ZERO, GLM_YUP, view);
    glm_perspective(glm_rad(35), 800.0F / 600, 0.1F, 10, matrix);
    glm_mat4_mul(matrix, view, matrix);
    glUniformMatrix4fv(glGetUniformLocation(program, "world_to_clip"), 1, GL_FALSE, matrix[0]);
}

static int fail(const char *message) {
    fprintf(stderr, "%s\n", message);
    return 1;
}

int main(int argc, char **argv) {
    if (argc != 2) {
        return fail("usage: textured_model MODEL");
    }
    SDL_Init(SDL_INIT_VIDEO);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
    SDL_Window *window = SDL_CreateWindow(argv[1], SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED,
                                          800, 600, SDL_WINDOW_OPENGL);
    if (!window || !SDL_GL_CreateContext(window)) {
        return fail(SDL_GetError());
    }
    SDL_GL_SetSwapInterval(1);

    plinth_error error;
    const plinth_options options = {.fit = true, .device_formats = plinth_gl_device_formats(NULL)};
    const plinth_scene *scene = plinth_load_file(argv[1], &options, &error);
    const plinth_gl_model *model = scene ? plinth_gl_upload(scene, NULL, &error) : NULL;
    plinth_scene_free(scene);
    if (!model) {
        return fail(error.message);
    }

    GLuint program = glCreateProgram();
    attach_shader(program, GL_VERTEX_SHADER, vertex_shader);
    attach_shader(program, GL_FRAGMENT_SHADER, fragment_shader);
    glLinkProgram(program);
    glUseProgram(program);
    glEnable(GL_DEPTH_TEST);
    for (bool open = true; open;) {
        glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
        aim_camera(program, (float)SDL_GetTicks() / 4000);
        plinth_gl_draw(model);
        SDL_GL_SwapWindow(window);
        for (SDL_Event event; SDL_PollEvent(&event);) {
            bool escape = event.type == SDL_KEYDOWN && event.key.keysym.sym == SDLK_ESCAPE;
            open = open && !escape && event.type != SDL_QUIT;
        }
    }
    plinth_gl_free(model);
    SDL_Quit();
    return 0;
}
