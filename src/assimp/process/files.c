#include "assimp/files.h"

#include "base/inputs.h"

typedef struct stream {
    struct aiFile callbacks;
    pl_load *load;
    pl_file file;
    uint64_t position;
    bool must_close; /* never the model, which is the caller's */
    bool must_note;  /* Assimp also opens files just to see whether they exist */
} stream;

typedef struct server {
    pl_builder *builder;
    const pl_file *model;
    const char *model_name;
    PL_ARRAY(stream *) streams;
} server;

static stream *stream_of(const struct aiFile *file) {
    return (stream *)(void *)file->UserData;
}

static size_t read_items(struct aiFile *file, char *buffer, size_t item_size, size_t count) {
    stream *self = stream_of(file);
    if (item_size == 0 ||
        (self->must_note && !pl_note_input(self->load, self->file.path, self->file.size))) {
        return 0;
    }
    self->must_note = false;
    count = (size_t)PL_MIN(count, (self->file.size - self->position) / item_size);
    if (count == 0 ||
        !pl_file_read(self->load, &self->file, self->position, buffer, count * item_size)) {
        return 0;
    }
    self->position += count * item_size;
    return count;
}

static size_t tell_position(struct aiFile *file) {
    return (size_t)stream_of(file)->position;
}

static size_t tell_size(struct aiFile *file) {
    return (size_t)stream_of(file)->file.size;
}

/* A step back comes as an offset that has wrapped around. */
static enum aiReturn seek(struct aiFile *file, size_t offset, enum aiOrigin origin) {
    stream *self = stream_of(file);
    size_t from = origin == aiOrigin_SET   ? 0
                  : origin == aiOrigin_CUR ? tell_position(file)
                                           : tell_size(file);
    if (from + offset > self->file.size) {
        return aiReturn_FAILURE;
    }
    self->position = from + offset;
    return aiReturn_SUCCESS;
}

/* Many of the names are only Assimp's guesses, so a miss is no cause for a warning. */
static bool open_named_file(pl_builder *builder, const char *name, pl_file *file) {
    pl_load *load = builder->load;
    pl_wanted wanted = {.name = pl_span_of(name)};
    const pl_found *found = pl_find_file(load, &builder->materials.finder, wanted);
    return found &&
           (!found->leads_outside ||
            pl_warn_of_find(load, wanted, found, "missing-file", pl_whole_model(load))) &&
           found->file && !pl_file_open(load, found->file, file);
}

static struct aiFile *open_stream(struct aiFileIO *files, const char *name, const char *mode) {
    server *self = (server *)(void *)files->UserData;
    pl_load *load = self->builder->load;
    stream *opened = mode[0] == 'r' ? pl_scratch_record(load, 1, sizeof *opened) : NULL;
    if (!opened || !PL_APPEND(load, &self->streams, opened)) {
        return NULL;
    }
    if (strcmp(name, self->model_name) == 0) {
        opened->file = *self->model;
    } else if (open_named_file(self->builder, name, &opened->file)) {
        opened->must_close = opened->must_note = true;
    } else {
        return NULL;
    }
    opened->load = load;
    opened->callbacks = (struct aiFile){.ReadProc = read_items,
                                        .TellProc = tell_position,
                                        .FileSizeProc = tell_size,
                                        .SeekProc = seek,
                                        .UserData = (char *)opened};
    return &opened->callbacks;
}

static void finish_stream(stream *self) {
    if (self->must_close) {
        pl_file_close(self->load, &self->file);
        self->must_close = false;
    }
}

static void close_stream(struct aiFileIO *files, struct aiFile *file) {
    (void)files;
    finish_stream(stream_of(file));
}

const struct aiScene *pl_assimp_parse_file(pl_builder *builder, const pl_assimp_library *library,
                                           const pl_file *model, const char *name) {
    server self = {.builder = builder, .model = model, .model_name = name};
    struct aiFileIO files = {open_stream, close_stream, (char *)&self};
    const struct aiScene *scene = pl_assimp_parse(builder->load, library, name, &files);
    /* An importer that fails may leave files open. */
    for (size_t i = 0; i < self.streams.count; i++) {
        finish_stream(self.streams.items[i]);
    }
    return scene;
}
