/* Parses values, time samples and metadata into a spec's fields. Of most values it only finds the
 * end, and leaves the rest to values.c and arrays.c. */
#include "base/limits.h"
#include "formats/usd/syntax/text/parser.h"

#include <math.h>

#define LEAST_FIELD_ROOM 4

void *pl_usda_keep(pl_usda_parser *parser, const void *items, size_t count, size_t item_size) {
    void *copy = count > 0 ? pl_scratch_record(parser->load, count, item_size) : NULL;
    return copy ? memcpy(copy, items, count * item_size) : NULL;
}

pl_usd_value *pl_usda_field(pl_usda_parser *parser, pl_usd_spec *spec, pl_span name) {
    const pl_usd_token *token = pl_usd_intern(parser->layer->names, name);
    if (!token || !pl_usd_count_search(spec)) {
        return NULL;
    }
    pl_usd_field *fields = (pl_usd_field *)spec->fields;
    size_t count = spec->field_count;
    for (size_t i = 0; i < count; i++) {
        if (fields[i].name == token) {
            return &fields[i].value;
        }
    }
    /* The room doubles, so it is full when the count is a power of two. */
    if (count == 0 || (count >= LEAST_FIELD_ROOM && (count & (count - 1)) == 0)) {
        fields =
            pl_scratch_record(parser->load, PL_MAX(2 * count, LEAST_FIELD_ROOM), sizeof *fields);
        if (!fields) {
            return NULL;
        }
        spec->fields = count > 0 ? memcpy(fields, spec->fields, count * sizeof *fields) : fields;
    }
    fields[spec->field_count++].name = token;
    return &fields[count].value;
}

bool pl_usda_set_field(pl_usda_parser *parser, pl_usd_spec *spec, pl_span name, uint64_t bits,
                       const void *details) {
    pl_usd_value *value = pl_usda_field(parser, spec, name);
    if (value) {
        *value = (pl_usd_value){parser->layer, bits, details};
    }
    return !pl_failed(parser->load);
}

/* ---- Values -------------------------------------------------------------------------------- */

static bool is_among(char kind, const char *kinds) {
    return kind != PL_USDA_END && strchr(kinds, kind);
}

static bool open_bracket(pl_usda_parser *parser) {
    char opener = parser->lexer.kind;
    if (pl_is_too_deep(parser->load, parser->closers.count + 1)) {
        return pl_fail_too_deep(
            parser->load, pl_usda_place(parser->layer, parser->lexer.text.start), "values are");
    }
    return PL_APPEND(parser->load, &parser->closers,
                     (char)(opener == '('   ? ')'
                            : opener == '[' ? ']'
                                            : '}'));
}

bool pl_usda_skip_value(pl_usda_parser *parser) {
    pl_usda_lexer *lexer = &parser->lexer;
    if (!is_among(lexer->kind, "0a\"@<([{")) {
        return pl_usda_expected(lexer, "a value");
    }
    parser->closers.count = 0;
    do {
        char kind = lexer->kind;
        if (kind == '(' || kind == '[' || kind == '{') {
            if (!open_bracket(parser)) {
                return false;
            }
        } else if (kind == ')' || kind == ']' || kind == '}' || kind == PL_USDA_END) {
            char closer = parser->closers.items[--parser->closers.count];
            if (kind != closer) {
                return pl_usda_expected(lexer, closer == ')'   ? "')'"
                                               : closer == ']' ? "']'"
                                                               : "'}'");
            }
        }
        pl_usda_next(lexer);
    } while (parser->closers.count > 0);
    return true;
}

static bool take_value(pl_usda_parser *parser, uint64_t type, pl_usd_value *value) {
    pl_usda_lexer *lexer = &parser->lexer;
    *value = (pl_usd_value){parser->layer, type, lexer->text.start};
    bool is_sound = true, has_comments = false;
    if (pl_usda_take_word(lexer, "None")) {
        value->bits = pl_usd_bits_of_type(PL_CRATE_VALUE_BLOCK);
    } else if (pl_usda_take_word(lexer, "AnimationBlock")) {
        value->bits = 0;
    } else if (pl_usd_is_array(*value) && pl_usda_take_word(lexer, "edit")) {
        value->bits |= PL_CRATE_IS_ARRAY_EDIT;
        is_sound = pl_usda_skip_value(parser);
    } else if (lexer->kind == '[' && pl_usd_shape_of(pl_usd_type_of(*value)).width > 0) {
        is_sound = pl_usda_skip_numbers(lexer, &has_comments);
    } else {
        is_sound = pl_usda_skip_value(parser);
    }
    if (is_sound) {
        value->bits |= (uint64_t)(lexer->previous_end - (const char *)value->details) |
                       (has_comments ? PL_USDA_HAS_COMMENTS : 0);
    }
    return is_sound;
}

bool pl_usda_parse_value(pl_usda_parser *parser, pl_usd_spec *spec, pl_span name, uint64_t type) {
    pl_usd_value *value = pl_usda_field(parser, spec, name);
    return value && take_value(parser, type, value);
}

bool pl_usda_parse_samples(pl_usda_parser *parser, pl_usd_spec *spec, uint64_t type) {
    pl_usda_lexer *lexer = &parser->lexer;
    parser->times.count = parser->samples.count = 0;
    bool has_more = pl_usda_need(lexer, '{', "'{'");
    for (; has_more && lexer->kind != '}'; has_more = pl_usda_take(lexer, ',')) {
        pl_usda_lexer at_time = *lexer;
        double time = 0;
        if (!pl_usda_take_double(lexer, &time) || !isfinite(time)) {
            *lexer = at_time;
            return pl_usda_expected(lexer, "a finite time or '}'");
        }
        pl_usd_value value;
        if (!pl_usda_need(lexer, ':', "':'") || !take_value(parser, type, &value) ||
            !PL_APPEND(parser->load, &parser->times, time) ||
            !PL_APPEND(parser->load, &parser->samples, value)) {
            return false;
        }
    }
    size_t count = parser->times.count;
    pl_usd_samples samples = {
        pl_usda_keep(parser, parser->times.items, count, sizeof(double)),
        pl_usda_keep(parser, parser->samples.items, count, sizeof(pl_usd_value)), count};
    return pl_usda_need(lexer, '}', "',' or '}'") &&
           pl_usda_set_field(parser, spec, pl_span_of("timeSamples"),
                             pl_usd_bits_of_type(PL_CRATE_TIME_SAMPLES),
                             pl_usda_keep(parser, &samples, 1, sizeof samples));
}

/* ---- Metadata ------------------------------------------------------------------------------ */

static const struct list_op_field {
    const char *keyword, *name;
    pl_usda_item_kind kind;
} list_op_fields[] = {
    {"references", "references", PL_USDA_ARCS},
    {"payload", "payload", PL_USDA_ARCS},
    {"inherits", "inheritPaths", PL_USDA_PATHS},
    {"specializes", "specializes", PL_USDA_PATHS},
    {"variantSets", "variantSetNames", PL_USDA_WORDS},
    {"apiSchemas", "apiSchemas", PL_USDA_WORDS},
    {"clipSets", "clipSets", PL_USDA_WORDS},
    {"inactiveIds", "inactiveIds", PL_USDA_INTEGERS},
};

static bool is_named(pl_span key, const char *name) {
    return pl_span_equals(key, pl_span_of(name));
}

/* Metadata states no type, so this goes by its key or by how its value begins. */
static uint64_t guess_type(pl_span key, pl_usda_lexer ahead) {
    if (pl_span_is_among(key, "active hidden instanceable") ||
        (ahead.kind == PL_USDA_WORD && pl_span_is_among(ahead.text, "true false"))) {
        return pl_usd_bits_of_type(PL_CRATE_BOOL);
    }
    if (is_named(key, "elementSize") || is_named(key, "unauthoredValuesIndex")) {
        return pl_usd_bits_of_type(PL_CRATE_INT);
    }
    if (ahead.kind == PL_USDA_NUMBER) {
        return pl_usd_bits_of_type(PL_CRATE_DOUBLE);
    }
    uint64_t array = pl_usda_take(&ahead, '[') ? PL_CRATE_IS_ARRAY : 0;
    return is_among(ahead.kind, "a\"@") ? pl_usd_bits_of_type(PL_CRATE_TOKEN) | array : 0;
}

static bool parse_entry(pl_usda_parser *parser, pl_usd_spec *spec) {
    pl_usda_lexer *lexer = &parser->lexer;
    if (lexer->kind == PL_USDA_STRING) {
        return pl_usda_parse_value(parser, spec, pl_span_of("comment"),
                                   pl_usd_bits_of_type(PL_CRATE_STRING));
    }
    pl_usd_edit edit = pl_usda_take_edit(lexer);
    pl_span key = lexer->text;
    pl_usda_need(lexer, PL_USDA_WORD, "the name of some metadata, or ')'");
    uint64_t line = lexer->line;
    if (!pl_usda_need(lexer, '=', "'='")) {
        return false;
    }
    for (size_t i = 0; i < PL_COUNT_OF(list_op_fields); i++) {
        const struct list_op_field *field = &list_op_fields[i];
        if (is_named(key, field->keyword)) {
            return pl_usda_parse_list_op(parser, spec, field->name, field->kind, edit);
        }
    }
    if (is_named(key, "variants")) {
        return pl_usda_parse_selections(parser, spec);
    }
    if (is_named(key, "subLayers")) {
        return pl_usda_parse_list(parser, spec, "subLayers", PL_USDA_ARCS);
    }
    if (is_named(key, "symmetryFunction") && (lexer->kind != PL_USDA_WORD || lexer->line > line)) {
        return true; /* it may have no value */
    }
    if (is_named(key, "doc")) {
        key = pl_span_of("documentation");
    } else if (is_named(key, "relocates") && spec == parser->layer->root) {
        key = pl_span_of("layerRelocates");
    }
    return pl_usda_parse_value(parser, spec, key,
                               edit == PL_USD_EXPLICIT ? guess_type(key, *lexer) : 0);
}

bool pl_usda_parse_metadata(pl_usda_parser *parser, pl_usd_spec *spec) {
    pl_usda_lexer *lexer = &parser->lexer;
    if (pl_usda_take(lexer, '(')) {
        while (!pl_usda_take(lexer, ')')) {
            if (!pl_usda_take(lexer, ';') && !parse_entry(parser, spec)) {
                return false;
            }
        }
    }
    return true;
}
