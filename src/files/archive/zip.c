/* A zip file ends with a record that says where its central directory is. That lists the entries,
 * each with the offset of a local header, which its data follows. Where a number doesn't fit its
 * field, the field is all ones, and a Zip64 record has the number. */
#include "files/archive/zip.h"

#include "base/inflate.h"
#include "base/limits.h"
#include "base/memory.h"
#include "base/prefault.h"

#define CUT_SHORT "the zip archive is unfinished: it has no directory at its end; " PL_GET_IT_AGAIN
#define BAD_DIRECTORY "the zip archive's directory is damaged; " PL_GET_IT_AGAIN
#define BAD_ENTRY "its data in the zip archive is damaged; " PL_GET_IT_AGAIN
#define LOAD_FAILED "the load has failed"

enum {
    END_SIZE = 22,
    LOCATOR_SIZE = 20,
    END_64_SIZE = 56,
    CENTRAL_HEADER_SIZE = 46,
    LOCAL_HEADER_SIZE = 30,
    LONGEST_COMMENT = 65535,
    READ_AHEAD = 4 /* see PL_DEFLATE_RAW; the directory follows every entry */
};

enum {
    STORED = 0,
    DEFLATED = 8
};

static bool has_signature(const char *record, const char *signature) {
    return memcmp(record, signature, 4) == 0;
}

/* The second is an empty archive, and the third one that could have been split. */
bool pl_is_zip(pl_span start) {
    return start.size >= 4 &&
           (has_signature(start.start, "PK\3\4") || has_signature(start.start, "PK\5\6") ||
            has_signature(start.start, "PK\7\10") || has_signature(start.start, "PK00"));
}

static bool holds(const pl_zip *zip, uint64_t offset, uint64_t size) {
    return offset <= zip->size && size <= zip->size - offset;
}

static bool read_record(pl_load *load, const pl_zip *zip, uint64_t offset, char *record,
                        size_t size, const char *signature) {
    return holds(zip, offset, size) &&
           pl_file_read(load, &zip->file, zip->start + offset, record, size) &&
           has_signature(record, signature);
}

static bool fetch(pl_load *load, const pl_zip *zip, uint64_t offset, uint64_t size, pl_file *part) {
    return pl_file_fetch(load, &zip->file, zip->start + offset, size, part);
}

/* ---- The directory ------------------------------------------------------------------------- */

typedef struct directory {
    uint64_t offset, size, entry_count;
    bool is_split;
} directory;

/* `end` is the end record, which lies at `offset`. */
static directory read_end(pl_load *load, const pl_zip *zip, const char *end, uint64_t offset) {
    char locator[LOCATOR_SIZE];
    char end_64[END_64_SIZE];
    if (read_record(load, zip, offset - LOCATOR_SIZE, locator, sizeof locator, "PK\6\7") &&
        read_record(load, zip, pl_load_u64(locator + 8), end_64, sizeof end_64, "PK\6\6")) {
        return (directory){pl_load_u64(end_64 + 48), pl_load_u64(end_64 + 40),
                           pl_load_u64(end_64 + 32), pl_load_u32(end_64 + 16) != 0};
    }
    return (directory){pl_load_u32(end + 16), pl_load_u32(end + 12), pl_load_u16(end + 10),
                       pl_load_u16(end + 4) != 0};
}

/* A comment may follow the end record, and may hold what looks like another. So does a zip that is
 * stored within one that was cut short. A true directory ends where the end records start. */
static const char *find_directory(pl_load *load, const pl_zip *zip, directory *found) {
    size_t tail_size = (size_t)PL_MIN(zip->size, END_SIZE + LONGEST_COMMENT);
    uint64_t tail_offset = zip->size - tail_size;
    pl_file tail;
    if (!fetch(load, zip, tail_offset, tail_size, &tail)) {
        return LOAD_FAILED;
    }
    const char *fault = CUT_SHORT;
    for (size_t left = tail_size; fault && left >= END_SIZE; left--) {
        const char *end = (const char *)tail.bytes + left - END_SIZE;
        uint64_t offset = tail_offset + left - END_SIZE;
        if (!has_signature(end, "PK\5\6")) {
            continue;
        }
        char next[4];
        *found = read_end(load, zip, end, offset);
        if (found->is_split) {
            fault = "the zip archive is split over several files; join them first";
        } else if (found->offset <= offset && found->size <= offset - found->offset &&
                   (found->offset + found->size == offset ||
                    read_record(load, zip, found->offset + found->size, next, 4, "PK\6\6"))) {
            fault = NULL;
        }
    }
    pl_file_close(load, &tail);
    return fault;
}

/* It has just those of these numbers that are all ones in the header. */
static void read_zip64_field(pl_span field, pl_zip_entry *entry) {
    uint64_t *numbers[] = {&entry->size, &entry->packed_size, &entry->header_offset};
    for (size_t i = 0, at = 0; i < PL_COUNT_OF(numbers) && at + 8 <= field.size; i++) {
        if (*numbers[i] == UINT32_MAX) {
            *numbers[i] = pl_load_u64(field.start + at);
            at += 8;
        }
    }
}

static void read_extra_fields(pl_span fields, pl_zip_entry *entry, pl_span *name) {
    enum {
        ZIP64 = 1,
        UNICODE_PATH = 0x7075 /* a version, the header's name's checksum, and the name in UTF-8 */
    };
    pl_span unicode = {0};
    while (fields.size >= 4 && pl_load_u16(fields.start + 2) <= fields.size - 4) {
        pl_span field = {fields.start + 4, pl_load_u16(fields.start + 2)};
        if (pl_load_u16(fields.start) == ZIP64) {
            read_zip64_field(field, entry);
        } else if (pl_load_u16(fields.start) == UNICODE_PATH && field.size > 5) {
            unicode = field;
        }
        fields = (pl_span){field.start + field.size, fields.size - 4 - field.size};
    }
    if (unicode.size > 0 && pl_load_u32(unicode.start + 1) == pl_crc32(name->start, name->size)) {
        *name = (pl_span){unicode.start + 5, unicode.size - 5};
    }
}

static bool is_regular_file(const char *header, pl_span name) {
    enum {
        UNIX_KIND = 0170000,
        UNIX_LINK = 0120000
    };
    return name.size > 0 && !strchr("/\\", name.start[name.size - 1]) &&
           (pl_load_u16(header + 40) & UNIX_KIND) != UNIX_LINK;
}

/* Removes the first header from `headers`. False if it is damaged, or the load failed. */
static bool visit_entry(const pl_zip *zip, pl_span *headers, pl_zip_visit_fn *visit,
                        void *context) {
    const char *header = headers->start;
    if (headers->size < CENTRAL_HEADER_SIZE || !has_signature(header, "PK\1\2")) {
        return false;
    }
    pl_span name = {header + CENTRAL_HEADER_SIZE, pl_load_u16(header + 28)};
    size_t fields_size = pl_load_u16(header + 30);
    size_t size = CENTRAL_HEADER_SIZE + name.size + fields_size + pl_load_u16(header + 32);
    if (size > headers->size) {
        return false;
    }
    *headers = (pl_span){header + size, headers->size - size};
    pl_zip_entry entry = {.zip = zip,
                          .is_encrypted = pl_load_u16(header + 8) & 1,
                          .method = pl_load_u16(header + 10),
                          .crc = pl_load_u32(header + 16),
                          .packed_size = pl_load_u32(header + 20),
                          .size = pl_load_u32(header + 24),
                          .header_offset = pl_load_u32(header + 42)};
    read_extra_fields((pl_span){name.start + name.size, fields_size}, &entry, &name);
    return !is_regular_file(header, name) || visit(context, name, &entry);
}

/* The count of entries is only a minimum: old tools let it wrap around at 65,536. */
const char *pl_zip_list(pl_load *load, const pl_zip *zip, pl_zip_visit_fn *visit, void *context) {
    directory found = {0};
    const char *fault = find_directory(load, zip, &found);
    pl_file bytes;
    if (fault || !fetch(load, zip, found.offset, found.size, &bytes)) {
        return fault ? fault : LOAD_FAILED;
    }
    pl_span headers = {bytes.bytes, (size_t)bytes.size};
    uint64_t count = 0;
    while (headers.size > 0 && visit_entry(zip, &headers, visit, context)) {
        count++;
    }
    pl_file_close(load, &bytes);
    bool is_counted = count >= found.entry_count || found.entry_count == UINT16_MAX;
    return is_counted && !pl_failed(load) ? NULL : BAD_DIRECTORY;
}

/* ---- Entries ------------------------------------------------------------------------------- */

static const char *find_data(pl_load *load, const pl_zip_entry *entry, uint64_t *offset) {
    if (entry->is_encrypted) {
        return "it is encrypted in the zip archive; unpack that with its password first";
    }
    if (entry->method != STORED && entry->method != DEFLATED) {
        return "the zip archive packs it by another method than deflate; unpack that first";
    }
    char header[LOCAL_HEADER_SIZE];
    if (!read_record(load, entry->zip, entry->header_offset, header, sizeof header, "PK\3\4")) {
        return BAD_ENTRY;
    }
    *offset =
        entry->header_offset + sizeof header + pl_load_u16(header + 26) + pl_load_u16(header + 28);
    bool is_possible = entry->method == STORED
                           ? entry->size == entry->packed_size
                           : entry->size / PL_BEST_DEFLATE_RATIO <= entry->packed_size;
    return is_possible && holds(entry->zip, *offset + READ_AHEAD, entry->packed_size) ? NULL
                                                                                      : BAD_ENTRY;
}

/* A stream can only be inflated by one thread, but another can have its fresh pages zeroed. */
static bool inflate_entry(pl_load *load, const pl_zip_entry *entry, uint64_t offset, bool is_in_job,
                          pl_file *file) {
    pl_file packed;
    if (!pl_file_allocate(load, entry->size, file) ||
        !fetch(load, entry->zip, offset, entry->packed_size + READ_AHEAD, &packed)) {
        return false;
    }
    pl_prefault pages;
    pl_start_prefault(load, &pages, file->block, is_in_job ? 0 : (size_t)file->size);
    pl_span stream = {packed.bytes, (size_t)packed.size};
    bool is_whole = file->size == 0 ||
                    pl_inflate(load, PL_DEFLATE_RAW, stream, file->block, (size_t)file->size);
    pl_stop_prefault(load, &pages);
    pl_file_close(load, &packed);
    return is_whole && !pl_failed(load);
}

static bool matches_checksum(const pl_file *file, const pl_zip_entry *entry) {
    bool matches = pl_crc32(file->bytes, (size_t)file->size) == entry->crc;
#ifdef PL_FUZZING /* a fuzzer can't guess checksums */
    matches |= entry->crc % 16 != 0;
#endif
    return matches;
}

/* Stored entries count toward the limit too, since any number may share the same bytes. */
static const char *open_entry(pl_load *load, const pl_zip_entry *entry, const char *path,
                              bool is_in_job, pl_file *file) {
    *file = pl_file_in_memory(path, NULL, 0);
    uint64_t offset = 0;
    const char *fault = find_data(load, entry, &offset);
    if (fault || !pl_count_inflated(load, (pl_place){.file = path}, entry->size)) {
        return fault ? fault : LOAD_FAILED;
    }
    bool is_read = entry->method == STORED ? fetch(load, entry->zip, offset, entry->size, file)
                                           : inflate_entry(load, entry, offset, is_in_job, file);
    file->path = path;
    if (!is_read || !matches_checksum(file, entry)) {
        pl_file_close(load, file);
        return BAD_ENTRY;
    }
    return NULL;
}

const char *pl_zip_open(pl_load *load, const pl_zip_entry *entry, const char *path, pl_file *file) {
    return open_entry(load, entry, path, false, file);
}

const char *pl_zip_open_in_job(pl_load *load, const pl_zip_entry *entry, const char *path,
                               pl_file *file) {
    return open_entry(load, entry, path, true, file);
}

const char *pl_zip_open_inner(pl_load *load, const pl_zip_entry *entry, const char *path,
                              pl_zip *inner) {
    *inner = (pl_zip){.size = entry->size};
    if (entry->method != STORED) {
        return pl_zip_open(load, entry, path, &inner->file);
    }
    const char *fault = find_data(load, entry, &inner->start);
    inner->file = entry->zip->file;
    inner->start += entry->zip->start;
    return fault || pl_count_inflated(load, (pl_place){.file = path}, entry->size) ? fault
                                                                                   : LOAD_FAILED;
}
