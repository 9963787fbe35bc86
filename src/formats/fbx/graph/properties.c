/* An object lists the properties in which it differs from the template of its kind. Each list gets
 * a small hash table of its records, which unlike a pl_table copies no names. */
#include "formats/fbx/graph/properties.h"

#include "base/array.h"

typedef struct pl_fbx_properties {
    const pl_fbx_record **slots; /* at most half are taken */
    size_t slot_count;           /* a power of two, or 0 */
    size_t first_value;
    const pl_fbx_record *first;
    const struct pl_fbx_properties *defaults;
} pl_fbx_properties;

typedef struct templates {
    pl_table by_class; /* the scope is a hash of the kind */
    PL_ARRAY(pl_fbx_properties *) lists;
} templates;

/* The slot that holds the name, or the free one where it belongs. An address seeds the hash, so
 * that no file can be made to collide. */
static const pl_fbx_record **probe(const pl_fbx_properties *properties, pl_span name) {
    for (size_t at = (size_t)pl_hash_span((uintptr_t)properties->slots, name);; at++) {
        const pl_fbx_record **slot = &properties->slots[at & (properties->slot_count - 1)];
        if (!*slot || pl_span_equals((*slot)->values[0].as.text, name)) {
            return slot;
        }
    }
}

static bool index_list(pl_load *load, const pl_fbx_record *owner, pl_fbx_properties *properties) {
    /* The values follow a name, a type and flags, and from version 7 on also a label. */
    const pl_fbx_record *list = pl_fbx_child(owner, "Properties70");
    properties->first_value = list ? 4 : 3;
    list = list ? list : pl_fbx_child(owner, "Properties60");
    if (!list || !list->first_child) {
        return true;
    }
    size_t count = 0;
    properties->first = list->first_child;
    properties->slot_count = 2;
    for (const pl_fbx_record *record = list->first_child; record; record = record->next) {
        properties->slot_count <<= 2 * ++count > properties->slot_count;
    }
    properties->slots = pl_scratch_record(load, properties->slot_count, sizeof(pl_fbx_record *));
    if (!properties->slots) {
        return false;
    }
    for (const pl_fbx_record *record = list->first_child; record; record = record->next) {
        pl_span name = pl_fbx_text(record, 0);
        if (name.size > 0) {
            *probe(properties, name) = record;
        }
    }
    return true;
}

/* A file has one template for a kind, even where its objects are as unlike as a camera and a
 * light. There it is only for the subclass that it is named after. */
static pl_span telling_subclass(pl_span kind, pl_span subclass) {
    bool tells = pl_span_is(kind, "NodeAttribute") || pl_span_is(kind, "Geometry");
    return tells ? subclass : pl_span_of("");
}

/* "FbxCamera" and "KFbxCamera" are for the subclass "Camera". */
static pl_span subclass_of_template(pl_span name) {
    size_t prefix = name.size > 0 && name.start[0] == 'K' ? 4 : 3;
    bool has_prefix = name.size >= prefix && memcmp(name.start + prefix - 3, "Fbx", 3) == 0;
    return has_prefix ? (pl_span){name.start + prefix, name.size - prefix} : name;
}

static bool add_template(pl_load *load, templates *all, pl_span kind, const pl_fbx_record *record) {
    pl_span subclass = telling_subclass(kind, subclass_of_template(pl_fbx_text(record, 0)));
    uint32_t *place = pl_table_place(load, &all->by_class, pl_hash_span(0, kind), subclass);
    if (!place || *place != PL_NONE) {
        return place != NULL;
    }
    *place = (uint32_t)all->lists.count;
    pl_fbx_properties *list = pl_scratch_record(load, 1, sizeof *list);
    return list && index_list(load, record, list) && PL_APPEND(load, &all->lists, list);
}

static bool read_templates(const pl_fbx_document *document, templates *all) {
    const pl_fbx_record *definitions = pl_fbx_child(&document->root, "Definitions");
    for (const pl_fbx_record *type = pl_fbx_child(definitions, "ObjectType"); type;
         type = pl_fbx_next_alike(type)) {
        for (const pl_fbx_record *record = pl_fbx_child(type, "PropertyTemplate"); record;
             record = pl_fbx_next_alike(record)) {
            if (!add_template(document->load, all, pl_fbx_text(type, 0), record)) {
                return false;
            }
        }
    }
    return true;
}

static const pl_fbx_properties *find_template(const templates *all, const pl_fbx_object *object) {
    uint32_t found = pl_table_find(&all->by_class, pl_hash_span(0, object->kind),
                                   telling_subclass(object->kind, object->subclass));
    return found < all->lists.count ? all->lists.items[found] : NULL;
}

bool pl_fbx_index_properties(const pl_fbx_document *document, pl_fbx_object *objects,
                             size_t count) {
    templates all = {0};
    pl_fbx_properties *lists = pl_allocate_zeroed(document->load, count, sizeof *lists);
    if (!lists || !read_templates(document, &all)) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        if (!index_list(document->load, objects[i].record, &lists[i])) {
            return false;
        }
        lists[i].defaults = find_template(&all, &objects[i]);
        objects[i].properties = &lists[i];
    }
    return true;
}

pl_fbx_property pl_fbx_first_property(const pl_fbx_object *object) {
    return (pl_fbx_property){object->properties->first, object->properties->first_value, true,
                             false};
}

pl_fbx_property pl_fbx_find_named(const pl_fbx_object *object, pl_span name) {
    if (!object) {
        return (pl_fbx_property){0};
    }
    for (pl_fbx_override *override = object->overrides; override; override = override->next) {
        if (pl_span_equals(override->name, name)) {
            return pl_fbx_read_override(override);
        }
    }
    const pl_fbx_properties *own = object->properties;
    for (const pl_fbx_properties *list = own; list; list = list->defaults) {
        const pl_fbx_record *record = list->slot_count > 0 ? *probe(list, name) : NULL;
        if (record) {
            return (pl_fbx_property){record, list->first_value, list == own, false};
        }
    }
    return (pl_fbx_property){0};
}

pl_fbx_property pl_fbx_find_property(const pl_fbx_object *object, const char *name) {
    return pl_fbx_find_named(object, pl_span_of(name));
}

double pl_fbx_number(const pl_fbx_object *object, const char *name, double fallback) {
    pl_fbx_property property = pl_fbx_find_property(object, name);
    return pl_fbx_real(property.record, property.first, fallback);
}

pl_span pl_fbx_string(const pl_fbx_object *object, const char *name) {
    pl_fbx_property property = pl_fbx_find_property(object, name);
    return pl_fbx_text(property.record, property.first);
}

bool pl_fbx_vector(const pl_fbx_object *object, const char *name, double vector[3]) {
    pl_fbx_property property = pl_fbx_find_property(object, name);
    for (size_t i = 0; i < 3; i++) {
        vector[i] = pl_fbx_real(property.record, property.first + i, vector[i]);
    }
    return property.record != NULL;
}
