/* Walks upstream from an input, through the shaders that only pass a value on, pick one of its
 * channels or multiply it, to those that read an image or a primvar. */
#include "formats/usd/schemas/materials/signals.h"

#include "base/color.h"
#include "base/math/numbers.h"

#define MOST_SHADERS 32

/* A shader whose output is yet to be traced. */
typedef struct branch {
    pl_usd_link link;
    plinth_channel channel; /* that a shader downstream takes of it */
} branch;

typedef struct tracing {
    pl_usd *usd;
    const pl_usd_shader_input *input;
    plinth_slot slot; /* the input's */
    pl_usd_signal *signal;
    float strength; /* of a normal map */
    branch branches[MOST_SHADERS];
    size_t count, total;
} tracing;

static void push(tracing *t, const pl_usd_prim *shader, const char *input, plinth_channel channel) {
    if (t->total++ < MOST_SHADERS) {
        t->branches[t->count++] = (branch){pl_usd_input(t->usd, shader, input), channel};
    }
}

/* As in "g", "outg" and "outy". */
static plinth_channel channel_named(pl_span name, plinth_channel otherwise) {
    static const char *const names[] = {"r outr outx x", "g outg outy y", "b outb outz z",
                                        "a outa outw w"};
    for (unsigned i = 0; i < PL_COUNT_OF(names); i++) {
        otherwise = pl_span_is_among(name, names[i]) ? PLINTH_CHANNEL_RED + i : otherwise;
    }
    return otherwise;
}

static bool takes_color(plinth_slot slot) {
    return slot < PL_SLOT_COUNT && pl_material_slots[slot].color_space == PLINTH_COLOR_SPACE_SRGB;
}

/* Which of four numbers goes into the signal's component `i`. */
static size_t pick(const tracing *t, plinth_channel channel, size_t i) {
    return channel != PLINTH_CHANNEL_ALL ? channel - PLINTH_CHANNEL_RED
           : takes_color(t->slot)        ? i
                                         : 0;
}

static void multiply(const tracing *t, const float numbers[4], plinth_channel channel) {
    for (size_t i = 0; i < 3; i++) {
        t->signal->factor[i] =
            pl_tidy_float((double)t->signal->factor[i] * numbers[pick(t, channel, i)]);
    }
}

/* ---- Images -------------------------------------------------------------------------------- */

/* An 8-bit normal map has a scale of 2 and a bias of -1, which plinth takes for granted, as do the
 * exporters that forget them. What differs from that is its strength. */
static void scale_normals(const tracing *t, const float scale[4], const float bias[4]) {
    plinth_texture *texture = &t->signal->map.texture;
    bool is_centred = bias[0] != 0;
    texture->color_space = PLINTH_COLOR_SPACE_DATA;
    texture->strength = pl_tidy_float((double)t->strength * (is_centred ? scale[0] / 2 : 1));
    texture->inverts_green = is_centred && (scale[0] < 0) != (scale[1] < 0);
}

/* A texel stands for bias + scale * texel. Its value at white becomes the factor, which only for
 * emission may pass 1. */
static void scale_texels(const tracing *t, const float scale[4], const float bias[4],
                         plinth_channel channel) {
    plinth_texture *texture = &t->signal->map.texture;
    float whites[4];
    size_t lead = pick(t, channel, 0);
    for (size_t i = 0; i < 4; i++) {
        whites[i] = pl_tidy_float((double)scale[i] + bias[i]);
    }
    for (size_t i = 1; i < 3; i++) {
        lead = whites[pick(t, channel, i)] > whites[lead] ? pick(t, channel, i) : lead;
    }
    if (t->slot == PLINTH_SLOT_OCCLUSION && fabsf(whites[lead] - 1) < 1e-5F && scale[lead] >= 0 &&
        scale[lead] <= 1) {
        texture->strength = scale[lead];
        return;
    }
    bool has_factor =
        t->slot != PLINTH_SLOT_OCCLUSION && t->slot != PLINTH_SLOT_DISPLACEMENT &&
        (bias[lead] == 0 || (scale[lead] >= 0 && whites[lead] > 0 && whites[lead] <= 1));
    if (has_factor) {
        texture->gain = t->slot == PLINTH_SLOT_EMISSIVE ? 1 : PL_MAX(whites[lead], 1);
        for (size_t i = 0; i < 4; i++) {
            whites[i] /= texture->gain;
        }
        multiply(t, whites, channel);
    }
    if (bias[lead] != 0 || !has_factor) {
        texture->bias = has_factor ? pl_tidy_float((double)bias[lead] / whites[lead]) : bias[lead];
        texture->gain =
            has_factor ? pl_tidy_float((double)scale[lead] / whites[lead]) : scale[lead];
    }
}

/* A texture has one bias and gain. A factor can scale those for each colour, but not shift them. */
static bool has_one_bias(const tracing *t, const float scale[4], const float bias[4],
                         plinth_channel channel) {
    bool has_one = true;
    for (size_t i = 0; i < 3; i++) {
        size_t a = pick(t, channel, i);
        size_t b = pick(t, channel, (i + 1) % 3);
        has_one &= fabs((double)bias[a] * scale[b] - (double)bias[b] * scale[a]) < 1e-4;
    }
    return has_one;
}

/* An unstated fallback is black. For an image that is only missing, that is used just where white
 * would make the whole surface glow or turn to metal. */
static bool falls_back(const tracing *t, const pl_usd_prim *shader, const char *fallback) {
    const plinth_image *image = t->signal->map.texture.image;
    return !image || (!image->found && pl_material_slots[t->slot].neutral != PL_NEUTRAL_FLAT &&
                      (t->slot == PLINTH_SLOT_EMISSIVE || t->slot == PLINTH_SLOT_METALLIC ||
                       pl_usd_input(t->usd, shader, fallback).value.spec));
}

static bool trace_image(const tracing *t, const branch *at) {
    pl_usd_map *map = &t->signal->map;
    const pl_usd_prim *shader = at->link.shader;
    plinth_channel channel = channel_named(at->link.output, at->channel);
    bool is_usds = pl_usd_is_shader(&at->link, "UsdUVTexture");
    map->texture = pl_default_texture(t->slot);
    if (!pl_usd_read_map(t->usd, &at->link, map)) {
        return false;
    }
    float scale[4] = {1, 1, 1, 1};
    float bias[4] = {0};
    const char *fallback = is_usds ? "fallback" : "default";
    if (falls_back(t, shader, fallback)) {
        bias[3] = 1;
        pl_usd_input_numbers(t->usd, shader, fallback, bias);
        multiply(t, bias, channel);
        return true;
    }
    pl_usd_input_numbers(t->usd, shader, is_usds ? "scale" : "factor", scale);
    if (is_usds) { /* RealityKit's bias is for mipmaps */
        pl_usd_input_numbers(t->usd, shader, "bias", bias);
    }
    if (pl_material_slots[t->slot].neutral == PL_NEUTRAL_FLAT) {
        scale_normals(t, scale, bias);
        return true;
    }
    scale_texels(t, scale, bias, channel);
    if (!has_one_bias(t, scale, bias, channel)) {
        PL_USD_WARN(
            t->usd, "unsupported-material", shader,
            "the bias of '%.*s' differs between its colours, and only the brightest one's is used",
            PL_USD_TOKEN_ARGS(shader->path->name));
    }
    map->texture.channel =
        channel == PLINTH_CHANNEL_ALL && !takes_color(t->slot) ? PLINTH_CHANNEL_RED : channel;
    map->texture.color_space =
        channel == PLINTH_CHANNEL_ALPHA ? PLINTH_COLOR_SPACE_DATA : map->texture.color_space;
    return true;
}

/* ---- Other shaders ------------------------------------------------------------------------- */

/* An image is closer to the artist's result without its adjustment than no image is. */
static bool is_adjustment(const pl_usd_link *link) {
    static const char *const ids[] = {"colorcorrect_", "hsvadjust_", "saturate_",
                                      "contrast_",     "clamp_",     NULL};
    return pl_usd_is_any_shader(link, ids);
}

/* False if it is not one of those that take another's output. */
static bool pass_through(tracing *t, const branch *at) {
    const pl_usd_link *link = &at->link;
    float numbers[4] = {0};
    if (pl_usd_is_shader(link, "multiply_")) {
        push(t, link->shader, "in2", at->channel);
        push(t, link->shader, "in1", at->channel);
    } else if (pl_usd_is_shader(link, "constant_")) {
        push(t, link->shader, "value", at->channel);
    } else if (pl_usd_is_shader(link, "convert_") || pl_usd_is_shader(link, "dot_") ||
               pl_usd_is_shader(link, "separate")) {
        push(t, link->shader, "in", channel_named(link->output, at->channel));
    } else if (pl_usd_is_shader(link, "extract_")) {
        pl_usd_input_numbers(t->usd, link->shader, "index", numbers);
        push(t, link->shader, "in",
             PLINTH_CHANNEL_RED + (numbers[0] >= 0 && numbers[0] < 4 ? (unsigned)numbers[0] : 0));
    } else if (pl_usd_is_shader(link, "swizzle_")) {
        const pl_usd_token *channels = pl_usd_input_word(t->usd, link->shader, "channels");
        push(t, link->shader, "in",
             channels ? channel_named(channels->text, at->channel) : at->channel);
    } else if (pl_usd_is_shader(link, "normalmap") || pl_usd_is_shader(link, "normal_map_decode")) {
        numbers[0] = 1;
        pl_usd_input_numbers(t->usd, link->shader, "scale", numbers);
        t->strength = numbers[0];
        push(t, link->shader, "in", at->channel);
    } else if (is_adjustment(link)) {
        PL_USD_WARN(t->usd, "unsupported-material", link->shader,
                    "the shader '%.*s' is not read, so its input is used as it is",
                    PL_SPAN_ARGS(link->id));
        push(t, link->shader, "in", at->channel);
    } else {
        return false;
    }
    return true;
}

/* One value can be animated, if it is linear. Any more are taken as they are at rest. */
static void trace_value(const tracing *t, const branch *at) {
    double numbers[16];
    size_t count = pl_usd_numbers_at(&at->link.value, t->usd->rest, numbers);
    bool is_encoded = count >= 3 && pl_usd_is_gamma_encoded(pl_usd_read_word(
                                        pl_usd_field_of(at->link.value.spec, "colorSpace")));
    for (size_t i = 0; is_encoded && i < 3; i++) {
        numbers[i] = pl_linear_from_srgb(numbers[i]);
    }
    if (!t->signal->value.spec && !is_encoded &&
        (at->channel == PLINTH_CHANNEL_ALL || count == 1)) {
        t->signal->value = at->link.value;
    } else if (count > 0) {
        float factors[4];
        for (size_t i = 0; i < 4; i++) {
            factors[i] = pl_tidy_float(numbers[PL_MIN(i, count - 1)]);
        }
        multiply(t, factors, at->channel);
        pl_usd_warn_if_varies(t->usd, &at->link.value);
        t->signal->is_connected = true;
    }
}

static bool trace_primvar(const tracing *t, const branch *at) {
    bool is_tint = pl_usd_takes_vertex_colors(t->input);
    bool fits =
        is_tint || (t->input->value != PL_USD_NO_VALUE && at->channel == PLINTH_CHANNEL_ALL);
    const char *name =
        fits && !t->signal->primvar ? pl_usd_primvar_read_by(t->usd, &at->link) : NULL;
    if (!name) {
        return false;
    }
    float unstated[4] = {is_tint, is_tint, is_tint, is_tint};
    pl_usd_input_numbers(t->usd, at->link.shader,
                         pl_usd_is_shader(&at->link, "UsdPrimvar") ? "fallback" : "default",
                         unstated);
    memcpy(t->signal->unstated, unstated, sizeof t->signal->unstated);
    /* The alpha of a colour comes with that colour. */
    t->signal->primvar = at->channel == PLINTH_CHANNEL_ALPHA ? NULL : name;
    return true;
}

bool pl_usd_read_signal(pl_usd *usd, const pl_usd_prim *surface, const pl_usd_shader_input *input,
                        pl_usd_signal *signal) {
    tracing t = {.usd = usd, .input = input, .slot = input->slot, .signal = signal, .strength = 1};
    *signal = (pl_usd_signal){.factor = {1, 1, 1}};
    push(&t, surface, input->name, PLINTH_CHANNEL_ALL);
    while (t.count > 0 && !pl_failed(usd->load)) {
        branch at = t.branches[--t.count];
        if (t.slot < PL_SLOT_COUNT && !signal->map.texture.image && pl_usd_reads_image(&at.link)) {
            signal->is_connected = trace_image(&t, &at);
        } else if (trace_primvar(&t, &at)) {
            signal->is_connected = true;
        } else if (!pass_through(&t, &at)) {
            trace_value(&t, &at);
            if (at.link.shader) {
                PL_USD_WARN(usd, "unsupported-material", at.link.shader,
                            "the shader '%.*s' is not read where it feeds '%s'",
                            PL_SPAN_ARGS(at.link.id), input->name);
            }
        }
    }
    return !pl_failed(usd->load);
}
