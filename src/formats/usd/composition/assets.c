/* A model that is itself a .usdz is mounted as the load's archive, so its members are files like
 * any others. A package that a layer refers to can't be, so its members are listed here. */
#include "formats/usd/composition/assets.h"

#include "files/archive/zip.h"
#include "files/find/names.h"
#include "files/inputs.h"
#include "files/path_system.h"

#include <math.h>
#include <stdio.h>

/* Smaller files are read whole and closed, so that thousands don't use up the descriptors. */
#define LEAST_SIZE_KEPT_OPEN ((uint64_t)4 << 20)
#define MOST_NESTED_PACKAGES 4
#define USUAL_CODES_PER_SECOND 24

/* A file, or a member of a package. */
typedef struct pl_usd_asset {
    const char *name;             /* a file's path, or a member's path in its package */
    const pl_found *found;        /* of a file; NULL for the model's own */
    struct pl_usd_asset *package; /* of a member */
    pl_zip_entry entry;           /* of a member */
    struct pl_usd_asset *first;   /* of a package: its root layer */
    const char *fault;            /* why it could not be opened */
    pl_usd_document *document;
    const plinth_image *image;
    pl_zip contents; /* once it is opened; `size` is for a package alone */
    bool is_opened;
} asset;

struct pl_usd_assets {
    PL_ARRAY(asset *) all;
    pl_table by_name; /* scoped by the package */
    pl_usd_documents documents;
};

static asset *add_asset(const pl_usd_stage *stage, asset *package, pl_span name) {
    struct pl_usd_assets *assets = stage->assets;
    uint32_t *index = pl_table_place(stage->load, &assets->by_name, (uintptr_t)package, name);
    if (!index || *index != PL_NONE) {
        return index ? assets->all.items[*index] : NULL;
    }
    *index = (uint32_t)assets->all.count;
    asset *added = pl_scratch_record(stage->load, 1, sizeof *added);
    const char *copy = pl_scratch_string(stage->load, name);
    if (!added || !copy || !PL_APPEND(stage->load, &assets->all, added)) {
        return NULL;
    }
    *added = (asset){.name = copy, .package = package};
    return added;
}

/* ---- Opening ------------------------------------------------------------------------------- */

/* For messages, as USD spells it: "chair.usdz[0/oak.png]". */
static const char *name_member(pl_load *load, const asset *member) {
    const char *outer = member->package->contents.file.path;
    size_t size = strlen(outer) + strlen(member->name) + sizeof "[]";
    char *name = pl_scratch_record(load, size, 1);
    if (name) {
        snprintf(name, size, "%s[%s]", outer, member->name);
    }
    return name;
}

static const char *open_file(pl_load *load, const asset *wanted, pl_file *file) {
    if (wanted->package) {
        const char *name = name_member(load, wanted);
        return name ? pl_zip_open(load, &wanted->entry, name, file) : "";
    }
    const char *fault = pl_file_open(load, wanted->name, file);
    if (fault) {
        return fault;
    }
    pl_file opened = *file;
    if (pl_note_input(load, file->path, file->size) && !file->bytes &&
        file->size < LEAST_SIZE_KEPT_OPEN) {
        pl_file_fetch(load, &opened, 0, opened.size, file);
        pl_file_close(load, &opened);
    }
    return NULL;
}

typedef struct listing {
    const pl_usd_stage *stage;
    asset *package;
} listing;

static bool add_package_member(void *context, pl_span name, const pl_zip_entry *entry) {
    const listing *list = context;
    pl_path path;
    asset *member = pl_name_to_path(name, false, &path)
                        ? add_asset(list->stage, list->package, pl_path_span(&path))
                        : NULL;
    if (member) {
        const asset *first = list->package->first;
        member->entry = *entry;
        if (!first || entry->header_offset < first->entry.header_offset) {
            list->package->first = member;
        }
    }
    return !pl_failed(list->stage->load);
}

static size_t nesting_of(const asset *member) {
    size_t depth = 0;
    for (; member->package; member = member->package) {
        depth++;
    }
    return depth;
}

static bool open_document(pl_usd_stage *stage, asset *opened, const pl_file *file) {
    pl_usd_document *document = pl_scratch_record(stage->load, 1, sizeof *document);
    if (!document || !PL_APPEND(stage->load, &stage->assets->documents, document) ||
        !pl_usd_open_layer(&stage->names, file, &document->layer)) {
        return false;
    }
    double rate[16] = {USUAL_CODES_PER_SECOND};
    pl_usd_read_numbers(pl_usd_field_of(document->layer.root, "framesPerSecond"), rate);
    pl_usd_read_numbers(pl_usd_field_of(document->layer.root, "timeCodesPerSecond"), rate);
    document->codes_per_second =
        rate[0] > 1e-9 && rate[0] < 1e12 ? rate[0] : USUAL_CODES_PER_SECOND;
    document->asset = opened;
    opened->document = document;
    return !pl_failed(stage->load);
}

/* Leaves it with a `document`, a `first` member or a `fault`. False if the load failed. */
static bool open_asset(pl_usd_stage *stage, asset *wanted) {
    pl_load *load = stage->load;
    pl_file *file = &wanted->contents.file;
    if (wanted->is_opened || wanted->fault) {
        return true;
    }
    wanted->fault = open_file(load, wanted, file);
    wanted->is_opened = !wanted->fault;
    char sample[512];
    pl_span start = {sample, (size_t)PL_MIN(file->size, sizeof sample)};
    if (wanted->fault || pl_failed(load) || !pl_file_read(load, file, 0, sample, start.size)) {
        return !pl_failed(load);
    }
    if (pl_is_zip(start) && nesting_of(wanted) < MOST_NESTED_PACKAGES) {
        wanted->contents.size = file->size;
        const char *fault =
            pl_zip_list(load, &wanted->contents, add_package_member, &(listing){stage, wanted});
        return (!fault && wanted->first) ||
               pl_fail(load, PLINTH_ERROR_DATA, (pl_place){.file = file->path}, "%s",
                       fault ? fault : "the package holds no file");
    }
    if (pl_usd_is_layer(start) ||
        pl_span_is_among(pl_path_suffix(pl_span_of(wanted->name)), "usd usda usdc usdz")) {
        return open_document(stage, wanted, file);
    }
    wanted->fault = "it is not USD; flatten the model with the program that made it";
    return true;
}

/* ---- Finding ------------------------------------------------------------------------------- */

static asset *find_member(const pl_usd_stage *stage, const asset *package, pl_span folder,
                          pl_span name) {
    pl_path relative;
    pl_path path;
    if (!pl_name_to_path(name, false, &relative) || !pl_path_set(&path, folder) ||
        !pl_path_append(&path, pl_path_span(&relative))) {
        return NULL;
    }
    uint32_t index =
        pl_table_find(&stage->assets->by_name, (uintptr_t)package, pl_path_span(&path));
    return index == PL_NONE ? NULL : stage->assets->all.items[index];
}

/* Removes "a.usdz" from "a.usdz[b.png]", to leave "b.png". A name with no brackets goes whole. */
static pl_span take_outer_name(pl_span *name) {
    const char *bracket = name->size > 0 && name->start[name->size - 1] == ']'
                              ? memchr(name->start, '[', name->size)
                              : NULL;
    pl_span outer = pl_take_bytes(name, bracket ? (size_t)(bracket - name->start) : name->size);
    *name = bracket ? (pl_span){bracket + 1, name->size - 2} : *name;
    return outer;
}

/* "a.usd:SDF_FORMAT_ARGS:b=c" passes arguments to OpenUSD's plugins. */
static pl_span without_arguments(const pl_usd_token *name) {
    const char *arguments = strstr(name->text.start, ":SDF_FORMAT_ARGS:");
    return arguments ? pl_span_between(name->text.start, arguments) : name->text;
}

typedef struct search {
    pl_wanted wanted;
    const pl_found *found; /* NULL if it was sought in a package */
    asset *result;         /* or NULL */
} search;

static search find_asset(pl_usd_stage *stage, const pl_usd_spec *spec, const pl_usd_token *stated,
                         bool is_image) {
    const asset *from = pl_usd_document_of(spec)->asset;
    pl_span name = without_arguments(stated);
    pl_span outer = take_outer_name(&name);
    search s = {.wanted = {.name = outer,
                           .named_in = from->found,
                           .is_image = is_image && name.size == 0,
                           .needs_whole_name = !is_image || name.size > 0}};
    if (from->package) {
        s.result = find_member(stage, from->package, pl_path_folder(pl_span_of(from->name)), outer);
        s.result = s.result ? s.result : find_member(stage, from->package, pl_span_of(""), outer);
    } else {
        s.found = pl_find_file(stage->load, &stage->materials->finder, s.wanted);
        s.result =
            s.found && s.found->file ? add_asset(stage, NULL, pl_span_of(s.found->file)) : NULL;
    }
    if (s.result && !s.result->found) {
        s.result->found = s.found;
    }
    while (s.result && name.size > 0) {
        s.found = NULL;
        s.result = open_asset(stage, s.result)
                       ? find_member(stage, s.result, pl_span_of(""), take_outer_name(&name))
                       : NULL;
    }
    return s;
}

static bool warn_of_search(const pl_usd_stage *stage, const search *s, const pl_usd_token *name,
                           const char *code, pl_place place) {
    if (!s->result && name->text.start[0] == '`') {
        return pl_warn(stage->load, code, place,
                       "%.*s is left out: expressions in paths are not evaluated; flatten the "
                       "model with usdcat",
                       PL_SPAN_ARGS(name->text));
    }
    if (s->found) {
        return pl_warn_of_find(&stage->materials->finder, s->wanted, s->found, code, place);
    }
    return !pl_failed(stage->load) &&
           (s->result || pl_warn(stage->load, code, place, "'%.*s' is not in the package",
                                 PL_SPAN_ARGS(name->text)));
}

/* ---- What the stage asks for --------------------------------------------------------------- */

pl_usd_document *pl_usd_open_root(pl_usd_stage *stage, const pl_file *file) {
    pl_load *load = stage->load;
    pl_path path;
    bool has_path = load->options.path && pl_resolve_path(load, load->options.path, &path);
    stage->assets = pl_scratch_record(load, 1, sizeof *stage->assets);
    asset *root = stage->assets
                      ? add_asset(stage, NULL, has_path ? pl_path_span(&path) : pl_span_of(""))
                      : NULL;
    if (!root) {
        return NULL;
    }
    root->is_opened = true;
    root->contents.file = pl_file_in_memory(file->path, NULL, 0);
    return open_document(stage, root, file) ? root->document : NULL;
}

const void *pl_usd_identify(pl_usd_stage *stage, const pl_usd_spec *spec,
                            const pl_usd_token *name) {
    return find_asset(stage, spec, name, false).result;
}

pl_usd_document *pl_usd_open_named(pl_usd_stage *stage, const pl_usd_spec *spec,
                                   const pl_usd_token *name) {
    search s = find_asset(stage, spec, name, false);
    if (!warn_of_search(stage, &s, name, "missing-layer", pl_usd_place(spec))) {
        return NULL;
    }
    while (s.result && open_asset(stage, s.result) && s.result->first) {
        s.result = s.result->first;
    }
    if (!s.result || pl_failed(stage->load)) {
        return NULL;
    }
    if (s.result->fault) {
        pl_warn(stage->load, "missing-layer", pl_usd_place(spec), "'%.*s' is left out: %s",
                PL_SPAN_ARGS(name->text), s.result->fault);
    }
    return s.result->document;
}

static const plinth_image *embed_member(const pl_usd_stage *stage, asset *member) {
    pl_file file;
    if (!member->image && !open_file(stage->load, member, &file)) {
        member->image = pl_add_embedded_image(stage->materials, pl_span_of(member->name),
                                              (pl_span){file.bytes, (size_t)file.size});
        pl_file_close(stage->load, &file);
    }
    return member->image;
}

const plinth_image *pl_usd_add_image(pl_usd_stage *stage, const pl_usd_spec *spec,
                                     const pl_usd_token *name) {
    static const pl_found nowhere = {0};
    search s = find_asset(stage, spec, name, true);
    const plinth_image *image =
        s.result && s.result->package ? embed_member(stage, s.result) : NULL;
    s.result = image ? s.result : NULL;
    if (!warn_of_search(stage, &s, name, "missing-texture", pl_usd_place(spec))) {
        return NULL;
    }
    return image ? image : pl_add_image(stage->materials, name->text, s.found ? s.found : &nowhere);
}

const pl_usd_documents *pl_usd_open_documents(const pl_usd_stage *stage) {
    return &stage->assets->documents;
}

void pl_usd_close_assets(pl_usd_stage *stage) {
    struct pl_usd_assets *assets = stage->assets;
    for (size_t i = 0; assets && i < assets->all.count; i++) {
        asset *each = assets->all.items[i];
        if (each->document) {
            pl_usd_release_layer(&each->document->layer);
        }
        if (each->is_opened) {
            pl_file_close(stage->load, &each->contents.file);
        }
    }
}
