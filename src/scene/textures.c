#include "scene/textures.h"

#include "files/inputs.h"
#include "scene/alpha.h"

/* ---- The caller's texture ------------------------------------------------------------------ */

static bool check_file(pl_load *load, const char *path) {
    pl_file file;
    const char *refusal = pl_file_open(load, path, &file);
    if (refusal) {
        return pl_fail(load, PLINTH_ERROR_FILE, (pl_place){.file = path},
                       "the texture can't be opened: %s", refusal);
    }
    pl_file_close(load, &file);
    return pl_note_input(load, path, file.size);
}

static bool set_diffuse_map(pl_materials *materials, plinth_material *material,
                            const plinth_image *image) {
    plinth_texture textures[PL_SLOT_COUNT] = {pl_default_texture(PLINTH_SLOT_DIFFUSE)};
    size_t count = 1;
    for (size_t i = 0; i < material->texture_count; i++) {
        const plinth_texture *texture = material->textures[i];
        textures[texture->slot == PLINTH_SLOT_DIFFUSE ? 0 : count++] = *texture;
    }
    textures[0].image = image;
    /* Black would hide it. */
    float *color = material->diffuse;
    if (color[0] == 0 && color[1] == 0 && color[2] == 0) {
        color[0] = color[1] = color[2] = 1;
    }
    return pl_set_textures(materials, material, textures, count);
}

static bool apply_texture_option(pl_materials *materials, const char *path) {
    if (!check_file(materials->load, path)) {
        return false;
    }
    for (size_t i = 0; i < materials->list.count; i++) {
        plinth_material *material = materials->list.items[i];
        const plinth_texture *own = plinth_find_texture(material, PLINTH_SLOT_DIFFUSE);
        if (own && own->image->found) {
            continue;
        }
        const plinth_image *image =
            pl_add_image(materials, pl_span_of(path), &(pl_found){.file = path, .path = path});
        if (!image || !set_diffuse_map(materials, material, image)) {
            return false;
        }
    }
    return true;
}

/* ---- Before the images are read ------------------------------------------------------------ */

static void note_use(pl_materials *materials, pl_image_batch *batch,
                     const plinth_texture *texture) {
    pl_image_job *job = &batch->jobs[texture->image->index];
    job->is_opacity_map |= texture->slot == PLINTH_SLOT_OPACITY;
    job->decoding.is_normal_map |= texture->slot == PLINTH_SLOT_NORMAL;
    job->decoding.channels_read |=
        texture->slot == PLINTH_SLOT_NORMAL ? PL_READS_NORMAL : PL_READS(texture->channel);
    job->decoding.is_bump_map |= texture->slot == PLINTH_SLOT_BUMP;
    job->decoding.may_hold_normals = job->decoding.is_normal_map || job->decoding.is_bump_map;
    if (texture->color_space == PLINTH_COLOR_SPACE_SRGB) {
        job->use = PL_USED_AS_COLOR;
        materials->images.items[texture->image->index]->color_space = PLINTH_COLOR_SPACE_SRGB;
    }
}

bool pl_plan_textures(pl_materials *materials, pl_image_batch *batch) {
    pl_load *load = materials->load;
    if ((load->options.fallback_texture &&
         !apply_texture_option(materials, load->options.fallback_texture)) ||
        !pl_begin_image_batch(batch, load, materials->images.items, materials->images.count)) {
        return false;
    }
    for (size_t i = 0; i < materials->list.count; i++) {
        const plinth_material *material = materials->list.items[i];
        for (size_t j = 0; j < material->texture_count; j++) {
            note_use(materials, batch, material->textures[j]);
        }
    }
    return true;
}

/* ---- Afterwards ---------------------------------------------------------------------------- */

static void settle_color_spaces(const plinth_material *material, const pl_image_batch *batch) {
    for (size_t i = 0; i < material->texture_count; i++) {
        plinth_texture *texture = (plinth_texture *)material->textures[i];
        const pl_decoding *decoding = &batch->jobs[texture->image->index].decoding;
        if (decoding->is_linear || decoding->has_floats) {
            texture->color_space = texture->image->color_space;
        }
    }
}

bool pl_settle_textures(pl_materials *materials, const pl_image_batch *batch) {
    for (size_t i = 0; i < materials->list.count; i++) {
        settle_color_spaces(materials->list.items[i], batch);
        if (!pl_settle_alpha(materials->list.items[i], materials->states_alpha_modes, batch)) {
            return false;
        }
    }
    return true;
}
