/* Runs the USDZ writer's steps in order, and gives the layer its metadata. */
#include "write/usd/usdz.h"

#include "write/usd/schemas/losses.h"
#include "write/usd/schemas/materials.h"
#include "write/usd/schemas/meshes.h"
#include "write/usd/schemas/nodes.h"
#include "write/usd/schemas/rigs.h"
#include "write/usd/schemas/skeletons.h"
#include "write/usd/schemas/timeline.h"

/* With this in a layer's documentation, plinth's reader takes display names for names. */
#define GENERATOR "plinth " PLINTH_VERSION

static void write_metadata(pl_usdz_stage *stage) {
    pl_usdc_layer *layer = &stage->layer;
    const char *copyright = stage->scene->asset->copyright;
    const char *const credits[] = {"creator", GENERATOR, "copyright", copyright};
    pl_usdc_add_field(layer, PL_USDC_ROOT, "documentation", pl_usdc_string(stage->file, GENERATOR));
    pl_usdc_add_field(layer, PL_USDC_ROOT, "defaultPrim",
                      pl_usdc_inlined(PL_CRATE_TOKEN, layer->specs.items[stage->model].name));
    pl_usdc_add_field(layer, PL_USDC_ROOT, "upAxis", pl_usdc_token(stage->file, "Y"));
    pl_usdc_add_field(layer, PL_USDC_ROOT, "metersPerUnit",
                      pl_usdc_item(stage->file, PL_CRATE_DOUBLE, &(double){1}));
    pl_usdc_add_field(layer, PL_USDC_ROOT, "customLayerData",
                      pl_usdc_dictionary(stage->file, credits, copyright ? 2 : 1));
    pl_usdz_write_time_range(stage);
}

static bool fill_package(const pl_usdz_stage *stage, pl_package *package) {
    const pl_span layer = {stage->file->bytes.items, stage->file->bytes.count};
    bool is_added = pl_add_to_package(stage->load, package, (pl_package_name){"model.usdc"}, layer);
    for (size_t i = 0; is_added && i < stage->maps->used_images.count; i++) {
        const pl_image_plan *image = stage->maps->used_images.items[i];
        is_added = pl_add_to_package(stage->load, package, pl_usdz_name_image(image), image->bytes);
    }
    return is_added;
}

bool pl_make_usdz(pl_load *load, const plinth_scene *scene, const plinth_write_options *options,
                  const plinth_animation *clip, pl_package *package) {
    pl_usdz_stage stage = {
        .load = load,
        .scene = scene,
        .options = options,
        .clip = clip,
        .nodes = pl_scratch_record(load, scene->node_count, sizeof(pl_usdz_node)),
        .meshes = pl_scratch_record(load, scene->mesh_count, sizeof(pl_usdz_mesh))};
    stage.file = &stage.layer.file;
    if (pl_failed(load) || !pl_usdc_begin_layer(&stage.layer, load)) {
        return false;
    }
    if (!pl_usdz_sort_tracks(&stage) || !pl_usdz_plan_rigs(&stage) ||
        !pl_usdz_plan_meshes(&stage) || !pl_usdz_warn_of_losses(&stage) ||
        !pl_usdz_plan_maps(&stage) || !pl_usdz_write_nodes(&stage) ||
        !pl_usdz_write_skeletons(&stage)) {
        return false;
    }
    write_metadata(&stage);
    return pl_usdc_end_layer(&stage.layer) && fill_package(&stage, package);
}
