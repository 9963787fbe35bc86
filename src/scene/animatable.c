/* The rows are the mutable properties in glTF's Object Model, which KHR_animation_pointer names. */
#include "scene/animatable.h"

#include "base/compiler.h"

#define CAMERA(member) PL_FIELD(plinth_camera, member), PLINTH_PROPERTY_CAMERA
#define LIGHT(member) PL_FIELD(plinth_light, member), PLINTH_PROPERTY_LIGHT
#define TEXTURE(member) PL_FIELD(plinth_texture, member), PLINTH_PROPERTY_TEXTURE

const pl_animatable pl_animatables[] = {
    {CAMERA(fov), "/yfov", 1},
    {CAMERA(aspect), "/aspectRatio", 1},
    {CAMERA(width), "/xmag", 2},
    {CAMERA(height), "/ymag", 2},
    {CAMERA(near_plane), "/znear", 1},
    {CAMERA(far_plane), "/zfar", 1},
    {LIGHT(color), "color", 1},
    {LIGHT(intensity), "intensity", 1},
    {LIGHT(range), "range", 1},
    {LIGHT(inner_cone), "spot/innerConeAngle", 1},
    {LIGHT(outer_cone), "spot/outerConeAngle", 1},
    {TEXTURE(offset), "extensions/KHR_texture_transform/offset", 1},
    {TEXTURE(rotation), "extensions/KHR_texture_transform/rotation", 1},
    {TEXTURE(scale), "extensions/KHR_texture_transform/scale", 1},
    {TEXTURE(strength), NULL, 1}, /* each slot has its own key for this */
};

const size_t pl_animatable_count = PL_COUNT_OF(pl_animatables);

const plinth_field *pl_find_field(plinth_property property, size_t offset) {
    const pl_animatable *row = pl_animatables;
    while (row->property != property || row->field.offset != offset) {
        row++;
    }
    return &row->field;
}
