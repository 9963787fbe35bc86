/* The surface shaders that plinth reads, each as a table of its inputs. */
#ifndef PL_FORMATS_USD_SCHEMAS_MATERIALS_SHADERS_H
#define PL_FORMATS_USD_SCHEMAS_MATERIALS_SHADERS_H

#include "scene/material_table.h"

#define PL_USD_NO_VALUE SIZE_MAX
#define PL_USD_MOST_INPUTS 28

/* What an input does to its member. */
typedef enum pl_usd_role {
    PL_USD_SETS,
    PL_USD_WEIGHS,     /* it multiplies what an earlier input has set */
    PL_USD_TINTS_BELOW /* the same, but only as far as the input before it, a coat, covers that */
} pl_usd_role;

typedef struct pl_usd_shader_input {
    const char *name;
    size_t value;     /* the offset of its member in plinth_material, or PL_USD_NO_VALUE */
    plinth_slot slot; /* or PL_SLOT_COUNT */
    float fallback;
    pl_usd_role role;
} pl_usd_shader_input;

typedef enum pl_usd_shader_kind {
    PL_USD_PREVIEW_SURFACE,
    PL_USD_STANDARD_SURFACE,
    PL_USD_GLTF_SURFACE,
    PL_USD_OPEN_PBR_SURFACE,
    PL_USD_OPEN_PBR_ALIAS,
    PL_USD_UNLIT_SURFACE,
    PL_USD_REALITYKIT_SURFACE,
    PL_USD_REALITYKIT_UNLIT,
    PL_USD_SHADER_COUNT
} pl_usd_shader_kind;

typedef struct pl_usd_shader {
    const char *id; /* how it starts */
    const pl_usd_shader_input *inputs;
    size_t input_count;
    const char *transmission_color; /* the input that tints what passes through, or NULL */
    const char *subsurface; /* the input that weighs scattering, which is not drawn; or NULL */
    bool is_unlit;
} pl_usd_shader;

extern const pl_usd_shader pl_usd_shaders[PL_USD_SHADER_COUNT];

#endif
