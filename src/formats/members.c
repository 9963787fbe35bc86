/* Lists an archive's models from the likeliest down, and takes the first or the one named. */
#include "formats/members.h"

#include "files/find/names.h"
#include "formats/formats.h"
#include "text/words.h"
#include "text/xml/xml.h"

#include <stdio.h>
#include <stdlib.h>

#define LIST_SIZE 260

typedef struct candidate {
    pl_member *member;
    const char *path; /* within the archive, as the scene has it */
    uint64_t keys[5]; /* the lower the likelier, from the first on */
} candidate;

typedef PL_ARRAY(candidate) candidates;

/* ---- Ranking ------------------------------------------------------------------------------- */

/* A zae's manifest.xml and a kmz's doc.kml name the model in an element. That is all that is wanted
 * of them, so they are searched and not parsed. */
static const pl_member *find_named_model(pl_load *load, const char *index, const char *tag) {
    pl_member *top = load->archive->members.items[0];
    const pl_member *holder = pl_member_below(load, top, pl_span_of(index));
    pl_file file;
    if (!holder || !holder->entry.zip || pl_zip_open(load, &holder->entry, load->path, &file)) {
        return NULL;
    }
    const pl_member *named = NULL;
    pl_span text = {file.bytes, (size_t)file.size};
    while (!named && (text = pl_xml_skip_past(text, tag)).size > 0) {
        size_t size = 0;
        while (size < text.size && !strchr("<#", text.start[size])) {
            size++;
        }
        pl_path path;
        if (pl_name_to_path(pl_trim((pl_span){text.start, size}), true, &path) &&
            pl_span_is(pl_path_suffix(pl_path_span(&path)), "dae")) {
            named = pl_member_below(load, top, pl_path_span(&path));
        }
    }
    pl_file_close(load, &file);
    return named;
}

static bool is_below(const pl_member *member, const pl_member *folder) {
    while (member && member != folder) {
        member = member->parent;
    }
    return member != NULL;
}

/* A .usdz is a zip whose first file is its model, and whose other layers are only parts of that.
 * One that has no such name is known by that file's not being compressed. NULL for any other zip.
 */
static const pl_member *find_package_root(const pl_load *load, const pl_member *folder) {
    pl_span suffix = pl_path_suffix(pl_span_of(folder->name));
    const pl_member *first = NULL;
    for (size_t i = folder->index + 1;
         !pl_span_is(suffix, "zip") && i < load->archive->members.count; i++) {
        const pl_member *member = load->archive->members.items[i];
        if (member->entry.zip &&
            (!first || (member->entry.zip == first->entry.zip &&
                        member->entry.header_offset < first->entry.header_offset)) &&
            is_below(member, folder)) {
            first = member;
        }
    }
    bool is_layer =
        first && pl_span_is_among(pl_path_suffix(pl_span_of(first->name)), "usd usda usdc usdz");
    return is_layer && (first->entry.method == 0 || pl_span_is(suffix, "usdz")) ? first : NULL;
}

static size_t depth_of(const pl_member *member) {
    size_t depth = 0;
    for (; member->parent; member = member->parent) {
        depth++;
    }
    return depth;
}

/* As all that lies in ".git" is. */
static bool is_hidden(const pl_member *member) {
    while (member->parent && member->name[0] != '.') {
        member = member->parent;
    }
    return member->parent != NULL;
}

static int compare_candidates(const void *a, const void *b) {
    const candidate *first = a;
    const candidate *second = b;
    for (size_t i = 0; i < PL_COUNT_OF(first->keys); i++) {
        if (first->keys[i] != second->keys[i]) {
            return first->keys[i] < second->keys[i] ? -1 : 1;
        }
    }
    int order = strcmp(first->path, second->path);
    return order != 0 ? order : first->member->index < second->member->index ? -1 : 1;
}

static bool list_candidates(pl_load *load, const pl_member *named, candidates *list) {
    const pl_archive *archive = load->archive;
    named = named ? named : find_named_model(load, "manifest.xml", "<dae_root>");
    named = named ? named : find_named_model(load, "doc.kml", "<href>");
    const char *title = pl_scratch_string(load, pl_path_stem(pl_span_of(archive->path)));
    for (size_t i = 0; title && i < archive->members.count; i++) {
        pl_member *member = archive->members.items[i];
        pl_span name = pl_path_without_gz(pl_span_of(member->name));
        uint32_t rank = member->entry.size > 0 ? pl_format_rank(load, name) : PL_NONE;
        if (rank == PL_NONE || is_hidden(member)) {
            continue;
        }
        const char *path = pl_member_path(load, member, true);
        candidate found = {member,
                           path ? pl_scene_string(load, pl_span_of(path)) : NULL,
                           {member != named, rank, !pl_span_is(pl_path_stem(name), title),
                            depth_of(member), UINT64_MAX - member->entry.size}};
        if (!found.path || !PL_APPEND(load, list, found)) {
            return false;
        }
    }
    if (list->count > 1) {
        qsort(list->items, list->count, sizeof *list->items, compare_candidates);
    }
    return !pl_failed(load);
}

/* ---- Messages ------------------------------------------------------------------------------ */

typedef struct name_list {
    char text[LIST_SIZE + sizeof ", and 18446744073709551615 more"];
    size_t size, left_out;
} name_list;

static void add_name(name_list *list, const char *name) {
    if (list->size > 0 && (list->left_out > 0 || list->size + strlen(name) + 4 > LIST_SIZE)) {
        list->left_out++;
        return;
    }
    list->size += (size_t)snprintf(list->text + list->size, sizeof list->text - list->size,
                                   "%s'%.200s'", list->size > 0 ? ", " : "", name);
}

static const char *end_list(name_list *list) {
    if (list->left_out > 0) {
        snprintf(list->text + list->size, sizeof list->text - list->size, ", and %zu more",
                 list->left_out);
    }
    return list->text;
}

static const char *list_others(const plinth_scene *scene, name_list *list) {
    for (size_t i = 0; i < scene->member_count; i++) {
        if (scene->members[i] != scene->member) {
            add_name(list, scene->members[i]);
        }
    }
    return end_list(list);
}

/* Images come last, since they say least about what went wrong. */
static void refuse_as_holding_no_model(pl_load *load) {
    const pl_archive *archive = load->archive;
    name_list list = {0};
    bool has_other_archive = false;
    for (size_t images = 0; images < 2; images++) {
        for (size_t i = 0; i < archive->members.count; i++) {
            const pl_member *member = archive->members.items[i];
            bool is_image = pl_image_extension_rank(pl_span_of(member->name)) != PL_NONE;
            if (member->entry.zip && !member->first_child && is_image == images) {
                add_name(&list, member->name);
                has_other_archive |=
                    pl_span_is_among(pl_path_suffix(pl_span_of(member->name)), "rar 7z tar tgz");
            }
        }
    }
    pl_fail(load, list.size > 0 ? PLINTH_ERROR_FORMAT : PLINTH_ERROR_EMPTY, pl_whole_model(load),
            "the archive holds %s%s%s",
            list.size > 0 ? "no model that can be read, only " : "no file", end_list(&list),
            has_other_archive ? "; unpack its RAR, 7-Zip or tar archive first" : "");
}

void pl_suggest_other_members(pl_load *load, const plinth_scene *scene) {
    plinth_error error = load->error;
    bool is_its_fault = error.status >= PLINTH_ERROR_FILE && error.status <= PLINTH_ERROR_EMPTY;
    if (is_its_fault && scene->member && scene->member_count > 1 && !load->options.member) {
        atomic_store(&load->failed, false);
        pl_fail(load, error.status, (pl_place){error.file, error.line, error.offset},
                "%s; the member option (--member) can name another model: %s", error.cause,
                list_others(scene, &(name_list){0}));
    }
}

/* ---- Picking ------------------------------------------------------------------------------- */

/* In whole components, and in any letter case. */
static bool ends_in(const char *path, const pl_path *wanted) {
    size_t size = strlen(path);
    const char *tail = path + size - PL_MIN(size, wanted->size);
    return pl_span_is(pl_span_of(tail), wanted->text) && (tail == path || tail[-1] == '/');
}

static const candidate *find_wanted(pl_load *load, const candidates *list) {
    const char *name = load->options.member;
    pl_path wanted;
    bool is_path = pl_name_to_path(pl_span_of(name), false, &wanted);
    const candidate *match = NULL;
    size_t match_count = 0;
    name_list all = {0};
    name_list matches = {0};
    for (const candidate *at = list->items; at < list->items + list->count; at++) {
        if (strcmp(at->path, name) == 0) {
            return at;
        }
        add_name(&all, at->path);
        if (is_path && ends_in(at->path, &wanted)) {
            add_name(&matches, at->path);
            match = at;
            match_count++;
        }
    }
    if (match_count != 1) {
        pl_fail(load, PLINTH_ERROR_ARGUMENT, pl_whole_model(load),
                match ? "several models in the archive end in '%.160s': %s"
                      : "the archive has no model '%.160s'; it has %s",
                name, end_list(match ? &matches : &all));
    }
    return match_count == 1 ? match : NULL;
}

pl_member *pl_pick_member(pl_load *load, const pl_member *folder, plinth_scene *scene) {
    const pl_member *package_root = find_package_root(load, folder);
    candidates list = {0};
    if (!list_candidates(load, package_root, &list) || list.count == 0) {
        refuse_as_holding_no_model(load);
        return NULL;
    }
    const char **paths = (const char **)pl_record(load, list.count, sizeof *paths);
    const candidate *chosen = load->options.member ? find_wanted(load, &list) : list.items;
    if (!paths || !chosen) {
        return NULL;
    }
    for (size_t i = 0; i < list.count; i++) {
        paths[i] = list.items[i].path;
    }
    scene->member = chosen->path;
    scene->members = paths;
    scene->member_count = list.count;
    bool is_told = list.count == 1 || load->options.member || package_root ||
                   pl_warn(load, "other-models", pl_whole_model(load),
                           "'%.160s' is loaded; the member option (--member) can name another: %s",
                           scene->member, list_others(scene, &(name_list){0}));
    return is_told ? chosen->member : NULL;
}
