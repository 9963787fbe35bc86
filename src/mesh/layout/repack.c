#include "mesh/layout/repack.h"

#include "mesh/bounds.h"
#include "mesh/layout/describe.h"

static plinth_buffers *buffers_for(pl_load *load, const pl_geometries *geometries, size_t i,
                                   plinth_buffers **list, size_t *count) {
    for (size_t j = 0; j < i; j++) {
        if (geometries->items[j]->channels == geometries->items[i]->channels) {
            return list[geometries->items[j]->part->buffers->index];
        }
    }
    plinth_buffers *buffers = pl_record(load, 1, sizeof *buffers);
    if (!buffers || !pl_describe_default_layout(load, geometries->items[i]->channels, buffers)) {
        return NULL;
    }
    buffers->index = *count;
    buffers->index_size = sizeof(uint32_t);
    return list[(*count)++] = buffers;
}

bool pl_repack(pl_load *load, const pl_geometries *geometries, plinth_scene *scene) {
    plinth_buffers **list = pl_record(load, geometries->count, sizeof(void *));
    plinth_part *parts = pl_record(load, geometries->count, sizeof *parts);
    size_t count = 0;
    for (size_t i = 0; i < geometries->count; i++) {
        pl_geometry *geometry = geometries->items[i];
        plinth_buffers *buffers =
            list && parts ? buffers_for(load, geometries, i, list, &count) : NULL;
        if (!buffers) {
            return false;
        }
        geometry->part = &parts[i];
        parts[i] = (plinth_part){.buffers = buffers,
                                 .material = geometry->material,
                                 .topology = geometry->topology,
                                 .first_index = (uint32_t)buffers->index_count,
                                 .index_count = geometry->index_count,
                                 .base_vertex = (uint32_t)buffers->vertex_count,
                                 .vertex_count = geometry->vertex_count,
                                 .bounds = pl_empty_bounds()};
        buffers->index_count += geometry->index_count;
        buffers->vertex_count += geometry->vertex_count;
    }
    for (size_t i = 0; i < count; i++) {
        pl_set_stream(list[i], 0, pl_record(load, list[i]->vertex_count, list[i]->vertex_stride));
        list[i]->indices = pl_record(load, list[i]->index_count, sizeof(uint32_t));
    }
    for (size_t i = 0; i < geometries->count && !pl_failed(load); i++) {
        const pl_geometry *geometry = geometries->items[i];
        memcpy((uint32_t *)parts[i].buffers->indices + parts[i].first_index, geometry->indices,
               geometry->index_count * sizeof(uint32_t));
        pl_copy_vertices(geometry, geometry->channels, NULL, geometry->vertex_count,
                         (float *)parts[i].buffers->vertices +
                             (size_t)parts[i].base_vertex * geometry->width);
        for (size_t vertex = 0; vertex < geometry->vertex_count; vertex++) {
            pl_include_point(&parts[i].bounds, geometry->vertices + vertex * geometry->width);
        }
    }
    scene->buffers = (const plinth_buffers *const *)list;
    scene->buffers_count = count;
    return !pl_failed(load);
}
