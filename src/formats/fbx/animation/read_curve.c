/* Reads a curve's keys, from version 7's arrays or version 6's list. */
#include "formats/fbx/animation/curve.h"

#include "base/memory.h"

#include <float.h>
#include <math.h>

double pl_fbx_ticks_per_second(const pl_fbx_document *document) {
    const pl_fbx_record *header = pl_fbx_child(&document->root, "FBXHeaderExtension");
    const pl_fbx_record *unit = pl_fbx_child(pl_fbx_child(header, "OtherFlags"), "TCDefinition");
    return pl_fbx_integer(unit, 0, 127) == 127 ? 46186158000.0 : 141120000.0;
}

/* Leaves out a key that has no value or is out of order. */
static void add_key(pl_fbx_curve *curve, pl_fbx_key key) {
    if (!isfinite(key.value) ||
        (curve->key_count > 0 && key.time <= curve->keys[curve->key_count - 1].time)) {
        curve->is_damaged = true;
        return;
    }
    curve->keys[curve->key_count++] = key;
}

static float finite_or_zero(double number) {
    return fabs(number) <= FLT_MAX ? (float)number : 0;
}

static float to_weight(double number) {
    return (float)PL_MIN(PL_MAX(number, 0), 1);
}

static pl_fbx_key linear_key(void) {
    return (pl_fbx_key){.flags = PL_FBX_KEY_LINEAR,
                        .weights = {PL_FBX_PLAIN_WEIGHT, PL_FBX_PLAIN_WEIGHT}};
}

/* ---- Version 7: arrays, in which runs of keys share their attributes ------------------------ */

/* `data` is four words: three floats, or two and a pair of weights in ten-thousandths. */
static pl_fbx_key key_with_attributes(uint32_t flags, const char *data) {
    pl_fbx_key key = linear_key();
    key.flags = flags;
    memcpy(key.tangents, data, sizeof key.tangents);
    for (size_t i = 0; i < 3; i++) {
        key.tangents[i] = finite_or_zero(key.tangents[i]);
    }
    uint16_t weights[2];
    memcpy(weights, data + 8, sizeof weights);
    for (size_t i = 0; i < 2 && !(flags & PL_FBX_KEY_TCB); i++) {
        if (flags & (i ? PL_FBX_KEY_WEIGHT_IN : PL_FBX_KEY_WEIGHT_OUT) && weights[i] != 3333) {
            key.weights[i] = to_weight(weights[i] / 10000.0);
        }
    }
    return key;
}

static bool read_arrays(const pl_fbx_document *document, const pl_fbx_record *record,
                        pl_fbx_curve *curve) {
    enum {
        TIMES,
        VALUES,
        FLAGS,
        DATA,
        RUNS,
        ARRAY_COUNT
    };
    static const char *const names[] = {"KeyTime", "KeyValueFloat", "KeyAttrFlags",
                                        "KeyAttrDataFloat", "KeyAttrRefCount"};
    /* Since 7200, text gives the bits of the attributes' floats as integers. */
    bool has_bits = !document->is_binary && document->version >= 7200;
    const pl_fbx_element elements[] = {PL_FBX_INT64S, PL_FBX_FLOATS, PL_FBX_INT32S,
                                       has_bits ? PL_FBX_INT32S : PL_FBX_FLOATS, PL_FBX_INT32S};
    void *arrays[ARRAY_COUNT];
    size_t counts[ARRAY_COUNT];
    for (size_t i = 0; i < ARRAY_COUNT; i++) {
        const pl_fbx_record *array = pl_fbx_child(record, names[i]);
        counts[i] = pl_fbx_count(array);
        arrays[i] = pl_fbx_read_array(document, array, elements[i]);
        if (!arrays[i]) {
            return false;
        }
    }
    curve->is_damaged = counts[TIMES] != counts[VALUES];
    size_t run_count = PL_MIN(PL_MIN(counts[FLAGS], counts[RUNS]), counts[DATA] / 4);
    double ticks_per_second = pl_fbx_ticks_per_second(document);
    pl_fbx_key key = linear_key();
    int64_t left_in_run = 0;
    for (size_t i = 0, run = 0; i < PL_MIN(counts[TIMES], counts[VALUES]); i++, left_in_run--) {
        for (; left_in_run <= 0 && run < run_count; run++) {
            left_in_run = ((const int32_t *)arrays[RUNS])[run];
            key = key_with_attributes(((const uint32_t *)arrays[FLAGS])[run],
                                      (const char *)arrays[DATA] + 16 * run);
        }
        key.time = (double)((const int64_t *)arrays[TIMES])[i] / ticks_per_second;
        key.value = ((const float *)arrays[VALUES])[i];
        add_key(curve, key);
    }
    for (size_t i = 0; i < ARRAY_COUNT; i++) {
        pl_release(document->load, arrays[i]);
    }
    return true;
}

/* ---- Version 6: a list, in which letters say what numbers follow ---------------------------- */

typedef struct key_list {
    const pl_fbx_record *record;
    size_t at;
} key_list;

/* 0 if the value is no letter. */
static char letter_at(const pl_fbx_record *record, size_t index) {
    pl_span text = pl_fbx_text(record, index);
    return (char)(text.size == 1 ? text.start[0] : 0);
}

static char take_letter(key_list *list) {
    char letter = letter_at(list->record, list->at);
    list->at += letter != 0;
    return letter;
}

static double take_number(key_list *list) {
    return pl_fbx_real(list->record, list->at++, NAN);
}

/* After the letter a come both of a pair, after r the first, and after l the second. */
static void take_pair(key_list *list, float pair[2]) {
    char letter = take_letter(list);
    for (size_t i = 0; i < 2; i++) {
        if (letter == 'a' || letter == "rl"[i]) {
            pair[i] = to_weight(finite_or_zero(take_number(list)));
        }
    }
}

static bool take_cubic(key_list *list, pl_fbx_key *key) {
    enum {
        SMOOTH = PL_FBX_KEY_NO_OVERSHOOT | PL_FBX_KEY_TIME_INDEPENDENT
    };
    static const struct {
        char letter;
        uint32_t flags, number_count;
    } kinds[] = {{'s', PL_FBX_KEY_USER, 2}, {'b', PL_FBX_KEY_USER, 2}, {'t', PL_FBX_KEY_TCB, 3},
                 {'a', SMOOTH, 0},          {'d', SMOOTH, 1},          {'p', SMOOTH, 2},
                 {'q', SMOOTH, 2}};
    char letter = take_letter(list);
    for (size_t kind = 0; kind < PL_COUNT_OF(kinds); kind++) {
        if (kinds[kind].letter == letter) {
            key->flags = PL_FBX_KEY_CUBIC | kinds[kind].flags;
            for (size_t i = 0; i < kinds[kind].number_count; i++) {
                key->tangents[i] = finite_or_zero(take_number(list));
            }
            float unused_velocities[2];
            take_pair(list, key->weights);
            take_pair(list, unused_velocities);
            return true;
        }
    }
    return false;
}

static bool take_key(key_list *list, double ticks_per_second, pl_fbx_key *key) {
    key->time = round(take_number(list)) / ticks_per_second;
    double value = take_number(list);
    key->value = fabs(value) <= FLT_MAX ? (float)value : NAN;
    char letter = take_letter(list);
    if (letter == 'C') {
        key->flags = PL_FBX_KEY_CONSTANT | (take_letter(list) == 'n' ? PL_FBX_KEY_NEXT : 0);
    }
    bool is_known = letter == 'C' || letter == 'L' || (letter == 'U' && take_cubic(list, key));
    return is_known && fabs(key->time * ticks_per_second) <= (double)INT64_MAX;
}

static void read_list(const pl_fbx_document *document, key_list list, pl_fbx_curve *curve) {
    double ticks_per_second = pl_fbx_ticks_per_second(document);
    while (list.at < list.record->value_count) {
        pl_fbx_key key = linear_key();
        if (!take_key(&list, ticks_per_second, &key)) {
            curve->is_damaged = true;
            return;
        }
        add_key(curve, key);
    }
}

/* ---- Both ---------------------------------------------------------------------------------- */

static pl_fbx_extrapolation read_extrapolation(const pl_fbx_record *record) {
    char mode = letter_at(pl_fbx_child(record, "Type"), 0);
    if (mode != PL_FBX_REPEAT && mode != PL_FBX_REPEAT_RISING && mode != PL_FBX_MIRROR) {
        return (pl_fbx_extrapolation){mode, 0};
    }
    double cycles = (double)pl_fbx_integer(pl_fbx_child(record, "Repetition"), 0, -1);
    return (pl_fbx_extrapolation){mode, cycles < 0 ? INFINITY : cycles};
}

size_t pl_fbx_count_keys(const pl_fbx_record *record) {
    const pl_fbx_record *list = pl_fbx_child(record, "Key");
    return list ? list->value_count / 3 : pl_fbx_count(pl_fbx_child(record, "KeyTime"));
}

bool pl_fbx_read_curve(const pl_fbx_document *document, const pl_fbx_record *record,
                       pl_fbx_curve *curve) {
    *curve = (pl_fbx_curve){
        .keys = pl_allocate(document->load, pl_fbx_count_keys(record), sizeof(pl_fbx_key)),
        .before = read_extrapolation(pl_fbx_child(record, "Pre-Extrapolation")),
        .after = read_extrapolation(pl_fbx_child(record, "Post-Extrapolation")),
    };
    const pl_fbx_record *list = pl_fbx_child(record, "Key");
    if (!curve->keys || (!list && !read_arrays(document, record, curve))) {
        return false;
    }
    if (list) {
        read_list(document, (key_list){list, 0}, curve);
    }
    pl_fbx_solve_tangents(curve);
    return true;
}
