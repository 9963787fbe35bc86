/* After the header, each facet is a normal, three positions and two spare bytes. */
#include "base/diagnostics.h"
#include "formats/records.h"
#include "formats/stl/model.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>

#define POSITIONS_AT 12
#define SPARE_AT 48
#define MOST_BLANK_FACETS 10

typedef struct facets {
    float *positions;
    uint16_t *spares;
    atomic_bool *has_bad_position;
} facets;

static pl_place place_of_facet(const pl_stl_model *model, uint64_t facet) {
    return (pl_place){model->load->path, .offset = PL_STL_HEADER_SIZE + facet * PL_STL_FACET_SIZE};
}

static bool take_facets(const void *context, pl_chunk chunk) {
    const facets *out = context;
    float *positions = out->positions + 9 * chunk.first;
    uint16_t *spares = out->spares + chunk.first;
    for (size_t i = 0; i < chunk.count; i++) {
        const char *facet = chunk.bytes + i * PL_STL_FACET_SIZE;
        memcpy(positions + 9 * i, facet + POSITIONS_AT, 9 * sizeof(float));
        memcpy(spares + i, facet + SPARE_AT, sizeof *spares);
    }
    uint32_t all_finite = 1;
    for (size_t i = 0; i < 9 * chunk.count; i++) {
        all_finite &= fabsf(positions[i]) <= FLT_MAX;
    }
    if (!all_finite) {
        atomic_store(out->has_bad_position, true);
    }
    return true;
}

static bool fail_on_position(const pl_stl_model *model, const float *positions) {
    size_t at = 0;
    while (isfinite(positions[at])) {
        at++;
    }
    return pl_fail(model->load, PLINTH_ERROR_DATA, place_of_facet(model, at / 9),
                   "facet %zu has a coordinate that is not a finite number", at / 9);
}

/* A download that was given its full size at the start ends in zeros, which begin within a facet.
 * A writer that counted too many facets leaves whole ones. */
static bool check_tail(const pl_stl_model *model, const float *positions, size_t count) {
    size_t used = 9 * count;
    while (used > 0 && positions[used - 1] == 0) {
        used--;
    }
    if (count - used / 9 <= MOST_BLANK_FACETS) {
        return true;
    }
    pl_place place = place_of_facet(model, used / 9);
    return used % 9 == 0 ? pl_warn(model->load, "wrong-count", place,
                                   "the facets from here on are all zeros; it may be cut off")
                         : pl_fail(model->load, PLINTH_ERROR_DATA, place, PL_ZEROED_TAIL);
}

/* Tells a facet from padding, or from a note that happens to have the size of some. */
static bool is_facet(const pl_stl_model *model, uint64_t facet) {
    float numbers[12];
    if (!pl_file_read(model->load, model->file, place_of_facet(model, facet).offset, numbers,
                      sizeof numbers)) {
        return false;
    }
    float square = numbers[0] * numbers[0] + numbers[1] * numbers[1] + numbers[2] * numbers[2];
    bool has_normal = fabsf(square - 1) < 0.01F;
    bool lacks_normal = numbers[0] == 0 && numbers[1] == 0 && numbers[2] == 0;
    bool has_edge =
        numbers[3] != numbers[6] || numbers[4] != numbers[7] || numbers[5] != numbers[8];
    return has_normal || (lacks_normal && has_edge);
}

/* Writers that can't seek back leave the count wrong, but their files end with a whole facet. */
static bool settle_count(const pl_stl_model *model, uint32_t stated, uint64_t *count) {
    uint64_t room = model->file->size - PL_STL_HEADER_SIZE;
    uint64_t held = room / PL_STL_FACET_SIZE;
    bool is_whole = room % PL_STL_FACET_SIZE == 0;
    *count = held;
    if (is_whole && held == stated) {
        return true;
    }
    if (is_whole && held > 0 && (stated == 0 || is_facet(model, stated < held ? stated : 0))) {
        return pl_warn(
            model->load, "wrong-count", (pl_place){model->load->path, .offset = PL_STL_TITLE_SIZE},
            "the header counts %" PRIu32 " facets but the file holds %" PRIu64 ", which are read%s",
            stated, held, stated > held ? "; it may be cut off" : "");
    }
    if (stated > held) {
        return pl_fail(model->load, PLINTH_ERROR_DATA, place_of_facet(model, held),
                       "the file ends in facet %" PRIu64 " of %" PRIu32
                       "; it is cut off, or is not an STL file",
                       held, stated);
    }
    *count = stated;
    return pl_warn(model->load, "trailing-data", place_of_facet(model, stated),
                   "the bytes after the last facet are skipped");
}

bool pl_stl_read_binary(const pl_stl_model *model, const char *header) {
    pl_load *load = model->load;
    uint64_t count;
    if (!settle_count(model, pl_stl_stated_count(header), &count) || count == 0) {
        return !pl_failed(load);
    }
    if (count > PL_STL_MOST_CORNERS / 3) {
        return pl_stl_fail_on_size(model);
    }
    atomic_bool has_bad_position = false;
    facets out = {pl_allocate(load, (size_t)count, 9 * sizeof(float)),
                  pl_allocate(load, (size_t)count, sizeof(uint16_t)), &has_bad_position};
    pl_records records = {model->file,       PL_STL_HEADER_SIZE, (size_t)count,
                          PL_STL_FACET_SIZE, take_facets,        &out};
    if (pl_failed(load) || !pl_read_records(load, &records)) {
        return false;
    }
    if (atomic_load(&has_bad_position)) {
        return fail_on_position(model, out.positions);
    }
    if (!check_tail(model, out.positions, (size_t)count)) {
        return false;
    }
    model->source->channels[PL_POSITIONS] =
        (pl_channel){.values = out.positions, .count = 3 * (uint32_t)count};
    uint32_t part = pl_stl_add_part(model, pl_add_node(model->builder, pl_span_of(""), NULL));
    bool done = part != PL_NONE &&
                pl_add_run(load, model->source,
                           (pl_run){.face_count = (uint32_t)count, .face_size = 3, .part = part}) &&
                pl_stl_apply_colors(model, header, out.spares, (size_t)count);
    pl_release(load, out.spares);
    return done;
}
