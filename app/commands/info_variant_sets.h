/* The variants that a USD stage offers to --variant, which its asset's extras list. */
#ifndef APP_COMMANDS_INFO_VARIANT_SETS_H
#define APP_COMMANDS_INFO_VARIANT_SETS_H

#include <plinth/plinth.h>

/* Prints nothing if there are none. */
void print_variant_sets(const plinth_asset *asset);

#endif
