/* Makes one call to Direct3D or one allocation fail, and counts what is left behind. */
#ifndef TESTS_D3D11_WATCH_H
#define TESTS_D3D11_WATCH_H

#include "stage.h"

#include <string.h>

extern int calls_left, allocations_left; /* before the one that fails; -1: none does */
extern HRESULT refusal;                  /* what that call returns */
extern const char *refused_call;
extern size_t bytes_held;

/* From now on, of the stage's device and context. */
void watch_direct3d(void);

void *allocate(void *user, size_t size);
void release(void *user, void *memory, size_t size);

/* Of those that were made since the last count. */
int count_leaked_objects(void);
ULONG count_device_references(void);

/* For a call that takes `&error`. */
#define CHECK_REFUSED(call, words)                                                                 \
    CHECK(!(call) && error.status == PLINTH_ERROR_ARGUMENT && strstr(error.cause, words))

#endif
