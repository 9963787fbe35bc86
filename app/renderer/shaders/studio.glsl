// A photographer's studio around the camera, as formulas: a dark floor, walls that brighten toward
// the ceiling, and softboxes. Blurring them by roughness stands in for a prefiltered cube map.

// A glowing rectangle. `size` is half its sides, one unit away. Blur spreads its light, and adds
// none.
float softbox(vec3 ray, vec3 centre, vec2 size, float blur) {
    vec3 across = normalize(vec3(centre.z, 0.0, -centre.x));
    vec2 offset = vec2(dot(ray, across), dot(ray, cross(centre, across)));
    offset = abs(offset) / max(dot(ray, centre), 1e-3);
    vec2 reach = max(size, blur);
    vec2 inside = (1.0 - smoothstep(reach - blur, reach + blur, offset)) * size / reach;
    return inside.x * inside.y;
}

vec3 room(vec3 ray, float blur) {
    vec3 ground = vec3(0.13, 0.115, 0.1) * (1.0 + 0.5 * ray.y);
    vec3 walls = mix(vec3(0.3, 0.3, 0.31), vec3(0.56, 0.59, 0.65), max(ray.y, 0.0));
    return mix(ground, walls, smoothstep(-blur, blur, ray.y + 0.25));
}

// What a surface mirrors along `ray`. `alpha` is GGX's: the square of the roughness.
vec3 studio_reflection(vec3 ray, float alpha) {
    float blur = 0.02 + 2.0 * alpha;
    return room(ray, min(blur, 1.5)) +
           vec3(4.2, 4.0, 3.7) * softbox(ray, vec3(-3.0, 6.0, 6.0) / 9.0, vec2(0.42, 0.3), blur) +
           vec3(2.3, 2.5, 2.8) * softbox(ray, vec3(6.0, 2.0, 3.0) / 7.0, vec2(0.16, 0.7), blur) +
           vec3(3.2) * softbox(ray, vec3(-8.0, 1.0, -4.0) / 9.0, vec2(0.22, 0.8), blur) +
           vec3(0.9) * softbox(ray, vec3(-2.0, -6.0, 9.0) / 11.0, vec2(0.7, 0.3), blur + 0.25);
}

// What the room, less the lights, casts on a matte surface.
vec3 studio_ambient(vec3 normal) {
    return mix(vec3(0.05, 0.045, 0.04), vec3(0.15, 0.16, 0.18), 0.5 + 0.5 * normal.y);
}
