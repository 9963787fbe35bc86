/* User properties become members of a JSON object, and the file's header the asset. */
#include "formats/fbx/scene/extras.h"

#include "scene/extras.h"

#include <float.h>
#include <math.h>

static bool has_flag(pl_span flags, char flag) {
    return flags.size > 0 && memchr(flags.start, flag, flags.size);
}

/* Maya and 3ds Max mark some of their own bookkeeping as the user's. Some of it is also Hidden. */
static bool is_users(const pl_fbx_object *object, pl_fbx_property property) {
    pl_span flags = pl_fbx_text(property.record, property.first - 1);
    if (!has_flag(flags, 'U') || has_flag(flags, 'H') ||
        property.record->value_count <= property.first) {
        return false;
    }
    pl_span name = pl_fbx_text(property.record, 0);
    bool is_exporters =
        pl_span_is_among(name,
                         "currentuvset lockinfluenceweights filmboxtypeid maxhandle isnull") ||
        pl_span_starts_with(name, pl_span_of("mr displacement ")) ||
        (pl_span_is(name, "UDP3DSMAX") && pl_fbx_text(property.record, property.first).size == 0) ||
        (pl_fbx_is(object, "Material", NULL) &&
         pl_span_is_among(name,
                          "emissive ambient diffuse specular shininess opacity reflectivity"));
    return !is_exporters && pl_fbx_find_named(object, name).record == property.record;
}

/* A double that holds a float gets the float's few digits. */
static void put_number(pl_json_writer *json, const char *key, const pl_fbx_record *record,
                       size_t index) {
    double real = pl_fbx_real(record, index, NAN);
    if (record->values[index].type == PL_FBX_INTEGER) {
        char digits[24];
        int size =
            snprintf(digits, sizeof digits, "%lld", (long long)record->values[index].as.integer);
        pl_json_put_verbatim(json, key, digits, (size_t)size);
    } else if (fabs(real) < 1 / FLT_EPSILON && (float)real == real) {
        pl_json_put_float(json, key, (float)real);
    } else {
        pl_json_put_double(json, key, real);
    }
}

/* A single number may be followed by its limits, and an enum's by its names. */
static void put_property(pl_extras *extras, pl_fbx_property property) {
    const pl_fbx_record *record = property.record;
    pl_json_writer *json = &extras->json;
    pl_span type = pl_fbx_text(record, 1);
    const char *key = pl_scratch_string(extras->load, pl_fbx_text(record, 0));
    if (!key) {
        return;
    }
    if (record->values[property.first].type == PL_FBX_STRING) {
        const char *text = pl_scratch_string(extras->load, pl_fbx_text(record, property.first));
        pl_json_put_string(json, key, text ? text : "");
    } else if (pl_span_is(type, "bool")) {
        pl_json_put_bool(json, key, pl_fbx_real(record, property.first, 0) != 0);
    } else if (pl_span_starts_with(type, pl_span_of("Vector")) ||
               pl_span_starts_with(type, pl_span_of("Color"))) {
        pl_json_begin_array(json, key);
        for (size_t i = property.first; i < record->value_count; i++) {
            put_number(json, NULL, record, i);
        }
        pl_json_end_array(json);
    } else {
        put_number(json, key, record, property.first);
    }
}

static bool convert_properties(pl_load *load, const pl_fbx_object *object, const char **text) {
    pl_fbx_property row = pl_fbx_first_property(object);
    while (row.record && !is_users(object, row)) {
        row.record = row.record->next;
    }
    if (!row.record) {
        return true;
    }
    pl_extras extras;
    pl_begin_extras(&extras, load);
    for (; row.record; row.record = row.record->next) {
        if (is_users(object, row)) {
            put_property(&extras, row);
        }
    }
    return pl_end_extras(&extras, text);
}

bool pl_fbx_read_extras(const pl_fbx *fbx, const pl_fbx_object *object, const char **extras) {
    if (!object) {
        return true;
    }
    pl_fbx_made *made = &fbx->made[object->index];
    bool ok = made->has_read_extras || convert_properties(fbx->load, object, &made->extras);
    made->has_read_extras = true;
    *extras = made->extras;
    return ok;
}

/* Version 6 has the SceneInfo among the objects. */
bool pl_fbx_read_asset(const pl_fbx *fbx) {
    static const char *const names[PL_CREDIT_COUNT] = {"Title",    "Subject",  "Author",
                                                       "Keywords", "Revision", "Comment"};
    const pl_fbx_record *top = &fbx->document->root;
    const pl_fbx_record *header = pl_fbx_child(top, "FBXHeaderExtension");
    const pl_fbx_record *info = pl_fbx_child(header, "SceneInfo");
    if (!info && fbx->document->version < 7000) {
        info = pl_fbx_child(pl_fbx_child(top, "Objects"), "SceneInfo");
    }
    pl_span credits[PL_CREDIT_COUNT];
    for (size_t i = 0; i < PL_CREDIT_COUNT; i++) {
        credits[i] = pl_fbx_text(pl_fbx_child(pl_fbx_child(info, "MetaData"), names[i]), 0);
    }
    pl_span creator = pl_fbx_text(pl_fbx_child(header, "Creator"), 0);
    creator = creator.size > 0 ? creator : pl_fbx_text(pl_fbx_child(top, "Creator"), 0);
    plinth_asset *asset = &fbx->builder->asset;
    asset->generator = creator.size > 0 ? pl_scene_string(fbx->load, creator) : NULL;
    return pl_set_credits(fbx->load, asset, credits);
}
