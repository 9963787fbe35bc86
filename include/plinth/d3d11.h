/* plinth-d3d11: draws a scene on your Direct3D 11 device, of feature level 10.1 or later.
 *
 * The renderer draws it lit, with every glTF material, and needs no shader of yours:
 *
 *     plinth_d3d11_renderer *renderer = plinth_d3d11_renderer_create(device, NULL, &error);
 *     plinth_render_model *model = plinth_d3d11_renderer_upload(renderer, scene, &error);
 *     plinth_d3d11_render(renderer, model, NULL, &error);
 *
 * Or the shaders, camera, lights, depth test and blending are yours:
 *
 *     const plinth_d3d11_model *model = plinth_d3d11_upload(device, scene, NULL, &error);
 *     const plinth_d3d11_layouts *layouts =
 *         plinth_d3d11_create_layouts(model, vertex_shader_code, code_size, &error);
 *     ... set your shaders ...
 *     plinth_d3d11_draw(context, layouts);
 *
 * This header includes no Windows header, so it goes before or after any.
 *
 * Ownership and threads. A plinth_d3d11_model holds a reference to its device, and no pointer to
 * its scene, which may be freed at once. The Direct3D objects in its records are its own: AddRef
 * any that must outlive it. An upload may use the immediate context. One thread at a time may draw
 * a model. The library has no global state.
 *
 * Growth. As in plinth.h, records, options and constant buffers only gain fields at the end. */
#ifndef PLINTH_D3D11_H
#define PLINTH_D3D11_H

#include "view.h"

#if defined(_WIN32) && defined(PLINTH_D3D11_BUILDING_DLL)
#define PLINTH_D3D11_API __declspec(dllexport)
#else
#define PLINTH_D3D11_API PLINTH_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

struct D3D11_INPUT_ELEMENT_DESC;
struct ID3D11Buffer;
struct ID3D11Device;
struct ID3D11DeviceContext;
struct ID3D11InputLayout;
struct ID3D11RenderTargetView;
struct ID3D11SamplerState;
struct ID3D11ShaderResourceView;
struct ID3D11Texture2D;

/* ---- The renderer -------------------------------------------------------------------------- */

/* It is plinth/render.h's, name for name; plinth/view.h has the choices of camera, light and pose.
 * A call that fails returns NULL or false, with the reason in `error`. Options, views and `error`
 * may be NULL.
 *
 * It holds a reference to the device and uses the immediate context, so call it where you may use
 * that. It needs the Direct3D 11.1 runtime, and loads d3dcompiler_47.dll from your program's folder
 * or the system's. Windows 8.1 and later have both. A shader is compiled when a picture first needs
 * it, and kept from one picture and one model to the next, as the environment is. */
typedef struct plinth_d3d11_renderer plinth_d3d11_renderer;

/* Zero is the default for every field. */
typedef struct plinth_d3d11_renderer_options {
    /* Give both or neither. The default is malloc. */
    plinth_allocate_fn *allocate;
    plinth_release_fn *release;
    void *allocator_user;

    uint32_t max_texture_size; /* larger maps are reduced; 0: the device's limit */
    float anisotropy;          /* the most. 1: none. 0: 16. */
} plinth_d3d11_renderer_options;

/* Call these through the wrappers below, which tell them your version's size of the records. */
PLINTH_D3D11_API plinth_d3d11_renderer *
plinth_d3d11_renderer_create_sized(struct ID3D11Device *device,
                                   const plinth_d3d11_renderer_options *options,
                                   size_t options_size, plinth_error *error);
PLINTH_D3D11_API bool plinth_d3d11_render_sized(plinth_d3d11_renderer *renderer,
                                                struct ID3D11RenderTargetView *target,
                                                plinth_render_model *model, const plinth_view *view,
                                                size_t view_size, plinth_error *error);
PLINTH_D3D11_API const uint8_t *
plinth_d3d11_render_pixels_sized(plinth_d3d11_renderer *renderer, plinth_render_model *model,
                                 const plinth_view *view, size_t view_size, plinth_error *error);
PLINTH_D3D11_API bool plinth_d3d11_place_camera_sized(plinth_render_model *model, plinth_view *view,
                                                      size_t view_size,
                                                      const plinth_framing *framing,
                                                      size_t framing_size, plinth_error *error);

/* Returns a renderer for plinth_d3d11_renderer_free. */
static inline plinth_d3d11_renderer *
plinth_d3d11_renderer_create(struct ID3D11Device *device,
                             const plinth_d3d11_renderer_options *options, plinth_error *error) {
    return plinth_d3d11_renderer_create_sized(device, options,
                                              sizeof(plinth_d3d11_renderer_options), error);
}

/* Puts a scene on the GPU. The scene must outlive the model. */
PLINTH_D3D11_API plinth_render_model *plinth_d3d11_renderer_upload(plinth_d3d11_renderer *renderer,
                                                                   const plinth_scene *scene,
                                                                   plinth_error *error);

/* Fills the first viewport of the first bound render target, or with no viewport all of it. A plain
 * format gets sRGB colours, so it looks the same as an sRGB format; a float format gets linear
 * ones. With a transparent background it blends over what is there. It uses a depth buffer of its
 * own, and leaves all of the context's state as it was. With a NULL model it draws the background
 * alone. */
static inline bool plinth_d3d11_render(plinth_d3d11_renderer *renderer, plinth_render_model *model,
                                       const plinth_view *view, plinth_error *error) {
    return plinth_d3d11_render_sized(renderer, NULL, model, view, sizeof(plinth_view), error);
}

/* The same, into all of `target`, a view of a 2D texture. NULL is the bound one, as above. */
static inline bool plinth_d3d11_render_to(plinth_d3d11_renderer *renderer,
                                          struct ID3D11RenderTargetView *target,
                                          plinth_render_model *model, const plinth_view *view,
                                          plinth_error *error) {
    return plinth_d3d11_render_sized(renderer, target, model, view, sizeof(plinth_view), error);
}

/* The same into memory, at the view's size or else 1024 x 768. The pixels are sRGB and alpha that
 * is not premultiplied, top row first. They last until the renderer's next picture. */
static inline const uint8_t *plinth_d3d11_render_pixels(plinth_d3d11_renderer *renderer,
                                                        plinth_render_model *model,
                                                        const plinth_view *view,
                                                        plinth_error *error) {
    return plinth_d3d11_render_pixels_sized(renderer, model, view, sizeof(plinth_view), error);
}

/* Lights all later pictures with an equirectangular image from plinth_load_image, whose centre
 * faces +X, with +Z to the right of it. The image may be freed at once. NULL: the built-in studio.
 */
PLINTH_D3D11_API bool plinth_d3d11_renderer_set_environment(plinth_d3d11_renderer *renderer,
                                                            const plinth_image *image,
                                                            plinth_error *error);

/* Fills in the view's eye, target and lens: where its `camera` has them in its pose, or else so
 * that all of `framing` shows in a picture of the view's shape. What the view states already stays.
 * `framing` may be NULL. */
static inline bool plinth_d3d11_place_camera(plinth_render_model *model, plinth_view *view,
                                             const plinth_framing *framing, plinth_error *error) {
    return plinth_d3d11_place_camera_sized(model, view, sizeof(plinth_view), framing,
                                           sizeof(plinth_framing), error);
}

/* As plinth_d3d11_device_formats, of the renderer's device. */
PLINTH_D3D11_API uint64_t plinth_d3d11_renderer_formats(const plinth_d3d11_renderer *renderer);

/* Freeing a renderer frees the models that it still has. NULL is allowed. */
PLINTH_D3D11_API void plinth_d3d11_render_model_free(plinth_render_model *model);
PLINTH_D3D11_API void plinth_d3d11_renderer_free(plinth_d3d11_renderer *renderer);

/* ---- What your shaders get ----------------------------------------------------------------- */

/* HLSL, for shader model 4 or later, that declares all that this section lists. Put it before your
 * own, or declare just what you need yourself. The text is static. */
PLINTH_D3D11_API const char *plinth_d3d11_hlsl(void);

/* Vertex inputs. Take a plinth_vertex, or any of its members. Each has a neutral value where a mesh
 * lacks it, so one shader serves all meshes.
 *
 *     struct plinth_vertex {
 *         float3 position : POSITION;
 *         float3 normal : NORMAL;            (0, 0, 1)
 *         float2 uv : TEXCOORD0;             (0, 0); TEXCOORD1 to 3 are there for you to declare
 *         float4 color : COLOR;              (1, 1, 1, 1)
 *         float4 tangent : TANGENT;          (1, 0, 0, 1)
 *         uint4 joints : BLENDINDICES;       (0, 0, 0, 0)
 *         float4 weights : BLENDWEIGHT;      (1, 0, 0, 0)
 *         float4 instance0 : INSTANCE0;      to instance3: a matrix's columns; the identity
 *         float3 morph_position : MORPH0;    and morph_normal, morph_tangent: what a pose's morph
 *     };                                     targets add; (0, 0, 0)
 *
 * Any vertex layout will do. An attribute that is not of whole, aligned 32-bit words, or that is
 * PLINTH_SNORM_10_10_10_2, is widened into one more vertex buffer. In a pose, uvs and colours
 * arrive morphed. Vertices with more than four influences arrive morphed and skinned, by the CPU.
 *
 *     PLINTH_POSE_VERTEX(vertex);       morphs and skins it; then go on with plinth_mesh_to_world,
 *                                       which for a skinned draw is the identity
 *     PLINTH_INSTANCE(vertex, vector)   the instance's matrix times a float4 */

/* Textures, for the pixel shader. A slot's register is its plinth_slot: plinth_diffuse_map is t0,
 * plinth_specular_map t1, plinth_normal_map t2, and so on for each plinth_slot_name. A normal map
 * in the bump slot is also at t2, unless the normal slot has an image. An empty slot has a neutral
 * texture: flat for the two normal maps, along the tangent for anisotropy, black for displacement
 * and reflection, clear for decal and white for the rest. plinth_diffuse_sampler is s0, and so on.
 * A shader has only 16 samplers, so the slots that are past the first free one share s0.
 *
 *     plinth_sample_diffuse(uv)   samples a map, and fills in the channels that it lacks
 *
 * No version will use these registers or any above them: */
#define PLINTH_D3D11_FIRST_FREE_TEXTURE 32
#define PLINTH_D3D11_FIRST_FREE_SAMPLER 12

/* For the vertex shader: Texture2D plinth_joint_matrices, with a row of four columns for each. */
#define PLINTH_D3D11_JOINT_MATRICES_REGISTER 31

/* Two constant buffers, for both shaders, in which each name starts with plinth_. Matrices are
 * column-major, so write mul(plinth_mesh_to_world, float4(position, 1)). */
#define PLINTH_D3D11_DRAW_REGISTER 12
#define PLINTH_D3D11_MATERIAL_REGISTER 13

typedef struct plinth_d3d11_draw_constants {
    float mesh_to_world[16];
    float normal_to_world[3][4]; /* a float3x3; normalise its result */
    float influences[4];         /* 1 for each of a vertex's joints that counts; 0 if not skinned */
} plinth_d3d11_draw_constants;

/* How to read one slot. The HLSL calls them plinth_normal_map_transform, and so on. A neutral
 * texture has values that change nothing. Its size never changes. */
typedef struct plinth_d3d11_map_constants {
    float transform[3][4]; /* a float3x3 */
    float weights[4];      /* dot(texel, these) is its channel, or else the luminance */
    float strength, bias, gain, uv_set;
    float channel; /* a plinth_channel */
    float loaded;  /* 0 if the texture is a neutral one, and otherwise 1 */
    float reserved[2];
} plinth_d3d11_map_constants;

#define PLINTH_D3D11_FLAG_COUNT 16
#define PLINTH_D3D11_VALUE_COUNT 64

typedef struct plinth_d3d11_material_constants {
    float uv_transform[3][4]; /* a float3x3; of the diffuse texture */
    float diffuse[3], opacity;
    float ambient[3], roughness;
    float specular[3], shininess;
    float emissive[3], metallic;
    float alpha_cutoff; /* 0 unless the material is cut out */
    float reserved[3];
    /* For sampling, by slot, each 0 or 1. x: the map is grey, and stored in red alone. y: it
     * has signed normals. z: it has normals that lack their z. w: it is opaque, whatever alpha its
     * blocks have. The HLSL calls them plinth_diffuse_fill, and so on. */
    float fill[PLINTH_D3D11_FIRST_FREE_TEXTURE][4];
    /* The HLSL names these two lists as plinth_material does: plinth_unlit, plinth_clearcoat, ...
     * The flags are alpha_mode, illumination, double_sided, ignores_diffuse_alpha, unlit,
     * states_alpha_mode, tints_rim and mixed_winding. */
    float flags[PLINTH_D3D11_FLAG_COUNT];
    float values[PLINTH_D3D11_VALUE_COUNT][4]; /* each plinth_material_field, by rising offset */
    plinth_d3d11_map_constants maps[PLINTH_D3D11_FIRST_FREE_TEXTURE]; /* by slot */
} plinth_d3d11_material_constants;

/* ---- What an upload made ------------------------------------------------------------------- */

/* How much of its image a texture holds. */
typedef enum plinth_d3d11_content {
    PLINTH_D3D11_WHOLE,
    PLINTH_D3D11_REDUCED,   /* a smaller copy, since the image is over the size limit */
    PLINTH_D3D11_EMPTY,     /* neutral: an empty slot, or an image that is missing or not decoded */
    PLINTH_D3D11_UNSUITABLE /* neutral: the device can't take the image's format or size */
} plinth_d3d11_content;

typedef struct plinth_d3d11_texture {
    struct ID3D11ShaderResourceView *view;
    /* Direct3D wants whole blocks in a texture's first level. If the image's sides are no multiples
     * of 4, this has one or two larger levels that are blank, and the view starts below them. */
    struct ID3D11Texture2D *resource;
    uint32_t width, height; /* these three are the view's */
    uint32_t level_count;
    plinth_pixel_format format;
    plinth_color_space color_space; /* sRGB if sampling it turns sRGB into linear */
    plinth_d3d11_content content;
    size_t image_index;  /* in plinth_scene.images; SIZE_MAX if it is EMPTY or of no scene */
    const char *problem; /* if it is REDUCED or UNSUITABLE, why, and what to do; otherwise NULL */
} plinth_d3d11_texture;

/* What a material binds. */
typedef struct plinth_d3d11_material {
    const plinth_d3d11_texture *const *textures; /* slot_count of them, none NULL */
    struct ID3D11SamplerState *const *samplers;  /* as many, with its wraps and filters */
    size_t slot_count;
    struct ID3D11Buffer *constants; /* a plinth_d3d11_material_constants */
    bool normal_from_bump;          /* t2 has the bump slot's texture */
} plinth_d3d11_material;

/* The input assembler's slots. The scene's streams come first, each in the slot of its number. */
typedef enum plinth_d3d11_input_slot {
    PLINTH_D3D11_WIDENED_SLOT = PLINTH_MAX_STREAMS,
    PLINTH_D3D11_NEUTRAL_SLOT,
    PLINTH_D3D11_INSTANCE_SLOT,
    PLINTH_D3D11_MORPH_SLOT
} plinth_d3d11_input_slot;

/* Immutable buffers, as IASetVertexBuffers, IASetIndexBuffer and CreateInputLayout take them. */
typedef struct plinth_d3d11_buffers {
    struct ID3D11Buffer *const *vertex_buffers; /* slot_count of them; NULL where unused */
    const uint32_t *strides;                    /* as many */
    uint32_t slot_count;
    uint32_t index_format;             /* a DXGI_FORMAT */
    struct ID3D11Buffer *index_buffer; /* NULL if there are no indices */
    const struct D3D11_INPUT_ELEMENT_DESC *elements;
    uint32_t element_count;
} plinth_d3d11_buffers;

/* A scene on the GPU. Its buffers, materials and draws keep the scene's indices. */
typedef struct plinth_d3d11_model {
    const plinth_d3d11_buffers *const *buffers;
    size_t buffers_count;
    const plinth_d3d11_material *const *materials;
    size_t material_count;
    const plinth_d3d11_texture *const *textures; /* all of them, the neutral ones included */
    size_t texture_count;
    size_t draw_count;
    plinth_bounds bounds;    /* the scene's */
    size_t posed_draw_count; /* likewise */
} plinth_d3d11_model;

/* A model as one vertex shader reads it. */
typedef struct plinth_d3d11_layouts {
    const plinth_d3d11_model *model;
    struct ID3D11InputLayout *const *input_layouts; /* one for each of the model's buffers */
} plinth_d3d11_layouts;

/* ---- Options ------------------------------------------------------------------------------- */

/* Zero is the default for every field. */
typedef struct plinth_d3d11_options {
    /* Give both or neither. The default is malloc. */
    plinth_allocate_fn *allocate;
    plinth_release_fn *release;
    void *allocator_user;

    /* Upload and bind only the slots below this one, and leave the rest to you. 0: every slot. */
    uint32_t slot_count;
    uint32_t max_texture_size; /* larger images are reduced; 0: the device's limit */
    float anisotropy;          /* the most. 1: none. 0: 16. */
    /* Upload colour textures as they are stored, not as sRGB: for shaders that write what they
     * sample to a target that is not sRGB. */
    bool no_srgb;
    uint8_t reserved[3]; /* leave zero */
} plinth_d3d11_options;

/* ---- Uploading ----------------------------------------------------------------------------- */

/* Call these through the wrappers below, which tell them your version's size of the options. */
PLINTH_D3D11_API const plinth_d3d11_model *
plinth_d3d11_upload_sized(struct ID3D11Device *device, const plinth_scene *scene,
                          const plinth_d3d11_options *options, size_t options_size,
                          plinth_error *error);
PLINTH_D3D11_API const plinth_d3d11_texture *
plinth_d3d11_upload_image_sized(struct ID3D11Device *device, const plinth_image *image,
                                const plinth_d3d11_options *options, size_t options_size,
                                plinth_error *error);

/* The pixel formats that the device takes, to load a scene with as plinth_options.device_formats.
 * 0 if `device` is NULL. */
PLINTH_D3D11_API uint64_t plinth_d3d11_device_formats(struct ID3D11Device *device);

/* Returns a model for plinth_d3d11_free, or NULL with the reason in `error` and nothing left
 * behind; if a call to the device failed, the reason names it and its HRESULT. `options` and
 * `error` may be NULL. An uncompressed image that has one level gets the rest. */
static inline const plinth_d3d11_model *plinth_d3d11_upload(struct ID3D11Device *device,
                                                            const plinth_scene *scene,
                                                            const plinth_d3d11_options *options,
                                                            plinth_error *error) {
    return plinth_d3d11_upload_sized(device, scene, options, sizeof(plinth_d3d11_options), error);
}

/* The same for one image, in its own colour space. Six faces make a TextureCube, layers a
 * Texture2DArray, and both a TextureCubeArray. An image that the device can't take is
 * PLINTH_ERROR_LIMIT. */
static inline const plinth_d3d11_texture *
plinth_d3d11_upload_image(struct ID3D11Device *device, const plinth_image *image,
                          const plinth_d3d11_options *options, plinth_error *error) {
    return plinth_d3d11_upload_image_sized(device, image, options, sizeof(plinth_d3d11_options),
                                           error);
}

/* Makes a model's input layouts for a compiled vertex shader. They serve every shader that has the
 * same inputs, such as all that take a plinth_vertex. Fails as an upload does. */
PLINTH_D3D11_API const plinth_d3d11_layouts *
plinth_d3d11_create_layouts(const plinth_d3d11_model *model, const void *vertex_shader_code,
                            size_t code_size, plinth_error *error);

/* These release the Direct3D objects too. NULL is allowed. A model and its layouts may be freed in
 * either order. A texture must be from plinth_d3d11_upload_image, not one of a model. */
PLINTH_D3D11_API void plinth_d3d11_free(const plinth_d3d11_model *model);
PLINTH_D3D11_API void plinth_d3d11_free_layouts(const plinth_d3d11_layouts *layouts);
PLINTH_D3D11_API void plinth_d3d11_free_texture(const plinth_d3d11_texture *texture);

/* ---- Drawing ------------------------------------------------------------------------------- */

/* An HRESULT: 0, or what the call to Direct3D returned at which the drawing stopped. */
typedef int32_t plinth_d3d11_result;

/* Zero is the default for every field: each draw once, at rest and in full detail. */
typedef struct plinth_d3d11_draw_options {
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

    /* Draw once for each of these matrices in your vertex buffer `instances`, which holds 16 floats
     * for each. The shader applies its own with PLINTH_INSTANCE. With no buffer: once. */
    size_t first_instance, instance_count;
    struct ID3D11Buffer *instances;

    bool geometry_only;  /* leave the material and culling to you */
    uint8_t reserved[7]; /* leave zero */
} plinth_d3d11_draw_options;

PLINTH_D3D11_API plinth_d3d11_result plinth_d3d11_draw_with_sized(
    struct ID3D11DeviceContext *context, const plinth_d3d11_layouts *layouts,
    const plinth_d3d11_draw_options *options, size_t options_size);

/* Draws the layouts' model with the context's shaders, in the scene's order, and allocates nothing.
 * It uses your rasterizer state, or the default one, but for two things. It sets
 * FrontCounterClockwise to suit the scene's winding and each mirrored draw, so a scene may be
 * loaded with any options; and it suspends culling for a double-sided draw. Afterwards the input
 * assembler and the registers above keep what was bound last; all other state is as it was.
 *
 * `options` may be NULL. The result is E_INVALIDARG for a NULL context or layouts, an option that
 * this version lacks, or instances that have no buffer or lie past 4 GB. */
static inline plinth_d3d11_result plinth_d3d11_draw_with(struct ID3D11DeviceContext *context,
                                                         const plinth_d3d11_layouts *layouts,
                                                         const plinth_d3d11_draw_options *options) {
    return plinth_d3d11_draw_with_sized(context, layouts, options,
                                        sizeof(plinth_d3d11_draw_options));
}

/* ---- Short forms of plinth_d3d11_draw_with --------------------------------------------------- */

/* All draws, or one. */
PLINTH_D3D11_API plinth_d3d11_result plinth_d3d11_draw(struct ID3D11DeviceContext *context,
                                                       const plinth_d3d11_layouts *layouts);
PLINTH_D3D11_API plinth_d3d11_result plinth_d3d11_draw_one(struct ID3D11DeviceContext *context,
                                                           const plinth_d3d11_layouts *layouts,
                                                           size_t draw);

/* The same, once for each of the `count` matrices from `first` on in your vertex buffer. */
PLINTH_D3D11_API plinth_d3d11_result plinth_d3d11_draw_instanced(
    struct ID3D11DeviceContext *context, const plinth_d3d11_layouts *layouts,
    struct ID3D11Buffer *matrices, size_t first, size_t count);
PLINTH_D3D11_API plinth_d3d11_result plinth_d3d11_draw_one_instanced(
    struct ID3D11DeviceContext *context, const plinth_d3d11_layouts *layouts, size_t draw,
    struct ID3D11Buffer *matrices, size_t first, size_t count);

/* One draw at a level of detail. */
PLINTH_D3D11_API plinth_d3d11_result plinth_d3d11_draw_lod(struct ID3D11DeviceContext *context,
                                                           const plinth_d3d11_layouts *layouts,
                                                           size_t draw, size_t level);
PLINTH_D3D11_API plinth_d3d11_result plinth_d3d11_draw_lod_instanced(
    struct ID3D11DeviceContext *context, const plinth_d3d11_layouts *layouts, size_t draw,
    size_t level, struct ID3D11Buffer *matrices, size_t first, size_t count);

/* In a pose, which may be NULL. */
PLINTH_D3D11_API plinth_d3d11_result plinth_d3d11_draw_posed(struct ID3D11DeviceContext *context,
                                                             const plinth_d3d11_layouts *layouts,
                                                             const plinth_pose *pose);
PLINTH_D3D11_API plinth_d3d11_result plinth_d3d11_draw_one_posed(
    struct ID3D11DeviceContext *context, const plinth_d3d11_layouts *layouts, size_t draw,
    const plinth_pose *pose);

/* ---- Drawing in pieces, for a renderer that sorts its draws and sets its own culling --------- */

/* Binds the textures, samplers and constants of the material with this index. */
PLINTH_D3D11_API void plinth_d3d11_bind_material(struct ID3D11DeviceContext *context,
                                                 const plinth_d3d11_model *model, size_t material);

/* One draw, with `geometry_only`: it sets the input assembler, the draw's constants and the front
 * face. */
PLINTH_D3D11_API plinth_d3d11_result plinth_d3d11_draw_geometry(struct ID3D11DeviceContext *context,
                                                                const plinth_d3d11_layouts *layouts,
                                                                size_t draw);
PLINTH_D3D11_API plinth_d3d11_result plinth_d3d11_draw_geometry_instanced(
    struct ID3D11DeviceContext *context, const plinth_d3d11_layouts *layouts, size_t draw,
    struct ID3D11Buffer *matrices, size_t first, size_t count);

/* The same in a pose. Its material is the one whose index plinth_pose_material gives. */
PLINTH_D3D11_API plinth_d3d11_result plinth_d3d11_draw_geometry_posed(
    struct ID3D11DeviceContext *context, const plinth_d3d11_layouts *layouts, size_t draw,
    const plinth_pose *pose);
PLINTH_D3D11_API plinth_d3d11_result plinth_d3d11_draw_geometry_posed_instanced(
    struct ID3D11DeviceContext *context, const plinth_d3d11_layouts *layouts, size_t draw,
    const plinth_pose *pose, struct ID3D11Buffer *matrices, size_t first, size_t count);

/* Unbinds all that drawing the model left bound, so that freeing it frees the GPU's memory. */
PLINTH_D3D11_API void plinth_d3d11_unbind(struct ID3D11DeviceContext *context,
                                          const plinth_d3d11_model *model);

#ifdef __cplusplus
}
#endif

#endif
