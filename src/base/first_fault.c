/* Keeps the message of the earliest task that has a fault. */
#include "base/first_fault.h"

#include "base/diagnostics.h"

#include <stdarg.h>
#include <stdio.h>

bool pl_note_fault(pl_first_fault *first, size_t task, const char *format, ...) {
    pl_lock_take(&first->lock);
    if (!pl_follows_fault(first, task + 1)) {
        va_list values;
        va_start(values, format);
        vsnprintf(first->cause, sizeof first->cause, format, values);
        va_end(values);
        atomic_store(&first->task, task + 1);
    }
    pl_lock_give(&first->lock);
    return false;
}

bool pl_report_fault(pl_load *load, pl_first_fault *first) {
    return atomic_load(&first->task) == 0 ||
           pl_fail(load, PLINTH_ERROR_DATA, pl_whole_model(load), "%s", first->cause);
}
