#include "assimp/collada_text.h"

#include "base/diagnostics.h"
#include "base/memory.h"
#include "base/span.h"
#include "text/number.h"
#include "text/words.h"

#include <stdio.h>

static size_t put_utf8(uint8_t *out, uint32_t code) {
    static const uint8_t leads[] = {0, 0xC0, 0xE0, 0xF0};
    size_t extra = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    for (size_t i = extra; i > 0; i--, code >>= 6) {
        out[i] = (uint8_t)(0x80 | (code & 0x3F));
    }
    out[0] = (uint8_t)(leads[extra] | code);
    return extra + 1;
}

static uint32_t unit_at(const uint8_t *text, size_t index) {
    size_t high = text[0] == 0xFF; /* where the byte order mark has its 0xFE */
    return (uint32_t)text[2 * index + high] << 8 | text[2 * index + 1 - high];
}

/* Takes over `text`, which starts with a byte order mark. */
static uint8_t *to_utf8(pl_load *load, uint8_t *text, size_t *size) {
    size_t count = *size / 2;
    uint8_t *out = pl_allocate(load, count, 3);
    *size = 0;
    for (size_t i = 1; out && i < count; i++) {
        uint32_t code = unit_at(text, i);
        if (code >> 10 == 0x36 && i + 1 < count && unit_at(text, i + 1) >> 10 == 0x37) {
            code = 0x10000 + ((code & 0x3FF) << 10 | (unit_at(text, ++i) & 0x3FF));
        }
        *size += put_utf8(out + *size, code);
    }
    pl_release(load, text);
    return out;
}

typedef struct copy {
    uint8_t *out; /* NULL to measure it */
    size_t size;
    bool is_5_2, has_morphs;
    pl_collada_lenses lenses; /* only counted while it is measured */
    pl_collada_lens lens;     /* the one that is being read */
} copy;

static void put(copy *to, pl_span text) {
    if (to->out) {
        memcpy(to->out + to->size, text.start, text.size);
    }
    to->size += text.size;
}

static bool has_tag(pl_span piece, const char *name) {
    size_t size = strlen(name);
    return piece.size > size && memcmp(piece.start, name, size) == 0 &&
           ((uint8_t)piece.start[size] <= ' ' || piece.start[size] == '>');
}

/* Renames the tag that `piece` starts with, if it is `name`. */
static bool replace_tag(copy *to, pl_span *piece, const char *name, const char *replacement) {
    size_t size = strlen(name);
    if (!has_tag(*piece, name)) {
        return false;
    }
    put(to, pl_span_of(replacement));
    *piece = (pl_span){piece->start + size, piece->size - size};
    return true;
}

/* A piece ends with a tag, so an element's text is in one piece with its closing tag. */
static void read_lens(copy *to, pl_span piece) {
    const char *open = memchr(piece.start, '<', piece.size);
    pl_span text = {piece.start, open ? (size_t)(open - piece.start) : piece.size};
    pl_span tag = {piece.start + text.size, piece.size - text.size};
    pl_collada_lens *lens = &to->lens;
    float *value = has_tag(tag, "</xfov") || has_tag(tag, "</xmag")   ? &lens->x
                   : has_tag(tag, "</yfov") || has_tag(tag, "</ymag") ? &lens->y
                   : has_tag(tag, "</aspect_ratio")                   ? &lens->aspect
                                                                      : NULL;
    lens->is_orthographic = has_tag(tag, "</orthographic");
    if (value && !pl_parse_float(pl_trim(text), value)) {
        *value = 0;
    } else if (has_tag(tag, "<optics")) {
        *lens = (pl_collada_lens){0};
    } else if (lens->is_orthographic || has_tag(tag, "</perspective")) {
        char number[48];
        if (to->out) {
            to->lenses.items[to->lenses.count] = *lens;
        }
        snprintf(number, sizeof number, "<xfov>-%zu</xfov>", ++to->lenses.count);
        put(to, pl_span_of(number));
    }
}

static copy rewrite(const uint8_t *text, size_t size, copy to) {
    for (size_t i = 0; i < size;) {
        if (text[i] <= ' ') {
            i++;
            continue;
        }
        const uint8_t *close = memchr(text + i, '>', size - i);
        pl_span piece = {(const char *)text + i, close ? (size_t)(close - text) + 1 - i : size - i};
        i += piece.size;
        read_lens(&to, piece);
        if (to.is_5_2) {
            replace_tag(&to, &piece, "<camera", "<camera name=''"); /* a second does no harm */
            to.has_morphs |= replace_tag(&to, &piece, "<morph", "<skin");
            replace_tag(&to, &piece, "</morph", "</skin");
        }
        put(&to, piece);
    }
    return to;
}

bool pl_tidy_collada(pl_load *load, const pl_file *file, bool is_5_2, pl_file *tidy,
                     pl_collada_lenses *lenses) {
    size_t size = (size_t)PL_MIN(file->size, SIZE_MAX);
    uint8_t *text = pl_allocate(load, size, 1);
    if (!text || !pl_file_read(load, file, 0, text, size)) {
        return false;
    }
    if (size >= 2 && (memcmp(text, "\xFF\xFE", 2) == 0 || memcmp(text, "\xFE\xFF", 2) == 0)) {
        text = to_utf8(load, text, &size);
    }
    if (!text) {
        return false;
    }
    copy measured = rewrite(text, size, (copy){.is_5_2 = is_5_2});
    uint8_t *out = pl_allocate(load, measured.size, 1);
    lenses->items = pl_scratch_record(load, measured.lenses.count, sizeof *lenses->items);
    if (pl_failed(load)) {
        return false;
    }
    *lenses = rewrite(text, size, (copy){.out = out, .is_5_2 = is_5_2, .lenses = *lenses}).lenses;
    *tidy = pl_file_in_memory(file->path, out, measured.size);
    pl_release(load, text);
    return !measured.has_morphs ||
           pl_warn(load, "unsupported-morph", pl_whole_model(load),
                   "Assimp 5.2 can't read Collada's morph targets, so they are left out");
}
