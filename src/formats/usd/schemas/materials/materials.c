/* Joins a surface and a usage into a material, and gives it its motion. */
#include "formats/usd/schemas/materials/materials.h"

#include "formats/usd/schemas/motion/motions.h"

typedef struct form {
    plinth_material material;
    const pl_usd_surface *surface;
    float tint[4];
    pl_usd_constants constants;
    plinth_material *in_scene;
} form;

static void shade_form(const form *f, double time, plinth_material *material) {
    pl_usd_shade(f->surface, &f->constants, time, material);
    for (size_t i = 0; i < 3; i++) {
        material->diffuse[i] *= pl_clamp_to_range(f->tint[i], PL_FROM_0_TO_1);
    }
    material->opacity *= pl_clamp_to_range(f->tint[3], PL_FROM_0_TO_1);
}

/* A name that the mesh lacks means its first set. */
static uint32_t uv_set_of(const pl_usd_map *map, const pl_usd_usage *usage) {
    for (uint32_t set = 0; set < PL_USD_MOST_UV_SETS && usage->uv_names[set]; set++) {
        if (map->uv_name ? usage->uv_names[set] == map->uv_name : set == map->texture.uv_set) {
            return set;
        }
    }
    return 0;
}

static form *make_form(pl_usd *usd, const pl_usd_surface *surface, const pl_usd_usage *usage) {
    form *made = pl_scratch_record(usd->load, 1, sizeof *made);
    if (!made) {
        return NULL;
    }
    plinth_material *material = &made->material;
    *made = (form){
        .material = pl_default_material(), .surface = surface, .constants = usage->constants};
    memcpy(made->tint, usage->tint, sizeof made->tint);
    shade_form(made, usd->rest, material);
    material->ior = material->surface_ior;
    pl_derive_older_forms(material);
    pl_derive_phong(material);
    material->unlit = surface->shader && surface->shader->is_unlit;
    material->double_sided = usage->is_double_sided;
    material->tints_rim = material->mixed_winding = false;

    bool blends = material->opacity < 1 || usage->has_vertex_alpha ||
                  (surface->has_opacity_input && !surface->primvars[1]);
    material->alpha_mode = surface->states_alpha_mode ? surface->alpha_mode
                           : blends                   ? PLINTH_ALPHA_BLEND
                                                      : PLINTH_ALPHA_OPAQUE;
    material->alpha_cutoff = surface->shader ? surface->alpha_cutoff : material->alpha_cutoff;
    material->ignores_diffuse_alpha =
        material->alpha_mode != PLINTH_ALPHA_OPAQUE && !surface->uses_diffuse_alpha;

    plinth_texture textures[PL_SLOT_COUNT];
    for (size_t i = 0; i < surface->map_count; i++) {
        textures[i] = surface->maps[i].texture;
        textures[i].uv_set = uv_set_of(&surface->maps[i], usage);
    }
    return pl_set_textures(&usd->builder->materials, material, textures, surface->map_count) ? made
                                                                                             : NULL;
}

const plinth_material *pl_usd_material_for(pl_usd *usd, const pl_usd_surface *surface,
                                           const pl_usd_usage *usage) {
    pl_usd_begin_key(usd, PL_USD_MATERIAL_RESULT);
    pl_usd_key_address(usd, surface);
    pl_usd_key_number(usd, (unsigned)usage->is_double_sided << 1 | usage->has_vertex_alpha);
    pl_usd_key_bytes(usd, usage->tint, sizeof usage->tint);
    for (size_t i = 0; surface->shader && i < surface->shader->input_count; i++) {
        if (surface->terms[i].primvar) {
            pl_usd_key_bytes(usd, usage->constants.values[i], sizeof usage->constants.values[i]);
        }
    }
    for (size_t i = 0; i < surface->map_count; i++) {
        pl_usd_key_number(usd, uv_set_of(&surface->maps[i], usage));
    }
    uint32_t result = pl_usd_find_result(usd);
    if (result != PL_NONE && !usd->results.items[result]) {
        usd->results.items[result] = make_form(usd, surface, usage);
    }
    return result == PL_NONE ? NULL : usd->results.items[result];
}

static void evaluate_material(const pl_usd *usd, const pl_usd_motion *motion, double time,
                              float *values) {
    (void)usd;
    plinth_material material = *motion->subject.material;
    shade_form(motion->data, time, &material);
    pl_copy_fields(motion->baked, &material, values);
}

const plinth_material *pl_usd_use_material(pl_usd *usd, const plinth_material *material) {
    form *f = (form *)material;
    if (f->in_scene) {
        return f->in_scene;
    }
    const pl_usd_surface *surface = f->surface;
    f->in_scene = pl_add_material(&usd->builder->materials, surface->name);
    if (!f->in_scene) {
        return NULL;
    }
    f->material.index = f->in_scene->index;
    f->material.name = f->in_scene->name;
    *f->in_scene = f->material;
    pl_usd_motion motion = {
        .subject = {.material = f->in_scene, .property = PLINTH_PROPERTY_MATERIAL},
        .evaluate = evaluate_material,
        .data = f,
        .attributes = surface->values,
        .attribute_count = surface->shader ? surface->shader->input_count : 0};
    return pl_usd_add_motion(usd, motion) ? f->in_scene : NULL;
}
