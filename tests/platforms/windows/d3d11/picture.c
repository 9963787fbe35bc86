/* Draws a model as `plinth render` would, and writes its RGBA bytes.
 * usage: d3d11_picture MODEL HLSL OUTPUT WIDTH HEIGHT BACKGROUND(3) CAMERA(20) */
#include "stage.h"

#include <stdio.h>
#include <stdlib.h>

static const char *read_text(const char *path) {
    static char text[8192];
    FILE *file = fopen(path, "rb");
    CHECK(file && fread(text, 1, sizeof text, file) < sizeof text && fclose(file) == 0);
    return text;
}

static ID3D11Texture2D *use_multisampled_target(D3D11_TEXTURE2D_DESC description,
                                                const float background[4]) {
    description.SampleDesc.Count = 4;
    ID3D11Texture2D *colors = make_texture(description);
    description.Format = DXGI_FORMAT_D32_FLOAT;
    description.BindFlags = D3D11_BIND_DEPTH_STENCIL;
    ID3D11Texture2D *depths = make_texture(description);
    ID3D11RenderTargetView *color_view;
    ID3D11DepthStencilView *depth_view;
    CHECK_OK(
        ID3D11Device_CreateRenderTargetView(device, (ID3D11Resource *)colors, NULL, &color_view));
    CHECK_OK(
        ID3D11Device_CreateDepthStencilView(device, (ID3D11Resource *)depths, NULL, &depth_view));
    D3D11_VIEWPORT viewport = {0, 0, (float)description.Width, (float)description.Height, 0, 1};
    ID3D11DeviceContext_RSSetViewports(context, 1, &viewport);
    ID3D11DeviceContext_OMSetRenderTargets(context, 1, &color_view, depth_view);
    ID3D11DeviceContext_ClearRenderTargetView(context, color_view, background);
    ID3D11DeviceContext_ClearDepthStencilView(context, depth_view, D3D11_CLEAR_DEPTH, 1, 0);
    return colors;
}

static void write_resolved(ID3D11Texture2D *samples, D3D11_TEXTURE2D_DESC description,
                           const char *path) {
    ID3D11Texture2D *resolved = make_texture(description);
    ID3D11DeviceContext_ResolveSubresource(context, (ID3D11Resource *)resolved, 0,
                                           (ID3D11Resource *)samples, 0, description.Format);
    size_t size = (size_t)description.Width * description.Height * 4;
    void *pixels = malloc(size);
    FILE *file = fopen(path, "wb");
    CHECK(pixels && file);
    read_back(resolved, 4, pixels);
    CHECK(fwrite(pixels, size, 1, file) == 1 && fclose(file) == 0);
    free(pixels);
}

int main(int count, char **arguments) {
    float numbers[25];
    CHECK(count == 4 + COUNT_OF(numbers));
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        numbers[i] = strtof(arguments[4 + i], NULL);
    }
    open_stage();
    use_shaders(read_text(arguments[2]));
    ID3D11Buffer *camera = make_buffer(D3D11_BIND_CONSTANT_BUFFER, numbers + 5, 20 * sizeof(float));
    ID3D11DeviceContext_VSSetConstantBuffers(context, 0, 1, &camera);
    D3D11_TEXTURE2D_DESC description = {.Width = (UINT)numbers[0],
                                        .Height = (UINT)numbers[1],
                                        .Format = DXGI_FORMAT_R8G8B8A8_UNORM_SRGB,
                                        .BindFlags = D3D11_BIND_RENDER_TARGET};
    ID3D11Texture2D *samples =
        use_multisampled_target(description, (float[]){numbers[2], numbers[3], numbers[4], 1});

    /* The reference comes from llvmpipe, on which the renderer uses no anisotropy. */
    const plinth_d3d11_layouts *layouts = upload(plinth_load_file(arguments[1], NULL, NULL),
                                                 &(plinth_d3d11_options){.anisotropy = 1});
    CHECK_OK(plinth_d3d11_draw(context, layouts));
    write_resolved(samples, description, arguments[3]);
    return 0;
}
