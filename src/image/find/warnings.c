/* Tells the user what became of a search, and which option would change it. */
#include "image/find/find.h"

#include "image/find/names.h"

#define OUT_OF_REACH "'%.*s' is outside the folders that the model may name"
#define HOW_TO_REACH "set the root option (--root) to a folder that holds both"

bool pl_warn_of_find(pl_load *load, pl_wanted wanted, const pl_found *found,
                     const char *missing_code, pl_place place) {
    pl_span name = pl_unquote(wanted.name);
    if (!load->options.path) {
        return pl_warn(load, missing_code, place,
                       "'%.*s' is not sought, as the model is in memory; set the path option to "
                       "say where it lies",
                       PL_SPAN_ARGS(name));
    }
    if (found->leads_outside && found->file) {
        return pl_warn(load, "outside-reach", place,
                       OUT_OF_REACH ", so '%.*s' stands in for it; " HOW_TO_REACH,
                       PL_SPAN_ARGS(name), PL_SPAN_ARGS(pl_span_of(found->path)));
    }
    if (found->leads_outside) {
        return pl_warn(load, "outside-reach", place,
                       OUT_OF_REACH "; copy it beside the model, or " HOW_TO_REACH,
                       PL_SPAN_ARGS(name));
    }
    if (!found->file) {
        return pl_warn(load, missing_code, place,
                       "no file '%.*s' was found; put it in the model's folder",
                       PL_SPAN_ARGS(name));
    }
    return !found->has_other_extension ||
           pl_warn(load, "other-extension", place, "'%.*s' was not found, so '%.*s' is used",
                   PL_SPAN_ARGS(name), PL_SPAN_ARGS(pl_span_of(found->path)));
}
