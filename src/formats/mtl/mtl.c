/* Reads what the statements of a definition say, and draws no conclusions. */
#include "formats/mtl/mtl.h"

#include <float.h>

typedef struct value_keyword {
    const char *keyword;
    pl_mtl_key key;
    bool is_color;
    float least, greatest;
} value_keyword;

static const value_keyword value_keywords[] = {
    {"kd", PL_MTL_KD, true, 0, FLT_MAX},
    {"ka", PL_MTL_KA, true, 0, FLT_MAX},
    {"ks", PL_MTL_KS, true, 0, FLT_MAX},
    {"ke", PL_MTL_KE, true, 0, FLT_MAX},
    {"tf", PL_MTL_TF, true, 0, FLT_MAX},
    {"kt", PL_MTL_TF, true, 0, FLT_MAX},
    {"ns", PL_MTL_NS, false, 0, FLT_MAX},
    {"ni", PL_MTL_NI, false, 0, FLT_MAX},
    {"d", PL_MTL_D, false, 0, 1},
    {"tr", PL_MTL_TR, false, 0, 1},
    {"illum", PL_MTL_ILLUM, false, 0, 10},
    {"pr", PL_MTL_PR, false, 0, 1},
    {"pm", PL_MTL_PM, false, 0, 1},
    {"ps", PL_MTL_PS, false, 0, FLT_MAX},
    {"pc", PL_MTL_PC, false, 0, FLT_MAX},
    {"pcr", PL_MTL_PCR, false, 0, 1},
    {"aniso", PL_MTL_ANISO, false, -FLT_MAX, FLT_MAX},
    {"anisor", PL_MTL_ANISOR, false, -FLT_MAX, FLT_MAX},
};

/* Settings for offline renderers, which exporters write by habit. */
static const char *const harmless_keywords[] = {"sharpness", "map_aat", "km"};

static bool warn_of_statement(const pl_mtl_stated *stated, const char *code, uint64_t line,
                              pl_span keyword, const char *fault) {
    return !stated->warns || pl_warn(stated->load, code, pl_mtl_line(stated->library, line),
                                     "'%.*s' %s", PL_SPAN_ARGS(keyword), fault);
}

/* To the linear sRGB primaries. A colour that they can't mix loses its negative part. */
static void convert_from_xyz(float color[3]) {
    static const float rows[3][3] = {
        {3.2406F, -1.5372F, -0.4986F}, {-0.9689F, 1.8758F, 0.0415F}, {0.0557F, -0.2040F, 1.0570F}};
    const double xyz[3] = {color[0], color[1], color[2]};
    for (size_t i = 0; i < 3; i++) {
        double mixed = rows[i][0] * xyz[0] + rows[i][1] * xyz[1] + rows[i][2] * xyz[2];
        color[i] = (float)PL_MIN(PL_MAX(mixed, 0), FLT_MAX);
    }
}

/* One number stands for all three. */
static bool take_color(pl_mtl_cursor *cursor, float color[3]) {
    bool is_xyz = pl_mtl_take_this(cursor, "xyz");
    if (!pl_mtl_take_number(cursor, &color[0])) {
        return false;
    }
    color[1] = color[2] = color[0];
    bool is_whole = pl_mtl_take_number(cursor, &color[1]) ? pl_mtl_take_number(cursor, &color[2])
                                                          : pl_mtl_take_word(cursor).size == 0;
    if (!is_whole) {
        return false;
    }
    if (is_xyz) {
        convert_from_xyz(color);
    }
    return true;
}

static bool take_scalar(pl_mtl_cursor *cursor, float *value) {
    /* A halo's opacity depends on the view; its number is the opacity seen head-on. */
    pl_mtl_take_this(cursor, "-halo");
    return pl_mtl_take_number(cursor, value);
}

/* True if that changed any of them. */
static bool clamp_numbers(float numbers[3], const value_keyword *row) {
    bool changed = false;
    for (size_t i = 0; i < 3; i++) {
        changed |= numbers[i] < row->least || numbers[i] > row->greatest;
        numbers[i] = PL_MIN(PL_MAX(numbers[i], row->least), row->greatest);
    }
    return changed;
}

static bool read_value(pl_mtl_stated *stated, const value_keyword *row, pl_span keyword,
                       pl_mtl_cursor *cursor) {
    pl_mtl_value value = {.line = cursor->line_number};
    if (row->is_color && pl_mtl_take_this(cursor, "spectral")) {
        return warn_of_statement(stated, "unsupported-material", value.line, keyword,
                                 "names a spectral curve, which is skipped; give an RGB colour");
    }
    if (!(row->is_color ? take_color : take_scalar)(cursor, value.numbers)) {
        return warn_of_statement(stated, "bad-material-value", value.line, keyword,
                                 row->is_color ? "needs one number or three, so it is skipped"
                                               : "is not followed by a number, so it is skipped");
    }
    bool was_clamped = clamp_numbers(value.numbers, row);
    stated->values[row->key] = value;
    return !was_clamped || warn_of_statement(stated, "bad-material-value", value.line, keyword,
                                             "is out of range, so the nearest valid value is used");
}

static bool read_statement(pl_mtl_stated *stated, pl_span keyword, pl_mtl_cursor *cursor) {
    for (size_t i = 0; i < PL_COUNT_OF(value_keywords); i++) {
        if (pl_span_is(keyword, value_keywords[i].keyword)) {
            return read_value(stated, &value_keywords[i], keyword, cursor);
        }
    }
    for (size_t i = 0; i < PL_COUNT_OF(harmless_keywords); i++) {
        if (pl_span_is(keyword, harmless_keywords[i])) {
            return true;
        }
    }
    return pl_mtl_read_map(keyword, cursor, &stated->maps) ||
           warn_of_statement(stated, "unsupported-material", cursor->line_number, keyword,
                             "is not a known MTL statement, so it is skipped");
}

bool pl_mtl_read(pl_load *load, const pl_mtl_source *source, bool is_used, pl_mtl_stated *stated) {
    stated->load = load;
    stated->library = source->library;
    stated->warns = is_used;
    memset(stated->values, 0, sizeof stated->values);
    stated->maps.stated = 0;
    pl_mtl_cursor cursor = {.rest = source->body, .line_number = source->line};
    for (pl_span keyword; (keyword = pl_mtl_take_keyword(&cursor)).size > 0;) {
        if (!read_statement(stated, keyword, &cursor)) {
            return false;
        }
    }
    return true;
}
