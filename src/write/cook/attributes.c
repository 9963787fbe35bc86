/* Chooses the attributes that a part's look depends on, and quantises each in its own way. */
#include "write/cook/attributes.h"

#include "mesh/layout/weights.h"
#include "mesh/refine/tangents/tangents.h"
#include "write/cook/deltas.h"

/* ---- Which are kept ------------------------------------------------------------------------ */

/* What a part's materials need of it. */
typedef struct needs {
    uint64_t uv_sets; /* a bit for each */
    bool tangents, order;
    double texels; /* the most that a step of 1 in u or v crosses */
} needs;

static void add_texture(needs *needed, const plinth_texture *texture) {
    const float *matrix = texture->uv_transform;
    double stretch =
        PL_MAX(fabsf(matrix[0]) + fabsf(matrix[3]), fabsf(matrix[1]) + fabsf(matrix[4]));
    double side = PL_MAX(texture->image->width, texture->image->height);
    needed->uv_sets |= (uint64_t)1 << PL_MIN(texture->uv_set, 63);
    needed->texels = PL_MAX(needed->texels, stretch * side);
}

static void add_material(needs *needed, const plinth_material *material) {
    for (size_t i = 0; i < material->texture_count; i++) {
        add_texture(needed, material->textures[i]);
    }
    for (size_t i = 0; i < material->extension_texture_count; i++) {
        if (material->extension_textures[i]) {
            add_texture(needed, material->extension_textures[i]);
            needed->tangents = true;
        }
    }
    needed->order |= material->alpha_mode == PLINTH_ALPHA_BLEND;
    needed->tangents |= pl_needs_tangents(material);
    needed->uv_sets |= material->anisotropy != 0;
}

static needs needs_of(const plinth_scene *scene, const plinth_part *part) {
    needs needed = {0};
    add_material(&needed, part->material);
    for (size_t i = 0; part->variant_materials && i < scene->variant_count; i++) {
        add_material(&needed, plinth_variant_material(part, scene->variants[i]));
    }
    return needed;
}

static bool is_drawn(const plinth_attribute *attribute, const needs *needed) {
    switch (attribute->semantic) {
    case PLINTH_UV: return needed->uv_sets >> PL_MIN(attribute->set, 63) & 1;
    case PLINTH_TANGENT: return needed->tangents;
    case PLINTH_COLOR: return attribute->set == 0;
    default: return true;
    }
}

static void warn_of(const pl_cooking *cooking, const char *name) {
    pl_warn(cooking->load, "attribute-left-out", pl_whole_model(cooking->load),
            "the attribute '%.160s' is left out, as no material draws it; to keep it, set "
            "options.keep_attributes (--keep-attributes)",
            name);
}

void pl_choose_attributes(const pl_cooking *cooking, pl_cooked_part *part) {
    const plinth_part *source = part->source;
    const needs needed = needs_of(cooking->scene, source);
    /* An extension that plinth doesn't read may need any of them. */
    bool keeps_all = cooking->options->keep_attributes || source->extensions;
    /* Flat normals give each corner a vertex of its own. Levels of detail must share those. */
    bool leaves_normals =
        source->has_implied_normals && !keeps_all && !needed.tangents && source->lod_count == 0;
    for (size_t i = 0; i < source->buffers->attribute_count; i++) {
        const plinth_attribute *attribute = source->buffers->attributes[i];
        if (!keeps_all && !is_drawn(attribute, &needed)) {
            warn_of(cooking, plinth_semantic_name(attribute->semantic));
        } else if (attribute->semantic != PLINTH_CUSTOM &&
                   !(leaves_normals && attribute->semantic == PLINTH_NORMAL)) {
            part->kept |= (uint64_t)1 << i;
        }
    }
    part->keeps_customs = keeps_all;
    part->keeps_order = needed.order || source->topology != PLINTH_TRIANGLES;
    for (size_t i = 0; !keeps_all && i < source->custom_attribute_count; i++) {
        warn_of(cooking, source->custom_attributes[i]->name);
    }
    part->uv_error = cooking->options->uv_error == 0 && needed.texels > 0
                         ? PL_MIN(cooking->bounds.uv, 0.25 / needed.texels)
                         : cooking->bounds.uv;
}

/* ---- Their columns ------------------------------------------------------------------------- */

static float *read_values(const plinth_part *part, const plinth_attribute *attribute, size_t width,
                          float *out) {
    plinth_read_attribute(part->buffers, attribute->semantic, attribute->set, part->first_vertex,
                          part->vertex_count, width, out);
    return out;
}

static bool are_all(float value, const float *values, size_t count, size_t pitch) {
    size_t i = 0;
    while (i < count && values[i * pitch] == value) {
        i++;
    }
    return i == count;
}

static pl_column quantize_colors(const pl_cooking *cooking, const pl_cooked_part *part,
                                 const plinth_attribute *attribute, float *values) {
    const plinth_part *source = part->source;
    size_t count = source->vertex_count;
    bool is_morphed = pl_is_morphed(source, attribute);
    read_values(source, attribute, 4, values);
    bool has_alpha =
        attribute->component_count == 4 && (is_morphed || !are_all(1, values + 3, count, 4));
    size_t width = has_alpha ? 4 : 3;
    read_values(source, attribute, width, values);
    if (!part->keeps_customs && !is_morphed && are_all(1, values, count * width, 1)) {
        return (pl_column){0};
    }
    return pl_unorm_column(cooking->load, values, count, width,
                           pl_unorm_steps(2 * cooking->bounds.color));
}

/* `values` has room for four floats a vertex. */
static pl_column quantize(const pl_cooking *cooking, const pl_cooked_part *part,
                          const plinth_attribute *attribute, float *values) {
    pl_load *load = cooking->load;
    const plinth_part *source = part->source;
    size_t count = source->vertex_count;
    switch (attribute->semantic) {
    case PLINTH_POSITION:
        pl_round_shared_positions(&cooking->grids, part->grid,
                                  read_values(source, attribute, 3, values), count);
        return pl_grid_column(load, values, count, 3, part->grid.exponent);
    case PLINTH_NORMAL:
    case PLINTH_TANGENT:
        return pl_direction_column(load, read_values(source, attribute, 4, values), count,
                                   attribute->semantic == PLINTH_NORMAL ? 3 : 4,
                                   cooking->bounds.normal);
    case PLINTH_UV:
        return pl_grid_column(load, read_values(source, attribute, 2, values), count, 2,
                              pl_grid_exponent(part->uv_error));
    case PLINTH_COLOR: return quantize_colors(cooking, part, attribute, values);
    default: return (pl_column){0}; /* joints and weights go together */
    }
}

/* Each array has `count` vertices of the first set, then of the second, and so on. */
static void round_influences(float *joints, float *weights, size_t count, size_t set_count,
                             uint32_t steps) {
    for (size_t vertex = 0; steps > 0 && vertex < count; vertex++) {
        double rounded[PL_MOST_INFLUENCES], sum = 0;
        for (size_t rank = 0; rank < 4 * set_count; rank++) {
            sum += rounded[rank] = weights[(rank / 4 * count + vertex) * 4 + rank % 4];
        }
        for (size_t rank = 0; sum > 0 && rank < 4 * set_count; rank++) {
            rounded[rank] /= sum;
        }
        pl_round_weights(rounded, 4 * set_count, steps);
        for (size_t rank = 0; rank < 4 * set_count; rank++) {
            size_t at = (rank / 4 * count + vertex) * 4 + rank % 4;
            weights[at] = (float)rounded[rank];
            joints[at] = rounded[rank] > 0 ? joints[at] : 0;
        }
    }
}

static bool quantize_influences(const pl_cooking *cooking, pl_cooked_part *part) {
    pl_load *load = cooking->load;
    const plinth_part *source = part->source;
    const plinth_buffers *buffers = source->buffers;
    size_t count = source->vertex_count;
    uint32_t set_count = 0;
    while (set_count < PL_MOST_INFLUENCES / 4 &&
           plinth_find_attribute(buffers, PLINTH_WEIGHTS, set_count)) {
        set_count++;
    }
    float *joints = pl_allocate(load, count, (size_t)set_count * 8 * sizeof(float));
    if (!joints) {
        return false;
    }
    float *weights = joints + 4 * count * set_count;
    for (uint32_t set = 0; set < set_count; set++) {
        plinth_read_attribute(buffers, PLINTH_JOINTS, set, source->first_vertex, count, 4,
                              joints + 4 * count * set);
        plinth_read_attribute(buffers, PLINTH_WEIGHTS, set, source->first_vertex, count, 4,
                              weights + 4 * count * set);
    }
    uint32_t steps = set_count > 0 ? pl_unorm_steps(cooking->bounds.weight) : 0;
    round_influences(joints, weights, count, set_count, steps);
    while (set_count > 1 && are_all(0, weights + 4 * count * (set_count - 1), 4 * count, 1)) {
        set_count--;
    }
    for (size_t i = 0; i < buffers->attribute_count; i++) {
        const plinth_attribute *attribute = buffers->attributes[i];
        size_t first = 4 * count * attribute->set;
        if (attribute->semantic == PLINTH_JOINTS && attribute->set < set_count) {
            part->attributes[i] = pl_joint_column(load, joints + first, count);
        } else if (attribute->semantic == PLINTH_WEIGHTS && attribute->set < set_count) {
            part->attributes[i] = pl_unorm_column(load, weights + first, count, 4, steps);
        }
    }
    pl_release(load, joints);
    return true;
}

bool pl_quantize_attributes(const pl_cooking *cooking, pl_cooked_part *part) {
    pl_load *load = cooking->load;
    const plinth_part *source = part->source;
    const plinth_buffers *buffers = source->buffers;
    part->attributes = pl_scratch_record(load, pl_column_count(source), sizeof(pl_column));
    float *values = pl_allocate(load, source->vertex_count, 4 * sizeof(float));
    if (!part->attributes || !values) {
        return false;
    }
    for (uint64_t left = part->kept; left; left &= left - 1) {
        size_t i = pl_lowest_bit(left);
        part->attributes[i] = quantize(cooking, part, buffers->attributes[i], values);
    }
    pl_release(load, values);
    quantize_influences(cooking, part);
    for (size_t i = 0; i < buffers->attribute_count; i++) {
        part->kept &= ~((uint64_t)!part->attributes[i].bytes << i);
    }
    for (size_t i = 0; part->keeps_customs && i < source->custom_attribute_count; i++) {
        const plinth_custom_attribute *custom = source->custom_attributes[i];
        if (custom->values) {
            part->attributes[buffers->attribute_count + i] =
                pl_float_column(load, custom->values, source->vertex_count, custom->width);
        }
    }
    return !pl_failed(load);
}
