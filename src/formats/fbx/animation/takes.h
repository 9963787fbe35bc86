/* Which curves drive which properties in each take, the same for every version. */
#ifndef PL_FORMATS_FBX_ANIMATION_TAKES_H
#define PL_FORMATS_FBX_ANIMATION_TAKES_H

#include "base/array.h"
#include "formats/fbx/graph/graph.h"

/* What one layer does to one property. */
typedef struct pl_fbx_driver {
    const pl_fbx_object *layer;     /* NULL for the base layer */
    const pl_fbx_record *curves[3]; /* NULL for a component that has no keys */
    double defaults[3];             /* for those; NaN if the file gives none */
    uint32_t above;                 /* the property's driver in a later layer, or PL_NONE */
} pl_fbx_driver;

typedef struct pl_fbx_take {
    pl_span name;
    double start, stop; /* in seconds */
    uint64_t key_count;
    size_t first_driver;
} pl_fbx_take;

typedef struct pl_fbx_takes {
    const pl_fbx_document *document;
    PL_ARRAY(pl_fbx_take) list; /* those that have keys */
    PL_ARRAY(pl_fbx_driver) drivers;
    pl_table lowest_drivers;
    double frame_rate;
    atomic_uint_least64_t work;
    uint64_t work_limit;
} pl_fbx_takes;

bool pl_fbx_read_takes(const pl_fbx_graph *graph, pl_fbx_takes *takes);

/* The property's driver in the lowest layer that has one, or NULL. With an empty name, one of any
 * of the object's properties. */
const pl_fbx_driver *pl_fbx_find_driver(const pl_fbx_takes *takes, const pl_fbx_take *take,
                                        const pl_fbx_object *object, const char *property);

/* Objects can share curves and layers, so a small file can ask for any amount of work. This counts
 * it in numbers handled, from any thread, and fails the load once it is out of all proportion. */
bool pl_fbx_spend(pl_fbx_takes *takes, uint64_t work);

#endif
