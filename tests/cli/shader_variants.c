/* Writes the renderer's shaders into the current folder, as N.vert and N.frag: for each shading,
 * with no feature, with each alone, and with all. Also pose.glsl, which examples include. */
#include "renderer/sources.h"

#include <plinth/gl.h>
#include <stdio.h>

static bool write_texts(const char *name, const char *const *texts, size_t count) {
    FILE *file = fopen(name, "w");
    for (size_t i = 0; file && i < count; i++) {
        fputs(texts[i], file);
    }
    return file && fclose(file) == 0;
}

static bool write_variant(program_key key) {
    static int count;
    program_sources sources;
    write_sources(&sources, key);
    char vertex[32];
    char fragment[32];
    snprintf(vertex, sizeof vertex, "%d.vert", count);
    snprintf(fragment, sizeof fragment, "%d.frag", count++);
    return write_texts(vertex, sources.vertex, sizeof sources.vertex / sizeof(char *)) &&
           write_texts(fragment, sources.fragment, sizeof sources.fragment / sizeof(char *));
}

int main(void) {
    bool written = write_texts("pose.glsl", (const char *[]){plinth_gl_pose_glsl()}, 1);
    for (shading mode = 0; mode < SHADING_COUNT; mode++) {
        program_key key = {.shading = mode};
        written &= write_variant(key);
        key.maps = (1U << MAP_COUNT) - 1;
        for (size_t slot = 0; slot < MAP_COUNT; slot++) {
            key.uv_sets[slot] = slot % UV_SET_COUNT;
        }
        for (key.features = 1; key.features < ALL_FEATURES; key.features *= 2) {
            written &= write_variant(key);
        }
        key.features = ALL_FEATURES;
        written &= write_variant(key);
    }
    return written ? 0 : 1;
}
