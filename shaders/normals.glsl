// Which way the surface faces, maps applied.

// A height of 1 stands for this fraction of the image's side.
const float height_scale = 0.02;

vec3 unit_or(vec3 vector, vec3 fallback) {
    float square = dot(vector, vector);
    return square > 1e-36 ? vector * inversesqrt(square) : fallback;
}

vec3 toward_eye() {
    return view.lens.z > 0.0 ? vec3(0.0, 0.0, 1.0) : normalize(-view_position.xyz);
}

// The surface before any map tilts it.
struct Face {
    vec3 normal;   // of its front
    vec3 facet;    // the triangle's own, toward the eye
    float side;    // 1 if we see its front, and otherwise -1
    float winding; // -1 where the normals contradict the winding that signed the tangents
};

Face find_face() {
    Face face;
    face.facet = toward_eye();
    if (IS_TRIANGLE) {
        face.facet = unit_or(cross(dFdy(view_position.xyz), dFdx(view_position.xyz)), face.facet);
    }
    face.normal = HAS_NORMALS ? unit_or(view_normal, face.facet) : face.facet;
    // The winding decides, unless the normal plainly contradicts it, as in models that were
    // mirrored without being rewound.
    float wound = gl_FrontFacing ? 1.0 : -1.0;
    float agreement = dot(face.normal, face.facet);
    face.side = abs(agreement) > 0.25 ? sign(agreement) : wound;
    face.winding = MIXED_WINDING ? wound * face.side : 1.0;
    return face;
}

// -1 if v falls toward the top of an image, as it usually does.
float v_toward_top() {
    return 2.0 * view.exposure.w - 1.0;
}

// Columns: toward the image's right, toward its top, and `normal`. The first two come from how
// position and uv change between neighbouring pixels, and are zero where uv doesn't change.
mat3 derived_frame(vec3 normal, vec2 uv) {
    vec3 position_x = dFdx(view_position.xyz), position_y = dFdy(view_position.xyz);
    vec2 uv_x = dFdx(uv), uv_y = dFdy(uv);
    float turn = sign(uv_x.s * uv_y.t - uv_y.s * uv_x.t);
    vec3 along_u = turn * (position_x * uv_y.t - position_y * uv_x.t);
    vec3 along_v = turn * (position_y * uv_x.s - position_x * uv_y.s);
    vec3 right = unit_or(along_u - normal * dot(normal, along_u), vec3(0.0));
    vec3 top = cross(normal, right);
    return mat3(right, dot(top, along_v) * v_toward_top() < 0.0 ? -top : top, normal);
}

// The same from the vertices' tangents, which follow the uvs as they are before `change`.
mat3 vertex_frame(Face face, vec3 normal, mat2 change) {
    vec3 along_u = unit_or(view_tangent.xyz - normal * dot(normal, view_tangent.xyz), vec3(0.0));
    vec3 upward = cross(normal, along_u) * (view_tangent.w < 0.0 ? -face.winding : face.winding);
    float turn = sign(change[0].x * change[1].y - change[0].y * change[1].x);
    vec2 right = unit_or(turn * vec3(change[1].y, -v_toward_top() * change[1].x, 0.0), vec3(0.0)).xy;
    return mat3(right.x * along_u + right.y * upward, turn * (right.x * upward - right.y * along_u),
                normal);
}

mat3 map_frame(Face face, vec3 normal, Map map, vec2 uv) {
    if (HAS_TANGENTS) {
        return vertex_frame(face, normal, mat2(map.u.xy, map.v.xy));
    }
    return derived_frame(normal, uv);
}

vec3 apply_normal_map(Face face, Map map, vec2 uv, vec4 texel) {
    vec3 tilt = map_color(map, texel).rgb;
    tilt = map.range.w > 1.0 ? tilt : 2.0 * tilt - 1.0;
    tilt.z = map.range.w > 0.0 ? sqrt(max(1.0 - dot(tilt.xy, tilt.xy), 0.0)) : tilt.z;
    tilt *= vec3(map.u.w, map.channel.y < 0.0 ? -map.u.w : map.u.w, 1.0);
    return unit_or(map_frame(face, face.normal, map, uv) * tilt, face.normal);
}

#define MAPPED_NORMAL(face, slot, SLOT) \
    apply_normal_map(face, material.slot##_map, UV(slot, SLOT), TEXEL(slot, SLOT))

float height_change(vec2 uv, vec2 reach) {
    return map_value(material.bump_map, texture(SAMPLED(BUMP_MAP), uv + reach)) -
           map_value(material.bump_map, texture(SAMPLED(BUMP_MAP), uv - reach));
}

// Central differences, over a texel or a pixel to each side, whichever is larger.
vec3 apply_height_map(Face face, vec3 normal) {
    vec2 uv = UV(bump, BUMP);
    vec2 reach = max(1.0 / vec2(textureSize(SAMPLED(BUMP_MAP), 0)), 0.5 * fwidth(uv));
    vec2 rise = vec2(height_change(uv, vec2(reach.s, 0.0)),
                     height_change(uv, vec2(0.0, v_toward_top() * reach.t)));
    vec2 slope = height_scale * material.bump_map.u.w * rise / (2.0 * reach);
    return unit_or(map_frame(face, normal, material.bump_map, uv) * vec3(-slope, 1.0), normal);
}

// On the side that we see.
vec3 shading_normal(Face face) {
    vec3 normal = face.normal;
    if (HAS_NORMAL_MAP) {
        normal = MAPPED_NORMAL(face, normal, NORMAL);
    }
    if (HAS_BUMP_MAP) {
        normal = apply_height_map(face, normal);
    }
    return face.side * normal;
}
