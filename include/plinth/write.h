/* plinth-write: writes a scene as glTF 2.0 or USDZ, to a file, to memory or to your function.
 *
 *     plinth_options options = {.keep_all = true, .images = PLINTH_IMAGES_DECOMPRESS};
 *     const plinth_scene *scene = plinth_load_file("bird.fbx", &options, &error);
 *     if (!scene || !plinth_write_file(scene, "bird.glb", NULL, &error)) {
 *         fprintf(stderr, "%s\n", error.message);
 *     }
 *
 * Those two load options bring in all that can be written. Any scene will do, unless it is
 * left_handed or clockwise or has bottom_left_uvs. Whatever the format has no place for raises a
 * warning. The same scene gives the same bytes.
 *
 * The library has no global state and never changes a scene, so any number of writes may run at
 * once. As in plinth.h, the options only gain fields at the end. */
#ifndef PLINTH_WRITE_H
#define PLINTH_WRITE_H

#include "plinth.h"

#if defined(_WIN32) && defined(PLINTH_WRITE_BUILDING_DLL)
#define PLINTH_WRITE_API __declspec(dllexport)
#else
#define PLINTH_WRITE_API PLINTH_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

typedef enum plinth_container {
    PLINTH_CONTAINER_AUTO, /* as a file's name says, if it ends in .gltf or .usdz; otherwise GLB */
    PLINTH_CONTAINER_GLB,  /* one binary file, of at most 4 GiB */
    /* JSON. The geometry and images go to write_buffer if that is given; or else, for a file, into
     * a .bin file beside it; or else into the JSON, as base64. */
    PLINTH_CONTAINER_GLTF,
    /* USD for phones: one package of at most 4 GiB, with one scene and one animation. */
    PLINTH_CONTAINER_USDZ
} plinth_container;

/* How images are stored. */
typedef enum plinth_textures {
    PLINTH_TEXTURES_KEEP, /* as they are where the format allows that, and otherwise as PNG */
    PLINTH_TEXTURES_PNG,
    PLINTH_TEXTURES_JPEG, /* but PNG for an image whose alpha is used */
    PLINTH_TEXTURES_WEBP, /* as EXT_texture_webp */
    PLINTH_TEXTURES_KTX2  /* UASTC with mipmaps and Zstandard, as KHR_texture_basisu */
} plinth_textures;

/* Takes the next bytes of the output, on the calling thread. Returning false ends the write with
 * PLINTH_ERROR_FILE. */
typedef bool plinth_write_fn(void *user, const void *bytes, size_t size);

/* Hears of something that was left out or changed. The warning lasts only for the call. */
typedef void plinth_warn_fn(void *user, const plinth_warning *warning);

/* Bytes, by what they hold. Its size never changes. */
typedef struct plinth_sizes {
    uint64_t geometry; /* with morph targets, skins and levels of detail */
    uint64_t animation;
    uint64_t textures;
} plinth_sizes;

/* What a write saved. Later versions add fields at the end. */
typedef struct plinth_size_report {
    /* All the bytes of the output. Its nodes, materials and other text count as geometry. */
    plinth_sizes written;
    /* In memory, as the scene holds them and as the output does once it is decompressed. Each image
     * counts with all its mip levels. */
    plinth_sizes gpu_before, gpu_after;
} plinth_size_report;

/* The report lasts only for the call. */
typedef void plinth_report_fn(void *user, const plinth_size_report *report);

/* Zero is the default for every field. */
typedef struct plinth_write_options {
    plinth_container container;
    uint32_t threads; /* for encoding; 0: plinth_processor_count() */
    const char *name; /* what messages call the model; NULL: the file that it was loaded from */

    /* For PLINTH_CONTAINER_GLTF: takes the buffer, which the JSON names by buffer_name. */
    plinth_write_fn *write_buffer;
    void *buffer_user;
    const char *buffer_name;

    plinth_warn_fn *warn;
    void *warn_user;

    /* The rest are as in plinth_options. The file callbacks read the scene's image files again, so
     * give those that the load had. */
    plinth_allocate_fn *allocate;
    plinth_release_fn *release;
    void *allocator_user;
    plinth_open_fn *open;
    plinth_read_fn *read;
    plinth_close_fn *close;
    void *files_user;
    plinth_run_jobs_fn *run_jobs;
    void *jobs_user;
    plinth_progress_fn *progress;
    void *progress_user;

    uint64_t memory_limit; /* the bytes that the write holds at once; 0: no limit */
    /* The pixels in the images that must be made, beyond 16 times those that the scene has.
     * 0: 8192 x 8192. */
    uint64_t pixel_limit;

    /* For PLINTH_CONTAINER_USDZ: which of the scene's animations to write, by its index. */
    uint64_t animation;

    /* -- Cooking. USDZ takes only the first two, with PNG or JPEG. */

    plinth_textures textures;
    /* Shrink images until no side has more pixels, though one of KTX2 has at least 4. 0: no limit.
     */
    uint32_t max_texture_size;

    /* Order, quantise and encode geometry, morph targets and animation, as EXT_meshopt_compression,
     * and drop the keys that the error bounds don't need. It needs meshoptimizer. */
    bool compress;
    /* With `compress`, also keep the attributes that nothing draws: uvs and tangents that no map
     * uses, further colours and custom attributes. */
    bool keep_attributes;
    uint8_t reserved[6]; /* zero */

    /* How far `compress` may move each kind of value. Negative: not at all. */
    float position_error; /* and translations, as a share of the model's size; 0: 0.0001 */
    float normal_error;   /* and tangents, in degrees; 0: 1.5 */
    float uv_error;       /* 0: 1/8192, or a quarter of a texel if that is less */
    float color_error;    /* 0: 0.002 */
    float weight_error;   /* of joints and of morph targets; 0: 0.004 */
    float rotation_error; /* of animated rotations, in degrees; 0: 0.1 */

    plinth_report_fn *report; /* called once, before the first byte is written */
    void *report_user;
} plinth_write_options;

/* The result of plinth_write_memory. */
typedef struct plinth_written {
    const void *bytes;
    size_t size;
} plinth_written;

/* Call these through the wrappers below, which tell them your version's size of the options. */
PLINTH_WRITE_API bool plinth_write_file_sized(const plinth_scene *scene, const char *path,
                                              const plinth_write_options *options,
                                              size_t options_size, plinth_error *error);
PLINTH_WRITE_API const plinth_written *
plinth_write_memory_sized(const plinth_scene *scene, const plinth_write_options *options,
                          size_t options_size, plinth_error *error);
PLINTH_WRITE_API bool plinth_write_callback_sized(const plinth_scene *scene, plinth_write_fn *write,
                                                  void *user, const plinth_write_options *options,
                                                  size_t options_size, plinth_error *error);

/* The file appears whole or not at all: after a failure, what was at the path is still there.
 * Returns false with the reason in `error`. `options` and `error` may be NULL. */
static inline bool plinth_write_file(const plinth_scene *scene, const char *path,
                                     const plinth_write_options *options, plinth_error *error) {
    return plinth_write_file_sized(scene, path, options, sizeof(plinth_write_options), error);
}

/* Returns bytes for plinth_write_free, or NULL with the reason in `error`. */
static inline const plinth_written *plinth_write_memory(const plinth_scene *scene,
                                                        const plinth_write_options *options,
                                                        plinth_error *error) {
    return plinth_write_memory_sized(scene, options, sizeof(plinth_write_options), error);
}

/* The bytes come in order, so a pipe or a socket will do. A fault of the scene's is found before
 * the first of them. */
static inline bool plinth_write_callback(const plinth_scene *scene, plinth_write_fn *write,
                                         void *user, const plinth_write_options *options,
                                         plinth_error *error) {
    return plinth_write_callback_sized(scene, write, user, options, sizeof(plinth_write_options),
                                       error);
}

/* NULL is allowed. */
PLINTH_WRITE_API void plinth_write_free(const plinth_written *written);

/* Vertex buffers go into glTF as they are, and it can't describe every layout. This returns NULL if
 * it can hold layout[index], and otherwise static text that says what to change. USDZ takes any. */
PLINTH_WRITE_API const char *plinth_write_check_attribute(const plinth_attribute *layout,
                                                          size_t count, size_t index);

#ifdef __cplusplus
}
#endif

#endif
