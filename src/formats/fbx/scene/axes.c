/* Turns the scene from the file's axes and unit to plinth's. */
#include "formats/fbx/scene/axes.h"

#include "scene/change.h"

#define METRES_PER_CENTIMETRE 0.01

/* For each of plinth's axes, the file names the one of its own that points that way. */
static bool read_axes(const pl_fbx_object *settings, pl_space_change *change) {
    static const char *const names[3][2] = {
        {"CoordAxis", "CoordAxisSign"}, {"UpAxis", "UpAxisSign"}, {"FrontAxis", "FrontAxisSign"}};
    unsigned used = 0;
    for (size_t i = 0; i < 3; i++) {
        double axis = pl_fbx_number(settings, names[i][0], (double)i);
        bool is_axis = axis == 0 || axis == 1 || axis == 2;
        change->from[i] = is_axis ? (size_t)axis : i;
        change->sign[i] = pl_fbx_number(settings, names[i][1], 1) < 0 ? -1 : 1;
        used |= (unsigned)is_axis << change->from[i];
    }
    return used == 7;
}

static bool warn_of_settings(const pl_fbx *fbx, const char *message) {
    return pl_warn(fbx->load, "bad-settings",
                   pl_fbx_place(fbx->document, fbx->graph->settings->record), "%s", message);
}

bool pl_fbx_leave_file_space(const pl_fbx *fbx) {
    const pl_fbx_object *settings = fbx->graph->settings;
    pl_space_change change = {0};
    bool ok = true;
    if (!read_axes(settings, &change)) {
        change = pl_turn_upright((plinth_axis)(PLINTH_AXIS_X + change.from[1]));
        ok = warn_of_settings(fbx, "the file doesn't name three axes; only its up axis is used");
    }
    change.scale = pl_fbx_number(settings, "UnitScaleFactor", 1) * METRES_PER_CENTIMETRE;
    if (change.scale <= 0) {
        change.scale = METRES_PER_CENTIMETRE;
        ok = ok && warn_of_settings(fbx, "the file's unit has no length; centimetres are assumed");
    }
    return ok && pl_leave_file_space(fbx->builder, change);
}
