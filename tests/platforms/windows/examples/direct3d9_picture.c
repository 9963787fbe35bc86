/* Draws a model unlit with the Direct3D 9 example's code, and writes its BGRA pixels to stdout.
 * usage: direct3d9_picture MODEL WIDTH HEIGHT EYE_X Y Z TARGET_X Y Z FOV_DEGREES 0xRRGGBB */
#include "desktop.h"
#include "model.h"

#include <fcntl.h>
#include <io.h>
#include <stdio.h>
#include <wchar.h>

static view parse_view(wchar_t **words) {
    view view = {.fov = wcstof(words[6], NULL) * 3.14159265F / 180,
                 .background = wcstoul(words[7], NULL, 16)};
    for (size_t i = 0; i < 3; i++) {
        float mirror = i == 2 ? -1 : 1;
        view.eye[i] = mirror * wcstof(words[i], NULL);
        view.target[i] = mirror * wcstof(words[3 + i], NULL);
    }
    return view;
}

static bool write_picture(IDirect3DDevice9 *device, UINT width, UINT height) {
    IDirect3DSurface9 *drawn = NULL, *resolved = NULL;
    D3DLOCKED_RECT pixels;
    bool ok = succeeded(IDirect3DDevice9_GetRenderTarget(device, 0, &drawn), "get the target") &&
              succeeded(IDirect3DDevice9_CreateRenderTarget(device, width, height, D3DFMT_A8R8G8B8,
                                                            D3DMULTISAMPLE_NONE, 0, TRUE, &resolved,
                                                            NULL),
                        "make a target") &&
              succeeded(IDirect3DDevice9_StretchRect(device, drawn, NULL, resolved, NULL, 0),
                        "resolve") &&
              succeeded(IDirect3DSurface9_LockRect(resolved, &pixels, NULL, D3DLOCK_READONLY),
                        "read the picture");
    _setmode(_fileno(stdout), _O_BINARY);
    for (size_t y = 0; ok && y < height; y++) {
        fwrite((char *)pixels.pBits + y * (size_t)pixels.Pitch, 4, width, stdout);
    }
    release(resolved);
    release(drawn);
    return ok;
}

int wmain(int argc, wchar_t **argv) {
    if (argc != 12) {
        return 2;
    }
    plinth_options options = model_options();
    const plinth_scene *scene = load_argument(2, argv, &options);
    UINT width = wcstoul(argv[2], NULL, 10), height = wcstoul(argv[3], NULL, 10);
    D3DPRESENT_PARAMETERS parameters = {.BackBufferWidth = width,
                                        .BackBufferHeight = height,
                                        .BackBufferFormat = D3DFMT_A8R8G8B8,
                                        .MultiSampleType = D3DMULTISAMPLE_4_SAMPLES,
                                        .SwapEffect = D3DSWAPEFFECT_DISCARD,
                                        .Windowed = TRUE,
                                        .EnableAutoDepthStencil = TRUE,
                                        .AutoDepthStencilFormat = D3DFMT_D24X8};
    IDirect3D9 *direct3d = Direct3DCreate9(D3D_SDK_VERSION);
    IDirect3DDevice9 *device = NULL;
    model model = {0};
    bool ok = scene && direct3d &&
              succeeded(IDirect3D9_CreateDevice(direct3d, 0, D3DDEVTYPE_HAL, GetDesktopWindow(),
                                                D3DCREATE_HARDWARE_VERTEXPROCESSING, &parameters,
                                                &device),
                        "make a device") &&
              model_upload(&model, device, scene) &&
              model_draw(&model, device, parse_view(argv + 4)) &&
              write_picture(device, width, height);
    model_release(&model);
    release(device);
    release(direct3d);
    plinth_scene_free(scene);
    return ok ? 0 : 1;
}
