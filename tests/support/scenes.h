/* Loading scenes in tests, and looking into them. */
#ifndef TESTS_SUPPORT_SCENES_H
#define TESTS_SUPPORT_SCENES_H

#include "support/testing.h"

/* Loads a model that must load, and holds it to every guarantee. `options` may be NULL. */
const plinth_scene *load_text(const char *text, const plinth_options *options);

/* Loads a model that must not. */
plinth_error load_bad_text(const char *text, const plinth_options *options);

/* Fails each of the load's allocations in turn. It must say so, and free all that it took. */
void assert_any_allocation_may_fail(const char *text, plinth_options options);

void assert_guarantees(const plinth_scene *scene);

/* The same buffers byte for byte, and the same draws, nodes and warnings. */
void assert_same_scene(const plinth_scene *a, const plinth_scene *b);

/* The vertex that a draw's i-th index names, counted from its part's first. */
uint32_t index_at(const plinth_draw *draw, size_t i);

/* How many indices a draw has, or how many vertices if there are no indices. */
size_t draw_corner_count(const plinth_draw *draw);

/* An attribute of that vertex, which must be of floats; NULL if the layout lacks it. */
const float *corner_value(const plinth_draw *draw, size_t i, plinth_semantic semantic);

typedef struct decoded_value {
    float at[4]; /* 0 past the attribute's components */
} decoded_value;

/* An attribute of any type, which the layout must have. Directions get their signs back. */
decoded_value decoded_corner(const plinth_draw *draw, size_t i, plinth_semantic semantic,
                             uint32_t set);

/* The same for one of the part's vertices. */
decoded_value decoded_attribute(const plinth_draw *draw, size_t vertex, plinth_semantic semantic);

/* The vertex that a level's i-th index names, counted from its part's first. */
uint32_t lod_index_at(const plinth_draw *draw, size_t level, size_t i);

/* The most that storing `value` in this component of the attribute may move it. */
double rounding_error(const plinth_attribute *attribute, uint32_t component, float value);

/* In bytes. */
uint32_t attribute_size(const plinth_attribute *attribute);

/* NULL if the scene has no warning with this code. */
const plinth_warning *find_warning(const plinth_scene *scene, const char *code);

/* Unlike assert_memory_equal, it doesn't print megabytes when they differ. */
#define assert_same_bytes(a, b, size) assert_true(memcmp(a, b, size) == 0)

#define assert_vector(got, tolerance, ...)                                                         \
    do {                                                                                           \
        const float wanted[] = {__VA_ARGS__};                                                      \
        for (size_t axis = 0; axis < COUNT_OF(wanted); axis++) {                                   \
            assert_float_equal((got)[axis], wanted[axis], tolerance);                              \
        }                                                                                          \
    } while (0)

#endif
