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
    size_t key_size = pl_place_in_key(slice->keyed, PL_CHANNEL_COUNT);
    uint32_t own_count = 0;
    for (uint32_t vertex = 0; vertex < seam->welded_count; vertex++) {
        uint8_t owner = 0;
        uint32_t number = PL_NONE;
        for (; owner < slice->place_in_part; owner++) {
            number = pl_weld_find(&part[owner].seam->welder, slice->keys + vertex * key_size);
            if (number != PL_NONE) {
                break;
            }
        }
        seam->owners[vertex] = owner;
        seam->numbers[vertex] = number != PL_NONE ? number : own_count++;
    }
    slice->vertex_count = own_count;
    return true;
}

static uint32_t number_in_part(const pl_slice *slice, uint32_t vertex) {
    const pl_slice *owner = slice - slice->place_in_part + slice->seam->owners[vertex];
    uint32_t number = slice->seam->numbers[vertex];
    bool renumbered = owner != slice && owner->place_in_part > 0;
    return owner->first_vertex + (renumbered ? owner->seam->numbers[number] : number);
}

bool pl_stitch(pl_load *load, pl_slice *slice) {
    const pl_seam *seam = slice->seam;
    uint32_t *numbers = pl_allocate(load, seam->welded_count, sizeof *numbers);
    if (!numbers) {
        return false;
    }
    size_t key_size = pl_place_in_key(slice->keyed, PL_CHANNEL_COUNT);
    for (uint32_t vertex = 0, kept = 0; vertex < seam->welded_count; vertex++) {
        numbers[vertex] = number_in_part(slice, vertex);
        for (size_t i = 0; i < key_size; i++) {
            slice->keys[kept * key_size + i] = slice->keys[vertex * key_size + i];
        }
        kept += seam->owners[vertex] == slice->place_in_part;
    }
    uint32_t *end = slice->indices + slice->index_count;
    for (uint32_t *index = slice->indices; index < end; index++) {
        *index = numbers[*index];
    }
    pl_release(load, numbers);
    return true;
}
