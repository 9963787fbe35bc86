/* USD's two forms of layer: what they give, and how they refuse bad input. */
#include "base/limits.h"
#include "formats/usd/syntax/crate/format.h"
#include "formats/usd/syntax/crate/integers.h"
#include "formats/usd/syntax/crate/lz4.h"
#include "support/testing.h"
#include "support/usd_layers.h"
#include "text/number.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define HEADER "#usda 1.0\n"

static test_layer opened;
static char *copy; /* of just the file's size, so that a sanitizer sees a read past it */
static test_text said, source;
static char model[8192];

static int end_load(void **state) {
    (void)state;
    if (copy) {
        pl_load_end(&opened.load);
    }
    free(copy);
    copy = NULL;
    return 0;
}

static bool open_with(pl_span bytes, plinth_options options, bool as_file) {
    end_load(NULL);
    copy = malloc(PL_MAX(bytes.size, 1));
    if (!copy) {
        abort();
    }
    bytes.start = memcpy(copy, bytes.start, bytes.size);
    return open_test_layer(&opened, bytes, options, as_file);
}

static bool open_bytes(pl_span bytes) {
    return open_with(bytes, (plinth_options){.threads = 1}, false);
}

static pl_span read_model(const char *name) {
    char path[1024];
    snprintf(path, sizeof path, "%s/%s", MODELS_FOLDER, name);
    FILE *stream = fopen(path, "rb");
    assert_non_null(stream);
    pl_span bytes = {model, fread(model, 1, sizeof model, stream)};
    fclose(stream);
    return bytes;
}

static const pl_usd_spec *spec_at(const char *path) {
    for (size_t i = 0; i < opened.layer.specs.count; i++) {
        const pl_usd_spec *spec = opened.layer.specs.items[i];
        if (strcmp(pl_usd_spell(spec->path).text, path) == 0) {
            assert_ptr_equal(pl_usd_spec_at(&opened.layer, spec->path), spec);
            return spec;
        }
    }
    return NULL;
}

static pl_usd_value default_at(const char *path) {
    return pl_usd_field_of(spec_at(path), "default");
}

typedef struct stated_field {
    const char *path, *name, *value;
} stated_field;

static void assert_fields(const stated_field *fields, size_t count) {
    for (size_t i = 0; i < count; i++) {
        said.size = 0;
        describe_value(&said, pl_usd_field_of(spec_at(fields[i].path), fields[i].name));
        assert_string_equal(opened.load.error.cause, "");
        assert_string_equal(said.bytes + (said.size > 0), fields[i].value);
    }
}

/* Opens the layer and reads all of it. */
static bool read_all(pl_span bytes) {
    said.size = 0;
    if (open_bytes(bytes)) {
        describe_layer(&said, &opened.layer);
    } else {
        assert_true(pl_failed(&opened.load));
    }
    return !pl_failed(&opened.load);
}

static void assert_error(plinth_status status, const char *cause) {
    if (!strstr(opened.load.error.cause, cause)) {
        fail_msg("'%s' lacks '%s'", opened.load.error.cause, cause);
    }
    assert_int_equal(opened.load.error.status, status);
}

static pl_span source_span(void) {
    return (pl_span){source.bytes, source.size};
}

/* ---- Both forms ---------------------------------------------------------------------------- */

#define FEW(a, b) "16x1: " a " " b FOUR(" " a) FOUR(" " a) FOUR(" " a) " " a " " b
#define FOUR(text) text text text text

static const stated_field types[] = {
    {"/Types.b", "default", "1"},
    {"/Types.bs", "default", "3x1: 1 0 1"},
    {"/Types.bs", "typeName", "'bool[]'"},
    {"/Types.c", "default", "255"},
    {"/Types.i", "default", "-2147483648"},
    {"/Types.u", "default", "4294967295"},
    {"/Types.small", "default", "-5"},
    {"/Types.large", "default", "-9007199254740993"},
    {"/Types.huge", "default", "9223372036854775807"},
    {"/Types.h", "default", "0.0999755859375"},
    {"/Types.f", "default", "0.10000000149011612"},
    {"/Types.d", "default", "0.30000000000000004"},
    {"/Types.plain", "default", "0.5"},
    {"/Types.odd", "default", "inf -inf nan"},
    {"/Types.h2", "default", "0.0999755859375 inf"},
    {"/Types.h3", "default", "1 -2 3"},
    {"/Types.i4", "default", "1 -128 127 0"},
    {"/Types.q", "default", "2 3 4 1"},
    {"/Types.diagonal", "default", "2 0 0 -3"},
    {"/Types.m", "default", "1 2 3 4 5 6 7 8 9.5"},
    {"/Types.blocked", "default", "None"},
    {"/Types.empty", "default", "0x1:"},
    {"/Types.turns", "default", "2x4: 0.0999755859375 0.199951171875 0.300048828125 1 1 0 0 0"},
    {"/Types.ms", "default", "2x4: 1 2 3 4 5 6 7 8"},
    {"/Types.noted", "default", "2x2: 1 2 5 6"},
    {"/Types.noted", "typeName", "'float2[]'"},
    {"/Types.ints", "default",
     "17x1: 7 8 9 309 100000 -100000 2147483647 -2147483648 0 1 2 3 4 5 6 7 8"},
    {"/Types.uints", "default", "16x1: 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 4294967295"},
    {"/Types.longs", "default", "16x1: 0 1 2 3 4 5 6 7 8 9 10 300 70000 -5000000000 5000000000 1"},
    {"/Types.wholes", "default", "16x1: 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 -15"},
    {"/Types.few", "default", FEW("0.0999755859375", "0.199951171875")},
    {"/Types.two", "default", FEW("0.10000000000000001", "0.20000000000000001")},
    {"/Types.moving", "timeSamples", "@0 2x1: 1 2 @1 0x1:"},
    {"/Types.s", "default", "'say \"hi\"'"},
    {"/Types.k", "default", "'left'"},
    {"/Types.k", "variability", "'uniform'"},
    {"/Types.a", "default", "'C:\\maps\\wood.png'"},
    {"/Types.ss", "default", "'a]' '' 'c'"},
    {"/Types.ks", "default", "'x' 'y'"},
    {"/Types.as", "default", "'one.png' ''"},
};

static const stated_field structure[] = {
    {"/", "comment", "'A comment'"},
    {"/", "documentation", "'Two\nlines'"},
    {"/", "metersPerUnit", "0.01"},
    {"/", "primOrder", "'Types' 'Car'"},
    {"/", "customLayerData", ""},
    {"/Car", "typeName", "'Xform'"},
    {"/Car", "active", "0"},
    {"/Car", "instanceable", "1"},
    {"/Car", "permission", "'private'"},
    {"/Car", "apiSchemas", "prepend 'A' 'B:c'"},
    {"/Car", "references",
     "delete 'old.usda' prepend 'parts.usda'</Wheel>+2*1 </Types>+0*3 'odd@name@@@.usda' "
     "append 'last.usda'"},
    {"/Car", "payload", "explicit 'heavy.usdc'</Body>+1*1"},
    {"/Car", "inheritPaths", "explicit"},
    {"/Car", "specializes", "add </Base> reorder </Base> </Types>"},
    {"/Car", "variantSelection", "'paint'=red"},
    {"/Car", "variantSetNames", "prepend 'paint'"},
    {"/Car", "primOrder", "'Apple' 'Zebra'"},
    {"/Car", "propertyOrder", "'size' 'near'"},
    {"/Car.size", "custom", "1"},
    {"/Car.size", "default", "2"},
    {"/Car.size", "documentation", "'it's\tAA\\'"},
    {"/Car.size", "timeSamples", "@-1.5 0.10000000000000001 @4 None @10 5"},
    {"/Car.size", "connectionPaths", "prepend </Types.d>"},
    {"/Car.near", "targetPaths", "explicit </Car/Zebra> </Car.size> </Types>"},
    {"/Car.bare", "targetPaths", "missing"},
    {"/Car.none", "targetPaths", "explicit"},
    {"/Car{paint=red}", "kind", "'component'"},
    {"/Car{paint=red}Door", "typeName", "'Mesh'"},
    {"/Car{paint=red}{shine=matt}.rough", "default", "1"},
    {"/Types.t", "default", "24"},
    {"/Types.curve", "spline", ""},
};

static void text_and_crate_give_the_same(void **state) {
    (void)state;
    for (int i = 0; i < 4; i++) {
        pl_span bytes = read_model(i % 2 ? "syntax.usdc" : "syntax.usda");
        assert_true(pl_usd_is_layer(bytes));
        assert_true(open_with(bytes, (plinth_options){0}, i >= 2));
        assert_fields(types, COUNT_OF(types));
        assert_fields(structure, COUNT_OF(structure));
        said.size = 0;
        describe_items(&said, pl_usd_read_sublayers(&opened.layer));
        assert_string_equal(said.bytes, " 'a.usda'+10*0.5 'b.usda'");

        const pl_usd_spec *child = spec_at("/Car")->first_child;
        assert_true(pl_usd_is(child->path->name, "Zebra") && child->specifier == PL_USD_OVER);
        child = child->next;
        assert_true(pl_usd_is(child->path->name, "Apple") && child->specifier == PL_USD_CLASS);
        child = child->next;
        assert_true(child->specifier == PL_USD_DEF && !child->next);
        assert_string_equal(child->path->name->text.start, "Gr\303\266\303\237e");
        assert_ptr_equal(spec_at("/Car{paint=red}")->first_child, spec_at("/Car{paint=red}Door"));
        assert_non_null(spec_at("/Car{paint=blue-2}"));
        size_t properties = 0;
        for (child = spec_at("/Car")->first_property; child; child = child->next) {
            properties++;
        }
        assert_int_equal(properties, 4);
        assert_in_range(opened.read_count, 0, 2);
        pl_usd_release_layer(&opened.layer);
    }
}

static void old_crates_are_read(void **state) {
    (void)state;
    assert_true(open_bytes(read_model("syntax-0.4.usdc")));
    assert_fields(types, COUNT_OF(types));
    assert_fields(&(stated_field){"/Types", "payload", "explicit 'heavy.usdc'</Body>"}, 1);
}

static void arrays_become_the_elements_asked_for(void **state) {
    (void)state;
    for (int i = 0; i < 2; i++) {
        assert_true(open_bytes(read_model(i ? "syntax.usdc" : "syntax.usda")));
        pl_usd_array arrays[] = {{default_at("/Types.longs"), .element = PL_USD_INT32S},
                                 {default_at("/Types.two"), .element = PL_USD_FLOATS},
                                 {default_at("/Types.points"), .element = PL_USD_FLOATS},
                                 {default_at("/Types.wholes"), .element = PL_USD_INT32S},
                                 {default_at("/Types.ks"), .element = PL_USD_FLOATS},
                                 {.element = PL_USD_FLOATS}};
        assert_true(pl_usd_read_arrays(&opened.load, arrays, COUNT_OF(arrays)));
        assert_memory_equal(arrays[0].int32s + 12, ((int32_t[]){70000, INT32_MIN, INT32_MAX}), 12);
        assert_true(arrays[1].floats[14] == 0.1F && arrays[1].floats[15] == 0.2F);
        assert_memory_equal(arrays[2].floats, ((float[]){0, 1.5F, -2e3F, 0.5F, 5, 1e-30F}), 24);
        assert_true(!arrays[3].block && !arrays[4].block && !arrays[5].block);
        assert_null(pl_usd_read_word(default_at("/Types.ks")));
    }
}

static void repeated_reads_meet_a_limit(void **state) {
    (void)state;
    for (int i = 0; i < 2; i++) {
        assert_true(open_bytes(read_model(i ? "syntax.usdc" : "syntax.usda")));
        assert_true(pl_count_effort(&opened.load, 64 << 20));
        pl_usd_value value = default_at("/Types.m");
        double numbers[16];
        for (size_t reads = 0; reads < 1000000 && pl_usd_read_numbers(value, numbers) == 9;) {
            reads++;
        }
        assert_error(PLINTH_ERROR_LIMIT, "too many times");
    }
}

static void deep_prims_meet_a_limit(void **state) {
    (void)state;
    for (int i = 0; i < 2; i++) {
        pl_span bytes = read_model(i ? "syntax.usdc" : "syntax.usda");
        assert_true(open_with(bytes, (plinth_options){.depth_limit = 3}, false));
        assert_false(open_with(bytes, (plinth_options){.depth_limit = 2}, false));
        assert_error(PLINTH_ERROR_LIMIT, "nested more than 2 deep");
    }
}

/* ---- Text ---------------------------------------------------------------------------------- */

static void rare_spellings_are_read(void **state) {
    (void)state;
    static const char text[] =
        "\xEF\xBB\xBF#usda 1.0\r\n(relocates = { </a>: </b> }; append odd = [1, 2]\r\n"
        "more = '''it's\r\n'''; words = ['a'])\r\n"
        "def Old.Type 'A' (symmetryFunction =\r\n references = [@a@]; prepend references = "
        "@@</B>\r\n"
        "variants = { string a = 'x'; string b = 'y' }; variants = { string 'a' = 'z' }) {\r\n"
        "variantSet 'v' = { 'x' { def 'B' { rel r = [<../C>, <.>, </A{v=x}B>, </A.r[/B].c>, <>] } "
        "} }\r\n"
        "variantSet 'v' = { 'x' { def 'C' {} } }\r\n"
        "custom varying rel old[</B>]\r\n config mystery m = (1, 'a')\r\n"
        "int[] whole = [4.0, 1e3 ,]; int[] edited = edit [append 1]; float f = AnimationBlock\r\n"
        "asset tail = @@@a@@@@@; bool quoted = 'off'; float[] big = [1e39, -inf]\r\n}";
    static const stated_field fields[] = {
        {"/", "layerRelocates", ""},
        {"/", "more", "'it's\r\n'"},
        {"/", "words", "'a'"},
        {"/A", "typeName", "'Old.Type'"},
        {"/A", "references", "prepend </B>"},
        {"/A", "variantSelection", "'a'=z 'b'=y"},
        {"/A{v=x}B.r", "targetPaths", "explicit </A/C> </A/B> </A{v=x}B>"},
        {"/A.m", "default", ""},
        {"/A.whole", "default", "2x1: 4 1000"},
        {"/A.edited", "default", ""},
        {"/A.f", "default", ""},
        {"/A.tail", "default", "'a@@'"},
        {"/A.quoted", "default", "0"},
        {"/A.big", "default", "2x1: inf -inf"},
    };
    assert_true(open_bytes(pl_span_of(text)));
    assert_fields(fields, COUNT_OF(fields));
    assert_ptr_equal(spec_at("/A{v=x}")->first_child->next, spec_at("/A{v=x}C"));
    assert_int_equal(pl_usd_place(spec_at("/A.m")).line, 11);
}

static void bad_text_is_refused_with_its_line(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"float3[] a = [(1, 2, 3),\n(1, 2)]", "as many numbers as the type has at ')]"},
        {"float2[] a = [(1, 2),\n(1, 2, 3)]", "')' after as many"},
        {"float2[] a = [(1, 2)\n(3, 4)]", "',' or ']'"},
        {"float2[] a = [\n1, 2]", "'('"},
        {"matrix2d[] a = [((1, 2),\n)]", "'('"},
        {"float[] a = [1,\n2x]", "a number at '2x]"},
        {"float[] a = [1,\n, 2]", "a number"},
        {"float[] a = [1\n2]", "',' or ']'"},
        {"float[] a = [1, 2\n int[] b = [3]", "the ']' that ends"},
        {"\nfloat[] a = 1", "'['"},
        {"\nfloat a = [1]", "a number"},
        {"int[] a = [1,\n2.5]", "a whole number"},
        {"int[] a = [1,\n2147483648]", "a whole number"},
        {"uint a =\n-1", "a whole number"},
        {"bool a =\nmaybe", "a whole number"},
        {"token[] a = ['a',\n5]", "a string"},
        {"\nstring a = 'b\n'", "the end of this string"},
        {"\nasset a = @b\n@", "the end of this path"},
        {"\n/* a\n", "the end of this comment"},
        {"float a.timeSamples = {\nnan: 1 }", "a finite time"},
        {"\nfloat a.b = 1", "connect, timeSamples"},
        {"\nappend float a = 1", ".connect"},
        {"\nrel a = </b//c>", "a valid path"},
        {"\nrel a = <../..>", "a valid path"},
        {"\ndef 'a/b' {}", "a prim's name"},
        {"def 'a' {}\nover 'a' {}", "/P/a was already stated on line 2"},
        {"def 'a' (b = {\n]) {}", "'}'"},
        {"def 'a' (\nreferences = 'b') {}", "an @asset@"},
        {"}\nfloat a", "def, over or class"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        source.size = 0;
        text_add(&source, HEADER "def 'P' { %s }", cases[i][0]);
        assert_false(read_all(source_span()));
        assert_error(PLINTH_ERROR_DATA, cases[i][1]);
        assert_int_equal(opened.load.error.line, 3);
        assert_string_equal(opened.load.error.file, "a.usd");
    }
    assert_false(read_all(pl_span_of("#usda 2.0\n")));
    assert_error(PLINTH_ERROR_DATA, "version is '2.0'");
    assert_false(read_all(pl_span_of("usda")));
    assert_error(PLINTH_ERROR_DATA, "no USD layer");
    assert_false(read_all((pl_span)PL_LITERAL(HEADER "def 'P' { int[] a = [1,\0\0 2] }")));
    assert_error(PLINTH_ERROR_DATA, "zeros");
}

static void text_that_ends_within_a_prim_is_refused(void **state) {
    (void)state;
    pl_span whole = read_model("syntax.usda");
    model[whole.size] = '\0';
    size_t car = (size_t)(strstr(model, "def Xform") - model);
    size_t next = (size_t)(strstr(model, "def \"Types") - model);
    for (size_t size = car + 1; size < whole.size - 1; size++) {
        bool is_between_prims = size >= next - 2 && size <= next;
        assert_int_equal(open_bytes((pl_span){model, size}), is_between_prims);
    }
}

static void nesting_takes_no_stack(void **state) {
    (void)state;
    enum {
        DEPTH = 100000
    };
    static const char *const nests[][4] = {{"", "def 'a' {", "}", ""}, {"(a = ", "[", "]", ")"}};
    for (size_t i = 0; i < COUNT_OF(nests); i++) {
        source.size = 0;
        text_add(&source, HEADER "%s", nests[i][0]);
        for (size_t level = 0; level < 2 * DEPTH; level++) {
            text_add(&source, "%s", nests[i][1 + level / DEPTH]);
        }
        text_add(&source, "%s", nests[i][3]);
        assert_true(open_with(source_span(), (plinth_options){.depth_limit = DEPTH}, false));
        assert_false(open_bytes(source_span()));
        assert_error(PLINTH_ERROR_LIMIT, "depth_limit");
    }
}

enum {
    LONG = 60000
};

static float float_number(size_t i) {
    return (float)((int)(i * 7919 % 200001) - 100000) / 1024;
}

/* Ten items to a line. Each item at a multiple of `faulty` lacks a number. */
static void write_long_arrays(size_t faulty) {
    source.size = 0;
    text_add(&source, HEADER "def 'P' { quatf[] q = [");
    for (size_t i = 0; i < LONG; i++) {
        text_add(&source, "(%.9g, %.9g,", float_number(4 * i + 3), float_number(4 * i));
        if (i == 0 || i % faulty != 0) {
            text_add(&source, "%.9g, ", float_number(4 * i + 1));
        }
        text_add(&source, "%.9g),%s", float_number(4 * i + 2), i % 10 == 9 ? "\n" : " ");
    }
    text_add(&source, "] int[] i = [0");
    for (size_t i = 1; i < LONG; i++) {
        text_add(&source, ", %d", (int)(float_number(i) * 1024));
    }
    text_add(&source, "] }");
}

static void long_arrays_read_alike_on_any_threads(void **state) {
    (void)state;
    for (uint32_t threads = 1; threads <= 7; threads += 3) {
        write_long_arrays(LONG);
        assert_true(open_with(source_span(), (plinth_options){.threads = threads}, true));
        assert_int_equal(pl_usd_place(spec_at("/P.i")).line, 2 + LONG / 10);
        opened.load.cpu = threads == 4 ? PL_CPU_SCALAR : opened.load.cpu;
        pl_usd_array arrays[] = {{default_at("/P.q"), .element = PL_USD_FLOATS},
                                 {default_at("/P.i"), .element = PL_USD_INT32S}};
        assert_true(pl_usd_read_arrays(&opened.load, arrays, 2));
        assert_true(arrays[0].count == LONG && arrays[1].count == LONG);
        for (size_t i = 1; i < 4 * LONG; i++) {
            assert_true(arrays[0].floats[i] == float_number(i));
            assert_true(i >= LONG || arrays[1].int32s[i] == (int)(float_number(i) * 1024));
        }
        write_long_arrays(20000);
        assert_true(open_with(source_span(), (plinth_options){.threads = threads}, true));
        arrays[0].value = default_at("/P.q");
        assert_false(pl_usd_read_arrays(&opened.load, arrays, 1));
        assert_int_equal(opened.load.error.line, 2 + 20000 / 10);
        assert_null(arrays[0].block);
    }
}

static void printed_doubles_come_back_exactly(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (int i = 0; i < 100000; i++) {
        double printed = ldexp(random_between(&seed, -1, 1), (int)random_below(&seed, 1500) - 750);
        double parsed = 0;
        char text[40];
        snprintf(text, sizeof text, "%.17g", printed);
        assert_true(pl_parse_printed_double(pl_span_of(text), &parsed) && parsed == printed);
    }
}

/* ---- Crate --------------------------------------------------------------------------------- */

static void lz4_copies_literals_and_matches(void **state) {
    (void)state;
    static const struct {
        pl_span packed;
        const char *plain; /* NULL if it is damaged */
    } cases[] = {
        {PL_LITERAL("\0\x23xy\2\0\x10!"), "xyxyxyxyx!"},
        {PL_LITERAL("\0\xFF\1ABCDEFGHIJKLMNOP\x10\0\1\0"), "ABCDEFGHIJKLMNOPABCDEFGHIJKLMNOPABCD"},
        {PL_LITERAL("\0\x1Fz\1\0\x3C\0"), FOUR(FOUR("zzzzz"))},
        {PL_LITERAL("\2\2\0\0\0\x10x\3\0\0\0\x20yz"), "xyz"},
        {PL_LITERAL("\0\x10x\2\0\0"), NULL},
        {PL_LITERAL("\0\x10x\0\0\0"), NULL},
        {PL_LITERAL("\0\x30x"), NULL},
        {PL_LITERAL("\0\x1Fx\1\0\xFF"), NULL},
        {PL_LITERAL("\1\3\0\0\0\x10x"), NULL},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char out[200];
        size_t size = cases[i].plain ? strlen(cases[i].plain) : SIZE_MAX;
        assert_int_equal(pl_usdc_decompress(cases[i].packed, out, sizeof out), size);
        if (cases[i].plain) {
            assert_memory_equal(out, cases[i].plain, size);
            assert_int_equal(pl_usdc_decompress(cases[i].packed, out, size), size);
            assert_int_equal(pl_usdc_decompress(cases[i].packed, out, size - 1), SIZE_MAX);
        }
    }
}

static void integers_decode_alike_with_vectors(void **state) {
    (void)state;
    enum {
        COUNT = 5003,
        COMMON = 3
    };
    static uint8_t encoded[5 * COUNT + PL_BLOCK_SLACK] = {COMMON};
    static uint32_t wanted[COUNT], decoded[COUNT];
    uint64_t seed = 1;
    size_t size = 4 + (COUNT + 3) / 4;
    for (size_t i = 0; i < COUNT; i++) {
        uint32_t code = random_below(&seed, 4), bytes = code == 3 ? 4 : code;
        int64_t half = (INT64_C(1) << 8 * bytes) / 2;
        int64_t difference =
            code ? (int64_t)(random_bits(&seed) % (uint64_t)(2 * half)) - half : COMMON;
        encoded[4 + i / 4] |= (uint8_t)(code << i % 4 * 2);
        memcpy(encoded + size, &difference, bytes);
        size += bytes;
        wanted[i] = (i > 0 ? wanted[i - 1] : 0) + (uint32_t)difference;
    }
    assert_true(open_bytes(pl_span_of(HEADER)));
    for (int i = 0; i < 2; i++) {
        pl_cpu cpu = i ? opened.load.cpu : PL_CPU_SCALAR;
        pl_span bytes = {(const char *)encoded, size};
        memset(decoded, 0, sizeof decoded);
        assert_true(pl_usdc_decode_integers(cpu, bytes, decoded, COUNT, 4));
        assert_memory_equal(decoded, wanted, sizeof wanted);
        bytes.size--;
        assert_false(pl_usdc_decode_integers(cpu, bytes, decoded, COUNT, 4));
    }
}

/* The array lies after the table of contents, where nothing else is disturbed. */
static void long_plain_arrays_are_read_in_jobs(void **state) {
    (void)state;
    const uint64_t count = 700001;
    pl_span start = read_model("syntax.usdc");
    size_t size = start.size + 8 + (size_t)count * 4;
    char *bytes = test_malloc(size);
    memcpy(bytes, model, start.size);
    memcpy(bytes + start.size, &count, 8);
    for (size_t i = 0; i < count; i++) {
        memcpy(bytes + start.size + 8 + 4 * i, &(float){(float)i}, 4);
    }
    assert_true(open_with((pl_span){bytes, size}, (plinth_options){.threads = 3}, false));
    uint64_t bits =
        PL_CRATE_IS_ARRAY | (uint64_t)PL_CRATE_FLOAT << PL_CRATE_TYPE_SHIFT | start.size;
    pl_usd_array arrays[] = {{{&opened.layer, bits, NULL}, .element = PL_USD_FLOATS},
                             {{&opened.layer, bits, NULL}, .element = PL_USD_DOUBLES}};
    assert_true(pl_usd_read_arrays(&opened.load, arrays, 2));
    for (size_t i = 0; i < count; i++) {
        assert_true(arrays[0].floats[i] == (float)i && arrays[1].doubles[i] == (double)i);
    }
    /* Small values come from their page, even after another has taken its place. */
    assert_true(open_with((pl_span){bytes, size}, (plinth_options){.threads = 1}, true));
    for (size_t i = 0; i + 1 < count; i += 7) {
        bits = (uint64_t)PL_CRATE_VEC2F << PL_CRATE_TYPE_SHIFT | (start.size + 8 + 4 * i);
        double pair[16] = {0};
        pl_usd_read_numbers((pl_usd_value){&opened.layer, bits, NULL}, pair);
        assert_true(pair[0] == (double)i && pair[1] == (double)i + 1);
    }
    assert_in_range(opened.read_count, 1, size / 4096);
    test_free(bytes);
}

static void a_cut_crate_is_refused(void **state) {
    (void)state;
    pl_span whole = read_model("syntax.usdc");
    for (size_t size = 8; size < whole.size; size++) {
        assert_false(open_bytes((pl_span){model, size}));
        assert_error(PLINTH_ERROR_DATA, "unfinished");
    }
    memset(model + whole.size - 64, 0, 64);
    assert_false(open_bytes(whole));
    assert_error(PLINTH_ERROR_DATA, "zeros");
}

static void unknown_crate_versions_say_what_to_do(void **state) {
    (void)state;
    pl_span whole = read_model("syntax.usdc");
    model[9] = 3;
    assert_false(open_bytes(whole));
    assert_error(PLINTH_ERROR_FORMAT, "0.3 is too old to read; convert");
    model[8] = 1;
    assert_false(open_bytes(whole));
    assert_error(PLINTH_ERROR_FORMAT, "1.3 is too new");
}

static void damaged_values_are_refused_with_their_offset(void **state) {
    (void)state;
    static const struct {
        const char *path, *field;
        size_t at;
        uint64_t written;
        const char *cause;
    } cases[] = {
        {"/Types.points", "default", 0, UINT64_MAX / 3, "past its end"},
        {"/Types.ints", "default", 0, UINT64_C(1) << 40, "too short for its count"},
        {"/Types.ints", "default", 0, 200, "can't be decoded"},
        {"/Types.wholes", "default", 8, 'x', "an unknown way"},
        {"/Types.ks", "default", 8, 9999, "a string that is missing"},
        {"/Car.near", "targetPaths", 9, 9999, "a path that is missing"},
        {"/Car.size", "timeSamples", 0, 0, "leads back"},
        {"/Car.size", "timeSamples", 0, UINT64_MAX - 7, "past its end"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        pl_span whole = read_model("syntax.usdc");
        assert_true(open_bytes(whole));
        uint64_t offset =
            pl_usd_field_of(spec_at(cases[i].path), cases[i].field).bits & PL_CRATE_PAYLOAD_MASK;
        memcpy(model + offset + cases[i].at, &cases[i].written, 8);
        assert_false(read_all(whole));
        assert_error(PLINTH_ERROR_DATA, cases[i].cause);
        assert_in_range(opened.load.error.offset, offset, offset + 16);
    }
}

static void any_byte_of_a_crate_may_be_wrong(void **state) {
    (void)state;
    pl_span whole = read_model("syntax.usdc");
    size_t refused = 0;
    for (size_t i = 0; i < whole.size; i++) {
        model[i] = (char)~model[i];
        refused += !read_all(whole);
        model[i] = (char)~model[i];
    }
    assert_in_range(refused, whole.size / 4, whole.size);
}

static void compressed_data_meets_the_inflate_limit(void **state) {
    (void)state;
    assert_false(
        open_with(read_model("syntax.usdc"), (plinth_options){.inflate_limit = 999}, false));
    assert_error(PLINTH_ERROR_LIMIT, "inflate_limit");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(text_and_crate_give_the_same),
        cmocka_unit_test(old_crates_are_read),
        cmocka_unit_test(arrays_become_the_elements_asked_for),
        cmocka_unit_test(repeated_reads_meet_a_limit),
        cmocka_unit_test(deep_prims_meet_a_limit),
        cmocka_unit_test(rare_spellings_are_read),
        cmocka_unit_test(bad_text_is_refused_with_its_line),
        cmocka_unit_test(text_that_ends_within_a_prim_is_refused),
        cmocka_unit_test(nesting_takes_no_stack),
        cmocka_unit_test(long_arrays_read_alike_on_any_threads),
        cmocka_unit_test(printed_doubles_come_back_exactly),
        cmocka_unit_test(lz4_copies_literals_and_matches),
        cmocka_unit_test(integers_decode_alike_with_vectors),
        cmocka_unit_test(long_plain_arrays_are_read_in_jobs),
        cmocka_unit_test(a_cut_crate_is_refused),
        cmocka_unit_test(unknown_crate_versions_say_what_to_do),
        cmocka_unit_test(damaged_values_are_refused_with_their_offset),
        cmocka_unit_test(any_byte_of_a_crate_may_be_wrong),
        cmocka_unit_test(compressed_data_meets_the_inflate_limit),
    };
    int failures = cmocka_run_group_tests(tests, NULL, end_load);
    free(said.bytes);
    free(source.bytes);
    return failures;
}
