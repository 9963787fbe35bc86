/* Lists the images that the materials need, each once, encodes them in parallel, and then drops the
 * maps whose images could not be had. */
#include "write/images/maps.h"

#include "base/jobs.h"
#include "write/images/bake.h"
#include "write/images/cooking.h"

enum {
    MAPS_PER_IMAGE = 16,
    PIXELS_FOR_ANY_SCENE = 8192 * 8192
};

typedef struct planner {
    pl_load *load;
    const plinth_scene *scene;
    const pl_map_rules *rules;
    pl_maps *maps;
    PL_ARRAY(pl_image_plan *) images;
    pl_table images_by_recipe;
    pl_lock files_lock;
    PL_ARRAY(pl_image_plan *) side_by_side; /* those that get one thread each */
} planner;

pl_map *pl_find_map(const pl_material_plan *plan, plinth_slot slot) {
    for (pl_map *map = plan->maps; map < plan->maps + plan->map_count; map++) {
        if (map->slot == slot) {
            return map;
        }
    }
    return NULL;
}

uint32_t pl_use_image(pl_load *load, pl_maps *maps, pl_image_plan *image) {
    if (image->number == 0 && PL_APPEND(load, &maps->used_images, image)) {
        image->number = (uint32_t)maps->used_images.count;
    }
    return image->number - 1;
}

/* ---- Listing the images -------------------------------------------------------------------- */

static void add_image(planner *work, pl_map *map, pl_image_plan wanted) {
    unsigned variant = pl_plan_cooking(work->rules->options, &wanted);
    /* All the ways to use an image as it is are one. */
    uint64_t scope = wanted.is_baked ? 0 : 2 * wanted.source->index + 1 + wanted.keeps_encoding;
    uint32_t *index =
        pl_table_place(work->load, &work->images_by_recipe, scope * PL_ROLE_COUNT + variant,
                       wanted.is_baked ? PL_KEY_OF(wanted.recipe) : pl_span_of(""));
    pl_image_plan *added =
        index && *index == PL_NONE ? pl_scratch_record(work->load, 1, sizeof *added) : NULL;
    if (added && pl_require_encoder(work->load, wanted.encoding) &&
        PL_APPEND(work->load, &work->images, added)) {
        *added = wanted;
        *index = (uint32_t)work->images.count - 1;
    }
    if (index && *index != PL_NONE && map->image_count < PL_MOST_SOURCES) {
        pl_image_plan *image = map->images[map->image_count++] = work->images.items[*index];
        pl_merge_usage(&image->usage, wanted.usage);
    }
}

/* A glTF texture keeps each encoding that it offers, unless one is asked for. An image that stands
 * in for them has none. */
static void add_as_it_is(planner *work, pl_map *map, const plinth_image *image,
                         pl_image_usage usage) {
    const plinth_texture *lead = map->lead;
    bool is_offered = false;
    for (size_t i = 0; !work->rules->is_png_or_jpeg && i < lead->source_count; i++) {
        is_offered |= lead->sources[i]->image == image;
    }
    const plinth_image *chosen =
        pl_choose_source(work->rules->options, is_offered ? lead : NULL, image, usage.role);
    if (chosen) {
        add_image(work, map,
                  (pl_image_plan){.source = chosen, .keeps_encoding = true, .usage = usage});
        return;
    }
    for (size_t i = 0; is_offered && i < lead->source_count; i++) {
        const plinth_texture_source *source = lead->sources[i];
        if (source->image->found) {
            add_image(work, map,
                      (pl_image_plan){.source = source->image,
                                      .keeps_encoding = source->extension || !source->image->levels,
                                      .usage = usage});
        }
    }
    if (!is_offered && image->found) {
        add_image(work, map, (pl_image_plan){.source = image, .usage = usage});
    }
}

static void warn_of_image(pl_load *load, const plinth_image *image) {
    /* The load has warned of one that it could not find or understand. */
    if (image->levels) {
        pl_warn(load, "image-left-out", pl_whole_model(load),
                "the image '%.160s' is left out: plinth can't turn %s into PNG%s", image->path,
                plinth_pixel_format_name(image->format),
                image->format == PLINTH_PIXELS_ASTC || image->format == PLINTH_PIXELS_BC6H ||
                        image->format == PLINTH_PIXELS_BC6H_SIGNED
                    ? ""
                    : " unless it is loaded with PLINTH_IMAGES_DECOMPRESS");
    } else if (image->found) {
        pl_warn(load, "image-left-out", pl_whole_model(load),
                "the image '%.160s' is left out: it was not decoded, and its file needs "
                "converting, or has changed since the load",
                image->path);
    }
}

static void plan_map(planner *work, pl_material_plan *plan, plinth_slot slot,
                     uint32_t *kept_slots) {
    const plinth_scene *scene = work->scene;
    pl_map_source source = pl_find_map_source(scene, plan->material, slot);
    *kept_slots |= source.slots;
    if (source.is_approximate) {
        pl_warn(work->load, "textures-misaligned", pl_whole_model(work->load),
                "%s keeps '%.160s' in one image with a map that is placed differently, so that "
                "map may be misplaced; give both the same scale and uv set",
                work->rules->format, source.lead->image->path);
    }
    if (!source.lead) {
        return;
    }
    pl_map *map = &plan->maps[plan->map_count++];
    *map = (pl_map){.slot = slot,
                    .slots = source.slots,
                    .lead = source.lead,
                    .has_baked_strength = source.recipe.steepness != 0};
    if (slot == PLINTH_SLOT_NORMAL && work->rules->lacks_normal_strength &&
        !map->has_baked_strength && pl_has_rgba(source.lead->image)) {
        pl_scale_normals(&source.recipe, source.lead->strength);
        map->has_baked_strength = true;
    }
    const plinth_image *unchanged = pl_unchanged_image(scene, &source.recipe);
    pl_image_usage usage = pl_usage_of_map(plan->material, slot, source.lead);
    if (unchanged) {
        add_as_it_is(work, map, unchanged, usage);
    } else {
        add_image(work, map,
                  (pl_image_plan){.source = source.lead->image,
                                  .recipe = source.recipe,
                                  .is_baked = true,
                                  .usage = usage});
    }
}

static void warn_of_losses(const planner *work, const plinth_material *material,
                           uint32_t kept_slots) {
    pl_load *load = work->load;
    for (size_t i = 0; i < material->texture_count; i++) {
        const plinth_texture *texture = material->textures[i];
        if (kept_slots >> texture->slot & 1) {
            continue;
        }
        if (pl_has_rgba(texture->image)) {
            pl_warn(load, "texture-left-out", pl_whole_model(load),
                    "the %s map '%.160s' is left out: %s has no place for it",
                    plinth_slot_name(texture->slot), texture->image->path, work->rules->format);
        } else {
            warn_of_image(load, texture->image);
        }
    }
}

static bool plan_material(planner *work, const plinth_material *material) {
    /* Each map takes in a texture of its own. */
    pl_material_plan plan = {
        material, pl_scratch_record(work->load, material->texture_count, sizeof(pl_map)),
        .extension_maps =
            pl_scratch_record(work->load, material->extension_texture_count, sizeof(pl_map))};
    if (work->rules->is_used && !work->rules->is_used[material->index]) {
        return !pl_failed(work->load) && PL_APPEND(work->load, &work->maps->materials, plan);
    }
    uint32_t kept_slots = 0;
    for (plinth_slot slot = 0;
         !pl_failed(work->load) && material->texture_count > 0 && slot < PL_SLOT_COUNT; slot++) {
        if (slot != PLINTH_SLOT_METALLIC && !(work->rules->omitted_slots >> slot & 1) &&
            pl_may_have_group(material, pl_material_slots[slot].group)) {
            plan_map(work, &plan, slot, &kept_slots);
        }
    }
    for (size_t i = 0; !pl_failed(work->load) && i < material->extension_texture_count; i++) {
        plan.extension_maps[i].lead = material->extension_textures[i];
        if (plan.extension_maps[i].lead && !work->rules->is_png_or_jpeg) {
            add_as_it_is(work, &plan.extension_maps[i], plan.extension_maps[i].lead->image,
                         (pl_image_usage){.reads_alpha = true, .reads_hidden_color = true});
        }
    }
    warn_of_losses(work, material, kept_slots);
    return !pl_failed(work->load) && PL_APPEND(work->load, &work->maps->materials, plan);
}

/* ---- Making them --------------------------------------------------------------------------- */

static uint64_t count_pixels(const planner *work, const pl_image_plan *image) {
    return image->is_baked ? pl_count_baked_pixels(work->scene, &image->recipe)
                           : (uint64_t)pl_has_rgba(image->source) * image->source->width *
                                 image->source->height;
}

static uint64_t count_all_pixels(const planner *work) {
    uint64_t count = 0;
    for (size_t i = 0; i < work->images.count; i++) {
        count += count_pixels(work, work->images.items[i]);
    }
    return count;
}

/* A few lines of materials can ask for any number of maps, each made from the same image. */
static bool check_pixels(const planner *work) {
    const plinth_scene *scene = work->scene;
    uint64_t made = count_all_pixels(work), earned = 0, limit = work->load->options.pixel_limit;
    for (size_t i = 0; i < scene->image_count; i++) {
        const plinth_image *image = scene->images[i];
        earned += image->levels ? (uint64_t)MAPS_PER_IMAGE * image->width * image->height : 0;
    }
    return made <= earned || made - earned <= (limit ? limit : PIXELS_FOR_ANY_SCENE) ||
           pl_fail(work->load, PLINTH_ERROR_LIMIT, pl_whole_model(work->load),
                   "its materials need maps of %llu pixels in %s, far more than its images "
                   "have; raise pixel_limit (--pixel-limit)",
                   (unsigned long long)made, work->rules->format);
}

static bool encode_one(void *context, size_t task, uint32_t worker) {
    (void)worker;
    planner *work = context;
    return pl_encode_image(&(pl_image_task){.load = work->load, .files_lock = &work->files_lock},
                           work->scene, work->side_by_side.items[task]);
}

/* An image takes all the threads if its work can be shared, and would otherwise keep the rest
 * waiting. */
static bool takes_all_threads(const planner *work, const pl_image_plan *image, uint64_t total) {
    return image->encoding == PLINTH_TEXTURES_KTX2
               ? count_pixels(work, image) > total / 4 / pl_thread_count(work->load)
               : image->must_shrink && work->images.count == 1;
}

static bool encode_all(planner *work) {
    pl_load *load = work->load;
    const uint64_t total = count_all_pixels(work);
    const float start = load->stage_start, end = load->stage_end;
    float reached = start;
    for (size_t i = 0; i < work->images.count && !pl_failed(load); i++) {
        pl_image_plan *image = work->images.items[i];
        if (!takes_all_threads(work, image, total)) {
            (void)PL_APPEND(load, &work->side_by_side, image);
            continue;
        }
        pl_begin_stage(load, reached, reached);
        reached += (end - start) * (float)count_pixels(work, image) / (float)total;
        reached = PL_MIN(reached, end);
        pl_encode_image(&(pl_image_task){load, &work->files_lock, true, reached}, work->scene,
                        image);
    }
    pl_begin_stage(load, reached, end);
    size_t count = work->side_by_side.count;
    return !pl_failed(load) &&
           pl_run_tasks(load, pl_worker_count(load, count, 1), count, encode_one, work);
}

/* A texture has one place for each encoding. */
static void drop_missing_images(pl_load *load, pl_map *map) {
    size_t count = 0;
    for (size_t i = 0; i < map->image_count; i++) {
        pl_image_plan *image = map->images[i];
        bool is_kept = image->bytes.size > 0;
        if (!is_kept) {
            warn_of_image(load, image->source);
        }
        for (size_t k = 0; k < count; k++) {
            is_kept &= map->images[k]->extension != image->extension;
        }
        map->images[count] = image;
        count += is_kept;
    }
    map->image_count = count;
}

static void drop_missing_maps(pl_load *load, pl_material_plan *plan) {
    size_t count = 0;
    for (size_t i = 0; i < plan->map_count; i++) {
        drop_missing_images(load, &plan->maps[i]);
        plan->maps[count] = plan->maps[i];
        count += plan->maps[i].image_count > 0;
    }
    plan->map_count = count;
    for (size_t i = 0; i < plan->material->extension_texture_count; i++) {
        drop_missing_images(load, &plan->extension_maps[i]);
    }
}

/* What a pointer names must be in the document, even if it has its default value. */
static void note_tracks(const pl_maps *maps, const plinth_animation *animation) {
    for (size_t i = 0; i < animation->value_track_count; i++) {
        const plinth_track *track = animation->value_tracks[i];
        pl_material_plan *plan =
            track->material ? &maps->materials.items[track->material->index] : NULL;
        pl_map *map = plan && track->property == PLINTH_PROPERTY_TEXTURE
                          ? pl_find_map(plan, track->slot)
                          : NULL;
        if (map) {
            map->is_animated |= track->field->offset != offsetof(plinth_texture, strength);
        } else if (plan && track->property == PLINTH_PROPERTY_MATERIAL) {
            plan->animated_groups |= 1U << pl_material_value_at(track->field->offset)->group;
        }
    }
}

static bool check_encoding(pl_load *load, const pl_map_rules *rules) {
    plinth_textures encoding = rules->options->textures;
    if (rules->is_png_or_jpeg && encoding > PLINTH_TEXTURES_JPEG) {
        return pl_fail(load, PLINTH_ERROR_ARGUMENT, pl_whole_model(load),
                       "%s can't hold %s textures; choose keep, png or jpeg", rules->format,
                       pl_encodings[encoding].name);
    }
    return pl_require_encoder(load, encoding);
}

pl_maps *pl_plan_maps(pl_load *load, const plinth_scene *scene, const pl_map_rules *rules) {
    planner work = {load, scene, rules, .maps = pl_scratch_record(load, 1, sizeof(pl_maps))};
    bool is_planned = work.maps && check_encoding(load, rules);
    for (size_t i = 0; is_planned && i < scene->material_count; i++) {
        is_planned = plan_material(&work, scene->materials[i]);
    }
    if (!is_planned || !check_pixels(&work) || !encode_all(&work)) {
        return NULL;
    }
    for (size_t i = 0; i < work.images.count; i++) {
        pl_warn_if_not_cooked(load, rules->options, work.images.items[i]);
    }
    for (size_t i = 0; i < scene->material_count; i++) {
        drop_missing_maps(work.load, &work.maps->materials.items[i]);
    }
    for (size_t i = 0; i < scene->animation_count; i++) {
        note_tracks(work.maps, scene->animations[i]);
    }
    return pl_failed(load) ? NULL : work.maps;
}
