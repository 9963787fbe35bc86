#include "assimp/collada_text.h"

#include "base/diagnostics.h"
#include "base/memory.h"
#include "base/span.h"
#include "text/number.h"
#include "text/words.h"

#include <stdio.h>

typedef struct copy {
    char *out; /* NULL to measure it */
    size_t size;
    bool is_5_2, has_morphs;
    pl_collada_notes notes; /* its lenses are only counted while it is measured */
    pl_collada_lens lens;   /* the one that is being read */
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
            to->notes.lenses[to->notes.lens_count] = *lens;
        }
        snprintf(number, sizeof number, "<xfov>-%zu</xfov>", ++to->notes.lens_count);
        put(to, pl_span_of(number));
    }
}

static bool names_new_blender(pl_span piece) {
    static const char first[] = "Blender 2.8";
    return piece.size >= sizeof first && memcmp(piece.start, first, strlen("Blender ")) == 0 &&
           memcmp(piece.start, first, sizeof first - 1) >= 0 &&
           memmem(piece.start, piece.size, "</authoring_tool", 16);
}

static copy rewrite(pl_span text, copy to) {
    const char *end = text.start + text.size;
    for (const char *at = text.start; at < end;) {
        if ((uint8_t)*at <= ' ') {
            at++;
            continue;
        }
        const char *close = memchr(at, '>', (size_t)(end - at));
        pl_span piece = pl_span_between(at, close ? close + 1 : end);
        at += piece.size;
        read_lens(&to, piece);
        to.notes.has_joints |=
            has_tag(piece, "<node") && memmem(piece.start, piece.size, "JOINT", 5);
        to.notes.binds_to_parents |= names_new_blender(piece);
        if (to.is_5_2) {
            replace_tag(&to, &piece, "<camera", "<camera name=''"); /* a second does no harm */
            to.has_morphs |= replace_tag(&to, &piece, "<morph", "<skin");
            replace_tag(&to, &piece, "</morph", "</skin");
        }
        put(&to, piece);
    }
    return to;
}

bool pl_tidy_collada(pl_load *load, pl_span *text, bool is_5_2, pl_collada_notes *notes) {
    copy measured = rewrite(*text, (copy){.is_5_2 = is_5_2});
    char *out = pl_allocate(load, measured.size, 1);
    notes->lenses = pl_scratch_record(load, measured.notes.lens_count, sizeof *notes->lenses);
    if (pl_failed(load)) {
        return false;
    }
    *notes = rewrite(*text, (copy){.out = out, .is_5_2 = is_5_2, .notes = *notes}).notes;
    pl_release(load, (void *)text->start);
    *text = (pl_span){out, measured.size};
    return !measured.has_morphs ||
           pl_warn(load, "unsupported-morph", pl_whole_model(load),
                   "Assimp 5.2 can't read Collada's morph targets, so they are left out");
}

bool pl_mention_collada_images(pl_load *load, pl_finder *finder, pl_span text) {
    const char *end = text.start + text.size;
    for (const char *at = text.start; load->options.list_named_files && at < end;) {
        const char *close = memchr(at, '>', (size_t)(end - at));
        const char *next = close ? close + 1 : end;
        const char *open = memchr(at, '<', (size_t)(next - at));
        pl_span tag = pl_span_between(open ? open : next, next);
        pl_wanted wanted = {pl_trim(pl_span_between(at, tag.start)), .is_image = true};
        if ((has_tag(tag, "</init_from") || has_tag(tag, "</ref")) && wanted.name.size > 0 &&
            !pl_mention_file(load, finder, wanted)) {
            return false;
        }
        at = next;
    }
    return true;
}
