/* The draw functions that take arguments in place of options. */
#include <plinth/gl.h>

#define ONE_DRAW .first_draw = draw, .draw_count = 1
#define INSTANCES .instances = matrices, .first_instance = first, .instance_count = count

/* With no buffer and a count of 0, the options would ask for a draw that is not instanced. */
static void draw_instances(const plinth_gl_model *model, const plinth_gl_draw_options *options) {
    if (options->instance_count > 0) {
        plinth_gl_draw_with(model, options);
    }
}

void plinth_gl_draw(const plinth_gl_model *model) {
    plinth_gl_draw_with(model, NULL);
}

void plinth_gl_draw_one(const plinth_gl_model *model, size_t draw) {
    plinth_gl_draw_with(model, &(plinth_gl_draw_options){ONE_DRAW});
}

void plinth_gl_draw_instanced(const plinth_gl_model *model, uint32_t matrices, size_t first,
                              size_t count) {
    draw_instances(model, &(plinth_gl_draw_options){INSTANCES});
}

void plinth_gl_draw_one_instanced(const plinth_gl_model *model, size_t draw, uint32_t matrices,
                                  size_t first, size_t count) {
    draw_instances(model, &(plinth_gl_draw_options){ONE_DRAW, INSTANCES});
}

void plinth_gl_draw_lod(const plinth_gl_model *model, size_t draw, size_t level) {
    plinth_gl_draw_with(model, &(plinth_gl_draw_options){ONE_DRAW, .level = level});
}

void plinth_gl_draw_lod_instanced(const plinth_gl_model *model, size_t draw, size_t level,
                                  uint32_t matrices, size_t first, size_t count) {
    draw_instances(model, &(plinth_gl_draw_options){ONE_DRAW, .level = level, INSTANCES});
}

void plinth_gl_draw_posed(const plinth_gl_model *model, const plinth_pose *pose) {
    plinth_gl_draw_with(model, &(plinth_gl_draw_options){.pose = pose});
}

void plinth_gl_draw_one_posed(const plinth_gl_model *model, size_t draw, const plinth_pose *pose) {
    plinth_gl_draw_with(model, &(plinth_gl_draw_options){ONE_DRAW, .pose = pose});
}

void plinth_gl_draw_geometry(const plinth_gl_model *model, size_t draw) {
    plinth_gl_draw_with(model, &(plinth_gl_draw_options){ONE_DRAW, .geometry_only = true});
}

void plinth_gl_draw_geometry_instanced(const plinth_gl_model *model, size_t draw, uint32_t matrices,
                                       size_t first, size_t count) {
    draw_instances(model, &(plinth_gl_draw_options){ONE_DRAW, .geometry_only = true, INSTANCES});
}

void plinth_gl_draw_geometry_posed(const plinth_gl_model *model, size_t draw,
                                   const plinth_pose *pose) {
    plinth_gl_draw_with(model,
                        &(plinth_gl_draw_options){ONE_DRAW, .pose = pose, .geometry_only = true});
}

void plinth_gl_draw_geometry_posed_instanced(const plinth_gl_model *model, size_t draw,
                                             const plinth_pose *pose, uint32_t matrices,
                                             size_t first, size_t count) {
    draw_instances(
        model, &(plinth_gl_draw_options){ONE_DRAW, .pose = pose, .geometry_only = true, INSTANCES});
}
