/* plinth view: shows a model in a window. */
#include "commands/commands.h"
#include "picture.h"
#include "support/report.h"
#include "viewer/viewer.h"

static exit_status run_view(const settings *chosen) {
    if (!check_picture_options(chosen, view_command.name)) {
        return STATUS_USAGE;
    }
#ifdef APP_HAS_VIEWER
    switch (run_viewer(chosen)) {
    case VIEWER_CLOSED: return STATUS_OK;
    case VIEWER_LACKS_CHOICE: return STATUS_USAGE;
    default: return STATUS_FAILED;
    }
#elif defined(_WIN32)
    report_error(NULL, "this build has no viewer: the Windows program has info, check and convert");
    return STATUS_FAILED;
#else
    report_error(NULL, "this build has no viewer, which needs SDL2, OpenGL and stb; run "
                       "'make deps' and build again, or use 'plinth render'");
    return STATUS_FAILED;
#endif
}

const command view_command = {
    .name = "view",
    .operands = "FILE",
    .summary = "look at a model in a window",
    .description = "Shows a model in a window, and reloads it when its files change. Drag to\n"
                   "orbit, turn the wheel to zoom, and press H for the other controls. The window\n"
                   "suits the screen unless it is given a size.",
    .option_groups = OPTIONS_PICTURE | OPTIONS_CLIP | OPTIONS_MOMENT | OPTIONS_LOAD,
    .run = run_view,
};
