/* The 3MF reader: finds the root model, and runs the steps. */
#include "formats/3mf/3mf.h"

#include "files/archive/zip.h"
#include "formats/3mf/package.h"
#include "scene/change.h"
#include "scene/extras.h"
#include "text/words.h"

/* A package is known by its members, once unpack.h has listed them. */
static bool recognizes(pl_span start, uint64_t file_size) {
    (void)start, (void)file_size;
    return false;
}

static bool has_type(const pl_xml_element *relationship, const char *ending) {
    const char *type = pl_xml_attribute(relationship, "Type");
    return type && pl_span_is(pl_path_name(pl_span_of(type)), ending);
}

static bool read_root_model(pl_3mf_package *package) {
    pl_load *load = package->load;
    const char *path = "/3D/3dmodel.model";
    const pl_found *found = pl_3mf_find(package, "_rels/.rels", false);
    const pl_3mf_model *relationships = found ? pl_3mf_parse(package, found, true) : NULL;
    PL_XML_EACH(relationship, relationships ? relationships->xml.root : NULL, "Relationship") {
        const char *target = pl_xml_attribute(relationship, "Target");
        path = target && has_type(relationship, "3dmodel") ? target : path;
        if (has_type(relationship, "keystore")) {
            return pl_fail(load, PLINTH_ERROR_FORMAT, pl_whole_model(load),
                           "its models are encrypted; export it again without secure content");
        }
    }
    return !pl_failed(load) && pl_3mf_model_at(package, path, pl_whole_model(load));
}

static bool read_metadata(pl_3mf_package *package) {
    /* The first are in pl_set_credits' order. */
    static const char *const names[PL_CREDIT_COUNT + 2] = {
        "Title", NULL, "Designer", NULL, NULL, "Description", "Copyright", "Application"};
    pl_span texts[PL_COUNT_OF(names)] = {{0}};
    PL_XML_EACH(metadata, package->models.items[0]->xml.root, "metadata") {
        const char *name = pl_xml_attribute(metadata, "name");
        for (size_t i = 0; name && i < PL_COUNT_OF(names); i++) {
            texts[i] = names[i] && strcmp(name, names[i]) == 0 ? pl_trim(metadata->text) : texts[i];
        }
    }
    plinth_asset *asset = &package->builder->asset;
    const pl_span *more = texts + PL_CREDIT_COUNT;
    asset->copyright = more[0].size > 0 ? pl_scene_string(package->load, more[0]) : NULL;
    asset->generator = more[1].size > 0 ? pl_scene_string(package->load, more[1]) : NULL;
    return pl_set_credits(package->load, asset, texts);
}

static bool check_not_empty(pl_3mf_package *package) {
    if (package->source->corner_count > 0) {
        return true;
    }
    bool is_sliced = pl_3mf_find(package, "Metadata/plate_1.gcode", false) != NULL;
    return pl_fail(package->load, PLINTH_ERROR_EMPTY, pl_whole_model(package->load),
                   is_sliced
                       ? "there is no geometry, only a slicer's G-code; save the project, and "
                         "not the sliced plate"
                       : "there is no geometry: its build places no triangles");
}

static bool check_is_zip(pl_load *load, const pl_file *file) {
    char signature[4];
    pl_span start = {signature, (size_t)PL_MIN(file->size, sizeof signature)};
    return pl_file_read(load, file, 0, signature, start.size) &&
           (pl_is_zip(start) || pl_fail(load, PLINTH_ERROR_FORMAT, pl_whole_model(load),
                                        "this is not a 3MF file: it is no zip archive"));
}

static bool read_3mf(pl_builder *builder, const pl_file *file) {
    pl_3mf_package package = {
        .builder = builder, .load = builder->load, .source = pl_add_source(builder)};
    builder->materials.states_alpha_modes = true;
    if (!package.source || !check_is_zip(package.load, file) || !read_root_model(&package) ||
        !read_metadata(&package) || !pl_3mf_read_slicer(&package) || !pl_3mf_read_nodes(&package) ||
        !pl_3mf_read_meshes(&package) || !pl_3mf_read_faces(&package) ||
        !check_not_empty(&package) || !pl_3mf_move_to_origin(&package)) {
        return false;
    }
    for (size_t i = 0; i < package.models.count; i++) {
        pl_file_close(package.load, &package.models.items[i]->file);
    }
    pl_space_change z_up = pl_turn_upright(PLINTH_AXIS_Z);
    z_up.scale = package.models.items[0]->metres;
    return pl_leave_file_space(builder, z_up);
}

const plinth_reader pl_3mf_reader = {"3mf", "3MF", "3mf", recognizes, read_3mf};
