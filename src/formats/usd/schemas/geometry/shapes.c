/* Cubes and planes are squares. Spheres, cylinders, cones and capsules are profiles that are turned
 * about their axis. */
#include "formats/usd/schemas/geometry/outline.h"

#include "base/math/numbers.h"

#define SEGMENTS 32
#define RINGS_PER_HALF 8 /* of a sphere */
#define MOST_RINGS (2 * RINGS_PER_HALF + 2)
#define MOST_POINTS (MOST_RINGS * (SEGMENTS + 1))

typedef struct shape {
    pl_usd_outline *outline;
    float *normals, *uvs;
    size_t axis; /* what is z here becomes this */
} shape;

/* A circle about z. */
typedef struct ring {
    double radius, z;
    double outward, upward; /* its normals */
} ring;

static void add_point(const shape *s, pl_vector place, pl_vector normal, double u, double v) {
    size_t point = s->outline->points.count++;
    const double from[2][3] = {{place.x, place.y, place.z}, {normal.x, normal.y, normal.z}};
    for (size_t i = 0; i < 3; i++) {
        size_t to = 3 * point + (i + s->axis + 1) % 3;
        s->outline->points.floats[to] = pl_tidy_float(from[0][i]);
        s->normals[to] = pl_tidy_float(from[1][i]);
    }
    s->uvs[2 * point] = (float)u;
    s->uvs[2 * point + 1] = (float)(1 - v);
}

static void add_face(const shape *s, const uint32_t *corners, uint32_t size) {
    pl_usd_outline *outline = s->outline;
    memcpy(outline->indices.int32s + outline->indices.count, corners, size * sizeof *corners);
    outline->indices.count += size;
    outline->sizes.int32s[outline->sizes.count++] = (int32_t)size;
}

/* `across` and `up` lead from its centre to its edges. */
static void add_square(const shape *s, pl_vector centre, pl_vector across, pl_vector up) {
    uint32_t first = s->outline->points.count;
    pl_vector normal = pl_unit_or(pl_cross(across, up), (pl_vector){0, 0, 1});
    for (uint32_t i = 0; i < 4; i++) {
        double u = i == 1 || i == 2;
        double v = i >= 2;
        add_point(s,
                  pl_plus(centre, pl_plus(pl_scaled(across, 2 * u - 1), pl_scaled(up, 2 * v - 1))),
                  normal, u, v);
    }
    add_face(s, (const uint32_t[]){first, first + 1, first + 2, first + 3}, 4);
}

static void add_cube(const shape *s, double half) {
    const pl_vector axes[3] = {{half, 0, 0}, {0, half, 0}, {0, 0, half}};
    for (size_t i = 0; i < 6; i++) {
        double sign = i < 3 ? 1 : -1;
        add_square(s, pl_scaled(axes[i % 3], sign), pl_scaled(axes[(i + 1) % 3], sign),
                   axes[(i + 2) % 3]);
    }
}

/* The rings go upward. A ring's first point is repeated at its end, where u is 1. */
static void add_lathe(const shape *s, const ring *rings, uint32_t count) {
    uint32_t first = s->outline->points.count;
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t k = 0; k <= SEGMENTS; k++) {
            pl_angle angle = pl_angle_of(360.0 * k / SEGMENTS);
            const ring *r = &rings[i];
            pl_vector normal = {r->outward * angle.cosine, r->outward * angle.sine, r->upward};
            add_point(s, (pl_vector){r->radius * angle.cosine, r->radius * angle.sine, r->z},
                      pl_unit_or(normal, (pl_vector){0, 0, 1}), (double)k / SEGMENTS,
                      (double)i / (count - 1));
        }
    }
    for (uint32_t i = 0; i + 1 < count; i++) {
        bool has_bottom = rings[i].radius > 0;
        bool has_top = rings[i + 1].radius > 0;
        for (uint32_t k = 0; (has_bottom || has_top) && k < SEGMENTS; k++) {
            uint32_t below = first + i * (SEGMENTS + 1) + k;
            uint32_t above = below + SEGMENTS + 1;
            const uint32_t corners[4] = {below, below + 1, has_top ? above + 1 : above, above};
            add_face(s, corners + !has_bottom, has_bottom && has_top ? 4 : 3);
        }
    }
}

static void add_cylinder(const shape *s, double bottom, double top, double height) {
    double z = height / 2;
    add_lathe(s, (const ring[]){{0, -z, 0, -1}, {bottom, -z, 0, -1}}, 2);
    add_lathe(s, (const ring[]){{bottom, -z, height, bottom - top}, {top, z, height, bottom - top}},
              2);
    add_lathe(s, (const ring[]){{top, z, 0, 1}, {0, z, 0, 1}}, 2);
}

/* Its height is between the centres of its ends. With none it is a sphere. */
static void add_capsule(const shape *s, double bottom, double top, double height) {
    ring rings[MOST_RINGS];
    uint32_t count = 0;
    for (uint32_t i = 0; i < MOST_RINGS; i++) {
        bool is_top = i > RINGS_PER_HALF;
        double radius = is_top ? top : bottom;
        pl_angle latitude = pl_angle_of(90.0 * (i - is_top) / RINGS_PER_HALF - 90);
        rings[count] = (ring){radius * fabs(latitude.cosine),
                              (is_top ? height : -height) / 2 + radius * latitude.sine,
                              latitude.cosine, latitude.sine};
        count += i != RINGS_PER_HALF || height > 0 || top != bottom;
    }
    add_lathe(s, rings, count);
}

static double length_of(pl_usd *usd, const pl_usd_prim *prim, const char *name, double fallback) {
    return fmin(fabs(pl_usd_number(usd, prim, name, fallback)), FLT_MAX);
}

static void add_round_shape(pl_usd *usd, const pl_usd_prim *prim, const shape *s) {
    bool is_capsule = pl_usd_is_among(prim->type, "Capsule Capsule_1");
    double radius = length_of(usd, prim, "radius", is_capsule ? 0.5 : 1);
    double bottom = length_of(usd, prim, "radiusBottom", radius);
    double top = length_of(usd, prim, "radiusTop", radius);
    if (pl_usd_is(prim->type, "Sphere")) {
        add_capsule(s, radius, radius, 0);
    } else if (is_capsule) {
        add_capsule(s, bottom, top, length_of(usd, prim, "height", 1));
    } else {
        add_cylinder(s, bottom, pl_usd_is(prim->type, "Cone") ? 0 : top,
                     length_of(usd, prim, "height", 2));
    }
}

/* Replaces a block by one of just so many floats or indices. */
static void *trim(pl_load *load, void *block, size_t count) {
    void *trimmed = pl_allocate(load, count, sizeof(float));
    if (trimmed) {
        memcpy(trimmed, block, count * sizeof(float));
    }
    pl_release(load, block);
    return trimmed;
}

bool pl_usd_outline_shape(pl_usd *usd, const pl_usd_prim *prim, pl_usd_outline *outline,
                          pl_source *source) {
    pl_load *load = usd->load;
    const pl_usd_token *axis = pl_usd_word(usd, prim, "axis");
    shape s = {outline, pl_allocate(load, MOST_POINTS, 3 * sizeof(float)),
               pl_allocate(load, MOST_POINTS, 2 * sizeof(float)),
               pl_usd_is(axis, "X")   ? 0
               : pl_usd_is(axis, "Y") ? 1
                                      : 2};
    outline->points.block = pl_allocate(load, MOST_POINTS, 3 * sizeof(float));
    outline->sizes.block = pl_allocate(load, MOST_POINTS, sizeof(int32_t));
    outline->indices.block = pl_allocate(load, MOST_POINTS, 4 * sizeof(int32_t));
    if (pl_failed(load)) {
        return false;
    }
    if (pl_usd_is(prim->type, "Cube")) {
        add_cube(&s, length_of(usd, prim, "size", 2) / 2);
    } else if (pl_usd_is(prim->type, "Plane")) {
        /* Its width is along x, or along z if it faces x. */
        double width = length_of(usd, prim, "width", 2) / 2;
        double length = length_of(usd, prim, "length", 2) / 2;
        add_square(&s, (pl_vector){0, 0, 0},
                   s.axis == 2 ? (pl_vector){width, 0, 0}
                               : (pl_vector){0, s.axis == 0 ? -width : width, 0},
                   s.axis == 2 ? (pl_vector){0, length, 0}
                               : (pl_vector){s.axis == 0 ? length : -length, 0, 0});
    } else {
        add_round_shape(usd, prim, &s);
    }
    /* A scene may have thousands of cubes, each of which needs only a little of this room. */
    uint32_t count = outline->points.count;
    float **const lists[] = {&outline->points.floats, &s.normals, &s.uvs};
    for (size_t i = 0; i < PL_COUNT_OF(lists); i++) {
        *lists[i] = trim(load, *lists[i], (size_t)count * (i < 2 ? 3 : 2));
    }
    outline->indices.block = trim(load, outline->indices.block, outline->indices.count);
    source->channels[PL_NORMALS] = (pl_channel){.values = s.normals, .count = count};
    source->channels[PL_UVS] = (pl_channel){.values = s.uvs, .count = count};
    return !pl_failed(load);
}
