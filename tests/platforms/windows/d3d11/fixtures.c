#include "fixtures.h"

#include <stdio.h>
#include <string.h>

/* The tests run at once and use the same names, so each must be in its own `NAME-files`. */
static bool is_in_own_folder(void) {
    char folder[4096] = "";
    GetCurrentDirectoryA(sizeof folder, folder);
    return strstr(folder, "_test-files") != NULL;
}

static FILE *create(const char *path) {
    CHECK(is_in_own_folder());
    FILE *file = fopen(path, "wb");
    CHECK(file);
    return file;
}

static const plinth_scene *close_and_load(FILE *file, const char *path,
                                          const plinth_options *options) {
    CHECK(fclose(file) == 0);
    plinth_error error;
    const plinth_scene *scene = plinth_load_file(path, options, &error);
    if (!scene) {
        fail_at(__FILE__, __LINE__, error.message);
    }
    return scene;
}

const plinth_scene *load_obj(const char *text, const char *material,
                             const plinth_options *options) {
    FILE *model = create("model.obj");
    if (material) {
        FILE *library = create("model.mtl");
        fprintf(library, "newmtl paint\n%s\n", material);
        CHECK(fclose(library) == 0);
        fputs("mtllib model.mtl\nusemtl paint\n", model);
    }
    fputs(text, model);
    return close_and_load(model, "model.obj", options);
}

const plinth_scene *load_gltf(const char *members, const corner_values *accessors, size_t count,
                              const plinth_options *options) {
    static const char *const types[] = {"SCALAR", "VEC2", "VEC3", "VEC4"};
    FILE *data = create("model.bin"), *model = create("model.gltf");
    size_t size = fwrite(accessors, sizeof *accessors, count, data) * sizeof *accessors;
    CHECK(fclose(data) == 0);
    fprintf(
        model,
        "{\"asset\":{\"version\":\"2.0\"},\"buffers\":[{\"uri\":\"model.bin\",\"byteLength\":%zu}],"
        "\"bufferViews\":[{\"buffer\":0,\"byteLength\":%zu}],\"accessors\":[",
        size, size);
    for (size_t i = 0; i < count; i++) {
        fprintf(model,
                "{\"bufferView\":0,\"byteOffset\":%zu,\"componentType\":5126,\"count\":3,"
                "\"type\":\"%s\"}%s",
                i * sizeof *accessors + offsetof(corner_values, values),
                types[accessors[i].width - 1], i + 1 < count ? "," : "],");
    }
    for (const char *at = members; *at; at++) {
        fputc(*at == '\'' ? '"' : *at, model);
    }
    fputc('}', model);
    return close_and_load(model, "model.gltf", options);
}

#define RIG_PART(position, material, target)                                                       \
    "{'attributes':{'POSITION':" position ",'NORMAL':2,'TANGENT':3,'JOINTS_0':5,'WEIGHTS_0':6},"   \
    "'material':" material ",'targets':[{'POSITION':4},{" target "'NORMAL':4,'TANGENT':2}]}"

const plinth_scene *load_rig(const plinth_options *options) {
    static const corner_values accessors[] = {
        {3, {-1, -1, 0, 0, -1, 0, -1, 0, 0}},
        {3, {-1, 1, 0, -1, 0, 0, 0, 1, 0}},
        {3, {0, 0, 1, 0, 0, 1, 0, 0, 1}},
        {4, {1, 0, 0, 1, 1, 0, 0, 1, 1, 0, 0, 1}},
        {3, {1, 0, 0, 1, 0, 0, 1, 0, 0}},
        {4, {0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0}},
        {4, {0.5F, 0.5F, 0, 0, 0.5F, 0.5F, 0, 0, 0.5F, 0.5F, 0, 0}}};
    return load_gltf(
        "'nodes':[{'mesh':0,'skin':0,'translation':[9,9,0]},{},{}],"
        "'skins':[{'joints':[1,2]}],'materials':[{},{}],'meshes':[{'primitives':[" RIG_PART(
            "1", "0", "") "," RIG_PART("0", "1", "'POSITION':4,") "]}]",
        accessors, COUNT_OF(accessors), options);
}

#define ACCESSOR(type, width, ...) {width, {__VA_ARGS__}},

const plinth_scene *load_posed_model(const char *members, const plinth_options *options) {
    static const corner_values accessors[] = {POSED_ACCESSORS(ACCESSOR)};
    return load_gltf(members, accessors, COUNT_OF(accessors), options);
}

plinth_options index_options(int which) {
    return (plinth_options){.indices = (plinth_indices)(which % 3),
                            .absolute_indices = which % 6 >= 3 && which % 3 != PLINTH_INDICES_NONE};
}

void write_dds(const char *path, dds_shape shape, const void *pixels, size_t size) {
    enum {
        DDS_MAGIC = 0x20534444,
        DX10_CODE = 0x30315844
    }; /* "DDS " and "DX10" */
    const uint32_t header[37] = {DDS_MAGIC,
                                 124,
                                 0x21007,
                                 shape.height,
                                 shape.width,
                                 [7] = max(shape.level_count, 1),
                                 [19] = 32,
                                 4,
                                 DX10_CODE,
                                 [27] = 0x1000,
                                 [32] = shape.format,
                                 D3D11_RESOURCE_DIMENSION_TEXTURE2D,
                                 shape.is_cube ? D3D11_RESOURCE_MISC_TEXTURECUBE : 0,
                                 max(shape.layer_count, 1)};
    FILE *file = create(path);
    CHECK(fwrite(header, sizeof header, 1, file) == 1 && fwrite(pixels, size, 1, file) == 1);
    CHECK(fclose(file) == 0);
}
