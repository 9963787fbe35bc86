/* The HLSL that declares what the draw functions bind. It has macros in place of functions, none
 * of which hands an argument on, and no loop, so that Wine's compiler takes it too. What
 * follows from the material table is written out on first use. */
#include "constants.h"

#include <stdarg.h>
#include <stdio.h>

/* clang-format off */
static const char opening[] =
    "struct plinth_vertex {\n"
    "    float3 position : POSITION;\n"
    "    float3 normal : NORMAL;\n"
    "    float2 uv : TEXCOORD0;\n"
    "    float4 color : COLOR;\n"
    "    float4 tangent : TANGENT;\n"
    "    uint4 joints : BLENDINDICES;\n"
    "    float4 weights : BLENDWEIGHT;\n"
    "    float4 instance0 : INSTANCE0;\n"
    "    float4 instance1 : INSTANCE1;\n"
    "    float4 instance2 : INSTANCE2;\n"
    "    float4 instance3 : INSTANCE3;\n"
    "    float3 morph_position : MORPH0;\n"
    "    float3 morph_normal : MORPH1;\n"
    "    float3 morph_tangent : MORPH2;\n"
    "};\n"
    "\n"
    "cbuffer plinth_draw_constants : register(b12) {\n"
    "    column_major float4x4 plinth_mesh_to_world;\n"
    "    column_major float3x3 plinth_normal_to_world;\n"
    "    float4 plinth_influences;\n"
    "};\n"
    "\n"
    "cbuffer plinth_material_constants : register(b13) {\n"
    "    column_major float3x3 plinth_uv_transform;\n"
    "    float3 plinth_diffuse;\n"
    "    float plinth_opacity;\n"
    "    float3 plinth_ambient;\n"
    "    float plinth_roughness;\n"
    "    float3 plinth_specular;\n"
    "    float plinth_shininess;\n"
    "    float3 plinth_emissive;\n"
    "    float plinth_metallic;\n"
    "    float plinth_alpha_cutoff;\n";

static const char closing[] =
    "Texture2D<float4> plinth_joint_matrices : register(t31);\n"
    "\n"
    "#define PLINTH_INSTANCE(v, p) \\\n"
    "    (v.instance0 * (p).x + v.instance1 * (p).y + v.instance2 * (p).z + v.instance3 * (p).w)\n"
    "\n"
    "#define PLINTH_UNIT(p) (p * pow(max(dot(p, p), 1e-36), -0.5))\n"
    "#define PLINTH_SKIN_COLUMN(column) ( \\\n"
    "    plinth_shares.x * plinth_joint_matrices.Load(int3(column, plinth_rows.x, 0)) + \\\n"
    "    plinth_shares.y * plinth_joint_matrices.Load(int3(column, plinth_rows.y, 0)) + \\\n"
    "    plinth_shares.z * plinth_joint_matrices.Load(int3(column, plinth_rows.z, 0)) + \\\n"
    "    plinth_shares.w * plinth_joint_matrices.Load(int3(column, plinth_rows.w, 0)))\n"
    "#define PLINTH_POSE_VERTEX(v) { \\\n"
    "    float3 plinth_p = v.position + v.morph_position; \\\n"
    "    float3 plinth_n = v.normal + v.morph_normal; \\\n"
    "    float3 plinth_t = v.tangent.xyz + v.morph_tangent; \\\n"
    "    float plinth_hand = 1; \\\n"
    "    if (plinth_influences.x > 0.0) { \\\n"
    "        float4 plinth_shares = v.weights * plinth_influences; \\\n"
    "        int4 plinth_rows = (int4)((float4)v.joints * plinth_influences); \\\n"
    "        float3 plinth_x = PLINTH_SKIN_COLUMN(0).xyz; \\\n"
    "        float3 plinth_y = PLINTH_SKIN_COLUMN(1).xyz; \\\n"
    "        float3 plinth_z = PLINTH_SKIN_COLUMN(2).xyz; \\\n"
    "        float4 plinth_w = PLINTH_SKIN_COLUMN(3); \\\n"
    /* plinth_w.w is the sum of the weights, which is not quite 1 once they are quantised. */
    "        plinth_p = (plinth_x * plinth_p.x + plinth_y * plinth_p.y + plinth_z * plinth_p.z + \\\n"
    "                    plinth_w.xyz) / max(plinth_w.w, 1e-6); \\\n"
    "        float3 plinth_reach = abs(plinth_x) + abs(plinth_y) + abs(plinth_z); \\\n"
    "        float plinth_size = max(plinth_reach.x + plinth_reach.y + plinth_reach.z, 1e-36); \\\n"
    "        plinth_x = plinth_x / plinth_size; \\\n"
    "        plinth_y = plinth_y / plinth_size; \\\n"
    "        plinth_z = plinth_z / plinth_size; \\\n"
    "        if (dot(cross(plinth_x, plinth_y), plinth_z) < 0.0) { plinth_hand = -1; } \\\n"
    "        plinth_n = plinth_hand * (cross(plinth_y, plinth_z) * plinth_n.x + \\\n"
    "                                  cross(plinth_z, plinth_x) * plinth_n.y + \\\n"
    "                                  cross(plinth_x, plinth_y) * plinth_n.z); \\\n"
    "        plinth_t = plinth_x * plinth_t.x + plinth_y * plinth_t.y + plinth_z * plinth_t.z; \\\n"
    "    } \\\n"
    "    v.position = plinth_p; \\\n"
    "    v.normal = PLINTH_UNIT(plinth_n); \\\n"
    "    v.tangent = float4(PLINTH_UNIT(plinth_t), v.tangent.w * plinth_hand); \\\n"
    "}\n";
/* clang-format on */

typedef struct hlsl_text {
    char bytes[sizeof opening + sizeof closing + (size_t)1536 * PLINTH_D3D11_FIRST_FREE_TEXTURE];
    size_t size;
} hlsl_text;

PL_PRINTF(2, 3) static void add(hlsl_text *text, const char *format, ...) {
    va_list values;
    va_start(values, format);
    vsnprintf(text->bytes + text->size, sizeof text->bytes - text->size, format, values);
    va_end(values);
    text->size += strlen(text->bytes + text->size);
}

/* Adds `pattern` with `name` in place of each @. */
static void add_named(hlsl_text *text, const char *pattern, const char *name) {
    for (const char *mark; (mark = strchr(pattern, '@')) != NULL; pattern = mark + 1) {
        add(text, "%.*s%s", (int)(mark - pattern), pattern, name);
    }
    add(text, "%s", pattern);
}

/* Skips some floats, so that what follows lies where plinth_d3d11_material_constants has it. They
 * end at the end of a register. */
static void add_padding(hlsl_text *text, size_t count) {
    if (count % 4 > 0) {
        add(text, "    float%.0zu plinth_unused_%zu;\n", count % 4 > 1 ? count % 4 : 0, text->size);
    }
    if (count >= 4) {
        add(text, "    float4 plinth_unused_%zu[%zu];\n", text->size, count / 4);
    }
}

static bool is_in_opening(const plinth_field *field) {
    char declared[64];
    snprintf(declared, sizeof declared, " plinth_%s;", field->name);
    return strstr(opening, declared) != NULL;
}

static void declare_values(hlsl_text *text) {
    for (size_t index = 0; index < pl_material_value_count; index++) {
        const pl_material_value *value = pl_material_values;
        while (pl_d3d11_value_index(&value->field) != index) {
            value++;
        }
        size_t width = is_in_opening(&value->field) ? 0 : value->field.width;
        if (width > 0) {
            add(text, "    float%.0zu plinth_%s;\n", width > 1 ? width : 0, value->field.name);
        }
        add_padding(text, 4 - width);
    }
    add_padding(text, 4 * (PLINTH_D3D11_VALUE_COUNT - pl_material_value_count));
}

static void declare_constants(hlsl_text *text) {
    for (size_t slot = 0; slot < PL_SLOT_COUNT; slot++) {
        add(text, "    float4 plinth_%s_fill;\n", pl_material_slots[slot].name);
    }
    add_padding(text, (size_t)4 * (PLINTH_D3D11_FIRST_FREE_TEXTURE - PL_SLOT_COUNT));
    for (size_t i = 0; i < PL_GPU_FLAG_COUNT; i++) {
        add(text, "    float plinth_%s;\n", pl_gpu_flag_names[i]);
    }
    add_padding(text, PLINTH_D3D11_FLAG_COUNT - PL_GPU_FLAG_COUNT);
    declare_values(text);
    for (size_t slot = 0; slot < PL_SLOT_COUNT; slot++) {
        add_named(text,
                  "    column_major float3x3 plinth_@_map_transform;\n"
                  "    float4 plinth_@_map_weights;\n"
                  "    float plinth_@_map_strength, plinth_@_map_bias, plinth_@_map_gain;\n"
                  "    float plinth_@_map_uv_set, plinth_@_map_channel, plinth_@_map_loaded;\n",
                  pl_material_slots[slot].name);
        add_padding(text, 2);
    }
    add(text, "};\n\n");
}

#define TEXEL "plinth_@_map.Sample(plinth_@_sampler, at)"

static void declare_map(hlsl_text *text, size_t slot) {
    const char *name = pl_material_slots[slot].name;
    add(text, "Texture2D<float4> plinth_%s_map : register(t%zu);\n", name, slot);
    if (slot < PLINTH_D3D11_FIRST_FREE_SAMPLER) {
        add(text, "SamplerState plinth_%s_sampler : register(s%zu);\n", name, slot);
    } else {
        add(text, "#define plinth_%s_sampler plinth_diffuse_sampler\n", name);
    }
    add_named(text,
              "#define plinth_sample_@(at) lerp(lerp(" TEXEL ", " TEXEL ".xxxw, plinth_@_fill.x), "
              "float4(1, 1, 1, 1), plinth_@_fill.yyzw * float4(0.5, 0.5, 1, 1))\n",
              name);
}

static BOOL CALLBACK write_hlsl(INIT_ONCE *once, void *text, void **unused) {
    (void)once, (void)unused;
    add(text, "%s", opening);
    declare_constants(text);
    for (size_t slot = 0; slot < PL_SLOT_COUNT; slot++) {
        declare_map(text, slot);
    }
    add(text, "%s", closing);
    return TRUE;
}

const char *plinth_d3d11_hlsl(void) {
    static INIT_ONCE once = INIT_ONCE_STATIC_INIT;
    static hlsl_text text;
    InitOnceExecuteOnce(&once, write_hlsl, &text, NULL);
    return text.bytes;
}
