#include "assimp/endings.h"

#include "base/diagnostics.h"
#include "text/words.h"

/* Returns false at the end of the text. */
static bool take_statement(pl_span *text, pl_span *statement) {
    while (text->size > 0) {
        pl_span line = pl_trim(pl_take_line(text));
        if (line.size > 0 && line.start[0] != '#' && line.start[0] != '/') {
            *statement = line;
            return true;
        }
    }
    return false;
}

static pl_span first_word_of_last_statement(pl_span text) {
    pl_span last = text;
    while (take_statement(&text, &last)) {
    }
    return pl_take_word(&last);
}

static bool has_line(pl_span text, const char *wanted) {
    pl_span line;
    while (take_statement(&text, &line)) {
        if (pl_span_is(line, wanted)) {
            return true;
        }
    }
    return false;
}

/* Every object ends by counting its children. */
static bool ac3d_is_whole(pl_span text) {
    return pl_span_is(first_word_of_last_statement(text), "kids");
}

/* Simple writers stop after their one section. */
static bool dxf_is_whole(pl_span text) {
    return has_line(text, "eof") || pl_span_is(first_word_of_last_statement(text), "endsec");
}

static bool smd_is_whole(pl_span text) {
    return pl_span_is(first_word_of_last_statement(text), "end");
}

static bool step_is_whole(pl_span text) {
    return memmem(text.start, text.size, "END-ISO-10303-21", 16) != NULL;
}

bool pl_assimp_check_ending(pl_load *load, pl_span extension, pl_span text) {
    static const struct {
        const char *extensions;
        bool (*is_whole)(pl_span text);
        const char *what_is_missing;
    } formats[] = {
        {"ac ac3d acc", ac3d_is_whole, "the 'kids' line that ends an object"},
        {"dxf", dxf_is_whole, "EOF"},
        {"ifc step stp", step_is_whole, "END-ISO-10303-21"},
        {"smd vta", smd_is_whole, "'end'"},
    };
    bool is_text = !memchr(text.start, 0, PL_MIN(text.size, 32));
    text = pl_trim_zeros(text);
    for (size_t i = 0; is_text && i < PL_COUNT_OF(formats); i++) {
        if (pl_span_is_among(extension, formats[i].extensions) && !formats[i].is_whole(text)) {
            return pl_fail(load, PLINTH_ERROR_DATA, pl_whole_model(load),
                           "the file is unfinished: it stops before %s; " PL_GET_IT_AGAIN,
                           formats[i].what_is_missing);
        }
    }
    return true;
}
