/* Picks the model among the members of an archive. docs/archives.md gives the rules. */
#ifndef PL_FORMATS_MEMBERS_H
#define PL_FORMATS_MEMBERS_H

#include "files/archive/archive.h"

/* `folder` is the zip that was mounted last. Also sets the scene's `member` and `members`. NULL if
 * the load failed. */
pl_member *pl_pick_member(pl_load *load, const pl_member *folder, plinth_scene *scene);

/* Once the load has failed: adds the models that might have loaded instead to its message. */
void pl_suggest_other_members(pl_load *load, const plinth_scene *scene);

#endif
