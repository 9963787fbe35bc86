#include "options.h"

#include "support/platform.h"

#include <ctype.h>
#include <errno.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Reads a number that has no sign, and returns what follows it; NULL if there is no number. */
static const char *read_number(const char *text, double *number) {
    if (!isdigit((unsigned char)text[0]) && text[0] != '.') {
        return NULL;
    }
    char *rest = NULL;
    errno = 0;
    *number = strtod(text, &rest);
    return rest != text && errno == 0 ? rest : NULL;
}

static bool read_number_up_to(const char *text, double limit, double *number) {
    const char *rest = read_number(text, number);
    return rest && *rest == '\0' && *number <= limit;
}

/* The bytes in one "K", "MB", "GiB" and so on; 0 for an unknown unit. */
static double unit_size(const char *unit) {
    static const char prefixes[] = "KMGT";
    double size = 1;
    const char *prefix = *unit ? strchr(prefixes, toupper((unsigned char)*unit)) : NULL;
    if (prefix) {
        size = (double)(UINT64_C(1024) << (10 * (prefix - prefixes)));
        unit += strcmp(unit + 1, "iB") == 0 ? 2 : 1;
    }
    return *unit == '\0' || strcmp(unit, "B") == 0 ? size : 0;
}

static bool set_output(settings *chosen, const char *value) {
    chosen->output = value;
    return *value != '\0';
}

static bool set_threads(settings *chosen, const char *value) {
    double count = 0;
    if (!read_number_up_to(value, UINT32_MAX, &count)) {
        return false;
    }
    chosen->load.threads = (uint32_t)count;
    return chosen->load.threads == count;
}

static bool set_normals(settings *chosen, const char *value) {
    if (strcmp(value, "keep") == 0) {
        chosen->load.normals = PLINTH_NORMALS_KEEP;
    } else if (strcmp(value, "missing") == 0) {
        chosen->load.normals = PLINTH_NORMALS_MISSING;
    } else {
        return false;
    }
    return true;
}

static bool set_crease(settings *chosen, const char *value) {
    double degrees = 0;
    if (!read_number_up_to(value, 180, &degrees)) {
        return false;
    }
    /* The library takes 0 for its default, and a negative angle for flat faces. */
    chosen->load.crease_angle = (float)degrees > 0 ? (float)degrees : -1;
    return true;
}

static bool set_root(settings *chosen, const char *value) {
    chosen->load.root = value;
    return platform_is_folder(value);
}

static bool set_memory_limit(settings *chosen, const char *value) {
    double count = 0;
    const char *unit = read_number(value, &count);
    if (!unit || unit_size(unit) == 0) {
        return false;
    }
    double bytes = count * unit_size(unit);
    if (bytes >= 0x1p64 || (bytes > 0 && bytes < 1)) {
        return false;
    }
    chosen->load.memory_limit = (uint64_t)bytes;
    return true;
}

static bool set_simd(settings *chosen, const char *value) {
    if (strcmp(value, "best") == 0) {
        chosen->load.simd = PLINTH_SIMD_BEST;
    } else if (strcmp(value, "avx2") == 0) {
        chosen->load.simd = PLINTH_SIMD_AVX2;
    } else if (strcmp(value, "none") == 0) {
        chosen->load.simd = PLINTH_SIMD_NONE;
    } else {
        return false;
    }
    return true;
}

static bool set_up(settings *chosen, const char *value) {
    int axis = tolower((unsigned char)value[0]) - 'x';
    chosen->load.up = (plinth_axis)(PLINTH_AXIS_X + axis);
    return axis >= 0 && axis < 3 && value[1] == '\0';
}

static bool set_scale(settings *chosen, const char *value) {
    double scale = 0;
    if (!read_number_up_to(value, FLT_MAX, &scale)) {
        return false;
    }
    chosen->load.scale = (float)scale;
    return chosen->load.scale > 0;
}

static bool set_texture(settings *chosen, const char *value) {
    chosen->load.texture = value;
    return *value != '\0';
}

static bool set_pixel_limit(settings *chosen, const char *value) {
    double count = 0;
    if (!read_number_up_to(value, 0x1p62, &count)) {
        return false;
    }
    chosen->load.pixel_limit = (uint64_t)count;
    return count >= 1;
}

static bool is_a_side(unsigned long long pixels) {
    return pixels >= 1 && pixels <= INT32_MAX;
}

static bool set_size(settings *chosen, const char *value) {
    char *rest = NULL;
    unsigned long long width = strtoull(value, &rest, 10);
    if (value[strspn(value, "0123456789xX")] != '\0' || *rest == '\0') {
        return false;
    }
    unsigned long long height = strtoull(rest + 1, &rest, 10);
    chosen->view.width = (uint32_t)width;
    chosen->view.height = (uint32_t)height;
    return *rest == '\0' && is_a_side(width) && is_a_side(height);
}

static bool read_point(const char *text, double point[3]) {
    for (int axis = 0; axis < 3; axis++) {
        char *rest = NULL;
        point[axis] = strtod(text, &rest);
        if (rest == text || !(fabs(point[axis]) <= FLT_MAX) || *rest != (axis < 2 ? ',' : '\0')) {
            return false;
        }
        text = rest + 1;
    }
    return true;
}

static bool set_eye(settings *chosen, const char *value) {
    chosen->view.has_eye = true;
    return read_point(value, chosen->view.eye);
}

static bool set_target(settings *chosen, const char *value) {
    chosen->view.has_target = true;
    return read_point(value, chosen->view.target);
}

static bool set_fov(settings *chosen, const char *value) {
    double degrees = 0;
    if (!read_number_up_to(value, 179, &degrees)) {
        return false;
    }
    chosen->view.fov = (float)degrees;
    return degrees >= 0.01;
}

static bool set_shading(settings *chosen, const char *value) {
    for (shading mode = 0; mode < SHADING_COUNT; mode++) {
        if (strcmp(value, shading_name(mode)) == 0) {
            chosen->view.shading = mode;
            return true;
        }
    }
    return false;
}

static bool set_background(settings *chosen, const char *value) {
    unsigned long rgba = 0;
    if (value[0] == '#' && strlen(value) == 7 && strspn(value + 1, "0123456789abcdefABCDEF") == 6) {
        rgba = strtoul(value + 1, NULL, 16) << 8 | 0xff;
    } else if (strcmp(value, "transparent") != 0) {
        return false;
    }
    chosen->view.has_background = true;
    for (int i = 0; i < 4; i++) {
        chosen->view.background[i] = (uint8_t)(rgba >> (24 - 8 * i));
    }
    return true;
}

const option_spec option_specs[] = {
    {.name = "json",
     .group = OPTIONS_INFO,
     .help = "print everything, as JSON",
     .flag = offsetof(settings, json)},
    {.name = "strict",
     .group = OPTIONS_CHECK,
     .help = "exit with 1 if there are warnings",
     .flag = offsetof(settings, strict)},
    {.name = "output",
     .letter = 'o',
     .group = OPTIONS_OUTPUT,
     .value_name = "FILE",
     .expected = "a file name",
     .help = "the file to write",
     .set = set_output},
    {.name = "size",
     .group = OPTIONS_PICTURE,
     .value_name = "WxH",
     .expected = "a width and height in pixels, such as 800x600",
     .help = "the size in pixels (default: 1024x768)",
     .set = set_size},
    {.name = "eye",
     .group = OPTIONS_PICTURE,
     .value_name = "X,Y,Z",
     .expected = "three numbers, such as 0,1.5,-4",
     .help = "where to look from (default: where all shows)",
     .set = set_eye},
    {.name = "target",
     .group = OPTIONS_PICTURE,
     .value_name = "X,Y,Z",
     .expected = "three numbers, such as 0,1.5,-4",
     .help = "what to look at (default: the model's centre)",
     .set = set_target},
    {.name = "fov",
     .group = OPTIONS_PICTURE,
     .value_name = "DEGREES",
     .expected = "an angle from 0.01 to 179",
     .help = "the vertical field of view (default: 35)",
     .set = set_fov},
    {.name = "shading",
     .group = OPTIONS_PICTURE,
     .value_name = "MODE",
     .expected = "lit, phong, unlit, normals, uv or wireframe",
     .help = "lit (default), phong, unlit, normals, uv, wireframe",
     .set = set_shading},
    {.name = "background",
     .group = OPTIONS_PICTURE,
     .value_name = "COLOR",
     .expected = "transparent, or a colour such as '#336699'",
     .help = "transparent or '#RRGGBB' (default: dark grey)",
     .set = set_background},
    {.name = "up",
     .group = OPTIONS_LOAD,
     .value_name = "x|y|z",
     .help = "the file's up axis, which is turned to become +Y",
     .set = set_up},
    {.name = "scale",
     .group = OPTIONS_LOAD,
     .value_name = "FACTOR",
     .expected = "a number above 0",
     .help = "multiply every length",
     .set = set_scale},
    {.name = "fit",
     .group = OPTIONS_LOAD,
     .help = "centre the model and make its longest side 1",
     .flag = offsetof(settings, load.fit)},
    {.name = "flip-v",
     .group = OPTIONS_LOAD,
     .help = "turn the uvs upside down",
     .flag = offsetof(settings, load.flip_v)},
    {.name = "texture",
     .group = OPTIONS_LOAD,
     .value_name = "FILE",
     .expected = "a file name",
     .help = "a diffuse map for the materials that have none",
     .set = set_texture},
    {.name = "normals",
     .group = OPTIONS_LOAD,
     .value_name = "keep|missing",
     .help = "make no normals, or the missing ones (default)",
     .set = set_normals},
    {.name = "crease",
     .group = OPTIONS_LOAD,
     .value_name = "DEGREES",
     .expected = "an angle from 0 to 180",
     .help = "smooth made normals up to this angle (60; 0: flat)",
     .set = set_crease},
    {.name = "root",
     .group = OPTIONS_LOAD,
     .value_name = "DIR",
     .expected = "a folder that exists",
     .help = "the folder tree where the model may name files",
     .set = set_root},
    {.name = "threads",
     .group = OPTIONS_LOAD,
     .value_name = "N",
     .expected = "a whole number, or 0 for all",
     .help = "use at most N threads (default: all)",
     .set = set_threads},
    {.name = "memory-limit",
     .group = OPTIONS_LOAD,
     .value_name = "SIZE",
     .expected = "a size such as 800K, 512M or 1.5G",
     .help = "fail if the load needs more, such as 512M or 2G",
     .set = set_memory_limit},
    {.name = "pixel-limit",
     .group = OPTIONS_LOAD,
     .value_name = "COUNT",
     .expected = "a number of pixels, such as 1e9",
     .help = "skip larger images (default: 16384 x 16384)",
     .set = set_pixel_limit},
    {.name = "simd",
     .group = OPTIONS_LOAD,
     .value_name = "best|avx2|none",
     .help = "the widest vector instructions to use",
     .set = set_simd},
    {.name = "no-huge-pages",
     .group = OPTIONS_LOAD,
     .help = "don't ask the system for huge pages",
     .flag = offsetof(settings, load.no_huge_pages)},
    {.name = "help",
     .letter = 'h',
     .group = OPTIONS_GENERAL,
     .help = "print this help",
     .flag = offsetof(settings, help)},
    {.name = "version",
     .group = OPTIONS_GENERAL,
     .help = "print the version",
     .flag = offsetof(settings, version)},
};

const size_t option_count = sizeof option_specs / sizeof *option_specs;

_Static_assert(sizeof option_specs / sizeof *option_specs <= MAX_OPTIONS, "raise MAX_OPTIONS");

bool apply_option(const option_spec *spec, settings *chosen, const char *value) {
    if (spec->set) {
        return spec->set(chosen, value);
    }
    *(bool *)((char *)chosen + spec->flag) = true;
    return true;
}
