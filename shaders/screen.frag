// The passes that cover a whole texture: the shadow on the floor, the backdrop that shows through
// glass, and the finish, which lays the model over the backdrop and encodes the result.
#include "variant.glsl"
#include "bindings.glsl"
#include "tone.glsl"
#include "environment.glsl"
#include "lamps.glsl"

TEXTURE(table, 0, 13); // here, the shadow on the floor
TEXTURE(picture, 0, 14);

layout(location = 0) in vec2 place;
layout(location = 0) out vec4 fragment;

// The first shadow map has the model's underside. Rays leave the floor all around, and each is
// blocked if, at one distance, the underside is lower than the ray. The texels of a 4 x 4 square share
// 256 rays out between them.
float trace_contact() {
    vec2 cell = mod(floor(gl_FragCoord.xy), 4.0);
    float blocked = 0.0;
    for (int i = 0; i < 16; i++) {
        float ray = float(16 * i) + 4.0 * cell.y + cell.x;
        float along = pow((ray + 0.5) / 256.0, 1.3);
        float angle = 6.28319 * fract(0.381966 * ray); // the golden angle spreads them evenly
        vec2 offset = along * vec2(cos(angle), sin(angle)) * view.contact.xy;
        float height = 0.1 + 3.0 * along * fract(0.754878 * ray);
        blocked += 1.0 - shadow_tap(0.0, place + offset, view.contact.z - view.contact.w * height);
    }
    return blocked / 16.0;
}

// Four linear samples gather such a square. The result is the share of light that is lost.
float blur_contact() {
    vec2 texel = 1.0 / vec2(textureSize(SAMPLED(table), 0));
    float open = 1.0;
    for (int i = 0; i < 4; i++) {
        vec2 corner = 2.0 * vec2(i & 1, i >> 1) - 0.5;
        open -= textureLod(SAMPLED(table), place + corner * texel, 0.0).r / 4.0;
    }
    return 0.9 * (1.0 - open * open);
}

// The share of the floor's light that is left where a ray meets it.
float floor_light(vec3 start, vec3 ray) {
    vec3 from = (view.view_to_floor * vec4(start, 1.0)).xyz;
    vec3 along = (view.view_to_floor * vec4(ray, 0.0)).xyz;
    vec2 uv = from.xy - along.xy * (from.z / min(along.z, -1e-9));
    bool meets = from.z > 0.0 && along.z < 0.0 && all(lessThan(abs(uv - 0.5), vec2(0.5)));
    // It fades out toward the picture's border, which thus shows no seam on a page of its colour.
    vec2 inside = smoothstep(0.0, 0.08, min(place, 1.0 - place) - view.screen.xy);
    return meets ? 1.0 - inside.x * inside.y * textureLod(SAMPLED(table), uv, 0.0).r : 1.0;
}

vec4 backdrop() {
    vec2 across = vec2(2.0, -2.0) * (place - 0.5) * view.lens.xy;
    vec3 ray = normalize(vec3(across * (1.0 - view.lens.z), -1.0));
    vec4 color = view.background;
    if (SHOWS_ENVIRONMENT) {
        color = vec4(environment_at(ray, 0.0), 1.0);
    }
    if (HAS_FLOOR) { // an orthographic camera's rays start well behind it
        color *= vec4(vec3(floor_light(vec3(across, 2.0) * view.lens.z, ray)), 1.0);
    }
    return vec4(min(color.rgb, 60000.0), color.a);
}

vec3 transfer(vec3 color) {
    if (ENCODES_SRGB) {
        return mix(12.92 * color, 1.055 * pow(color, vec3(1.0 / 2.4)) - 0.055, step(0.0031308, color));
    }
    if (DECODES_SRGB) {
        return mix(color / 12.92, pow((color + 0.055) / 1.055, vec3(2.4)), step(0.04045, color));
    }
    return color;
}

vec4 finish() {
    vec4 model = textureLod(SAMPLED(picture), place, 0.0);
    vec4 behind = backdrop();
    if (SHOWS_ENVIRONMENT) {
        behind = tone_map(behind);
    }
    vec4 color = (MAPS_TONES ? tone_map(model) : model) + (1.0 - model.a) * behind;
    // A highlight on glass may be brighter than the glass is opaque.
    float alpha = min(max(color.a, brightest(color.rgb)), 1.0);
    vec3 straight = transfer(clamp(color.rgb / max(alpha, 1e-6), 0.0, 1.0));
    return vec4(view.levels.w > 0.0 ? straight : straight * alpha, alpha);
}

void main() {
    if (TRACES_CONTACT) {
        fragment = vec4(trace_contact());
    } else if (BLURS_CONTACT) {
        fragment = vec4(blur_contact());
    } else if (IS_BACKDROP) {
        fragment = backdrop();
    } else {
        fragment = finish();
    }
}
