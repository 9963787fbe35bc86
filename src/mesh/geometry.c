/* Copies, reorders and replaces a geometry's vertices and indices. */
#include "mesh/geometry.h"

#include "mesh/layout/describe.h"

/* Neighbouring channels that old and new vertices both have, so that they move in one copy. */
typedef struct stretch {
    const float *from;
    size_t from_width; /* 0 for a fallback */
    size_t to, size;
} stretch;

static size_t plan_stretches(const pl_geometry *geometry, uint32_t channels, stretch *plan) {
    size_t count = 0;
    for (uint32_t left = channels; left; left &= left - 1) {
        pl_channel_id id = pl_lowest_bit(left);
        const float *values = pl_values_of(geometry, id);
        stretch *last = count > 0 ? &plan[count - 1] : NULL;
        if (last && values && last->from_width && last->from + last->size == values) {
            last->size += pl_channel_width(id);
        } else {
            plan[count++] =
                (stretch){values ? values : pl_kind_of(id)->fallback, values ? geometry->width : 0,
                          pl_channel_offset(channels, id), pl_channel_width(id)};
        }
    }
    return count;
}

/* Sizes are small and vary, where a few overlapping moves beat a call to memcpy. */
static inline void copy_floats(float *to, const float *from, size_t size) {
    if (size < 4) {
        to[0] = from[0];
        to[size / 2] = from[size / 2];
        to[size - 1] = from[size - 1];
        return;
    }
    for (size_t at = 0; at + 4 < size; at += 4) {
        memcpy(to + at, from + at, 4 * sizeof(float));
    }
    memcpy(to + size - 4, from + size - 4, 4 * sizeof(float));
}

void pl_copy_vertices(const pl_geometry *geometry, uint32_t channels, const uint32_t *from,
                      uint32_t count, float *out) {
    stretch plan[PL_CHANNEL_COUNT];
    size_t stretch_count = plan_stretches(geometry, channels, plan);
    size_t width = pl_vertex_width(channels);
    for (size_t i = 0; i < count; i++, out += width) {
        size_t vertex = from ? from[i] : i;
        for (const stretch *part = plan; part < plan + stretch_count; part++) {
            copy_floats(out + part->to, part->from + vertex * part->from_width, part->size);
        }
    }
}

bool pl_rebuild_vertices(pl_load *load, pl_geometry *geometry, uint32_t channels,
                         const uint32_t *from, uint32_t count) {
    uint32_t width = pl_vertex_width(channels);
    float *vertices = pl_allocate(load, count, width * sizeof(float));
    if (!vertices) {
        return false;
    }
    pl_copy_vertices(geometry, channels, from, count, vertices);
    pl_release(load, geometry->owns_vertices ? geometry->vertices : NULL);
    geometry->channels = channels;
    geometry->width = width;
    geometry->vertices = vertices;
    geometry->vertex_count = count;
    geometry->owns_vertices = true;
    return true;
}

void pl_replace_indices(pl_load *load, pl_geometry *geometry, uint32_t *block, uint32_t count) {
    pl_release(load, geometry->owns_indices ? geometry->indices : NULL);
    geometry->indices = block;
    geometry->index_count = count;
    geometry->owns_indices = true;
}

void pl_renumber_lods(pl_geometry *geometry, const uint32_t *numbers) {
    for (uint32_t level = 0; level < geometry->lod_count; level++) {
        const pl_lod *lod = &geometry->lods[level];
        bool is_lost = false;
        for (uint32_t i = 0; i < lod->index_count; i++) {
            lod->indices[i] = numbers[lod->indices[i]];
            is_lost |= lod->indices[i] == PL_NONE;
        }
        if (is_lost) {
            pl_drop_lods(geometry);
        }
    }
}

uint32_t *pl_find_first_corners(pl_load *load, const pl_geometry *geometry) {
    uint32_t *corners = pl_allocate(load, geometry->vertex_count, sizeof *corners);
    for (uint32_t i = corners ? geometry->index_count : 0; i-- > 0;) {
        corners[geometry->indices[i]] = i;
    }
    return corners;
}

bool pl_order_vertices_by_use(pl_load *load, pl_geometry *geometry) {
    uint32_t *numbers = pl_allocate(load, geometry->vertex_count, 2 * sizeof(uint32_t));
    if (!numbers) {
        return false;
    }
    memset(numbers, 0xFF, geometry->vertex_count * sizeof(uint32_t));
    uint32_t *from = numbers + geometry->vertex_count;
    uint32_t count = 0;
    for (uint32_t *index = geometry->indices; index < geometry->indices + geometry->index_count;
         index++) {
        if (numbers[*index] == PL_NONE) {
            from[count] = *index;
            numbers[*index] = count++;
        }
        *index = numbers[*index];
    }
    pl_renumber_lods(geometry, numbers);
    bool rebuilt = pl_rebuild_vertices(load, geometry, geometry->channels, from, count);
    pl_release(load, numbers);
    return rebuilt;
}

bool pl_unweld(pl_load *load, pl_geometry *geometry) {
    if (geometry->index_count > PL_MOST_VERTICES) {
        return pl_fail_too_large(load, "vertices", PL_MOST_VERTICES);
    }
    if (geometry->lod_count > 0) {
        uint32_t *corners = pl_find_first_corners(load, geometry);
        if (!corners) {
            return false;
        }
        pl_renumber_lods(geometry, corners);
        pl_release(load, corners);
    }
    if (!pl_rebuild_vertices(load, geometry, geometry->channels, geometry->indices,
                             geometry->index_count)) {
        return false;
    }
    for (uint32_t i = 0; i < geometry->index_count; i++) {
        geometry->indices[i] = i;
    }
    return true;
}

void pl_release_geometry(pl_load *load, pl_geometry *geometry) {
    pl_release(load, geometry->owns_vertices ? geometry->vertices : NULL);
    pl_release(load, geometry->owns_indices ? geometry->indices : NULL);
    geometry->vertices = NULL;
    geometry->indices = NULL;
}
