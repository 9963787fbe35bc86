/* A node's transform is the product of its <translate>, <rotate>, <matrix> and so on, in order. */
#ifndef PL_FORMATS_COLLADA_TRANSFORMS_H
#define PL_FORMATS_COLLADA_TRANSFORMS_H

#include "formats/collada/document.h"

typedef struct pl_dae_step {
    pl_affine (*matrix_of)(const double *numbers);
    const double *numbers;
} pl_dae_step;

/* False if the element is no transform, or is a bad one, which is warned of. */
bool pl_dae_read_step(pl_dae *dae, const pl_xml_element *element, pl_dae_step *step);

/* Blender's "decomposed" transforms list the scale first and the translation last, and mean the
 * opposite. This swaps them if the steps are just those five. */
void pl_dae_mend_blenders_order(pl_dae_step *steps, size_t count);

/* Of the steps' numbers as they are now. */
pl_affine pl_dae_multiply_steps(const pl_dae_step *steps, size_t count);

#endif
