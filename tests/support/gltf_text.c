#include "support/gltf_text.h"

#include "support/pictures.h"

#include <stdlib.h>

void add_base64(test_text *text, const void *bytes, size_t size) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (size_t i = 0; i < size; i += 3) {
        uint8_t group[3] = {0};
        memcpy(group, (const char *)bytes + i, PL_MIN(size - i, 3));
        text_add(text, "%c%c%c%c", digits[group[0] >> 2],
                 digits[(group[0] << 4 | group[1] >> 4) & 63],
                 i + 1 < size ? digits[(group[1] << 2 | group[2] >> 6) & 63] : '=',
                 i + 2 < size ? digits[group[2] & 63] : '=');
    }
}

static void turn_quotes(char *text) {
    for (char *quote = text; (quote = strchr(quote, '\'')) != NULL;) {
        *quote = '"';
    }
}

void add_json(test_text *text, const char *json) {
    size_t start = text->size;
    for (size_t i = 0, size = strlen(json); i < size; i += 1000) {
        text_add(text, "%.1000s", json + i);
    }
    turn_quotes(text->bytes + start);
}

static size_t width_of(const char *type) {
    return *type == 'S' ? 1 : *type == 'M' ? 16 : (size_t)(type[3] - '0');
}

test_text gltf_text(const char *members, const gltf_floats *data) {
    test_text text = {0};
    text_add(&text, "{'asset':{'version':'2.0'},\n");
    add_json(&text, members);
    text_add(&text, ",\n'buffers':[");
    for (size_t i = 0; data && data[i].type; i++) {
        text_add(&text, "%s{'byteLength':%zu,'uri':'data:application/gltf-buffer;base64,",
                 i ? "," : "", 4 * data[i].count);
        add_base64(&text, data[i].values, 4 * data[i].count);
        text_add(&text, "'}");
    }
    text_add(&text, "],'bufferViews':[");
    for (size_t i = 0; data && data[i].type; i++) {
        text_add(&text, "%s{'buffer':%zu,'byteLength':%zu}", i ? "," : "", i, 4 * data[i].count);
    }
    text_add(&text, "],'accessors':[");
    for (size_t i = 0; data && data[i].type; i++) {
        text_add(&text, "%s{'bufferView':%zu,'componentType':5126,'type':'%s','count':%zu%s}",
                 i ? "," : "", i, data[i].type, data[i].count / width_of(data[i].type),
                 i == 0 && width_of(data[i].type) == 3 ? ",'min':[0,0,0],'max':[1,1,0]" : "");
    }
    text_add(&text, "]}");
    turn_quotes(text.bytes);
    return text;
}

const plinth_scene *load_gltf(const char *members, const gltf_floats *data,
                              const plinth_options *options) {
    test_text text = gltf_text(members, data);
    const plinth_scene *scene = load_text(text.bytes, options);
    free(text.bytes);
    return scene;
}

void assert_cause(plinth_error error, const char *words) {
    if (!strstr(error.cause, words)) {
        fail_msg("'%s' lacks '%s'", error.cause, words);
    }
}

void assert_gltf_refused(const char *members, const gltf_floats *data, const char *words) {
    test_text text = gltf_text(members, data);
    assert_cause(load_bad_text(text.bytes, NULL), words);
    free(text.bytes);
}
