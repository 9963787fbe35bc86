/* The `extensions` and `extras` that end any of glTF's objects, and the document's declaration of
 * the extensions that it uses. */
#ifndef PL_WRITE_GLTF_METADATA_H
#define PL_WRITE_GLTF_METADATA_H

#include "write/gltf/writer.h"

/* A JSON object that is open. Its extensions come after all its other members. */
typedef struct pl_object {
    pl_writer *writer;
    bool has_extensions;             /* so that member is open too */
    const plinth_material *material; /* if it is one, whose extensions may have textures */
} pl_object;

/* Opens an item of a list, and gives it a name unless that is NULL. */
pl_object pl_begin_item(pl_writer *writer, const char *name);

/* Opens an extension's own object, which the caller closes. */
void pl_begin_extension(pl_object *object, const char *name);

/* Copies the scene's JSON text, either of which may be NULL. The second closes the object too. */
void pl_write_text(pl_object *object, const char *extensions, const char *extras);
void pl_end_with_text(pl_object *object, const char *extensions, const char *extras);

/* Whether the scene's `extras`, which may be NULL, can take a member of plinth's. `spelling` is its
 * key with quotes and a colon. */
bool pl_may_add_to_extras(const char *extras, const char *spelling);

/* Opens `extras` with the members that such text has. The caller adds its own and closes it. */
void pl_open_extras(pl_json_writer *json, const char *extras);

/* As pl_end_with_text, for metadata, which may be NULL. Its name is left to the caller. */
void pl_end_with_metadata(pl_object *object, const plinth_metadata *metadata);

static inline const char *pl_name_in(const plinth_metadata *metadata) {
    return metadata && *metadata->name ? metadata->name : NULL;
}

/* It is required if a reader that lacks it has nothing to fall back on. */
void pl_use_extension(pl_writer *writer, const char *name, bool is_required);

/* First and last of all. */
bool pl_list_kept_extensions(pl_writer *writer);
void pl_declare_extensions(pl_writer *writer);

#endif
