/* Draws the subsets. A column-major matrix for column vectors, as plinth and cglm have them, is
 * byte for byte Direct3D's row-major matrix for row vectors, so none is transposed. */
#include "desktop.h"
#include "model.h"

#include <cglm/cglm.h>
#include <cglm/clipspace/persp_lh_zo.h>
#include <cglm/clipspace/view_lh.h>
#include <string.h>

static void set_camera(IDirect3DDevice9 *device, view view, plinth_bounds bounds) {
    D3DVIEWPORT9 port;
    IDirect3DDevice9_GetViewport(device, &port);
    float width = (float)port.Width, height = (float)port.Height;
    float reach =
        glm_vec3_distance(view.eye, bounds.min) + glm_vec3_distance(bounds.min, bounds.max);

    mat4 matrix;
    glm_lookat_lh(view.eye, view.target, GLM_YUP, matrix);
    IDirect3DDevice9_SetTransform(device, D3DTS_VIEW, (D3DMATRIX *)matrix);
    glm_perspective_lh_zo(view.fov, width / height, reach / 100, reach * 2, matrix);
    /* Direct3D 9 has pixel centres at whole coordinates: move half a pixel left and up. */
    matrix[2][0] -= 1 / width;
    matrix[2][1] += 1 / height;
    IDirect3DDevice9_SetTransform(device, D3DTS_PROJECTION, (D3DMATRIX *)matrix);
}

/* A lamp at the eye, which lights the vertices' own colours. */
static void set_light(IDirect3DDevice9 *device, view view) {
    D3DLIGHT9 lamp = {.Type = D3DLIGHT_DIRECTIONAL,
                      .Diffuse = {0.8F, 0.8F, 0.8F, 1},
                      .Direction = {view.target[0] - view.eye[0], view.target[1] - view.eye[1],
                                    view.target[2] - view.eye[2]}};
    IDirect3DDevice9_SetLight(device, 0, &lamp);
    IDirect3DDevice9_LightEnable(device, 0, TRUE);
    IDirect3DDevice9_SetRenderState(device, D3DRS_AMBIENT, 0x333333);
    IDirect3DDevice9_SetRenderState(device, D3DRS_AMBIENTMATERIALSOURCE, D3DMCS_COLOR1);
    IDirect3DDevice9_SetRenderState(device, D3DRS_NORMALIZENORMALS, TRUE);
}

/* A pixel is its vertices' colour, times the material's, times the map's, all in linear light. */
static void set_pipeline(IDirect3DDevice9 *device) {
    IDirect3DDevice9_SetTextureStageState(device, 0, D3DTSS_COLORARG1, D3DTA_TFACTOR);
    IDirect3DDevice9_SetTextureStageState(device, 0, D3DTSS_ALPHAARG1, D3DTA_TFACTOR);
    IDirect3DDevice9_SetTextureStageState(device, 0, D3DTSS_ALPHAOP, D3DTOP_MODULATE);
    IDirect3DDevice9_SetTextureStageState(device, 1, D3DTSS_TEXCOORDINDEX, 0);
    IDirect3DDevice9_SetTextureStageState(device, 1, D3DTSS_TEXTURETRANSFORMFLAGS, D3DTTFF_COUNT2);
    IDirect3DDevice9_SetSamplerState(device, 1, D3DSAMP_SRGBTEXTURE, TRUE);
    IDirect3DDevice9_SetRenderState(device, D3DRS_SRGBWRITEENABLE, TRUE);
    IDirect3DDevice9_SetRenderState(device, D3DRS_ALPHAFUNC, D3DCMP_GREATEREQUAL);
    IDirect3DDevice9_SetRenderState(device, D3DRS_SRCBLEND, D3DBLEND_SRCALPHA);
    IDirect3DDevice9_SetRenderState(device, D3DRS_DESTBLEND, D3DBLEND_INVSRCALPHA);
}

static void set_map(const model *model, IDirect3DDevice9 *device, const plinth_texture *map) {
    static const DWORD wraps[] = {D3DTADDRESS_WRAP, D3DTADDRESS_CLAMP, D3DTADDRESS_MIRROR};
    static const DWORD filters[] = {D3DTEXF_LINEAR, D3DTEXF_POINT, D3DTEXF_NONE};
    IDirect3DTexture9 *texture = map ? model->textures[map->image->index] : NULL;
    DWORD operation = texture ? D3DTOP_MODULATE : D3DTOP_DISABLE;
    IDirect3DDevice9_SetTexture(device, 1, (IDirect3DBaseTexture9 *)texture);
    IDirect3DDevice9_SetTextureStageState(device, 1, D3DTSS_COLOROP, operation);
    IDirect3DDevice9_SetTextureStageState(device, 1, D3DTSS_ALPHAOP, operation);
    if (texture) {
        D3DMATRIX transform = {0};
        for (size_t i = 0; i < 3; i++) {
            memcpy(transform.m[i], &map->uv_transform[3 * i], 3 * sizeof(float));
        }
        IDirect3DDevice9_SetTransform(device, D3DTS_TEXTURE1, &transform);
        IDirect3DDevice9_SetSamplerState(device, 1, D3DSAMP_ADDRESSU, wraps[map->wrap_u]);
        IDirect3DDevice9_SetSamplerState(device, 1, D3DSAMP_ADDRESSV, wraps[map->wrap_v]);
        IDirect3DDevice9_SetSamplerState(device, 1, D3DSAMP_MAGFILTER, filters[map->mag_filter]);
        IDirect3DDevice9_SetSamplerState(device, 1, D3DSAMP_MINFILTER, filters[map->min_filter]);
        IDirect3DDevice9_SetSamplerState(device, 1, D3DSAMP_MIPFILTER, filters[map->mip_filter]);
    }
}

static DWORD to_byte(float value) {
    return (DWORD)(255 * glm_clamp_zo(value) + 0.5F);
}

static void set_material(IDirect3DDevice9 *device, const plinth_material *material) {
    const float *rgb = material->diffuse;
    D3DCOLOR color = D3DCOLOR_ARGB(to_byte(material->opacity), to_byte(rgb[0]), to_byte(rgb[1]),
                                   to_byte(rgb[2]));
    plinth_alpha_mode mode = material->alpha_mode;
    IDirect3DDevice9_SetRenderState(device, D3DRS_TEXTUREFACTOR, color);
    IDirect3DDevice9_SetRenderState(device, D3DRS_ALPHAREF, to_byte(material->alpha_cutoff));
    IDirect3DDevice9_SetRenderState(device, D3DRS_ALPHATESTENABLE, mode == PLINTH_ALPHA_MASK);
    IDirect3DDevice9_SetRenderState(device, D3DRS_ALPHABLENDENABLE, mode == PLINTH_ALPHA_BLEND);
    IDirect3DDevice9_SetRenderState(device, D3DRS_ZWRITEENABLE, mode != PLINTH_ALPHA_BLEND);
}

static HRESULT draw_subset(IDirect3DDevice9 *device, const plinth_draw *draw, bool lit) {
    /* Merging leaves this the identity, but for meshes that move. */
    mat4 world;
    memcpy(world, draw->mesh_to_world, sizeof world);
    IDirect3DDevice9_SetTransform(device, D3DTS_WORLD, (D3DMATRIX *)world);
    DWORD back = glm_mat4_det(world) < 0 ? D3DCULL_CW : D3DCULL_CCW;
    IDirect3DDevice9_SetRenderState(device, D3DRS_CULLMODE,
                                    draw->material->double_sided ? D3DCULL_NONE : back);
    bool triangles = draw->topology == PLINTH_TRIANGLES;
    IDirect3DDevice9_SetRenderState(device, D3DRS_LIGHTING, lit && triangles);

    if (draw->topology == PLINTH_POINTS) { /* Direct3D 9 has no indexed points. */
        return IDirect3DDevice9_DrawPrimitive(device, D3DPT_POINTLIST, draw->base_vertex,
                                              draw->vertex_count);
    }
    return IDirect3DDevice9_DrawIndexedPrimitive(
        device, triangles ? D3DPT_TRIANGLELIST : D3DPT_LINELIST, (INT)draw->base_vertex, 0,
        draw->vertex_count, draw->first_index, draw->index_count / (triangles ? 3 : 2));
}

static bool draw_subsets(const model *model, IDirect3DDevice9 *device, bool lit, bool blended) {
    bool ok = true;
    for (size_t i = 0; ok && i < model->scene->draw_count; i++) {
        const plinth_draw *draw = model->scene->draws[i];
        if ((draw->material->alpha_mode == PLINTH_ALPHA_BLEND) == blended) {
            set_material(device, draw->material);
            set_map(model, device, plinth_find_texture(draw->material, PLINTH_SLOT_DIFFUSE));
            ok = succeeded(draw_subset(device, draw, lit), "draw a subset");
        }
    }
    return ok;
}

bool model_draw(const model *model, IDirect3DDevice9 *device, view view) {
    /* Cleared with sRGB encoding off, the background keeps its bytes. */
    IDirect3DDevice9_SetRenderState(device, D3DRS_SRGBWRITEENABLE, FALSE);
    IDirect3DDevice9_Clear(device, 0, NULL, D3DCLEAR_TARGET | D3DCLEAR_ZBUFFER, view.background, 1,
                           0);
    if (!succeeded(IDirect3DDevice9_BeginScene(device), "begin a frame")) {
        return false;
    }
    set_camera(device, view, model->scene->bounds);
    set_light(device, view);
    set_pipeline(device);
    IDirect3DDevice9_SetFVF(device, VERTEX_FVF);
    IDirect3DDevice9_SetStreamSource(device, 0, model->vertices, 0, sizeof(vertex));
    IDirect3DDevice9_SetIndices(device, model->indices);
    bool ok =
        draw_subsets(model, device, view.lit, false) && draw_subsets(model, device, view.lit, true);
    IDirect3DDevice9_EndScene(device);
    return ok;
}
