/* Reads {"variantSets": {"paint": ["red", "blue"]}}, and prints a line for each set. */
#include "commands/info_variant_sets.h"

#include "support/text.h"
#include "text/json/json.h"

static void print_word(pl_load *load, const char *before, pl_json word) {
    pl_span text = pl_span_of("");
    const char *copy = pl_json_string(word, NULL, &text) ? pl_scratch_string(load, text) : NULL;
    fputs(before, stdout);
    print_escaped(stdout, copy ? copy : "");
}

void print_variant_sets(const plinth_asset *asset) {
    pl_load load;
    pl_json extras = {0};
    pl_load_begin(&load, &(plinth_options){.memory_limit = PLINTH_NO_LIMIT}, "plinth");
    bool has_extras = asset->extras && pl_json_parse(&load, pl_span_of(asset->extras), 0, &extras);
    pl_json sets = has_extras ? pl_json_get(extras, "variantSets") : (pl_json){0};
    pl_json first = pl_json_type_of(sets) == PL_JSON_OBJECT ? pl_json_first(sets) : (pl_json){0};
    if (pl_json_exists(first)) {
        puts("\nvariant sets, for --variant SET=NAME");
    }
    for (pl_json set = first; pl_json_exists(set); set = pl_json_next(set)) {
        const char *before = ": ";
        print_word(&load, "  ", set);
        for (pl_json name = pl_json_first(pl_json_value_of(set)); pl_json_exists(name);
             name = pl_json_next(name)) {
            print_word(&load, before, name);
            before = ", ";
        }
        putchar('\n');
    }
    pl_load_end(&load);
}
