/* Runs the steps of compression in order. */
#include "write/cook/cook.h"

#include "write/cook/meshopt.h"

pl_cooking *pl_cook(pl_load *load, const plinth_scene *scene, const plinth_write_options *options) {
    pl_cooking *cooking =
        pl_meshopt_can_compress(load) ? pl_scratch_record(load, 1, sizeof *cooking) : NULL;
    if (!cooking) {
        return NULL;
    }
    *cooking = (pl_cooking){.load = load,
                            .scene = scene,
                            .options = options,
                            .bounds = pl_error_bounds_of(scene, options)};
    bool is_cooked = pl_plan_grids(load, scene, &cooking->bounds, &cooking->grids) &&
                     pl_cook_parts(cooking) && pl_cook_tracks(cooking);
    pl_release(load, cooking->grids.shared);
    return is_cooked ? cooking : NULL;
}
