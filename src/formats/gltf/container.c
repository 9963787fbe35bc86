/* A .gltf is JSON text. A .glb is a header and then chunks: the JSON, and perhaps a buffer. */
#include "formats/gltf/stages.h"
#include "text/words.h"

typedef struct glb_header {
    char magic[4];
    uint32_t version, size;
} glb_header;

typedef struct chunk_header {
    uint32_t size;
    char type[4];
} chunk_header;

/* The buffer belongs right after the JSON, but a few chunks of other kinds may be in between. */
#define MOST_CHUNKS 16

static pl_place at_offset(const pl_gltf *gltf, uint64_t offset) {
    return (pl_place){.file = gltf->load->path, .offset = offset};
}

static bool parse_text(pl_gltf *gltf, uint64_t offset, uint64_t size, char **block) {
    const char *text = gltf->file->bytes ? (const char *)gltf->file->bytes + offset : NULL;
    if (size > INT32_MAX) {
        return pl_fail(gltf->load, PLINTH_ERROR_LIMIT, pl_whole_model(gltf->load),
                       "the JSON is larger than 2 GiB; save the model with its buffers apart");
    }
    if (!text) {
        text = *block = pl_allocate(gltf->load, (size_t)size, 1);
        if (!text || !pl_file_read(gltf->load, gltf->file, offset, *block, (size_t)size)) {
            return false;
        }
    }
    return pl_json_parse(gltf->load, (pl_span){text, (size_t)size}, offset, &gltf->root);
}

static bool read_chunk_header(pl_gltf *gltf, uint64_t offset, chunk_header *chunk) {
    if (!pl_file_read(gltf->load, gltf->file, offset, chunk, sizeof *chunk)) {
        return false;
    }
    uint64_t left = gltf->file->size - offset - sizeof *chunk;
    return chunk->size <= left ||
           pl_fail(gltf->load, PLINTH_ERROR_DATA, at_offset(gltf, offset),
                   "the '%.4s' chunk should have %lu bytes, but %llu are left; the file may be "
                   "cut off",
                   chunk->type, (unsigned long)chunk->size, (unsigned long long)left);
}

static bool find_binary_chunk(pl_gltf *gltf, uint64_t offset, uint64_t end) {
    for (int i = 0; i < MOST_CHUNKS && !gltf->has_binary && offset + sizeof(chunk_header) <= end;
         i++) {
        chunk_header chunk;
        if (!read_chunk_header(gltf, offset, &chunk)) {
            return false;
        }
        offset += sizeof chunk;
        if (memcmp(chunk.type, "BIN", 4) == 0) {
            gltf->has_binary = true;
            gltf->binary_offset = offset;
            gltf->binary_size = chunk.size;
        }
        offset += chunk.size;
    }
    return true;
}

static bool open_glb(pl_gltf *gltf, const glb_header *header, char **block) {
    const uint64_t json_offset = sizeof *header + sizeof(chunk_header);
    uint64_t size = gltf->file->size;
    if (size >= sizeof *header && header->version != 2) {
        return pl_fail(gltf->load, PLINTH_ERROR_FORMAT, at_offset(gltf, 4),
                       "this is binary glTF of version %lu; export it again as glTF 2.0",
                       (unsigned long)header->version);
    }
    if (size < json_offset || size < header->size) {
        return pl_fail(gltf->load, PLINTH_ERROR_DATA, at_offset(gltf, size),
                       "the file is cut off: it has %llu bytes of %llu", (unsigned long long)size,
                       (unsigned long long)PL_MAX(header->size, json_offset));
    }
    chunk_header json;
    if (!read_chunk_header(gltf, sizeof *header, &json)) {
        return false;
    }
    if (memcmp(json.type, "JSON", 4) != 0) {
        return pl_fail(gltf->load, PLINTH_ERROR_DATA, at_offset(gltf, sizeof *header),
                       "the first chunk is not the JSON");
    }
    return find_binary_chunk(gltf, json_offset + json.size, header->size) &&
           parse_text(gltf, json_offset, json.size, block);
}

bool pl_gltf_open_container(pl_gltf *gltf, char **block) {
    char sample[PL_SAMPLE_SIZE] = {0};
    pl_span start = {sample, (size_t)PL_MIN(gltf->file->size, sizeof sample)};
    if (!pl_file_read(gltf->load, gltf->file, 0, sample, start.size)) {
        return false;
    }
    glb_header header;
    memcpy(&header, sample, sizeof header);
    if (memcmp(header.magic, "glTF", 4) == 0) {
        return open_glb(gltf, &header, block);
    }
    if (pl_looks_like_utf16(start)) {
        return pl_fail(gltf->load, PLINTH_ERROR_FORMAT, pl_model_line(gltf->load, 1),
                       "the text is UTF-16; save it as UTF-8");
    }
    pl_span text = pl_trim(pl_skip_byte_order_mark(start));
    if (text.size > 0 && *text.start != '{') {
        return pl_fail(gltf->load, PLINTH_ERROR_FORMAT, pl_whole_model(gltf->load),
                       "this is not glTF, which starts with '{' or with 'glTF'");
    }
    return parse_text(gltf, 0, gltf->file->size, block);
}
