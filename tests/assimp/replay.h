/* A reader whose files are what Assimp's process might send, after a signature. A process that a
 * model has corrupted can send anything, so the tests and a fuzzer try that. */
#ifndef TESTS_ASSIMP_REPLAY_H
#define TESTS_ASSIMP_REPLAY_H

#include "assimp/import.h"
#include "base/diagnostics.h"
#include "formats/reader.h"

#define REPLAY_SIGNATURE "aiScene"
#define REPLAY_START (sizeof REPLAY_SIGNATURE - 1)

static bool recognizes_replay(pl_span start, uint64_t file_size) {
    (void)file_size;
    return start.size > REPLAY_START && memcmp(start.start, REPLAY_SIGNATURE, REPLAY_START) == 0;
}

static bool read_replay(pl_builder *builder, const pl_file *file) {
    pl_load *load = builder->load;
    size_t size = (size_t)file->size - PL_MIN((size_t)file->size, REPLAY_START);
    char *bytes = pl_allocate(load, size, 1);
    pl_pipe pipe = {.load = load, .socket = -1, .unread = {bytes, size}};
    pl_assimp_copy copy = {0};
    if (!bytes || !pl_file_read(load, file, REPLAY_START, bytes, size) ||
        !pl_assimp_pass_scene(&pipe, &copy)) {
        return pl_fail(load, PLINTH_ERROR_DATA, pl_whole_model(load), "the scene is cut off");
    }
    builder->format = "x";
    bool is_imported = pl_assimp_import_scene(builder, &copy.scene);
    pl_assimp_release_copy(load, &copy);
    return is_imported;
}

static const plinth_reader replay_reader = {.name = "replay",
                                            .title = "Assimp's scene",
                                            .extensions = "replay",
                                            .recognizes = recognizes_replay,
                                            .read = read_replay};

#endif
