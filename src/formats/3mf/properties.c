/* Reads a property group into a list that triangles index. */
#include "formats/3mf/properties.h"

#include "base/color.h"
#include "base/limits.h"
#include "text/number.h"
#include "text/words.h"
#include "text/xml/rows.h"

/* ---- Colours ------------------------------------------------------------------------------- */

bool pl_3mf_parse_color(pl_span text, uint32_t *color) {
    if ((text.size != 7 && text.size != 9) || text.start[0] != '#') {
        return false;
    }
    uint32_t value = 0;
    for (size_t i = 1; i < 9; i++) {
        int digit = i < text.size ? pl_hex_digit(text.start[i]) : 15;
        if (digit < 0) {
            return false;
        }
        value = value << 4 | (uint32_t)digit;
    }
    *color = value;
    return true;
}

void pl_3mf_linear_color(uint32_t color, float linear[4]) {
    for (uint32_t i = 0; i < 3; i++) {
        linear[i] = (float)pl_linear_from_srgb((color >> (24 - 8 * i) & 255) / 255.0);
    }
    linear[3] = (float)(color & 255) / 255;
}

/* Alpha only counts between layers, so a vertex never has any. */
bool pl_3mf_add_color(pl_3mf_package *package, const float color[4], uint32_t *index) {
    *index = (uint32_t)(package->colors.count / 4);
    if (!PL_RESERVE(package->load, &package->colors, 4)) {
        return false;
    }
    float *added = package->colors.items + package->colors.count;
    memcpy(added, color, 3 * sizeof *color);
    added[3] = 1;
    package->colors.count += 4;
    return true;
}

void pl_3mf_color_of(const pl_3mf_package *package, const pl_3mf_group *group, uint32_t index,
                     float color[4]) {
    if (group->kind == PL_3MF_MATERIALS) {
        memcpy(color, group->bases.items[index].color, 4 * sizeof *color);
    } else {
        memcpy(color, package->colors.items + 4 * (size_t)group->properties.items[index].color,
               3 * sizeof *color);
        color[3] = (float)group->alphas.items[index] / 255;
    }
}

/* ---- Groups -------------------------------------------------------------------------------- */

static const pl_3mf_property plain = {NULL, PL_NONE, PL_NONE};

static bool warn_of_value(pl_load *load, pl_3mf_model *model, size_t offset, const char *what) {
    return pl_warn(load, "bad-property", pl_xml_place_at(&model->xml, offset), "%s", what);
}

static bool read_color(pl_load *load, pl_3mf_model *model, size_t offset, pl_span text,
                       uint32_t *color) {
    *color = UINT32_MAX;
    return pl_3mf_parse_color(text, color) ||
           warn_of_value(load, model, offset, "a colour is not like #RRGGBB, so it is white");
}

static bool end_rows(pl_load *load, pl_3mf_model *model, const pl_xml_rows *rows) {
    return !rows->is_faulty ||
           pl_fail(load, PLINTH_ERROR_DATA, pl_xml_place_at(&model->xml, rows->offset),
                   "the XML is faulty");
}

static bool read_colors(pl_3mf_package *package, pl_3mf_model *model, pl_3mf_group *group) {
    static const char *const name = "color";
    pl_load *load = package->load;
    pl_xml_rows rows = pl_xml_rows_of(&model->xml, group->element, name);
    float linear[256];
    for (size_t i = 0; i < PL_COUNT_OF(linear); i++) {
        linear[i] = -1; /* not yet worked out */
    }
    for (pl_span text; pl_xml_next_row(&rows, &name, 1, &text);) {
        uint32_t stated;
        float color[4];
        bool is_read = read_color(load, model, rows.offset, text, &stated);
        for (uint32_t i = 0; i < 3; i++) {
            uint32_t byte = stated >> (24 - 8 * i) & 255;
            linear[byte] =
                linear[byte] < 0 ? (float)pl_linear_from_srgb(byte / 255.0) : linear[byte];
            color[i] = linear[byte];
        }
        pl_3mf_property property = plain;
        if (!is_read || !pl_3mf_add_color(package, color, &property.color) ||
            !PL_APPEND(load, &group->properties, property) ||
            !PL_APPEND(load, &group->alphas, (uint8_t)stated)) {
            return false;
        }
    }
    return end_rows(load, model, &rows);
}

static bool read_coordinates(pl_3mf_package *package, pl_3mf_model *model, pl_3mf_group *group) {
    static const char *const names[] = {"u", "v"};
    pl_load *load = package->load;
    group->texture =
        pl_3mf_resource(model, pl_3mf_index(pl_xml_attribute(group->element, "texid")));
    if (!group->texture || strcmp(group->texture->name, "texture2d") != 0) {
        group->texture = NULL;
        return true;
    }
    pl_xml_rows rows = pl_xml_rows_of(&model->xml, group->element, "tex2coord");
    for (pl_span values[2]; pl_xml_next_row(&rows, names, 2, values);) {
        float u = 0;
        float v = 0;
        bool is_uv = values[0].start && values[1].start && pl_parse_float(values[0], &u) &&
                     pl_parse_float(values[1], &v);
        pl_3mf_property property = {NULL, PL_NONE, (uint32_t)(package->uvs.count / 2)};
        if ((!is_uv && !warn_of_value(load, model, rows.offset, "a uv is no number, so it is 0")) ||
            !PL_APPEND(load, &package->uvs, is_uv ? u : 0) ||
            !PL_APPEND(load, &package->uvs, is_uv ? 1 - v : 1) ||
            !PL_APPEND(load, &group->properties, property)) {
            return false;
        }
    }
    return end_rows(load, model, &rows);
}

/* The display properties of a group's first material. The others' follow it. */
static const pl_xml_element *first_display(const pl_3mf_model *model, const pl_3mf_group *group) {
    const pl_xml_element *list = pl_3mf_resource(
        model, pl_3mf_index(pl_xml_attribute(group->element, "displaypropertiesid")));
    return list ? list->first_child : NULL;
}

static bool add_base(pl_load *load, pl_3mf_group *group, pl_3mf_base base) {
    return PL_APPEND(load, &group->bases, base) && PL_APPEND(load, &group->properties, plain);
}

static bool read_bases(pl_load *load, pl_3mf_model *model, pl_3mf_group *group) {
    const pl_xml_element *display = first_display(model, group);
    PL_XML_EACH(element, group->element, "base") {
        const char *text = pl_xml_attribute(element, "displaycolor");
        pl_3mf_base base = {.name = pl_xml_attribute(element, "name"), .display = display};
        uint32_t color;
        bool is_read =
            read_color(load, model, element->offset, pl_trim(pl_span_of(text ? text : "")), &color);
        pl_3mf_linear_color(color, base.color);
        if (!is_read || !add_base(load, group, base)) {
            return false;
        }
        display = pl_xml_next(display);
    }
    return true;
}

/* If no constituent has a share, all have the same. */
static void mix_bases(const pl_3mf_group *bases, pl_span indices, pl_span shares, float color[4]) {
    float sums[2][5] = {{0}}; /* by the shares and evenly: the colour, and then the weight */
    for (pl_span word; (word = pl_take_word(&indices)).size > 0;) {
        uint32_t index = pl_3mf_index_of(word);
        float share = 0;
        share = pl_parse_float(pl_take_word(&shares), &share) ? PL_MIN(PL_MAX(share, 0), 1) : 0;
        for (size_t i = 0; index < bases->bases.count && i < 5; i++) {
            float value = i < 4 ? bases->bases.items[index].color[i] : 1;
            sums[0][i] += share * value;
            sums[1][i] += value;
        }
    }
    const float *sum = sums[sums[0][4] > 0 ? 0 : 1];
    for (size_t i = 0; i < 4; i++) {
        color[i] = sum[4] > 0 ? PL_MIN(sum[i] / sum[4], 1) : 1;
    }
}

/* Makes the group's record, with no properties yet. */
static pl_3mf_group *new_group(pl_load *load, pl_xml_element *element, pl_3mf_group_kind kind) {
    pl_3mf_group *group = element->user = pl_scratch_record(load, 1, sizeof *group);
    if (group) {
        *group = (pl_3mf_group){.kind = kind, .element = element};
    }
    return group;
}

static bool read_composites(pl_load *load, pl_3mf_model *model, pl_3mf_group *group) {
    const char *indices = pl_xml_attribute(group->element, "matindices");
    pl_xml_element *named =
        pl_3mf_resource(model, pl_3mf_index(pl_xml_attribute(group->element, "matid")));
    if (!indices || !named || strcmp(named->name, "basematerials") != 0) {
        return true;
    }
    if (!named->user &&
        !(new_group(load, named, PL_3MF_MATERIALS) && read_bases(load, model, named->user))) {
        return false;
    }
    const pl_xml_element *display = first_display(model, group);
    pl_span constituents = pl_span_of(indices);
    PL_XML_EACH(element, group->element, "composite") {
        const char *shares = pl_xml_attribute(element, "values");
        pl_3mf_base base = {.name = "composite", .display = display};
        mix_bases(named->user, constituents, pl_span_of(shares ? shares : ""), base.color);
        if (!pl_count_effort(load, 4 * (uint64_t)constituents.size) ||
            !add_base(load, group, base)) {
            return false;
        }
        display = pl_xml_next(display);
    }
    return true;
}

pl_3mf_group *pl_3mf_layer_group(pl_3mf_package *package, pl_3mf_model *model, uint32_t id) {
    pl_load *load = package->load;
    pl_xml_element *element = pl_3mf_resource(model, id);
    pl_span name = pl_span_of(element ? element->name : "");
    bool has_materials = pl_span_is_among(name, "basematerials compositematerials");
    pl_3mf_group_kind kind = has_materials                        ? PL_3MF_MATERIALS
                             : pl_span_is(name, "colorgroup")     ? PL_3MF_COLORS
                             : pl_span_is(name, "texture2dgroup") ? PL_3MF_TEXTURE_COORDINATES
                                                                  : PL_3MF_NO_GROUP;
    if (!element || kind == PL_3MF_NO_GROUP) {
        return package->no_group = package->no_group
                                       ? package->no_group
                                       : pl_scratch_record(load, 1, sizeof(pl_3mf_group));
    }
    if (element->user) {
        return element->user;
    }
    pl_3mf_group *group = new_group(load, element, kind);
    bool is_read =
        group && (kind == PL_3MF_COLORS               ? read_colors(package, model, group)
                  : !has_materials                    ? read_coordinates(package, model, group)
                  : pl_span_is(name, "basematerials") ? read_bases(load, model, group)
                                                      : read_composites(load, model, group));
    return is_read ? group : NULL;
}

static pl_3mf_group *group_with_id(pl_3mf_package *package, pl_3mf_model *model, uint32_t id) {
    pl_xml_element *element = pl_3mf_resource(model, id);
    if (!element || strcmp(element->name, "multiproperties") != 0) {
        return pl_3mf_layer_group(package, model, id);
    }
    if (element->user) {
        return element->user;
    }
    pl_3mf_group *group = new_group(package->load, element, PL_3MF_MULTIPROPERTIES);
    return group && pl_3mf_read_multiproperties(package, model, group) ? group : NULL;
}

bool pl_3mf_look_up(pl_3mf_package *package, pl_3mf_model *model, uint32_t group_id, uint32_t index,
                    pl_3mf_property *property) {
    if (!model->last_group || model->last_group_id != group_id) {
        model->last_group = group_with_id(package, model, group_id);
        model->last_group_id = group_id;
    }
    pl_3mf_group *group = model->last_group;
    if (!group || index >= group->properties.count) {
        return group && pl_warn(package->load, "bad-property", (pl_place){.file = model->xml.path},
                                "a triangle or an object names a colour or material that group %lu "
                                "lacks, so it has none",
                                (unsigned long)group_id);
    }
    pl_3mf_property *found = &group->properties.items[index];
    if (!found->material) {
        found->material = group->kind == PL_3MF_MATERIALS
                              ? pl_3mf_base_material(package, &group->bases.items[index])
                          : group->texture
                              ? pl_3mf_textured_material(package, model, group->texture, NULL)
                              : pl_3mf_white_material(package);
    }
    *property = *found;
    return found->material != NULL;
}
