/* Reads a text layer's values lexeme by lexeme. This defines what the bulk conversion in arrays.c
 * must give, and finds what is wrong where that gives up. */
#include "base/limits.h"
#include "base/math/half.h"
#include "formats/usd/syntax/text/value.h"
#include "text/number.h"

#define BYTES_PER_STEP 2

/* ---- Numbers ------------------------------------------------------------------------------- */

static bool parse_real(pl_span word, double *number) {
    if (pl_parse_printed_double(word, number)) {
        return true;
    }
    bool is_negative = word.size > 0 && *word.start == '-';
    pl_take_bytes(&word, is_negative);
    *number = pl_span_is(word, "nan") ? NAN : is_negative ? -INFINITY : INFINITY;
    return pl_span_is_among(word, "inf nan");
}

bool pl_usda_take_double(pl_usda_lexer *lexer, double *number) {
    if (lexer->kind == PL_USDA_END || !parse_real(lexer->text, number)) {
        return pl_usda_expected(lexer, "a number");
    }
    pl_usda_next(lexer);
    return true;
}

float pl_usda_round_to_half(float number) {
    const float first_too_large = 65520;
    return fabsf(number) < first_too_large ? pl_float_from_half(pl_half_from_float(number))
                                           : number * INFINITY;
}

static bool parse_magnitude(pl_span word, uint64_t *magnitude) {
    *magnitude = 0;
    for (size_t i = 0; i < word.size; i++) {
        uint64_t digit = (uint64_t)(word.start[i] - '0');
        if (digit > 9 || *magnitude > (UINT64_MAX - digit) / 10) {
            /* Some programs print every number with a point, as in "4.0". */
            double real;
            bool is_whole = pl_parse_printed_double(word, &real) && real >= 0 && real < 0x1p53 &&
                            real == floor(real);
            *magnitude = is_whole ? (uint64_t)real : 0;
            return is_whole;
        }
        *magnitude = *magnitude * 10 + digit;
    }
    return word.size > 0;
}

/* Gives its bits in two's complement, whose low bytes are those of any narrower type. */
static bool parse_whole(pl_span word, pl_crate_type scalar, uint64_t *bits) {
    bool is_signed = scalar == PL_CRATE_INT || scalar == PL_CRATE_INT64;
    bool is_negative = word.size > 0 && *word.start == '-';
    uint64_t largest = UINT64_MAX >> (64 - 8 * pl_usd_scalar_size(scalar) + is_signed);
    if (is_negative) {
        largest = is_signed ? largest + 1 : 0;
    }
    pl_take_bytes(&word, is_negative);
    bool fits = parse_magnitude(word, bits) && *bits <= largest;
    *bits = is_negative ? 0 - *bits : *bits;
    return fits;
}

static bool parse_bool(pl_span word, uint64_t *bits) {
    if (word.size > 2 && (*word.start == '"' || *word.start == '\'')) {
        word = (pl_span){word.start + 1, word.size - 2};
    }
    double number = pl_span_is_among(word, "true yes on");
    bool is_bool =
        number != 0 || pl_span_is_among(word, "false no off") || parse_real(word, &number);
    *bits = number != 0;
    return is_bool;
}

static bool take_number(pl_usda_lexer *lexer, pl_crate_type scalar, pl_usd_element element,
                        void *out) {
    union {
        uint64_t bits;
        double real;
        float single;
    } number = {0};
    pl_span word = lexer->text;
    bool is_sound = true;
    if (scalar == PL_CRATE_BOOL) {
        is_sound = parse_bool(word, &number.bits);
    } else if (pl_usd_is_whole(scalar)) {
        is_sound = parse_whole(word, scalar, &number.bits);
    } else if (scalar == PL_CRATE_DOUBLE) {
        is_sound = parse_real(word, &number.real);
    } else if (!pl_parse_float(word, &number.single)) {
        double real = 0;
        is_sound = parse_real(word, &real);
        number.single = (float)real;
    }
    if (!is_sound || lexer->kind == PL_USDA_END) {
        return pl_usda_expected(
            lexer, pl_usd_is_whole(scalar) ? "a whole number that its type can hold" : "a number");
    }
    if (scalar == PL_CRATE_HALF) {
        number.single = pl_usda_round_to_half(number.single);
        scalar = PL_CRATE_FLOAT;
    }
    pl_usd_convert(scalar, &number, element, out, 1);
    pl_usda_next(lexer);
    return true;
}

/* Takes what follows the member of a tuple at this place. */
static bool end_member(pl_usda_lexer *lexer, size_t place, size_t count) {
    if (place + 1 < count) {
        return pl_usda_need(lexer, ',', "',' and as many numbers as the type has");
    }
    pl_usda_take(lexer, ',');
    return pl_usda_need(lexer, ')', "')' after as many numbers as the type has");
}

bool pl_usda_take_numbers(pl_usda_lexer *lexer, pl_usd_shape shape, pl_usd_element element,
                          void *out) {
    if (shape.width == 1) {
        return take_number(lexer, shape.scalar, element, out);
    }
    size_t rows = PL_MAX(shape.rows, 1), columns = shape.width / rows;
    bool is_sound = rows == 1 || pl_usda_need(lexer, '(', "'('");
    for (size_t row = 0; is_sound && row < rows; row++) {
        is_sound = pl_usda_need(lexer, '(', "'('");
        for (size_t column = 0; is_sound && column < columns; column++) {
            /* The text has a quaternion's w first. */
            size_t place = shape.is_quaternion ? (column + 3) % 4 : row * columns + column;
            is_sound = take_number(lexer, shape.scalar, element,
                                   (char *)out + place * pl_usd_element_size(element)) &&
                       end_member(lexer, column, columns);
        }
        is_sound = is_sound && (rows == 1 || end_member(lexer, row, rows));
    }
    return is_sound;
}

/* A lexer that has nothing to give if the limits forbid reading the value again. */
static pl_usda_lexer begin_value(pl_usd_value value) {
    pl_span text = pl_usda_text_of(value);
    bool may_read = pl_count_effort(value.layer->names->load, text.size / BYTES_PER_STEP);
    return pl_usda_begin((pl_span){text.start, may_read ? text.size : 0});
}

bool pl_usda_read_numbers(pl_usd_value value, pl_usd_element element, void *out) {
    pl_usda_lexer lexer = begin_value(value);
    pl_usda_take_numbers(&lexer, pl_usd_shape_of(pl_usd_type_of(value)), element, out);
    return pl_usda_report(value.layer, &lexer);
}

/* ---- Words, and what the parser has prepared ----------------------------------------------- */

const pl_usd_token *pl_usda_read_word(pl_usd_value value) {
    if (value.bits & PL_USDA_TOKEN) {
        return value.details;
    }
    if (!pl_usd_is_word_type(pl_usd_type_of(value))) {
        return NULL;
    }
    pl_usda_lexer lexer = begin_value(value);
    const pl_usd_token *word = pl_usda_take_token(&lexer, value.layer->names, "a string");
    return pl_usda_report(value.layer, &lexer) ? word : NULL;
}

static pl_usd_items read_words(pl_usd_value value) {
    pl_usd_names *names = value.layer->names;
    pl_usda_lexer lexer = begin_value(value);
    size_t most = 1, count = 0;
    for (pl_usda_lexer ahead = lexer; ahead.kind != PL_USDA_END; pl_usda_next(&ahead)) {
        most += ahead.kind == ',';
    }
    pl_usd_item *items = pl_scratch_record(names->load, most, sizeof *items);
    bool has_more = items && pl_usda_need(&lexer, '[', "'['");
    for (; has_more && lexer.kind != ']'; has_more = pl_usda_take(&lexer, ',')) {
        items[count++] =
            (pl_usd_item){.word = pl_usda_take_token(&lexer, names, "a string"), .scale = 1};
    }
    pl_usda_need(&lexer, ']', "',' or ']'");
    pl_usda_report(value.layer, &lexer);
    return (pl_usd_items){items, count};
}

pl_usd_items pl_usda_read_items(pl_usd_value value) {
    pl_crate_type type = pl_usd_type_of(value);
    if (type == PL_CRATE_TOKEN_VECTOR) {
        return *(const pl_usd_items *)value.details;
    }
    return pl_usd_is_word_type(type) && pl_usd_is_array(value) ? read_words(value)
                                                               : (pl_usd_items){0};
}

pl_usd_list_op pl_usda_read_list_op(pl_usd_value value) {
    return pl_usd_type_of(value) == PL_CRATE_PATH_LIST_OP ? *(const pl_usd_list_op *)value.details
                                                          : (pl_usd_list_op){0};
}

pl_usd_samples pl_usda_read_samples(pl_usd_value value) {
    return *(const pl_usd_samples *)value.details;
}
