/* Pieces of small USD files, for tests to put together as string literals. */
#ifndef TESTS_USD_USDA_TEXT_H
#define TESTS_USD_USDA_TEXT_H

#include "support/scenes.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// clang-format off
#define LAYER(settings) "#usda 1.0\n(metersPerUnit = 1; " settings ")\n"
#define USDA LAYER("")
#define DEF(type, name, content) "def " #type " '" name "' {\n" content "}\n"
#define PRIM(name, metadata, content) "def '" name "' (" metadata ") {\n" content "}\n"
#define TRIANGLE "int[] faceVertexCounts = [3]\nint[] faceVertexIndices = [0, 1, 2]\n" \
    "point3f[] points = [(0, 0, 0), (1, 0, 0), (0, 1, 0)]\n"
/* Two faces that meet at a right angle, along the y axis. */
#define FOLD "int[] faceVertexCounts = [3, 3]\nint[] faceVertexIndices = [0, 1, 2, 0, 2, 3]\n" \
    "point3f[] points = [(0, 0, 0), (1, 0, 0), (0, 1, 0), (0, 0, 1)]\n"
#define MOVED(to) "double3 xformOp:translate = " to "\nuniform token[] xformOpOrder = ['xformOp:translate']\n"
// clang-format on

/* A model that must load with no warning. */
static inline const plinth_scene *load_clean(const char *text) {
    const plinth_scene *scene = load_text(text, NULL);
    if (scene->warning_count > 0) {
        fail_msg("%s", scene->warnings[0]->message);
    }
    return scene;
}

static inline void assert_holds(const char *text, const char *part) {
    if (!strstr(text, part)) {
        fail_msg("'%s' lacks '%s'", text, part);
    }
}

static inline void assert_warns(const plinth_scene *scene, const char *code, const char *part) {
    const plinth_warning *warning = find_warning(scene, code);
    assert_holds(warning ? warning->message : code, part);
}

static inline const plinth_scene *load_path(const char *path, const plinth_options *options) {
    plinth_error error;
    const plinth_scene *scene = plinth_load_file(path, options, &error);
    if (!scene) {
        fail_msg("%s", error.message);
        abort();
    }
    assert_guarantees(scene);
    return scene;
}

#endif
