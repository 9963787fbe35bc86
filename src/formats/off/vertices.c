/* Reads the vertices. Each is its coordinates and then, as the keyword says, a normal, a colour and
 * a uv. A colour has one, three or four numbers, so the length of the line tells which. */
#include "formats/off/model.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>

/* A normal, a colour and a uv. */
#define MOST_VALUES 9

static size_t count_coordinates(const pl_off_model *model) {
    return (size_t)model->dimension + model->keyword.is_homogeneous;
}

/* Of a vertex that has no colour. */
static size_t least_width(const pl_off_model *model) {
    return count_coordinates(model) + 3 * (size_t)model->keyword.has_normals +
           2 * (size_t)model->keyword.has_uvs;
}

/* Some programs write colours under a plain keyword; see colors.c. */
static bool is_usual(const pl_off_model *model, size_t spare_count) {
    return spare_count == 0 ||
           (pl_off_is_color(spare_count) &&
            (model->keyword.has_colors || (spare_count > 1 && !model->keyword.has_uvs)));
}

static bool is_unit(const float vector[3]) {
    return fabsf(vector[0] * vector[0] + vector[1] * vector[1] + vector[2] * vector[2] - 1) < 0.01F;
}

static bool are_bytes(const float *values, size_t count) {
    while (count > 0 && *values >= 0 && *values <= 255 && *values == floorf(*values)) {
        values++, count--;
    }
    return count == 0;
}

/* MeshLab's library writes a colour's four bytes before the normal: "200 100 20 255 0 0 1". */
static bool has_color_first(const float values[7]) {
    return values[3] > 1 && !is_unit(values) && are_bytes(values, 4) &&
           (is_unit(values + 4) || !are_bytes(values + 4, 3));
}

/* `values` follow the coordinates. */
static bool set_values(pl_off_model *model, size_t vertex, const float *values,
                       size_t color_count) {
    pl_channel *channels = model->source->channels;
    float in_order[MOST_VALUES];
    if (model->keyword.has_normals && color_count == 4 && has_color_first(values)) {
        memcpy(in_order, values + 4, 3 * sizeof *values);
        memcpy(in_order + 3, values, 4 * sizeof *values);
        memcpy(in_order + 7, values + 7, 2 * sizeof *values * model->keyword.has_uvs);
        values = in_order;
    }
    if (model->keyword.has_normals) {
        memcpy(channels[PL_NORMALS].values + 3 * vertex, values, 3 * sizeof *values);
        values += 3;
    }
    if (model->keyword.has_uvs) {
        memcpy(channels[PL_UVS].values + 2 * vertex, values + color_count, 2 * sizeof *values);
    }
    return color_count == 0 ||
           pl_off_set_color(model->load, &model->vertex_colors, vertex, values, color_count, false);
}

static size_t take_vertices(pl_off_model *model, pl_off_rows rows) {
    const float *row = rows.numbers;
    float *positions = model->source->channels[PL_POSITIONS].values + 3 * (size_t)model->index;
    size_t least = least_width(model);
    if (rows.width < least || !is_usual(model, rows.width - least) || model->is_free_format) {
        return 0;
    }
    if (rows.width == 3) {
        memcpy(positions, row, rows.count * 3 * sizeof *row);
        return rows.count;
    }
    for (size_t i = 0; i < rows.count; i++, row += rows.width) {
        memcpy(positions + 3 * i, row, 3 * sizeof *row);
        if (!set_values(model, model->index + i, row + 3, rows.width - least)) {
            return i;
        }
    }
    return rows.count;
}

/* A vertex may take several lines, but one that then ends within a line has lost step. */
static bool read_numbers(pl_off_model *model) {
    size_t least = least_width(model), whole = least + 4 * (size_t)model->keyword.has_colors;
    if (model->is_binary) {
        return pl_off_read_words(model, PL_OFF_FLOATS, whole);
    }
    size_t line_count = 0;
    for (; model->numbers.count < (model->is_free_format ? whole : least); line_count++) {
        if (!pl_off_read_line(model, PL_OFF_FLOATS, model->is_free_format ? whole : SIZE_MAX)) {
            return false;
        }
    }
    size_t count = model->numbers.count;
    return line_count == 1 || count == least || count == whole ||
           pl_fail(model->load, PLINTH_ERROR_DATA, model->place,
                   "vertex %" PRIu32 " has fewer values than the keyword asks for", model->index);
}

static float narrowed(double value) {
    return fabs(value) <= FLT_MAX ? (float)value : NAN;
}

static bool read_vertex(pl_off_model *model) {
    if (!read_numbers(model)) {
        return false;
    }
    const double *numbers = model->numbers.items;
    float *position = model->source->channels[PL_POSITIONS].values + 3 * (size_t)model->index;
    double divisor = model->keyword.is_homogeneous ? numbers[model->dimension] : 1;
    for (size_t axis = 0; axis < 3; axis++) {
        double value = axis >= model->dimension ? 0 : divisor != 0 ? numbers[axis] / divisor : NAN;
        position[axis] = narrowed(model->origin ? value - model->origin[axis] : value);
    }
    if (model->origin) {
        return true;
    }
    size_t first = count_coordinates(model),
           spare_count = model->numbers.count - least_width(model);
    float values[MOST_VALUES] = {0};
    for (size_t i = 0; i < PL_MIN(model->numbers.count - first, MOST_VALUES); i++) {
        values[i] = narrowed(numbers[first + i]);
    }
    if (is_usual(model, spare_count)) {
        return set_values(model, model->index, values, spare_count);
    }
    return set_values(model, model->index, values,
                      model->keyword.has_colors && spare_count > 4 ? 4 : 0) &&
           pl_warn(model->load, "extra-values", model->place,
                   "a vertex has more values than the keyword asks for; they are skipped");
}

/* Line breaks need not fall between vertices. They don't if the first line holds several whole
 * vertices, and is not one with a colour or a normal that the keyword fails to mention. */
static bool detect_free_format(pl_off_model *model) {
    pl_stream *stream = &model->stream;
    uint64_t offset = pl_stream_offset(stream), line = stream->line;
    size_t whole = least_width(model) + 4 * (size_t)model->keyword.has_colors;
    size_t longest = count_coordinates(model) + MOST_VALUES;
    pl_off_begin_record(model);
    if (!pl_off_read_line(model, PL_OFF_FLOATS, PL_MAX(longest + 1, 4 * whole))) {
        return false;
    }
    size_t count = model->numbers.count;
    model->is_free_format = count > longest || (count >= 3 * whole && count % whole == 0);
    pl_stream_seek(stream, offset);
    stream->line = line;
    return true;
}

static bool add_channel(pl_off_model *model, pl_channel_id id) {
    pl_channel *channel = &model->source->channels[id];
    channel->count = model->vertex_count;
    channel->values =
        pl_allocate(model->load, channel->count, pl_channel_width(id) * sizeof(float));
    return channel->values != NULL;
}

bool pl_off_read_vertices(pl_off_model *model) {
    model->kind = "vertex";
    model->index = 0;
    model->count = model->vertex_count;
    if (model->origin) {
        return pl_off_read_records(model, PL_OFF_FLOATS, NULL, read_vertex);
    }
    bool is_plain = model->dimension == 3 && !model->keyword.is_homogeneous;
    return add_channel(model, PL_POSITIONS) &&
           (!model->keyword.has_normals || add_channel(model, PL_NORMALS)) &&
           (!model->keyword.has_uvs || add_channel(model, PL_UVS)) &&
           (model->is_binary || detect_free_format(model)) &&
           pl_off_read_records(model, PL_OFF_FLOATS, is_plain ? take_vertices : NULL, read_vertex);
}
