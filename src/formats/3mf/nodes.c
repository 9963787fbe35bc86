/* Makes a node for each item of the build and each component below it, and lists their meshes. */
#include "formats/3mf/slicer.h"

#include "base/limits.h"
#include "text/number.h"
#include "text/words.h"

/* An <item> or a <component>. It is read once, however often its object is placed. */
typedef struct placement {
    pl_3mf_model *model; /* the object's */
    pl_xml_element *element, *object;
    double transform[12];
    const char *name;
    const pl_xml_element *settings;
    bool is_aid;
    uint32_t extruder; /* 0 to inherit it */
} placement;

typedef PL_ARRAY(placement) placements;

/* What is kept of an <object>, as its element's `user`. */
typedef struct object_notes {
    placements components;
    const pl_xml_element *mesh; /* NULL unless it has something to draw */
    bool is_aid;
    bool is_open; /* it is being placed, so mustn't be among what it places */
} object_notes;

/* An object whose components are being placed. */
typedef struct level {
    object_notes *object;
    plinth_node *node;
    size_t next;
    uint32_t extruder;
} level;

typedef struct walk {
    pl_3mf_package *package;
    pl_load *load;
    PL_ARRAY(level) levels;
    pl_table meshes_by_object;
} walk;

/* ---- Reading placements -------------------------------------------------------------------- */

static bool read_transform(const char *text, double transform[12]) {
    pl_span words =
        pl_span_of(text && pl_trim(pl_span_of(text)).size > 0 ? text : "1 0 0 0 1 0 0 0 1 0 0 0");
    for (size_t i = 0; i < 12; i++) {
        pl_span word = pl_take_word(&words);
        float narrow;
        if (!pl_parse_float(word, &narrow) || !pl_parse_double(word, &transform[i])) {
            return false;
        }
    }
    return pl_trim(words).size == 0;
}

/* Settings are searched from their start, and any number of placements may have the same. */
static bool count_search(const walk *w, const pl_xml_element *settings) {
    uint64_t steps = 0;
    for (const pl_xml_element *at = settings ? settings->first_child : NULL; at;
         at = at->next_sibling) {
        steps += 16;
    }
    return pl_count_effort(w->load, steps);
}

/* `settings` are the slicer's for the part, if it has any apart from the object's. */
static bool read_placement(const walk *w, pl_3mf_model *model, pl_xml_element *element,
                           const pl_xml_element *settings, placements *list) {
    pl_3mf_package *package = w->package;
    const char *path = pl_xml_attribute(element, "path");
    uint32_t id = pl_3mf_index(pl_xml_attribute(element, "objectid"));
    placement read = {.model = model, .element = element};
    if (path && *path) {
        read.model = pl_3mf_model_at(package, path, pl_xml_place(&model->xml, element));
    }
    read.object = read.model ? pl_3mf_resource(read.model, id | PL_3MF_OBJECT) : NULL;
    if (!read.object || !read_transform(pl_xml_attribute(element, "transform"), read.transform)) {
        return pl_fail(w->load, PLINTH_ERROR_DATA, pl_xml_place(&model->xml, element),
                       read.object ? "the transform of this <%s> is not twelve numbers"
                                   : "the objectid of this <%s> is no object's",
                       element->name);
    }
    for (size_t i = 0; i < 9; i++) {
        read.transform[i] *= read.model->metres / model->metres;
    }
    bool is_in_root = read.model == package->models.items[0];
    read.settings = settings || !is_in_root ? settings : pl_3mf_settings_of(package, id);
    read.is_aid = pl_3mf_is_aid(read.settings);
    read.extruder = pl_3mf_extruder_of(package, read.settings, 0);
    read.name = pl_3mf_setting(read.settings, "name");
    read.name = read.name ? read.name : pl_xml_attribute(read.object, "name");
    return count_search(w, read.settings) && PL_APPEND(w->load, list, read);
}

static bool is_part_for(const pl_xml_element *setting, uint32_t id) {
    return setting && strcmp(setting->name, "part") == 0 &&
           pl_3mf_index(pl_xml_attribute(setting, "id")) == id;
}

/* Bambu lists an object's parts in the order of its components, each with its object's id. */
static bool read_components(const walk *w, const placement *of, placements *list) {
    const pl_xml_element *next = NULL;
    PL_XML_EACH(component, pl_xml_child(of->object, "components"), "component") {
        uint32_t id = pl_3mf_index(pl_xml_attribute(component, "objectid"));
        const pl_xml_element *part = next;
        if (of->settings && !is_part_for(part, id) && count_search(w, of->settings)) {
            part = of->settings->first_child;
        }
        while (part && !is_part_for(part, id)) {
            part = part->next_sibling;
        }
        if (pl_failed(w->load) || !read_placement(w, of->model, component, part, list)) {
            return false;
        }
        next = part ? part->next_sibling : NULL;
    }
    return true;
}

static bool has_rows(const pl_xml_element *table) {
    return table && (table->first_child || pl_trim(table->text).size > 0);
}

static bool warn_of(const walk *w, pl_3mf_model *model, const pl_xml_element *element,
                    const char *message) {
    return !element || pl_warn(w->load, "unsupported-extension", pl_xml_place(&model->xml, element),
                               "%s", message);
}

static object_notes *read_object(const walk *w, const placement *of) {
    if (of->object->user) {
        return of->object->user;
    }
    object_notes *notes = of->object->user = pl_scratch_record(w->load, 1, sizeof *notes);
    if (!notes || !read_components(w, of, &notes->components)) {
        return NULL;
    }
    const pl_xml_element *displaced = pl_xml_child(of->object, "displacementmesh");
    const pl_xml_element *mesh = displaced ? displaced : pl_xml_child(of->object, "mesh");
    const pl_xml_element *lattice = pl_xml_child(mesh, "beamlattice");
    pl_xml_element *boolean = pl_xml_child(of->object, "booleanshape");
    bool is_drawn =
        has_rows(pl_xml_child(mesh, "triangles")) || has_rows(pl_xml_child(lattice, "beams"));
    notes->mesh = is_drawn ? mesh : NULL;
    notes->is_aid = pl_3mf_is_cura_aid(of->object);
    return warn_of(w, of->model, is_drawn ? NULL : pl_xml_child(mesh, "mirrormesh"),
                   "a mesh that only mirrors another is left out") &&
                   warn_of(w, of->model, displaced, "a mesh is shown without its displacement") &&
                   warn_of(w, of->model, lattice, "a lattice's beams are shown as lines") &&
                   warn_of(w, of->model, boolean, "a boolean shape is shown as its base alone") &&
                   (!boolean || read_placement(w, of->model, boolean, NULL, &notes->components))
               ? notes
               : NULL;
}

/* ---- Placing ------------------------------------------------------------------------------- */

static plinth_mesh *mesh_of(walk *w, const placement *of, const object_notes *notes,
                            const plinth_node *node, uint32_t extruder) {
    pl_3mf_package *package = w->package;
    pl_span key = {(const char *)&extruder, sizeof extruder};
    uint32_t *index = pl_table_place(w->load, &w->meshes_by_object, (uintptr_t)notes, key);
    if (!index || *index != PL_NONE) {
        return index ? package->meshes.items[*index].result : NULL;
    }
    *index = (uint32_t)package->meshes.count;
    pl_3mf_mesh mesh = {.model = of->model,
                        .object = of->object,
                        .mesh = notes->mesh,
                        .settings = of->settings,
                        .extruder = extruder,
                        .result = pl_add_mesh(package->builder, pl_span_of(node->name))};
    return mesh.result && PL_APPEND(w->load, &package->meshes, mesh) ? mesh.result : NULL;
}

static bool place(walk *w, const placement *what, const level *above) {
    pl_3mf_package *package = w->package;
    level below = {.object = read_object(w, what),
                   .extruder = what->extruder ? what->extruder : above->extruder};
    if (below.object && below.object->is_open) {
        return pl_fail(w->load, PLINTH_ERROR_DATA, pl_xml_place(&what->model->xml, what->object),
                       "this object is among its own components");
    }
    below.node =
        pl_add_node(package->builder, pl_span_of(what->name ? what->name : ""), above->node);
    if (!below.object || !below.node ||
        !PL_APPEND(w->load, &package->transforms, what->transform) ||
        !pl_check_instances(w->load, package->builder->nodes.count)) {
        return false;
    }
    below.node->hidden = what->is_aid || below.object->is_aid;
    if (below.object->mesh) {
        below.node->mesh = mesh_of(w, what, below.object, below.node, below.extruder);
    }
    below.object->is_open = true;
    return !pl_failed(w->load) && PL_APPEND(w->load, &w->levels, below);
}

/* Depth first, with a stack of its own, since components may nest to any depth. */
bool pl_3mf_read_nodes(pl_3mf_package *package) {
    walk w = {.package = package, .load = package->load};
    pl_3mf_model *root = package->models.items[0];
    object_notes *build = pl_scratch_record(w.load, 1, sizeof *build);
    PL_XML_EACH(item, pl_xml_child(root->xml.root, "build"), "item") {
        if (!build || !read_placement(&w, root, item, NULL, &build->components)) {
            return false;
        }
    }
    bool going = build && PL_APPEND(w.load, &w.levels, (level){.object = build, .extruder = 1});
    while (going && w.levels.count > 0) {
        level top = PL_LAST(&w.levels);
        if (top.next < top.object->components.count) {
            PL_LAST(&w.levels).next++;
            going = place(&w, &top.object->components.items[top.next], &top);
        } else {
            top.object->is_open = false;
            w.levels.count--;
        }
    }
    return going;
}
