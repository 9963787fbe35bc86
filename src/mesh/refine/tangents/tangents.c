/* Decides which parts get tangents, and runs the steps that make them. */
#include "mesh/refine/tangents/tangents.h"

#include "mesh/refine/tangents/job.h"

static pl_channel_id tangent_uvs(const plinth_material *material) {
    const plinth_texture *map = pl_tangent_map(material);
    return map ? pl_find_channel(PLINTH_UV, map->uv_set) : PL_UVS;
}

uint32_t pl_tangent_uvs_wanted_by(const plinth_material *material) {
    return pl_needs_tangents(material) ? (uint32_t)tangent_uvs(material) : PL_NONE;
}

static bool wants_tangents(const plinth_options *options, const plinth_material *material,
                           plinth_topology topology, uint32_t channels) {
    if (options->tangents == PLINTH_TANGENTS_KEEP || topology != PLINTH_TRIANGLES) {
        return false;
    }
    uint32_t inputs = PL_CHANNEL_BIT(PL_NORMALS) | PL_CHANNEL_BIT(tangent_uvs(material));
    bool has_place = pl_wanted_channels(options) & ~channels & PL_CHANNEL_BIT(PL_TANGENTS);
    return has_place && (channels & inputs) == inputs &&
           (options->tangents == PLINTH_TANGENTS_ALL || options->layout ||
            pl_needs_tangents(material));
}

static bool run_has(const pl_source *source, const pl_run *run, pl_channel_id id) {
    const pl_channel *channel = &source->channels[id];
    if (!channel->values || !channel->has_gaps || !channel->indices) {
        return channel->values != NULL;
    }
    for (uint32_t i = 0; i < run->face_count * run->face_size; i++) {
        if (channel->indices[run->first_corner + i] != PL_NONE) {
            return true;
        }
    }
    return false;
}

bool pl_will_get_tangents(const plinth_options *options, const pl_source *source) {
    uint32_t channels = options->normals == PLINTH_NORMALS_KEEP ? 0 : PL_CHANNEL_BIT(PL_NORMALS);
    for (pl_channel_id id = 0; id < PL_CHANNEL_COUNT; id++) {
        channels |= source->channels[id].values ? PL_CHANNEL_BIT(id) : 0;
    }
    if (source->channels[PL_TANGENTS].has_gaps) {
        channels &= ~PL_CHANNEL_BIT(PL_TANGENTS);
    }
    uint32_t refused = PL_NONE; /* a part can have very many runs */
    for (size_t i = 0; i < source->runs.count; i++) {
        const pl_run *run = &source->runs.items[i];
        const plinth_part *part = source->parts.items[run->part].result;
        if (run->part == refused ||
            !wants_tangents(options, part->material, part->topology, channels)) {
            refused = run->part;
        } else if (run_has(source, run, tangent_uvs(part->material))) {
            return true;
        }
    }
    return false;
}

/* ---- Equal vertices ------------------------------------------------------------------------ */

/* The position and the normal, which follows it, and then the uv. */
typedef struct vertex_key {
    uint64_t words[4];
} vertex_key;

static inline vertex_key key_of(const float *vertex, size_t uv_offset) {
    float values[8];
    memcpy(values, vertex, 6 * sizeof(float));
    memcpy(values + 6, vertex + uv_offset, 2 * sizeof(float));
    for (size_t i = 0; i < 8; i++) {
        values[i] += 0.0F; /* turns -0 into 0 */
    }
    vertex_key key;
    memcpy(&key, values, sizeof key);
    return key;
}

static inline uint32_t hash_of(vertex_key key) {
    uint64_t hash = 0;
    for (size_t i = 0; i < PL_COUNT_OF(key.words); i++) {
        hash = (hash ^ hash >> 29 ^ key.words[i]) * 0x9E3779B97F4A7C15U;
    }
    return (uint32_t)((hash ^ hash >> 32) * 0x9E3779B97F4A7C15U >> 32);
}

/* Welding goes by a file's indices and by every channel, so equal values can still be apart. */
static bool find_equal_vertices(const pl_tangent_job *job) {
    const size_t look_ahead = 16;
    const float *vertices = job->geometry->vertices;
    size_t count = job->geometry->vertex_count;
    size_t width = job->geometry->width;
    size_t uv_offset = pl_channel_offset(job->geometry->channels, job->uvs);
    uint64_t size = PL_MIN((uint64_t)count * 2, UINT32_MAX);
    uint32_t *table = pl_allocate(job->load, (size_t)size, sizeof *table);
    uint32_t *hashes = pl_allocate(job->load, count, sizeof *hashes);
    if (!table || !hashes) {
        return false;
    }
    memset(table, 0xFF, (size_t)size * sizeof *table);
    for (size_t i = 0; i < count; i++) {
        hashes[i] = hash_of(key_of(vertices + i * width, uv_offset));
    }
    for (size_t i = 0; i < count; i++) {
        PL_PREFETCH(&table[hashes[PL_MIN(i + look_ahead, count - 1)] * size >> 32]);
        uint64_t slot = hashes[i] * size >> 32;
        for (; table[slot] != PL_NONE; slot = slot + 1 < size ? slot + 1 : 0) {
            if (hashes[table[slot]] == hashes[i]) {
                vertex_key key = key_of(vertices + i * width, uv_offset);
                vertex_key other = key_of(vertices + table[slot] * width, uv_offset);
                if (memcmp(&key, &other, sizeof key) == 0) {
                    break;
                }
            }
        }
        table[slot] = job->leaders[i] = PL_MIN(table[slot], (uint32_t)i);
    }
    pl_release(job->load, table);
    pl_release(job->load, hashes);
    return true;
}

bool pl_add_tangents(pl_load *load, pl_geometry *geometry) {
    if (!wants_tangents(&load->options, geometry->material, geometry->topology,
                        geometry->channels)) {
        return true;
    }
    pl_tangent_job job = {load, geometry, tangent_uvs(geometry->material),
                          pl_allocate(load, geometry->index_count / 3, sizeof *job.kinds),
                          pl_allocate(load, geometry->vertex_count, sizeof *job.leaders)};
    if (!job.kinds || !job.leaders || !find_equal_vertices(&job) || !pl_find_tangent_fans(&job)) {
        return false;
    }
    pl_average_tangents(&job);
    geometry->made_channels |= PL_CHANNEL_BIT(PL_TANGENTS);
    pl_release(load, job.kinds);
    pl_release(load, job.leaders);
    return true;
}
