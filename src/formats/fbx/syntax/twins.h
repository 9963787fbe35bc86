/* Arrays that a file repeats byte for byte. An artist who duplicates an object, rather than make an
 * instance of it, saves all its arrays again, and inflating is most of the work of reading one. Any
 * thread may call these. */
#ifndef PL_FORMATS_FBX_SYNTAX_TWINS_H
#define PL_FORMATS_FBX_SYNTAX_TWINS_H

#include "formats/fbx/syntax/parser.h"

/* Before any array is read. */
bool pl_fbx_begin_twins(pl_fbx_document *document, uint64_t file_size);
void pl_fbx_release_twins(pl_fbx_document *document);

/* The numbers of an equal deflated array, if they were kept, or NULL. */
const void *pl_fbx_find_twin(const pl_fbx_document *document, const pl_fbx_array *array,
                             pl_fbx_element element);

/* Notes an array that was inflated to `size` bytes of `items`, and keeps a copy of those if it is
 * the second of its kind. */
void pl_fbx_note_inflated(const pl_fbx_document *document, const pl_fbx_array *array,
                          pl_fbx_element element, const void *items, size_t size);

#endif
