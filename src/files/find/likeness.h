/* What two spellings of one file's name have in common. Each function writes a key to `buffer`, in
 * lower case, and names with equal keys may be the same file. */
#ifndef PL_FILES_FIND_LIKENESS_H
#define PL_FILES_FIND_LIKENESS_H

#include "base/path.h"

pl_span pl_lower_case_key(pl_span name, char buffer[PL_PATH_CAPACITY]);

/* Without the image extensions at its end: "paint" for "Paint.tga" and for "paint.tga.png". A
 * space counts as the underscore that sites put in its place. */
pl_span pl_stem_key(pl_span name, char buffer[PL_PATH_CAPACITY]);

/* With one '?' for each run of other characters than ASCII, so that it is the same in any encoding
 * or Unicode form: "gr?n.png". It is empty if the name is all ASCII. */
pl_span pl_ascii_key(pl_span name, char buffer[PL_PATH_CAPACITY]);

/* In Shift JIS, GBK and Big5, a character's second byte may look like a letter or a backslash. This
 * makes such bytes no ASCII, and keeps letter case. It is empty if the name is UTF-8. */
pl_span pl_mask_second_bytes(pl_span name, char buffer[PL_PATH_CAPACITY]);

/* False for two names that are both ordinary text in a script such as Cyrillic or Chinese. They
 * have few ASCII parts to go by, and no encoding or form would explain their difference. */
bool pl_may_be_respelled(pl_span name, pl_span other);

#endif
