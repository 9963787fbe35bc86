/* Adds passes, calls and their blocks to the plan. */
#include "gpu/sparse_deltas.h"
#include "picture.h"

#define MOST_POINT_SIDE 4 /* where a point is drawn as several */

/* ---- Blocks -------------------------------------------------------------------------------- */

/* Zeros, or NULL. */
static void *new_block(pl_gpu_planner *planner, size_t size, uint32_t *offset) {
    size_t padded = (size_t)pl_round_up(size, PL_GPU_BLOCK_ALIGNMENT);
    *offset = (uint32_t)planner->blocks.count;
    if (!PL_RESERVE(&planner->load, &planner->blocks, padded)) {
        return NULL;
    }
    planner->blocks.count += padded;
    return memset(planner->blocks.items + *offset, 0, padded);
}

uint32_t pl_gpu_add_block(pl_gpu_picture *picture, const void *block, size_t size) {
    uint32_t offset;
    void *copy = new_block(picture->planner, size, &offset);
    if (copy && block) {
        memcpy(copy, block, size);
    }
    return offset;
}

void pl_gpu_use_view(pl_gpu_picture *picture, const pl_gpu_view_block *block, size_t size) {
    const pl_gpu_device *device = &picture->planner->device;
    pl_gpu_view_block *copy = new_block(picture->planner, size, &picture->view_block);
    if (!copy) {
        return;
    }
    memcpy(copy, block, size);
    for (float *column = copy->view_to_clip; column < copy->view_to_clip + 16; column += 4) {
        column[1] = device->rows_rise ? -column[1] : column[1];
        column[2] = device->depth_from_minus_one ? 2 * column[2] - column[3] : column[2];
    }
    copy->first_row = device->rows_rise ? -1 : 1;
}

static uint32_t material_block(pl_gpu_planner *planner, pl_gpu_look *look) {
    if (look->block == PL_GPU_NONE) {
        float *block = new_block(planner, pl_gpu_measure_material(&look->binding), &look->block);
        if (block) {
            pl_gpu_write_material(&look->binding, block);
        }
    }
    return look->block;
}

/* Rigid draws mostly have the same one. */
static uint32_t draw_block(pl_gpu_picture *picture, const pl_gpu_draw_block *block) {
    /* NOLINTNEXTLINE(bugprone-suspicious-memory-comparison,cert-exp42-c,cert-flp37-c): as bytes */
    bool is_same = memcmp(block, &picture->last_draw_block, sizeof *block) == 0;
    if (!is_same || picture->last_draw_offset == PL_GPU_NONE) {
        picture->last_draw_block = *block;
        picture->last_draw_offset = pl_gpu_add_block(picture, block, sizeof *block);
    }
    return picture->last_draw_offset;
}

/* ---- Poses --------------------------------------------------------------------------------- */

static void add_joints(pl_gpu_picture *picture, pl_gpu_entry *entry) {
    pl_gpu_planner *planner = picture->planner;
    const plinth_skin *skin = entry->draw->node->skin;
    uint32_t *first = &planner->first_joints.items[skin->index]; /* from 1 */
    size_t count = 4 * skin->joint_count;
    if (*first == 0 && PL_RESERVE(&planner->load, &planner->pose, count)) {
        memcpy(planner->pose.items + planner->pose.count,
               plinth_pose_joint_matrices(picture->view.pose, skin), count * sizeof(pl_gpu_texel));
        *first = (uint32_t)planner->pose.count + 1;
        planner->pose.count += count;
    }
    pl_gpu_influences influences = picture->model->rig.influences[entry->draw->buffers->index];
    entry->posed.influence_count = influences.count;
    entry->posed.later_influence_count = influences.later_count;
    entry->posed.later_influences = influences.later_start;
    entry->posed.first_joint = (int32_t)*first - 1;
}

/* The texture holds floats, so the starts are marked as the deltas' own integers are. */
static void add_targets(pl_gpu_picture *picture, pl_gpu_entry *entry) {
    pl_gpu_planner *planner = picture->planner;
    const pl_gpu_rig *rig = &picture->model->rig;
    if (!PL_RESERVE(&planner->load, &planner->pose, rig->most_targets)) {
        return;
    }
    pl_gpu_target *targets = (pl_gpu_target *)(planner->pose.items + planner->pose.count);
    const float *weights = plinth_pose_morph_weights(picture->view.pose, entry->draw->node);
    pl_gpu_targets_in_use used = pl_gpu_list_targets(rig->morphs[entry->index], weights, targets);
    for (pl_gpu_target *target = targets; target < targets + used.count; target++) {
        target->positions = PL_MAX(target->positions, 0) | (int32_t)PL_GPU_INTEGER_MARK;
        target->normals = PL_MAX(target->normals, 0) | (int32_t)PL_GPU_INTEGER_MARK;
        target->tangents = PL_MAX(target->tangents, 0) | (int32_t)PL_GPU_INTEGER_MARK;
    }
    entry->posed.target_count = (int32_t)used.dense_count;
    entry->posed.sparse_deltas = used.sparse_deltas;
    entry->posed.first_target = (int32_t)planner->pose.count;
    planner->pose.count += used.count;
}

static pl_gpu_draw_block pose_entry(pl_gpu_picture *picture, pl_gpu_entry *entry,
                                    const pl_gpu_call *call) {
    if (!entry->is_posed && entry->draw->node->skin) {
        add_joints(picture, entry);
    }
    if (!entry->is_posed && entry->draw->part->morph_count > 0) {
        add_targets(picture, entry);
    }
    entry->is_posed = true;
    pl_gpu_draw_block block = entry->posed;
    uint32_t skipped = picture->planner->device.vertex_ids_skip_base ? call->base_vertex : 0;
    block.first_vertex = (int32_t)entry->draw->part->first_vertex;
    block.first_vertex_id = block.first_vertex - (int32_t)skipped;
    return block;
}

/* ---- Passes and calls ---------------------------------------------------------------------- */

void pl_gpu_need_target(pl_gpu_picture *picture, pl_gpu_texture_id id, pl_gpu_texture shape) {
    shape.level_count = PL_MAX(shape.level_count, 1);
    shape.sample_count = PL_MAX(shape.sample_count, 1);
    picture->planner->plan.textures[id] = shape;
}

pl_gpu_pass pl_gpu_new_pass(const pl_gpu_picture *picture, uint32_t color, uint32_t depth) {
    pl_gpu_pass pass = {.color = color, .depth = depth, .resolved = PL_GPU_NONE};
    memset(pass.inputs, 0xFF, sizeof pass.inputs);
    if (color != PL_GPU_OUTPUT) {
        const pl_gpu_texture *target = &picture->planner->plan.textures[PL_MIN(color, depth)];
        pass.clears = true;
        pass.viewport[2] = target->width;
        pass.viewport[3] = target->height;
    }
    if (depth != PL_GPU_NONE && picture->model && picture->model->rest) {
        PL_GPU_INPUT(pass, DELTAS) = PL_GPU_DELTAS;
        PL_GPU_INPUT(pass, POSE) = PL_GPU_POSE;
    }
    return pass;
}

void pl_gpu_begin_pass(pl_gpu_picture *picture, pl_gpu_pass pass) {
    pl_gpu_planner *planner = picture->planner;
    pass.first_call = (uint32_t)planner->calls.count;
    (void)PL_APPEND(&planner->load, &planner->passes, pass);
}

static uint32_t find_shader(pl_gpu_picture *picture, const pl_gpu_variant *variant) {
    pl_gpu_planner *planner = picture->planner;
    size_t count = planner->shaders.count;
    for (size_t i = 0; i < count; i++) {
        size_t index = (picture->last_shader + i) % count;
        if (memcmp(&planner->shaders.items[index], variant, sizeof *variant) == 0) {
            return picture->last_shader = (uint32_t)index;
        }
    }
    (void)PL_APPEND(&planner->load, &planner->shaders, *variant);
    return (uint32_t)count;
}

static void add_call(pl_gpu_picture *picture, const pl_gpu_variant *variant, pl_gpu_call call) {
    pl_gpu_planner *planner = picture->planner;
    call.shader = find_shader(picture, variant);
    call.blocks[PL_GPU_VIEW_BLOCK] = picture->view_block;
    if (!pl_failed(&planner->load) && PL_APPEND(&planner->load, &planner->calls, call)) {
        PL_LAST(&planner->passes).call_count++;
    }
}

void pl_gpu_draw_screen(pl_gpu_picture *picture, uint32_t features, uint32_t state) {
    const pl_gpu_variant variant = {.features = PL_FEATURE(IS_SCREEN) | features};
    add_call(picture, &variant,
             (pl_gpu_call){.state = state,
                           .buffers = PL_GPU_NONE,
                           .indices = PL_GPU_NONE,
                           .count = 3,
                           .instance_count = 1});
}

/* Leaves out what makes no difference, so that more draws share a shader. */
static pl_gpu_variant variant_of(const pl_gpu_picture *picture, const pl_gpu_entry *entry,
                                 const pl_gpu_binding *binding) {
    pl_gpu_variant variant = binding->variant;
    const uint8_t *units = variant.units;
    uint32_t mesh =
        picture->model->groups[entry->group].features | PL_FEATURE_IF(IS_DEFORMED, entry->deformer);
    bool is_lit = variant.features & (PL_FEATURE(IS_LIT) | PL_FEATURE(IS_PHONG));
    bool has_frame = units[PLINTH_SLOT_NORMAL] || units[PLINTH_SLOT_BUMP] ||
                     units[PLINTH_SLOT_CLEARCOAT_NORMAL] ||
                     variant.extensions >> PL_GROUP_ANISOTROPY & 1;
    uint32_t needless = has_frame ? 0 : PL_FEATURE(HAS_TANGENTS) | PL_FEATURE(MIXED_WINDING);
    if (!is_lit && !(variant.features & PL_FEATURE(SHOWS_NORMALS))) {
        needless |= PL_FEATURE(IS_TRIANGLE) | PL_FEATURE(HAS_NORMALS);
    }
    variant.features =
        (variant.features | mesh | (is_lit ? picture->light_features : 0)) & ~needless;
    variant.features |= PL_FEATURE_IF(KEEPS_DEPTH, picture->is_geometry);
    variant.lamp_count = is_lit ? picture->lamp_count : 0;
    return variant;
}

/* Draws each instance once for each pixel of a square. */
static void widen_points(pl_gpu_planner *planner, pl_gpu_call *call) {
    uint32_t side = PL_MIN((uint32_t)(planner->plan.point_size + 0.5F), MOST_POINT_SIDE);
    size_t count = (size_t)call->instance_count * side * side;
    if (!PL_RESERVE(&planner->load, &planner->instances, count)) {
        return;
    }
    for (size_t i = 0; i < count; i++) {
        size_t pixel = i / call->instance_count, row = pixel / side;
        pl_gpu_matrix *copy = &planner->instances.items[planner->instances.count + i];
        *copy = planner->instances.items[call->first_instance + i % call->instance_count];
        copy->values[3] = (float)(pixel % side) - (float)(side - 1) / 2;
        copy->values[7] = (float)row - (float)(side - 1) / 2;
    }
    call->first_instance = (uint32_t)planner->instances.count;
    call->instance_count = (uint32_t)count;
    planner->instances.count += count;
}

static pl_gpu_call call_for(const pl_gpu_picture *picture, const pl_gpu_entry *entry) {
    static const uint32_t topologies[] = {
        [PLINTH_LINES] = PL_GPU_LINES, [PLINTH_POINTS] = PL_GPU_POINTS};
    const plinth_draw *draw = entry->draw;
    bool has_indices = draw->buffers->index_size > 0;
    bool is_clockwise = entry->is_mirrored != picture->model->base.scene->clockwise;
    return (pl_gpu_call){.state =
                             topologies[draw->topology] | (is_clockwise ? PL_GPU_CLOCKWISE : 0),
                         .buffers = (uint32_t)draw->buffers->index,
                         .indices = has_indices ? PL_GPU_OWN_INDICES : PL_GPU_NONE,
                         .first_index = draw->first_index,
                         .count = (uint32_t)pl_part_corner_count(draw->part),
                         .base_vertex = has_indices ? draw->base_vertex : draw->part->first_vertex};
}

void pl_gpu_draw_entries(pl_gpu_picture *picture, size_t first, size_t count,
                         pl_gpu_manner manner) {
    pl_gpu_planner *planner = picture->planner;
    if (pl_failed(&planner->load)) {
        return;
    }
    pl_gpu_entry *entry = &planner->entries.items[first];
    pl_gpu_look *look = &planner->looks.items[manner.look];
    pl_gpu_call call = call_for(picture, entry);
    call.first_instance = (uint32_t)first;
    call.instance_count = (uint32_t)count;
    call.state |= manner.state;
    if (entry->draw->topology != PLINTH_TRIANGLES) {
        call.state &= ~(uint32_t)(PL_GPU_CULLS_BACK | PL_GPU_CULLS_FRONT | PL_GPU_GIVES_WAY);
    } else if (look->binding.variant.features & PL_FEATURE(IS_WIREFRAME)) {
        pl_gpu_outline_triangles(picture, entry, &call);
    } else if (manner.sorts_triangles) {
        pl_gpu_sort_triangles(picture, entry, &call);
    }
    if (call.state & PL_GPU_POINTS && !planner->device.has_point_size) {
        widen_points(planner, &call);
    }

    pl_gpu_draw_block block =
        entry->deformer ? pose_entry(picture, entry, &call) : (pl_gpu_draw_block){0};
    block.alpha_cutoff = manner.alpha_cutoff;
    block.skips_glass = manner.skips_glass;
    block.illumination = (float)look->binding.values.illumination;
    call.blocks[PL_GPU_DRAW_BLOCK] = draw_block(picture, &block);
    call.blocks[PL_GPU_MATERIAL_BLOCK] = material_block(planner, look);
    call.material = (uint32_t)look->binding.values.index;
    call.map_count = look->binding.map_count;
    memcpy(call.map_slots, look->binding.map_slots, sizeof call.map_slots);
    pl_gpu_variant variant = variant_of(picture, entry, &look->binding);
    add_call(picture, &variant, call);
}
