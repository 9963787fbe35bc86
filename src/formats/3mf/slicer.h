/* What Bambu Studio, OrcaSlicer and PrusaSlicer keep beside the model, in Metadata/: names, which
 * volumes are only aids to printing, and the filament that prints each. No specification covers it.
 */
#ifndef PL_FORMATS_3MF_SLICER_H
#define PL_FORMATS_3MF_SLICER_H

#include "formats/3mf/package.h"

/* Of an object in the root model; NULL if there are none. Bambu's hold a <part> for each of the
 * object's components, and Prusa's a <volume> for each range of its triangles. */
const pl_xml_element *pl_3mf_settings_of(const pl_3mf_package *package, uint32_t object_id);

/* These take NULL for the settings. */

/* NULL if it is not stated. */
const char *pl_3mf_setting(const pl_xml_element *settings, const char *key);

/* Whether it is a modifier, a support blocker or the like, which is not printed. */
bool pl_3mf_is_aid(const pl_xml_element *settings);

/* The same for Cura, which says so in the <object> itself. */
bool pl_3mf_is_cura_aid(const pl_xml_element *object);

/* From 1, or `inherited` where none is stated that has a filament. */
uint32_t pl_3mf_extruder_of(const pl_3mf_package *package, const pl_xml_element *settings,
                            uint32_t inherited);

/* Decodes a triangle's paint_color or mmu_segmentation: the extruder that covers most of it, or 0
 * for its object's. Sets `is_split` if another covers some of it. */
uint32_t pl_3mf_painted_extruder(pl_span paint, bool *is_split);

#endif
