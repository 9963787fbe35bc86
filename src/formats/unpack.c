/* Peels off one layer of packing at a time, by its content and whatever its name. */
#include "formats/unpack.h"

#include "files/archive/gzip.h"
#include "formats/members.h"

#define MOST_LAYERS 5

static bool read_start(pl_load *load, pl_unpacked *model) {
    model->start = (pl_span){model->sample, (size_t)PL_MIN(model->file.size, PL_SAMPLE_SIZE)};
    return model->start.size > 0
               ? pl_file_read(load, &model->file, 0, model->sample, model->start.size)
               : pl_fail(load, PLINTH_ERROR_EMPTY, pl_whole_model(load), "the file is empty");
}

static bool holds_3mf_part(const pl_member *folder) {
    const pl_member *at = folder ? folder->first_child : NULL;
    while (at && !pl_span_is(pl_path_suffix(pl_span_of(at->name)), "model")) {
        at = at->next_sibling;
    }
    return at != NULL;
}

/* None of these signs is proof, since Word's files have relationships too, but any two are. */
static bool is_3mf_package(const pl_load *load, pl_member *folder) {
    bool is_named = pl_span_is(pl_path_suffix(pl_span_of(folder->name)), "3mf");
    bool has_relationships = pl_member_below(load, folder, pl_span_of("_rels/.rels")) != NULL;
    bool has_part =
        holds_3mf_part(folder) || holds_3mf_part(pl_member_below(load, folder, pl_span_of("3D")));
    return is_named + has_relationships + has_part >= 2;
}

static bool open_member(pl_load *load, const pl_member *member, pl_file *file) {
    load->archive->folder = pl_member_path(load, member->parent, false);
    const char *path = pl_member_path(load, member, false);
    if (!path || !load->archive->folder) {
        return false;
    }
    load->options.path = load->path = path;
    const char *fault = pl_zip_open(load, &member->entry, path, file);
    return !fault || pl_fail(load, PLINTH_ERROR_DATA, pl_whole_model(load), "%s", fault);
}

/* `member` is the one that the zip is, or NULL, and becomes the model's. */
static bool enter_zip(pl_load *load, plinth_scene *scene, pl_unpacked *model, pl_member **member) {
    pl_member *folder = pl_mount_zip(load, &model->file, *member);
    if (!folder) {
        return false;
    }
    model->file.block = NULL; /* the archive goes on reading it */
    if (is_3mf_package(load, folder)) {
        model->is_3mf = true;
        load->archive->folder = pl_member_path(load, folder, false);
        return load->archive->folder != NULL;
    }
    if (*member) {
        (*member)->entry = (pl_zip_entry){0}; /* it was no model, but a folder of them */
    }
    *member = pl_pick_member(load, folder, scene);
    return *member && open_member(load, *member, &model->file);
}

/* Some of the formats that the caller's reader has are zips of their own kind. */
static bool is_for_callers_reader(const pl_load *load) {
    const plinth_reader *reader = load->options.reader;
    return reader && pl_span_is_among(pl_path_suffix(pl_span_of(load->path)), reader->extensions);
}

bool pl_unpack(pl_load *load, const pl_file *file, plinth_scene *scene, pl_unpacked *model) {
    model->file = *file;
    model->is_3mf = false;
    pl_member *member = NULL;
    for (size_t layer = 0; !model->is_3mf; layer++) {
        if (!read_start(load, model)) {
            return false;
        }
        bool is_gzip = pl_is_gzip(model->start);
        if (!is_gzip && (!pl_is_zip(model->start) || is_for_callers_reader(load))) {
            break;
        }
        if (layer == MOST_LAYERS) {
            return pl_fail(load, PLINTH_ERROR_LIMIT, pl_whole_model(load),
                           "it is packed more than %d times over; unpack it first", MOST_LAYERS);
        }
        pl_file packed = model->file;
        if (is_gzip ? !pl_gunzip(load, &packed, &model->file)
                    : !enter_zip(load, scene, model, &member)) {
            return false;
        }
        pl_release(load, is_gzip ? packed.block : NULL);
    }
    return !load->options.member || member ||
           pl_fail(
               load, PLINTH_ERROR_ARGUMENT, pl_whole_model(load),
               "the member option (--member) is for a zip archive of models, which this is not");
}
