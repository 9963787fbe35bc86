// The lights of `lit` and `phong`. They are in view space, so they move with the camera.
struct Light {
    vec3 direction; // toward the light
    vec3 color;     // of a white matte surface that faces it
};

const int light_count = 3;

uniform vec4 key_light; // a direction, or with w = 1 a point

Light light(int index) {
    if (index == 0) {
        return Light(normalize(key_light.xyz - key_light.w * view_position), vec3(0.8));
    }
    return index == 1 ? Light(vec3(6.0, 2.0, 3.0) / 7.0, vec3(0.25))
                      : Light(vec3(0.0, 0.0, 1.0), vec3(0.15));
}
