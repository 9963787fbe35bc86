/* Plays a character in a window. Space fades to its next clip, and Escape closes it. */
#include <SDL.h>
#include <cglm/cglm.h>
#include <epoxy/gl.h>
#include <plinth/gl.h>

static const char vertex_shader[] =
    "layout(location = 0) in vec3 mesh_position;\n"
    "layout(location = 1) in vec3 mesh_normal;\n"
    "layout(location = 2) in vec2 mesh_uv;\n"
    "uniform mat4 world_to_clip, plinth_mesh_to_world;\n"
    "uniform mat3 plinth_normal_to_world;\n"
    "out vec3 normal; out vec2 uv;\n"
    "void main() {\n"
    "    vec3 position = mesh_position, posed_normal = mesh_normal;\n"
    "    vec4 tangent = vec4(0);\n"
    "    plinth_pose_vertex(position, posed_normal, tangent);\n"
    "    gl_Position = world_to_clip * plinth_mesh_to_world * vec4(position, 1);\n"
    "    normal = plinth_normal_to_world * posed_normal;\n"
    "    uv = mesh_uv;\n"
    "}";

static const char fragment_shader[] =
    "uniform sampler2D plinth_diffuse_map; uniform vec3 plinth_diffuse;\n"
    "in vec3 normal; in vec2 uv; out vec4 color;\n"
    "void main() {\n"
    "    float light = 0.55 + 0.45 * dot(normalize(normal), vec3(0.48, 0.64, 0.6));\n"
    "    vec3 linear = light * plinth_diffuse * texture(plinth_diffuse_map, uv).rgb;\n"
    "    color = vec4(pow(linear, vec3(1 / 2.2)), 1);\n"
    "}";

static void attach_shader(GLuint program, GLenum stage, const char *library, const char *source) {
    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 3, (const char *[]){"#version 330 core\n", library, source}, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
}

static void aim_camera(GLuint program) {
    mat4 view, matrix;
    glm_lookat((vec3){1.6F, 0.7F, 1.6F}, GLM_VEC3_ZERO, GLM_YUP, view);
    glm_perspective(glm_rad(35), 800.0F / 600, 0.1F, 10, matrix);
    glm_mat4_mul(matrix, view, matrix);
    glUniformMatrix4fv(glGetUniformLocation(program, "world_to_clip"), 1, GL_FALSE, matrix[0]);
}

/* Loops the clip with this number. With no clips, the pose stays at rest. */
static void play(plinth_pose *pose, size_t number, float seconds) {
    const plinth_scene *scene = plinth_pose_scene(pose);
    if (scene->animation_count > 0) {
        const plinth_animation *clip = scene->animations[number % scene->animation_count];
        plinth_pose_sample(pose, clip, clip->duration > 0 ? fmodf(seconds, clip->duration) : 0);
    }
}

static int fail(const char *message) {
    fprintf(stderr, "%s\n", message);
    return 1;
}

int main(int argc, char **argv) {
    if (argc != 2) {
        return fail("usage: character MODEL");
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
    if (!model) {
        return fail(error.message);
    }
    plinth_pose *pose = plinth_pose_create(scene);
    plinth_pose *earlier = plinth_pose_create(scene);
    if (!pose || !earlier) {
        return fail("out of memory");
    }

    GLuint program = glCreateProgram();
    attach_shader(program, GL_VERTEX_SHADER, plinth_gl_pose_glsl(), vertex_shader);
    attach_shader(program, GL_FRAGMENT_SHADER, "", fragment_shader);
    glLinkProgram(program);
    const plinth_gl_uniforms *uniforms = plinth_gl_find_uniforms(model, program, &error);
    if (!uniforms) {
        return fail(error.message);
    }
    glUseProgram(program);
    glEnable(GL_DEPTH_TEST);
    aim_camera(program);

    const float fade = 0.3F; /* in seconds */
    size_t clip = 0;
    float switch_time = -fade;
    for (bool open = true; open;) {
        float now = (float)SDL_GetTicks() / 1000;
        play(pose, clip, now);
        if (now < switch_time + fade) {
            play(earlier, clip - 1, now);
            plinth_pose_blend(pose, earlier, pose, (now - switch_time) / fade);
        }
        glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
        plinth_gl_draw_with(model, &(plinth_gl_draw_options){.uniforms = uniforms, .pose = pose});
        SDL_GL_SwapWindow(window);
        for (SDL_Event event; SDL_PollEvent(&event);) {
            SDL_Keycode key = event.type == SDL_KEYDOWN ? event.key.keysym.sym : SDLK_UNKNOWN;
            open = open && key != SDLK_ESCAPE && event.type != SDL_QUIT;
            if (key == SDLK_SPACE) {
                clip++;
                switch_time = now;
            }
        }
    }
    plinth_pose_free(earlier);
    plinth_pose_free(pose);
    plinth_gl_free_uniforms(uniforms);
    plinth_gl_free(model);
    plinth_scene_free(scene);
    SDL_Quit();
    return 0;
}
