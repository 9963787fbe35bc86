/* Inflates a binary file's compressed arrays. */
#include "formats/fbx/syntax/inflate.h"

#include "formats/fbx/syntax/parser.h"

#if defined(PL_HAS_DEFLATE)

#include <libdeflate.h>

static bool inflate_stream(pl_load *load, pl_span stream, void *out, size_t size) {
    struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor();
    if (!inflater) {
        return pl_fail(load, PLINTH_ERROR_OUT_OF_MEMORY, pl_whole_model(load), "out of memory");
    }
    enum libdeflate_result result =
        libdeflate_zlib_decompress(inflater, stream.start, stream.size, out, size, NULL);
    libdeflate_free_decompressor(inflater);
    return result == LIBDEFLATE_SUCCESS;
}

#elif defined(PL_HAS_STB)

#include <limits.h>

#ifndef __clang_analyzer__ /* which has only this project's code to judge */
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_STATIC
#endif
#define STBI_NO_STDIO
#define STBI_NO_LINEAR
#define STBI_ONLY_PNG
#define STBI_ASSERT(condition) ((void)0)
#ifdef __GNUC__
#pragma GCC diagnostic ignored "-Wunused-function"
#endif
#include <stb_image.h>

static bool inflate_stream(pl_load *load, pl_span stream, void *out, size_t size) {
    if (size > INT_MAX || stream.size > INT_MAX) {
        return pl_fail(load, PLINTH_ERROR_FORMAT, pl_whole_model(load),
                       "an array of over 2 GiB needs a build of plinth with libdeflate");
    }
    return stbi_zlib_decode_buffer(out, (int)size, stream.start, (int)stream.size) == (int)size;
}

#else

static bool inflate_stream(pl_load *load, pl_span stream, void *out, size_t size) {
    (void)stream, (void)out, (void)size;
    return pl_fail(load, PLINTH_ERROR_FORMAT, pl_whole_model(load),
                   "this FBX file is compressed, and plinth was built without libdeflate or stb");
}

#endif

bool pl_fbx_inflate(const pl_fbx_document *document, const pl_fbx_record *record, void *out,
                    size_t size) {
    return inflate_stream(document->load, record->array->bytes, out, size) ||
           pl_fail(document->load, PLINTH_ERROR_DATA, pl_fbx_place(document, record),
                   "the record \"%.*s\" is damaged: it doesn't inflate to its %zu numbers",
                   PL_SPAN_ARGS(record->name), record->array->count);
}
