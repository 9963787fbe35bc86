/* The colours, highlight and opacity of profile_COMMON's shaders. */
#include "formats/collada/materials/materials.h"

#include "text/number.h"

/* An opacity this near 0 or 1 is that, but for rounding. */
#define ROUNDING 1e-5

const pl_xml_element *pl_dae_parameter(const pl_dae *dae, const pl_dae_effect *effect,
                                       pl_span sid) {
    const pl_xml_element *set = pl_dae_find_within(dae, effect->material, sid);
    return set ? set : pl_dae_find_within(dae, effect->element, sid);
}

const pl_xml_element *pl_dae_effect_extra(const pl_dae_effect *effect, const char *name) {
    const pl_xml_element *at = effect->shader ? effect->shader : effect->element;
    const pl_xml_element *found = NULL;
    for (; at && !found && at != effect->element->parent; at = at->parent) {
        found = pl_dae_extra(at, name);
    }
    return found;
}

/* The numbers of an input such as <diffuse>, which it holds itself or names by a <param>. */
static pl_dae_values values_in(pl_dae *dae, const pl_dae_effect *effect,
                               const pl_xml_element *input) {
    const pl_xml_element *param = pl_xml_child(input, "param");
    const pl_xml_element *holder =
        param ? pl_dae_parameter(dae, effect, pl_dae_attribute(param, "ref")) : input;
    const pl_xml_element *value = holder ? holder->first_child : NULL;
    while (value && !pl_dae_is_among(value, "color float float3 float4")) {
        value = value->next_sibling;
    }
    return pl_dae_values_of(dae, value);
}

static double value_at(pl_dae_values values, size_t index, double fallback) {
    return index < values.count && isfinite(values.numbers[index]) ? fmax(0, values.numbers[index])
                                                                   : fallback;
}

static double number_of(pl_dae *dae, const pl_dae_effect *effect, const char *name,
                        double fallback) {
    return value_at(values_in(dae, effect, pl_xml_child(effect->shader, name)), 0, fallback);
}

static bool has_image(const plinth_material *material, plinth_slot slot) {
    const plinth_texture *texture = plinth_find_texture(material, slot);
    return texture && texture->image->found;
}

/* ---- Opacity ------------------------------------------------------------------------------- */

/* Where <transparent> has the number that <transparency> multiplies, and what their product means.
 */
typedef struct opacity_rule {
    bool by_luminance; /* or else by alpha */
    bool zero_is_opaque;
} opacity_rule;

/* The first exporters took transparency at its word, as RGB_ZERO does, and had no way to say so. */
static bool is_from_before_modes(const pl_dae *dae) {
    pl_span rest;
    if (pl_dae_is_made_by(dae, "SketchUp ", &rest)) {
        double version;
        return pl_parse_double((pl_span){rest.start, PL_MIN(rest.size, 3)}, &version) &&
               version < 7.05;
    }
    if (pl_dae_is_made_by(dae, "ColladaMaya v", &rest) ||
        pl_dae_is_made_by(dae, "ColladaMax v", &rest)) {
        return rest.size > 0 && rest.start[0] < '3';
    }
    return pl_dae_is_made_by(dae, "FBX COLLADA exporter", &rest) ||
           pl_dae_is_made_by(dae, "Illusoft", &rest);
}

static opacity_rule rule_of(const pl_dae *dae, const pl_xml_element *transparent) {
    pl_span mode = pl_dae_attribute(transparent, "opaque");
    if (mode.size == 0) {
        bool is_old = is_from_before_modes(dae);
        pl_span rest;
        return (opacity_rule){is_old && !pl_dae_is_made_by(dae, "SketchUp ", &rest), is_old};
    }
    return (opacity_rule){pl_span_is_among(mode, "rgb_zero rgb_one"),
                          pl_span_is_among(mode, "rgb_zero a_zero")};
}

/* Exporters name the diffuse image again to ask for its alpha, and FBX's passes on a map in which
 * white is opaque, whatever mode they write. */
void pl_dae_read_opacity_map(pl_dae *dae, const pl_dae_effect *effect,
                             const plinth_texture *diffuse, plinth_texture *map) {
    const pl_xml_element *transparent = pl_xml_child(effect->shader, "transparent");
    opacity_rule rule = rule_of(dae, transparent);
    pl_span rest;
    bool is_as_stated = pl_xml_attribute(transparent, "opaque") &&
                        !(diffuse && diffuse->image == map->image) &&
                        !pl_dae_is_made_by(dae, "FBX COLLADA exporter", &rest);
    map->channel = PL_CHANNEL_UNSTATED;
    if (is_as_stated && (rule.by_luminance || rule.zero_is_opaque)) {
        map->channel = rule.by_luminance ? PLINTH_CHANNEL_LUMINANCE : PLINTH_CHANNEL_ALPHA;
    }
    if (is_as_stated && rule.zero_is_opaque) {
        map->bias = 1;
        map->gain = (float)-fmin(1, number_of(dae, effect, "transparency", 1)) + 0.0F;
    }
}

static double stated_opacity(pl_dae *dae, const pl_dae_effect *effect) {
    const pl_xml_element *transparent = pl_xml_child(effect->shader, "transparent");
    opacity_rule rule = rule_of(dae, transparent);
    double factor = number_of(dae, effect, "transparency", NAN);
    if (pl_xml_child(transparent, "texture")) {
        return !rule.zero_is_opaque && factor > 0 ? factor : 1;
    }
    pl_dae_values color = values_in(dae, effect, transparent);
    if (color.count == 0 && isnan(factor)) {
        return 1;
    }
    double level = rule.by_luminance
                       ? 0.212671 * value_at(color, 0, 1) + 0.715160 * value_at(color, 1, 1) +
                             0.072169 * value_at(color, 2, 1)
                       : value_at(color, 3, 1);
    level *= isnan(factor) ? 1 : factor;
    return rule.zero_is_opaque ? 1 - level : level;
}

/* ---- The rest ------------------------------------------------------------------------------ */

/* In plinth a map multiplies its colour. In Collada it takes the colour's place. */
static void read_color(pl_dae *dae, const pl_dae_effect *effect, const char *name, bool is_mapped,
                       float color[3]) {
    pl_dae_values stated = values_in(dae, effect, pl_xml_child(effect->shader, name));
    for (size_t i = 0; i < 3; i++) {
        color[i] = is_mapped ? 1 : (float)value_at(stated, i, color[i]);
    }
}

static void read_highlight(pl_dae *dae, const pl_dae_effect *effect, plinth_material *material) {
    bool has_none = pl_dae_is(effect->shader, "lambert") || pl_dae_is(effect->shader, "constant");
    memset(material->specular, 0, sizeof material->specular);
    read_color(dae, effect, "specular", has_image(material, PLINTH_SLOT_SPECULAR),
               material->specular);
    double level =
        value_at(values_in(dae, effect, pl_dae_effect_extra(effect, "spec_level")), 0, 1);
    for (size_t i = 0; i < 3; i++) {
        material->specular[i] *= (float)fmin(level, 1);
    }
    material->shininess = (float)number_of(dae, effect, "shininess", material->shininess);
    material->illumination = has_none ? 1 : 2;
    bool is_matte = has_none || pl_brightest(material->specular) == 0;
    material->roughness = is_matte ? 1 : pl_roughness_from_shininess(material->shininess);
}

bool pl_dae_read_shading(pl_dae *dae, const pl_dae_effect *effect, plinth_material *material) {
    read_color(dae, effect, "diffuse", has_image(material, PLINTH_SLOT_DIFFUSE), material->diffuse);
    read_color(dae, effect, "emission", has_image(material, PLINTH_SLOT_EMISSIVE),
               material->emissive);
    read_color(dae, effect, "ambient", false, material->ambient);
    read_highlight(dae, effect, material);
    double ior = number_of(dae, effect, "index_of_refraction", 1);
    material->ior = ior > 1 ? (float)ior : material->ior;
    /* <constant> shows its emission alone. Some give it a diffuse map instead. */
    if (pl_dae_is(effect->shader, "constant") && has_image(material, PLINTH_SLOT_DIFFUSE)) {
        material->illumination = 0;
        material->unlit = true;
    } else if (pl_dae_is(effect->shader, "constant")) {
        memset(material->diffuse, 0, sizeof material->diffuse);
        material->specular_weight = 0;
    }
    double opacity = stated_opacity(dae, effect);
    bool is_visible = opacity > ROUNDING;
    material->opacity = is_visible && opacity < 1 - ROUNDING ? (float)opacity : 1;
    bool shows_through = material->opacity < 1 || has_image(material, PLINTH_SLOT_OPACITY);
    material->alpha_mode = shows_through ? PLINTH_ALPHA_BLEND : PLINTH_ALPHA_OPAQUE;
    return is_visible;
}
