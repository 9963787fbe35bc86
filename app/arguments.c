#include "arguments.h"

#include "support/report.h"

#include <getopt.h>
#include <string.h>

/* What getopt_long returns, besides an option's letter and 1 for an operand. */
enum {
    CODE_MISSING_VALUE = ':',
    CODE_REJECTED = '?',
    CODE_FIRST_ROW = 256 /* plus the row, for an option with no letter */
};

typedef struct getopt_tables {
    struct option long_options[MAX_OPTIONS + 1];
    char letters[2 * MAX_OPTIONS + 3];
} getopt_tables;

typedef struct parser {
    const command *const *commands;
    invocation *result;
    bool given[MAX_OPTIONS];
} parser;

static int code_of(size_t row) {
    return option_specs[row].letter ? option_specs[row].letter : CODE_FIRST_ROW + (int)row;
}

static const option_spec *spec_of(int code) {
    for (size_t row = 0; row < option_count; row++) {
        if (code_of(row) == code) {
            return &option_specs[row];
        }
    }
    return NULL;
}

static getopt_tables make_getopt_tables(void) {
    /* "-" returns operands in place, whatever POSIXLY_CORRECT says; ":" leaves errors to us. */
    getopt_tables tables = {.letters = "-:"};
    char *letter = tables.letters + strlen(tables.letters);
    for (size_t row = 0; row < option_count; row++) {
        const option_spec *spec = &option_specs[row];
        tables.long_options[row] = (struct option){
            .name = spec->name,
            .has_arg = spec->value_name ? required_argument : no_argument,
            .val = code_of(row),
        };
        if (spec->letter) {
            *letter++ = spec->letter;
        }
        if (spec->letter && spec->value_name) {
            *letter++ = ':';
        }
    }
    return tables;
}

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

static bool take_option(parser *state, const option_spec *spec, const char *value) {
    state->given[spec - option_specs] = true;
    if (!apply_option(spec, &state->result->chosen, value)) {
        report_usage_error(command_name(state), "--%s takes %s, not '%s'", spec->name,
                           expected_value(spec), value);
        return false;
    }
    return true;
}

/* Tells an ambiguous abbreviation from an unknown name, which getopt_long rejects alike. */
static bool abbreviates_an_option(const char *word) {
    const char *name = word + strspn(word, "-");
    for (size_t row = 0; row < option_count; row++) {
        if (strncmp(name, option_specs[row].name, strcspn(name, "=")) == 0) {
            return true;
        }
    }
    return false;
}

/* `rejected_code` is that of the option at fault, or 0 for a long one that matches no row. */
static void report_bad_option(const parser *state, int rejected_code, const char *word) {
    const char *name = command_name(state);
    const option_spec *spec = spec_of(rejected_code);
    if (spec && spec->value_name) {
        report_usage_error(name, "--%s needs a value: %s", spec->name, expected_value(spec));
    } else if (spec) {
        report_usage_error(name, "--%s takes no value", spec->name);
    } else if (rejected_code != 0) {
        report_usage_error(name, "unknown option '-%c'", rejected_code);
    } else if (abbreviates_an_option(word)) {
        report_usage_error(name, "'%s' could be several options; spell it out", word);
    } else {
        report_usage_error(name, "unknown option '%s'", word);
    }
}

static bool take_words(parser *state, int argc, char **argv) {
    const getopt_tables tables = make_getopt_tables();
    int code = 0;
    while ((code = getopt_long(argc, argv, tables.letters, tables.long_options, NULL)) != -1) {
        if (code == CODE_MISSING_VALUE || code == CODE_REJECTED) {
            report_bad_option(state, optopt, argv[optind - 1]);
            return false;
        }
        const option_spec *spec = spec_of(code);
        if (!(spec ? take_option(state, spec, optarg) : take_operand(state, optarg))) {
            return false;
        }
    }
    for (int i = optind; i < argc; i++) { /* the words after "--" */
        if (!take_operand(state, argv[i])) {
            return false;
        }
    }
    return true;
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

bool parse_arguments(int argc, char **argv, const command *const *commands, invocation *result) {
    /* The files are gathered at the front of argv, over words that have been read. */
    *result = (invocation){.chosen.files = (const char **)argv + 1};
    parser state = {.commands = commands, .result = result};
    if (!take_words(&state, argc, argv)) {
        return false;
    }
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
