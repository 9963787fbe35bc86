#include "assimp/endings.h"

#include "base/diagnostics.h"
#include "text/number.h"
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

/* A face starts by counting its corners. */
static bool is_whole_face(pl_span line) {
    int32_t missing = 0;
    pl_parse_integer(pl_take_word(&line), &missing);
    while (missing > 0 && pl_take_word(&line).size > 0) {
        missing--;
    }
    return missing <= 0;
}

/* The header counts the vertices and the faces, which have a line each. */
static bool off_is_whole(pl_span text) {
    float counts[2] = {0};
    size_t known = 0;
    pl_span line = text;
    while (known < 2 && take_statement(&text, &line)) {
        for (pl_span word; known < 2 && (word = pl_take_word(&line)).size > 0;) {
            known += pl_parse_float(word, &counts[known]);
        }
    }
    double lines = 0;
    while (take_statement(&text, &line)) {
        lines++;
    }
    double stated = (double)counts[0] + counts[1];
    /* A float rounds a count past 2^24. */
    return !(lines < stated * (1 - 0x1p-24)) &&
           (lines != stated || counts[1] == 0 || is_whole_face(line));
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
        {"off", off_is_whole, "the last of the faces that its header counts"},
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
