/* No system at all, as in WebAssembly: one thread, malloc, and files through callbacks alone. */
#include "base/system/system.h"

#ifdef PL_SYSTEM_NONE

uint32_t pl_processors_present(void) {
    return 1;
}

bool pl_thread_start(pl_thread *thread, size_t stack_size) {
    (void)thread, (void)stack_size;
    return false;
}

void pl_thread_join(pl_thread *thread) {
    (void)thread;
}

void pl_event_begin(pl_event *event) {
    (void)event;
}

void pl_event_end(pl_event *event) {
    (void)event;
}

void pl_event_raise(pl_event *event) {
    (void)event;
}

void pl_event_wait(pl_event *event, uint32_t seen) {
    (void)event, (void)seen;
}

void pl_yield(void) {
}

void pl_nap(uint32_t microseconds) {
    (void)microseconds;
}

void *pl_pages_map(size_t size, size_t huge_size) {
    (void)size, (void)huge_size;
    return NULL;
}

void pl_pages_populate(void *start) {
    (void)start;
}

bool pl_pages_come_slowly(void *start) {
    (void)start;
    return false;
}

void pl_pages_stop_growing(void *start, size_t size) {
    (void)start, (void)size;
}

void pl_pages_discard(void *start, size_t size) {
    (void)start, (void)size;
}

void pl_pages_shrink(void *start, size_t size, size_t kept) {
    (void)start, (void)size, (void)kept;
}

void pl_pages_unmap(void *start, size_t size) {
    (void)start, (void)size;
}

const char *pl_system_open(const char *path, intptr_t *descriptor, uint64_t *size) {
    (void)path;
    *descriptor = PL_NO_DESCRIPTOR;
    *size = 0;
    return "there is no file system here; give options.open, options.read and options.close";
}

bool pl_system_read(intptr_t descriptor, uint64_t offset, void *buffer, size_t size) {
    (void)descriptor, (void)offset, (void)buffer, (void)size;
    return false;
}

void pl_system_close(intptr_t descriptor) {
    (void)descriptor;
}

uint64_t pl_system_stamp(intptr_t descriptor) {
    (void)descriptor;
    return 0;
}

bool pl_system_resolve(const char *path, char *resolved) {
    (void)path;
    resolved[0] = '\0';
    return false;
}

pl_file_kind pl_system_kind(const char *path) {
    (void)path;
    return PL_FILE_MISSING;
}

bool pl_system_list(const char *folder, pl_entry_fn *visit, void *context) {
    (void)folder, (void)visit, (void)context;
    return false;
}

#endif
