/* The GLSL that skins and morphs, from shaders/callers/opengl.glsl. */
#include "opengl/shader_texts.h"

#include <plinth/gl.h>

const char *plinth_gl_pose_glsl(void) {
    return pose_glsl;
}
