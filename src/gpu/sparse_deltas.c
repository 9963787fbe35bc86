/* Sorts a part's deltas by vertex, with a counting sort that keeps the targets in order. */
#include "sparse_deltas.h"

#include "base/compiler.h"

#define ENTRY_SIZE 4 /* a key and three floats */
#define KEYS_PER_TARGET 16

/* The low bits of a key. */
enum {
    KEY_POSITION,
    KEY_NORMAL,
    KEY_TANGENT,
    KEY_UV = 4,    /* to 7 */
    KEY_COLOR = 8, /* and then its alpha */
    KEY_NONE = KEYS_PER_TARGET
};

static uint32_t key_of(const plinth_morph *morph, const plinth_deltas *deltas) {
    switch (deltas->semantic) {
    case PLINTH_POSITION: return morph->positions ? KEY_NONE : KEY_POSITION;
    case PLINTH_NORMAL: return morph->normals ? KEY_NONE : KEY_NORMAL;
    case PLINTH_TANGENT: return morph->tangents ? KEY_NONE : KEY_TANGENT;
    case PLINTH_UV: return deltas->set < 4 ? KEY_UV + deltas->set : KEY_NONE;
    case PLINTH_COLOR: return deltas->set == 0 ? KEY_COLOR : KEY_NONE;
    default: return KEY_NONE;
    }
}

/* The texels that one of its deltas takes. */
static uint32_t size_of(const plinth_morph *morph, const plinth_deltas *deltas) {
    return key_of(morph, deltas) == KEY_NONE ? 0 : ENTRY_SIZE * (deltas->width > 3 ? 2 : 1);
}

uint64_t pl_gpu_measure_sparse_deltas(const plinth_part *part) {
    uint64_t size = 0;
    for (size_t target = 0; target < part->morph_count; target++) {
        const plinth_morph *morph = part->morphs[target];
        for (size_t i = 0; i < morph->deltas_count; i++) {
            size += (uint64_t)morph->deltas[i]->count * size_of(morph, morph->deltas[i]);
        }
    }
    return size > 0 ? size + part->vertex_count + 1 : 0;
}

static void write_delta(const float *values, size_t width, uint32_t key, uint32_t *entry) {
    for (size_t first = 0; first < width; first += 3, entry += ENTRY_SIZE) {
        entry[0] = key++ | PL_GPU_INTEGER_MARK;
        entry[1] = entry[2] = entry[3] = 0;
        memcpy(entry + 1, values + first, PL_MIN(width - first, 3) * sizeof *values);
    }
}

/* Moves each vertex's cursor past its deltas. With `texels`, it also writes them there. */
static void pass_deltas(const plinth_part *part, uint32_t *cursors, uint32_t *texels) {
    for (uint32_t target = 0; target < part->morph_count; target++) {
        const plinth_morph *morph = part->morphs[target];
        for (size_t i = 0; i < morph->deltas_count; i++) {
            const plinth_deltas *deltas = morph->deltas[i];
            uint32_t size = size_of(morph, deltas);
            uint32_t key = target * KEYS_PER_TARGET + key_of(morph, deltas);
            for (size_t k = 0; size > 0 && k < deltas->count; k++) {
                uint32_t *cursor = &cursors[deltas->vertices ? deltas->vertices[k] : k];
                if (texels) {
                    write_delta(deltas->values + k * deltas->width, deltas->width, key,
                                texels + *cursor);
                }
                *cursor += size;
            }
        }
    }
}

/* Texel v + 1 holds the size of vertex v's list, then its start, and at last its end. */
void pl_gpu_list_sparse_deltas(const plinth_part *part, uint32_t start, uint32_t *texels) {
    uint32_t header_size = part->vertex_count + 1;
    memset(texels, 0, header_size * sizeof *texels);
    pass_deltas(part, texels + 1, NULL);
    texels[0] = header_size;
    for (uint32_t i = 1, used = header_size; i < header_size; i++) {
        uint32_t size = texels[i];
        texels[i] = used;
        used += size;
    }
    pass_deltas(part, texels + 1, texels);
    for (uint32_t i = 0; i < header_size; i++) {
        texels[i] = (start + texels[i]) | PL_GPU_INTEGER_MARK;
    }
}
