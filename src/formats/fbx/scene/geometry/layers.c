/* A layer of normals, uvs or colours becomes a channel, with an index for each corner. */
#include "formats/fbx/scene/geometry/geometry.h"

#include "mesh/normals/faces.h"

#include <float.h>

/* For each corner, which of the layer's items is its own. */
static uint32_t *list_items(pl_load *load, const pl_source *source, pl_fbx_mapping mapping) {
    uint32_t *items = pl_allocate(load, source->corner_count, sizeof *items);
    if (!items) {
        return NULL;
    }
    if (mapping == PL_FBX_BY_POSITION) {
        return memcpy(items, source->channels[PL_POSITIONS].indices,
                      source->corner_count * sizeof *items);
    }
    uint32_t polygon = 0;
    for (size_t i = 0; i < source->runs.count; i++) {
        pl_run run = source->runs.items[i];
        for (uint32_t at = 0; at < run.face_count * run.face_size; at++) {
            items[run.first_corner + at] = mapping == PL_FBX_BY_CORNER ? run.first_corner + at
                                           : mapping == PL_FBX_BY_POLYGON
                                               ? polygon + at / run.face_size
                                               : 0;
        }
        polygon += run.face_count;
    }
    return items;
}

/* An index of -1 is how a file says that a corner has no value. */
static void check_indices(pl_fbx_layer *layer, pl_channel *channel, size_t corner_count) {
    uint32_t *indices = channel->indices;
    uint32_t highest = 0;
    for (size_t i = 0; i < corner_count; i++) {
        highest = PL_MAX(highest, indices[i]);
    }
    channel->has_gaps = highest >= channel->count;
    for (size_t i = 0; channel->has_gaps && i < corner_count; i++) {
        if (indices[i] >= channel->count && indices[i] != PL_NONE) {
            indices[i] = PL_NONE;
            layer->bad_indices++;
        }
    }
}

static bool index_corners(pl_fbx_geometry *geometry, pl_fbx_layer *layer, pl_channel *channel) {
    pl_load *load = geometry->document->load;
    size_t corner_count = geometry->source.corner_count;
    uint32_t *listed = NULL;
    if (layer->indices.count > 0) {
        listed = pl_fbx_fetch(geometry, &layer->indices);
    }
    bool serves = layer->mapping == PL_FBX_BY_CORNER && layer->indices.count >= corner_count;
    channel->indices = serves ? listed : list_items(load, &geometry->source, layer->mapping);
    if (!channel->indices || pl_failed(load)) {
        return false;
    }
    if (listed && !serves) {
        for (size_t i = 0; i < corner_count; i++) {
            uint32_t item = channel->indices[i];
            channel->indices[i] = item < layer->indices.count ? listed[item] : channel->count;
        }
        pl_release(load, listed);
    }
    check_indices(layer, channel, corner_count);
    return true;
}

/* Every value has two to four floats, so its first and its last eight bytes cover it. */
PL_SPECIALIZED bool are_same(const float *a, const float *b, size_t width) {
    return pl_load_u64(a) == pl_load_u64(b) &&
           pl_load_u64(a + width - 2) == pl_load_u64(b + width - 2);
}

static bool shrink_values(pl_load *load, pl_channel *channel, size_t width) {
    float *values = pl_allocate(load, channel->count, width * sizeof *values);
    if (values) {
        memcpy(values, channel->values, channel->count * width * sizeof *values);
        pl_release(load, channel->values);
        channel->values = values;
    }
    return values != NULL;
}

/* Most files list a normal anew for each corner. On a smooth surface it repeats its position's last
 * one, and on a flat face the corner's before it. Without those there are far fewer to normalise
 * and to hold, and welding can compare indices alone. */
PL_SPECIALIZED bool share_repeats(pl_load *load, const pl_source *source, pl_channel *channel,
                                  size_t width) {
    const pl_channel *positions = &source->channels[PL_POSITIONS];
    uint32_t *latest = pl_allocate_zeroed(load, positions->count, sizeof *latest); /* plus one */
    uint32_t *indices = pl_allocate(load, source->corner_count, sizeof *indices);
    if (!latest || !indices) {
        return false;
    }
    float *values = channel->values;
    const uint32_t *position_of = positions->indices;
    uint32_t count = 0;
    for (size_t corner = 0, end = source->corner_count; corner < end; corner++) {
        const float *value = values + corner * width;
        uint32_t *known = &latest[position_of[corner]];
        if (!*known || !are_same(value, values + (*known - 1) * width, width)) {
            if (count == 0 || !are_same(value, values + (count - 1) * width, width)) {
                memmove(values + count++ * width, value, width * sizeof(float));
            }
            *known = count;
        }
        indices[corner] = *known - 1;
    }
    pl_release(load, latest);
    channel->indices = indices;
    channel->count = count;
    return count > source->corner_count / 16 * 15 || shrink_values(load, channel, width);
}

bool pl_fbx_share_repeats(pl_load *load, pl_source *source, pl_channel_id id) {
    pl_channel *channel = &source->channels[id];
    return id == PL_NORMALS ? share_repeats(load, source, channel, 3)
                            : share_repeats(load, source, channel, pl_channel_width(id));
}

bool pl_fbx_read_vectors(pl_fbx_geometry *geometry, pl_fbx_layer *layer, pl_channel *vectors) {
    *vectors = (pl_channel){.values = pl_fbx_fetch(geometry, &layer->values),
                            .count = (uint32_t)PL_MIN(layer->values.count / 3, INT32_MAX)};
    return vectors->values && index_corners(geometry, layer, vectors);
}

static bool map_values(pl_fbx_geometry *geometry, pl_fbx_layer *layer, pl_channel_id id) {
    pl_load *load = geometry->document->load;
    pl_source *source = &geometry->source;
    pl_channel *channel = &source->channels[id];
    uint32_t position_count = source->channels[PL_POSITIONS].count;
    bool is_direct = layer->indices.count == 0;
    if (is_direct && layer->mapping == PL_FBX_BY_POSITION && channel->count >= position_count) {
        channel->count = position_count;
        return true;
    }
    if (is_direct && layer->mapping == PL_FBX_BY_CORNER && channel->count >= source->corner_count) {
        return pl_fbx_share_repeats(load, source, id);
    }
    return index_corners(geometry, layer, channel);
}

/* Those that have no direction become zero. Returns how many they are. */
static uint32_t normalize(const pl_channel *normals) {
    uint32_t bad = 0;
    for (uint32_t i = 0; i < normals->count; i++) {
        float *normal = normals->values + 3 * (size_t)i;
        pl_vector direction = pl_vector_at(normal, 0);
        double square = pl_dot(direction, direction);
        if (fabs(square - 1) < 1e-6) {
            for (int axis = 0; axis < 3; axis++) {
                normal[axis] += 0.0F; /* minus zero would not weld with zero */
            }
        } else if (square > 0 && square <= DBL_MAX) {
            pl_store_normal(normal, direction);
        } else {
            normal[0] = normal[1] = normal[2] = 0;
            bad++;
        }
    }
    return bad;
}

static bool unlink_bad_normals(pl_load *load, pl_source *source, pl_fbx_layer *layer) {
    pl_channel *normals = &source->channels[PL_NORMALS];
    if (!pl_give_own_indices(load, source, PL_NORMALS)) {
        return false;
    }
    for (size_t corner = 0; corner < source->corner_count; corner++) {
        uint32_t index = normals->indices[corner];
        if (index == PL_NONE) {
            continue;
        }
        pl_vector normal = pl_vector_at(normals->values, index);
        if (pl_dot(normal, normal) == 0) {
            normals->indices[corner] = PL_NONE;
            normals->has_gaps = true;
            layer->bad_values++;
        }
    }
    return true;
}

/* Returns how many had to be repaired. */
static uint32_t flip_uvs(const pl_channel *uvs) {
    float *values = uvs->values;
    uint32_t bad = 0;
    for (size_t i = 0, count = uvs->count; i < count; i++) {
        float u = values[2 * i];
        float v = values[2 * i + 1];
        bad += fabsf(u) <= FLT_MAX && fabsf(v) <= FLT_MAX ? 0U : 1U;
        values[2 * i] = fabsf(u) <= FLT_MAX ? u + 0.0F : 0;
        values[2 * i + 1] = 1 - (fabsf(v) <= FLT_MAX ? v : 0);
    }
    return bad;
}

bool pl_fbx_read_layer(pl_fbx_geometry *geometry, pl_fbx_layer *layer, pl_channel_id id) {
    pl_channel *channel = &geometry->source.channels[id];
    channel->values = pl_fbx_fetch(geometry, &layer->values);
    channel->count = (uint32_t)PL_MIN(layer->values.count / pl_channel_width(id), INT32_MAX);
    if (!channel->values || !map_values(geometry, layer, id)) {
        return false;
    }
    if (pl_kind_of(id)->semantic == PLINTH_UV) {
        layer->bad_values = flip_uvs(channel);
    }
    return id != PL_NORMALS || normalize(channel) == 0 ||
           unlink_bad_normals(geometry->document->load, &geometry->source, layer);
}
