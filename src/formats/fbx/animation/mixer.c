/* Turns each driver into a term, and applies the terms from the lowest layer up. */
#include "formats/fbx/animation/mixer.h"

#include "formats/fbx/animation/angles.h"

#include <math.h>

/* The values of a layer's BlendMode. */
enum {
    BLEND_ADD,
    BLEND_REPLACE,
    BLEND_FADE
};

typedef struct input {
    uint32_t curve;  /* in the mixer, or PL_NONE */
    double constant; /* without one; NaN to leave the value as it is */
} input;

typedef struct pl_fbx_term {
    pl_fbx_variable variable;
    bool is_lowest;
    double rest[3];
    input components[3], percent;
    int blend;
    bool multiplies, composes;
} term;

static bool is_constant(const pl_fbx_curve *curve) {
    for (size_t i = 0; i + 1 < curve->key_count; i++) {
        const pl_fbx_key *key = &curve->keys[i];
        bool is_flat =
            !(key->flags & PL_FBX_KEY_CUBIC) || (key->tangents[0] == 0 && key->tangents[1] == 0);
        if (!is_flat || key[1].value != key->value) {
            return false;
        }
    }
    return true;
}

static bool read_input(pl_fbx_mixer *mixer, const pl_fbx_record *record, double fallback,
                       input *read) {
    const pl_fbx_document *document = mixer->takes->document;
    *read = (input){PL_NONE, fallback};
    if (!record) {
        return true;
    }
    pl_fbx_curve curve;
    if (!pl_fbx_spend(mixer->takes, pl_fbx_count_keys(record)) ||
        !pl_fbx_read_curve(document, record, &curve)) {
        return false;
    }
    if (curve.is_damaged && !mixer->damaged_record) {
        mixer->damaged_record = record;
    }
    if (is_constant(&curve)) {
        read->constant = curve.key_count ? curve.keys->value : fallback;
        pl_release(document->load, curve.keys);
        return true;
    }
    read->curve = (uint32_t)mixer->curves.count;
    return PL_APPEND(document->load, &mixer->curves, curve);
}

static bool read_blending(pl_fbx_mixer *mixer, const pl_fbx_object *layer, term *added) {
    double mode = pl_fbx_number(layer, "BlendMode", BLEND_ADD);
    added->blend = mode == BLEND_ADD ? BLEND_ADD : mode == BLEND_FADE ? BLEND_FADE : BLEND_REPLACE;
    added->multiplies =
        added->variable.is_scale && pl_fbx_number(layer, "ScaleAccumulationMode", 0) == 0;
    added->composes =
        added->variable.rotation_axes && pl_fbx_number(layer, "RotationAccumulationMode", 0) == 0;
    const pl_fbx_driver *weight = pl_fbx_find_driver(mixer->takes, mixer->take, layer, "Weight");
    return read_input(mixer, weight ? weight->curves[0] : NULL, pl_fbx_number(layer, "Weight", 100),
                      &added->percent);
}

bool pl_fbx_connect(pl_fbx_mixer *mixer, const pl_fbx_object *object, const char *property,
                    pl_fbx_variable variable) {
    const pl_fbx_driver *lowest = pl_fbx_find_driver(mixer->takes, mixer->take, object, property);
    if (lowest) {
        pl_fbx_mark_played(lowest);
    }
    return pl_fbx_connect_driver(mixer, lowest, variable);
}

bool pl_fbx_connect_driver(pl_fbx_mixer *mixer, const pl_fbx_driver *lowest,
                           pl_fbx_variable variable) {
    for (const pl_fbx_driver *driver = lowest; driver;
         driver = pl_fbx_driver_at(mixer->takes, driver->above)) {
        term added = {.variable = variable, .is_lowest = driver == lowest, .blend = BLEND_REPLACE};
        for (size_t i = 0; i < variable.width; i++) {
            added.rest[i] = variable.values[i];
            if (!read_input(mixer, driver->curves[i], driver->defaults[i], &added.components[i])) {
                return false;
            }
        }
        if (!pl_fbx_spend(mixer->takes, sizeof added / sizeof(float)) ||
            (driver->layer && !read_blending(mixer, driver->layer, &added)) ||
            !PL_APPEND(mixer->takes->document->load, &mixer->terms, added)) {
            return false;
        }
    }
    return true;
}

static double value_of(pl_fbx_mixer *mixer, input source, double time) {
    return source.curve == PL_NONE ? source.constant
                                   : pl_fbx_curve_value(&mixer->curves.items[source.curve], time);
}

static double signed_power(double base, double exponent) {
    return exponent == 0 ? 1 : copysign(pow(fabs(base), exponent), base);
}

static void blend(const term *layer, const double own[3], double weight) {
    double *values = layer->variable.values;
    double kept = layer->blend == BLEND_ADD ? 1 : 1 - weight;
    if (layer->composes) {
        (layer->blend == BLEND_ADD ? pl_fbx_add_angles : pl_fbx_fade_angles)(
            values, own, weight, layer->variable.rotation_axes);
        return;
    }
    for (size_t i = 0; i < layer->variable.width; i++) {
        values[i] = layer->multiplies ? signed_power(values[i], kept) * signed_power(own[i], weight)
                                      : values[i] * kept + own[i] * weight;
    }
}

static void apply(pl_fbx_mixer *mixer, const term *layer, double time) {
    double *values = layer->variable.values;
    double own[3] = {0};
    for (size_t i = 0; i < layer->variable.width; i++) {
        values[i] = layer->is_lowest ? layer->rest[i] : values[i];
        own[i] = value_of(mixer, layer->components[i], time);
        if (isnan(own[i])) {
            own[i] = layer->blend == BLEND_ADD ? layer->multiplies : values[i];
        }
        values[i] = layer->blend == BLEND_REPLACE ? own[i] : values[i];
    }
    double weight = layer->blend == BLEND_REPLACE ? 0 : value_of(mixer, layer->percent, time) / 100;
    if (weight > 0) {
        blend(layer, own, PL_MIN(weight, 1));
    }
}

void pl_fbx_mix(pl_fbx_mixer *mixer, double time) {
    for (size_t i = 0; i < mixer->terms.count; i++) {
        apply(mixer, &mixer->terms.items[i], time);
    }
}

void pl_fbx_release_mixer(pl_fbx_mixer *mixer) {
    pl_load *load = mixer->takes->document->load;
    for (size_t i = 0; i < mixer->curves.count; i++) {
        pl_release(load, mixer->curves.items[i].keys);
    }
    pl_release(load, mixer->curves.items);
    pl_release(load, mixer->terms.items);
}
