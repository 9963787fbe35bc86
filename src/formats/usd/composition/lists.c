/* Each entry has a rank, so that moving it to either end takes one step. Sorting comes last. */
#include "formats/usd/composition/lists.h"

#include "base/limits.h"

#include <stdlib.h>

#define EFFORT_PER_ENTRY 16

typedef struct slot {
    pl_usd_entry entry;
    uint64_t list; /* the last that mentioned it */
    int64_t rank;
    int64_t group; /* while a list is reordered: its place in the new order, from 1 */
    bool is_listed;
} slot;

/* One list is built at a time, and all share the slots. */
typedef struct pl_usd_lists {
    pl_usd_stage *stage;
    PL_ARRAY(slot *) slots;
    pl_table slots_by_key;
    uint64_t list;
    PL_ARRAY(slot *) mentioned;
    int64_t first_rank, last_rank;
    pl_usd_translate_fn *translate;
} lists;

static lists *begin_list(pl_usd_stage *stage, pl_usd_translate_fn *translate) {
    lists *l = stage->lists ? stage->lists : pl_scratch_record(stage->load, 1, sizeof *l);
    if (l) {
        l->stage = stage;
        l->list++;
        l->mentioned.count = 0;
        l->translate = translate;
    }
    return stage->lists = l;
}

/* NULL if the entry is left out, or the load failed. */
static slot *find_slot(lists *l, pl_usd_entry *entry) {
    pl_load *load = l->stage->load;
    if (!pl_count_effort(load, EFFORT_PER_ENTRY) ||
        (l->translate && !l->translate(l->stage, entry))) {
        return NULL;
    }
    const pl_usd_item *item = &entry->item;
    const struct {
        uint64_t word, path;
        double offset, scale;
        int64_t integer;
    } key = {(uintptr_t)(entry->meaning ? entry->meaning : item->word), (uintptr_t)item->path,
             item->offset, item->scale, item->integer};
    uint32_t *index =
        pl_table_place(load, &l->slots_by_key, 0, (pl_span){(const char *)&key, sizeof key});
    if (index && *index == PL_NONE) {
        *index = (uint32_t)l->slots.count;
        (void)PL_APPEND(load, &l->slots, pl_scratch_record(load, 1, sizeof(slot)));
    }
    slot *found = index && !pl_failed(load) ? l->slots.items[*index] : NULL;
    if (found && found->list != l->list) {
        *found = (slot){.list = l->list};
        return PL_APPEND(load, &l->mentioned, found) ? found : NULL;
    }
    return found;
}

static int compare_slots(const void *a, const void *b) {
    const slot *first = *(slot *const *)a;
    const slot *second = *(slot *const *)b;
    return first->group != second->group ? PL_COMPARE(first->group, second->group)
                                         : PL_COMPARE(first->rank, second->rank);
}

static void sort_slots(lists *l) {
    if (l->mentioned.count > 1 &&
        pl_count_effort(l->stage->load, EFFORT_PER_ENTRY * l->mentioned.count)) {
        qsort(l->mentioned.items, l->mentioned.count, sizeof(slot *), compare_slots);
    }
}

/* Each entry that the order names takes along the unnamed ones that follow it. */
static void reorder(lists *l, const pl_usd_opinion *from, pl_usd_items order) {
    if (order.count == 0) {
        return;
    }
    sort_slots(l);
    for (size_t i = order.count; i-- > 0;) {
        slot *named = find_slot(l, &(pl_usd_entry){order.items[i], NULL, *from});
        if (named && named->is_listed) {
            named->group = (int64_t)i + 1;
        }
    }
    for (size_t i = 1; i < l->mentioned.count; i++) {
        slot *at = l->mentioned.items[i];
        at->group = at->group > 0 ? at->group : l->mentioned.items[i - 1]->group;
    }
    sort_slots(l);
    for (size_t i = 0; i < l->mentioned.count; i++) {
        l->mentioned.items[i]->rank = ++l->last_rank;
        l->mentioned.items[i]->group = 0;
    }
}

static void edit_entry(lists *l, pl_usd_edit edit, pl_usd_entry entry) {
    slot *at = find_slot(l, &entry);
    if (!at) {
        return;
    }
    if (!at->is_listed || edit == PL_USD_PREPEND || edit == PL_USD_APPEND) {
        at->rank = edit == PL_USD_PREPEND ? --l->first_rank : ++l->last_rank;
    }
    at->entry = entry;
    at->is_listed = edit != PL_USD_DELETE;
}

static void apply(lists *l, const pl_usd_opinion *from, const pl_usd_list_op *op) {
    for (pl_usd_edit edit = 0; edit < (op->is_explicit ? PL_USD_DELETE : PL_USD_REORDER); edit++) {
        pl_usd_items items = op->edits[edit];
        for (size_t i = 0; i < items.count; i++) {
            size_t at = edit == PL_USD_PREPEND ? items.count - 1 - i : i;
            edit_entry(l, edit, (pl_usd_entry){items.items[at], NULL, *from});
        }
    }
    if (!op->is_explicit) {
        reorder(l, from, op->edits[PL_USD_REORDER]);
    }
}

static pl_usd_entries end_list(lists *l) {
    pl_usd_entry *entries =
        l && l->mentioned.count > 0
            ? pl_scratch_record(l->stage->load, l->mentioned.count, sizeof *entries)
            : NULL;
    if (!entries) {
        return (pl_usd_entries){0};
    }
    sort_slots(l);
    size_t count = 0;
    for (size_t i = 0; i < l->mentioned.count; i++) {
        entries[count] = l->mentioned.items[i]->entry;
        count += l->mentioned.items[i]->is_listed;
    }
    return (pl_usd_entries){entries, pl_failed(l->stage->load) ? 0 : count};
}

static pl_usd_list_op list_op_of(const pl_usd_opinion *opinion, const char *field) {
    pl_usd_value stated = pl_usd_field_of(opinion->spec, field);
    return stated.layer ? pl_usd_read_list_op(stated) : (pl_usd_list_op){0};
}

pl_usd_entries pl_usd_compose_list(pl_usd_stage *stage, pl_usd_opinions opinions, const char *field,
                                   pl_usd_translate_fn *translate) {
    lists *l = begin_list(stage, translate);
    size_t count = PL_MIN(opinions.count, 1); /* none counts that is weaker than an explicit list */
    while (count < opinions.count && !list_op_of(&opinions.items[count - 1], field).is_explicit) {
        count++;
    }
    for (size_t i = count; l && i-- > 0;) {
        pl_usd_list_op op = list_op_of(&opinions.items[i], field);
        apply(l, &opinions.items[i], &op);
    }
    return end_list(l);
}

pl_usd_items pl_usd_compose_children(pl_usd_stage *stage, pl_usd_opinions opinions) {
    lists *l = begin_list(stage, NULL);
    for (size_t i = opinions.count; l && i-- > 0;) {
        const pl_usd_opinion *from = &opinions.items[i];
        for (const pl_usd_spec *child = from->spec->first_child; child; child = child->next) {
            edit_entry(l, PL_USD_ADD,
                       (pl_usd_entry){{.word = child->path->name, .scale = 1}, NULL, *from});
        }
        reorder(l, from, pl_usd_read_items(pl_usd_field_of(from->spec, "primOrder")));
    }
    size_t count = l ? l->mentioned.count : 0;
    pl_usd_item *names = count > 0 ? pl_scratch_record(stage->load, count, sizeof *names) : NULL;
    size_t kept = 0;
    if (names) {
        sort_slots(l);
    }
    for (size_t i = 0; names && i < count; i++) {
        names[kept] = l->mentioned.items[i]->entry.item;
        kept += l->mentioned.items[i]->is_listed;
    }
    return (pl_usd_items){names, kept};
}
