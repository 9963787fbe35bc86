/* Works out once all that each draw call needs, so that the scene can go. */
#include "model.h"

#include <limits.h>
#include <math.h>
#include <string.h>

double pl_gl_determinant(const float matrix[16]) {
    const float *x = matrix, *y = matrix + 4, *z = matrix + 8;
    return x[0] * ((double)y[1] * z[2] - (double)y[2] * z[1]) +
           x[1] * ((double)y[2] * z[0] - (double)y[0] * z[2]) +
           x[2] * ((double)y[0] * z[1] - (double)y[1] * z[0]);
}

/* The cofactors are the inverse transpose times the determinant, and exist even for a matrix that
 * flattens. They are scaled to about 1, so that a shader can normalise at any scale. */
void pl_gl_find_normal_matrix(pl_gl_draw *draw) {
    const float *matrix = draw->mesh_to_world;
    double cofactors[9], largest = 0;
    for (size_t column = 0; column < 3; column++) {
        const float *a = matrix + (column + 1) % 3 * 4, *b = matrix + (column + 2) % 3 * 4;
        for (size_t row = 0; row < 3; row++) {
            size_t next = (row + 1) % 3, last = (row + 2) % 3;
            double cofactor = (double)a[next] * b[last] - (double)a[last] * b[next];
            cofactors[column * 3 + row] = cofactor;
            largest = fmax(largest, fabs(cofactor));
        }
    }
    draw->mirrored = pl_gl_determinant(matrix) < 0;
    double scale = largest > 0 ? (draw->mirrored ? -1 : 1) / largest : 0;
    for (size_t i = 0; i < 9; i++) {
        draw->normal_to_world[i] = (float)(cofactors[i] * scale);
    }
}

static bool record_lods(pl_gl_upload *upload, const plinth_part *part, pl_gl_draw *draw) {
    pl_gl_level *lods = PL_GL_NEW(upload, pl_gl_level, part->lod_count);
    if (!lods) {
        return false;
    }
    for (size_t i = 0; i < part->lod_count; i++) {
        lods[i] = (pl_gl_level){part->lods[i]->first_index * draw->buffers->index_size,
                                (GLsizei)part->lods[i]->index_count};
    }
    draw->lods = lods;
    draw->lod_count = part->lod_count;
    return true;
}

bool pl_gl_record_draws(pl_gl_upload *upload, const plinth_scene *scene, pl_gl_model *model) {
    static const GLenum modes[] = {
        [PLINTH_TRIANGLES] = GL_TRIANGLES, [PLINTH_LINES] = GL_LINES, [PLINTH_POINTS] = GL_POINTS};
    model->draws = PL_GL_NEW(upload, pl_gl_draw, scene->draw_count);
    if (!model->draws) {
        return false;
    }
    for (size_t i = 0; i < scene->draw_count; i++) {
        const plinth_draw *source = scene->draws[i];
        const pl_gl_buffers *buffers =
            (const pl_gl_buffers *)model->base.buffers[source->buffers->index];
        uint32_t count = buffers->index_type ? source->index_count : source->vertex_count;
        if (count > INT_MAX || source->base_vertex > INT_MAX) {
            return pl_gl_fail(upload, PLINTH_ERROR_LIMIT,
                              "a draw is past OpenGL's limit of 2147483647 indices or vertices; "
                              "split the model");
        }
        pl_gl_draw *draw = &model->draws[i];
        draw->buffers = buffers;
        draw->material = (const pl_gl_material *)model->base.materials[source->material->index];
        draw->mode = modes[source->topology];
        draw->whole = (pl_gl_level){source->first_index * buffers->index_size, (GLsizei)count};
        draw->base_vertex = (GLint)source->base_vertex;
        memcpy(draw->mesh_to_world, source->mesh_to_world, sizeof draw->mesh_to_world);
        pl_gl_find_normal_matrix(draw);
        if (source->part->lod_count > 0 && !record_lods(upload, source->part, draw)) {
            return false;
        }
    }
    model->base.draw_count = scene->draw_count;
    return true;
}
