/* Fills in a packed block's hints, which tell transcoders how to make ETC1, EAC and BC1 of it. */
#ifndef PL_WRITE_IMAGES_UASTC_HINTS_H
#define PL_WRITE_IMAGES_UASTC_HINTS_H

#include "write/images/uastc/choice.h"

void pl_add_uastc_hints(const pl_uastc_choice *choice, uint8_t *block);
void pl_add_solid_uastc_hints(const uint8_t color[4], uint8_t *block);

#endif
