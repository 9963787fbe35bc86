/* All of a gprim's arrays are read in one go, so that the threads have enough to share. */
#include "formats/usd/schemas/geometry/sources.h"

#include "formats/usd/schemas/geometry/channels.h"
#include "formats/usd/schemas/geometry/passes.h"
#include "formats/usd/syntax/types.h"

/* The arrays, with a pass for each before the primvars' indices. */
enum {
    POINTS,
    SIZES,
    INDICES,
    FIRST_VALUES,
    FIRST_INDICES = FIRST_VALUES + PL_USD_PRIMVAR_COUNT,
    ARRAY_COUNT = FIRST_INDICES + PL_USD_PRIMVAR_COUNT
};

typedef struct reading {
    pl_usd *usd;
    const pl_usd_gprim *gprim;
    pl_usd_array arrays[ARRAY_COUNT];
    pl_usd_pass passes[FIRST_INDICES];
} reading;

static bool read_arrays(reading *r) {
    pl_load *load = r->usd->load;
    const pl_usd_gprim *gprim = r->gprim;
    const pl_usd_attribute *attributes[ARRAY_COUNT] = {&gprim->points, &gprim->sizes,
                                                       &gprim->indices};
    for (size_t i = 0; i < PL_USD_PRIMVAR_COUNT; i++) {
        attributes[FIRST_VALUES + i] = &gprim->primvars[i].values;
        attributes[FIRST_INDICES + i] = &gprim->primvars[i].indices;
    }
    for (size_t i = 0; i < ARRAY_COUNT; i++) {
        bool is_whole = i == SIZES || i == INDICES || i >= FIRST_INDICES;
        r->arrays[i].element = is_whole ? PL_USD_INT32S : PL_USD_FLOATS;
    }
    if (!pl_usd_read_at_rest(r->usd, attributes, r->arrays, ARRAY_COUNT)) {
        return false;
    }
    for (size_t i = 0; i < ARRAY_COUNT; i++) {
        bool is_vector = i == POINTS || i == FIRST_VALUES + PL_USD_NORMALS;
        if (i < FIRST_VALUES && !pl_usd_is_array(r->arrays[i].value)) {
            r->arrays[i].count = 0; /* a lone value may do for a primvar, but not for these */
        }
        if (is_vector || r->arrays[i].element == PL_USD_INT32S) {
            pl_usd_require_width(load, &r->arrays[i], is_vector ? 3 : 1);
        } else if (!pl_usd_widen(load, &r->arrays[i],
                                 i == FIRST_VALUES + PL_USD_COLORS      ? 4
                                 : i == FIRST_VALUES + PL_USD_OPACITIES ? 1
                                                                        : 2)) {
            return false;
        }
    }
    return true;
}

static bool run_passes(reading *r) {
    static const pl_usd_pass_kind kinds[] = {
        PL_USD_CHECK_FINITE, PL_USD_FIND_RANGE,   PL_USD_FIND_RANGE, PL_USD_NORMALIZE,
        PL_USD_CLAMP_COLORS, PL_USD_CLAMP_COLORS, PL_USD_FLIP_V};
    for (size_t i = 0; i < FIRST_INDICES; i++) {
        r->passes[i] =
            (pl_usd_pass){.kind = kinds[PL_MIN(i, PL_COUNT_OF(kinds) - 1)], .array = &r->arrays[i]};
    }
    return pl_usd_run_passes(r->usd->load, r->passes, FIRST_INDICES);
}

/* ---- Points and faces ---------------------------------------------------------------------- */

static bool refuse(const reading *r, const pl_usd_attribute *attribute, const char *fault) {
    return pl_fail(r->usd->load, PLINTH_ERROR_DATA, pl_usd_place(attribute->spec), "<%s> %s",
                   pl_usd_spell(r->gprim->prim->path).text, fault);
}

static bool check_faces(const reading *r, pl_usd_outline *outline) {
    const pl_usd_gprim *gprim = r->gprim;
    const pl_usd_findings *sizes = &r->passes[SIZES].found;
    if (outline->sizes.count == 0 || outline->indices.count == 0 || outline->points.count == 0) {
        bool is_empty = outline->sizes.count == 0 && outline->indices.count == 0;
        outline->indices.count = 0;
        return is_empty ||
               PL_USD_WARN(r->usd, "bad-count", gprim->prim,
                           "the mesh '%.*s' lacks its points, counts or indices, so it is left out",
                           PL_USD_TOKEN_ARGS(gprim->prim->path->name));
    }
    if (sizes->greatest > INT32_MAX) {
        return refuse(r, &gprim->sizes, "has a face with a negative count");
    }
    if (r->passes[INDICES].found.greatest >= outline->points.count) {
        return refuse(r, &gprim->indices, "has a face whose index names no point");
    }
    outline->common_size = sizes->least == sizes->greatest ? sizes->least : 0;
    uint64_t corner_count = (uint64_t)outline->common_size * outline->sizes.count;
    for (size_t i = 0; outline->common_size == 0 && i < outline->sizes.count; i++) {
        corner_count += (uint32_t)outline->sizes.int32s[i];
    }
    if (corner_count > outline->indices.count) {
        return refuse(r, &gprim->sizes,
                      "has fewer faceVertexIndices than its faceVertexCounts add up to");
    }
    bool has_spare = corner_count < outline->indices.count;
    outline->indices.count = (uint32_t)corner_count;
    return !has_spare ||
           PL_USD_WARN(r->usd, "bad-count", gprim->prim,
                       "a mesh has more indices than its faces need, so the rest are left out");
}

/* All are one face. */
static bool outline_points(pl_load *load, pl_usd_outline *outline) {
    uint32_t count = outline->points.count;
    outline->topology = PLINTH_POINTS;
    outline->sizes = (pl_usd_array){.block = pl_allocate(load, 1, sizeof(int32_t)), .count = 1};
    outline->indices =
        (pl_usd_array){.block = pl_allocate(load, count, sizeof(int32_t)), .count = count};
    if (!outline->sizes.block || !outline->indices.block) {
        return false;
    }
    outline->sizes.int32s[0] = (int32_t)count;
    for (uint32_t i = 0; i < count; i++) {
        outline->indices.int32s[i] = (int32_t)i;
    }
    return true;
}

static bool make_outline(const reading *r, pl_usd_outline *outline, pl_source *source) {
    const pl_usd_gprim *gprim = r->gprim;
    *outline = (pl_usd_outline){
        .points = r->arrays[POINTS], .sizes = r->arrays[SIZES], .indices = r->arrays[INDICES]};
    if (r->passes[POINTS].found.bad_count > 0) {
        return refuse(r, &gprim->points, "has a point that is not a finite number");
    }
    if (outline->points.count > INT32_MAX) {
        return pl_fail(r->usd->load, PLINTH_ERROR_LIMIT, pl_usd_prim_place(gprim->prim),
                       "a prim has too many points");
    }
    switch (gprim->kind) {
    case PL_USD_MESH: return check_faces(r, outline);
    case PL_USD_POINTS: return outline_points(r->usd->load, outline);
    case PL_USD_CURVES:
        return outline->points.count == 0 || pl_usd_outline_curves(r->usd, gprim->prim, outline);
    default: return pl_usd_outline_shape(r->usd, gprim->prim, outline, source);
    }
}

/* ---- Primvars ------------------------------------------------------------------------------ */

static bool mend_channel(const reading *r, size_t primvar, pl_source *source,
                         uint32_t corner_count) {
    pl_load *load = r->usd->load;
    uint64_t count = r->passes[FIRST_VALUES + primvar].found.bad_count;
    if (count == 0) {
        return true;
    }
    pl_place place = pl_usd_place(r->gprim->primvars[primvar].values.spec);
    if (primvar != PL_USD_NORMALS) {
        return primvar >= PL_USD_FIRST_UVS
                   ? pl_warn_times(load, "bad-uv", place, count,
                                   "a uv coordinate is no number, so it is 0")
                   : pl_warn_times(load, "bad-color", place, count,
                                   "a colour component is no number, so it is 1");
    }
    source->corner_count = corner_count;
    bool ok = !source->channels[PL_NORMALS].values || pl_give_own_indices(load, source, PL_NORMALS);
    source->corner_count = 0;
    count = ok && source->channels[PL_NORMALS].values
                ? pl_unlink_nans(&source->channels[PL_NORMALS], corner_count)
                : 0;
    return ok &&
           (count == 0 ||
            pl_warn_times(
                load, "bad-normal", place, count,
                "a normal has no length or is no number, so its corner counts as having none"));
}

static bool make_channels(reading *r, const pl_usd_outline *outline, pl_source *source) {
    pl_channel opacities = {0};
    for (size_t i = 0; i < PL_USD_PRIMVAR_COUNT; i++) {
        pl_channel *channel =
            i == PL_USD_NORMALS  ? &source->channels[PL_NORMALS]
            : i == PL_USD_COLORS ? &source->channels[PL_COLORS]
            : i == PL_USD_OPACITIES
                ? &opacities
                : &source->channels[pl_find_channel(PLINTH_UV, (uint32_t)(i - PL_USD_FIRST_UVS))];
        bool is_taken = channel->values != NULL; /* by a shape's own */
        if (!is_taken && (!pl_usd_make_channel(r->usd, outline, &r->gprim->primvars[i],
                                               &r->arrays[FIRST_VALUES + i],
                                               &r->arrays[FIRST_INDICES + i], channel) ||
                          !mend_channel(r, i, source, outline->indices.count))) {
            return false;
        }
    }
    return pl_usd_add_opacities(r->usd->load, outline, &source->channels[PL_COLORS], &opacities);
}

bool pl_usd_read_source(pl_usd *usd, const pl_usd_gprim *gprim, pl_usd_outline *outline,
                        pl_source *source) {
    reading r = {.usd = usd, .gprim = gprim};
    if (!read_arrays(&r) || !run_passes(&r) || !make_outline(&r, outline, source)) {
        return false;
    }
    source->channels[PL_POSITIONS] = (pl_channel){.values = outline->points.floats,
                                                  .indices = outline->indices.block,
                                                  .count = outline->points.count};
    bool ok = outline->indices.count == 0 || make_channels(&r, outline, source);
    for (size_t i = FIRST_VALUES; i < ARRAY_COUNT; i++) {
        pl_release(usd->load, r.arrays[i].block);
    }
    return ok;
}
