/* Finds the curves that change and have no track, and the targets that move and aren't followed. */
#include "formats/fbx/animation/unplayed.h"

#include "formats/fbx/animation/mixer.h"
#include "formats/fbx/scene/aim.h"
#include "formats/fbx/scene/materials/names.h"

/* Blender repeats a blend shape's curve on its geometry. What isn't in the scene, such as a
 * viewport's camera or an unused material, isn't missed either. */
static bool would_be_missed(const pl_fbx *fbx, const pl_fbx_driver *driver) {
    const pl_fbx_object *object = driver->object;
    if (pl_span_is(object->subclass, "CameraSwitcher") || pl_fbx_is_texture(object)) {
        return true;
    }
    const pl_fbx_object *model =
        pl_fbx_is(object, "Model", NULL) ? object : pl_fbx_destination(object, "Model", NULL);
    return model && fbx->made[model->index].node && !pl_fbx_is(object, "Geometry", NULL) &&
           !pl_span_is(driver->property, "Visibility");
}

static bool warn_if_it_changes(const pl_fbx *fbx, pl_fbx_mixer mixer, const pl_fbx_driver *driver) {
    double unused[3] = {0};
    if (!pl_fbx_connect_driver(&mixer, driver, (pl_fbx_variable){.values = unused, .width = 3})) {
        return false;
    }
    bool changes = mixer.curves.count > 0;
    pl_fbx_release_mixer(&mixer);
    return !changes || pl_warn(fbx->load, "unsupported-animation",
                               pl_fbx_place(fbx->document, driver->object->record),
                               "the curves of a %.*s's '%.*s' are left out",
                               PL_SPAN_ARGS(driver->object->kind), PL_SPAN_ARGS(driver->property));
}

typedef struct pl_fbx_aimer {
    const plinth_node *node, *target;
} pl_fbx_aimer;

bool pl_fbx_find_aimers(const pl_fbx *fbx, pl_fbx_aimers *aimers) {
    for (size_t i = 0; i < fbx->models.count; i++) {
        const plinth_node *node = fbx->builder->nodes.items[i];
        const plinth_node *target =
            node->camera || node->light
                ? pl_fbx_target_of(fbx, fbx->models.items[i], "LookAtProperty")
                : NULL;
        if (target && !PL_APPEND(fbx->load, &aimers->list, (pl_fbx_aimer){node, target})) {
            return false;
        }
    }
    aimers->changing = pl_scratch_record(fbx->load, fbx->builder->nodes.count, 1);
    return aimers->changing != NULL;
}

/* Sets or clears the bits of the newest animation's tracks. */
static void mark_changes(const pl_builder *builder, uint8_t *changing, bool is_set) {
    for (size_t i = 1; i <= PL_LAST(&builder->animations)->track_count; i++) {
        const plinth_track *track = builder->tracks.items[builder->tracks.count - i];
        uint8_t *bits = &changing[track->node->index];
        unsigned bit = track->key_count > 1 ? 1U << track->property : 0;
        *bits = (uint8_t)(is_set ? *bits | bit : 0);
    }
}

/* Exporters that bake a take turn the node toward its target themselves. */
static bool warn_of_targets(const pl_fbx *fbx, const pl_fbx_aimers *aimers) {
    mark_changes(fbx->builder, aimers->changing, true);
    bool ok = true;
    for (size_t i = 0; ok && i < aimers->list.count; i++) {
        const plinth_node *node = aimers->list.items[i].node;
        uint8_t own = aimers->changing[node->index];
        uint8_t either = own | aimers->changing[aimers->list.items[i].target->index];
        if (either & 1 << PLINTH_PROPERTY_TRANSLATION && !(own & 1 << PLINTH_PROPERTY_ROTATION)) {
            ok = pl_warn(fbx->load, "unsupported-animation",
                         pl_fbx_place(fbx->document, fbx->models.items[node->index]->record),
                         "'%.160s' doesn't follow its target; bake the animation on export",
                         node->name);
        }
    }
    mark_changes(fbx->builder, aimers->changing, false);
    return ok;
}

bool pl_fbx_warn_of_unplayed(const pl_fbx *fbx, pl_fbx_takes *takes, const pl_fbx_take *take,
                             const pl_fbx_aimers *aimers) {
    for (size_t i = 0; i < take->driver_count; i++) {
        const pl_fbx_driver *driver = &takes->drivers.items[take->first_driver + i];
        if (driver->is_lowest && !driver->is_played && would_be_missed(fbx, driver) &&
            !warn_if_it_changes(fbx, (pl_fbx_mixer){.takes = takes, .take = take}, driver)) {
            return false;
        }
    }
    return pl_fbx_spend(takes, aimers->list.count) && warn_of_targets(fbx, aimers);
}
