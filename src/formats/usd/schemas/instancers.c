/* Each prototype is first copied for one instance. If that copy is only meshes that stand still,
 * each of its nodes takes a matrix for every instance, and that is all. If not, every instance gets
 * a copy of its own. */
#include "formats/usd/schemas/instancers.h"

#include "base/limits.h"
#include "base/math/matrix.h"
#include "base/math/transform.h"
#include "formats/usd/schemas/motion/motions.h"
#include "formats/usd/schemas/motion/series.h"

#include <stdio.h>
#include <stdlib.h>

struct pl_usd_instancer {
    pl_usd_prim *prim;
    plinth_node *node;
    pl_usd_paths prototypes;
    pl_usd_poses poses;
    pl_usd_series shown; /* 1 or 0 for each instance; with no samples if all are */
    bool is_animated;

    /* Lists of the instances of each prototype, in order. */
    uint32_t *firsts, *nexts;
    size_t prototype;
    uint32_t instance; /* the last that was copied, or PL_NONE */
    size_t first_node, progress;
};

/* ---- Reading ------------------------------------------------------------------------------- */

static int compare_ids(const void *a, const void *b) {
    return PL_COMPARE(*(const int64_t *)a, *(const int64_t *)b);
}

/* Zeroes the items of `shown` whose ids are among `hidden`. An instance's id is its number unless
 * the instancer states one. */
static void hide_ids(const pl_usd_array *ids, int64_t *hidden, size_t hidden_count,
                     pl_usd_array *shown) {
    if (hidden_count == 0) {
        return;
    }
    qsort(hidden, hidden_count, sizeof *hidden, compare_ids);
    for (uint32_t i = 0; i < shown->count; i++) {
        int64_t id = ids->count == shown->count ? ids->int64s[i] : i;
        shown->floats[i] =
            bsearch(&id, hidden, hidden_count, sizeof id, compare_ids) ? 0 : shown->floats[i];
    }
}

static bool read_mask(pl_usd *usd, pl_usd_instancer *self, uint32_t count) {
    pl_load *load = usd->load;
    pl_usd_entries inactive =
        pl_usd_compose_list(&usd->stage, self->prim->opinions, "inactiveIds", NULL);
    pl_usd_attribute invisible = pl_usd_get(&usd->stage, self->prim, "invisibleIds");
    if (inactive.count == 0 && !invisible.spec) {
        return true;
    }
    pl_usd_attribute stated_ids = pl_usd_get_still(usd, self->prim, "ids");
    pl_usd_array ids = pl_usd_array_of(usd, &stated_ids, PL_USD_INT64S, 1);
    int64_t *never = pl_allocate(load, inactive.count, sizeof *never);
    if (!never || !pl_usd_read_series(usd, &invisible, PL_USD_INT64S, 1, &self->shown)) {
        return false;
    }
    for (size_t i = 0; i < inactive.count; i++) {
        never[i] = inactive.items[i].item.integer;
    }
    for (size_t sample = 0; sample < PL_MAX(invisible.samples.count, 1); sample++) {
        pl_usd_array hidden = self->shown.samples[sample];
        pl_usd_array *shown = &self->shown.samples[sample];
        *shown = (pl_usd_array){
            .floats = pl_allocate(load, count, sizeof(float)), .count = count, .width = 1};
        if (!shown->floats || !pl_count_effort(load, 8 * ((uint64_t)count + inactive.count))) {
            return false;
        }
        for (uint32_t i = 0; i < count; i++) {
            shown->floats[i] = 1;
        }
        hide_ids(&ids, never, inactive.count, shown);
        hide_ids(&ids, hidden.int64s, hidden.count, shown);
        pl_release(load, hidden.block);
    }
    self->shown.is_held = true;
    return true;
}

static bool is_shown(const pl_usd_instancer *self, uint32_t instance, double time) {
    float shown = 1;
    pl_usd_series_at(&self->shown, time, instance, &shown);
    return shown != 0;
}

static bool list_instances(pl_usd *usd, pl_usd_instancer *self, const pl_usd_array *indices) {
    self->firsts = pl_allocate(usd->load, self->prototypes.count, sizeof(uint32_t));
    self->nexts = pl_allocate(usd->load, indices->count, sizeof(uint32_t));
    if (!self->firsts || !self->nexts) {
        return false;
    }
    memset(self->firsts, 0xFF, self->prototypes.count * sizeof(uint32_t));
    uint64_t bad_count = 0;
    for (uint32_t i = indices->count; i-- > 0;) {
        uint32_t prototype = (uint32_t)indices->int32s[i];
        float position[3];
        if (prototype >= self->prototypes.count ||
            !pl_usd_series_at(&self->poses.parts[0], usd->rest, i, position)) {
            bad_count++;
        } else if (pl_usd_varies(&self->shown.attribute) || is_shown(self, i, usd->rest)) {
            self->nexts[i] = self->firsts[prototype];
            self->firsts[prototype] = i;
        }
    }
    return bad_count == 0 ||
           pl_warn_times(usd->load, "bad-instance", pl_usd_prim_place(self->prim), bad_count,
                         "an instance has no prototype or no position, so it is left out");
}

/* Instances share their prototype's vertices and material. */
static bool warn_of_colors(pl_usd *usd, const pl_usd_prim *prim) {
    const pl_usd_token *name = pl_usd_name(&usd->stage, "primvars:displayColor", "");
    pl_usd_attribute colors = pl_usd_attribute_named(&usd->stage, prim, name);
    const pl_usd_token *interpolation =
        pl_usd_read_word(pl_usd_property_field(&usd->stage, prim, name, "interpolation"));
    return !colors.spec || !interpolation || pl_usd_is(interpolation, "constant") ||
           PL_USD_WARN(usd, "dropped-attribute", prim,
                       "the displayColor of each instance of '%.*s' is left out",
                       PL_USD_TOKEN_ARGS(prim->path->name));
}

pl_usd_instancer *pl_usd_read_instancer(pl_usd *usd, pl_usd_prim *prim, plinth_node *node) {
    pl_usd_stage *stage = &usd->stage;
    pl_usd_notes *notes = pl_usd_notes_of(usd->load, prim);
    pl_usd_instancer *self = pl_scratch_record(usd->load, 1, sizeof *self);
    if (!notes || !self) {
        return NULL;
    }
    if (notes->is_being_instanced) {
        pl_fail(usd->load, PLINTH_ERROR_DATA, pl_usd_prim_place(prim),
                "prototypes form a cycle: the instancer <%s> is within one of its own",
                pl_usd_spell(prim->path).text);
        return NULL;
    }
    notes->is_being_instanced = usd->nodes.items[node->index].is_pinned = true;
    *self = (pl_usd_instancer){
        .prim = prim,
        .node = node,
        .instance = PL_NONE,
        .prototypes = pl_usd_targets(stage, prim, pl_usd_name(stage, "prototypes", ""))};
    const char *rotations =
        pl_usd_get(stage, prim, "orientationsf").spec ? "orientationsf" : "orientations";
    pl_usd_attribute stated = pl_usd_get_still(usd, prim, "protoIndices");
    pl_usd_array indices = pl_usd_array_of(usd, &stated, PL_USD_INT32S, 1);
    bool ok = pl_usd_read_poses(usd, prim, (const char *const[]){"positions", rotations, "scales"},
                                &self->poses) &&
              read_mask(usd, self, indices.count) && list_instances(usd, self, &indices) &&
              warn_of_colors(usd, prim);
    pl_release(usd->load, indices.block);
    self->is_animated =
        pl_usd_any_varies(self->poses.attributes, 3) || pl_usd_varies(&self->shown.attribute);
    return ok ? self : NULL;
}

/* ---- One copy for all instances ------------------------------------------------------------ */

static plinth_transform pose_of(const pl_usd *usd, const pl_usd_instancer *self,
                                uint32_t instance) {
    plinth_transform pose = pl_identity_transform();
    pl_usd_pose_at(&self->poses, usd->rest, instance, &pose);
    return pose;
}

static bool multiply_instances(pl_usd *usd, const pl_usd_instancer *self, plinth_node *node,
                               size_t count) {
    pl_affine *to_instance = &usd->nodes.items[node->index].to_parent;
    uint64_t total = (uint64_t)count * node->instance_count;
    float *matrices = pl_check_instances(usd->load, total) && pl_count_effort(usd->load, 8 * total)
                          ? pl_record(usd->load, (size_t)total, 16 * sizeof(float))
                          : NULL;
    float *out = matrices;
    for (uint32_t i = self->instance; matrices && i != PL_NONE; i = self->nexts[i]) {
        plinth_transform pose = pose_of(usd, self, i);
        float matrix[16];
        pl_compose(&pose, matrix);
        pl_affine instance = pl_affine_from_floats(matrix);
        instance = pl_affine_product(&instance, to_instance);
        for (size_t k = 0; k < node->instance_count; k++, out += 16) {
            pl_affine inner = pl_affine_from_floats(node->mesh_to_node + 16 * k);
            inner = pl_affine_product(&instance, &inner);
            pl_affine_store(&inner, out);
        }
    }
    node->mesh_to_node = matrices;
    node->instance_count = (size_t)total;
    return matrices != NULL;
}

/* The copy's transforms go into the instances' matrices, and its nodes are left with none. */
static bool spread_copy(pl_usd *usd, const pl_usd_instancer *self) {
    const pl_affine identity = pl_affine_identity();
    pl_usd_node *all = usd->nodes.items;
    size_t count = 0;
    for (uint32_t i = self->instance; i != PL_NONE; i = self->nexts[i]) {
        count++;
    }
    all[self->first_node].to_parent = identity;
    for (size_t i = self->first_node + 1; i < usd->nodes.count; i++) {
        plinth_node *node = usd->builder->nodes.items[i];
        all[i].to_parent =
            pl_affine_product(&all[node->parent->index].to_parent, &all[i].to_parent);
        if (node->mesh && !multiply_instances(usd, self, node, count)) {
            return false;
        }
    }
    for (size_t i = self->first_node; i < usd->nodes.count; i++) {
        pl_usd_place_node(usd, usd->builder->nodes.items[i], &identity);
    }
    return true;
}

/* ---- Copying ------------------------------------------------------------------------------- */

static void evaluate_instance_visibility(const pl_usd *usd, const pl_usd_motion *motion,
                                         double time, float *values) {
    (void)usd;
    values[0] = is_shown(motion->data, motion->element, time) ? 1.0F : 0.0F;
}

/* It grows with all that one node can't repeat. */
static size_t progress_of(const pl_usd *usd) {
    return usd->motions.count + usd->rigged_count + usd->builder->cameras.count +
           usd->builder->lights.count;
}

static plinth_node *add_instance(pl_usd *usd, pl_usd_instancer *self) {
    char name[16];
    snprintf(name, sizeof name, "%u", (unsigned)self->instance);
    self->first_node = usd->nodes.count;
    plinth_node *node = pl_usd_add_node(usd, pl_span_of(name), self->node);
    if (!node) {
        return NULL;
    }
    node->hidden = !is_shown(self, self->instance, usd->rest);
    pl_usd_motion showing = {.subject = {.node = node, .property = PLINTH_PROPERTY_VISIBILITY},
                             .evaluate = evaluate_instance_visibility,
                             .data = self,
                             .element = self->instance,
                             .attributes = &self->shown.attribute,
                             .attribute_count = 1,
                             .is_linear = true};
    bool ok = pl_usd_follow_poses(usd, node, &self->poses, self->instance) &&
              pl_usd_add_motion(usd, showing);
    self->progress = progress_of(usd);
    return ok ? node : NULL;
}

/* Moves on from the copy that has just been made. */
static bool end_copy(pl_usd *usd, pl_usd_instancer *self) {
    bool serves_all = !self->is_animated && self->progress == progress_of(usd);
    if (serves_all && !spread_copy(usd, self)) {
        return false;
    }
    self->instance = serves_all ? PL_NONE : self->nexts[self->instance];
    self->prototype += self->instance == PL_NONE;
    return true;
}

bool pl_usd_next_copy(pl_usd *usd, pl_usd_instancer *instancer, pl_usd_prim **prototype,
                      plinth_node **parent) {
    if (instancer->instance != PL_NONE && !end_copy(usd, instancer)) {
        return false;
    }
    for (; instancer->prototype < instancer->prototypes.count; instancer->prototype++) {
        const pl_usd_path *path = instancer->prototypes.items[instancer->prototype];
        uint32_t instance = instancer->instance != PL_NONE
                                ? instancer->instance
                                : instancer->firsts[instancer->prototype];
        *prototype = instance != PL_NONE ? pl_usd_prim_at(&usd->stage, path) : NULL;
        if (*prototype && (*prototype)->parent) {
            instancer->instance = instance;
            *parent = add_instance(usd, instancer);
            return *parent != NULL;
        }
        if (instance != PL_NONE) {
            PL_USD_WARN(usd, "bad-reference", instancer->prim,
                        "the prototype <%s> is missing or inactive", pl_usd_spell(path).text);
        }
    }
    instancer->prim->notes->is_being_instanced = false;
    return false;
}
