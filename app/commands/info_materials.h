/* What `plinth info` says of a material, by the rows of the material table. */
#ifndef APP_COMMANDS_INFO_MATERIALS_H
#define APP_COMMANDS_INFO_MATERIALS_H

#include "text/json/writer.h"

#include <plinth/plinth.h>

/* Every value, flag and map, as members of the open object. */
void write_material_json(pl_json_writer *json, const plinth_material *material);

/* The colour and whatever else is out of the ordinary, and then a line for each map. */
void print_material_text(const plinth_material *material);

#endif
