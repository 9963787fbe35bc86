/* A picture is two passes over the draws: what is solid, with one call for all the copies of a
 * part, and then what is blended, from back to front. */
#include "renderer/renderer.h"

#include "base/math/matrix.h"
#include "renderer/lighting.h"
#include "renderer/material.h"
#include "renderer/motion.h"
#include "renderer/queue.h"
#include "renderer/sorting.h"
#include "renderer/target.h"
#include "support/report.h"

#include <stdlib.h>
#include <string.h>

struct renderer {
    render_get_proc_fn *get_proc;
    shader_program *programs;
    render_target target;
    bool has_clip_control;
    GLuint instance_buffer;
    render_counts counts;
};

struct render_model {
    const plinth_scene *scene;
    const plinth_gl_model *uploaded;
    bool has_lines_or_points;
    draw_queue queue;
    light_meter meter;
};

typedef enum render_pass {
    PASS_SOLID,
    PASS_BLENDED
} render_pass;

/* A picture in the making. */
typedef struct frame {
    renderer *owner;
    render_model *model;
    const render_view *view;
    program_key shared_key;
    projection lens;
    lighting lights; /* of the scene; none unless it uses them */
    render_pass pass;
    const shader_program *program;   /* in use */
    const plinth_material *material; /* in use */
} frame;

static void *allocate(size_t count, size_t size) {
    void *memory = calloc(count, size);
    if (!memory) {
        report_error("plinth", "out of memory");
    }
    return memory;
}

renderer *renderer_create(render_get_proc_fn *get_proc) {
    renderer *self = allocate(1, sizeof *self);
    if (self) {
        self->get_proc = get_proc;
        self->has_clip_control = epoxy_has_gl_extension("GL_ARB_clip_control");
        glGenBuffers(1, &self->instance_buffer);
    }
    return self;
}

void renderer_free(renderer *self) {
    if (self) {
        free_programs(self->programs);
        glDeleteBuffers(1, &self->instance_buffer);
        target_free(&self->target);
        free(self);
    }
}

uint64_t renderer_formats(const renderer *self) {
    return plinth_gl_device_formats(&(plinth_gl_options){.get_proc_address = self->get_proc});
}

/* ---- Models -------------------------------------------------------------------------------- */

/* False if memory ran out. */
static bool meter(render_model *model) {
    bool needs_pose = model->scene->light_count > 0 && pl_can_move(model->scene);
    plinth_pose *rest = needs_pose ? plinth_pose_create(model->scene) : NULL;
    if (needs_pose && !rest) {
        return false;
    }
    meter_lights(&model->meter, model->scene, rest);
    plinth_pose_free(rest);
    return true;
}

render_model *renderer_upload(renderer *self, const plinth_scene *scene) {
    render_model *model = allocate(1, sizeof *model);
    if (!model) {
        return NULL;
    }
    model->scene = scene;
    for (size_t i = 0; i < pl_count_all_draws(scene); i++) {
        model->has_lines_or_points |= scene->draws[i]->topology != PLINTH_TRIANGLES;
    }
    plinth_gl_options options = {.get_proc_address = self->get_proc,
                                 .unit_count = count_units(scene)};
    plinth_error error;
    model->uploaded = plinth_gl_upload(scene, &options, &error);
    if (!model->uploaded) {
        report_error("plinth", "%s", error.cause);
    }
    bool has_memory = queue_init(&model->queue, scene) && meter(model);
    if (!has_memory) {
        report_error("plinth", "out of memory");
    }
    if (!model->uploaded || !has_memory) {
        render_model_free(model);
        return NULL;
    }
    return model;
}

void render_model_free(render_model *model) {
    if (model) {
        plinth_gl_free(model->uploaded);
        queue_free(&model->queue);
        free(model);
    }
}

bool render_model_has_lights(const render_model *model) {
    return model->meter.at_rest.exposure > 0;
}

void render_model_report_textures(const render_model *model) {
    for (size_t i = 0; i < model->uploaded->texture_count; i++) {
        const plinth_gl_texture *texture = model->uploaded->textures[i];
        if (texture->problem) {
            report_new_warning(model->scene->images[texture->image_index]->path,
                               "unsuitable-texture", 1, "%s", texture->problem);
        }
    }
}

/* ---- One draw ------------------------------------------------------------------------------ */

static void set_enabled(GLenum capability, bool enabled) {
    if (enabled) {
        glEnable(capability);
    } else {
        glDisable(capability);
    }
}

static bool has_bright_background(const render_view *view) {
    return view->background[0] + 3 * view->background[1] + view->background[2] > 5 * 140;
}

/* The target holds its top row first, so y is negated, which also turns front faces clockwise.
 * Without clip control, OpenGL clips depth at -1 and not at 0, so it is stretched to suit. */
static void use_projection(const frame *now) {
    float matrix[16];
    memcpy(matrix, now->lens.view_to_clip, sizeof matrix);
    for (size_t i = 1; i < 16; i += 4) {
        matrix[i] = -matrix[i];
    }
    for (size_t i = 2; i < 16 && !now->owner->has_clip_control; i += 4) {
        matrix[i] = 2 * matrix[i] - matrix[i + 1];
    }
    glUniformMatrix4fv(uniform(now->program, "view_to_clip"), 1, GL_FALSE, matrix);
}

static void use_program(const frame *now) {
    const shader_program *program = now->program;
    glUseProgram(program->name);
    use_projection(now);
    if (program->key.features & HAS_SCENE_LIGHTS) {
        use_lights(program, &now->lights, now->view->pose, &now->lens);
    }
    float view_to_world[9];
    for (size_t i = 0; i < 3; i++) {
        pl_store_vector(now->lens.axes[i], view_to_world + 3 * i);
    }
    glUniformMatrix3fv(uniform(program, "view_to_world"), 1, GL_FALSE, view_to_world);
    float key_light[4] = {-1, 2, 2, 0};
    if (now->view->has_point_light) {
        point_to_view(&now->lens, now->view->point_light, key_light);
        key_light[3] = 1;
    }
    glUniform4fv(uniform(program, "key_light"), 1, key_light);
    glUniform1f(uniform(program, "line_color"), has_bright_background(now->view) ? 0.01F : 0.8F);
}

/* The fully opaque texels of a blended material go in the solid pass too, so that they hide what
 * lies behind them however the draws are sorted. */
static float alpha_cutoff(const frame *now) {
    const float step = 0.5F / 255;
    if (now->material->alpha_mode != PLINTH_ALPHA_BLEND) {
        return now->material->alpha_cutoff;
    }
    bool solid_only = now->pass == PASS_SOLID && now->program->key.features & BLENDS;
    return solid_only ? 1 - step : step;
}

static bool use_shading(frame *now, program_key key, const plinth_material *material) {
    const shader_program *program = find_program(&now->owner->programs, key, now->model->uploaded);
    if (!program) {
        return false;
    }
    if (program != now->program) {
        now->program = program;
        now->material = NULL;
        use_program(now);
    }
    if (material != now->material) {
        now->material = material;
        use_material(program, now->model->uploaded, material);
        glUniform1f(uniform(program, "alpha_cutoff"), alpha_cutoff(now));
        set_enabled(GL_CULL_FACE, !material->double_sided && key.shading != SHADING_WIREFRAME);
    }
    return true;
}

static const plinth_material *material_of(const frame *now, const plinth_draw *draw) {
    return pl_material_in_pose(draw, now->view->pose);
}

static program_key key_of(const frame *now, const plinth_draw *draw) {
    return choose_program(now->model->uploaded, draw, material_of(now, draw), now->shared_key);
}

static const plinth_draw *queued_draw(const frame *now, size_t place) {
    return now->model->scene->draws[now->model->queue.entries[place].draw];
}

/* Draws `count` of the queue's entries as instances of the first. */
static bool issue_draw(frame *now, size_t first, size_t count) {
    const queue_entry *entry = &now->model->queue.entries[first];
    const plinth_draw *draw = queued_draw(now, first);
    if (!use_shading(now, key_of(now, draw), material_of(now, draw))) {
        return false;
    }
    if (now->pass == PASS_BLENDED) {
        sort_triangles(now->model->uploaded, draw, now->view->pose, &now->lens);
    }
    /* plinth-gl allows for mirroring in the pose that it is given, or else in the scene's matrix.
     * Rigid draws are quicker without the pose, as the queue has placed them already. */
    bool needs_pose = pl_is_deformed(draw) || entry->draw >= now->model->scene->draw_count;
    const plinth_pose *pose = needs_pose ? now->view->pose : NULL;
    bool keeps_front = pose || entry->is_mirrored == (pl_determinant(draw->mesh_to_world) < 0);
    glFrontFace(keeps_front ? GL_CW : GL_CCW);
    plinth_gl_draw_with(now->model->uploaded,
                        &(plinth_gl_draw_options){.uniforms = now->program->uniforms,
                                                  .pose = pose,
                                                  .first_draw = entry->draw,
                                                  .draw_count = 1,
                                                  .first_instance = first,
                                                  .instance_count = count,
                                                  .instances = now->owner->instance_buffer,
                                                  .geometry_only = true});
    now->owner->counts.calls++;
    return true;
}

/* ---- Passes -------------------------------------------------------------------------------- */

static bool is_blended(const frame *now, const plinth_draw *draw) {
    return material_of(now, draw)->alpha_mode == PLINTH_ALPHA_BLEND &&
           key_of(now, draw).features & BLENDS;
}

static void send_placements(const frame *now) {
    const draw_queue *queue = &now->model->queue;
    glBindBuffer(GL_COPY_WRITE_BUFFER, now->owner->instance_buffer);
    glBufferData(GL_COPY_WRITE_BUFFER, (GLsizeiptr)(queue->count * sizeof *queue->placements),
                 queue->placements, GL_STREAM_DRAW);
}

static bool draw_solid(frame *now) {
    draw_queue *queue = &now->model->queue;
    queue_sort_by_group(queue);
    send_placements(now);
    bool drawn = true;
    for (size_t first = 0, count; first < queue->count && drawn; first += count) {
        const plinth_draw *draw = queued_draw(now, first);
        count = queue_run_length(queue, first);
        if (!is_blended(now, draw) || material_of(now, draw)->opacity == 1) {
            drawn = issue_draw(now, first, count);
        }
    }
    return drawn;
}

static bool draw_blended(frame *now) {
    draw_queue *queue = &now->model->queue;
    size_t count = 0;
    for (size_t i = 0; i < queue->count; i++) {
        if (is_blended(now, queued_draw(now, i))) {
            queue->entries[count++] = queue->entries[i];
        }
    }
    queue->count = count;
    queue_sort_back_to_front(queue);
    send_placements(now);

    now->pass = PASS_BLENDED;
    now->material = NULL;
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    glDepthMask(GL_FALSE);
    bool drawn = true;
    for (size_t i = 0; i < count && drawn; i++) {
        drawn = issue_draw(now, i, 1);
    }
    glDepthMask(GL_TRUE);
    glDisable(GL_BLEND);
    return drawn;
}

static void begin_model(const frame *now) {
    if (now->owner->has_clip_control) { /* otherwise depth works the same, but more coarsely */
        glClipControl(GL_LOWER_LEFT, GL_ZERO_TO_ONE);
    }
    glDisable(GL_BLEND);
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_GEQUAL);
    glPolygonMode(GL_FRONT_AND_BACK, now->view->shading == SHADING_WIREFRAME ? GL_LINE : GL_FILL);
    glPointSize(now->lens.point_size);
    /* Faces give way to the lines and points that lie on them. */
    set_enabled(GL_POLYGON_OFFSET_FILL, now->model->has_lines_or_points);
    glPolygonOffset(-1, -4);
}

static void end_model(const frame *now) {
    if (now->owner->has_clip_control) {
        glClipControl(GL_LOWER_LEFT, GL_NEGATIVE_ONE_TO_ONE);
    }
    glDisable(GL_DEPTH_TEST);
    glDisable(GL_CULL_FACE);
    glDisable(GL_POLYGON_OFFSET_FILL);
    glPolygonMode(GL_FRONT_AND_BACK, GL_FILL);
    glFrontFace(GL_CCW);
    glUseProgram(0);
    plinth_gl_unbind(now->model->uploaded);
}

static program_key key_of_picture(const render_model *model, const render_view *view) {
    program_key key = {.shading = view->shading};
    key.features |= view->camera.height > 0 ? IS_ORTHOGRAPHIC : 0;
    bool is_lit = view->shading == SHADING_LIT || view->shading == SHADING_PHONG;
    bool leaves_studio = view->lights == LIGHTS_NONE ||
                         (view->lights == LIGHTS_SCENE && render_model_has_lights(model));
    if (is_lit && leaves_studio && !view->has_point_light) {
        key.features |= HAS_SCENE_LIGHTS;
    }
    return key;
}

static bool draw_model(renderer *self, render_model *model, const render_view *view) {
    frame now = {.owner = self, .model = model, .view = view, .pass = PASS_SOLID};
    if (view->pose) {
        queue_pose(&model->queue, view->pose);
    }
    now.lens = project(view, &model->queue.bounds);
    now.shared_key = key_of_picture(model, view);
    if (now.shared_key.features & HAS_SCENE_LIGHTS && view->lights != LIGHTS_NONE) {
        now.lights = lights_in_pose(&model->meter, view->pose);
    }
    queue_fill(&model->queue, view->pose, &now.lens);
    self->counts.culled = model->queue.culled;
    begin_model(&now);
    bool drawn = draw_solid(&now) && draw_blended(&now);
    end_model(&now);
    return drawn;
}

bool renderer_draw(renderer *self, render_model *model, const render_view *view) {
    self->counts = (render_counts){0};
    bool holds_light = view->shading != SHADING_NORMALS && view->shading != SHADING_UV;
    if (!target_begin(&self->target, view->width, view->height, view->background, holds_light)) {
        return false;
    }
    render_view framed = *view;
    if (model && view->closes_in) {
        framed.camera = close_in(view, model->scene);
    }
    bool drawn = !model || draw_model(self, model, &framed);
    target_end(&self->target);
    GLenum error = glGetError();
    if (error != GL_NO_ERROR) {
        report_error("plinth", "drawing failed with OpenGL error 0x%04x", error);
    }
    return drawn && error == GL_NO_ERROR;
}

render_counts renderer_counts(const renderer *self) {
    return self->counts;
}

void renderer_present(renderer *self) {
    target_present(&self->target);
}

uint8_t *renderer_read_pixels(renderer *self) {
    return target_read(&self->target);
}
