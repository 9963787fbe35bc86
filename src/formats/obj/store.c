/* Moves a chunk's numbers into the source's arrays, in plinth's conventions. The loops are plain
 * enough for the compiler to vectorise, and are compiled a second time for AVX2. */
#include "formats/obj/model.h"

#include <math.h>

PL_SPECIALIZED void store_positions(float *restrict out, const float *restrict rows, size_t count,
                                    size_t row_size) {
    if (row_size == 3) {
        memcpy(out, rows, count * 3 * sizeof(float));
        return;
    }
    for (size_t i = 0; i < count; i++) {
        memcpy(out + 3 * i, rows + row_size * i, 3 * sizeof(float));
    }
}

/* They stay as written until the whole file has shown whether they run to 1 or to 255. */
PL_SPECIALIZED void store_colors(float *restrict out, const float *restrict rows, size_t count,
                                 size_t row_size, pl_obj_findings *findings) {
    float brightest = findings->brightest_color;
    for (size_t i = 0; i < count; i++, out += 4, rows += row_size) {
        memcpy(out, rows + 3, 3 * sizeof(float));
        out[3] = row_size > 6 ? rows[6] : 255;
        float channel = PL_MAX(PL_MAX(rows[3], rows[4]), rows[5]);
        brightest = PL_MAX(brightest, channel);
    }
    findings->brightest_color = brightest;
}

PL_SPECIALIZED void store_uvs(float *restrict out, const float *restrict rows, size_t count,
                              size_t row_size) {
    for (size_t i = 0; i < count; i++) {
        out[2 * i] = rows[row_size * i];
        out[2 * i + 1] = 1 - rows[row_size * i + 1];
    }
}

/* Whether a float holds the square of a vector's length accurately. */
PL_SPECIALIZED bool is_moderate(float square) {
    return (square > 1e-30F) & (square < 1e30F);
}

/* Redoes the very long and very short ones in double precision. Those with no length stay zero. */
static void store_extreme_normals(float *out, const float *rows, size_t count, size_t row_size,
                                  pl_obj_findings *findings) {
    for (size_t i = 0; i < count; i++, out += 3, rows += row_size) {
        if (!is_moderate(rows[0] * rows[0] + rows[1] * rows[1] + rows[2] * rows[2])) {
            double x = rows[0];
            double y = rows[1];
            double z = rows[2];
            double length = sqrt(x * x + y * y + z * z);
            findings->has_unusable_normals |= length == 0;
            for (int axis = 0; axis < 3; axis++) {
                out[axis] = length > 0 ? (float)(rows[axis] / length) + 0.0F : 0;
            }
        }
    }
}

/* Adding zero turns -0 into 0, so that normals of equal value weld. */
PL_SPECIALIZED void store_normals(float *restrict out, const float *restrict rows, size_t count,
                                  size_t row_size, pl_obj_findings *findings) {
    uint32_t all_moderate = 1;
    for (size_t i = 0; i < count; i++) {
        const float *row = rows + row_size * i;
        float square = row[0] * row[0] + row[1] * row[1] + row[2] * row[2];
        float scale = 1 / sqrtf(square);
        all_moderate &= is_moderate(square);
        out[3 * i] = row[0] * scale + 0.0F;
        out[3 * i + 1] = row[1] * scale + 0.0F;
        out[3 * i + 2] = row[2] * scale + 0.0F;
    }
    if (!all_moderate) {
        store_extreme_normals(out, rows, count, row_size, findings);
    }
}

PL_SPECIALIZED void store_values(const pl_channel *arrays, const pl_obj_statement *statement,
                                 const float *rows, size_t first, pl_obj_findings *findings) {
    pl_channel_id id = (pl_channel_id)statement->kind;
    float *out = arrays[id].values + first * pl_channel_width(id);
    size_t count = statement->row_count;
    size_t size = statement->row_size;
    if (id == PL_POSITIONS) {
        store_positions(out, rows, count, size);
        if (size >= 6) {
            store_colors(arrays[PL_COLORS].values + 4 * first, rows, count, size, findings);
        }
    } else if (id == PL_UVS) {
        size == 2 ? store_uvs(out, rows, count, 2) : store_uvs(out, rows, count, size);
    } else {
        size == 3 ? store_normals(out, rows, count, 3, findings)
                  : store_normals(out, rows, count, size, findings);
    }
}

/* Counts from 0. Dropping the sign bit makes an index of 0, or one that reaches back before the
 * first element, come out past the end of any list, so that one comparison finds every fault. */
PL_SPECIALIZED uint32_t resolve_index(int32_t written, uint32_t count_so_far) {
    return ((uint32_t)written + (written < 0 ? count_so_far : UINT32_MAX)) & INT32_MAX;
}

/* One of each corner's integers, and where it goes. */
typedef struct index_field {
    uint32_t *restrict out;
    uint32_t count_so_far;
    uint32_t *end; /* in the findings */
} index_field;

/* Resolves the corners from `first` to `end`. With `all_positive` it takes a short cut, which was
 * wrong if any of `highest` comes out with its top bit set. */
PL_SPECIALIZED void resolve_block(const index_field *fields, size_t field_count, bool all_positive,
                                  const int32_t *restrict written, pl_range corners,
                                  uint32_t *highest) {
    for (size_t i = corners.first; i < (size_t)corners.first + corners.count; i++) {
        for (size_t f = 0; f < field_count; f++) {
            int32_t number = written[i * field_count + f];
            uint32_t index =
                all_positive ? (uint32_t)number - 1 : resolve_index(number, fields[f].count_so_far);
            fields[f].out[i] = index;
            highest[f] = PL_MAX(highest[f], index);
        }
    }
}

PL_SPECIALIZED bool try_indices(const index_field *fields, size_t field_count, bool all_positive,
                                const int32_t *written, size_t corner_count) {
    enum {
        BLOCK = 128,
        AHEAD = 512,
        PER_CACHE_LINE = 16
    };
    index_field own[3];
    uint32_t highest[3] = {0};
    memcpy(own, fields, field_count * sizeof *own);
    for (size_t first = 0; first < corner_count; first += BLOCK) {
        pl_range block = {(uint32_t)first, (uint32_t)PL_MIN(corner_count - first, BLOCK)};
        for (size_t i = 0; i < block.count; i += PER_CACHE_LINE) {
            for (size_t f = 0; f < field_count; f++) {
                PL_PREFETCH(own[f].out + first + i + AHEAD);
            }
        }
        resolve_block(own, field_count, all_positive, written, block, highest);
    }
    if ((highest[0] | highest[1] | highest[2]) > INT32_MAX) {
        return false;
    }
    for (size_t f = 0; f < field_count; f++) {
        *own[f].end = PL_MAX(*own[f].end, highest[f] + 1);
    }
    return true;
}

PL_SPECIALIZED void store_indices(const index_field *fields, size_t field_count,
                                  const int32_t *written, size_t corner_count) {
    if (written[0] < 0 || !try_indices(fields, field_count, true, written, corner_count)) {
        try_indices(fields, field_count, false, written, corner_count);
    }
}

static void store_indices_with_gaps(const index_field *fields, size_t field_count,
                                    const int32_t *written, size_t corner_count) {
    for (size_t i = 0; i < corner_count; i++) {
        for (const index_field *field = fields; field < fields + field_count; field++, written++) {
            field->out[i] =
                *written == PL_OBJ_GAP ? PL_NONE : resolve_index(*written, field->count_so_far);
            *field->end = PL_MAX(*field->end, field->out[i] + 1);
        }
    }
}

PL_SPECIALIZED void store_corners(const pl_channel *arrays, const pl_obj_statement *statement,
                                  const int32_t *written, const pl_obj_counts *counts,
                                  pl_obj_findings *findings) {
    static const pl_channel_id order[] = {PL_POSITIONS, PL_UVS, PL_NORMALS};
    index_field fields[3];
    size_t field_count = 0;
    for (uint32_t i = 0; i < 3; i++) {
        if (i == 0 || statement->form & (i == 1 ? PL_OBJ_WITH_UV : PL_OBJ_WITH_NORMAL)) {
            pl_channel_id id = order[i];
            fields[field_count++] = (index_field){arrays[id].indices + counts->corners,
                                                  counts->values[id], &findings->index_ends[id]};
        }
    }
    size_t corner_count = (size_t)statement->row_count * statement->row_size;
    if (statement->form & PL_OBJ_WITH_GAPS) {
        store_indices_with_gaps(fields, field_count, written, corner_count);
    } else if (field_count == 1) {
        store_indices(fields, 1, written, corner_count);
    } else if (field_count == 2) {
        store_indices(fields, 2, written, corner_count);
    } else {
        store_indices(fields, 3, written, corner_count);
    }
}

PL_SPECIALIZED void store_chunk(const pl_channel *arrays, const pl_obj_chunk *chunk,
                                pl_obj_counts counts, pl_obj_findings *findings) {
    for (size_t i = 0; i < chunk->statements.count; i++) {
        const pl_obj_statement *statement = &chunk->statements.items[i];
        if (pl_obj_has_floats(statement->kind)) {
            store_values(arrays, statement, chunk->floats.items + statement->first_number,
                         counts.values[statement->kind], findings);
            counts.values[statement->kind] += statement->row_count;
        } else if (pl_obj_has_corners(statement->kind)) {
            store_corners(arrays, statement, chunk->integers.items + statement->first_number,
                          &counts, findings);
            counts.corners += statement->row_count * statement->row_size;
        }
    }
}

PL_FOR_AVX2 static void store_chunk_avx2(const pl_channel *arrays, const pl_obj_chunk *chunk,
                                         pl_obj_counts counts, pl_obj_findings *findings) {
    store_chunk(arrays, chunk, counts, findings);
}

void pl_obj_store_chunk(const pl_channel *arrays, const pl_obj_chunk *chunk, pl_obj_counts before,
                        pl_obj_findings *findings) {
    if (PL_X86 && chunk->load->cpu != PL_CPU_SCALAR) {
        store_chunk_avx2(arrays, chunk, before, findings);
    } else {
        store_chunk(arrays, chunk, before, findings);
    }
}
