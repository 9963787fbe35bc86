/* From one image to one texture. */
#ifndef PLINTH_D3D11_TEXTURE_H
#define PLINTH_D3D11_TEXTURE_H

#include "upload.h"

/* Uploads a decoded image: all its layers and faces, or with 1 and 1 the first. If the device can't
 * take it, that is no failure: the texture is UNSUITABLE, and has a problem but no view. */
bool pl_d3d11_make_texture(pl_d3d11_upload *upload, const plinth_image *image, uint32_t layer_count,
                           uint32_t face_count, plinth_color_space color_space,
                           plinth_d3d11_texture *texture);

#endif
