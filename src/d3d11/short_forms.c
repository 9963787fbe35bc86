/* The draw functions that take arguments in place of options. */
#include "upload.h"

#define ONE_DRAW .first_draw = draw, .draw_count = 1
#define INSTANCES .instances = matrices, .first_instance = first, .instance_count = count

/* With no buffer and a count of 0, the options would ask for a draw that is not instanced. */
static plinth_d3d11_result draw_instances(ID3D11DeviceContext *context,
                                          const plinth_d3d11_layouts *layouts,
                                          const plinth_d3d11_draw_options *options) {
    return options->instance_count > 0 ? plinth_d3d11_draw_with(context, layouts, options) : S_OK;
}

plinth_d3d11_result plinth_d3d11_draw(ID3D11DeviceContext *context,
                                      const plinth_d3d11_layouts *layouts) {
    return plinth_d3d11_draw_with(context, layouts, NULL);
}

plinth_d3d11_result plinth_d3d11_draw_one(ID3D11DeviceContext *context,
                                          const plinth_d3d11_layouts *layouts, size_t draw) {
    return plinth_d3d11_draw_with(context, layouts, &(plinth_d3d11_draw_options){ONE_DRAW});
}

plinth_d3d11_result plinth_d3d11_draw_instanced(ID3D11DeviceContext *context,
                                                const plinth_d3d11_layouts *layouts,
                                                ID3D11Buffer *matrices, size_t first,
                                                size_t count) {
    return draw_instances(context, layouts, &(plinth_d3d11_draw_options){INSTANCES});
}

plinth_d3d11_result plinth_d3d11_draw_one_instanced(ID3D11DeviceContext *context,
                                                    const plinth_d3d11_layouts *layouts,
                                                    size_t draw, ID3D11Buffer *matrices,
                                                    size_t first, size_t count) {
    return draw_instances(context, layouts, &(plinth_d3d11_draw_options){ONE_DRAW, INSTANCES});
}

plinth_d3d11_result plinth_d3d11_draw_lod(ID3D11DeviceContext *context,
                                          const plinth_d3d11_layouts *layouts, size_t draw,
                                          size_t level) {
    return plinth_d3d11_draw_with(context, layouts,
                                  &(plinth_d3d11_draw_options){ONE_DRAW, .level = level});
}

plinth_d3d11_result plinth_d3d11_draw_lod_instanced(ID3D11DeviceContext *context,
                                                    const plinth_d3d11_layouts *layouts,
                                                    size_t draw, size_t level,
                                                    ID3D11Buffer *matrices, size_t first,
                                                    size_t count) {
    return draw_instances(context, layouts,
                          &(plinth_d3d11_draw_options){ONE_DRAW, .level = level, INSTANCES});
}

plinth_d3d11_result plinth_d3d11_draw_posed(ID3D11DeviceContext *context,
                                            const plinth_d3d11_layouts *layouts,
                                            const plinth_pose *pose) {
    return plinth_d3d11_draw_with(context, layouts, &(plinth_d3d11_draw_options){.pose = pose});
}

plinth_d3d11_result plinth_d3d11_draw_one_posed(ID3D11DeviceContext *context,
                                                const plinth_d3d11_layouts *layouts, size_t draw,
                                                const plinth_pose *pose) {
    return plinth_d3d11_draw_with(context, layouts,
                                  &(plinth_d3d11_draw_options){ONE_DRAW, .pose = pose});
}

plinth_d3d11_result plinth_d3d11_draw_geometry(ID3D11DeviceContext *context,
                                               const plinth_d3d11_layouts *layouts, size_t draw) {
    return plinth_d3d11_draw_with(context, layouts,
                                  &(plinth_d3d11_draw_options){ONE_DRAW, .geometry_only = true});
}

plinth_d3d11_result plinth_d3d11_draw_geometry_instanced(ID3D11DeviceContext *context,
                                                         const plinth_d3d11_layouts *layouts,
                                                         size_t draw, ID3D11Buffer *matrices,
                                                         size_t first, size_t count) {
    return draw_instances(context, layouts,
                          &(plinth_d3d11_draw_options){ONE_DRAW, .geometry_only = true, INSTANCES});
}

plinth_d3d11_result plinth_d3d11_draw_geometry_posed(ID3D11DeviceContext *context,
                                                     const plinth_d3d11_layouts *layouts,
                                                     size_t draw, const plinth_pose *pose) {
    return plinth_d3d11_draw_with(
        context, layouts,
        &(plinth_d3d11_draw_options){ONE_DRAW, .pose = pose, .geometry_only = true});
}

plinth_d3d11_result plinth_d3d11_draw_geometry_posed_instanced(ID3D11DeviceContext *context,
                                                               const plinth_d3d11_layouts *layouts,
                                                               size_t draw, const plinth_pose *pose,
                                                               ID3D11Buffer *matrices, size_t first,
                                                               size_t count) {
    return draw_instances(
        context, layouts,
        &(plinth_d3d11_draw_options){ONE_DRAW, .pose = pose, .geometry_only = true, INSTANCES});
}
