/* Finds a material's surface shader, and reads each input in that shader's table. */
#include "formats/usd/schemas/materials/surfaces.h"

#include "base/math/matrix.h"
#include "base/math/numbers.h"
#include "formats/usd/schemas/materials/signals.h"

/* A surface while it is read, with room for the most that it may need. */
typedef struct draft {
    pl_usd_surface surface;
    pl_usd_attribute values[PL_USD_MOST_INPUTS];
    pl_usd_term terms[PL_USD_MOST_INPUTS];
    pl_usd_map maps[PL_SLOT_COUNT];
} draft;

const pl_usd_surface *pl_usd_no_surface(void) {
    static const pl_usd_surface none = {.name = PL_LITERAL("default"),
                                        .primvars = {"displayColor", "displayOpacity"},
                                        .unstated_tint = {1, 1, 1, 1}};
    return &none;
}

static const pl_usd_shader *shader_of(const pl_usd_link *link) {
    for (size_t i = 0; i < PL_USD_SHADER_COUNT; i++) {
        if (pl_usd_is_shader(link, pl_usd_shaders[i].id)) {
            return &pl_usd_shaders[i];
        }
    }
    return NULL;
}

/* The surface for any renderer comes first, and then MaterialX's. */
static pl_usd_link find_shader(pl_usd *usd, const pl_usd_prim *material) {
    static const char *const outputs[] = {"surface", "mtlx:surface", "glslfx:surface"};
    pl_usd_link unread = {0};
    for (size_t i = 0; i < PL_COUNT_OF(outputs); i++) {
        pl_usd_link link =
            pl_usd_follow(usd, material, pl_usd_name(&usd->stage, "outputs:", outputs[i]));
        link = pl_usd_is_shader(&link, "surfacematerial")
                   ? pl_usd_input(usd, link.shader, "surfaceshader")
                   : link;
        if (shader_of(&link)) {
            return link;
        }
        unread = unread.shader ? unread : link;
    }
    PL_USD_WARN(usd, "unsupported-material", material,
                "'%.*s' has no UsdPreviewSurface%s%.*s%s, so its meshes show their displayColor",
                PL_USD_TOKEN_ARGS(material->path->name), unread.id.size > 0 ? ", but '" : "",
                PL_SPAN_ARGS(unread.id), unread.id.size > 0 ? "'" : "");
    return unread;
}

/* ---- Reading ------------------------------------------------------------------------------- */

/* At rest, and where its map is white. */
static float weight_of(const pl_usd *usd, const draft *d, size_t index) {
    const pl_usd_term *term = &d->terms[index];
    double weight = pl_usd_number_at(&d->values[index], usd->rest, term->is_connected);
    return pl_clamp_to_range(pl_tidy_float(weight * term->factor[0]), PL_FROM_0_TO_1);
}

/* `share` is how far the map counts. */
static void add_map(pl_usd *usd, const pl_usd_prim *shader, const pl_usd_shader_input *input,
                    pl_usd_map map, float share, draft *d) {
    if (d->maps[input->slot].texture.image) {
        PL_USD_WARN(usd, "unsupported-material", shader,
                    "the image of '%s' is left out, since another has its slot", input->name);
        return;
    }
    map.texture.bias = 1 - share + map.texture.bias * share;
    map.texture.gain *= share;
    d->maps[input->slot] = map;
}

static bool read_input(pl_usd *usd, const pl_usd_prim *shader, size_t index, draft *d) {
    const pl_usd_shader_input *input = &d->surface.shader->inputs[index];
    pl_usd_term *term = &d->terms[index];
    float share = input->role == PL_USD_TINTS_BELOW ? weight_of(usd, d, index - 1) : 1;
    term->is_unused |= share == 0;
    pl_usd_signal signal;
    if (term->is_unused || !pl_usd_read_signal(usd, shader, input, &signal)) {
        return term->is_unused;
    }
    d->values[index] = signal.value;
    term->is_connected = signal.is_connected;
    memcpy(term->factor, signal.factor, sizeof signal.factor);
    if (signal.map.texture.image) {
        add_map(usd, shader, input, signal.map, share, d);
    }
    if (signal.primvar && !pl_usd_takes_vertex_colors(input)) {
        term->primvar = signal.primvar;
        memcpy(term->unstated, signal.unstated, sizeof signal.unstated);
    } else if (signal.primvar) {
        bool is_opacity = input->slot == PLINTH_SLOT_OPACITY;
        d->surface.primvars[is_opacity] = signal.primvar;
        memcpy(d->surface.unstated_tint + 3 * is_opacity, signal.unstated,
               (is_opacity ? 1 : 3) * sizeof(float));
    }
    d->surface.has_opacity_input |= input->slot == PLINTH_SLOT_OPACITY && signal.is_connected;
    return !pl_failed(usd->load);
}

/* plinth's diffuse map brings its own alpha, so naming that again needs no second map. */
static bool is_diffuse_alpha(const pl_usd_map *opacity, const pl_usd_map *diffuse) {
    const plinth_texture *a = &opacity->texture;
    const plinth_texture *b = &diffuse->texture;
    return a->image && a->image == b->image && a->channel == PLINTH_CHANNEL_ALPHA && a->bias == 0 &&
           a->gain == 1 && opacity->uv_name == diffuse->uv_name && a->uv_set == b->uv_set &&
           a->wrap_u == b->wrap_u && a->wrap_v == b->wrap_v &&
           pl_floats_equal(a->uv_transform, b->uv_transform, 9);
}

static void read_alpha_mode(pl_usd *usd, const pl_usd_prim *shader, draft *d) {
    pl_usd_surface *surface = &d->surface;
    bool is_gltf = surface->shader == &pl_usd_shaders[PL_USD_GLTF_SURFACE];
    float mode[4] = {0};
    float cutoff[4] = {is_gltf ? 0.5F : 0};
    pl_usd_input_numbers(usd, shader, "alpha_mode", mode);
    pl_usd_input_numbers(usd, shader, is_gltf ? "alpha_cutoff" : "opacityThreshold", cutoff);
    bool masks = is_gltf ? mode[0] == 1 : cutoff[0] > 0;
    surface->states_alpha_mode = is_gltf || masks;
    surface->alpha_mode = masks          ? PLINTH_ALPHA_MASK
                          : mode[0] == 2 ? PLINTH_ALPHA_BLEND
                                         : PLINTH_ALPHA_OPAQUE;
    surface->alpha_cutoff = masks ? PL_MAX(cutoff[0], 0) : 0.5F;
    surface->uses_diffuse_alpha =
        is_diffuse_alpha(&d->maps[PLINTH_SLOT_OPACITY], &d->maps[PLINTH_SLOT_DIFFUSE]);
    if (surface->uses_diffuse_alpha) {
        d->maps[PLINTH_SLOT_OPACITY].texture.image = NULL;
    }
}

static bool read_shader(pl_usd *usd, const pl_usd_prim *prim, draft *d) {
    pl_usd_surface *surface = &d->surface;
    const pl_usd_shader *shader = surface->shader;
    float workflow[4] = {0};
    float subsurface[4] = {0};
    surface->primvars[0] = surface->primvars[1] = NULL;
    if (shader == &pl_usd_shaders[PL_USD_PREVIEW_SURFACE]) {
        pl_usd_input_numbers(usd, prim, "useSpecularWorkflow", workflow);
        surface->has_specular_workflow = workflow[0] != 0;
        d->terms[shader->input_count - 1 - surface->has_specular_workflow].is_unused = true;
    }
    for (size_t i = 0; i < shader->input_count; i++) {
        if (!read_input(usd, prim, i, d)) {
            return false;
        }
    }
    read_alpha_mode(usd, prim, d);
    if (shader->transmission_color) {
        surface->transmission_color[0] = surface->transmission_color[1] =
            surface->transmission_color[2] = 1;
        pl_usd_input_numbers(usd, prim, shader->transmission_color, surface->transmission_color);
        pl_usd_input_numbers(usd, prim, shader->subsurface, subsurface);
    }
    return subsurface[0] <= 0 ||
           PL_USD_WARN(usd, "unsupported-material", prim, "subsurface scattering is left out");
}

static void *keep_items(pl_load *load, const void *items, size_t count, size_t size) {
    void *copy = pl_scratch_record(load, count, size);
    return copy ? memcpy(copy, items, count * size) : NULL;
}

static pl_usd_surface *keep_draft(pl_load *load, draft *d) {
    pl_usd_surface *surface = &d->surface;
    size_t input_count = surface->shader ? surface->shader->input_count : 0;
    for (size_t slot = 0; slot < PL_SLOT_COUNT; slot++) {
        if (d->maps[slot].texture.image) {
            d->maps[surface->map_count++] = d->maps[slot];
        }
    }
    surface->values = keep_items(load, d->values, input_count, sizeof *d->values);
    surface->terms = keep_items(load, d->terms, input_count, sizeof *d->terms);
    surface->maps = keep_items(load, d->maps, surface->map_count, sizeof *d->maps);
    return pl_failed(load) ? NULL : keep_items(load, surface, 1, sizeof *surface);
}

const pl_usd_surface *pl_usd_surface_of(pl_usd *usd, pl_usd_prim *material) {
    material = material->original;
    pl_usd_notes *notes = pl_usd_notes_of(usd->load, material);
    if (!notes || notes->surface) {
        return notes ? notes->surface : NULL;
    }
    draft d = {.surface = *pl_usd_no_surface()};
    d.surface.name = pl_usd_name_of(usd, material);
    pl_usd_begin_key(usd, PL_USD_SURFACE_RESULT);
    pl_usd_key_address(usd, d.surface.name.start);
    pl_usd_key_prim(usd, material);
    pl_usd_link link = find_shader(usd, material);
    d.surface.shader = shader_of(&link);
    uint32_t result =
        !d.surface.shader || read_shader(usd, link.shader, &d) ? pl_usd_find_result(usd) : PL_NONE;
    if (result != PL_NONE && !usd->results.items[result]) {
        usd->results.items[result] = keep_draft(usd->load, &d);
    }
    return notes->surface = result == PL_NONE ? NULL : usd->results.items[result];
}

/* ---- Values -------------------------------------------------------------------------------- */

static void apply_input(const pl_usd_surface *surface, size_t index, const float constant[3],
                        double time, plinth_material *material) {
    const pl_usd_shader_input *input = &surface->shader->inputs[index];
    const pl_usd_term *term = &surface->terms[index];
    const pl_material_value *row = pl_material_value_at(input->value);
    float *out = pl_floats_of(material, &row->field);
    double numbers[16] = {term->is_connected ? 1 : input->fallback};
    size_t count = PL_MAX(pl_usd_numbers_at(&surface->values[index], time, numbers), 1);
    for (size_t i = 0; i < row->field.width; i++) {
        double stated =
            numbers[PL_MIN(i, count - 1)] * term->factor[i] * (term->primvar ? constant[i] : 1);
        stated += input->role == PL_USD_TINTS_BELOW ? (1 - stated) * (1 - material->clearcoat) : 0;
        float value = pl_tidy_float(input->role == PL_USD_SETS ? stated : stated * out[i]);
        out[i] =
            pl_clamp_to_range(value, input->slot == PLINTH_SLOT_EMISSIVE ? PL_FROM_0 : row->range);
    }
}

void pl_usd_shade(const pl_usd_surface *surface, const pl_usd_constants *constants, double time,
                  plinth_material *material) {
    const pl_usd_shader *shader = surface->shader;
    for (size_t i = 0; shader && i < shader->input_count; i++) {
        if (!surface->terms[i].is_unused && shader->inputs[i].value != PL_USD_NO_VALUE) {
            apply_input(surface, i, constants->values[i], time, material);
        }
    }
    /* The specular workflow states F0 outright, so a tint expresses it. */
    if (surface->has_specular_workflow || material->surface_ior < 1) {
        material->surface_ior = 1.5F;
    }
    for (size_t i = 0; i < 3; i++) {
        if (surface->has_specular_workflow) {
            material->specular_tint[i] = PL_MIN(material->specular_tint[i], 1) / PL_USUAL_F0;
        }
        /* In plinth, as in glTF, it is the base colour that tints what passes through. */
        if (shader && shader->transmission_color) {
            float tint = pl_clamp_to_range(surface->transmission_color[i], PL_FROM_0_TO_1);
            material->diffuse[i] += (tint - material->diffuse[i]) * material->transmission;
        }
        material->emissive[i] = material->emissive_color[i];
    }
    pl_split_emission(material);
}
