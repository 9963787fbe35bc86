/* What a shader samples from each kind of image. */
#include "gl/stage.h"

#include <math.h>
#include <string.h>

#define SRGB PLINTH_COLOR_SPACE_SRGB
#define DATA PLINTH_COLOR_SPACE_DATA
#define DIFFUSE "texture(plinth_diffuse_map, uv)"

/* Red and green above, blue and white below. */
static const uint8_t four_colors[] = {255, 0, 0,   255, 0,   255, 0,   255,
                                      0,   0, 255, 255, 255, 255, 255, 255};
static const uint8_t grey[] = {128, 128, 128, 128};
#define GREY_STORED (128 / 255.0F)
#define GREY_LINEAR 0.2159F

/* BC1 blocks of one 565 colour. */
static const uint8_t bc1_red[8] = {0x00, 0xF8}, bc1_green[8] = {0xE0, 0x07};

static plinth_texture *square_with(test_square *square, test_image *image,
                                   plinth_color_space color_space) {
    square_init(square);
    image->image.index = SIZE_MAX;
    return square_add_texture(square, PLINTH_SLOT_DIFFUSE, image, color_space);
}

static plinth_gl_texture record_on(const plinth_scene *scene, const plinth_gl_options *options,
                                   plinth_slot unit) {
    const plinth_gl_model *model = upload(scene, options);
    plinth_gl_texture record = *model->materials[0]->textures[unit];
    plinth_gl_free(model);
    return record;
}

static void the_top_row_lands_at_the_top(void **state) {
    (void)state;
    test_square square;
    test_image image;
    image_init_rgba(&image, 2, 2, four_colors);
    plinth_texture *texture = square_with(&square, &image, SRGB);
    texture->wrap_u = texture->wrap_v = PLINTH_WRAP_CLAMP;
    show(&square.scene, NULL, DIFFUSE);
    assert_pixel(0, 0, 1, 0, 0);
    assert_pixel(7, 0, 0, 1, 0);
    assert_pixel(0, 7, 0, 0, 1);
}

static void a_texel_for_each_pixel_stays_sharp(void **state) {
    (void)state;
    static const uint8_t stripes[STAGE_SIZE][4] = {[1] = {255}, [3] = {255}};
    test_square square;
    test_image image;
    image_init_rgba(&image, STAGE_SIZE, 1, stripes[0]);
    square_with(&square, &image, DATA);
    show(&square.scene, NULL, DIFFUSE);
    assert_pixel(2, 4, 0);
    assert_pixel(3, 4, 1);
}

static void wraps_follow_the_texture(void **state) {
    (void)state;
    test_square square;
    test_image image;
    image_init_rgba(&image, 2, 2, four_colors);
    plinth_texture *texture = square_with(&square, &image, SRGB);
    texture->uv_transform[6] = 1.75F; /* repeated, column 1; mirrored, column 0 */
    texture->uv_transform[7] = 1.25F; /* repeated, row 0; clamped, row 1 */
    const char *sample = "texture(plinth_diffuse_map, plinth_uv_transform[2].xy)";
    show(&square.scene, NULL, sample);
    assert_pixel(0, 0, 0, 1, 0);
    texture->wrap_u = PLINTH_WRAP_MIRROR;
    texture->wrap_v = PLINTH_WRAP_CLAMP;
    show(&square.scene, NULL, sample);
    assert_pixel(0, 0, 0, 0, 1);
}

static void empty_slots_and_missing_images_are_neutral(void **state) {
    (void)state;
    test_square square;
    test_image missing = {0};
    square_with(&square, &missing, SRGB);
    assert_int_equal(record_on(&square.scene, NULL, 0).content, PLINTH_GL_EMPTY);
    show(&square.scene, NULL, DIFFUSE " * texture(plinth_specular_map, uv)");
    assert_pixel(0, 0, 1, 1, 1, 1);
    show(&square.scene, NULL, "texture(plinth_normal_map, uv)");
    assert_pixel(0, 0, 0.5F, 0.5F, 1, 1);
    show(&square.scene, NULL, "texture(plinth_displacement_map, uv)");
    assert_pixel(0, 0, 0, 0, 0, 1);
    show(&square.scene, NULL, "texture(plinth_decal_map, uv)");
    assert_pixel(0, 0, 0, 0, 0, 0);
}

static void one_image_serves_as_colour_and_as_data(void **state) {
    (void)state;
    test_square square;
    test_image image;
    image_init_rgba(&image, 1, 1, grey);
    square_with(&square, &image, SRGB);
    square_add_texture(&square, PLINTH_SLOT_SPECULAR, &image, SRGB);
    square_add_texture(&square, PLINTH_SLOT_ROUGHNESS, &image, DATA);
    const char *both = "vec4(" DIFFUSE ".ra, texture(plinth_roughness_map, uv).ra)";
    for (int no_srgb = 0; no_srgb < 2; no_srgb++) {
        const plinth_gl_options options = {.no_srgb = no_srgb};
        const plinth_gl_model *model = upload(&square.scene, &options);
        const plinth_gl_texture *const *units = model->materials[0]->textures;
        assert_ptr_equal(units[PLINTH_SLOT_DIFFUSE], units[PLINTH_SLOT_SPECULAR]);
        assert_int_equal(units[PLINTH_SLOT_DIFFUSE] == units[PLINTH_SLOT_ROUGHNESS], no_srgb);
        shade_with(both);
        plinth_gl_draw(model);
        assert_pixel(0, 0, no_srgb ? GREY_STORED : GREY_LINEAR, GREY_STORED, GREY_STORED);
        plinth_gl_free(model);
    }
}

static void only_a_normal_map_moves_from_bump_to_normal(void **state) {
    (void)state;
    test_square square;
    test_image image;
    image_init_rgba(&image, 1, 1, (const uint8_t[]){204, 128, 230, 255});
    square_init(&square);
    square_add_texture(&square, PLINTH_SLOT_BUMP, &image, DATA);
    const plinth_gl_options three_units = {.unit_count = 3};
    for (int is_normals = 0; is_normals < 2; is_normals++) {
        image.image.relief = is_normals ? PLINTH_RELIEF_NORMALS : PLINTH_RELIEF_HEIGHTS;
        const plinth_gl_model *model = upload(&square.scene, &three_units);
        assert_int_equal(model->materials[0]->unit_count, 3);
        assert_int_equal(model->materials[0]->normal_from_bump, is_normals);
        shade_with("texture(plinth_normal_map, uv)");
        plinth_gl_draw(model);
        assert_pixel(0, 0, is_normals ? 0.8F : 0.5F);
        plinth_gl_free(model);
    }
}

static void mipmaps_are_made_or_kept(void **state) {
    (void)state;
    test_square square;
    test_image image;
    const char *smallest = "textureLod(plinth_diffuse_map, uv, 9.0)";
    image_init_rgba(&image, 2, 2, four_colors);
    square_with(&square, &image, DATA);
    show(&square.scene, NULL, smallest);
    assert_pixel(0, 0, 0.5F, 0.5F, 0.5F);
    assert_int_equal(record_on(&square.scene, NULL, 0).level_count, 2);

    /* A chain that stops short of 1x1 must still be complete. */
    image_init_block(&image, PLINTH_PIXELS_BC1, 4, 4, bc1_red, 8);
    image.levels[1].pixels = bc1_green;
    image.image.level_count = 2;
    square_with(&square, &image, DATA);
    show(&square.scene, NULL, smallest);
    assert_pixel(0, 0, 0, 1, 0);
}

typedef struct block_case {
    plinth_pixel_format format;
    uint32_t size;
    uint8_t block[16];
    bool has_srgb;
    float rgba[4];
} block_case;

#define ASTC_SOLID 0xFC, 0xFD, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF

/* Blocks of one colour, worked out from each format's bit layout. */
static const block_case block_cases[] = {
    {PLINTH_PIXELS_RGBA8, 4, {128, 0, 0, 102}, true, {0.502F, 0, 0, 0.4F}},
    {PLINTH_PIXELS_RGBA16F, 8, {0, 0x40, 0, 0x38, 0, 0, 0, 0x3C}, false, {2, 0.5F, 0, 1}},
    {PLINTH_PIXELS_RGBA32F, 16, {[3] = 0x40, [7] = 0x3F}, false, {2, 0.5F, 0, 0}},
    {PLINTH_PIXELS_BC1, 8, {0x00, 0x80}, true, {0.518F, 0, 0, 1}},
    {PLINTH_PIXELS_BC2, 16, {0x33, [9] = 0x80}, true, {0.518F, 0, 0, 0.2F}},
    {PLINTH_PIXELS_BC3, 16, {102, [9] = 0x80}, true, {0.518F, 0, 0, 0.4F}},
    {PLINTH_PIXELS_BC4, 8, {102}, false, {0.4F, 0.4F, 0.4F, 1}},
    {PLINTH_PIXELS_BC4_SIGNED, 8, {0xC0}, false, {-0.504F, -0.504F, -0.504F, 1}},
    {PLINTH_PIXELS_BC5, 16, {102, [8] = 51}, false, {0.4F, 0.2F, 0, 1}},
    {PLINTH_PIXELS_BC5_SIGNED, 16, {0xC0, [8] = 64}, false, {-0.504F, 0.504F, 0, 1}},
    /* Mode 11 with a first red of 512 in 10 bits if unsigned, and of 256 if signed. */
    {PLINTH_PIXELS_BC6H, 16, {0x03, 0x40}, false, {1.515F, 0, 0, 1}},
    {PLINTH_PIXELS_BC6H_SIGNED, 16, {0x03, 0x20}, false, {1.530F, 0, 0, 1}},
    /* Mode 6 with a first red of 64 in 7 bits. */
    {PLINTH_PIXELS_BC7, 16, {0x40, 0x20}, true, {0.502F, 0, 0, 0}},
    /* A base red of 16 in 5 bits, and the modifier +2. */
    {PLINTH_PIXELS_ETC2_RGB, 8, {0x80, 0, 0, 2}, true, {0.525F, 0.008F, 0.008F, 1}},
    {PLINTH_PIXELS_ETC2_RGB_A1, 8, {0x80}, true, {0.518F, 0, 0, 1}},
    {PLINTH_PIXELS_ETC2_RGBA,
     16,
     {105, 0x10, [8] = 0x80, [11] = 2},
     true,
     {0.525F, 0.008F, 0.008F, 0.4F}},
    {PLINTH_PIXELS_EAC_R11, 8, {102}, false, {0.4F, 0.4F, 0.4F, 1}},
    {PLINTH_PIXELS_EAC_RG11, 16, {102, [8] = 51}, false, {0.4F, 0.2F, 0, 1}},
    {PLINTH_PIXELS_ASTC, 16, {ASTC_SOLID, 0x80, 0x80, [14] = 0xFF, 0xFF}, true, {0.502F, 0, 0, 1}},
};

static void every_format_gives_its_colour(void **state) {
    (void)state;
    size_t format_count = 0;
    while (plinth_pixel_format_name((plinth_pixel_format)(format_count + 1))) {
        format_count++;
    }
    assert_int_equal(COUNT_OF(block_cases), format_count);

    shade_with("texelFetch(plinth_diffuse_map, ivec2(0), 0)");
    for (size_t i = 0; i < COUNT_OF(block_cases) * 2; i++) {
        const block_case *block = &block_cases[i / 2];
        bool as_color = i % 2;
        uint32_t side = block->format < PLINTH_PIXELS_BC1 ? 1 : 4;
        test_square square;
        test_image image;
        image_init_block(&image, block->format, side, side, block->block, block->size);
        square_with(&square, &image, as_color ? SRGB : DATA);
        const plinth_gl_model *model = upload(&square.scene, NULL);
        plinth_gl_draw(model);
        plinth_gl_free(model);

        const float *rgba = block->rgba;
        if (as_color && block->has_srgb) {
            assert_pixel(0, 0, powf((rgba[0] + 0.055F) / 1.055F, 2.4F), 0, 0, rgba[3]);
        } else {
            assert_pixel(0, 0, rgba[0], rgba[1], rgba[2], rgba[3]);
        }
    }
}

static void astc_block_size_picks_the_format(void **state) {
    (void)state;
    static const uint8_t block[16] = {ASTC_SOLID};
    static const uint32_t sizes[][3] = {{5, 4, GL_COMPRESSED_RGBA_ASTC_5x4_KHR},
                                        {8, 6, GL_COMPRESSED_RGBA_ASTC_8x6_KHR},
                                        {10, 5, GL_COMPRESSED_RGBA_ASTC_10x5_KHR},
                                        {12, 12, GL_COMPRESSED_RGBA_ASTC_12x12_KHR}};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        test_image image;
        image_init_block(&image, PLINTH_PIXELS_ASTC, sizes[i][0], sizes[i][1], block, 16);
        const plinth_gl_texture *texture = plinth_gl_upload_image(&image.image, NULL, NULL);
        GLint format;
        glBindTexture(GL_TEXTURE_2D, texture->name);
        glGetTexLevelParameteriv(GL_TEXTURE_2D, 0, GL_TEXTURE_INTERNAL_FORMAT, &format);
        assert_int_equal(format, sizes[i][2]);
        plinth_gl_free_texture(texture);
    }
}

static void bc1_is_clear_only_if_its_image_has_alpha(void **state) {
    (void)state;
    test_square square;
    test_image image;
    image_init_block(&image, PLINTH_PIXELS_BC1, 4, 4, "\0\0\0\0\xFF\xFF\xFF\xFF", 8);
    square_with(&square, &image, SRGB);
    show(&square.scene, NULL, DIFFUSE);
    assert_pixel(0, 0, 0, 0, 0, 1);
    image.image.alpha = PLINTH_ALPHA_MASK;
    show(&square.scene, NULL, DIFFUSE);
    assert_pixel(0, 0, 0, 0, 0, 0);
}

static void an_image_over_the_limit_is_reduced(void **state) {
    (void)state;
    const plinth_gl_options options = {.max_texture_size = 2};
    test_square square;
    test_image image;
    /* Red and black are averaged in linear light, and the clear green counts for nothing. */
    static const uint8_t row[6][4] = {{255, 0, 0, 255}, {0, 0, 0, 255}, {0, 255, 0, 0},
                                      {0, 0, 0, 0},     {0, 0, 0, 0},   {0, 0, 0, 0}};
    image_init_rgba(&image, 6, 1, row[0]);
    square_with(&square, &image, SRGB);
    plinth_gl_texture record = record_on(&square.scene, &options, 0);
    assert_int_equal(record.content, PLINTH_GL_REDUCED);
    assert_int_equal(record.width, 1);
    show(&square.scene, &options, DIFFUSE);
    assert_pixel(0, 0, 0.5F, 0, 0, 1.0F / 3);

    image_init_block(&image, PLINTH_PIXELS_BC1, 4, 4, bc1_red, 8);
    image.levels[1].pixels = bc1_green;
    image.image.level_count = 2;
    square_with(&square, &image, SRGB);
    show(&square.scene, &options, DIFFUSE);
    assert_pixel(0, 0, 0, 1, 0);
}

static void an_unsuitable_image_is_neutral_and_says_why(void **state) {
    (void)state;
    const plinth_gl_options options = {.max_texture_size = 2};
    test_square square;
    test_image image;
    image_init_block(&image, PLINTH_PIXELS_BC1, 4, 4, bc1_red, 8);
    square_with(&square, &image, SRGB);
    square_add_texture(&square, PLINTH_SLOT_NORMAL, &image, DATA);
    plinth_gl_texture record = record_on(&square.scene, &options, PLINTH_SLOT_NORMAL);
    assert_int_equal(record.content, PLINTH_GL_UNSUITABLE);
    assert_int_equal(record.image_index, 0);
    assert_non_null(strstr(record.problem, "size limit"));
    show(&square.scene, &options, "vec4(" DIFFUSE ".rg, texture(plinth_normal_map, uv).rb)");
    assert_pixel(0, 0, 1, 1, 0.5F, 1);

    plinth_error error;
    image.image.format = PLINTH_PIXELS_ASTC;
    image.image.block_width = 7;
    assert_null(plinth_gl_upload_image(&image.image, NULL, &error));
    assert_non_null(strstr(error.cause, "pixel format"));
    assert_int_equal(count_objects(), 0);
}

static void sample_alone(const test_image *image, GLenum target, const char *expression) {
    test_square square;
    square_init(&square);
    const plinth_gl_texture *texture = plinth_gl_upload_image(&image->image, NULL, NULL);
    assert_int_equal(texture->target, target);
    glBindTexture(target, texture->name);
    const plinth_gl_model *model = upload(&square.scene, NULL);
    shade_with(expression);
    plinth_gl_draw(model);
    plinth_gl_free(model);
    plinth_gl_free_texture(texture);
}

static void faces_make_a_cube_and_layers_an_array(void **state) {
    (void)state;
    static const uint8_t pixels[6][4] = {[3] = {0, 255, 0, 255}};
    static const uint8_t blocks[6][8] = {[3] = {0xE0, 0x07}};
    test_image images[2];
    image_init_rgba(&images[0], 1, 1, pixels[0]);
    image_init_block(&images[1], PLINTH_PIXELS_BC1, 4, 4, blocks, 8);
    for (size_t i = 0; i < COUNT_OF(images); i++) {
        images[i].image.face_count = 6;
        sample_alone(&images[i], GL_TEXTURE_CUBE_MAP, "texture(cube, vec3(0, -1, 0))");
        assert_pixel(0, 0, 0, 1, 0);
        images[i].image.face_count = 1;
        images[i].image.layer_count = 6;
        sample_alone(&images[i], GL_TEXTURE_2D_ARRAY, "texture(layers, vec3(uv, 3))");
        assert_pixel(0, 0, 0, 1, 0);
    }
}

static void anisotropy_follows_the_option(void **state) {
    (void)state;
    test_square square;
    square_init(&square);
    static const float asked_and_given[][2] = {{1, 1}, {4, 4}, {1000, 16}};
    for (size_t i = 0; i < COUNT_OF(asked_and_given); i++) {
        const plinth_gl_model *model =
            upload(&square.scene, &(plinth_gl_options){.anisotropy = asked_and_given[i][0]});
        float given;
        glGetSamplerParameterfv(model->materials[0]->samplers[0], GL_TEXTURE_MAX_ANISOTROPY,
                                &given);
        assert_float_equal(given, asked_and_given[i][1], 0);
        plinth_gl_free(model);
    }
}

/* The driver is an independent decoder of what plinth transcodes. */
static void basis_looks_the_same_in_each_of_the_device_s_formats(void **state) {
    (void)state;
    uint64_t formats = plinth_gl_device_formats(NULL);
    assert_true(formats & PLINTH_FORMAT_BIT(PLINTH_PIXELS_BC5));
    assert_false(formats & PLINTH_FORMAT_BIT(PLINTH_PIXELS_BC7) &&
                 formats & PLINTH_FORMAT_BIT(PLINTH_PIXELS_ETC2_RGB));
    static const char *const paths[] = {MODELS_FOLDER "/blocks-etc1s.ktx2",
                                        MODELS_FOLDER "/blocks-uastc.ktx2"};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        const plinth_image *plain = plinth_load_image(paths[i], NULL, NULL);
        const uint8_t *wanted = plain->levels[0]->pixels;
        for (uint64_t left = formats; left != 0;) {
            const plinth_image *image =
                plinth_load_image(paths[i], &(plinth_options){.device_formats = left}, NULL);
            const plinth_gl_texture *texture = plinth_gl_upload_image(image, NULL, NULL);
            uint8_t got[24 * 16 * 4];
            glBindTexture(GL_TEXTURE_2D, texture->name);
            glGetTexImage(GL_TEXTURE_2D, 0, GL_RGBA, GL_UNSIGNED_BYTE, got);
            size_t distance = 0;
            for (size_t at = 0; at < sizeof got; at++) {
                distance +=
                    (size_t)(got[at] > wanted[at] ? got[at] - wanted[at] : wanted[at] - got[at]);
            }
            assert_in_range(distance, 0, 3 * sizeof got);
            left = image->block_width > 1 ? left ^ PLINTH_FORMAT_BIT(image->format) : 0;
            plinth_gl_free_texture(texture);
            plinth_image_free(image);
        }
        plinth_image_free(plain);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGE_TEST(the_top_row_lands_at_the_top),
        STAGE_TEST(a_texel_for_each_pixel_stays_sharp),
        STAGE_TEST(wraps_follow_the_texture),
        STAGE_TEST(empty_slots_and_missing_images_are_neutral),
        STAGE_TEST(one_image_serves_as_colour_and_as_data),
        STAGE_TEST(only_a_normal_map_moves_from_bump_to_normal),
        STAGE_TEST(mipmaps_are_made_or_kept),
        STAGE_TEST(every_format_gives_its_colour),
        STAGE_TEST(astc_block_size_picks_the_format),
        STAGE_TEST(bc1_is_clear_only_if_its_image_has_alpha),
        STAGE_TEST(an_image_over_the_limit_is_reduced),
        STAGE_TEST(an_unsuitable_image_is_neutral_and_says_why),
        STAGE_TEST(faces_make_a_cube_and_layers_an_array),
        STAGE_TEST(anisotropy_follows_the_option),
        STAGE_TEST(basis_looks_the_same_in_each_of_the_device_s_formats),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
