/* A progress bar on stderr. It shows only on a terminal, and only once the work proves slow. */
#ifndef APP_SUPPORT_PROGRESS_H
#define APP_SUPPORT_PROGRESS_H

#include <stdbool.h>

typedef struct progress_bar {
    bool enabled;
    double next_draw_time;
    int drawn_width; /* 0 while it is not on screen */
} progress_bar;

/* Starts the clock. One bar serves all the stages of a command. */
progress_bar progress_start(void);

/* `fraction` runs from 0 to 1 in each stage. */
void progress_show(progress_bar *bar, const char *stage, double fraction);

/* Call it before printing anything else. */
void progress_clear(progress_bar *bar);

#endif
