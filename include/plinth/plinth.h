/* plinth: turns a 3D model file into what a GPU draws, in one call.
 *
 *     plinth_error error;
 *     const plinth_scene *scene = plinth_load_file("bird.obj", NULL, &error);
 *     if (!scene) { fprintf(stderr, "%s\n", error.message); return 1; }
 *     for (size_t i = 0; i < scene->draw_count; i++) { draw(scene->draws[i]); }
 *     plinth_scene_free(scene);
 *
 * Conventions. Right-handed, +Y up, metres where the file states units. Front faces are
 * counter-clockwise. The uv origin is at the top left. Matrices are column-major. Vertex colours
 * are linear. Options can change the handedness, the winding and the uv origin.
 *
 * Guarantees. Indices are in range, floats are finite, normals have unit length, names are valid
 * UTF-8 and never NULL, parents come before their children and every draw has a material. The same
 * input gives the same bytes for any thread count and instruction set.
 *
 * Ownership and threads. A scene owns all that it points to and never changes, so any number of
 * threads may read it. The library has no global state: any number of loads may run at once.
 *
 * Growth. Later versions add fields at the end of records and values at the end of enums. That is
 * why lists are arrays of pointers; don't copy a record or step through records by address. */
#ifndef PLINTH_PLINTH_H
#define PLINTH_PLINTH_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define PLINTH_VERSION "0.1.0"

#if defined(_WIN32) && defined(PLINTH_BUILDING_DLL)
#define PLINTH_API __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define PLINTH_API __attribute__((visibility("default")))
#else
#define PLINTH_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Errors and warnings ------------------------------------------------------------------- */

typedef enum plinth_status {
    PLINTH_OK,
    PLINTH_ERROR_ARGUMENT,      /* an argument or option is invalid */
    PLINTH_ERROR_FILE,          /* the file can't be opened or read */
    PLINTH_ERROR_FORMAT,        /* not a format or encoding that plinth reads */
    PLINTH_ERROR_DATA,          /* the format is right, but its content can't be trusted */
    PLINTH_ERROR_EMPTY,         /* there is nothing in the file to load */
    PLINTH_ERROR_OUT_OF_MEMORY, /* the allocator refused */
    PLINTH_ERROR_LIMIT,         /* past a limit, which the message names */
    PLINTH_ERROR_CANCELLED      /* the progress callback returned false */
} plinth_status;

/* Why a load failed. Its size never changes. The texts are valid UTF-8 with control characters
 * escaped, so they are safe to print. */
typedef struct plinth_error {
    plinth_status status;
    uint32_t reserved;  /* zero */
    uint64_t line;      /* from 1; 0 if the fault has no line */
    uint64_t offset;    /* of the faulty byte in a binary file; otherwise 0 */
    char file[512];     /* the file at fault */
    char cause[512];    /* what is wrong, and what to do */
    char message[1064]; /* all of it: "file:line: cause" */
} plinth_error;

/* Something that was skipped, repaired or guessed. The texts are as safe as an error's. */
typedef struct plinth_warning {
    const char *code;    /* stable, such as "missing-texture"; the docs list them by topic */
    const char *message; /* what happened, without the file and line */
    const char *file;
    uint64_t line;   /* of the first occurrence, from 1; 0 if it has no line */
    uint64_t offset; /* of the first occurrence in a binary file; otherwise 0 */
    uint64_t count;  /* how often it happened */
} plinth_warning;

/* ---- What a file says about its parts ------------------------------------------------------ */

/* Most records have `extras` and `extensions`, as JSON text or NULL. `extras` is the author's own
 * data: glTF's member of that name, or an FBX object's user properties. `extensions` is an object
 * with the glTF extensions that no field covers, such as XMP.
 *
 * This holds the same for what has no record of its own. */
typedef struct plinth_metadata {
    const char *name;
    const char *extras, *extensions;
} plinth_metadata;

/* Describes a member of a record that is one or more floats, for code that treats them all alike.
 * See plinth_material_field and plinth_track. */
typedef struct plinth_field {
    const char *name; /* the member's, such as "roughness" */
    size_t offset;    /* in bytes from the start of the record */
    size_t width;     /* how many floats */
} plinth_field;

/* ---- Buffers ------------------------------------------------------------------------------- */

/* Each with what a vertex gets if the layout asks for it and the mesh lacks it. Components past
 * those listed are 0, but for a position's w, which is 1. */
typedef enum plinth_semantic {
    PLINTH_POSITION, /* x, y, z */
    PLINTH_NORMAL,   /* x, y, z; (0, 0, 1) */
    PLINTH_UV,       /* u, v; (0, 0) */
    PLINTH_COLOR,    /* linear red, green, blue and alpha, from 0 to 1; (1, 1, 1, 1) */
    /* x, y, z toward +u, and w, which is 1 or -1: cross(normal, xyz) * w points toward the top of
     * the image; (1, 0, 0, 1) */
    PLINTH_TANGENT,
    /* Four indices into plinth_skin.joints. Set 0 has the heaviest four, set 1 the next, and so on;
     * (0, 0, 0, 0) */
    PLINTH_JOINTS,
    PLINTH_WEIGHTS, /* of those joints; over all sets they add up to 1; (1, 0, 0, 0) in set 0 */
    PLINTH_CUSTOM   /* only in your own layout: the one named options.custom_names[set]; zeros */
} plinth_semantic;

/* How each component of an attribute is stored. SNORM types stand for -1 to 1, UNORM for 0 to 1. */
typedef enum plinth_component_type {
    PLINTH_FLOAT32,
    PLINTH_FLOAT16,
    PLINTH_SNORM8,
    PLINTH_UNORM8,
    PLINTH_SNORM16,
    PLINTH_UNORM16,
    /* Four components in 32 bits, with x in the lowest ten. */
    PLINTH_SNORM_10_10_10_2,
    PLINTH_UNORM_10_10_10_2,
    /* Whole numbers, for joints and custom attributes. */
    PLINTH_UINT8,
    PLINTH_UINT16
} plinth_component_type;

/* One member of a vertex. Its size never changes, so a layout is a plain array of these. */
typedef struct plinth_attribute {
    plinth_semantic semantic;
    plinth_component_type type;
    uint32_t component_count; /* 1 to 4 */
    uint32_t offset;          /* in bytes from the start of the vertex, in its stream */
    uint32_t stream;          /* which of the vertex buffers holds it; the first is 0 */
    uint32_t set;             /* tells several of one semantic apart; the first is 0 */
} plinth_attribute;

#define PLINTH_MAX_STREAMS 8

/* One vertex buffer. Bytes that no attribute covers are zero. */
typedef struct plinth_stream {
    const void *vertices; /* vertex_count * stride bytes */
    size_t stride;
} plinth_stream;

/* The vertex and index buffers that all meshes of one vertex layout share. Unless the options give
 * a layout, it is one stream: position, normal, uv, colour, tangent, further uvs and colours,
 * joints and weights, in that order, less those that the meshes lack. Joints are PLINTH_UINT16 and
 * the rest are floats. */
typedef struct plinth_buffers {
    size_t index; /* in plinth_scene.buffers */
    const plinth_attribute *const *attributes;
    size_t attribute_count;
    const void *vertices; /* of the first stream: vertex_count * vertex_stride bytes */
    size_t vertex_count;
    size_t vertex_stride;
    const plinth_stream *const *streams; /* at least one */
    size_t stream_count;
    const void *indices; /* unsigned: index_count * index_size bytes */
    size_t index_count;
    size_t index_size; /* 4, 2, or 0 if there are none: then draw the vertices in order */
} plinth_buffers;

/* ---- Images -------------------------------------------------------------------------------- */

typedef enum plinth_color_space {
    PLINTH_COLOR_SPACE_DATA, /* numbers, to use as they are */
    PLINTH_COLOR_SPACE_SRGB
} plinth_color_space;

/* Pictures of integers become PLINTH_PIXELS_RGBA8. Floats, as EXR and Radiance files have, stay
 * floats and are linear. Compressed blocks come from DDS and KTX. */
typedef enum plinth_pixel_format {
    PLINTH_PIXELS_UNKNOWN,
    PLINTH_PIXELS_RGBA8, /* alpha is not premultiplied */
    PLINTH_PIXELS_RGBA16F,
    PLINTH_PIXELS_RGBA32F,
    PLINTH_PIXELS_BC1,
    PLINTH_PIXELS_BC2,
    PLINTH_PIXELS_BC3,
    PLINTH_PIXELS_BC4,
    PLINTH_PIXELS_BC4_SIGNED,
    PLINTH_PIXELS_BC5,
    PLINTH_PIXELS_BC5_SIGNED,
    PLINTH_PIXELS_BC6H,
    PLINTH_PIXELS_BC6H_SIGNED,
    PLINTH_PIXELS_BC7,
    PLINTH_PIXELS_ETC2_RGB,
    PLINTH_PIXELS_ETC2_RGB_A1,
    PLINTH_PIXELS_ETC2_RGBA,
    PLINTH_PIXELS_EAC_R11,
    PLINTH_PIXELS_EAC_RG11,
    PLINTH_PIXELS_ASTC /* of any block size; see plinth_image.block_width */
} plinth_pixel_format;

/* For a set of formats; see plinth_options.device_formats. */
#define PLINTH_FORMAT_BIT(format) ((uint64_t)1 << (format))
/* Add this to such a set if a compressed image's width and height must be multiples of its block's,
 * as in WebGPU. Images of other sizes then become RGBA8. */
#define PLINTH_WHOLE_BLOCKS_ONLY ((uint64_t)1 << 63)

typedef enum plinth_alpha_mode {
    PLINTH_ALPHA_OPAQUE,
    PLINTH_ALPHA_MASK, /* cut out: drop the fragments whose alpha is below a cutoff */
    PLINTH_ALPHA_BLEND
} plinth_alpha_mode;

/* Exporters put both kinds of map in a material's bump slot, so the pixels must tell. */
typedef enum plinth_relief {
    PLINTH_RELIEF_HEIGHTS, /* brighter is higher; also any image that is no normal map */
    /* Tangent-space normals: red toward +u, green toward the top of the image. Formats with two
     * channels leave z to be worked out. */
    PLINTH_RELIEF_NORMALS
} plinth_relief;

/* One mip level: for each layer its faces, each of them top row first. Rows have no padding. */
typedef struct plinth_image_level {
    const void *pixels; /* layer_count * face_count * face_size bytes */
    size_t face_size;
    size_t row_size; /* the bytes in one row of blocks */
    uint32_t width, height;
} plinth_image_level;

/* An image that the model names. Textures that name the same file share one. */
typedef struct plinth_image {
    size_t index; /* in plinth_scene.images */
    /* Of the file found, relative to the model's folder, with forward slashes. If none was found,
     * the name as the model gives it. */
    const char *path;
    /* What to open, byte for byte, so not always UTF-8. NULL if no file was found. */
    const char *file;
    /* The file's bytes, if the model or its archive holds them; `file` is then NULL. Else NULL. */
    const void *embedded;
    size_t embedded_size;
    bool found; /* as a file, or embedded */

    /* From the file's header; "" and zeros if that was not read or not understood. */
    const char *encoding; /* as plinth_features names it, such as "png", "tiff" or "ktx2" */
    uint32_t width, height;
    uint32_t layer_count;
    uint32_t face_count; /* 1, or 6 for a cube: +x, -x, +y, -y, +z, -z */
    plinth_pixel_format format;
    uint32_t block_width, block_height; /* in pixels; 1 if the format is not compressed */
    uint32_t block_size;                /* in bytes */
    size_t level_count;

    /* Largest first. NULL if the image is missing or can't be decoded, or was not decoded. */
    const plinth_image_level *const *levels;
    /* sRGB if any texture uses it as a colour and its file doesn't say that it is linear. For an
     * image that is loaded alone: as its file states, or else sRGB unless it is a normal map.
     * Floats are never sRGB. */
    plinth_color_space color_space;
    plinth_alpha_mode alpha; /* whether and how its pixels use their alpha */
    plinth_relief relief;
    bool damaged; /* `levels` holds what could be decoded, and the rest is grey */
    const plinth_metadata *metadata; /* of a glTF image, or NULL */
    /* Stands for `file` as it was read, so that a writer can tell if it has been changed or
     * replaced since. 0 if it was not read, or was read through the caller's callbacks. */
    uint64_t file_stamp;
} plinth_image;

/* ---- Materials ----------------------------------------------------------------------------- */

typedef enum plinth_slot {
    PLINTH_SLOT_DIFFUSE,
    PLINTH_SLOT_SPECULAR,
    PLINTH_SLOT_NORMAL,
    PLINTH_SLOT_BUMP,
    PLINTH_SLOT_EMISSIVE,
    PLINTH_SLOT_OPACITY,
    PLINTH_SLOT_ROUGHNESS,
    PLINTH_SLOT_METALLIC,
    PLINTH_SLOT_OCCLUSION,
    PLINTH_SLOT_AMBIENT,
    PLINTH_SLOT_SHININESS,
    PLINTH_SLOT_DISPLACEMENT,
    PLINTH_SLOT_REFLECTION,
    PLINTH_SLOT_SHEEN, /* multiplies sheen_color */
    PLINTH_SLOT_DECAL,
    PLINTH_SLOT_SPECULAR_WEIGHT,
    PLINTH_SLOT_CLEARCOAT,
    PLINTH_SLOT_CLEARCOAT_ROUGHNESS,
    PLINTH_SLOT_CLEARCOAT_NORMAL,
    PLINTH_SLOT_SHEEN_ROUGHNESS,
    PLINTH_SLOT_TRANSMISSION,
    PLINTH_SLOT_THICKNESS,
    PLINTH_SLOT_IRIDESCENCE,
    PLINTH_SLOT_IRIDESCENCE_THICKNESS, /* 0 is the least thickness, and 1 the greatest */
    /* With PLINTH_CHANNEL_ALL, red and green are a direction, and blue multiplies the strength. */
    PLINTH_SLOT_ANISOTROPY,
    PLINTH_SLOT_DIFFUSE_TRANSMISSION,
    PLINTH_SLOT_DIFFUSE_TRANSMISSION_COLOR
} plinth_slot;

/* Which part of a texel a texture supplies. */
typedef enum plinth_channel {
    PLINTH_CHANNEL_ALL,
    PLINTH_CHANNEL_RED,
    PLINTH_CHANNEL_GREEN,
    PLINTH_CHANNEL_BLUE,
    PLINTH_CHANNEL_ALPHA,
    PLINTH_CHANNEL_LUMINANCE
} plinth_channel;

typedef enum plinth_wrap {
    PLINTH_WRAP_REPEAT,
    PLINTH_WRAP_CLAMP,
    PLINTH_WRAP_MIRROR
} plinth_wrap;

typedef enum plinth_filter {
    PLINTH_FILTER_LINEAR,
    PLINTH_FILTER_NEAREST,
    PLINTH_FILTER_NONE /* between mip levels: use the first alone */
} plinth_filter;

/* One of the encodings in which a glTF texture offers its image. */
typedef struct plinth_texture_source {
    const char *extension; /* such as "EXT_texture_webp"; NULL for the texture's own PNG or JPEG */
    const plinth_image *image;
} plinth_texture_source;

/* One use of an image by a material. */
typedef struct plinth_texture {
    const plinth_image *image; /* never NULL, but its `levels` may be */
    plinth_slot slot;
    plinth_color_space color_space;
    plinth_channel channel;
    uint32_t uv_set;
    /* A 3x3 matrix that takes a vertex's (u, v, 1) to where the image is sampled. */
    float uv_transform[9];
    float scale[2], offset[2]; /* as the file states them, in its own uv convention */
    plinth_wrap wrap_u, wrap_v;
    plinth_filter mag_filter, min_filter, mip_filter;
    float strength;   /* of a bump, normal or occlusion map; 1 by default */
    float bias, gain; /* a texel stands for bias + gain * texel; 0 and 1 by default */
    float rotation;   /* in radians, as a glTF file states it beside `scale` and `offset` */
    /* The rest is from glTF alone. The sources are `image` and, with options.keep_all, any others.
     */
    const plinth_texture_source *const *sources;
    size_t source_count;
    /* Of the material's reference, the texture that it refers to, and its sampler; or NULL. */
    const plinth_metadata *reference_metadata, *texture_metadata, *sampler_metadata;
    bool states_filters; /* its sampler does, and leaves a reader no choice */
    bool inverts_green;  /* of a normal map whose green points toward the bottom of the image */
} plinth_texture;

/* Phong and metallic-roughness values are both filled in: what the file states is kept as it is
 * stated, and the rest is derived from it. A texture multiplies the value of its slot. */
typedef struct plinth_material {
    size_t index; /* in plinth_scene.materials */
    const char *name;
    float diffuse[3]; /* also the base colour */
    float ambient[3];
    float specular[3];
    float emissive[3];
    float transmission_filter[3];
    float shininess; /* the Phong exponent */
    float opacity;   /* from 0 to 1 */
    float ior;       /* index of refraction, as stated; shade with surface_ior */
    float roughness, metallic;
    /* These scale and tint what a non-metal reflects, in metallic-roughness shading; 1 by default.
     * The specular map multiplies the tint there, and `specular` in Phong shading. */
    float specular_weight, specular_tint[3];
    float sheen; /* the brightest component of sheen_color */
    float clearcoat, clearcoat_roughness;
    float anisotropy, anisotropy_rotation; /* the second is anisotropy_angle, in whole turns */
    int32_t illumination; /* MTL's illum: 0 colour only, 1 no highlights, 2 and up highlights */
    plinth_alpha_mode alpha_mode;
    float alpha_cutoff;
    bool double_sided;
    const plinth_texture *const *textures; /* at most one for each slot, in slot order */
    size_t texture_count;
    const char *extensions, *extras;
    /* The file states the opacity in another way, so the diffuse map's alpha is no part of it. */
    bool ignores_diffuse_alpha;

    /* What a format leaves unsaid, so that no shader need ask which format it was. */
    bool unlit;             /* show the diffuse colour as it is, with no lighting */
    bool states_alpha_mode; /* the file or an option settles alpha_mode, not the maps' pixels */
    bool tints_rim;         /* specular_tint and its map also dim reflections at grazing angles */
    bool mixed_winding;     /* a face may be wound against its normals, which flips its bitangent */
    /* `ior`, but 1.5 where an exporter wrote 0 or 1 for "not set". If it is still 0, the surface
     * reflects all of specular_tint, as glTF has it. */
    float surface_ior;

    /* These mean what they do in glTF's KHR_materials extensions, as clearcoat and anisotropy do.
     */
    float emissive_color[3], emissive_strength; /* `emissive` is their product */
    float sheen_color[3], sheen_roughness;
    float transmission;
    float thickness; /* of the volume under the surface, in mesh space; 0: a thin wall */
    float attenuation_color[3], attenuation_distance; /* in world space; 0: nothing is absorbed */
    float dispersion;
    float anisotropy_angle; /* counter-clockwise from the tangent, in radians */
    float iridescence, iridescence_ior;
    float iridescence_thickness_min, iridescence_thickness_max; /* in nanometres */
    float diffuse_transmission, diffuse_transmission_color[3];

    /* With options.keep_all, the textures that `extensions` refers to, in its order. Their slots
     * mean nothing, and one that leads nowhere is NULL. */
    const plinth_texture *const *extension_textures;
    size_t extension_texture_count;
    uint32_t stated_groups; /* for plinth/write.h: which extensions a glTF file stated */

    /* Glass from MTL or FBX states `diffuse` and `opacity` for shaders that lack transmission. One
     * that draws it takes this colour and opacity in their place, or it would be clear twice. */
    bool imitates_transmission;
    float transmissive_color[4];
} plinth_material;

/* ---- The scene ----------------------------------------------------------------------------- */

/* An axis-aligned box. Its size never changes. */
typedef struct plinth_bounds {
    float min[3], max[3];
} plinth_bounds;

typedef enum plinth_topology {
    PLINTH_TRIANGLES, /* three indices each */
    PLINTH_LINES,     /* two indices each */
    PLINTH_POINTS
} plinth_topology;

/* A coarser version of a part: other indices over the same vertices, in the same index buffer. */
typedef struct plinth_lod {
    uint32_t first_index, index_count;
    float error; /* about how far it strays from the part's surface, in mesh space */
} plinth_lod;

/* A small cluster of a part's triangles, for mesh shaders and for culling. Its size never changes,
 * so a part's are a plain array that can be uploaded. The bounds are in mesh space, at rest. */
typedef struct plinth_meshlet {
    uint32_t first_vertex, vertex_count;     /* in plinth_part.meshlet_vertices */
    uint32_t first_triangle, triangle_count; /* in plinth_part.meshlet_triangles */
    float center[3], radius;                 /* of a sphere round it */
    /* All its triangles face away if dot(normalize(cone_apex - eye), cone_axis) > cone_cutoff. */
    float cone_apex[3];
    uint32_t reserved; /* zero */
    float cone_axis[3], cone_cutoff;
} plinth_meshlet;

/* What a morph target adds to one attribute of a part's vertices, at weight 1. */
typedef struct plinth_deltas {
    plinth_semantic semantic; /* position, normal, tangent, uv or colour */
    uint32_t set;
    size_t width;        /* the floats in one delta: 2 for a uv, 4 for a colour, and otherwise 3 */
    const float *values; /* `count` deltas */
    size_t count;
    /* If it is sparse, which of the part's vertices they move, from 0 and ascending. If it is dense
     * NULL, and there is a delta for each vertex. See options.morphs. */
    const uint32_t *vertices;
} plinth_deltas;

/* One morph target of one part. */
typedef struct plinth_morph {
    /* Short forms of `deltas`: three floats for each vertex. NULL where there are no dense ones. */
    const float *positions, *normals, *tangents;
    const plinth_deltas *const *deltas; /* for each attribute that it changes */
    size_t deltas_count;
} plinth_morph;

/* Data that a file gives each vertex or instance under a name of its own, such as glTF's _BATCHID
 * or a PLY scan's `confidence`. */
typedef struct plinth_custom_attribute {
    const char *name;    /* as the file spells it */
    size_t width;        /* the floats in one value */
    const float *values; /* NULL unless options.custom_attributes is set */
} plinth_custom_attribute;

/* The primitives of a mesh that have one material and topology. Its indices count from
 * base_vertex, as in glDrawElementsBaseVertex and DrawIndexed, and use each of its vertices. Parts
 * may share their ranges, as when a file has one shape in several colours. */
typedef struct plinth_part {
    const plinth_buffers *buffers;
    const plinth_material *material;
    plinth_topology topology;
    uint32_t first_index, index_count;
    uint32_t base_vertex, vertex_count;
    plinth_bounds bounds; /* in mesh space */
    /* Each coarser than the one before: the file's, or those that options.lod_count asks for. */
    const plinth_lod *const *lods;
    size_t lod_count;
    /* With options.adjacency, six indices for each triangle, as GL_TRIANGLES_ADJACENCY has them. */
    uint32_t first_adjacency_index, adjacency_index_count;
    const plinth_morph *const *morphs; /* one for each of its mesh's targets */
    size_t morph_count;
    /* Where its vertices start. This is base_vertex, unless options.absolute_indices made that 0.
     */
    uint32_t first_vertex;
    /* With options.source_indices, for each vertex: the number of its position in the file's list
     * (in glTF, its accessor's), from 0. Otherwise NULL. */
    const uint32_t *source_indices;
    const plinth_custom_attribute *const *custom_attributes;
    size_t custom_attribute_count;
    /* `material` is that of options.variant, or else the default. See plinth_variant_material. */
    const plinth_material *default_material;
    /* For each of the scene's variants, NULL where that leaves the default; or NULL for all. */
    const plinth_material *const *variant_materials;
    const char *extras, *extensions;
    /* With options.meshlets, its triangles in clusters. Otherwise NULL and 0. */
    const plinth_meshlet *meshlets;
    size_t meshlet_count;
    const uint32_t *meshlet_vertices; /* like its indices, these count from base_vertex */
    size_t meshlet_vertex_count;
    const uint8_t
        *meshlet_triangles; /* three bytes each, which count from a meshlet's first_vertex */
    size_t meshlet_triangle_count;
    bool has_implied_normals; /* its glTF file has none, which asks every reader for flat ones */
} plinth_part;

/* Geometry that is stored once, however many nodes place it. */
typedef struct plinth_mesh {
    size_t index; /* in plinth_scene.meshes */
    const char *name;
    const plinth_part *const *parts; /* at least one */
    size_t part_count;
    const char *const *morph_names;
    size_t morph_count;
    const char *extras, *extensions;
    const float *morph_weights; /* a glTF mesh's defaults, which its nodes may replace; or NULL */
} plinth_mesh;

typedef struct plinth_node plinth_node;

typedef enum plinth_projection {
    PLINTH_PERSPECTIVE,
    PLINTH_ORTHOGRAPHIC
} plinth_projection;

/* A camera, as one node places it. Directions have unit length. */
typedef struct plinth_camera {
    size_t index; /* in plinth_scene.cameras */
    const char *name;
    const plinth_node *node;
    plinth_projection projection;
    float fov;                   /* vertical, in radians; 0 if it is orthographic */
    float height;                /* of all that an orthographic camera shows; otherwise 0 */
    float aspect;                /* width over height; 0 if the file leaves it to the window */
    float near_plane, far_plane; /* distances; a far_plane of 0 is infinite */
    float position[3], direction[3], up[3]; /* in world space */
    float node_direction[3], node_up[3];    /* in its node's space, at whose origin it is */
    const char *extras, *extensions;
    float width; /* `height` times `aspect` */
} plinth_camera;

typedef enum plinth_light_type {
    PLINTH_LIGHT_POINT,
    PLINTH_LIGHT_SPOT,
    PLINTH_LIGHT_DIRECTIONAL,
    PLINTH_LIGHT_AMBIENT
} plinth_light_type;

/* A light, as one node places it. */
typedef struct plinth_light {
    size_t index; /* in plinth_scene.lights */
    const char *name;
    const plinth_node *node;
    plinth_light_type type;
    float color[3];  /* linear */
    float intensity; /* as in glTF: candela for a point or spot, and otherwise lux */
    /* At distance d the intensity is divided by a[0] + a[1] * d + a[2] * d * d. */
    float attenuation[3];
    float range;                     /* where it has faded out; 0: nowhere */
    float inner_cone, outer_cone;    /* of a spot, in radians from its axis */
    float position[3], direction[3]; /* in world space; it shines along the unit `direction` */
    float node_direction[3];         /* in its node's space, at whose origin it is */
    const char *extras, *extensions;
} plinth_light;

/* A skinned vertex is, in world space, the weighted sum over its joints of the joint's
 * node_to_world times its mesh_to_joint times the vertex. A draw's mesh_to_world plays no part:
 * it is for drawing without skinning, and puts the mesh about where its joints do at rest. */
typedef struct plinth_skin {
    size_t index; /* in plinth_scene.skins */
    const char *name;
    const plinth_node *const *joints; /* at least one, and more than any index that a vertex has */
    size_t joint_count;
    const float *mesh_to_joint; /* a matrix for each joint: its inverse bind matrix */
    const char *extras, *extensions;
    const plinth_node *skeleton; /* the root of the joints, if a glTF file names one; or NULL */
} plinth_skin;

/* A matrix in the pieces that animations move. A point is scaled, rotated, scaled by outer_scale
 * and translated. Its size never changes. */
typedef struct plinth_transform {
    float translation[3];
    float rotation[4]; /* a unit quaternion: x, y, z, w */
    float scale[3];
    float outer_scale[3]; /* 1, but where an FBX node undoes its parent's scale */
} plinth_transform;

typedef enum plinth_property {
    PLINTH_PROPERTY_TRANSLATION,
    PLINTH_PROPERTY_ROTATION,
    PLINTH_PROPERTY_SCALE,
    PLINTH_PROPERTY_OUTER_SCALE,
    PLINTH_PROPERTY_MORPH_WEIGHTS,
    /* The rest are only among an animation's value_tracks. */
    PLINTH_PROPERTY_MORPH_WEIGHT, /* the node's weight of just one morph_target */
    PLINTH_PROPERTY_VISIBILITY,   /* of the node: 0 hides it */
    PLINTH_PROPERTY_CAMERA,       /* a field of the node's camera */
    PLINTH_PROPERTY_LIGHT,        /* a field of the node's light */
    PLINTH_PROPERTY_MATERIAL,     /* a field of the material */
    PLINTH_PROPERTY_TEXTURE       /* a field of the material's texture in the slot */
} plinth_property;

typedef enum plinth_interpolation {
    PLINTH_INTERPOLATION_LINEAR, /* along the shorter arc, for a rotation */
    PLINTH_INTERPOLATION_STEP,
    /* A Hermite spline. Each key has three values: the slope in, its own, and the slope out. */
    PLINTH_INTERPOLATION_CUBIC
} plinth_interpolation;

/* The keys of one property. Before the first and after the last, those hold. */
typedef struct plinth_track {
    const plinth_node *node; /* NULL for a material or a texture */
    plinth_property property;
    plinth_interpolation interpolation;
    const float *times; /* in seconds from the animation's start, each above the one before */
    size_t key_count;   /* at least one */
    const float *values;
    size_t width; /* the floats in one value; for weights, the morph_count of the node's mesh */
    const plinth_field *field; /* of a camera, light, material or texture; otherwise NULL */
    const plinth_material *material;
    plinth_slot slot;
    uint32_t morph_target;
    const plinth_metadata *channel_metadata, *sampler_metadata; /* from glTF, or NULL */
} plinth_track;

/* Properties of a node that an animation keys, but only with the values that they have at rest.
 * They need no track in their own scene, but do in another. Its size never changes. */
typedef struct plinth_hold {
    uint32_t node;       /* in plinth_scene.nodes */
    uint32_t properties; /* each as 1 << plinth_property */
} plinth_hold;

typedef struct plinth_animation {
    size_t index; /* in plinth_scene.animations; SIZE_MAX for one from plinth_bind_clip */
    const char *name;
    float duration; /* in seconds */
    /* What moves and morphs nodes: at most one for each property of each node. */
    const plinth_track *const *tracks;
    size_t track_count;
    const char *extras, *extensions;
    /* What changes visibility, cameras, lights and materials. */
    const plinth_track *const *value_tracks;
    size_t value_track_count;
    const plinth_hold *holds; /* for plinth_bind_clip */
    size_t hold_count;
} plinth_animation;

/* One draw call: a part of a mesh, placed by a node. */
typedef struct plinth_draw {
    const plinth_buffers *buffers;
    const plinth_material *material;
    plinth_topology topology;
    uint32_t first_index, index_count;
    uint32_t base_vertex, vertex_count; /* add base_vertex to each index */
    float mesh_to_world[16];
    float mesh_to_node[16];
    plinth_bounds bounds; /* in world space, skinned and morphed as it is at rest */
    const plinth_node *node;
    const plinth_mesh *mesh;
    const plinth_part *part;
} plinth_draw;

struct plinth_node {
    size_t index; /* in plinth_scene.nodes */
    const char *name;
    const plinth_node *parent; /* NULL for a root */
    const plinth_node *const *children;
    size_t child_count;
    float node_to_parent[16];
    float node_to_world[16];
    const plinth_mesh *mesh;         /* may be NULL */
    const plinth_draw *const *draws; /* none unless it is visible */
    size_t draw_count;
    /* node_to_parent in pieces. They leave out any shear that they can't express, but not for a
     * node that is animated. */
    plinth_transform transform;
    /* The node places its mesh once for each of these matrices, which its children don't inherit.
     * Most nodes have one, the identity. */
    const float *mesh_to_node;
    size_t instance_count;
    const plinth_skin *skin;     /* or NULL; if it has one, all its parts have joints and weights */
    const float *morph_weights;  /* one for each of its mesh's targets, or NULL if that has none */
    const plinth_camera *camera; /* or NULL */
    const plinth_light *light;   /* or NULL */
    const char *extras;
    /* The file hides it, or it is one of a group's coarser levels of detail. */
    bool hidden;
    /* Its mesh and light show: it is not hidden, inherits that from no ancestor, and is not among
     * the nodes of other scenes that options.keep_all adds. */
    bool visible;
    bool in_scene;            /* false for those, and for a joint that lies outside the scene */
    bool inherits_visibility; /* it doesn't show unless its parent does; FBX can turn this off */
    uint32_t file_index;      /* in a glTF file's list of nodes; otherwise the same as `index` */
    /* For a root that only options.keep_all adds: what stands in for plinth_scene.origin, as its
     * tree may lie anywhere. Otherwise NULL. */
    const double *origin;
    const char *extensions;
    const plinth_custom_attribute *const *instance_attributes; /* a value for each instance */
    size_t instance_attribute_count;
};

/* A named choice of materials for the whole model, such as one colour of a shoe. */
typedef struct plinth_variant {
    size_t index; /* in plinth_scene.variants */
    const char *name;
    const char *extras, *extensions;
} plinth_variant;

/* One of the scenes that a glTF file lists. */
typedef struct plinth_listed_scene {
    const char *name;
    const char *extras, *extensions;
    bool loaded; /* it is the one chosen, or options.keep_all is set; otherwise it has no roots */
    const plinth_node *const *roots;
    size_t root_count;
} plinth_listed_scene;

/* What a file says about itself. Each text is NULL if it is not stated. */
typedef struct plinth_asset {
    const char *copyright, *generator;
    const char *extras, *extensions;           /* of glTF's `asset` */
    const char *file_extras, *file_extensions; /* of the whole file: XMP packets are here */
    /* The extensions in any record's text that hold no indices, so that a writer can copy them. */
    const char *const *kept_extensions;
    size_t kept_extension_count;
    size_t required_extension_count; /* the first so many of those are required to read the file */
    bool is_partly_loaded; /* it has nodes, meshes or images that only options.keep_all loads */
} plinth_asset;

typedef struct plinth_scene {
    /* What a renderer needs. The draws are those of the visible nodes. */
    const plinth_draw *const *draws;
    size_t draw_count;
    const plinth_buffers *const *buffers;
    size_t buffers_count;
    const plinth_material *const *materials;
    size_t material_count;
    const plinth_image *const *images;
    size_t image_count;

    /* What the artist made. */
    const plinth_node *const *nodes;
    size_t node_count;
    const plinth_mesh *const *meshes;
    size_t mesh_count;
    const plinth_camera *const *cameras;
    size_t camera_count;
    const plinth_light *const *lights;
    size_t light_count;
    const plinth_skin *const *skins;
    size_t skin_count;
    const plinth_animation *const *animations;
    size_t animation_count;
    const char *extras; /* of the glTF scene, or else of the file */

    plinth_bounds bounds; /* of all draws, in world space; zero if there are none */
    /* Where world space's zero lies in the file's coordinates. It is zero unless the model lies
     * so far out that floats there are more than 1/100,000 of its size apart. */
    double origin[3];
    bool left_handed, clockwise, bottom_left_uvs; /* as the options asked */

    /* How the load went. */
    const char *format; /* such as "obj", "gltf", "fbx", "usd", "ply" or "stl" */
    const plinth_warning *const *warnings;
    size_t warning_count;
    /* Every file that the load read, once each: the model, unless it was in memory, and then its
     * libraries and images. The paths are the bytes that were opened, so may not be UTF-8. */
    const char *const *files;
    size_t file_count;
    /* Of a glTF file: the names of all its scenes, and which of them this is. */
    const char *const *scene_names;
    size_t scene_count, scene_index;
    /* With options.list_named_files: the paths that the model's names stand for, used or not, so
     * that a program can keep from overwriting them. Those out of reach may not exist. */
    const char *const *named_files;
    size_t named_file_count;

    const plinth_asset *asset;                       /* never NULL */
    const plinth_listed_scene *const *listed_scenes; /* scene_count of them */
    const plinth_variant *const *variants;
    size_t variant_count;
    const plinth_variant *variant; /* the one that the options chose, or NULL */
    /* `draws` goes on to this count, with those that are hidden at rest and that an animation may
     * show. Draw these only in a pose, and ask plinth_pose_visible. */
    size_t posed_draw_count;
    /* For a model from a zip archive: its path in there. Otherwise NULL. */
    const char *member;
    /* All the models in that archive, the likeliest first, as options.member names them. */
    const char *const *members;
    size_t member_count;
} plinth_scene;

/* ---- Options ------------------------------------------------------------------------------- */

/* `allocate` returns memory aligned as malloc's is, or NULL. `release` gets the size that was
 * asked for. One load never makes two calls at once, but may make them from any of its threads.
 * `user` must outlive the scene. */
typedef void *plinth_allocate_fn(void *user, size_t size);
typedef void plinth_release_fn(void *user, void *memory, size_t size);

/* Opens a file for reading, stores its size and returns a handle, or NULL if there is no such
 * file. Paths have forward slashes. */
typedef void *plinth_open_fn(void *user, const char *path, uint64_t *size);
/* Reads exactly `size` bytes. Several threads may read one handle at once. */
typedef bool plinth_read_fn(void *user, void *handle, uint64_t offset, void *buffer, size_t size);
typedef void plinth_close_fn(void *user, void *handle);
/* Calls `visit` with the name of each file and folder directly in `folder`. */
typedef void plinth_visit_fn(void *context, const char *name);
typedef void plinth_list_fn(void *user, const char *folder, plinth_visit_fn *visit, void *context);

/* Calls job(context, i) once for each i below `count`, and returns when all have returned. They
 * may run on any threads, in any order, together or one after another. */
typedef void plinth_job_fn(void *context, uint32_t index);
typedef void plinth_run_jobs_fn(void *user, plinth_job_fn *job, void *context, uint32_t count);

/* Gets a fraction that rises from 0 to 1, and returns false to cancel the load. One load never
 * makes two calls at once, but may make them from any of its threads. */
typedef bool plinth_progress_fn(void *user, float fraction);

typedef enum plinth_normals {
    /* Keep the file's normals and make those that are missing or unusable. */
    PLINTH_NORMALS_MISSING,
    /* Make none for parts that have none. A part that has some still gets its gaps filled. */
    PLINTH_NORMALS_KEEP,
    /* Make them all anew, smooth up to the crease angle, whatever the file's smoothing groups. */
    PLINTH_NORMALS_SMOOTH,
    /* Make them all anew, one for each face. */
    PLINTH_NORMALS_FLAT
} plinth_normals;

/* Which triangles get tangents, as MikkTSpace makes them. They need normals and uvs. A file's own
 * tangents are kept. */
typedef enum plinth_tangents {
    /* Those with a normal or bump map or anisotropy; with a layout, all if it has a tangent, and
     * else none. */
    PLINTH_TANGENTS_NEEDED,
    PLINTH_TANGENTS_ALL,
    PLINTH_TANGENTS_KEEP /* make none */
} plinth_tangents;

typedef enum plinth_indices {
    PLINTH_INDICES_32,
    PLINTH_INDICES_16,  /* a part with more than 65,535 vertices is split into several */
    PLINTH_INDICES_NONE /* a vertex for each corner */
} plinth_indices;

/* How morph targets are stored; see plinth_deltas. */
typedef enum plinth_morphs {
    PLINTH_MORPHS_AUTO, /* dense while all of them take at most 16 MiB that way, and else sparse */
    PLINTH_MORPHS_SPARSE, /* wherever a target moves few enough vertices for that to be smaller */
    PLINTH_MORPHS_DENSE
} plinth_morphs;

/* The widest vector instructions to use, where the processor has them. The result is the same. */
typedef enum plinth_simd {
    PLINTH_SIMD_BEST,
    PLINTH_SIMD_NONE,
    PLINTH_SIMD_AVX2
} plinth_simd;

typedef enum plinth_images {
    PLINTH_IMAGES_DECODE,     /* to pixels, with compressed blocks kept as they are */
    PLINTH_IMAGES_DECOMPRESS, /* the same, but all formats except BC6H and ASTC become RGBA8 */
    PLINTH_IMAGES_HEADERS,    /* learn sizes and formats only */
    PLINTH_IMAGES_SKIP        /* find the files, but don't read them */
} plinth_images;

typedef enum plinth_axis {
    PLINTH_AXIS_DEFAULT,
    PLINTH_AXIS_X,
    PLINTH_AXIS_Y,
    PLINTH_AXIS_Z
} plinth_axis;

/* What the alpha in a material's maps does. */
typedef enum plinth_alpha_use {
    PLINTH_ALPHA_USE_STATED, /* what the file says; where it says nothing, the pixels decide */
    PLINTH_ALPHA_USE_OPAQUE, /* nothing: every material is opaque, whatever its opacity */
    PLINTH_ALPHA_USE_MASK,   /* it cuts out, but a material whose opacity is below 1 still blends */
    PLINTH_ALPHA_USE_BLEND
} plinth_alpha_use;

/* What some folders hold; see plinth_folder_cache_create. */
typedef struct plinth_folder_cache plinth_folder_cache;

/* A reader of more formats, such as plinth_assimp_reader() in plinth/assimp.h. */
typedef struct plinth_reader plinth_reader;

/* For any of the options' limits. */
#define PLINTH_NO_LIMIT UINT64_MAX

/* Zero is the default for every field, so start from `plinth_options options = {0};`. The load
 * keeps no pointer to the options or their strings. */
typedef struct plinth_options {
    /* -- What to load */

    /* For plinth_load_memory: the path that the bytes stand for. It names them in messages, and
     * the files that they name are sought beside it. NULL: no other file is opened; see `name`. */
    const char *path;
    /* The folder tree in which the model may name other files, once symbolic links are resolved.
     * NULL: the model's own folder tree; and if that folder has a name such as `source` or
     * `models`, images in a `textures` folder beside it. */
    const char *root;
    /* Which of a glTF file's scenes to load: its name, or else its number from 0. NULL: the one
     * that the file names. */
    const char *scene;
    const plinth_reader *reader; /* for the formats that plinth doesn't read itself */

    /* -- Space and conventions */

    plinth_axis up;       /* which of the file's axes points up; it is turned to become +Y */
    float scale;          /* multiplies every length; 0: 1 */
    bool fit;             /* centre the model and make its longest side 1, before `scale` */
    bool flip_v;          /* for files whose uvs are upside down */
    bool left_handed;     /* negate z; front faces still look counter-clockwise */
    bool clockwise;       /* reverse each triangle */
    bool bottom_left_uvs; /* v rises toward the top, and decoded images start at their bottom row */

    /* -- Geometry */

    plinth_normals normals;
    /* Made normals are smooth across edges up to this angle, in degrees, unless the file has
     * smoothing groups. 0: 60. Negative: every face is flat. */
    float crease_angle;
    plinth_tangents tangents;
    float weld_distance; /* for `weld`, in the file's units */
    float simplify;      /* keep about this share of each part's triangles; 0: all */
    uint32_t lod_count;  /* give each part up to this many levels, each about half of the last */
    bool weld;           /* join positions within weld_distance, before normals are made */
    bool optimize;  /* order triangles and vertices for the GPU's caches, and against overdraw */
    bool merge;     /* bake the nodes' transforms, to leave one draw for each material */
    bool adjacency; /* see plinth_part */

    /* -- Buffers */

    /* The vertex layout of every mesh, in place of the default. It needs a position. Vertices that
     * differ only in what it leaves out are welded. */
    const plinth_attribute *layout;
    uint32_t layout_count;
    /* Of each stream; 0: the end of its last attribute, rounded up to four bytes. */
    uint32_t strides[PLINTH_MAX_STREAMS];
    plinth_indices indices;

    /* -- Images */

    /* An image file for the materials that have no diffuse map, or whose map is missing. It is the
     * caller's choice, so `root` doesn't apply to it. */
    const char *fallback_texture;
    plinth_images images;
    /* Give uncompressed images that have one level all the rest, averaged in linear light. */
    bool mipmaps;

    /* -- Speed. None of these changes the result. */

    uint32_t threads; /* at most this many at once; 0: plinth_processor_count() */
    plinth_simd simd;
    /* Don't ask Linux for huge pages. They can halve the time of a load of over 256 KB. But on a
     * virtual machine that gives idle memory back to its host, the first may take milliseconds; the
     * load then does without more. */
    bool no_huge_pages;

    /* -- Callbacks */

    /* Give both or neither. The default is malloc, and fresh pages for large blocks. */
    plinth_allocate_fn *allocate;
    plinth_release_fn *release;
    void *allocator_user;

    /* Give open, read and close, or none. Without `list`, names must match in letter case. The
     * default is the file system. */
    plinth_open_fn *open;
    plinth_read_fn *read;
    plinth_close_fn *close;
    plinth_list_fn *list;
    void *files_user;

    /* The default starts threads, and joins them before the load returns. */
    plinth_run_jobs_fn *run_jobs;
    void *jobs_user;

    plinth_progress_fn *progress;
    void *progress_user;

    /* -- Limits. Passing one is PLINTH_ERROR_LIMIT, but one large image is only left out. */

    /* The bytes that the load holds at once, the scene included. 0: 256 MiB, plus 256 times the
     * size of its files, plus 10 for each pixel that it decodes, up to pixel_limit of them. */
    uint64_t memory_limit;
    /* The pixels in one image, over all its layers and faces; and in all images, beyond 512 for
     * each byte of the load's files. 0: 16384 x 16384. */
    uint64_t pixel_limit;
    /* How deep JSON, XML, FBX's records and USD's prims and references nest; of other nodes, that
     * limits only Collada's. 0: 256. */
    uint64_t depth_limit;
    /* The parts that nodes place, each of which is a draw unless `merge` joins them. 0: 4194304. */
    uint64_t instance_limit;
    /* The bytes that archives, compressed geometry and keys expand to, in all. 0: 64 MiB, plus 100
     * times the size of the load's files. */
    uint64_t inflate_limit;

    /* -- More of what to load */

    plinth_alpha_use alpha;
    bool list_named_files; /* see plinth_scene.named_files */
    /* For plinth_load_memory, in place of `path`, for bytes that lie in no folder, as a pipe's do:
     * what messages call them. The files that they name are sought in `root`, if that is set. */
    const char *name;
    /* For many loads from the same folders. NULL: each load lists the folders that it needs. */
    plinth_folder_cache *folder_cache;

    /* The most joints that move one vertex, up to 16; the lightest are dropped. 0: 8. A layout
     * takes the heaviest that it has room for. */
    uint32_t max_influences;
    plinth_morphs morphs;
    /* Indices count from the start of the vertex buffer, and every base_vertex is 0: for WebGL and
     * OpenGL ES 3.0, which can't add one. With 16-bit indices, a layout may then take several
     * buffers. */
    bool absolute_indices;
    bool source_indices;    /* see plinth_part */
    bool custom_attributes; /* load the values of all; see plinth_custom_attribute */
    /* Also load what a picture doesn't need, so that plinth/write.h loses nothing: custom
     * attributes, meshes that nothing places, a texture's other encodings, and every scene unless
     * `scene` names one. */
    bool keep_all;
    uint32_t reserved; /* zero */
    /* For each PLINTH_CUSTOM attribute of the layout, by its set: its name in the file. */
    const char *const *custom_names;
    /* Which of the file's material variants the draws get, by name. NULL: the default materials.
     * For USD, the variants to compose in place of those that the file selects:
     * "paint=red,wheels=wide". */
    const char *variant;
    /* Which model in a zip archive to load: its path in there, or the end of that. NULL: the
     * likeliest; see plinth_scene.members. */
    const char *member;
    /* The compressed formats that your GPU takes, each as PLINTH_FORMAT_BIT(format). Basis images
     * become the best of them, and images in any other format are decompressed. 0: Basis becomes
     * RGBA8, and the rest stay as they are. */
    uint64_t device_formats;

    /* The most vertices and triangles in one meshlet: up to 255 and 512. 0: 64 and 124. */
    uint16_t max_meshlet_vertices, max_meshlet_triangles;
    bool meshlets;           /* see plinth_part */
    uint8_t reserved_too[3]; /* zero */

    /* Files whose animations are added to the model's own, each bound as by plinth_bind_clip. One
     * whose name says nothing, such as "mixamo.com" or "Take 001", is named after its file. These
     * are the caller's choice, so they may lie outside `root`. */
    const char *const *clips;
    size_t clip_count;
} plinth_options;

/* ---- Functions ----------------------------------------------------------------------------- */

/* Call these through the wrappers below, which tell them your version's size of the options. */
PLINTH_API const plinth_scene *plinth_load_file_sized(const char *path,
                                                      const plinth_options *options,
                                                      size_t options_size, plinth_error *error);
PLINTH_API const plinth_scene *plinth_load_memory_sized(const void *data, size_t size,
                                                        const plinth_options *options,
                                                        size_t options_size, plinth_error *error);

PLINTH_API const plinth_image *plinth_load_image_sized(const char *path,
                                                       const plinth_options *options,
                                                       size_t options_size, plinth_error *error);
PLINTH_API const plinth_image *plinth_load_image_memory_sized(const void *data, size_t size,
                                                              const plinth_options *options,
                                                              size_t options_size,
                                                              plinth_error *error);

/* Loads a model and the files that it names. Returns a scene for plinth_scene_free, or NULL with
 * the reason in `error`. `options` and `error` may be NULL. */
static inline const plinth_scene *plinth_load_file(const char *path, const plinth_options *options,
                                                   plinth_error *error) {
    return plinth_load_file_sized(path, options, sizeof(plinth_options), error);
}

/* The same for a model in memory, to which the scene keeps no pointer. See plinth_options.path. */
static inline const plinth_scene *plinth_load_memory(const void *data, size_t size,
                                                     const plinth_options *options,
                                                     plinth_error *error) {
    return plinth_load_memory_sized(data, size, options, sizeof(plinth_options), error);
}

/* Frees a scene and all that it points to. NULL is allowed. */
PLINTH_API void plinth_scene_free(const plinth_scene *scene);

/* Loads one image file, of any type that a model may name. Returns an image for plinth_image_free,
 * or NULL with the reason in `error`: PLINTH_ERROR_FORMAT if it is no image at all. */
static inline const plinth_image *plinth_load_image(const char *path, const plinth_options *options,
                                                    plinth_error *error) {
    return plinth_load_image_sized(path, options, sizeof(plinth_options), error);
}

/* The same for an image file's bytes, to which the image keeps no pointer. */
static inline const plinth_image *plinth_load_image_memory(const void *data, size_t size,
                                                           const plinth_options *options,
                                                           plinth_error *error) {
    return plinth_load_image_memory_sized(data, size, options, sizeof(plinth_options), error);
}

/* Frees an image from either of those, not one of a scene. NULL is allowed. */
PLINTH_API void plinth_image_free(const plinth_image *image);

/* The attribute with this meaning and set, or NULL if the layout has none. */
PLINTH_API const plinth_attribute *plinth_find_attribute(const plinth_buffers *buffers,
                                                         plinth_semantic semantic, uint32_t set);

/* Decodes one attribute of `count` vertices, from `first_vertex` on, whatever its type. It writes
 * `width` floats for each, from 1 to 4, filled up as plinth_semantic says. If the buffers lack the
 * attribute, it writes that of a mesh that lacks it and returns false. For any other width, or
 * vertices past the end, it writes nothing and returns false. */
PLINTH_API bool plinth_read_attribute(const plinth_buffers *buffers, plinth_semantic semantic,
                                      uint32_t set, size_t first_vertex, size_t count, size_t width,
                                      float *out);

/* The texture in this slot, or NULL if it is empty. */
PLINTH_API const plinth_texture *plinth_find_texture(const plinth_material *material,
                                                     plinth_slot slot);

/* Lists the floats of plinth_material, from index 0 until it returns NULL. */
PLINTH_API const plinth_field *plinth_material_field(size_t index);

/* A part's material in a variant, or with NULL its default one. Every variant's materials and
 * images are loaded, so you can switch at any time. */
PLINTH_API const plinth_material *plinth_variant_material(const plinth_part *part,
                                                          const plinth_variant *variant);

/* The first variant with this name, or NULL. */
PLINTH_API const plinth_variant *plinth_find_variant(const plinth_scene *scene, const char *name);

/* The first node with this name, or NULL. */
PLINTH_API const plinth_node *plinth_find_node(const plinth_scene *scene, const char *name);

/* Lower-case names, such as "position" and "diffuse". NULL for a value that has none. */
PLINTH_API const char *plinth_semantic_name(plinth_semantic semantic);
PLINTH_API const char *plinth_slot_name(plinth_slot slot);
PLINTH_API const char *plinth_pixel_format_name(plinth_pixel_format format);

/* A load that doesn't find a file by its exact name lists folders. Loads that share a cache list
 * each folder once between them, and don't notice files that appear later. They may run at once,
 * and must have the same file callbacks. Give both `allocate` and `release`, or neither for
 * malloc. NULL if memory ran out. */
PLINTH_API plinth_folder_cache *plinth_folder_cache_create(plinth_allocate_fn *allocate,
                                                           plinth_release_fn *release, void *user);

/* Once no load uses it. Scenes keep no pointer to it. NULL is allowed. */
PLINTH_API void plinth_folder_cache_free(plinth_folder_cache *cache);

/* How many threads the process can keep busy, by its processors and its container's CPU quota. */
PLINTH_API uint32_t plinth_processor_count(void);

/* The optional parts that this build has, separated by spaces, such as "png jpeg webp". */
PLINTH_API const char *plinth_features(void);

/* The linked library's version; PLINTH_VERSION is the header's. */
PLINTH_API const char *plinth_version(void);

/* ---- Poses --------------------------------------------------------------------------------- */

/* A scene at one moment. Only creating it allocates. The nodes, skins and other poses that you
 * pass must be of its scene. Threads may each change a pose of their own. */
typedef struct plinth_pose plinth_pose;

/* Returns a pose at rest for plinth_pose_free, or NULL if the scene's allocator refuses. */
PLINTH_API plinth_pose *plinth_pose_create(const plinth_scene *scene);

/* This alone may come after the scene is freed. NULL is allowed. */
PLINTH_API void plinth_pose_free(plinth_pose *pose);

/* Puts the pose as it is `seconds` after the animation's start; outside it, as at its nearer end.
 * What the animation doesn't move is at rest, and with NULL everything is. Another scene's
 * animation moves nothing; see plinth_bind_clip. */
PLINTH_API void plinth_pose_sample(plinth_pose *pose, const plinth_animation *animation,
                                   float seconds);

/* Puts the pose between two, either of which it may be: at `from` for 0, and at `to` for 1. */
PLINTH_API void plinth_pose_blend(plinth_pose *pose, const plinth_pose *from, const plinth_pose *to,
                                  float share);

/* A mask has a weight from 0 to 1 for each of the scene's nodes, by its index. This sets those of a
 * node and of all below it. */
PLINTH_API void plinth_mask_branch(const plinth_scene *scene, const plinth_node *node, float weight,
                                   float *mask);

/* Blends the pose toward `layer`, each node by `weight` times its weight in the mask. With a NULL
 * mask all nodes take part, and materials do too. */
PLINTH_API void plinth_pose_overlay(plinth_pose *pose, const plinth_pose *layer, float weight,
                                    const float *mask);

/* An additive layer: moves and morphs the pose by how `layer` differs from `reference`, which is
 * usually its clip's first frame, or NULL for the rest pose. A weight above 1 exaggerates that. The
 * mask may be NULL. */
PLINTH_API void plinth_pose_add(plinth_pose *pose, const plinth_pose *layer,
                                const plinth_pose *reference, float weight, const float *mask);

/* To move things yourself, set any number of them and then call plinth_pose_update. */
PLINTH_API void plinth_pose_set_transform(plinth_pose *pose, const plinth_node *node,
                                          const plinth_transform *transform);
PLINTH_API void plinth_pose_set_morph_weight(plinth_pose *pose, const plinth_node *node,
                                             size_t target, float weight);
PLINTH_API void plinth_pose_update(plinth_pose *pose);

/* Switches materials; NULL gives the default ones. A pose starts with the scene's variant, and
 * keeps its own when it is sampled or blended. */
PLINTH_API void plinth_pose_set_variant(plinth_pose *pose, const plinth_variant *variant);

/* What these point to changes with the pose, and lasts as long. */
PLINTH_API const plinth_transform *plinth_pose_transform(const plinth_pose *pose,
                                                         const plinth_node *node);
PLINTH_API const float *plinth_pose_node_to_world(const plinth_pose *pose, const plinth_node *node);
/* For each joint, a matrix from mesh space to world space. NULL if `skin` is. */
PLINTH_API const float *plinth_pose_joint_matrices(const plinth_pose *pose,
                                                   const plinth_skin *skin);
/* For each morph target of the node's mesh. NULL if there are none. */
PLINTH_API const float *plinth_pose_morph_weights(const plinth_pose *pose, const plinth_node *node);

/* Whether the node's mesh and light show. */
PLINTH_API bool plinth_pose_visible(const plinth_pose *pose, const plinth_node *node);

/* The part's material in the pose's variant. Where animations change it, this is the pose's copy,
 * which has the same index. */
PLINTH_API const plinth_material *plinth_pose_material(const plinth_pose *pose,
                                                       const plinth_part *part);

/* The pose's copies, with their animated values and their places in the world. */
PLINTH_API const plinth_camera *plinth_pose_camera(const plinth_pose *pose,
                                                   const plinth_camera *camera);
PLINTH_API const plinth_light *plinth_pose_light(const plinth_pose *pose,
                                                 const plinth_light *light);

/* What places a draw whose node has no skin. */
PLINTH_API void plinth_pose_mesh_to_world(const plinth_pose *pose, const plinth_draw *draw,
                                          float matrix[16]);

PLINTH_API const plinth_scene *plinth_pose_scene(const plinth_pose *pose);

/* Morphs, skins and places one attribute of a draw's vertices on the CPU, as a vertex shader would.
 * Positions, normals and tangents come out in world space; uvs and colours are only morphed, and
 * colours then clamped. It writes `width` floats for each of the draw's vertices and returns as
 * plinth_read_attribute does, and allocates nothing. With a NULL pose the draw is at rest. */
PLINTH_API bool plinth_deform(const plinth_draw *draw, const plinth_pose *pose,
                              plinth_semantic semantic, uint32_t set, size_t width, float *out);

/* ---- Clips --------------------------------------------------------------------------------- */

/* An animation of one scene, made to play on another. */
typedef struct plinth_clip {
    const plinth_animation *animation;
    size_t matched_count;         /* of the nodes that the original keys */
    const char *const *unmatched; /* the names of the others, whose keys are left out */
    size_t unmatched_count;
    const plinth_warning *const *warnings; /* those, and all else that was left out or guessed */
    size_t warning_count;
} plinth_clip;

/* Binds one of `source`'s animations to the nodes and morph targets of `scene` by their names, past
 * namespaces such as "mixamorig:", and past differences in units, axes and load options. The clip
 * keeps no pointer to `source`, and serves as long as `scene` lasts. Returns it for
 * plinth_clip_free, or NULL with the reason in `error`, which may be NULL: PLINTH_ERROR_EMPTY if
 * nothing matches. Memory comes from the scene's allocator. See also plinth_options.clips. */
PLINTH_API const plinth_clip *plinth_bind_clip(const plinth_scene *scene,
                                               const plinth_scene *source,
                                               const plinth_animation *animation,
                                               plinth_error *error);

/* This may come after the scene is freed. NULL is allowed. */
PLINTH_API void plinth_clip_free(const plinth_clip *clip);

/* Whether the animation is one of the scene's own or is bound to it, so that its poses play it. */
PLINTH_API bool plinth_animation_fits(const plinth_scene *scene, const plinth_animation *animation);

/* The animation's track for this property of this node, or NULL. It looks through them all. */
PLINTH_API const plinth_track *plinth_find_track(const plinth_animation *animation,
                                                 const plinth_node *node, plinth_property property);

/* Writes the track's `width` floats as they are `seconds` after the animation's start. */
PLINTH_API void plinth_track_sample(const plinth_track *track, float seconds, float *out);

/* Root motion is how a clip carries the whole character, as told by one node, its root. It is that
 * node's travel along the ground, and with these flags more. */
#define PLINTH_ROOT_HEIGHT 1U /* its rise and fall, for climbing */
#define PLINTH_ROOT_TURN 2U   /* its turning about +Y */

/* The node by which the animation carries most of the others about, or else turns them: usually a
 * root joint or the hips. NULL if nothing moves. Call it once for a clip, not for each frame. */
PLINTH_API const plinth_node *plinth_find_root(const plinth_animation *animation);

/* Writes the matrix by which the character moves between two times, in the scene's world space:
 * its next model matrix is the last one times this. The clip loops, so times may lie past its end
 * or before 0, and `to` may be the earlier. With a NULL root it is the identity. */
PLINTH_API void plinth_root_motion(const plinth_animation *animation, const plinth_node *root,
                                   uint32_t flags, double from, double to, float matrix[16]);

/* Takes that motion out of a pose that was sampled from the animation at `seconds`, so that it
 * plays where it starts. */
PLINTH_API void plinth_pose_remove_root_motion(plinth_pose *pose, const plinth_animation *animation,
                                               const plinth_node *root, uint32_t flags,
                                               float seconds);

#ifdef __cplusplus
}
#endif

#endif
