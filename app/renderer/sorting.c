#include "renderer/sorting.h"

#include <epoxy/gl.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_SORTED_TRIANGLES = 250000
};

typedef struct depth_entry {
    float z; /* in view space, so the lowest is the farthest */
    uint32_t index;
} depth_entry;

static int compare_entries(const void *first, const void *second) {
    const depth_entry *a = first;
    const depth_entry *b = second;
    int order = (a->z > b->z) - (a->z < b->z);
    return order ? order : (a->index > b->index) - (a->index < b->index);
}

/* Three times the z of a triangle's centre, less what all triangles of the draw share. */
static float triangle_z(const plinth_draw *draw, const uint32_t corners[3], const float *to_view) {
    const plinth_buffers *buffers = draw->buffers;
    const char *positions = (const char *)buffers->vertices +
                            plinth_find_attribute(buffers, PLINTH_POSITION, 0)->offset;
    float z = 0;
    for (size_t i = 0; i < 3; i++) {
        size_t vertex = (size_t)draw->base_vertex + corners[i];
        float point[3];
        memcpy(point, positions + vertex * buffers->vertex_stride, sizeof point);
        z += to_view[2] * point[0] + to_view[6] * point[1] + to_view[10] * point[2];
    }
    return z;
}

void sort_triangles(const plinth_gl_model *model, const plinth_draw *draw,
                    const placement *placed) {
    size_t count = draw->index_count / 3;
    if (draw->topology != PLINTH_TRIANGLES || count < 2 || count > MAX_SORTED_TRIANGLES) {
        return;
    }
    const uint32_t *indices = (const uint32_t *)draw->buffers->indices + draw->first_index;
    depth_entry *entries = malloc(count * sizeof *entries);
    uint32_t(*sorted)[3] = malloc(count * sizeof *sorted);
    if (entries && sorted) {
        for (size_t i = 0; i < count; i++) {
            float z = triangle_z(draw, indices + 3 * i, placed->mesh_to_view);
            entries[i] = (depth_entry){z, (uint32_t)i};
        }
        qsort(entries, count, sizeof *entries, compare_entries);
        for (size_t i = 0; i < count; i++) {
            memcpy(sorted[i], indices + 3 * (size_t)entries[i].index, sizeof *sorted);
        }
        glBindBuffer(GL_COPY_WRITE_BUFFER, model->buffers[draw->buffers->index]->index_buffer);
        glBufferSubData(GL_COPY_WRITE_BUFFER, (GLintptr)(draw->first_index * sizeof *indices),
                        (GLsizeiptr)(count * sizeof *sorted), sorted);
    }
    free(entries);
    free(sorted);
}
