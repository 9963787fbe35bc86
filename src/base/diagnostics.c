#include "base/diagnostics.h"

#include "base/array.h"
#include "base/table.h"

#include <stdarg.h>
#include <stdio.h>

#define MESSAGE_SIZE 512
/* Past this many different warnings of one code, the rest are counted together. */
#define MOST_WARNINGS_PER_CODE 100

typedef struct pl_warnings {
    PL_ARRAY(plinth_warning *) list;
    pl_table by_message; /* scoped by the code's index in `counts` */
    pl_table by_code;
    PL_ARRAY(uint32_t) counts;
} pl_warnings;

PL_PRINTF(2, 0)
static void format_message(char out[MESSAGE_SIZE], const char *format, va_list values) {
    char raw[MESSAGE_SIZE];
    vsnprintf(raw, sizeof raw, format, values);
    pl_printable(out, MESSAGE_SIZE, pl_span_of(raw));
}

bool pl_fail(pl_load *load, plinth_status status, pl_place place, const char *format, ...) {
    if (atomic_exchange(&load->failed, true)) {
        return false;
    }
    plinth_error *error = &load->error;
    *error = (plinth_error){.status = status, .line = place.line, .offset = place.offset};
    pl_printable(error->file, sizeof error->file, pl_span_of(place.file));

    va_list values;
    va_start(values, format);
    format_message(error->cause, format, values);
    va_end(values);

    char where[32] = "";
    if (place.line > 0 || place.offset > 0) {
        snprintf(where, sizeof where, place.line > 0 ? ":%llu" : ": byte %llu",
                 (unsigned long long)(place.line > 0 ? place.line : place.offset));
    }
    snprintf(error->message, sizeof error->message, "%s%s: %s", error->file, where, error->cause);
    return false;
}

static uint32_t index_of_code(pl_load *load, pl_warnings *warnings, const char *code) {
    uint32_t *index = pl_table_place(load, &warnings->by_code, 0, pl_span_of(code));
    if (index && *index == PL_NONE && PL_APPEND(load, &warnings->counts, 0)) {
        *index = (uint32_t)warnings->counts.count - 1;
    }
    return index ? *index : PL_NONE;
}

static bool append_warning(pl_load *load, const char *code, pl_place place, const char *message) {
    char file[MESSAGE_SIZE];
    pl_printable(file, sizeof file, pl_span_of(place.file));
    plinth_warning *warning = pl_record(load, 1, sizeof *warning);
    if (!warning) {
        return false;
    }
    warning->code = code;
    warning->message = pl_scene_string(load, pl_span_of(message));
    warning->file = pl_scene_string(load, pl_span_of(file));
    warning->line = place.line;
    warning->offset = place.offset;
    return warning->message && warning->file && PL_APPEND(load, &load->warnings->list, warning);
}

static bool count_warning(pl_load *load, const char *code, pl_place place, uint64_t count,
                          const char *message) {
    if (!load->warnings) {
        load->warnings = pl_scratch_record(load, 1, sizeof *load->warnings);
    }
    pl_warnings *warnings = load->warnings;
    uint32_t scope = warnings ? index_of_code(load, warnings, code) : PL_NONE;
    if (scope == PL_NONE) {
        return false;
    }
    if (warnings->counts.items[scope] >= MOST_WARNINGS_PER_CODE &&
        pl_table_find(&warnings->by_message, scope, pl_span_of(message)) == PL_NONE) {
        message = "more warnings of this kind are counted here but not listed";
    }
    uint32_t *index = pl_table_place(load, &warnings->by_message, scope, pl_span_of(message));
    if (!index) {
        return false;
    }
    if (*index == PL_NONE) {
        if (!append_warning(load, code, place, message)) {
            return false;
        }
        *index = (uint32_t)warnings->list.count - 1;
        warnings->counts.items[scope]++;
    }
    warnings->list.items[*index]->count += count;
    return true;
}

bool pl_warn(pl_load *load, const char *code, pl_place place, const char *format, ...) {
    char message[MESSAGE_SIZE];
    va_list values;
    va_start(values, format);
    format_message(message, format, values);
    va_end(values);
    return count_warning(load, code, place, 1, message);
}

bool pl_warn_times(pl_load *load, const char *code, pl_place place, uint64_t count,
                   const char *format, ...) {
    char message[MESSAGE_SIZE];
    va_list values;
    va_start(values, format);
    format_message(message, format, values);
    va_end(values);
    return count_warning(load, code, place, count, message);
}

bool pl_publish_warnings(pl_load *load, plinth_scene *scene) {
    scene->warning_count = load->warnings ? load->warnings->list.count : 0;
    const plinth_warning **list = pl_record(load, scene->warning_count, sizeof(void *));
    for (size_t i = 0; list && i < scene->warning_count; i++) {
        list[i] = load->warnings->list.items[i];
    }
    scene->warnings = list;
    return list != NULL;
}
