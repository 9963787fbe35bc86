// Where a map is read, and what its texels stand for. Callers' own shaders get these too.

struct Map {
    vec4 u, v;    // the rows of its uv transform. u.w is its strength; v.w is 1 if red stands for grey.
    vec4 channel; // weights that pick a one-value map's value; for normals, y is negative to invert green
    vec4 range;   // its bias and gain; its least alpha; for normals, 1 if they lack z, 2 if signed too
};

vec2 map_place(Map map, vec2 uv) {
    return vec2(dot(map.u.xyz, vec3(uv, 1.0)), dot(map.v.xyz, vec3(uv, 1.0)));
}

// What a texel stands for.
vec4 map_color(Map map, vec4 texel) {
    vec3 color = mix(texel.rgb, texel.rrr, map.v.w);
    return vec4(map.range.x + map.range.y * color, max(texel.a, map.range.z));
}

float map_value(Map map, vec4 texel) {
    vec4 filled = vec4(mix(texel.rgb, texel.rrr, map.v.w), max(texel.a, map.range.z));
    return map.range.x + map.range.y * dot(filled, map.channel);
}
