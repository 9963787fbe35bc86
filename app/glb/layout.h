/* Which vertex layouts glTF can describe, and how. */
#ifndef APP_GLB_LAYOUT_H
#define APP_GLB_LAYOUT_H

#include <plinth/plinth.h>

/* False, after a usage error that names the attribute at fault, if a GLB can't hold the layout. */
bool glb_accepts_layout(const plinth_options *options, const char *command_name);

/* True if only KHR_mesh_quantization allows the attribute's type. */
bool needs_quantization(const plinth_attribute *attribute);

/* How many components an accessor exposes. Any more are padding to glTF. */
uint32_t gltf_component_count(const plinth_attribute *attribute);

#endif
