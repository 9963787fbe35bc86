/* Slots, formats, mip levels, limits, and images that belong to no model. */
#include "fixtures.h"

#include <stdio.h>
#include <string.h>

#define RGBA8 DXGI_FORMAT_R8G8B8A8_UNORM
#define UV "float4(v.uv, 0, 0)"

/* Eight bytes of BC1 in one 5:6:5 colour. */
#define BC1_BLOCK(color) ((uint64_t)(color))
#define RED 0xF800
#define GREEN 0x07E0
#define BLUE 0x001F

static const uint32_t checks[4] = {0xFF000000, 0xFFFFFFFF, 0xFFFFFFFF, 0xFF000000};

/* Fills the stage with a material, and returns the record of its texture in a slot. */
static plinth_d3d11_texture draw_quad(const char *material, plinth_slot slot,
                                      const plinth_d3d11_options *options) {
    const plinth_scene *scene = load_obj(QUAD_OBJ, material, NULL);
    const plinth_d3d11_layouts *layouts = upload(scene, options);
    const plinth_d3d11_model *model = layouts->model;
    plinth_d3d11_texture record =
        *model->materials[scene->draws[0]->material->index]->textures[slot];
    plinth_scene_free(scene);
    CHECK_OK(plinth_d3d11_draw(context, layouts));
    plinth_d3d11_free_layouts(layouts);
    plinth_d3d11_free(model);
    return record;
}

static void gives_every_empty_slot_a_neutral_texture(void) {
    for (plinth_slot slot = 0; plinth_slot_name(slot); slot++) {
        char sample[64], declared[64];
        snprintf(sample, sizeof sample, "plinth_sample_%s(seen.xy)", plinth_slot_name(slot));
        snprintf(declared, sizeof declared, "plinth_%s_map : register(t%d)", plinth_slot_name(slot),
                 slot);
        CHECK(strstr(plinth_d3d11_hlsl(), declared));
        shade_with(UV, sample);
        CHECK(draw_quad("map_Kd missing.png", slot, NULL).content == PLINTH_D3D11_EMPTY);
        float alpha = slot == PLINTH_SLOT_DECAL ? 0.0F : 1.0F;
        float blue = slot == PLINTH_SLOT_DISPLACEMENT || slot == PLINTH_SLOT_REFLECTION ? 0 : alpha;
        float red =
            slot == PLINTH_SLOT_NORMAL || slot == PLINTH_SLOT_CLEARCOAT_NORMAL ? 0.5F : blue;
        CHECK_PIXEL(3, 3, red, slot == PLINTH_SLOT_ANISOTROPY ? 0.5F : red, blue, alpha);
    }
}

static void samples_colours_as_srgb(void) {
    write_dds("a.dds", (dds_shape){.format = RGBA8, 1, 1}, &(uint32_t){0xFFFF8080}, 4);
    shade_with(UV, "float4(plinth_sample_diffuse(seen.xy).x, plinth_sample_specular(seen.xy).z,"
                   "plinth_sample_normal(seen.xy).x, 1)");
    const char *material = "map_Kd a.dds\nmap_Ks a.dds\nnorm a.dds";
    CHECK(draw_quad(material, 0, NULL).color_space == PLINTH_COLOR_SPACE_SRGB);
    CHECK_PIXEL(3, 3, 0.216F, 1, 0.5F, 1);
    CHECK(draw_quad(material, 0, &(plinth_d3d11_options){.no_srgb = true}).color_space ==
          PLINTH_COLOR_SPACE_DATA);
    CHECK_PIXEL(3, 3, 0.5F, 1, 0.5F, 1);
}

static void makes_mip_levels_and_reduces(void) {
    write_dds("a.dds", (dds_shape){.format = RGBA8, 2, 2}, checks, sizeof checks);
    shade_with(UV, "plinth_sample_diffuse(seen.xy * 64 + 0.25)");
    CHECK(draw_quad("map_Kd a.dds", 0, NULL).level_count == 2);
    CHECK_PIXEL(3, 3, 0.5F, 0.5F, 0.5F, 1);
    shade_with(UV, "plinth_sample_diffuse(seen.xy)");
    draw_quad("map_Kd -clamp on a.dds", 0, &(plinth_d3d11_options){.anisotropy = 1});
    CHECK_PIXEL(0, 0, 0, 0, 0, 1);
    CHECK_PIXEL(7, 0, 1, 1, 1, 1);
    plinth_d3d11_texture reduced =
        draw_quad("map_Kd a.dds", 0, &(plinth_d3d11_options){.max_texture_size = 1});
    CHECK(reduced.content == PLINTH_D3D11_REDUCED && reduced.width == 1 && reduced.problem);
    CHECK_PIXEL(0, 0, 0.5F, 0.5F, 0.5F, 1);
}

static void takes_blocks_of_any_size(void) {
    /* Two by two blocks, and then a blue level. */
    const uint64_t blocks[] = {BC1_BLOCK(RED), BC1_BLOCK(GREEN), BC1_BLOCK(GREEN), BC1_BLOCK(RED),
                               BC1_BLOCK(BLUE)};
    const plinth_d3d11_options sharp = {.anisotropy = 1};
    for (uint32_t side = 5; side <= 8; side++) {
        write_dds("a.dds", (dds_shape){.format = DXGI_FORMAT_BC1_UNORM, side, 8, 2}, blocks,
                  sizeof blocks);
        char sample[96];
        snprintf(
            sample, sizeof sample,
            "plinth_sample_diffuse(seen.xy * float2(8.0 / %u, 1) * 0.5 + float2(2.25 / %u, 0))",
            side, side);
        shade_with(UV, sample);
        plinth_d3d11_texture texture = draw_quad("map_Kd a.dds", 0, &sharp);
        CHECK(texture.content == PLINTH_D3D11_WHOLE && texture.width == side &&
              texture.level_count == 2);
        /* The centres of the texels on both sides of the blocks' border. */
        CHECK_PIXEL(2, 3, 1, 0, 0, 1);
        CHECK_PIXEL(4, 3, 0, 1, 0, 1);
        shade_with(UV, "plinth_sample_diffuse(seen.xy * 64)");
        draw_quad("map_Kd a.dds", 0, &sharp);
        CHECK_PIXEL(3, 3, 0, 0, 1, 1);
    }
    shade_with(UV, "plinth_sample_diffuse(seen.xy)");
    CHECK(draw_quad("map_Kd a.dds", 0, &(plinth_d3d11_options){.max_texture_size = 4}).content ==
          PLINTH_D3D11_REDUCED);
    CHECK_PIXEL(3, 3, 0, 0, 1, 1);
    plinth_d3d11_texture too_large =
        draw_quad("map_Kd a.dds", 0, &(plinth_d3d11_options){.max_texture_size = 2});
    CHECK(too_large.content == PLINTH_D3D11_UNSUITABLE && strstr(too_large.problem, "size limit"));
    CHECK_PIXEL(3, 3, 1, 1, 1, 1);
}

static void reads_each_format(void) {
    static const struct {
        DXGI_FORMAT format;
        uint32_t side;
        uint64_t bytes[2];
        float is[4];
    } cases[] = {{DXGI_FORMAT_R16G16B16A16_FLOAT, 1, {0x3C00380040004400}, {4, 2, 0.5F, 1}},
                 {DXGI_FORMAT_R32G32B32A32_FLOAT,
                  1,
                  {0x4000000040800000, 0x3F8000003F000000},
                  {4, 2, 0.5F, 1}},
                 {DXGI_FORMAT_BC2_UNORM, 4, {0x3333333333333333, RED}, {1, 0, 0, 0.2F}},
                 {DXGI_FORMAT_BC3_UNORM, 4, {0x33, GREEN}, {0, 1, 0, 0.2F}},
                 {DXGI_FORMAT_BC4_UNORM, 4, {0x33}, {0.2F, 0.2F, 0.2F, 1}},
                 {DXGI_FORMAT_BC5_UNORM, 4, {0x66, 0x99}, {0.4F, 0.6F, 1, 1}},
                 {DXGI_FORMAT_BC5_SNORM, 4, {0xE7, 0x19}, {0.4F, 0.6F, 1, 1}},
                 /* Mode 6, with every bit set but those of green's endpoints. */
                 {DXGI_FORMAT_BC7_UNORM, 4, {0xFFFFFFF8001FFFC0, UINT64_MAX}, {1, 0, 1, 1}}};
    shade_with(UV, "plinth_sample_normal(seen.xy)");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        dds_shape shape = {.format = cases[i].format, cases[i].side, cases[i].side};
        write_dds("a.dds", shape, cases[i].bytes, sizeof cases[i].bytes);
        CHECK(draw_quad("norm a.dds", PLINTH_SLOT_NORMAL, NULL).content == PLINTH_D3D11_WHOLE);
        CHECK_PIXEL(3, 3, cases[i].is[0], cases[i].is[1], cases[i].is[2], cases[i].is[3]);
    }
}

static void stands_in_for_etc(void) {
    /* A KTX file of one ETC2 block. */
    const uint32_t words[19] = {0x58544BAB, 0xBB313120, 0x0A1A0A0D, 0x04030201, 0, 1,
                                0,          0x9274,     0x1907,     4,          4, 0,
                                0,          1,          1,          0,          8};
    FILE *file = fopen("a.ktx", "wb");
    CHECK(file && fwrite(words, sizeof words, 1, file) == 1 && fclose(file) == 0);
    shade_with(UV, "plinth_sample_diffuse(seen.xy)");
    plinth_d3d11_texture texture = draw_quad("map_Kd a.ktx", 0, NULL);
    CHECK(texture.content == PLINTH_D3D11_UNSUITABLE && texture.image_index == 0);
    CHECK(strstr(texture.problem, "device_formats"));
    CHECK_PIXEL(3, 3, 1, 1, 1, 1);

    plinth_error error;
    const plinth_image *image = plinth_load_image("a.ktx", NULL, NULL);
    CHECK(!plinth_d3d11_upload_image(device, image, NULL, &error) &&
          error.status == PLINTH_ERROR_LIMIT);
    plinth_image_free(image);

    const plinth_options options = {.device_formats = plinth_d3d11_device_formats(device)};
    CHECK(options.device_formats & PLINTH_FORMAT_BIT(PLINTH_PIXELS_BC3));
    image = plinth_load_image("a.ktx", &options, NULL);
    CHECK(image->format == PLINTH_PIXELS_RGBA8);
    plinth_image_free(image);
}

/* Each slice of the image has one level or two, and its own number in red. */
static void check_slices(dds_shape shape, D3D11_SRV_DIMENSION dimension) {
    uint32_t pixels[12 * 5], slices = shape.layer_count * (shape.is_cube ? 6 : 1);
    uint32_t slice_size = shape.level_count == 2 ? 5 : 4;
    for (uint32_t i = 0; i < slices * slice_size; i++) {
        pixels[i] = 0xFF000000 | i / slice_size;
    }
    write_dds("a.dds", shape, pixels, slices * slice_size * sizeof *pixels);
    const plinth_image *image = plinth_load_image("a.dds", NULL, NULL);
    const plinth_d3d11_texture *texture =
        plinth_d3d11_upload_image(device, image, &(plinth_d3d11_options){.no_srgb = true}, NULL);
    plinth_image_free(image);
    CHECK(texture && texture->level_count == 2);
    D3D11_SHADER_RESOURCE_VIEW_DESC view;
    ID3D11ShaderResourceView_GetDesc(texture->view, &view);
    CHECK(view.ViewDimension == dimension);
    ID3D11Texture2D *one =
        make_texture((D3D11_TEXTURE2D_DESC){.Width = 1, .Height = 1, .Format = RGBA8});
    for (uint32_t slice = 0, pixel; slice < slices; slice++) {
        ID3D11DeviceContext_CopySubresourceRegion(context, (ID3D11Resource *)one, 0, 0, 0, 0,
                                                  (ID3D11Resource *)texture->resource,
                                                  2 * slice + 1, NULL);
        read_back(one, sizeof pixel, &pixel);
        if (pixel != (0xFF000000 | slice)) {
            fprintf(stderr, "slice %u of %u, from %u levels, is %08x\n", slice, slices,
                    shape.level_count, pixel);
            fail_at(__FILE__, __LINE__, "a slice's second level");
        }
    }
    plinth_d3d11_free_texture(texture);
}

static void uploads_cubes_and_arrays(void) {
    for (uint32_t levels = 1; levels <= 2; levels++) {
        check_slices((dds_shape){RGBA8, 2, 2, levels, 1, false}, D3D11_SRV_DIMENSION_TEXTURE2D);
        check_slices((dds_shape){RGBA8, 2, 2, levels, 3, false},
                     D3D11_SRV_DIMENSION_TEXTURE2DARRAY);
        check_slices((dds_shape){RGBA8, 2, 2, levels, 1, true}, D3D11_SRV_DIMENSION_TEXTURECUBE);
        check_slices((dds_shape){RGBA8, 2, 2, levels, 2, true},
                     D3D11_SRV_DIMENSION_TEXTURECUBEARRAY);
    }
}

int main(void) {
    open_stage();
    gives_every_empty_slot_a_neutral_texture();
    samples_colours_as_srgb();
    makes_mip_levels_and_reduces();
    takes_blocks_of_any_size();
    reads_each_format();
    stands_in_for_etc();
    uploads_cubes_and_arrays();
    return 0;
}
