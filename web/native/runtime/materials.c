/* Finishes what a load leaves open because the browser decodes PNG, JPEG and WebP, and tells the
 * scripts how to sample a material's maps. */
#include "materials.h"

#include "gpu/materials.h"
#include "gpu/texture_cache.h"
#include "host.h"
#include "image/classify.h"
#include "scene/alpha.h"

FROM_HOST(warn) void host_warn(const plinth_warning *warning);

FOR_HOST(classify)
void classify_pixels(const uint8_t *pixels, uint32_t width, uint32_t height, bool is_opacity_map,
                     image_traits *traits) {
    const plinth_image_level level = {.pixels = pixels}, *levels[] = {&level};
    const plinth_image image = {
        .width = width, .height = height, .layer_count = 1, .face_count = 1, .levels = levels};
    traits->alpha = pl_classify_coverage(&image, PLINTH_CHANNEL_ALPHA);
    traits->relief = pl_classify_relief(&image);
    if (is_opacity_map) {
        traits->brightness = pl_classify_coverage(&image, PLINTH_CHANNEL_GREEN);
    }
}

/* Only the GPU has the pixels. From here on, all that counts is that there are some. */
static void take_traits(plinth_image *image, const image_traits *traits, pl_image_job *job) {
    static const plinth_image_level level = {0}, *const levels[] = {&level};
    image->levels = levels;
    image->level_count = 1;
    image->alpha = traits->alpha;
    image->relief = traits->relief;
    job->brightness_coverage = traits->brightness;
}

static bool was_decoded(const plinth_material *material, plinth_slot slot,
                        const image_traits *traits) {
    const plinth_texture *map = plinth_find_texture(material, slot);
    return map && traits[map->image->index].is_decoded;
}

/* The load took these images for opaque and has judged the others, so a mode can only rise. */
static bool settle_material(plinth_material *material, const image_traits *traits,
                            const pl_image_batch *batch) {
    if (!was_decoded(material, PLINTH_SLOT_DIFFUSE, traits) &&
        !was_decoded(material, PLINTH_SLOT_OPACITY, traits)) {
        return true;
    }
    plinth_alpha_mode at_load = material->alpha_mode;
    bool is_settled = pl_settle_alpha(material, false, batch);
    material->alpha_mode = PL_MAX(material->alpha_mode, at_load);
    return is_settled;
}

static bool settle_scene(pl_load *load, const plinth_scene *scene, const image_traits *traits) {
    pl_image_batch batch = {.load = load, .count = scene->image_count};
    batch.jobs = pl_scratch_record(load, batch.count, sizeof *batch.jobs);
    for (size_t i = 0; batch.jobs && i < batch.count; i++) {
        if (traits[i].is_decoded) {
            take_traits((plinth_image *)scene->images[i], &traits[i], &batch.jobs[i]);
        }
    }
    bool is_settled = batch.jobs != NULL;
    for (size_t i = 0; is_settled && i < scene->material_count; i++) {
        is_settled = settle_material((plinth_material *)scene->materials[i], traits, &batch);
    }
    return is_settled;
}

/* Changes the scene's images and materials, given traits for each image. False if memory ran out.
 */
FOR_HOST(settle) bool settle_alpha_modes(const plinth_scene *scene, const image_traits *traits) {
    pl_load load;
    plinth_scene report = {0};
    pl_gpu_begin(&load, "");
    bool is_settled = settle_scene(&load, scene, traits) && pl_publish_warnings(&load, &report);
    for (size_t i = 0; i < report.warning_count; i++) {
        host_warn(report.warnings[i]);
    }
    pl_load_end(&load);
    return is_settled;
}

FOR_HOST(samplerOf) void sampler_of(const plinth_texture *use, pl_gpu_sampler *sampler) {
    *sampler = pl_gpu_sampler_of(use);
}

FOR_HOST(neutralPixel) const uint8_t *neutral_pixel(plinth_slot slot) {
    return pl_gpu_neutral_pixels[pl_material_slots[slot].neutral];
}
