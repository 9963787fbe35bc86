/* Fails each call to Direct3D and each allocation in turn, and counts what is left. */
#include "fixtures.h"
#include "watch.h"

#include <stdio.h>
#include <string.h>

static const plinth_d3d11_options counted = {
    .allocate = allocate, .release = release, .max_texture_size = 2};

typedef struct subject {
    const plinth_scene *scene;
    const plinth_pose *pose;
    const plinth_image *image;
} subject;

/* Does all that a program would, as far as it can. Returns what drawing did. */
static HRESULT use_once(const subject *what, plinth_error *error) {
    const plinth_d3d11_texture *texture =
        plinth_d3d11_upload_image(device, what->image, &counted, error);
    const plinth_d3d11_model *model =
        texture ? plinth_d3d11_upload(device, what->scene, &counted, error) : NULL;
    const plinth_d3d11_layouts *layouts =
        model ? plinth_d3d11_create_layouts(model, ID3D10Blob_GetBufferPointer(vertex_code),
                                            ID3D10Blob_GetBufferSize(vertex_code), error)
              : NULL;
    CHECK(!layouts == (error->status != PLINTH_OK));
    HRESULT result = S_OK;
    if (layouts) {
        result = plinth_d3d11_draw_posed(context, layouts, what->pose);
        plinth_d3d11_unbind(context, model);
    }
    plinth_d3d11_free(model);
    plinth_d3d11_free_layouts(layouts);
    plinth_d3d11_free_texture(texture);
    return result;
}

static HRESULT use_and_count(const subject *what, plinth_error *error) {
    ULONG references = count_device_references();
    HRESULT result = use_once(what, error);
    CHECK(count_leaked_objects() == 0 && bytes_held == 0);
    CHECK(count_device_references() == references);
    return result;
}

static void fail_each_call(const subject *what, HRESULT result, plinth_status status) {
    refusal = result;
    for (int turn = 0;; turn++) {
        plinth_error error;
        calls_left = turn;
        HRESULT drawn = use_and_count(what, &error);
        if (calls_left >= 0) {
            CHECK(turn > 15 && drawn == S_OK && error.status == PLINTH_OK);
            break;
        }
        char words[96];
        snprintf(words, sizeof words,
                 "plinth-d3d11: %s failed with HRESULT 0x%08lX: ", refused_call,
                 (unsigned long)result);
        CHECK(drawn == result || (error.status == status && strstr(error.message, words)));
    }
    calls_left = -1;
}

static void fail_each_allocation(const subject *what) {
    for (int turn = 0;; turn++) {
        plinth_error error;
        allocations_left = turn;
        CHECK_OK(use_and_count(what, &error));
        if (allocations_left >= 0) {
            CHECK(turn > 4 && error.status == PLINTH_OK);
            break;
        }
        CHECK(error.status == PLINTH_ERROR_OUT_OF_MEMORY);
    }
    allocations_left = -1;
}

static void survives_every_failure(const plinth_scene *scene) {
    plinth_pose *pose = plinth_pose_create(scene);
    if (scene->meshes[0]->morph_count > 0) {
        plinth_pose_set_morph_weight(pose, scene->nodes[0], 0, 1);
        plinth_pose_update(pose);
    }
    subject what = {scene, pose, plinth_load_image("a.dds", NULL, NULL)};
    fail_each_call(&what, E_OUTOFMEMORY, PLINTH_ERROR_OUT_OF_MEMORY);
    fail_each_call(&what, DXGI_ERROR_DEVICE_REMOVED, PLINTH_ERROR_DATA);
    fail_each_allocation(&what);
    plinth_image_free(what.image);
    plinth_pose_free(pose);
    plinth_scene_free(scene);
}

static void refuses_bad_arguments(void) {
    plinth_error error;
    const plinth_scene *scene = load_obj(QUAD_OBJ, NULL, NULL);
    CHECK_REFUSED(plinth_d3d11_upload(NULL, scene, NULL, &error), "device is NULL");
    CHECK_REFUSED(plinth_d3d11_upload(device, NULL, NULL, &error), "scene is NULL");
    CHECK_REFUSED(plinth_d3d11_upload_image(device, NULL, NULL, &error), "no pixels");
    CHECK_REFUSED(
        plinth_d3d11_upload(device, scene, &(plinth_d3d11_options){.allocate = allocate}, &error),
        "together");
    CHECK_REFUSED(
        plinth_d3d11_upload(device, scene, &(plinth_d3d11_options){.anisotropy = -1}, &error),
        "anisotropy");
    const plinth_d3d11_options later[2] = {[1].no_srgb = true};
    CHECK_REFUSED(plinth_d3d11_upload_sized(device, scene, later, sizeof later, &error),
                  "doesn't have");
    CHECK_REFUSED(plinth_d3d11_create_layouts(NULL, "", 1, &error), "model is NULL");

    const plinth_d3d11_options two = {.slot_count = 2, .anisotropy = -1};
    const plinth_d3d11_model *model = plinth_d3d11_upload_sized(
        device, scene, &two, offsetof(plinth_d3d11_options, anisotropy), NULL);
    CHECK(model && model->materials[0]->slot_count == 2);
    CHECK_REFUSED(plinth_d3d11_create_layouts(model, NULL, 0, &error), "no code");
    CHECK_REFUSED(plinth_d3d11_create_layouts(model, "not compiled", 12, &error),
                  "compiled vertex shader");
    plinth_d3d11_free(model);

    ID3D11Device *old;
    const D3D_FEATURE_LEVEL level = D3D_FEATURE_LEVEL_10_0;
    CHECK_OK(D3D11CreateDevice(NULL, D3D_DRIVER_TYPE_WARP, NULL, 0, &level, 1, D3D11_SDK_VERSION,
                               &old, NULL, NULL));
    CHECK_REFUSED(plinth_d3d11_upload(old, scene, NULL, &error), "feature level");
    plinth_scene_free(scene);
}

int main(void) {
    open_stage();
    shade_with("v.color", "seen");
    refuses_bad_arguments();
    watch_direct3d();

    const uint32_t pixels[16] = {0};
    write_dds("a.dds", (dds_shape){.format = DXGI_FORMAT_R8G8B8A8_UNORM, 4, 4}, pixels,
              sizeof pixels);
    write_dds("odd.dds", (dds_shape){.format = DXGI_FORMAT_BC1_UNORM, 2, 1}, pixels, 8);
    write_dds("large.dds", (dds_shape){.format = DXGI_FORMAT_BC1_UNORM, 4, 4}, pixels, 8);
    const plinth_attribute layout[] = {{PLINTH_POSITION, PLINTH_FLOAT16, 3, 0, 0, 0},
                                       {PLINTH_UV, PLINTH_FLOAT32, 2, 0, 1, 0}};
    survives_every_failure(load_obj(QUAD_OBJ,
                                    "map_Kd -clamp on a.dds\nmap_Ks odd.dds\nnorm large.dds",
                                    &(plinth_options){.layout = layout, .layout_count = 2}));
    survives_every_failure(load_rig(NULL));
    survives_every_failure(load_posed_model(MORPHED_SURFACE, NULL));
    survives_every_failure(load_posed_model(ANIMATED_MATERIALS, NULL));
    return 0;
}
