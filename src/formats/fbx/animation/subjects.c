#include "formats/fbx/animation/subjects.h"

#include "formats/fbx/scene/materials/materials.h"
#include "formats/fbx/scene/nodes.h"
#include "formats/fbx/scene/shapes.h"

#include <stdlib.h>

typedef struct pl_fbx_dependent {
    uint32_t subject;
    uint32_t next; /* plus one, or 0 */
} pl_fbx_dependent;

enum {
    IS_DRIVEN = 1,
    INHERITS_SCALE = 2
};

static bool add_dependent(const pl_fbx *fbx, pl_fbx_subjects *subjects, size_t list,
                          size_t subject) {
    uint32_t *first = &subjects->first_dependents[list];
    if (!PL_APPEND(fbx->load, &subjects->dependents,
                   (pl_fbx_dependent){(uint32_t)subject, *first})) {
        return false;
    }
    *first = (uint32_t)subjects->dependents.count;
    return true;
}

static bool depend_on(const pl_fbx *fbx, pl_fbx_subjects *subjects, const pl_fbx_object *object,
                      size_t subject) {
    return !object || add_dependent(fbx, subjects, object->index, subject);
}

static bool add_node_dependencies(const pl_fbx *fbx, pl_fbx_takes *takes, pl_fbx_subjects *subjects,
                                  const plinth_node *node) {
    const pl_fbx_object *model = fbx->models.items[node->index];
    const pl_fbx_object *camera = node->camera ? pl_fbx_attribute(fbx, model, "Camera") : NULL;
    const pl_fbx_object *light = node->light ? pl_fbx_attribute(fbx, model, "Light") : NULL;
    pl_fbx_blend_channels channels = pl_fbx_channels_of(fbx, node);
    bool ok = pl_fbx_spend(takes, 1 + channels.count) &&
              depend_on(fbx, subjects, model, node->index) &&
              depend_on(fbx, subjects, camera, node->index) &&
              depend_on(fbx, subjects, light, node->index);
    for (size_t i = 0; ok && i < channels.count; i++) {
        ok = depend_on(fbx, subjects, channels.items[i].object, node->index);
    }
    return ok;
}

bool pl_fbx_begin_subjects(const pl_fbx *fbx, pl_fbx_takes *takes, pl_fbx_subjects *subjects) {
    const pl_builder *builder = fbx->builder;
    size_t node_count = fbx->models.count;
    subjects->first_dependents =
        pl_scratch_record(fbx->load, fbx->graph->object_count + node_count, sizeof(uint32_t));
    subjects->marks = pl_scratch_record(fbx->load, node_count + builder->materials.list.count, 1);
    bool ok = subjects->first_dependents && subjects->marks;
    for (size_t i = 0; ok && i < node_count; i++) {
        ok = add_node_dependencies(fbx, takes, subjects, builder->nodes.items[i]);
    }
    for (size_t i = 0; ok && i < builder->materials.list.count; i++) {
        ok = depend_on(fbx, subjects, pl_fbx_material_object(fbx, builder->materials.list.items[i]),
                       node_count + i);
    }
    return ok;
}

bool pl_fbx_add_heir(const pl_fbx *fbx, pl_fbx_subjects *subjects, const plinth_node *heir) {
    return add_dependent(fbx, subjects, fbx->graph->object_count + heir->parent->index,
                         heir->index);
}

/* Lists those that have not got this mark yet, which may list one twice. */
static bool list_dependents(pl_fbx_takes *takes, pl_fbx_subjects *subjects, size_t list,
                            uint8_t mark) {
    bool ok = true;
    for (uint32_t link = subjects->first_dependents[list]; ok && link;) {
        pl_fbx_dependent next = subjects->dependents.items[link - 1];
        ok = pl_fbx_spend(takes, 1) &&
             (subjects->marks[next.subject] & mark ||
              PL_APPEND(takes->document->load, &subjects->list, next.subject));
        subjects->marks[next.subject] |= mark;
        link = next.next;
    }
    return ok;
}

static int compare_subjects(const void *a, const void *b) {
    uint32_t first = *(const uint32_t *)a;
    uint32_t second = *(const uint32_t *)b;
    return PL_COMPARE(first, second);
}

static void sort_subjects(pl_fbx_subjects *subjects) {
    uint32_t *list = subjects->list.items;
    size_t count = subjects->list.count;
    if (count > 1) {
        qsort(list, count, sizeof *list, compare_subjects);
    }
    subjects->list.count = 0;
    for (size_t i = 0; i < count; i++) {
        if (subjects->marks[list[i]]) {
            subjects->marks[list[i]] = 0;
            list[subjects->list.count++] = list[i];
        }
    }
}

bool pl_fbx_list_subjects(const pl_fbx *fbx, pl_fbx_takes *takes, const pl_fbx_take *take,
                          pl_fbx_subjects *subjects) {
    subjects->list.count = 0;
    bool ok = true;
    for (size_t i = 0; ok && i < take->driver_count; i++) {
        const pl_fbx_driver *driver = &takes->drivers.items[take->first_driver + i];
        bool is_first_of_object = driver->sibling == PL_NONE;
        ok = !is_first_of_object ||
             list_dependents(takes, subjects, driver->object->index, IS_DRIVEN);
    }
    size_t driven_count = subjects->list.count;
    for (size_t i = 0; ok && i < subjects->list.count; i++) {
        uint32_t subject = subjects->list.items[i];
        bool passes_scale_on =
            i >= driven_count ||
            (subject < fbx->models.count &&
             pl_fbx_find_driver(takes, take, fbx->models.items[subject], "Lcl Scaling"));
        ok = !passes_scale_on ||
             list_dependents(takes, subjects, fbx->graph->object_count + subject, INHERITS_SCALE);
    }
    sort_subjects(subjects);
    return ok;
}
