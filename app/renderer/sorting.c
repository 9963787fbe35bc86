/* Sorts a draw's triangles by the depth of their centres. */
#include "renderer/sorting.h"

#include "inspect/posed.h"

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

/* The z of each vertex, in view space. */
static void find_depths(const plinth_draw *draw, const plinth_pose *pose, const projection *lens,
                        float *depths) {
    posed_reader reader;
    open_posed(&reader, draw, pose);
    for (size_t i = 0; i < draw->vertex_count; i++) {
        pl_vector offset = pl_minus(posed_position(&reader, i), lens->eye);
        depths[i] = (float)(lens->scale * pl_dot(offset, lens->axes[2]));
    }
    close_posed(&reader);
}

void sort_triangles(const plinth_gl_model *model, const plinth_draw *draw, const plinth_pose *pose,
                    const projection *lens) {
    size_t count = draw->index_count / 3;
    if (draw->topology != PLINTH_TRIANGLES || count < 2 || count > MAX_SORTED_TRIANGLES) {
        return;
    }
    const uint32_t *indices = (const uint32_t *)draw->buffers->indices + draw->first_index;
    depth_entry *entries = malloc(count * sizeof *entries);
    uint32_t(*sorted)[3] = malloc(count * sizeof *sorted);
    float *depths = calloc(draw->vertex_count, sizeof *depths);
    if (entries && sorted && depths) {
        find_depths(draw, pose, lens, depths);
        for (size_t i = 0; i < count; i++) {
            float z = 0;
            for (size_t corner = 3 * i; corner < 3 * i + 3; corner++) {
                z += depths[pl_corner_vertex(draw->part, corner)];
            }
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
    free(depths);
}
