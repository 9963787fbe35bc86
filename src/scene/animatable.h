/* The fields of cameras, lights and textures that a track can change. Those of materials are in
 * material_table.h. */
#ifndef PL_SCENE_ANIMATABLE_H
#define PL_SCENE_ANIMATABLE_H

#include "scene/material_table.h"

typedef struct pl_animatable {
    plinth_field field;
    plinth_property property;
    /* Its JSON pointer, after that of the camera, the light or the material's reference to a
     * texture. One that starts with a slash is within the camera's projection. */
    const char *gltf_path;
    float per_gltf_unit;
} pl_animatable;

extern const pl_animatable pl_animatables[];
extern const size_t pl_animatable_count;

/* What goes into plinth_track.field, as in PL_LIGHT_FIELD(intensity). */
#define PL_CAMERA_FIELD(member)                                                                    \
    pl_find_field(PLINTH_PROPERTY_CAMERA, offsetof(plinth_camera, member))
#define PL_LIGHT_FIELD(member) pl_find_field(PLINTH_PROPERTY_LIGHT, offsetof(plinth_light, member))
#define PL_TEXTURE_FIELD(member)                                                                   \
    pl_find_field(PLINTH_PROPERTY_TEXTURE, offsetof(plinth_texture, member))
#define PL_MATERIAL_FIELD(member) (&PL_MATERIAL_VALUE(member)->field)

const plinth_field *pl_find_field(plinth_property property, size_t offset);

/* The row of a track that changes a camera, a light or a texture. A row starts with its field. */
static inline const pl_animatable *pl_animatable_of(const plinth_track *track) {
    return (const pl_animatable *)track->field;
}

/* Whether a track changes this member. Each library has its own tables, so addresses can't tell. */
#define PL_TRACK_CHANGES(track, kind, record, member)                                              \
    ((track)->property == (kind) && (track)->field->offset == offsetof(record, member))

#endif
