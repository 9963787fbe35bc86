/* plinth-gl: uploads a scene to OpenGL 3.3 core or later, and draws it with your shader.
 *
 *     const plinth_scene *scene = plinth_load_file("bird.obj", NULL, &error);
 *     const plinth_gl_model *model = plinth_gl_upload(scene, NULL, &error);
 *     glUseProgram(yours);
 *     plinth_gl_draw(model);
 *
 * The context, shader, camera, lights, depth test and blending are yours. This header includes no
 * OpenGL header, so it goes with any loader; a uint32_t that holds a GL name is a GLuint.
 *
 * Ownership and threads. Call every function with the upload's context current. A model keeps no
 * pointer to its scene, which may be freed at once. The library has no global state.
 *
 * Growth. As in plinth.h, records and options only gain fields at the end. */
#ifndef PLINTH_GL_H
#define PLINTH_GL_H

#include "plinth.h"

#if defined(_WIN32) && defined(PLINTH_GL_BUILDING_DLL)
#define PLINTH_GL_API __declspec(dllexport)
#else
#define PLINTH_GL_API PLINTH_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* ---- What your shader gets ----------------------------------------------------------------- */

/* Attribute locations, and the constant that the shader reads where a mesh lacks one. */
typedef enum plinth_gl_location {
    PLINTH_GL_POSITION = 0,
    PLINTH_GL_NORMAL = 1,   /* (0, 0, 1) */
    PLINTH_GL_UV = 2,       /* (0, 0) */
    PLINTH_GL_COLOR = 3,    /* (1, 1, 1, 1) */
    PLINTH_GL_TANGENT = 4,  /* (1, 0, 0, 1) */
    PLINTH_GL_UV1 = 5,      /* (0, 0) */
    PLINTH_GL_JOINTS = 6,   /* a uvec4; (0, 0, 0, 0) */
    PLINTH_GL_WEIGHTS = 7,  /* (1, 0, 0, 0) */
    PLINTH_GL_INSTANCE = 8, /* a mat4, so 8 to 11; the identity unless the draw is instanced */
    PLINTH_GL_UV2 = 12,     /* (0, 0) */
    PLINTH_GL_UV3 = 13      /* (0, 0) */
} plinth_gl_location;

/* Texture units. A slot's unit is its plinth_slot: diffuse 0, specular 1, normal 2, bump 3, and so
 * on. A normal map in the bump slot is also on unit 2, unless the normal slot has an image. An
 * empty slot has a neutral texture: flat for the two normal maps, along the tangent for anisotropy,
 * black for displacement and reflection, clear for decal and white for the rest. One shader may be
 * limited to 16 samplers, so declare only those that you read. No version will use this unit or any
 * above it: */
#define PLINTH_GL_FIRST_FREE_UNIT 32

/* Uniforms. The draw functions set those of these that the current program has:
 *
 *     mat4 plinth_mesh_to_world
 *     mat3 plinth_normal_to_world    normalise its result
 *     mat3 plinth_uv_transform       of the diffuse texture
 *     vec3 plinth_diffuse, float plinth_roughness, ...    one for each plinth_material_field
 *     float plinth_alpha_cutoff      of those, this is 0 unless the material is cut out
 *     int plinth_alpha_mode, plinth_illumination
 *     bool plinth_double_sided, plinth_ignores_diffuse_alpha, plinth_unlit,
 *          plinth_states_alpha_mode, plinth_tints_rim, plinth_mixed_winding
 *
 * And for each plinth_slot_name, here "normal". A neutral texture has values that change nothing.
 *
 *     sampler2D plinth_normal_map
 *     bool plinth_normal_map_loaded      false if the texture is a neutral one
 *     int plinth_normal_map_uv_set
 *     mat3 plinth_normal_map_transform
 *     int plinth_normal_map_channel      a plinth_channel
 *     vec4 plinth_normal_map_weights     dot(texel, these) is that channel, or else the luminance
 *     float plinth_normal_map_strength, plinth_normal_map_bias, plinth_normal_map_gain */

/* Skinning and morphing. Put this GLSL between your vertex shader's #version, 330 or later, and the
 * rest. It declares locations 6 and 7, the uniforms below, and a function to call first of all:
 *
 *     void plinth_pose_vertex(inout vec3 position, inout vec3 normal, inout vec4 tangent);
 *
 * Then go on with plinth_mesh_to_world as usual: for a skinned draw it is the identity. Two more
 * apply the morph targets that change uvs, of `set` 0 to 3, and colours:
 *
 *     vec2 plinth_pose_uv(vec2 uv, int set);
 *     vec4 plinth_pose_color(vec4 color);
 *
 * The text is static, and needs no context. */
PLINTH_GL_API const char *plinth_gl_pose_glsl(void);

/* What those functions read, should you write your own. The draw functions set these too:
 *
 *     int plinth_influence_count     how many joints at location 6 count; 0: it is not skinned
 *     samplerBuffer plinth_joint_matrices    four texels for each joint: its matrix's columns
 *     int plinth_target_count        of the draw's dense morph targets whose weight is not 0
 *     isamplerBuffer plinth_morph_weights    a texel for each of those: x, y and z say where its
 *                                    positions, normals and tangents start among the deltas, or
 *                                    are -1; w has the bits of its weight
 *     samplerBuffer plinth_morph_deltas      one float a texel, and three for each vertex
 *     int plinth_base_vertex         the gl_VertexID of the first of those vertices
 *
 * The rest lies among the deltas too:
 *
 *     int plinth_later_influence_count    how many more joints a vertex has
 *     int plinth_later_influences    where they start: that many pairs of a joint and a weight for
 *                                    each gl_VertexID
 *     int plinth_sparse_deltas       0, or where the starts of the vertices' lists lie: one for
 *                                    each of the draw's vertices, and then the last list's end
 *
 * A list has the vertex's other deltas, each as a key and three floats. Starts and keys are the low
 * 30 bits of their texels. A key is 16 times the target's number, plus 0 for a position, 1 a
 * normal, 2 a tangent, 4 to 7 a uv, 8 a colour and 9 its alpha. That target's weight is in texel
 * plinth_target_count + number of plinth_morph_weights. */
#define PLINTH_GL_JOINT_MATRICES_UNIT 29
#define PLINTH_GL_MORPH_DELTAS_UNIT 30
#define PLINTH_GL_MORPH_WEIGHTS_UNIT 31

/* ---- What an upload made ------------------------------------------------------------------- */

/* How much of its image a texture holds. */
typedef enum plinth_gl_content {
    PLINTH_GL_WHOLE,
    PLINTH_GL_REDUCED,   /* a smaller copy, since the image is over the size limit */
    PLINTH_GL_EMPTY,     /* neutral: an empty slot, or an image that is missing or not decoded */
    PLINTH_GL_UNSUITABLE /* neutral: the driver can't take the image's format or size */
} plinth_gl_content;

typedef struct plinth_gl_texture {
    uint32_t name;
    uint32_t target; /* GL_TEXTURE_2D, unless it is from plinth_gl_upload_image */
    uint32_t width, height;
    uint32_t level_count;
    plinth_pixel_format format;
    plinth_color_space color_space; /* sRGB if sampling it turns sRGB into linear */
    plinth_gl_content content;
    size_t image_index;  /* in plinth_scene.images; SIZE_MAX if it is EMPTY or of no scene */
    const char *problem; /* if it is REDUCED or UNSUITABLE, why, and what to do; otherwise NULL */
} plinth_gl_texture;

/* What a material binds to each unit. */
typedef struct plinth_gl_material {
    const plinth_gl_texture *const *textures; /* unit_count of them, none NULL */
    const uint32_t *samplers; /* as many sampler objects, with its wraps and filters */
    size_t unit_count;
    bool normal_from_bump; /* unit 2 has the bump slot's texture */
} plinth_gl_material;

typedef struct plinth_gl_buffers {
    uint32_t vertex_array;
    uint32_t vertex_buffer;                      /* of the first stream */
    uint32_t index_buffer;                       /* 0 if there are no indices */
    uint32_t stream_buffers[PLINTH_MAX_STREAMS]; /* 0 past the last stream */
} plinth_gl_buffers;

/* A scene on the GPU. Its buffers, materials and draws keep the scene's indices. */
typedef struct plinth_gl_model {
    const plinth_gl_buffers *const *buffers;
    size_t buffers_count;
    const plinth_gl_material *const *materials;
    size_t material_count;
    const plinth_gl_texture *const *textures; /* all of them, the neutral ones included */
    size_t texture_count;
    size_t draw_count;
    plinth_bounds bounds;    /* the scene's */
    size_t posed_draw_count; /* likewise */
} plinth_gl_model;

/* ---- Options ------------------------------------------------------------------------------- */

/* Such as SDL_GL_GetProcAddress; cast glfwGetProcAddress or eglGetProcAddress to it. */
typedef void *plinth_gl_get_proc_fn(const char *name);

/* Zero is the default for every field. */
typedef struct plinth_gl_options {
    /* The default asks the GL or EGL library that the process has loaded. */
    plinth_gl_get_proc_fn *get_proc_address;

    /* Give both or neither. The default is malloc. */
    plinth_allocate_fn *allocate;
    plinth_release_fn *release;
    void *allocator_user;

    /* Upload and bind only the units below this one, and leave the rest to you. 0: every slot. */
    uint32_t unit_count;
    uint32_t max_texture_size; /* larger images are reduced; 0: the driver's limit */
    /* The most, where the driver has it. 1: none. 0: 16, but none on llvmpipe, where it blurs. */
    float anisotropy;
    /* Upload colour textures as they are stored, not as sRGB: for shaders that write what they
     * sample with no gamma correction. */
    bool no_srgb;
    /* Leave out what plinth_pose_vertex reads, if you skin and morph in your own way. A pose then
     * only places the draws. */
    bool no_rig;
    uint8_t reserved[2]; /* leave zero */
} plinth_gl_options;

/* ---- Uploading ----------------------------------------------------------------------------- */

/* Call these through the wrappers below, which tell them your version's size of the options. */
PLINTH_GL_API const plinth_gl_model *plinth_gl_upload_sized(const plinth_scene *scene,
                                                            const plinth_gl_options *options,
                                                            size_t options_size,
                                                            plinth_error *error);
PLINTH_GL_API const plinth_gl_texture *
plinth_gl_upload_image_sized(const plinth_image *image, const plinth_gl_options *options,
                             size_t options_size, plinth_error *error);
PLINTH_GL_API uint64_t plinth_gl_device_formats_sized(const plinth_gl_options *options,
                                                      size_t options_size);

/* The pixel formats that the current context takes, to load a scene with as
 * plinth_options.device_formats. ETC2 and EAC are left out if it has BC7, as such drivers only
 * emulate them. `options` may be NULL. Returns 0 if an upload would fail for lack of a context. */
static inline uint64_t plinth_gl_device_formats(const plinth_gl_options *options) {
    return plinth_gl_device_formats_sized(options, sizeof(plinth_gl_options));
}

/* Returns a model for plinth_gl_free, or NULL with the reason in `error` and nothing left behind.
 * `options` and `error` may be NULL. Bindings and unpack state stay as they were; pending GL errors
 * are cleared. */
static inline const plinth_gl_model *
plinth_gl_upload(const plinth_scene *scene, const plinth_gl_options *options, plinth_error *error) {
    return plinth_gl_upload_sized(scene, options, sizeof(plinth_gl_options), error);
}

/* The same for one image, in its own colour space. Six faces make a GL_TEXTURE_CUBE_MAP, and layers
 * a GL_TEXTURE_2D_ARRAY. The texture is filtered and complete without a sampler object. An image
 * that the driver can't take is PLINTH_ERROR_LIMIT. */
static inline const plinth_gl_texture *plinth_gl_upload_image(const plinth_image *image,
                                                              const plinth_gl_options *options,
                                                              plinth_error *error) {
    return plinth_gl_upload_image_sized(image, options, sizeof(plinth_gl_options), error);
}

/* Deletes a model and its GL objects. NULL is allowed. */
PLINTH_GL_API void plinth_gl_free(const plinth_gl_model *model);

/* Deletes a texture from plinth_gl_upload_image, not one of a model. NULL is allowed. */
PLINTH_GL_API void plinth_gl_free_texture(const plinth_gl_texture *texture);

/* ---- Drawing ------------------------------------------------------------------------------- */

/* Where one program has the uniforms above. */
typedef struct plinth_gl_uniforms plinth_gl_uniforms;

/* Looks them up once, for any number of draws of any model; `model` only lends its allocator and
 * OpenGL's functions. The result holds until you link the program again or delete it. Returns it
 * for plinth_gl_free_uniforms, or NULL with the reason in `error`, which may be NULL. */
PLINTH_GL_API const plinth_gl_uniforms *
plinth_gl_find_uniforms(const plinth_gl_model *model, uint32_t program, plinth_error *error);

/* This needs no context. NULL is allowed. */
PLINTH_GL_API void plinth_gl_free_uniforms(const plinth_gl_uniforms *uniforms);

/* Zero is the default for every field: each draw once, at rest and in full detail. */
typedef struct plinth_gl_draw_options {
    /* The current program's. If they are NULL or another's, this call looks them up for itself. */
    const plinth_gl_uniforms *uniforms;

    /* A pose of the scene that was uploaded, which must therefore still exist. It moves, skins and
     * morphs the draws, hides and shows them, and gives them its variant and its animated
     * materials. One model serves any number of poses. A skinned draw counts as mirrored if most of
     * its skin's joints are. NULL: nothing is skinned or morphed. */
    const plinth_pose *pose;

    /* Which of the scene's draws; a count of 0 is all from the first on. They end at draw_count, or
     * in a pose at posed_draw_count, and any beyond that are left out. */
    size_t first_draw, draw_count;

    /* 0 is the whole part, 1 is plinth_part.lods[0], and so on. Past the last it is the last. */
    size_t level;

    /* Draw once for each of these matrices in your GL buffer `instances`, which holds 16 floats for
     * each. The shader reads its own at PLINTH_GL_INSTANCE. With no buffer: once. */
    size_t first_instance, instance_count;
    uint32_t instances;

    /* Leave the material, the matrices and culling to you, and the last vertex array bound. Of the
     * uniforms, it sets only those that plinth_pose_vertex reads, and only in a pose. */
    bool geometry_only;
    uint8_t reserved[3]; /* leave zero */
} plinth_gl_draw_options;

PLINTH_GL_API bool plinth_gl_draw_with_sized(const plinth_gl_model *model,
                                             const plinth_gl_draw_options *options,
                                             size_t options_size);

/* Draws with the current program, in the scene's order, and allocates nothing. It reverses the
 * front face for a mirrored draw and suspends culling for a double-sided one. Afterwards the
 * model's units keep its textures but have no sampler objects, and the uniforms and constant
 * attributes above keep their last values; all other state is as it was.
 *
 * `options` may be NULL. It returns false, and draws nothing, for a NULL model, an option that this
 * version lacks, or an instance_count that has no buffer or is past INT_MAX. */
static inline bool plinth_gl_draw_with(const plinth_gl_model *model,
                                       const plinth_gl_draw_options *options) {
    return plinth_gl_draw_with_sized(model, options, sizeof(plinth_gl_draw_options));
}

/* ---- Short forms of plinth_gl_draw_with, which look the uniforms up each time ---------------- */

/* All draws, or one. */
PLINTH_GL_API void plinth_gl_draw(const plinth_gl_model *model);
PLINTH_GL_API void plinth_gl_draw_one(const plinth_gl_model *model, size_t draw);

/* The same, once for each of the `count` matrices from `first` on in your GL buffer. */
PLINTH_GL_API void plinth_gl_draw_instanced(const plinth_gl_model *model, uint32_t matrices,
                                            size_t first, size_t count);
PLINTH_GL_API void plinth_gl_draw_one_instanced(const plinth_gl_model *model, size_t draw,
                                                uint32_t matrices, size_t first, size_t count);

/* One draw at a level of detail. */
PLINTH_GL_API void plinth_gl_draw_lod(const plinth_gl_model *model, size_t draw, size_t level);
PLINTH_GL_API void plinth_gl_draw_lod_instanced(const plinth_gl_model *model, size_t draw,
                                                size_t level, uint32_t matrices, size_t first,
                                                size_t count);

/* In a pose, which may be NULL. */
PLINTH_GL_API void plinth_gl_draw_posed(const plinth_gl_model *model, const plinth_pose *pose);
PLINTH_GL_API void plinth_gl_draw_one_posed(const plinth_gl_model *model, size_t draw,
                                            const plinth_pose *pose);

/* ---- Drawing in pieces, for a renderer that sets its own uniforms and culling ---------------- */

/* Binds the textures and samplers of the material with this index. Leaves unit 0 active. */
PLINTH_GL_API void plinth_gl_bind_material(const plinth_gl_model *model, size_t material);

/* One draw, with `geometry_only`. */
PLINTH_GL_API void plinth_gl_draw_geometry(const plinth_gl_model *model, size_t draw);
PLINTH_GL_API void plinth_gl_draw_geometry_instanced(const plinth_gl_model *model, size_t draw,
                                                     uint32_t matrices, size_t first, size_t count);

/* The same in a pose. Its material is the one whose index plinth_pose_material gives. */
PLINTH_GL_API void plinth_gl_draw_geometry_posed(const plinth_gl_model *model, size_t draw,
                                                 const plinth_pose *pose);
PLINTH_GL_API void plinth_gl_draw_geometry_posed_instanced(const plinth_gl_model *model,
                                                           size_t draw, const plinth_pose *pose,
                                                           uint32_t matrices, size_t first,
                                                           size_t count);

/* Unbinds the vertex array and the sampler objects that the pieces left bound. */
PLINTH_GL_API void plinth_gl_unbind(const plinth_gl_model *model);

#ifdef __cplusplus
}
#endif

#endif
