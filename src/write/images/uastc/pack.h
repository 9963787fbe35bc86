/* Writes the bits of a UASTC block, with its hints all zero. */
#ifndef PL_WRITE_IMAGES_UASTC_PACK_H
#define PL_WRITE_IMAGES_UASTC_PACK_H

#include "write/images/uastc/fit.h"

void pl_pack_uastc(const pl_uastc_choice *choice, const pl_uastc_range *range, uint8_t *block);
void pl_pack_solid_uastc(const uint8_t color[4], uint8_t *block);

#endif
