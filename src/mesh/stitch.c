/* Finds the slice that owns each vertex, and renumbers the others' indices. */
#include "mesh/stitch.h"

bool pl_find_owners(pl_load *load, pl_slice *slice) {
    pl_seam *seam = slice->seam;
    const pl_slice *part = slice - slice->place_in_part;
    seam->welded_count = slice->vertex_count;
    seam->owners = pl_allocate(load, seam->welded_count, sizeof *seam->owners);
    seam->numbers = pl_allocate(load, seam->welded_count, sizeof *seam->numbers);
    if (!seam->owners || !seam->numbers) {
        return false;
    }
    uint32_t count = seam->welded_count;
    uint8_t own_place = slice->place_in_part;
    uint8_t *owners = memset(seam->owners, own_place, count);
    uint32_t *numbers = seam->numbers;
    for (uint8_t place = 0; place < own_place; place++) {
        pl_weld_find(&part[place].seam->welder, slice->keys, count, place, owners, numbers);
    }
    uint32_t own_count = 0;
    for (uint32_t vertex = 0; vertex < count; vertex++) {
        if (owners[vertex] == own_place) {
            numbers[vertex] = own_count++;
        }
    }
    slice->vertex_count = own_count;
    return true;
}

static uint32_t borrowed_number(const pl_slice *slice, size_t vertex) {
    const pl_slice *owner = slice - slice->place_in_part + slice->seam->owners[vertex];
    uint32_t number = slice->seam->numbers[vertex];
    bool renumbered = owner->place_in_part > 0;
    return owner->first_vertex + (renumbered ? owner->seam->numbers[number] : number);
}

void pl_stitch(pl_slice *slice) {
    const pl_seam *seam = slice->seam;
    size_t key_size = pl_place_in_key(slice->keyed, PL_CHANNEL_COUNT);
    const uint8_t *owners = seam->owners;
    uint32_t *numbers = seam->numbers;
    const uint32_t first_vertex = slice->first_vertex;
    /* Its own vertices come in long rows, with a borrowed one after each. */
    for (size_t vertex = 0, kept = 0, count = seam->welded_count; vertex < count; vertex++) {
        size_t first = vertex;
        while (vertex < count && owners[vertex] == slice->place_in_part) {
            vertex++;
        }
        memmove(slice->keys + kept * key_size, slice->keys + first * key_size,
                (vertex - first) * key_size * sizeof *slice->keys);
        kept += vertex - first;
        if (vertex < count) {
            numbers[vertex] = borrowed_number(slice, vertex) - first_vertex;
        }
    }
    uint32_t *end = slice->indices + slice->index_count;
    for (uint32_t *index = slice->indices; index < end; index++) {
        *index = first_vertex + numbers[*index];
    }
}
