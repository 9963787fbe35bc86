/* Lays a scene's draws out as one mesh.
 *
 * Each placed copy of a list of positions becomes a block. Meshes that share a list and stand in
 * the same place, as an OBJ file's objects do, share one block. If they stand apart, each takes
 * just the positions that it uses, since a copy of the whole list for each would grow with their
 * square. */
#include "api/call.h"
#include "base/diagnostics.h"
#include "base/limits.h"
#include "base/math/matrix.h"
#include "base/sort.h"
#include "base/table.h"
#include "flat_mesh.h"
#include "host.h"
#include "scene/owner.h"
#include "scene/shown.h"

#include <stdlib.h>

/* How the draws use one list. */
typedef struct list_use {
    const plinth_draw *first;
    bool has_several_meshes, has_several_places;
} list_use;

FOR_PYTHON const plinth_scene *plinth_python_load_file_in_order(const char *path,
                                                                const plinth_options *options,
                                                                size_t options_size,
                                                                plinth_error *error) {
    return pl_load_path(path, options, options_size, PL_FOR_FILE_ORDER, error);
}

FOR_PYTHON const plinth_scene *plinth_python_load_memory_in_order(const void *data, size_t size,
                                                                  const plinth_options *options,
                                                                  size_t options_size,
                                                                  plinth_error *error) {
    return pl_load_bytes(data, size, options, options_size, PL_FOR_FILE_ORDER, error);
}

static bool is_mirrored(const plinth_draw *draw, const plinth_pose *pose) {
    if (draw->node->skin) {
        return pl_skin_mirrors(pose, draw->node->skin);
    }
    float mesh_to_world[16];
    plinth_pose_mesh_to_world(pose, draw, mesh_to_world);
    return pl_determinant(mesh_to_world) < 0;
}

/* A node's draws go through its instances for each part in turn. */
static bool list_draws(pl_load *load, const plinth_scene *scene, flat_mesh *mesh) {
    mesh->draws = pl_record(load, pl_count_all_draws(scene), sizeof *mesh->draws);
    for (size_t i = 0; mesh->draws && i < pl_count_all_draws(scene); i++) {
        const plinth_draw *draw = scene->draws[i];
        if (!pl_is_shown(scene, mesh->pose, i)) {
            continue;
        }
        size_t which = (size_t)(scene->draws + i - draw->node->draws);
        size_t part = (size_t)(draw->mesh->parts - scene->meshes[0]->parts) +
                      which / draw->node->instance_count;
        mesh->draws[mesh->draw_count++] =
            (flat_draw){.draw = draw,
                        .order = pl_owner_of(scene)->part_orders[part],
                        .instance = which % draw->node->instance_count,
                        .first_drawn = mesh->drawn_count,
                        .is_mirrored = is_mirrored(draw, mesh->pose)};
        mesh->drawn_count += draw->vertex_count;
        mesh->face_count += draw->topology == PLINTH_TRIANGLES ? draw->index_count / 3 : 0;
        mesh->most_deformed =
            PL_MAX(mesh->most_deformed, pl_is_deformed(draw) ? draw->vertex_count : 0);
    }
    return mesh->draws != NULL;
}

static bool stand_together(const plinth_draw *a, const plinth_draw *b, const plinth_pose *pose) {
    float first[16], second[16];
    plinth_pose_mesh_to_world(pose, a, first);
    plinth_pose_mesh_to_world(pose, b, second);
    bool is_same =
        a->node->skin == b->node->skin && a->part->morph_count + b->part->morph_count == 0;
    for (size_t i = 0; i < 16; i++) {
        is_same &= first[i] == second[i];
    }
    return is_same;
}

static list_use *survey_lists(pl_load *load, const flat_mesh *mesh, size_t list_count) {
    list_use *uses = pl_scratch_record(load, list_count, sizeof *uses);
    for (size_t i = 0; uses && i < mesh->draw_count; i++) {
        const plinth_draw *draw = mesh->draws[i].draw;
        list_use *use = &uses[mesh->draws[i].order->list->index];
        use->first = use->first ? use->first : draw;
        use->has_several_meshes |= draw->mesh != use->first->mesh;
        use->has_several_places |= !stand_together(draw, use->first, mesh->pose);
    }
    return uses;
}

/* Blocks come in the order of their first draws. */
static bool assign_blocks(pl_load *load, flat_mesh *mesh, const list_use *uses) {
    pl_table found = {0};
    mesh->blocks = pl_record(load, mesh->draw_count, sizeof *mesh->blocks);
    for (size_t i = 0; mesh->blocks && i < mesh->draw_count; i++) {
        flat_draw *at = &mesh->draws[i];
        const pl_position_list *list = at->order->list;
        const list_use *use = &uses[list->index];
        const size_t place[2] = {at->draw->node->index, at->instance};
        bool is_shared = use->has_several_meshes && !use->has_several_places;
        uint32_t *block =
            pl_table_place(load, &found, list->index,
                           (pl_span){(const char *)place, is_shared ? 0 : sizeof place});
        if (!block) {
            return false;
        }
        if (*block == PL_NONE) {
            *block = (uint32_t)mesh->block_count++;
            mesh->blocks[*block] = (flat_block){.list = list, .first_draw = at->draw};
        }
        at->block = *block;
    }
    return mesh->blocks != NULL;
}

static bool choose_vertices(pl_load *load, flat_mesh *mesh, const list_use *uses) {
    for (const flat_draw *at = mesh->draws; at < mesh->draws + mesh->draw_count; at++) {
        mesh->blocks[at->block].vertex_count += at->draw->vertex_count;
    }
    for (flat_block *block = mesh->blocks; block < mesh->blocks + mesh->block_count; block++) {
        const list_use *use = &uses[block->list->index];
        if (use->has_several_meshes && use->has_several_places) {
            block->kept = pl_record(load, block->vertex_count, sizeof *block->kept);
        }
        block->vertex_count = block->kept ? 0 : block->list->count;
    }
    for (const flat_draw *at = mesh->draws; at < mesh->draws + mesh->draw_count; at++) {
        flat_block *block = &mesh->blocks[at->block];
        if (block->kept) {
            memcpy(block->kept + block->vertex_count, at->draw->part->source_indices,
                   at->draw->vertex_count * sizeof *block->kept);
            block->vertex_count += at->draw->vertex_count;
        }
    }
    for (flat_block *block = mesh->blocks; block < mesh->blocks + mesh->block_count; block++) {
        if (block->kept) {
            block->vertex_count = pl_sort_unique(block->kept, block->vertex_count,
                                                 sizeof *block->kept, compare_numbers);
        }
        block->first_vertex = mesh->vertex_count;
        mesh->vertex_count += block->vertex_count;
    }
    return !pl_failed(load);
}

static int compare_runs(const void *first, const void *second) {
    const flat_run *a = first, *b = second;
    if (a->of->block != b->of->block) {
        return PL_COMPARE(a->of->block, b->of->block);
    }
    return a->rank != b->rank ? PL_COMPARE(a->rank, b->rank) : PL_COMPARE(a->of, b->of);
}

static bool order_faces(pl_load *load, flat_mesh *mesh) {
    size_t count = 0;
    for (size_t i = 0; i < mesh->draw_count; i++) {
        count += mesh->draws[i].order->run_count;
    }
    mesh->runs = pl_record(load, count, sizeof *mesh->runs);
    if (!mesh->runs) {
        return false;
    }
    for (const flat_draw *at = mesh->draws; at < mesh->draws + mesh->draw_count; at++) {
        uint32_t first = 0;
        for (size_t i = 0; i < at->order->run_count; i++) {
            pl_face_run run = at->order->runs[i];
            mesh->runs[mesh->run_count++] = (flat_run){at, run.rank, first, run.triangle_count};
            first += run.triangle_count;
        }
    }
    qsort(mesh->runs, count, sizeof *mesh->runs, compare_runs);
    return true;
}

/* A small file may place a large mesh millions of times. */
static bool check_size(pl_load *load, const flat_mesh *mesh) {
    uint64_t vertex_count = PL_MAX(mesh->vertex_count, mesh->drawn_count);
    bool has_numbers = vertex_count <= INT32_MAX;
    return (has_numbers && 12 * (vertex_count + mesh->face_count) <= pl_memory_limit(load)) ||
           pl_fail(load, PLINTH_ERROR_LIMIT, pl_whole_model(load),
                   "its %zu triangles and %zu vertices are too many for one mesh; %suse "
                   "plinth.load, which keeps instances apart",
                   mesh->face_count, (size_t)vertex_count,
                   has_numbers ? "raise memory_limit, or " : "");
}

/* The scene is from one of the functions above. It and the pose must outlive the result, and the
 * pose must not change. */
FOR_PYTHON flat_mesh *plinth_python_plan_mesh(const plinth_pose *pose, const char *name,
                                              uint64_t memory_limit, plinth_error *error) {
    const plinth_scene *scene = plinth_pose_scene(pose);
    pl_load load;
    pl_load_begin(&load, &(plinth_options){.memory_limit = memory_limit}, name);
    pl_count_input(&load, pl_owner_of(scene)->input_size);
    flat_mesh made = {.pose = pose};
    const list_use *uses = list_draws(&load, scene, &made) && check_size(&load, &made)
                               ? survey_lists(&load, &made, pl_owner_of(scene)->position_list_count)
                               : NULL;
    bool is_planned = uses && assign_blocks(&load, &made, uses) &&
                      choose_vertices(&load, &made, uses) && check_size(&load, &made) &&
                      order_faces(&load, &made);
    flat_mesh *mesh = is_planned ? pl_publish_items(&load, &made, 1, sizeof made) : NULL;
    if (mesh) {
        mesh->memory = pl_take_result(&load);
    }
    pl_end_with_error(&load, error);
    return mesh;
}

FOR_PYTHON void plinth_python_free_mesh(flat_mesh *mesh) {
    pl_free_result(mesh->memory);
}
