/* MTL statements, and how an OBJ's names are joined to its libraries. */
#include "support/folder.h"
#include "support/testing.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CORNERS "v 0 0 0\nv 1 0 0\nv 0 1 0\n"
#define FACE "f 1 2 3\n"

#define assert_near(actual, expected) assert_true(fabs((double)(actual) - (expected)) < 1e-3)

static const plinth_scene *load_obj(test_folder *folder, const char *statements) {
    char text[1024];
    snprintf(text, sizeof text, CORNERS "%s" FACE, statements);
    plinth_options options = {.images = PLINTH_IMAGES_SKIP}; /* the image files here are empty */
    const plinth_scene *scene =
        plinth_load_file(folder_write(folder, "m.obj", text), &options, NULL);
    assert_non_null(scene);
    return scene;
}

/* Its first material has these statements, from line 2. The images a.png and b.png exist. */
static const plinth_scene *load_material(test_folder *folder, const char *statements) {
    char text[1024];
    snprintf(text, sizeof text, "newmtl m\n%s", statements);
    folder_write(folder, "lib.mtl", text);
    folder_write(folder, "a.png", "");
    folder_write(folder, "b.png", "");
    return load_obj(folder, "mtllib lib.mtl\nusemtl m\n");
}

/* Checks the warnings' codes, which are given in order with spaces between, and frees the scene. */
static void finish(const plinth_scene *scene, const char *expected_codes) {
    char codes[512] = "";
    for (size_t i = 0; i < scene->warning_count; i++) {
        size_t size = strlen(codes);
        snprintf(codes + size, sizeof codes - size, "%s%s", i ? " " : "", scene->warnings[i]->code);
    }
    plinth_scene_free(scene);
    assert_string_equal(codes, expected_codes);
}

static void assert_color(const float *color, double red, double green, double blue) {
    assert_near(color[0], red);
    assert_near(color[1], green);
    assert_near(color[2], blue);
}

static const plinth_texture *texture_of(const plinth_scene *scene, plinth_slot slot) {
    const plinth_texture *texture = plinth_find_texture(scene->materials[0], slot);
    assert_non_null(texture);
    return texture;
}

static void only_refraction_and_blenders_transmission_make_glass(void **state) {
#define BLENDER "Ni 1.45\nPr .1\nPm 0\nPs 0\nPc 0\nPcr .03\naniso 0\nanisor 0\n"
    static const struct {
        const char *statements;
        double transmission, opacity;
        bool imitates;
    } cases[] = {
        {"illum 4\nTf 1 1 1\nNi 1", 0, 1, false},
        {"illum 4\nTf .2 .2 .2\nNi 1.5", 0, 1, false},
        {"illum 2\nTf 1 1 1\nNi 1.5\nd 1\nTr 0\nPr .5\nPm 0", 0, 1, false},
        {"illum 7\nTf 1 1 1\nNi 1", 0, 1, false},
        {"illum 6\nNi 1.45\nd .5", 0, .5, false},
        {BLENDER "illum 6\nd .5", 0, .5, false},
        {BLENDER "illum 2\nTf .4 .4 .4", .4, 1, false},
        {BLENDER "illum 9\nd .5\nTf 1 1 1", 1, .5, false},
        {"illum 7\nKd 0\nTf .8 .4 0\nNi 1.5\nd .25", 1, .25, true},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const plinth_scene *scene = load_material(*state, cases[i].statements);
        const plinth_material *material = scene->materials[0];
        assert_near(material->transmission, cases[i].transmission);
        assert_near(material->opacity, cases[i].opacity);
        assert_int_equal(material->imitates_transmission, cases[i].imitates);
        if (cases[i].imitates) {
            assert_color(material->transmissive_color, .8, .4, 0);
            assert_near(material->transmissive_color[3], 1);
        }
        finish(scene, "");
    }
}

static void the_maps_of_layers_are_amounts(void **state) {
    const plinth_scene *scene = load_material(
        *state, "illum 0\nmap_Ps a.png\nmap_Pc a.png\nmap_Pcr b.png\nmap_aniso b.png\nanisor .25");
    const plinth_material *material = scene->materials[0];
    static const plinth_slot slots[] = {PLINTH_SLOT_SHEEN, PLINTH_SLOT_CLEARCOAT,
                                        PLINTH_SLOT_CLEARCOAT_ROUGHNESS, PLINTH_SLOT_ANISOTROPY};
    for (size_t i = 0; i < COUNT_OF(slots); i++) {
        const plinth_texture *texture = plinth_find_texture(material, slots[i]);
        assert_int_equal(texture->color_space, PLINTH_COLOR_SPACE_DATA);
        assert_int_equal(texture->channel, PLINTH_CHANNEL_LUMINANCE);
    }
    assert_color(material->sheen_color, 1, 1, 1);
    assert_color(
        (float[]){material->clearcoat, material->clearcoat_roughness, material->anisotropy}, 1, 1,
        1);
    assert_near(material->sheen_roughness, .5);
    assert_near(material->anisotropy_angle, 1.5708);
    assert_false(material->unlit);
    finish(scene, "");
}

static void reads_every_value(void **state) {
    const plinth_scene *scene = load_material(
        *state, "KD .1 .2 .3\nka .4\nKs .5 .6 .7\nKe 17 12 4\nTf .9 .8 .7\nNs 32\nNi 1.33\n"
                "d .25\nillum 7\nPr .11\nPm .22\nPs .33\nPc .44\nPcr .55\naniso .66\nanisor .77\n"
                "sharpness 60\nKm 1\nmap_aat on");
    const plinth_material *material = scene->materials[0];
    assert_color(material->diffuse, .1, .2, .3);
    assert_color(material->ambient, .4, .4, .4);
    assert_color(material->specular, .5, .6, .7);
    assert_color(material->emissive, 17, 12, 4);
    assert_color(material->transmission_filter, .9, .8, .7);
    assert_color((float[]){material->shininess, material->ior, material->opacity}, 32, 1.33, .25);
    assert_color((float[]){material->roughness, material->metallic, material->sheen}, .11, .22,
                 .33);
    assert_near(material->clearcoat, .44);
    assert_near(material->clearcoat_roughness, .55);
    assert_near(material->anisotropy, .66);
    assert_near(material->anisotropy_rotation, .77);
    assert_int_equal(material->illumination, 7);
    finish(scene, "");
}

static void reads_colors_in_every_spelling(void **state) {
    static const struct {
        const char *text;
        double color[3];
        const char *warnings;
    } cases[] = {
        {"Kd 0,1 0,2 0,3", {.1, .2, .3}, ""},
        {"Kd 0.1, 0.2, 0.3", {.1, .2, .3}, ""},
        {"Kd .1 .2 .3#note", {.1, .2, .3}, ""},
        {"Kd .1 # .2 .3", {.1, .1, .1}, ""},
        {"Kd .1 \\\r\n .2\\\n.3", {.1, .2, .3}, ""},
        {"# C:\\\nKd .5 # and \\\nKs 0", {.5, .5, .5}, ""},
        {"Ks 0\rKd .5\r", {.5, .5, .5}, ""},
        {"Kd xyz .4124 .2126 .0193", {1, 0, 0}, ""},
        {"Kd 1.2 .5 .5", {1.2, .5, .5}, ""},
        {"Kd 255 51 0", {1, .2, 0}, "guessed-material-value"},
        {"Kd 0 0 0", {0, 0, 0}, ""},
        {"Kd 0 0 0\nmap_Kd a.png", {1, 1, 1}, "guessed-material-value"},
        {"Kd -1 .5 .5", {0, .5, .5}, "bad-material-value"},
        {"Kd .5 nan 0", {1, 1, 1}, "bad-material-value"},
        {"Kd .5 .2 -1.#IND", {1, 1, 1}, "bad-material-value"},
        {"Kd .5 .2", {1, 1, 1}, "bad-material-value"},
        {"Kd nan nan nan", {1, 1, 1}, "bad-material-value"},
        {"Kd spectral ident.rfl 1", {1, 1, 1}, "unsupported-material"},
        {"Kdx .5", {1, 1, 1}, "unsupported-material"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const plinth_scene *scene = load_material(*state, cases[i].text);
        const double *color = cases[i].color;
        assert_color(scene->materials[0]->diffuse, color[0], color[1], color[2]);
        finish(scene, cases[i].warnings);
    }
}

static void decides_opacity(void **state) {
    static const struct {
        const char *text;
        double opacity;
        plinth_alpha_mode mode;
        const char *warnings;
    } cases[] = {
        {"", 1, PLINTH_ALPHA_OPAQUE, ""},
        {"Tr .25", .75, PLINTH_ALPHA_BLEND, ""},
        {"d .8\nTr .8", .8, PLINTH_ALPHA_BLEND, ""},
        {"Tr 1\nd 0", 0, PLINTH_ALPHA_BLEND, ""},
        {"d -halo .6", .6, PLINTH_ALPHA_BLEND, ""},
        {"Tr 1", 1, PLINTH_ALPHA_OPAQUE, "guessed-material-value"},
        {"d 100", 1, PLINTH_ALPHA_OPAQUE, "bad-material-value"},
        {"map_d a.png", 1, PLINTH_ALPHA_BLEND, ""},
        {"map_d lost.png", 1, PLINTH_ALPHA_OPAQUE, "missing-texture"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const plinth_scene *scene = load_material(*state, cases[i].text);
        assert_near(scene->materials[0]->opacity, cases[i].opacity);
        assert_int_equal(scene->materials[0]->alpha_mode, cases[i].mode);
        finish(scene, cases[i].warnings);
    }
}

static void derives_what_is_not_stated(void **state) {
    static const struct {
        const char *text;
        double shininess, roughness, metallic, specular, emissive;
        const char *warnings;
    } cases[] = {
        {"Ns 30\nKs .5", 30, .5, 0, .5, 0, ""},
        {"Ns 30\nKs 0", 30, 1, 0, 0, 0, ""},
        {"Ns 30\nKs .5\nillum 1", 30, 1, 0, .5, 0, ""},
        {"Pr .5", 30, .5, 0, .04, 0, ""},
        {"Pr 0\nPm 1\nKd .7", 1000, 0, 1, .7, 0, ""},
        {"map_Pr a.png\nmap_Pm a.png\nmap_Ke a.png", 0, 1, 1, 1, 1, ""},
        {"Ns 30\nmap_Ks a.png\nKe .2\nmap_Ke a.png", 30, .5, 0, 1, .2, ""},
        {"Ns 30\nmap_Ke lost.png", 30, .5, 0, 0, 0, "missing-texture"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const plinth_scene *scene = load_material(*state, cases[i].text);
        const plinth_material *material = scene->materials[0];
        assert_near(material->shininess, cases[i].shininess);
        assert_near(material->roughness, cases[i].roughness);
        assert_near(material->metallic, cases[i].metallic);
        assert_near(material->specular[1], cases[i].specular);
        assert_near(material->emissive[1], cases[i].emissive);
        finish(scene, cases[i].warnings);
    }
}

static void puts_each_map_in_its_slot(void **state) {
    static const char *const cases[][2] = {
        {"map_Kd", "diffuse"},          {"map_Ka", "ambient"},
        {"map_Ks", "specular"},         {"map_Ke", "emissive"},
        {"map_Ns", "shininess"},        {"map_d", "opacity"},
        {"map_Tr", "opacity"},          {"bump", "bump"},
        {"Map_Bump", "bump"},           {"norm", "normal"},
        {"map_Kn", "normal"},           {"disp", "displacement"},
        {"map_Disp", "displacement"},   {"refl", "reflection"},
        {"map_refl", "reflection"},     {"map_Pr", "roughness"},
        {"map_Pm", "metallic"},         {"map_Ps", "sheen"},
        {"map_ao", "occlusion"},        {"decal", "decal"},
        {"normal", "normal"},           {"map_displacement", "displacement"},
        {"map_roughness", "roughness"}, {"map_metallic", "metallic"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char text[64];
        snprintf(text, sizeof text, "%s a.png", cases[i][0]);
        const plinth_scene *scene = load_material(*state, text);
        assert_int_equal(scene->materials[0]->texture_count, 1);
        assert_string_equal(plinth_slot_name(scene->materials[0]->textures[0]->slot), cases[i][1]);
        finish(scene, "");
    }
    assert_null(plinth_slot_name((plinth_slot)99));
}

static void tells_options_from_file_names(void **state) {
    static const struct {
        const char *arguments, *file;
        double scale_u, scale_v;
    } cases[] = {
        {"-s 2 a.png", "a.png", 2, 1},
        {"-s 2 3 4.png", "4.png", 2, 3},
        {"-s 2 3 4", "4", 2, 3},
        {"-s 2 3 1 01 wall.png", "01 wall.png", 2, 3},
        {"-S -2 -3 -side.png", "-side.png", -2, -3},
        {"a.png -s 2 3", "a.png", 2, 3},
        {"old oak -s 2 3", "old oak", 2, 3},
        {"oak -s 2.png", "oak -s 2.png", 1, 1},
        {"Map #25.png", "Map #25.png", 1, 1},
        {"#1.png", "#1.png", 1, 1},
        {"a.png # was b.png", "a.png", 1, 1},
        {"\"c.png -s d.png\" -s 5 # note", "c.png -s d.png", 5, 1},
        {"'it is.png'", "it is.png", 1, 1},
        {"-s 2 \\\n 3 \\\n a.png", "a.png", 2, 3},
        {"-blendu off -blendv on -cc off -boost 2 -texres 512 -t 1 1 -type sphere a.png", "a.png",
         1, 1},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char text[128];
        snprintf(text, sizeof text, "map_Kd %s", cases[i].arguments);
        folder_write(*state, cases[i].file, "");
        const plinth_scene *scene = load_material(*state, text);
        const plinth_texture *texture = texture_of(scene, PLINTH_SLOT_DIFFUSE);
        assert_string_equal(texture->image->path, cases[i].file);
        assert_near(texture->scale[0], cases[i].scale_u);
        assert_near(texture->scale[1], cases[i].scale_v);
        finish(scene, "");
    }
}

static void a_backslash_does_not_continue_a_name(void **state) {
    const plinth_scene *scene = load_material(*state, "map_Ks\nmap_Ka .\nmap_Kd maps\\\nNs 7\n");
    assert_int_equal(scene->materials[0]->texture_count, 1);
    assert_near(scene->materials[0]->shininess, 7);
    assert_int_equal(scene->warnings[0]->line, 4);
    assert_string_equal(scene->warnings[0]->file, folder_path(*state, "lib.mtl"));
    finish(scene, "missing-texture");
}

static void applies_map_options(void **state) {
    const plinth_scene *scene =
        load_material(*state, "bump -bm .3 -mm .1 .8 -imfchan g a.png -clamp on -colorspace sRGB");
    const plinth_texture *bump = texture_of(scene, PLINTH_SLOT_BUMP);
    assert_color((float[]){bump->strength, bump->bias, bump->gain}, .3, .1, .8);
    assert_int_equal(bump->channel, PLINTH_CHANNEL_GREEN);
    assert_int_equal(bump->wrap_u, PLINTH_WRAP_CLAMP);
    assert_int_equal(bump->wrap_v, PLINTH_WRAP_CLAMP);
    assert_int_equal(bump->color_space, PLINTH_COLOR_SPACE_SRGB);
    finish(scene, "");
}

static void transforms_flipped_uvs(void **state) {
    const plinth_scene *scene = load_material(*state, "map_Kd -s 2 3 -o .5 .25 a.png");
    const float *matrix = texture_of(scene, PLINTH_SLOT_DIFFUSE)->uv_transform;
    /* The file's (0.1, 0.2) samples at (0.7, 0.85), measured from the bottom. */
    assert_near(matrix[0] * .1 + matrix[3] * (1 - .2) + matrix[6], .7);
    assert_near(matrix[1] * .1 + matrix[4] * (1 - .2) + matrix[7], 1 - .85);
    finish(scene, "");
}

static void picks_channels_and_color_spaces(void **state) {
    const plinth_scene *scene = load_material(*state, "map_ORM b.png\nmap_d A.PNG\nmap_Kd a.png");
    assert_int_equal(scene->image_count, 2);
    assert_int_equal(texture_of(scene, PLINTH_SLOT_DIFFUSE)->color_space, PLINTH_COLOR_SPACE_SRGB);
    assert_int_equal(texture_of(scene, PLINTH_SLOT_METALLIC)->color_space, PLINTH_COLOR_SPACE_DATA);
    assert_int_equal(texture_of(scene, PLINTH_SLOT_OPACITY)->channel, PLINTH_CHANNEL_ALPHA);
    assert_int_equal(texture_of(scene, PLINTH_SLOT_OCCLUSION)->channel, PLINTH_CHANNEL_RED);
    assert_int_equal(texture_of(scene, PLINTH_SLOT_ROUGHNESS)->channel, PLINTH_CHANNEL_GREEN);
    assert_int_equal(texture_of(scene, PLINTH_SLOT_METALLIC)->channel, PLINTH_CHANNEL_BLUE);
    finish(scene, "");

    scene = load_material(*state, "map_d b.png\nmap_Kd a.png");
    assert_int_equal(texture_of(scene, PLINTH_SLOT_OPACITY)->channel, PLINTH_CHANNEL_LUMINANCE);
    finish(scene, "");
}

static void joins_names_to_libraries(void **state) {
    folder_write(*state, "one.mtl", "\xEF\xBB\xBFnewmtl oak\nNs 1\nnewmtl Mat #2\nNs 2\n");
    folder_write(*state, "two words.mtl", "newmtl tin\nNs 3\nnewmtl \xFC\nNs 4\nnewmtl \xFD\nNs 5");
    folder_write(*state, "one.mtl copy.mtl", "newmtl oak\nNs 1\n");
    folder_write(*state, "old.mtl copy.mtl", "newmtl oak\nNs 6\n");
    folder_write(*state, "m.mtl", "newmtl own\nNs 7\n");
    folder_write(*state, "page.mtl", "<html>\n");
    folder_write_bytes(*state, "wide.mtl", "\xFF\xFEn\0e\0w\0", 8);
    folder_write_bytes(*state, "binary.mtl", "PK\3\4\0\0data", 10);
    static const struct {
        const char *text, *name;
        double shininess;
        const char *warnings;
    } cases[] = {
        {"usemtl oak\nmtllib one.mtl # note\n", "oak", 1, ""},
        {"mtllib one.mtl two words.mtl\nusemtl tin\n", "tin", 3, ""},
        {"mtllib \"one.mtl\" \"two words.mtl\"\nusemtl tin\n", "tin", 3, ""},
        {"mtllib old.mtl copy.mtl\nusemtl oak\n", "oak", 6, ""},
        {"mtllib one.mtl\nmtllib ./ONE.MTL\nusemtl Mat #2\n", "Mat #2", 2, ""},
        {"mtllib one.mtl\nmtllib \"one.mtl copy.mtl\"\nusemtl oak\n", "oak", 1, ""},
        {"mtllib one.mtl \"old.mtl copy.mtl\"\nusemtl oak\n", "oak", 1, "duplicate-material"},
        {"mtllib two words.mtl\nusemtl \xFD\n", "\xEF\xBF\xBD", 5, ""},
        {"mtllib one.mtl\nusemtl \"oak\" # planks\n", "oak", 1, ""},
        {"mtllib one.mtl\nusemtl OAK\n", "OAK", 1, "guessed-material"},
        {"mtllib one.mtl\nusemtl Mat #3\n", "Mat #3", 10, "undefined-material"},
        {"mtllib one.mtl\nusemtl own\n", "own", 10, "undefined-material"},
        {"mtllib one.mtl\nusemtl (null)\n", "(null)", 10, ""},
        {"usemtl None\n", "None", 10, ""},
        {"", "", 10, ""},
        {"usemtl own\n", "own", 7, "guessed-library"},
        {"mtllib stale.mtl\nusemtl own\n", "own", 7, "missing-library guessed-library"},
        {"mtllib wide.mtl\nusemtl oak\n", "oak", 10, "bad-library"},
        {"mtllib binary.mtl\nusemtl oak\n", "oak", 10, "bad-library"},
        {"mtllib page.mtl\nusemtl oak\n", "oak", 10, "bad-library undefined-material"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const plinth_scene *scene = load_obj(*state, cases[i].text);
        assert_string_equal(scene->draws[0]->material->name, cases[i].name);
        assert_near(scene->draws[0]->material->shininess, cases[i].shininess);
        finish(scene, cases[i].warnings);
    }
}

static void keeps_unused_materials_without_warning(void **state) {
    const plinth_scene *scene = load_material(*state, "newmtl spare\nNs 5\nmap_Kd lost.png\n");
    assert_int_equal(scene->material_count, 2);
    assert_string_equal(scene->materials[1]->name, "spare");
    assert_near(scene->materials[1]->shininess, 5);
    assert_false(scene->materials[1]->textures[0]->image->found);
    finish(scene, "");
}

static void holds_many_materials_in_little_memory(void **state) {
    const size_t count = 20000;
    FILE *library = fopen(folder_path(*state, "m.mtl"), "w");
    assert_non_null(library);
    for (size_t i = 0; i < count; i++) {
        fprintf(library, "newmtl m%zu\nNs %zu\nmap_Kd maps\\%zu.png\n", i, i, i);
    }
    assert_int_equal(fclose(library), 0);
    const char *path = folder_write(*state, "m.obj", "mtllib m.mtl\nusemtl m12345\n" CORNERS FACE);
    plinth_options options = {.memory_limit = count * 2000};
    const plinth_scene *scene = plinth_load_file(path, &options, NULL);
    assert_non_null(scene);
    assert_int_equal(scene->material_count, count);
    assert_int_equal(scene->image_count, count);
    assert_near(scene->draws[0]->material->shininess, 12345);
    finish(scene, "missing-texture");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(reads_every_value),
        FOLDER_TEST(only_refraction_and_blenders_transmission_make_glass),
        FOLDER_TEST(the_maps_of_layers_are_amounts),
        FOLDER_TEST(reads_colors_in_every_spelling),
        FOLDER_TEST(decides_opacity),
        FOLDER_TEST(derives_what_is_not_stated),
        FOLDER_TEST(puts_each_map_in_its_slot),
        FOLDER_TEST(tells_options_from_file_names),
        FOLDER_TEST(a_backslash_does_not_continue_a_name),
        FOLDER_TEST(applies_map_options),
        FOLDER_TEST(transforms_flipped_uvs),
        FOLDER_TEST(picks_channels_and_color_spaces),
        FOLDER_TEST(joins_names_to_libraries),
        FOLDER_TEST(keeps_unused_materials_without_warning),
        FOLDER_TEST(holds_many_materials_in_little_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
