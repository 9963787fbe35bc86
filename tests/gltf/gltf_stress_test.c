/* Generated GLB, PLY and STL files under thread counts, failing allocations and damage. */
#include "support/gltf_text.h"
#include "support/pictures.h"

#include <stdlib.h>

#ifdef PL_HAS_MESHOPTIMIZER
#include <meshoptimizer.h>
#endif

typedef struct file {
    char *bytes;
    size_t size;
} file;

/* Takes over the members, which have ' in place of ". */
static file make_glb(test_text *json, const void *binary, size_t size) {
    text_add(json, ",'asset':{'version':'2.0'},'buffers':[{'byteLength':%zu}]}    ", size);
    for (char *quote = json->bytes; (quote = strchr(quote, '\'')) != NULL;) {
        *quote = '"';
    }
    size_t text_size = json->size / 4 * 4;
    size_t padded = (size + 3) / 4 * 4;
    file made = {calloc(28 + text_size + padded, 1), 28 + text_size + padded};
    const uint32_t header[] = {0x46546C67, 2, (uint32_t)made.size, (uint32_t)text_size, 0x4E4F534A};
    const uint32_t chunk[] = {(uint32_t)padded, 0x004E4942};
    memcpy(made.bytes, header, sizeof header);
    memcpy(made.bytes + 20, json->bytes, text_size);
    memcpy(made.bytes + 20 + text_size, chunk, sizeof chunk);
    memcpy(made.bytes + 28 + text_size, binary, size);
    free(json->bytes);
    return made;
}

#define SIDE 60

typedef struct strip {
    float positions[SIDE][3], normals[SIDE][3];
    uint16_t indices[3 * (SIDE - 2)], padding[2];
} strip;

static strip make_strip(size_t number) {
    strip made = {0};
    for (uint16_t i = 0; i < SIDE; i++) {
        memcpy(made.positions[i], (float[]){(float)(i >> 1), (float)(i & 1), (float)number}, 12);
        made.normals[i][2] = 1;
    }
    for (size_t i = 0; i < COUNT_OF(made.indices); i++) {
        made.indices[i] = (uint16_t)(i / 3 + i % 3);
    }
    return made;
}

/* A primitive for each strip, with these in turn: all of its triangles, twice; all but one, so that
 * it uses only some of its vertices; and all, with no normals. Spoilt strips have a bad index. */
static file make_strips(size_t count, size_t first_spoilt) {
    strip *strips = calloc(count, sizeof *strips);
    test_text json = {0};
    text_add(&json, "{'bufferViews':[{'buffer':0,'byteLength':%zu}],'accessors':[",
             count * sizeof *strips);
    for (size_t i = 0; i < count; i++) {
        strips[i] = make_strip(i);
        strips[i].indices[0] = i >= first_spoilt ? SIDE : 0;
        for (size_t k = 0; k < 3; k++) {
            text_add(&json, "%s{'bufferView':0,'byteOffset':%zu,'count':%d,'componentType':%s}",
                     i + k ? "," : "", i * sizeof *strips + k * sizeof strips->positions,
                     k < 2 ? SIDE : 3 * (SIDE - 2 - (i % 4 == 2)),
                     k < 2 ? "5126,'type':'VEC3'" : "5123,'type':'SCALAR'");
        }
    }
    text_add(&json, "],'nodes':[{'mesh':0}],'meshes':[{'primitives':[");
    for (size_t i = 0; i < count; i++) {
        text_add(&json, "%s{'indices':%zu,'attributes':{'POSITION':%zu,'%s':%zu}}", i ? "," : "",
                 3 * i + 2, 3 * i, i % 4 == 3 ? "_OWN" : "NORMAL", 3 * i + 1);
    }
    text_add(&json, "]}]");
    file made = make_glb(&json, strips, count * sizeof *strips);
    free(strips);
    return made;
}

static const plinth_scene *load_sound(file model) {
    plinth_error error;
    const plinth_scene *scene =
        plinth_load_memory(model.bytes, model.size, &(plinth_options){.threads = 1}, &error);
    assert_string_equal(error.message, "");
    assert_guarantees(scene);
    return scene;
}

static const uint32_t thread_counts[] = {1, 2, 7};

static void a_file_on_any_threads_gives_what_memory_gives(void **state) {
    file model = make_strips(2400, SIZE_MAX);
    const char *path = folder_write_bytes(*state, "a.glb", model.bytes, model.size);
    const plinth_scene *wanted = load_sound(model);
    for (size_t i = 0; i < COUNT_OF(thread_counts); i++) {
        const plinth_scene *scene =
            plinth_load_file(path, &(plinth_options){.threads = thread_counts[i]}, NULL);
        assert_non_null(scene);
        assert_same_scene(scene, wanted);
        plinth_scene_free(scene);
    }
    plinth_scene_free(wanted);
    free(model.bytes);
}

static void the_first_fault_is_named_on_any_threads(void **state) {
    (void)state;
    file model = make_strips(2400, 1201);
    for (size_t i = 0; i < COUNT_OF(thread_counts); i++) {
        plinth_error error;
        assert_null(plinth_load_memory(model.bytes, model.size,
                                       &(plinth_options){.threads = thread_counts[i]}, &error));
        assert_cause(error, "primitives[1201]: index 60 is out of range");
    }
    free(model.bytes);
}

/* A copy of the accessor for each primitive would take 3.6 GB. */
static void primitives_that_share_an_accessor_pay_for_their_own_vertices(void **state) {
    (void)state;
    enum {
        PRIMITIVES = 3000,
        VERTICES = 100000
    };
    struct {
        float positions[VERTICES][3];
        uint32_t indices[PRIMITIVES][3];
    } *data = calloc(1, sizeof *data);
    test_text json = {0};
    text_add(&json,
             "{'bufferViews':[{'buffer':0,'byteLength':%zu}],'accessors':[{'bufferView':0,'count':%"
             "d,'componentType':5126,'type':'VEC3'}",
             sizeof *data, VERTICES);
    for (uint32_t i = 0; i < PRIMITIVES; i++) {
        for (uint32_t k = 0; k < 3; k++) {
            data->indices[i][k] = 33 * i + k;
            data->positions[33 * i + k][k] = (float)(i + 1);
        }
        text_add(
            &json,
            ",{'bufferView':0,'byteOffset':%zu,'count':3,'componentType':5125,'type':'SCALAR'}",
            sizeof data->positions + i * sizeof *data->indices);
    }
    text_add(&json, "],'meshes':[{'primitives':[");
    for (uint32_t i = 0; i < PRIMITIVES; i++) {
        text_add(&json, "%s{'indices':%u,'attributes':{'POSITION':0}}", i ? "," : "", i + 1);
    }
    text_add(&json, "]}]");
    file model = make_glb(&json, data, sizeof *data);
    const plinth_scene *scene = plinth_load_memory(
        model.bytes, model.size, &(plinth_options){.memory_limit = 32 << 20}, NULL);
    assert_non_null(scene);
    assert_int_equal(scene->buffers[0]->vertex_count, 3 * PRIMITIVES);
    assert_vector(scene->bounds.max, 0, PRIMITIVES, PRIMITIVES, PRIMITIVES);
    plinth_scene_free(scene);
    free(model.bytes);
    free(data);
}

/* So many accessors that threads read them ahead. In turn, they are plain, sparse, too long for
 * their view, in a broken view, and of no known type. A point cloud names the first and `named`. */
static file make_many_accessors(size_t named) {
    static const float data[] = {0, 0, 0, 1, 2, 3};
    static const char sparse[] =
        "0,'count':2,'type':'VEC3','sparse':{'count':1,'values':{'bufferView':0,'byteOffset':12},'"
        "indices':{'bufferView':0,'componentType':5125}}";
    static const char *const endings[] = {"0,'count':2,'type':'VEC3'", sparse,
                                          "0,'count':3,'type':'VEC3'", "1,'count':2,'type':'VEC3'",
                                          "0,'count':2,'type':'VEC9'"};
    test_text json = {0};
    text_add(&json, "{'bufferViews':[{'buffer':0,'byteLength':24},{'buffer':7}],'accessors':[");
    for (size_t i = 0; i < 9000; i++) {
        text_add(&json, "%s{'componentType':5126,'bufferView':%s}", i ? "," : "", endings[i % 5]);
    }
    text_add(&json,
             "],'nodes':[{'mesh':0}],'meshes':[{'primitives':[{'mode':0,'attributes':{'POSITION':0}"
             "},{'mode':0,'attributes':{'POSITION':%zu}}]}]",
             named);
    return make_glb(&json, data, sizeof data);
}

static void reading_ahead_changes_no_accessor_and_no_error(void **state) {
    (void)state;
    for (size_t kind = 0; kind < 5; kind++) {
        file model = make_many_accessors(8000 + kind);
        plinth_error errors[COUNT_OF(thread_counts)];
        for (size_t i = 0; i < COUNT_OF(thread_counts); i++) {
            const plinth_scene *scene =
                plinth_load_memory(model.bytes, model.size,
                                   &(plinth_options){.threads = thread_counts[i]}, errors + i);
            assert_int_equal(scene != NULL, kind < 2);
            assert_string_equal(errors[i].message, errors[0].message);
            if (scene) {
                decoded_value first = decoded_corner(scene->draws[1], 0, PLINTH_POSITION, 0);
                assert_vector(first.at, 0, (float)kind, (float)kind * 2, (float)kind * 3);
                assert_int_equal(scene->warning_count, 0);
            }
            plinth_scene_free(scene);
        }
        free(model.bytes);
    }
}

/* Three primitives name one list of indices. The last has this many vertices. */
static file make_sharers_of_indices(int last_count) {
    strip strips[3] = {make_strip(0), make_strip(1), make_strip(2)};
    test_text json = {0};
    text_add(&json,
             "{'bufferViews':[{'buffer':0,'byteLength':%zu},{'buffer':0,'byteOffset':%zu,'"
             "byteLength':%zu}],'accessors':[{'bufferView':1,'count':%zu,'componentType':5123,'"
             "type':'SCALAR'}",
             sizeof strips, offsetof(strip, indices), sizeof strips->indices,
             COUNT_OF(strips->indices));
    for (size_t i = 0; i < 6; i++) {
        text_add(&json,
                 ",{'bufferView':0,'byteOffset':%zu,'count':%d,'componentType':5126,'type':'VEC3'}",
                 i / 2 * sizeof *strips + i % 2 * sizeof strips->positions,
                 i < 4 ? SIDE : last_count);
    }
    text_add(&json, "],'nodes':[{'mesh':0}],'meshes':[{'primitives':[");
    for (size_t i = 0; i < 3; i++) {
        text_add(&json, "%s{'indices':0,'attributes':{'POSITION':%zu,'NORMAL':%zu}}", i ? "," : "",
                 2 * i + 1, 2 * i + 2);
    }
    text_add(&json, "]}]");
    return make_glb(&json, strips, sizeof strips);
}

static void shared_indices_are_checked_against_each_primitive(void **state) {
    file model = make_sharers_of_indices(SIDE);
    const char *path = folder_write_bytes(*state, "a.glb", model.bytes, model.size);
    const plinth_scene *scene = plinth_load_file(path, NULL, NULL);
    for (size_t i = 0; i < 3; i++) {
        decoded_value last =
            decoded_corner(scene->draws[i], 3 * (SIDE - 2) - 1, PLINTH_POSITION, 0);
        assert_vector(last.at, 0, 29, 1, (float)i);
    }
    plinth_scene_free(scene);
    free(model.bytes);

    plinth_error error;
    model = make_sharers_of_indices(SIDE - 1);
    assert_null(plinth_load_memory(model.bytes, model.size, NULL, &error));
    assert_cause(error, "primitives[2]: index 59 is out of range");
    free(model.bytes);
}

#define THRICE(...) __VA_ARGS__, __VA_ARGS__, __VA_ARGS__

static file make_rigged(void) {
    test_text text =
        gltf_text("'meshes':[{'primitives':[{'attributes':{'POSITION':0,'JOINTS_0':1,'WEIGHTS_0':2,"
                  "'JOINTS_1':3,'WEIGHTS_1':4},'targets':[{'POSITION':0}]}]}],"
                  "'nodes':[{'mesh':0,'skin':0},{'children':[2]},{},{},{},{},{}],'skins':[{'joints'"
                  ":[1,2,3,4,5,6]}],"
                  "'animations':[{'samplers':[{'input':5,'output':0}],'channels':[{'sampler':0,'"
                  "target':{'node':1,'path':'translation'}}]}]",
                  (const gltf_floats[]){GLTF_TRIANGLE,
                                        GLTF_FLOATS("VEC4", THRICE(0, 1, 2, 3)),
                                        GLTF_FLOATS("VEC4", THRICE(0.05F, 0.2F, 0.15F, 0.08F)),
                                        GLTF_FLOATS("VEC4", THRICE(4, 5, 0, 0)),
                                        GLTF_FLOATS("VEC4", THRICE(0.4F, 0.12F, 0, 0)),
                                        GLTF_FLOATS("SCALAR", 0, 1, 2),
                                        {0}});
    return (file){text.bytes, text.size};
}

static void the_heaviest_joints_of_all_sets_are_kept(void **state) {
    (void)state;
    file model = make_rigged();
    const plinth_scene *scene = load_text(model.bytes, &(plinth_options){.max_influences = 4});
    decoded_value joints = decoded_corner(scene->draws[0], 1, PLINTH_JOINTS, 0);
    decoded_value weights = decoded_corner(scene->draws[0], 1, PLINTH_WEIGHTS, 0);
    float shares[6] = {0};
    for (size_t i = 0; i < 4; i++) {
        shares[(size_t)joints.at[i]] = weights.at[i] * 0.87F;
    }
    assert_vector(shares, 1e-3F, 0, 0.2F, 0.15F, 0, 0.4F, 0.12F);
    assert_non_null(find_warning(scene, "dropped-influences"));
    plinth_scene_free(scene);
    free(model.bytes);
}

#ifdef PL_HAS_MESHOPTIMIZER
/* A strip with exponential positions and octahedral normals, turned by quaternion keys. */
static file make_compressed(bool as_triangles) {
    strip plain = make_strip(5);
    uint32_t indices[COUNT_OF(plain.indices)], positions[SIDE][3];
    int16_t normals[SIDE][4], turn[4];
    const float time = 0;
    for (size_t i = 0; i < COUNT_OF(indices); i++) {
        indices[i] = plain.indices[i];
    }
    for (size_t i = 0; i < SIDE; i++) {
        meshopt_encodeFilterExp(positions[i], 1, 12, 20, plain.positions[i]
#if MESHOPTIMIZER_VERSION >= 190
                                ,
                                meshopt_EncodeExpSharedVector
#endif
        );
        meshopt_encodeFilterOct(normals[i], 1, 8, 16, (const float[]){0.6F, 0, -0.8F, 0});
    }
    meshopt_encodeFilterQuat(turn, 1, 8, 16, (const float[]){0, 0.6F, 0, 0.8F});
    unsigned char packed[5][1024] = {0};
    meshopt_encodeIndexVersion(1);
    const struct {
        size_t size, count, stride;
        const char *mode, *filter, *type;
    } views[] = {{meshopt_encodeVertexBuffer(packed[0], 1024, positions, SIDE, 12), SIDE, 12,
                  "ATTRIBUTES", "EXPONENTIAL", "5126,'type':'VEC3'"},
                 {meshopt_encodeVertexBuffer(packed[1], 1024, normals, SIDE, 8), SIDE, 8,
                  "ATTRIBUTES", "OCTAHEDRAL", "5122,'normalized':true,'type':'VEC3'"},
                 {(as_triangles ? meshopt_encodeIndexBuffer : meshopt_encodeIndexSequence)(
                      packed[2], 1024, indices, COUNT_OF(indices)),
                  COUNT_OF(indices), 2, as_triangles ? "TRIANGLES" : "INDICES", "NONE",
                  "5123,'type':'SCALAR'"},
                 {meshopt_encodeVertexBuffer(packed[3], 1024, &time, 1, 4), 1, 4, "ATTRIBUTES",
                  "NONE", "5126,'type':'SCALAR'"},
                 {meshopt_encodeVertexBuffer(packed[4], 1024, turn, 1, 8), 1, 8, "ATTRIBUTES",
                  "QUATERNION", "5122,'normalized':true,'type':'VEC4'"}};
    test_text json = {0};
    text_add(&json, "{'nodes':[{'mesh':0}],'meshes':[{'primitives':[{'indices':2,'attributes':{'"
                    "POSITION':0,'NORMAL':1,'_WIND':1}}]}],"
                    "'animations':[{'samplers':[{'input':3,'output':4}],'channels':[{'sampler':0,'"
                    "target':{'node':0,'path':'rotation'}}]}],'bufferViews':[");
    for (size_t i = 0; i < COUNT_OF(views); i++) {
        text_add(
            &json,
            "%s{'byteStride':%zu,'extensions':{'EXT_meshopt_compression':{'buffer':0,'byteOffset':%"
            "zu,'byteLength':%zu,'count':%zu,'byteStride':%zu,'mode':'%s','filter':'%s'}}}",
            i ? "," : "", views[i].stride, i * sizeof *packed, views[i].size, views[i].count,
            views[i].stride, views[i].mode, views[i].filter);
    }
    text_add(&json, "],'accessors':[");
    for (size_t i = 0; i < COUNT_OF(views); i++) {
        text_add(&json, "%s{'bufferView':%zu,'count':%zu,'componentType':%s}", i ? "," : "", i,
                 views[i].count, views[i].type);
    }
    text_add(&json, "]");
    return make_glb(&json, packed, sizeof packed);
}

static void every_meshopt_mode_and_filter_is_decoded(void **state) {
    (void)state;
    for (int as_triangles = 0; as_triangles < 2; as_triangles++) {
        file model = make_compressed(as_triangles);
        const plinth_scene *scene = load_sound(model);
        assert_int_equal(scene->draws[0]->index_count, 3 * (SIDE - 2));
        for (uint32_t i = 0; i < SIDE - 2; i++) {
            const plinth_draw *draw = scene->draws[0];
            size_t first = 3 * (size_t)i; /* the encoder may start a triangle at any corner */
            assert_int_equal(index_at(draw, first) + index_at(draw, first + 1) +
                                 index_at(draw, first + 2),
                             first + 3);
        }
        assert_vector(scene->bounds.max, 0, 29, 1, 5);
        assert_vector(corner_value(scene->draws[0], 7, PLINTH_NORMAL), 1e-3F, 0.6F, 0, -0.8F);
        assert_vector(scene->animations[0]->tracks[0]->values, 1e-3F, 0, 0.6F, 0, 0.8F);
        plinth_scene_free(scene);
        scene = plinth_load_memory(model.bytes, model.size,
                                   &(plinth_options){.custom_attributes = true}, NULL);
        assert_vector(scene->draws[0]->part->custom_attributes[0]->values, 1e-3F, 0.6F, 0, -0.8F);
        plinth_scene_free(scene);
        free(model.bytes);
    }
}
#endif

/* ---- Small files of each kind -------------------------------------------------------------- */

static file copy_of(const void *bytes, size_t size) {
    return (file){memcpy(malloc(size ? size : 1), bytes, size), size};
}

#define LITERAL(text) copy_of(text, sizeof(text) - 1)
#define PLY(format)                                                                                \
    "ply\nformat " format                                                                          \
    " 1.0\nelement vertex 3\nproperty char x\nproperty char y\nproperty char z\n"                  \
    "element face 1\nproperty list uchar uchar vertex_indices\nproperty uchar red\nend_header\n"

static void for_each_small_file(void (*check)(file)) {
    uint8_t stl[134] = {[80] = 1};
    memcpy(stl + 96, (const float[]){0, 0, 0, 1, 0, 0, 0, 1, 0}, 36);
    file models[] = {make_strips(4, SIZE_MAX),
                     make_rigged(),
#ifdef PL_HAS_MESHOPTIMIZER
                     make_compressed(true),
#endif
                     LITERAL(PLY("ascii") "0 0 0\n1 0 0\n0 1 0\n3 0 1 2 9\n"),
                     LITERAL(PLY("binary_big_endian") "\0\0\0\1\0\0\0\1\0\3\0\1\2\7"),
                     LITERAL("solid a\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 "
                             "0\nvertex 0 1 0\nendloop\nendfacet\nendsolid a\n"),
                     copy_of(stl, sizeof stl)};
    for (size_t i = 0; i < COUNT_OF(models); i++) {
        check(models[i]);
        free(models[i].bytes);
    }
}

typedef struct ledger {
    size_t calls, failing_call, live_bytes;
} ledger;

static void *allocate_on_ledger(void *user, size_t size) {
    ledger *book = user;
    bool fails = ++book->calls == book->failing_call;
    book->live_bytes += fails ? 0 : size;
    return fails ? NULL : malloc(size);
}

static void release_on_ledger(void *user, void *memory, size_t size) {
    ((ledger *)user)->live_bytes -= size;
    free(memory);
}

static void fail_each_allocation(file model) {
    const plinth_scene *wanted = load_sound(model);
    ledger book = {0};
    const plinth_options options = {
        .allocate = allocate_on_ledger, .release = release_on_ledger, .allocator_user = &book};
    while (book.calls >= book.failing_call) {
        book = (ledger){.failing_call = book.failing_call + 1};
        plinth_error error;
        const plinth_scene *scene = plinth_load_memory(model.bytes, model.size, &options, &error);
        assert_int_equal(error.status, scene ? PLINTH_OK : PLINTH_ERROR_OUT_OF_MEMORY);
        if (scene) {
            assert_same_scene(scene, wanted);
        }
        plinth_scene_free(scene);
        assert_int_equal(book.live_bytes, 0);
    }
    assert_true(book.calls > 3);
    plinth_scene_free(wanted);
}

static void every_allocation_may_fail(void **state) {
    (void)state;
    for_each_small_file(fail_each_allocation);
}

/* A digit mostly stays one, so that the damage gets past the parser. */
static void damage(file model) {
    uint64_t seed = model.size;
    for (int round = 0; round < 3000; round++) {
        file copy = copy_of(model.bytes,
                            round % 8 ? model.size : 1 + random_below(&seed, (uint32_t)model.size));
        for (uint32_t count = 1 + random_below(&seed, 2); count > 0;) {
            char *at = copy.bytes + random_below(&seed, (uint32_t)copy.size);
            bool is_digit = *at >= '0' && *at <= '9';
            if (is_digit || random_below(&seed, 16) == 0) {
                *at = (char)(is_digit ? '0' + random_below(&seed, 10) : random_bits(&seed));
                count--;
            }
        }
        plinth_error error;
        const plinth_scene *scene = plinth_load_memory(copy.bytes, copy.size, NULL, &error);
        assert_int_equal(scene == NULL, error.cause[0] != '\0');
        if (scene) {
            assert_guarantees(scene);
        }
        plinth_scene_free(scene);
        free(copy.bytes);
    }
}

static void damage_gives_a_sound_scene_or_an_error(void **state) {
    (void)state;
    for_each_small_file(damage);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(a_file_on_any_threads_gives_what_memory_gives),
        FOLDER_TEST(shared_indices_are_checked_against_each_primitive),
        cmocka_unit_test(the_first_fault_is_named_on_any_threads),
        cmocka_unit_test(reading_ahead_changes_no_accessor_and_no_error),
        cmocka_unit_test(primitives_that_share_an_accessor_pay_for_their_own_vertices),
        cmocka_unit_test(the_heaviest_joints_of_all_sets_are_kept),
#ifdef PL_HAS_MESHOPTIMIZER
        cmocka_unit_test(every_meshopt_mode_and_filter_is_decoded),
#endif
        cmocka_unit_test(every_allocation_may_fail),
        cmocka_unit_test(damage_gives_a_sound_scene_or_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
