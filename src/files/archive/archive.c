/* Builds the tree of members from the directories of a zip and the zips within it. */
#include "files/archive/archive.h"

#include "base/limits.h"

#define MOST_NESTED_ZIPS 3

/* ---- Looking up ---------------------------------------------------------------------------- */

bool pl_is_in_archive(const pl_load *load, const char *path) {
    return load->archive && pl_path_is_within(pl_span_of(path), pl_span_of(load->archive->path));
}

pl_member *pl_member_below(const pl_load *load, pl_member *folder, pl_span path) {
    const pl_archive *archive = load->archive;
    while (folder && path.size > 0) {
        uint32_t index =
            pl_table_find(&archive->members_by_name, folder->index, pl_path_take_component(&path));
        folder = index == PL_NONE ? NULL : archive->members.items[index];
    }
    return folder;
}

pl_member *pl_find_member(const pl_load *load, const char *path) {
    pl_path way;
    return pl_is_in_archive(load, path) &&
                   pl_path_between(&way, pl_span_of(load->archive->path), pl_span_of(path))
               ? pl_member_below(load, load->archive->members.items[0], pl_path_span(&way))
               : NULL;
}

const char *pl_member_path(pl_load *load, const pl_member *member, bool from_top) {
    const pl_member *end = from_top ? load->archive->members.items[0] : NULL;
    size_t size = 0;
    for (const pl_member *at = member; at != end; at = at->parent) {
        size += strlen(at->name) + 1;
    }
    char *path = pl_scratch_record(load, size + 1, 1);
    for (const pl_member *at = member; path && at != end; at = at->parent) {
        path[--size] = at == member ? '\0' : '/';
        size -= strlen(at->name);
        memcpy(path + size, at->name, strlen(at->name));
    }
    return path;
}

/* ---- Mounting ------------------------------------------------------------------------------ */

static pl_member *add_member(pl_load *load, pl_member *parent, pl_span name) {
    pl_archive *archive = load->archive;
    pl_member *member = pl_scratch_record(load, 1, sizeof *member);
    const char *copy = pl_scratch_string(load, name);
    if (!member || !copy || !PL_APPEND(load, &archive->members, member)) {
        return NULL;
    }
    *member = (pl_member){.name = copy, .index = (uint32_t)archive->members.count - 1};
    if (parent) {
        member->parent = parent;
        member->next_sibling = parent->first_child;
        parent->first_child = member;
    }
    return member;
}

static pl_member *child_named(pl_load *load, pl_member *parent, pl_span name) {
    pl_archive *archive = load->archive;
    uint32_t *index = pl_table_place(load, &archive->members_by_name, parent->index, name);
    if (!index || *index != PL_NONE) {
        return index ? archive->members.items[*index] : NULL;
    }
    *index = (uint32_t)archive->members.count;
    return add_member(load, parent, name);
}

/* Windows' tools write backslashes. A root and any leading ".." are dropped, as unzip drops them.
 */
static pl_span normal_name(pl_span name, pl_path *path) {
    char text[PL_PATH_CAPACITY];
    size_t size = name.size < sizeof text ? name.size : 0;
    for (size_t i = 0; i < size; i++) {
        text[i] = (char)(name.start[i] == '\\' ? '/' : name.start[i]);
    }
    size_t root_size = pl_path_root((pl_span){text, size}).size;
    if (!pl_path_set(path, pl_span_of("")) ||
        !pl_path_append(path, (pl_span){text + root_size, size - root_size})) {
        return pl_span_of("");
    }
    pl_span normal = pl_path_span(path);
    for (pl_span rest = normal; pl_span_is(pl_path_take_component(&rest), "..");) {
        normal = rest;
    }
    return normal;
}

/* macOS adds a file of attributes for each real one: "__MACOSX/._ship.obj" for "ship.obj". */
static bool is_litter(pl_span path) {
    return pl_span_starts_with(pl_path_name(path), pl_span_of("._")) ||
           pl_span_is(pl_path_take_component(&path), "__MACOSX");
}

typedef struct mount {
    pl_load *load;
    pl_member *folder;
} mount;

/* Of two entries with one name, the later is the newer. */
static bool add_entry(void *context, pl_span name, const pl_zip_entry *entry) {
    const mount *into = context;
    pl_path buffer;
    pl_span path = normal_name(name, &buffer);
    if (path.size == 0 || is_litter(path)) {
        return true;
    }
    pl_member *member = into->folder;
    while (member && path.size > 0) {
        member = child_named(into->load, member, pl_path_take_component(&path));
    }
    if (member) {
        member->entry = *entry;
    }
    return member != NULL;
}

/* The model may be in one that can't be read, or may not need it. */
static bool mount_inner_zip(pl_load *load, pl_member *member) {
    const char *path = pl_member_path(load, member, false);
    pl_zip *zip = path ? pl_scratch_record(load, 1, sizeof *zip) : NULL;
    if (!zip) {
        return false;
    }
    const char *fault = pl_zip_open_inner(load, &member->entry, path, zip);
    fault = fault ? fault : pl_zip_list(load, zip, add_entry, &(mount){load, member});
    return !pl_failed(load) &&
           (!fault || pl_warn(load, "unreadable-archive", (pl_place){.file = path},
                              "this archive is left out: %s", fault));
}

static bool mount_inner_zips(pl_load *load, size_t first) {
    const pl_archive *archive = load->archive;
    for (size_t depth = 0; depth < MOST_NESTED_ZIPS; depth++) {
        for (size_t end = archive->members.count; first < end; first++) {
            pl_member *member = archive->members.items[first];
            if (member->entry.zip &&
                pl_span_is_among(pl_path_suffix(pl_span_of(member->name)), "zip kmz zae") &&
                !mount_inner_zip(load, member)) {
                return false;
            }
        }
    }
    return true;
}

static pl_member *begin_archive(pl_load *load, const char *path) {
    pl_path normal;
    if (!pl_path_set(&normal, pl_span_of(path))) {
        pl_fail(load, PLINTH_ERROR_ARGUMENT, pl_whole_model(load), "the path is too long");
        return NULL;
    }
    load->archive = pl_scratch_record(load, 1, sizeof *load->archive);
    pl_member *top = load->archive ? add_member(load, NULL, pl_path_span(&normal)) : NULL;
    if (top) {
        load->archive->path = load->archive->folder = top->name;
    }
    return top;
}

pl_member *pl_mount_zip(pl_load *load, const pl_file *file, pl_member *member) {
    member = member ? member : begin_archive(load, file->path);
    pl_zip *zip = member ? pl_scratch_record(load, 1, sizeof *zip) : NULL;
    if (!zip) {
        return NULL;
    }
    *zip = (pl_zip){.file = *file, .size = file->size};
    size_t first = load->archive->members.count;
    const char *fault = pl_zip_list(load, zip, add_entry, &(mount){load, member});
    if (fault) {
        pl_fail(load, PLINTH_ERROR_DATA, (pl_place){.file = file->path}, "%s", fault);
    }
    return !fault && mount_inner_zips(load, first) ? member : NULL;
}
