/* Takes the place of studio.c in a build without the renderer, and says what is missing. */
#include "drawing/studio.h"
#include "support/report.h"

exit_status studio_open(studio *self, settings *chosen) {
    (void)self;
    (void)chosen;
    return STATUS_OK;
}

exit_status studio_draw(studio *self, batch_job *job, shot *wanted) {
    (void)self;
    (void)job;
    (void)wanted;
#ifdef _WIN32
    report_error(NULL, "this build can't render: the Windows program has info, check and convert");
#else
    report_error(NULL, "this build can't render; run 'make deps' and build it again");
#endif
    return STATUS_FAILED;
}

void studio_close(studio *self) {
    (void)self;
}
