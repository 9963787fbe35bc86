/* A picture is two passes over the draws: what is solid, in the scene's order, and then what is
 * blended, from back to front. */
#include "renderer/renderer.h"

#include "renderer/material.h"
#include "renderer/sorting.h"
#include "renderer/target.h"
#include "support/report.h"

#include <math.h>
#include <stdlib.h>

struct renderer {
    render_get_proc_fn *get_proc;
    shader_program *programs;
    render_target target;
    bool has_clip_control;
};

struct render_model {
    const plinth_scene *scene;
    const plinth_gl_model *uploaded;
    bool has_lines_or_points;
    depth_entry *blended; /* room to sort every draw */
};

typedef enum render_pass {
    PASS_SOLID,
    PASS_BLENDED
} render_pass;

/* A picture in the making. */
typedef struct frame {
    renderer *owner;
    const render_model *model;
    const render_view *view;
    projection lens;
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
    }
    return self;
}

void renderer_free(renderer *self) {
    if (self) {
        free_programs(self->programs);
        target_free(&self->target);
        free(self);
    }
}

/* ---- Models -------------------------------------------------------------------------------- */

render_model *renderer_upload(renderer *self, const plinth_scene *scene) {
    render_model *model = allocate(1, sizeof *model);
    if (!model) {
        return NULL;
    }
    model->scene = scene;
    for (size_t i = 0; i < scene->draw_count; i++) {
        model->has_lines_or_points |= scene->draws[i]->topology != PLINTH_TRIANGLES;
    }
    plinth_gl_options options = {.get_proc_address = self->get_proc, .unit_count = MAP_COUNT};
    plinth_error error;
    model->uploaded = plinth_gl_upload(scene, &options, &error);
    if (!model->uploaded) {
        report_error("plinth", "%s", error.cause);
    }
    model->blended = allocate(scene->draw_count + 1, sizeof *model->blended); /* never 0 */
    if (!model->uploaded || !model->blended) {
        render_model_free(model);
        return NULL;
    }
    return model;
}

void render_model_free(render_model *model) {
    if (model) {
        plinth_gl_free(model->uploaded);
        free(model->blended);
        free(model);
    }
}

bool render_model_needs_decompressing(const render_model *model) {
    for (size_t i = 0; i < model->uploaded->texture_count; i++) {
        const plinth_gl_texture *texture = model->uploaded->textures[i];
        if (texture->content == PLINTH_GL_UNSUITABLE &&
            model->scene->images[texture->image_index]->block_width > 1) {
            return true;
        }
    }
    return false;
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

static void use_program(const frame *now) {
    const shader_program *program = now->program;
    glUseProgram(program->name);
    glUniformMatrix4fv(uniform(program, "view_to_clip"), 1, GL_FALSE, now->lens.view_to_clip);
    float view_to_world[9];
    for (size_t i = 0; i < 9; i++) {
        view_to_world[i] = (float)now->lens.axes[i / 3][i % 3];
    }
    glUniformMatrix3fv(uniform(program, "view_to_world"), 1, GL_FALSE, view_to_world);
    float key_light[4] = {-1, 2, 2, 0};
    if (now->view->has_point_light) {
        point_to_view(&now->lens, now->view->point_light, key_light);
        key_light[3] = 1;
    }
    glUniform4fv(uniform(program, "key_light"), 1, key_light);
    glUniform1f(uniform(program, "ink"), has_bright_background(now->view) ? 0.01F : 0.8F);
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
    const shader_program *program = find_program(&now->owner->programs, key);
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

static program_key key_of(const frame *now, const plinth_draw *draw) {
    return choose_program(now->model->uploaded, draw, now->view->shading);
}

static bool issue_draw(frame *now, size_t index) {
    const plinth_draw *draw = now->model->scene->draws[index];
    if (!use_shading(now, key_of(now, draw), draw->material)) {
        return false;
    }
    placement placed = place_in_view(&now->lens, draw->mesh_to_world);
    glUniformMatrix4fv(now->program->mesh_to_view, 1, GL_FALSE, placed.mesh_to_view);
    glUniformMatrix3fv(now->program->normal_to_view, 1, GL_FALSE, placed.normal_to_view);
    if (now->pass == PASS_BLENDED) {
        sort_triangles(now->model->uploaded, draw, &placed);
    }
    plinth_gl_draw_geometry(now->model->uploaded, index);
    return true;
}

/* ---- Passes -------------------------------------------------------------------------------- */

static bool is_blended(const frame *now, const plinth_draw *draw) {
    return draw->material->alpha_mode == PLINTH_ALPHA_BLEND && key_of(now, draw).features & BLENDS;
}

static bool draw_solid(frame *now) {
    const plinth_scene *scene = now->model->scene;
    bool drawn = true;
    for (size_t i = 0; i < scene->draw_count && drawn; i++) {
        if (!is_blended(now, scene->draws[i]) || scene->draws[i]->material->opacity == 1) {
            drawn = issue_draw(now, i);
        }
    }
    return drawn;
}

static float centre_z(const projection *lens, const plinth_bounds *bounds) {
    float low[3];
    float high[3];
    point_to_view(lens, bounds->min, low);
    point_to_view(lens, bounds->max, high);
    return (low[2] + high[2]) / 2;
}

static bool draw_blended(frame *now) {
    const plinth_scene *scene = now->model->scene;
    depth_entry *order = now->model->blended;
    size_t count = 0;
    for (uint32_t i = 0; i < scene->draw_count; i++) {
        if (is_blended(now, scene->draws[i])) {
            order[count++] = (depth_entry){centre_z(&now->lens, &scene->draws[i]->bounds), i};
        }
    }
    sort_back_to_front(order, count);

    now->pass = PASS_BLENDED;
    now->material = NULL;
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    glDepthMask(GL_FALSE);
    bool drawn = true;
    for (size_t i = 0; i < count && drawn; i++) {
        drawn = issue_draw(now, order[i].index);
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
    glPointSize(fmaxf(3, (float)now->view->height / 256));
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
    glUseProgram(0);
    plinth_gl_unbind(now->model->uploaded);
}

static bool draw_model(renderer *self, const render_model *model, const render_view *view) {
    frame now = {.owner = self, .model = model, .view = view, .pass = PASS_SOLID};
    now.lens = project(view, &model->scene->bounds);
    begin_model(&now);
    bool drawn = draw_solid(&now) && draw_blended(&now);
    end_model(&now);
    return drawn;
}

bool renderer_draw(renderer *self, const render_model *model, const render_view *view) {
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

void renderer_present(renderer *self) {
    target_present(&self->target);
}

uint8_t *renderer_read_pixels(renderer *self) {
    return target_read(&self->target);
}
