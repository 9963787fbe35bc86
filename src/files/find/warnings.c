/* Tells the user what became of a search, and which option would change it. */
#include "files/find/find.h"

#include "files/find/names.h"

#define OUT_OF_REACH "is outside the folders that the model may name"
#define HOW_TO_REACH "set the root option (--root) to a folder that holds both"

const char *pl_explain_miss(const pl_finder *finder, const pl_found *found) {
    const plinth_options *options = &finder->folders.load->options;
    if (finder->folders.load->archive && !found->is_ambiguous) {
        return "is not in the archive, and a model in one can name nothing outside it";
    }
    if (!finder->reach.folder && !options->path && !options->name) {
        return "is not sought, as the model is in memory; set the path option to say where it lies";
    }
    if (!finder->reach.folder) {
        return "is not sought, as the model lies in no folder; set the root option (--root) to the "
               "folder that holds its files";
    }
    if (found->leads_outside) {
        return OUT_OF_REACH "; copy it beside the model, or " HOW_TO_REACH;
    }
    /* This is said whether or not a file lies out of reach, so that a model can't probe for one. */
    return found->is_ambiguous ? "is in several subfolders; put the right one in the model's folder"
                               : "was not found; put it in the model's folder, or " HOW_TO_REACH;
}

bool pl_warn_of_find(const pl_finder *finder, pl_wanted wanted, const pl_found *found,
                     const char *missing_code, pl_place place) {
    static const char *const guess_codes[] = {[PL_GUESS_EXTENSION] = "other-extension",
                                              [PL_GUESS_ENCODING] = "other-encoding",
                                              [PL_GUESS_FOLDER] = "other-folder"};
    pl_load *load = finder->folders.load;
    pl_span name = pl_unquote(wanted.name);
    /* No option widens an archive's reach, and a stand-in there is all that was ever shipped. */
    bool leads_outside = found->leads_outside && !load->archive;
    if (!found->file) {
        return found->is_tile_pattern ||
               pl_warn(load, leads_outside ? "outside-reach" : missing_code, place, "'%.*s' %s",
                       PL_SPAN_ARGS(name), pl_explain_miss(finder, found));
    }
    if (leads_outside) {
        return pl_warn(load, "outside-reach", place,
                       "'%.*s' " OUT_OF_REACH ", so '%.160s' stands in for it; " HOW_TO_REACH,
                       PL_SPAN_ARGS(name), found->path);
    }
    return found->guess == PL_GUESS_NONE ||
           pl_warn(load, guess_codes[found->guess], place,
                   "'%.*s' was not found, so '%.160s' is used", PL_SPAN_ARGS(name), found->path);
}
