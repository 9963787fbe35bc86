/* The meshopt decoders, on streams that this file encodes with random choices, with and without
 * vectors. tests/cli/gltfpack_test.py has streams from the real encoder. */
#include "formats/gltf/meshopt/codecs.h"
#include "support/testing.h"

#include <math.h>
#include <stdlib.h>

#define ROOM 400000

typedef struct encoded {
    uint8_t bytes[ROOM];
    size_t size;
} encoded;

static void put(encoded *out, unsigned byte) {
    out->bytes[out->size++] = (uint8_t)byte;
}

static size_t put_zeros(encoded *out, size_t count) {
    memset(out->bytes + out->size, 0, count);
    return (out->size += count) - count;
}

/* From and into blocks of the exact size, so that a sanitizer sees any byte too many. Both kinds of
 * kernel must agree. NULL if the stream is refused. */
static uint8_t *decode(pl_meshopt view, const uint8_t *bytes, size_t size) {
    size_t out_size = (size_t)(view.count * view.stride);
    char *stored = memcpy(malloc(PL_MAX(size, 1)), bytes, size);
    uint8_t *out[2];
    bool done[2];
    for (int i = 0; i < 2; i++) {
        out[i] = malloc(PL_MAX(out_size, 1));
        pl_cpu cpu = pl_pick_cpu(i == 0 ? PLINTH_SIMD_NONE : PLINTH_SIMD_BEST);
        done[i] = !pl_meshopt_fault(&view, size) &&
                  pl_decode_meshopt(cpu, &view, (pl_span){stored, size}, out[i]);
    }
    assert_int_equal(done[0], done[1]);
    assert_true(!done[0] || memcmp(out[0], out[1], out_size) == 0);
    free(stored);
    free(out[1]);
    if (!done[0]) {
        free(out[0]);
        return NULL;
    }
    return out[0];
}

static void assert_decodes_to(pl_meshopt view, const uint8_t *bytes, size_t size,
                              const void *wanted) {
    uint8_t *out = decode(view, bytes, size);
    assert_non_null(out);
    assert_memory_equal(out, wanted, (size_t)(view.count * view.stride));
    free(out);
}

/* ---- Attributes ---------------------------------------------------------------------------- */

static void put_group(encoded *out, const uint8_t *deltas, unsigned width) {
    size_t packed = put_zeros(out, (size_t)2 * width);
    unsigned sentinel = (1U << width) - 1;
    for (unsigned i = 0; i < 16 && width > 0; i++) {
        unsigned shift = width == 1 ? i % 8 : 8 - width - i * width % 8;
        out->bytes[packed + i * width / 8] |= (uint8_t)(PL_MIN(deltas[i], sentinel) << shift);
        if (width < 8 && deltas[i] >= sentinel) {
            put(out, deltas[i]);
        }
    }
}

static bool are_zeros(const uint8_t *bytes, size_t size) {
    static const uint8_t zeros[256];
    return memcmp(bytes, zeros, size) == 0;
}

/* Returns its control. */
static unsigned put_plane(encoded *out, uint64_t *seed, int version, const uint8_t *deltas,
                          size_t count) {
    static const unsigned widths[3][4] = {{0, 1, 2, 4}, {1, 2, 4, 8}, {0, 2, 4, 8}};
    unsigned control = version == 0 ? 0 : random_below(seed, 4);
    if (control == 2 && are_zeros(deltas, count)) {
        return 2;
    }
    if (control >= 2) {
        memcpy(out->bytes + put_zeros(out, count), deltas, count);
        return 3;
    }
    const unsigned *choices = widths[version == 0 ? 2 : control];
    size_t groups = (count + 15) / 16;
    size_t codes = put_zeros(out, (groups + 3) / 4);
    unsigned code = random_below(seed, 4);
    for (size_t i = 0; i < groups; i++) {
        code = random_below(seed, 4) == 0 ? random_below(seed, 4) : code; /* so there are runs */
        code += choices[code] == 0 && !are_zeros(deltas + 16 * i, 16);
        out->bytes[codes + i / 4] |= (uint8_t)(code << i % 4 * 2);
        put_group(out, deltas + 16 * i, choices[code]);
    }
    return control;
}

static uint32_t delta_of(const uint8_t *before, const uint8_t *after, unsigned mode) {
    uint32_t old, new;
    memcpy(&old, before, 4);
    memcpy(&new, after, 4);
    if (mode >= 2) {
        return (old ^ new) << mode / 16 | (old ^ new) >> (32 - mode / 16) % 32;
    }
    unsigned bits = 8U << mode;
    uint32_t delta = 0;
    for (unsigned at = 0; at < 32; at += bits) {
        uint32_t step = (new >> at) - (old >> at);
        delta |= ((step >> (bits - 1) & 1 ? ~(step << 1) : step << 1) & ((1U << bits) - 1)) << at;
    }
    return delta;
}

/* The baseline lies before the first element. */
static void put_attributes(encoded *out, uint64_t *seed, int version, const uint8_t *elements,
                           size_t count, size_t stride) {
    uint8_t modes[64] = {0};
    for (size_t i = 0; version == 1 && i < stride / 4; i++) {
        unsigned kind = random_below(seed, 3);
        modes[i] = (uint8_t)(kind == 2 ? 2 + 16 * random_below(seed, 16) : kind);
    }
    out->size = 0;
    put(out, 0xA0U + (unsigned)version);
    size_t most = PL_MIN(8192 / stride & ~(size_t)15, 256);
    for (size_t first = 0; first < count; first += most) {
        size_t controls = put_zeros(out, version == 1 ? stride / 4 : 0);
        for (size_t byte = 0; byte < stride; byte++) {
            uint8_t deltas[256] = {0};
            for (size_t i = 0; i < PL_MIN(most, count - first); i++) {
                const uint8_t *at = elements + (first + i) * stride + byte / 4 * 4;
                deltas[i] = (uint8_t)(delta_of(at - stride, at, modes[byte / 4]) >> byte % 4 * 8);
            }
            unsigned control = put_plane(out, seed, version, deltas, PL_MIN(most, count - first));
            out->bytes[controls + byte / 4] |= (uint8_t)(control << byte % 4 * 2);
        }
    }
    size_t mode_count = version == 1 ? stride / 4 : 0;
    size_t least_tail = version == 1 ? 24 : 32;
    put_zeros(out, PL_MAX(least_tail, stride + mode_count) - stride - mode_count);
    memcpy(out->bytes + put_zeros(out, stride), elements - stride, stride);
    memcpy(out->bytes + put_zeros(out, mode_count), modes, mode_count);
}

static encoded stream;
static uint8_t values[ROOM / 2];

/* Each byte of an element wanders at its own pace, from not at all to wildly. */
static pl_meshopt put_random_attributes(uint64_t *seed, uint32_t count_limit) {
    size_t stride = (size_t)4 * (1 + random_below(seed, random_below(seed, 4) == 0 ? 64 : 4));
    size_t count = random_below(seed, count_limit);
    for (size_t byte = 0; byte < stride; byte++) {
        uint32_t reach = 1U << random_below(seed, 5) * 2;
        values[byte] = (uint8_t)random_bits(seed);
        for (size_t at = stride + byte; at < (count + 1) * stride; at += stride) {
            values[at] = (uint8_t)(values[at - stride] + random_below(seed, reach) - reach / 2);
        }
    }
    put_attributes(&stream, seed, (int)random_below(seed, 2), values + stride, count, stride);
    return (pl_meshopt){PL_MESHOPT_ATTRIBUTES, PL_MESHOPT_UNFILTERED, count, stride};
}

static void attributes_come_back_as_they_were(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (int i = 0; i < 400; i++) {
        pl_meshopt view = put_random_attributes(&seed, i % 2 ? 40 : 600);
        assert_decodes_to(view, stream.bytes, stream.size, values + view.stride);
    }
}

static void unchanging_attributes_pack_a_thousand_to_one(void **state) {
    (void)state;
    uint8_t bytes[1 + 150 + 24] = {0xA1};
    memset(bytes + 1, 0xAA, 150);
    memset(values, 0, sizeof values);
    pl_meshopt view = {PL_MESHOPT_ATTRIBUTES, PL_MESHOPT_UNFILTERED, (uint64_t)150 * 256, 4};
    assert_decodes_to(view, bytes, sizeof bytes, values);
    bytes[sizeof bytes - 1] = 3; /* no mode of a channel */
    assert_null(decode(view, bytes, sizeof bytes));
    view.count *= 2;
    assert_non_null(pl_meshopt_fault(&view, sizeof bytes));
}

/* ---- Indices ------------------------------------------------------------------------------- */

static const uint8_t triangles[] = {
    0xE1, 0xF0, 0x10, 0x02, 0x0F, 0x1E, 0x0D, 0xF1, 0xFF, 0xFE, /* the version, and nine codes */
    0xD8, 0x04,                                                 /* 300 */
    0xF1, 0x03, 0x04,                                           /* -2, +2, the newest */
    0x00,                                                       /* start again */
    0x00, 0x12, 0,    0,    0,    0,    0,    0,    0,    0,    0, 0, 0, 0, 0, 0};

static const uint8_t sequence[] = {0xD1, 0x14, 0x81, 0x04, 0x02, 0x05, 0xFC,
                                   0xFF, 0x0F, 0,    0,    0,    0};

static void every_kind_of_triangle_code_is_followed(void **state) {
    (void)state;
    const uint16_t wanted[] = {0,   1,   2,   2,   1, 3,   2,   3,   1,   2, 1, 300, 300, 1,
                               301, 300, 301, 300, 4, 300, 301, 298, 300, 4, 0, 1,   2};
    pl_meshopt view = {PL_MESHOPT_TRIANGLES, PL_MESHOPT_UNFILTERED, COUNT_OF(wanted), 2};
    assert_decodes_to(view, triangles, sizeof triangles, wanted);
}

static void a_sequence_has_two_baselines(void **state) {
    (void)state;
    const uint32_t wanted[] = {5, 128, 4, 129, 65539};
    pl_meshopt view = {PL_MESHOPT_INDICES, PL_MESHOPT_UNFILTERED, COUNT_OF(wanted), 4};
    assert_decodes_to(view, sequence, sizeof sequence, wanted);
}

/* ---- Damage -------------------------------------------------------------------------------- */

static void damage(uint64_t *seed, pl_meshopt view, const uint8_t *bytes, size_t size) {
    uint8_t *copy = memcpy(calloc(size + 1, 1), bytes, size);
    /* The tail moves with the end, but only the stream for triangles has data in its tail. */
    for (size_t cut = 0; view.mode != PL_MESHOPT_TRIANGLES && cut <= size + 1; cut++) {
        assert_true(cut == size || !decode(view, copy, cut));
    }
    for (int i = 0; i < 200; i++) {
        copy[random_below(seed, (uint32_t)size)] =
            (uint8_t)(random_bits(seed) | (i % 2 ? 0xF0 : 0));
        copy[0] = bytes[0];
        free(decode(view, copy, i % 4 ? size : random_below(seed, (uint32_t)size)));
    }
    copy[0] = (uint8_t)(bytes[0] | 2);
    assert_null(decode(view, copy, size));
    free(copy);
}

static void damaged_streams_stay_in_bounds(void **state) {
    (void)state;
    uint64_t seed = 2;
    for (int i = 0; i < 12; i++) {
        pl_meshopt view = put_random_attributes(&seed, 100);
        damage(&seed, view, stream.bytes, stream.size);
        damage(&seed, (pl_meshopt){PL_MESHOPT_TRIANGLES, 0, 27, 4}, triangles, sizeof triangles);
        damage(&seed, (pl_meshopt){PL_MESHOPT_INDICES, 0, 5, 2}, sequence, sizeof sequence);
    }
}

/* ---- Filters ------------------------------------------------------------------------------- */

static uint8_t *filtered(pl_meshopt_filter filter, size_t count, size_t stride, uint64_t *seed) {
    put_attributes(&stream, seed, 1, values + stride, count, stride);
    uint8_t *out = decode((pl_meshopt){PL_MESHOPT_ATTRIBUTES, filter, count, stride}, stream.bytes,
                          stream.size);
    assert_non_null(out);
    return out;
}

static void filters_give_the_same_bytes_for_any_input(void **state) {
    (void)state;
    static const uint8_t extremes[] = {0, 0, 0, 0x80, 0x7F, 0xFF};
    uint64_t seed = 3;
    for (size_t i = 0; i < sizeof values; i++) {
        values[i] = i % 512 < 256 ? (uint8_t)random_bits(&seed) : extremes[random_below(&seed, 6)];
    }
    for (pl_meshopt_filter filter = 1; filter < PL_MESHOPT_UNKNOWN_FILTER; filter++) {
        for (size_t stride = filter == PL_MESHOPT_QUATERNION ? 8 : 4; stride <= 8; stride += 4) {
            free(filtered(filter, 20001, stride, &seed));
        }
    }
}

/* The specification's formulas, on four components. Results are from -1 or 0 to 1. */
static void apply_formula(pl_meshopt_filter filter, const int in[4], int bits, double out[4]) {
    if (filter == PL_MESHOPT_OCTAHEDRAL) {
        double x = (double)in[0] / in[2], y = (double)in[1] / in[2], z = 1 - fabs(x) - fabs(y);
        x -= copysign(fmin(z, 0), x);
        y -= copysign(fmin(z, 0), y);
        double length = sqrt(x * x + y * y + z * z);
        memcpy(out, (double[]){x / length, y / length, z / length, 0}, 4 * sizeof *out);
    } else if (filter == PL_MESHOPT_QUATERNION) {
        double rest = 1;
        for (int i = 0; i < 3; i++) {
            double value = out[(in[3] + 1 + i) % 4] = in[i] / sqrt(2) / (in[3] | 3);
            rest -= value * value;
        }
        out[in[3] % 4] = sqrt(fmax(rest, 0));
    } else {
        double one = (1 << bits) - 1;
        int alpha = in[3] - (1 << (bits - 1));
        out[0] = (in[0] + in[1] - in[2]) / one;
        out[1] = (in[0] + in[2]) / one;
        out[2] = (in[0] - in[1] - in[2]) / one;
        out[3] = (2 * alpha + alpha % 2) / one;
    }
}

static void random_components(uint64_t *seed, pl_meshopt_filter filter, int bits, int in[4]) {
    int one = (1 << (bits - 1)) - 1;
    int reach = filter == PL_MESHOPT_OCTAHEDRAL ? one : one / 2;
    for (int i = 0; i < 3; i++) {
        in[i] = (int)random_below(seed, 2 * (uint32_t)reach + 1) - reach;
    }
    if (filter == PL_MESHOPT_OCTAHEDRAL) {
        in[2] = one;
        in[3] = 0;
    } else if (filter == PL_MESHOPT_QUATERNION) {
        in[3] = one - (int)random_below(seed, 4);
    } else {
        in[0] = one + 1;
        in[3] = one + 1 + (int)random_below(seed, (uint32_t)one + 1);
    }
}

static void check_formula(uint64_t *seed, pl_meshopt_filter filter, size_t stride, int bits) {
    enum {
        COUNT = 50
    };
    size_t width = stride / 4;
    int range = 1 << 8 * width;
    double wanted[COUNT][4];
    for (size_t i = 0; i < COUNT; i++) {
        int in[4];
        random_components(seed, filter, bits, in);
        apply_formula(filter, in, bits, wanted[i]);
        for (size_t j = 0; j < 4; j++) {
            memcpy(values + (i + 1) * stride + j * width, &in[j], width);
        }
    }
    uint8_t *out = filtered(filter, COUNT, stride, seed);
    int largest = (filter == PL_MESHOPT_COLOR ? range : range / 2) - 1;
    for (size_t i = 0; i < (size_t)4 * COUNT; i++) {
        int got = 0;
        memcpy(&got, out + i * width, width);
        got -= got > largest ? range : 0;
        assert_true(fabs(got - wanted[i / 4][i % 4] * largest) < 0.52);
    }
    free(out);
}

static void filters_follow_the_specification(void **state) {
    (void)state;
    uint64_t seed = 4;
    for (int bits = 2; bits <= 16; bits++) {
        for (size_t stride = bits <= 8 ? 4 : 8; stride <= 8; stride += 4) {
            check_formula(&seed, PL_MESHOPT_OCTAHEDRAL, stride, bits);
            check_formula(&seed, PL_MESHOPT_COLOR, stride, bits);
        }
        check_formula(&seed, PL_MESHOPT_QUATERNION, 8, PL_MAX(bits, 4));
    }
    memcpy(values + 12, (uint32_t[]){0xFEFFFFFD, 0x647FFFFF, 0x9C000001}, 12);
    uint8_t *out = filtered(PL_MESHOPT_EXPONENTIAL, 1, 12, &seed);
    assert_memory_equal(out, ((float[]){-0.75F, 0x7FFFFFp100F, 0x1p-100F}), 12);
    free(out);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(attributes_come_back_as_they_were),
        cmocka_unit_test(unchanging_attributes_pack_a_thousand_to_one),
        cmocka_unit_test(every_kind_of_triangle_code_is_followed),
        cmocka_unit_test(a_sequence_has_two_baselines),
        cmocka_unit_test(damaged_streams_stay_in_bounds),
        cmocka_unit_test(filters_give_the_same_bytes_for_any_input),
        cmocka_unit_test(filters_follow_the_specification),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
