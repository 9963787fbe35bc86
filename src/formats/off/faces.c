/* Reads the faces. Each is its count of corners, their vertices, and perhaps a colour. One with a
 * single corner is a point, and one with two is a line. */
#include "formats/off/model.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>

bool pl_off_add_run(pl_off_model *model, uint32_t face_size, uint32_t face_count) {
    plinth_topology topology = face_size > 2    ? PLINTH_TRIANGLES
                               : face_size == 2 ? PLINTH_LINES
                                                : PLINTH_POINTS;
    if (model->parts[topology] == 0) {
        model->parts[topology] =
            pl_add_part(model->builder, model->source, model->mesh, model->material, topology) + 1;
    }
    pl_run run = {
        .face_count = face_count, .face_size = face_size, .part = model->parts[topology] - 1};
    model->kept_face_count += face_count;
    return run.part != PL_NONE && pl_add_run(model->load, model->source, run);
}

/* Copies the corners of the first few rows, which have `size` of them, all in range. */
PL_SPECIALIZED size_t copy_corners(pl_off_model *model, pl_off_rows rows, uint32_t size) {
    const uint32_t *row = rows.numbers, vertex_count = model->vertex_count;
    uint32_t *out = model->corners.items + model->corners.count;
    size_t count = 0;
    for (; count < rows.count && row[0] == size; count++, row += rows.width, out += size) {
        uint32_t highest = 0;
        for (size_t i = 0; i < size; i++) {
            out[i] = row[1 + i];
            highest = PL_MAX(highest, row[1 + i]);
        }
        if (highest >= vertex_count) {
            break;
        }
    }
    model->corners.count += count * size;
    return count;
}

static size_t take_faces(pl_off_model *model, pl_off_rows rows) {
    const int32_t *row = rows.numbers;
    uint32_t size = (uint32_t)row[0];
    size_t color_count = rows.width - 1 - size;
    if (size == 0 || size >= rows.width || (color_count > 0 && !pl_off_is_color(color_count)) ||
        model->corners.count + rows.count * size > PL_OFF_MOST_ITEMS ||
        !PL_RESERVE(model->load, &model->corners, rows.count * size)) {
        return 0;
    }
    size_t count = size == 3 ? copy_corners(model, rows, 3) : copy_corners(model, rows, size);
    for (size_t i = 0; color_count > 0 && i < count; i++, row += rows.width) {
        float color[4];
        for (size_t c = 0; c < color_count; c++) {
            color[c] = (float)row[1 + size + c];
        }
        if (!pl_off_set_color(model->load, &model->face_colors, model->kept_face_count + i, color,
                              color_count, false)) {
            return 0;
        }
    }
    return count > 0 && pl_off_add_run(model, size, (uint32_t)count) ? count : 0;
}

/* Binary faces count the numbers of their colour. OpenMesh writes triangles without that count. */
static bool read_binary_face(pl_off_model *model) {
    bool is_bare = pl_stream_left(&model->stream) == 16 * (uint64_t)(model->count - model->index);
    if (!pl_off_read_words(model, PL_OFF_INTEGERS, 1)) {
        return false;
    }
    is_bare &= model->numbers.items[0] == 3;
    model->has_fraction = true;
    return pl_off_read_words(model, PL_OFF_INTEGERS,
                             (uint64_t)model->numbers.items[0] + !is_bare) &&
           (is_bare || pl_off_read_words(model, PL_OFF_FLOATS,
                                         (uint64_t)model->numbers.items[--model->numbers.count]));
}

static bool read_text_face(pl_off_model *model) {
    do {
        if (!pl_off_read_line(model, PL_OFF_INTEGERS, SIZE_MAX)) {
            return false;
        }
        double size = model->numbers.items[0];
        if (!(size >= 0) || size != floor(size)) {
            return pl_fail(model->load, PLINTH_ERROR_DATA, model->place,
                           "face %" PRIu32 " doesn't start with a count of corners; the count of "
                           "vertices may be wrong",
                           model->index);
        }
    } while ((double)model->numbers.count <= model->numbers.items[0]);
    return true;
}

static bool add_corners(pl_off_model *model, const double *indices, size_t count) {
    if (model->corners.count + count > PL_OFF_MOST_ITEMS) {
        return pl_fail(model->load, PLINTH_ERROR_LIMIT, model->place,
                       "the faces have more than %d corners; split the model", PL_OFF_MOST_ITEMS);
    }
    for (const double *index = indices; index < indices + count; index++) {
        if (!(*index >= 0 && *index < model->vertex_count) || *index != (uint32_t)*index) {
            return pl_fail(model->load, PLINTH_ERROR_DATA, model->place,
                           "face %" PRIu32 " has vertex index %.10g, which is out of range: the "
                           "file has %" PRIu32 " vertices, counted from 0",
                           model->index, *index, model->vertex_count);
        }
        if (!PL_APPEND(model->load, &model->corners, (uint32_t)*index)) {
            return false;
        }
    }
    return true;
}

static bool read_face(pl_off_model *model) {
    if (!(model->is_binary ? read_binary_face(model) : read_text_face(model))) {
        return false;
    }
    const double *numbers = model->numbers.items;
    size_t size = (size_t)numbers[0], spare_count = model->numbers.count - 1 - size;
    if (size == 0) {
        /* Zeros read as such faces, so a binary file that has turned to them would seem whole. */
        return model->is_binary && model->index + 1 == model->count
                   ? pl_fail(model->load, PLINTH_ERROR_DATA, model->place, PL_ZEROED_TAIL)
                   : pl_warn(model->load, "short-element", model->place,
                             "a face has no corners; it is skipped");
    }
    float color[4];
    size_t color_count = spare_count == 2 ? 0 : PL_MIN(spare_count, 4);
    for (size_t c = 0; c < color_count; c++) {
        color[c] = fabs(numbers[1 + size + c]) <= FLT_MAX ? (float)numbers[1 + size + c] : 0;
    }
    return add_corners(model, numbers + 1, size) &&
           (color_count == 0 ||
            pl_off_set_color(model->load, &model->face_colors, model->kept_face_count, color,
                             color_count, model->has_fraction)) &&
           (color_count == spare_count ||
            pl_warn(model->load, "extra-values", model->place,
                    "a face has more values than its corners and a colour; they are skipped")) &&
           pl_off_add_run(model, (uint32_t)size, 1);
}

bool pl_off_read_faces(pl_off_model *model) {
    model->kind = "face";
    model->count = model->face_count;
    size_t likely = (size_t)PL_MIN(3 * (uint64_t)model->count, pl_stream_left(&model->stream) / 2);
    return PL_RESERVE(model->load, &model->corners, likely) &&
           pl_off_read_records(model, PL_OFF_INTEGERS, take_faces, read_face);
}
