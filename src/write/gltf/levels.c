/* Numbers the meshes' levels of detail, and says when a viewer should switch to each. */
#include "write/gltf/levels.h"

#include "base/math/bounds.h"
#include "scene/corners.h"
#include "write/cook/precision.h"

#define SCREEN_HEIGHT 1080

/* The next level takes over where its error shrinks to a pixel. The last is never culled. */
static float *list_coverages(pl_load *load, const plinth_mesh *mesh, size_t level_count) {
    const plinth_bounds box = pl_bounds_of_mesh(mesh);
    float *coverages = pl_scratch_record(load, level_count + 1, sizeof *coverages);
    double height = 1; /* of the mesh, as a share of the screen's */
    for (size_t level = 0; coverages && level < level_count; level++) {
        for (size_t i = 0; i < mesh->part_count; i++) {
            const plinth_part *part = mesh->parts[i];
            double error = pl_level_of(part, PL_MIN(level + 1, part->lod_count)).error;
            height = error > 0 ? PL_MIN(height, pl_size_of_bounds(&box) / error / SCREEN_HEIGHT)
                               : height;
        }
        coverages[level] = (float)(height * height);
    }
    return coverages;
}

bool pl_plan_levels(pl_writer *writer) {
    const plinth_scene *scene = writer->scene;
    pl_mesh_levels *levels = writer->levels =
        pl_scratch_record(writer->load, scene->mesh_count, sizeof *levels);
    for (size_t i = 0; levels && i < scene->node_count; i++) {
        const plinth_mesh *mesh = scene->nodes[i]->mesh;
        if (mesh) {
            levels[mesh->index].first = scene->mesh_count; /* which marks it as placed */
        }
    }
    for (size_t i = 0, next = scene->mesh_count; levels && i < scene->mesh_count; i++) {
        const plinth_mesh *mesh = scene->meshes[i];
        for (size_t k = 0; levels[i].first > 0 && k < mesh->part_count; k++) {
            levels[i].count = PL_MAX(levels[i].count, mesh->parts[k]->lod_count);
        }
        levels[i].first = next;
        levels[i].coverages =
            levels[i].count > 0 ? list_coverages(writer->load, mesh, levels[i].count) : NULL;
        next += levels[i].count;
    }
    return !pl_failed(writer->load);
}

void pl_end_with_levels(pl_object *node, const plinth_mesh *mesh, size_t first,
                        const char *extensions, const char *extras) {
    pl_json_writer *json = node->writer->json;
    const pl_mesh_levels *levels = &node->writer->levels[mesh->index];
    pl_begin_extension(node, "MSFT_lod");
    pl_json_begin_array(json, "ids");
    for (size_t i = 0; i < levels->count; i++) {
        pl_json_put_integer(json, NULL, first + i);
    }
    pl_json_end_array(json);
    pl_json_end_object(json);
    bool adds_coverages = pl_may_add_to_extras(extras, "\"MSFT_screencoverage\":");
    pl_write_text(node, extensions, adds_coverages ? NULL : extras);
    if (adds_coverages) {
        pl_open_extras(json, extras);
        pl_json_put_floats(json, "MSFT_screencoverage", levels->coverages, levels->count + 1);
        pl_json_end_object(json);
    }
    pl_json_end_object(json);
}
