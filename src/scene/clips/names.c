/* Each pass pairs the nodes that are still single and that are alone, on both sides, in having
 * their name within some scope. Passes go from exact names to loose ones, and from the whole scene
 * to the children of one node, which tells namesakes apart. Each takes time in proportion to the
 * number of nodes. */
#include "scene/clips/names.h"

#include "base/memory.h"
#include "base/table.h"

#define SEVERAL (PL_NONE - 1)
/* Ancestry settles namesakes below unpaired nodes one level in each round. */
#define MOST_ROUNDS 4

typedef enum spelling {
    AS_WRITTEN,
    WITHOUT_NAMESPACE,
    LOOSE,            /* also without letter case and separators, which exporters replace */
    WITHOUT_ARMATURE, /* also without "Armature_", where that names a node at the top */
    SPELLING_COUNT
} spelling;

typedef enum name_scope {
    WHOLE_SCENE,
    UNDER_PARENT,
    UNDER_ANCHOR
} name_scope;

typedef struct name_side {
    pl_named_nodes *list;
    uint32_t *names; /* for each node and spelling: a number that equal names share, or PL_NONE */
} name_side;

typedef struct name_matcher {
    pl_load *load;
    name_side source, target;
    size_t pair_count;
} name_matcher;

/* ---- Spellings ----------------------------------------------------------------------------- */

pl_span pl_without_namespace(pl_span name) {
    size_t start = name.size;
    while (start > 0 && name.start[start - 1] != ':' && name.start[start - 1] != '|') {
        start--;
    }
    pl_take_bytes(&name, start);
    return name;
}

/* Formats that allow no colon in a name have "mixamorig_Hips" or "mixamorig1Hips", and 3ds Max's
 * Collada files have "node-Hips". */
static pl_span loosen_name(pl_span name, char *letters) {
    pl_span loose = {letters, 0};
    const pl_span node = PL_LITERAL("node-");
    pl_take_bytes(&name, pl_span_starts_with(name, node) ? node.size : 0);
    for (size_t i = 0; i < name.size; i++) {
        if (!strchr(" _.-", name.start[i])) {
            letters[loose.size++] = pl_ascii_lower(name.start[i]);
        }
    }
    const pl_span prefix = PL_LITERAL("mixamorig");
    if (pl_span_starts_with(loose, prefix)) {
        pl_take_bytes(&loose, prefix.size);
        while (loose.size > 0 && *loose.start >= '0' && *loose.start <= '9') {
            pl_take_bytes(&loose, 1);
        }
    }
    return loose;
}

/* Blender's Collada files put an armature's name before those of all its joints. `prefixes` has
 * the size of that for each node so far, or 0. */
static pl_span without_armature(const plinth_node *node, size_t *prefixes) {
    const plinth_node *parent = node->parent;
    pl_span name = pl_span_of(node->name);
    size_t size = parent ? prefixes[parent->index] : 0;
    if (parent && size == 0 && (!parent->parent || !parent->parent->parent)) {
        while (size < name.size && parent->name[size]) {
            size++;
        }
        size++;
    }
    bool has_prefix = size > 0 && size < name.size && name.start[size - 1] == '_' &&
                      memcmp(name.start, parent->name, size - 1) == 0;
    prefixes[node->index] = has_prefix ? size : 0;
    pl_take_bytes(&name, prefixes[node->index]);
    return pl_without_namespace(name);
}

static bool number_names(pl_load *load, pl_table *numbers, name_side *side) {
    pl_named_nodes *list = side->list;
    side->names = pl_scratch_record(load, list->count, SPELLING_COUNT * sizeof(uint32_t));
    list->partners = pl_scratch_record(load, list->count, sizeof(uint32_t));
    list->anchors = pl_scratch_record(load, list->count, sizeof(uint32_t));
    list->has_namesakes = pl_scratch_record(load, list->count, sizeof(bool));
    size_t *prefixes = pl_allocate(load, list->count, sizeof *prefixes);
    char *letters = NULL;
    for (size_t i = 0; i < list->count && !pl_failed(load); i++) {
        pl_span name = pl_span_of(list->nodes[i]->name), plain = pl_without_namespace(name);
        letters = pl_extend(load, letters, 0, plain.size + 1, 2);
        if (!letters) {
            return false;
        }
        const pl_span spellings[SPELLING_COUNT] = {
            name, plain, loosen_name(plain, letters),
            loosen_name(without_armature(list->nodes[i], prefixes), letters + plain.size)};
        for (size_t k = 0; k < SPELLING_COUNT; k++) {
            uint32_t *number = pl_table_place(load, numbers, 0, spellings[k]);
            if (number && *number == PL_NONE && spellings[k].size > 0) {
                *number = (uint32_t)numbers->count;
            }
            side->names[i * SPELLING_COUNT + k] = number ? *number : PL_NONE;
        }
        list->partners[i] = PL_NONE;
    }
    pl_release(load, letters);
    pl_release(load, prefixes);
    return !pl_failed(load);
}

/* PL_NONE for a node that has a partner, or no name. */
static uint32_t name_if_single(const name_side *side, size_t node, spelling how) {
    return side->list->partners[node] == PL_NONE ? side->names[node * SPELLING_COUNT + how]
                                                 : PL_NONE;
}

/* ---- Passes -------------------------------------------------------------------------------- */

static uint32_t parent_index(const pl_named_nodes *list, size_t node) {
    const plinth_node *parent = list->nodes[node]->parent;
    return parent ? (uint32_t)parent->index : PL_NONE;
}

static void find_anchors(const pl_named_nodes *list) {
    for (size_t i = 0; i < list->count; i++) {
        uint32_t parent = parent_index(list, i);
        bool is_anchor = parent == PL_NONE || list->partners[parent] != PL_NONE;
        list->anchors[i] = is_anchor ? parent : list->anchors[parent];
    }
}

static uint32_t owner_in(const pl_named_nodes *list, size_t node, name_scope scope) {
    return scope == WHOLE_SCENE    ? PL_NONE
           : scope == UNDER_PARENT ? parent_index(list, node)
                                   : list->anchors[node];
}

/* Under an anchor, a chain of namesakes is stood for by its first. PL_NONE for the others. */
static uint32_t name_in_pass(const name_side *side, size_t node, spelling how, name_scope scope) {
    uint32_t name = name_if_single(side, node, how), parent = parent_index(side->list, node);
    bool follows =
        scope == UNDER_ANCHOR && parent != PL_NONE && name_if_single(side, parent, how) == name;
    return follows ? PL_NONE : name;
}

static uint64_t name_key(uint32_t owner, uint32_t name) {
    return (uint64_t)owner << 32 | name;
}

/* From an owner and a name to the single node that has them, or SEVERAL. */
static bool list_singles(pl_load *load, const name_side *side, spelling how, name_scope scope,
                         pl_table *singles) {
    for (size_t i = 0; i < side->list->count; i++) {
        uint32_t name = name_in_pass(side, i, how, scope);
        if (name == PL_NONE) {
            continue;
        }
        uint64_t key = name_key(owner_in(side->list, i, scope), name);
        uint32_t *place = pl_table_place(load, singles, key, pl_span_of(""));
        if (!place) {
            return false;
        }
        *place = *place == PL_NONE ? (uint32_t)i : SEVERAL;
    }
    return true;
}

static void make_pair(name_matcher *m, uint32_t source, uint32_t target) {
    m->source.list->partners[source] = target;
    m->target.list->partners[target] = source;
    m->pair_count++;
}

static bool pair_singles(name_matcher *m, spelling how, name_scope scope) {
    pl_named_nodes *source = m->source.list;
    find_anchors(source);
    find_anchors(m->target.list);
    pl_table own = {0}, other = {0};
    if (!list_singles(m->load, &m->source, how, scope, &own) ||
        !list_singles(m->load, &m->target, how, scope, &other)) {
        return false;
    }
    for (uint32_t i = 0; i < source->count; i++) {
        uint32_t name = name_in_pass(&m->source, i, how, scope), owner = owner_in(source, i, scope);
        uint32_t other_owner = owner == PL_NONE ? PL_NONE : source->partners[owner];
        if (name == PL_NONE || (owner != PL_NONE && other_owner == PL_NONE)) {
            continue;
        }
        uint32_t found = pl_table_find(&other, name_key(other_owner, name), pl_span_of(""));
        if (found < SEVERAL && pl_table_find(&own, name_key(owner, name), pl_span_of("")) == i) {
            make_pair(m, i, found);
        }
        source->has_namesakes[i] |= found != PL_NONE;
    }
    pl_release(m->load, own.slots);
    pl_release(m->load, other.slots);
    return true;
}

/* Namesakes are also told apart by what lies below them. */
static void pair_parents(name_matcher *m) {
    const pl_named_nodes *source = m->source.list;
    for (size_t i = source->count; i-- > 0;) {
        uint32_t partner = source->partners[i], own = parent_index(source, i);
        uint32_t other = partner == PL_NONE ? PL_NONE : parent_index(m->target.list, partner);
        uint32_t name = own == PL_NONE ? PL_NONE : name_if_single(&m->source, own, LOOSE);
        if (name != PL_NONE && other != PL_NONE &&
            name == name_if_single(&m->target, other, LOOSE)) {
            make_pair(m, own, other);
        }
    }
}

static bool pair_in_all_spellings(name_matcher *m, name_scope scope) {
    size_t most = PL_MIN(m->source.list->count, m->target.list->count);
    for (spelling how = AS_WRITTEN; how < SPELLING_COUNT && m->pair_count < most; how++) {
        if (!pair_singles(m, how, scope)) {
            return false;
        }
    }
    return true;
}

bool pl_match_names(pl_load *load, pl_named_nodes *source, pl_named_nodes *target) {
    name_matcher m = {.load = load, .source.list = source, .target.list = target};
    pl_table numbers = {0};
    if (!number_names(load, &numbers, &m.source) || !number_names(load, &numbers, &m.target) ||
        !pair_in_all_spellings(&m, WHOLE_SCENE)) {
        return false;
    }
    pl_release(load, numbers.slots);
    for (size_t round = 0, before = SIZE_MAX; round < MOST_ROUNDS && m.pair_count != before;
         round++) {
        before = m.pair_count;
        pair_parents(&m);
        if (!pair_in_all_spellings(&m, UNDER_PARENT) || !pair_in_all_spellings(&m, UNDER_ANCHOR)) {
            return false;
        }
    }
    find_anchors(source);
    find_anchors(target);
    return true;
}
