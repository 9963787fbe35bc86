/* Reads a map statement: its keyword, its options and its file name. */
#include "formats/mtl/map.h"

#include "base/path.h"
#include "text/words.h"

#include <math.h>

/* A keyword with several rows packs several maps into the channels of one image. */
static const struct {
    const char *keyword;
    plinth_slot slot;
    plinth_channel packed_in;
} map_keywords[] = {
    {"map_kd", PLINTH_SLOT_DIFFUSE, PLINTH_CHANNEL_ALL},
    {"map_ka", PLINTH_SLOT_AMBIENT, PLINTH_CHANNEL_ALL},
    {"map_ks", PLINTH_SLOT_SPECULAR, PLINTH_CHANNEL_ALL},
    {"map_ke", PLINTH_SLOT_EMISSIVE, PLINTH_CHANNEL_ALL},
    {"map_emissive", PLINTH_SLOT_EMISSIVE, PLINTH_CHANNEL_ALL},
    {"map_ns", PLINTH_SLOT_SHININESS, PLINTH_CHANNEL_ALL},
    {"map_d", PLINTH_SLOT_OPACITY, PLINTH_CHANNEL_ALL},
    {"map_tr", PLINTH_SLOT_OPACITY, PLINTH_CHANNEL_ALL},
    {"map_opacity", PLINTH_SLOT_OPACITY, PLINTH_CHANNEL_ALL},
    {"bump", PLINTH_SLOT_BUMP, PLINTH_CHANNEL_ALL},
    {"map_bump", PLINTH_SLOT_BUMP, PLINTH_CHANNEL_ALL},
    {"norm", PLINTH_SLOT_NORMAL, PLINTH_CHANNEL_ALL},
    {"map_kn", PLINTH_SLOT_NORMAL, PLINTH_CHANNEL_ALL},
    {"map_norm", PLINTH_SLOT_NORMAL, PLINTH_CHANNEL_ALL},
    {"map_normal", PLINTH_SLOT_NORMAL, PLINTH_CHANNEL_ALL},
    {"normal", PLINTH_SLOT_NORMAL, PLINTH_CHANNEL_ALL},
    {"disp", PLINTH_SLOT_DISPLACEMENT, PLINTH_CHANNEL_ALL},
    {"map_disp", PLINTH_SLOT_DISPLACEMENT, PLINTH_CHANNEL_ALL},
    {"map_displacement", PLINTH_SLOT_DISPLACEMENT, PLINTH_CHANNEL_ALL},
    {"refl", PLINTH_SLOT_REFLECTION, PLINTH_CHANNEL_ALL},
    {"map_refl", PLINTH_SLOT_REFLECTION, PLINTH_CHANNEL_ALL},
    {"decal", PLINTH_SLOT_DECAL, PLINTH_CHANNEL_ALL},
    {"map_decal", PLINTH_SLOT_DECAL, PLINTH_CHANNEL_ALL},
    {"map_pr", PLINTH_SLOT_ROUGHNESS, PLINTH_CHANNEL_ALL},
    {"map_roughness", PLINTH_SLOT_ROUGHNESS, PLINTH_CHANNEL_ALL},
    {"map_pm", PLINTH_SLOT_METALLIC, PLINTH_CHANNEL_ALL},
    {"map_metallic", PLINTH_SLOT_METALLIC, PLINTH_CHANNEL_ALL},
    {"map_ps", PLINTH_SLOT_SHEEN, PLINTH_CHANNEL_ALL},
    {"map_pc", PLINTH_SLOT_CLEARCOAT, PLINTH_CHANNEL_ALL},
    {"map_pcr", PLINTH_SLOT_CLEARCOAT_ROUGHNESS, PLINTH_CHANNEL_ALL},
    {"map_aniso", PLINTH_SLOT_ANISOTROPY, PLINTH_CHANNEL_ALL},
    {"map_ao", PLINTH_SLOT_OCCLUSION, PLINTH_CHANNEL_ALL},
    {"map_orm", PLINTH_SLOT_OCCLUSION, PLINTH_CHANNEL_RED},
    {"map_orm", PLINTH_SLOT_ROUGHNESS, PLINTH_CHANNEL_GREEN},
    {"map_orm", PLINTH_SLOT_METALLIC, PLINTH_CHANNEL_BLUE},
    {"map_rma", PLINTH_SLOT_ROUGHNESS, PLINTH_CHANNEL_RED},
    {"map_rma", PLINTH_SLOT_METALLIC, PLINTH_CHANNEL_GREEN},
    {"map_rma", PLINTH_SLOT_OCCLUSION, PLINTH_CHANNEL_BLUE},
};

/* ---- Options ------------------------------------------------------------------------------- */

/* Takes up to `most` numbers. One that ends a statement that has no file name yet is that name. */
static void take_numbers(pl_mtl_cursor *cursor, const pl_mtl_map *map, float *values, size_t most) {
    for (size_t i = 0; i < most; i++) {
        pl_mtl_cursor ahead = *cursor;
        float value;
        if (!pl_mtl_take_number(&ahead, &value) ||
            (i > 0 && map->file_name.size == 0 && ahead.line.size == 0)) {
            return;
        }
        values[i] = value;
        *cursor = ahead;
    }
}

/* The third number is for solid textures, which images are not. */
static void take_uv(pl_mtl_cursor *cursor, const pl_mtl_map *map, float uv[2]) {
    float uvw[3] = {uv[0], uv[1], 0};
    take_numbers(cursor, map, uvw, 3);
    uv[0] = uvw[0];
    uv[1] = uvw[1];
}

/* A switch with no value is on. */
static bool take_switch(pl_mtl_cursor *cursor) {
    static const char *const words[] = {"off", "on", "0", "1", "false", "true"};
    for (size_t i = 0; i < PL_COUNT_OF(words); i++) {
        if (pl_mtl_take_this(cursor, words[i])) {
            return i % 2 == 1;
        }
    }
    return true;
}

static void read_offset(pl_mtl_cursor *cursor, pl_mtl_map *map) {
    take_uv(cursor, map, map->texture.offset);
}

static void read_scale(pl_mtl_cursor *cursor, pl_mtl_map *map) {
    take_uv(cursor, map, map->texture.scale);
}

static void read_strength(pl_mtl_cursor *cursor, pl_mtl_map *map) {
    take_numbers(cursor, map, &map->texture.strength, 1);
}

static void read_range(pl_mtl_cursor *cursor, pl_mtl_map *map) {
    float range[2] = {0, 1};
    take_numbers(cursor, map, range, 2);
    map->texture.bias = range[0];
    map->texture.gain = range[1];
}

static void read_clamp(pl_mtl_cursor *cursor, pl_mtl_map *map) {
    map->texture.wrap_u = take_switch(cursor) ? PLINTH_WRAP_CLAMP : PLINTH_WRAP_REPEAT;
    map->texture.wrap_v = map->texture.wrap_u;
}

static void read_channel(pl_mtl_cursor *cursor, pl_mtl_map *map) {
    static const struct {
        const char *word;
        plinth_channel channel;
    } channels[] = {
        {"r", PLINTH_CHANNEL_RED},       {"g", PLINTH_CHANNEL_GREEN},
        {"b", PLINTH_CHANNEL_BLUE},      {"m", PLINTH_CHANNEL_ALPHA},
        {"a", PLINTH_CHANNEL_ALPHA},     {"l", PLINTH_CHANNEL_LUMINANCE},
        {"z", PLINTH_CHANNEL_LUMINANCE},
    };
    pl_span word = pl_mtl_take_word(cursor);
    /* The option is for maps of one value; some exporters also write it on colour maps. */
    bool is_scalar = map->texture.channel != PLINTH_CHANNEL_ALL;
    for (size_t i = 0; is_scalar && i < PL_COUNT_OF(channels); i++) {
        if (pl_span_is(word, channels[i].word)) {
            map->texture.channel = channels[i].channel;
            map->states_channel = true;
        }
    }
}

static void read_color_space(pl_mtl_cursor *cursor, pl_mtl_map *map) {
    bool is_srgb = pl_span_is(pl_mtl_take_word(cursor), "srgb");
    map->texture.color_space = is_srgb ? PLINTH_COLOR_SPACE_SRGB : PLINTH_COLOR_SPACE_DATA;
}

static void read_projection(pl_mtl_cursor *cursor, pl_mtl_map *map) {
    pl_span word = pl_mtl_take_word(cursor);
    word.size = PL_MIN(word.size, strlen("cube"));
    map->is_cube_face = pl_span_is(word, "cube");
}

static void skip_switch(pl_mtl_cursor *cursor, pl_mtl_map *map) {
    (void)map;
    take_switch(cursor);
}

static void skip_vector(pl_mtl_cursor *cursor, pl_mtl_map *map) {
    float unused[3];
    take_numbers(cursor, map, unused, 3);
}

static void skip_word(pl_mtl_cursor *cursor, pl_mtl_map *map) {
    (void)map;
    pl_mtl_take_word(cursor);
}

typedef void option_reader(pl_mtl_cursor *cursor, pl_mtl_map *map);

static option_reader *find_option(pl_span word) {
    static const struct {
        const char *word;
        option_reader *read;
    } options[] = {
        {"-o", read_offset},        {"-s", read_scale},
        {"-bm", read_strength},     {"-mm", read_range},
        {"-clamp", read_clamp},     {"-imfchan", read_channel},
        {"-type", read_projection}, {"-colorspace", read_color_space},
        {"-blendu", skip_switch},   {"-blendv", skip_switch},
        {"-cc", skip_switch},       {"-t", skip_vector},
        {"-boost", skip_word},      {"-texres", skip_word},
    };
    for (size_t i = 0; i < PL_COUNT_OF(options); i++) {
        if (pl_span_is(word, options[i].word)) {
            return options[i].read;
        }
    }
    return NULL;
}

static void read_options(pl_mtl_cursor *cursor, pl_mtl_map *map) {
    for (;;) {
        pl_mtl_cursor ahead = *cursor;
        option_reader *read = find_option(pl_mtl_take_word(&ahead));
        if (!read) {
            return;
        }
        *cursor = ahead;
        read(cursor, map);
    }
}

/* ---- File names ---------------------------------------------------------------------------- */

static bool ends_like_a_file(pl_span text) {
    return pl_path_extension(text).size > 0;
}

/* A name may hold spaces, '#' and words such as "-s", so those end it only if it already has an
 * extension, or if the line doesn't end in one. */
static pl_span take_bare_name(pl_span *line) {
    bool line_ends_like_a_file = ends_like_a_file(*line);
    pl_span name = {line->start, 0};
    for (;;) {
        pl_span rest = *line;
        pl_span word = pl_take_word(&rest);
        bool is_complete = !line_ends_like_a_file || ends_like_a_file(name);
        bool is_continuation = rest.size == 0 && pl_span_is(word, "\\");
        if (word.size == 0 ||
            (is_complete && (word.start[0] == '#' || find_option(word) || is_continuation))) {
            return name;
        }
        name = pl_span_between(name.start, rest.start);
        *line = rest;
    }
}

static pl_span take_file_name(pl_mtl_cursor *cursor) {
    pl_mtl_skip_continuations(cursor);
    pl_span line = cursor->line;
    pl_span after_first_word = line;
    if (line.size == 0 || pl_span_is(pl_take_word(&after_first_word), "#")) {
        return (pl_span){line.start, 0};
    }
    const char *quote = line.start[0] == '"' ? memchr(line.start + 1, '"', line.size - 1) : NULL;
    if (!quote) {
        return take_bare_name(&cursor->line);
    }
    cursor->line = pl_span_between(quote + 1, line.start + line.size);
    return pl_span_between(line.start + 1, quote);
}

/* ---- Statements ---------------------------------------------------------------------------- */

/* The file's transform works on its own v, which is 1 - v both before and after. */
static void set_uv_transform(plinth_texture *texture) {
    float v_offset = 1 - texture->scale[1] - texture->offset[1];
    texture->uv_transform[0] = texture->scale[0];
    texture->uv_transform[4] = texture->scale[1];
    texture->uv_transform[6] = texture->offset[0];
    texture->uv_transform[7] = isfinite(v_offset) ? v_offset : 0;
}

static pl_mtl_map read_arguments(pl_mtl_cursor *cursor, plinth_slot slot) {
    pl_mtl_map map = {.texture = pl_default_texture(slot), .line = cursor->line_number};
    /* In glTF these hold a colour and a direction, and here only an amount. */
    if (slot == PLINTH_SLOT_SHEEN || slot == PLINTH_SLOT_ANISOTROPY) {
        map.texture.color_space = PLINTH_COLOR_SPACE_DATA;
        map.texture.channel = PLINTH_CHANNEL_LUMINANCE;
    }
    read_options(cursor, &map);
    map.file_name = take_file_name(cursor);
    read_options(cursor, &map);
    set_uv_transform(&map.texture);
    /* Exporters write "." for a texture that has no image. */
    if (map.file_name.size == 1 && map.file_name.start[0] == '.') {
        map.file_name.size = 0;
    }
    return map;
}

bool pl_mtl_read_map(pl_span keyword, pl_mtl_cursor *cursor, pl_mtl_maps *maps) {
    const pl_mtl_cursor arguments = *cursor;
    bool is_map = false;
    for (size_t i = 0; i < PL_COUNT_OF(map_keywords); i++) {
        if (!pl_span_is(keyword, map_keywords[i].keyword)) {
            continue;
        }
        is_map = true;
        *cursor = arguments;
        pl_mtl_map map = read_arguments(cursor, map_keywords[i].slot);
        if (map_keywords[i].packed_in != PLINTH_CHANNEL_ALL) {
            map.texture.channel = map_keywords[i].packed_in;
        }
        if (map.file_name.size > 0) {
            maps->in_slot[map.texture.slot] = map;
            maps->stated |= 1U << map.texture.slot;
        }
    }
    return is_map;
}

pl_span pl_mtl_named_file(pl_mtl_cursor cursor) {
    return read_arguments(&cursor, PLINTH_SLOT_DIFFUSE).file_name;
}
