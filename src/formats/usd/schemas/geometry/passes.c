/* Each loop that an ordinary file takes has no early exit, so that it vectorises. */
#include "formats/usd/schemas/geometry/passes.h"

#include "base/jobs.h"
#include "base/math/matrix.h"
#include "base/math/vector.h"

#define ITEMS_PER_TASK ((uint32_t)32 << 10)
#define TASKS_PER_WORKER 8
#define UNIT_TOLERANCE 2e-6F

typedef struct piece {
    pl_usd_pass *pass;
    uint32_t first, count;
    pl_usd_findings found;
} piece;

static pl_usd_findings find_range(const int32_t *numbers, size_t count) {
    int32_t least = INT32_MAX;
    int32_t greatest = 0;
    for (size_t i = 0; i < count; i++) {
        least = PL_MIN(least, numbers[i]);
        greatest = PL_MAX(greatest, numbers[i]);
    }
    return (pl_usd_findings){least < 0 ? 0 : (uint32_t)least,
                             least < 0 ? UINT32_MAX : (uint32_t)greatest, 0};
}

static inline bool is_unit(const float *normal) {
    return fabsf(normal[0] * normal[0] + normal[1] * normal[1] + normal[2] * normal[2] - 1) <=
           UNIT_TOLERANCE;
}

/* One that is a unit already keeps its bits. */
static uint64_t normalize(float *normals, uint32_t count) {
    uint32_t all_unit = 1;
    for (size_t i = 0; i < count; i++) {
        all_unit &= is_unit(normals + 3 * i);
    }
    uint64_t bad_count = 0;
    for (uint32_t i = 0; !all_unit && i < count; i++) {
        float *normal = normals + 3 * (size_t)i;
        if (!is_unit(normal)) {
            double length = pl_length(pl_vector_at(normal, 0));
            bool is_usable = length > 0 && isfinite(length);
            bad_count += is_usable ? 0 : 1;
            for (size_t axis = 0; axis < 3; axis++) {
                normal[axis] = is_usable ? (float)(normal[axis] / length) : NAN;
            }
        }
    }
    return bad_count;
}

static uint64_t replace_bad(float *values, size_t count, float replacement) {
    uint64_t bad_count = 0;
    for (size_t i = pl_are_finite(values, count) ? count : 0; i < count; i++) {
        bad_count += isfinite(values[i]) ? 0 : 1;
        values[i] = isfinite(values[i]) ? values[i] : replacement;
    }
    return bad_count;
}

static uint64_t flip_v(float *uvs, size_t count) {
    uint64_t bad_count = replace_bad(uvs, 2 * count, 0);
    for (size_t i = 0; i < count; i++) {
        uvs[2 * i] = 0 + uvs[2 * i];
        uvs[2 * i + 1] = 1 - uvs[2 * i + 1];
    }
    return bad_count;
}

static uint64_t clamp_colors(float *components, size_t count) {
    uint64_t bad_count = replace_bad(components, count, 1);
    for (size_t i = 0; i < count; i++) {
        components[i] = components[i] > 0 ? PL_MIN(components[i], 1) : 0;
    }
    return bad_count;
}

static bool pass_over_piece(void *context, size_t task, uint32_t worker) {
    (void)worker;
    piece *own = (piece *)context + task;
    const pl_usd_array *array = own->pass->array;
    size_t first = (size_t)own->first * array->width;
    size_t size = (size_t)own->count * array->width;
    switch (own->pass->kind) {
    case PL_USD_FIND_RANGE: own->found = find_range(array->int32s + first, size); break;
    case PL_USD_CHECK_FINITE:
        own->found.bad_count = !pl_are_finite(array->floats + first, size);
        break;
    case PL_USD_NORMALIZE:
        own->found.bad_count = normalize(array->floats + first, own->count);
        break;
    case PL_USD_FLIP_V: own->found.bad_count = flip_v(array->floats + first, own->count); break;
    case PL_USD_CLAMP_COLORS:
        own->found.bad_count = clamp_colors(array->floats + first, size);
        break;
    }
    return true;
}

bool pl_usd_run_passes(pl_load *load, pl_usd_pass *passes, size_t count) {
    PL_ARRAY(piece) pieces = {0};
    uint64_t item_count = 0;
    for (pl_usd_pass *pass = passes; pass < passes + count; pass++) {
        pass->found = (pl_usd_findings){.least = UINT32_MAX};
        item_count += pass->array->count;
        for (uint32_t first = 0, size; first < pass->array->count; first += size) {
            size = PL_MIN(pass->array->count - first, ITEMS_PER_TASK);
            if (!PL_APPEND(load, &pieces, (piece){pass, first, size, {0}})) {
                return false;
            }
        }
    }
    uint32_t workers = pl_worker_count(load, item_count, TASKS_PER_WORKER * ITEMS_PER_TASK);
    bool ok = true;
    for (size_t i = 0; workers <= 1 && i < pieces.count; i++) {
        pass_over_piece(pieces.items, i, 0);
    }
    if (workers > 1) {
        ok = pl_run_tasks(load, workers, pieces.count, pass_over_piece, pieces.items);
    }
    for (size_t i = 0; i < pieces.count; i++) {
        pl_usd_findings *all = &pieces.items[i].pass->found;
        const pl_usd_findings *own = &pieces.items[i].found;
        *all =
            (pl_usd_findings){PL_MIN(all->least, own->least), PL_MAX(all->greatest, own->greatest),
                              all->bad_count + own->bad_count};
    }
    pl_release(load, pieces.items);
    return ok;
}
