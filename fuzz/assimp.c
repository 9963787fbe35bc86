/* The fuzzer of what plinth itself parses for Assimp: the scene from its process, and the text that
 * is checked beforehand. */
#include "input.h"

#include "assimp/endings.h"
#include "assimp/replay.h"
#include "assimp/xml.h"

static void prepare_text(fuzz_file file) {
    static const char *const extensions[] = {"x3d", "ac", "dxf", "ifc", "off", "smd"};
    pl_load load;
    pl_load_begin(&load, &(plinth_options){0}, "model");
    char *bytes = pl_allocate(&load, file.size, 1);
    pl_span text = {memcpy(bytes, file.bytes, file.size), file.size};
    pl_span extension = pl_span_of(extensions[file.size % PL_COUNT_OF(extensions)]);
    if (pl_assimp_check_ending(&load, extension, text)) {
        pl_prepare_xml(&load, &text);
    }
    pl_load_end(&load);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    fuzz_input input;
    if (!read_input(&input, "model.replay", bytes, size)) {
        return 0;
    }
    if (!recognizes_replay((pl_span){(const char *)input.file.bytes, input.file.size}, size)) {
        prepare_text(input.file);
        return 0;
    }
    plinth_error error;
    input.options.reader = &replay_reader;
    plinth_scene_free(load_input(&input, &error));
    return 0;
}
