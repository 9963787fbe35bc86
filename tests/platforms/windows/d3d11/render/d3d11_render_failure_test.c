/* Fails each of the renderer's calls to Direct3D and each allocation in turn. It must say so, work
 * when it is asked again, and leave nothing behind. */
#include "../fixtures.h"
#include "../watch.h"

#include <stdio.h>

#define SIDE 8

static const plinth_d3d11_renderer_options counted = {.allocate = allocate, .release = release};

static plinth_error error;
static int failure_count;

static bool is_reported(void) {
    CHECK(error.status == PLINTH_ERROR_OUT_OF_MEMORY);
    CHECK(!refused_call || strstr(error.message, refused_call));
    return ++failure_count == 1;
}

/* Only one thing fails in a turn, so the second try must work. */
#define TRY_TWICE(call) CHECK((call) || (is_reported() && (call)))

/* A posed wireframe has every kind of array and of texture, and the quickest shaders to compile.
 * That still takes time, so it is left out once the failure has come. The renderer frees the model.
 */
static void use_once(const plinth_pose *pose, uint8_t picture[SIDE * SIDE * 4]) {
    const plinth_view view = {
        .pose = pose, .width = SIDE, .height = SIDE, .shading = PLINTH_SHADING_WIREFRAME};
    plinth_d3d11_renderer *renderer;
    plinth_render_model *model;
    const uint8_t *pixels;
    TRY_TWICE(renderer = plinth_d3d11_renderer_create(device, &counted, &error));
    TRY_TWICE(model = plinth_d3d11_renderer_upload(renderer, plinth_pose_scene(pose), &error));
    if (failure_count == 0) {
        TRY_TWICE(pixels = plinth_d3d11_render_pixels(renderer, model, &view, &error));
        memcpy(picture, pixels, SIDE * SIDE * 4);
    }
    CHECK(error.status == PLINTH_OK);
    plinth_d3d11_renderer_free(renderer);
}

static void fail_each(int *left, const plinth_pose *pose) {
    uint8_t wanted[SIDE * SIDE * 4] = {0}, drawn[sizeof wanted];
    failure_count = 0;
    use_once(pose, wanted);
    memcpy(drawn, wanted, sizeof wanted);
    CHECK(count_leaked_objects() == 0);
    ULONG references = count_device_references();
    int turn = 0;
    do {
        failure_count = 0;
        refused_call = NULL;
        *left = turn++;
        use_once(pose, drawn);
        CHECK(failure_count == (*left < 0) && memcmp(drawn, wanted, sizeof wanted) == 0);
        CHECK(count_leaked_objects() == 0 && bytes_held == 0);
        CHECK(count_device_references() == references);
    } while (*left < 0);
    CHECK(turn > 8);
    *left = -1;
}

static void refuses_bad_arguments(const plinth_scene *scene) {
    CHECK_REFUSED(plinth_d3d11_renderer_create(NULL, NULL, &error), "device is NULL");
    CHECK_REFUSED(plinth_d3d11_renderer_create(
                      device, &(plinth_d3d11_renderer_options){.allocate = allocate}, &error),
                  "together");
    const plinth_d3d11_renderer_options later[2] = {[1].anisotropy = 1};
    CHECK_REFUSED(plinth_d3d11_renderer_create_sized(device, later, sizeof later, &error),
                  "doesn't have");
    CHECK_REFUSED(plinth_d3d11_renderer_upload(NULL, scene, &error), "renderer is NULL");
    CHECK_REFUSED(plinth_d3d11_render(NULL, NULL, NULL, &error), "renderer is NULL");
    CHECK_REFUSED(plinth_d3d11_render_pixels(NULL, NULL, NULL, &error), "renderer is NULL");
    CHECK_REFUSED(plinth_d3d11_renderer_set_environment(NULL, NULL, &error), "renderer is NULL");
    CHECK_REFUSED(plinth_d3d11_place_camera(NULL, &(plinth_view){0}, NULL, &error),
                  "model is NULL");

    plinth_d3d11_renderer *renderer = plinth_d3d11_renderer_create(device, NULL, NULL);
    plinth_d3d11_renderer *other = plinth_d3d11_renderer_create(device, NULL, NULL);
    plinth_render_model *others = plinth_d3d11_renderer_upload(other, scene, NULL);
    CHECK_REFUSED(plinth_d3d11_renderer_upload(renderer, NULL, &error), "scene is NULL");
    CHECK_REFUSED(plinth_d3d11_render(renderer, others, NULL, &error), "another renderer's");
    const plinth_view huge = {.width = 100000, .height = 1};
    CHECK(!plinth_d3d11_render_pixels(renderer, NULL, &huge, &error));
    CHECK(error.status == PLINTH_ERROR_LIMIT);
    ID3D11DeviceContext_ClearState(context);
    CHECK_REFUSED(plinth_d3d11_render(renderer, NULL, NULL, &error), "no render target");
    plinth_d3d11_renderer_free(other);
    plinth_d3d11_renderer_free(renderer);
    plinth_d3d11_render_model_free(NULL);
    plinth_d3d11_renderer_free(NULL);
}

int main(void) {
    open_stage();
    const plinth_scene *scene = load_rig(NULL);
    refuses_bad_arguments(scene);

    plinth_pose *pose = plinth_pose_create(scene);
    plinth_pose_set_morph_weight(pose, scene->nodes[0], 1, 1);
    plinth_pose_update(pose);
    watch_direct3d();
    refusal = E_OUTOFMEMORY;
    fail_each(&calls_left, pose);
    fail_each(&allocations_left, pose);
    return 0;
}
