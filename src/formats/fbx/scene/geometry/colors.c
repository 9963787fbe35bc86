/* Modelling programs make a new colour set black and don't show it, so many files have one that
 * nobody painted. */
#include "formats/fbx/scene/geometry/geometry.h"

static bool is_all(const float *color, float level) {
    return color[0] == level && color[1] == level && color[2] == level;
}

bool pl_fbx_is_black(const pl_fbx_geometry *geometry) {
    const pl_channel *colors = &geometry->source.channels[PL_COLORS];
    size_t i = 0;
    while (i < colors->count && is_all(colors->values + 4 * i, 0)) {
        i++;
    }
    return i > 0 && i == colors->count;
}

bool pl_fbx_is_painted(const pl_fbx_geometry *geometry) {
    const pl_channel *colors = &geometry->source.channels[PL_COLORS];
    for (size_t i = 0; i < colors->count; i++) {
        if (!is_all(colors->values + 4 * i, 0) && !is_all(colors->values + 4 * i, 1)) {
            return true;
        }
    }
    return false;
}

/* Its alpha stays if that was painted. */
bool pl_fbx_whiten(pl_fbx_geometry *geometry) {
    const pl_channel *colors = &geometry->source.channels[PL_COLORS];
    bool has_alpha = false;
    for (size_t i = 0; i < colors->count; i++) {
        has_alpha |= colors->values[4 * i + 3] > 0;
    }
    for (size_t i = 0; i < 4 * (size_t)colors->count; i++) {
        colors->values[i] = i % 4 == 3 && has_alpha ? colors->values[i] : 1;
    }
    return pl_warn(geometry->document->load, "black-colors",
                   pl_fbx_place(geometry->document, geometry->object->record),
                   "a mesh's vertex colours are all black, as when nobody painted them; they are "
                   "read as white");
}
