/* Which of a model's draws a picture needs, in what order, and which of them share a draw call. */
#ifndef APP_RENDERER_QUEUE_H
#define APP_RENDERER_QUEUE_H

#include "renderer/deformed_bounds.h"
#include "renderer/projection.h"

typedef struct queue_entry {
    uint32_t draw;
    uint32_t group;  /* the first of the scene's draws that has the same part */
    size_t deformer; /* the node whose skin or morph weights it has, from 1; 0 for none */
    bool is_mirrored;
    float z; /* of its centre in view space, so the lowest is the farthest */
    placement placed;
} queue_entry;

typedef struct draw_queue {
    const plinth_scene *scene;
    plinth_bounds bounds; /* hold all draws, in world space */
    /* These are by draw. Only this matrix says where a draw is drawn. */
    float (*mesh_to_world)[16];
    plinth_bounds *boxes; /* what that matrix places */
    uint32_t *groups;
    deformed_bounds *deformed; /* of each group that deforms; NULL if the scene can't move */
    /* These two are by place in the queue. */
    queue_entry *entries;
    placement *placements;
    size_t count;
    size_t culled; /* the draws that are shown, but lie outside the view */
} draw_queue;

/* False if memory ran out. Free it either way. */
bool queue_init(draw_queue *queue, const plinth_scene *scene);
void queue_free(draw_queue *queue);

/* Moves the draws and their bounds to where a pose has them. */
void queue_pose(draw_queue *queue, const plinth_pose *pose);

/* Queues the draws that may show. */
void queue_fill(draw_queue *queue, const plinth_pose *pose, const projection *lens);

/* Each of these orders the entries, and then fills `placements`. */
void queue_sort_by_group(draw_queue *queue);
void queue_sort_back_to_front(draw_queue *queue);

/* How many entries from `first` on can be instances of one draw call. */
size_t queue_run_length(const draw_queue *queue, size_t first);

#endif
