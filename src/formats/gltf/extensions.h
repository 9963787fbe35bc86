/* Which extensions plinth reads, and how to find the textures in those that it doesn't. */
#ifndef PL_FORMATS_GLTF_EXTENSIONS_H
#define PL_FORMATS_GLTF_EXTENSIONS_H

#include "text/json/json.h"

/* Whether the scene's fields cover the extension that this string names. */
bool pl_gltf_reads_extension(pl_json name);

/* MSFT_lod is not among those, as lods.c covers only some of its uses. */
static inline bool pl_gltf_names_lods(pl_json name) {
    return pl_json_is(name, "MSFT_lod");
}

/* The first `extensions` object from `at` on, in a walk of `within` that passes over `extras`.
 * Those are the author's own, whatever their members are called. */
pl_json pl_gltf_find_extensions(pl_json within, pl_json at);

/* An extension that offers a texture's image in another encoding. */
typedef struct pl_gltf_encoding {
    const char *extension, *media_type;
    const char *signature; /* what such a file has at signature_offset */
    size_t signature_offset;
} pl_gltf_encoding;

/* The list ends with a NULL extension. */
extern const pl_gltf_encoding pl_gltf_encodings[];

/* Whether a value is a reference to a texture. By glTF's convention that is an object with an
 * "index", under a key that ends in "Texture". */
bool pl_gltf_is_texture_reference(pl_json value);

#endif
