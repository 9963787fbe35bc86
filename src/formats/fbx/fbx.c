/* Three layers, each built on the one before: syntax/ makes records of the bytes, graph/ makes
 * linked objects of the records, and scene/ makes a scene of the objects. */
#include "formats/fbx/fbx.h"

#include "formats/fbx/animation/animations.h"
#include "formats/fbx/scene/axes.h"
#include "formats/fbx/scene/cameras.h"
#include "formats/fbx/scene/extras.h"
#include "formats/fbx/scene/lights.h"
#include "formats/fbx/scene/materials/materials.h"
#include "formats/fbx/scene/meshes.h"
#include "formats/fbx/scene/nodes.h"
#include "formats/fbx/scene/origin.h"
#include "formats/fbx/scene/unsupported.h"
#include "formats/fbx/scene/visibility.h"

static bool convert(pl_builder *builder, const pl_fbx_graph *graph) {
    pl_fbx fbx = {
        .load = builder->load, .builder = builder, .document = graph->document, .graph = graph};
    fbx.made = pl_scratch_record(fbx.load, graph->object_count + 1, sizeof *fbx.made);
    if (!fbx.made || !pl_fbx_read_asset(&fbx) || !pl_fbx_add_nodes(&fbx) ||
        !pl_fbx_read_visibility(&fbx) || !pl_fbx_warn_of_unsupported(&fbx) ||
        !pl_fbx_add_cameras(&fbx) || !pl_fbx_add_lights(&fbx) || !pl_fbx_add_meshes(&fbx) ||
        !pl_fbx_mention_files(&fbx)) {
        return false;
    }
    pl_fbx_choose_origin(&fbx);
    return pl_fbx_add_animations(&fbx) && pl_fbx_leave_file_space(&fbx);
}

static bool read_fbx(pl_builder *builder, const pl_file *file) {
    pl_fbx_document document;
    pl_fbx_graph graph;
    if (!pl_fbx_parse(builder->load, file, &document) || !pl_fbx_build_graph(&document, &graph) ||
        !convert(builder, &graph)) {
        return false;
    }
    pl_fbx_release_graph(&graph);
    pl_fbx_release(&document);
    return true;
}

static bool recognizes_fbx(pl_span start, uint64_t file_size) {
    (void)file_size;
    return pl_fbx_has_signature(start);
}

const plinth_reader pl_fbx_reader = {.name = "fbx",
                                     .title = "FBX",
                                     .extensions = "fbx",
                                     .recognizes = recognizes_fbx,
                                     .read = read_fbx};
