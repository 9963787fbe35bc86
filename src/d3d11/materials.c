/* Gives each material its constants, and a texture and a sampler for every slot. */
#include "gpu/materials.h"
#include "constants.h"
#include "gpu/texture_cache.h"
#include "model.h"
#include "texture.h"

typedef struct material_upload {
    pl_d3d11_upload *upload;
    pl_d3d11_model *model;
    const plinth_d3d11_texture **listed;
    pl_gpu_texture_cache cache;
    ID3D11SamplerState *samplers[PL_GPU_SAMPLER_COUNT];
} material_upload;

static const void *list_texture(material_upload *job, plinth_d3d11_texture texture) {
    plinth_d3d11_texture *record = PL_GPU_NEW(&job->upload->base, plinth_d3d11_texture, 1);
    if (record) {
        *record = texture;
        job->listed[job->model->base.texture_count++] = record;
    }
    return record;
}

static const void *make_texture(void *context, const plinth_image *image,
                                plinth_color_space color_space, const char **problem) {
    plinth_d3d11_texture made;
    if (!pl_d3d11_make_texture(((material_upload *)context)->upload, image, 1, 1, color_space,
                               &made)) {
        return NULL;
    }
    if (made.content == PLINTH_D3D11_UNSUITABLE) {
        *problem = made.problem;
        return NULL;
    }
    made.image_index = image->index;
    made.content = image->index == SIZE_MAX ? PLINTH_D3D11_EMPTY : made.content;
    return list_texture(context, made);
}

static const void *stand_in(void *context, const void *neutral, size_t image_index,
                            const char *problem) {
    plinth_d3d11_texture borrowed = *(const plinth_d3d11_texture *)neutral;
    borrowed.content = PLINTH_D3D11_UNSUITABLE;
    borrowed.image_index = image_index;
    borrowed.problem = problem;
    return list_texture(context, borrowed);
}

static D3D11_FILTER filter_for(pl_gpu_sampler wanted, UINT anisotropy) {
    if (anisotropy > 1 && wanted.allows_anisotropy) {
        return D3D11_FILTER_ANISOTROPIC;
    }
    return (D3D11_FILTER)(!wanted.nearest_min << D3D11_MIN_FILTER_SHIFT |
                          !wanted.nearest_mag << D3D11_MAG_FILTER_SHIFT |
                          (wanted.mip_filter == PLINTH_FILTER_LINEAR) << D3D11_MIP_FILTER_SHIFT);
}

static ID3D11SamplerState *sampler_for(material_upload *job, const plinth_texture *use) {
    static const D3D11_TEXTURE_ADDRESS_MODE wraps[] = {
        [PLINTH_WRAP_REPEAT] = D3D11_TEXTURE_ADDRESS_WRAP,
        [PLINTH_WRAP_CLAMP] = D3D11_TEXTURE_ADDRESS_CLAMP,
        [PLINTH_WRAP_MIRROR] = D3D11_TEXTURE_ADDRESS_MIRROR};
    pl_gpu_sampler wanted = pl_gpu_sampler_of(use);
    UINT anisotropy = (UINT)job->upload->options.anisotropy;
    D3D11_SAMPLER_DESC description = {
        .Filter = filter_for(wanted, anisotropy),
        .AddressU = wraps[wanted.wrap_u],
        .AddressV = wraps[wanted.wrap_v],
        .AddressW = D3D11_TEXTURE_ADDRESS_CLAMP,
        .MaxAnisotropy = anisotropy,
        .ComparisonFunc = D3D11_COMPARISON_NEVER,
        /* A quarter rounds to the first level; at 0, shrinking would use the magnifying filter. */
        .MaxLOD = wanted.mip_filter == PLINTH_FILTER_NONE ? 0.25F : D3D11_FLOAT32_MAX};
    ID3D11SamplerState **sampler = &job->samplers[wanted.key];
    return *sampler || PL_D3D11_MAKE(job->upload, CreateSamplerState, sampler, &description)
               ? *sampler
               : NULL;
}

/* Direct3D 11 can't rearrange a texture's channels, so the shader is told how to. */
static uint8_t find_fill(const plinth_image *image) {
    pl_gpu_fill fill = pl_gpu_fill_of(image);
    bool lacks_z = fill.has_two && image->relief == PLINTH_RELIEF_NORMALS;
    return (uint8_t)(fill.is_grey | (lacks_z && fill.is_signed) << 1 | lacks_z << 2 |
                     fill.is_opaque << 3);
}

static bool upload_material(material_upload *job, const plinth_material *source,
                            pl_d3d11_material *material) {
    pl_load *base = &job->upload->base;
    uint32_t count = job->model->slot_count;
    const plinth_d3d11_texture **textures = PL_GPU_NEW(base, const plinth_d3d11_texture *, count);
    ID3D11SamplerState **samplers = PL_GPU_NEW(base, ID3D11SamplerState *, count);
    ID3D11ShaderResourceView **views = PL_GPU_NEW(base, ID3D11ShaderResourceView *, count);
    const plinth_material *record = pl_gpu_copy_material(base, source);
    if (!textures || !samplers || !views || !record) {
        return false;
    }
    *material = (pl_d3d11_material){
        .base = {.textures = textures, .samplers = samplers, .slot_count = count},
        .views = views,
        .values.record = record};
    for (uint32_t slot = 0; slot < count; slot++) {
        const plinth_texture *use = pl_gpu_texture_in_slot(source, (plinth_slot)slot);
        samplers[slot] = sampler_for(job, use);
        textures[slot] =
            samplers[slot] ? pl_gpu_texture_for(&job->cache, use, (plinth_slot)slot) : NULL;
        if (!textures[slot]) {
            return false;
        }
        views[slot] = textures[slot]->view;
        if (use) {
            material->base.normal_from_bump |= (uint32_t)use->slot != slot;
            bool is_loaded = textures[slot]->content <= PLINTH_D3D11_REDUCED;
            material->fills[slot] = is_loaded ? find_fill(use->image) : 0;
            material->values.loaded_slots |= (uint32_t)is_loaded << slot;
        }
    }
    material->values.normal_from_bump = material->base.normal_from_bump;
    plinth_d3d11_material_constants constants;
    pl_d3d11_fill_constants(material, record, &constants);
    return pl_d3d11_make_buffer(job->upload, D3D11_BIND_CONSTANT_BUFFER, &constants,
                                sizeof constants, &material->base.constants);
}

bool pl_d3d11_upload_materials(pl_d3d11_upload *upload, const plinth_scene *scene,
                               pl_d3d11_model *model) {
    pl_load *base = &upload->base;
    size_t count = scene->material_count;
    material_upload job = {.upload = upload, .model = model};
    pl_gpu_texture_maker maker = {make_texture, stand_in, &job};
    job.listed = PL_GPU_NEW(base, const plinth_d3d11_texture *, PL_GPU_MOST_TEXTURES(scene));
    pl_d3d11_material *records = PL_GPU_NEW(base, pl_d3d11_material, count);
    const plinth_d3d11_material **list = PL_GPU_NEW(base, const plinth_d3d11_material *, count);
    bool ready = job.listed && records && list &&
                 pl_gpu_start_cache(base, scene, maker, upload->options.no_srgb, &job.cache);
    model->slot_count = pl_gpu_count_slots(upload->options.slot_count);
    model->base.textures = job.listed;
    model->base.materials = list;
    model->base.material_count = count;
    for (size_t i = 0; ready && i < count; i++) {
        list[i] = &records[i].base;
        ready = upload_material(&job, scene->materials[i], &records[i]);
    }
    return ready;
}
