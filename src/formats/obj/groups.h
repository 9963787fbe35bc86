/* Follows an OBJ's o, g, usemtl and s lines, in file order, and sorts its faces into the scene's
 * nodes and parts. */
#ifndef PL_FORMATS_OBJ_GROUPS_H
#define PL_FORMATS_OBJ_GROUPS_H

#include "base/table.h"
#include "formats/obj/chunk.h"
#include "formats/obj/libraries.h"
#include "scene/builder.h"

/* Where the next faces would go. */
typedef struct pl_obj_destination {
    uint32_t group;
    plinth_material *material; /* NULL before the first usemtl */
} pl_obj_destination;

typedef struct pl_obj_groups {
    pl_builder *builder;
    pl_source *source;
    pl_obj_libraries libraries;
    PL_ARRAY(struct pl_obj_group) groups;
    pl_table groups_by_name; /* within their object */
    pl_table parts;          /* by group, material and topology */
    uint32_t object;         /* the group that stands for the current object itself */
    pl_obj_destination current;
    uint32_t smoothing_group;
    uint32_t current_parts[PLINTH_POINTS + 1]; /* for each topology; PL_NONE until it is needed */
} pl_obj_groups;

bool pl_obj_begin_groups(pl_obj_groups *groups, pl_builder *builder, pl_source *source);

/* Applies an o, g, usemtl, s or mtllib statement. */
bool pl_obj_apply_statement(pl_obj_groups *groups, const pl_obj_statement *statement,
                            uint64_t line);

/* Goes back to a destination that was current before. */
void pl_obj_set_destination(pl_obj_groups *groups, pl_obj_destination destination);

/* Adds faces, whose corners are the source's next ones, to the current destination. */
bool pl_obj_add_faces(pl_obj_groups *groups, plinth_topology topology, uint32_t count,
                      uint32_t size);

#endif
