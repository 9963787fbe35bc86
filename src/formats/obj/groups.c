#include "formats/obj/groups.h"

#include "text/number.h"
#include "text/words.h"

/* An object, or a group within one. Exporters write many groups that never get a face, such as
 * Maya's "g default", so a group's node is made when it first does. */
typedef struct pl_obj_group {
    pl_span name;
    uint32_t object; /* PL_NONE for an object */
    plinth_node *node;
    plinth_mesh *mesh;
} pl_obj_group;

/* Groups before the first o line are roots, not children of a made-up object. */
#define NO_OBJECT 0

void pl_obj_set_destination(pl_obj_groups *groups, pl_obj_destination destination) {
    groups->current = destination;
    memset(groups->current_parts, 0xFF, sizeof groups->current_parts);
}

static void enter_group(pl_obj_groups *groups, uint32_t group) {
    pl_obj_set_destination(groups, (pl_obj_destination){group, groups->current.material});
}

static bool add_group(pl_obj_groups *groups, pl_span name, uint32_t object) {
    pl_load *load = groups->builder->load;
    pl_obj_group group = {.name = {pl_scratch_string(load, name), name.size}, .object = object};
    enter_group(groups, (uint32_t)groups->groups.count);
    return group.name.start && PL_APPEND(load, &groups->groups, group);
}

static plinth_node *add_node(pl_obj_groups *groups, uint32_t index, plinth_node *parent) {
    pl_obj_group *group = &groups->groups.items[index];
    if (!group->node) {
        group->node = pl_add_node(groups->builder, group->name, parent);
    }
    return group->node;
}

static plinth_node *node_of(pl_obj_groups *groups, uint32_t index) {
    uint32_t object = groups->groups.items[index].object;
    if (object == PL_NONE || object == NO_OBJECT) {
        return add_node(groups, index, NULL);
    }
    plinth_node *parent = add_node(groups, object, NULL);
    return parent ? add_node(groups, index, parent) : NULL;
}

static plinth_mesh *mesh_of(pl_obj_groups *groups, uint32_t index) {
    pl_obj_group *group = &groups->groups.items[index];
    if (!group->mesh && node_of(groups, index)) {
        group->mesh = pl_add_mesh(groups->builder, group->name);
        group->node->mesh = group->mesh;
    }
    return group->mesh;
}

bool pl_obj_begin_groups(pl_obj_groups *groups, pl_builder *builder, pl_source *source) {
    *groups = (pl_obj_groups){.builder = builder, .source = source, .object = NO_OBJECT};
    groups->libraries.materials = &builder->materials;
    return add_group(groups, pl_span_of(""), PL_NONE);
}

/* 3ds Max writes names such as "Box #3", so only a '#' that stands alone starts a comment. */
static pl_span without_comment(pl_span name) {
    for (pl_span rest = name; rest.size > 0;) {
        pl_span word = pl_take_word(&rest);
        if (pl_span_is(word, "#")) {
            return pl_trim(pl_span_between(name.start, word.start));
        }
    }
    return name;
}

static bool begin_object(pl_obj_groups *groups, pl_span name) {
    groups->object = (uint32_t)groups->groups.count;
    return add_group(groups, name, PL_NONE) && (name.size == 0 || node_of(groups, groups->object));
}

static bool begin_group(pl_obj_groups *groups, pl_span name) {
    if (name.size == 0) {
        enter_group(groups, groups->object);
        return true;
    }
    uint32_t *known =
        pl_table_place(groups->builder->load, &groups->groups_by_name, groups->object, name);
    if (!known) {
        return false;
    }
    if (*known != PL_NONE) {
        enter_group(groups, *known);
        return true;
    }
    *known = (uint32_t)groups->groups.count;
    return add_group(groups, name, groups->object);
}

static bool use_material(pl_obj_groups *groups, pl_span name, uint64_t line) {
    plinth_material *material = pl_obj_use_material(&groups->libraries, name, line);
    pl_obj_set_destination(groups, (pl_obj_destination){groups->current.group, material});
    return material != NULL;
}

static uint32_t smoothing_group_of(pl_span word) {
    double number;
    if (pl_parse_double(word, &number)) {
        /* 3ds Max writes a 32-bit mask, signed or not. */
        return (uint32_t)(int64_t)PL_MAX(PL_MIN(number, UINT32_MAX), INT32_MIN);
    }
    return word.size > 0 && !pl_span_is(word, "off") && !pl_span_is(word, "null");
}

bool pl_obj_apply_statement(pl_obj_groups *groups, const pl_obj_statement *statement,
                            uint64_t line) {
    switch (statement->kind) {
    case PL_OBJ_OBJECT: return begin_object(groups, without_comment(statement->text));
    case PL_OBJ_GROUP: return begin_group(groups, without_comment(statement->text));
    case PL_OBJ_MATERIAL: return use_material(groups, statement->text, line);
    case PL_OBJ_LIBRARY: return pl_obj_name_library(&groups->libraries, statement->text, line);
    default:
        groups->source->has_smoothing_groups = true;
        groups->smoothing_group = smoothing_group_of(statement->text);
        return true;
    }
}

static uint32_t find_part(pl_obj_groups *groups, plinth_topology topology) {
    if (!groups->current.material && !use_material(groups, pl_span_of(""), 0)) {
        return PL_NONE;
    }
    pl_obj_destination to = groups->current;
    uint64_t key = (uint64_t)to.group << 32 | (to.material->index * 4 + topology);
    plinth_mesh *mesh = mesh_of(groups, to.group);
    uint32_t *part =
        mesh ? pl_table_place(groups->builder->load, &groups->parts, key, pl_span_of("")) : NULL;
    if (part && *part == PL_NONE) {
        *part = pl_add_part(groups->builder, groups->source, mesh, to.material, topology);
    }
    return part ? *part : PL_NONE;
}

bool pl_obj_add_faces(pl_obj_groups *groups, plinth_topology topology, uint32_t count,
                      uint32_t size) {
    if (groups->current_parts[topology] == PL_NONE) {
        uint32_t part = find_part(groups, topology);
        if (part == PL_NONE) {
            return false;
        }
        groups->current_parts[topology] = part;
    }
    pl_run run = {.face_count = count,
                  .face_size = size,
                  .part = groups->current_parts[topology],
                  .smoothing_group = groups->smoothing_group};
    return pl_add_run(groups->builder->load, groups->source, run);
}
