/* Plays a model's first animation in a window, lit, with no shader of its own. Escape closes it. */
#include <SDL.h>
#include <plinth/render.h>
#include <stdio.h>

static int fail(const char *message) {
    fprintf(stderr, "%s\n", message);
    return 1;
}

int main(int argc, char **argv) {
    if (argc != 2) {
        return fail("usage: animated_window MODEL");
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
    const plinth_scene *scene = plinth_load_file(argv[1], NULL, &error);
    plinth_renderer *renderer = scene ? plinth_renderer_create(NULL, &error) : NULL;
    plinth_render_model *model = renderer ? plinth_renderer_upload(renderer, scene, &error) : NULL;
    plinth_pose *pose = model ? plinth_pose_create(scene) : NULL;
    if (!pose) {
        return fail(model ? "out of memory" : error.message);
    }
    const plinth_animation *clip = scene->animation_count > 0 ? scene->animations[0] : NULL;
    plinth_view view = {.pose = pose, .width = 800, .height = 600};
    bool works = plinth_place_camera(model, &view, &(plinth_framing){.clip = clip}, &error);

    for (bool open = true; open && works;) {
        if (clip && clip->duration > 0) {
            plinth_pose_sample(pose, clip, SDL_fmodf((float)SDL_GetTicks() / 1000, clip->duration));
        }
        works = plinth_render(renderer, model, &view, &error);
        SDL_GL_SwapWindow(window);
        for (SDL_Event event; SDL_PollEvent(&event);) {
            bool escape = event.type == SDL_KEYDOWN && event.key.keysym.sym == SDLK_ESCAPE;
            open = open && !escape && event.type != SDL_QUIT;
        }
    }
    plinth_renderer_free(renderer);
    plinth_pose_free(pose);
    plinth_scene_free(scene);
    SDL_Quit();
    return works ? 0 : fail(error.message);
}
