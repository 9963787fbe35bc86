/* A file's own tangents, which its normal maps were baked against. They are as large as the normals
 * twice over, so they are read only once the materials or the options ask for tangents. */
#include "formats/fbx/scene/geometry/geometry.h"

#include "base/jobs.h"
#include "base/math/vector.h"

#include <math.h>

#define CORNERS_PER_WORKER ((uint64_t)16 << 10)

static bool options_ask_for_tangents(const plinth_options *options) {
    return options->layout || options->tangents != PLINTH_TANGENTS_NEEDED || options->keep_all;
}

/* They are of no use beside normals that plinth makes. */
static bool wants_own_tangents(const plinth_options *options, const pl_fbx_geometry *geometry) {
    uint32_t sets = geometry->mapped_uv_sets;
    return geometry->has_tangents && (sets != 0 || options_ask_for_tangents(options)) &&
           (sets & (sets - 1)) == 0 && pl_wanted_channels(options) & PL_CHANNEL_BIT(PL_TANGENTS) &&
           options->normals <= PLINTH_NORMALS_KEEP &&
           !geometry->source.channels[PL_NORMALS].has_gaps;
}

static pl_vector vector_of(const pl_source *source, const pl_channel *channel, size_t corner) {
    uint32_t index =
        (channel->indices ? channel : &source->channels[PL_POSITIONS])->indices[corner];
    return index == PL_NONE ? (pl_vector){0} : pl_vector_at(channel->values, index);
}

/* The binormal points toward the file's +v, which is the top of the image, as plinth's w has it.
 * Exporters write zeros where the uvs have no area; any tangent serves there, and this is false. */
static bool store_tangent(pl_vector normal, pl_vector tangent, pl_vector binormal, float out[4]) {
    double side = pl_dot(pl_cross(normal, tangent), binormal);
    bool is_usable = isnormal(side);
    if (!is_usable) {
        tangent =
            pl_cross(normal, fabs(normal.y) < 0.5 ? (pl_vector){0, 1, 0} : (pl_vector){0, 0, 1});
    }
    double length = sqrt(pl_dot(tangent, tangent));
    length = length > 0 ? length : 1;
    out[0] = (float)(tangent.x / length) + 0.0F;
    out[1] = (float)(tangent.y / length) + 0.0F;
    out[2] = (float)(tangent.z / length) + 0.0F;
    out[3] = is_usable && side < 0 ? -1 : 1;
    return is_usable;
}

static bool read_own_tangents(void *context, size_t task, uint32_t worker) {
    (void)worker;
    pl_fbx_geometry *geometry = (pl_fbx_geometry *)context + task;
    pl_load *load = geometry->document->load;
    pl_source *source = &geometry->source;
    uint32_t set = geometry->mapped_uv_sets ? pl_lowest_bit(geometry->mapped_uv_sets) : 0;
    pl_fbx_layer layers[2];
    if (!wants_own_tangents(&load->options, geometry) || source->corner_count == 0 ||
        !pl_fbx_plan_tangents(geometry, set, layers)) {
        return true;
    }
    pl_channel stated[2];
    float *values = pl_allocate(load, source->corner_count, 4 * sizeof(float));
    if (!values || !pl_fbx_read_vectors(geometry, &layers[0], &stated[0]) ||
        !pl_fbx_read_vectors(geometry, &layers[1], &stated[1])) {
        return false;
    }
    size_t usable = 0;
    for (size_t i = 0; i < source->corner_count; i++) {
        usable += store_tangent(vector_of(source, &source->channels[PL_NORMALS], i),
                                vector_of(source, &stated[0], i), vector_of(source, &stated[1], i),
                                values + 4 * i);
    }
    pl_release_channel(load, &stated[0]);
    pl_release_channel(load, &stated[1]);
    if (2 * usable <= source->corner_count) {
        pl_release(load, values);
        return true;
    }
    source->channels[PL_TANGENTS] = (pl_channel){.values = values, .count = source->corner_count};
    return pl_fbx_share_repeats(load, source, PL_TANGENTS);
}

bool pl_fbx_read_tangents(pl_load *load, pl_fbx_geometry *geometries, size_t count) {
    uint64_t corners = 0;
    for (size_t i = 0; i < count; i++) {
        corners += wants_own_tangents(&load->options, &geometries[i])
                       ? geometries[i].source.corner_count
                       : 0;
    }
    return corners == 0 || pl_run_tasks(load, pl_worker_count(load, corners, CORNERS_PER_WORKER),
                                        count, read_own_tangents, geometries);
}
