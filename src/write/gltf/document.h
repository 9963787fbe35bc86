/* The JSON of a .gltf file or a GLB. */
#ifndef PL_WRITE_GLTF_DOCUMENT_H
#define PL_WRITE_GLTF_DOCUMENT_H

#include "write/gltf/writer.h"

/* Leaves all of the text but its end in writer->document, and the views in writer->binary. If
 * there are views, the text stops within the buffer's object, so that a uri can follow. */
bool pl_write_document(pl_writer *writer, bool is_indented);

/* Each of these writes one or more of the document's lists, but no empty one, which glTF forbids.
 * Nodes, meshes, materials, cameras and skins keep their indices in the scene. */
void pl_write_scenes(pl_writer *writer);
void pl_write_nodes(pl_writer *writer);
void pl_write_meshes(pl_writer *writer);
void pl_write_materials(pl_writer *writer);
void pl_write_textures(pl_writer *writer); /* and images and samplers */
void pl_write_cameras(pl_writer *writer);
void pl_write_skins(pl_writer *writer);
void pl_write_animations(pl_writer *writer);

#endif
