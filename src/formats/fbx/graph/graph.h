/* A document's objects, their properties and the links between them, the same for every version.
 * Links are as the file has them, so they may form cycles. Once built it never changes. Every
 * function takes NULL for an object, and finds nothing in it. */
#ifndef PL_FORMATS_FBX_GRAPH_GRAPH_H
#define PL_FORMATS_FBX_GRAPH_GRAPH_H

#include "base/table.h"
#include "formats/fbx/syntax/document.h"

typedef struct pl_fbx_object pl_fbx_object;

/* A source feeds a destination, or one of its properties: a mesh its model, a model its parent, a
 * texture a material's "DiffuseColor". */
typedef struct pl_fbx_link {
    const pl_fbx_object *object; /* the one at the other end */
    pl_span property;            /* the destination's, or empty */
} pl_fbx_link;

/* A property's value at one moment of a take. A copy of an object that lists some reads as the
 * object does at that moment, and notes which of them were read. */
typedef struct pl_fbx_override {
    pl_span name;
    pl_fbx_record record; /* of the numbers alone */
    bool changes;         /* in the course of the take */
    bool was_read;
    struct pl_fbx_override *next;
} pl_fbx_override;

struct pl_fbx_object {
    const pl_fbx_record *record;
    size_t index;     /* in the graph, so that a converter can keep arrays beside it */
    pl_span kind;     /* the record's name: "Model", "Geometry", "Deformer" */
    pl_span subclass; /* "Mesh", "LimbNode", "Cluster" */
    pl_span name;     /* without its class, so "pCube1" and not "Model::pCube1" */
    const pl_fbx_link *sources, *destinations; /* in the file's order */
    size_t source_count, destination_count;
    const struct pl_fbx_properties *properties;
    pl_fbx_override *overrides; /* NULL but in such a copy */
};

typedef struct pl_fbx_graph {
    const pl_fbx_document *document;
    const pl_fbx_object *objects; /* the root, and then the rest in the file's order */
    size_t object_count;
    const pl_fbx_object *root;     /* stands for the scene; its kind is empty */
    const pl_fbx_object *settings; /* GlobalSettings, or NULL */
    pl_table by_name;
} pl_fbx_graph;

bool pl_fbx_build_graph(const pl_fbx_document *document, pl_fbx_graph *graph);
void pl_fbx_release_graph(const pl_fbx_graph *graph);

/* Whether the name of the program or library that wrote the file starts with `name`. */
bool pl_fbx_is_made_by(const pl_fbx_document *document, const char *name);

/* A NULL subclass matches any. */
bool pl_fbx_is(const pl_fbx_object *object, const char *kind, const char *subclass);

/* The first such object that is linked, or NULL. */
const pl_fbx_object *pl_fbx_source(const pl_fbx_object *object, const char *kind,
                                   const char *subclass);
const pl_fbx_object *pl_fbx_destination(const pl_fbx_object *object, const char *kind,
                                        const char *subclass);

/* By a name with its class, such as "Model::pCube1", as the takes of version 6 give it. */
const pl_fbx_object *pl_fbx_find_object(const pl_fbx_graph *graph, pl_span full_name);

/* A property's values start at index `first` of its record, which is NULL if there is none. */
typedef struct pl_fbx_property {
    const pl_fbx_record *record;
    size_t first;
    bool is_own;  /* and not its template's */
    bool changes; /* it is an override that does */
} pl_fbx_property;

static inline pl_fbx_property pl_fbx_read_override(pl_fbx_override *override) {
    override->was_read = true;
    return (pl_fbx_property){&override->record, 0, true, override->changes};
}

/* The first of the object's own properties, whose siblings are the rest. */
pl_fbx_property pl_fbx_first_property(const pl_fbx_object *object);

/* The object's own, or else its template's. */
pl_fbx_property pl_fbx_find_property(const pl_fbx_object *object, const char *name);
pl_fbx_property pl_fbx_find_named(const pl_fbx_object *object, pl_span name);

double pl_fbx_number(const pl_fbx_object *object, const char *name, double fallback);
pl_span pl_fbx_string(const pl_fbx_object *object, const char *name);
/* Leaves `vector` as it is, and returns false, if there is no such property. */
bool pl_fbx_vector(const pl_fbx_object *object, const char *name, double vector[3]);

#endif
