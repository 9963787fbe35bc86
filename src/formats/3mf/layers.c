/* Reads <multiproperties>, which stack a material, colours and textures, as one property each.
 *
 * Colours alone become a vertex colour. One texture that only multiplies them keeps its image, and
 * they tint it. Any other stack is flattened into an image of its own. */
#include "base/math/matrix.h"
#include "formats/3mf/flatten.h"
#include "formats/3mf/properties.h"

#include "text/words.h"
#include "text/xml/rows.h"

/* Of one package. A gradient under a logo would otherwise cost an image for each of its colours. */
#define MOST_FLATTENED 16

typedef struct stack {
    pl_3mf_package *package;
    pl_3mf_model *model;
    const pl_3mf_group *groups[PL_3MF_MOST_LAYERS];
    pl_3mf_layer layers[PL_3MF_MOST_LAYERS];
    size_t count;
    PL_ARRAY(const plinth_material *) materials;
    pl_table materials_by_colors;
} stack;

static bool warn(const stack *s, const char *why) {
    return pl_warn(s->package->load, "unblended-layers", (pl_place){.file = s->model->xml.path},
                   "layers of colours and textures %s", why);
}

/* The bottom layer is opaque, which is what multiplying white by it gives. */
static bool read_groups(stack *s, const pl_xml_element *element) {
    const char *ids = pl_xml_attribute(element, "pids");
    const char *methods = pl_xml_attribute(element, "blendmethods");
    pl_span id_words = pl_span_of(ids ? ids : "");
    pl_span method_words = pl_span_of(methods ? methods : "");
    for (pl_span id; (id = pl_take_word(&id_words)).size > 0; s->count++) {
        if (s->count == PL_3MF_MOST_LAYERS) {
            return warn(s, "past the eighth are left out");
        }
        s->groups[s->count] = pl_3mf_layer_group(s->package, s->model, pl_3mf_index_of(id));
        if (!s->groups[s->count]) {
            return false;
        }
        /* Over a material, "multiply" only says to ignore the layer's alpha. */
        s->layers[s->count].multiplies =
            s->count == 0 || pl_span_is(pl_take_word(&method_words), "multiply");
    }
    return true;
}

/* False if an index is past its group's end. */
static bool fill_layers(stack *s, pl_span indices) {
    for (size_t i = 0; i < s->count; i++) {
        const pl_3mf_group *group = s->groups[i];
        pl_span word = pl_take_word(&indices);
        uint32_t index = word.size > 0 ? pl_3mf_index_of(word) : 0;
        if (index >= group->properties.count) {
            return false;
        }
        pl_3mf_layer *layer = &s->layers[i];
        *layer = (pl_3mf_layer){
            layer->multiplies, {1, 1, 1, 1}, group->texture, group->properties.items[index].uv};
        bool is_hidden =
            i == 0 && group->kind == PL_3MF_MATERIALS && s->count > 1 && s->layers[1].multiplies;
        if (!group->texture && !is_hidden) {
            pl_3mf_color_of(s->package, group, index, layer->color);
        }
    }
    return true;
}

static bool have_same_uvs(const stack *s, uint32_t uv) {
    const float *uvs = s->package->uvs.items;
    for (const pl_3mf_layer *layer = s->layers; layer < s->layers + s->count; layer++) {
        if (layer->texture &&
            !pl_floats_equal(&uvs[2 * (size_t)layer->uv], &uvs[2 * (size_t)uv], 2)) {
            return false;
        }
    }
    return true;
}

static const plinth_material *flattened_material(stack *s, const pl_3mf_layer *top) {
    pl_3mf_package *package = s->package;
    float colors[PL_3MF_MOST_LAYERS][4];
    for (size_t i = 0; i < s->count; i++) {
        memcpy(colors[i], s->layers[i].color, sizeof colors[i]);
    }
    uint32_t *index = pl_table_place(package->load, &s->materials_by_colors, 0,
                                     (pl_span){(const char *)colors, s->count * sizeof colors[0]});
    if (!index || *index != PL_NONE) {
        return index ? s->materials.items[*index] : NULL;
    }
    *index = (uint32_t)s->materials.count;
    const plinth_image *image = NULL;
    if (package->flattened_count++ < MOST_FLATTENED
            ? !pl_3mf_flatten(package, s->layers, s->count, &image)
            : !warn(s, "come in too many combinations, so some show only the top texture")) {
        return NULL;
    }
    const plinth_material *material =
        pl_3mf_textured_material(package, s->model, top->texture, image);
    return material && PL_APPEND(package->load, &s->materials, material) ? material : NULL;
}

static bool resolve(stack *s, pl_3mf_property *property) {
    pl_3mf_package *package = s->package;
    const pl_3mf_layer *top = NULL;
    bool only_tints = true;
    float color[4] = {1, 1, 1, 1};
    for (const pl_3mf_layer *layer = s->layers; layer < s->layers + s->count; layer++) {
        only_tints &= layer->texture ? !top && layer->multiplies : !top || layer->multiplies;
        top = layer->texture ? layer : top;
        pl_3mf_blend(layer->color, layer->multiplies, color);
    }
    property->uv = top ? top->uv : PL_NONE;
    if (top && !only_tints && have_same_uvs(s, top->uv)) {
        property->material = flattened_material(s, top);
        return property->material != NULL;
    }
    property->material =
        top ? pl_3mf_textured_material(package, s->model, top->texture, NULL) : NULL;
    return !pl_failed(package->load) &&
           (only_tints ? pl_3mf_add_color(package, color, &property->color)
                       : warn(s, "have different uvs, so only the top texture shows"));
}

bool pl_3mf_read_multiproperties(pl_3mf_package *package, pl_3mf_model *model,
                                 pl_3mf_group *group) {
    static const char *const name = "pindices";
    stack s = {.package = package, .model = model};
    bool going = read_groups(&s, group->element);
    pl_xml_rows rows = pl_xml_rows_of(&model->xml, group->element, "multi");
    for (pl_span indices; going && pl_xml_next_row(&rows, &name, 1, &indices);) {
        pl_3mf_property property = {NULL, PL_NONE, PL_NONE};
        going = (fill_layers(&s, indices.start ? indices : pl_span_of(""))
                     ? resolve(&s, &property)
                     : warn(&s, "name a property that is not there, so they are white")) &&
                PL_APPEND(package->load, &group->properties, property);
    }
    return going;
}
