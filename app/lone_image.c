#include "lone_image.h"

#include "files/find/names.h"
#include "support/report.h"

bool load_if_image(const settings *chosen, const plinth_image **image) {
    if (chosen->piped.bytes) {
        return false;
    }
    plinth_error error;
    *image = plinth_load_image(chosen->file, &chosen->load, &error);
    if (*image) {
        return true;
    }
    /* Where the content doesn't say which was meant, the name picks the more useful message. */
    bool is_image = error.status == PLINTH_ERROR_DATA ||
                    pl_image_extension_rank(pl_span_of(chosen->file)) != PL_NONE;
    if (is_image) {
        report_load_error(&error);
    }
    return is_image;
}
