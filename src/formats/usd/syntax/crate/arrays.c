/* Reads a crate's numbers. This thread finds each array and gives it its memory. Then all threads
 * share the jobs: one for each compressed array, and one for each stretch of a plain one. */
#include "base/jobs.h"
#include "formats/usd/syntax/crate/cursor.h"

#define BYTES_PER_JOB ((size_t)2 << 20)
#define BYTES_PER_WORKER ((uint64_t)1 << 20)
#define LEAST_SHARED ((uint64_t)256 << 10)
#define BUFFER_SIZE ((size_t)16 << 10)

/* ---- Single values ------------------------------------------------------------------------- */

/* An inlined value has 4 bytes. A wide scalar is there as its narrow kin, and a vector or a
 * matrix's diagonal that doesn't fit as signed bytes. */
static void read_inlined(uint64_t bits, pl_usd_shape shape, pl_usd_element element, void *out) {
    if (shape.width * pl_usd_scalar_size(shape.scalar) <= 4) {
        pl_usd_convert(shape.scalar, &bits, element, out, shape.width);
    } else if (shape.width == 1) {
        pl_crate_type narrow = shape.scalar == PL_CRATE_DOUBLE  ? PL_CRATE_FLOAT
                               : shape.scalar == PL_CRATE_INT64 ? PL_CRATE_INT
                                                                : PL_CRATE_UINT;
        pl_usd_convert(narrow, &bits, element, out, 1);
    } else {
        int32_t numbers[16] = {0};
        for (size_t i = 0; i < (shape.rows ? shape.rows : shape.width); i++) {
            numbers[i * (shape.rows + 1U)] = (int32_t)((bits >> 8 * i & 0xFF) ^ 0x80) - 0x80;
        }
        pl_usd_convert(PL_CRATE_INT, numbers, element, out, shape.width);
    }
}

bool pl_usdc_read_numbers(pl_usd_value value, pl_usd_element element, void *out) {
    pl_usd_shape shape = pl_usd_shape_of(pl_usd_type_of(value));
    if (value.bits & PL_CRATE_IS_INLINED) {
        read_inlined(value.bits, shape, element, out);
        return true;
    }
    pl_usdc_cursor cursor = pl_usdc_cursor_at(value);
    double stored[16];
    bool is_read = pl_usdc_take(&cursor, stored, shape.width * pl_usd_scalar_size(shape.scalar));
    pl_usd_convert(shape.scalar, stored, element, out, shape.width);
    return is_read;
}

/* ---- Jobs ---------------------------------------------------------------------------------- */

typedef struct job {
    pl_crate_type scalar; /* of what is stored */
    pl_usd_element element;
    char *out;
    /* Plain numbers have only a start and a count. */
    pl_usdc_packed data;
    void *integers; /* where compressed ones are decoded: `out`, if they fit as they are */
    char *table;    /* the elements that those pick, or NULL */
    uint32_t table_count;
    bool is_damaged;
} job;

typedef struct reading {
    pl_load *load;
    PL_ARRAY(job) compressed, plain;
    uint64_t size;
    bool is_alone; /* there is so little that one thread does it, through the crate's pages */
} reading;

static bool read_plain(const job *own, bool may_use_pages) {
    size_t size = pl_usd_scalar_size(own->scalar), count = own->data.count;
    pl_usdc_cursor from = own->data.start;
    if (own->scalar == pl_usd_scalar_of(own->element)) {
        return pl_usdc_read(from, may_use_pages, own->out, count * size);
    }
    char buffer[BUFFER_SIZE];
    for (size_t done = 0; done < count; done += BUFFER_SIZE / size, from.at += BUFFER_SIZE) {
        size_t part = PL_MIN(count - done, BUFFER_SIZE / size);
        if (!pl_usdc_read(from, may_use_pages, buffer, part * size)) {
            return false;
        }
        pl_usd_convert(own->scalar, buffer, own->element,
                       own->out + done * pl_usd_element_size(own->element), part);
    }
    return true;
}

PL_SPECIALIZED bool look_up(const job *own, size_t size) {
    for (size_t i = 0; i < own->data.count; i++) {
        uint32_t index = pl_load_u32((const char *)own->integers + 4 * i);
        if (index >= own->table_count) {
            return false;
        }
        memcpy(own->out + i * size, own->table + index * size, size);
    }
    return true;
}

static bool read_compressed(const job *own, bool may_use_pages) {
    if (!pl_usdc_unpack_integers(&own->data, may_use_pages, own->integers)) {
        return false;
    }
    if (own->table) {
        return pl_usd_element_size(own->element) == 4 ? look_up(own, 4) : look_up(own, 8);
    }
    if (own->integers != own->out) {
        pl_usd_convert(own->scalar, own->integers, own->element, own->out, own->data.count);
    }
    return true;
}

/* The compressed come first, since they take longest. */
static bool run_array_job(void *context, size_t task, uint32_t worker) {
    (void)worker;
    reading *work = context;
    if (task >= work->compressed.count) {
        return read_plain(&work->plain.items[task - work->compressed.count], work->is_alone);
    }
    job *own = &work->compressed.items[task];
    own->is_damaged = !read_compressed(own, work->is_alone);
    return !pl_failed(work->load);
}

/* ---- Planning ------------------------------------------------------------------------------ */

static bool plan_plain(reading *work, pl_usd_array *array, job next, uint64_t count) {
    size_t size = pl_usd_scalar_size(next.scalar);
    if (!pl_usdc_has_room(&next.data.start, count, array->width * size) ||
        !pl_usd_allocate_array(array, count)) {
        return false;
    }
    next.out = array->block;
    for (size_t left = (size_t)count * array->width; left > 0; left -= next.data.count) {
        next.data.count = PL_MIN(left, BYTES_PER_JOB / size);
        if (!PL_APPEND(work->load, &work->plain, next)) {
            return false;
        }
        next.data.start.at += next.data.count * size;
        next.out += next.data.count * pl_usd_element_size(next.element);
    }
    return true;
}

/* Floats are compressed if all are whole, or if they are few enough for a table. */
static bool take_float_coding(pl_usdc_cursor *cursor, job *next) {
    uint64_t coding = pl_usdc_take_number(cursor, 1);
    if (coding == 't') {
        size_t size = pl_usd_scalar_size(next->scalar);
        next->table_count = (uint32_t)pl_usdc_take_number(cursor, 4);
        if (!pl_usdc_has_room(cursor, next->table_count, size)) {
            return false;
        }
        pl_usd_array table = {
            .value.layer = cursor->crate->layer, .element = next->element, .width = 1};
        job plain = {next->scalar, next->element, .data = {*cursor, .count = next->table_count}};
        if (next->table_count == 0 || !pl_usd_allocate_array(&table, next->table_count)) {
            return pl_usdc_damaged(cursor, "a compressed array has an empty table");
        }
        next->table = plain.out = table.block;
        cursor->at += (uint64_t)next->table_count * size;
        next->scalar = PL_CRATE_UINT;
        return read_plain(&plain, true);
    }
    next->scalar = PL_CRATE_INT;
    return coding == 'i' || pl_usdc_damaged(cursor, "an array is compressed in an unknown way");
}

static bool plan_compressed(reading *work, pl_usd_array *array, job next, uint64_t count) {
    pl_usdc_cursor cursor = next.data.start;
    if (array->width > 1 || next.scalar < PL_CRATE_INT) {
        return pl_usdc_damaged(&cursor, "an array is compressed, but its type can't be");
    }
    if ((!pl_usd_is_whole(next.scalar) && !take_float_coding(&cursor, &next)) ||
        !pl_usdc_find_integers(&cursor, count, pl_usd_scalar_size(next.scalar), &next.data) ||
        !pl_usd_allocate_array(array, count)) {
        return false;
    }
    bool fits = next.table ? pl_usd_element_size(next.element) == 4
                           : next.scalar == pl_usd_scalar_of(next.element);
    next.out = array->block;
    next.integers = fits ? next.out : pl_allocate(work->load, next.data.count, next.data.size);
    return next.integers && PL_APPEND(work->load, &work->compressed, next);
}

static bool plan_array(reading *work, pl_usd_array *array, pl_usd_shape shape) {
    job next = {shape.scalar, array->element, .data.start = pl_usdc_cursor_at(array->value)};
    uint64_t count = pl_usdc_take_array_count(&next.data.start);
    bool is_planned =
        array->value.bits & PL_CRATE_IS_COMPRESSED && count >= PL_CRATE_LEAST_COMPRESSED
            ? plan_compressed(work, array, next, count)
            : plan_plain(work, array, next, count);
    work->size += (uint64_t)array->count * array->width * pl_usd_element_size(array->element);
    return is_planned;
}

bool pl_usdc_read_arrays(pl_load *load, pl_usd_array *arrays, size_t count) {
    reading work = {.load = load};
    for (size_t i = 0; i < count; i++) {
        pl_usd_shape shape = pl_usd_shape_to_read(&arrays[i], true);
        if (shape.width > 0 && !plan_array(&work, &arrays[i], shape)) {
            return false;
        }
    }
    work.is_alone = work.size < LEAST_SHARED;
    uint32_t workers = work.is_alone ? 1 : pl_worker_count(load, work.size, BYTES_PER_WORKER);
    if (!pl_run_tasks(load, workers, work.compressed.count + work.plain.count, run_array_job, &work)) {
        return false;
    }
    for (size_t i = 0; i < work.compressed.count; i++) {
        const job *own = &work.compressed.items[i];
        if (own->is_damaged) {
            return pl_usdc_damaged(&own->data.start, "a compressed array can't be decoded");
        }
        pl_release(load, own->data.block);
        pl_release(load, own->table);
        pl_release(load, own->integers != own->out ? own->integers : NULL);
    }
    pl_release(load, work.compressed.items);
    pl_release(load, work.plain.items);
    return true;
}
