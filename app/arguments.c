/* Reads a command line by GNU's rules. MSVC's C library has no getopt_long to do that. */
#include "arguments.h"

#include "support/report.h"

#include <string.h>

typedef struct parser {
    const command *const *commands;
    invocation *result;
    char **next, **end; /* the words that are left */
    bool given[MAX_OPTIONS];
} parser;

static const char *command_name(const parser *state) {
    return state->result->command ? state->result->command->name : NULL;
}

static const char *expected_value(const option_spec *spec) {
    return spec->expected ? spec->expected : spec->value_name;
}

static bool take_command(parser *state, const char *word) {
    if (strcmp(word, "help") == 0) {
        state->result->chosen.help = true;
        return true;
    }
    for (const command *const *candidate = state->commands; *candidate; candidate++) {
        if (strcmp(word, (*candidate)->name) == 0) {
            state->result->command = *candidate;
            return true;
        }
    }
    if (strchr(word, '.')) {
        report_usage_error(NULL, "a command comes before the file, as in 'plinth info %s'", word);
    } else {
        report_usage_error(NULL, "unknown command '%s'", word);
    }
    return false;
}

static bool take_operand(parser *state, const char *word) {
    if (!state->result->command) {
        return take_command(state, word);
    }
    settings *chosen = &state->result->chosen;
    if (chosen->file && !state->result->command->takes_many_files) {
        report_usage_error(command_name(state), "'%s' is one file too many; use 'plinth %s %s'",
                           word, command_name(state), state->result->command->operands);
        return false;
    }
    chosen->files[chosen->file_count++] = word;
    chosen->file = chosen->files[0];
    return true;
}

/* `value` is what the option's own word holds of it, or NULL. */
static bool take_option(parser *state, const option_spec *spec, const char *value) {
    const char *name = command_name(state);
    if (spec->value_name && !value && state->next < state->end) {
        value = *state->next++;
    }
    state->given[spec - option_specs] = true;
    if (spec->value_name && !value) {
        report_usage_error(name, "--%s needs a value: %s", spec->name, expected_value(spec));
    } else if (!spec->value_name && value) {
        report_usage_error(name, "--%s takes no value", spec->name);
    } else if (!apply_option(spec, &state->result->chosen, value)) {
        report_usage_error(name, "--%s takes %s, not '%s'", spec->name, expected_value(spec),
                           value);
    } else {
        return true;
    }
    return false;
}

/* "--name" or "--name=value". The name may be cut short, where only one option starts so. */
static bool take_long_option(parser *state, const char *word) {
    const char *name = word + 2;
    size_t size = strcspn(name, "=");
    const char *value = name[size] ? name + size + 1 : NULL;
    const option_spec *found = NULL;
    size_t count = 0;
    for (const option_spec *spec = option_specs; spec < option_specs + option_count; spec++) {
        if (strncmp(name, spec->name, size) == 0) {
            if (spec->name[size] == '\0') {
                return take_option(state, spec, value);
            }
            found = spec;
            count++;
        }
    }
    if (count > 1) {
        report_usage_error(command_name(state), "'%s' could be several options; spell it out",
                           word);
    } else if (count == 0) {
        report_usage_error(command_name(state), "unknown option '%s'", word);
    }
    return count == 1 && take_option(state, found, value);
}

/* Letters may share a word, and the last may have its value there too: "-qoout.glb". */
static bool take_letters(parser *state, const char *word) {
    for (const char *letter = word + 1; *letter; letter++) {
        const option_spec *spec = option_specs;
        while (spec < option_specs + option_count && spec->letter != *letter) {
            spec++;
        }
        if (spec == option_specs + option_count) {
            report_usage_error(command_name(state), "unknown option '-%c'", *letter);
            return false;
        }
        if (spec->value_name) {
            return take_option(state, spec, letter[1] ? letter + 1 : NULL);
        }
        if (!take_option(state, spec, NULL)) {
            return false;
        }
    }
    return true;
}

static bool take_words(parser *state) {
    bool is_fine = true;
    bool are_options_over = false;
    while (is_fine && state->next < state->end) {
        const char *word = *state->next++;
        if (are_options_over || word[0] != '-' || word[1] == '\0') {
            is_fine = take_operand(state, word);
        } else if (strcmp(word, "--") == 0) {
            are_options_over = true;
        } else {
            is_fine = word[1] == '-' ? take_long_option(state, word) : take_letters(state, word);
        }
    }
    return is_fine;
}

/* Options may come before the command, so they are held against it last. */
static bool options_suit_command(const parser *state) {
    unsigned groups = state->result->command->option_groups | OPTIONS_GENERAL;
    for (size_t row = 0; row < option_count; row++) {
        if (state->given[row] && !(option_specs[row].group & groups)) {
            report_usage_error(command_name(state), "%s has no option --%s", command_name(state),
                               option_specs[row].name);
            return false;
        }
    }
    return true;
}

bool parse_arguments(int argc, char **argv, const command *const *commands, const char **clips,
                     invocation *result) {
    /* The files are gathered at the front of argv, over words that have been read. */
    *result = (invocation){.chosen.files = (const char **)argv + 1, .chosen.clips = clips};
    parser state = {.commands = commands, .result = result, .next = argv + 1, .end = argv + argc};
    if (!take_words(&state)) {
        return false;
    }
    result->chosen.load.clips = clips;
    if (result->chosen.help || result->chosen.version) {
        return true;
    }
    if (!result->command) {
        report_usage_error(NULL, "give a command and a file, as in 'plinth info model.obj'");
        return false;
    }
    if (!result->chosen.file) {
        report_usage_error(command_name(&state), "name a model: 'plinth %s %s'",
                           result->command->name, result->command->operands);
        return false;
    }
    return options_suit_command(&state);
}
