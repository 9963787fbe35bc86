/* Geometry as a reader hands it over: arrays of values, each with its own index per corner, and
 * runs of faces over those corners. Readers leave triangulating, welding and normals to this
 * folder. All arrays are blocks of the load's scratch memory, which the mesh steps may release,
 * replace or hand to the scene. */
#ifndef PL_MESH_SOURCE_H
#define PL_MESH_SOURCE_H

#include "base/array.h"
#include "mesh/channel.h"

typedef struct pl_channel {
    float *values;     /* NULL if the source lacks the channel; else as plinth.h guarantees them */
    uint32_t *indices; /* one for each corner; NULL if the positions' indices serve here too */
    uint32_t count;
    bool has_gaps; /* some indices may be PL_NONE; never so for positions */
} pl_channel;

/* Faces of one size whose corners follow each other. In a part of lines a face is a polyline, and
 * in a part of points it is a list of them. */
typedef struct pl_run {
    uint32_t first_corner;
    uint32_t face_count;
    uint32_t face_size;
    uint32_t part;
    uint32_t smoothing_group; /* 0 is flat */
} pl_run;

/* What becomes one plinth_part. */
typedef struct pl_source_part {
    plinth_part
        *result;       /* the reader sets its material and topology, and the mesh steps the rest */
    uint32_t channels; /* set by the mesh steps: bit i says that its vertices have channel i */
    uint32_t mesh;     /* the index of the mesh that it belongs to */
} pl_source_part;

/* What one morph target adds to one channel. See morphs.h. */
typedef struct pl_deltas {
    uint32_t target;
    pl_channel_id channel;
    float *values; /* pl_delta_width floats each */
    uint32_t count;
    bool is_sparse; /* otherwise there is one for each position */
} pl_deltas;

/* One of the sparse deltas that move a position. */
typedef struct pl_delta_link {
    const float *delta;
    uint32_t list; /* its place in the source's `deltas` */
    uint32_t next; /* the position's next link plus one, or 0 */
} pl_delta_link;

/* The names and widths of custom attributes, in the scene's memory. See custom.h. */
typedef struct pl_customs {
    const plinth_custom_attribute *const *items;
    size_t count;
} pl_customs;

/* A level of detail: other triangles over a part's vertices. */
typedef struct pl_lod {
    uint32_t *indices;
    uint32_t index_count;
    float error;
} pl_lod;

#define PL_MOST_LODS 100
#define PL_UNKNOWN_ERROR (-1.0F)

typedef struct pl_source {
    pl_channel channels[PL_CHANNEL_COUNT];
    uint32_t corner_count;
    PL_ARRAY(pl_run) runs; /* in the order of their corners, covering all of them */
    PL_ARRAY(pl_source_part) parts;
    bool has_smoothing_groups;
    bool lacked_normals;          /* set by the mesh steps, if they made any */
    pl_made_normals made_normals; /* the same, where there are morph targets */
    uint32_t interleaved;         /* its channels, after pl_set_interleaved; otherwise 0 */

    /* The levels that the file stores, if it has one part, of triangles. Their indices are numbers
     * of corners, which welding leaves in place, and their errors may be PL_UNKNOWN_ERROR. */
    pl_lod *lods;
    uint32_t lod_count;

    /* The rest goes by the positions as the reader lists them. See origins.h. */
    uint64_t first_origin;
    const uint32_t *file_indices; /* each one's number in the file, or NULL if it is the same */
    const struct pl_position_list *list; /* see scene/file_order.h */
    PL_ARRAY(pl_deltas) deltas;          /* in the order of their targets */
    PL_ARRAY(pl_delta_link) links;
    uint32_t *first_links; /* for each position, plus one; NULL if no deltas are sparse */
    pl_customs customs;
    float **custom_values; /* for each of those, or NULL if it is not wanted; NULL if none is */
} pl_source;

/* Makes a source of two blocks that are fit to be the scene's buffers, as pl_is_complete judges,
 * and that the mesh steps then leave alone. No other such source may have the same channels. The
 * reader adds parts and runs as usual, and sets each part's ranges, bounds and lods itself. */
void pl_set_interleaved(pl_source *source, uint32_t channels, float *vertices,
                        uint32_t vertex_count, uint32_t *indices);

/* Adds faces whose corners are the next ones; the run's `first_corner` is set here. */
bool pl_add_run(pl_load *load, pl_source *source, pl_run run);

/* Gives a part `count` levels, and returns them to be filled in. NULL if the load failed. */
plinth_lod *pl_list_lods(pl_load *load, plinth_part *part, size_t count);

/* Removes faces from the front of a run and returns them: the fewest that have `corner_count`
 * corners, or all. */
static inline pl_run pl_take_faces(pl_run *from, uint32_t corner_count) {
    pl_run taken = *from;
    if (from->face_count * from->face_size > corner_count) {
        taken.face_count = (corner_count - 1) / from->face_size + 1;
    }
    from->face_count -= taken.face_count;
    from->first_corner += taken.face_count * taken.face_size;
    return taken;
}

/* Gives a channel that has no indices a copy of the positions', or the corners' own numbers if the
 * positions have none either. */
bool pl_give_own_indices(pl_load *load, pl_source *source, pl_channel_id id);

/* For a channel of directions that has indices: leaves a gap at each corner whose value holds a
 * NaN, and returns how many there were. Those values become finite. */
uint64_t pl_unlink_nans(pl_channel *channel, uint32_t corner_count);

/* Reverses the corners of every polygon, each of which keeps its first. */
void pl_reverse_faces(pl_source *source);

/* Frees what is no longer needed once the corners are welded. */
void pl_release_indices(pl_load *load, pl_source *source);

/* Leaves the source without this channel. */
void pl_release_channel(pl_load *load, pl_channel *channel);

#endif
