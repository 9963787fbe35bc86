/* Convolves with GGX's lobe, as it is when a surface is seen head on. Sampling the lobe would leave
 * noise around a sun, so this sums every texel, and two things make that quick.
 *
 * The lobe is cut into rings that fade into each other. Each ring is twice as wide as the last and
 * as much smoother, so it is summed at half the size, and every sum reaches only a few texels.
 *
 * All the texels of a row see the same weights, turned about the Y axis. So a row of the result is
 * a sum of shifted rows, and each weight is worked out once. */
#include "prefilter.h"

#include <math.h>

#define RING_TEXELS 8 /* how far out a ring has faded to nothing */

typedef struct ring {
    double alpha;
    double inner, outer; /* as chords of the unit sphere; 0 for no such edge */
} ring;

static double fade(double chord, double radius) {
    double t = fmin(fmax((chord / radius - 0.36) / 0.64, 0), 1);
    return 1 - t * t * (3 - 2 * t);
}

static double weigh(const ring *band, double cosine) {
    double chord = sqrt(fmax(2 - 2 * cosine, 0));
    double share = (band->outer > 0 ? fade(chord, band->outer) : 1) -
                   (band->inner > 0 ? fade(chord, band->inner) : 0);
    double spread = 1 + (1 + cosine) / 2 * (band->alpha * band->alpha - 1);
    return share * cosine / (spread * spread);
}

static void add_scaled(float *restrict sums, const float *restrict values, size_t count,
                       float weight) {
    for (size_t i = 0; i < count; i++) {
        sums[i] += weight * values[i];
    }
}

static void add_shifted(float *sums, const float *row, size_t width, size_t shift, float weight) {
    add_scaled(sums, row + 4 * shift, 4 * (width - shift), weight);
    add_scaled(sums + 4 * (width - shift), row, 4 * shift, weight);
}

/* Adds all that one row of the source gives to one row of the result. */
static void add_source_row(const ring *band, pl_panorama from, size_t from_y, size_t y,
                           float *sums) {
    double step = 2 * PL_PI / (double)from.width;
    double polar = pl_row_angle(y, from.width / 2);
    double from_polar = pl_row_angle(from_y, from.width / 2);
    double upright = cos(polar) * cos(from_polar), level = sin(polar) * sin(from_polar);
    double area = sin(from_polar) * step * step;
    double least_cosine = band->outer > 0 ? fmax(1 - band->outer * band->outer / 2, 0) : 0;
    const float *row = from.texels + 4 * from.width * from_y;
    for (size_t shift = 0; shift <= from.width / 2; shift++) {
        double cosine = upright + level * cos(step * (double)shift);
        if (cosine <= least_cosine) {
            return;
        }
        float weight = (float)(area * weigh(band, cosine));
        if (weight > 0) {
            add_shifted(sums, row, from.width, shift, weight);
        }
        if (weight > 0 && shift > 0 && shift < from.width / 2) {
            add_shifted(sums, row, from.width, from.width - shift, weight);
        }
    }
}

static void add_ring(const ring *band, pl_panorama from, pl_panorama sums) {
    size_t height = from.width / 2, reach = band->outer > 0 ? RING_TEXELS : height;
    for (size_t y = 0; y < height; y++) {
        for (size_t from_y = y - PL_MIN(y, reach); from_y < PL_MIN(y + reach + 1, height);
             from_y++) {
            add_source_row(band, from, from_y, y, sums.texels + 4 * from.width * y);
        }
    }
}

/* A sampler clamps at the first and last rows, so they must be of one colour, or the poles would
 * show a star. */
static void even_out(float *row, size_t width) {
    for (size_t channel = 0; channel < 4; channel++) {
        float mean = 0;
        for (size_t x = 0; x < width; x++) {
            mean += row[4 * x + channel] / (float)width;
        }
        for (size_t x = 0; x < width; x++) {
            row[4 * x + channel] = mean;
        }
    }
}

pl_panorama pl_prefilter(pl_load *load, const pl_panorama *pyramid, size_t count,
                         double roughness) {
    pl_panorama sums = pl_new_panorama(load, pyramid[count - 1].width);
    for (size_t i = count; sums.texels && i-- > 0;) {
        double radius = RING_TEXELS * 2 * PL_PI / (double)pyramid[i].width;
        const ring band = {roughness * roughness, i > 0 ? radius / 2 : 0,
                           i + 1 < count ? radius : 0};
        add_ring(&band, pyramid[i], sums);
        if (i > 0) {
            pl_panorama larger = pl_resize_panorama(load, sums, pyramid[i - 1].width);
            pl_release(load, sums.texels);
            sums = larger;
        }
    }
    if (sums.texels) {
        size_t size = 2 * sums.width * sums.width;
        even_out(sums.texels, sums.width);
        even_out(sums.texels + size - 4 * sums.width, sums.width);
        for (size_t i = 0; i < size; i++) {
            sums.texels[i] /= sums.texels[i | 3];
        }
    }
    return sums;
}
