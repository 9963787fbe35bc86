/* Lists a file's takes and their drivers, from version 7's stacks or version 6's channels. */
#include "formats/fbx/animation/takes.h"

#include "formats/fbx/animation/curve.h"
#include "text/number.h"

#include <math.h>

#define WORK_FOR_ANY_FILE (UINT64_C(1) << 25)
#define WORK_PER_KEY 128
#define WORK_PER_USE_OF_KEY 4
#define WORK_PER_DRIVER 32

bool pl_fbx_spend(pl_fbx_takes *takes, uint64_t work) {
    pl_load *load = takes->document->load;
    return atomic_fetch_add(&takes->work, work) + work <= takes->work_limit ||
           pl_fail(load, PLINTH_ERROR_LIMIT, pl_whole_model(load),
                   "baking its takes would handle more than %llu numbers, the limit for a file "
                   "with so few keys; export it with its animation baked, or with fewer takes, "
                   "or raise inflate_limit (--inflate-limit)",
                   (unsigned long long)takes->work_limit);
}

static uint64_t scope_of(const pl_fbx_takes *takes, const pl_fbx_take *take,
                         const pl_fbx_object *object) {
    return (uint64_t)(take - takes->list.items) << 32 | object->index;
}

const pl_fbx_driver *pl_fbx_find_driver(const pl_fbx_takes *takes, const pl_fbx_take *take,
                                        const pl_fbx_object *object, const char *property) {
    uint32_t index =
        pl_table_find(&takes->lowest_drivers, scope_of(takes, take, object), pl_span_of(property));
    /* An earlier one is left over from a take that had no keys. */
    return index == PL_NONE || index < take->first_driver ? NULL : &takes->drivers.items[index];
}

/* To the newest take, below the drivers that the property already has. */
static bool add_driver(pl_fbx_takes *takes, const pl_fbx_object *object, pl_span property,
                       pl_fbx_driver driver) {
    pl_load *load = takes->document->load;
    pl_fbx_take *take = &PL_LAST(&takes->list);
    const pl_span names[] = {pl_span_of(""), property};
    for (size_t i = 0; i < 2; i++) {
        uint32_t *lowest =
            pl_table_place(load, &takes->lowest_drivers, scope_of(takes, take, object), names[i]);
        if (!lowest) {
            return false;
        }
        *(i == 0 ? &driver.sibling : &driver.above) =
            *lowest < take->first_driver ? PL_NONE : *lowest;
        *lowest = (uint32_t)takes->drivers.count;
    }
    if (driver.above != PL_NONE) {
        takes->drivers.items[driver.above].is_lowest = false;
    }
    driver.object = object;
    driver.property = property;
    driver.is_lowest = true;
    take->driver_count++;
    for (size_t i = 0; i < 3; i++) {
        size_t key_count = pl_fbx_count_keys(driver.curves[i]);
        driver.curves[i] = key_count ? driver.curves[i] : NULL;
        take->key_count += key_count;
    }
    return pl_fbx_spend(takes, WORK_PER_DRIVER + property.size / 4) &&
           PL_APPEND(load, &takes->drivers, driver);
}

static bool begin_take(pl_fbx_takes *takes, pl_span name, double start_tick, double stop_tick) {
    double ticks_per_second = pl_fbx_ticks_per_second(takes->document);
    bool is_stated = fabs(start_tick) <= (double)INT64_MAX && fabs(stop_tick) <= (double)INT64_MAX;
    pl_fbx_take take = {.name = name,
                        .start = is_stated ? start_tick / ticks_per_second : 0,
                        .stop = is_stated ? stop_tick / ticks_per_second : 0,
                        .first_driver = takes->drivers.count};
    return PL_APPEND(takes->document->load, &takes->list, take);
}

static bool fit_to_keys(pl_fbx_takes *takes, pl_fbx_take *take) {
    double start = INFINITY;
    double stop = -INFINITY;
    for (size_t i = 3 * take->first_driver; i < 3 * takes->drivers.count; i++) {
        const pl_fbx_record *record = takes->drivers.items[i / 3].curves[i % 3];
        pl_fbx_curve curve = {0};
        if (record && !pl_fbx_read_curve(takes->document, record, &curve)) {
            return false;
        }
        if (curve.key_count > 0) {
            start = PL_MIN(start, curve.keys->time);
            stop = PL_MAX(stop, curve.keys[curve.key_count - 1].time);
        }
        pl_release(takes->document->load, curve.keys);
    }
    take->start = start <= stop ? start : 0;
    take->stop = start <= stop ? stop : 0;
    return true;
}

static bool end_take(pl_fbx_takes *takes) {
    pl_fbx_take *take = &PL_LAST(&takes->list);
    if (take->key_count == 0) {
        takes->list.count--;
        return true;
    }
    /* Paid for now, so that a file that asks too much is refused before any of it is done. */
    return pl_fbx_spend(takes, WORK_PER_USE_OF_KEY * take->key_count) &&
           (take->start < take->stop || fit_to_keys(takes, take));
}

/* "Y" and "d|Y" are the second component. A property that is one number goes by its own name. */
static size_t component_named(pl_span name) {
    if (pl_span_is(name, "Y") || pl_span_is(name, "d|Y")) {
        return 1;
    }
    return pl_span_is(name, "Z") || pl_span_is(name, "d|Z") ? 2 : 0;
}

/* ---- Version 7: a stack has layers, a layer curve nodes, and a curve node curves ------------ */

static bool read_curve_node(pl_fbx_takes *takes, const pl_fbx_object *node,
                            const pl_fbx_object *layer) {
    pl_fbx_driver driver = {.layer = layer};
    static const char *const names[] = {"d|X", "d|Y", "d|Z", "d|DeformPercent", "d|Weight"};
    for (size_t i = 0; i < 3; i++) {
        driver.defaults[i] = pl_fbx_number(node, names[i], NAN);
    }
    for (size_t i = 3; i < PL_COUNT_OF(names); i++) {
        driver.defaults[0] = pl_fbx_number(node, names[i], driver.defaults[0]);
    }
    for (size_t i = 0; i < node->source_count; i++) {
        bool is_alpha = pl_span_is(node->sources[i].property, "d|W") && driver.curves[0];
        if (pl_fbx_is(node->sources[i].object, "AnimationCurve", NULL) && !is_alpha) {
            driver.curves[component_named(node->sources[i].property)] =
                node->sources[i].object->record;
        }
    }
    for (size_t i = 0; i < node->destination_count; i++) {
        const pl_fbx_link *link = &node->destinations[i];
        if (link->property.size > 0 && !add_driver(takes, link->object, link->property, driver)) {
            return false;
        }
    }
    return pl_fbx_spend(takes, node->source_count + node->destination_count);
}

static bool read_layer(pl_fbx_takes *takes, const pl_fbx_object *layer, bool is_base) {
    for (size_t i = 0; i < layer->source_count; i++) {
        const pl_fbx_link *link = &layer->sources[i];
        if (link->property.size == 0 && pl_fbx_is(link->object, "AnimationCurveNode", NULL) &&
            !read_curve_node(takes, link->object, is_base ? NULL : layer)) {
            return false;
        }
    }
    return pl_fbx_spend(takes, layer->source_count);
}

static bool read_stack(pl_fbx_takes *takes, const pl_fbx_object *stack) {
    double start = pl_fbx_number(stack, "LocalStart", 0);
    double stop = pl_fbx_number(stack, "LocalStop", 0);
    if (stop <= start) {
        start = pl_fbx_number(stack, "ReferenceStart", 0);
        stop = pl_fbx_number(stack, "ReferenceStop", 0);
    }
    if (!begin_take(takes, stack->name, start, stop)) {
        return false;
    }
    const pl_fbx_object *base = pl_fbx_source(stack, "AnimationLayer", NULL);
    for (size_t i = stack->source_count; i-- > 0;) {
        const pl_fbx_object *layer = stack->sources[i].object;
        if (pl_fbx_is(layer, "AnimationLayer", NULL) && pl_fbx_number(layer, "Mute", 0) == 0 &&
            !read_layer(takes, layer, layer == base)) {
            return false;
        }
    }
    return end_take(takes);
}

/* ---- Version 6: a take has objects, and those have nested channels -------------------------- */

static void read_component(const pl_fbx_record *channel, size_t component, pl_fbx_driver *driver) {
    driver->curves[component] = channel;
    driver->defaults[component] = pl_fbx_real(pl_fbx_child(channel, "Default"), 0, NAN);
}

static bool read_channel(pl_fbx_takes *takes, const pl_fbx_object *object, pl_span property,
                         const pl_fbx_record *channel) {
    pl_fbx_driver driver = {.defaults = {NAN, NAN, NAN}};
    read_component(channel, 0, &driver);
    for (const pl_fbx_record *part = pl_fbx_child(channel, "Channel"); part;
         part = pl_fbx_next_alike(part)) {
        read_component(part, component_named(pl_fbx_text(part, 0)), &driver);
    }
    return property.size == 0 || add_driver(takes, object, property, driver);
}

static bool read_transform_channels(pl_fbx_takes *takes, const pl_fbx_object *object,
                                    const pl_fbx_record *transform) {
    static const char *const names[][2] = {
        {"T", "Lcl Translation"}, {"R", "Lcl Rotation"}, {"S", "Lcl Scaling"}};
    for (const pl_fbx_record *channel = pl_fbx_child(transform, "Channel"); channel;
         channel = pl_fbx_next_alike(channel)) {
        for (size_t i = 0; i < PL_COUNT_OF(names); i++) {
            if (pl_span_is(pl_fbx_text(channel, 0), names[i][0]) &&
                !read_channel(takes, object, pl_span_of(names[i][1]), channel)) {
                return false;
            }
        }
    }
    return true;
}

static bool read_old_take(pl_fbx_takes *takes, const pl_fbx_graph *graph,
                          const pl_fbx_record *take) {
    const pl_fbx_record *span = pl_fbx_child(take, "LocalTime");
    if (!begin_take(takes, pl_fbx_text(take, 0), pl_fbx_real(span, 0, 0),
                    pl_fbx_real(span, 1, 0))) {
        return false;
    }
    for (const pl_fbx_record *entry = take->first_child; entry; entry = entry->next) {
        const pl_fbx_object *object = pl_fbx_find_object(graph, pl_fbx_text(entry, 0));
        for (const pl_fbx_record *channel = pl_fbx_child(entry, "Channel"); object && channel;
             channel = pl_fbx_next_alike(channel)) {
            pl_span name = pl_fbx_text(channel, 0);
            if (pl_span_is(name, "Transform") ? !read_transform_channels(takes, object, channel)
                                              : !read_channel(takes, object, name, channel)) {
                return false;
            }
        }
    }
    return end_take(takes);
}

/* ---- Both ---------------------------------------------------------------------------------- */

static double read_frame_rate(const pl_fbx_graph *graph) {
    /* For each TimeMode. The default and the custom mode have 0. */
    static const double rates[] = {0,          120,        100,        60, 50,   48,         30, 30,
                                   30 / 1.001, 30 / 1.001, 25,         24, 1000, 24 / 1.001, 0,  96,
                                   72,         60 / 1.001, 120 / 1.001};
    size_t mode_count = PL_COUNT_OF(rates);
    double mode = pl_fbx_number(graph->settings, "TimeMode", 0);
    double rate = mode >= 0 && mode < (double)mode_count ? rates[(size_t)mode] : 0;
    if (rate == 0) {
        rate = pl_fbx_number(graph->settings, "CustomFrameRate", 0);
    }
    const pl_fbx_record *old = pl_fbx_child(&graph->document->root, "Version5");
    pl_span text = pl_fbx_text(pl_fbx_child(pl_fbx_child(old, "Settings"), "FrameRate"), 0);
    if (rate <= 0 && (text.size == 0 || !pl_parse_double(text, &rate))) {
        rate = 0;
    }
    return rate >= 1 ? PL_MIN(rate, 1000) : 30;
}

static uint64_t count_keys_under(const pl_fbx_record *record) {
    uint64_t count = 0;
    const pl_fbx_record *unvisited[6] = {record ? record->first_child : NULL};
    for (size_t depth = 1; depth > 0;) {
        const pl_fbx_record *next = unvisited[depth - 1];
        if (!next) {
            depth--;
            continue;
        }
        count += pl_fbx_count_keys(next);
        unvisited[depth - 1] = next->next;
        if (depth < PL_COUNT_OF(unvisited)) {
            unvisited[depth++] = next->first_child;
        }
    }
    return count;
}

bool pl_fbx_read_takes(const pl_fbx_graph *graph, pl_fbx_takes *takes) {
    const pl_fbx_record *old_takes = pl_fbx_child(&graph->document->root, "Takes");
    uint64_t key_count = count_keys_under(old_takes);
    for (size_t i = 0; i < graph->object_count; i++) {
        if (pl_fbx_is(&graph->objects[i], "AnimationCurve", NULL)) {
            key_count += pl_fbx_count_keys(graph->objects[i].record);
        }
    }
    takes->document = graph->document;
    takes->frame_rate = read_frame_rate(graph);
    takes->work_limit = PL_MAX(WORK_FOR_ANY_FILE + WORK_PER_KEY * key_count,
                               graph->document->load->options.inflate_limit / sizeof(float));
    for (size_t i = 0; i < graph->object_count; i++) {
        const pl_fbx_object *object = &graph->objects[i];
        if (pl_fbx_is(object, "AnimationStack", NULL) && !read_stack(takes, object)) {
            return false;
        }
    }
    for (const pl_fbx_record *take = pl_fbx_child(old_takes, "Take"); take;
         take = pl_fbx_next_alike(take)) {
        if (!read_old_take(takes, graph, take)) {
            return false;
        }
    }
    return true;
}
