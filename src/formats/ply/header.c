/* Parses the header, and gives each property its role by its name. */
#include "formats/ply/header.h"

#include "text/number.h"

#include <inttypes.h>

/* The place in `spellings` of the list that has the word, or 0. */
static int look_up(const char *const *spellings, size_t count, pl_span word) {
    for (size_t i = 1; i < count; i++) {
        if (pl_span_is_among(word, spellings[i])) {
            return (int)i;
        }
    }
    return 0;
}

static pl_ply_type type_named(pl_span word) {
    static const char *const spellings[] = {
        [PL_PLY_INT8] = "char int8",        [PL_PLY_UINT8] = "uchar uint8 byte",
        [PL_PLY_INT16] = "short int16",     [PL_PLY_UINT16] = "ushort uint16",
        [PL_PLY_INT32] = "int int32",       [PL_PLY_UINT32] = "uint uint32",
        [PL_PLY_INT64] = "long int64",      [PL_PLY_UINT64] = "ulong uint64",
        [PL_PLY_FLOAT32] = "float float32", [PL_PLY_FLOAT64] = "double float64",
        [PL_PLY_FLOAT16] = "half float16",
    };
    return (pl_ply_type)look_up(spellings, PL_COUNT_OF(spellings), word);
}

static pl_ply_kind kind_named(pl_span word) {
    static const char *const spellings[] = {
        [PL_PLY_VERTICES] = "vertex vertices",
        [PL_PLY_FACES] = "face faces polygon",
        [PL_PLY_STRIPS] = "tristrips",
        [PL_PLY_EDGES] = "edge edges",
    };
    return (pl_ply_kind)look_up(spellings, PL_COUNT_OF(spellings), word);
}

static pl_ply_role role_named(pl_span word) {
    static const char *const spellings[] = {
        [PL_PLY_X] = "x",
        [PL_PLY_Y] = "y",
        [PL_PLY_Z] = "z",
        [PL_PLY_NX] = "nx normal_x",
        [PL_PLY_NY] = "ny normal_y",
        [PL_PLY_NZ] = "nz normal_z",
        [PL_PLY_U] = "s u texture_u texture_s tx",
        [PL_PLY_V] = "t v texture_v texture_t ty",
        [PL_PLY_RED] = "red r diffuse_red",
        [PL_PLY_GREEN] = "green g diffuse_green",
        [PL_PLY_BLUE] = "blue b diffuse_blue",
        [PL_PLY_ALPHA] = "alpha a diffuse_alpha",
        [PL_PLY_HARMONIC_RED] = "f_dc_0",
        [PL_PLY_HARMONIC_GREEN] = "f_dc_1",
        [PL_PLY_HARMONIC_BLUE] = "f_dc_2",
        [PL_PLY_PACKED_RGB] = "rgb",
        [PL_PLY_PACKED_RGBA] = "rgba",
        [PL_PLY_TEXTURE] = "texnumber",
        [PL_PLY_FROM] = "vertex1",
        [PL_PLY_TO] = "vertex2",
        [PL_PLY_CORNERS] = "vertex_indices vertex_index",
        [PL_PLY_CORNER_UVS] = "texcoord texcoords",
    };
    return (pl_ply_role)look_up(spellings, PL_COUNT_OF(spellings), word);
}

static bool has_use_for(const pl_ply_element *element, pl_ply_role role, bool is_list) {
    if (is_list != (role >= PL_PLY_CORNERS) || element->types[role]) {
        return false;
    }
    switch (element->kind) {
    case PL_PLY_UNKNOWN: return false;
    case PL_PLY_VERTICES: return role >= PL_PLY_X && role <= PL_PLY_PACKED_RGBA;
    default: return role >= PL_PLY_RED;
    }
}

static bool add_property(pl_load *load, pl_ply_header *header, pl_span line, pl_place place) {
    pl_span rest = line;
    pl_span word = pl_take_word(&rest);
    pl_ply_property property = {0};
    bool is_list = pl_span_is(word, "list");
    if (is_list) {
        property.length_type = type_named(pl_take_word(&rest));
        word = pl_take_word(&rest);
    }
    property.type = type_named(word);
    if (!property.type || (is_list && !property.length_type) || header->elements.count == 0) {
        return pl_fail(load, PLINTH_ERROR_DATA, place, "'property%.*s' %s", PL_SPAN_ARGS(line),
                       header->elements.count ? "has an unknown type" : "belongs to no element");
    }
    pl_ply_element *element = &PL_LAST(&header->elements);
    pl_span name = pl_take_word(&rest);
    pl_ply_role role = role_named(name);
    if (has_use_for(element, role, is_list)) {
        property.role = role;
        element->types[role] = property.type;
    }
    element->least_size += pl_ply_size_of(is_list ? property.length_type : property.type);
    element->has_lists |= is_list;
    const char *copy = pl_scratch_string(load, name);
    return copy && PL_APPEND(load, &element->property_names, copy) &&
           PL_APPEND(load, &element->properties, property);
}

static bool add_element(pl_load *load, pl_ply_header *header, pl_span line, pl_place place) {
    pl_span name = pl_take_word(&line);
    pl_span word = pl_take_word(&line);
    int32_t count;
    if (!pl_parse_integer(word, &count) || count < 0 || count == PL_PLY_MOST_ITEMS) {
        return pl_fail(load, PLINTH_ERROR_DATA, place,
                       "element '%.*s' has '%.*s' for its count, which is not from 0 to %d",
                       PL_SPAN_ARGS(name), PL_SPAN_ARGS(word), PL_PLY_MOST_ITEMS - 1);
    }
    pl_ply_element element = {.name = pl_scratch_string(load, name),
                              .kind = kind_named(name),
                              .count = (uint32_t)count,
                              .header_line = place.line};
    return element.name && PL_APPEND(load, &header->elements, element);
}

static bool read_format(pl_load *load, pl_ply_header *header, pl_span line, pl_place place) {
    pl_span word = pl_take_word(&line);
    header->is_big_endian = pl_span_is(word, "binary_big_endian");
    header->is_binary = header->is_big_endian || pl_span_is(word, "binary_little_endian");
    return header->is_binary || pl_span_is(word, "ascii") ||
           pl_fail(load, PLINTH_ERROR_FORMAT, place,
                   "the format '%.*s' is not ascii, binary_little_endian or binary_big_endian",
                   PL_SPAN_ARGS(word));
}

static bool read_comment(pl_load *load, pl_ply_header *header, pl_span line, pl_place place) {
    if (!pl_span_is(pl_take_word(&line), "TextureFile") || pl_trim(line).size == 0) {
        return true;
    }
    pl_ply_texture texture = {pl_scratch_string(load, pl_trim(line)), place.line};
    return texture.name && PL_APPEND(load, &header->textures, texture);
}

/* Old exporters write remarks with no keyword, so any other line counts as one. */
static bool read_line(pl_load *load, pl_ply_header *header, pl_span line, pl_place place) {
    pl_span word = pl_take_word(&line);
    return pl_span_is(word, "property")  ? add_property(load, header, line, place)
           : pl_span_is(word, "element") ? add_element(load, header, line, place)
           : pl_span_is(word, "format")  ? read_format(load, header, line, place)
                                         : read_comment(load, header, line, place);
}

/* Drops an incomplete group of properties, such as a time called "t" with no "s". */
static void require_together(pl_ply_element *element, pl_ply_role first, pl_ply_role last_needed,
                             pl_ply_role last) {
    bool is_complete = true;
    for (pl_ply_role role = first; role <= last_needed; role++) {
        is_complete &= element->types[role] != PL_PLY_NO_TYPE;
    }
    for (size_t i = 0; !is_complete && i < element->properties.count; i++) {
        pl_ply_role *role = &element->properties.items[i].role;
        if (*role >= first && *role <= last) {
            element->types[*role] = PL_PLY_NO_TYPE;
            *role = PL_PLY_UNUSED;
        }
    }
}

/* Where there are no plain colours, another kind serves. */
static void find_other_colors(pl_ply_element *element) {
    pl_ply_type *types = element->types;
    pl_ply_role packed = types[PL_PLY_PACKED_RGBA] ? PL_PLY_PACKED_RGBA : PL_PLY_PACKED_RGB;
    if (!types[PL_PLY_RED] && pl_ply_size_of(types[packed]) == 4) {
        element->packed = packed;
        types[PL_PLY_RED] = types[PL_PLY_GREEN] = types[PL_PLY_BLUE] = PL_PLY_UINT8;
        types[PL_PLY_ALPHA] = packed == PL_PLY_PACKED_RGBA ? PL_PLY_UINT8 : PL_PLY_NO_TYPE;
    }
    element->has_harmonics = !types[PL_PLY_RED] && types[PL_PLY_HARMONIC_RED];
    for (size_t i = 0; element->has_harmonics && i < element->properties.count; i++) {
        pl_ply_property *property = &element->properties.items[i];
        if (property->role >= PL_PLY_HARMONIC_RED && property->role <= PL_PLY_HARMONIC_BLUE) {
            property->role -= PL_PLY_HARMONIC_RED - PL_PLY_RED;
            types[property->role] = property->type;
        }
    }
}

static bool settle_element(pl_load *load, pl_ply_header *header, pl_ply_element *element) {
    require_together(element, PL_PLY_NX, PL_PLY_NZ, PL_PLY_NZ);
    require_together(element, PL_PLY_U, PL_PLY_V, PL_PLY_V);
    require_together(element, PL_PLY_RED, PL_PLY_BLUE, PL_PLY_ALPHA);
    require_together(element, PL_PLY_HARMONIC_RED, PL_PLY_HARMONIC_BLUE, PL_PLY_HARMONIC_BLUE);
    require_together(element, PL_PLY_FROM, PL_PLY_TO, PL_PLY_TO);
    find_other_colors(element);
    const pl_ply_type *types = element->types;
    pl_place place = pl_model_line(load, element->header_line);
    if (element->kind == PL_PLY_VERTICES && !header->vertices) {
        header->vertices = element;
        return (types[PL_PLY_X] && types[PL_PLY_Y]) ||
               pl_fail(load, PLINTH_ERROR_DATA, place, "element '%s' has no properties x and y",
                       element->name);
    }
    if (types[PL_PLY_CORNERS] || types[PL_PLY_FROM]) {
        return true;
    }
    if (element->kind == PL_PLY_FACES || element->kind == PL_PLY_STRIPS) {
        return pl_fail(load, PLINTH_ERROR_DATA, place,
                       "element '%s' has no list called vertex_indices", element->name);
    }
    element->kind = PL_PLY_UNKNOWN;
    return pl_warn(load, "unknown-element", place,
                   "element '%.40s' is not supported; it is skipped", element->name);
}

static bool settle_elements(pl_stream *stream, pl_ply_header *header) {
    pl_load *load = stream->load;
    uint64_t left = pl_stream_left(stream);
    for (size_t i = 0; i < header->elements.count; i++) {
        pl_ply_element *element = &header->elements.items[i];
        if (element->count == 0) {
            continue;
        }
        uint64_t size = header->is_binary ? element->least_size : element->properties.count;
        if (size > left / element->count) {
            return pl_fail(load, PLINTH_ERROR_DATA, pl_model_line(load, element->header_line),
                           "element '%.40s' counts %" PRIu32 " records, more than %" PRIu64
                           " bytes can hold; the file is cut off, or the count is wrong",
                           element->name, element->count, left);
        }
        left -= size * element->count;
        if (!settle_element(load, header, element)) {
            return false;
        }
    }
    return header->vertices || pl_fail(load, PLINTH_ERROR_EMPTY, pl_whole_model(load),
                                       "there is no geometry: no vertices");
}

static bool is_at(pl_stream *stream, const char *text) {
    return pl_stream_has(stream, strlen(text)) && memcmp(stream->at, text, strlen(text)) == 0;
}

bool pl_ply_read_header(pl_stream *stream, pl_ply_header *header) {
    pl_load *load = stream->load;
    if (!pl_span_is(pl_stream_word(stream), "ply")) {
        return pl_fail(load, PLINTH_ERROR_FORMAT, pl_model_line(load, 1),
                       "this is not a PLY file: it doesn't begin with 'ply' in ASCII");
    }
    pl_stream_line(stream);
    /* Binary data may begin with the byte LF, so it matters whether lines end in CR alone. */
    bool has_bare_returns = is_at(stream, "\r") && !is_at(stream, "\r\n");
    while (pl_stream_find_word(stream)) {
        pl_span line = pl_stream_line(stream);
        if (pl_span_is(pl_trim(line), "end_header")) {
            if (header->is_binary && pl_stream_has(stream, 1)) {
                size_t ending = !has_bare_returns && is_at(stream, "\r\n") ? 2 : 1;
                stream->at += ending;
            }
            return settle_elements(stream, header);
        }
        if (!read_line(load, header, line, pl_model_line(load, stream->line))) {
            return false;
        }
    }
    return pl_fail(load, PLINTH_ERROR_DATA, pl_model_line(load, stream->line),
                   "the header has no 'end_header'; the file may be cut off");
}
