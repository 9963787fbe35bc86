#include "formats/fbx/graph/graph.h"
#include "support/fbx_binary.h"
#include "support/testing.h"
#include "support/text.h"

#include <math.h>
#include <stdlib.h>

static const char sample_text[] =
    "\xEF\xBB\xBF"
    "FBXHeaderExtension: { FBXVersion: 7300 }\r\n"
    "Definitions: { ObjectType: \"Model\" { PropertyTemplate: \"FbxNode\" { Properties70: {\r\n"
    "  P: \"Size\", \"double\", \"\", \"\", 1\r\n P: \"Show\", \"bool\", \"\", \"\", 5 } } } }\r\n"
    "Objects: { ; a comment with a }\r\n"
    "  Model: 1, \"Model::a::&quot;b&quot;\", \"Mesh\" { Shading: Y\r\n"
    "    Properties70: { P: \"Size\", \"double\", \"\", \"\", 2.5 }\r\n"
    "    Vertices: *4 { a: 1,-2.5e1, ; }\r\n -1.#INF\r\n,nan(ind), }\r\n"
    "    Content: , \"YQ==\", \"Ym\", \"Nk\" }\r\n"
    "  Model: 1, \"Model::twin\", \"Null\" { }\r\n"
    "  Texture: 2, \"Texture::t\", \"\" { } }\r\n"
    "Connections: { C: \"OO\",1,0 C: \"OO\",9,1 C: \"OP\",2,1,\"Size\" C: \"PO\",2,\"x\",1 }";

static pl_load load;
static pl_fbx_document document;
static pl_fbx_graph graph;
static fbx_writer out;
static char *copy; /* of just the file's size, so that a sanitizer sees a read past it */

static int end_load(void **state) {
    (void)state;
    if (copy) {
        pl_load_end(&load);
    }
    free(copy);
    copy = NULL;
    return 0;
}

static bool parse(const char *bytes, size_t size) {
    end_load(NULL);
    copy = malloc(PL_MAX(size, 1));
    if (!copy) {
        abort();
    }
    pl_load_begin(&load, &(plinth_options){.threads = 1}, "a.fbx");
    pl_file file = pl_file_in_memory("a.fbx", memcpy(copy, bytes, size), size);
    return pl_fbx_parse(&load, &file, &document) && pl_fbx_build_graph(&document, &graph);
}

static void assert_refused(const char *bytes, size_t size, const char *cause) {
    assert_false(parse(bytes, size));
    assert_non_null(strstr(load.error.message, cause));
}

static void assert_span(pl_span span, const char *expected) {
    assert_true(pl_span_equals(span, pl_span_of(expected)));
}

static void write_sample(uint32_t version, bool is_big_endian) {
    fbx_start(&out, version, is_big_endian);
    fbx_open(&out, "Objects");
    fbx_open(&out, "Model");
    fbx_bytes(&out, 'S', "a::b\0\1Model", 11);
    fbx_open(&out, "Key");
    fbx_number(&out, 'Y', 0xFFFE, 2);
    fbx_number(&out, 'F', 0x3FC00000, 4);
    fbx_number(&out, 'C', 'U', 1);
    fbx_number(&out, 'C', 0xFF, 1); /* true, whether or not char is signed */
    fbx_close(&out);
    fbx_open(&out, "Vertices");
    fbx_doubles(&out, (const double[]){1, -2.5, 3}, 3, true);
    fbx_close(&out);
    fbx_open(&out, "Run");
    for (uint64_t i = 0; i < 100; i++) {
        fbx_number(&out, 'I', i, 4);
    }
    while (out.depth > 0) {
        fbx_close(&out);
    }
    fbx_finish(&out);
}

static void assert_run(const pl_fbx_object *model) {
    const pl_fbx_record *run = pl_fbx_child(model->record, "Run");
    assert_int_equal(pl_fbx_count(run), 100);
    assert_int_equal(run->value_count, 0);
    assert_int_equal(((int32_t *)pl_fbx_read_array(&document, run, PL_FBX_INT32S))[99], 99);
}

/* The last array has the size and the checksum of the others: adding 1, -2 and 1 to three bytes in
 * a row changes neither of Adler's sums. */
static void only_equal_arrays_are_taken_for_twins(void **state) {
    (void)state;
    static const uint64_t bits[] = {0x4000000000101010, 0x4000000000110E11};
    double numbers[2];
    memcpy(numbers, bits, sizeof numbers);
    fbx_start(&out, 7400, false);
    fbx_open(&out, "Objects");
    for (size_t i = 0; i < 5; i++) {
        fbx_open(&out, "Vertices");
        fbx_doubles(&out, &numbers[i / 4], 1, true);
        fbx_close(&out);
    }
    fbx_close(&out);
    fbx_finish(&out);
    assert_true(parse(out.bytes, out.size));
    const pl_fbx_record *record = pl_fbx_child(pl_fbx_child(&document.root, "Objects"), "Vertices");
    for (size_t i = 0; i < 5; i++, record = pl_fbx_next_alike(record)) {
        double *read = pl_fbx_read_array(&document, record, PL_FBX_DOUBLES);
        assert_true(*read == numbers[i / 4]);
        *read = 0;
        assert_true(i < 2 || *(int32_t *)pl_fbx_read_array(&document, record, PL_FBX_INT32S) == 2);
    }
}

static void binary_reads_alike_in_every_layout(void **state) {
    (void)state;
    for (int layout = 0; layout < 4; layout++) {
        write_sample(layout & 1 ? 7500 : 6100, layout & 2);
        assert_true(parse(out.bytes, out.size));
        const pl_fbx_object *model = pl_fbx_find_object(&graph, pl_span_of("Model::a::b"));
        assert_span(model->name, "a::b");
        const pl_fbx_record *key = pl_fbx_child(model->record, "Key");
        assert_true(pl_fbx_integer(key, 0, 0) == -2 && pl_fbx_real(key, 1, 0) == 1.5);
        assert_span(pl_fbx_text(key, 2), "U");
        assert_true(pl_fbx_integer(key, 3, 0) != 0);
        const float expected[] = {1, -2.5F, 3};
        assert_memory_equal(pl_fbx_read_array(&document, key->next, PL_FBX_FLOATS), expected, 12);
        assert_run(model);
    }
}

static void a_childless_record_need_not_state_its_end(void **state) {
    (void)state;
    for (uint32_t version = 7400; version <= 7500; version += 100) {
        write_sample(version, false);
        assert_true(parse(out.bytes, out.size));
        const pl_fbx_record *key = graph.objects[1].record->first_child;
        memset(out.bytes + key->where, 0, out.field_size);
        assert_true(parse(out.bytes, out.size));
        assert_span(pl_fbx_text(graph.objects[1].record->first_child, 2), "U");
        assert_run(&graph.objects[1]);
    }
}

static void text_reads_with_its_quirks(void **state) {
    (void)state;
    assert_true(parse(sample_text, strlen(sample_text)));
    assert_int_equal(document.version, 7300);
    const pl_fbx_object *model = pl_fbx_source(graph.root, "Model", "Mesh");
    assert_span(model->name, "a::\"b\"");
    assert_true(pl_fbx_number(model, "Size", 0) == 2.5 && pl_fbx_number(model, "Show", 0) == 5);
    assert_int_equal(model->source_count, 1);
    assert_span(model->sources[0].property, "Size");
    const double *numbers =
        pl_fbx_read_array(&document, pl_fbx_child(model->record, "Vertices"), PL_FBX_DOUBLES);
    assert_true(numbers[1] == -25 && numbers[2] == -HUGE_VAL && isnan(numbers[3]));
    pl_span content;
    assert_true(pl_fbx_read_content(&document, pl_fbx_child(model->record, "Content"), &content));
    assert_span(content, "abcd");
}

static void old_text_links_names_and_packs_runs(void **state) {
    (void)state;
    test_text text = {0};
    text_add(&text, "Objects: { Model: \"Model::a\", \"Mesh\" { Run: 0");
    for (int i = 1; i < 100; i++) {
        text_add(&text, i % 2 ? "\n,%d" : ",\n%d", i);
    }
    text_add(&text, "} } Connections: { Connect: \"OO\", \"Model::a\", \"Model::Scene\" }");
    assert_true(parse(text.bytes, text.size));
    assert_int_equal(document.version, 6100);
    assert_run(pl_fbx_source(graph.root, "Model", NULL));
    free(text.bytes);
}

static void faults_are_named(void **state) {
    (void)state;
    const char *const cases[][2] = {{"; FBX 5.8.0 project file", "FBX 5.8"},
                                    {"Kaydara FBX Binary   \x1a      ", "text editor"},
                                    {"A: *9 { a: 1,2 }", "claims 9 numbers"},
                                    {"A: {\nB: \"open", "cut off"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_refused(cases[i][0], strlen(cases[i][0]), cases[i][1]);
    }
    test_text text = {0};
    fbx_start(&out, 7400, false);
    while (out.depth < 260) {
        text_add(&text, "A: {");
        fbx_open(&out, "A");
    }
    while (out.depth > 0) {
        fbx_close(&out);
    }
    assert_refused(text.bytes, text.size, "nested");
    assert_refused(out.bytes, out.size, "nested");
    free(text.bytes);
}

static void a_damaged_array_is_named(void **state) {
    (void)state;
    write_sample(7400, false);
    assert_true(parse(out.bytes, out.size));
    const pl_fbx_record *vertices = pl_fbx_child(graph.objects[1].record, "Vertices");
    size_t count_at = (size_t)(vertices->name.start - copy) + strlen("Vertices") + 1;
    out.bytes[count_at]++;
    assert_false(parse(out.bytes, out.size) &&
                 pl_fbx_read_array(&document, pl_fbx_child(graph.objects[1].record, "Vertices"),
                                   PL_FBX_DOUBLES));
    assert_non_null(strstr(load.error.message, "Vertices"));
    out.bytes[count_at + 2] = 1;
    assert_refused(out.bytes, out.size, "claims more numbers");
}

static void a_cut_file_is_refused(void **state) {
    (void)state;
    write_sample(7400, false);
    for (size_t size = strlen("Kaydara FBX Binary"); size < out.size; size++) {
        assert_refused(out.bytes, size, "cut off");
    }
    const char *last = strstr(sample_text, "\r\nConnections");
    for (size_t size = 0; sample_text + size < last; size++) {
        assert_false(parse(sample_text, size) && graph.object_count > 1);
    }
}

static void mutate_and_read(const char *bytes, size_t size, uint64_t seed) {
    char mutant[sizeof out.bytes];
    memcpy(mutant, bytes, size);
    for (int i = 0; i < 3; i++) {
        mutant[random_below(&seed, (uint32_t)size)] = bytes[random_below(&seed, (uint32_t)size)];
    }
    bool is_read = parse(mutant, size);
    for (size_t i = 0; is_read && i < graph.object_count; i++) {
        for (const pl_fbx_record *record = graph.objects[i].record->first_child; is_read && record;
             record = record->next) {
            pl_span content;
            is_read = pl_fbx_read_array(&document, record, (pl_fbx_element)(seed % 4)) &&
                      pl_fbx_read_content(&document, record, &content);
        }
    }
    assert_true(is_read != pl_failed(&load));
}

static void a_mutated_file_is_read_or_refused(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 4000; seed++) {
        write_sample(seed & 1 ? 7500 : 7400, seed & 2);
        mutate_and_read(out.bytes, out.size, seed);
        mutate_and_read(sample_text, strlen(sample_text), seed);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(binary_reads_alike_in_every_layout),
                                       cmocka_unit_test(only_equal_arrays_are_taken_for_twins),
                                       cmocka_unit_test(a_childless_record_need_not_state_its_end),
                                       cmocka_unit_test(text_reads_with_its_quirks),
                                       cmocka_unit_test(old_text_links_names_and_packs_runs),
                                       cmocka_unit_test(faults_are_named),
                                       cmocka_unit_test(a_damaged_array_is_named),
                                       cmocka_unit_test(a_cut_file_is_refused),
                                       cmocka_unit_test(a_mutated_file_is_read_or_refused)};
    return cmocka_run_group_tests(tests, NULL, end_load);
}
