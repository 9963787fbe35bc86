/* Reads the slicers' settings, filament colours and painted triangles. */
#include "formats/3mf/slicer.h"

#include "formats/3mf/properties.h"
#include "text/words.h"

#define MOST_FILAMENTS 64

/* ---- Settings ------------------------------------------------------------------------------ */

const pl_xml_element *pl_3mf_settings_of(const pl_3mf_package *package, uint32_t object_id) {
    const pl_3mf_model *settings = package->slicer_settings;
    return settings ? pl_3mf_resource(settings, object_id | PL_3MF_OBJECT) : NULL;
}

const char *pl_3mf_setting(const pl_xml_element *settings, const char *key) {
    PL_XML_EACH(metadata, settings, "metadata") {
        const char *stated = pl_xml_attribute(metadata, "key");
        if (stated && strcmp(stated, key) == 0) {
            return pl_xml_attribute(metadata, "value");
        }
    }
    return NULL;
}

bool pl_3mf_is_aid(const pl_xml_element *settings) {
    const char *kind = pl_xml_attribute(settings, "subtype");
    kind = kind ? kind : pl_3mf_setting(settings, "volume_type");
    return kind && pl_span_is_among(pl_span_of(kind),
                                    "modifier_part negative_part support_blocker support_enforcer "
                                    "parametermodifier negativevolume supportblocker "
                                    "supportenforcer");
}

bool pl_3mf_is_cura_aid(const pl_xml_element *object) {
    PL_XML_EACH(metadata, pl_xml_child(object, "metadatagroup"), "metadata") {
        const char *name = pl_xml_attribute(metadata, "name");
        if (name && pl_span_is(pl_trim(metadata->text), "true") &&
            pl_span_is_among(pl_xml_local_name(pl_span_of(name)),
                             "anti_overhang_mesh cutting_mesh infill_mesh")) {
            return true;
        }
    }
    return false;
}

uint32_t pl_3mf_extruder_of(const pl_3mf_package *package, const pl_xml_element *settings,
                            uint32_t inherited) {
    uint32_t extruder = pl_3mf_index(pl_3mf_setting(settings, "extruder"));
    return extruder > 0 && extruder <= package->filaments.count ? extruder : inherited;
}

/* ---- Filaments ----------------------------------------------------------------------------- */

/* Sets the colours that a list states, such as ["#00AE42", "#FFFFFF"] or #FF8000;"";#DB5182. */
static bool read_color_list(pl_3mf_package *package, pl_span text, const char *key, char end) {
    text = pl_xml_skip_past(text, key);
    const char *stop = text.size > 0 ? memchr(text.start, end, text.size) : NULL;
    size_t index = 0;
    for (const char *at = text.start; stop && at < stop && index < MOST_FILAMENTS; at++) {
        index += *at == ',' || *at == ';';
        uint32_t color;
        if (*at != '#' || stop - at < 7 || !pl_3mf_parse_color((pl_span){at, 7}, &color)) {
            continue;
        }
        while (package->filaments.count <= index) {
            if (!PL_APPEND(package->load, &package->filaments, (pl_3mf_filament){color, NULL})) {
                return false;
            }
        }
        package->filaments.items[index].color = color;
    }
    return true;
}

/* Bambu's file is JSON, and Prusa's has a comment for each setting. In that, an extruder's colour
 * goes before its filament's. */
static bool read_filaments(pl_3mf_package *package, const char *path) {
    const pl_found *found = pl_3mf_find(package, path, false);
    pl_file file;
    if (!found || !pl_3mf_open(package, found, &file)) {
        return !pl_failed(package->load);
    }
    pl_span text = {file.bytes, (size_t)file.size};
    bool is_read = read_color_list(package, text, "\"filament_colour\"", ']') &&
                   read_color_list(package, text, "; filament_colour =", '\n') &&
                   read_color_list(package, text, "; extruder_colour =", '\n');
    pl_file_close(package->load, &file);
    return is_read;
}

bool pl_3mf_read_slicer(pl_3mf_package *package) {
    static const char *const paths[][2] = {
        {"Metadata/model_settings.config", "Metadata/project_settings.config"},
        {"Metadata/Slic3r_PE_model.config", "Metadata/Slic3r_PE.config"}};
    for (size_t i = 0; i < PL_COUNT_OF(paths); i++) {
        const pl_found *found = pl_3mf_find(package, paths[i][0], false);
        if (found) {
            package->slicer_settings = pl_3mf_parse(package, found, true);
            return package->slicer_settings && read_filaments(package, paths[i][1]);
        }
    }
    return !pl_failed(package->load);
}

/* ---- Paint --------------------------------------------------------------------------------- */

/* A triangle's paint is a tree of ever smaller triangles, as hexadecimal digits from the last to
 * the first. A digit's low two bits count the sides that are halved. With none, its high two bits
 * are the extruder, and 3 there says to add the digits that follow: "4" is 1, "8" is 2, "0C" is 3.
 * Otherwise the pieces follow, one more than those sides. */
typedef struct painting {
    pl_span digits;
    float areas[MOST_FILAMENTS + 1];
} painting;

static uint32_t take_digit(painting *paint) {
    int digit =
        paint->digits.size > 0 ? pl_hex_digit(paint->digits.start[--paint->digits.size]) : 0;
    return (uint32_t)PL_MAX(digit, 0);
}

/* With two sides halved, the first piece is half of the triangle. */
static void add_piece(painting *paint, float area, size_t depth) { /* NOLINT(misc-no-recursion) */
    enum {
        DEEPEST = 32
    };
    uint32_t digit = take_digit(paint);
    uint32_t sides = depth < DEEPEST ? digit & 3 : 0;
    for (uint32_t i = 0; sides > 0 && i <= sides; i++) {
        add_piece(paint, area / (sides == 1 || (sides == 2 && i == 0) ? 2.0F : 4.0F), depth + 1);
    }
    if (sides == 0) {
        uint32_t extruder = digit >> 2;
        for (uint32_t more = extruder == 3 ? 15 : 0; more == 15; extruder += more) {
            more = take_digit(paint);
        }
        paint->areas[extruder <= MOST_FILAMENTS ? extruder : 0] += area;
    }
}

uint32_t pl_3mf_painted_extruder(pl_span paint, bool *is_split) {
    painting whole = {.digits = paint};
    add_piece(&whole, 1, 0);
    uint32_t most = 0;
    for (uint32_t i = 1; i <= MOST_FILAMENTS; i++) {
        most = whole.areas[i] > whole.areas[most] ? i : most;
    }
    *is_split = whole.areas[most] < 1;
    return most;
}
