/* Prints each picture's camera as the matrices of computer vision, row by row. */
#include "commands/cameras.h"

#include "text/json/writer.h"

static void put_rows(pl_json_writer *json, const char *key, const double *columns, size_t side) {
    pl_json_begin_array(json, key);
    for (size_t row = 0; row < side; row++) {
        pl_json_begin_array(json, NULL);
        for (size_t column = 0; column < side; column++) {
            pl_json_put_double(json, NULL, columns[side * column + row] + 0.0);
        }
        pl_json_end_array(json);
    }
    pl_json_end_array(json);
}

/* The extrinsics take the file's coordinates, as --eye does. */
static void put_camera(pl_json_writer *json, plinth_calibration camera, const double origin[3]) {
    const double *focal = camera.focal_length, *center = camera.center;
    const double intrinsics[9] = {focal[0], 0, 0, 0, focal[1], 0, center[0], center[1], 1};
    for (size_t i = 0; i < 9; i++) {
        camera.world_to_camera[12 + i % 3] -=
            camera.world_to_camera[i / 3 * 4 + i % 3] * origin[i / 3];
    }
    pl_json_begin_object(json, NULL);
    pl_json_put_integer(json, "width", camera.width);
    pl_json_put_integer(json, "height", camera.height);
    pl_json_put_bool(json, "orthographic", camera.is_orthographic);
    put_rows(json, "intrinsics", intrinsics, 3);
    put_rows(json, "extrinsics", camera.world_to_camera, 4);
    pl_json_end_object(json);
}

void print_cameras(FILE *stream, const model_cameras *list, size_t count) {
    pl_json_writer json = {.sink = pl_json_to_stream, .user = stream, .line_levels = 4};
    pl_json_begin_array(&json, NULL);
    for (const model_cameras *model = list; model < list + count; model++) {
        if (model->file) {
            pl_json_begin_object(&json, NULL);
            pl_json_put_string(&json, "file", model->file);
            pl_json_begin_array(&json, "cameras");
            for (size_t i = 0; i < model->frame_count; i++) {
                put_camera(&json, model->frames[i], model->origin);
            }
            pl_json_end_array(&json);
            pl_json_end_object(&json);
        }
    }
    pl_json_end_array(&json);
    pl_json_finish(&json);
    fputc('\n', stream);
}
