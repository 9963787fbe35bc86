/* One large thing that a file names many times is either searched once, or meets the limit. */
#include "collada/dae_text.h"

#define MANY 5000

/* In the pattern, "{x}" stands for MANY of x, and "[x]" for 32 times as many. */
static char *repeat_in(const char *pattern) {
    test_text text = {0};
    while (*pattern) {
        bool repeats = strchr("{[", *pattern) != NULL;
        size_t count = !repeats ? 1 : *pattern == '{' ? MANY : 32 * MANY;
        pattern += repeats;
        size_t size = strcspn(pattern, "{}[]");
        char *piece = calloc(count * size + 1, 1);
        for (size_t i = 0; i < count; i++) {
            memcpy(piece + i * size, pattern, size);
        }
        text_add(&text, "%s", piece);
        free(piece);
        pattern += size + repeats;
    }
    return text.bytes;
}

// clang-format off
#define CLUTTER "{<a/><a/><a/><a/>}"
#define NODES(content) SCENE("{<node>" content "</node>}")
#define CONTROLLER(content) "<library_controllers><controller id='c'>" content "</controller></library_controllers>"
#define CONTROL "<instance_controller url='#c'/>"
#define KEYS INPUT("INPUT", "t", 0) INPUT("OUTPUT", "t", 0)
#define ANIMATION(content) "<library_animations><animation>" SOURCE("t", 1, "0 .01") content "</animation></library_animations>"
#define MESH(rest) GEOMETRY("g", "0 0 0 1 0 0 0 1 0", rest)
#define TWO_UV_SETS "<triangles material='m'>" VERTEX INPUT("TEXCOORD", "p", 0) INPUT("TEXCOORD", "p", 0) "<p>0 1 2</p></triangles>"
#define MAPPED(image, texcoord) "<library_images><image id='i'>" image "</image></library_images>" \
    MATERIAL("m", "", "<phong><diffuse><texture texture='i' texcoord='" texcoord "'/></diffuse></phong>")
// clang-format on

static void what_is_searched_once_loads(void **state) {
    (void)state;
    // clang-format off
    static const char *const patterns[] = {
        COLLADA(CONTROLLER(CLUTTER) SCENE(NODE("n", "{" CONTROL "}"))),
        COLLADA(SCENE(NODE("n", "<[x] sid='t'/>"))
                ANIMATION("<sampler id='s'>" KEYS "</sampler>{<channel source='#s' target='n/t'/>}"))};
    // clang-format on
    for (size_t i = 0; i < COUNT_OF(patterns); i++) {
        char *text = repeat_in(patterns[i]);
        const plinth_scene *scene = load_text(text, NULL);
        assert_int_equal(scene->warnings[0]->count, MANY);
        plinth_scene_free(scene);
        free(text);
    }
}

static void one_animation_may_have_all_channels(void **state) {
    (void)state;
    test_text channels = {0}, text = {0};
    for (unsigned i = 0; i < MANY; i++) {
        text_add(&channels,
                 "<sampler id='s%u'>" KEYS "</sampler><channel source='#s%u' target='n/t.X'/>", i,
                 i);
    }
    text_add(&text,
             COLLADA(TRIANGLE("g") SCENE(
                 NODE("n", "<translate sid='t'>0 0 0</translate>" PLACE("g"))) ANIMATION("%s")),
             channels.bytes);
    const plinth_scene *scene = load_clean(text.bytes);
    assert_int_equal(scene->animations[0]->track_count, 1);
    plinth_scene_free(scene);
    free(channels.bytes), free(text.bytes);
}

static void what_is_searched_each_time_is_refused(void **state) {
    (void)state;
    // clang-format off
    static const char *const patterns[] = {
        COLLADA(MESH("<triangles material='[x]'>" VERTEX "<p>0 1 2</p></triangles>") NODES(PLACE("g"))),
        COLLADA(TRIANGLE("g") CONTROLLER("<morph source='#g[ ]'/>") NODES(CONTROL)),
        COLLADA(TRIANGLE("g") CONTROLLER("<morph [x]='' source='#g'/>") NODES(CONTROL)),
        COLLADA(TRIANGLE("g") CONTROLLER("<morph source='#g'>" CLUTTER "</morph>") NODES(CONTROL)),
        COLLADA(TRIANGLE("g") CONTROLLER("<skin source='#g'>" NAMES("j", "Name", "[x]")
                TAG("joints", INPUT("JOINT", "j", 0)) "</skin>") SCENE("<node sid='a'/>{<node>" CONTROL "</node>}")),
        COLLADA(MESH(TWO_UV_SETS) MAPPED("<init_from>a.png</init_from>", "[0]") NODES(PLACE("g"))),
        COLLADA("<library_geometries><geometry id='g'><mesh><vertices>" CLUTTER "</vertices>{<lines/>}</mesh></geometry></library_geometries>"),
        COLLADA(ANIMATION("<source id='z'>" CLUTTER "</source><sampler id='s'>" KEYS "</sampler>{<channel source='#s' target='z'/>}"))};
    // clang-format on
    for (size_t i = 0; i < COUNT_OF(patterns); i++) {
        char *text = repeat_in(patterns[i]);
        plinth_error error = load_bad_text(text, NULL);
        assert_int_equal(error.status, PLINTH_ERROR_LIMIT);
        assert_non_null(strstr(error.cause, "too many times"));
        free(text);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_is_searched_once_loads),
        cmocka_unit_test(one_animation_may_have_all_channels),
        cmocka_unit_test(what_is_searched_each_time_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
