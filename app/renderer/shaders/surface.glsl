// Which way the surface faces, maps applied. All of it is in view space.

// A height of 1 stands for this fraction of the image's side.
const float height_scale = 0.02;

vec3 unit_or(vec3 vector, vec3 fallback) {
    float square = dot(vector, vector);
    return square > 1e-36 ? vector * inversesqrt(square) : fallback;
}

vec3 toward_eye() {
    return is_orthographic ? vec3(0.0, 0.0, 1.0) : normalize(-view_position);
}

// Columns: toward the image's right, toward its top, and `normal`. The first two come from how
// position and uv change between neighbouring pixels, and are zero where uv doesn't change.
mat3 derived_frame(vec3 normal, vec2 uv) {
    vec3 position_x = dFdx(view_position), position_y = dFdy(view_position);
    vec2 uv_x = dFdx(uv), uv_y = dFdy(uv);
    float turn = sign(uv_x.s * uv_y.t - uv_y.s * uv_x.t);
    vec3 along_u = turn * (position_x * uv_y.t - position_y * uv_x.t);
    vec3 along_v = turn * (position_y * uv_x.s - position_x * uv_y.s);
    vec3 right = unit_or(along_u - normal * dot(normal, along_u), vec3(0.0));
    vec3 top = cross(normal, right);
    return mat3(right, dot(top, along_v) > 0.0 ? -top : top, normal);
}

// The same from the vertices' tangents, which follow the uvs as they are before the map's
// transform. `winding` is -1 where the normals contradict the winding that signed the tangents.
mat3 vertex_frame(vec3 normal, Map map, float winding) {
    vec3 along_u = unit_or(view_tangent.xyz - normal * dot(normal, view_tangent.xyz), vec3(0.0));
    vec3 against_v = cross(normal, along_u) * (view_tangent.w < 0.0 ? -winding : winding);
    mat3 change = map.uv_transform;
    float turn = sign(change[0].s * change[1].t - change[1].s * change[0].t);
    vec2 right = unit_or(turn * vec3(change[1].t, change[0].t, 0.0), vec3(0.0)).xy;
    return mat3(right.x * along_u + right.y * against_v,
                turn * (right.x * against_v - right.y * along_u), normal);
}

mat3 tangent_frame(vec3 normal, Map map, vec2 uv, float winding) {
    return has_vertex_tangents ? vertex_frame(normal, map, winding) : derived_frame(normal, uv);
}

vec3 apply_normal_map(vec3 normal, float winding) {
    vec2 uv = MAP_UV(normal);
    vec3 tilt = map_color(normal_image, normal_map, uv).rgb;
    tilt = normal_is_signed ? tilt : 2.0 * tilt - 1.0;
    if (normal_lacks_z) {
        tilt.z = sqrt(max(1.0 - dot(tilt.xy, tilt.xy), 0.0));
    }
    tilt.xy *= normal_map.strength;
    return unit_or(tangent_frame(normal, normal_map, uv, winding) * tilt, normal);
}

float height_change(vec2 uv, vec2 reach) {
    return map_value(bump_image, bump_map, uv + reach) -
           map_value(bump_image, bump_map, uv - reach);
}

// Central differences, over a texel or a pixel to each side, whichever is larger.
vec3 apply_height_map(vec3 normal, float winding) {
    vec2 uv = MAP_UV(bump);
    vec2 reach = max(1.0 / vec2(textureSize(bump_image, 0)), 0.5 * fwidth(uv));
    vec2 rise = vec2(height_change(uv, vec2(reach.s, 0.0)), height_change(uv, vec2(0.0, -reach.t)));
    vec2 slope = height_scale * bump_map.strength * rise / (2.0 * reach);
    return unit_or(tangent_frame(normal, bump_map, uv, winding) * vec3(-slope, 1.0), normal);
}

// 1 if we see the side that `normal` stands on, and otherwise -1. The winding decides, unless the
// normal plainly contradicts it, as in models that were mirrored without being rewound.
float side_seen(vec3 normal, vec3 facet) {
    float agreement = dot(normal, facet);
    return abs(agreement) > 0.25 ? sign(agreement) : gl_FrontFacing ? 1.0 : -1.0;
}

vec3 shading_normal() {
    vec3 facet = toward_eye();
    if (is_triangle) {
        facet = unit_or(cross(dFdy(view_position), dFdx(view_position)), facet);
    }
    vec3 normal = has_vertex_normals ? unit_or(view_normal, facet) : facet;
    float side = side_seen(normal, facet);
    float winding = !mixed_winding ? 1.0 : gl_FrontFacing ? side : -side;
    if (has_normal) {
        normal = apply_normal_map(normal, winding);
    }
    if (has_bump) {
        normal = apply_height_map(normal, winding);
    }
    return side * normal;
}
