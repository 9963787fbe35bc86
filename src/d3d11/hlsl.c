/* The HLSL that declares what the draw functions bind. It has macros in place of functions, none
 * of which hands an argument on, and no loop, so that Wine's compiler takes it too. */
#include <plinth/d3d11.h>

/* clang-format off */
#define SLOTS_WITH_SAMPLERS(X) \
    X(diffuse, 0) X(specular, 1) X(normal, 2) X(bump, 3) X(emissive, 4) X(opacity, 5) \
    X(roughness, 6) X(metallic, 7) X(occlusion, 8) X(ambient, 9) X(shininess, 10) \
    X(displacement, 11)
#define LATER_SLOTS(X) X(reflection, 12) X(sheen, 13) X(decal, 14) X(specular_weight, 15)
#define ALL_SLOTS(X) SLOTS_WITH_SAMPLERS(X) LATER_SLOTS(X)

#define MAP(name, slot) "Texture2D<float4> plinth_" #name "_map : register(t" #slot ");\n"
#define SAMPLER(name, slot) "SamplerState plinth_" #name "_sampler : register(s" #slot ");\n"
#define SHARED_SAMPLER(name, slot) "#define plinth_" #name "_sampler plinth_diffuse_sampler\n"
#define TEXEL(name) "plinth_" #name "_map.Sample(plinth_" #name "_sampler, at)"
#define SAMPLE(name, slot) \
    "#define plinth_sample_" #name "(at) lerp(lerp(" TEXEL(name) ", " TEXEL(name) ".xxxw, plinth_" \
    #name "_fill.x), float4(1, 1, 1, 1), plinth_" #name "_fill.yyzw * float4(0.5, 0.5, 1, 1))\n"
#define FILL(name, slot) "    float4 plinth_" #name "_fill;\n"

static const char hlsl[] =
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
    "    float plinth_alpha_cutoff;\n"
    ALL_SLOTS(FILL)
    "};\n"
    "\n"
    ALL_SLOTS(MAP)
    SLOTS_WITH_SAMPLERS(SAMPLER)
    LATER_SLOTS(SHARED_SAMPLER)
    "Texture2D<float4> plinth_joint_matrices : register(t31);\n"
    "\n"
    ALL_SLOTS(SAMPLE)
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

const char *plinth_d3d11_hlsl(void) {
    return hlsl;
}
