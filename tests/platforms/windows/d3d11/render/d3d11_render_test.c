/* Where the renderer draws, and what it leaves as it was. lit_pictures_test.py checks what it
 * draws. */
#include "../fixtures.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define SIDE 16

static plinth_d3d11_renderer *renderer;
static plinth_render_model *quad;

/* The quad covers the picture's upper right quarter. Its colour is (0.2, 0.5, 1), or in sRGB: */
#define PAINT 124, 188, 255, 255
#define BACKGROUND 10, 100, 200, 255
#define OLD 255, 0, 0, 255

static const plinth_view view = {.eye = {-1, -1, 5},
                                 .target = {-1, -1, 0},
                                 .has_eye = true,
                                 .has_target = true,
                                 .orthographic_height = 4,
                                 .shading = PLINTH_SHADING_UNLIT,
                                 .background = PLINTH_BACKGROUND_COLOR,
                                 .background_color = {10, 100, 200}};

typedef struct canvas {
    ID3D11Texture2D *texture;
    ID3D11RenderTargetView *view;
} canvas;

static canvas make_canvas(DXGI_FORMAT format) {
    canvas made = {.texture = make_texture((D3D11_TEXTURE2D_DESC){
                       SIDE, SIDE, .Format = format, .BindFlags = D3D11_BIND_RENDER_TARGET})};
    CHECK_OK(ID3D11Device_CreateRenderTargetView(device, (ID3D11Resource *)made.texture, NULL,
                                                 &made.view));
    const float old[] = {1, 0, 0, 1};
    ID3D11DeviceContext_ClearRenderTargetView(context, made.view, old);
    return made;
}

static bool is_near(const uint8_t *pixel, int red, int green, int blue, int alpha) {
    return abs(pixel[0] - red) <= 1 && abs(pixel[1] - green) <= 1 && abs(pixel[2] - blue) <= 1 &&
           abs(pixel[3] - alpha) <= 1;
}

static bool shows(canvas drawn, int x, int y, int red, int green, int blue, int alpha) {
    uint8_t pixels[SIDE][SIDE][4];
    read_back(drawn.texture, 4, pixels);
    return is_near(pixels[y][x], red, green, blue, alpha);
}

static void an_srgb_and_a_plain_target_get_the_same_bytes(void) {
    const DXGI_FORMAT formats[] = {DXGI_FORMAT_R8G8B8A8_UNORM, DXGI_FORMAT_R8G8B8A8_UNORM_SRGB};
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        canvas drawn = make_canvas(formats[i]);
        CHECK(plinth_d3d11_render_to(renderer, drawn.view, quad, &view, NULL));
        CHECK(shows(drawn, 15, 0, PAINT) && shows(drawn, 8, 7, PAINT));
        CHECK(shows(drawn, 7, 7, BACKGROUND) && shows(drawn, 8, 8, BACKGROUND));
        CHECK(plinth_d3d11_render_to(renderer, drawn.view, NULL, &view, NULL));
        CHECK(shows(drawn, 15, 0, BACKGROUND));
        /* Nothing holds on to it, or a swap chain could not be resized. */
        CHECK(ID3D11RenderTargetView_Release(drawn.view) == 0);
        CHECK(ID3D11Texture2D_Release(drawn.texture) == 0);
    }
}

static void a_float_target_gets_linear_colours(void) {
    clear_stage();
    CHECK(plinth_d3d11_render(renderer, quad, &view, NULL));
    CHECK_PIXEL(7, 0, 0.2F, 0.5F, 1, 1);
    CHECK_PIXEL(0, 7, 0.003F, 0.127F, 0.578F, 1);
}

static void it_fills_the_viewport_or_with_none_the_target(void) {
    canvas drawn = make_canvas(DXGI_FORMAT_R8G8B8A8_UNORM);
    ID3D11DeviceContext_OMSetRenderTargets(context, 1, &drawn.view, NULL);
    const D3D11_VIEWPORT part = {2, 6, 8, 8, 0, 1};
    ID3D11DeviceContext_RSSetViewports(context, 1, &part);
    CHECK(plinth_d3d11_render(renderer, quad, &view, NULL));
    CHECK(shows(drawn, 9, 6, PAINT) && shows(drawn, 2, 13, BACKGROUND));
    CHECK(shows(drawn, 10, 6, OLD) && shows(drawn, 9, 5, OLD));
    CHECK(shows(drawn, 1, 13, OLD) && shows(drawn, 2, 14, OLD));

    plinth_view clear = view;
    clear.background = PLINTH_BACKGROUND_TRANSPARENT;
    ID3D11DeviceContext_RSSetViewports(context, 0, NULL);
    CHECK(plinth_d3d11_render(renderer, quad, &clear, NULL));
    CHECK(shows(drawn, 15, 0, PAINT) && shows(drawn, 0, 15, OLD));
}

static void pixels_have_the_views_size_and_straight_alpha(void) {
    const uint8_t *pixels = plinth_d3d11_render_pixels(renderer, quad, &view, NULL);
    CHECK(pixels && is_near(pixels + 4 * (383 * 1024 + 512), PAINT));
    CHECK(is_near(pixels + 4 * (384 * 1024 + 512), BACKGROUND));

    /* With an odd size, the quad's left edge halves the middle column. */
    plinth_view odd = view;
    odd.width = odd.height = 5;
    odd.background = PLINTH_BACKGROUND_TRANSPARENT;
    pixels = plinth_d3d11_render_pixels(renderer, quad, &odd, NULL);
    CHECK(pixels && pixels[3] == 0 && is_near(pixels + 4 * 4, PAINT));
    CHECK(is_near(pixels + 4 * 2, 124, 188, 255, 128));
}

/* Each of these would spoil the picture, and must then still govern the caller's own draw. */
static void the_callers_state_neither_matters_nor_changes(void) {
    shade_with("v.color", "seen * float4(plinth_diffuse, 1)");
    const plinth_d3d11_layouts *own = upload(quad->scene, NULL);
    CHECK_OK(plinth_d3d11_draw(context, own));

    ID3D11RasterizerState *scissored;
    ID3D11BlendState *no_green;
    const D3D11_RASTERIZER_DESC raster = {D3D11_FILL_SOLID, D3D11_CULL_NONE, .ScissorEnable = TRUE};
    const D3D11_BLEND_DESC blend = {.RenderTarget[0].RenderTargetWriteMask =
                                        D3D11_COLOR_WRITE_ENABLE_ALL ^
                                        D3D11_COLOR_WRITE_ENABLE_GREEN};
    CHECK_OK(ID3D11Device_CreateRasterizerState(device, &raster, &scissored));
    CHECK_OK(ID3D11Device_CreateBlendState(device, &blend, &no_green));
    ID3D11DeviceContext_RSSetState(context, scissored);
    const D3D11_RECT corner = {0, 0, 2, 3};
    ID3D11DeviceContext_RSSetScissorRects(context, 1, &corner);
    ID3D11DeviceContext_OMSetBlendState(context, no_green, NULL, UINT32_MAX);

    CHECK(plinth_d3d11_render(renderer, quad, &view, NULL));
    CHECK_PIXEL(7, 0, 0.2F, 0.5F, 1, 1);
    CHECK(
        plinth_d3d11_render_pixels(renderer, NULL, &(plinth_view){.width = 4, .height = 4}, NULL));

    /* With the buffers, shaders and constants that plinth_d3d11_draw left bound. */
    clear_stage();
    ID3D11DeviceContext_DrawIndexedInstanced(context, 6, 1, 0, 0, 0);
    CHECK(count_touched() == 2 * 3);
    CHECK_PIXEL(1, 2, 0.2F, UNTOUCHED, 1, 1);
    ID3D11ShaderResourceView *map;
    ID3D11SamplerState *sampler;
    ID3D11Buffer *constants;
    ID3D11DeviceContext_PSGetShaderResources(context, 12, 1, &map);
    ID3D11DeviceContext_PSGetSamplers(context, 12, 1, &sampler);
    ID3D11DeviceContext_VSGetConstantBuffers(context, 0, 1, &constants);
    CHECK(map == own->model->materials[0]->textures[12]->view && !sampler && !constants);
    discard(own);
}

/* SV_VertexID leaves out where a draw's vertices start, and the shader finds its deltas by it. The
 * second part, the lower triangle, has its right corner moved from x = 0 to 1. */
static void a_later_part_morphs_with_every_kind_of_index(void) {
    for (int i = 0; i < INDEX_OPTION_COUNT; i++) {
        const plinth_options options = index_options(i);
        const plinth_scene *scene = load_posed_model(MORPHED_SURFACE, &options);
        plinth_render_model *model = plinth_d3d11_renderer_upload(renderer, scene, NULL);
        plinth_pose *pose = plinth_pose_create(scene);
        plinth_pose_set_morph_weight(pose, scene->nodes[0], 1, 1);
        plinth_pose_update(pose);
        const plinth_view front = {.pose = pose,
                                   .eye = {0, 0, 5},
                                   .has_eye = true,
                                   .has_target = true,
                                   .orthographic_height = 2,
                                   .width = SIDE,
                                   .height = SIDE,
                                   .shading = PLINTH_SHADING_UV,
                                   .background = PLINTH_BACKGROUND_TRANSPARENT};
        const uint8_t *pixels = plinth_d3d11_render_pixels(renderer, model, &front, NULL);
        CHECK(pixels && pixels[4 * (15 * SIDE + 11) + 3] == 255 &&
              pixels[4 * 15 * SIDE + 3] == 255);
        plinth_d3d11_render_model_free(model);
        plinth_pose_free(pose);
        plinth_scene_free(scene);
    }
}

static void it_places_the_camera(void) {
    plinth_view placed = {.has_orbit = true, .azimuth = 90, .width = 4, .height = 4};
    CHECK(plinth_d3d11_place_camera(quad, &placed, NULL, NULL));
    CHECK(placed.has_eye && placed.eye[0] > 1 && fabsf(placed.eye[2]) < 0.01F);
}

static void a_reduced_map_is_a_warning(void) {
    const uint32_t pixels[16] = {0};
    write_dds("a.dds", (dds_shape){.format = DXGI_FORMAT_R8G8B8A8_UNORM, 4, 4}, pixels,
              sizeof pixels);
    const plinth_scene *scene = load_obj(QUAD_OBJ, "map_Kd a.dds", NULL);
    plinth_d3d11_renderer *modest = plinth_d3d11_renderer_create(
        device, &(plinth_d3d11_renderer_options){.max_texture_size = 2}, NULL);
    const plinth_render_model *reduced = plinth_d3d11_renderer_upload(modest, scene, NULL);
    const plinth_render_model *whole = plinth_d3d11_renderer_upload(renderer, scene, NULL);
    CHECK(reduced && reduced->warning_count == 1 && whole && whole->warning_count == 0);
    plinth_d3d11_renderer_free(modest);
}

int main(void) {
    open_stage();
    renderer = plinth_d3d11_renderer_create(device, NULL, NULL);
    quad = plinth_d3d11_renderer_upload(renderer, load_obj(QUAD_OBJ, "Kd 0.2 0.5 1", NULL), NULL);
    CHECK(quad);
    an_srgb_and_a_plain_target_get_the_same_bytes();
    a_float_target_gets_linear_colours();
    pixels_have_the_views_size_and_straight_alpha();
    the_callers_state_neither_matters_nor_changes();
    it_fills_the_viewport_or_with_none_the_target();
    a_later_part_morphs_with_every_kind_of_index();
    it_places_the_camera();
    a_reduced_map_is_a_warning();
    plinth_d3d11_renderer_free(renderer);
    return 0;
}
