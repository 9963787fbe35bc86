/* Flips uvs and reverses triangles, as the options ask. */
#include "scene/conventions.h"

static void measure_v_from_other_edge(pl_geometry *geometry) {
    for (uint32_t left = geometry->channels; left; left &= left - 1) {
        pl_channel_id id = pl_lowest_bit(left);
        float *uvs = pl_kind_of(id)->semantic == PLINTH_UV ? pl_values_of(geometry, id) : NULL;
        for (size_t i = 0; uvs && i < geometry->vertex_count; i++) {
            uvs[i * geometry->width + 1] = 1 - uvs[i * geometry->width + 1];
        }
    }
}

void pl_flip_v(pl_geometry *geometry) {
    measure_v_from_other_edge(geometry);
    float *tangents = pl_values_of(geometry, PL_TANGENTS);
    for (size_t i = 0; tangents && i < geometry->vertex_count; i++) {
        tangents[i * geometry->width + 3] *= -1;
    }
}

void pl_reverse_triangles(uint32_t *indices, size_t count) {
    for (uint32_t *triangle = indices; triangle < indices + count; triangle += 3) {
        uint32_t second = triangle[1];
        triangle[1] = triangle[2];
        triangle[2] = second;
    }
}

/* The images turn with the uvs, so the bitangents still point toward their tops. */
void pl_apply_conventions(const plinth_options *options, pl_geometry *geometry) {
    if (options->bottom_left_uvs) {
        measure_v_from_other_edge(geometry);
    }
    if (options->clockwise && geometry->topology == PLINTH_TRIANGLES) {
        pl_reverse_triangles(geometry->indices, geometry->index_count);
        for (uint32_t i = 0; i < geometry->lod_count; i++) {
            pl_reverse_triangles(geometry->lods[i].indices, geometry->lods[i].index_count);
        }
    }
}

void pl_apply_morph_conventions(const plinth_options *options, const pl_source *source) {
    for (size_t i = 0; options->flip_v != options->bottom_left_uvs && i < source->deltas.count;
         i++) {
        const pl_deltas *list = &source->deltas.items[i];
        for (size_t at = 0; pl_kind_of(list->channel)->semantic == PLINTH_UV && at < list->count;
             at++) {
            list->values[2 * at + 1] = 0 - list->values[2 * at + 1];
        }
    }
}

void pl_flip_uv_transform(float matrix[9]) {
    matrix[6] += matrix[3];
    matrix[7] = 1 - matrix[4] - matrix[7];
    matrix[1] = 0 - matrix[1];
    matrix[3] = 0 - matrix[3];
}

void pl_apply_texture_conventions(const pl_materials *materials) {
    for (size_t i = 0; materials->load->options.bottom_left_uvs && i < materials->list.count; i++) {
        const plinth_material *material = materials->list.items[i];
        for (size_t j = 0; j < material->texture_count; j++) {
            pl_flip_uv_transform(((plinth_texture *)material->textures[j])->uv_transform);
        }
    }
}
