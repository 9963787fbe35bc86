#include "support/progress.h"

#include "support/platform.h"

#include <errno.h>
#include <math.h>

static const double first_draw_delay = 0.5;
static const double redraw_interval = 0.05;

progress_bar progress_start(void) {
    return (progress_bar){.enabled = platform_is_terminal(stderr),
                          .next_draw_time = platform_seconds() + first_draw_delay};
}

void progress_show(progress_bar *bar, const char *stage, double fraction) {
    static const char full[] = "########################";
    const int cells = (int)sizeof full - 1;
    if (!bar->enabled || platform_seconds() < bar->next_draw_time) {
        return;
    }
    double done = fmin(fmax(fraction, 0), 1);
    bar->drawn_width = fprintf(stderr, "\r%s [%-*.*s] %3d%%", stage, cells, (int)(done * cells),
                               full, (int)(done * 100));
    fflush(stderr);
    bar->next_draw_time = platform_seconds() + redraw_interval;
}

void progress_clear(progress_bar *bar) {
    if (bar->drawn_width <= 0) {
        return;
    }
    int cause = errno; /* the caller may be about to report it */
    /* Spaces work on terminals that know no escape sequences. */
    fprintf(stderr, "\r%*s\r", bar->drawn_width, "");
    fflush(stderr);
    bar->drawn_width = 0;
    errno = cause;
}
