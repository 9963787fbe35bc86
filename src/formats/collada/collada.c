/* The order of the work on a Collada file, and what its <asset> says. All of it happens in the
 * file's own axes and unit, which the scene leaves at the end. */
#include "formats/collada/collada.h"

#include "formats/collada/animation/clips.h"
#include "formats/collada/materials/materials.h"
#include "formats/collada/meshes.h"
#include "formats/collada/nodes.h"
#include "mesh/repeats.h"
#include "scene/change.h"
#include "scene/extras.h"
#include "text/number.h"

#define LONGEST_TOOL 256

/* The first that any contributor states. */
static pl_span contribution(const pl_xml_element *asset, const char *name) {
    pl_span text = pl_span_of("");
    PL_XML_EACH(contributor, asset, "contributor") {
        text = text.size > 0 ? text : pl_dae_text(pl_xml_child(contributor, name));
    }
    return text;
}

static bool read_credits(pl_dae *dae, const pl_xml_element *asset) {
    plinth_asset *result = &dae->builder->asset;
    pl_span tool = contribution(asset, "authoring_tool");
    pl_span copyright = contribution(asset, "copyright");
    result->generator = tool.size > 0 ? pl_scene_string(dae->load, tool) : NULL;
    result->copyright = copyright.size > 0 ? pl_scene_string(dae->load, copyright) : NULL;
    dae->tool = (pl_span){tool.start, PL_MIN(tool.size, LONGEST_TOOL)};
    dae->is_from_new_blender = pl_span_starts_with(tool, pl_span_of("Blender ")) &&
                               tool.size >= 11 && tool.start[8] <= '9' &&
                               memcmp(tool.start, "Blender 2.8", 11) >= 0;
    const pl_span credits[PL_CREDIT_COUNT] = {pl_dae_text(pl_xml_child(asset, "title")),
                                              pl_dae_text(pl_xml_child(asset, "subject")),
                                              contribution(asset, "author"),
                                              pl_dae_text(pl_xml_child(asset, "keywords")),
                                              pl_dae_text(pl_xml_child(asset, "revision")),
                                              contribution(asset, "comments")};
    return pl_set_credits(dae->load, result, credits);
}

static plinth_axis up_axis_of(const pl_xml_element *stated) {
    pl_span name = pl_dae_text(stated);
    return pl_span_is(name, "X_UP")   ? PLINTH_AXIS_X
           : pl_span_is(name, "Z_UP") ? PLINTH_AXIS_Z
                                      : PLINTH_AXIS_Y;
}

/* 0 if it has no usable length. */
static double metres_in(const pl_xml_element *unit) {
    double metres = 1;
    pl_span stated = pl_dae_attribute(unit, "meter");
    return stated.size == 0 || (pl_parse_double(stated, &metres) && metres > 1e-30 && metres < 1e30)
               ? metres
               : 0;
}

/* Where the file states it more than once, as in a second <asset>, the last counts. */
static const pl_xml_element *find_setting(const pl_dae *dae, const char *name) {
    const pl_xml_element *last = NULL;
    PL_DAE_EACH(stated, dae, "asset", name) {
        last = stated;
    }
    return last;
}

static bool read_space(pl_dae *dae, pl_space_change *change) {
    const pl_xml_element *unit = find_setting(dae, "unit");
    *change = pl_turn_upright(up_axis_of(find_setting(dae, "up_axis")));
    change->scale = dae->metres = metres_in(unit) > 0 ? metres_in(unit) : 1;
    return metres_in(unit) > 0 || PL_DAE_WARN(dae, "bad-settings", unit,
                                              "the file's unit has no length; metres are assumed");
}

static bool warn_of_unsupported(pl_dae *dae) {
    const pl_xml_element *root = dae->xml.root;
    for (const pl_xml_element *at = root->first_child; at; at = at->next_sibling) {
        if (at->first_child && pl_dae_is_among(at, "library_physics_models library_force_fields "
                                                   "library_kinematics_models library_formulas")) {
            PL_DAE_WARN(dae, "unsupported-content", at, "<%s> is left out", at->name);
        }
    }
    plinth_axis up = up_axis_of(find_setting(dae, "up_axis"));
    for (const pl_xml_element *at = root; at; at = pl_dae_next_within(root, at)) {
        bool differs = (pl_dae_is(at, "up_axis") && up_axis_of(at) != up) ||
                       (pl_dae_is(at, "unit") && fabs(metres_in(at) / dae->metres - 1) > 1e-4);
        if (differs && pl_dae_is(at->parent, "asset") &&
            pl_dae_is_among(at->parent->parent,
                            "node geometry visual_scene library_nodes library_geometries "
                            "library_visual_scenes")) {
            PL_DAE_WARN(dae, "unsupported-content", at,
                        "a <%.80s> has its own <%s>, but the file's is used",
                        at->parent->parent->name, at->name);
        }
    }
    return !pl_failed(dae->load);
}

static bool convert(pl_dae *dae, pl_space_change *change) {
    const pl_xml_element *asset = pl_xml_child(dae->xml.root, "asset");
    return read_credits(dae, asset) && read_space(dae, change) && warn_of_unsupported(dae) &&
           pl_dae_mention_images(dae) && pl_dae_find_loose_morphs(dae) && pl_dae_add_nodes(dae) &&
           pl_dae_place_nodes(dae) && pl_dae_add_meshes(dae) && pl_dae_add_animations(dae);
}

/* The text and its numbers go before the values are merged, which would be the peak of memory. */
static bool read_collada(pl_builder *builder, const pl_file *file) {
    pl_load *load = builder->load;
    pl_dae dae = {.load = load, .builder = builder};
    pl_file text;
    pl_space_change change;
    pl_begin_stage(load, 0, 0.1F);
    if (!pl_file_fetch_all(load, file, &text) ||
        !pl_dae_open(&dae, (pl_span){text.bytes, (size_t)text.size}) || !convert(&dae, &change)) {
        return false;
    }
    pl_release(load, text.block);
    pl_release(load, dae.floats);
    pl_release(load, dae.integers);
    pl_begin_stage(load, 0.45F, 0.6F);
    return pl_merge_repeats_in_all(load, dae.rigid_sources.items, dae.rigid_sources.count,
                                   load->options.source_indices) &&
           pl_leave_file_space(builder, change);
}

static bool recognizes_collada(pl_span start, uint64_t file_size) {
    (void)file_size;
    return pl_xml_has_root(start, "COLLADA");
}

const plinth_reader pl_collada_reader = {.name = "collada",
                                         .title = "Collada",
                                         .extensions = "dae",
                                         .recognizes = recognizes_collada,
                                         .read = read_collada};
