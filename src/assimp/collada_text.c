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

/* A piece ends with a tag, so an element's text is in one piece with its closing tag. Space before
 * it is dropped. It is empty at the end. */
static pl_span take_piece(pl_span *rest) {
    const char *at = rest->start;
    const char *end = at + rest->size;
    while (at < end && pl_is_blank(*at)) {
        at++;
    }
    const char *close = memchr(at, '>', (size_t)(end - at));
    *rest = pl_span_between(close ? close + 1 : end, end);
    return pl_span_between(at, rest->start);
}

/* Removes the text from a piece, and so leaves its tag. */
static pl_span take_text(pl_span *piece) {
    const char *open = memchr(piece->start, '<', piece->size);
    pl_span text = {piece->start, open ? (size_t)(open - piece->start) : piece->size};
    *piece = (pl_span){piece->start + text.size, piece->size - text.size};
    return pl_trim(text);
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

static void read_lens(copy *to, pl_span text, pl_span tag) {
    pl_collada_lens *lens = &to->lens;
    float *value = has_tag(tag, "</xfov") || has_tag(tag, "</xmag")   ? &lens->x
                   : has_tag(tag, "</yfov") || has_tag(tag, "</ymag") ? &lens->y
                   : has_tag(tag, "</aspect_ratio")                   ? &lens->aspect
                                                                      : NULL;
    lens->is_orthographic = has_tag(tag, "</orthographic");
    if (value && !pl_parse_float(text, value)) {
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

static bool names_new_blender(pl_span tool) {
    static const char first[] = "Blender 2.8";
    return pl_span_starts_with(tool, pl_span_of("Blender ")) &&
           memcmp(tool.start, first, PL_MIN(tool.size, sizeof first - 1)) >= 0;
}

static copy rewrite(pl_span rest, copy to) {
    for (pl_span piece; (piece = take_piece(&rest)).size > 0;) {
        pl_span tag = piece;
        pl_span text = take_text(&tag);
        read_lens(&to, text, tag);
        to.notes.has_joints |=
            has_tag(piece, "<node") && memmem(piece.start, piece.size, "JOINT", 5);
        to.notes.binds_to_parents |= has_tag(tag, "</authoring_tool") && names_new_blender(text);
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
    for (pl_span piece; load->options.list_named_files && (piece = take_piece(&text)).size > 0;) {
        pl_wanted wanted = {take_text(&piece), .is_image = true};
        if ((has_tag(piece, "</init_from") || has_tag(piece, "</ref")) && wanted.name.size > 0 &&
            !pl_mention_file(load, finder, wanted)) {
            return false;
        }
    }
    return true;
}
