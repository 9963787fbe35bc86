/* Measures the files that a model came from, and sets them beside what was written. */
#include "commands/savings.h"

#include "base/compiler.h"
#include "base/system/system.h"
#include "support/text.h"
#include "text/json/writer.h"

static uint64_t size_of_file(const char *path) {
    intptr_t descriptor = 0;
    uint64_t size = 0;
    if (pl_system_open(path, &descriptor, &size)) {
        return 0;
    }
    pl_system_close(descriptor);
    return size;
}

/* No format says which of its bytes are keys, so a model's own file is divided as its loaded bytes
 * are. An archive may be smaller than the images in it. */
void measure_inputs(savings *saved, const plinth_scene *scene, const settings *chosen) {
    uint64_t left = chosen->piped.size, images = 0, clips = 0;
    for (size_t i = 0; i < scene->file_count; i++) {
        left += size_of_file(scene->files[i]);
    }
    for (size_t i = 0; i < scene->image_count; i++) {
        const plinth_image *image = scene->images[i];
        images += image->file ? size_of_file(image->file) : image->embedded_size;
    }
    for (size_t i = 0; i < chosen->load.clip_count; i++) {
        clips += size_of_file(chosen->clips[i]);
    }
    const plinth_sizes *loaded = &saved->sizes.gpu_before;
    saved->file = chosen->file;
    saved->read.textures = PL_MIN(images, left);
    left -= saved->read.textures;
    saved->read.animation = clips > 0 || loaded->animation == 0
                                ? PL_MIN(clips, left)
                                : (uint64_t)((double)left * (double)loaded->animation /
                                             (double)(loaded->animation + loaded->geometry));
    saved->read.geometry = left - saved->read.animation;
}

enum {
    ROW_COUNT = 4
};

static const char *const row_names[ROW_COUNT] = {"geometry", "animation", "textures", "total"};

static uint64_t size_in_row(const plinth_sizes *sizes, size_t row) {
    const uint64_t rows[ROW_COUNT] = {sizes->geometry, sizes->animation, sizes->textures,
                                      sizes->geometry + sizes->animation + sizes->textures};
    return rows[row];
}

/* ---- As a table ---------------------------------------------------------------------------- */

static void print_size(FILE *stream, uint64_t size, bool is_estimated) {
    char text[40];
    snprintf(text, sizeof text, "%s%s", is_estimated ? "~" : "", group_digits(size).text);
    fprintf(stream, " %13s", text);
}

static void print_table(FILE *stream, const savings *saved) {
    bool is_split_estimated = saved->sizes.gpu_before.animation > 0; /* see measure_inputs */
    print_escaped(stream, saved->file);
    fprintf(stream, "\n  %-9s %13s %13s %13s %13s\n", "bytes", "disk before", "disk after",
            "GPU before", "GPU after");
    for (size_t row = 0; row < ROW_COUNT; row++) {
        fprintf(stream, "  %-9s", row_names[row]);
        print_size(stream, size_in_row(&saved->read, row), is_split_estimated && row < 2);
        print_size(stream, size_in_row(&saved->sizes.written, row), false);
        print_size(stream, size_in_row(&saved->sizes.gpu_before, row), false);
        print_size(stream, size_in_row(&saved->sizes.gpu_after, row), false);
        fputc('\n', stream);
    }
}

/* ---- As JSON ------------------------------------------------------------------------------- */

static void put_before_and_after(pl_json_writer *json, const char *key, const plinth_sizes *before,
                                 const plinth_sizes *after) {
    pl_json_begin_object(json, key);
    for (size_t side = 0; side < 2; side++) {
        pl_json_begin_object(json, side == 0 ? "before" : "after");
        for (size_t row = 0; row < ROW_COUNT; row++) {
            pl_json_put_integer(json, row_names[row], size_in_row(side == 0 ? before : after, row));
        }
        pl_json_end_object(json);
    }
    pl_json_end_object(json);
}

static void print_json(FILE *stream, const savings *list, size_t count) {
    pl_json_writer json = {.sink = pl_json_to_stream, .user = stream, .line_levels = 3};
    pl_json_begin_array(&json, NULL);
    for (const savings *saved = list; saved < list + count; saved++) {
        if (saved->file) {
            pl_json_begin_object(&json, NULL);
            pl_json_put_string(&json, "file", saved->file);
            put_before_and_after(&json, "disk", &saved->read, &saved->sizes.written);
            put_before_and_after(&json, "gpu", &saved->sizes.gpu_before, &saved->sizes.gpu_after);
            pl_json_end_object(&json);
        }
    }
    pl_json_end_array(&json);
    pl_json_finish(&json);
    fputc('\n', stream);
}

void print_savings(FILE *stream, const savings *list, size_t count, bool as_json) {
    if (as_json) {
        print_json(stream, list, count);
    }
    for (size_t i = 0; !as_json && i < count; i++) {
        if (list[i].file) {
            print_table(stream, &list[i]);
        }
    }
}
