#include "model.h"

#include "support/report.h"
#include "support/text.h"

enum {
    FIRST_WARNINGS = 10
};

static bool show_load_progress(void *bar, float fraction) {
    progress_show(bar, "loading", fraction);
    return true;
}

const plinth_scene *load_model(const settings *chosen, progress_bar *bar) {
    plinth_options options = chosen->load;
    if (bar->enabled) {
        options.progress = show_load_progress;
        options.progress_user = bar;
    }
    plinth_error error;
    const plinth_scene *scene = plinth_load_file(chosen->file, &options, &error);
    progress_clear(bar);
    if (!scene) {
        report_load_error(&error);
    }
    return scene;
}

void report_first_warnings(const plinth_scene *scene) {
    for (size_t i = 0; i < scene->warning_count && i < FIRST_WARNINGS; i++) {
        report_warning(scene->warnings[i]);
    }
    if (scene->warning_count > FIRST_WARNINGS) {
        size_t rest = scene->warning_count - FIRST_WARNINGS;
        fprintf(report_stream(), "plinth: %zu more warning%s; 'plinth check' prints them all\n",
                rest, plural(rest));
    }
}
