// The MTL format's own model. docs/rendering.md states it exactly.

vec3 shade_phong(vec3 factor) {
    const float ambient_light = 0.05;
    vec3 normal = shading_normal(find_face());
    vec3 ray = reflect(-toward_eye(), normal);
    float exponent = max(material.shininess.x * VALUE(shininess, SHININESS), 1.0);

    vec3 matte = view.ambient.rgb, highlight = vec3(0.0);
    for (int i = 0; i < LAMP_COUNT; i++) {
        Light light = light_from(view.lamps[i], view_position.xyz, normal);
        float facing = dot(normal, light.direction);
        if (facing > 0.0) {
            matte += light.color * facing;
            highlight += light.color * pow(max(dot(ray, light.direction), 0.0), exponent);
        }
    }

    vec3 color = material.diffuse.rgb * factor;
    if (draw.surface.y >= 1.0) {
        vec3 ambient_factor = HAS_AMBIENT_MAP ? COLOR(ambient, AMBIENT).rgb : factor;
        color = color * matte + material.ambient.rgb * ambient_factor * ambient_light;
    }
    if (draw.surface.y >= 2.0) {
        color += material.specular.rgb * COLOR(specular, SPECULAR).rgb * highlight;
    }
    return color + emission();
}
