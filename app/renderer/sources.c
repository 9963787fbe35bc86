/* Joins the shaders' texts to the constants that select a variant. */
#include "renderer/sources.h"

#include "shader_texts.h"

#include <plinth/gl.h>
#include <stdio.h>
#include <string.h>

static const char version[] = "#version 330 core\n";

/* In the order of `feature`. */
static const char *const feature_names[] = {
    "is_triangle",         "has_vertex_normals",   "cuts_out",        "blends",
    "skips_diffuse_alpha", "normal_is_signed",     "normal_lacks_z",  "has_vertex_tangents",
    "tints_rim",           "has_scene_lights",     "is_orthographic", "is_deformed",
    "mixed_winding",       "morphs_uvs_or_colors",
};

static const char *const main_texts[SHADING_COUNT] = {
    [SHADING_LIT] = lit_frag,     [SHADING_PHONG] = phong_frag,
    [SHADING_UNLIT] = unlit_frag, [SHADING_NORMALS] = normals_frag,
    [SHADING_UV] = uv_frag,       [SHADING_WIREFRAME] = wireframe_frag,
};

static void add_constant(char text[CONSTANTS_SIZE], const char *prefix, const char *name,
                         bool value) {
    size_t used = strlen(text);
    snprintf(text + used, CONSTANTS_SIZE - used, "const bool %s%s = %s;\n", prefix, name,
             value ? "true" : "false");
}

static void write_constants(char text[CONSTANTS_SIZE], program_key key) {
    for (size_t i = 0; i < sizeof feature_names / sizeof *feature_names; i++) {
        add_constant(text, "", feature_names[i], key.features >> i & 1);
    }
    for (plinth_slot slot = 0; slot < (plinth_slot)MAP_COUNT; slot++) {
        add_constant(text, "has_", plinth_slot_name(slot), key.maps >> slot & 1);
        size_t used = strlen(text);
        snprintf(text + used, CONSTANTS_SIZE - used, "#define %s_uv vertex_uv%d\n",
                 plinth_slot_name(slot), key.uv_sets[slot]);
    }
}

void write_sources(program_sources *sources, program_key key) {
    bool deforms = key.features & IS_DEFORMED;
    const char *lamps = key.features & HAS_SCENE_LIGHTS ? "#define HAS_SCENE_LIGHTS\n" : "";
    const char *morphs =
        key.features & MORPHS_UVS_OR_COLORS ? "#define MORPHS_UVS_OR_COLORS\n" : "";
    *sources = (program_sources){.vertex = {version, deforms ? "#define IS_DEFORMED\n" : "", morphs,
                                            deforms ? plinth_gl_pose_glsl() : "", mesh_vert},
                                 .fragment = {version, lamps, sources->constants, material_glsl,
                                              surface_glsl, lights_glsl, studio_glsl,
                                              main_texts[key.shading]}};
    write_constants(sources->constants, key);
}
