#include "support/report.h"

#include "base/compiler.h"
#include "support/platform.h"
#include "support/text.h"

#include <inttypes.h>
#include <stdarg.h>

enum {
    MESSAGE_SIZE = 2048
};

static PL_THREAD_LOCAL FILE *diversion;

void report_into(FILE *stream) {
    diversion = stream;
}

FILE *report_stream(void) {
    return diversion ? diversion : stderr;
}

static void print_place(const char *file, uint64_t line, uint64_t offset) {
    print_escaped(report_stream(), file && *file ? file : "plinth");
    if (line > 0) {
        fprintf(report_stream(), ":%" PRIu64, line);
    } else if (offset > 0) {
        fprintf(report_stream(), ": byte %" PRIu64, offset);
    }
}

/* Windows has no line buffering, so this does its work: on a terminal, lines come in order. */
static void end_line(void) {
    if (platform_is_terminal(stdout)) {
        fflush(stdout);
    }
    fputc('\n', report_stream());
    fflush(report_stream());
}

static void print_error(const char *cause) {
    fputs(": error: ", report_stream());
    print_escaped(report_stream(), cause);
    end_line();
}

void report_error(const char *file, const char *format, ...) {
    char cause[MESSAGE_SIZE];
    va_list values;
    va_start(values, format);
    vsnprintf(cause, sizeof cause, format, values);
    va_end(values);
    print_place(file, 0, 0);
    print_error(cause);
}

void report_load_error(const plinth_error *error) {
    print_place(error->file, error->line, error->offset);
    print_error(error->cause);
}

void report_usage_error(const char *command_name, const char *format, ...) {
    char cause[MESSAGE_SIZE];
    va_list values;
    va_start(values, format);
    vsnprintf(cause, sizeof cause, format, values);
    va_end(values);
    report_error(NULL, "%s", cause);
    if (command_name) {
        fprintf(report_stream(), "See 'plinth %s --help'.\n", command_name);
    } else {
        fputs("See 'plinth --help'.\n", report_stream());
    }
}

void report_note(const char *file, const char *message) {
    print_place(file, 0, 0);
    fprintf(report_stream(), ": note: %s", message);
    end_line();
}

void report_warning(const plinth_warning *warning) {
    print_place(warning->file, warning->line, warning->offset);
    fputs(": warning: ", report_stream());
    print_escaped(report_stream(), warning->message);
    if (warning->count > 1) {
        fprintf(report_stream(), " (%" PRIu64 " times)", warning->count);
    }
    fprintf(report_stream(), " [%s]", warning->code);
    end_line();
}

void report_new_warning(const char *file, const char *code, uint64_t count, const char *format,
                        ...) {
    char message[MESSAGE_SIZE];
    va_list values;
    va_start(values, format);
    vsnprintf(message, sizeof message, format, values);
    va_end(values);
    report_warning(
        &(plinth_warning){.code = code, .message = message, .file = file, .count = count});
}
