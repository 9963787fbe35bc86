/* What a program sees of a model in an archive. tests/cli/archives_test.py has the many ways in
 * which archives are written. */
#include "base/inflate.h"
#include "support/folder.h"
#include "support/scenes.h"
#include "support/zip_writer.h"

#include <stdlib.h>

static const char model[] = "mtllib m.mtl\nusemtl paint\nv 0 0 0\nv 1 0 0\nv 0 1 0\n"
                            "vt 0 0\nf 1/1 2/1 3/1\n";

/* One pixel, as a TGA file. */
static const uint8_t pixel[] = {0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 1, 0, 24, 0, 30, 20, 10};

static test_zip textured_zip(const char *image_name) {
    test_zip zip = {0};
    zip_add(&zip, "pack/m.obj", model);
    zip_add(&zip, "pack/m.mtl", "newmtl paint\nmap_Kd PAINT.tga\n");
    zip_add_bytes(&zip, image_name, pixel, sizeof pixel);
    zip_finish(&zip);
    return zip;
}

static const plinth_scene *load_zip(test_zip zip, const plinth_options *options) {
    plinth_error error;
    const plinth_scene *scene = plinth_load_memory(zip.bytes, zip.size, options, &error);
    free(zip.bytes);
    if (!scene) {
        fail_msg("%s", error.message);
    }
    assert_guarantees(scene);
    return scene;
}

static void images_are_embedded_whatever_is_read_of_them(void **state) {
    (void)state;
    for (plinth_images images = PLINTH_IMAGES_DECODE; images <= PLINTH_IMAGES_SKIP; images++) {
        const plinth_scene *scene =
            load_zip(textured_zip("pack/maps/paint.tga"), &(plinth_options){.images = images});
        const plinth_image *image = scene->images[0];
        assert_true(image->found);
        assert_null(image->file);
        assert_string_equal(image->path, "maps/paint.tga");
        assert_int_equal(image->embedded_size, sizeof pixel);
        assert_memory_equal(image->embedded, pixel, sizeof pixel);
        assert_int_equal(image->levels != NULL, images < PLINTH_IMAGES_HEADERS);
        assert_string_equal(scene->member, "pack/m.obj");
        assert_int_equal(scene->member_count, 1);
        assert_int_equal(scene->file_count, 0);
        plinth_scene_free(scene);
    }
}

static void the_archive_is_the_only_file(void **state) {
    test_zip zip = textured_zip("pack/paint.tga");
    const char *path = folder_write_bytes(*state, "a.zip", zip.bytes, zip.size);
    free(zip.bytes);
    const plinth_scene *scene =
        plinth_load_file(path, &(plinth_options){.list_named_files = true}, NULL);
    assert_non_null(scene);
    assert_true(scene->images[0]->found);
    assert_int_equal(scene->file_count, 1);
    assert_string_equal(scene->files[0], path);
    assert_int_equal(scene->named_file_count, 0);
    plinth_scene_free(scene);
}

static void the_fallback_texture_still_comes_from_outside(void **state) {
    const char *path = folder_write_bytes(*state, "fallback.tga", pixel, sizeof pixel);
    const plinth_scene *scene =
        load_zip(textured_zip("other.tga"), &(plinth_options){.fallback_texture = path});
    const plinth_image *image =
        plinth_find_texture(scene->materials[0], PLINTH_SLOT_DIFFUSE)->image;
    assert_string_equal(image->file, path);
    assert_non_null(image->levels);
    plinth_scene_free(scene);
}

static void archives_of_one_name_share_nothing_through_a_folder_cache(void **state) {
    (void)state;
    plinth_options options = {.folder_cache = plinth_folder_cache_create(NULL, NULL, NULL)};
    static const char *const names[] = {"pack/paint.tga", "pack/Paint.TGA"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const plinth_scene *scene = load_zip(textured_zip(names[i]), &options);
        assert_string_equal(scene->images[0]->path, names[i] + strlen("pack/"));
        plinth_scene_free(scene);
    }
    plinth_folder_cache_free(options.folder_cache);
}

/* The check value of CRC-32, and a run that is long enough for the table. */
static void checksums_are_crc_32(void **state) {
    (void)state;
    assert_int_equal(pl_crc32("123456789", 9), 0xCBF43926);
    uint8_t bytes[1027];
    for (size_t i = 0; i < sizeof bytes; i++) {
        bytes[i] = (uint8_t)i;
    }
    assert_int_equal(pl_crc32(bytes, sizeof bytes), 0xFF8A6A1B);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(images_are_embedded_whatever_is_read_of_them),
        FOLDER_TEST(the_archive_is_the_only_file),
        FOLDER_TEST(the_fallback_texture_still_comes_from_outside),
        cmocka_unit_test(archives_of_one_name_share_nothing_through_a_folder_cache),
        cmocka_unit_test(checksums_are_crc_32),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
