/* Writes a scene as glTF 2.0, in three steps:
 *
 *     plan.c        decides what goes in, and gives each thing its index and place;
 *                   tree.c does so for nodes, through pieces.c, and arrays.c for what moves;
 *                   maps.c does so for images, through recipe.c, bake.c, encode.c
 *                   and embedding.c
 *     document.c    writes the JSON, through nodes.c, geometry.c, materials.c, textures.c,
 *                   staging.c and motion.c
 *     container.c   frames it, and streams the buffers and images after it or beside it */
#ifndef APP_GLB_GLB_H
#define APP_GLB_GLB_H

#include "support/progress.h"

#include <plinth/plinth.h>
#include <stdio.h>

/* Reports what it leaves out, and its failures, under `model_name`. A failed write is not one of
 * those: it stays in the stream, for ferror. `limits` are the options of the scene's load. */
bool write_glb(FILE *stream, const plinth_scene *scene, const plinth_options *limits,
               const char *model_name, progress_bar *bar);

/* The same as JSON, which names `binary` by the file name in `binary_path`. A scene with no
 * buffers writes nothing there. */
bool write_gltf(FILE *stream, FILE *binary, const char *binary_path, const plinth_scene *scene,
                const plinth_options *limits, const char *model_name, progress_bar *bar);

#endif
