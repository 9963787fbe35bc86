/* Finds what a channel's target names. That is an id, then sids within it, and then perhaps one
 * number: "arm/rotateZ.ANGLE", "arm/transform(3)(0)" or "face-weights(2)". */
#include "formats/collada/animation/channels.h"

#include "base/limits.h"
#include "base/path.h"
#include "formats/collada/nodes.h"
#include "text/number.h"

#define WHOLE SIZE_MAX
#define LONGEST_OBJECT_NAME 256

/* Removes a final "(n)". */
static bool take_index(pl_span *path, size_t *index) {
    size_t open = path->size > 0 && path->start[path->size - 1] == ')' ? path->size - 1 : 0;
    while (open > 0 && path->start[open] != '(') {
        open--;
    }
    int32_t value;
    if (open == 0 ||
        !pl_parse_integer((pl_span){path->start + open + 1, path->size - open - 2}, &value) ||
        value < 0 || value >= 1 << 28) {
        return false;
    }
    *index = (size_t)value;
    path->size = open;
    return true;
}

/* Removes the choice of one number from the end, and returns its place, or WHOLE. Of two indices,
 * exporters put a matrix's column first. */
static size_t take_member(pl_span *path) {
    static const char *const members[] = {"x r s u", "y g t v", "z b p", "w a q angle"};
    size_t last, first;
    if (take_index(path, &last)) {
        return take_index(path, &first) ? 4 * last + first : last;
    }
    size_t start = path->size;
    while (start > 0 && path->start[start - 1] != '.') {
        start--;
    }
    for (size_t i = 0; start > 0 && i < PL_COUNT_OF(members); i++) {
        if (pl_span_is_among((pl_span){path->start + start, path->size - start}, members[i])) {
            path->size = start - 1;
            return i;
        }
    }
    return WHOLE;
}

static bool has_sid(const pl_xml_element *element, pl_span sid) {
    return pl_span_equals(pl_dae_attribute(element, "sid"), sid);
}

/* A child comes before any deeper element. Below a node that must be another node, or a channel for
 * a transform that the node lacks would move one of its children. */
static pl_xml_element *find_sid(const pl_dae *dae, const pl_xml_element *scope, pl_span sid) {
    uint64_t steps = 0;
    pl_xml_element *at = scope->first_child;
    for (; at && !has_sid(at, sid); at = at->next_sibling) {
        steps++;
    }
    if (!at) {
        bool wants_node = pl_dae_is(scope, "node");
        at = scope->first_child;
        while (at && !((!wants_node || pl_dae_is(at, "node")) && has_sid(at, sid))) {
            at = pl_dae_next_within(scope, at);
            steps++;
        }
    }
    return pl_count_effort(dae->load, 4 * steps) ? at : NULL;
}

/* Blender puts the object's name before the id of its camera or light, as in "Sun-Sun-light". */
static pl_span without_object_name(const pl_dae *dae, pl_span id) {
    size_t start = pl_dae_find(dae, "node", id) ? id.size : 0;
    for (size_t i = start; i < PL_MIN(id.size, LONGEST_OBJECT_NAME); i++) {
        pl_span rest = {id.start + i, id.size - i};
        if ((i == 0 || id.start[i - 1] == '-') &&
            (pl_dae_find(dae, "camera", rest) || pl_dae_find(dae, "light", rest))) {
            return rest;
        }
    }
    return id;
}

/* Sets `is_visibility` and stops at the node, since that may have no element for it. */
static pl_xml_element *find_element(const pl_dae *dae, pl_span path, bool *is_visibility) {
    static const char *const kinds[] = {"node",   "camera",      "light",      "effect",
                                        "source", "float_array", "controller", "visual_scene"};
    pl_span id = pl_path_take_component(&path);
    id = dae->is_from_new_blender ? without_object_name(dae, id) : id;
    for (size_t i = 0; i < PL_COUNT_OF(kinds); i++) {
        pl_xml_element *at = pl_dae_find(dae, kinds[i], id);
        for (pl_span left = path; at && left.size > 0;) {
            pl_span sid = pl_path_take_component(&left);
            *is_visibility = pl_dae_is(at, "node") && pl_span_is(sid, "visibility");
            if (*is_visibility) {
                return at;
            }
            at = find_sid(dae, at, sid);
        }
        if (at) {
            return at;
        }
    }
    return NULL;
}

/* A <source> or <newparam> stands for the child that has its numbers. */
static pl_dae_values find_values(const pl_dae *dae, pl_xml_element **element) {
    pl_dae_values values = pl_dae_values_in_use(dae, *element);
    bool has_child = pl_dae_is(*element, "source") || pl_dae_is(*element, "newparam");
    for (pl_xml_element *at = has_child ? (*element)->first_child : NULL;
         at && !values.numbers && pl_count_effort(dae->load, 8); at = at->next_sibling) {
        values = pl_dae_values_in_use(dae, at);
        *element = at;
    }
    return values;
}

static uint32_t find_subjects(const pl_dae *dae, const pl_xml_element *target) {
    for (const pl_xml_element *at = target; at; at = at->parent) {
        if (pl_dae_is_among(at, "node camera light effect float_array")) {
            return pl_dae_first_subject(dae, at,
                                        pl_dae_is(at, "node")     ? PLINTH_PROPERTY_TRANSLATION
                                        : pl_dae_is(at, "camera") ? PLINTH_PROPERTY_CAMERA
                                        : pl_dae_is(at, "light")  ? PLINTH_PROPERTY_LIGHT
                                        : pl_dae_is(at, "effect") ? PLINTH_PROPERTY_MATERIAL
                                                                  : PLINTH_PROPERTY_MORPH_WEIGHTS);
        }
    }
    return PL_NONE;
}

/* Sets all but `rest`. False if the target is nothing that the scene has. */
static bool aim(const pl_dae *dae, pl_span path, pl_dae_channel *channel) {
    bool is_visibility = false;
    pl_span holder = path;
    size_t member = take_member(&holder);
    pl_xml_element *target = find_element(dae, holder, &is_visibility);
    /* A name may end as a member does, as in "wheel.R". */
    if (!target && member != WHOLE) {
        member = WHOLE;
        target = find_element(dae, path, &is_visibility);
    }
    if (target && is_visibility) {
        pl_dae_prototype *prototype = target->user;
        channel->numbers = prototype ? &prototype->visibility : NULL;
        channel->count = 1;
        channel->first_subject = pl_dae_first_subject(dae, target, PLINTH_PROPERTY_VISIBILITY);
        return prototype && channel->first_subject != PL_NONE;
    }
    pl_dae_values values = find_values(dae, &target);
    bool is_angle = pl_dae_is(target, "rotate") && member == WHOLE && channel->curve->width == 1;
    size_t first = is_angle                                                        ? 3
                   : member == WHOLE || (pl_dae_is(target, "skew") && member == 3) ? 0
                                                                                   : member;
    if (first >= values.count) {
        return false;
    }
    channel->numbers = values.numbers + first;
    channel->count = PL_MIN(member == WHOLE ? channel->curve->width : 1, values.count - first);
    channel->is_matrix = pl_dae_is(target, "matrix") && channel->count == 16;
    channel->is_opacity = pl_dae_is_among(target->parent, "transparent transparency");
    channel->first_subject = find_subjects(dae, target);
    return channel->first_subject != PL_NONE;
}

pl_dae_channel *pl_dae_read_channel(pl_dae *dae, pl_xml_element *element) {
    pl_xml_element *sampler =
        pl_dae_find_within(dae, element->parent, pl_dae_attribute(element, "source"));
    sampler =
        pl_dae_is(sampler, "sampler") ? sampler : pl_dae_follow(dae, element, "source", "sampler");
    pl_dae_channel channel = {.element = element, .curve = pl_dae_curve_of(dae, sampler)};
    pl_span path = pl_dae_attribute(element, "target");
    if (!channel.curve) {
        return NULL;
    }
    if (!aim(dae, path, &channel)) {
        PL_DAE_WARN(dae, "unsupported-animation", element,
                    "the animation of '%.*s' is left out, as the scene has no such value",
                    PL_SPAN_ARGS(path));
        return NULL;
    }
    double *rest = pl_scratch_record(dae->load, channel.count, sizeof *rest);
    pl_dae_channel *kept = rest ? pl_scratch_record(dae->load, 1, sizeof *kept) : NULL;
    if (kept) {
        channel.rest = memcpy(rest, channel.numbers, channel.count * sizeof *rest);
        *kept = channel;
    }
    element->user = kept;
    return kept;
}
