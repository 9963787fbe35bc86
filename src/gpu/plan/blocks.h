/* The uniform blocks, as shaders/bindings.glsl and maps.glsl declare and explain them. */
#ifndef PLINTH_GPU_PLAN_BLOCKS_H
#define PLINTH_GPU_PLAN_BLOCKS_H

#include <stdint.h>

#define PL_GPU_MOST_LAMPS 16

typedef struct pl_gpu_lamp {
    float place[4];
    float axis[3], per_range;
    float color[4];
    float attenuation[3], shadow_texel;
    float cone_scale, cone_offset, first_shadow_map, shadow_map_count;
    float shadow_focus, depth_slope, depth_offset, is_perspective;
    float view_to_shadow[16];
} pl_gpu_lamp;

typedef struct pl_gpu_view_block {
    float view_to_clip[16];
    float pixel_size[2], first_row, is_bottom_up;
    float slopes[2], is_orthographic, world_per_view;
    float environment_exposure, emission_exposure, maps_tones, uvs_rise;
    float last_environment_level, second_roughness, last_picture_level, has_straight_alpha;
    float ambient[4];
    float background[4];
    float shadow_grid[4];
    float contact_reach[2], floor_depth, contact_depth;
    float view_to_world[16], view_to_environment[16], view_to_floor[16];
    pl_gpu_lamp lamps[PL_GPU_MOST_LAMPS];
} pl_gpu_view_block;

typedef struct pl_gpu_draw_block {
    int32_t influence_count, later_influence_count, later_influences, first_joint;
    int32_t target_count, sparse_deltas, first_target, unused;
    int32_t first_vertex_id, first_vertex, unused_too[2];
    float alpha_cutoff, illumination, skips_glass, unused_as_well;
} pl_gpu_draw_block;

/* A material's block has four floats for each value of its table, and then one of these for each
 * slot. */
typedef struct pl_gpu_map_block {
    float u[3], strength;
    float v[3], is_grey;
    float channel[4];
    float bias, gain, least_alpha, normal_coding;
} pl_gpu_map_block;

#endif
