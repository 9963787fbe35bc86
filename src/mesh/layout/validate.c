/* The rules of a caller's layout, each with its message. */
#include "mesh/layout/validate.h"

#include "base/diagnostics.h"
#include "mesh/channel.h"
#include "mesh/layout/encode.h"

#include <stdio.h>

#define REFUSE(load, ...) pl_fail(load, PLINTH_ERROR_ARGUMENT, pl_whole_model(load), __VA_ARGS__)

pl_attribute_name pl_name_attribute(const plinth_options *options, size_t index) {
    const plinth_attribute *attribute = &options->layout[index];
    pl_attribute_name name;
    /* A precision of zero prints nothing for set 0. */
    snprintf(name.text, sizeof name.text, "options.layout[%zu] (%s%s%.0u)", index,
             plinth_semantic_name(attribute->semantic), attribute->set ? " " : "", attribute->set);
    return name;
}

static bool check_fields(pl_load *load, const plinth_attribute *attribute, const char *name) {
    const pl_component_kind *kind = pl_component_kind_of(attribute->type);
    if (!kind) {
        return REFUSE(load, "%s has a type that is not a plinth_component_type", name);
    }
    bool is_whole = attribute->type == PLINTH_UINT8 || attribute->type == PLINTH_UINT16;
    if (attribute->semantic == PLINTH_CUSTOM) {
        const char *const *names = load->options.custom_names;
        if (!names || attribute->set >= PL_MOST_ATTRIBUTES || !names[attribute->set]) {
            return REFUSE(load, "%s has no name in options.custom_names", name);
        }
    } else if (attribute->type != PLINTH_FLOAT32 &&
               is_whole != (attribute->semantic == PLINTH_JOINTS)) {
        return REFUSE(load, "%s can't be %s: joints, and only they, are whole numbers", name,
                      kind->name);
    }
    uint32_t count = attribute->component_count;
    if (count > 4 || count < (kind->packed ? 4 : 1)) {
        return REFUSE(load, "%s has a component_count of %u, but %s takes %s", name, count,
                      kind->name, kind->packed ? "4" : "1 to 4");
    }
    return attribute->stream < PLINTH_MAX_STREAMS ||
           REFUSE(load, "%s is in stream %u, but the last is %d", name, attribute->stream,
                  PLINTH_MAX_STREAMS - 1);
}

static bool check_place(pl_load *load, const plinth_attribute *attribute, const char *name) {
    uint32_t alignment = pl_component_kind_of(attribute->type)->size;
    uint32_t stride = load->options.strides[attribute->stream];
    unsigned long long end = (unsigned long long)attribute->offset + pl_attribute_size(attribute);
    if (attribute->offset % alignment != 0) {
        return REFUSE(load, "%s is misaligned: its offset, %u, must be a multiple of %u", name,
                      attribute->offset, alignment);
    }
    if (stride % alignment != 0) {
        return REFUSE(load, "%s is misaligned: its stream's stride, %u, must be a multiple of %u",
                      name, stride, alignment);
    }
    if (stride > 0 && end > stride) {
        return REFUSE(load, "%s ends at byte %llu, past its stream's stride of %u", name, end,
                      stride);
    }
    return PL_MAX(end, stride) <= PL_LARGEST_STRIDE ||
           REFUSE(load, "%s is in a vertex of %llu bytes, but the largest stride is %d", name,
                  PL_MAX(end, stride), PL_LARGEST_STRIDE);
}

static bool check_against_earlier(pl_load *load, size_t index, const char *name) {
    const plinth_attribute *own = &load->options.layout[index];
    for (size_t i = 0; i < index; i++) {
        const plinth_attribute *other = &load->options.layout[i];
        bool repeats = own->semantic == other->semantic && own->set == other->set;
        bool overlaps = own->stream == other->stream &&
                        own->offset < other->offset + pl_attribute_size(other) &&
                        other->offset < own->offset + pl_attribute_size(own);
        if (repeats || overlaps) {
            pl_attribute_name earlier = pl_name_attribute(&load->options, i);
            return REFUSE(load, "%s %s %s; give it its own %s", name,
                          repeats ? "repeats" : "overlaps", earlier.text,
                          repeats ? "set" : "offset or stream");
        }
    }
    return true;
}

static bool check_attribute(pl_load *load, size_t index) {
    const plinth_attribute *attribute = &load->options.layout[index];
    if (!plinth_semantic_name(attribute->semantic)) {
        return REFUSE(load, "options.layout[%zu] has a semantic that is not a plinth_semantic",
                      index);
    }
    pl_attribute_name name = pl_name_attribute(&load->options, index);
    return check_fields(load, attribute, name.text) && check_place(load, attribute, name.text) &&
           check_against_earlier(load, index, name.text);
}

static bool check_streams(pl_load *load) {
    const plinth_options *options = &load->options;
    uint32_t used = 0;
    for (size_t i = 0; i < options->layout_count; i++) {
        used |= 1U << options->layout[i].stream;
    }
    for (uint32_t stream = 0; stream < PLINTH_MAX_STREAMS; stream++) {
        if (!(used >> stream & 1) && (used >> stream || options->strides[stream] > 0)) {
            return REFUSE(load, "stream %u is empty: options.layout has no attribute in it, but %s",
                          stream, used >> stream ? "has one in a later stream" : "it has a stride");
        }
    }
    return true;
}

bool pl_validate_layout(pl_load *load) {
    const plinth_options *options = &load->options;
    if (!options->layout != !options->layout_count) {
        return REFUSE(load, "options.layout and options.layout_count must be given together");
    }
    if (options->layout_count > PL_MOST_ATTRIBUTES) {
        return REFUSE(load, "options.layout_count is %u, but a layout has at most %d attributes",
                      options->layout_count, PL_MOST_ATTRIBUTES);
    }
    for (size_t i = 0; i < options->layout_count; i++) {
        if (!check_attribute(load, i)) {
            return false;
        }
    }
    if (!(pl_wanted_channels(options) & PL_CHANNEL_BIT(PL_POSITIONS))) {
        return REFUSE(load, "options.layout has no position; add a PLINTH_POSITION of set 0");
    }
    return check_streams(load);
}
