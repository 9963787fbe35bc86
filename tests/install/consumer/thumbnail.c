/* Links libplinth-render and no GL library, and draws a model with no window. */
#include <stdio.h>

#include <plinth/render.h>

int main(int count, char **arguments) {
    plinth_error error;
    plinth_view view = {.width = 9, .height = 9, .background = PLINTH_BACKGROUND_TRANSPARENT};
    const plinth_scene *scene = plinth_load_file(arguments[count - 1], NULL, &error);
    plinth_renderer *renderer =
        scene ? plinth_renderer_create(&(plinth_renderer_options){.headless = true}, &error) : NULL;
    plinth_render_model *model = renderer ? plinth_renderer_upload(renderer, scene, &error) : NULL;
    const uint8_t *pixels = model && plinth_place_camera(model, &view, NULL, &error)
                                ? plinth_render_pixels(renderer, model, &view, &error)
                                : NULL;
    if (!pixels) {
        puts(error.message);
    } else if (pixels[4 * 40 + 3] == 255 && pixels[3] == 0) {
        puts("the middle is opaque, and the corner is not");
    }
    plinth_renderer_free(renderer);
    plinth_scene_free(scene);
    return 0;
}
