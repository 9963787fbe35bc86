/* Tells the names that exporters make up from those that an artist gave, and keeps names unique. */
#include "scene/clips/naming.h"

#include "base/memory.h"
#include "base/path.h"

#include <stdio.h>

bool pl_reserve_clip_name(pl_load *load, pl_clip_names *names, const char *name) {
    uint32_t *number = pl_table_place(load, &names->taken, 0, pl_span_of(name));
    if (number && *number == PL_NONE) {
        *number = 1;
    }
    return number != NULL;
}

bool pl_begin_naming(pl_load *load, pl_clip_names *names, const plinth_scene *clips) {
    pl_release(load, names->nodes.slots);
    names->nodes = (pl_table){0};
    /* Not those further down: a clip may well be named "Head" or "Tail". */
    for (size_t i = 0; i < clips->node_count; i++) {
        const plinth_node *node = clips->nodes[i];
        if (!node->parent || !node->parent->parent) {
            uint32_t *place = pl_table_place(load, &names->nodes, 0, pl_span_of(node->name));
            if (!place) {
                return false;
            }
            *place = 0;
        }
    }
    return true;
}

static pl_span without_last(pl_span text, const char *letters) {
    while (text.size > 0 && strchr(letters, text.start[text.size - 1])) {
        text.size--;
    }
    return text;
}

/* Such as "Take 001", "Layer0", "Armature" or Blender's "ArmatureAction.002". */
static bool is_made_up(const pl_clip_names *names, pl_span piece) {
    static const char *const usual[] = {
        "",          "mixamo.com", "mixamo_com", "take",       "unreal take",    "default take",
        "scene",     "timeline",   "animation",  "animations", "anim",           "action",
        "clip",      "default",    "layer",      "baselayer",  "base layer",     "animlayer",
        "animstack", "armature",   "unnamed",    "untitled",   "cinema_4d_main", "motion"};
    pl_span word = without_last(piece, "0123456789 ._-");
    const pl_span action = PL_LITERAL("Action");
    if (word.size > action.size &&
        pl_span_equals((pl_span){word.start + word.size - action.size, action.size}, action) &&
        pl_table_find(&names->nodes, 0, (pl_span){word.start, word.size - action.size}) == 0) {
        return true;
    }
    size_t i = 0;
    while (i < PL_COUNT_OF(usual) && !pl_span_is(word, usual[i])) {
        i++;
    }
    return i < PL_COUNT_OF(usual) || pl_span_is(word, "ArmatureAction") ||
           pl_table_find(&names->nodes, 0, piece) == 0;
}

/* Blender joins an object's, a take's and a layer's names with bars. */
static bool says_nothing(const pl_clip_names *names, const char *name) {
    for (;; name++) {
        pl_span piece = {name, strcspn(name, "|")};
        if (!is_made_up(names, piece)) {
            return false;
        }
        name += piece.size;
        if (!*name) {
            return true;
        }
    }
}

const char *pl_name_clip(pl_load *load, pl_clip_names *names, const char *own, const char *path) {
    pl_span stem = pl_path_name(pl_path_stem(pl_path_without_gz(pl_span_of(path))));
    const char *wanted = says_nothing(names, own) ? pl_scene_string(load, stem) : own;
    uint32_t *last = wanted ? pl_table_place(load, &names->taken, 0, pl_span_of(wanted)) : NULL;
    if (!last || *last == PL_NONE) {
        return last && pl_reserve_clip_name(load, names, wanted) ? wanted : NULL;
    }
    size_t capacity = strlen(wanted) + sizeof "_4294967295";
    char *numbered = pl_record(load, capacity, 1);
    if (!numbered) {
        return NULL;
    }
    do {
        snprintf(numbered, capacity, "%s_%u", wanted, (unsigned)++*last);
    } while (pl_table_find(&names->taken, 0, pl_span_of(numbered)) != PL_NONE);
    return pl_reserve_clip_name(load, names, numbered) ? numbered : NULL;
}
