/* What a shader reads where a mesh lacks an attribute. */
#ifndef PLINTH_GL_CONSTANTS_H
#define PLINTH_GL_CONSTANTS_H

#include "functions.h"

/* Gives a constant to each location that is not among the bits of `with_arrays`. */
void pl_gl_set_constants(const pl_gl *gl, uint32_t with_arrays);

#endif
