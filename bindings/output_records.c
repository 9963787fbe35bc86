/* Tells the host where the fields of render.h's and write.h's records lie. */
#include "describe.h"

#include <plinth/render.h>
#include <plinth/write.h>

#define CONTAINERS "auto glb gltf usdz"
#define TEXTURES "keep png jpeg webp ktx2"

#define RECORD plinth_renderer_options
static const field renderer_options_fields[] = {VALUE(device), VALUE(headless)};
#undef RECORD

#define RECORD plinth_passes
static const field passes_fields[] = {VALUE(width), VALUE(height), VALUE(depth), VALUE(normal),
                                      VALUE(mask)};
#undef RECORD

#define RECORD plinth_calibration
static const field calibration_fields[] = {VALUE(world_to_camera), VALUE(focal_length),
                                           VALUE(center),          VALUE(width),
                                           VALUE(height),          VALUE(is_orthographic)};
#undef RECORD

#define RECORD plinth_write_options
static const field write_options_fields[] = {ENUM(container, CONTAINERS),
                                             VALUE(threads),
                                             POINTER(warn),
                                             VALUE(memory_limit),
                                             VALUE(pixel_limit),
                                             VALUE(animation),
                                             ENUM(textures, TEXTURES),
                                             VALUE(max_texture_size),
                                             VALUE(compress),
                                             VALUE(keep_attributes),
                                             VALUE(position_error),
                                             VALUE(normal_error),
                                             VALUE(uv_error),
                                             VALUE(color_error),
                                             VALUE(weight_error),
                                             VALUE(rotation_error)};
#undef RECORD

#define RECORD plinth_written
static const field written_fields[] = {VALUE(bytes), VALUE(size)};
#undef RECORD

void describe_output_records(void) {
    DESCRIBE(renderer_options);
    DESCRIBE(passes);
    DESCRIBE(calibration);
    DESCRIBE(write_options);
    DESCRIBE(written);
}
