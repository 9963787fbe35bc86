#include "desktop.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unknwn.h>
#include <windowsx.h>

bool complain(const char *message) {
    UINT code_page = GetConsoleOutputCP();
    SetConsoleOutputCP(CP_UTF8);
    fprintf(stderr, "%s\n", message);
    fflush(stderr);
    SetConsoleOutputCP(code_page);
    return false;
}

bool succeeded(HRESULT result, const char *action) {
    if (FAILED(result)) {
        fprintf(stderr, "can't %s: %s (0x%08lX)\n", action,
                result == E_OUTOFMEMORY ? "out of memory" : "the call failed",
                (unsigned long)result);
    }
    return SUCCEEDED(result);
}

void release(void *object) {
    if (object) {
        IUnknown_Release((IUnknown *)object);
    }
}

const plinth_scene *load_argument(int argc, wchar_t **argv, const plinth_options *options) {
    /* plinth takes UTF-8, which needs up to three bytes for each unit of the longest path. */
    static char path[3 * 32768];
    if (argc != 2 || !WideCharToMultiByte(CP_UTF8, 0, argv[1], -1, path, sizeof path, NULL, NULL)) {
        complain("usage: give one model file, such as samples\\plinth\\plinth.obj");
        return NULL;
    }
    plinth_error error;
    const plinth_scene *scene = plinth_load_file(path, options, &error);
    if (!scene) {
        complain(error.message);
    }
    for (size_t i = 0; scene && i < scene->warning_count; i++) {
        complain(scene->warnings[i]->message);
    }
    return scene;
}

static void move_pointer(window *window, LPARAM place, bool dragging) {
    POINT pointer = {GET_X_LPARAM(place), GET_Y_LPARAM(place)};
    if (dragging) {
        window->dragged.x += pointer.x - window->pointer.x;
        window->dragged.y += pointer.y - window->pointer.y;
    }
    window->pointer = pointer;
}

static LRESULT CALLBACK handle_message(HWND handle, UINT message, WPARAM w, LPARAM l) {
    window *window = GetPropW(handle, L"state");
    switch (window ? message : WM_NULL) {
    case WM_CLOSE: window->closed = true; return 0;
    case WM_SIZE:
        if (LOWORD(l) && HIWORD(l)) {
            window->width = LOWORD(l);
            window->height = HIWORD(l);
            window->resized = true;
        }
        break;
    case WM_KEYDOWN:
        window->held[LOBYTE(w)] = window->pressed[LOBYTE(w)] = true;
        window->closed = window->closed || w == VK_ESCAPE;
        break;
    case WM_KEYUP:
    case WM_SYSKEYUP: window->held[LOBYTE(w)] = false; break;
    case WM_KILLFOCUS: memset(window->held, 0, sizeof window->held); break;
    case WM_LBUTTONDOWN:
        move_pointer(window, l, false);
        SetCapture(handle);
        break;
    case WM_LBUTTONUP:
        move_pointer(window, l, GetCapture() == handle);
        ReleaseCapture();
        break;
    case WM_MOUSEMOVE: move_pointer(window, l, GetCapture() == handle); break;
    default: break;
    }
    return DefWindowProcW(handle, message, w, l);
}

bool window_open(window *window, const wchar_t *title) {
    WNDCLASSW kind = {.lpfnWndProc = handle_message,
                      .hInstance = GetModuleHandleW(NULL),
                      .hCursor = LoadCursor(NULL, IDC_ARROW),
                      .lpszClassName = L"plinth"};
    RegisterClassW(&kind);
    window->handle =
        CreateWindowW(kind.lpszClassName, title, WS_OVERLAPPEDWINDOW, CW_USEDEFAULT, CW_USEDEFAULT,
                      CW_USEDEFAULT, CW_USEDEFAULT, NULL, NULL, kind.hInstance, NULL);
    if (!window->handle || !SetPropW(window->handle, L"state", window)) {
        return complain("can't open a window");
    }
    window->width = window->height = 1;
    ShowWindow(window->handle, SW_SHOWNORMAL);
    return true;
}

void window_close(window *window) {
    if (window->handle) {
        RemovePropW(window->handle, L"state");
        DestroyWindow(window->handle);
    }
}

bool window_poll(window *window) {
    window->dragged = (POINT){0, 0};
    memcpy(window->pressed, window->held, sizeof window->held);
    if (IsIconic(window->handle)) {
        WaitMessage();
    }
    for (MSG message; PeekMessageW(&message, NULL, 0, 0, PM_REMOVE);) {
        DispatchMessageW(&message);
    }
    return !window->closed;
}
