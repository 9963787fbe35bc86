/* Writes the files that an output was made from, as rules that make and Ninja both read. */
#include "batch/depfile.h"

#include "files/output.h"
#include "support/output.h"
#include "support/platform.h"
#include "support/report.h"

#include <stdlib.h>
#include <string.h>

#ifdef _WIN32
#define IS_WINDOWS true
#else
#define IS_WINDOWS false
#endif

/* Windows' build tools know the colon in C:/ for what it is, and not all of them take an escape. */
static bool ends_drive(const char *name, const char *colon) {
    return IS_WINDOWS && colon == name + 1;
}

/* Make gives these a meaning, and no escape suits both it and Ninja. */
static bool is_unwritable(unsigned char letter) {
    return letter < ' ' || letter == 0x7F || strchr("*;=?|", letter);
}

/* The character that keeps a name out of a depfile, or NULL. */
static const char *find_obstacle(const char *name, bool is_output) {
    if (name[strspn(name, "./")] == '~') { /* a home folder to make, even after "./" */
        return strchr(name, '~');
    }
    for (const char *at = name; *at; at++) {
        bool is_bad_ending = at[1] == '\0' && strchr("\\: )", *at); /* "a(b)" is in an archive */
        bool is_ambiguous_escape = *at == '\\' && strchr("#:$", at[1]);
        bool makes_a_pattern = *at == '%' && is_output;
        if (is_unwritable((unsigned char)*at) || is_bad_ending || is_ambiguous_escape ||
            makes_a_pattern) {
            return at;
        }
    }
    return NULL;
}

static bool write_escaped(FILE *stream, const char *name, bool is_output) {
    const char *obstacle = find_obstacle(name, is_output);
    if (obstacle) {
        report_error(name, "a depfile can't express the '%c' in this name; rename the file",
                     *obstacle);
        return false;
    }
    for (const char *at = name; *at; at++) {
        /* Backslashes stand for themselves, except in a run that leads up to a space. */
        if (at[strspn(at, "\\")] == ' ' || *at == '#' || (*at == ':' && !ends_drive(name, at))) {
            fputc('\\', stream);
        } else if (*at == '$') {
            fputc('$', stream);
        }
        fputc(*at, stream);
    }
    return true;
}

/* Forward slashes mean the same on Windows, and can't be taken for escapes. */
static bool write_name(FILE *stream, const char *name, bool is_output) {
    char *plain = strdup(name);
    if (!plain) {
        report_error(NULL, "out of memory");
        return false;
    }
    for (char *at = plain; *at; at++) {
        if (IS_WINDOWS && *at == '\\') {
            *at = '/';
        }
    }
    bool written = write_escaped(stream, plain, is_output);
    free(plain);
    return written;
}

bool write_dependencies(FILE *stream, const char *output, char *const *inputs,
                        bool starts_with_model) {
    bool written = write_name(stream, output, true);
    fputc(':', stream);
    for (char *const *input = inputs; written && *input; input++) {
        fputs(" \\\n  ", stream);
        written = write_name(stream, *input, false);
    }
    fputc('\n', stream);
    /* With an empty rule, a deleted texture makes make build again instead of giving up. */
    for (char *const *input = inputs + starts_with_model; written && *input; input++) {
        written = write_name(stream, *input, false);
        fputs(":\n", stream);
    }
    return written;
}

bool may_become_depfile(const char *path) {
    bool is_harmless = has_extension(path, ".d") || has_extension(path, ".dep") ||
                       names_stdout(path) || pl_output_is_in_place(path);
    FILE *stream = is_harmless ? NULL : platform_open_to_read(path);
    if (!stream) {
        return true;
    }
    char line[16384] = "";
    bool is_empty = !fgets(line, sizeof line, stream);
    fclose(stream);
    const char *colon = strrchr(line, ':');
    return is_empty || (colon && (strcmp(colon, ": \\\n") == 0 || strcmp(colon, ":\n") == 0));
}
