/* What goes into a GLB and where. glTF refers to everything by index, so this is settled before
 * any JSON is written. Nodes, meshes and materials keep their indices in the scene. */
#ifndef APP_GLB_PLAN_H
#define APP_GLB_PLAN_H

#include "glb/image_file.h"

#include <plinth/plinth.h>

enum {
    GLB_ALIGNMENT = 4,
    GLB_WRAP_MODES = PLINTH_WRAP_MIRROR + 1,
    GLB_SAMPLERS = GLB_WRAP_MODES * GLB_WRAP_MODES
};

/* A stretch of the binary chunk. Its bytes stay where they are until they are streamed. */
typedef struct glb_view {
    const void *memory; /* NULL for a file */
    const char *file;
    uint64_t offset, size;
    size_t vertex_stride; /* 0 unless it holds vertices */
    bool holds_indices;
} glb_view;

typedef struct glb_image {
    const plinth_image *source;
    image_type type;
    size_t view;
} glb_image;

/* In glTF, a texture is a pair of an image and a sampler. */
typedef struct glb_texture {
    size_t image, sampler;
} glb_texture;

typedef struct glb_sampler {
    plinth_wrap wrap_u, wrap_v;
} glb_sampler;

/* What became of one of the scene's images. */
typedef struct glb_image_fate {
    bool inspected, embedded;
    size_t image;
    size_t texture_numbers[GLB_SAMPLERS]; /* for each sampler, the index plus 1; 0 for none */
} glb_image_fate;

typedef struct glb_plan {
    const plinth_scene *scene;
    const char *model_name;

    glb_view *views;
    size_t view_count;
    uint64_t binary_size;

    glb_image *images;
    size_t image_count;
    glb_texture *textures;
    size_t texture_count;
    glb_sampler samplers[GLB_SAMPLERS];
    size_t sampler_count;
    glb_image_fate *image_fates;

    /* glTF forbids a texture on a primitive that has no uvs. Such a part gets a bare copy of its
     * material, and these copies follow the scene's materials. */
    const plinth_material **bare_copies;
    size_t bare_copy_count;
    size_t *bare_copy_indices; /* for each of the scene's materials; 0 if it has no copy */
} glb_plan;

/* Warns of what is left out. False if memory ran out. Free the plan in either case. */
bool make_glb_plan(glb_plan *plan, const plinth_scene *scene, const char *model_name);
void free_glb_plan(glb_plan *plan);

/* The material's texture in `slot`, with its index in the GLB; NULL if there is none there. */
const plinth_texture *planned_texture(const glb_plan *plan, const plinth_material *material,
                                      plinth_slot slot, size_t *index);

size_t planned_material(const glb_plan *plan, const plinth_part *part);

static inline size_t planned_vertex_view(const plinth_buffers *buffers) {
    return 2 * buffers->index;
}

static inline size_t planned_index_view(const plinth_buffers *buffers) {
    return 2 * buffers->index + 1;
}

static inline uint64_t glb_aligned(uint64_t size) {
    return (size + GLB_ALIGNMENT - 1) / GLB_ALIGNMENT * GLB_ALIGNMENT;
}

#endif
