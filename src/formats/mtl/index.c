/* Lists a library's definitions by name, and finds the one that a usemtl means. */
#include "formats/mtl/index.h"

#include "base/path.h"
#include "files/file.h"
#include "files/find/names.h"
#include "files/inputs.h"
#include "text/words.h"

/* Enough to judge a file by, so that a large one of another kind is not read whole. */
#define HEAD_SIZE 512
#define LONGEST_LOOSE_NAME 256

/* ---- Definitions --------------------------------------------------------------------------- */

static uint64_t mix_word(uint64_t fingerprint, pl_span word) {
    for (size_t i = 0; i < word.size; i++) {
        fingerprint = fingerprint * 257 + (unsigned char)word.start[i];
    }
    return pl_hash_mix(fingerprint);
}

/* Moves past the next newmtl keyword; false if there is none. The text on the way is a body. */
static bool take_body(pl_mtl_cursor *cursor, pl_mtl_definition *definition) {
    pl_span *body = &definition->source.body;
    *body = cursor->rest;
    for (pl_span keyword; (keyword = pl_mtl_take_keyword(cursor)).size > 0;) {
        if (pl_span_is(keyword, "newmtl")) {
            *body = pl_span_between(body->start, keyword.start);
            return true;
        }
        definition->fingerprint =
            mix_word(mix_word(definition->fingerprint, keyword), pl_trim(cursor->line));
    }
    return false;
}

static bool add_definition(pl_load *load, pl_mtl_index *index, const pl_mtl_definition *added) {
    uint32_t *place = pl_table_place(load, &index->by_name, 0, added->name);
    if (!place) {
        return false;
    }
    if (*place == PL_NONE) {
        *place = (uint32_t)index->definitions.count;
        return PL_APPEND(load, &index->definitions, *added);
    }
    return index->definitions.items[*place].fingerprint == added->fingerprint ||
           pl_warn(load, "duplicate-material",
                   pl_mtl_line(added->source.library, added->source.line),
                   "material '%.*s' is defined again differently; the first definition is used",
                   PL_SPAN_ARGS(added->name));
}

static bool add_definitions(pl_load *load, pl_mtl_index *index, const pl_mtl_library *library,
                            pl_span text) {
    pl_mtl_cursor cursor = {.rest = text};
    pl_mtl_cursor first = cursor;
    pl_span first_keyword = pl_mtl_take_keyword(&first);
    if (first_keyword.size > 0 && !pl_span_is(first_keyword, "newmtl") &&
        !pl_warn(load, "bad-library", pl_mtl_line(library, first.line_number),
                 "text that follows no 'newmtl' is skipped")) {
        return false;
    }
    pl_mtl_definition preamble = {0};
    for (bool has_more = take_body(&cursor, &preamble); has_more;) {
        pl_mtl_definition definition = {.name = pl_trim(cursor.line),
                                        .source = {library, .line = cursor.line_number}};
        has_more = take_body(&cursor, &definition);
        if (!add_definition(load, index, &definition)) {
            return false;
        }
    }
    return true;
}

/* ---- Files --------------------------------------------------------------------------------- */

/* Statements that are skipped, replaced or unknown name files too. */
static bool mention_files(pl_load *load, const pl_mtl_library *library, pl_span text) {
    pl_mtl_cursor cursor = {.rest = text};
    while (load->options.list_named_files && pl_mtl_take_keyword(&cursor).size > 0) {
        pl_wanted wanted = {pl_mtl_named_file(cursor), library->found, .is_image = true};
        if (pl_path_extension(wanted.name).size > 0 &&
            !pl_mention_file(load, library->finder, wanted)) {
            return false;
        }
    }
    return true;
}

/* NULL if the file may be text. */
static const char *judge_head(pl_span head) {
    if (pl_looks_like_utf16(head)) {
        return "it is UTF-16; save it as UTF-8";
    }
    pl_span unpadded = pl_trim(head);
    return memchr(unpadded.start, '\0', unpadded.size) ? "it is not a text file" : NULL;
}

static bool skip_library(pl_load *load, pl_mtl_index *index, const pl_mtl_library *library,
                         const char *reason) {
    index->has_unreadable_library = true;
    return pl_warn(load, "bad-library", pl_mtl_line(library, 0),
                   "the library '%.*s' is skipped: %s",
                   PL_SPAN_ARGS(pl_span_of(library->found->path)), reason);
}

static bool read_library(pl_load *load, pl_mtl_index *index, const pl_mtl_library *library,
                         const pl_file *file) {
    char head[HEAD_SIZE] = {0};
    size_t head_size = (size_t)PL_MIN(file->size, sizeof head);
    if (!pl_file_read(load, file, 0, head, head_size)) {
        return false;
    }
    const char *fault = judge_head((pl_span){head, head_size});
    if (fault) {
        return skip_library(load, index, library, fault);
    }
    size_t size = (size_t)PL_MIN(file->size, SIZE_MAX);
    char *text = pl_allocate(load, size, 1);
    return text && PL_APPEND(load, &index->texts, text) &&
           pl_file_read(load, file, 0, text, size) &&
           add_definitions(load, index, library, (pl_span){text, size}) &&
           mention_files(load, library, (pl_span){text, size});
}

/* Messages name a library the way that the caller named the model, unless that was by a link. */
static const pl_mtl_library *new_library(pl_load *load, pl_finder *finder, const pl_found *found) {
    const pl_reach *reach = &finder->reach;
    pl_path path;
    bool fits = reach->link_folder && strcmp(reach->link_folder, reach->folder) == 0 &&
                pl_path_set(&path, pl_path_folder(pl_span_of(load->path))) &&
                pl_path_append(&path, pl_span_of(found->path));
    pl_mtl_library *library = pl_scratch_record(load, 1, sizeof *library);
    if (!library) {
        return NULL;
    }
    library->finder = finder;
    library->found = found;
    library->path = fits ? pl_scratch_string(load, pl_path_span(&path)) : found->file;
    return library->path ? library : NULL;
}

bool pl_mtl_index_add(pl_materials *materials, pl_mtl_index *index, const pl_found *found) {
    pl_load *load = materials->load;
    uint32_t *seen = pl_table_place(load, &index->files_read, 0, pl_span_of(found->file));
    if (!seen || *seen != PL_NONE) {
        return seen != NULL;
    }
    *seen = 0;
    const pl_mtl_library *library = new_library(load, &materials->finder, found);
    if (!library) {
        return false;
    }
    pl_file file;
    const char *fault = pl_file_open(load, found->file, &file);
    if (fault) {
        return skip_library(load, index, library, fault);
    }
    bool was_read =
        pl_note_input(load, found->file, file.size) && read_library(load, index, library, &file);
    pl_file_close(load, &file);
    return was_read;
}

void pl_mtl_index_release(pl_load *load, pl_mtl_index *index) {
    for (size_t i = 0; i < index->texts.count; i++) {
        pl_release(load, index->texts.items[i]);
    }
    pl_release(load, index->definitions.items);
    pl_release(load, index->by_name.slots);
    pl_release(load, index->by_loose_name.slots);
    *index = (pl_mtl_index){0};
}

/* ---- Names --------------------------------------------------------------------------------- */

/* A '#' that is followed by a digit belongs to the name, as in 3ds Max's "Material #25". */
pl_span pl_mtl_bare_name(pl_span name) {
    for (size_t at = 1; at < name.size; at++) {
        if (name.start[at] != '#' || !pl_is_blank(name.start[at - 1])) {
            continue;
        }
        pl_span after = pl_trim((pl_span){name.start + at + 1, name.size - at - 1});
        if (after.size == 0 || after.start[0] < '0' || after.start[0] > '9') {
            return pl_unquote(pl_trim((pl_span){name.start, at}));
        }
    }
    return pl_unquote(name);
}

static pl_span loose_name(pl_span name, char buffer[LONGEST_LOOSE_NAME]) {
    pl_span bare = pl_mtl_bare_name(name);
    if (bare.size > LONGEST_LOOSE_NAME) {
        return bare;
    }
    for (size_t i = 0; i < bare.size; i++) {
        buffer[i] = pl_ascii_lower(bare.start[i]);
    }
    return (pl_span){buffer, bare.size};
}

static uint32_t find_loosely(pl_load *load, pl_mtl_index *index, pl_span name) {
    char buffer[LONGEST_LOOSE_NAME];
    for (; index->loosely_indexed < index->definitions.count; index->loosely_indexed++) {
        pl_span key = loose_name(index->definitions.items[index->loosely_indexed].name, buffer);
        uint32_t *place = pl_table_place(load, &index->by_loose_name, 0, key);
        if (!place) {
            return PL_NONE;
        }
        *place = PL_MIN(*place, (uint32_t)index->loosely_indexed);
    }
    return pl_table_find(&index->by_loose_name, 0, loose_name(name, buffer));
}

pl_mtl_definition *pl_mtl_index_find(pl_load *load, pl_mtl_index *index, pl_span name) {
    uint32_t found = pl_table_find(&index->by_name, 0, name);
    if (found == PL_NONE) {
        found = find_loosely(load, index, name);
    }
    return found == PL_NONE ? NULL : &index->definitions.items[found];
}
