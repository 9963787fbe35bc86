#include "formats/gltf/uri.h"

#include "files/find/names.h"
#include "files/inputs.h"
#include "text/uri.h"

/* ---- Data URIs ----------------------------------------------------------------------------- */

#define NOT_A_DIGIT 0xFF

bool pl_gltf_is_data_uri(pl_span uri) {
    return pl_span_is((pl_span){uri.start, PL_MIN(uri.size, 5)}, "data:");
}

static void list_digits(uint8_t digits[256]) {
    static const char alphabet[] =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    memset(digits, NOT_A_DIGIT, 256);
    for (uint8_t i = 0; i < 64; i++) {
        digits[(uint8_t)alphabet[i]] = i;
    }
    digits['-'] = 62; /* the alphabet for URLs */
    digits['_'] = 63;
}

/* Groups of four digits, which is all but the end of most URIs. Returns how many it decoded. */
static size_t decode_groups(const uint8_t digits[256], pl_span text, char *out) {
    const uint8_t *in = (const uint8_t *)text.start;
    size_t count = 0;
    for (; count < text.size / 4; count++, in += 4, out += 3) {
        uint32_t a = digits[in[0]], b = digits[in[1]], c = digits[in[2]], d = digits[in[3]];
        if ((a | b | c | d) == NOT_A_DIGIT) {
            break;
        }
        uint32_t bits = a << 18 | b << 12 | c << 6 | d;
        out[0] = (char)(bits >> 16);
        out[1] = (char)(bits >> 8);
        out[2] = (char)bits;
    }
    return count;
}

/* Returns the end of the output, or NULL if the text is no base64. Padding is optional, and lines
 * may be broken. */
static char *decode_base64(pl_span text, char *out) {
    uint8_t digits[256];
    list_digits(digits);
    size_t groups = decode_groups(digits, text, out);
    out += 3 * groups;
    uint32_t bits = 0;
    uint32_t bit_count = 0;
    for (const char *at = text.start + 4 * groups, *end = text.start + text.size; at < end;) {
        uint8_t byte = pl_take_uri_byte(&at, end);
        if (digits[byte] != NOT_A_DIGIT) {
            bits = bits << 6 | digits[byte];
            bit_count += 6;
        } else if (byte == '=') {
            bit_count = 0;
        } else if (byte > ' ') {
            return NULL;
        }
        if (bit_count >= 8) {
            bit_count -= 8;
            *out++ = (char)(bits >> bit_count);
        }
    }
    return out;
}

bool pl_gltf_decode_data_uri(pl_json uri, char **block, size_t *size) {
    pl_span text = {"", 0};
    if (!pl_json_string(uri, NULL, &text)) {
        return false;
    }
    const char *comma = memchr(text.start, ',', text.size);
    if (!comma) {
        return pl_json_fail(uri, "is a data URI with no comma before its data");
    }
    bool is_base64 = comma - text.start >= 7 && pl_span_is((pl_span){comma - 7, 7}, ";base64");
    pl_span data = pl_span_between(comma + 1, text.start + text.size);
    *block = pl_allocate(pl_json_load(uri), is_base64 ? data.size / 4 * 3 + 2 : data.size, 1);
    if (!*block) {
        return false;
    }
    const char *end = is_base64 ? decode_base64(data, *block) : pl_decode_percents(data, *block);
    *size = end ? (size_t)(end - *block) : 0;
    return end || pl_json_fail(uri, "holds a character that is not base64");
}

/* ---- Files --------------------------------------------------------------------------------- */

/* The search tries a name both as it is and with its %20s decoded, as exporters write either. */
static const pl_found *find(pl_gltf *gltf, pl_json uri, pl_wanted *wanted) {
    return pl_json_string(uri, NULL, &wanted->name)
               ? pl_find_file(gltf->load, &gltf->builder->materials.finder, *wanted)
               : NULL;
}

bool pl_gltf_open_uri(pl_gltf *gltf, pl_json uri, pl_file *file) {
    const pl_finder *finder = &gltf->builder->materials.finder;
    pl_wanted wanted = {.name = {"", 0}};
    const pl_found *found = find(gltf, uri, &wanted);
    if (!found) {
        return false;
    }
    if (!found->file) {
        return pl_json_fail_as(PLINTH_ERROR_FILE, uri, "names '%.*s', which %s",
                               PL_SPAN_ARGS(wanted.name), pl_explain_miss(finder, found));
    }
    if (!pl_warn_of_find(finder, wanted, found, "missing-buffer", pl_json_place(uri))) {
        return false;
    }
    const char *refusal = pl_file_open(gltf->load, found->file, file);
    if (refusal) {
        return pl_json_fail_as(PLINTH_ERROR_FILE, uri, "names '%.*s': %s",
                               PL_SPAN_ARGS(wanted.name), refusal);
    }
    if (!pl_note_input(gltf->load, found->file, file->size)) {
        pl_file_close(gltf->load, file);
        return false;
    }
    return true;
}

const plinth_image *pl_gltf_find_image(pl_gltf *gltf, pl_json uri) {
    pl_wanted wanted = {.name = {"", 0}, .is_image = true};
    const pl_found *found = find(gltf, uri, &wanted);
    return found && pl_warn_of_find(&gltf->builder->materials.finder, wanted, found,
                                    "missing-texture", pl_json_place(uri))
               ? pl_add_image(&gltf->builder->materials, wanted.name, found)
               : NULL;
}

static bool mention_uri(void *context, pl_json uri) {
    pl_gltf *gltf = context;
    pl_wanted wanted = {.name = {"", 0}};
    if (pl_json_type_of(uri) != PL_JSON_STRING || pl_gltf_is_data_uri(pl_json_spelling(uri))) {
        return true;
    }
    if (!pl_json_string(uri, NULL, &wanted.name)) {
        return false;
    }
    wanted.is_image = pl_image_extension_rank(wanted.name) != PL_NONE;
    return pl_mention_file(gltf->load, &gltf->builder->materials.finder, wanted);
}

bool pl_gltf_mention_files(pl_gltf *gltf) {
    return !gltf->load->options.list_named_files ||
           pl_json_search(gltf->root, "uri", mention_uri, gltf);
}
