/* The neutral value of each location. */
#include "constants.h"

static const float constants[][4] = {
    [PLINTH_GL_POSITION] = {0, 0, 0, 1},     [PLINTH_GL_NORMAL] = {0, 0, 1, 0},
    [PLINTH_GL_UV] = {0, 0, 0, 1},           [PLINTH_GL_COLOR] = {1, 1, 1, 1},
    [PLINTH_GL_TANGENT] = {1, 0, 0, 1},      [PLINTH_GL_UV1] = {0, 0, 0, 1},
    [PLINTH_GL_WEIGHTS] = {1, 0, 0, 0},      [PLINTH_GL_INSTANCE] = {1, 0, 0, 0},
    [PLINTH_GL_INSTANCE + 1] = {0, 1, 0, 0}, [PLINTH_GL_INSTANCE + 2] = {0, 0, 1, 0},
    [PLINTH_GL_INSTANCE + 3] = {0, 0, 0, 1}, [PLINTH_GL_UV2] = {0, 0, 0, 1},
    [PLINTH_GL_UV3] = {0, 0, 0, 1},
};

void pl_gl_set_constants(const pl_gl *gl, uint32_t with_arrays) {
    for (GLuint location = 0; location < PL_COUNT_OF(constants); location++) {
        if (with_arrays >> location & 1) {
            continue;
        }
        if (location == PLINTH_GL_JOINTS) {
            gl->VertexAttribI4ui(location, 0, 0, 0, 0);
        } else {
            gl->VertexAttrib4fv(location, constants[location]);
        }
    }
}
