#include "lone_image.h"

#include "support/output.h"
#include "support/report.h"

static bool is_named_as_image(const char *file) {
    static const char *const extensions[] = {".png", ".jpg",  ".jpeg", ".webp", ".bmp",
                                             ".tga", ".dds",  ".ktx",  ".ktx2", ".gif",
                                             ".tif", ".tiff", ".psd",  ".exr",  ".hdr"};
    for (size_t i = 0; i < sizeof extensions / sizeof *extensions; i++) {
        if (has_extension(file, extensions[i])) {
            return true;
        }
    }
    return false;
}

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
    bool is_image = error.status == PLINTH_ERROR_DATA || is_named_as_image(chosen->file);
    if (is_image) {
        report_load_error(&error);
    }
    return is_image;
}
