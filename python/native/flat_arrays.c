/* Fills the arrays of a mesh that flat_plan.c has laid out. */
#include "base/math/matrix.h"
#include "flat_mesh.h"
#include "host.h"
#include "scene/shown.h"

#include <stdlib.h>

/* The vertex that one of a draw's own stands for. */
static inline size_t vertex_of(const flat_block *block, const uint32_t *source_indices,
                               size_t drawn) {
    if (!block->kept) {
        return block->first_vertex + source_indices[drawn];
    }
    const uint32_t *found = bsearch(&source_indices[drawn], block->kept, block->vertex_count,
                                    sizeof *block->kept, compare_numbers);
    return block->first_vertex + (size_t)(found - block->kept);
}

static void place_block(const flat_block *block, const plinth_pose *pose, float *out) {
    float mesh_to_world[16];
    plinth_pose_mesh_to_world(pose, block->first_draw, mesh_to_world);
    if (block->first_draw->node->skin) {
        memcpy(mesh_to_world, block->first_draw->mesh_to_world, sizeof mesh_to_world);
    }
    if (!block->kept && pl_is_identity(mesh_to_world)) {
        memcpy(out, block->list->values, block->vertex_count * 3 * sizeof *out);
        return;
    }
    for (size_t i = 0; i < block->vertex_count; i++) {
        pl_vector point =
            pl_vector_at(block->list->values + 3 * (block->kept ? block->kept[i] : i), 0);
        pl_store_vector(pl_transform_point(mesh_to_world, point), out + 3 * i);
    }
}

/* Three floats for each vertex. `room` has as many for each of `most_deformed`. A position that no
 * face uses has no joints, so it stays about where the mesh is at rest. */
FOR_PYTHON void plinth_python_write_vertices(const flat_mesh *mesh, float *room, float *out) {
    for (size_t i = 0; i < mesh->block_count; i++) {
        place_block(&mesh->blocks[i], mesh->pose, out + 3 * mesh->blocks[i].first_vertex);
    }
    for (const flat_draw *at = mesh->draws; at < mesh->draws + mesh->draw_count; at++) {
        if (!pl_is_deformed(at->draw)) {
            continue;
        }
        plinth_deform(at->draw, mesh->pose, PLINTH_POSITION, 0, 3, room);
        for (size_t i = 0; i < at->draw->vertex_count; i++) {
            size_t vertex = vertex_of(&mesh->blocks[at->block], at->draw->part->source_indices, i);
            memcpy(out + 3 * vertex, room + 3 * i, 3 * sizeof *out);
        }
    }
}

/* Three numbers for each face: of vertices, or with `as_drawn` of drawn ones. A mirrored draw's
 * faces are reversed, so that they face the way that they are shown. */
FOR_PYTHON void plinth_python_write_faces(const flat_mesh *mesh, bool as_drawn, int32_t *out) {
    for (const flat_run *run = mesh->runs; run < mesh->runs + mesh->run_count; run++) {
        const plinth_part *part = run->of->draw->part;
        const flat_block block = mesh->blocks[run->of->block];
        const uint32_t *indices = (const uint32_t *)part->buffers->indices + part->first_index +
                                  3 * (size_t)run->first_triangle;
        const size_t corners[3] = {0, 1 + run->of->is_mirrored, 2 - run->of->is_mirrored};
        for (size_t face = 0; face < run->triangle_count; face++, indices += 3) {
            for (size_t i = 0; i < 3; i++) {
                size_t drawn = indices[corners[i]];
                *out++ = (int32_t)(as_drawn ? run->of->first_drawn + drawn
                                            : vertex_of(&block, part->source_indices, drawn));
            }
        }
    }
}

/* For each face, its material's index. */
FOR_PYTHON void plinth_python_write_materials(const flat_mesh *mesh, int32_t *out) {
    for (const flat_run *run = mesh->runs; run < mesh->runs + mesh->run_count; run++) {
        for (size_t face = 0; face < run->triangle_count; face++) {
            *out++ = (int32_t)run->of->draw->material->index;
        }
    }
}

/* For each drawn vertex, the vertex that it stands for. */
FOR_PYTHON void plinth_python_write_owners(const flat_mesh *mesh, int32_t *out) {
    for (const flat_draw *at = mesh->draws; at < mesh->draws + mesh->draw_count; at++) {
        for (size_t i = 0; i < at->draw->vertex_count; i++) {
            *out++ =
                (int32_t)vertex_of(&mesh->blocks[at->block], at->draw->part->source_indices, i);
        }
    }
}

/* `width` floats for each drawn vertex. If no draw has the attribute, it writes nothing and returns
 * false. */
FOR_PYTHON bool plinth_python_write_attribute(const flat_mesh *mesh, plinth_semantic semantic,
                                              uint32_t set, size_t width, float *out) {
    bool has_any = false;
    for (size_t i = 0; i < mesh->draw_count && !has_any; i++) {
        has_any = plinth_find_attribute(mesh->draws[i].draw->buffers, semantic, set) != NULL;
    }
    for (size_t i = 0; has_any && i < mesh->draw_count; i++) {
        const flat_draw *at = &mesh->draws[i];
        plinth_deform(at->draw, mesh->pose, semantic, set, width, out + width * at->first_drawn);
    }
    return has_any;
}
