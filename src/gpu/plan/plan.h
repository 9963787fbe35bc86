/* The draw plan: all that one picture takes, as plain data for no API in particular. A back end
 * makes the textures, uploads the arrays and runs the passes in order. It decides nothing.
 *
 * Every texture holds its top row first, and depth falls from 1 at the near plane to 0. The records
 * have only 32-bit numbers and pointers, so that a script can read them from WebAssembly. */
#ifndef PLINTH_GPU_PLAN_PLAN_H
#define PLINTH_GPU_PLAN_PLAN_H

#include <stddef.h>
#include <stdint.h>

#define PL_GPU_NONE UINT32_MAX

/* ---- What shaders read --------------------------------------------------------------------- */

/* Texture units. A shader may have 16 textures; the last two here are the vertex shader's.
 *
 *     GLSL   map_N, then the names in shaders/, and the blocks `View`, `Material` and `Draw`
 *     HLSL   registers tN and sN; the blocks are b0 to b2
 *     WGSL   a map is bindings 2 N and 2 N + 1 of group 1. Group 0 has the blocks at 0 to 2, and
 * the other units at 2 N and 2 N + 1.
 *
 * A map has its material's sampler. The others' are linear, between levels too, and clamp, but: */
typedef enum pl_gpu_unit {
    PL_GPU_MAP_UNITS = 12,
    PL_GPU_UNIT_ENVIRONMENT = PL_GPU_MAP_UNITS, /* repeats along u */
    PL_GPU_UNIT_TABLE,
    PL_GPU_UNIT_PICTURE,
    PL_GPU_UNIT_SHADOWS, /* a depth texture; it compares, and gives 1 if the reference is >= */
    PL_GPU_UNIT_DELTAS,  /* these two are read by texel, and have no sampler */
    PL_GPU_UNIT_POSE,
    PL_GPU_UNIT_COUNT
} pl_gpu_unit;

/* Uniform blocks, for both stages. */
typedef enum pl_gpu_block {
    PL_GPU_VIEW_BLOCK,
    PL_GPU_MATERIAL_BLOCK,
    PL_GPU_DRAW_BLOCK,
    PL_GPU_BLOCK_COUNT
} pl_gpu_block;

/* The size that shaders declare for each. A block may overlap the next, as they don't read it all.
 */
extern const uint32_t pl_gpu_block_sizes[PL_GPU_BLOCK_COUNT];
#define PL_GPU_BLOCK_ALIGNMENT 256

/* ---- Textures and arrays ------------------------------------------------------------------- */

typedef enum pl_gpu_texture_id {
    PL_GPU_ENVIRONMENT, /* equirectangular, and blurrier at each level */
    PL_GPU_ALBEDO_TABLE,
    PL_GPU_POSE, /* joint matrices and morph weights */
    PL_GPU_SHADOW_MAPS,
    PL_GPU_CONTACT_RAYS, /* the shadow on the floor, before and after it is blurred */
    PL_GPU_CONTACT_SHADOW,
    PL_GPU_SAMPLES, /* what the model is drawn into */
    PL_GPU_DEPTHS,
    PL_GPU_BEHIND, /* what shows through glass */
    PL_GPU_RESOLVED,
    PL_GPU_GEOMETRY, /* a normal and a depth in each texel; see pl_gpu_output */
    PL_GPU_GEOMETRY_DEPTHS,
    PL_GPU_DELTAS, /* of morph targets. Keep this one with the model. */
    PL_GPU_TEXTURE_COUNT,
    PL_GPU_OUTPUT = PL_GPU_TEXTURE_COUNT /* the caller's target */
} pl_gpu_texture_id;

typedef enum pl_gpu_format {
    PL_GPU_RGBA16F,
    PL_GPU_RGBA32F,
    PL_GPU_R32F,
    PL_GPU_DEPTH32F
} pl_gpu_format;

/* Make it anew when its shape changes. One that has no pixels is drawn into. */
typedef struct pl_gpu_texture {
    uint32_t width, height; /* 0 if this picture doesn't need it */
    uint32_t format, level_count, sample_count;
    uint32_t version;   /* from 1; upload the pixels when it changes */
    const void *pixels; /* each level after the last, with no padding */
} pl_gpu_texture;

typedef enum pl_gpu_array_id {
    PL_GPU_BLOCKS,    /* uniform blocks, with room for the whole of the last */
    PL_GPU_INSTANCES, /* vertex data: 16 floats for each, for locations 8 to 11 */
    PL_GPU_SORTED,    /* 32-bit indices: triangles from back to front */
    PL_GPU_EDGES,     /* 32-bit indices: the wireframe. Keep this one with the model. */
    PL_GPU_ARRAY_COUNT,
    PL_GPU_OWN_INDICES = PL_GPU_ARRAY_COUNT /* the index buffer of the call's `buffers` */
} pl_gpu_array_id;

typedef struct pl_gpu_array {
    const void *bytes;
    uint32_t size;    /* 0 if this picture doesn't need it */
    uint32_t version; /* from 1; upload the bytes when it changes */
} pl_gpu_array;

/* ---- Passes -------------------------------------------------------------------------------- */

/* With a depth texture, a fragment passes if its depth is >= what is there. */
typedef enum pl_gpu_state {
    PL_GPU_LINES = 1 << 0, /* with neither, a list of triangles */
    PL_GPU_POINTS = 1 << 1,
    PL_GPU_CLOCKWISE = 1 << 2, /* as the picture shows a front face */
    PL_GPU_CULLS_BACK = 1 << 3,
    PL_GPU_CULLS_FRONT = 1 << 4,
    PL_GPU_BLENDS = 1 << 5, /* source + (1 - source alpha) * destination, for alpha too */
    PL_GPU_WRITES_DEPTH = 1 << 6,
    PL_GPU_GIVES_WAY = 1 << 7 /* to lines and points: a depth bias of -4, and -1 times the slope */
} pl_gpu_state;

typedef struct pl_gpu_call {
    uint32_t shader; /* see pl_gpu_write_shader; a number keeps its meaning, so compile it once */
    uint32_t state;
    uint32_t blocks[PL_GPU_BLOCK_COUNT]; /* offsets in PL_GPU_BLOCKS */

    uint32_t material;                   /* its index in the scene, if it has maps */
    uint32_t map_count;                  /* of the shader */
    uint8_t map_slots[PL_GPU_MAP_UNITS]; /* for each unit, the plinth_slot whose texture it takes */

    /* The index of the scene's buffers, whose attributes go to plinth/gl.h's locations. With
     * PL_GPU_NONE the shader has no inputs, not even instances. */
    uint32_t buffers;
    uint32_t indices;     /* a pl_gpu_array_id, or PL_GPU_NONE */
    uint32_t first_index; /* with no indices, the vertices start at base_vertex */
    uint32_t count;
    uint32_t base_vertex;
    uint32_t first_instance, instance_count;
} pl_gpu_call;

/* Each texture is a pl_gpu_texture_id, or PL_GPU_NONE. */
typedef struct pl_gpu_pass {
    uint32_t color, depth;
    uint32_t clears;      /* both, whole, to zero. Otherwise they keep what they have. */
    uint32_t viewport[4]; /* left, top, width and height; in the output, from its own corner */
    uint32_t inputs[PL_GPU_UNIT_COUNT - PL_GPU_MAP_UNITS];
    uint32_t first_call, call_count;
    /* Afterwards, resolve `color` into this one's first level, and make its other levels. */
    uint32_t resolved;
} pl_gpu_pass;

typedef struct pl_gpu_plan {
    pl_gpu_texture textures[PL_GPU_TEXTURE_COUNT];
    pl_gpu_array arrays[PL_GPU_ARRAY_COUNT];
    const pl_gpu_pass *passes;
    uint32_t pass_count;
    const pl_gpu_call *calls;
    uint32_t call_count;
    float point_size; /* in pixels, for an API that has one */
} pl_gpu_plan;

#endif
