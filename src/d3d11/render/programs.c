/* Loads the shader compiler, and compiles each of the planner's shaders once. */
#include "renderer.h"

#include <hlsl/shader_texts.h>

#define COMPILER "d3dcompiler_47.dll"
#define GET_A_COMPILER "put Microsoft's " COMPILER " beside the program"

const pl_gpu_texts pl_d3d11_texts = {.surface = {surface_vert, surface_frag},
                                     .screen = {screen_vert, screen_frag}};

bool pl_d3d11_load_compiler(plinth_d3d11_renderer *renderer) {
    /* Not from the working folder, which may be that of a downloaded model. */
    renderer->compiler = LoadLibraryExA(COMPILER, NULL, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
    if (renderer->compiler) {
        renderer->compile =
            (pD3DCompile)(void (*)(void))GetProcAddress(renderer->compiler, "D3DCompile");
    }
    return renderer->compile || pl_gpu_fail(renderer->load, PLINTH_ERROR_LIMIT,
                                            "there is no shader compiler; " GET_A_COMPILER);
}

/* The first error's line, since warnings may come before it. */
static void fail_to_compile(pl_load *load, ID3DBlob *messages) {
    const char *text = messages ? ID3D10Blob_GetBufferPointer(messages) : "no reason is given";
    const char *error = strstr(text, "error");
    text = error ? error : text;
    pl_gpu_fail(load, PLINTH_ERROR_LIMIT,
                "the shader compiler is too weak for the renderer, as Wine's is; " GET_A_COMPILER
                " (%.*s)",
                (int)strcspn(text, "\r\n"), text);
}

static ID3DBlob *compile(plinth_d3d11_renderer *renderer, uint32_t shader, uint32_t stage) {
    static const char *const profiles[] = {"vs_4_1", "ps_4_1"};
    const char *text = pl_gpu_write_shader(renderer->planner, shader, stage);
    if (!text) {
        return NULL;
    }
    ID3DBlob *code = NULL, *messages = NULL;
    HRESULT result = renderer->compile(text, strlen(text), "plinth", NULL, NULL, "main",
                                       profiles[stage], 0, 0, &code, &messages);
    if (result == E_OUTOFMEMORY) {
        pl_gpu_fail(renderer->load, PLINTH_ERROR_OUT_OF_MEMORY,
                    "the shader compiler ran out of memory");
    } else if (FAILED(result)) {
        fail_to_compile(renderer->load, messages);
    }
    pl_d3d11_let_go(messages);
    return SUCCEEDED(result) ? code : NULL;
}

static bool make_shaders(plinth_d3d11_renderer *renderer, pl_d3d11_program *program) {
    ID3DBlob *vertex = program->vertex_code = compile(renderer, program->shader, 0);
    ID3DBlob *pixel = vertex ? compile(renderer, program->shader, 1) : NULL;
    bool made =
        pixel &&
        PL_D3D11_CREATE(renderer, CreateVertexShader, &program->vertex,
                        ID3D10Blob_GetBufferPointer(vertex), ID3D10Blob_GetBufferSize(vertex),
                        NULL) &&
        PL_D3D11_CREATE(renderer, CreatePixelShader, &program->pixel,
                        ID3D10Blob_GetBufferPointer(pixel), ID3D10Blob_GetBufferSize(pixel), NULL);
    pl_d3d11_let_go(pixel);
    return made;
}

static void release_program(plinth_d3d11_renderer *renderer, pl_d3d11_program *program) {
    pl_d3d11_let_go(program->pixel);
    pl_d3d11_let_go(program->vertex);
    pl_d3d11_let_go(program->vertex_code);
    pl_release(renderer->load, program);
}

const pl_d3d11_program *pl_d3d11_program_for(plinth_d3d11_renderer *renderer, uint32_t shader) {
    for (const pl_d3d11_program *kept = renderer->programs; kept; kept = kept->earlier) {
        if (kept->shader == shader) {
            return kept;
        }
    }
    pl_d3d11_program *program = pl_allocate(renderer->load, 1, sizeof *program);
    if (!program) {
        return NULL;
    }
    *program = (pl_d3d11_program){.earlier = renderer->programs, .shader = shader};
    if (!make_shaders(renderer, program)) {
        release_program(renderer, program);
        return NULL;
    }
    renderer->programs = program;
    return program;
}

void pl_d3d11_release_programs(plinth_d3d11_renderer *renderer) {
    while (renderer->programs) {
        pl_d3d11_program *program = renderer->programs;
        renderer->programs = program->earlier;
        release_program(renderer, program);
    }
    /* Last, since its code is what releases the blobs. */
    if (renderer->compiler) {
        FreeLibrary(renderer->compiler);
    }
}
