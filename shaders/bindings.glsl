// The blocks and textures that a draw plan binds. src/gpu/plan/blocks.h has the blocks in C, and
// plan.h numbers the units.
//
// Shading happens in view space: +X is to the right, +Y up and +Z toward the eye. Its unit is the
// distance to the model's farthest corner, so floats serve a millimetre and a city alike.

// Only WGSL keeps a texture and its sampler apart.
#ifdef FOR_WGSL
#define DECLARE(name, group, unit, sampler_type) \
    layout(set = group, binding = 2 * (unit)) uniform texture2D name; \
    layout(set = group, binding = 2 * (unit) + 1) uniform sampler_type name##_sampler
#define TEXTURE(name, group, unit) DECLARE(name, group, unit, sampler)
#define DEPTH_TEXTURE(name, unit) DECLARE(name, 0, unit, samplerShadow)
#define DATA_TEXTURE(name, unit) layout(binding = 2 * (unit)) uniform texture2D name
#define SAMPLED(name) sampler2D(name, name##_sampler)
#define COMPARED(name) sampler2DShadow(name, name##_sampler)
#else
#define TEXTURE(name, group, unit) layout(binding = unit) uniform sampler2D name
#define DEPTH_TEXTURE(name, unit) layout(binding = unit) uniform sampler2DShadow name
#define DATA_TEXTURE(name, unit) TEXTURE(name, 0, unit)
#define SAMPLED(name) name
#define COMPARED(name) name
#endif

struct Lamp {
    vec4 place;       // the direction toward it, or with w = 1 a point
    vec4 axis;        // w: one over its range
    vec4 color;       // that it gives a white matte surface which faces it
    vec4 attenuation; // w: the size of a texel of its shadow map, at a distance of 1
    vec4 cone;        // a scale and an offset for the cosine from its axis; its first shadow map,
                      // and how many it has
    vec4 shadow_lens; // the focal length; depth's slope and offset; 1 in perspective
    mat4 view_to_shadow;
};

layout(std140, binding = 0) uniform View {
    mat4 view_to_clip;
    vec4 screen;      // one over the picture's size; where clip space has a first row; 1 if
                      // bottom up
    vec4 lens;        // how far out the picture's sides are, at a distance of 1; 1 if orthographic;
                      // world units in one view unit
    vec4 exposure;    // of the environment, and of emission; 1 if this pass maps tones; 1 if uvs
                      // rise toward the top
    vec4 levels;      // the environment's last; the roughness of its second; the last of `picture`;
                      // 1 if the output has straight alpha
    vec4 ambient;     // of the scene's ambient lights; or a wireframe's colour
    vec4 background;  // premultiplied
    vec4 shadow_grid; // how many shadow maps lie in a row; half a texel of one
    vec4 contact;     // how far the floor's shadow reaches in u and v; depth at the floor, and its
                      // fall over that reach
    mat4 view_to_world, view_to_environment;
    mat4 view_to_floor; // to the uv of its shadow, and the height above it
    Lamp lamps[16];
} view;

layout(std140, binding = 2) uniform Draw {
    ivec4 skin;     // as pose.glsl's influence_count, later_influence_count and later_influences;
                    // the first joint's texel
    ivec4 morphs;   // as its target_count and sparse_deltas; the first target's texel
    ivec4 vertices; // the number that the part's first vertex gets, and its place in the buffers
    vec4 surface;   // the alpha cutoff; MTL's illumination model; 1 if glass casts no shadow
} draw;
