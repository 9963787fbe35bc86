#include "painter.h"

#include "desktop.h"

#include <d3dcompiler.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* It follows plinth_d3d11_hlsl(). With no helper function, loop or `clip`, Wine compiles it too. */
static const char shaders[] =
    "cbuffer frame : register(b0) { float4x4 world_to_clip; float4 eye; float4 light; };\n"
    "struct surface {\n"
    "    float4 place : SV_Position; float4 color : COLOR; float4 tangent : TANGENT;\n"
    "    float3 position : TEXCOORD0; float3 normal : NORMAL; float2 uv : TEXCOORD1;\n"
    "};\n"
    "surface place(plinth_vertex v) {\n"
    "    float4 world = mul(plinth_mesh_to_world, float4(v.position, 1));\n"
    "    float3 along_u = mul(plinth_mesh_to_world, float4(v.tangent.xyz, 0)).xyz;\n"
    "    surface s;\n"
    "    s.place = mul(world_to_clip, world);\n"
    "    s.color = v.color;\n"
    "    s.tangent = float4(normalize(along_u), v.tangent.w);\n"
    "    s.position = world.xyz;\n"
    "    s.normal = normalize(mul(plinth_normal_to_world, v.normal));\n"
    "    s.uv = mul(plinth_uv_transform, float3(v.uv, 1)).xy;\n"
    "    return s;\n"
    "}\n"
    "float4 shade(surface s) : SV_Target {\n"
    "    float3 to_eye = normalize(eye.xyz - s.position);\n"
    "    float3 to_light = light.xyz - s.position;\n"
    "    float strength = 5.0 / (1.0 + dot(to_light, to_light));\n"
    "    to_light = normalize(to_light);\n"
    "\n"
    "    float2 tilt = plinth_normal_map.Sample(plinth_normal_sampler, s.uv).xy * 2.0 - 1.0;\n"
    "    float rise = pow(max(1.0 - dot(tilt, tilt), 0.0001), 0.5); // BC5 maps store no z\n"
    "    float3 top = cross(s.normal, s.tangent.xyz) * s.tangent.w;\n"
    "    float3 normal = normalize(s.tangent.xyz * tilt.x + top * tilt.y + s.normal * rise);\n"
    "    if (dot(normalize(s.normal), to_eye) < -0.1) { normal = -normal; } // seen from behind\n"
    "\n"
    "    float lit = strength * saturate(dot(normal, to_light));\n"
    "    float facing = max(dot(normal, normalize(to_light + to_eye)), 0.0001);\n"
    "    float3 gloss = plinth_specular_map.Sample(plinth_specular_sampler, s.uv).xyz;\n"
    "    gloss = gloss * saturate(plinth_shininess / 50.0); // a broad highlight is a faint one\n"
    "    float4 paint = plinth_diffuse_map.Sample(plinth_diffuse_sampler, s.uv) * "
    "saturate(s.color);\n"
    "    float3 color = plinth_diffuse * paint.xyz * (0.15 + lit) +\n"
    "                   plinth_specular * gloss * lit * pow(facing, max(plinth_shininess, 1.0));\n"
    "    float alpha = plinth_opacity * paint.w;\n"
    "    if (plinth_alpha_cutoff > 0.0) { alpha = saturate((alpha - plinth_alpha_cutoff) * 1e4); "
    "}\n"
    "    return float4(color, alpha);\n"
    "}\n";

static ID3DBlob *compile(const char *entry, const char *profile) {
    size_t size = strlen(plinth_d3d11_hlsl()) + sizeof shaders;
    char *source = malloc(size);
    ID3DBlob *code = NULL, *messages = NULL;
    HRESULT result = E_OUTOFMEMORY;
    if (source) {
        snprintf(source, size, "%s%s", plinth_d3d11_hlsl(), shaders);
        result =
            D3DCompile(source, size - 1, NULL, NULL, NULL, entry, profile, 0, 0, &code, &messages);
    }
    if (!succeeded(result, "compile a shader") && messages) {
        complain(ID3D10Blob_GetBufferPointer(messages));
    }
    release(messages);
    free(source);
    return code;
}

static bool create_vertex_stage(painter *painter, ID3D11Device *device) {
    ID3DBlob *code = compile("place", "vs_4_0");
    if (!code) {
        return false;
    }
    const void *bytes = ID3D10Blob_GetBufferPointer(code);
    size_t size = ID3D10Blob_GetBufferSize(code);
    plinth_error error;
    painter->layouts = plinth_d3d11_create_layouts(painter->model, bytes, size, &error);
    HRESULT result =
        ID3D11Device_CreateVertexShader(device, bytes, size, NULL, &painter->vertex_shader);
    release(code);
    return painter->layouts ? succeeded(result, "make the vertex shader") : complain(error.message);
}

static bool create_pixel_stage(painter *painter, ID3D11Device *device) {
    ID3DBlob *code = compile("shade", "ps_4_0");
    if (!code) {
        return false;
    }
    HRESULT result = ID3D11Device_CreatePixelShader(device, ID3D10Blob_GetBufferPointer(code),
                                                    ID3D10Blob_GetBufferSize(code), NULL,
                                                    &painter->pixel_shader);
    release(code);
    return succeeded(result, "make the pixel shader");
}

bool painter_create(painter *painter, ID3D11Device *device, const plinth_scene *scene) {
    plinth_error error;
    plinth_d3d11_options options = {.slot_count = PLINTH_SLOT_NORMAL + 1};
    *painter = (struct painter){.scene = scene,
                                .model = plinth_d3d11_upload(device, scene, &options, &error)};
    if (!painter->model) {
        return complain(error.message);
    }
    D3D11_BUFFER_DESC buffer = {.ByteWidth = sizeof(frame),
                                .BindFlags = D3D11_BIND_CONSTANT_BUFFER};
    /* Alpha decides how many of a pixel's samples are drawn, so nothing needs sorting. */
    D3D11_BLEND_DESC blend = {.AlphaToCoverageEnable = TRUE};
    blend.RenderTarget[0].RenderTargetWriteMask = D3D11_COLOR_WRITE_ENABLE_ALL;
    return create_vertex_stage(painter, device) && create_pixel_stage(painter, device) &&
           succeeded(ID3D11Device_CreateBuffer(device, &buffer, NULL, &painter->constants),
                     "make the constant buffer") &&
           succeeded(ID3D11Device_CreateBlendState(device, &blend, &painter->coverage),
                     "make the blend state");
}

void painter_release(painter *painter) {
    release(painter->coverage);
    release(painter->constants);
    release(painter->pixel_shader);
    release(painter->vertex_shader);
    plinth_d3d11_free_layouts(painter->layouts);
    plinth_d3d11_free(painter->model);
}

bool painter_draw(const painter *painter, ID3D11DeviceContext *context, const frame *frame) {
    ID3D11DeviceContext_UpdateSubresource(context, (ID3D11Resource *)painter->constants, 0, NULL,
                                          frame, 0, 0);
    ID3D11DeviceContext_VSSetConstantBuffers(context, 0, 1, &painter->constants);
    ID3D11DeviceContext_PSSetConstantBuffers(context, 0, 1, &painter->constants);
    ID3D11DeviceContext_VSSetShader(context, painter->vertex_shader, NULL, 0);
    ID3D11DeviceContext_PSSetShader(context, painter->pixel_shader, NULL, 0);
    bool ok = true;
    for (size_t i = 0; ok && i < painter->scene->draw_count; i++) {
        bool opaque = painter->scene->draws[i]->material->alpha_mode == PLINTH_ALPHA_OPAQUE;
        ID3D11DeviceContext_OMSetBlendState(context, opaque ? NULL : painter->coverage, NULL, ~0U);
        const plinth_d3d11_draw_options one = {.first_draw = i, .draw_count = 1};
        ok = succeeded(plinth_d3d11_draw_with(context, painter->layouts, &one), "draw the model");
    }
    return ok;
}
