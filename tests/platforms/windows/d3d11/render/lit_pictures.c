/* Draws pictures with one renderer, as `plinth render` would, and writes their RGBA bytes.
 * usage: d3d11_lit_pictures [MODEL OUTPUT ENVIRONMENT|- NUMBERS]...
 * NUMBERS has commas between the members of `numbers`. */
#define COBJMACROS
#include <d3d11.h>
#include <plinth/d3d11.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum numbers {
    WIDTH,
    HEIGHT,
    EYE,
    TARGET = EYE + 3,
    FOV = TARGET + 3,
    SHADING,
    LIGHTS,
    BACKGROUND,
    BACKGROUND_COLOR,
    SECONDS = BACKGROUND_COLOR + 3, /* into the first clip; negative for none */
    NUMBER_COUNT
};

static plinth_error error;

static void require(bool condition) {
    if (!condition) {
        fprintf(stderr, "%s\n", error.status != PLINTH_OK ? error.message : "something failed");
        exit(1);
    }
}

static plinth_view view_of(const float *numbers) {
    plinth_view view = {.width = (uint32_t)numbers[WIDTH],
                        .height = (uint32_t)numbers[HEIGHT],
                        .fov = numbers[FOV],
                        .shading = (plinth_shading)numbers[SHADING],
                        .lights = (plinth_lights)numbers[LIGHTS],
                        .background = (plinth_background)numbers[BACKGROUND],
                        .has_eye = true,
                        .has_target = true};
    for (int i = 0; i < 3; i++) {
        view.eye[i] = numbers[EYE + i];
        view.target[i] = numbers[TARGET + i];
        view.background_color[i] = (uint8_t)numbers[BACKGROUND_COLOR + i];
    }
    return view;
}

static void draw(plinth_d3d11_renderer *renderer, const char *path, const char *output,
                 const float *numbers) {
    const plinth_options options = {.mipmaps = true,
                                    .device_formats = plinth_d3d11_renderer_formats(renderer)};
    const plinth_scene *scene = plinth_load_file(path, &options, &error);
    require(scene);
    plinth_render_model *model = plinth_d3d11_renderer_upload(renderer, scene, &error);
    plinth_pose *pose = plinth_pose_create(scene);
    require(model && pose);
    if (numbers[SECONDS] >= 0) {
        plinth_pose_sample(pose, scene->animations[0], numbers[SECONDS]);
    }
    plinth_view view = view_of(numbers);
    view.pose = pose;
    const uint8_t *pixels = plinth_d3d11_render_pixels(renderer, model, &view, &error);
    FILE *file = pixels ? fopen(output, "wb") : NULL;
    require(file && fwrite(pixels, 4 * view.width, view.height, file) == view.height &&
            fclose(file) == 0);
    plinth_pose_free(pose);
    plinth_d3d11_render_model_free(model);
    plinth_scene_free(scene);
}

static void use_environment(plinth_d3d11_renderer *renderer, const char *path) {
    bool is_studio = strcmp(path, "-") == 0;
    const plinth_image *image = is_studio ? NULL : plinth_load_image(path, NULL, &error);
    require((is_studio || image) && plinth_d3d11_renderer_set_environment(renderer, image, &error));
    plinth_image_free(image);
}

int main(int count, char **arguments) {
    /* The lowest that the renderer takes. */
    const D3D_FEATURE_LEVEL level = D3D_FEATURE_LEVEL_10_1;
    ID3D11Device *device;
    require(count % 4 == 1 && D3D11CreateDevice(NULL, D3D_DRIVER_TYPE_WARP, NULL, 0, &level, 1,
                                                D3D11_SDK_VERSION, &device, NULL, NULL) == S_OK);
    /* The reference comes from llvmpipe, on which `plinth render` uses no anisotropy. */
    plinth_d3d11_renderer *renderer = plinth_d3d11_renderer_create(
        device, &(plinth_d3d11_renderer_options){.anisotropy = 1}, &error);
    require(renderer);
    const char *environment = "-";
    for (char **picture = arguments + 1; *picture; picture += 4) {
        float numbers[NUMBER_COUNT];
        char *text = picture[3];
        for (int i = 0; i < NUMBER_COUNT; i++) {
            numbers[i] = strtof(text + (i > 0), &text);
        }
        if (strcmp(picture[2], environment) != 0) {
            environment = picture[2];
            use_environment(renderer, environment);
        }
        draw(renderer, picture[0], picture[1], numbers);
    }
    plinth_d3d11_renderer_free(renderer);
    ID3D11Device_Release(device);
    return 0;
}
