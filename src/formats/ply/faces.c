/* Reads faces, strips and edges as the source's corners and runs. */
#include "formats/ply/model.h"
#include "formats/records.h"

#include <inttypes.h>

/* ---- Binary faces that are all alike ------------------------------------------------------- */

/* Most files have faces of one size and nothing else of use. So every record is taken to be laid
 * out like the first, which lets threads start anywhere, and each chunk checks that it was. */
typedef struct face_table {
    uint32_t *indices;
    uint32_t vertex_count, face_size;
    size_t stride, length_at, length_size;
    uint64_t length_bits;
    bool is_big_endian;
} face_table;

PL_SPECIALIZED bool copy_faces(face_table table, pl_chunk chunk, size_t face_size) {
    uint32_t *out = table.indices + chunk.first * face_size;
    uint64_t differences = 0;
    for (size_t i = 0; i < chunk.count; i++) {
        const char *list = chunk.bytes + i * table.stride + table.length_at;
        differences |= pl_load_u64(list) ^ table.length_bits;
        memcpy(out + i * face_size, list + table.length_size, face_size * sizeof *out);
    }
    for (size_t i = 0; table.is_big_endian && i < chunk.count * face_size; i++) {
        out[i] = out[i] << 24 | (out[i] & 0xFF00) << 8 | (out[i] >> 8 & 0xFF00) | out[i] >> 24;
    }
    uint32_t any_outside = 0;
    for (size_t i = 0; i < chunk.count * face_size; i++) {
        any_outside |= out[i] >= table.vertex_count;
    }
    return differences << (64 - 8 * table.length_size) == 0 && !any_outside;
}

static bool take_faces(const void *context, pl_chunk chunk) {
    const face_table *table = context;
    return table->face_size == 3   ? copy_faces(*table, chunk, 3)
           : table->face_size == 4 ? copy_faces(*table, chunk, 4)
                                   : copy_faces(*table, chunk, table->face_size);
}

static bool plan_table(pl_ply_model *model, const pl_ply_element *element, face_table *table) {
    pl_stream *stream = &model->stream;
    pl_ply_property list = {0};
    size_t at = 0;
    for (size_t i = 0; i < element->properties.count; i++) {
        pl_ply_property property = element->properties.items[i];
        if (property.role == PL_PLY_CORNERS) {
            list = property;
            table->length_at = at;
        } else if (property.role != PL_PLY_UNUSED || property.length_type) {
            return false;
        }
        at += pl_ply_size_of(property.type);
    }
    if ((list.type != PL_PLY_INT32 && list.type != PL_PLY_UINT32) ||
        list.length_type >= PL_PLY_FLOAT32 || !pl_stream_has(stream, element->least_size)) {
        return false;
    }
    const char *length = stream->at + table->length_at;
    double size = pl_ply_decode(length, list.length_type, table->is_big_endian);
    if (size < 3 || size * element->count + (double)model->indices.count > PL_PLY_MOST_ITEMS) {
        return false;
    }
    table->face_size = (uint32_t)size;
    table->length_bits = pl_load_u64(length);
    table->length_size = pl_ply_size_of(list.length_type);
    uint64_t stride = element->least_size + (uint64_t)table->face_size * sizeof(uint32_t);
    table->stride = (size_t)stride;
    return stride <= pl_stream_left(stream) / element->count;
}

/* False, with nothing read, unless the faces are alike and sound. */
static bool try_table(pl_ply_model *model, const pl_ply_element *element) {
    face_table table = {.vertex_count = model->header.vertices->count,
                        .is_big_endian = model->header.is_big_endian};
    if (!model->header.is_binary || element->kind != PL_PLY_FACES ||
        !plan_table(model, element, &table) ||
        !PL_RESERVE(model->load, &model->indices, (size_t)element->count * table.face_size)) {
        return false;
    }
    table.indices = model->indices.items + model->indices.count;
    pl_records records = {model->stream.file, pl_stream_offset(&model->stream),
                          element->count,     table.stride,
                          take_faces,         &table};
    if (!pl_read_records(model->load, &records)) {
        return false;
    }
    pl_stream_seek(&model->stream, records.offset + (uint64_t)records.count * records.size);
    model->indices.count += records.count * table.face_size;
    return pl_ply_add_run(model, PLINTH_TRIANGLES, 0,
                          (pl_run){.face_count = element->count, .face_size = table.face_size});
}

/* ---- Any faces ----------------------------------------------------------------------------- */

/* Vertex colours are finer, so they prevail. */
static bool uses_colors(const pl_ply_model *model, const pl_ply_element *element) {
    return element->types[PL_PLY_RED] && !model->header.vertices->types[PL_PLY_RED];
}

/* Sets the next corner's values. Earlier corners that had none get ones, which is white. */
static bool add_values(pl_ply_model *model, pl_ply_floats *list, const double *values,
                       size_t width) {
    size_t first = model->indices.count * width;
    if (!PL_RESERVE(model->load, list, first + width - list->count)) {
        return false;
    }
    for (; list->count < first + width; list->count++) {
        list->items[list->count] = list->count < first ? 1 : (float)values[list->count - first];
    }
    return true;
}

/* `at` is a place in the record's list. */
static bool add_corner(pl_ply_model *model, size_t at) {
    const pl_ply_record *record = &model->record;
    double index = record->corners.items[at];
    uint32_t vertex_count = model->header.vertices->count;
    if (!(index >= 0 && index < vertex_count) || index != (uint32_t)index) {
        return pl_fail(model->load, PLINTH_ERROR_DATA, record->place,
                       "%s %" PRIu32 " has vertex index %.10g, which is out of range: the file has "
                       "%" PRIu32 " vertices, counted from 0",
                       record->element->name, record->index, index, vertex_count);
    }
    if (model->indices.count == PL_PLY_MOST_ITEMS) {
        return pl_fail(model->load, PLINTH_ERROR_LIMIT, record->place,
                       "the faces have more than %d corners; split the model", PL_PLY_MOST_ITEMS);
    }
    return (record->corner_uvs.count != 2 * record->corners.count ||
            add_values(model, &model->corner_uvs, record->corner_uvs.items + 2 * at, 2)) &&
           (!uses_colors(model, record->element) ||
            add_values(model, &model->corner_colors, record->values + PL_PLY_RED, 4)) &&
           PL_APPEND(model->load, &model->indices, (uint32_t)index);
}

static bool end_face(pl_ply_model *model, plinth_topology topology, size_t size) {
    const pl_ply_record *record = &model->record;
    double texture = record->element->types[PL_PLY_TEXTURE] ? record->values[PL_PLY_TEXTURE] : 0;
    return pl_ply_add_run(model, topology, texture,
                          (pl_run){.face_count = 1, .face_size = (uint32_t)size});
}

static bool add_face(pl_ply_model *model) {
    const pl_ply_record *record = &model->record;
    size_t size = record->corners.count;
    bool is_edge = record->element->kind == PL_PLY_EDGES;
    if (size < 2) {
        return pl_warn(model->load, "short-element", record->place,
                       "a face or edge has too few corners; it is skipped");
    }
    for (size_t at = 0; at < size; at++) {
        if (!add_corner(model, at)) {
            return false;
        }
    }
    return end_face(model, is_edge || size == 2 ? PLINTH_LINES : PLINTH_TRIANGLES, size) &&
           (is_edge || size > 2 ||
            pl_warn(model->load, "short-element", record->place,
                    "a face has two corners; it becomes a line"));
}

/* An index of -1 starts a new strip. A repeated index only turns or joins strips. */
static bool add_strips(pl_ply_model *model) {
    const double *indices = model->record.corners.items;
    for (size_t at = 0, start = 0; at < model->record.corners.count; at++) {
        start = indices[at] == -1 || indices[at] == UINT32_MAX ? at + 1 : start;
        if (at < start + 2 || indices[at] == indices[at - 1] || indices[at] == indices[at - 2] ||
            indices[at - 1] == indices[at - 2]) {
            continue;
        }
        size_t odd = (at - start) % 2;
        if (!add_corner(model, at - 2 + odd) || !add_corner(model, at - 1 - odd) ||
            !add_corner(model, at) || !end_face(model, PLINTH_TRIANGLES, 3)) {
            return false;
        }
    }
    return true;
}

static bool add_record(pl_ply_model *model) {
    pl_ply_record *record = &model->record;
    if (!record->element->types[PL_PLY_CORNERS] &&
        !(PL_APPEND(model->load, &record->corners, record->values[PL_PLY_FROM]) &&
          PL_APPEND(model->load, &record->corners, record->values[PL_PLY_TO]))) {
        return false;
    }
    if (record->corner_uvs.count > 0 && record->corner_uvs.count != 2 * record->corners.count &&
        !pl_warn(model->load, "bad-uv", record->place,
                 "a texcoord list doesn't have two numbers for each corner; it is ignored")) {
        return false;
    }
    return record->element->kind == PL_PLY_STRIPS ? add_strips(model) : add_face(model);
}

bool pl_ply_read_faces(pl_ply_model *model, const pl_ply_element *element) {
    if (try_table(model, element) || pl_failed(model->load)) {
        return !pl_failed(model->load);
    }
    size_t first = model->indices.count;
    for (uint32_t i = 0; i < element->count; i++) {
        if (!pl_ply_read_record(&model->record, element, i) || !add_record(model)) {
            return false;
        }
    }
    if (uses_colors(model, element) && model->indices.count > first) {
        pl_ply_scale_colors(model, element, model->corner_colors.items + 4 * first,
                            model->indices.count - first);
    }
    return true;
}
