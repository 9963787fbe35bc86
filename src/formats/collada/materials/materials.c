/* Binds materials to faces. The scene gets a material for each way in which a <material> is bound:
 * an instance chooses its maps' uv sets, and a geometry may make it double-sided. */
#include "formats/collada/materials/materials.h"

#include "base/limits.h"
#include "text/number.h"

static const pl_xml_element *find_shader(const pl_xml_element *effect) {
    const pl_xml_element *technique =
        pl_xml_child(pl_xml_child(effect, "profile_COMMON"), "technique");
    const pl_xml_element *shader = technique ? technique->first_child : NULL;
    while (shader && !pl_dae_is_among(shader, "phong blinn lambert constant")) {
        shader = shader->next_sibling;
    }
    return shader;
}

static bool is_double_sided(pl_dae *dae, const pl_dae_effect *effect) {
    return pl_dae_number(dae, pl_dae_effect_extra(effect, "double_sided"), 0) != 0 ||
           pl_dae_number(dae, pl_dae_effect_extra(effect, "show_double_sided"), 0) != 0 ||
           pl_dae_number(dae, pl_dae_extra(effect->material, "double_sided"), 0) != 0;
}

static const pl_dae_effect *effect_of(pl_dae *dae, pl_xml_element *material) {
    if (material->user) {
        return material->user;
    }
    pl_dae_effect *effect = material->user = pl_scratch_record(dae->load, 1, sizeof *effect);
    if (!effect) {
        return NULL;
    }
    effect->material = material;
    effect->element =
        pl_dae_follow(dae, pl_xml_child(material, "instance_effect"), "url", "effect");
    effect->shader = find_shader(effect->element);
    effect->is_double_sided = is_double_sided(dae, effect);
    if (effect->element && !pl_xml_child(effect->element, "profile_COMMON")) {
        PL_DAE_WARN(dae, "unsupported-material", effect->element,
                    "'%.*s' has only shader programs, so it is plain white",
                    PL_SPAN_ARGS(pl_dae_name(material)));
    }
    return pl_dae_read_maps(dae, effect) ? effect : NULL;
}

/* ---- Bindings ------------------------------------------------------------------------------ */

/* The instance's one binding that leads to a material, or NULL if it has none or several. It is
 * sought once, and kept as the instance's `user`, where the instance itself stands for NULL. */
static const pl_xml_element *find_only_binding(const pl_dae *dae, pl_xml_element *instance) {
    if (instance && !instance->user) {
        size_t count = 0;
        PL_XML_EACH(binding,
                    pl_xml_child(pl_xml_child(instance, "bind_material"), "technique_common"),
                    "instance_material") {
            if (pl_dae_find(dae, "material", pl_dae_attribute(binding, "target"))) {
                instance->user = binding;
                count++;
            }
        }
        instance->user = count == 1 ? instance->user : instance;
    }
    return instance && instance->user != instance ? instance->user : NULL;
}

/* Exporters that bind nothing use the material's id as the symbol, and some misname their only
 * binding. From Blender, faces with no symbol have no material. */
static pl_xml_element *find_material(pl_dae *dae, pl_xml_element *instance, pl_span symbol,
                                     const pl_xml_element **binding) {
    *binding = pl_dae_find_within(dae, instance, symbol);
    pl_xml_element *namesake = *binding ? NULL : pl_dae_find(dae, "material", symbol);
    if (!*binding && !namesake && !dae->is_from_new_blender) {
        *binding = find_only_binding(dae, instance);
    }
    return namesake ? namesake : pl_dae_follow(dae, *binding, "target", "material");
}

/* With no binding, a name such as "CHANNEL2" ends in the number of its set. */
static uint32_t find_uv_set(const pl_xml_element *binding, pl_span texcoord,
                            const pl_dae_uv_sets *sets) {
    const char *end = texcoord.start + texcoord.size;
    const char *digits = end;
    while (digits > texcoord.start && digits[-1] >= '0' && digits[-1] <= '9') {
        digits--;
    }
    int32_t guess;
    uint32_t number =
        pl_parse_integer(pl_span_between(digits, end), &guess) ? (uint32_t)guess : PL_NONE;
    PL_XML_EACH(input, binding, "bind_vertex_input") {
        if (pl_span_equals(pl_dae_attribute(input, "semantic"), texcoord)) {
            number = pl_dae_whole(input, "input_set", PL_NONE);
            break;
        }
    }
    for (uint32_t set = 0; set < sets->count; set++) {
        if (sets->numbers[set] == number) {
            return set;
        }
    }
    return 0;
}

/* All that a binding decides about a material. */
typedef struct choices {
    uint8_t uv_sets[PL_SLOT_COUNT]; /* for each map */
    uint8_t is_double_sided;
} choices;

static bool add_material(pl_dae *dae, const pl_dae_effect *effect, const choices *chosen) {
    pl_materials *materials = &dae->builder->materials;
    plinth_material *material =
        pl_add_material(materials, effect ? pl_dae_name(effect->material) : pl_span_of("default"));
    if (!material || !effect) {
        return material != NULL;
    }
    plinth_texture textures[PL_SLOT_COUNT];
    for (size_t i = 0; i < effect->map_count; i++) {
        textures[i] = effect->maps[i].texture;
        textures[i].uv_set = chosen->uv_sets[i];
    }
    if (!pl_count_effort(dae->load,
                         pl_dae_cost_of(effect->element) + pl_dae_cost_of(effect->material)) ||
        !pl_set_textures(materials, material, textures, effect->map_count)) {
        return false;
    }
    material->double_sided = chosen->is_double_sided;
    material->ignores_diffuse_alpha = true; /* opacity has a map of its own */
    if (!pl_dae_read_shading(dae, effect, material)) {
        PL_DAE_WARN(dae, "guessed-material-value", effect->shader,
                    "'%.160s' would be invisible, so it is taken to be opaque", material->name);
    }
    pl_dae_subject subject = {.owner = effect->element,
                              .property = PLINTH_PROPERTY_MATERIAL,
                              .material = material,
                              .effect = effect};
    return !pl_failed(dae->load) && (!effect->element || pl_dae_add_subject(dae, subject));
}

const plinth_material *pl_dae_material_for(pl_dae *dae, const pl_dae_instance *instance,
                                           const pl_dae_face_set *faces) {
    const pl_xml_element *binding;
    pl_xml_element *element = find_material(dae, instance->element, faces->symbol, &binding);
    const pl_dae_effect *effect = element ? effect_of(dae, element) : NULL;
    choices chosen = {0};
    chosen.is_double_sided =
        effect && (effect->is_double_sided || instance->geometry->is_double_sided);
    for (size_t i = 0; effect && faces->uv_sets.count > 1 && i < effect->map_count; i++) {
        if (!pl_count_effort(dae->load,
                             pl_dae_cost_of(binding) + 2 * effect->maps[i].texcoord.size)) {
            return NULL;
        }
        chosen.uv_sets[i] =
            (uint8_t)find_uv_set(binding, effect->maps[i].texcoord, &faces->uv_sets);
    }
    uint32_t *number =
        pl_table_place(dae->load, &dae->material_numbers, element ? element->offset : 0,
                       (pl_span){(const char *)&chosen, sizeof chosen});
    pl_materials *materials = &dae->builder->materials;
    if (number && *number == PL_NONE && !pl_failed(dae->load)) {
        *number = (uint32_t)materials->list.count;
        add_material(dae, effect, &chosen);
    }
    return number && !pl_failed(dae->load) ? materials->list.items[*number] : NULL;
}
