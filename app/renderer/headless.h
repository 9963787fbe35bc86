/* An OpenGL 3.3 core context that needs no display, through EGL. */
#ifndef APP_RENDERER_HEADLESS_H
#define APP_RENDERER_HEADLESS_H

#include <stdbool.h>

/* Makes the context and makes it current. Reports a failure. */
bool headless_start(void);
void headless_stop(void);

/* The context is current on one thread at a time: suspend it there to resume it on another. */
void headless_suspend(void);
bool headless_resume(void);

void *headless_get_proc(const char *name);

#endif
