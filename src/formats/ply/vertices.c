/* Reads the vertices' properties into channels: binary ones a column at a time, on all threads. */
#include "formats/ply/model.h"
#include "formats/records.h"

/* Where the values of one role go. */
typedef struct column {
    float *values; /* NULL for nowhere */
    size_t width;
    double origin;
} column;

typedef struct vertex_table {
    const pl_ply_header *header;
    column columns[PL_PLY_ROLE_COUNT];
    float *const *customs; /* by property, or NULL */
} vertex_table;

static bool plan_columns(pl_ply_model *model, vertex_table *table, const double *origin) {
    static const pl_ply_role first_roles[] = {[PL_POSITIONS] = PL_PLY_X,
                                              [PL_NORMALS] = PL_PLY_NX,
                                              [PL_UVS] = PL_PLY_U,
                                              [PL_COLORS] = PL_PLY_RED};
    const pl_ply_element *element = model->header.vertices;
    for (pl_channel_id id = 0; id <= (origin ? PL_POSITIONS : PL_COLORS); id++) {
        pl_channel *channel = &model->source->channels[id];
        size_t width = pl_channel_width(id);
        const pl_ply_type *types = element->types + first_roles[id];
        if (types[0] && !channel->values) {
            channel->count = element->count;
            channel->values = (types[width - 1] ? pl_allocate : pl_allocate_zeroed)(
                model->load, element->count, width * sizeof(float));
        }
        for (size_t i = 0; channel->values && i < width; i++) {
            table->columns[first_roles[id] + i] =
                (column){types[i] ? channel->values + i : NULL, width, origin ? origin[i] : 0};
        }
    }
    return !pl_failed(model->load);
}

PL_SPECIALIZED void copy_column(column to, pl_chunk chunk, size_t stride, pl_ply_type type,
                                bool is_big_endian) {
    float *out = to.values + chunk.first * to.width;
    for (size_t i = 0; i < chunk.count; i++) {
        out[i * to.width] =
            (float)(pl_ply_decode(chunk.bytes + i * stride, type, is_big_endian) - to.origin);
    }
}

static void copy_any_column(const vertex_table *table, column to, pl_chunk chunk,
                            pl_ply_type type) {
    size_t stride = table->header->vertices->least_size;
    if (type == PL_PLY_FLOAT32 && !table->header->is_big_endian) {
        copy_column(to, chunk, stride, PL_PLY_FLOAT32, false);
    } else if (type == PL_PLY_UINT8) {
        copy_column(to, chunk, stride, PL_PLY_UINT8, false);
    } else {
        copy_column(to, chunk, stride, type, table->header->is_big_endian);
    }
}

static void unpack_colors(const vertex_table *table, pl_chunk chunk) {
    for (pl_ply_role role = PL_PLY_RED; role <= PL_PLY_ALPHA; role++) {
        unsigned byte = pl_ply_packed_byte(role);
        pl_chunk bytes = chunk;
        bytes.bytes += table->header->is_big_endian ? 3 - byte : byte;
        if (table->columns[role].values) {
            copy_any_column(table, table->columns[role], bytes, PL_PLY_UINT8);
        }
    }
}

static bool take_vertices(const void *context, pl_chunk chunk) {
    const vertex_table *table = context;
    const pl_ply_element *element = table->header->vertices;
    for (size_t i = 0; i < element->properties.count; i++) {
        pl_ply_type type = element->properties.items[i].type;
        pl_ply_role role = element->properties.items[i].role;
        column to = table->columns[role];
        if (role && role == element->packed) {
            unpack_colors(table, chunk);
        } else if (to.values) {
            copy_any_column(table, to, chunk, type);
        }
        if (table->customs && table->customs[i]) {
            copy_any_column(table, (column){table->customs[i], 1, 0}, chunk, type);
        }
        chunk.bytes += pl_ply_size_of(type);
    }
    return true;
}

static bool read_in_chunks(pl_ply_model *model, const vertex_table *table) {
    const pl_ply_element *element = model->header.vertices;
    pl_stream *stream = &model->stream;
    pl_records records = {stream->file,   pl_stream_offset(stream),
                          element->count, element->least_size,
                          take_vertices,  table};
    pl_stream_seek(stream, records.offset + (uint64_t)records.count * records.size);
    return pl_read_records(model->load, &records);
}

bool pl_ply_read_vertices(pl_ply_model *model, const double *origin) {
    const pl_ply_element *element = model->header.vertices;
    vertex_table table = {.header = &model->header,
                          .customs = origin ? NULL : model->custom_values};
    if (!plan_columns(model, &table, origin)) {
        return false;
    }
    if (model->header.is_binary && !element->has_lists &&
        (uint64_t)element->count * element->least_size <= pl_stream_left(&model->stream)) {
        return read_in_chunks(model, &table);
    }
    model->record.wants_doubles = origin != NULL;
    double *by_property =
        table.customs ? pl_scratch_record(model->load, element->properties.count, sizeof(double))
                      : NULL;
    model->record.by_property = by_property;
    for (uint32_t i = 0; i < element->count; i++) {
        if (!pl_ply_read_record(&model->record, element, i)) {
            return false;
        }
        for (pl_ply_role role = PL_PLY_X; role <= PL_PLY_ALPHA; role++) {
            const column *to = &table.columns[role];
            if (to->values) {
                to->values[i * to->width] = (float)(model->record.values[role] - to->origin);
            }
        }
        for (size_t at = 0; by_property && at < element->properties.count; at++) {
            if (table.customs[at]) {
                table.customs[at][i] = (float)by_property[at];
            }
        }
    }
    model->record.by_property = NULL;
    return !pl_failed(model->load);
}
