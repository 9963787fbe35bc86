/* What every reader of a model format provides. */
#ifndef PL_FORMATS_READER_H
#define PL_FORMATS_READER_H

#include "files/file.h"
#include "scene/builder.h"

#define PL_SAMPLE_SIZE 512

struct plinth_reader {
    const char *name;       /* the scene's `format`, unless `read` sets the builder's itself */
    const char *title;      /* for messages, such as "glTF" */
    const char *extensions; /* in lower case, with spaces between them and no dots */
    /* Whether the first PL_SAMPLE_SIZE bytes, or all if there are fewer, prove the format. */
    bool (*recognizes)(pl_span start, uint64_t file_size);
    /* Also gets files that only have the extension, so it must say when they are something else. */
    bool (*read)(pl_builder *builder, const pl_file *file);
};

#endif
