/* Turns a morph's targets into deltas. Those of a RELATIVE morph are deltas already. A NORMALIZED
 * one takes from its base what it gives its targets, which is to add their differences from it. */
#include "formats/collada/morphs.h"

#include "base/limits.h"
#include "base/math/numbers.h"
#include "mesh/morphs.h"
#include "scene/file_order.h"

typedef struct morph_maker {
    pl_dae *dae;
    pl_load *load;
    pl_source *source;
    uint32_t file_count; /* of the base's positions */
    bool is_relative;
    uint32_t *corners; /* one for each position; NULL unless normals morph too */
    uint32_t *moved;   /* room for the positions that one target moves */
} morph_maker;

static uint32_t file_index(const pl_source *source, uint32_t position) {
    return source->file_indices ? source->file_indices[position] : position;
}

/* A delta goes with a position, but a normal with a corner. So a position with several normals, as
 * on a hard edge, becomes one for each. */
static bool split_positions(morph_maker *self) {
    pl_source *source = self->source;
    pl_channel *positions = &source->channels[PL_POSITIONS];
    uint32_t *file_indices = pl_allocate(self->load, source->corner_count, sizeof(uint32_t));
    self->corners = pl_allocate(self->load, source->corner_count, sizeof(uint32_t));
    pl_table numbers = {0};
    uint32_t count = 0;
    for (uint32_t corner = 0; file_indices && self->corners && corner < source->corner_count;
         corner++) {
        uint64_t pair = (uint64_t)positions->indices[corner] << 32 |
                        source->channels[PL_NORMALS].indices[corner];
        uint32_t *number = pl_table_place(self->load, &numbers, pair, pl_span_of(""));
        if (!number) {
            return false;
        }
        if (*number == PL_NONE) {
            file_indices[count] = positions->indices[corner];
            self->corners[count] = corner;
            *number = count++;
        }
        positions->indices[corner] = *number;
    }
    pl_release(self->load, numbers.slots);
    float *values = pl_allocate(self->load, count, 3 * sizeof(float));
    if (!values || !file_indices || !self->corners) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        memcpy(values + 3 * i, positions->values + 3 * (size_t)file_indices[i], 3 * sizeof(float));
    }
    if (self->load->purpose == PL_FOR_FILE_ORDER) {
        source->list =
            pl_add_position_list(self->dae->builder, positions->values, positions->count);
    }
    pl_release(self->load, positions->values);
    positions->values = values;
    positions->count = count;
    source->file_indices = file_indices;
    return !pl_failed(self->load);
}

/* Keeps just those of a block of deltas that move. */
static bool add_deltas(const morph_maker *self, uint32_t target, pl_channel_id channel,
                       float *values) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < self->source->channels[PL_POSITIONS].count; i++) {
        if (pl_delta_moves(values + 3 * (size_t)i, 3)) {
            memmove(values + 3 * (size_t)count, values + 3 * (size_t)i, 3 * sizeof(float));
            self->moved[count++] = i;
        }
    }
    float *kept = count > 0 ? pl_allocate(self->load, count, 3 * sizeof(float)) : NULL;
    if (kept) {
        memcpy(kept, values, (size_t)count * 3 * sizeof(float));
        pl_add_deltas(
            self->load, self->source,
            (pl_deltas){.target = target, .channel = channel, .values = kept, .count = count},
            self->moved);
    }
    return !pl_failed(self->load);
}

/* False if one is no number. */
static bool find_position_deltas(const morph_maker *self, const pl_dae_accessor *target,
                                 float *deltas) {
    const pl_channel *base = &self->source->channels[PL_POSITIONS];
    for (uint32_t i = 0; i < base->count; i++) {
        pl_vector stated = pl_dae_vector(target, file_index(self->source, i));
        if (isnan(pl_dot(stated, stated))) {
            return false;
        }
        pl_store_vector(self->is_relative ? stated
                                          : pl_minus(stated, pl_vector_at(base->values, i)),
                        deltas + 3 * (size_t)i);
    }
    return true;
}

/* False unless the target has a normal for each of the base's corners, in the same order. */
static bool find_normal_deltas(const morph_maker *self, const pl_source *target, float *deltas) {
    const pl_source *source = self->source;
    const pl_channel *own = &source->channels[PL_NORMALS], *stated = &target->channels[PL_NORMALS];
    if (target->corner_count != source->corner_count || !stated->values || stated->has_gaps) {
        return false;
    }
    for (uint32_t i = 0; i < source->channels[PL_POSITIONS].count; i++) {
        uint32_t corner = self->corners[i];
        if (target->channels[PL_POSITIONS].indices[corner] != file_index(source, i)) {
            return false;
        }
        pl_vector base = pl_vector_at(own->values, own->indices[corner]);
        pl_vector normal = pl_vector_at(stated->values, stated->indices[corner]);
        pl_vector delta =
            pl_minus(pl_unit_or(self->is_relative ? pl_plus(base, normal) : normal, base), base);
        /* What rounding alone made would keep the target from being sparse. */
        pl_store_vector(pl_dot(delta, delta) > 1e-12 ? delta : (pl_vector){0, 0, 0},
                        deltas + 3 * (size_t)i);
    }
    return true;
}

static bool add_target(const morph_maker *self, uint32_t number, pl_dae_geometry *target,
                       float *deltas) {
    if (!target->positions || target->positions->count != self->file_count ||
        !find_position_deltas(self, target->positions, deltas)) {
        return PL_DAE_WARN(
            self->dae, "bad-morph", target->element,
            "the morph target '%.*s' doesn't fit its mesh or is no number, so it moves nothing",
            PL_SPAN_ARGS(pl_dae_name(target->element)));
    }
    if (!pl_count_effort(self->load, self->source->channels[PL_POSITIONS].count) ||
        !add_deltas(self, number, PL_POSITIONS, deltas)) {
        return false;
    }
    pl_source read = {0};
    bool ok = !self->corners || (pl_dae_read_geometry(self->dae, target, true, &read) &&
                                 (!find_normal_deltas(self, &read, deltas) ||
                                  add_deltas(self, number, PL_NORMALS, deltas)));
    pl_release_channel(self->load, &read.channels[PL_POSITIONS]);
    pl_release_channel(self->load, &read.channels[PL_NORMALS]);
    pl_release(self->load, read.runs.items);
    return ok;
}

static const pl_xml_element *input_of(const pl_xml_element *morph, const char *semantic) {
    return pl_dae_input(pl_xml_child(morph, "targets"), semantic);
}

bool pl_dae_add_morph(pl_dae *dae, const pl_dae_instance *instance, plinth_mesh *mesh,
                      pl_source *source) {
    pl_load *load = dae->load;
    const pl_dae_accessor *ids = pl_dae_names_of(dae, input_of(instance->morph, "MORPH_TARGET"));
    if (!ids || ids->count == 0) {
        return !pl_failed(load);
    }
    morph_maker self = {.dae = dae,
                        .load = load,
                        .source = source,
                        .file_count = source->channels[PL_POSITIONS].count,
                        .is_relative =
                            pl_span_is(pl_dae_attribute(instance->morph, "method"), "RELATIVE")};
    const pl_channel *normals = &source->channels[PL_NORMALS];
    bool keeps_normals =
        normals->values && !normals->has_gaps && load->options.normals <= PLINTH_NORMALS_KEEP;
    if (keeps_normals && !split_positions(&self)) {
        return false;
    }
    uint32_t count = source->channels[PL_POSITIONS].count;
    const char **names = pl_record(load, ids->count, sizeof *names);
    float *deltas = pl_allocate(load, count, 3 * sizeof(float));
    self.moved = pl_allocate(load, count, sizeof(uint32_t));
    for (uint32_t i = 0; names && deltas && self.moved && i < ids->count && !pl_failed(load); i++) {
        pl_span id = pl_dae_word(ids, i);
        pl_dae_geometry *target = pl_dae_geometry_of(dae, pl_dae_find(dae, "geometry", id));
        names[i] = pl_scene_string(load, target ? pl_dae_name(target->element) : id);
        if (target) {
            add_target(&self, i, target, deltas);
        } else {
            PL_DAE_WARN(dae, "bad-morph", instance->morph,
                        "the morph target '%.*s' is not in the file, so it moves nothing",
                        PL_SPAN_ARGS(id));
        }
    }
    mesh->morph_names = names;
    mesh->morph_count = ids->count;
    pl_release(load, deltas);
    pl_release(load, self.moved);
    pl_release(load, self.corners);
    return !pl_failed(load);
}

void pl_dae_read_morph_weights(pl_dae *dae, const pl_dae_accessor *stated, size_t count,
                               float *weights) {
    pl_dae_values values = pl_dae_values_of(dae, stated ? stated->array : NULL);
    for (size_t i = 0; i < count; i++) {
        size_t place = stated && i < stated->count
                           ? stated->offset + i * stated->stride + stated->places[0]
                           : SIZE_MAX;
        weights[i] = place < values.count ? pl_tidy_float(values.numbers[place]) : 0;
    }
}

bool pl_dae_give_morph_weights(pl_dae *dae, const pl_xml_element *morph, plinth_node *node) {
    if (!pl_count_effort(dae->load, pl_dae_cost_of(morph))) {
        return false;
    }
    size_t count = node->mesh->morph_count;
    const pl_dae_accessor *stated = pl_dae_numbers_of(dae, input_of(morph, "MORPH_WEIGHT"), 1);
    float *weights = count > 0 && stated ? pl_record(dae->load, count, sizeof *weights) : NULL;
    if (!weights) {
        return !pl_failed(dae->load);
    }
    pl_dae_read_morph_weights(dae, stated, count, weights);
    node->morph_weights = weights;
    return pl_dae_add_subject(dae, (pl_dae_subject){.owner = stated->array,
                                                    .property = PLINTH_PROPERTY_MORPH_WEIGHTS,
                                                    .node = node,
                                                    .weights = stated});
}
