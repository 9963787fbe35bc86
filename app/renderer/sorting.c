/* Sorts a draw's triangles by the depth of their centres. */
#include "renderer/sorting.h"

#include "base/math/matrix.h"
#include "inspect/posed.h"
#include "renderer/motion.h"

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

/* The z of each vertex, less what they all share. */
static void find_depths(const plinth_draw *draw, const plinth_pose *pose, const float *to_view,
                        float *depths) {
    posed_reader reader = {.positions = read_attribute(draw->part, PLINTH_POSITION)};
    bool deforms = is_deformed(draw);
    if (deforms) { /* to where `to_view` takes over: the world if it is skinned, or else the mesh */
        reader = read_posed(pose, draw);
        pl_set_identity(reader.mesh_to_world);
    }
    for (size_t i = 0; i < draw->vertex_count; i++) {
        pl_vector p = deforms ? posed_position(&reader, i) : attribute_at(&reader.positions, i);
        depths[i] = (float)(to_view[2] * p.x + to_view[6] * p.y + to_view[10] * p.z);
    }
}

void sort_triangles(const plinth_gl_model *model, const plinth_draw *draw, const plinth_pose *pose,
                    const placement *placed) {
    size_t count = draw->index_count / 3;
    if (draw->topology != PLINTH_TRIANGLES || count < 2 || count > MAX_SORTED_TRIANGLES) {
        return;
    }
    const uint32_t *indices = (const uint32_t *)draw->buffers->indices + draw->first_index;
    depth_entry *entries = malloc(count * sizeof *entries);
    uint32_t(*sorted)[3] = malloc(count * sizeof *sorted);
    float *depths = malloc(draw->vertex_count * sizeof *depths);
    if (entries && sorted && depths) {
        find_depths(draw, pose, placed->mesh_to_view, depths);
        for (size_t i = 0; i < count; i++) {
            const uint32_t *corners = indices + 3 * i;
            float z = depths[corners[0]] + depths[corners[1]] + depths[corners[2]];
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
