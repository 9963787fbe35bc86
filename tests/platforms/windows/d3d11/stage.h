/* A device, and a small target whose pixels a test reads back. Any failure ends the program. */
#ifndef TESTS_D3D11_STAGE_H
#define TESTS_D3D11_STAGE_H

#define COBJMACROS
#include <d3d11.h>
#include <plinth/d3d11.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

_Noreturn void fail_at(const char *file, int line, const char *what);
#define CHECK(condition) ((condition) ? (void)0 : fail_at(__FILE__, __LINE__, #condition))
#define CHECK_OK(call) CHECK((call) == S_OK)

extern ID3D11Device *device;
extern ID3D11DeviceContext *context;

/* Makes the device, and a float target of 8 by 8 pixels that shows x and y from -1 to 1. */
void open_stage(void);

ID3D11Texture2D *make_texture(D3D11_TEXTURE2D_DESC description);
ID3D11Buffer *make_buffer(D3D11_BIND_FLAG use, const void *bytes, size_t size);

/* Copies a texture's rows, with no padding. */
void read_back(ID3D11Texture2D *texture, size_t pixel_size, void *pixels);

/* Compiles the library's HLSL and then `source`, and uses its vertex_main and pixel_main. */
void use_shaders(const char *source);

/* Uses shaders that pose and place a plinth_vertex `v`, and colour it with an expression of
 * `seen`, which the vertex shader sets to `vertex_value`. */
void shade_with(const char *vertex_value, const char *pixel_value);

/* Of the vertex shader in use. */
extern ID3DBlob *vertex_code;

/* Uploads a scene for the shaders in use. */
const plinth_d3d11_layouts *upload(const plinth_scene *scene, const plinth_d3d11_options *options);
void discard(const plinth_d3d11_layouts *layouts);

void clear_stage(void);

/* y counts from the top. These say what they found if it is not that. */
bool has_pixel(int x, int y, float red, float green, float blue, float alpha);
#define CHECK_PIXEL(...) CHECK(has_pixel(__VA_ARGS__))
#define CHECK_UNTOUCHED(x, y) CHECK_PIXEL(x, y, UNTOUCHED, UNTOUCHED, UNTOUCHED, UNTOUCHED)
#define UNTOUCHED (-9.0F)

int count_touched(void);

#endif
