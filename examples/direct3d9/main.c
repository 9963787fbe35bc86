/* Turns a model in a window, with Direct3D 9. Escape closes it. */
#include "desktop.h"
#include "model.h"

#include <math.h>

/* With no size given, the back buffer takes the window's. */
static D3DPRESENT_PARAMETERS presentation(void) {
    return (D3DPRESENT_PARAMETERS){.Windowed = TRUE,
                                   .SwapEffect = D3DSWAPEFFECT_DISCARD,
                                   .EnableAutoDepthStencil = TRUE,
                                   .AutoDepthStencilFormat = D3DFMT_D24X8};
}

static bool create_device(HWND window, IDirect3DDevice9 **device) {
    IDirect3D9 *direct3d = Direct3DCreate9(D3D_SDK_VERSION);
    if (!direct3d) {
        complain("can't start Direct3D 9");
        return false;
    }
    D3DPRESENT_PARAMETERS parameters = presentation();
    HRESULT result =
        IDirect3D9_CreateDevice(direct3d, D3DADAPTER_DEFAULT, D3DDEVTYPE_HAL, window,
                                D3DCREATE_HARDWARE_VERTEXPROCESSING, &parameters, device);
    release(direct3d);
    return succeeded(result, "make a Direct3D 9 device");
}

/* Circles the unit cube that `fit` puts the model in, from the front, which is now toward -z. */
static view view_at(const window *window, float seconds) {
    float angle = seconds / 4;
    float distance = 2.6F * fmaxf(1, (float)window->height / (float)window->width);
    return (view){.eye = {distance * sinf(angle), distance / 3, -distance * cosf(angle)},
                  .fov = 0.65F,
                  .background = 0x283040,
                  .lit = true};
}

static bool show_frame(window *window, IDirect3DDevice9 *device, const model *model, view view) {
    HRESULT state = IDirect3DDevice9_TestCooperativeLevel(device);
    if (state == D3DERR_DEVICENOTRESET || (state == D3D_OK && window->resized)) {
        D3DPRESENT_PARAMETERS parameters = presentation();
        state = IDirect3DDevice9_Reset(device, &parameters);
        window->resized = false;
    }
    if (state == D3DERR_DEVICELOST) { /* as while the screen is locked */
        Sleep(100);
        return true;
    }
    if (!succeeded(state, "reset the device") || !model_draw(model, device, view)) {
        return false;
    }
    state = IDirect3DDevice9_Present(device, NULL, NULL, NULL, NULL);
    return state == D3DERR_DEVICELOST || succeeded(state, "show a frame");
}

int wmain(int argc, wchar_t **argv) {
    plinth_options options = model_options();
    options.fit = true;
    const plinth_scene *scene = load_argument(argc, argv, &options);

    window window = {0};
    IDirect3DDevice9 *device = NULL;
    model model = {0};
    bool ok = scene && window_open(&window, argv[1]) && create_device(window.handle, &device) &&
              model_upload(&model, device, scene);
    for (DWORD start = GetTickCount(); ok && window_poll(&window);) {
        float seconds = (float)(GetTickCount() - start) / 1000;
        ok = show_frame(&window, device, &model, view_at(&window, seconds));
    }

    model_release(&model);
    release(device);
    window_close(&window);
    plinth_scene_free(scene);
    return ok ? 0 : 1;
}
