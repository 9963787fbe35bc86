/* The materials say which primvars are needed, and the primvars which form of each material. */
#include "formats/usd/schemas/geometry/gprim.h"

#include "base/limits.h"
#include "formats/usd/schemas/materials/bindings.h"
#include "formats/usd/schemas/motion/morphs.h"

pl_usd_gprim_kind pl_usd_kind_of(const pl_usd_prim *prim) {
    static const char *const types[PL_USD_NO_GPRIM] = {
        "Mesh", "Points", "BasisCurves NurbsCurves HermiteCurves",
        "Cube Plane Sphere Cone Cylinder Cylinder_1 Capsule Capsule_1"};
    pl_usd_gprim_kind kind = PL_USD_MESH;
    while (kind < PL_USD_NO_GPRIM && !pl_usd_is_among(prim->type, types[kind])) {
        kind++;
    }
    return kind;
}

static void describe_points(pl_usd *usd, pl_usd_gprim *gprim) {
    pl_usd_stage *stage = &usd->stage;
    const pl_usd_prim *prim = gprim->prim;
    gprim->points = pl_usd_played_points(usd, prim);
    gprim->skinning = pl_usd_find_skinning(usd, gprim->prim);
    gprim->may_morph = pl_usd_may_morph(usd, prim, &gprim->points);
    if (gprim->kind == PL_USD_CURVES) {
        gprim->sizes = pl_usd_get(stage, prim, "curveVertexCounts");
        return; /* their normals are a ribbon's */
    }
    pl_usd_primvar *normals = &gprim->primvars[PL_USD_NORMALS];
    *normals = pl_usd_find_primvar(usd, prim, "normals");
    *normals = normals->name ? *normals
                             : pl_usd_own_primvar(usd, prim, pl_usd_name(stage, "normals", ""),
                                                  PL_USD_VERTEX);
    if (gprim->kind != PL_USD_MESH) {
        return;
    }
    gprim->sizes = pl_usd_get(stage, prim, "faceVertexCounts");
    gprim->indices = pl_usd_get(stage, prim, "faceVertexIndices");
    gprim->holes = pl_usd_get_still(usd, prim, "holeIndices");
    gprim->is_left_handed = pl_usd_is(pl_usd_word(usd, prim, "orientation"), "leftHanded");
    /* A subdivision surface has no normals of its own. But a mesh is one unless it says otherwise,
     * which many exporters of plain polygons forget. */
    const pl_usd_token *scheme = pl_usd_word(usd, prim, "subdivisionScheme");
    gprim->is_subdivided = !pl_usd_is(scheme, "none") && !pl_usd_is(scheme, "bilinear");
    *normals = scheme && gprim->is_subdivided ? (pl_usd_primvar){0} : *normals;
}

static bool add_subset(pl_usd *usd, pl_usd_gprim *gprim, pl_usd_prim *prim,
                       pl_usd_attribute faces) {
    pl_usd_prim *material = pl_usd_bound_material(usd, prim);
    pl_usd_subset added = {.faces = faces,
                           .surface =
                               material ? pl_usd_surface_of(usd, material) : pl_usd_no_surface()};
    return added.surface && PL_APPEND(usd->load, &gprim->subsets, added);
}

static bool describe_subsets(pl_usd *usd, pl_usd_gprim *gprim) {
    pl_usd_prims children =
        gprim->kind == PL_USD_MESH ? pl_usd_children(&usd->stage, gprim->prim) : (pl_usd_prims){0};
    for (size_t i = 0; i < children.count; i++) {
        pl_usd_prim *child = children.items[i];
        if (!pl_usd_is(child->type, "GeomSubset") || child->specifier != PL_USD_DEF ||
            !pl_usd_is(pl_usd_word(usd, child, "familyName"), "materialBind")) {
            continue;
        }
        const pl_usd_token *element = pl_usd_word(usd, child, "elementType");
        if ((!element || pl_usd_is(element, "face")) &&
            !add_subset(usd, gprim, child, pl_usd_get_still(usd, child, "indices"))) {
            return false;
        }
    }
    return add_subset(usd, gprim, gprim->prim, (pl_usd_attribute){0});
}

/* ---- Colours ------------------------------------------------------------------------------- */

/* A vertex has one colour, so the first material that asks for a primvar gets it. */
static void find_colors(pl_usd *usd, pl_usd_gprim *gprim, const char *names[2]) {
    for (size_t part = 0; part < 2; part++) {
        pl_usd_primvar *primvar = &gprim->primvars[PL_USD_COLORS + part];
        for (size_t i = 0; !primvar->name && i < gprim->subsets.count; i++) {
            names[part] = gprim->subsets.items[i].surface->primvars[part];
            *primvar = names[part] ? pl_usd_find_primvar(usd, gprim->prim, names[part]) : *primvar;
        }
        names[part] = primvar->name ? names[part] : NULL;
        pl_usd_warn_if_varies(usd, &primvar->values);
    }
}

/* One colour for the whole prim goes into its material, which spares the vertices. Returns whether
 * the primvar is left. */
static bool take_if_constant(pl_usd *usd, pl_usd_primvar *primvar, float *out, uint32_t width) {
    pl_usd_array values = {.element = PL_USD_FLOATS};
    const pl_usd_attribute *attribute = &primvar->values;
    if (!primvar->name || (primvar->interpolation != PL_USD_CONSTANT && width > 1) ||
        !pl_usd_read_at_rest(usd, &attribute, &values, 1)) {
        return primvar->name != NULL;
    }
    pl_usd_array indices = pl_usd_array_of(usd, &primvar->indices, PL_USD_INT32S, 1);
    uint32_t item = indices.count == 1 ? (uint32_t)indices.int32s[0] : 0;
    size_t size = (size_t)values.count * values.width;
    bool is_constant = indices.count == 1 || size <= values.width ||
                       memcmp(values.floats, values.floats + values.width,
                              (size - values.width) * sizeof(float)) == 0;
    for (uint32_t i = 0; is_constant && item < values.count && i < width; i++) {
        out[i] = values.floats[(size_t)item * values.width + PL_MIN(i, values.width - 1)];
    }
    pl_release(usd->load, values.block);
    pl_release(usd->load, indices.block);
    *primvar = is_constant ? (pl_usd_primvar){0} : *primvar;
    return !is_constant;
}

/* ---- Uvs ----------------------------------------------------------------------------------- */

static bool is_named_by_a_map(const pl_usd_gprim *gprim, const pl_usd_token *name) {
    bool is_used = false;
    for (size_t i = 0; i < gprim->subsets.count; i++) {
        const pl_usd_surface *surface = gprim->subsets.items[i].surface;
        for (size_t k = 0; k < surface->map_count; k++) {
            is_used |= surface->maps[k].uv_name == name;
        }
    }
    return is_used;
}

static bool has_uvs_type(pl_usd *usd, const pl_usd_gprim *gprim, const pl_usd_token *name) {
    const pl_usd_token *type =
        pl_usd_read_word(pl_usd_property_field(&usd->stage, gprim->prim, name, "typeName"));
    return pl_usd_is(type, "float2[]") ||
           (type && pl_span_starts_with(type->text, pl_span_of("texCoord")));
}

static bool is_known(const pl_usd_token *name) {
    pl_span rest = name->text;
    pl_take_bytes(&rest, strlen(PL_USD_PRIMVAR_PREFIX));
    return pl_span_is_among(rest, "normals displaycolor displayopacity widths") ||
           pl_span_starts_with(rest, pl_span_of("skel:"));
}

/* "st" is the first set, and the rest follow by their names. */
static bool describe_uvs(pl_usd *usd, pl_usd_gprim *gprim, pl_usd_usage *usage) {
    pl_usd_primvar *uvs = &gprim->primvars[PL_USD_FIRST_UVS];
    const pl_usd_token *usual = pl_usd_name(&usd->stage, PL_USD_PRIMVAR_PREFIX, "st");
    uvs[0] = pl_usd_own_primvar(usd, gprim->prim, usual, PL_USD_CONSTANT);
    size_t count = uvs[0].name != NULL;
    bool ok = pl_usd_list_properties(usd->load, gprim->prim, PL_USD_PRIMVAR_PREFIX, &usd->names);
    for (size_t i = 0; ok && i < usd->names.count; i++) {
        const pl_usd_token *name = usd->names.items[i];
        pl_usd_primvar found = name != usual && !is_known(name)
                                   ? pl_usd_own_primvar(usd, gprim->prim, name, PL_USD_CONSTANT)
                                   : (pl_usd_primvar){0};
        bool is_used = found.name && is_named_by_a_map(gprim, name);
        ok = pl_count_effort(usd->load, gprim->subsets.count);
        if ((found.interpolation == PL_USD_CONSTANT && !is_used) ||
            name == gprim->primvars[PL_USD_COLORS].name ||
            name == gprim->primvars[PL_USD_OPACITIES].name) {
            continue;
        }
        if (count < PL_USD_MOST_UV_SETS && (is_used || has_uvs_type(usd, gprim, name))) {
            uvs[count++] = found;
        } else {
            PL_USD_WARN(usd, "dropped-attribute", gprim->prim, "'%.*s' is left out",
                        PL_USD_TOKEN_ARGS(name));
        }
    }
    for (size_t i = 0; i < count; i++) {
        usage->uv_names[i] = uvs[i].name;
        pl_usd_warn_if_varies(usd, &uvs[i].values);
    }
    return ok;
}

/* ---- Materials ----------------------------------------------------------------------------- */

/* A material can hold one value of a primvar, for any input. */
static void read_constants(pl_usd *usd, const pl_usd_prim *prim, const pl_usd_surface *surface,
                           pl_usd_constants *constants) {
    for (size_t i = 0; surface->shader && i < surface->shader->input_count; i++) {
        const pl_usd_term *term = &surface->terms[i];
        if (!term->primvar) {
            continue;
        }
        pl_usd_primvar primvar = pl_usd_find_primvar(usd, prim, term->primvar);
        pl_usd_warn_if_varies(usd, &primvar.values);
        memcpy(constants->values[i], term->unstated, sizeof term->unstated);
        if (take_if_constant(usd, &primvar, constants->values[i], 3)) {
            PL_USD_WARN(usd, "unsupported-material", prim,
                        "'%.*s' is not constant, so its fallback feeds '%s'",
                        PL_USD_TOKEN_ARGS(primvar.name), surface->shader->inputs[i].name);
        }
    }
}

static bool describe_materials(pl_usd *usd, pl_usd_gprim *gprim) {
    const char *names[2] = {0};
    pl_usd_usage usage = {.is_double_sided =
                              pl_usd_number(usd, gprim->prim, "doubleSided", 0) != 0};
    float constant[4] = {1, 1, 1, 1};
    find_colors(usd, gprim, names);
    if (!describe_uvs(usd, gprim, &usage)) {
        return false;
    }
    const bool varies[2] = {
        take_if_constant(usd, &gprim->primvars[PL_USD_COLORS], constant, 3),
        take_if_constant(usd, &gprim->primvars[PL_USD_OPACITIES], constant + 3, 1)};
    for (uint32_t i = 0; i < gprim->subsets.count; i++) {
        pl_usd_subset *subset = &gprim->subsets.items[i];
        const pl_usd_surface *surface = subset->surface;
        bool has[2];
        for (size_t part = 0; part < 2; part++) {
            has[part] = names[part] && surface->primvars[part] &&
                        strcmp(names[part], surface->primvars[part]) == 0;
            subset->has_colors |= has[part] && varies[part];
        }
        for (size_t k = 0; k < 4; k++) {
            usage.tint[k] = has[k / 3] ? constant[k] : surface->unstated_tint[k];
        }
        usage.has_vertex_alpha = has[1] && varies[1];
        read_constants(usd, gprim->prim, surface, &usage.constants);
        subset->material = pl_usd_material_for(usd, surface, &usage);
        while (subset->part < i &&
               (gprim->subsets.items[subset->part].material != subset->material)) {
            subset->part++;
        }
        if (!subset->material || !pl_count_effort(usd->load, subset->part)) {
            return false;
        }
    }
    return true;
}

/* ---- The whole ----------------------------------------------------------------------------- */

bool pl_usd_describe_gprim(pl_usd *usd, pl_usd_prim *prim, pl_usd_gprim *gprim) {
    *gprim = (pl_usd_gprim){.prim = prim, .kind = pl_usd_kind_of(prim)};
    if (gprim->kind != PL_USD_SHAPE) {
        describe_points(usd, gprim);
    } else {
        gprim->skinning = pl_usd_find_skinning(usd, prim);
    }
    return describe_subsets(usd, gprim) && describe_materials(usd, gprim) && !pl_failed(usd->load);
}
