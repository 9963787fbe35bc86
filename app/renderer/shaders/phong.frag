// The MTL format's own model. docs/rendering.md states it exactly.
const float ambient_light = 0.05;

uniform int illumination;

void main() {
    vec4 factor = base_color_factor();
    vec3 normal = shading_normal();
    vec3 mirrored = reflect(-toward_eye(), normal);
    float exponent = max(shininess * VALUE_MAP(shininess), 1.0);

#ifdef HAS_SCENE_LIGHTS
    vec3 irradiance = scene_ambient + ambient_light;
#else
    vec3 irradiance = vec3(0.0);
#endif
    vec3 highlight = vec3(0.0);
    for (int i = 0; i < light_count(); i++) {
        Light source = light(i);
        float facing = dot(normal, source.direction);
        if (facing > 0.0) {
            irradiance += source.color * facing;
            highlight += source.color * pow(max(dot(mirrored, source.direction), 0.0), exponent);
        }
    }

    vec3 color = diffuse * factor.rgb;
    if (illumination >= 1) {
        vec3 ambient_factor = has_ambient ? COLOR_MAP(ambient).rgb : factor.rgb;
        color = color * irradiance + ambient * ambient_factor * ambient_light;
    }
    if (illumination >= 2) {
        color += specular * COLOR_MAP(specular).rgb * highlight;
    }
    finish(color + emissive * COLOR_MAP(emissive).rgb, factor.a);
}
