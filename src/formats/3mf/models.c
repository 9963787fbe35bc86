/* Opens the files of a package, and checks what a model says of itself. */
#include "formats/3mf/package.h"

#include "base/limits.h"
#include "text/number.h"
#include "text/words.h"

#include <stdio.h>

const pl_found *pl_3mf_find(pl_3mf_package *package, const char *path, bool is_image) {
    pl_wanted wanted = {.name = pl_span_of(path + strspn(path, "/\\")), .is_image = is_image};
    const pl_found *found =
        pl_find_file(package->load, &package->builder->materials.finder, wanted);
    return found && found->file ? found : NULL;
}

bool pl_3mf_open(pl_3mf_package *package, const pl_found *found, pl_file *file) {
    const char *refusal = pl_file_open(package->load, found->file, file);
    return !refusal || pl_fail(package->load, PLINTH_ERROR_DATA, (pl_place){.file = found->file},
                               "%s", refusal);
}

uint32_t pl_3mf_index_of(pl_span word) {
    int32_t value = -1;
    return word.size > 0 && pl_parse_integer(word, &value) && value >= 0 ? (uint32_t)value
                                                                         : PL_NONE;
}

uint32_t pl_3mf_index(const char *text) {
    return text ? pl_3mf_index_of(pl_trim(pl_span_of(text))) : PL_NONE;
}

pl_xml_element *pl_3mf_resource(const pl_3mf_model *model, uint32_t id) {
    uint32_t index = pl_table_find(&model->resources_by_id, id, pl_span_of(""));
    return index == PL_NONE ? NULL : model->resources.items[index];
}

/* Ids should be unique, but some programs number objects and materials apart. Objects then get a
 * scope of their own, above all ids. */
static bool index_resource(pl_load *load, pl_3mf_model *model, pl_xml_element *element) {
    uint32_t id = pl_3mf_index(pl_xml_attribute(element, "id"));
    if (id == PL_NONE) {
        return true;
    }
    id |= strcmp(element->name, "object") == 0 ? PL_3MF_OBJECT : 0;
    uint32_t *index = pl_table_place(load, &model->resources_by_id, id, pl_span_of(""));
    if (!index || *index != PL_NONE) {
        return index != NULL;
    }
    *index = (uint32_t)model->resources.count;
    return PL_APPEND(load, &model->resources, element);
}

pl_3mf_model *pl_3mf_parse(pl_3mf_package *package, const pl_found *found, bool is_optional) {
    pl_load *load = package->load;
    pl_3mf_model *model = pl_scratch_record(load, 1, sizeof *model);
    if (!model || !pl_3mf_open(package, found, &model->file)) {
        return NULL;
    }
    model->xml = (pl_xml_document){.load = load,
                                   .path = found->file,
                                   .is_optional = is_optional,
                                   .source = {model->file.bytes, (size_t)model->file.size},
                                   .bulk_names = "vertices triangles colorgroup texture2dgroup "
                                                 "multiproperties beams slicestack"};
    if (!pl_xml_parse(&model->xml) || !model->xml.root) {
        return pl_failed(load) ? NULL : model;
    }
    pl_xml_element *resources = pl_xml_child(model->xml.root, "resources");
    pl_xml_element *at = (resources ? resources : model->xml.root)->first_child;
    while (at && index_resource(load, model, at)) {
        at = at->next_sibling;
    }
    return at ? NULL : model;
}

static bool read_unit(pl_3mf_package *package, pl_3mf_model *model) {
    static const struct {
        const char *names;
        double metres;
    } units[] = {{"micron micrometer", 1e-6},
                 {"millimeter millimetre mm", 1e-3},
                 {"centimeter centimetre", 1e-2},
                 {"meter metre", 1},
                 {"inch", 0.0254},
                 {"foot", 0.3048}};
    const char *unit = pl_xml_attribute(model->xml.root, "unit");
    model->metres = package->models.count > 0 ? package->models.items[0]->metres : 1e-3;
    for (size_t i = 0; unit && i < PL_COUNT_OF(units); i++) {
        if (pl_span_is_among(pl_trim(pl_span_of(unit)), units[i].names)) {
            model->metres = units[i].metres;
            return true;
        }
    }
    return !unit ||
           pl_warn(package->load, "bad-settings", pl_xml_place(&model->xml, model->xml.root),
                   "the unit '%.40s' is unknown, so the usual one is assumed", unit);
}

static bool warn_of_resources(pl_load *load, pl_3mf_model *model) {
    static const char known[] =
        "object basematerials colorgroup texture2d texture2dgroup compositematerials "
        "multiproperties pbmetallicdisplayproperties pbspeculardisplayproperties";
    for (size_t i = 0; i < model->resources.count; i++) {
        const pl_xml_element *resource = model->resources.items[i];
        if (!pl_span_is_among(pl_span_of(resource->name), known) &&
            !pl_warn(load, "unsupported-extension", pl_xml_place(&model->xml, resource),
                     "<%.60s> is left out", resource->name)) {
            return false;
        }
    }
    return true;
}

/* Each is a prefix, whose namespace is such as ".../3dmanufacturing/production/2015/06". Those that
 * are only partly shown get their warnings where they are used. */
static bool warn_of_requirements(pl_load *load, pl_3mf_model *model) {
    const char *required = pl_xml_attribute(model->xml.root, "requiredextensions");
    pl_span prefixes = pl_span_of(required ? required : "");
    for (pl_span prefix; (prefix = pl_take_word(&prefixes)).size > 0;) {
        char name[64];
        snprintf(name, sizeof name, "xmlns:%.*s", (int)PL_MIN(prefix.size, 50), prefix.start);
        const char *space = pl_xml_attribute(model->xml.root, name);
        pl_span rest = pl_xml_skip_past(pl_span_of(space ? space : ""), "/3dmanufacturing/");
        if (!pl_count_effort(load, 256 + (space ? strlen(space) : 0)) ||
            (space &&
             !pl_span_is_among(pl_path_take_component(&rest),
                               "core material production slice beamlattice") &&
             !pl_warn(load, "unsupported-extension", pl_xml_place(&model->xml, model->xml.root),
                      "it requires the extension '%.160s', which is not read", space))) {
            return false;
        }
    }
    return true;
}

static bool check_root(pl_load *load, pl_3mf_model *model) {
    return strcmp(model->xml.root->name, "model") == 0 ||
           pl_fail(load, PLINTH_ERROR_DATA, pl_xml_place(&model->xml, model->xml.root),
                   "this is not a 3MF model: its root element is <%.60s>", model->xml.root->name);
}

pl_3mf_model *pl_3mf_model_at(pl_3mf_package *package, const char *path, pl_place named_at) {
    pl_load *load = package->load;
    const pl_found *found = pl_3mf_find(package, path, false);
    if (!found) {
        pl_fail(load, PLINTH_ERROR_DATA, named_at, "the package lacks its model '%.160s'; %s", path,
                PL_GET_IT_AGAIN);
        return NULL;
    }
    uint32_t *index = pl_table_place(load, &package->models_by_path, 0, pl_span_of(found->file));
    if (!index || *index != PL_NONE) {
        return index ? package->models.items[*index] : NULL;
    }
    *index = (uint32_t)package->models.count;
    pl_3mf_model *model = pl_3mf_parse(package, found, false);
    return model && check_root(load, model) && read_unit(package, model) &&
                   warn_of_requirements(load, model) && warn_of_resources(load, model) &&
                   PL_APPEND(load, &package->models, model)
               ? model
               : NULL;
}
