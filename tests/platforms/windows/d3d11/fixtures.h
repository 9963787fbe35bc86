/* Small models and images, by way of files in the working directory. */
#ifndef TESTS_D3D11_FIXTURES_H
#define TESTS_D3D11_FIXTURES_H

#include "../../../support/posed_models.h"
#include "stage.h"

/* Fills the stage, with uvs from (0, 0) at the top left to (1, 1). */
#define QUAD_OBJ                                                                                   \
    "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nf 1/1 2/2 3/3 4/4\n"

/* `material` is the body of a newmtl, or NULL for none. */
const plinth_scene *load_obj(const char *text, const char *material, const plinth_options *options);

/* The accessors of a glTF file, each of three elements. */
typedef struct corner_values {
    size_t width;
    float values[12];
} corner_values;

/* `members` is JSON with ' in place of ". */
const plinth_scene *load_gltf(const char *members, const corner_values *accessors, size_t count,
                              const plinth_options *options);

/* Two parts that are skinned and morphed, whose right angles are at the stage's top left and bottom
 * left. The second target, at weight 1, slants normals and tangents and moves the lower part 1 to
 * the right. Nodes 1 and 2 move both alike; the mesh's own node lies far off. */
const plinth_scene *load_rig(const plinth_options *options);

/* One of those in posed_models.h. */
const plinth_scene *load_posed_model(const char *members, const plinth_options *options);

/* Every kind of index, with and without a base vertex. */
#define INDEX_OPTION_COUNT 6
plinth_options index_options(int which);

typedef struct dds_shape {
    DXGI_FORMAT format;
    uint32_t width, height, level_count, layer_count;
    bool is_cube;
} dds_shape;

void write_dds(const char *path, dds_shape shape, const void *pixels, size_t size);

#endif
