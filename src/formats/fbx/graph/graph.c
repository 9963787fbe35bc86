/* Version 7 knows an object by a number, and version 6 by its name and class. Of objects that
 * share one, the first is meant. */
#include "formats/fbx/graph/graph.h"

#include "base/array.h"
#include "base/limits.h"
#include "formats/fbx/graph/properties.h"

typedef struct split {
    pl_span name, class_name;
} split;

typedef struct connection {
    pl_fbx_object *source, *destination;
    pl_span property;
} connection;

typedef struct builder {
    pl_load *load;
    pl_fbx_graph *graph;
    pl_fbx_object *objects;
    pl_table by_id; /* the id is the scope */
    PL_ARRAY(connection) connections;
} builder;

static const pl_span nothing = {"", 0};

/* Where two bytes first stand together, or NULL. */
static const char *find_pair(pl_span text, char first, char second) {
    for (size_t i = 1; i < text.size; i++) {
        if (text.start[i] == second && text.start[i - 1] == first) {
            return text.start + i - 1;
        }
    }
    return NULL;
}

/* Binary files have "name\0\1Class", and text has "Class::name". A name may hold more colons. */
static split split_name(pl_span text) {
    const char *end = text.start + text.size;
    const char *mark = find_pair(text, 0, 1);
    if (mark) {
        return (split){pl_span_between(text.start, mark), pl_span_between(mark + 2, end)};
    }
    mark = find_pair(text, ':', ':');
    if (mark) {
        return (split){pl_span_between(mark + 2, end), pl_span_between(text.start, mark)};
    }
    return (split){text, nothing};
}

static uint32_t find_name(const pl_fbx_graph *graph, pl_span text) {
    split key = split_name(text);
    return pl_table_find(&graph->by_name, pl_hash_span(0, key.class_name), key.name);
}

static bool claim(uint32_t *place, size_t index) {
    if (place && *place == PL_NONE) {
        *place = (uint32_t)index;
    }
    return place != NULL;
}

static bool claim_name(builder *b, split key, size_t index) {
    uint64_t scope = pl_hash_span(0, key.class_name);
    return claim(pl_table_place(b->load, &b->graph->by_name, scope, key.name), index);
}

static bool claim_id(builder *b, int64_t id, size_t index) {
    return claim(pl_table_place(b->load, &b->by_id, (uint64_t)id, nothing), index);
}

static bool is_id(const pl_fbx_record *record, size_t index) {
    return index < record->value_count && record->values[index].type == PL_FBX_INTEGER;
}

static bool add_object(builder *b, const pl_fbx_record *record) {
    size_t index = b->graph->object_count++;
    size_t name_at = is_id(record, 0);
    split name = split_name(pl_fbx_text(record, name_at));
    b->objects[index] = (pl_fbx_object){.record = record,
                                        .index = index,
                                        .kind = record->name,
                                        .subclass = pl_fbx_text(record, name_at + 1),
                                        .name = name.name};
    if (!b->graph->settings && pl_fbx_is(&b->objects[index], "GlobalSettings", NULL)) {
        b->graph->settings = &b->objects[index];
    }
    return is_id(record, 0) ? claim_id(b, record->values[0].as.integer, index)
                            : record->value_count == 0 || claim_name(b, name, index);
}

static bool add_root(builder *b, const pl_fbx_record *top) {
    b->objects[0] =
        (pl_fbx_object){.record = top, .kind = nothing, .subclass = nothing, .name = nothing};
    b->graph->root = b->graph->objects = b->objects;
    b->graph->object_count = 1;
    const pl_fbx_record *scene = pl_fbx_child(pl_fbx_child(top, "Documents"), "Document");
    return claim_id(b, pl_fbx_integer(pl_fbx_child(scene, "RootNode"), 0, 0), 0) &&
           claim_name(b, split_name(pl_span_of("Model::Scene")), 0);
}

static size_t count_children(const pl_fbx_record *record) {
    size_t count = 0;
    for (record = record ? record->first_child : NULL; record; record = record->next) {
        count++;
    }
    return count;
}

static bool add_objects(builder *b, const pl_fbx_record *top) {
    const pl_fbx_record *list = pl_fbx_child(top, "Objects");
    b->objects = pl_allocate(b->load, count_children(list) + 2, sizeof *b->objects);
    /* Version 6 has the settings among the objects. */
    const pl_fbx_record *settings = pl_fbx_child(top, "GlobalSettings");
    if (!b->objects || !add_root(b, top) || (settings && !add_object(b, settings))) {
        return false;
    }
    for (const pl_fbx_record *record = list->first_child; record; record = record->next) {
        if (!add_object(b, record)) {
            return false;
        }
    }
    return claim_id(b, 0, 0);
}

static uint32_t find_end(const builder *b, const pl_fbx_record *record, size_t index) {
    return is_id(record, index)
               ? pl_table_find(&b->by_id, (uint64_t)record->values[index].as.integer, nothing)
               : find_name(b->graph, pl_fbx_text(record, index));
}

/* Two letters say whether each end is an Object or a Property, whose name then follows its object.
 * Exporters leave links to objects that they didn't write, so those are no fault. */
static bool add_connection(builder *b, const pl_fbx_record *record) {
    pl_span ends = pl_fbx_text(record, 0);
    /* "PO" is left out: it would pass for a link between the objects themselves. */
    if (!pl_span_is(ends, "OO") && !pl_span_is(ends, "OP") && !pl_span_is(ends, "PP")) {
        return true;
    }
    size_t destination_at = ends.start[0] == 'P' ? 3 : 2;
    uint32_t source = find_end(b, record, 1);
    uint32_t destination = find_end(b, record, destination_at);
    if (source == PL_NONE || destination == PL_NONE) {
        return true;
    }
    connection link = {&b->objects[source], &b->objects[destination],
                       ends.start[1] == 'P' ? pl_fbx_text(record, destination_at + 1) : nothing};
    link.source->destination_count++;
    link.destination->source_count++;
    return PL_APPEND(b->load, &b->connections, link);
}

/* Gives each object its share of one array, and then fills the shares. */
static bool place_links(builder *b) {
    pl_fbx_link *links = pl_allocate(b->load, b->connections.count, 2 * sizeof *links);
    if (!links) {
        return false;
    }
    for (size_t i = 0; i < b->graph->object_count; i++) {
        pl_fbx_object *object = &b->objects[i];
        object->sources = links;
        object->destinations = links + object->source_count;
        links += object->source_count + object->destination_count;
        object->source_count = object->destination_count = 0;
    }
    for (size_t i = 0; i < b->connections.count; i++) {
        connection c = b->connections.items[i];
        ((pl_fbx_link *)c.destination->sources)[c.destination->source_count++] =
            (pl_fbx_link){c.source, c.property};
        ((pl_fbx_link *)c.source->destinations)[c.source->destination_count++] =
            (pl_fbx_link){c.destination, c.property};
    }
    return true;
}

/* Each user of an object looks through its record, which is short unless it was made to be long. */
static bool count_readings(const builder *b) {
    enum {
        SHORT_RECORD = 256,
        READINGS_PER_USER = 4
    };
    uint64_t steps = 0;
    for (size_t i = 0; i < b->graph->object_count; i++) {
        const pl_fbx_object *object = &b->objects[i];
        uint64_t length = object->destination_count > 1 ? count_children(object->record) : 0;
        steps += length > SHORT_RECORD ? length * object->destination_count : 0;
    }
    return pl_count_effort(b->load, READINGS_PER_USER * steps);
}

static bool link_objects(builder *b, const pl_fbx_record *list) {
    for (const pl_fbx_record *record = list ? list->first_child : NULL; record;
         record = record->next) {
        if (!add_connection(b, record)) {
            return false;
        }
    }
    return place_links(b) && count_readings(b);
}

/* Small exporters leave out the sections that they have no use for, so each needs a reason. */
static const char *find_lost_section(const pl_fbx_document *document) {
    const pl_fbx_record *top = &document->root;
    const pl_fbx_record *objects = pl_fbx_child(top, "Objects");
    if (!objects) {
        return "Objects";
    }
    bool needs_links = pl_fbx_child(top, "Definitions") || pl_fbx_child(objects, "Geometry");
    if (needs_links && pl_fbx_child(objects, "Model") && !pl_fbx_child(top, "Connections")) {
        return "Connections";
    }
    /* Version 6 keeps all its animation there, and Autodesk's library always writes it. */
    bool is_autodesks = pl_fbx_is_made_by(document, "FBX SDK");
    return document->version < 7000 && is_autodesks && !pl_fbx_child(top, "Takes") ? "Takes" : NULL;
}

bool pl_fbx_build_graph(const pl_fbx_document *document, pl_fbx_graph *graph) {
    *graph = (pl_fbx_graph){.document = document};
    builder b = {.load = document->load, .graph = graph};
    const char *lost = find_lost_section(document);
    if (lost) {
        pl_fail(b.load, PLINTH_ERROR_DATA, pl_whole_model(b.load),
                "the file is cut off: it has no \"%s\" section; " PL_GET_IT_AGAIN, lost);
        return false;
    }
    if (!add_objects(&b, &document->root) ||
        !link_objects(&b, pl_fbx_child(&document->root, "Connections"))) {
        return false;
    }
    pl_release(b.load, b.connections.items);
    pl_release(b.load, b.by_id.slots);
    return pl_fbx_index_properties(document, b.objects, graph->object_count);
}

/* The root's links and properties stand first in the arrays that hold everyone's. */
void pl_fbx_release_graph(const pl_fbx_graph *graph) {
    pl_load *load = graph->document->load;
    pl_release(load, (void *)graph->root->sources);
    pl_release(load, (void *)graph->root->properties);
    pl_release(load, (void *)graph->objects);
}

static bool has_creator(const pl_fbx_record *record, pl_span name) {
    return pl_span_starts_with(pl_fbx_text(pl_fbx_child(record, "Creator"), 0), name);
}

bool pl_fbx_is_made_by(const pl_fbx_document *document, const char *name) {
    return has_creator(&document->root, pl_span_of(name)) ||
           has_creator(pl_fbx_child(&document->root, "FBXHeaderExtension"), pl_span_of(name));
}

bool pl_fbx_is(const pl_fbx_object *object, const char *kind, const char *subclass) {
    return object && pl_span_equals(object->kind, pl_span_of(kind)) &&
           (!subclass || pl_span_equals(object->subclass, pl_span_of(subclass)));
}

static const pl_fbx_object *first_linked(const pl_fbx_link *links, size_t count, const char *kind,
                                         const char *subclass) {
    for (size_t i = 0; i < count; i++) {
        if (pl_fbx_is(links[i].object, kind, subclass)) {
            return links[i].object;
        }
    }
    return NULL;
}

const pl_fbx_object *pl_fbx_source(const pl_fbx_object *object, const char *kind,
                                   const char *subclass) {
    return object ? first_linked(object->sources, object->source_count, kind, subclass) : NULL;
}

const pl_fbx_object *pl_fbx_destination(const pl_fbx_object *object, const char *kind,
                                        const char *subclass) {
    return object ? first_linked(object->destinations, object->destination_count, kind, subclass)
                  : NULL;
}

const pl_fbx_object *pl_fbx_find_object(const pl_fbx_graph *graph, pl_span full_name) {
    uint32_t found = full_name.size > 0 ? find_name(graph, full_name) : PL_NONE;
    return found == PL_NONE ? NULL : &graph->objects[found];
}
