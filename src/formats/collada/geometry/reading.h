/* What the steps of reading one geometry share.
 *
 * A primitive's <p> holds a few numbers for each corner: an index for each of its inputs. With
 * positions at offset 0 and normals at offset 1, "7 0  8 0  9 1" is a triangle. */
#ifndef PL_FORMATS_COLLADA_GEOMETRY_READING_H
#define PL_FORMATS_COLLADA_GEOMETRY_READING_H

#include "formats/collada/geometry/geometry.h"

/* Binormals and tangents have three floats each, until they become plinth's tangents. */
#define PL_DAE_BINORMALS PL_JOINTS
#define PL_DAE_CHANNEL_COUNT (PL_DAE_BINORMALS + 1)

/* What a primitive has of one channel. */
typedef struct pl_dae_column {
    uint32_t offset;       /* among a corner's numbers */
    uint32_t first, count; /* of its source's values in the channel; none if it has no such input */
} pl_dae_column;

typedef struct pl_dae_primitive {
    const pl_xml_element *element;
    size_t stride; /* the numbers for one corner */
    pl_dae_column columns[PL_DAE_CHANNEL_COUNT];
    pl_dae_uv_sets uv_sets;
    uint32_t face_sets[PLINTH_POINTS + 1]; /* by topology, plus one; 0 until it has such a face */
} pl_dae_primitive;

/* Some items of an accessor, which become some values of a channel. */
typedef struct pl_dae_value_range {
    const pl_dae_accessor *accessor;
    pl_channel_id channel;
    uint32_t first_item, first_value, count;
    uint32_t bad_count; /* of those that are no number, or a normal of no length */
} pl_dae_value_range;

/* Some corners of a primitive, which follow each other in `numbers`. */
typedef struct pl_dae_corner_range {
    const pl_dae_primitive *primitive;
    const int32_t *numbers;
    uint32_t first, count;
    uint32_t gaps, strays; /* a bit for each channel that has any: no index, or one out of range */
} pl_dae_corner_range;

typedef struct pl_dae_reading {
    pl_dae *dae;
    pl_load *load;
    pl_dae_geometry *geometry;
    bool is_target;
    bool has_bad_positions; /* which are NaN until the faces are read */
    pl_source *source;
    pl_channel channels[PL_DAE_CHANNEL_COUNT];
    PL_ARRAY(pl_dae_primitive) primitives;
    PL_ARRAY(pl_dae_value_range) value_ranges;
    PL_ARRAY(pl_dae_corner_range) corner_ranges;
    PL_ARRAY(pl_dae_face_set) face_sets;
    pl_table face_set_numbers;
    PL_ARRAY(int32_t *) blocks; /* of corners that had to be put in another order */
} pl_dae_reading;

#define PL_DAE_RANGE_SIZE ((uint32_t)16 << 10)

/* values.c: the first fills the channels' values. The second deals with the bad ones, once the
 * corners have their indices, and makes the tangents. */
bool pl_dae_read_values(pl_dae_reading *reading);
bool pl_dae_finish_values(pl_dae_reading *reading);

/* faces.c: adds a primitive's runs and ranges of corners. The positions have their values. */
bool pl_dae_read_faces(pl_dae_reading *reading, pl_dae_primitive *primitive);

/* Returns false. */
bool pl_dae_fail_at_index(pl_dae_reading *reading, const pl_dae_primitive *primitive);

#endif
