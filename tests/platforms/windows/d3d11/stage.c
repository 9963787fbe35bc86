#include "stage.h"

#include <d3dcompiler.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SIDE 8

ID3D11Device *device;
ID3D11DeviceContext *context;
ID3DBlob *vertex_code;
static ID3D11Texture2D *target;
static ID3D11RenderTargetView *target_view;

void fail_at(const char *file, int line, const char *what) {
    fprintf(stderr, "%s:%d: failed: %s\n", file, line, what);
    exit(1);
}

ID3D11Texture2D *make_texture(D3D11_TEXTURE2D_DESC description) {
    ID3D11Texture2D *texture;
    description.MipLevels = description.ArraySize = 1;
    description.SampleDesc.Count = max(description.SampleDesc.Count, 1);
    CHECK_OK(ID3D11Device_CreateTexture2D(device, &description, NULL, &texture));
    return texture;
}

ID3D11Buffer *make_buffer(D3D11_BIND_FLAG use, const void *bytes, size_t size) {
    ID3D11Buffer *buffer;
    D3D11_BUFFER_DESC description = {.ByteWidth = (UINT)size, .BindFlags = (UINT)use};
    D3D11_SUBRESOURCE_DATA data = {.pSysMem = bytes};
    CHECK_OK(ID3D11Device_CreateBuffer(device, &description, &data, &buffer));
    return buffer;
}

void open_stage(void) {
    CHECK_OK(D3D11CreateDevice(NULL, D3D_DRIVER_TYPE_WARP, NULL, 0, NULL, 0, D3D11_SDK_VERSION,
                               &device, NULL, &context));
    target = make_texture((D3D11_TEXTURE2D_DESC){.Width = SIDE,
                                                 .Height = SIDE,
                                                 .Format = DXGI_FORMAT_R32G32B32A32_FLOAT,
                                                 .BindFlags = D3D11_BIND_RENDER_TARGET});
    CHECK_OK(
        ID3D11Device_CreateRenderTargetView(device, (ID3D11Resource *)target, NULL, &target_view));
    D3D11_VIEWPORT viewport = {0, 0, SIDE, SIDE, 0, 1};
    ID3D11DeviceContext_OMSetRenderTargets(context, 1, &target_view, NULL);
    ID3D11DeviceContext_RSSetViewports(context, 1, &viewport);
}

void read_back(ID3D11Texture2D *texture, size_t pixel_size, void *pixels) {
    D3D11_TEXTURE2D_DESC description;
    ID3D11Texture2D_GetDesc(texture, &description);
    description.Usage = D3D11_USAGE_STAGING;
    description.BindFlags = 0;
    description.CPUAccessFlags = D3D11_CPU_ACCESS_READ;
    ID3D11Resource *copy = (ID3D11Resource *)make_texture(description);
    ID3D11DeviceContext_CopyResource(context, copy, (ID3D11Resource *)texture);
    D3D11_MAPPED_SUBRESOURCE mapped;
    CHECK_OK(ID3D11DeviceContext_Map(context, copy, 0, D3D11_MAP_READ, 0, &mapped));
    size_t row_size = description.Width * pixel_size;
    for (size_t y = 0; y < description.Height; y++) {
        memcpy((char *)pixels + y * row_size, (char *)mapped.pData + y * mapped.RowPitch, row_size);
    }
    ID3D11DeviceContext_Unmap(context, copy, 0);
    ID3D11Resource_Release(copy);
}

static ID3DBlob *compile(const char *source, const char *entry, const char *profile) {
    static char text[65536];
    int size = snprintf(text, sizeof text, "%s%s", plinth_d3d11_hlsl(), source);
    CHECK(size < (int)sizeof text);
    ID3DBlob *code = NULL, *messages = NULL;
    if (FAILED(D3DCompile(text, (size_t)size, entry, NULL, NULL, entry, profile, 0, 0, &code,
                          &messages))) {
        fail_at(__FILE__, __LINE__, messages ? ID3D10Blob_GetBufferPointer(messages) : source);
    }
    return code;
}

void use_shaders(const char *source) {
    vertex_code = compile(source, "vertex_main", "vs_4_0");
    ID3DBlob *pixel_code = compile(source, "pixel_main", "ps_4_0");
    ID3D11VertexShader *vertex_shader;
    ID3D11PixelShader *pixel_shader;
    CHECK_OK(ID3D11Device_CreateVertexShader(device, ID3D10Blob_GetBufferPointer(vertex_code),
                                             ID3D10Blob_GetBufferSize(vertex_code), NULL,
                                             &vertex_shader));
    CHECK_OK(ID3D11Device_CreatePixelShader(device, ID3D10Blob_GetBufferPointer(pixel_code),
                                            ID3D10Blob_GetBufferSize(pixel_code), NULL,
                                            &pixel_shader));
    ID3D11DeviceContext_VSSetShader(context, vertex_shader, NULL, 0);
    ID3D11DeviceContext_PSSetShader(context, pixel_shader, NULL, 0);
}

void shade_with(const char *vertex_value, const char *pixel_value) {
    char source[2048];
    snprintf(source, sizeof source,
             "void vertex_main(plinth_vertex v, out float4 seen : TEXCOORD0,\n"
             "                 out float4 clip : SV_Position) {\n"
             "    PLINTH_POSE_VERTEX(v);\n"
             "    float4 placed = mul(plinth_mesh_to_world, float4(v.position, 1));\n"
             "    float4 copied = PLINTH_INSTANCE(v, placed);\n"
             "    clip = float4(copied.xy, 0.5, 1);\n"
             "    seen = %s;\n"
             "}\n"
             "float4 pixel_main(float4 seen : TEXCOORD0) : SV_Target { return %s; }\n",
             vertex_value, pixel_value);
    use_shaders(source);
    clear_stage();
}

const plinth_d3d11_layouts *upload(const plinth_scene *scene, const plinth_d3d11_options *options) {
    plinth_error error;
    const plinth_d3d11_model *model = plinth_d3d11_upload(device, scene, options, &error);
    const plinth_d3d11_layouts *layouts =
        model ? plinth_d3d11_create_layouts(model, ID3D10Blob_GetBufferPointer(vertex_code),
                                            ID3D10Blob_GetBufferSize(vertex_code), &error)
              : NULL;
    if (!layouts) {
        fail_at(__FILE__, __LINE__, error.message);
    }
    return layouts;
}

void discard(const plinth_d3d11_layouts *layouts) {
    plinth_d3d11_unbind(context, layouts->model);
    plinth_d3d11_free(layouts->model);
    plinth_d3d11_free_layouts(layouts);
    clear_stage();
}

void clear_stage(void) {
    const float untouched[4] = {UNTOUCHED, UNTOUCHED, UNTOUCHED, UNTOUCHED};
    ID3D11DeviceContext_ClearRenderTargetView(context, target_view, untouched);
}

bool has_pixel(int x, int y, float red, float green, float blue, float alpha) {
    float pixels[SIDE][SIDE][4];
    read_back(target, sizeof pixels[0][0], pixels);
    const float *got = pixels[y][x], wanted[4] = {red, green, blue, alpha};
    for (size_t i = 0; i < 4; i++) {
        if (!(fabsf(got[i] - wanted[i]) <= 0.01F)) {
            fprintf(stderr, "pixel (%d, %d) is %g %g %g %g\n", x, y, got[0], got[1], got[2],
                    got[3]);
            return false;
        }
    }
    return true;
}

int count_touched(void) {
    float pixels[SIDE * SIDE][4] = {{0}};
    read_back(target, sizeof pixels[0], pixels);
    int count = 0;
    for (size_t i = 0; i < COUNT_OF(pixels); i++) {
        count += pixels[i][3] != UNTOUCHED;
    }
    return count;
}
