// The `unlit` and `phong` shadings of docs/rendering.md, for opaque materials with highlights.
cbuffer camera : register(b0) {
    float4 eye, right, up, back;
    float4 lens; // the scales of x and y, and the distance to the near plane
};

#define TO_VIEW(p) float3(dot(right.xyz, p), dot(up.xyz, p), dot(back.xyz, p))

struct surface {
    float4 clip : SV_Position;
    float3 position : TEXCOORD0;
    float3 normal : TEXCOORD1;
    float4 tangent : TEXCOORD2;
    float2 uv : TEXCOORD3;
    float4 color : TEXCOORD4;
};

surface vertex_main(plinth_vertex v) {
    float3 position = mul(plinth_mesh_to_world, float4(v.position, 1)).xyz - eye.xyz;
    float3 normal = mul(plinth_normal_to_world, v.normal);
    float3 tangent = mul(plinth_mesh_to_world, float4(v.tangent.xyz, 0)).xyz;
    surface s;
    s.position = TO_VIEW(position);
    s.normal = TO_VIEW(normal);
    s.tangent = float4(TO_VIEW(tangent), v.tangent.w);
    s.uv = mul(plinth_uv_transform, float3(v.uv, 1)).xy;
    s.color = v.color;
    s.clip = float4(s.position.xy * lens.xy, -s.position.z - lens.z, -s.position.z);
    return s;
}

#define LIGHT(direction, intensity) \
    facing = dot(normal, direction); \
    if (facing > 0.0) { \
        matte += intensity * facing; \
        highlight += intensity * pow(max(dot(mirrored, direction), 1e-9), exponent); \
    }

float4 pixel_main(surface s) : SV_Target {
    float3 paint = plinth_sample_diffuse(s.uv).xyz * s.color.xyz;
    float3 color = plinth_diffuse * paint;
#if IS_PHONG
    float3 outward = normalize(s.normal);
    float3 across = s.tangent.xyz - outward * dot(outward, s.tangent.xyz);
    across = PLINTH_UNIT(across);
    float3 tilt = plinth_sample_normal(s.uv).xyz * 2.0 - 1.0;
    float3 normal = normalize(across * tilt.x + cross(outward, across) * s.tangent.w * tilt.y +
                              outward * tilt.z);
    float3 toward_eye = normalize(-s.position);
    float3 mirrored = 2.0 * dot(normal, toward_eye) * normal - toward_eye;
    float exponent = max(plinth_shininess, 1.0), matte = 0.0, highlight = 0.0, facing;
    LIGHT(float3(-1, 2, 2) / 3.0, 0.8)
    LIGHT(float3(6, 2, 3) / 7.0, 0.25)
    LIGHT(float3(0, 0, 1), 0.15)
    color = plinth_emissive + 0.05 * plinth_ambient * paint + color * matte +
            plinth_specular * plinth_sample_specular(s.uv).xyz * highlight;
#endif
    return float4(saturate(color), 1);
}
