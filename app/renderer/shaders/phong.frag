// The MTL format's own model. docs/rendering.md states it exactly.
const float ambient_light = 0.05;

uniform int illumination;

void main() {
    vec4 painted = paint();
    vec3 normal = shading_normal();
    vec3 mirrored = reflect(-toward_eye(), normal);
    float exponent = max(shininess * VALUE_MAP(shininess), 1.0);

#ifdef HAS_SCENE_LIGHTS
    vec3 matte = scene_ambient + ambient_light;
#else
    vec3 matte = vec3(0.0);
#endif
    vec3 highlight = vec3(0.0);
    for (int i = 0; i < light_count(); i++) {
        Light source = light(i);
        float facing = dot(normal, source.direction);
        if (facing > 0.0) {
            matte += source.color * facing;
            highlight += source.color * pow(max(dot(mirrored, source.direction), 0.0), exponent);
        }
    }

    vec3 color = diffuse * painted.rgb;
    if (illumination >= 1) {
        vec3 ambient_paint = has_ambient ? COLOR_MAP(ambient).rgb : painted.rgb;
        color = color * matte + ambient * ambient_paint * ambient_light;
    }
    if (illumination >= 2) {
        color += specular * COLOR_MAP(specular).rgb * highlight;
    }
    finish(color + emissive * COLOR_MAP(emissive).rgb, painted.a);
}
