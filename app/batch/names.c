/* Builds an output's path from -o, the model's name and the frame's number. */
#include "batch/names.h"

#include "base/path.h"
#include "base/system/system.h"
#include "sequence.h"
#include "support/output.h"

#include <stdlib.h>
#include <string.h>

static bool ends_in_separator(const char *path) {
    return *pl_path_file_name(path) == '\0';
}

/* The length of the "%d" or "%04d" that `text` starts with, or 0. */
static size_t placeholder_size(const char *text) {
    size_t digits = text[0] == '%' ? strspn(text + 1, "0123456789") : 0;
    return text[0] == '%' && digits <= 3 && text[1 + digits] == 'd' ? digits + 2 : 0;
}

/* Only a file's own name may have one, and "%%" stands for a percent sign. */
static bool has_placeholder(const char *path) {
    for (const char *at = pl_path_file_name(path); *at; at += strncmp(at, "%%", 2) == 0 ? 2 : 1) {
        if (placeholder_size(at) > 0) {
            return true;
        }
    }
    return false;
}

bool writes_into_folder(const settings *chosen) {
    const char *output = chosen->output;
    bool is_bare = !strchr(pl_path_file_name(output), '.') && !has_placeholder(output);
    return !names_stdout(output) &&
           (chosen->file_count > 1 || ends_in_separator(output) ||
            pl_system_kind(output) == PL_FILE_FOLDER || (asks_for_sequence(chosen) && is_bare));
}

static char *path_in_folder(const char *folder, const char *model, const char *ending) {
    const char *name = pl_path_file_name(model);
    pl_span plain = pl_path_without_gz(pl_span_of(name));
    size_t suffix_size = pl_path_suffix(plain).size;
    size_t stem_size =
        plain.size - (suffix_size > 0 && suffix_size + 1 < plain.size ? suffix_size + 1 : 0);
    size_t size = strlen(folder) + 1 + stem_size + strlen(ending) + 1;
    char *path = malloc(size);
    if (path) {
        snprintf(path, size, "%s%s%.*s%s", folder, ends_in_separator(folder) ? "" : "/",
                 (int)stem_size, name, ending);
    }
    return path;
}

/* Puts `inserted` before the path's extension, and `extension` in its place unless that is NULL. */
static char *change_ending(const char *path, const char *inserted, const char *extension) {
    const char *dot = strrchr(pl_path_file_name(path), '.');
    size_t stem_size = dot ? (size_t)(dot - path) : strlen(path);
    extension = extension ? extension : path + stem_size;
    size_t size = stem_size + strlen(inserted) + strlen(extension) + 1;
    char *changed = malloc(size);
    if (changed) {
        snprintf(changed, size, "%.*s%s%s", (int)stem_size, path, inserted, extension);
    }
    return changed;
}

char *path_beside(const char *path, const char *extension) {
    return change_ending(path, "", extension);
}

static char *fill_placeholders(const char *pattern, size_t frame) {
    memory_stream filled = {0};
    if (!platform_open_memory_stream(&filled)) {
        return NULL;
    }
    const char *at = pl_path_file_name(pattern);
    fwrite(pattern, 1, (size_t)(at - pattern), filled.stream);
    while (*at) {
        size_t size = placeholder_size(at);
        if (size > 0) {
            fprintf(filled.stream, "%0*zu", (int)strtol(at + 1, NULL, 10), frame);
            at += size;
        } else {
            fputc(*at, filled.stream);
            at += strncmp(at, "%%", 2) == 0 ? 2 : 1;
        }
    }
    platform_close_memory_stream(&filled);
    return filled.text;
}

char *name_output(const settings *chosen, const char *model, const char *extension, size_t frame) {
    char number[32] = "";
    if (asks_for_sequence(chosen)) {
        snprintf(number, sizeof number, "-%04zu", frame);
    }
    if (writes_into_folder(chosen)) {
        char ending[sizeof number + 16];
        snprintf(ending, sizeof ending, "%s%s", number, extension);
        return path_in_folder(chosen->output, model, ending);
    }
    return asks_for_sequence(chosen) && has_placeholder(chosen->output)
               ? fill_placeholders(chosen->output, frame)
               : change_ending(chosen->output, number, NULL);
}
