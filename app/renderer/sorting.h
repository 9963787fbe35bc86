/* Back-to-front order, for the triangles of what is blended. */
#ifndef APP_RENDERER_SORTING_H
#define APP_RENDERER_SORTING_H

#include "renderer/projection.h"

#include <plinth/gl.h>

/* Reorders a draw's triangles in the model's index buffer. A draw that is too large to sort for
 * each picture is left as it is. */
void sort_triangles(const plinth_gl_model *model, const plinth_draw *draw, const plinth_pose *pose,
                    const projection *lens);

#endif
