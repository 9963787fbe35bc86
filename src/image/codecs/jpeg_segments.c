#include "image/codecs/jpeg_segments.h"

#include "base/memory.h"

enum {
    PROGRESSIVE_FRAME = 0xC2,
    FIRST_RESTART = 0xD0,
    START_OF_IMAGE = 0xD8,
    START_OF_SCAN = 0xDA,
    JFIF_HEADER = 0xE0,
    JFIF_VERSION_AT = 5,
    COMPONENT_COUNT_AT = 5,
    COEFFICIENT_COUNT = 64,
    PREFIX_SIZE = 4 /* 0xFF, the marker and the length */
};

static bool starts_segment(const uint8_t *at) {
    return at[0] == 0xFF && at[1] > 1 && at[1] < 0xFF &&
           (at[1] < FIRST_RESTART || at[1] > START_OF_IMAGE);
}

bool pl_take_jpeg_segment(pl_span *rest, pl_jpeg_segment *segment) {
    const uint8_t *at = (const uint8_t *)rest->start;
    const uint8_t *end = at + rest->size;
    while (end - at >= 2 && !starts_segment(at)) {
        at++;
    }
    if (end - at >= 2 && at[1] == PL_JPEG_END) {
        *segment = (pl_jpeg_segment){PL_JPEG_END, at + 2, 0};
    } else if (end - at >= PREFIX_SIZE) {
        size_t length = (size_t)at[2] << 8 | at[3]; /* which counts itself */
        *segment = (pl_jpeg_segment){at[1], at + PREFIX_SIZE, PL_MAX(length, 2) - 2};
    } else {
        return false;
    }
    if (segment->size > (size_t)(end - segment->body)) {
        return false;
    }
    *rest = pl_span_between((const char *)segment->body + segment->size, (const char *)end);
    return true;
}

/* A scan's header ends with its first and last coefficient, and the lowest bit that it gives. */
static int count_finished_coefficients(pl_jpeg_segment scan) {
    const uint8_t *end = scan.body + scan.size;
    return scan.size >= 4 && (end[-1] & 15) == 0 ? scan.body[0] * (end[-2] - end[-3] + 1) : 0;
}

/* Returns how much of the file is worth keeping: it may stop within a segment. */
static size_t survey_scans(pl_span file, pl_tidy_jpeg *tidy) {
    int64_t unfinished = 0;
    pl_span rest = file;
    pl_jpeg_segment segment = {0};
    unsigned last = 0;
    while (!tidy->had_end && pl_take_jpeg_segment(&rest, &segment)) {
        last = segment.marker;
        tidy->had_end = last == PL_JPEG_END;
        if (last == PROGRESSIVE_FRAME && segment.size > COMPONENT_COUNT_AT) {
            unfinished = (int64_t)COEFFICIENT_COUNT * segment.body[COMPONENT_COUNT_AT];
        } else if (last == START_OF_SCAN) {
            unfinished -= count_finished_coefficients(segment);
        }
    }
    tidy->lacks_scans = !tidy->had_end && unfinished > 0;
    size_t kept = file.size - rest.size;
    while (last == START_OF_SCAN && kept < file.size &&
           (kept + 1 == file.size || !starts_segment((const uint8_t *)file.start + kept))) {
        kept++;
    }
    return kept;
}

pl_tidy_jpeg pl_make_tidy_jpeg(pl_load *load, pl_span file) {
    pl_tidy_jpeg tidy = {0};
    pl_span rest = {file.start, survey_scans(file, &tidy)};
    uint8_t *copy = pl_allocate(load, rest.size + 4, 1);
    if (!copy) {
        return tidy;
    }
    uint8_t *out = copy;
    *out++ = 0xFF;
    *out++ = START_OF_IMAGE;
    pl_jpeg_segment segment = {0};
    while (segment.marker != START_OF_SCAN && pl_take_jpeg_segment(&rest, &segment) &&
           segment.marker != PL_JPEG_END) {
        memcpy(out, segment.body - PREFIX_SIZE, PREFIX_SIZE + segment.size);
        out += PREFIX_SIZE;
        if (segment.marker == JFIF_HEADER && segment.size > JFIF_VERSION_AT &&
            memcmp(out, "JFIF", 4) == 0) {
            out[JFIF_VERSION_AT] = 1;
        }
        out += segment.size;
    }
    memcpy(out, rest.start, rest.size);
    out += rest.size;
    *out++ = 0xFF;
    *out++ = PL_JPEG_END;
    tidy.bytes = pl_span_between((const char *)copy, (const char *)out);
    return tidy;
}
