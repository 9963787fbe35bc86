#include "glb/maps.h"

#include "glb/bake.h"
#include "support/report.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAPS_PER_IMAGE = 16,
    PIXELS_FOR_ANY_SCENE = 8192 * 8192
};

typedef struct map_use {
    recipe recipe;
    glb_map *map;
} map_use;

/* The first texture to which something happened, and how many it happened to. */
typedef struct tally {
    const plinth_texture *first;
    uint64_t count;
} tally;

typedef struct survey {
    map_use *uses;
    size_t use_count;
    tally left_out[32]; /* for each slot */
    tally unconvertible, approximate;
} survey;

static void count_in(tally *total, const plinth_texture *texture) {
    total->first = total->first ? total->first : texture;
    total->count++;
}

/* All the ways to use an image as it is become one recipe, so that it is embedded once. */
static recipe simplified(const plinth_scene *scene, const recipe *wanted) {
    const plinth_image *image = unchanged_image(scene, wanted);
    if (!image) {
        return *wanted;
    }
    ingredient red = {.image_number = (uint32_t)image->index + 1,
                      .channel = PLINTH_CHANNEL_RED,
                      .gain = 1,
                      .from_map = {1, 0, 0, 1, 0, 0}};
    return (recipe){.channels = {red}};
}

/* An image that has no pixels needs no warning here: the load gave one. */
static void count_losses(survey *found, const plinth_material *material, uint32_t kept_slots) {
    for (size_t i = 0; i < material->texture_count; i++) {
        const plinth_texture *texture = material->textures[i];
        if (texture->image->levels && !(kept_slots >> texture->slot & 1)) {
            bool has_rgba = texture->image->format == PLINTH_PIXELS_RGBA8;
            count_in(has_rgba ? &found->left_out[texture->slot] : &found->unconvertible, texture);
        }
    }
}

static void survey_material(survey *found, const plinth_scene *scene,
                            const plinth_material *material, glb_map maps[MAP_COUNT]) {
    uint32_t kept_slots = 0;
    /* An unlit material may not have the extension that holds a specular map. */
    gltf_map end = material->illumination == 0 ? MAP_SPECULAR_COLOR : MAP_COUNT;
    for (gltf_map map = 0; material->texture_count > 0 && map < end; map++) {
        map_source source = find_map_source(material, map);
        kept_slots |= source.slots;
        if (source.is_approximate) {
            count_in(&found->approximate, source.lead);
        }
        if (source.lead) {
            maps[map] = (glb_map){source.lead, 0, source.recipe.steepness != 0};
            found->uses[found->use_count++] =
                (map_use){simplified(scene, &source.recipe), &maps[map]};
        }
    }
    count_losses(found, material, kept_slots);
}

static void warn_of_losses(const survey *found, const char *model_name) {
    for (plinth_slot slot = 0; plinth_slot_name(slot); slot++) {
        const tally *lost = &found->left_out[slot];
        if (lost->first) {
            report_new_warning(model_name, "texture-left-out", lost->count,
                               "the %s map '%s' is left out: glTF has no place for it",
                               plinth_slot_name(slot), lost->first->image->path);
        }
    }
    if (found->unconvertible.first) {
        const plinth_image *image = found->unconvertible.first->image;
        report_new_warning(model_name, "image-left-out", found->unconvertible.count,
                           "the image '%s' is left out: plinth can't turn %s into PNG", image->path,
                           plinth_pixel_format_name(image->format));
    }
    if (found->approximate.first) {
        report_new_warning(model_name, "textures-misaligned", found->approximate.count,
                           "glTF keeps '%s' in one image with a map that is placed differently, so "
                           "that map may be misplaced; give both the same scale and uv set",
                           found->approximate.first->image->path);
    }
}

static int compare_recipes(const map_use *a, const map_use *b) {
    return memcmp((const char *)&a->recipe, (const char *)&b->recipe, sizeof(recipe));
}

static int compare_uses(const void *first, const void *second) {
    const map_use *a = first;
    const map_use *b = second;
    int order = compare_recipes(a, b);
    return order != 0 ? order : (a->map > b->map) - (a->map < b->map);
}

static size_t place_sampler(glb_maps *maps, const plinth_texture *texture) {
    glb_sampler wanted = {texture->wrap_u, texture->wrap_v, texture->mag_filter,
                          texture->min_filter, texture->mip_filter};
    size_t i = 0;
    while (i < maps->sampler_count && memcmp(&maps->samplers[i], &wanted, sizeof wanted) != 0) {
        i++;
    }
    maps->samplers[i] = wanted;
    maps->sampler_count += i == maps->sampler_count;
    return i;
}

/* The textures of the newest image are the last ones. */
static size_t place_texture(glb_maps *maps, size_t sampler) {
    size_t image = maps->image_count - 1;
    for (size_t i = maps->texture_count; i > 0 && maps->textures[i - 1].image == image; i--) {
        if (maps->textures[i - 1].sampler == sampler) {
            return i - 1;
        }
    }
    maps->textures[maps->texture_count] = (glb_texture){image, sampler};
    return maps->texture_count++;
}

/* The uses are sorted, so those that share a recipe stand together. */
static bool has_new_recipe(const survey *found, const map_use *use) {
    return use == found->uses || compare_recipes(use - 1, use) != 0;
}

/* A few lines of materials can ask for any number of maps, each made from the same image. */
static bool check_pixels(const plinth_scene *scene, const survey *found, uint64_t stated_limit,
                         const char *model_name) {
    uint64_t made = 0, earned = 0;
    for (const map_use *use = found->uses; use < found->uses + found->use_count; use++) {
        made += has_new_recipe(found, use) ? count_baked_pixels(scene, &use->recipe) : 0;
    }
    for (size_t i = 0; i < scene->image_count; i++) {
        const plinth_image *image = scene->images[i];
        earned += image->levels ? (uint64_t)MAPS_PER_IMAGE * image->width * image->height : 0;
    }
    if (made > earned && made - earned > (stated_limit ? stated_limit : PIXELS_FOR_ANY_SCENE)) {
        report_error(model_name,
                     "its materials need maps of %llu pixels in glTF, far more than its images "
                     "have; raise pixel_limit (--pixel-limit)",
                     (unsigned long long)made);
        return false;
    }
    return true;
}

static bool encode_uses(glb_maps *maps, const plinth_scene *scene, const survey *found) {
    for (const map_use *use = found->uses; use < found->uses + found->use_count; use++) {
        if (has_new_recipe(found, use)) {
            maps->images[maps->image_count] = encode_map(scene, &use->recipe);
            if (!maps->images[maps->image_count++].bytes) {
                return false;
            }
        }
        use->map->texture = place_texture(maps, place_sampler(maps, use->map->lead));
    }
    return true;
}

bool make_glb_maps(glb_maps *maps, const plinth_scene *scene, const plinth_options *limits,
                   const char *model_name) {
    size_t most_uses = 1; /* each map takes in a texture of its own */
    for (size_t i = 0; i < scene->material_count; i++) {
        most_uses += scene->materials[i]->texture_count;
    }
    survey found = {.uses = calloc(most_uses, sizeof(map_use))};
    *maps = (glb_maps){.of_material = calloc(scene->material_count + 1, sizeof *maps->of_material),
                       .images = calloc(most_uses, sizeof(glb_image)),
                       .textures = calloc(most_uses, sizeof(glb_texture))};
    bool made = found.uses && maps->of_material && maps->images && maps->textures;
    if (made) {
        for (size_t i = 0; i < scene->material_count; i++) {
            survey_material(&found, scene, scene->materials[i], maps->of_material[i]);
        }
        warn_of_losses(&found, model_name);
        qsort(found.uses, found.use_count, sizeof *found.uses, compare_uses);
        made = check_pixels(scene, &found, limits->pixel_limit, model_name) &&
               encode_uses(maps, scene, &found);
    } else {
        report_error(model_name, "out of memory");
    }
    free(found.uses);
    return made;
}

void free_glb_maps(glb_maps *maps) {
    for (size_t i = 0; i < maps->image_count; i++) {
        free(maps->images[i].bytes);
    }
    free(maps->of_material);
    free(maps->images);
    free(maps->textures);
}
