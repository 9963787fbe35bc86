/* Shows a model, lit, with Direct3D 11, and plays its first clip. Fly with W, A, S, D, Q and E, and
 * drag to look around. Escape closes it. */
#include "camera.h"
#include "screen.h"

#include <plinth/d3d11.h>

static double now(void) {
    LARGE_INTEGER ticks, rate;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&rate);
    return (double)ticks.QuadPart / (double)rate.QuadPart;
}

static bool play(window *window, screen *screen, plinth_d3d11_renderer *renderer,
                 const plinth_scene *scene) {
    plinth_error error;
    plinth_render_model *model = plinth_d3d11_renderer_upload(renderer, scene, &error);
    if (!model) {
        return complain(error.message);
    }
    const plinth_animation *clip = scene->animation_count > 0 ? scene->animations[0] : NULL;
    plinth_pose *pose = plinth_pose_create(scene);
    plinth_view view = {.pose = pose};
    camera camera = {.eye = {0, 0.5F, 2}, .pitch = -0.245F};
    bool ok = pose || complain("out of memory");
    for (double start = now(), last = start; ok && window_poll(window);) {
        double time = now();
        camera_fly(&camera, window, (float)(time - last));
        camera_aim(camera, &view);
        last = time;
        if (clip && clip->duration > 0) {
            plinth_pose_sample(pose, clip, (float)fmod(time - start, clip->duration));
        }
        ok = screen_begin(screen, window) &&
             (plinth_d3d11_render_to(renderer, screen->target, model, &view, &error) ||
              complain(error.message)) &&
             succeeded(IDXGISwapChain_Present(screen->chain, 1, 0), "show a frame");
    }
    plinth_pose_free(pose);
    plinth_d3d11_render_model_free(model);
    return ok;
}

int wmain(int argc, wchar_t **argv) {
    window window = {0};
    screen screen = {0};
    bool ok = window_open(&window, argv[argc - 1]) && screen_create(&screen, window.handle);
    const plinth_options options = {.fit = true,
                                    .device_formats = plinth_d3d11_device_formats(screen.device)};
    const plinth_scene *scene = ok ? load_argument(argc, argv, &options) : NULL;
    plinth_error error;
    plinth_d3d11_renderer *renderer =
        scene ? plinth_d3d11_renderer_create(screen.device, NULL, &error) : NULL;
    ok = scene && (renderer ? play(&window, &screen, renderer, scene) : complain(error.message));

    plinth_d3d11_renderer_free(renderer);
    screen_release(&screen);
    window_close(&window);
    plinth_scene_free(scene);
    return ok ? 0 : 1;
}
