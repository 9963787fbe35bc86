/* From the axes and units that a file states to plinth's. */
#ifndef PL_FORMATS_FBX_SCENE_AXES_H
#define PL_FORMATS_FBX_SCENE_AXES_H

#include "formats/fbx/scene/conversion.h"

/* Once everything is added. */
bool pl_fbx_leave_file_space(const pl_fbx *fbx);

#endif
