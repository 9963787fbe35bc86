/* The order of the work on a USD file, and what its root layer says about the whole:
 *
 *     syntax/       bytes -> layers of specs
 *     composition/  layers -> a stage of prims
 *     schemas/      prims -> the builder's nodes, meshes, materials and tracks
 *
 * All of it happens in the file's own axes and unit, which the scene leaves at the end. */
#include "formats/usd/usd.h"

#include "formats/usd/composition/variants.h"
#include "formats/usd/schemas/motion/motions.h"
#include "formats/usd/schemas/nodes.h"
#include "formats/usd/schemas/origin.h"
#include "mesh/repeats.h"
#include "scene/change.h"
#include "scene/extras.h"
#include "text/words.h"

#define USUAL_METRES_PER_UNIT 0.01

static pl_usd_value setting(const pl_usd *usd, const char *name) {
    return pl_usd_field_of(usd->stage.root_layer->root, name);
}

static bool read_settings(pl_usd *usd, pl_space_change *change) {
    double metres[16] = {USUAL_METRES_PER_UNIT};
    double start[16] = {-INFINITY};
    double end[16] = {-INFINITY};
    pl_usd_read_numbers(setting(usd, "metersPerUnit"), metres);
    pl_usd_read_numbers(setting(usd, "startTimeCode"), start);
    pl_usd_read_numbers(setting(usd, "endTimeCode"), end);
    bool has_length = metres[0] > 1e-30 && metres[0] < 1e30;
    const pl_usd_token *up = pl_usd_read_word(setting(usd, "upAxis"));
    bool is_z_up = pl_usd_is(up, "Z");
    if (up && !is_z_up && !pl_usd_is(up, "Y")) {
        pl_warn(usd->load, "bad-settings", pl_usd_prim_place(usd->stage.root),
                "upAxis is '%.*s', not 'Y' or 'Z'; Y is assumed", PL_SPAN_ARGS(up->text));
    }
    *change = pl_turn_upright(is_z_up ? PLINTH_AXIS_Z : PLINTH_AXIS_Y);
    change->scale = usd->metres = has_length ? metres[0] : USUAL_METRES_PER_UNIT;
    usd->rest = isfinite(start[0]) ? start[0] : -INFINITY;
    usd->end = isfinite(end[0]) ? end[0] : -INFINITY;
    return has_length || pl_warn(usd->load, "bad-settings", pl_usd_prim_place(usd->stage.root),
                                 "metersPerUnit has no length; centimetres are assumed");
}

/* Exporters sign their work in the layer's documentation. */
static bool read_generator(pl_usd *usd) {
    const pl_usd_token *stated = pl_usd_read_word(setting(usd, "documentation"));
    pl_span rest = stated ? pl_trim(stated->text) : pl_span_of("");
    pl_span line = pl_take_line(&rest);
    usd->uses_display_names = pl_span_starts_with(line, pl_span_of("plinth "));
    usd->builder->asset.generator = line.size > 0 ? pl_scene_string(usd->load, line) : NULL;
    return !pl_failed(usd->load);
}

/* So that `info` can show what there is to choose from. */
static bool publish_variants(const pl_usd *usd) {
    pl_usd_variants all = {0};
    if (!pl_usd_list_variants(&usd->stage, &all) || all.count == 0) {
        return !pl_failed(usd->load);
    }
    pl_extras extras;
    pl_begin_extras(&extras, usd->load);
    pl_json_begin_object(&extras.json, "variantSets");
    for (size_t i = 0; i < all.count; i++) {
        const pl_usd_token *set = all.items[i]->name;
        if (i == 0 || all.items[i - 1]->name != set) {
            pl_json_begin_array(&extras.json, set->text.start);
        }
        pl_json_put_string(&extras.json, NULL, all.items[i]->variant->text.start);
        if (i + 1 == all.count || all.items[i + 1]->name != set) {
            pl_json_end_array(&extras.json);
        }
    }
    pl_json_end_object(&extras.json);
    return pl_end_extras(&extras, &usd->builder->asset.extras);
}

static bool convert(pl_usd *usd, const pl_file *file, pl_space_change *change) {
    pl_begin_stage(usd->load, 0, 0.1F);
    if (!pl_usd_open_stage(&usd->stage, &usd->builder->materials, file)) {
        return false;
    }
    pl_begin_stage(usd->load, 0.1F, 0.45F);
    return read_settings(usd, change) && read_generator(usd) && pl_usd_add_nodes(usd) &&
           pl_usd_check_choices(&usd->stage) && publish_variants(usd) &&
           pl_usd_choose_origin(usd) && pl_usd_add_animation(usd);
}

static bool read_usd(pl_builder *builder, const pl_file *file) {
    pl_load *load = builder->load;
    pl_usd usd = {.load = load, .builder = builder};
    pl_space_change change;
    builder->materials.states_alpha_modes = builder->materials.states_gltf_forms = true;
    bool is_read = convert(&usd, file, &change);
    pl_usd_close_stage(&usd.stage);
    if (!is_read) {
        return false;
    }
    load->options.variant = NULL; /* it has chosen what was composed, and is no material variant */
    bool is_in_our_space = change.scale == 1 && change.from[1] == 1;
    pl_begin_stage(load, 0.45F, 0.6F);
    return pl_merge_repeats_in_all(load, usd.repeating_sources.items, usd.repeating_sources.count,
                                   true) &&
           (is_in_our_space || pl_leave_file_space(builder, change));
}

static bool recognizes_usd(pl_span start, uint64_t file_size) {
    (void)file_size;
    return pl_usd_is_layer(start);
}

const plinth_reader pl_usd_reader = {.name = "usd",
                                     .title = "USD",
                                     .extensions = "usd usda usdc usdz",
                                     .recognizes = recognizes_usd,
                                     .read = read_usd};
