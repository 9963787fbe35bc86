/* Parts that draw another part's vertices and indices with a material of their own. They belong to
 * no source, so the mesh steps see such geometry once. */
#ifndef PL_SCENE_SHARING_H
#define PL_SCENE_SHARING_H

#include "mesh/geometry.h"
#include "scene/builder.h"

/* False if the options need each part to have its own vertices. */
bool pl_may_share_parts(const pl_builder *builder);

/* Parts can share only if this is the same for their materials. */
uint32_t pl_sharing_class(const plinth_material *material);

/* The material to build a part with, so that it has tangents if any variant needs them. Its details
 * give it its own in the end. They may be NULL. */
const plinth_material *pl_shaping_material(const pl_builder *builder,
                                           const plinth_material *material,
                                           const pl_part_details *details);

/* Takes the place of pl_add_part. `original` is a place in builder->parts, of a part with no morph
 * targets. `details` may be NULL. */
bool pl_share_part(pl_builder *builder, size_t original, plinth_mesh *mesh,
                   const plinth_material *material, const pl_part_details *details);

/* Once the originals are welded. A sharer takes next to no memory, but whatever measures the scene
 * walks its corners again, so they count towards the limit on effort. */
bool pl_count_sharers(const pl_builder *builder);

/* Given a geometry for each of builder->parts, lists those and a view for each sharer, to read. */
bool pl_list_with_sharers(const pl_builder *builder, const pl_geometries *geometries,
                          pl_geometries *all);

/* Once builder->parts are finished, puts the sharers among them, in the reader's order. */
bool pl_add_sharers(pl_builder *builder);

#endif
