/* The planner's functions that take a record by value or its size, which a script can't pass. */
#include "gpu/plan/planner.h"
#include "host.h"

#include <wgsl/shader_texts.h>

FOR_HOST(createPlanner)
pl_gpu_planner *create_planner(uint32_t max_texture_size, plinth_error *error) {
    const pl_gpu_device device = {
        .texts = {{surface_vert, surface_frag}, {screen_vert, screen_frag}},
        .max_texture_size = max_texture_size};
    return pl_gpu_create_planner("plinth", (pl_gpu_allocator){0}, &device, error);
}

FOR_HOST(prepareModel)
pl_gpu_model *prepare_model(pl_gpu_planner *planner, const plinth_scene *scene,
                            const uint32_t *loaded_slots) {
    return pl_gpu_prepare_model(planner, scene, &(pl_gpu_uploaded){.loaded_slots = loaded_slots});
}

FOR_HOST(placeCamera)
bool place_camera(pl_gpu_model *model, plinth_view *view, const plinth_framing *framing) {
    return pl_gpu_place_camera(model, view, sizeof *view, framing, sizeof *framing);
}

FOR_HOST(planPicture)
const pl_gpu_plan *plan_picture(pl_gpu_planner *planner, pl_gpu_model *model,
                                const plinth_view *view, const pl_gpu_output *output) {
    return pl_gpu_plan_picture(planner, model, view, sizeof *view, *output);
}
