/* Puts together a record's `extras`, for a format that doesn't have them as JSON. */
#ifndef PL_SCENE_EXTRAS_H
#define PL_SCENE_EXTRAS_H

#include "base/array.h"
#include "base/span.h"
#include "text/json/writer.h"

typedef struct pl_extras {
    pl_load *load;
    PL_ARRAY(char) text;
    pl_json_writer json; /* within the object, ready for its members */
} pl_extras;

void pl_begin_extras(pl_extras *extras, pl_load *load);

/* Gives the scene the text, or NULL if it has no members. False if the load failed. */
bool pl_end_extras(pl_extras *extras, const char **text);

/* A file's title, subject, author, keywords, revision and comment, as the asset's extras. */
#define PL_CREDIT_COUNT 6
bool pl_set_credits(pl_load *load, plinth_asset *asset, const pl_span credits[PL_CREDIT_COUNT]);

#endif
