/* The stack method for monotone polygons. A chain never bulges outward, because such a corner is
 * cut off at once, so a corner on the opposite side sees all of it. */
#include "mesh/triangulate/regions.h"

void pl_add_triangle(pl_filler *filler, uint32_t a, uint32_t b, uint32_t c) {
    if (filler->triangle_count < filler->triangle_capacity) {
        uint32_t *triangle = filler->triangles + filler->triangle_count * 3;
        triangle[0] = a;
        triangle[1] = b;
        triangle[2] = c;
    }
    filler->triangle_count++;
}

static uint32_t new_link(pl_filler *filler, uint32_t corner, uint32_t older) {
    filler->links[++filler->link_count] = (pl_chain_link){corner, older};
    return (uint32_t)filler->link_count;
}

/* Joins `corner` to the chain's edges, newest first. Returns the link at which that stopped. */
static uint32_t fan_to_chain(pl_filler *filler, pl_chain chain, uint32_t corner, bool sees_all) {
    const pl_chain_link *links = filler->links;
    const pl_point *points = filler->points;
    uint32_t link = chain.newest;
    for (; links[link].older != 0; link = links[link].older) {
        uint32_t newer = links[link].corner;
        uint32_t older = links[links[link].older].corner;
        uint32_t from = chain.side == PL_LOWER ? older : newer;
        uint32_t to = chain.side == PL_LOWER ? newer : older;
        if (!sees_all && pl_turn(points[from], points[to], points[corner]) <= 0) {
            break;
        }
        pl_add_triangle(filler, from, to, corner);
    }
    return link;
}

static void close_chain(pl_filler *filler, pl_chain chain, uint32_t corner) {
    if (chain.newest != 0) {
        fan_to_chain(filler, chain, corner, true);
    }
}

static pl_chain extended_chain(pl_filler *filler, pl_chain chain, uint32_t corner, pl_side side) {
    uint32_t kept = chain.newest;
    if (side == chain.side) {
        kept = fan_to_chain(filler, chain, corner, false);
    } else {
        close_chain(filler, chain, corner);
        filler->links[kept].older = 0;
    }
    return (pl_chain){new_link(filler, corner, kept), side};
}

pl_region pl_open_region(pl_filler *filler, uint32_t corner) {
    return (pl_region){.chain = {new_link(filler, corner, 0), PL_LOWER}};
}

void pl_extend_region(pl_filler *filler, pl_region *region, uint32_t corner, pl_side side) {
    if (!pl_region_is_inside(*region)) {
        return;
    }
    pl_chain kept = region->chain;
    if (region->upper_chain.newest != 0) {
        close_chain(filler, side == PL_LOWER ? region->chain : region->upper_chain, corner);
        kept = side == PL_LOWER ? region->upper_chain : region->chain;
    }
    *region = (pl_region){.chain = extended_chain(filler, kept, corner, side)};
}

void pl_close_region(pl_filler *filler, pl_region region, uint32_t corner) {
    close_chain(filler, region.chain, corner);
    close_chain(filler, region.upper_chain, corner);
}

/* The cut runs back to the region's newest corner, since nothing can lie between the two. */
pl_region pl_split_region(pl_filler *filler, pl_region *region, uint32_t corner) {
    if (!pl_region_is_inside(*region)) {
        return *region;
    }
    pl_chain lower = region->chain;
    pl_chain upper = region->upper_chain;
    if (upper.newest == 0) {
        pl_chain fresh = pl_open_region(filler, filler->links[lower.newest].corner).chain;
        upper = region->chain.side == PL_LOWER ? region->chain : fresh;
        lower = region->chain.side == PL_LOWER ? fresh : region->chain;
    }
    *region = (pl_region){.chain = extended_chain(filler, lower, corner, PL_UPPER)};
    return (pl_region){.chain = extended_chain(filler, upper, corner, PL_LOWER)};
}
