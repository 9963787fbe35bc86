/* 10,000 rocks around a planet, in two draw calls. Escape closes the window. */
#include <SDL.h>
#include <cglm/cglm.h>
#include <epoxy/gl.h>
#include <plinth/gl.h>

#define ROCK_COUNT 10000

/* One shader serves both models: `instance` is the identity unless the draw is instanced. */
static const char vertex_shader[] =
    "#version 330 core\n"
    "layout(location = 0) in vec4 position;\n"
    "layout(location = 1) in vec3 mesh_normal;\n"
    "layout(location = 3) in vec4 vertex_color;\n"
    "layout(location = 8) in mat4 instance;\n"
    "uniform mat4 world_to_clip, plinth_mesh_to_world;\n"
    "uniform mat3 plinth_normal_to_world;\n"
    "out vec3 world, normal, albedo;\n"
    "void main() {\n"
    "    world = (instance * plinth_mesh_to_world * position).xyz;\n"
    "    normal = mat3(instance) * plinth_normal_to_world * mesh_normal;\n"
    "    albedo = vertex_color.rgb;\n"
    "    gl_Position = world_to_clip * vec4(world, 1);\n"
    "}";

static const char fragment_shader[] =
    "#version 330 core\n"
    "const vec3 sun = normalize(vec3(1, 0.3, 0.6));\n"
    "in vec3 world, normal, albedo; out vec4 color;\n"
    "void main() {\n"
    "    bool eclipsed = dot(world, sun) < 0 && length(cross(world, sun)) < 1;\n"
    "    float light = eclipsed ? 0 : max(dot(normalize(normal), sun), 0);\n"
    "    color = vec4(pow(albedo * (0.02 + light), vec3(1 / 2.2)), 1);\n"
    "}";

/* A fixed sequence, so that the ring is the same on every run. */
static float random_between(uint32_t *seed, float low, float high) {
    *seed = *seed * 1664525 + 1013904223;
    return glm_lerp(low, high, (float)(*seed >> 8) / (1 << 24));
}

typedef struct ball {
    int rings, segments;
    float lumpiness;
    vec3 colors[2]; /* of alternate bands */
} ball;

/* Writes OBJ text with positions and colours only; plinth makes the normals. */
static void write_ball(FILE *text, ball shape) {
    uint32_t seed = 1;
    for (int ring = 0; ring <= shape.rings; ring++) {
        float tilt = GLM_PIf * (float)ring / (float)shape.rings;
        bool is_pole = ring == 0 || ring == shape.rings;
        vec3 color;
        glm_vec3_lerp(shape.colors[0], shape.colors[1],
                      0.5F + 0.5F * sinf(17 * tilt + 2 * sinf(7 * tilt)), color);
        for (int segment = 0; segment < shape.segments; segment++) {
            float turn = 2 * GLM_PIf * (float)segment / (float)shape.segments;
            float radius = is_pole ? 1 : 1 + shape.lumpiness * random_between(&seed, -1, 1);
            fprintf(text, "v %f %f %f %f %f %f\n", radius * sinf(tilt) * sinf(turn),
                    radius * cosf(tilt), radius * sinf(tilt) * cosf(turn), color[0], color[1],
                    color[2]);
        }
    }
    for (int i = 0; i < shape.rings * shape.segments; i++) {
        int next = i - i % shape.segments + (i + 1) % shape.segments;
        fprintf(text, "f %d %d %d %d\n", i + 1, i + shape.segments + 1, next + shape.segments + 1,
                next + 1);
    }
}

static const plinth_gl_model *make_ball(ball shape) {
    char *bytes = NULL;
    size_t size = 0;
    FILE *text = open_memstream(&bytes, &size);
    if (!text) {
        perror("rocks");
        return NULL;
    }
    write_ball(text, shape);
    fclose(text);

    plinth_error error;
    const plinth_gl_options options = {.get_proc_address = SDL_GL_GetProcAddress};
    const plinth_scene *scene = plinth_load_memory(bytes, size, NULL, &error);
    const plinth_gl_model *model = scene ? plinth_gl_upload(scene, &options, &error) : NULL;
    if (!model) {
        fprintf(stderr, "%s\n", error.message);
    }
    plinth_scene_free(scene);
    free(bytes);
    return model;
}

/* Returns a buffer with a matrix for each rock. */
static GLuint scatter_rocks(void) {
    static mat4 matrices[ROCK_COUNT];
    uint32_t seed = 2;
    for (int i = 0; i < ROCK_COUNT; i++) {
        float turn = random_between(&seed, 0, 2 * GLM_PIf);
        float distance = random_between(&seed, 1.5F, 2.2F);
        distance += random_between(&seed, 0, 0.7F);
        float height = random_between(&seed, -0.04F, 0.04F);
        glm_translate_make(matrices[i],
                           (vec3){distance * sinf(turn), height, distance * cosf(turn)});
        glm_rotate(matrices[i], random_between(&seed, 0, 2 * GLM_PIf), (vec3){0.4F, 0.6F, 0.8F});
        glm_scale_uni(matrices[i], 0.004F / random_between(&seed, 0.15F, 1));
    }
    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glBufferData(GL_ARRAY_BUFFER, sizeof matrices, matrices, GL_STATIC_DRAW);
    return buffer;
}

static SDL_Window *open_window(void) {
    SDL_Init(SDL_INIT_VIDEO);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
    SDL_Window *window = SDL_CreateWindow("rocks", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED,
                                          800, 600, SDL_WINDOW_OPENGL);
    if (!window || !SDL_GL_CreateContext(window)) {
        fprintf(stderr, "%s\n", SDL_GetError());
        return NULL;
    }
    SDL_GL_SetSwapInterval(1);
    return window;
}

static bool asked_to_close(void) {
    for (SDL_Event event; SDL_PollEvent(&event);) {
        if (event.type == SDL_QUIT ||
            (event.type == SDL_KEYDOWN && event.key.keysym.sym == SDLK_ESCAPE)) {
            return true;
        }
    }
    return false;
}

static GLuint make_program(void) {
    const char *sources[] = {vertex_shader, fragment_shader};
    GLuint program = glCreateProgram();
    for (int i = 0; i < 2; i++) {
        GLuint shader = glCreateShader(i == 0 ? GL_VERTEX_SHADER : GL_FRAGMENT_SHADER);
        glShaderSource(shader, 1, &sources[i], NULL);
        glCompileShader(shader);
        glAttachShader(program, shader);
    }
    glLinkProgram(program);
    return program;
}

static void aim_camera(GLuint program, float angle) {
    mat4 view, matrix;
    glm_lookat((vec3){6 * sinf(angle), 1.8F, 6 * cosf(angle)}, GLM_VEC3_ZERO, GLM_YUP, view);
    glm_perspective(glm_rad(42), 800.0F / 600, 1, 20, matrix);
    glm_mat4_mul(matrix, view, matrix);
    glUniformMatrix4fv(glGetUniformLocation(program, "world_to_clip"), 1, GL_FALSE, matrix[0]);
}

int main(void) {
    SDL_Window *window = open_window();
    if (!window) {
        return 1;
    }
    const plinth_gl_model *planet =
        make_ball((ball){96, 96, 0, {{0.75F, 0.45F, 0.25F}, {0.95F, 0.85F, 0.65F}}});
    const plinth_gl_model *rock =
        make_ball((ball){3, 5, 0.35F, {{0.55F, 0.55F, 0.6F}, {0.75F, 0.72F, 0.7F}}});
    if (!planet || !rock) {
        return 1;
    }
    GLuint matrices = scatter_rocks(), program = make_program();
    glUseProgram(program);
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_CULL_FACE);
    while (!asked_to_close()) {
        glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
        aim_camera(program, (float)SDL_GetTicks() / 20000);
        plinth_gl_draw(planet);
        plinth_gl_draw_with(
            rock, &(plinth_gl_draw_options){.instances = matrices, .instance_count = ROCK_COUNT});
        SDL_GL_SwapWindow(window);
    }
    plinth_gl_free(planet);
    plinth_gl_free(rock);
    SDL_Quit();
    return 0;
}
