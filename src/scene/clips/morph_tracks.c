/* Binds morph weights by their targets' names. A mesh takes the weights of its partner; or, since
 * exporters rename and split meshes, those of an unpaired node that has one of its targets. */
#include "base/limits.h"
#include "base/table.h"
#include "scene/clips/binding.h"
#include "scene/rigs.h"
#include "scene/sampling.h"

/* The scope of names in which any unpaired node may be found. */
#define ANY_NODE UINT64_MAX
#define MORPH_BITS                                                                                 \
    (PL_PROPERTY_BIT(PLINTH_PROPERTY_MORPH_WEIGHTS) | PL_PROPERTY_BIT(PLINTH_PROPERTY_MORPH_WEIGHT))

/* One morph target of one of the source's nodes. */
typedef struct source_morph {
    const plinth_track *own_track; /* of its weight alone, or NULL */
    bool is_used;
} source_morph;

typedef struct morph_binder {
    pl_binding *binding;
    pl_load *load;
    /* Within a source node, to the target's number; within ANY_NODE, to the first node. */
    pl_table exact, plain;
    size_t *first_morphs; /* for each source node */
    source_morph *morphs;
} morph_binder;

/* Maya writes "blendShape1.smile", but "smile.L" has no such prefix. */
static pl_span plain_morph_name(const char *name) {
    pl_span plain = pl_without_namespace(pl_span_of(name));
    const char *dot = memchr(plain.start, '.', plain.size);
    pl_span after = dot ? pl_span_between(dot + 1, plain.start + plain.size) : plain;
    bool is_name = after.size > 2 && (*after.start < '0' || *after.start > '9') &&
                   !pl_span_is_among(after, "left right top bottom");
    return is_name ? after : plain;
}

static bool note_first(pl_load *load, pl_table *table, uint64_t scope, pl_span name, size_t value) {
    uint32_t *place = name.size > 0 ? pl_table_place(load, table, scope, name) : NULL;
    if (place && *place == PL_NONE) {
        *place = (uint32_t)value;
    }
    return !pl_failed(load);
}

static bool has_keyed_morphs(const pl_binding *binding, uint32_t node) {
    return node != PL_NONE && binding->keyed[node].properties & MORPH_BITS;
}

static bool list_morph_names(morph_binder *m, uint32_t node) {
    const plinth_mesh *mesh = m->binding->source.nodes[node]->mesh;
    uint32_t partner = m->binding->source.partners[node];
    bool is_free = partner == PL_NONE || pl_morph_count_of(m->binding->target.nodes[partner]) == 0;
    bool ok = true;
    for (size_t i = 0; ok && i < mesh->morph_count; i++) {
        pl_span plain = plain_morph_name(mesh->morph_names[i]);
        ok = note_first(m->load, &m->exact, node, pl_span_of(mesh->morph_names[i]), i) &&
             note_first(m->load, &m->plain, node, plain, i) &&
             (!is_free || note_first(m->load, &m->plain, ANY_NODE, plain, node));
    }
    return ok;
}

static bool list_source_morphs(morph_binder *m, size_t *count) {
    const pl_binding *binding = m->binding;
    m->first_morphs = pl_allocate(m->load, binding->source.count, sizeof *m->first_morphs);
    if (!m->first_morphs) {
        return false;
    }
    for (uint32_t i = 0; i < binding->source.count; i++) {
        m->first_morphs[i] = *count;
        if (has_keyed_morphs(binding, i)) {
            *count += pl_morph_count_of(binding->source.nodes[i]);
            if (!list_morph_names(m, i)) {
                return false;
            }
        }
    }
    m->morphs = pl_allocate_zeroed(m->load, *count, sizeof *m->morphs);
    for (size_t i = 0; m->morphs && i < binding->animation->value_track_count; i++) {
        const plinth_track *track = binding->animation->value_tracks[i];
        if (track->property == PLINTH_PROPERTY_MORPH_WEIGHT) {
            m->morphs[m->first_morphs[track->node->index] + track->morph_target].own_track = track;
        }
    }
    return !pl_failed(m->load);
}

/* Either scene may have moved a node's mesh to a child. */
static uint32_t partner_of_mesh(const morph_binder *m, const plinth_node *node) {
    const uint32_t *partners = m->binding->target.partners;
    bool is_moved =
        partners[node->index] == PL_NONE && node->parent && strcmp(node->name, PL_MESH_NODE) == 0;
    uint32_t partner = partners[is_moved ? node->parent->index : node->index];
    const plinth_node *source = partner == PL_NONE ? NULL : m->binding->source.nodes[partner];
    for (size_t i = 0;
         source && !source->mesh && i < source->child_count && pl_count_effort(m->load, 1); i++) {
        if (strcmp(source->children[i]->name, PL_MESH_NODE) == 0) {
            return (uint32_t)source->children[i]->index;
        }
    }
    return partner;
}

static uint32_t find_morph_source(const morph_binder *m, const plinth_node *node) {
    uint32_t partner = partner_of_mesh(m, node);
    if (partner != PL_NONE && pl_morph_count_of(m->binding->source.nodes[partner]) > 0) {
        return has_keyed_morphs(m->binding, partner) ? partner : PL_NONE;
    }
    uint32_t found = PL_NONE;
    for (size_t i = 0; found == PL_NONE && i < node->mesh->morph_count; i++) {
        found = pl_table_find(&m->plain, ANY_NODE, plain_morph_name(node->mesh->morph_names[i]));
    }
    return found;
}

/* Targets that have no names, as in many glTF files, are matched by their places. */
static uint32_t find_morph(const morph_binder *m, const plinth_node *source,
                           const plinth_mesh *mesh, size_t morph) {
    const char *name = mesh->morph_names[morph];
    if (source->mesh->morph_count == mesh->morph_count &&
        (!*name || !*source->mesh->morph_names[morph] ||
         strcmp(name, source->mesh->morph_names[morph]) == 0)) {
        return (uint32_t)morph;
    }
    uint32_t found = pl_table_find(&m->exact, source->index, pl_span_of(name));
    return found != PL_NONE ? found
                            : pl_table_find(&m->plain, source->index, plain_morph_name(name));
}

/* Those of the target's weights that the source lacks stay at rest. */
static bool bind_all_weights(const morph_binder *m, const plinth_node *source,
                             const plinth_node *node, const uint32_t *columns) {
    const plinth_track held = {.property = PLINTH_PROPERTY_MORPH_WEIGHTS,
                               .times = (const float[]){0},
                               .key_count = 1,
                               .values = source->morph_weights,
                               .width = source->mesh->morph_count};
    const plinth_track *original = m->binding->keyed[source->index].tracks[held.property];
    original = original ? original : &held;
    plinth_track track = *original;
    track.node = node;
    track.width = node->mesh->morph_count;
    float *values = pl_copy_keys(m->load, &track);
    size_t per_key = pl_values_per_key(&track);
    for (size_t i = 0; values && i < track.key_count * per_key; i++) {
        const float *rest = i % per_key == per_key / 2 ? node->morph_weights : NULL;
        for (size_t k = 0; k < track.width; k++) {
            values[i * track.width + k] = columns[k] != PL_NONE
                                              ? original->values[i * original->width + columns[k]]
                                          : rest ? rest[k]
                                                 : 0;
        }
    }
    return values && pl_add_baked_track(m->binding->builder, track, &m->binding->previous);
}

static bool bind_morphs_of(const morph_binder *m, const plinth_node *source,
                           const plinth_node *node) {
    pl_keyed_node *keyed = &m->binding->keyed[source->index];
    uint32_t *columns = pl_allocate(m->load, node->mesh->morph_count, sizeof *columns);
    bool ok = columns != NULL, has_any = false;
    for (uint32_t i = 0; ok && i < node->mesh->morph_count; i++) {
        columns[i] = find_morph(m, source, node->mesh, i);
        if (columns[i] != PL_NONE) {
            source_morph *morph = &m->morphs[m->first_morphs[source->index] + columns[i]];
            morph->is_used = keyed->is_used = has_any = true;
            ok = !morph->own_track || pl_bind_value_track(m->binding, morph->own_track, node, i);
        }
    }
    bool keys_all = keyed->properties & PL_PROPERTY_BIT(PLINTH_PROPERTY_MORPH_WEIGHTS);
    ok = ok && (!has_any || !keys_all || bind_all_weights(m, source, node, columns));
    pl_release(m->load, columns);
    return ok;
}

/* A node that is unmatched as a whole has its own warning. */
static bool warn_of_unused_morphs(const morph_binder *m, const plinth_node *source) {
    const pl_keyed_node *keyed = &m->binding->keyed[source->index];
    bool keys_all = keyed->properties & PL_PROPERTY_BIT(PLINTH_PROPERTY_MORPH_WEIGHTS);
    bool is_matched = keyed->is_used || m->binding->source.partners[source->index] != PL_NONE;
    for (size_t i = 0; is_matched && i < source->mesh->morph_count; i++) {
        const source_morph *morph = &m->morphs[m->first_morphs[source->index] + i];
        if (!morph->is_used && (keys_all || morph->own_track) &&
            !pl_warn(
                m->load, "unmatched-morph", pl_clips_place(m->binding),
                "the model has no morph target '%.160s' for '%.160s', so its keys are left out",
                source->mesh->morph_names[i], source->name)) {
            return false;
        }
    }
    return true;
}

bool pl_bind_morphs(pl_binding *binding) {
    morph_binder m = {.binding = binding, .load = binding->builder->load};
    size_t count = 0;
    bool ok = list_source_morphs(&m, &count) && pl_count_effort(m.load, 64 * (uint64_t)count);
    for (size_t i = 0; ok && count > 0 && i < binding->target.count; i++) {
        const plinth_node *node = binding->target.nodes[i];
        uint32_t source = pl_morph_count_of(node) > 0 ? find_morph_source(&m, node) : PL_NONE;
        ok = pl_count_effort(m.load, 16 * (uint64_t)pl_morph_count_of(node)) &&
             (source == PL_NONE || bind_morphs_of(&m, binding->source.nodes[source], node));
    }
    for (uint32_t i = 0; ok && i < binding->source.count; i++) {
        ok = !has_keyed_morphs(binding, i) || warn_of_unused_morphs(&m, binding->source.nodes[i]);
    }
    pl_release(m.load, m.exact.slots);
    pl_release(m.load, m.plain.slots);
    pl_release(m.load, m.first_morphs);
    pl_release(m.load, m.morphs);
    return ok;
}
