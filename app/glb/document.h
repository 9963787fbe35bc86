/* The JSON of a .gltf file or a GLB. */
#ifndef APP_GLB_DOCUMENT_H
#define APP_GLB_DOCUMENT_H

#include "glb/plan.h"
#include "text/json/writer.h"

/* Returns its size. With a NULL stream it only measures. */
uint64_t write_gltf_document(FILE *stream, const glb_plan *plan);

/* The rest is for the files that each write some of its members. */

typedef enum gltf_extension {
    GLTF_EMISSIVE_STRENGTH,
    GLTF_IOR,
    GLTF_SPECULAR,
    GLTF_UNLIT,
    GLTF_TEXTURE_TRANSFORM,
    GLTF_MESH_QUANTIZATION,
    GLTF_LIGHTS,
    GLTF_VISIBILITY,
    GLTF_EXTENSION_COUNT
} gltf_extension;

typedef struct gltf_document {
    const glb_plan *plan;
    pl_json_writer *json;
    bool uses[GLTF_EXTENSION_COUNT];
    uint32_t omitted_maps; /* of the material being written, a bit for each */
} gltf_document;

/* Opens the extension's object, and notes that the document must declare it. */
void begin_gltf_extension(gltf_document *document, gltf_extension extension);

/* Writes nothing for NULL. */
void write_gltf_extras(pl_json_writer *json, const char *extras);

/* Each writes nothing for an empty list, which glTF forbids. */
void write_gltf_nodes(gltf_document *document);      /* scene, scenes, nodes */
void write_gltf_geometry(gltf_document *document);   /* meshes, accessors */
void write_gltf_materials(gltf_document *document);  /* materials */
void write_gltf_textures(gltf_document *document);   /* textures, images, samplers */
void write_gltf_cameras(gltf_document *document);    /* cameras */
void write_gltf_lights(gltf_document *document);     /* extensions */
void write_gltf_skins(gltf_document *document);      /* skins */
void write_gltf_animations(gltf_document *document); /* animations */

/* A material's reference to the texture of `map`, if it has one that is not omitted. */
void write_gltf_texture_use(gltf_document *document, const char *key,
                            const plinth_material *material, gltf_map map);

#endif
