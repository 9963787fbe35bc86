/* Gives each task a run of records, which it reads a chunk at a time. */
#include "formats/records.h"

#include "base/jobs.h"
#include "base/memory.h"

#define CHUNK_SIZE ((size_t)128 << 10)
/* Long tasks keep threads out of each other's pages of output. */
#define CHUNKS_PER_TASK 32

typedef struct reading {
    pl_load *load;
    const pl_records *records;
    size_t per_chunk, per_task;
    atomic_bool refused;
} reading;

static bool read_some(void *context, size_t task, uint32_t worker) {
    (void)worker;
    reading *job = context;
    const pl_records *records = job->records;
    size_t end = PL_MIN((task + 1) * job->per_task, records->count);
    char *bytes = pl_allocate(job->load, job->per_chunk, records->size);
    for (size_t first = task * job->per_task; bytes && first < end && !atomic_load(&job->refused);
         first += job->per_chunk) {
        pl_chunk chunk = {bytes, first, PL_MIN(job->per_chunk, end - first)};
        if (!pl_file_read(job->load, records->file,
                          records->offset + (uint64_t)first * records->size, bytes,
                          chunk.count * records->size) ||
            !records->take(records->context, chunk)) {
            atomic_store(&job->refused, true);
        }
    }
    pl_release(job->load, bytes);
    return !pl_failed(job->load);
}

bool pl_read_records(pl_load *load, const pl_records *records) {
    size_t per_chunk = PL_MAX(PL_MIN(CHUNK_SIZE / records->size, records->count), 1);
    reading job = {load, records, per_chunk, per_chunk * CHUNKS_PER_TASK, false};
    size_t tasks = (records->count + job.per_task - 1) / job.per_task;
    return pl_run_tasks(load, pl_worker_count(load, tasks, 1), tasks, read_some, &job) &&
           !atomic_load(&job.refused);
}
