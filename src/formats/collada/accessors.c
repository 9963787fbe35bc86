/* Works out each source's accessor once, and keeps it as the source's `user`. */
#include "formats/collada/accessors.h"

#include "base/limits.h"
#include "text/words.h"

pl_xml_element *pl_dae_input(const pl_xml_element *parent, const char *semantic) {
    PL_XML_EACH(input, parent, "input") {
        if (pl_span_is(pl_dae_attribute(input, "semantic"), semantic)) {
            return input;
        }
    }
    return NULL;
}

/* The source's own array serves whatever its id, unless the accessor names another. */
static pl_xml_element *find_array(const pl_dae *dae, const pl_xml_element *source, pl_span url) {
    static const char *const kinds[] = {"float_array", "int_array", "Name_array", "IDREF_array",
                                        "SIDREF_array"};
    pl_xml_element *own = NULL, *named = NULL;
    for (size_t i = 0; i < PL_COUNT_OF(kinds); i++) {
        own = own ? own : pl_xml_child(source, kinds[i]);
        named = named ? named : pl_dae_find(dae, kinds[i], url);
    }
    bool are_namesakes = pl_span_equals(pl_dae_attribute(own, "id"), pl_dae_attribute(named, "id"));
    return own && (!named || are_namesakes) ? own : named;
}

/* Returns how many there are. */
static size_t split_words(pl_dae *dae, pl_dae_accessor *accessor) {
    size_t count = 0;
    for (pl_span left = accessor->array->text; pl_take_word(&left).size > 0;) {
        count++;
    }
    pl_span *words = pl_count_effort(dae->load, accessor->array->text.size)
                         ? pl_scratch_record(dae->load, count + 1, sizeof *words)
                         : NULL;
    pl_span left = accessor->array->text;
    for (size_t i = 0; words && i < count; i++) {
        words[i] = pl_take_word(&left);
    }
    accessor->words = words;
    return words ? count : 0;
}

/* "float" takes one value, "float3" three and "float4x4" sixteen. */
static size_t size_of_type(pl_span type) {
    size_t size = 1;
    for (size_t i = type.size - PL_MIN(type.size, 3); i < type.size; i++) {
        size *= type.start[i] >= '2' && type.start[i] <= '4' ? (size_t)(type.start[i] - '0') : 1;
    }
    return size;
}

static void add_places(pl_dae_accessor *accessor, size_t first, size_t count) {
    for (size_t i = 0; i < count && accessor->width + i < PL_COUNT_OF(accessor->places); i++) {
        accessor->places[accessor->width + i] = first + i;
    }
    accessor->width += count;
}

/* Returns how far into an item they reach. Where no param has a name, all values count. */
static size_t read_params(const pl_xml_element *stated, pl_dae_accessor *accessor) {
    size_t size = 0, reach = 0;
    PL_XML_EACH(param, stated, "param") {
        size_t own = size_of_type(pl_dae_attribute(param, "type"));
        if (pl_dae_attribute(param, "name").size > 0) {
            add_places(accessor, size, own);
            reach = size + own;
        }
        size += own;
    }
    accessor->stride = accessor->stride > 0 ? accessor->stride : PL_MAX(size, 1);
    if (reach == 0 || reach > accessor->stride) {
        accessor->width = 0;
        add_places(accessor, 0, accessor->stride);
        return accessor->stride;
    }
    return reach;
}

static pl_dae_accessor *read_accessor(pl_dae *dae, const pl_xml_element *source,
                                      size_t usual_width) {
    pl_dae_accessor *accessor = pl_scratch_record(dae->load, 1, sizeof *accessor);
    const pl_xml_element *stated =
        pl_xml_child(pl_xml_child(source, "technique_common"), "accessor");
    if (!accessor) {
        return NULL;
    }
    accessor->array = find_array(dae, source, pl_dae_attribute(stated, "source"));
    accessor->offset = pl_dae_whole(stated, "offset", 0);
    accessor->stride = stated ? pl_dae_whole(stated, "stride", 0) : usual_width;
    size_t reach = read_params(stated, accessor);
    size_t size = 0;
    if (accessor->array && accessor->array->user) {
        accessor->numbers = pl_dae_list(accessor->array).floats;
        size = pl_dae_list(accessor->array).count;
    } else if (accessor->array) {
        size = split_words(dae, accessor);
    }
    size -= PL_MIN(size, accessor->offset);
    size_t most = size < reach ? 0 : (size - reach) / PL_MAX(accessor->stride, 1) + 1;
    accessor->count = (uint32_t)PL_MIN(most, pl_dae_whole(stated, "count", INT32_MAX));
    size_t left = accessor->count > 0 ? size - (accessor->count - 1) * accessor->stride : reach;
    accessor->run_size = PL_MIN(accessor->stride, left) - accessor->places[0];
    return accessor;
}

static pl_dae_accessor *accessor_of(pl_dae *dae, const pl_xml_element *input, size_t usual_width) {
    if (!input) {
        return NULL;
    }
    pl_xml_element *source =
        pl_dae_find_within(dae, input->parent->parent, pl_dae_attribute(input, "source"));
    source = pl_dae_is(source, "source") ? source : pl_dae_follow(dae, input, "source", "source");
    if (source && !source->user) {
        source->user = read_accessor(dae, source, usual_width);
    }
    return source ? source->user : NULL;
}

static pl_dae_accessor *refuse(pl_dae *dae, const pl_xml_element *input, const char *what) {
    PL_DAE_WARN(dae, "bad-reference", input, "the source '%.*s' has no %s, so it is left out",
                PL_SPAN_ARGS(pl_dae_attribute(input, "source")), what);
    return NULL;
}

pl_dae_accessor *pl_dae_numbers_of(pl_dae *dae, const pl_xml_element *input, size_t usual_width) {
    pl_dae_accessor *accessor = accessor_of(dae, input, usual_width);
    return !accessor || accessor->numbers ? accessor : refuse(dae, input, "numbers");
}

pl_dae_accessor *pl_dae_names_of(pl_dae *dae, const pl_xml_element *input) {
    pl_dae_accessor *accessor = accessor_of(dae, input, 1);
    return !accessor || accessor->words ? accessor : refuse(dae, input, "names");
}
