/* A glTF 2.0 file while it is read: what all parts of the reader share. */
#ifndef PL_FORMATS_GLTF_GLTF_H
#define PL_FORMATS_GLTF_GLTF_H

#include "base/table.h"
#include "formats/reader.h"
#include "text/json/json.h"

extern const plinth_reader pl_gltf_reader;

typedef struct pl_gltf {
    pl_load *load;
    pl_builder *builder;
    const pl_file *file;

    pl_json root;
    pl_json_list accessors, animations, buffers, views, cameras, images, lights, materials, meshes,
        nodes, samplers, scenes, skins, textures, variants;

    /* Where a .glb's binary chunk lies in `file`, which holds all of it. It has not been read. */
    bool has_binary;
    uint64_t binary_offset, binary_size;

    struct pl_gltf_geometry *geometry;
    const plinth_image **made_images; /* for each of `images`, once it is used */
    const plinth_image **images_of_views;
    struct pl_gltf_shared_metadata *texture_metadata, *sampler_metadata; /* for each of those */
    plinth_material **made_materials;   /* one for each of `materials`, and then the default */
    plinth_node **made_nodes;           /* for each of `nodes`; NULL if the scene leaves it out */
    struct pl_gltf_lod_node *lod_nodes; /* for each of `nodes`, or NULL; see lods.h */
    struct pl_gltf_lod_mesh *lod_meshes;
    /* For each of the builder's cameras and lights, which of the file's it is. */
    PL_ARRAY(uint32_t) camera_sources, light_sources;
    pl_table kept_objects; /* with options.keep_all, by token: those whose metadata the scene has */
    uint64_t instance_count; /* of those that EXT_mesh_gpu_instancing has stated so far */
} pl_gltf;

/* Whether the options ask for every scene, and for the meshes that none of them places. */
static inline bool pl_gltf_wants_all_scenes(const pl_gltf *gltf) {
    const plinth_options *options = &gltf->load->options;
    return options->keep_all && !options->scene && !options->merge;
}

/* The material for a primitive's index, or the default one for PL_NONE. NULL if the load failed. */
const plinth_material *pl_gltf_material(pl_gltf *gltf, uint32_t index);

/* An element's name, or "". */
bool pl_gltf_name(pl_json element, pl_span *name);

#endif
