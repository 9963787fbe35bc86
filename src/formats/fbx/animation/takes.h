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
    uint32_t sibling;               /* another of the object's drivers in the take, or PL_NONE */
    const pl_fbx_object *object;
    pl_span property;
    bool is_lowest;
    atomic_bool is_played; /* some track follows the property; set on its lowest driver */
} pl_fbx_driver;

typedef struct pl_fbx_take {
    pl_span name;
    double start, stop; /* in seconds */
    uint64_t key_count;
    size_t first_driver, driver_count;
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

/* The property's driver in the lowest layer that has one, or NULL. With an empty name, the first
 * of all the object's drivers, whose siblings are the rest. */
const pl_fbx_driver *pl_fbx_find_driver(const pl_fbx_takes *takes, const pl_fbx_take *take,
                                        const pl_fbx_object *object, const char *property);

/* Takes a driver's `above` or `sibling`. */
static inline const pl_fbx_driver *pl_fbx_driver_at(const pl_fbx_takes *takes, uint32_t index) {
    return index == PL_NONE ? NULL : &takes->drivers.items[index];
}

/* From any thread. */
static inline void pl_fbx_mark_played(const pl_fbx_driver *driver) {
    atomic_store_explicit(&((pl_fbx_driver *)driver)->is_played, true, memory_order_relaxed);
}

/* Objects can share curves and layers, so a small file can ask for any amount of work. This counts
 * it in numbers handled, from any thread, and fails the load once it is out of all proportion. */
bool pl_fbx_spend(pl_fbx_takes *takes, uint64_t work);

#endif
