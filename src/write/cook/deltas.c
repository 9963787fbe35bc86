/* Rounds each set of deltas to a grid, and stores it sparsely if that compresses better. */
#include "write/cook/deltas.h"

#include "base/sort.h"
#include "write/cook/attributes.h"

const plinth_deltas *pl_find_deltas(const plinth_morph *morph, const plinth_attribute *attribute) {
    for (size_t i = 0; i < morph->deltas_count; i++) {
        if (morph->deltas[i]->semantic == attribute->semantic &&
            morph->deltas[i]->set == attribute->set) {
            return morph->deltas[i];
        }
    }
    return NULL;
}

bool pl_is_morphed(const plinth_part *part, const plinth_attribute *attribute) {
    size_t target = 0;
    while (target < part->morph_count && !pl_find_deltas(part->morphs[target], attribute)) {
        target++;
    }
    return target < part->morph_count;
}

uint64_t pl_find_morphed(const plinth_part *part, uint64_t kept) {
    uint64_t morphed = 0, position = 0;
    for (size_t i = 0; i < part->buffers->attribute_count; i++) {
        const plinth_attribute *attribute = part->buffers->attributes[i];
        position |= (uint64_t)(attribute->semantic == PLINTH_POSITION) << i;
        morphed |= (uint64_t)pl_is_morphed(part, attribute) << i & kept;
    }
    return morphed ? morphed : position;
}

static uint32_t vertex_of(const plinth_deltas *deltas, size_t item) {
    return deltas->vertices ? deltas->vertices[item] : (uint32_t)item;
}

static bool exceeds(const plinth_deltas *deltas, size_t item, double least) {
    bool does = false;
    for (size_t i = 0; i < deltas->width; i++) {
        does |= fabsf(deltas->values[item * deltas->width + i]) > least;
    }
    return does;
}

void pl_hash_deltas(const pl_cooked_part *part, uint64_t *hashes) {
    const plinth_part *source = part->source;
    uint64_t list = 0;
    for (size_t target = 0; target < source->morph_count; target++) {
        for (uint64_t left = part->morphed; left; left &= left - 1, list++) {
            const plinth_deltas *deltas = pl_find_deltas(
                source->morphs[target], source->buffers->attributes[pl_lowest_bit(left)]);
            for (size_t i = 0; deltas && i < deltas->count; i++) {
                const pl_span delta = {(const char *)(deltas->values + i * deltas->width),
                                       deltas->width * sizeof(float)};
                hashes[vertex_of(deltas, i)] +=
                    exceeds(deltas, i, 0) ? pl_hash_span(list, delta) : 0;
            }
        }
    }
}

static int exponent_for(const pl_cooking *cooking, const pl_cooked_part *part,
                        plinth_semantic semantic) {
    switch (semantic) {
    case PLINTH_POSITION: return part->grid.exponent;
    case PLINTH_UV: return pl_grid_exponent(part->uv_error);
    case PLINTH_COLOR: return pl_grid_exponent(cooking->bounds.color);
    default: return pl_grid_exponent(cooking->bounds.normal / 2 / PL_ROOT_OF_3);
    }
}

typedef struct moved_vertex {
    uint32_t number, item;
} moved_vertex;

static int compare_numbers(const void *first, const void *second) {
    const moved_vertex *a = first, *b = second;
    return PL_COMPARE(a->number, b->number);
}

/* A vertex that stays costs a quarter of a bit for each of its bytes. In a sparse list, one that
 * moves costs about four bits more, and the list takes some JSON. */
static bool is_worth_listing(size_t moved, size_t vertex_count, size_t width) {
    return moved < vertex_count && (vertex_count - moved) * width / 16 > moved / 2 + 150;
}

static bool quantize_list(pl_load *load, const plinth_deltas *deltas, size_t width, int exponent,
                          const pl_cooked_part *part, const uint32_t *numbers,
                          pl_cooked_deltas *out) {
    const double half_a_step = ldexp(0.5, exponent);
    moved_vertex *moved = pl_allocate(load, deltas->count, sizeof *moved);
    size_t count = 0;
    for (size_t i = 0; moved && i < deltas->count; i++) {
        if (exceeds(deltas, i, half_a_step)) {
            moved[count++] = (moved_vertex){numbers[vertex_of(deltas, i)], (uint32_t)i};
        }
    }
    bool is_sparse = is_worth_listing(count, part->vertex_count, width);
    count = is_sparse ? pl_sort_unique(moved, count, sizeof *moved, compare_numbers) : count;
    size_t stored = is_sparse ? count : part->vertex_count;
    float *values = count > 0 ? pl_allocate_zeroed(load, stored, width * sizeof(float)) : NULL;
    uint32_t *vertices = values && is_sparse ? pl_allocate(load, count, sizeof *vertices) : NULL;
    for (size_t i = 0; values && i < count; i++) {
        memcpy(values + (is_sparse ? i : moved[i].number) * width,
               deltas->values + moved[i].item * deltas->width, width * sizeof(float));
        if (vertices) {
            vertices[i] = moved[i].number;
        }
    }
    if (values) {
        out->values = pl_grid_column(load, values, stored, width, exponent);
    }
    if (vertices) {
        /* In 32 bits they suit the attribute codec, which needs less than a byte for each. */
        out->vertices = pl_index_column(load, vertices, count, UINT32_MAX, PL_MESHOPT_ATTRIBUTES);
    }
    pl_release(load, vertices);
    pl_release(load, values);
    pl_release(load, moved);
    return !pl_failed(load);
}

bool pl_quantize_deltas(const pl_cooking *cooking, pl_cooked_part *part, const uint32_t *numbers) {
    pl_load *load = cooking->load;
    const plinth_part *source = part->source;
    pl_cooked_deltas *next = part->deltas = pl_scratch_record(
        load, source->morph_count, pl_count_attributes(part->morphed) * sizeof *next);
    for (size_t target = 0; next && target < source->morph_count; target++) {
        for (uint64_t left = part->morphed; left; left &= left - 1, next++) {
            size_t index = pl_lowest_bit(left);
            const plinth_attribute *attribute = source->buffers->attributes[index];
            const plinth_deltas *deltas = pl_find_deltas(source->morphs[target], attribute);
            if (deltas &&
                !quantize_list(load, deltas, PL_MIN(deltas->width, part->attributes[index].width),
                               exponent_for(cooking, part, attribute->semantic), part, numbers,
                               next)) {
                return false;
            }
        }
    }
    return next != NULL;
}
