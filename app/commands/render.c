/* plinth render: draws a model into a PNG file, with no display. */
#include "commands/commands.h"
#include "model.h"
#include "renderer/headless.h"
#include "renderer/renderer.h"
#include "support/platform.h"
#include "support/png.h"
#include "support/report.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

static bool output_is_acceptable(const settings *chosen) {
    const char *name = render_command.name;
    const char *extension = chosen->output ? strrchr(chosen->output, '.') : NULL;
    if (!chosen->output) {
        report_usage_error(name, "name the file to write with -o OUT.png");
    } else if (platform_is_same_file(chosen->file, chosen->output)) {
        report_usage_error(name, "writing '%s' would overwrite the model", chosen->output);
    } else if (extension && !strchr(extension, '/') && strcasecmp(extension, ".png") != 0) {
        report_usage_error(name, "render writes PNG, so end '%s' in .png", chosen->output);
    } else {
        return true;
    }
    return false;
}

#ifdef APP_HAS_RENDERER

static bool write_picture(const char *path, renderer *drawer, const render_view *view) {
    uint8_t *pixels = renderer_read_pixels(drawer);
    bool written = pixels && save_png(path, pixels, view->width, view->height);
    free(pixels);
    return written;
}

/* Replaces `*scene` if the driver needs its images decompressed. */
static render_model *upload(renderer *drawer, const settings *chosen, const plinth_scene **scene) {
    render_model *model = renderer_upload(drawer, *scene);
    if (!model || !render_model_needs_decompressing(model)) {
        return model;
    }
    render_model_free(model);
    plinth_scene_free(*scene);
    settings again = *chosen;
    again.load.images = PLINTH_IMAGES_DECOMPRESS;
    progress_bar bar = progress_start();
    *scene = load_model(&again, &bar);
    return *scene ? renderer_upload(drawer, *scene) : NULL;
}

static bool draw(const settings *chosen, const plinth_scene **scene, const render_view *view) {
    if (!headless_start()) {
        return false;
    }
    renderer *drawer = renderer_create(headless_get_proc);
    render_model *model = drawer ? upload(drawer, chosen, scene) : NULL;
    if (model) {
        render_model_report_textures(model);
    }
    bool drawn =
        model && renderer_draw(drawer, model, view) && write_picture(chosen->output, drawer, view);
    render_model_free(model);
    renderer_free(drawer);
    headless_stop();
    return drawn;
}

#else

static bool draw(const settings *chosen, const plinth_scene **scene, const render_view *view) {
    (void)chosen;
    (void)scene;
    (void)view;
    report_error("plinth", "this build can't render; install libepoxy and EGL (on Debian: "
                           "libepoxy-dev) and build it again");
    return false;
}

#endif

static bool has_direction(const camera *lens) {
    return lens->eye[0] != lens->target[0] || lens->eye[1] != lens->target[1] ||
           lens->eye[2] != lens->target[2];
}

static bool is_invisible(const plinth_scene *scene) {
    for (size_t i = 0; i < scene->draw_count; i++) {
        if (scene->draws[i]->material->opacity > 0) {
            return false;
        }
    }
    return scene->draw_count > 0;
}

static exit_status render_scene(const settings *chosen, const plinth_scene **scene) {
    const char *name = render_command.name;
    if (is_an_image_of(*scene, chosen->output)) {
        report_usage_error(name, "writing '%s' would overwrite a texture", chosen->output);
        return STATUS_USAGE;
    }
    render_view view = resolve_view(&chosen->view, *scene);
    if (chosen->view.has_eye && !has_direction(&view.camera)) {
        report_usage_error(name, "the eye is at the target; give another --eye or --target");
        return STATUS_USAGE;
    }
    report_first_warnings(*scene);
    if (is_invisible(*scene) && view.shading != SHADING_UV && view.shading != SHADING_WIREFRAME) {
        report_new_warning(chosen->file, "invisible-model", 1,
                           "every material has an opacity of 0, so the picture is blank; "
                           "--shading wireframe shows the shape");
    }
    return draw(chosen, scene, &view) ? STATUS_OK : STATUS_FAILED;
}

static exit_status run_render(const settings *given) {
    if (!output_is_acceptable(given)) {
        return STATUS_USAGE;
    }
    settings chosen = *given;
    chosen.load.mipmaps = true; /* a software driver is far slower at making them */
    progress_bar bar = progress_start();
    const plinth_scene *scene = load_model(&chosen, &bar);
    exit_status status = scene ? render_scene(&chosen, &scene) : STATUS_FAILED;
    plinth_scene_free(scene);
    return status;
}

const command render_command = {
    .name = "render",
    .operands = "FILE -o OUT.png",
    .summary = "draw a model into a PNG file, with no display",
    .description = "Draws a model with OpenGL, on a GPU or in software. With no camera given, it\n"
                   "frames the whole model. The output appears whole or not at all.",
    .option_groups = OPTIONS_OUTPUT | OPTIONS_PICTURE | OPTIONS_LOAD,
    .run = run_render,
};
