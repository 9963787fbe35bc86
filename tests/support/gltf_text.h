/* Small glTF files, written as JSON with ' in place of ". */
#ifndef TESTS_SUPPORT_GLTF_TEXT_H
#define TESTS_SUPPORT_GLTF_TEXT_H

#include "support/scenes.h"
#include "support/text.h"

/* Three floats for each corner of a triangle, as accessors[0], and a mesh of it. */
#define GLTF_TRIANGLE GLTF_FLOATS("VEC3", 0, 0, 0, 1, 0, 0, 0, 1, 0)
#define GLTF_MESH "'meshes':[{'primitives':[{'attributes':{'POSITION':0}}]}],"

typedef struct gltf_floats {
    const char *type; /* NULL ends a list */
    const float *values;
    size_t count;
} gltf_floats;

#define GLTF_FLOATS(type, ...)                                                                     \
    { type, (const float[]){__VA_ARGS__}, sizeof((const float[]){__VA_ARGS__}) / sizeof(float) }

void add_base64(test_text *text, const void *bytes, size_t size);

/* Of any length, with each ' turned into ". */
void add_json(test_text *text, const char *json);

/* A file with these members, an "asset", and an accessor for each of `data`, which may be NULL. */
test_text gltf_text(const char *members, const gltf_floats *data);

const plinth_scene *load_gltf(const char *members, const gltf_floats *data,
                              const plinth_options *options);

/* The cause must hold `words`. */
void assert_gltf_refused(const char *members, const gltf_floats *data, const char *words);
void assert_cause(plinth_error error, const char *words);

#endif
