/* Times plinth's meshopt decoders and filters beside meshoptimizer's, on streams that the library
 * makes of a model as gltfpack would. It prints a line of JSON for each.
 *
 * The library is opened at run time, since it must be newer than the one that plinth may link. */
#include "formats/gltf/meshopt/codecs.h"

#include <dlfcn.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define RUNS_PER_ROUND 5

typedef int decode_fn(void *out, size_t count, size_t stride, const void *stored, size_t size);
typedef void filter_fn(void *elements, size_t count, size_t stride);
typedef size_t encode_vertices_fn(void *out, size_t room, const void *elements, size_t count,
                                  size_t stride, int level, int version);
typedef size_t encode_indices_fn(void *out, size_t room, const uint32_t *indices, size_t count);
typedef void encode_filter_fn(void *out, size_t count, size_t stride, int bits, const float *values,
                              int mode /* only for exponents */);

typedef struct bench {
    void *library;
    pl_cpu cpu;
    long runs;
    size_t room; /* of each buffer below */
    uint8_t *stored, *own, *theirs;
} bench;

static void *require(void *pointer, const char *what) {
    if (!pointer) {
        fprintf(stderr, "can't get %s\n", what);
        exit(1);
    }
    return pointer;
}

static void *function(const bench *run, const char *name) {
    return require(dlsym(run->library, name), name);
}

/* Processor time, as a run is short enough for one interruption to double it. */
static double seconds_since(clock_t start) {
    return (double)(clock() - start) / CLOCKS_PER_SEC;
}

/* Filters of integers may differ by one in each component. */
static void report(const bench *run, const char *name, const pl_meshopt *view,
                   const double best[2]) {
    size_t size = view->count * view->stride;
    bool is_exact = view->filter == PL_MESHOPT_UNFILTERED || view->filter == PL_MESHOPT_EXPONENTIAL;
    size_t width = is_exact ? 1 : view->stride / 4;
    for (size_t at = 0; at < size; at += width) {
        uint16_t own = 0, theirs = 0;
        memcpy(&own, run->own + at, width);
        memcpy(&theirs, run->theirs + at, width);
        if ((own - theirs + 1U) % (1U << 8 * width) > 2 || (is_exact && own != theirs)) {
            fprintf(stderr, "%s: the results differ at byte %zu\n", name, at);
            exit(1);
        }
    }
    printf("{\"name\": \"%s\", \"bytes\": %zu, \"plinth\": %.7f, \"library\": %.7f}\n", name, size,
           best[0], best[1]);
}

static void race_decoders(const bench *run, const char *name, pl_meshopt view, size_t size,
                          const char *decoder) {
    decode_fn *decode = function(run, decoder);
    double best[] = {INFINITY, INFINITY};
    for (long i = 0; i < run->runs; i++) {
        clock_t own_start = clock();
        bool done =
            pl_decode_meshopt(run->cpu, &view, (pl_span){(char *)run->stored, size}, run->own);
        best[0] = fmin(best[0], seconds_since(own_start));
        clock_t their_start = clock();
        done &= decode(run->theirs, view.count, view.stride, run->stored, size) == 0;
        best[1] = fmin(best[1], seconds_since(their_start));
        require(done ? run->own : NULL, "the stream decoded");
    }
    report(run, name, &view, best);
}

static void race_vertex_codecs(const bench *run, const char *what, const void *elements,
                               size_t count, size_t stride) {
    encode_vertices_fn *encode = function(run, "meshopt_encodeVertexBufferLevel");
    pl_meshopt view = {.mode = PL_MESHOPT_ATTRIBUTES, .count = count, .stride = stride};
    for (int version = 0; version < 2; version++) {
        char name[80];
        snprintf(name, sizeof name, "Vertex codec %d: %s", version, what);
        size_t size = encode(run->stored, run->room, elements, count, stride, 3, version);
        race_decoders(run, name, view, size, "meshopt_decodeVertexBuffer");
    }
}

static void race_index_codecs(const bench *run, const uint32_t *indices, size_t count) {
    encode_indices_fn *encode = function(run, "meshopt_encodeIndexBuffer");
    pl_meshopt view = {.mode = PL_MESHOPT_TRIANGLES, .count = count, .stride = 4};
    race_decoders(run, "Triangle codec", view, encode(run->stored, run->room, indices, count),
                  "meshopt_decodeIndexBuffer");
    encode = function(run, "meshopt_encodeIndexSequence");
    view.mode = PL_MESHOPT_INDICES;
    race_decoders(run, "Index sequence codec", view, encode(run->stored, run->room, indices, count),
                  "meshopt_decodeIndexSequence");
}

typedef struct filtered {
    const char *name, *suffix; /* of the library's functions */
    pl_meshopt_filter filter;
    size_t stride;
    int bits;
    const float *values;
} filtered;

/* Races the filter alone, and then the vertex codecs on what it takes. */
static void race_filter(const bench *run, filtered stream, size_t count) {
    char name[80];
    snprintf(name, sizeof name, "meshopt_encodeFilter%s", stream.suffix);
    encode_filter_fn *encode = function(run, name);
    snprintf(name, sizeof name, "meshopt_decodeFilter%s", stream.suffix);
    filter_fn *filter = function(run, name);
    size_t size = count * stream.stride;
    uint8_t *elements = require(malloc(size), "memory");
    encode(elements, count, stream.stride, stream.bits, stream.values, 1);
    double best[] = {INFINITY, INFINITY};
    for (long i = 0; i < run->runs; i++) {
        memcpy(run->own, elements, size);
        clock_t own_start = clock();
        pl_meshopt_kernels_for(run->cpu)->filters[stream.filter](run->own, size, stream.stride);
        best[0] = fmin(best[0], seconds_since(own_start));
        memcpy(run->theirs, elements, size);
        clock_t their_start = clock();
        filter(run->theirs, count, stream.stride);
        best[1] = fmin(best[1], seconds_since(their_start));
    }
    snprintf(name, sizeof name, "Filter: %s", stream.name);
    report(run, name, &(pl_meshopt){PL_MESHOPT_ATTRIBUTES, stream.filter, count, stream.stride},
           best);
    race_vertex_codecs(run, stream.name, elements, count, stream.stride);
    free(elements);
}

/* The model has no colours or rotations, so they are made of its normals. */
static void race_attributes(const bench *run, const plinth_scene *scene, const float *vertices,
                            size_t count, size_t width) {
    float *positions = require(calloc(count, 15 * sizeof(float)), "memory");
    float *normals = positions + 3 * count;
    float *rotations = normals + 4 * count;
    float *colors = rotations + 4 * count;
    uint16_t *quantized = require(calloc(count, 4 * sizeof *quantized), "memory");
    for (size_t i = 0; i < count; i++) {
        for (size_t axis = 0; axis < 3; axis++) {
            float least = scene->bounds.min[axis];
            float position = positions[3 * i + axis] = vertices[i * width + axis];
            float normal = normals[4 * i + axis] = vertices[i * width + 3 + axis];
            float share = (position - least) / (scene->bounds.max[axis] - least);
            quantized[4 * i + axis] = (uint16_t)(share * 16383);
            rotations[4 * i + axis] = 0.8F * normal;
            colors[4 * i + axis] = 0.5F + 0.4F * normal;
        }
        rotations[4 * i + 3] = 0.6F;
        colors[4 * i + 3] = 1;
    }
    race_vertex_codecs(run, "14-bit positions", quantized, count, 8);
    race_vertex_codecs(run, "interleaved floats", vertices, count, width * sizeof(float));
    const filtered streams[] = {
        {"octahedral, 8 bits", "Oct", PL_MESHOPT_OCTAHEDRAL, 4, 8, normals},
        {"octahedral, 12 bits", "Oct", PL_MESHOPT_OCTAHEDRAL, 8, 12, normals},
        {"quaternion", "Quat", PL_MESHOPT_QUATERNION, 8, 12, rotations},
        {"exponential", "Exp", PL_MESHOPT_EXPONENTIAL, 12, 15, positions},
        {"colour, 8 bits", "Color", PL_MESHOPT_COLOR, 4, 8, colors},
        {"colour, 12 bits", "Color", PL_MESHOPT_COLOR, 8, 12, colors}};
    for (size_t i = 0; i < PL_COUNT_OF(streams); i++) {
        race_filter(run, streams[i], count);
    }
    free(quantized);
    free(positions);
}

int main(int argc, char **argv) {
    if (argc != 4) {
        fprintf(stderr, "usage: run-meshopt MODEL LIBRARY ROUNDS\n");
        return 2;
    }
    plinth_options options = {.optimize = true, .merge = true};
    const plinth_scene *scene = require((void *)plinth_load_file(argv[1], &options, NULL), argv[1]);
    const plinth_buffers *buffers = scene->buffers[0];
    size_t count = buffers->vertex_count / PL_MESHOPT_GROUP * PL_MESHOPT_GROUP;
    bench run = {.library = require(dlopen(argv[2], RTLD_NOW | RTLD_DEEPBIND), argv[2]),
                 .cpu = pl_pick_cpu(PLINTH_SIMD_BEST),
                 .runs = RUNS_PER_ROUND * strtol(argv[3], NULL, 10),
                 .room = 2 * (count * buffers->vertex_stride + 4 * buffers->index_count)};
    run.stored = require(calloc(3, run.room), "memory");
    run.own = run.stored + run.room;
    run.theirs = run.own + run.room;
    race_index_codecs(&run, buffers->indices, buffers->index_count);
    race_attributes(&run, scene, buffers->vertices, count, buffers->vertex_stride / sizeof(float));
    free(run.stored);
    plinth_scene_free(scene);
    return 0;
}
