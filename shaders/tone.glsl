// From light to what a screen shows.

float brightest(vec3 color) {
    return max(max(color.r, color.g), color.b);
}

// Khronos PBR Neutral. It takes away the 4% that any surface mirrors, so that base colours show as
// they are, and above the knee it keeps the hue and fades toward white. `light` is premultiplied.
vec4 tone_map(vec4 light) {
    const float knee = 0.76, room = 1.0 - knee, desaturation = 0.15;
    float least = min(min(min(light.r, light.g), light.b) / max(light.a, 1e-6), 0.08);
    vec3 color = light.rgb - light.a * (least - 6.25 * least * least);
    float peak = max(brightest(color), knee);
    float shown = 1.0 - room * room / (peak + room - knee);
    float kept = 1.0 / (desaturation * (peak - shown) + 1.0);
    return vec4(mix(vec3(shown), color * (shown / peak), kept), light.a);
}
