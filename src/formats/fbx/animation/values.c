/* A curve drives one of FBX's properties, and a track one of plinth's fields, which may depend on
 * several properties. So each sample reads the object again, with its curves' values as overrides,
 * by the code that read it at rest. */
#include "formats/fbx/animation/values.h"

#include "formats/fbx/scene/cameras.h"
#include "formats/fbx/scene/lights.h"
#include "formats/fbx/scene/materials/materials.h"

#include <math.h>

/* Reading an object takes longer than the numbers that it yields would say. */
#define READING_COST 32
#define LEEWAY_DIVISOR 8

typedef struct driven_property {
    const pl_fbx_driver *driver;
    double numbers[3]; /* which the mixer sets */
    pl_fbx_value values[3];
    pl_fbx_override override;
} driven_property;

typedef struct reader {
    const pl_fbx *fbx;
    const plinth_track *subject;
    pl_fbx_object object;
    driven_property *properties;
    size_t property_count;
    const pl_baked *baked;
} reader;

/* ---- Reading ------------------------------------------------------------------------------- */

static void read_fields(const reader *self, const pl_fbx_object *object, float *values) {
    const plinth_track *subject = self->subject;
    union {
        plinth_camera camera;
        plinth_light light;
        plinth_material material;
    } record;
    if (subject->property == PLINTH_PROPERTY_VISIBILITY) {
        *values = pl_fbx_number(object, "Visibility", 1) > 0 ? 1 : 0;
        return;
    }
    if (subject->property == PLINTH_PROPERTY_CAMERA) {
        record.camera = *subject->node->camera;
        pl_fbx_read_lens(self->fbx, object, &record.camera);
    } else if (subject->property == PLINTH_PROPERTY_LIGHT) {
        record.light = *subject->node->light;
        pl_fbx_read_beam(object, &record.light);
    } else {
        record.material = pl_fbx_reread_material(self->fbx, subject->material, object);
    }
    pl_copy_fields(self->baked, &record, values);
}

static void evaluate_fields(void *context, float *values) {
    const reader *self = context;
    for (size_t i = 0; i < self->property_count; i++) {
        driven_property *property = &self->properties[i];
        for (size_t k = 0; k < 3; k++) {
            property->values[k] = (pl_fbx_value){PL_FBX_REAL, {.real = property->numbers[k]}};
        }
    }
    read_fields(self, &self->object, values);
}

/* ---- Setting up ---------------------------------------------------------------------------- */

/* In version 6 a model is its own camera or light, and its other drivers have other jobs. */
static bool concerns(const reader *self, const pl_fbx_driver *driver) {
    bool is_visibility = pl_span_is(driver->property, "Visibility");
    return driver->is_lowest && !pl_span_starts_with(driver->property, pl_span_of("Lcl ")) &&
           is_visibility == (self->subject->property == PLINTH_PROPERTY_VISIBILITY);
}

/* A number that is not stated is NaN, for which a reader takes its fallback. */
static bool drive(reader *self, pl_fbx_mixer *mixer, const pl_fbx_driver *driver) {
    driven_property *added = &self->properties[self->property_count++];
    pl_fbx_property stated = pl_fbx_find_named(driver->object, driver->property);
    for (size_t i = 0; i < 3; i++) {
        added->numbers[i] = pl_fbx_real(stated.record, stated.first + i, NAN);
    }
    size_t curve_count = mixer->curves.count;
    if (!pl_fbx_connect_driver(mixer, driver,
                               (pl_fbx_variable){.values = added->numbers, .width = 3})) {
        return false;
    }
    added->driver = driver;
    added->override = (pl_fbx_override){.name = driver->property,
                                        .record = {.values = added->values, .value_count = 3},
                                        .changes = mixer->curves.count > curve_count,
                                        .next = self->object.overrides};
    self->object.overrides = &added->override;
    return true;
}

static bool connect_drivers(reader *self, pl_fbx_mixer *mixer, const pl_fbx_object *object) {
    const pl_fbx_driver *first = pl_fbx_find_driver(mixer->takes, mixer->take, object, "");
    size_t count = 0;
    for (const pl_fbx_driver *at = first; at; at = pl_fbx_driver_at(mixer->takes, at->sibling)) {
        count++;
    }
    self->properties = pl_allocate(self->fbx->load, count, sizeof *self->properties);
    bool ok = self->properties && pl_fbx_spend(mixer->takes, count);
    for (const pl_fbx_driver *at = first; ok && at;
         at = pl_fbx_driver_at(mixer->takes, at->sibling)) {
        ok = !concerns(self, at) || drive(self, mixer, at);
    }
    return ok;
}

/* A shader's inputs are sought one by one among all the properties. */
static size_t cost_of_reading(const reader *self) {
    size_t cost = self->baked->track_count * (1 + self->property_count);
    for (const pl_fbx_record *row = pl_fbx_first_property(&self->object).record;
         row && self->subject->material; row = row->next) {
        cost++;
    }
    return READING_COST + cost;
}

/* ---- Afterwards ---------------------------------------------------------------------------- */

/* Exporters animate these beside the properties that they follow from. */
static bool is_restatement(pl_span property) {
    return pl_span_is_among(
        property, "fieldofview fieldofviewx fieldofviewy focallength diffuse diffusecolor "
                  "specular specularcolor specularfactor ambient ambientcolor emissive "
                  "emissivecolor emissivefactor shininess shininessexponent opacity "
                  "transparencyfactor transparentcolor");
}

static void mark_played(const reader *self) {
    bool has_keys = false;
    for (size_t i = 0; i < self->baked->track_count; i++) {
        has_keys |= self->baked->tracks[i].key_count > 1;
    }
    for (size_t i = 0; i < self->property_count; i++) {
        const driven_property *property = &self->properties[i];
        if (property->override.was_read || (has_keys && is_restatement(property->override.name))) {
            pl_fbx_mark_played(property->driver);
        }
    }
}

bool pl_fbx_bake_values(const pl_fbx *fbx, const plinth_track *subject, const pl_fbx_object *object,
                        pl_fbx_motion motion, pl_baked *baked) {
    reader self = {.fbx = fbx, .subject = subject, .object = *object, .baked = baked};
    if (!pl_list_field_tracks(fbx->load, subject, baked) ||
        !connect_drivers(&self, motion.mixer, object)) {
        return false;
    }
    float rest[PL_MOST_FIELD_FLOATS];
    read_fields(&self, object, rest);
    for (size_t i = 0; i < baked->track_count; i++) {
        motion.width += baked->tracks[i].width;
    }
    motion.evaluate = evaluate_fields;
    motion.context = &self;
    motion.rest = rest;
    motion.cost = cost_of_reading(&self);
    motion.leeway /= LEEWAY_DIVISOR;
    if (!pl_fbx_spend(motion.mixer->takes, motion.cost) || !pl_fbx_bake(&motion, baked)) {
        return false;
    }
    mark_played(&self);
    pl_release(fbx->load, self.properties);
    return true;
}
