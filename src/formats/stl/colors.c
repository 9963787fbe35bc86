/* Two conventions put five bits each of red, green and blue in a facet's spare bytes. VisCAM's has
 * blue lowest, and sets the top bit for a colour. Materialise's has red lowest, clears the top bit
 * for a colour, and gives the other facets' colour after "COLOR=" in the title. MeshLab writes
 * Materialise's title and order, but VisCAM's top bit. */
#include "mesh/colors.h"
#include "formats/stl/model.h"

#define TOP_BIT 0x8000U

typedef struct convention {
    bool is_materialise;
    bool top_bit_means_none;
    float base[4];
} convention;

static convention convention_of(const char *header) {
    static const char key[] = "COLOR=";
    static const char meshlab_title[] = "COLOR=\x7F\x7F\x7F MATERIAL=";
    convention found = {.base = {1, 1, 1, 1}};
    for (size_t at = 0; !found.is_materialise && at + strlen(key) + 4 <= PL_STL_TITLE_SIZE; at++) {
        found.is_materialise = memcmp(header + at, key, strlen(key)) == 0;
        for (size_t i = 0; found.is_materialise && i < 3; i++) {
            found.base[i] = (float)(unsigned char)header[at + strlen(key) + i] / 255;
        }
    }
    found.top_bit_means_none =
        found.is_materialise && memcmp(header, meshlab_title, strlen(meshlab_title)) != 0;
    return found;
}

/* A colour's fifteen bits, or TOP_BIT for none. */
static uint32_t color_of(const convention *rules, uint16_t spare) {
    return (spare >= TOP_BIT) != rules->top_bit_means_none ? spare % TOP_BIT : TOP_BIT;
}

/* Writers that know of no colours fill the bytes with zeros, spaces or unset memory. */
static bool has_colors(const convention *rules, const uint16_t *spares, size_t count) {
    uint16_t in_any = 0;
    uint16_t in_all = UINT16_MAX;
    for (size_t i = 0; i < count; i++) {
        in_any |= spares[i];
        in_all &= spares[i];
    }
    bool is_filler = in_any == in_all && (in_any == 0 || in_any == 0x2020 || in_any == 0xCCCC ||
                                          in_any == 0xCDCD || in_any == 0xFFFF);
    return !is_filler && color_of(rules, rules->top_bit_means_none ? in_all : in_any) != TOP_BIT;
}

static void decode_color(const convention *rules, uint32_t color, float *rgba) {
    memcpy(rgba, rules->base, sizeof rules->base);
    for (uint32_t i = 0; color != TOP_BIT && i < 3; i++) {
        rgba[rules->is_materialise ? i : 2 - i] = (float)(color >> 5 * i & 31) / 31;
    }
}

bool pl_stl_apply_colors(const pl_stl_model *model, const char *header, const uint16_t *spares,
                         size_t count) {
    pl_load *load = model->load;
    convention rules = convention_of(header);
    if (!has_colors(&rules, spares, count)) {
        bool done = pl_linearize_colors(load, &(pl_channel){.values = rules.base, .count = 1}, 1);
        memcpy(model->material->diffuse, rules.base, sizeof model->material->diffuse);
        return done;
    }
    pl_channel *colors = &model->source->channels[PL_COLORS];
    colors->values = pl_allocate(load, PL_MIN(count, TOP_BIT + 1), 4 * sizeof(float));
    colors->indices = pl_allocate(load, count, 3 * sizeof(uint32_t));
    uint16_t *numbers = pl_allocate_zeroed(load, TOP_BIT + 1, sizeof *numbers); /* from 1 */
    if (pl_failed(load)) {
        return false;
    }
    for (size_t corner = 0; corner < 3 * count; corner++) {
        uint32_t color = color_of(&rules, spares[corner / 3]);
        if (numbers[color] == 0) {
            decode_color(&rules, color, colors->values + 4 * (size_t)colors->count);
            numbers[color] = (uint16_t)++colors->count;
        }
        colors->indices[corner] = numbers[color] - 1U;
    }
    pl_release(load, numbers);
    return pl_linearize_colors(load, colors, 1);
}
