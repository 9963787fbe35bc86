/* A material's constant buffer, as the tables of scene/ and gpu/ lay it out. */
#ifndef PLINTH_D3D11_CONSTANTS_H
#define PLINTH_D3D11_CONSTANTS_H

#include "model.h"

/* `record` is the material's own, or a pose's copy. */
void pl_d3d11_fill_constants(const pl_d3d11_material *material, const plinth_material *record,
                             plinth_d3d11_material_constants *constants);

#endif
