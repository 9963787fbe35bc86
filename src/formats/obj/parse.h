/* The two parsers of OBJ text. Each takes from the start of the chunk's `rest`, and both give the
 * same statements for the same lines. False means that memory ran out. */
#ifndef PL_FORMATS_OBJ_PARSE_H
#define PL_FORMATS_OBJ_PARSE_H

#include "formats/obj/chunk.h"

/* The fast one: takes a batch of ordinary v, vt, vn or f lines. Where it meets any others, it moves
 * `unusual_end` past the text that it wants the other parser to take next. */
bool pl_obj_parse_rows(pl_obj_chunk *chunk, const char **unusual_end);

/* The complete one: takes one statement of any kind. */
bool pl_obj_parse_statement(pl_obj_chunk *chunk);

#endif
