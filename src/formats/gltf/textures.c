/* Follows a reference through glTF's textures to its images and samplers. */
#include "formats/gltf/textures.h"

#include "formats/gltf/extensions.h"
#include "formats/gltf/geometry/geometry.h"
#include "formats/gltf/metadata.h"
#include "formats/gltf/uri.h"

#include <stdio.h>

/* That of a texture or a sampler, which is copied once however many materials use it. */
typedef struct pl_gltf_shared_metadata {
    bool is_known;
    const plinth_metadata *metadata;
} pl_gltf_shared_metadata;

bool pl_gltf_begin_textures(pl_gltf *gltf) {
    gltf->texture_metadata =
        pl_scratch_record(gltf->load, gltf->textures.count, sizeof(pl_gltf_shared_metadata));
    gltf->sampler_metadata =
        pl_scratch_record(gltf->load, gltf->samplers.count, sizeof(pl_gltf_shared_metadata));
    gltf->made_images = pl_scratch_record(gltf->load, gltf->images.count, sizeof(void *));
    gltf->images_of_views = pl_scratch_record(gltf->load, gltf->views.count, sizeof(void *));
    return !pl_failed(gltf->load);
}

/* Exporters write -1 for "none", and a model is still of use without a map, so a reference that
 * leads nowhere gives PL_NONE. */
static bool follow(pl_json owner, const char *key, const pl_json_list *list, uint32_t *index) {
    pl_json reference = pl_json_get(owner, key);
    float number = -1;
    *index = PL_NONE;
    if (!pl_json_float(reference, NULL, &number)) {
        return false;
    }
    if (number >= 0 && number < (float)list->count) {
        return pl_json_index(reference, NULL, list, index);
    }
    return !pl_json_exists(reference) ||
           pl_warn(pl_json_load(owner), "bad-texture", pl_json_place(reference),
                   "a reference to one of the %s leads nowhere, so it is ignored", list->name);
}

/* ---- Images -------------------------------------------------------------------------------- */

static const plinth_image *embed(pl_gltf *gltf, uint32_t index, char *block, size_t size) {
    char number[32];
    pl_span name;
    if (!pl_gltf_name(pl_json_item(&gltf->images, index), &name)) {
        return NULL;
    }
    snprintf(number, sizeof number, "images[%lu]", (unsigned long)index);
    return pl_adopt_embedded_image(&gltf->builder->materials,
                                   name.size > 0 ? name : pl_span_of(number), block, size);
}

static const plinth_image *read_image_uri(pl_gltf *gltf, uint32_t index, pl_json uri) {
    if (!pl_gltf_is_data_uri(pl_json_spelling(uri))) {
        return pl_gltf_find_image(gltf, uri);
    }
    char *block;
    size_t size;
    return pl_gltf_decode_data_uri(uri, &block, &size) ? embed(gltf, index, block, size) : NULL;
}

static bool read_image(pl_gltf *gltf, uint32_t index) {
    pl_json image = pl_json_item(&gltf->images, index);
    pl_json uri = pl_json_get(image, "uri");
    uint32_t view = PL_NONE;
    char *block;
    size_t size;
    if (!pl_json_index(image, "bufferView", &gltf->views, &view)) {
        return false;
    }
    if (view != PL_NONE) {
        if (!gltf->images_of_views[view] && pl_gltf_copy_view(gltf, view, &block, &size)) {
            gltf->images_of_views[view] = embed(gltf, index, block, size);
        }
        gltf->made_images[index] = gltf->images_of_views[view];
    } else if (pl_json_exists(uri)) {
        gltf->made_images[index] = read_image_uri(gltf, index, uri);
    } else {
        return pl_warn(gltf->load, "bad-texture", pl_json_place(image),
                       "an image has neither a uri nor a bufferView, so it is ignored");
    }
    plinth_image *made = (plinth_image *)gltf->made_images[index];
    return made && pl_gltf_keep_metadata(gltf, image, &made->metadata);
}

/* `image` is NULL if the holder's source leads nowhere. */
static bool read_source(pl_gltf *gltf, pl_json holder, const plinth_image **image) {
    uint32_t index;
    if (!follow(holder, "source", &gltf->images, &index) ||
        (index != PL_NONE && !gltf->made_images[index] && !read_image(gltf, index))) {
        return false;
    }
    *image = index != PL_NONE ? gltf->made_images[index] : NULL;
    return true;
}

/* Extensions offer the image in other encodings, and the texture's own is then a fallback. Basis
 * is worth its loss of quality only if it can stay compressed. */
static pl_json pick_source_holder(pl_json texture) {
    pl_json basis = pl_json_extension(texture, "KHR_texture_basisu");
    if (pl_json_exists(pl_json_get(basis, "source")) &&
        pl_json_load(basis)->options.device_formats) {
        return basis;
    }
#if defined(PL_HAS_WEBP) || defined(PL_HOST_DECODES)
    pl_json webp = pl_json_extension(texture, "EXT_texture_webp");
    if (pl_json_exists(pl_json_get(webp, "source"))) {
        return webp;
    }
#endif
    pl_json extensions;
    pl_json holder = texture;
    pl_json key = pl_json_object(texture, "extensions", &extensions) ? pl_json_first(extensions)
                                                                     : (pl_json){0};
    for (; pl_json_exists(key) && !pl_json_exists(pl_json_get(holder, "source"));
         key = pl_json_next(key)) {
        holder = pl_json_value_of(key);
    }
    return holder;
}

static bool read_sources(pl_gltf *gltf, pl_json stated, plinth_texture *texture) {
    pl_json picked = pick_source_holder(stated);
    PL_ARRAY(const plinth_texture_source *) sources = {0};
    read_source(gltf, picked, &texture->image);
    /* The list of encodings ends with no extension, which stands for the texture's own source. */
    for (const pl_gltf_encoding *kind = pl_gltf_encodings; texture->image; kind++) {
        pl_json holder = kind->extension ? pl_json_extension(stated, kind->extension) : stated;
        bool is_picked = pl_json_exists(holder) && holder.token == picked.token;
        plinth_texture_source source = {kind->extension, is_picked ? texture->image : NULL};
        if (!is_picked && gltf->load->options.keep_all) {
            read_source(gltf, holder, &source.image);
        }
        if ((source.image && !PL_APPEND(gltf->load, &sources,
                                        pl_publish_items(gltf->load, &source, 1, sizeof source))) ||
            !kind->extension) {
            break;
        }
    }
    texture->sources = PL_PUBLISH(gltf->load, &sources);
    texture->source_count = sources.count;
    pl_release(gltf->load, (void *)sources.items);
    return !pl_failed(gltf->load);
}

/* ---- Sampling ------------------------------------------------------------------------------ */

enum {
    NEAREST = 9728,
    LINEAR = 9729,
    NEAREST_MIPMAP_NEAREST = 9984,
    LINEAR_MIPMAP_NEAREST = 9985,
    NEAREST_MIPMAP_LINEAR = 9986,
    CLAMP_TO_EDGE = 33071,
    MIRRORED_REPEAT = 33648
};

static plinth_wrap wrap_of(float code) {
    return code == CLAMP_TO_EDGE     ? PLINTH_WRAP_CLAMP
           : code == MIRRORED_REPEAT ? PLINTH_WRAP_MIRROR
                                     : PLINTH_WRAP_REPEAT;
}

static plinth_filter nearest_if(bool condition) {
    return condition ? PLINTH_FILTER_NEAREST : PLINTH_FILTER_LINEAR;
}

/* A code that is not known, such as -1, leaves the default. */
static bool read_sampler(pl_json sampler, plinth_texture *texture) {
    float mag = 0, min = 0, wrap_s = 0, wrap_t = 0;
    if (!pl_json_float(sampler, "magFilter", &mag) || !pl_json_float(sampler, "minFilter", &min) ||
        !pl_json_float(sampler, "wrapS", &wrap_s) || !pl_json_float(sampler, "wrapT", &wrap_t)) {
        return false;
    }
    texture->states_filters = mag > 0 || min > 0;
    texture->wrap_u = wrap_of(wrap_s);
    texture->wrap_v = wrap_of(wrap_t);
    texture->mag_filter = nearest_if(mag == NEAREST);
    texture->min_filter =
        nearest_if(min == NEAREST || min == NEAREST_MIPMAP_NEAREST || min == NEAREST_MIPMAP_LINEAR);
    texture->mip_filter =
        min == NEAREST || min == LINEAR
            ? PLINTH_FILTER_NONE
            : nearest_if(min == NEAREST_MIPMAP_NEAREST || min == LINEAR_MIPMAP_NEAREST);
    return true;
}

static bool read_mapping(pl_json reference, plinth_texture *texture) {
    pl_json transform = pl_json_extension(reference, "KHR_texture_transform");
    uint64_t set = 0;
    if (!pl_json_size(reference, "texCoord", &set) || !pl_json_size(transform, "texCoord", &set) ||
        !pl_json_floats(transform, "offset", texture->offset, 2) ||
        !pl_json_floats(transform, "scale", texture->scale, 2) ||
        !pl_json_float(transform, "rotation", &texture->rotation)) {
        return false;
    }
    texture->uv_set = (uint32_t)PL_MIN(set, INT32_MAX);
    pl_compose_uv_transform(texture);
    return true;
}

static bool share_metadata(pl_gltf *gltf, pl_json owner, pl_gltf_shared_metadata *shared,
                           const plinth_metadata **metadata) {
    shared->is_known = shared->is_known || pl_gltf_keep_metadata(gltf, owner, &shared->metadata);
    *metadata = shared->metadata;
    return shared->is_known;
}

bool pl_gltf_read_texture(pl_gltf *gltf, pl_json reference, plinth_texture *texture) {
    uint32_t index, sampler;
    if (!pl_json_object(reference, NULL, &reference) ||
        !follow(reference, "index", &gltf->textures, &index)) {
        return false;
    }
    if (index == PL_NONE) {
        return true;
    }
    pl_json stated = pl_json_item(&gltf->textures, index);
    if (!read_sources(gltf, stated, texture) ||
        !follow(stated, "sampler", &gltf->samplers, &sampler)) {
        return false;
    }
    pl_json sampling = sampler != PL_NONE ? pl_json_item(&gltf->samplers, sampler) : (pl_json){0};
    return read_sampler(sampling, texture) && read_mapping(reference, texture) &&
           pl_gltf_keep_metadata(gltf, reference, &texture->reference_metadata) &&
           share_metadata(gltf, stated, &gltf->texture_metadata[index],
                          &texture->texture_metadata) &&
           (sampler == PL_NONE || share_metadata(gltf, sampling, &gltf->sampler_metadata[sampler],
                                                 &texture->sampler_metadata));
}
