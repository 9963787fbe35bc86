/* Tells the host about the records and constants of draw plans, as bindings/ does for the public
 * ones. */
#include "describe.h"
#include "gpu/materials.h"
#include "gpu/plan/planner.h"
#include "materials.h"

#define TEXTURE_FORMATS "rgba16float rgba32float r32float depth32float" /* as WebGPU has them */

#define RECORD image_traits
static const field traits_fields[] = {ENUM(alpha, ALPHA_MODES), ENUM(brightness, ALPHA_MODES),
                                      ENUM(relief, RELIEFS), VALUE(is_decoded)};
#undef RECORD

#define RECORD pl_gpu_sampler
static const field sampler_fields[] = {
    VALUE(key),         ENUM(wrap_u, WRAPS), ENUM(wrap_v, WRAPS),     ENUM(mip_filter, FILTERS),
    VALUE(nearest_min), VALUE(nearest_mag),  VALUE(allows_anisotropy)};
#undef RECORD

#define RECORD pl_gpu_output
static const field output_fields[] = {VALUE(width), VALUE(height), VALUE(takes_view_size),
                                      VALUE(encodes_srgb), VALUE(has_straight_alpha)};
#undef RECORD

#define RECORD pl_gpu_texture
static const field plan_texture_fields[] = {
    VALUE(width),       VALUE(height),       ENUM(format, TEXTURE_FORMATS),
    VALUE(level_count), VALUE(sample_count), VALUE(version),
    VALUE(pixels)};
#undef RECORD

#define RECORD pl_gpu_array
static const field plan_array_fields[] = {VALUE(bytes), VALUE(size), VALUE(version)};
#undef RECORD

#define RECORD pl_gpu_call
static const field call_fields[] = {VALUE(shader),        VALUE(state),       VALUE(blocks),
                                    VALUE(material),      VALUE(map_count),   VALUE(map_slots),
                                    VALUE(buffers),       VALUE(indices),     VALUE(first_index),
                                    VALUE(count),         VALUE(base_vertex), VALUE(first_instance),
                                    VALUE(instance_count)};
#undef RECORD

#define RECORD pl_gpu_pass
static const field pass_fields[] = {VALUE(color),      VALUE(depth),   VALUE(clears),
                                    VALUE(viewport),   VALUE(inputs),  VALUE(first_call),
                                    VALUE(call_count), VALUE(resolved)};
#undef RECORD

#define RECORD pl_gpu_plan
static const field plan_fields[] = {INLINES(textures, plan_texture),
                                    INLINES(arrays, plan_array),
                                    VALUE(passes),
                                    VALUE(pass_count),
                                    VALUE(calls),
                                    VALUE(call_count)};
#undef RECORD

FROM_HOST(constant) void host_constant(const char *name, uint32_t value);

#define CONSTANT(name) host_constant(#name, PL_GPU_##name)

static void describe_constants(void) {
    CONSTANT(NONE);
    CONSTANT(MAP_UNITS);
    CONSTANT(UNIT_ENVIRONMENT);
    CONSTANT(UNIT_SHADOWS);
    CONSTANT(UNIT_DELTAS);
    CONSTANT(UNIT_COUNT);
    CONSTANT(BLOCK_COUNT);
    CONSTANT(DELTAS);
    CONSTANT(OUTPUT);
    CONSTANT(BLOCKS);
    CONSTANT(INSTANCES);
    CONSTANT(EDGES);
    CONSTANT(OWN_INDICES);
    CONSTANT(LINES);
    CONSTANT(POINTS);
    CONSTANT(CLOCKWISE);
    CONSTANT(CULLS_BACK);
    CONSTANT(CULLS_FRONT);
    CONSTANT(BLENDS);
    CONSTANT(WRITES_DEPTH);
    CONSTANT(GIVES_WAY);
}

FOR_HOST(blockSize) uint32_t block_size(pl_gpu_block block) {
    return pl_gpu_block_sizes[block];
}

FOR_HOST(describePlan) void describe_plan(void) {
    DESCRIBE_AS(traits, image_traits);
    DESCRIBE_AS(sampler, pl_gpu_sampler);
    describe_view_records();
    DESCRIBE_AS(output, pl_gpu_output);
    DESCRIBE_AS(plan_texture, pl_gpu_texture);
    DESCRIBE_AS(plan_array, pl_gpu_array);
    DESCRIBE_AS(call, pl_gpu_call);
    DESCRIBE_AS(pass, pl_gpu_pass);
    DESCRIBE_AS(plan, pl_gpu_plan);
    describe_constants();
}
