/* A model as the library keeps it. Each record starts with the public one that it extends. */
#ifndef PLINTH_GL_MODEL_H
#define PLINTH_GL_MODEL_H

#include "upload.h"

#define PL_GL_WRAP_COUNT 3
#define PL_GL_FILTERING_COUNT                                                                      \
    12 /* two to magnify, times two to minify, times three for mip levels */

typedef struct pl_gl_buffers {
    plinth_gl_buffers base;
    uint32_t locations; /* a bit for each that has an array */
    GLenum index_type;  /* 0 if there are no indices */
    size_t index_size;
    GLint influence_count; /* how many joints and weights a vertex has */
} pl_gl_buffers;

typedef struct pl_gl_material_values {
    float uv_transform[9];
    float diffuse[3], ambient[3], specular[3], emissive[3];
    float shininess, opacity, roughness, metallic, alpha_cutoff;
} pl_gl_material_values;

typedef struct pl_gl_material {
    plinth_gl_material base;
    pl_gl_material_values values;
    bool double_sided;
} pl_gl_material;

typedef struct pl_gl_level {
    size_t index_offset; /* in bytes */
    GLsizei count;       /* of indices, or of vertices if there are none */
} pl_gl_level;

/* A morph target of one part, as a texel of plinth_morph_weights. */
typedef struct pl_gl_target {
    GLint positions, normals, tangents; /* where each starts among the deltas, or -1 */
    float weight;
} pl_gl_target;

typedef enum pl_gl_rig_buffer {
    PL_GL_JOINT_MATRICES,
    PL_GL_MORPH_DELTAS,
    PL_GL_MORPH_WEIGHTS,
    PL_GL_RIG_BUFFER_COUNT
} pl_gl_rig_buffer;

/* All zero for a model with no skin and no morph target. */
typedef struct pl_gl_rig {
    GLuint buffers[PL_GL_RIG_BUFFER_COUNT], textures[PL_GL_RIG_BUFFER_COUNT];
    pl_gl_target *in_use; /* room for the targets of any one draw */
} pl_gl_rig;

typedef struct pl_gl_draw {
    const pl_gl_buffers *buffers;
    const pl_gl_material *material;
    GLenum mode;
    pl_gl_level whole;
    const pl_gl_level *lods;
    size_t lod_count;
    GLint base_vertex;
    float mesh_to_world[16], normal_to_world[9];
    bool mirrored;
    const pl_gl_target *targets; /* of its part, or NULL */
} pl_gl_draw;

typedef struct pl_gl_model {
    plinth_gl_model base;
    pl_gl_owner owner;
    pl_gl_draw *draws;
    pl_gl_rig rig;
    uint32_t unit_count;
    char map_uniforms[PLINTH_GL_FIRST_FREE_UNIT][32]; /* the name for each unit */
    /* By wrap_u, wrap_v and filters; 0 if unused. */
    GLuint samplers[PL_GL_WRAP_COUNT * PL_GL_WRAP_COUNT][PL_GL_FILTERING_COUNT];
} pl_gl_model;

/* The steps of an upload, in order. Each lists a GL object in the model as soon as it has made it,
 * so that a model that fails halfway is deleted like any other. */
bool pl_gl_upload_buffers(pl_gl_upload *upload, const plinth_scene *scene, pl_gl_model *model);
bool pl_gl_upload_materials(pl_gl_upload *upload, const plinth_scene *scene, pl_gl_model *model);
bool pl_gl_record_draws(pl_gl_upload *upload, const plinth_scene *scene, pl_gl_model *model);
bool pl_gl_upload_rig(pl_gl_upload *upload, const plinth_scene *scene, pl_gl_model *model);

/* Works out normal_to_world and `mirrored` from mesh_to_world. */
void pl_gl_find_normal_matrix(pl_gl_draw *draw);

/* Of an affine matrix. */
double pl_gl_determinant(const float matrix[16]);

/* Gives a constant to each location that is not among the bits of `with_arrays`. */
void pl_gl_set_constants(const pl_gl *gl, uint32_t with_arrays);

#endif
