#include "formats/formats.h"

#include "base/diagnostics.h"
#include "formats/3mf/3mf.h"
#include "formats/collada/collada.h"
#include "formats/fbx/fbx.h"
#include "formats/gltf/gltf.h"
#include "formats/members.h"
#include "formats/obj/obj.h"
#include "formats/off/off.h"
#include "formats/ply/ply.h"
#include "formats/signatures.h"
#include "formats/stl/stl.h"
#include "formats/unpack.h"
#include "formats/usd/usd.h"
#include "text/words.h"
#include "text/xml/xml.h"

#include <stdio.h>

static const plinth_reader *const readers[] = {
    &pl_obj_reader, &pl_gltf_reader,    &pl_fbx_reader, &pl_ply_reader, &pl_stl_reader,
    &pl_off_reader, &pl_collada_reader, &pl_3mf_reader, &pl_usd_reader,
};

/* The caller's reader comes after plinth's own, and then NULL. */
static const plinth_reader *reader_at(const pl_load *load, size_t index) {
    return index < PL_COUNT_OF(readers)    ? readers[index]
           : index == PL_COUNT_OF(readers) ? load->options.reader
                                           : NULL;
}

static const plinth_reader *pick_by_content(const pl_load *load, pl_span start, uint64_t size) {
    size_t i = 0;
    while (reader_at(load, i) && !reader_at(load, i)->recognizes(start, size)) {
        i++;
    }
    return reader_at(load, i);
}

static const plinth_reader *pick_by_extension(const pl_load *load, const char *path) {
    pl_span extension = pl_path_suffix(pl_path_without_gz(pl_span_of(path)));
    size_t i = 0;
    while (reader_at(load, i) && !pl_span_is_among(extension, reader_at(load, i)->extensions)) {
        i++;
    }
    return reader_at(load, i);
}

uint32_t pl_format_rank(const pl_load *load, pl_span name) {
    /* By how much of the artist's work each can hold. */
    static const char *const best_first[] = {"glb gltf", "fbx", "usdz usd usdc usda",
                                             "dae",      "obj", "3mf"};
    /* Assimp claims these, but in an archive they are more likely to be something else. */
    static const char doubtful[] = "acc blend mot prj raw scn step stp uc xml";
    pl_span extension = pl_path_suffix(name);
    uint32_t rank = 0;
    while (rank < PL_COUNT_OF(best_first) && !pl_span_is_among(extension, best_first[rank])) {
        rank++;
    }
    for (uint32_t i = 0; reader_at(load, i); i++) {
        if (pl_span_is_among(extension, reader_at(load, i)->extensions)) {
            bool comes_last = !PL_READS_XML && pl_span_is_among(extension, "dae 3mf");
            return pl_span_is_among(extension, doubtful) ? PL_NONE
                   : comes_last                          ? PL_NONE - 1
                   : rank < PL_COUNT_OF(best_first)      ? rank
                                                         : rank + i;
        }
    }
    return PL_NONE;
}

/* ---- Files that are no models -------------------------------------------------------------- */

static bool starts_with(pl_span text, const char *prefix) {
    size_t size = strlen(prefix);
    return text.size >= size && pl_span_is((pl_span){text.start, size}, prefix);
}

/* A comment may hold anything: some exporters copy a C string into it, NUL and all. */
static bool is_binary(pl_span text) {
    while (text.size > 0) {
        pl_span line = pl_trim(pl_take_line(&text));
        if (!starts_with(line, "#") && memchr(line.start, '\0', line.size)) {
            return true;
        }
    }
    return false;
}

/* What turns up under a model's name after a failed download or a mix-up. The last few, and binary
 * data, may well be models, so they count only where `expects_obj`. */
static const char *name_impostor(pl_span start, bool expects_obj) {
    static const struct {
        const char *prefix, *what;
        bool may_be_model;
    } impostors[] = {
        {"<!doctype html", "a web page; the download may have failed", false},
        {"<html", "a web page; the download may have failed", false},
        {"version https://git-lfs", "a Git LFS pointer; fetch the file with 'git lfs pull'", false},
        {"newmtl", "a material library; load the model that names it", false},
        {"Rar!", "a RAR archive; unpack it first", false},
        {"7z\xBC\xAF", "a 7-Zip archive; unpack it first", false},
        {"<", "XML", true},
        {"{", "JSON", true},
    };
    pl_span text = pl_trim(pl_skip_byte_order_mark(start));
    for (size_t i = 0; i < PL_COUNT_OF(impostors); i++) {
        if ((expects_obj || !impostors[i].may_be_model) && starts_with(text, impostors[i].prefix)) {
            return impostors[i].what;
        }
    }
    if (start.size > 262 && memcmp(start.start + 257, "ustar", 5) == 0 && is_binary(text)) {
        return "a tar archive; unpack it first";
    }
    return expects_obj && is_binary(text) ? "binary data" : NULL;
}

static bool refuse(pl_load *load, const plinth_reader *expected, const char *impostor) {
    if (expected && impostor) {
        return pl_fail(load, PLINTH_ERROR_FORMAT, pl_model_line(load, 1), "this is not %s but %s",
                       expected == &pl_obj_reader ? "an OBJ file" : "a model", impostor);
    }
    char titles[320] = "";
    for (size_t i = 0; reader_at(load, i); i++) {
        size_t used = strlen(titles);
        snprintf(titles + used, sizeof titles - used, "%s%s", i > 0 ? ", " : "",
                 reader_at(load, i)->title);
    }
    return pl_fail(load, PLINTH_ERROR_FORMAT, pl_whole_model(load),
                   "the format is not one of those supported (%s)%s%s%s", titles,
                   impostor ? "; this is " : "", impostor ? impostor : "",
                   load->options.reader && pl_path_suffix(pl_span_of(load->path)).size == 0
                       ? "; some formats are known only by a file's extension"
                       : "");
}

/* ---- Picking ------------------------------------------------------------------------------- */

/* OBJ has no signature, so it is the last guess. NULL if the load failed. */
static const plinth_reader *guess_reader(pl_load *load, const pl_file *file, pl_span start) {
    if (pl_identify_assimp_format(start)) {
        pl_fail(load, PLINTH_ERROR_FORMAT, pl_whole_model(load),
                "3DS and .x files need libplinth-assimp: build it, and set options.reader "
                "to plinth_assimp_reader()");
        return NULL;
    }
    const plinth_reader *reader = pick_by_extension(load, file->path);
    bool has_name = load->options.path || load->options.name;
    if (!reader && (!has_name || pl_resembles_obj(start))) {
        reader = &pl_obj_reader;
    }
    bool expects_obj = !reader || reader == &pl_obj_reader;
    if (expects_obj && pl_looks_like_utf16(start)) {
        pl_fail(load, PLINTH_ERROR_FORMAT, pl_model_line(load, 1),
                "the text is UTF-16; save it as UTF-8");
        return NULL;
    }
    const char *impostor = name_impostor(start, expects_obj);
    return (reader && !impostor) || refuse(load, reader, impostor) ? reader : NULL;
}

static bool read_unpacked(pl_builder *builder, const pl_unpacked *model) {
    pl_load *load = builder->load;
    const plinth_reader *reader =
        model->is_3mf ? &pl_3mf_reader : pick_by_content(load, model->start, model->file.size);
    reader = reader ? reader : guess_reader(load, &model->file, model->start);
    if (!reader) {
        return false;
    }
    builder->format = reader->name;
    bool is_read = reader->read(builder, &model->file);
    pl_release(load, model->file.block);
    return is_read;
}

bool pl_read_model(pl_builder *builder, const pl_file *file, plinth_scene *scene) {
    pl_unpacked model;
    if (pl_unpack(builder->load, file, scene, &model) && read_unpacked(builder, &model)) {
        return true;
    }
    pl_suggest_other_members(builder->load, scene);
    return false;
}
