/* Checks the value of each option, and stores it in `settings`. */
#include "option_values.h"

#include "base/span.h"
#include "base/system/system.h"
#include "picture.h"
#include "sequence.h"
#include "support/layout_text.h"

#include <ctype.h>
#include <errno.h>
#include <float.h>
#include <math.h>
#include <stdio.h>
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

static bool read_whole_number(const char *text, uint32_t *number) {
    double value = 0;
    if (!read_number_up_to(text, UINT32_MAX, &value)) {
        return false;
    }
    *number = (uint32_t)value;
    return *number == value;
}

/* The place of `word` in a list that ends with NULL; -1 if it is not there. */
static int find_word(const char *word, const char *const *words) {
    for (int i = 0; words[i]; i++) {
        if (strcmp(word, words[i]) == 0) {
            return i;
        }
    }
    return -1;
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

bool set_output(settings *chosen, const char *value) {
    chosen->output = value;
    return *value != '\0';
}

bool set_depfile(settings *chosen, const char *value) {
    chosen->depfile = value;
    return *value != '\0';
}

bool set_threads(settings *chosen, const char *value) {
    return read_whole_number(value, &chosen->load.threads);
}

bool set_normals(settings *chosen, const char *value) {
    static const char *const words[] = {[PLINTH_NORMALS_MISSING] = "missing",
                                        [PLINTH_NORMALS_KEEP] = "keep",
                                        [PLINTH_NORMALS_SMOOTH] = "smooth",
                                        [PLINTH_NORMALS_FLAT] = "flat",
                                        NULL};
    int word = find_word(value, words);
    chosen->load.normals = (plinth_normals)word;
    return word >= 0;
}

bool set_indices(settings *chosen, const char *value) {
    static const char *const words[] = {[PLINTH_INDICES_32] = "32",
                                        [PLINTH_INDICES_16] = "16",
                                        [PLINTH_INDICES_NONE] = "none",
                                        NULL};
    int word = find_word(value, words);
    chosen->load.indices = (plinth_indices)word;
    return word >= 0;
}

bool set_all_tangents(settings *chosen, const char *value) {
    (void)value;
    chosen->load.tangents = PLINTH_TANGENTS_ALL;
    return true;
}

bool set_no_tangents(settings *chosen, const char *value) {
    (void)value;
    chosen->load.tangents = PLINTH_TANGENTS_KEEP;
    return true;
}

bool set_weld(settings *chosen, const char *value) {
    double distance = 0;
    if (!read_number_up_to(value, FLT_MAX, &distance)) {
        return false;
    }
    chosen->load.weld = true;
    chosen->load.weld_distance = (float)distance;
    return true;
}

bool set_simplify(settings *chosen, const char *value) {
    double ratio = 0;
    if (!read_number_up_to(value, 1, &ratio)) {
        return false;
    }
    chosen->load.simplify = (float)ratio;
    return chosen->load.simplify > 0;
}

bool set_lods(settings *chosen, const char *value) {
    return read_whole_number(value, &chosen->load.lod_count);
}

bool set_max_influences(settings *chosen, const char *value) {
    return read_whole_number(value, &chosen->load.max_influences) &&
           chosen->load.max_influences > 0 && chosen->load.max_influences <= 16;
}

bool set_layout(settings *chosen, const char *value) {
    chosen->load.layout = chosen->layout;
    chosen->load.layout_count = parse_layout(value, chosen->layout, &chosen->custom_names);
    chosen->load.custom_names = chosen->custom_names.list;
    return chosen->load.layout_count > 0;
}

bool set_crease(settings *chosen, const char *value) {
    double degrees = 0;
    if (!read_number_up_to(value, 180, &degrees)) {
        return false;
    }
    /* The library takes 0 for its default, and a negative angle for flat faces. */
    chosen->load.crease_angle = (float)degrees > 0 ? (float)degrees : -1;
    return true;
}

bool set_root(settings *chosen, const char *value) {
    chosen->load.root = value;
    return pl_system_kind(value) == PL_FILE_FOLDER;
}

/* As people mean it, 0 is the same as "none". */
static bool read_limit(const char *text, bool is_size, uint64_t *limit) {
    double count = 0;
    const char *unit = strcmp(text, "none") == 0 ? "" : read_number(text, &count);
    double factor = !unit ? 0 : is_size ? unit_size(unit) : *unit == '\0';
    count *= factor;
    if (factor == 0 || count >= 0x1p64 || (count > 0 && count < 1)) {
        return false;
    }
    *limit = count > 0 ? (uint64_t)count : PLINTH_NO_LIMIT;
    return true;
}

bool set_memory_limit(settings *chosen, const char *value) {
    return read_limit(value, true, &chosen->load.memory_limit);
}

bool set_pixel_limit(settings *chosen, const char *value) {
    return read_limit(value, false, &chosen->load.pixel_limit);
}

bool set_depth_limit(settings *chosen, const char *value) {
    return read_limit(value, false, &chosen->load.depth_limit);
}

bool set_instance_limit(settings *chosen, const char *value) {
    return read_limit(value, false, &chosen->load.instance_limit);
}

bool set_inflate_limit(settings *chosen, const char *value) {
    return read_limit(value, true, &chosen->load.inflate_limit);
}

bool set_simd(settings *chosen, const char *value) {
    static const char *const words[] = {[PLINTH_SIMD_BEST] = "best",
                                        [PLINTH_SIMD_NONE] = "none",
                                        [PLINTH_SIMD_AVX2] = "avx2",
                                        NULL};
    int word = find_word(value, words);
    chosen->load.simd = (plinth_simd)word;
    return word >= 0;
}

/* "bc" and "etc2" stand for all the formats that GPUs offer together under that name. */
static uint64_t formats_named(pl_span name) {
    uint64_t formats = pl_span_is(name, "whole-blocks-only") ? PLINTH_WHOLE_BLOCKS_ONLY : 0;
    for (plinth_pixel_format format = PLINTH_PIXELS_RGBA8; plinth_pixel_format_name(format);
         format++) {
        const char *own = plinth_pixel_format_name(format);
        const char *family = own[0] == 'b' ? "bc" : own[0] == 'e' ? "etc2" : own;
        if (pl_span_is(name, own) || pl_span_is(name, family)) {
            formats |= PLINTH_FORMAT_BIT(format);
        }
    }
    return formats;
}

bool set_device_formats(settings *chosen, const char *value) {
    chosen->load.device_formats = 0;
    for (bool goes_on = true; goes_on;) {
        size_t size = strcspn(value, ",");
        uint64_t formats = formats_named((pl_span){value, size});
        if (formats == 0) {
            return false;
        }
        chosen->load.device_formats |= formats;
        goes_on = value[size] == ',';
        value += size + 1;
    }
    return true;
}

bool set_up(settings *chosen, const char *value) {
    int axis = tolower((unsigned char)value[0]) - 'x';
    chosen->load.up = (plinth_axis)(PLINTH_AXIS_X + axis);
    return axis >= 0 && axis < 3 && value[1] == '\0';
}

bool set_scale(settings *chosen, const char *value) {
    double scale = 0;
    if (!read_number_up_to(value, FLT_MAX, &scale)) {
        return false;
    }
    chosen->load.scale = (float)scale;
    return chosen->load.scale > 0;
}

bool set_texture(settings *chosen, const char *value) {
    chosen->load.fallback_texture = value;
    return *value != '\0';
}

bool set_scene(settings *chosen, const char *value) {
    chosen->load.scene = value;
    return *value != '\0';
}

bool set_member(settings *chosen, const char *value) {
    chosen->load.member = value;
    return *value != '\0';
}

/* A USD stage has many sets of variants, so choices of the form SET=NAME add up. */
bool set_variant(settings *chosen, const char *value) {
    const char *earlier = chosen->load.variant;
    if (earlier && strchr(earlier, '=') && strchr(value, '=')) {
        char joined[sizeof chosen->variants];
        int size = snprintf(joined, sizeof joined, "%s,%s", earlier, value);
        chosen->load.variant = memcpy(chosen->variants, joined, sizeof joined);
        return (size_t)size < sizeof joined;
    }
    chosen->load.variant = value;
    return *value != '\0';
}

static bool is_a_side(unsigned long long pixels) {
    return pixels >= 1 && pixels <= INT32_MAX;
}

bool set_size(settings *chosen, const char *value) {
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

/* Reads `count` numbers, which may have signs, with commas between them. */
static bool read_numbers(const char *text, int count, double *numbers) {
    for (int i = 0; i < count; i++) {
        char *rest = NULL;
        numbers[i] = strtod(text, &rest);
        if (rest == text || !(fabs(numbers[i]) <= FLT_MAX) ||
            *rest != (i + 1 < count ? ',' : '\0')) {
            return false;
        }
        text = rest + 1;
    }
    return true;
}

bool set_animation(settings *chosen, const char *value) {
    chosen->animation = value;
    return value[0] != '\0';
}

bool set_time(settings *chosen, const char *value) {
    double seconds = 0;
    chosen->has_time = read_number_up_to(value, FLT_MAX, &seconds);
    chosen->time = chosen->has_time ? (float)seconds : 0;
    return chosen->has_time;
}

bool set_camera(settings *chosen, const char *value) {
    chosen->camera = value;
    return value[0] != '\0';
}

bool set_alpha(settings *chosen, const char *value) {
    static const char *const words[] = {"opaque", "mask", "blend", NULL};
    int word = find_word(value, words);
    chosen->load.alpha = (plinth_alpha_use)(PLINTH_ALPHA_USE_OPAQUE + word);
    return word >= 0;
}

bool set_textures(settings *chosen, const char *value) {
    static const char *const words[] = {"keep", "png", "jpeg", "webp", "ktx2", NULL};
    int word = find_word(value, words);
    chosen->write.textures = (plinth_textures)(PLINTH_TEXTURES_KEEP + word);
    return word >= 0;
}

bool set_max_texture_size(settings *chosen, const char *value) {
    return read_whole_number(value, &chosen->write.max_texture_size) &&
           chosen->write.max_texture_size > 0;
}

/* The library takes 0 for its default, and a negative bound for no error at all. */
static bool read_error_bound(settings *chosen, const char *value, double limit, float *bound) {
    double number = 0;
    bool is_read = read_number_up_to(value, limit, &number);
    *bound = is_read && (float)number > 0 ? (float)number : -1;
    chosen->has_error_bounds = true;
    return is_read;
}

bool set_position_error(settings *chosen, const char *value) {
    return read_error_bound(chosen, value, 1, &chosen->write.position_error);
}

bool set_normal_error(settings *chosen, const char *value) {
    return read_error_bound(chosen, value, 180, &chosen->write.normal_error);
}

bool set_uv_error(settings *chosen, const char *value) {
    return read_error_bound(chosen, value, 1, &chosen->write.uv_error);
}

bool set_color_error(settings *chosen, const char *value) {
    return read_error_bound(chosen, value, 1, &chosen->write.color_error);
}

bool set_weight_error(settings *chosen, const char *value) {
    return read_error_bound(chosen, value, 1, &chosen->write.weight_error);
}

bool set_rotation_error(settings *chosen, const char *value) {
    return read_error_bound(chosen, value, 180, &chosen->write.rotation_error);
}

bool set_clips(settings *chosen, const char *value) {
    chosen->clips[chosen->load.clip_count++] = value;
    return value[0] != '\0';
}

bool set_lights(settings *chosen, const char *value) {
    static const char *const words[] = {"scene", "studio", "none", NULL};
    int word = find_word(value, words);
    chosen->view.lights = (plinth_lights)(PLINTH_LIGHTS_SCENE + word);
    return word >= 0;
}

bool set_pass(settings *chosen, const char *value) {
    static const char *const words[] = {"color", "depth", "normal", "mask", NULL};
    int word = find_word(value, words);
    chosen->pass = (render_pass)word;
    return word >= 0;
}

bool set_eye(settings *chosen, const char *value) {
    chosen->view.has_eye = true;
    return read_numbers(value, 3, chosen->eye);
}

bool set_target(settings *chosen, const char *value) {
    chosen->view.has_target = true;
    return read_numbers(value, 3, chosen->target);
}

bool set_fov(settings *chosen, const char *value) {
    double degrees = 0;
    if (!read_number_up_to(value, 179, &degrees)) {
        return false;
    }
    chosen->view.fov = (float)degrees;
    return degrees >= 0.01;
}

bool set_shading(settings *chosen, const char *value) {
    for (plinth_shading mode = 0; (int)mode < SHADING_COUNT; mode++) {
        if (strcmp(value, shading_name(mode)) == 0) {
            chosen->view.shading = mode;
            return true;
        }
    }
    return false;
}

bool set_background(settings *chosen, const char *value) {
    if (value[0] != '#') {
        static const char *const words[] = {"transparent", "environment", NULL};
        int word = find_word(value, words);
        chosen->view.background = (plinth_background)(PLINTH_BACKGROUND_TRANSPARENT + word);
        return word >= 0;
    }
    unsigned long rgb = strtoul(value + 1, NULL, 16);
    chosen->view.background = PLINTH_BACKGROUND_COLOR;
    for (int i = 0; i < 3; i++) {
        chosen->view.background_color[i] = (uint8_t)(rgb >> (16 - 8 * i));
    }
    return strlen(value) == 7 && strspn(value + 1, "0123456789abcdefABCDEF") == 6;
}

bool set_orbit(settings *chosen, const char *value) {
    double degrees[2];
    if (!read_numbers(value, 2, degrees)) {
        return false;
    }
    chosen->view.has_orbit = true;
    chosen->view.azimuth = (float)fmod(degrees[0], 360);
    chosen->view.elevation = (float)degrees[1];
    return fabs(degrees[1]) <= 90;
}

bool set_environment(settings *chosen, const char *value) {
    chosen->environment = value;
    return *value != '\0';
}

bool set_exposure(settings *chosen, const char *value) {
    double stops = 0;
    if (!read_numbers(value, 1, &stops)) {
        return false;
    }
    chosen->view.has_exposure = true;
    chosen->view.exposure = (float)stops;
    return fabs(stops) <= 64;
}

bool set_device(settings *chosen, const char *value) {
    chosen->device = value;
    return *value != '\0';
}

bool set_turntable(settings *chosen, const char *value) {
    return read_whole_number(value, &chosen->turntable) && chosen->turntable > 0 &&
           chosen->turntable <= MAX_FRAMES;
}

bool set_frames(settings *chosen, const char *value) {
    return read_number_up_to(value, 10000, &chosen->frame_rate) && chosen->frame_rate >= 0.001;
}
