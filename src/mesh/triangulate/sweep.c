/* Cuts an outline of any shape in n log n time, by sweeping a line across it from left to right.
 *
 * The edges that the line crosses are kept in order from the bottom up, and the regions between
 * them are outside and inside by turns. The line stops at each distinct point, swaps the edges that
 * arrive there for those that leave, and tells the regions around it, which fill themselves.
 *
 * Taking all of a point's edges together is what makes touching corners and the doubled edges of a
 * keyhole ordinary. An edge that runs through the point arrives and leaves again. So does an edge
 * that has crossed its neighbour: it is bent through the point, which keeps the damage local.
 *
 * Most crossings are corners that touched an edge until a file rounded them. So an outline with
 * crossings gets a second sweep, in which a point very near an edge counts as on it. */
#include "mesh/sort.h"
#include "mesh/triangulate/count.h"
#include "mesh/triangulate/order.h"
#include "mesh/triangulate/regions.h"

/* How many edges may be bent or searched through, per corner, before the sweep gives up. */
#define DETOURS_PER_CORNER 4
/* How near that is, as a share of the edge's length. */
#define SNAP_DISTANCE 1e-4
/* Crossings can make more triangles than the face may keep. */
#define TRIANGLES_PER_CORNER 2
/* Three for each point, and one for every second edge that leaves it. */
#define LINKS_PER_CORNER (3 + (1 + DETOURS_PER_CORNER + 1) / 2)

/* Edge i joins corners i and i + 1. */
typedef struct sweep_edge {
    pl_point left, right;
    uint32_t node; /* while the line crosses it */
} sweep_edge;

/* What a node of the order stands for. */
typedef struct sweep_slot {
    uint32_t edge;
    pl_region region; /* above the edge */
} sweep_slot;

typedef struct sweep_line {
    const pl_point *points;
    uint32_t size;
    sweep_edge *edges;
    pl_order order;
    sweep_slot *slots;
    pl_filler filler;
    double snap_distance;
    bool met_crossing;
    int64_t detours_left;
    uint32_t *corners; /* from left to right */
    uint32_t *leaving; /* the edges that leave the current stop */
    uint32_t *spare;
} sweep_line;

_Static_assert(sizeof(sweep_edge) + sizeof(pl_order_node) + sizeof(sweep_slot) +
                       LINKS_PER_CORNER * sizeof(pl_chain_link) +
                       (3 + TRIANGLES_PER_CORNER * 3) * sizeof(uint32_t) <=
                   PL_WORKSPACE_PER_CORNER,
               "the sweep must fit in the workspace");

typedef struct sweep_stop {
    pl_point point;
    uint32_t corner; /* any that lies there */
    uint32_t ending_count, leaving_count;
    uint32_t ending_node;  /* of any edge that ends there */
    uint32_t below, above; /* the nodes just beyond those of the arriving edges */
} sweep_stop;

/* Ties go by height, as if the line leaned a little, so that no edge is parallel to it. */
static bool is_left_of(pl_point a, pl_point b) {
    return a.x < b.x || (a.x == b.x && a.y < b.y);
}

static bool corner_precedes(const void *points, uint32_t a, uint32_t b) {
    return is_left_of(((const pl_point *)points)[a], ((const pl_point *)points)[b]);
}

static bool runs_rightward(const sweep_line *line, uint32_t edge) {
    return pl_same_point(line->edges[edge].right, line->points[pl_corner_after(edge, line->size)]);
}

/* Positive if the point is above the edge, and zero if it is on it. */
static double side_of_edge(const sweep_line *line, const sweep_edge *edge, pl_point point) {
    double turn = pl_turn(edge->left, edge->right, point);
    bool snaps =
        line->snap_distance > 0 && pl_corner_dot(edge->left, point, edge->right) < 0 &&
        fabs(turn) < line->snap_distance * pl_corner_dot(edge->left, edge->right, edge->left);
    return snaps ? 0 : turn;
}

/* The face lies to the left of its edges. Of two that coincide, the leftward one therefore goes
 * below, and each side of a keyhole's bridge gets its own corners. */
static bool leaves_below(const void *context, uint32_t a, uint32_t b) {
    const sweep_line *line = context;
    double side = side_of_edge(line, &line->edges[a], line->edges[b].right);
    bool coincide = side == 0 || side_of_edge(line, &line->edges[b], line->edges[a].right) == 0;
    return coincide ? !runs_rightward(line, a) && runs_rightward(line, b) : side > 0;
}

static uint32_t node_above(const sweep_line *line, uint32_t node) {
    return line->order.nodes[node].next;
}

static uint32_t node_below(const sweep_line *line, uint32_t node) {
    return line->order.nodes[node].previous;
}

static double height_over(const sweep_line *line, uint32_t node, pl_point point) {
    return side_of_edge(line, &line->edges[line->slots[node].edge], point);
}

static bool ends_at(const sweep_line *line, uint32_t node, pl_point point) {
    return node != PL_ORDER_END && pl_same_point(line->edges[line->slots[node].edge].right, point);
}

/* Corners at one point may differ in uv or normal, so a region takes the one on its own edge. */
static uint32_t corner_on(const sweep_line *line, const sweep_stop *stop, uint32_t edge) {
    uint32_t next = pl_corner_after(edge, line->size);
    if (pl_same_point(line->points[edge], stop->point)) {
        return edge;
    }
    return pl_same_point(line->points[next], stop->point) ? next : stop->corner;
}

static void note_edge(sweep_line *line, sweep_stop *stop, uint32_t edge, uint32_t far_corner) {
    pl_point far_point = line->points[far_corner];
    if (is_left_of(stop->point, far_point)) {
        line->edges[edge] = (sweep_edge){.left = stop->point, .right = far_point};
        line->leaving[stop->leaving_count++] = edge;
    } else if (is_left_of(far_point, stop->point)) {
        stop->ending_node = line->edges[edge].node;
        stop->ending_count++;
    }
}

static uint32_t search_below(const sweep_line *line, pl_point point) {
    uint32_t below = PL_ORDER_END;
    for (uint32_t node = pl_order_root(&line->order); node != PL_ORDER_END;) {
        bool is_below = height_over(line, node, point) > 0;
        below = is_below ? node : below;
        node = line->order.nodes[node].children[is_below];
    }
    return below;
}

/* Spreads out from one edge that ends at the stop until it has met them all. */
static void enclose_ending_edges(sweep_line *line, sweep_stop *stop) {
    uint32_t down = stop->below = node_below(line, stop->ending_node);
    uint32_t up = stop->above = node_above(line, stop->ending_node);
    for (uint32_t met = 1; met < stop->ending_count; line->detours_left--) {
        if (ends_at(line, down, stop->point)) {
            stop->below = node_below(line, down);
            met++;
        }
        if (ends_at(line, up, stop->point)) {
            stop->above = node_above(line, up);
            met++;
        }
        down = down == PL_ORDER_END ? down : node_below(line, down);
        up = up == PL_ORDER_END ? up : node_above(line, up);
    }
}

static void enclose_arriving_edges(sweep_line *line, sweep_stop *stop) {
    if (stop->ending_count > 0) {
        enclose_ending_edges(line, stop);
    } else {
        stop->below = search_below(line, stop->point);
        stop->above = node_above(line, stop->below);
    }
    while (stop->below != PL_ORDER_END && height_over(line, stop->below, stop->point) <= 0) {
        stop->below = node_below(line, stop->below);
    }
    while (stop->above != PL_ORDER_END && height_over(line, stop->above, stop->point) >= 0) {
        stop->above = node_above(line, stop->above);
    }
}

static void restart_passing_edges(sweep_line *line, sweep_stop *stop) {
    for (uint32_t node = node_above(line, stop->below); node != stop->above;
         node = node_above(line, node)) {
        if (!ends_at(line, node, stop->point)) {
            uint32_t edge = line->slots[node].edge;
            line->met_crossing |= height_over(line, node, stop->point) != 0;
            line->edges[edge].left = stop->point;
            line->leaving[stop->leaving_count++] = edge;
            line->detours_left--;
        }
    }
}

/* Closes the regions between the arriving edges, and brings the two around them up to the stop.
 * Returns the upper of those. A region whose edge merely passes by gains no corner: that would cost
 * a triangle more than the face may have. */
static pl_region advance_regions(sweep_line *line, const sweep_stop *stop) {
    pl_filler *filler = &line->filler;
    pl_region *lower = &line->slots[stop->below].region;
    uint32_t node = node_above(line, stop->below);
    if (node == stop->above) {
        return pl_split_region(filler, lower, corner_on(line, stop, line->leaving[0]));
    }
    uint32_t corner = corner_on(line, stop, line->slots[node].edge);
    bool any_leave = stop->leaving_count > 0;
    if (!any_leave || line->slots[node].edge != line->leaving[0]) {
        pl_extend_region(filler, lower, corner, PL_UPPER);
    }
    while (node_above(line, node) != stop->above) {
        pl_close_region(filler, line->slots[node].region, corner);
        node = node_above(line, node);
        corner = corner_on(line, stop, line->slots[node].edge);
    }
    if (!any_leave || line->slots[node].edge != line->leaving[stop->leaving_count - 1]) {
        pl_extend_region(filler, &line->slots[node].region, corner, PL_LOWER);
    }
    return line->slots[node].region;
}

/* The leaving edges take over the arriving ones' nodes, so most stops leave the tree alone. */
static void replace_edges(sweep_line *line, const sweep_stop *stop, pl_region upper) {
    uint32_t node = stop->below;
    for (uint32_t i = 0; i < stop->leaving_count; i++) {
        sweep_slot slot = {.edge = line->leaving[i]};
        if (i + 1 == stop->leaving_count) {
            slot.region = upper;
        } else if (!pl_region_is_inside(line->slots[node].region)) {
            slot.region = pl_open_region(&line->filler, corner_on(line, stop, slot.edge));
        }
        node = node_above(line, node) != stop->above ? node_above(line, node)
                                                     : pl_order_insert_after(&line->order, node);
        line->slots[node] = slot;
        line->edges[slot.edge].node = node;
    }
    while (node_above(line, node) != stop->above) {
        pl_order_remove(&line->order, node_above(line, node));
    }
    if (stop->leaving_count == 0) {
        line->slots[node].region = pl_merge_regions(line->slots[node].region, upper);
    }
}

/* False if the sweep gives up. */
static bool pass_stop(sweep_line *line, sweep_stop *stop) {
    enclose_arriving_edges(line, stop);
    restart_passing_edges(line, stop);
    if (line->detours_left < 0 || stop->ending_count + stop->leaving_count == 0) {
        return false;
    }
    pl_sort(line->leaving, stop->leaving_count, line->spare, leaves_below, line);
    replace_edges(line, stop, advance_regions(line, stop));
    return true;
}

static bool pass_all_stops(pl_load *load, sweep_line *line) {
    uint32_t passed = 0;
    for (size_t stops = 0; passed < line->size; stops++) {
        sweep_stop stop = {.corner = line->corners[passed]};
        stop.point = line->points[stop.corner];
        do {
            uint32_t corner = line->corners[passed++];
            uint32_t before = pl_corner_before(corner, line->size);
            note_edge(line, &stop, before, before);
            note_edge(line, &stop, corner, pl_corner_after(corner, line->size));
        } while (passed < line->size &&
                 pl_same_point(line->points[line->corners[passed]], stop.point));
        if (!pass_stop(line, &stop) || !pl_may_go_on(load, stops)) {
            return false;
        }
    }
    return true;
}

static sweep_line new_sweep_line(const pl_outline *outline) {
    char *room = outline->workspace;
    size_t count = (size_t)outline->size + 1;
    sweep_line line = {.points = outline->points, .size = outline->size};
    line.detours_left = (int64_t)outline->size * DETOURS_PER_CORNER;
    line.filler =
        (pl_filler){.points = outline->points, .triangle_capacity = count * TRIANGLES_PER_CORNER};
    line.filler.triangles = pl_carve(&room, line.filler.triangle_capacity, 3 * sizeof(uint32_t));
    line.corners = pl_carve(&room, count, sizeof *line.corners);
    line.leaving = pl_carve(&room, count, sizeof *line.leaving);
    line.spare = pl_carve(&room, count, sizeof *line.spare);
    line.edges = pl_carve(&room, count, sizeof *line.edges);
    line.order = pl_empty_order(pl_carve(&room, count, sizeof(pl_order_node)));
    line.slots = pl_carve(&room, count, sizeof *line.slots);
    line.slots[PL_ORDER_END] = (sweep_slot){0};
    line.filler.links = pl_carve(&room, count * LINKS_PER_CORNER, sizeof(pl_chain_link));
    return line;
}

/* Too many triangles mean that edges cross. Too few, in a warped face, mean that some of it is seen
 * edge on and would be a gap. Ear clipping does better then, if the face is small. */
static bool suits_ears_better(const pl_outline *outline, size_t triangle_count) {
    size_t wanted = outline->size - 2;
    return outline->size <= PL_THOROUGH_EAR_LIMIT &&
           (triangle_count > wanted || (triangle_count < wanted && outline->warped));
}

static bool sweep(pl_load *load, sweep_line *line) {
    for (uint32_t corner = 0; corner < line->size; corner++) {
        line->corners[corner] = corner;
    }
    pl_sort(line->corners, line->size, line->spare, corner_precedes, line->points);
    return pass_all_stops(load, line);
}

static bool keep_triangles(const pl_outline *outline, sweep_line *line, uint32_t *triangles) {
    size_t count = line->filler.triangle_count;
    /* All of the workspace after the filler's triangles is free again. */
    return count > 0 && !suits_ears_better(outline, count) &&
           pl_fit_triangle_count(&line->filler, line->size, line->corners, triangles);
}

bool pl_cut_by_sweep(pl_load *load, const pl_outline *outline, uint32_t *triangles) {
    sweep_line line = new_sweep_line(outline);
    if (!sweep(load, &line)) {
        return false;
    }
    bool kept = keep_triangles(outline, &line, triangles);
    if (line.met_crossing) {
        line = new_sweep_line(outline);
        line.snap_distance = SNAP_DISTANCE;
        if (sweep(load, &line) && !line.met_crossing) {
            kept |= keep_triangles(outline, &line, triangles);
        }
    }
    return kept;
}
