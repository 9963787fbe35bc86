/* The property groups of 3MF's core and its materials extension, and the materials that they make.
 */
#ifndef PL_FORMATS_3MF_PROPERTIES_H
#define PL_FORMATS_3MF_PROPERTIES_H

#include "formats/3mf/package.h"

typedef enum pl_3mf_group_kind {
    PL_3MF_NO_GROUP,
    PL_3MF_MATERIALS, /* base or composite */
    PL_3MF_COLORS,
    PL_3MF_TEXTURE_COORDINATES,
    PL_3MF_MULTIPROPERTIES
} pl_3mf_group_kind;

/* It is read when a triangle first names it, and kept as its element's `user`. */
typedef struct pl_3mf_group {
    pl_3mf_group_kind kind;
    pl_xml_element *element;
    /* Each gets its `material` when it is first looked up, unless it has one. */
    PL_ARRAY(pl_3mf_property) properties;
    PL_ARRAY(struct pl_3mf_base) bases; /* of materials */
    PL_ARRAY(uint8_t) alphas;           /* of colours */
    pl_xml_element *texture;            /* the <texture2d> of coordinates, or NULL */
} pl_3mf_group;

/* These return false or NULL if the load failed. */

/* A property that the model lacks is a warning, and leaves `property` alone. */
bool pl_3mf_look_up(pl_3mf_package *package, pl_3mf_model *model, uint32_t group_id, uint32_t index,
                    pl_3mf_property *property);

/* For layers.c: a group with this id, which has no kind if it is none that may be a layer. */
pl_3mf_group *pl_3mf_layer_group(pl_3mf_package *package, pl_3mf_model *model, uint32_t id);

/* Adds a linear colour, of which only the first three count, to the package's list. */
bool pl_3mf_add_color(pl_3mf_package *package, const float color[4], uint32_t *index);

/* The linear colour and alpha of a property in a group of materials or colours. */
void pl_3mf_color_of(const pl_3mf_package *package, const pl_3mf_group *group, uint32_t index,
                     float color[4]);

/* Reads "#RRGGBB" or "#RRGGBBAA" as 0xRRGGBBAA. */
bool pl_3mf_parse_color(pl_span text, uint32_t *color);
void pl_3mf_linear_color(uint32_t color, float linear[4]);

/* ---- materials.c */

typedef struct pl_3mf_base {
    const char *name;
    float color[4];                /* linear */
    const pl_xml_element *display; /* its <pbmetallic> or <pbspecular>, or NULL */
} pl_3mf_base;

const plinth_material *pl_3mf_base_material(pl_3mf_package *package, const pl_3mf_base *base);

/* For vertex colours. */
const plinth_material *pl_3mf_white_material(pl_3mf_package *package);

/* The default one if the package has no filament for this extruder. */
const plinth_material *pl_3mf_filament_material(pl_3mf_package *package, uint32_t extruder);

/* Sampled as `texture` says. With a NULL `image` it is the texture's own, and is made only once. */
const plinth_material *pl_3mf_textured_material(pl_3mf_package *package, pl_3mf_model *model,
                                                pl_xml_element *texture, const plinth_image *image);

/* ---- layers.c */

bool pl_3mf_read_multiproperties(pl_3mf_package *package, pl_3mf_model *model, pl_3mf_group *group);

#endif
