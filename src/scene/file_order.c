/* Copies the sources' positions, and notes where each part's faces lie among the others. */
#include "scene/file_order.h"

#include "base/math/matrix.h"
#include "base/table.h"

const pl_position_list *pl_add_position_list(pl_builder *builder, const float *values,
                                             uint32_t count) {
    pl_position_list *list = pl_record(builder->load, 1, sizeof *list);
    float *copy = pl_publish_items(builder->load, values, count, 3 * sizeof(float));
    if (!list || !copy || !PL_APPEND(builder->load, &builder->position_lists, list)) {
        return NULL;
    }
    pl_make_finite(copy, 3 * (size_t)count); /* readers check only those that faces use */
    *list = (pl_position_list){builder->position_lists.count - 1, copy, count};
    return list;
}

/* The list that holds one of a source's positions. Wherever its `file_indices` go back to 0 a new
 * one starts, and `starts` has those that were made. */
static const pl_position_list *list_holding(pl_builder *builder, const pl_source *source,
                                            uint32_t position, pl_table *starts) {
    const pl_channel *positions = &source->channels[PL_POSITIONS];
    const uint32_t *numbers = source->file_indices;
    uint32_t start = numbers ? position - numbers[position] : 0;
    uint32_t *index = pl_table_place(builder->load, starts, start, pl_span_of(""));
    if (!index || *index != PL_NONE) {
        return index ? builder->position_lists.items[*index] : NULL;
    }
    uint32_t count = numbers ? 1 : (uint32_t)positions->count;
    while (start + count < positions->count && numbers[start + count] > 0) {
        count++;
    }
    *index = (uint32_t)builder->position_lists.count;
    return pl_add_position_list(builder, positions->values + 3 * (size_t)start, count);
}

static bool starts_a_run(const pl_source *source, size_t run) {
    return run == 0 || source->runs.items[run - 1].part != source->runs.items[run].part;
}

/* `orders` has one for each of the source's parts. */
static bool find_lists(pl_builder *builder, const pl_source *source, pl_part_order *orders) {
    const uint32_t *corners = source->channels[PL_POSITIONS].indices;
    pl_table starts = {0};
    for (size_t i = 0; i < source->runs.count && !pl_failed(builder->load); i++) {
        const pl_run *run = &source->runs.items[i];
        pl_part_order *order = &orders[run->part];
        if (!order->list) {
            uint32_t position = corners ? corners[run->first_corner] : run->first_corner;
            order->list =
                source->list ? source->list : list_holding(builder, source, position, &starts);
        }
        order->run_count += starts_a_run(source, i);
    }
    pl_release(builder->load, starts.slots);
    return !pl_failed(builder->load);
}

static bool rank_runs(pl_load *load, const pl_source *source, pl_part_order *orders, size_t *rank) {
    for (size_t i = 0; i < source->parts.count; i++) {
        orders[i].runs = pl_record(load, orders[i].run_count, sizeof(pl_face_run));
        orders[i].run_count = 0;
    }
    for (size_t i = 0; i < source->runs.count && !pl_failed(load); i++) {
        const pl_run *run = &source->runs.items[i];
        pl_part_order *order = &orders[run->part];
        if (starts_a_run(source, i)) {
            order->runs[order->run_count++].rank = (*rank)++;
        }
        if (source->parts.items[run->part].result->topology == PLINTH_TRIANGLES) {
            order->runs[order->run_count - 1].triangle_count +=
                run->face_count * (run->face_size - 2);
        }
    }
    return !pl_failed(load);
}

bool pl_record_file_order(pl_builder *builder) {
    pl_load *load = builder->load;
    pl_table places = {0}; /* in builder->parts, by a part's address */
    for (uint32_t i = 0; i < builder->parts.count; i++) {
        uint32_t *place =
            pl_table_place(load, &places, (uintptr_t)builder->parts.items[i].part, pl_span_of(""));
        if (!place) {
            return false;
        }
        *place = i;
    }
    for (size_t i = 0, rank = 0; i < builder->sources.count; i++) {
        const pl_source *source = builder->sources.items[i];
        pl_part_order *orders = pl_record(load, source->parts.count, sizeof *orders);
        if (!orders || !find_lists(builder, source, orders) ||
            !rank_runs(load, source, orders, &rank)) {
            return false;
        }
        for (size_t k = 0; k < source->parts.count; k++) {
            uintptr_t part = (uintptr_t)source->parts.items[k].result;
            builder->parts.items[pl_table_find(&places, part, pl_span_of(""))].order = &orders[k];
        }
    }
    pl_release(load, places.slots);
    return true;
}
