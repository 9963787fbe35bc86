#include "model.h"

#include "support/report.h"
#include "support/text.h"

#include <string.h>

enum {
    FIRST_WARNINGS = 10
};

static bool says_empty(const plinth_warning *warning) {
    return strcmp(warning->code, "empty-scene") == 0;
}

void note_if_undrawable(const plinth_scene *scene, const char *file) {
    bool is_explained = scene->draw_count > 0;
    for (size_t i = 0; !is_explained && i < scene->warning_count; i++) {
        is_explained = says_empty(scene->warnings[i]);
    }
    if (!is_explained) {
        report_note(file, scene->posed_draw_count > 0
                              ? "at rest there is nothing to draw: its meshes show only as it plays"
                          : scene->animation_count > 0
                              ? "there is nothing to draw: it is an animation clip with no mesh"
                              : "there is nothing to draw: it is a skeleton with no mesh");
    }
}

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
    const plinth_scene *scene = load_file_or_piped(chosen->file, chosen->piped, &options, &error);
    progress_clear(bar);
    if (!scene) {
        report_load_error(&error);
        return NULL;
    }
    note_if_undrawable(scene, chosen->file);
    return scene;
}

void report_first_warnings(const plinth_scene *scene) {
    size_t rest = 0;
    for (size_t i = 0; i < scene->warning_count; i++) {
        if (i < FIRST_WARNINGS || says_empty(scene->warnings[i])) {
            report_warning(scene->warnings[i]);
        } else {
            rest++;
        }
    }
    if (rest > 0) {
        fprintf(report_stream(), "plinth: %zu more warning%s; 'plinth check' prints them all\n",
                rest, plural(rest));
    }
}
