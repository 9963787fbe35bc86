/* What a draw's material asks of the shaders: which program, and the values of its uniforms. */
#ifndef APP_RENDERER_MATERIAL_H
#define APP_RENDERER_MATERIAL_H

#include "renderer/programs.h"

#include <plinth/gl.h>

/* `picture` has the shading, and the features that all draws share. */
program_key choose_program(const plinth_gl_model *model, const plinth_draw *draw,
                           const plinth_material *material, program_key picture);

/* How many texture units the scene's materials need. */
uint32_t count_units(const plinth_scene *scene);

/* Binds its textures, and sets its uniforms in `program`, which must be current. */
void use_material(const shader_program *program, const plinth_gl_model *model,
                  const plinth_material *material);

#endif
