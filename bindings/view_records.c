/* Tells the host where the fields of view.h's records lie. */
#include "describe.h"

#include <plinth/view.h>

#define SHADINGS "lit phong unlit normals uv wireframe"
#define LIGHTS "default scene studio none"
#define BACKGROUNDS "grey color transparent environment"

#define RECORD plinth_view
static const field view_fields[] = {POINTER(pose),
                                    POINTER(camera),
                                    VALUE(eye),
                                    VALUE(target),
                                    VALUE(azimuth),
                                    VALUE(elevation),
                                    VALUE(up),
                                    VALUE(fov),
                                    VALUE(orthographic_height),
                                    VALUE(near_plane),
                                    VALUE(far_plane),
                                    VALUE(turn),
                                    VALUE(width),
                                    VALUE(height),
                                    ENUM(shading, SHADINGS),
                                    ENUM(lights, LIGHTS),
                                    VALUE(point_light),
                                    VALUE(exposure),
                                    ENUM(background, BACKGROUNDS),
                                    VALUE(background_color),
                                    VALUE(has_eye),
                                    VALUE(has_target),
                                    VALUE(has_orbit),
                                    VALUE(has_point_light),
                                    VALUE(has_exposure),
                                    VALUE(no_shadows),
                                    VALUE(fixed_studio)};
#undef RECORD

#define RECORD plinth_framing
static const field framing_fields[] = {POINTER(clip), VALUE(frame_rate), VALUE(all_around),
                                       VALUE(tight)};
#undef RECORD

#define RECORD plinth_render_model
static const field render_model_fields[] = {LIST(warnings, warning, warning_count),
                                            VALUE(has_lights), VALUE(call_count),
                                            VALUE(culled_count)};
#undef RECORD

void describe_view_records(void) {
    DESCRIBE(view);
    DESCRIBE(framing);
    DESCRIBE(render_model);
}
