// What plinth_d3d11_draw binds; plinth/d3d11.h explains each name. It has macros in place of
// functions, none of which hands an argument on, and no loop, so that Wine's compiler takes it too.

struct plinth_vertex {
    float3 position : POSITION;
    float3 normal : NORMAL;
    float2 uv : TEXCOORD0;
    float4 color : COLOR;
    float4 tangent : TANGENT;
    uint4 joints : BLENDINDICES;
    float4 weights : BLENDWEIGHT;
    float4 instance0 : INSTANCE0;
    float4 instance1 : INSTANCE1;
    float4 instance2 : INSTANCE2;
    float4 instance3 : INSTANCE3;
    float3 morph_position : MORPH0;
    float3 morph_normal : MORPH1;
    float3 morph_tangent : MORPH2;
};

cbuffer plinth_draw_constants : register(b12) {
    column_major float4x4 plinth_mesh_to_world;
    column_major float3x3 plinth_normal_to_world;
    float4 plinth_influences;
};

cbuffer plinth_material_constants : register(b13) {
    column_major float3x3 plinth_uv_transform;
    float3 plinth_diffuse;
    float plinth_opacity;
    float3 plinth_ambient;
    float plinth_roughness;
    float3 plinth_specular;
    float plinth_shininess;
    float3 plinth_emissive;
    float plinth_metallic;
    float plinth_alpha_cutoff;
#include "material_constants"
};

#include "material_maps"

Texture2D<float4> plinth_joint_matrices : register(t31);

#define PLINTH_INSTANCE(v, p) \
    (v.instance0 * (p).x + v.instance1 * (p).y + v.instance2 * (p).z + v.instance3 * (p).w)

#define PLINTH_UNIT(p) (plinth_unit(p))
#define PLINTH_SKIN_COLUMN(column) ( \
    plinth_shares.x * plinth_joint_matrices.Load(int3(column, plinth_rows.x, 0)) + \
    plinth_shares.y * plinth_joint_matrices.Load(int3(column, plinth_rows.y, 0)) + \
    plinth_shares.z * plinth_joint_matrices.Load(int3(column, plinth_rows.z, 0)) + \
    plinth_shares.w * plinth_joint_matrices.Load(int3(column, plinth_rows.w, 0)))
#define PLINTH_POSE_VERTEX(v) { \
    float3 plinth_p = v.position + v.morph_position; \
    float3 plinth_n = v.normal + v.morph_normal; \
    float4 plinth_t = v.tangent + float4(v.morph_tangent, 0); \
    if (plinth_influences.x > 0.0) { \
        float4 plinth_shares = v.weights * plinth_influences; \
        int4 plinth_rows = (int4)((float4)v.joints * plinth_influences); \
        float4 plinth_skin0 = PLINTH_SKIN_COLUMN(0); \
        float4 plinth_skin1 = PLINTH_SKIN_COLUMN(1); \
        float4 plinth_skin2 = PLINTH_SKIN_COLUMN(2); \
        float4 plinth_skin3 = PLINTH_SKIN_COLUMN(3); \
        plinth_skin_vertex(plinth_skin, plinth_p, plinth_n, plinth_t); \
    } \
    v.position = plinth_p; \
    v.normal = PLINTH_UNIT(plinth_n); \
    v.tangent = float4(PLINTH_UNIT(plinth_t.xyz), plinth_t.w); \
}
