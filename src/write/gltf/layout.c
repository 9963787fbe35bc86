/* The rules of glTF 2.0 and of KHR_mesh_quantization for vertex attributes. */
#include "write/gltf/layout.h"

#include "mesh/layout/describe.h"
#include "mesh/layout/validate.h"
#include "write/gltf/binary.h"

#include <plinth/write.h>
#include <stdio.h>

enum {
    FLOATS = 1 << PLINTH_FLOAT32,
    SNORMS = 1 << PLINTH_SNORM8 | 1 << PLINTH_SNORM16,
    UNORMS = 1 << PLINTH_UNORM8 | 1 << PLINTH_UNORM16,
    LARGEST_STRIDE = 252
};

static const struct {
    const char *name;
    unsigned core_types, quantized_types; /* a bit for each plinth_component_type */
    uint32_t fewest, most;                /* components */
    const char *advice;
} rules[] = {
    [PLINTH_POSITION] = {"POSITION", FLOATS, SNORMS | UNORMS, 3, 3,
                         "use f32, snorm8, unorm8, snorm16 or unorm16"},
    [PLINTH_NORMAL] = {"NORMAL", FLOATS, SNORMS, 3, 3, "use f32, snorm8 or snorm16"},
    [PLINTH_UV] = {"TEXCOORD", FLOATS | UNORMS, SNORMS, 2, 2,
                   "use f32, snorm8, unorm8, snorm16 or unorm16"},
    [PLINTH_COLOR] = {"COLOR", FLOATS | UNORMS, 0, 3, 4, "use f32, unorm8 or unorm16"},
    [PLINTH_TANGENT] = {"TANGENT", FLOATS, SNORMS, 4, 4, "use f32, snorm8 or snorm16"},
    [PLINTH_JOINTS] = {"JOINTS", 1 << PLINTH_UINT8 | 1 << PLINTH_UINT16, 0, 4, 4, "use u8 or u16"},
    [PLINTH_WEIGHTS] = {"WEIGHTS", FLOATS | UNORMS, 0, 4, 4, "use f32, unorm8 or unorm16"},
};

bool pl_needs_quantization(const plinth_attribute *attribute) {
    return rules[attribute->semantic].quantized_types >> attribute->type & 1;
}

uint32_t pl_gltf_component_count(const plinth_attribute *attribute) {
    return PL_MIN(attribute->component_count, rules[attribute->semantic].most);
}

pl_gltf_attribute_name pl_name_gltf_attribute(const plinth_buffers *buffers,
                                              plinth_semantic semantic, uint32_t set) {
    uint32_t number = semantic == PLINTH_COLOR ? 0 : set;
    for (size_t i = 0; semantic == PLINTH_COLOR && i < buffers->attribute_count; i++) {
        number +=
            buffers->attributes[i]->semantic == PLINTH_COLOR && buffers->attributes[i]->set < set;
    }
    bool has_sets =
        semantic != PLINTH_POSITION && semantic != PLINTH_NORMAL && semantic != PLINTH_TANGENT;
    pl_gltf_attribute_name name;
    snprintf(name.text, sizeof name.text, has_sets ? "%s_%lu" : "%s", rules[semantic].name,
             (unsigned long)number);
    return name;
}

/* ---- Checks -------------------------------------------------------------------------------- */

/* All but gaps between sets of uvs or colours, which a model may have and the writer fills. */
static const char *find_fault(const plinth_attribute *layout, size_t count, size_t index) {
    static const char *const too_few[] = {
        [2] = "it needs 2 components", "it needs 3 components", "it needs 4 components"};
    const plinth_attribute *attribute = &layout[index];
    plinth_semantic semantic = attribute->semantic;
    if ((size_t)semantic >= PL_COUNT_OF(rules)) {
        return NULL; /* a custom attribute is written from the part's own floats */
    }
    if ((unsigned)attribute->type > PLINTH_UINT16 ||
        !((rules[semantic].core_types | rules[semantic].quantized_types) >> attribute->type & 1)) {
        return rules[semantic].advice;
    }
    if (attribute->component_count < rules[semantic].fewest) {
        return too_few[rules[semantic].fewest];
    }
    if (semantic >= PLINTH_JOINTS &&
        !(pl_find_in_layout(layout, count, PLINTH_JOINTS, attribute->set) &&
          pl_find_in_layout(layout, count, PLINTH_WEIGHTS, attribute->set))) {
        return "give both joints and weights";
    }
    if (attribute->offset % PL_GLTF_ALIGNMENT != 0) {
        return "its offset must be a multiple of 4";
    }
    return attribute->offset + 4 * attribute->component_count > LARGEST_STRIDE
               ? "it lies too far into a vertex, so start a stream"
               : NULL;
}

const char *plinth_write_check_attribute(const plinth_attribute *layout, size_t count,
                                         size_t index) {
    const plinth_attribute *attribute = &layout[index];
    const char *fault = find_fault(layout, count, index);
    bool skips_a_set = attribute->semantic != PLINTH_CUSTOM && attribute->set > 0 &&
                       !pl_find_in_layout(layout, count, attribute->semantic, attribute->set - 1);
    return fault ? fault : skips_a_set ? "it needs the sets before it" : NULL;
}

static bool check_buffers(pl_load *load, const plinth_buffers *buffers) {
    plinth_attribute layout[PL_MOST_ATTRIBUTES];
    for (size_t i = 0; i < buffers->attribute_count; i++) {
        layout[i] = *buffers->attributes[i];
    }
    for (size_t i = 0; i < buffers->attribute_count; i++) {
        size_t stride = buffers->streams[layout[i].stream]->stride;
        const char *fault = layout[i].semantic != PLINTH_CUSTOM &&
                                    (stride % PL_GLTF_ALIGNMENT != 0 || stride > LARGEST_STRIDE)
                                ? "its stream's stride must be a multiple of 4, and at most 252"
                                : find_fault(layout, buffers->attribute_count, i);
        if (fault) {
            return pl_fail(load, PLINTH_ERROR_ARGUMENT, pl_whole_model(load),
                           "glTF can't hold the layout's %s; %s",
                           plinth_semantic_name(layout[i].semantic), fault);
        }
    }
    return true;
}

bool pl_check_gltf_layouts(pl_writer *writer) {
    for (size_t i = 0; i < writer->scene->buffers_count; i++) {
        if (!check_buffers(writer->load, writer->scene->buffers[i])) {
            return false;
        }
    }
    return true;
}
