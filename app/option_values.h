/* Reads the values of the options in options.c. Each is false for a value that it doesn't take. */
#ifndef APP_OPTION_VALUES_H
#define APP_OPTION_VALUES_H

#include "options.h"

bool set_output(settings *chosen, const char *value);
bool set_depfile(settings *chosen, const char *value);
bool set_textures(settings *chosen, const char *value);
bool set_max_texture_size(settings *chosen, const char *value);
bool set_position_error(settings *chosen, const char *value);
bool set_normal_error(settings *chosen, const char *value);
bool set_uv_error(settings *chosen, const char *value);
bool set_color_error(settings *chosen, const char *value);
bool set_weight_error(settings *chosen, const char *value);
bool set_rotation_error(settings *chosen, const char *value);
bool set_clips(settings *chosen, const char *value);
bool set_threads(settings *chosen, const char *value);
bool set_normals(settings *chosen, const char *value);
bool set_indices(settings *chosen, const char *value);
bool set_all_tangents(settings *chosen, const char *value);
bool set_no_tangents(settings *chosen, const char *value);
bool set_weld(settings *chosen, const char *value);
bool set_simplify(settings *chosen, const char *value);
bool set_lods(settings *chosen, const char *value);
bool set_max_influences(settings *chosen, const char *value);
bool set_layout(settings *chosen, const char *value);
bool set_crease(settings *chosen, const char *value);
bool set_root(settings *chosen, const char *value);
bool set_memory_limit(settings *chosen, const char *value);
bool set_pixel_limit(settings *chosen, const char *value);
bool set_depth_limit(settings *chosen, const char *value);
bool set_instance_limit(settings *chosen, const char *value);
bool set_inflate_limit(settings *chosen, const char *value);
bool set_device_formats(settings *chosen, const char *value);
bool set_simd(settings *chosen, const char *value);
bool set_up(settings *chosen, const char *value);
bool set_scale(settings *chosen, const char *value);
bool set_texture(settings *chosen, const char *value);
bool set_scene(settings *chosen, const char *value);
bool set_member(settings *chosen, const char *value);
bool set_variant(settings *chosen, const char *value);
bool set_size(settings *chosen, const char *value);
bool set_animation(settings *chosen, const char *value);
bool set_time(settings *chosen, const char *value);
bool set_camera(settings *chosen, const char *value);
bool set_alpha(settings *chosen, const char *value);
bool set_lights(settings *chosen, const char *value);
bool set_pass(settings *chosen, const char *value);
bool set_eye(settings *chosen, const char *value);
bool set_target(settings *chosen, const char *value);
bool set_fov(settings *chosen, const char *value);
bool set_shading(settings *chosen, const char *value);
bool set_background(settings *chosen, const char *value);
bool set_orbit(settings *chosen, const char *value);
bool set_environment(settings *chosen, const char *value);
bool set_exposure(settings *chosen, const char *value);
bool set_device(settings *chosen, const char *value);
bool set_turntable(settings *chosen, const char *value);
bool set_frames(settings *chosen, const char *value);

#endif
