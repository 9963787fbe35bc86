/* All that the library asks of the operating system. Each file beside this one answers for one kind
 * of system and is empty on the others. Paths are UTF-8 on Windows, and bytes elsewhere. */
#ifndef PL_BASE_SYSTEM_SYSTEM_H
#define PL_BASE_SYSTEM_SYSTEM_H

#include <plinth/plinth.h>

#include <stdatomic.h>

#if defined(__wasm__)
#define PL_SYSTEM_NONE
#elif defined(_WIN32)
#define PL_SYSTEM_WINDOWS
#else
#define PL_SYSTEM_POSIX
#endif

/* ---- Threads ------------------------------------------------------------------------------- */

#define PL_MAX_THREADS 64

#ifdef PL_SYSTEM_NONE
#define PL_HAS_THREADS false
#else
#define PL_HAS_THREADS true
#endif

/* How many processors this process may run on. */
uint32_t pl_processors_present(void);

/* The processors that Linux's control groups give this process time for, rounded up; 0 if there is
 * no quota. `root` goes before /proc and /sys, and is "" but in tests. */
uint32_t pl_cpu_quota(const char *root);

/* Enough for any of the library's jobs. The usual 8 MB would eat into a limit on address space. */
#define PL_JOB_STACK_SIZE ((size_t)1 << 20)

/* It must stay where it is until it has been joined. */
typedef struct pl_thread {
    plinth_job_fn *job;
    void *context;
    uint32_t index;
    uint64_t of_system[20];
} pl_thread;

/* Runs the job on a new thread. False if the system refuses one. */
bool pl_thread_start(pl_thread *thread, size_t stack_size);
void pl_thread_join(pl_thread *thread);

/* A count that threads can sleep on. It must stay where it is until it ends. */
typedef struct pl_event {
    atomic_uint count;
    uint64_t of_system[16];
} pl_event;

void pl_event_begin(pl_event *event);
void pl_event_end(pl_event *event);

/* Adds one to the count, and wakes all who wait. */
void pl_event_raise(pl_event *event);

/* Sleeps for as long as the count is `seen`. */
void pl_event_wait(pl_event *event, uint32_t seen);

/* Let another thread run: one that is ready now, or any for at least a while. */
void pl_yield(void);
void pl_nap(uint32_t microseconds);

/* ---- Pages --------------------------------------------------------------------------------- */

/* Fresh, zeroed memory straight from the system, for large blocks. Faulting in 4 KB pages costs
 * more than parsing what goes into them, so these ask for huge pages. */
#define PL_HUGE_PAGE ((size_t)2 << 20)

#ifdef PL_SYSTEM_NONE
#define PL_HAS_PAGES false
#else
#define PL_HAS_PAGES true
#endif

#ifdef __linux__
#define PL_HAS_HUGE_PAGES true
#else
#define PL_HAS_HUGE_PAGES false
#endif

/* Sizes are multiples of PL_HUGE_PAGE. The first `huge_size` bytes get huge pages. A page costs
 * nothing until it is touched. */
void *pl_pages_map(size_t size, size_t huge_size);

/* Has the system supply the page at `start` now, where it can. */
void pl_pages_populate(void *start);

/* Touches a fresh huge page, and says whether that took longer than as many small ones would. It
 * does where a virtual machine has given its idle memory back, or the system must compact some. */
bool pl_pages_come_slowly(void *start);

/* Keeps the system from making any more huge pages in a mapping. */
void pl_pages_stop_growing(void *start, size_t size);

/* Gives back the memory of the whole pages within a range, whose contents are lost. */
void pl_pages_discard(void *start, size_t size);

/* Gives back all but the first `kept` bytes of a mapping that now has `size`. */
void pl_pages_shrink(void *start, size_t size, size_t kept);
void pl_pages_unmap(void *start, size_t size);

/* ---- Files --------------------------------------------------------------------------------- */

#define PL_NO_DESCRIPTOR ((intptr_t)-1)
#define PL_NO_SUCH_FILE "there is no such file"

/* Opens a regular file. Returns NULL, or why it could not. */
const char *pl_system_open(const char *path, intptr_t *descriptor, uint64_t *size);

/* macOS and Windows refuse a single read of 2 GiB or more. */
#define PL_LARGEST_READ ((size_t)1 << 30)

/* Reads exactly `size` bytes. Several threads may read one file at once. */
bool pl_system_read(intptr_t descriptor, uint64_t offset, void *buffer, size_t size);
void pl_system_close(intptr_t descriptor);

/* A hash of which file is open, its size and when it was last written. 0 if that is not known. */
uint64_t pl_system_stamp(intptr_t descriptor);

/* Writes the absolute path, with forward slashes and no links in it, to PL_PATH_CAPACITY bytes.
 * False if nothing is there. */
bool pl_system_resolve(const char *path, char *resolved);

typedef enum pl_file_kind {
    PL_FILE_MISSING,
    PL_FILE_REGULAR,
    PL_FILE_FOLDER,
    PL_FILE_PIPE,
    PL_FILE_DEVICE
} pl_file_kind;

/* Follows links, and opens nothing: opening a device can have effects. */
pl_file_kind pl_system_kind(const char *path);

/* What all the names of one file or folder share. */
typedef struct pl_file_identity {
    uint64_t device, number;
} pl_file_identity;

bool pl_system_identify(const char *path, pl_file_identity *identity);

/* As strcmp, but blind to capitals on Windows. */
int pl_system_compare_paths(const char *first, const char *second);

/* A link to a folder doesn't count as one. */
typedef void pl_entry_fn(void *context, const char *name, bool is_folder);

/* Visits the names in a folder, in any order. False if they can't be known. */
bool pl_system_list(const char *folder, pl_entry_fn *visit, void *context);

/* ---- Writing ------------------------------------------------------------------------------- */

/* Those that return text return NULL, or why they failed. files/output.h puts them together. */

/* Writes where `path` leads after any symbolic links, whether or not a file is there, to
 * PL_PATH_CAPACITY bytes. */
const char *pl_system_follow_links(const char *path, char *target);

#define PL_NAME_IS_TAKEN "a file of that name is in the way"
#define PL_NAME_IS_TOO_LONG "its name is too long"

/* Creates a new file, which can be removed while it is open. On POSIX it gets the permissions of
 * the file `replaced`, if there is one. */
const char *pl_system_create(const char *path, const char *replaced, intptr_t *descriptor);

/* Opens a device or a pipe for writing. A pipe may wait for its reader. */
const char *pl_system_open_device(const char *path, intptr_t *descriptor);

const char *pl_system_write(intptr_t descriptor, const void *bytes, size_t size);

/* Closes a file that was written, which is when a network drive may report a failure. */
const char *pl_system_close_written(intptr_t descriptor);

/* Moves a file over `to` in one step. */
const char *pl_system_rename(const char *from, const char *to);

/* A signal handler may call this. */
void pl_system_remove(const char *path);

/* Makes a folder and those above it, where they are missing. */
const char *pl_system_make_folders(const char *path);

uint32_t pl_process_id(void);

#endif
