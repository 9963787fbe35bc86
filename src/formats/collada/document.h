/* A Collada file while it is read: its tree, and how elements refer to each other and hold numbers.
 *
 * A function here that returns NULL has found nothing, or else has failed the load. Its caller may
 * go on either way, since each stage ends by asking whether the load has failed. Functions take
 * NULL for an element, as those of xml.h do. */
#ifndef PL_FORMATS_COLLADA_DOCUMENT_H
#define PL_FORMATS_COLLADA_DOCUMENT_H

#include "base/math/affine.h"
#include "scene/builder.h"
#include "text/lists.h"
#include "text/xml/xml.h"

/* The few numbers in an element such as <rotate> or <color>. An animation plays into them, and then
 * reads their owner again. A word that is no number is NaN. */
typedef struct pl_dae_values {
    double *numbers;
    size_t count;
} pl_dae_values;

/* Something in the scene that an animation of `owner` changes. */
typedef struct pl_dae_subject {
    pl_xml_element *owner;
    plinth_property property; /* translation stands for the whole transform */
    plinth_node *node;
    const plinth_material *material;
    const struct pl_dae_effect *effect;    /* of the material */
    const struct pl_dae_accessor *weights; /* of the node's morph */
    uint32_t next;                         /* with the same owner and property, or PL_NONE */
} pl_dae_subject;

typedef struct pl_dae {
    pl_load *load;
    pl_builder *builder;
    pl_xml_document xml;
    pl_span tool;             /* that wrote the file */
    bool is_from_new_blender; /* 2.80 or later, whose exporter has quirks of its own */
    double metres;            /* in its unit */
    void *floats, *integers;
    pl_table names; /* to places in `named` */
    PL_ARRAY(pl_xml_element *) named;
    pl_table values_by_element;
    PL_ARRAY(pl_dae_values) values;
    bool has_channels;
    pl_table infinities;               /* see animation/curve.c */
    const pl_xml_element *named_scene; /* once its nodes' names are listed; see nodes.c */
    pl_table first_subjects;
    PL_ARRAY(pl_dae_subject) subjects;
    PL_ARRAY(struct pl_dae_node) nodes; /* one for each of the builder's; see nodes.h */
    pl_table material_numbers;
    PL_ARRAY(pl_source *) rigid_sources; /* whose equal values are still to be merged */
    pl_table joints;                     /* see skins.c */
    uint32_t *next_joints;
    uint32_t reading_count; /* of geometries */
} pl_dae;

/* Parses the text, lists the ids, and gives each element of bulk numbers a pl_list as its `user`.
 */
bool pl_dae_open(pl_dae *dae, pl_span text);

/* ---- The tree ------------------------------------------------------------------------------ */

static inline bool pl_dae_is(const pl_xml_element *element, const char *name) {
    return element && strcmp(element->name, name) == 0;
}

/* `names` are in lower case, with spaces between them. */
bool pl_dae_is_among(const pl_xml_element *element, const char *names);

/* The element after this one in the text, or NULL if that is not within `root`. */
pl_xml_element *pl_dae_next_within(const pl_xml_element *root, const pl_xml_element *element);

/* The effort of reading it, for pl_count_effort, which grows with the elements within it. */
uint64_t pl_dae_cost_of(const pl_xml_element *element);

/* Each child of each library, such as each <image> of each <library_images>. */
#define PL_DAE_EACH(item, dae, library_name, name)                                                 \
    PL_XML_EACH(library, (dae)->xml.root, library_name) PL_XML_EACH(item, library, name)

/* The first element of this name within the owner's <extra>s, whatever their profile. */
pl_xml_element *pl_dae_extra(const pl_xml_element *owner, const char *name);

/* These are trimmed, and empty if there is no such thing. A file may have one element read any
 * number of times, so long attributes and names count as effort wherever they are looked up. */
pl_span pl_dae_text(const pl_xml_element *element);
pl_span pl_dae_attribute(const pl_xml_element *element, const char *name);

/* Its name, or else its id. */
pl_span pl_dae_name(const pl_xml_element *element);

/* Whether the authoring tool's name holds these words, and what follows them if so. */
bool pl_dae_is_made_by(const pl_dae *dae, const char *words, pl_span *rest);

/* ---- References ---------------------------------------------------------------------------- */

/* The element of this kind that has an id, which may be given as a URL such as "#my%20id". Ids
 * should be unique in the file, but often are so only within their kind. */
pl_xml_element *pl_dae_find(const pl_dae *dae, const char *kind, pl_span url);

/* The same for the URL in an attribute, with a warning if it leads nowhere. */
pl_xml_element *pl_dae_follow(pl_dae *dae, const pl_xml_element *from, const char *attribute,
                              const char *kind);

/* What a name means within `scope`: a <source> or <sampler> among its children, a <newparam> of an
 * effect, a <setparam> of a material, or the <instance_material> of an instance's symbol. Within
 * the root, it is a node at the top of a <library_nodes>. */
pl_xml_element *pl_dae_find_within(const pl_dae *dae, const pl_xml_element *scope, pl_span name);

/* Gives a name a meaning within `scope`, unless it has one. False if the load failed. */
bool pl_dae_name_within(pl_dae *dae, const pl_xml_element *scope, pl_span name,
                        pl_xml_element *element);

/* ---- Numbers ------------------------------------------------------------------------------- */

/* A whole number from 0 up in an attribute. */
uint32_t pl_dae_whole(const pl_xml_element *element, const char *name, uint32_t fallback);

/* Of an element that holds bulk numbers. With NULL it is empty. */
pl_list pl_dae_list(const pl_xml_element *element);

/* They are parsed once, and have the same address ever after. */
pl_dae_values pl_dae_values_of(pl_dae *dae, const pl_xml_element *element);

/* The same, but empty unless pl_dae_values_of has been asked for them. */
pl_dae_values pl_dae_values_in_use(const pl_dae *dae, const pl_xml_element *element);

/* An element's first number, if it is finite. "true" is 1 and "false" is 0. */
double pl_dae_number(pl_dae *dae, const pl_xml_element *element, double fallback);

/* ---- The rest ------------------------------------------------------------------------------ */

/* Does nothing for a file with no animation. False if the load failed. */
bool pl_dae_add_subject(pl_dae *dae, pl_dae_subject subject);

/* The newest one's place in `subjects`, or PL_NONE. */
uint32_t pl_dae_first_subject(const pl_dae *dae, const pl_xml_element *owner,
                              plinth_property property);

/* An element's place, for a warning. Finding its line counts as effort. */
pl_place pl_dae_place(pl_dae *dae, const pl_xml_element *element);

/* A warning or an error about the data, at an element's line. */
#define PL_DAE_WARN(dae, code, element, ...)                                                       \
    pl_warn((dae)->load, code, pl_dae_place(dae, element), __VA_ARGS__)
#define PL_DAE_FAIL(dae, element, ...)                                                             \
    pl_fail((dae)->load, PLINTH_ERROR_DATA, pl_xml_place(&(dae)->xml, element), __VA_ARGS__)

#endif
