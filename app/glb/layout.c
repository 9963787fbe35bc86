#include "glb/layout.h"

#include "support/layout_text.h"
#include "support/report.h"

enum {
    FLOATS = 1 << PLINTH_FLOAT32,
    SNORMS = 1 << PLINTH_SNORM8 | 1 << PLINTH_SNORM16,
    UNORMS = 1 << PLINTH_UNORM8 | 1 << PLINTH_UNORM16,
    GLTF_MAX_STRIDE = 252
};

static const struct {
    unsigned core_types, quantized_types; /* a bit for each plinth_component_type */
    uint32_t fewest, most;                /* components */
    const char *type_names;
} rules[] = {
    [PLINTH_POSITION] = {FLOATS, SNORMS | UNORMS, 3, 3, "f32, snorm8, unorm8, snorm16 or unorm16"},
    [PLINTH_NORMAL] = {FLOATS, SNORMS, 3, 3, "f32, snorm8 or snorm16"},
    [PLINTH_UV] = {FLOATS | UNORMS, SNORMS, 2, 2, "f32, snorm8, unorm8, snorm16 or unorm16"},
    [PLINTH_COLOR] = {FLOATS | UNORMS, 0, 3, 4, "f32, unorm8 or unorm16"},
    [PLINTH_TANGENT] = {FLOATS, SNORMS, 4, 4, "f32, snorm8 or snorm16"},
    [PLINTH_JOINTS] = {1 << PLINTH_UINT8 | 1 << PLINTH_UINT16, 0, 4, 4, "u8 or u16"},
    [PLINTH_WEIGHTS] = {FLOATS, 0, 4, 4, "f32"},
};

bool needs_quantization(const plinth_attribute *attribute) {
    return rules[attribute->semantic].quantized_types >> attribute->type & 1;
}

uint32_t gltf_component_count(const plinth_attribute *attribute) {
    uint32_t most = rules[attribute->semantic].most;
    return attribute->component_count < most ? attribute->component_count : most;
}

static bool skips_a_set(const plinth_options *options, const plinth_attribute *attribute) {
    uint32_t lower_sets = 0;
    for (uint32_t i = 0; i < options->layout_count; i++) {
        const plinth_attribute *other = &options->layout[i];
        lower_sets += other->semantic == attribute->semantic && other->set < attribute->set;
    }
    return lower_sets < attribute->set;
}

static bool lacks_its_partner(const plinth_options *options, const plinth_attribute *attribute) {
    int balance = 0;
    for (uint32_t i = 0; i < options->layout_count; i++) {
        plinth_semantic other = options->layout[i].semantic;
        balance += (other == PLINTH_JOINTS) - (other == PLINTH_WEIGHTS);
    }
    return balance != 0 &&
           (attribute->semantic == PLINTH_JOINTS || attribute->semantic == PLINTH_WEIGHTS);
}

static bool accepts_attribute(const plinth_options *options, const plinth_attribute *attribute,
                              const char *command_name) {
    attribute_text name = spell_attribute(attribute);
    plinth_semantic semantic = attribute->semantic;
    if (!(rules[semantic].core_types >> attribute->type & 1) && !needs_quantization(attribute)) {
        report_usage_error(command_name, "glTF can't hold %s; use %s", name.text,
                           rules[semantic].type_names);
    } else if (attribute->component_count < rules[semantic].fewest) {
        report_usage_error(command_name, "glTF can't hold %s; it needs %u components", name.text,
                           (unsigned)rules[semantic].fewest);
    } else if (skips_a_set(options, attribute)) {
        report_usage_error(command_name, "glTF can't hold %s without the sets before it",
                           name.text);
    } else if (lacks_its_partner(options, attribute)) {
        report_usage_error(command_name, "glTF can't hold %s alone; give both joints and weights",
                           name.text);
    } else if (attribute->offset + 4 * attribute->component_count > GLTF_MAX_STRIDE) {
        report_usage_error(command_name, "glTF can't hold %s so far into a vertex; start a stream",
                           name.text);
    } else {
        return true;
    }
    return false;
}

bool glb_accepts_layout(const plinth_options *options, const char *command_name) {
    for (uint32_t i = 0; i < options->layout_count; i++) {
        if (!accepts_attribute(options, &options->layout[i], command_name)) {
            return false;
        }
    }
    return true;
}
