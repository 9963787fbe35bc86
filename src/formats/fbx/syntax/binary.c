/* The binary form. A record is a header, a name, its values and then its children, which end with
 * a header of zeros. The header says where the record ends, how many values it has and their size,
 * in fields of 32 bits, or of 64 from version 7500 on. */
#include "base/array.h"
#include "formats/fbx/syntax/numbers.h"
#include "formats/fbx/syntax/parser.h"
#include "text/words.h"

#define MAGIC "Kaydara FBX Binary"

enum {
    MAGIC_ZERO_AT = 20,
    BYTE_ORDER_AT = 22,
    VERSION_AT = 23,
    FIRST_RECORD_AT = 27,
    FIRST_WIDE_VERSION = 7500,
    ARRAY_HEADER_SIZE = 12,
    LONGEST_FOOTER = 176,     /* which a few writers fill with zeros */
    BEST_DEFLATE_RATIO = 1032 /* two bits can stand for 258 bytes */
};

typedef struct parser {
    pl_fbx_store store;
    pl_span file;
    size_t field_size;
    bool is_big_endian;
    pl_span names[256]; /* the first use of each, by a hash */
} parser;

typedef struct header {
    uint64_t end, value_count, values_size;
    size_t name_size;
} header;

bool pl_fbx_is_binary(pl_span start) {
    return start.size >= strlen(MAGIC) && memcmp(start.start, MAGIC, strlen(MAGIC)) == 0;
}

/* A download that is given its full size at the start has zeros where it never got to. */
static bool has_zeroed_tail(const parser *p) {
    return p->file.size - pl_trim_zeros(p->file).size > LONGEST_FOOTER;
}

static bool fail_zeroed(const parser *p, uint64_t at) {
    pl_load *load = p->store.document->load;
    return pl_fail(load, PLINTH_ERROR_DATA, (pl_place){.file = load->path, .offset = at},
                   PL_ZEROED_TAIL);
}

static bool fail_record(const parser *p, const pl_fbx_record *record, const char *fault) {
    const pl_fbx_document *document = p->store.document;
    if (has_zeroed_tail(p)) {
        return fail_zeroed(p, record->where);
    }
    return pl_fail(document->load, PLINTH_ERROR_DATA, pl_fbx_place(document, record),
                   "the record \"%.*s\" %s", PL_SPAN_ARGS(record->name), fault);
}

static bool fail_cut_off(const parser *p, size_t at) {
    pl_load *load = p->store.document->load;
    return pl_fail(load, PLINTH_ERROR_DATA, (pl_place){.file = load->path, .offset = at},
                   "the file is cut off: it ends after %zu bytes, before its records do",
                   p->file.size);
}

static uint32_t load_u32(const parser *p, const char *at) {
    return (uint32_t)pl_fbx_load_bits(at, 4, p->is_big_endian);
}

static header load_header(const parser *p, const char *at) {
    if (p->field_size == 4) {
        return (header){load_u32(p, at), load_u32(p, at + 4), load_u32(p, at + 8), (uint8_t)at[12]};
    }
    bool big = p->is_big_endian;
    return (header){pl_fbx_load_bits(at, 8, big), pl_fbx_load_bits(at + 8, 8, big),
                    pl_fbx_load_bits(at + 16, 8, big), (uint8_t)at[24]};
}

static bool set_array(parser *p, pl_fbx_record *record, pl_fbx_array array) {
    pl_fbx_array *copy = pl_fbx_cut(&p->store, sizeof *copy);
    if (copy) {
        *copy = array;
        copy->is_big_endian = p->is_big_endian;
        record->array = copy;
    }
    return copy != NULL;
}

/* An array's letter is that of its numbers, in lower case. */
static char element_letter(char letter) {
    return (char)(letter >= 'a' && letter <= 'z' ? letter - 'a' + 'A' : 0);
}

static bool parse_array(parser *p, pl_fbx_record *record, pl_span values) {
    const char *at = values.start + 1;
    if (values.size - 1 < ARRAY_HEADER_SIZE ||
        load_u32(p, at + 8) > values.size - 1 - ARRAY_HEADER_SIZE) {
        return fail_record(p, record, "has an array that runs past its end");
    }
    uint32_t encoding = load_u32(p, at + 4);
    if (encoding > 1) {
        return fail_record(p, record, "has an array that is neither plain nor deflated");
    }
    pl_fbx_array array = {.bytes = {at + ARRAY_HEADER_SIZE, load_u32(p, at + 8)},
                          .count = load_u32(p, at),
                          .packing = encoding ? PL_FBX_DEFLATED : PL_FBX_PLAIN,
                          .letter = element_letter(values.start[0])};
    uint64_t most = (uint64_t)array.bytes.size * (encoding ? BEST_DEFLATE_RATIO : 1);
    if ((uint64_t)array.count * pl_fbx_number_size(array.letter) > most) {
        return fail_record(p, record, "claims more numbers than its data can hold");
    }
    return set_array(p, record, array);
}

/* The same type serves for truth values and for the letters in old animation keys. */
static bool is_letter(const char *value) {
    return value[0] == 'C' && value[1] > ' ' && value[1] <= '~';
}

static bool is_run_of_numbers(pl_span values, size_t count) {
    size_t at = 0;
    for (size_t i = 0; i < count; i++) {
        size_t size = at < values.size ? pl_fbx_number_size(values.start[at]) : 0;
        if (size == 0 || size >= values.size - at || is_letter(values.start + at)) {
            return false;
        }
        at += 1 + size;
    }
    return true;
}

/* Returns the value's end, or NULL if it is of no known type or doesn't end by `end`. */
static const char *parse_value(const parser *p, const char *at, const char *end,
                               pl_fbx_value *value) {
    if (end - at < 2) {
        return NULL;
    }
    size_t room = (size_t)(end - at) - 1;
    if (*at == 'S' || *at == 'R') {
        if (room < 4 || load_u32(p, at + 1) > room - 4) {
            return NULL;
        }
        value->type = *at == 'S' ? PL_FBX_STRING : PL_FBX_BYTES;
        value->as.text = (pl_span){at + 5, load_u32(p, at + 1)};
        return at + 5 + value->as.text.size;
    }
    size_t size = pl_fbx_number_size(*at);
    if (size == 0 || size > room) {
        return NULL;
    }
    *value = is_letter(at) ? (pl_fbx_value){PL_FBX_STRING, {.text = {at + 1, 1}}}
                           : pl_fbx_load_number(*at, at + 1, p->is_big_endian);
    return at + 1 + size;
}

static bool parse_values(parser *p, pl_fbx_record *record, pl_span bytes, uint64_t claimed) {
    if (claimed > bytes.size / 2) {
        return fail_record(p, record, "claims more values than its data can hold");
    }
    size_t count = (size_t)claimed;
    if (pl_fbx_number_size(element_letter(bytes.start[0])) > 0) {
        return parse_array(p, record, bytes);
    }
    if (count > PL_FBX_LONGEST_RUN && is_run_of_numbers(bytes, count)) {
        return set_array(p, record,
                         (pl_fbx_array){.bytes = bytes, .count = count, .packing = PL_FBX_TAGGED});
    }
    pl_fbx_value *values = pl_fbx_cut(&p->store, count * sizeof *values);
    if (!values) {
        return false;
    }
    const char *at = bytes.start;
    for (size_t i = 0; i < count; i++) {
        at = parse_value(p, at, bytes.start + bytes.size, &values[i]);
        if (!at) {
            return fail_record(p, record,
                               "has a value of no known type, or that runs past its end");
        }
    }
    record->values = values;
    record->value_count = count;
    return true;
}

static size_t header_size(const parser *p) {
    return 3 * p->field_size + 1;
}

/* Some writers leave the end of a record without children at zero. */
static uint64_t end_of_values(const parser *p, header head, size_t at) {
    return at + header_size(p) + head.name_size + PL_MIN(head.values_size, p->file.size);
}

/* Records of one name point at the same bytes, which stay in the cache while names are compared. */
static pl_span share_name(parser *p, pl_span name) {
    if (name.size < 4) {
        return name;
    }
    uint32_t ends = pl_load_u32(name.start) * 31 + pl_load_u32(name.start + name.size - 4);
    pl_span *known = &p->names[(ends + (uint32_t)name.size) * 0x9E3779B1U >> 24];
    if (!pl_span_equals(*known, name)) {
        *known = name;
    }
    return *known;
}

/* Parses all but the children, and moves `at` to them. NULL if the load failed. */
static pl_fbx_record *parse_record(parser *p, header head, size_t *at, size_t parent_end) {
    size_t name_at = *at + header_size(p);
    size_t values_at = name_at + head.name_size;
    if (head.end > p->file.size && parent_end == p->file.size) {
        fail_cut_off(p, *at);
        return NULL;
    }
    pl_fbx_record *record = pl_fbx_cut(&p->store, sizeof *record);
    if (!record) {
        return NULL;
    }
    pl_span name = {p->file.start + name_at, PL_MIN(head.name_size, parent_end - name_at)};
    *record = (pl_fbx_record){.name = share_name(p, name), .where = *at};
    PL_PREFETCH(p->file.start + PL_MIN(head.end, p->file.size));
    if (head.end > parent_end || head.end < values_at || head.values_size > head.end - values_at) {
        fail_record(p, record, "doesn't fit where its header says that it is");
        return NULL;
    }
    pl_span values = {p->file.start + values_at, (size_t)head.values_size};
    *at = values_at + values.size;
    return head.value_count == 0 || parse_values(p, record, values, head.value_count) ? record
                                                                                      : NULL;
}

typedef struct level {
    const pl_fbx_record **link; /* where its next record goes */
    size_t end;
} level;

/* `at` is where the header of zeros that ends the file's records starts. */
static bool check_footer(const parser *p, size_t at) {
    if (p->file.size - at < header_size(p)) {
        return fail_cut_off(p, at);
    }
    size_t end = at;
    while (end < p->file.size && p->file.start[end] == 0) {
        end++;
    }
    return end - at <= header_size(p) + LONGEST_FOOTER || fail_zeroed(p, at);
}

static bool parse_records(parser *p) {
    pl_fbx_document *document = p->store.document;
    level open = {&document->root.first_child, p->file.size};
    PL_ARRAY(level) outer = {0};
    for (size_t at = FIRST_RECORD_AT;;) {
        bool has_room = open.end - at >= header_size(p);
        header head = has_room ? load_header(p, p->file.start + at) : (header){0};
        if (head.end == 0 && head.name_size == 0) {
            if (outer.count == 0) {
                return check_footer(p, at);
            }
            if (open.end - at > 2 * header_size(p)) {
                return fail_zeroed(p, at); /* these zeros stand where records should */
            }
            at = open.end;
            open = outer.items[--outer.count];
            continue;
        }
        head.end = head.end > 0 ? head.end : end_of_values(p, head, at);
        pl_fbx_record *record = parse_record(p, head, &at, open.end);
        if (!record) {
            return false;
        }
        *open.link = record;
        open.link = &record->next;
        if (at < head.end) {
            if (!pl_fbx_check_depth(document, record, outer.count + 1) ||
                !PL_APPEND(document->load, &outer, open)) {
                return false;
            }
            open = (level){&record->first_child, (size_t)head.end};
        }
    }
}

bool pl_fbx_parse_binary(pl_fbx_document *document, pl_span bytes) {
    parser p = {.store.document = document, .file = bytes};
    if (bytes.size < FIRST_RECORD_AT) {
        return fail_cut_off(&p, bytes.size);
    }
    if (bytes.start[MAGIC_ZERO_AT] != 0) {
        return pl_fail(
            document->load, PLINTH_ERROR_DATA, pl_whole_model(document->load),
            "this binary FBX file has lost its zero bytes, as if saved by a text editor");
    }
    p.is_big_endian = bytes.start[BYTE_ORDER_AT] != 0;
    document->version = load_u32(&p, bytes.start + VERSION_AT);
    p.field_size = document->version >= FIRST_WIDE_VERSION ? 8 : 4;
    return pl_fbx_check_version(document) && parse_records(&p);
}
