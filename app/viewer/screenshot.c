/* Draws the picture into memory, and saves it as a PNG file under the first free name. */
#include "viewer/screenshot.h"

#include "support/png.h"
#include "support/report.h"
#include "support/text.h"

#include <sys/stat.h>

static void pick_name(const char *model, char name[PATH_SIZE]) {
    const char *stem = file_name_of(model);
    const char *dot = strrchr(stem, '.');
    int length = (int)(dot && dot > stem ? (size_t)(dot - stem) : strlen(stem));
    struct stat status;
    unsigned number = 1;
    char tried[PATH_SIZE];
    do {
        snprintf(tried, sizeof tried, "%.*s-%u.png", length, stem, number++);
    } while (lstat(tried, &status) == 0);
    memcpy(name, tried, strlen(tried) + 1);
}

bool save_screenshot(const viewer *self, char name[PATH_SIZE]) {
    pick_name(self->document.shown.path, name);
    plinth_error error;
    const uint8_t *pixels =
        plinth_render_pixels(self->renderer, self->document.model, &self->view, &error);
    if (!pixels) {
        report_error(name, "%s", error.cause);
    }
    bool is_saved = pixels && save_png(name, pixels, self->view.width, self->view.height);
    if (is_saved) {
        print_escaped(stdout, name);
        putchar('\n');
        fflush(stdout);
    }
    return is_saved;
}
