/* A request is its message and a name. The answer is a file_answer, and then the whole file if it
 * was asked for. Assimp also opens files just to see whether they exist, hence the two kinds. */
#include "assimp/process/files.h"

#include "assimp/process/child.h"
#include "assimp/process/transfer.h"
#include "files/file.h"
#include "files/inputs.h"

#include <stdlib.h>

#define MISSING UINT64_MAX

typedef struct file_answer {
    uint64_t size; /* or MISSING */
    pl_allowance allowance;
} file_answer;

/* ---- In the load --------------------------------------------------------------------------- */

/* Many of the names are only Assimp's guesses, so a miss is no cause for a warning. */
static bool open_named_file(pl_load *load, pl_finder *finder, pl_span name, pl_file *file) {
    pl_wanted wanted = {.name = name};
    const pl_found *found = pl_find_file(load, finder, wanted);
    return found &&
           (!found->leads_outside ||
            pl_warn_of_find(finder, wanted, found, "missing-file", pl_whole_model(load))) &&
           found->file && !pl_file_open(load, found->file, file);
}

static bool send_answer(pl_pipe *pipe, uint64_t size) {
    file_answer answer = {size, pl_renew_allowance(pipe)};
    return pl_pipe_send(pipe, &answer, sizeof answer);
}

static bool send_file(pl_pipe *pipe, const pl_file *file) {
    bool going = pl_note_input(pipe->load, file->path, file->size) && send_answer(pipe, file->size);
    char chunk[PL_PIPE_BUFFER_SIZE];
    for (uint64_t at = 0; going && at < file->size; at += sizeof chunk) {
        size_t size = (size_t)PL_MIN(file->size - at, sizeof chunk);
        going = pl_file_read(pipe->load, file, at, chunk, size) && pl_pipe_send(pipe, chunk, size);
    }
    return going;
}

bool pl_assimp_serve_file(pl_pipe *pipe, pl_finder *finder, pl_pipe_message request) {
    struct aiString name = {0};
    pl_file file;
    if (!pl_assimp_pass_string(pipe, &name)) {
        return false;
    }
    if (!open_named_file(pipe->load, finder, pl_assimp_span(&name), &file)) {
        return !pl_failed(pipe->load) && send_answer(pipe, MISSING);
    }
    bool sent =
        request == PL_MESSAGE_READ_FILE ? send_file(pipe, &file) : send_answer(pipe, file.size);
    pl_file_close(pipe->load, &file);
    return sent;
}

/* ---- In the child -------------------------------------------------------------------------- */

typedef struct stream {
    struct aiFile callbacks;
    pl_pipe *pipe;
    struct aiString name;
    const char *bytes; /* NULL until the first read */
    char *fetched;
    size_t size, position;
} stream;

static stream *stream_of(const struct aiFile *file) {
    return (stream *)(void *)file->UserData;
}

static uint64_t ask_size(stream *self, uint8_t request) {
    file_answer answer;
    if (!pl_pipe_send(self->pipe, &request, sizeof request) ||
        !pl_assimp_pass_string(self->pipe, &self->name) ||
        !pl_pipe_receive(self->pipe, &answer, sizeof answer)) {
        return MISSING;
    }
    pl_accept_allowance(answer.allowance);
    return answer.size;
}

/* A failure leaves the pipe out of step, so there is no going on. */
static void fetch(stream *self) {
    self->bytes = self->fetched = malloc(self->size + 1);
    if (!self->fetched || ask_size(self, PL_MESSAGE_READ_FILE) != self->size ||
        !pl_pipe_receive(self->pipe, self->fetched, self->size)) {
        _Exit(EXIT_FAILURE);
    }
}

static size_t read_items(struct aiFile *file, char *buffer, size_t item_size, size_t count) {
    stream *self = stream_of(file);
    if (!self->bytes) {
        fetch(self);
    }
    count = item_size > 0 ? PL_MIN(count, (self->size - self->position) / item_size) : 0;
    if (count > 0) {
        memcpy(buffer, self->bytes + self->position, count * item_size);
    }
    self->position += count * item_size;
    return count;
}

static size_t tell_position(struct aiFile *file) {
    return stream_of(file)->position;
}

static size_t tell_size(struct aiFile *file) {
    return stream_of(file)->size;
}

/* A step back comes as an offset that has wrapped around. */
static enum aiReturn seek(struct aiFile *file, size_t offset, enum aiOrigin origin) {
    stream *self = stream_of(file);
    size_t from = origin == aiOrigin_SET ? 0 : origin == aiOrigin_CUR ? self->position : self->size;
    if (from + offset > self->size) {
        return aiReturn_FAILURE;
    }
    self->position = from + offset;
    return aiReturn_SUCCESS;
}

static struct aiFile *open_stream(struct aiFileIO *callbacks, const char *name, const char *mode) {
    const pl_assimp_files *files = (const pl_assimp_files *)(void *)callbacks->UserData;
    stream opened = {.pipe = files->pipe, .name = pl_assimp_string(name)};
    bool is_model = strcmp(name, files->model.name) == 0;
    uint64_t size = mode[0] != 'r' ? MISSING
                    : is_model     ? files->model.bytes.size
                                   : ask_size(&opened, PL_MESSAGE_FIND_FILE);
    stream *self = size < SIZE_MAX ? malloc(sizeof *self) : NULL;
    if (!self) {
        return NULL;
    }
    *self = opened;
    self->size = (size_t)size;
    self->bytes = is_model ? files->model.bytes.start : NULL;
    self->callbacks = (struct aiFile){.ReadProc = read_items,
                                      .TellProc = tell_position,
                                      .FileSizeProc = tell_size,
                                      .SeekProc = seek,
                                      .UserData = (char *)self};
    return &self->callbacks;
}

static void close_stream(struct aiFileIO *callbacks, struct aiFile *file) {
    (void)callbacks;
    free(stream_of(file)->fetched);
    free(stream_of(file));
}

void pl_assimp_connect_files(pl_assimp_files *files, pl_pipe *pipe, pl_assimp_model model) {
    *files = (pl_assimp_files){{open_stream, close_stream, (char *)files}, pipe, model};
}
