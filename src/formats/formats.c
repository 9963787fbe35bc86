#include "formats/formats.h"

#include "base/diagnostics.h"
#include "formats/obj/obj.h"
#include "text/words.h"

#define SAMPLE_SIZE 512

static bool starts_with(pl_span text, const char *prefix) {
    size_t size = strlen(prefix);
    return text.size >= size && pl_span_is((pl_span){text.start, size}, prefix);
}

/* What turns up under a model's name after a failed download or a mix-up. */
static const char *name_impostor(pl_span start) {
    static const struct {
        const char *prefix, *what;
    } impostors[] = {
        {"<!doctype html", "a web page; the download may have failed"},
        {"<html", "a web page; the download may have failed"},
        {"<", "XML"},
        {"{", "JSON"},
        {"version https://git-lfs", "a Git LFS pointer; fetch the file with 'git lfs pull'"},
        {"PK\3\4", "a ZIP archive; unpack it first"},
        {"\x1F\x8B", "gzip data; unpack it first"},
        {"newmtl", "a material library; load the model that names it"},
    };
    pl_span text = pl_trim(pl_skip_byte_order_mark(start));
    for (size_t i = 0; i < PL_COUNT_OF(impostors); i++) {
        if (starts_with(text, impostors[i].prefix)) {
            return impostors[i].what;
        }
    }
    /* A comment may hold anything: some exporters copy a C string into it, NUL and all. */
    while (text.size > 0) {
        pl_span line = pl_trim(pl_take_line(&text));
        if (!starts_with(line, "#") && memchr(line.start, '\0', line.size)) {
            return "binary data";
        }
    }
    return NULL;
}

bool pl_read_model(pl_builder *builder, const pl_file *file) {
    pl_load *load = builder->load;
    char sample[SAMPLE_SIZE];
    pl_span start = {sample, (size_t)PL_MIN(file->size, SAMPLE_SIZE)};
    if (start.size == 0) {
        return pl_fail(load, PLINTH_ERROR_EMPTY, pl_whole_model(load), "the file is empty");
    }
    if (!pl_file_read(load, file, 0, sample, start.size)) {
        return false;
    }
    if (pl_looks_like_utf16(start)) {
        return pl_fail(load, PLINTH_ERROR_FORMAT, pl_model_line(load, 1),
                       "the text is UTF-16; save it as UTF-8");
    }
    const char *impostor = name_impostor(start);
    if (impostor) {
        return pl_fail(load, PLINTH_ERROR_FORMAT, pl_model_line(load, 1),
                       "this is not an OBJ file but %s", impostor);
    }
    builder->format = "obj";
    return pl_read_obj(builder, file);
}
