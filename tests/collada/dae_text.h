/* Pieces of small Collada files, for tests to put together as string literals. */
#ifndef TESTS_COLLADA_DAE_TEXT_H
#define TESTS_COLLADA_DAE_TEXT_H

#include "support/scenes.h"
#include "support/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// clang-format off
#define TAG(name, content) "<" name ">" content "</" name ">"
#define TOOL(name) TAG("asset", TAG("contributor", TAG("authoring_tool", name)))
#define EXTRA(content) "<extra><technique profile='any'>" content "</technique></extra>"
#define SOURCE(id, stride, numbers) \
    "<source id='" id "'><float_array id='" id "-a'>" numbers "</float_array><technique_common>" \
    "<accessor source='#" id "-a' stride='" #stride "'/></technique_common></source>"
#define NAMES(id, kind, words) "<source id='" id "'>" TAG(kind "_array", words) "</source>"
#define INPUT(semantic, source, offset) \
    "<input semantic='" semantic "' source='#" source "' offset='" #offset "'/>"
#define VERTEX INPUT("VERTEX", "v", 0)

/* Every mesh calls its sources by the same ids, as some exporters do. */
#define GEOMETRY(id, positions, rest) \
    "<library_geometries><geometry id='" id "' name='" id " shape'><mesh>" SOURCE("p", 3, positions) \
    "<vertices id='v'>" INPUT("POSITION", "p", 0) "</vertices>" rest \
    "</mesh></geometry></library_geometries>"
#define FACES(indices) "<triangles material='m'>" VERTEX TAG("p", indices) "</triangles>"
#define TRIANGLE(id) GEOMETRY(id, "0 0 0 1 0 0 0 1 0", FACES("0 1 2"))

#define NODE(id, content) "<node id='" id "'>" content "</node>"
#define PLACE(id) "<instance_geometry url='#" id "'/>"
#define SCENE(nodes) \
    "<library_visual_scenes><visual_scene id='s'>" nodes "</visual_scene></library_visual_scenes>" \
    "<scene><instance_visual_scene url='#s'/></scene>"
#define COLLADA(content) "<?xml version='1.0'?><COLLADA version='1.4.1'>" content "</COLLADA>"

#define MATERIAL(id, parameters, technique) \
    "<library_effects><effect id='" id "-fx'><profile_COMMON>" parameters TAG("technique", technique) \
    "</profile_COMMON></effect></library_effects><library_materials><material id='" id "'>" \
    "<instance_effect url='#" id "-fx'/></material></library_materials>"
#define PAINT(geometry, material, inputs) \
    "<instance_geometry url='#" geometry "'><bind_material><technique_common>" \
    "<instance_material symbol='m' target='#" material "'>" inputs "</instance_material>" \
    "</technique_common></bind_material></instance_geometry>"
// clang-format on

/* A model that must load with no warning. */
static inline const plinth_scene *load_clean(const char *text) {
    const plinth_scene *scene = load_text(text, NULL);
    assert_string_equal(scene->warning_count > 0 ? scene->warnings[0]->message : "", "");
    return scene;
}

static inline void assert_warns(const char *text, const char *code, const char *words) {
    const plinth_scene *scene = load_text(text, NULL);
    const plinth_warning *warning = find_warning(scene, code);
    assert_true(warning && strstr(warning->message, words) && warning->line > 0);
    plinth_scene_free(scene);
}

/* Where a draw's corner is in the world, in a pose or with NULL at rest. */
static inline decoded_value posed_corner(const plinth_draw *draw, const plinth_pose *pose,
                                         size_t corner, plinth_semantic semantic) {
    decoded_value all[64];
    assert_true(draw->vertex_count <= COUNT_OF(all));
    assert_true(plinth_deform(draw, pose, semantic, 0, 4, all->at));
    return all[index_at(draw, corner)];
}

#define assert_corner(draw, pose, corner, ...)                                                     \
    do {                                                                                           \
        const decoded_value got = posed_corner(draw, pose, corner, PLINTH_POSITION);               \
        assert_vector(got.at, 2e-3F, __VA_ARGS__);                                                 \
    } while (0)

#endif
