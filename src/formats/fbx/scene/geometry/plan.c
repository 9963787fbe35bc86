/* Finds a geometry's arrays and how each is mapped, without reading any. */
#include "formats/fbx/scene/geometry/geometry.h"

/* The names of the records that make up one kind of layer. */
typedef struct layer_kind {
    const char *name, *values, *indices;
    pl_fbx_element element;
} layer_kind;

static const layer_kind normals = {"LayerElementNormal", "Normals", "NormalsIndex", PL_FBX_FLOATS};
static const layer_kind tangents = {"LayerElementTangent", "Tangents", "TangentsIndex",
                                    PL_FBX_FLOATS};
static const layer_kind binormals = {"LayerElementBinormal", "Binormals", "BinormalsIndex",
                                     PL_FBX_FLOATS};
static const layer_kind uvs = {"LayerElementUV", "UV", "UVIndex", PL_FBX_FLOATS};
static const layer_kind colors = {"LayerElementColor", "Colors", "ColorIndex", PL_FBX_FLOATS};
static const layer_kind materials = {"LayerElementMaterial", "Materials", NULL, PL_FBX_INT32S};
static const layer_kind smoothing = {"LayerElementSmoothing", "Smoothing", NULL, PL_FBX_INT32S};

static pl_fbx_numbers numbers_in(const pl_fbx_record *parent, const char *name,
                                 pl_fbx_element element) {
    const pl_fbx_record *record = pl_fbx_child(parent, name);
    return (pl_fbx_numbers){.record = record, .count = pl_fbx_count(record), .element = element};
}

static pl_span mapping_name(const pl_fbx_record *layer) {
    return pl_fbx_text(pl_fbx_child(layer, "MappingInformationType"), 0);
}

static pl_fbx_mapping mapping_of(const pl_fbx_record *layer) {
    static const struct {
        const char *name;
        pl_fbx_mapping mapping;
    } names[] = {{"ByPolygonVertex", PL_FBX_BY_CORNER},
                 {"ByPolygon", PL_FBX_BY_POLYGON},
                 {"AllSame", PL_FBX_ALL_SAME},
                 {"ByVertice", PL_FBX_BY_POSITION},
                 {"ByVertex", PL_FBX_BY_POSITION},
                 {"ByControlPoint", PL_FBX_BY_POSITION},
                 {"ByEdge", PL_FBX_BY_EDGE}};
    pl_span name = mapping_name(layer);
    for (size_t i = 0; i < PL_COUNT_OF(names); i++) {
        if (pl_span_is(name, names[i].name)) {
            return names[i].mapping;
        }
    }
    return PL_FBX_UNMAPPED;
}

static bool is_in_use(const pl_fbx_record *layer, const layer_kind *kind) {
    return pl_fbx_count(pl_fbx_child(layer, kind->values)) > 0 &&
           !pl_span_is(mapping_name(layer), "NoMappingInformation");
}

/* Lists the `most` with the lowest numbers, in that order, and returns how many there are in all.
 */
static size_t find_layers(const pl_fbx_object *geometry, const layer_kind *kind,
                          const pl_fbx_record **found, size_t most) {
    size_t count = 0;
    for (const pl_fbx_record *layer = pl_fbx_child(geometry->record, kind->name); layer;
         layer = pl_fbx_next_alike(layer)) {
        if (!is_in_use(layer, kind)) {
            continue;
        }
        const pl_fbx_record *moving = layer;
        for (size_t i = 0; i < PL_MIN(count, most); i++) {
            if (moving != layer || pl_fbx_integer(layer, 0, 0) < pl_fbx_integer(found[i], 0, 0)) {
                const pl_fbx_record *displaced = found[i];
                found[i] = moving;
                moving = displaced;
            }
        }
        if (count < most) {
            found[count] = moving;
        }
        count++;
    }
    return count;
}

size_t pl_fbx_find_uv_sets(const pl_fbx_object *geometry,
                           const pl_fbx_record *sets[PL_FBX_MOST_UV_SETS]) {
    size_t count = find_layers(geometry, &uvs, sets, PL_FBX_MOST_UV_SETS);
    return PL_MIN(count, PL_FBX_MOST_UV_SETS);
}

static pl_fbx_layer plan_layer(const pl_fbx_record *record, const layer_kind *kind) {
    pl_fbx_layer layer = {.mapping = mapping_of(record),
                          .values = numbers_in(record, kind->values, kind->element)};
    pl_span reference = pl_fbx_text(pl_fbx_child(record, "ReferenceInformationType"), 0);
    if (kind->indices && !pl_span_is(reference, "Direct")) {
        layer.indices = numbers_in(record, kind->indices, PL_FBX_INT32S);
    }
    return layer;
}

static pl_fbx_layer plan_first_layer(const pl_fbx_geometry *geometry, const layer_kind *kind) {
    const pl_fbx_record *record = NULL;
    find_layers(geometry->object, kind, &record, 1);
    return plan_layer(record, kind);
}

/* Some exporters write ByPolygon for ByPolygonVertex, or no mapping at all. The count tells. */
static pl_fbx_mapping likely_mapping(const pl_fbx_geometry *geometry, const pl_fbx_layer *layer,
                                     pl_channel_id id) {
    size_t count = layer->indices.count > 0 ? layer->indices.count
                                            : layer->values.count / pl_channel_width(id);
    bool is_in_doubt = layer->mapping == PL_FBX_BY_POLYGON || layer->mapping == PL_FBX_UNMAPPED;
    return is_in_doubt && count == geometry->corners.count ? PL_FBX_BY_CORNER : layer->mapping;
}

static bool add_layer(pl_fbx_geometry *geometry, const pl_fbx_record *record,
                      const layer_kind *kind, pl_channel_id id) {
    pl_load *load = geometry->document->load;
    pl_fbx_layer layer = plan_layer(record, kind);
    layer.mapping = likely_mapping(geometry, &layer, id);
    if (layer.mapping == PL_FBX_UNMAPPED || layer.mapping == PL_FBX_BY_EDGE) {
        return pl_warn(load, "skipped-attribute", pl_fbx_place(geometry->document, record),
                       "a %s is mapped as \"%.*s\", which gives corners no value; it is left out",
                       kind->name, PL_SPAN_ARGS(mapping_name(record)));
    }
    return PL_APPEND(load, &geometry->layers, (pl_fbx_channel_layer){id, layer});
}

static bool plan_sets(pl_fbx_geometry *geometry, const layer_kind *kind, plinth_semantic semantic,
                      size_t most) {
    const pl_fbx_record *records[PL_FBX_MOST_UV_SETS];
    size_t count = find_layers(geometry->object, kind, records, most);
    for (uint32_t set = 0; set < PL_MIN(count, most); set++) {
        if (!add_layer(geometry, records[set], kind, pl_find_channel(semantic, set))) {
            return false;
        }
    }
    return count <= most || semantic == PLINTH_NORMAL ||
           pl_warn(geometry->document->load, "dropped-attribute",
                   pl_fbx_place(geometry->document, geometry->object->record),
                   "a mesh has more than %zu %s sets; the rest are left out", most,
                   plinth_semantic_name(semantic));
}

/* A layer has its uv set's name, or else its number. */
static const pl_fbx_record *find_companion(const pl_fbx_object *geometry, const layer_kind *kind,
                                           const pl_fbx_record *uv_set) {
    pl_span wanted = pl_fbx_text(pl_fbx_child(uv_set, "Name"), 0);
    const pl_fbx_record *layers[PL_FBX_MOST_UV_SETS];
    const pl_fbx_record *found = NULL;
    size_t count = find_layers(geometry, kind, layers, PL_FBX_MOST_UV_SETS);
    for (size_t i = 0; i < PL_MIN(count, PL_FBX_MOST_UV_SETS); i++) {
        if (wanted.size > 0 &&
            pl_span_equals(pl_fbx_text(pl_fbx_child(layers[i], "Name"), 0), wanted)) {
            return layers[i];
        }
        found = pl_fbx_integer(layers[i], 0, 0) == pl_fbx_integer(uv_set, 0, 0) ? layers[i] : found;
    }
    return found;
}

bool pl_fbx_plan_tangents(const pl_fbx_geometry *geometry, uint32_t uv_set,
                          pl_fbx_layer layers[2]) {
    const pl_fbx_record *sets[PL_FBX_MOST_UV_SETS];
    bool has_both = uv_set < pl_fbx_find_uv_sets(geometry->object, sets);
    for (size_t i = 0; has_both && i < 2; i++) {
        const layer_kind *kind = i == 0 ? &tangents : &binormals;
        layers[i] = plan_layer(find_companion(geometry->object, kind, sets[uv_set]), kind);
        layers[i].mapping = likely_mapping(geometry, &layers[i], PL_NORMALS);
        has_both = layers[i].values.count > 0 && layers[i].mapping != PL_FBX_UNMAPPED &&
                   layers[i].mapping != PL_FBX_BY_EDGE;
    }
    return has_both;
}

static void plan_smoothing(pl_fbx_geometry *geometry) {
    pl_fbx_layer layer = plan_first_layer(geometry, &smoothing);
    if (layer.mapping == PL_FBX_BY_EDGE) {
        geometry->edges = numbers_in(geometry->object->record, "Edges", PL_FBX_INT32S);
    }
    if (geometry->edges.count > 0 || layer.mapping == PL_FBX_BY_POLYGON ||
        layer.mapping == PL_FBX_ALL_SAME) {
        geometry->smoothing = layer;
    }
}

bool pl_fbx_plan_geometry(pl_fbx_geometry *geometry) {
    const pl_fbx_record *record = geometry->object->record;
    bool is_line = geometry->is_line = pl_span_is(geometry->object->subclass, "Line");
    geometry->positions = numbers_in(record, is_line ? "Points" : "Vertices", PL_FBX_FLOATS);
    geometry->corners =
        numbers_in(record, is_line ? "PointsIndex" : "PolygonVertexIndex", PL_FBX_INT32S);
    if (geometry->slot_count > 1) {
        geometry->materials = plan_first_layer(geometry, &materials);
    }
    if (!plan_sets(geometry, &normals, PLINTH_NORMAL, 1)) {
        return false;
    }
    bool has_normals = geometry->layers.count > 0;
    geometry->has_tangents = has_normals && pl_fbx_child(record, tangents.name);
    if (!has_normals && geometry->document->load->options.normals == PLINTH_NORMALS_MISSING) {
        plan_smoothing(geometry);
    }
    return plan_sets(geometry, &uvs, PLINTH_UV, PL_FBX_MOST_UV_SETS) &&
           plan_sets(geometry, &colors, PLINTH_COLOR, 1 + PL_JOINTS - PL_MORE_COLORS);
}
