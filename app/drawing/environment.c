/* Loads an environment map and hands it to a renderer. */
#include "drawing/environment.h"

#include "support/report.h"

bool use_environment(plinth_renderer *renderer, const settings *chosen) {
    if (!chosen->environment) {
        return true;
    }
    const plinth_options options = {.threads = chosen->load.threads,
                                    .memory_limit = chosen->load.memory_limit,
                                    .pixel_limit = chosen->load.pixel_limit,
                                    .inflate_limit = chosen->load.inflate_limit};
    plinth_error error;
    const plinth_image *image = plinth_load_image(chosen->environment, &options, &error);
    bool is_set = image && plinth_renderer_set_environment(renderer, image, &error);
    if (!is_set) {
        report_error(chosen->environment, "can't be the environment: %s", error.cause);
    }
    plinth_image_free(image);
    return is_set;
}
