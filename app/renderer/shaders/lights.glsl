// The lights of `lit` and `phong`, in view space: the scene's own, or else the studio's, which move
// with the camera.
struct Light {
    vec3 direction; // toward the light
    vec3 color;     // of a white matte surface that faces it
};

#ifdef HAS_SCENE_LIGHTS

// One of the scene's lights. lighting.c fills it in.
struct Lamp {
    vec4 place; // the direction toward it, or with w = 1 a point
    vec3 axis, color;
    vec3 attenuation; // its intensity and the exposure included
    float per_range;
    vec2 cone; // a scale and an offset for the cosine from its axis
};

uniform Lamp lamps[16];
uniform int lamp_count;
uniform vec3 scene_ambient;

// Range and cone fade as KHR_lights_punctual recommends.
Light scene_light(Lamp lamp) {
    vec3 offset = lamp.place.xyz - lamp.place.w * view_position;
    float span = max(length(offset), 1e-18);
    vec3 direction = offset / span;
    float along = min(span * lamp.per_range, 1.0);
    float in_range = 1.0 - along * along * along * along;
    float in_cone = clamp(lamp.cone.y - lamp.cone.x * dot(direction, lamp.axis), 0.0, 1.0);
    float divisor = max(dot(lamp.attenuation, vec3(1.0, span, span * span)), 1e-4);
    return Light(direction, lamp.color * (in_range * in_cone * in_cone / divisor));
}

int light_count() {
    return lamp_count;
}

Light light(int index) {
    return scene_light(lamps[index]);
}

#else

uniform vec4 key_light; // as Lamp.place

int light_count() {
    return 3;
}

Light light(int index) {
    if (index == 0) {
        return Light(normalize(key_light.xyz - key_light.w * view_position), vec3(0.8));
    }
    return index == 1 ? Light(vec3(6.0, 2.0, 3.0) / 7.0, vec3(0.25))
                      : Light(vec3(0.0, 0.0, 1.0), vec3(0.15));
}

#endif
