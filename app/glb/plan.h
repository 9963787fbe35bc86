/* What goes into a GLB and where. glTF refers to everything by index, so this is settled before
 * any JSON is written. Nodes, meshes and materials keep their indices in the scene. */
#ifndef APP_GLB_PLAN_H
#define APP_GLB_PLAN_H

#include "glb/arrays.h"
#include "glb/maps.h"
#include "glb/members.h"
#include "glb/tree.h"

enum {
    GLB_ALIGNMENT = 4
};

/* A stretch of the binary chunk. Its bytes stay where they are until they are streamed. */
typedef struct glb_view {
    const void *memory;
    uint64_t offset, size;
    size_t vertex_stride; /* 0 unless it holds vertices */
    bool holds_indices;
} glb_view;

typedef struct bare_copy {
    const plinth_material *material;
    uint32_t omitted_maps; /* a bit for each */
} bare_copy;

typedef struct glb_plan {
    const plinth_scene *scene;
    const char *model_name;

    glb_view *views;
    size_t view_count;
    uint64_t binary_size;
    const char *binary_uri; /* NULL in a GLB */
    size_t *first_views;    /* for each of the scene's buffers: its streams, then any indices */

    glb_tree tree;
    glb_arrays arrays;
    glb_maps maps;
    size_t first_image_view;

    size_t *light_indices;               /* for each of the scene's lights */
    size_t light_count, animation_count; /* of those that glTF can hold */

    /* glTF forbids a texture on a primitive that lacks its uv set. Such a part gets a copy of its
     * material without those maps, and these copies follow the scene's materials. */
    bare_copy *bare_copies;
    size_t bare_copy_count;
    size_t *bare_copy_indices; /* for each of the scene's materials; 0 if it has no copy */

    json_member *copied_extensions; /* one of each name */
    size_t copied_extension_count;
} glb_plan;

/* Warns of what is left out. Reports a failure. Free the plan in either case. */
bool make_glb_plan(glb_plan *plan, const plinth_scene *scene, const plinth_options *limits,
                   const char *model_name);
void free_glb_plan(glb_plan *plan);

size_t planned_material(const glb_plan *plan, const plinth_part *part);

static inline size_t planned_vertex_view(const glb_plan *plan, const plinth_buffers *buffers,
                                         size_t stream) {
    return plan->first_views[buffers->index] + stream;
}

static inline size_t planned_index_view(const glb_plan *plan, const plinth_buffers *buffers) {
    return plan->first_views[buffers->index] + buffers->stream_count;
}

static inline uint64_t glb_aligned(uint64_t size) {
    return (size + GLB_ALIGNMENT - 1) / GLB_ALIGNMENT * GLB_ALIGNMENT;
}

#endif
