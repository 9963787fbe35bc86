/* Credits, `extras` and unread extensions, for `plinth info --json`. */
#ifndef APP_COMMANDS_INFO_METADATA_H
#define APP_COMMANDS_INFO_METADATA_H

#include "text/json/writer.h"

#include <plinth/plinth.h>

/* Each is a member of the open object, unless it is NULL. */
void write_metadata_json(pl_json_writer *json, const char *extras, const char *extensions);

/* What the file says about itself. */
void write_asset_json(pl_json_writer *json, const plinth_scene *scene);

#endif
