/* Stores a track's times and values in the form that glTF wants for its property. */
#include "write/gltf/keyframes.h"

#include "base/math/vector.h"
#include "scene/pose/keys.h"
#include "scene/rigs.h"
#include "write/gltf/binary.h"

/* Tracks often have the same times, and may have the same values. Those are stored once. */
static uint32_t add_once(pl_writer *writer, const float *values, size_t count, size_t width,
                         pl_accessor_use use) {
    const pl_span bytes = {(const char *)values, count * width * sizeof *values};
    uint32_t *accessor = pl_table_place(writer->load, &writer->accessors_by_values,
                                        use == PL_TIMES ? 0 : width, bytes);
    if (accessor && *accessor == PL_NONE) {
        *accessor = pl_add_floats(writer, values, count, width, use);
    }
    return accessor ? *accessor : PL_NONE;
}

static uint32_t add_booleans(pl_writer *writer, const float *values, size_t count) {
    char *bytes = pl_scratch_record(writer->load, count, 1);
    for (size_t i = 0; bytes && i < count; i++) {
        bytes[i] = (char)(values[i] != 0);
    }
    return pl_add_accessor(
        writer, (pl_accessor){.view = pl_add_view(writer, (pl_view){.bytes = {bytes, count}}),
                              .component = PL_GLTF_UINT8,
                              .count = count,
                              .width = 1});
}

static const float *multiplied(pl_load *load, const float *values, size_t count, float factor) {
    float *copy = factor == 1 ? NULL : pl_scratch_record(load, count, sizeof *copy);
    for (size_t i = 0; copy && i < count; i++) {
        copy[i] = pl_nearest_finite((double)values[i] * factor);
    }
    return copy ? copy : values;
}

pl_sampler pl_add_sampler(pl_writer *writer, const plinth_track *track, float factor) {
    pl_sampler sampler = {add_once(writer, track->times, track->key_count, 1, PL_TIMES), 0,
                          track->interpolation, track->sampler_metadata};
    const float *values = track->values;
    size_t count = track->key_count * pl_values_per_key(track), width = track->width;
    if (track->interpolation == PLINTH_INTERPOLATION_CUBIC && track->key_count == 1) {
        sampler.interpolation = PLINTH_INTERPOLATION_STEP; /* a spline needs two keys */
        values += width;
        count = 1;
    }
    if (track->property == PLINTH_PROPERTY_MORPH_WEIGHTS) {
        count *= width;
        width = 1;
    }
    sampler.output = track->property == PLINTH_PROPERTY_VISIBILITY
                         ? add_booleans(writer, values, count)
                         : add_once(writer, multiplied(writer->load, values, count * width, factor),
                                    count, width, PL_PLAIN_DATA);
    return sampler;
}

pl_sampler pl_add_cooked_sampler(pl_writer *writer, const pl_cooked_track *track) {
    uint32_t input = pl_add_column(writer, &track->times, PL_TIMES);
    return (pl_sampler){input, pl_add_column(writer, &track->values, PL_PLAIN_DATA),
                        track->interpolation, track->source->sampler_metadata};
}

/* ---- Colour and opacity together ----------------------------------------------------------- */

static bool have_same_keys(const plinth_track *first, const plinth_track *second) {
    return first->interpolation == second->interpolation && first->key_count == second->key_count &&
           pl_floats_equal(first->times, second->times, first->key_count);
}

/* Gives `joined` the times of both tracks. */
static void merge_times(pl_load *load, const plinth_track *first, const plinth_track *second,
                        plinth_track *joined) {
    float *times = pl_scratch_record(load, first->key_count + second->key_count, sizeof *times);
    size_t count = 0;
    for (size_t a = 0, b = 0; times && (a < first->key_count || b < second->key_count); count++) {
        bool is_first =
            b == second->key_count || (a < first->key_count && first->times[a] <= second->times[b]);
        times[count] = is_first ? first->times[a] : second->times[b];
        a += is_first;
        b += b < second->key_count && second->times[b] == times[count];
    }
    joined->times = times;
    joined->key_count = count;
    joined->interpolation = first->interpolation == PLINTH_INTERPOLATION_STEP &&
                                    second->interpolation == PLINTH_INTERPOLATION_STEP
                                ? PLINTH_INTERPOLATION_STEP
                                : PLINTH_INTERPOLATION_LINEAR;
}

/* Fills `width` of each four values of `joined` from a track, or else with a constant. */
static void fill(const plinth_track *joined, float *out, const plinth_track *track,
                 const float *constant, size_t width) {
    size_t per_key = pl_values_per_key(joined);
    bool is_copy = track && have_same_keys(joined, track);
    for (size_t i = 0; i < joined->key_count * per_key; i++, out += 4) {
        if (is_copy) {
            memcpy(out, track->values + i * width, width * sizeof(float));
        } else if (track) {
            pl_sample_track(track, joined->times[i], out);
        } else if (i % per_key == per_key / 2) {
            memcpy(out, constant, width * sizeof(float));
        }
    }
}

/* See plinth_material.transmissive_color. Only FBX animates such a material, with linear keys. */
static void undo_imitation(const plinth_material *material, float *colors, size_t count) {
    for (float *color = colors; color < colors + 4 * count; color += 4) {
        for (size_t i = 0; i < 3; i++) {
            float change = (color[i] - material->diffuse[i]) * (1 - material->transmission);
            color[i] = PL_MIN(PL_MAX(material->transmissive_color[i] + change, 0), 1);
        }
        float gain =
            material->opacity > 0 ? material->transmissive_color[3] / material->opacity : 1;
        color[3] = PL_MIN(color[3] * gain, 1);
    }
}

pl_sampler pl_add_base_color_sampler(pl_writer *writer, const plinth_track *color,
                                     const plinth_track *opacity) {
    plinth_track joined = *(color ? color : opacity);
    if (color && opacity && !have_same_keys(color, opacity)) {
        merge_times(writer->load, color, opacity, &joined);
    }
    float *values = pl_scratch_record(writer->load, joined.key_count * pl_values_per_key(&joined),
                                      4 * sizeof(float));
    if (pl_failed(writer->load)) {
        return (pl_sampler){0};
    }
    fill(&joined, values, color, joined.material->diffuse, 3);
    fill(&joined, values + 3, opacity, &joined.material->opacity, 1);
    if (joined.material->imitates_transmission) {
        undo_imitation(joined.material, values, joined.key_count);
    }
    joined.values = values;
    joined.width = 4;
    return pl_add_sampler(writer, &joined, 1);
}
