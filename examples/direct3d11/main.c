/* Shows a model under a point light, with Direct3D 11. Fly with W, A, S, D, Q and E, and drag to
 * look around. Escape closes it. */
#include "camera.h"
#include "painter.h"
#include "screen.h"

static bool show_frame(screen *screen, window *window, const painter *painter, camera camera) {
    frame frame = {.light = {1, 1.2F, 1.6F}};
    glm_vec3_copy(camera.eye, frame.eye);
    camera_world_to_clip(camera, (float)window->width / (float)window->height, frame.world_to_clip);
    return screen_begin(screen, window) && painter_draw(painter, screen->context, &frame) &&
           succeeded(IDXGISwapChain_Present(screen->chain, 1, 0), "show a frame");
}

static double now(void) {
    LARGE_INTEGER ticks, rate;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&rate);
    return (double)ticks.QuadPart / (double)rate.QuadPart;
}

int wmain(int argc, wchar_t **argv) {
    window window = {0};
    screen screen = {0};
    painter painter = {0};
    bool ok = window_open(&window, argv[argc - 1]) && screen_create(&screen, window.handle);
    const plinth_options options = {.fit = true,
                                    .device_formats = plinth_d3d11_device_formats(screen.device)};
    const plinth_scene *scene = ok ? load_argument(argc, argv, &options) : NULL;
    ok = scene && painter_create(&painter, screen.device, scene);
    camera camera = {.eye = {0, 0.5F, 2}, .pitch = -0.245F};
    for (double last = now(); ok && window_poll(&window);) {
        double time = now();
        camera_fly(&camera, &window, (float)(time - last));
        last = time;
        ok = show_frame(&screen, &window, &painter, camera);
    }

    painter_release(&painter);
    screen_release(&screen);
    window_close(&window);
    plinth_scene_free(scene);
    return ok ? 0 : 1;
}
