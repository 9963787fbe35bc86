/* The one description of a material: each value and each texture slot, with its name, its default
 * and its place in glTF. The glTF reader and writer, poses, `info` and the GPU libraries all loop
 * over it, so a new material extension is some rows here and some members in plinth.h. */
#ifndef PL_SCENE_MATERIAL_TABLE_H
#define PL_SCENE_MATERIAL_TABLE_H

#include <plinth/plinth.h>

/* The JSON object of a glTF material that holds a value or a map. */
typedef enum pl_material_group {
    PL_NOT_IN_GLTF,
    PL_GROUP_MATERIAL,
    PL_GROUP_PBR,
    /* The rest are extensions. */
    PL_GROUP_EMISSIVE_STRENGTH,
    PL_GROUP_IOR,
    PL_GROUP_SPECULAR,
    PL_GROUP_CLEARCOAT,
    PL_GROUP_SHEEN,
    PL_GROUP_TRANSMISSION,
    PL_GROUP_VOLUME,
    PL_GROUP_DISPERSION,
    PL_GROUP_IRIDESCENCE,
    PL_GROUP_ANISOTROPY,
    PL_GROUP_DIFFUSE_TRANSMISSION,
    PL_GROUP_COUNT
} pl_material_group;

#define PL_FIRST_EXTENSION_GROUP PL_GROUP_EMISSIVE_STRENGTH

/* Their keys, such as "KHR_materials_sheen". */
extern const char *const pl_group_names[PL_GROUP_COUNT];

/* The values that glTF allows. */
typedef enum pl_value_range {
    PL_ANY_NUMBER,
    PL_FROM_0_TO_1,
    PL_FROM_0,
    PL_FROM_1
} pl_value_range;

typedef struct pl_material_value {
    plinth_field field;
    float initial; /* of each float, in a material that states nothing */
    pl_value_range range;
    pl_material_group group;
    const char *key; /* NULL if glTF has it only as part of another */
} pl_material_value;

#define PL_MATERIAL_VALUE_COUNT 35

extern const pl_material_value pl_material_values[];

/* What an empty slot stands for, so that sampling it changes nothing. */
typedef enum pl_neutral_texel {
    PL_NEUTRAL_WHITE,
    PL_NEUTRAL_FLAT, /* a normal that points straight out */
    PL_NEUTRAL_BLACK,
    PL_NEUTRAL_CLEAR,
    PL_NEUTRAL_ALONG_TANGENT, /* an anisotropy map's direction, at full strength */
    PL_NEUTRAL_COUNT
} pl_neutral_texel;

typedef struct pl_material_slot {
    const char *name;
    /* In glTF, and wherever a file doesn't say. But a file that has an image for each map keeps a
     * single number in that image's brightness, not in `channel`: see pl_default_texture. */
    plinth_color_space color_space;
    plinth_channel channel;
    pl_neutral_texel neutral;
    pl_material_group group;
    const char *key;          /* two slots with one key share a texture */
    const char *strength_key; /* the reference's member that holds `strength`, or NULL */
} pl_material_slot;

#define PL_SLOT_COUNT (PLINTH_SLOT_DIFFUSE_TRANSMISSION_COLOR + 1)

extern const pl_material_slot pl_material_slots[PL_SLOT_COUNT];

/* Initialises a plinth_field. */
#define PL_FIELD(record, member)                                                                   \
    { #member, offsetof(record, member), sizeof(((record *)0)->member) / sizeof(float) }

/* The floats that a field describes, in a record that the caller may or may not write to. */
static inline float *pl_floats_of(const void *record, const plinth_field *field) {
    return (float *)((char *)record + field->offset);
}

/* The row for a member, as in PL_MATERIAL_VALUE(roughness). */
#define PL_MATERIAL_VALUE(member) pl_material_value_at(offsetof(plinth_material, member))
const pl_material_value *pl_material_value_at(size_t offset);

bool pl_is_initial(const plinth_material *material, const pl_material_value *value);

/* A group's rows stand together. Most extensions start with a weight, and have no effect while that
 * is 0. */
const pl_material_value *pl_first_value_in(pl_material_group group);
bool pl_group_has_effect(const plinth_material *material, pl_material_group group);

typedef struct pl_json_pointer {
    char text[160];
} pl_json_pointer;

/* The way from a glTF material to a member, such as "pbrMetallicRoughness/metallicFactor". `more`
 * goes on from there, or is NULL. */
pl_json_pointer pl_pointer_in_material(pl_material_group group, const char *key, const char *more);

float pl_clamp_to_range(float value, pl_value_range range);

#endif
