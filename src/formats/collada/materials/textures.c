/* An effect's maps. A <texture> names a sampler, which in 1.4 names a surface, which names an
 * <image>. Exporters leave out any of those steps. */
#include "formats/collada/materials/materials.h"

#include "base/limits.h"
#include "text/words.h"

/* ---- Images -------------------------------------------------------------------------------- */

static pl_span file_name_of(const pl_xml_element *image) {
    const pl_xml_element *from = pl_xml_child(image, "init_from");
    const pl_xml_element *ref = pl_xml_child(from, "ref");
    return pl_dae_text(ref ? ref : from);
}

bool pl_dae_mention_images(pl_dae *dae) {
    const pl_xml_element *root = dae->xml.root;
    for (const pl_xml_element *at = dae->load->options.list_named_files ? root : NULL; at;
         at = pl_dae_next_within(root, at)) {
        pl_wanted wanted = {.name = file_name_of(pl_dae_is(at, "image") ? at : NULL),
                            .is_image = true};
        if (wanted.name.size > 0 &&
            !pl_mention_file(dae->load, &dae->builder->materials.finder, wanted)) {
            return false;
        }
    }
    return true;
}

static const plinth_image *add_embedded(pl_dae *dae, const pl_xml_element *image, pl_span hex) {
    uint8_t *bytes = pl_allocate_zeroed(dae->load, hex.size / 2 + 1, 1);
    size_t digit_count = 0;
    for (size_t i = 0; bytes && i < hex.size; i++) {
        int digit = pl_hex_digit(hex.start[i]);
        if (digit >= 0) {
            bytes[digit_count / 2] = (uint8_t)(bytes[digit_count / 2] << 4 | digit);
            digit_count++;
        }
    }
    const plinth_image *added =
        bytes ? pl_add_embedded_image(&dae->builder->materials, pl_dae_name(image),
                                      (pl_span){(const char *)bytes, digit_count / 2})
              : NULL;
    pl_release(dae->load, bytes);
    return added;
}

static const plinth_image *add_image(pl_dae *dae, const pl_xml_element *image) {
    const pl_xml_element *hex = pl_xml_child(pl_xml_child(image, "init_from"), "hex");
    pl_span digits = pl_dae_text(hex ? hex : pl_xml_child(image, "data"));
    if (digits.size > 0) {
        return add_embedded(dae, image, digits);
    }
    pl_materials *materials = &dae->builder->materials;
    pl_wanted wanted = {.name = file_name_of(image), .is_image = true};
    if (wanted.name.size == 0) {
        PL_DAE_WARN(dae, "bad-reference", image,
                    "the image '%.*s' names no file, so it is left out",
                    PL_SPAN_ARGS(pl_dae_name(image)));
        return NULL;
    }
    const pl_found *found = pl_find_file(dae->load, &materials->finder, wanted);
    bool is_sure = found && found->file && found->guess == PL_GUESS_NONE && !found->leads_outside;
    /* Finding a line means counting those before it, so that waits until there is a warning. */
    return found && pl_warn_of_find(&materials->finder, wanted, found, "missing-texture",
                                    pl_xml_place(&dae->xml, is_sure ? NULL : image))
               ? pl_add_image(materials, wanted.name, found)
               : NULL;
}

static const plinth_image *image_of(pl_dae *dae, const pl_dae_effect *effect,
                                    const pl_xml_element *texture, const pl_xml_element *sampler) {
    const pl_xml_element *instance = pl_xml_child(sampler, "instance_image");
    pl_span name = instance  ? pl_dae_attribute(instance, "url")
                   : sampler ? pl_dae_text(pl_xml_child(sampler, "source"))
                             : pl_dae_attribute(texture, "texture");
    const pl_xml_element *surface = pl_xml_child(pl_dae_parameter(dae, effect, name), "surface");
    name = surface ? pl_dae_text(pl_xml_child(surface, "init_from")) : name;
    pl_xml_element *image = pl_dae_find(dae, "image", name);
    if (!image) {
        PL_DAE_WARN(dae, "bad-reference", texture,
                    "the image '%.*s' is not in the file, so it is left out", PL_SPAN_ARGS(name));
        return NULL;
    }
    if (!image->user && pl_count_effort(dae->load, pl_dae_cost_of(image))) {
        image->user = (void *)add_image(dae, image);
    }
    return image->user;
}

/* ---- Sampling ------------------------------------------------------------------------------ */

/* Maya's extras say the same as the sampler, where that says nothing. */
static plinth_wrap wrap_of(pl_dae *dae, const pl_xml_element *stated, const pl_xml_element *wraps,
                           const pl_xml_element *mirrors) {
    pl_span mode = pl_dae_text(stated);
    if (pl_span_is_among(mode, "mirror mirror_once") || pl_dae_number(dae, mirrors, 0) != 0) {
        return PLINTH_WRAP_MIRROR;
    }
    return pl_span_is_among(mode, "clamp border") || pl_dae_number(dae, wraps, 1) == 0
               ? PLINTH_WRAP_CLAMP
               : PLINTH_WRAP_REPEAT;
}

static plinth_filter nearest_if(bool is_nearest) {
    return is_nearest ? PLINTH_FILTER_NEAREST : PLINTH_FILTER_LINEAR;
}

/* "NONE", and a filter that names no mip levels, are what exporters write for no choice at all. */
static void read_filters(const pl_xml_element *sampler, plinth_texture *map) {
    pl_span shrunk = pl_dae_text(pl_xml_child(sampler, "minfilter"));
    map->mag_filter =
        nearest_if(pl_span_is(pl_dae_text(pl_xml_child(sampler, "magfilter")), "NEAREST"));
    map->min_filter = nearest_if(pl_span_starts_with(shrunk, pl_span_of("NEAREST")));
    map->mip_filter =
        nearest_if(pl_span_is(pl_dae_text(pl_xml_child(sampler, "mipfilter")), "NEAREST") ||
                   pl_span_is_among(shrunk, "nearest_mipmap_nearest linear_mipmap_nearest"));
}

static float extra_number(pl_dae *dae, const pl_xml_element *texture, const char *name,
                          double fallback) {
    return (float)pl_dae_number(dae, pl_dae_extra(texture, name), fallback);
}

static void read_sampling(pl_dae *dae, const pl_xml_element *texture, const pl_xml_element *sampler,
                          plinth_texture *map) {
    map->wrap_u = wrap_of(dae, pl_xml_child(sampler, "wrap_s"), pl_dae_extra(texture, "wrapU"),
                          pl_dae_extra(texture, "mirrorU"));
    map->wrap_v = wrap_of(dae, pl_xml_child(sampler, "wrap_t"), pl_dae_extra(texture, "wrapV"),
                          pl_dae_extra(texture, "mirrorV"));
    read_filters(sampler, map);
    const float scale[2] = {extra_number(dae, texture, "repeatU", 1),
                            extra_number(dae, texture, "repeatV", 1)};
    const float offset[2] = {extra_number(dae, texture, "offsetU", 0),
                             extra_number(dae, texture, "offsetV", 0)};
    float radians = extra_number(dae, texture, "rotateUV", 0);
    if (scale[0] != 1 || scale[1] != 1 || offset[0] != 0 || offset[1] != 0 || radians != 0) {
        pl_place_upward_uvs(map, scale, offset, radians);
    }
    if (map->slot == PLINTH_SLOT_BUMP || map->slot == PLINTH_SLOT_NORMAL) {
        map->strength = extra_number(dae, texture, "amount", 1);
    }
}

/* ---- Slots --------------------------------------------------------------------------------- */

/* PL_SLOT_COUNT if there is none for it. A <bump> may hold either kind of map, which its pixels
 * tell unless it says that it has normals. */
static plinth_slot slot_of(const pl_xml_element *input) {
    static const struct {
        const char *names;
        plinth_slot slot;
    } inputs[] = {{"diffuse", PLINTH_SLOT_DIFFUSE},
                  {"specular", PLINTH_SLOT_SPECULAR},
                  {"normal", PLINTH_SLOT_NORMAL},
                  {"bump", PLINTH_SLOT_BUMP},
                  {"emission", PLINTH_SLOT_EMISSIVE},
                  {"transparent", PLINTH_SLOT_OPACITY},
                  {"ambient", PLINTH_SLOT_AMBIENT},
                  {"shininess", PLINTH_SLOT_SHININESS},
                  {"reflective", PLINTH_SLOT_REFLECTION},
                  {"displacement", PLINTH_SLOT_DISPLACEMENT},
                  {"spec_level specularlevel", PLINTH_SLOT_SPECULAR_WEIGHT}};
    if (pl_span_is(pl_dae_attribute(input, "bumptype"), "NORMALMAP")) {
        return PLINTH_SLOT_NORMAL;
    }
    for (size_t i = 0; i < PL_COUNT_OF(inputs); i++) {
        if (pl_dae_is_among(input, inputs[i].names)) {
            return inputs[i].slot;
        }
    }
    return (plinth_slot)PL_SLOT_COUNT;
}

/* Exporters repeat a map under each profile that they write extras for. */
static void read_map(pl_dae *dae, const pl_dae_effect *effect, const pl_xml_element *texture,
                     const pl_xml_element **stated, pl_dae_map *maps) {
    plinth_slot slot = slot_of(texture->parent);
    pl_span name = pl_dae_attribute(texture, "texture");
    if (slot == PL_SLOT_COUNT || stated[slot]) {
        if (slot == PL_SLOT_COUNT ||
            !pl_span_equals(name, pl_dae_attribute(stated[slot], "texture"))) {
            PL_DAE_WARN(dae, "unsupported-material", texture, "a %smap in <%.80s> is left out",
                        slot == PL_SLOT_COUNT ? "" : "second ", texture->parent->name);
        }
        return;
    }
    const pl_xml_element *sampler = pl_xml_child(pl_dae_parameter(dae, effect, name), "sampler2D");
    stated[slot] = texture;
    maps[slot] = (pl_dae_map){pl_default_texture(slot), pl_dae_attribute(texture, "texcoord")};
    maps[slot].texture.image = image_of(dae, effect, texture, sampler);
    read_sampling(dae, texture, sampler, &maps[slot].texture);
}

bool pl_dae_read_maps(pl_dae *dae, pl_dae_effect *effect) {
    const pl_xml_element *stated[PL_SLOT_COUNT] = {0};
    pl_dae_map maps[PL_SLOT_COUNT];
    const pl_xml_element *root = effect->shader ? effect->element : NULL;
    for (const pl_xml_element *at = root; at; at = pl_dae_next_within(root, at)) {
        if (pl_dae_is(at, "texture")) {
            read_map(dae, effect, at, stated, maps);
        }
    }
    if (stated[PLINTH_SLOT_OPACITY]) {
        const plinth_texture *diffuse =
            stated[PLINTH_SLOT_DIFFUSE] ? &maps[PLINTH_SLOT_DIFFUSE].texture : NULL;
        pl_dae_read_opacity_map(dae, effect, diffuse, &maps[PLINTH_SLOT_OPACITY].texture);
    }
    size_t count = 0;
    for (size_t slot = 0; slot < PL_SLOT_COUNT; slot++) {
        if (stated[slot] && maps[slot].texture.image) {
            maps[count++] = maps[slot];
        }
    }
    pl_dae_map *kept = count > 0 ? pl_scratch_record(dae->load, count, sizeof *kept) : NULL;
    effect->maps = kept ? memcpy(kept, maps, count * sizeof *kept) : NULL;
    effect->map_count = kept ? count : 0;
    return pl_count_effort(dae->load, pl_dae_cost_of(root)) && !pl_failed(dae->load);
}
