/* The PNG or JPEG bytes of a map. */
#ifndef APP_GLB_ENCODE_H
#define APP_GLB_ENCODE_H

#include "glb/recipe.h"

typedef struct glb_image {
    const char *name;
    const char *media_type;
    void *bytes; /* to be freed; NULL after a failure, which has been reported */
    size_t size;
} glb_image;

/* An image's own file where glTF allows that, and otherwise a new PNG. */
glb_image encode_map(const plinth_scene *scene, const recipe *wanted);

#endif
