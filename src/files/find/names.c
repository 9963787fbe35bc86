#include "files/find/names.h"

#include "text/uri.h"
#include "text/words.h"

pl_span pl_unquote(pl_span name) {
    bool is_quoted = name.size >= 2 && (name.start[0] == '"' || name.start[0] == '\'') &&
                     name.start[name.size - 1] == name.start[0];
    return is_quoted ? pl_trim((pl_span){name.start + 1, name.size - 2}) : name;
}

/* "file:///a" is "/a", and "file:///C:/a" is "C:/a". "file://a" is taken to be relative. */
static pl_span without_file_scheme(pl_span name) {
    const size_t scheme_size = strlen("file://");
    if (name.size <= scheme_size || !pl_span_is((pl_span){name.start, scheme_size}, "file://")) {
        return name;
    }
    pl_span path = {name.start + scheme_size, name.size - scheme_size};
    bool has_drive = path.size > 2 && path.start[0] == '/' && path.start[2] == ':';
    return has_drive ? (pl_span){path.start + 1, path.size - 1} : path;
}

bool pl_name_to_path(pl_span name, bool is_uri, pl_path *path) {
    name = pl_unquote(name);
    char text[PL_PATH_CAPACITY];
    if (name.size == 0 || name.size > sizeof text) {
        return false;
    }
    size_t size = 0;
    for (const char *at = name.start, *end = at + name.size; at < end;) {
        char c = (char)(is_uri ? pl_take_uri_byte(&at, end) : *at++);
        text[size++] = (char)(c == '\\' ? '/' : c);
    }
    pl_span plain = without_file_scheme((pl_span){text, size});
    /* Windows would log in to the machine that "//server/share" names, at a model's word. */
    while (plain.size > 1 && plain.start[0] == '/' && plain.start[1] == '/') {
        plain = (pl_span){plain.start + 1, plain.size - 1};
    }
    return pl_path_set(path, plain);
}

uint32_t pl_image_extension_rank(pl_span path) {
    static const char *const extensions[] = {
        "png", "jpg", "jpeg", "webp", "tga", "bmp", "ktx2",  "ktx",  "dds", "jfif", "tif", "tiff",
        "tx",  "exr", "hdr",  "psd",  "psb", "gif", "basis", "avif", "ppm", "pgm",  "pcx", "rgb"};
    pl_span extension = pl_path_extension(path);
    for (uint32_t rank = 0; rank < PL_COUNT_OF(extensions); rank++) {
        if (pl_span_is(extension, extensions[rank])) {
            return rank;
        }
    }
    return PL_NONE;
}
