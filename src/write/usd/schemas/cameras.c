/* USD describes a camera by its film and its lens, in tenths of the stage's unit. */
#include "write/usd/schemas/cameras.h"

#include "base/math/numbers.h"
#include "scene/type_names.h"
#include "write/placement.h"

#define TENTHS 10
/* Those of 35 mm film. Only the height's ratio to the focal length matters. */
#define FILM_HEIGHT (0.024 * TENTHS)
#define FILM_ASPECT 1.5

void pl_usdz_write_camera(pl_usdz_stage *stage, uint32_t prim, const plinth_camera *camera) {
    bool is_flat = camera->projection == PLINTH_ORTHOGRAPHIC;
    double height = is_flat && camera->height > 0 ? (double)camera->height * TENTHS : FILM_HEIGHT;
    double aspect = camera->aspect > 0 ? camera->aspect : FILM_ASPECT;
    float near_plane = camera->near_plane > 0 || is_flat ? camera->near_plane : PL_USUAL_NEAR_PLANE;
    const float range[2] = {near_plane,
                            camera->far_plane > near_plane ? camera->far_plane : PL_FARTHEST_PLANE};
    pl_usdz_set_token(stage, prim, "projection", pl_projection_name(camera->projection));
    pl_usdz_set_float(stage, prim, "verticalAperture", pl_tidy_float(height));
    pl_usdz_set_float(stage, prim, "horizontalAperture", pl_tidy_float(height * aspect));
    pl_usdz_set(stage, prim, "float2", "clippingRange",
                pl_usdc_item(stage->file, PL_CRATE_VEC2F, range));
    if (!is_flat) {
        double half_angle = fminf(fmaxf(camera->fov, PL_LEAST_ANGLE) / 2, PL_RIGHT_ANGLE);
        pl_usdz_set_float(stage, prim, "focalLength", pl_tidy_float(height / 2 / tan(half_angle)));
    }
}
