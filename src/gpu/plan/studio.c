/* A photographer's studio: a dark floor, walls that brighten toward the ceiling, and softboxes. */
#include "studio.h"

#include "base/math/vector.h"

#define WIDTH 512

const pl_studio_lamp pl_studio_lamps[PL_PHONG_LAMP_COUNT] = {
    {{-1, 2, 2}, 0.8F}, {{6, 2, 3}, 0.25F}, {{0, 0, 1}, 0.15F}};

/* A glowing rectangle, one unit away. */
typedef struct softbox {
    pl_vector centre;
    double half_width, half_height, blur;
    float color[3];
} softbox;

static const softbox softboxes[] = {
    {{-1 / 3.0, 2 / 3.0, 2 / 3.0}, 0.36, 0.26, 0.03, {3.3F, 3.2F, 3.05F}}, /* around the key */
    {{6 / 7.0, 2 / 7.0, 3 / 7.0}, 0.16, 0.7, 0.03, {1.7F, 1.8F, 2.0F}},    /* fill */
    {{-8 / 9.0, 1 / 9.0, -4 / 9.0}, 0.2, 0.8, 0.03, {3, 3, 3}},            /* rim */
    {{-2 / 11.0, -6 / 11.0, 9 / 11.0}, 0.7, 0.3, 0.27, {0.4F, 0.4F, 0.4F}} /* a card below */
};

/* From 0 to 1, as `value` goes from -blur to blur. */
static float ramp(double value, double blur) {
    double t = 0.5 + 0.5 * value / blur;
    return t <= 0 ? 0 : t >= 1 ? 1 : (float)(t * t * (3 - 2 * t));
}

static void paint_room(double height, float texel[4]) {
    static const float ground[3] = {0.12F, 0.11F, 0.1F};
    static const float low[3] = {0.22F, 0.22F, 0.225F}, high[3] = {0.42F, 0.44F, 0.47F};
    float up = (float)height, on_walls = ramp(height + 0.25, 0.06);
    for (size_t i = 0; i < 3; i++) {
        float walls = low[i] + (high[i] - low[i]) * PL_MAX(up, 0);
        texel[i] = (1 - on_walls) * ground[i] * (1 + 0.5F * up) + on_walls * walls;
    }
    texel[3] = 1;
}

static void add_softbox(const softbox *box, const pl_vector *circle, size_t y, float *row) {
    double polar = pl_row_angle(y, WIDTH / 2), radius = sin(polar), height = cos(polar);
    pl_vector across = pl_unit_or((pl_vector){box->centre.z, 0, -box->centre.x}, box->centre);
    pl_vector upward = pl_cross(box->centre, across);
    for (size_t x = 0; x < WIDTH; x++) {
        pl_vector ray = {radius * circle[x].x, height, radius * circle[x].z};
        double depth = pl_dot(ray, box->centre);
        if (depth > 0.5) {
            float inside = ramp(box->half_width - fabs(pl_dot(ray, across)) / depth, box->blur) *
                           ramp(box->half_height - fabs(pl_dot(ray, upward)) / depth, box->blur);
            for (size_t i = 0; i < 3; i++) {
                row[4 * x + i] += inside * box->color[i];
            }
        }
    }
}

pl_panorama pl_paint_studio(pl_load *load) {
    pl_vector circle[WIDTH];
    for (size_t x = 0; x < WIDTH; x++) {
        double longitude = 2 * PL_PI * (((double)x + 0.5) / WIDTH - 0.5);
        circle[x] = (pl_vector){cos(longitude), 0, sin(longitude)};
    }
    pl_panorama studio = pl_new_panorama(load, WIDTH);
    for (size_t y = 0; studio.texels && y < WIDTH / 2; y++) {
        float *row = studio.texels + y * 4 * WIDTH;
        paint_room(cos(pl_row_angle(y, WIDTH / 2)), row);
        for (size_t x = 1; x < WIDTH; x++) {
            memcpy(row + 4 * x, row, 4 * sizeof *row);
        }
        for (size_t i = 0; i < PL_COUNT_OF(softboxes); i++) {
            add_softbox(&softboxes[i], circle, y, row);
        }
    }
    return studio;
}
