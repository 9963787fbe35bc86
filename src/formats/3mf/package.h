/* What the steps of the 3MF reader share.
 *
 * A package is a zip of XML files, which 3MF calls parts and this folder calls models, as a part is
 * something else to plinth. The root model's <build> places objects. An object is a mesh, or places
 * other objects, which the production extension lets lie in other models. Triangles pick their
 * colours, materials and uvs from property groups. */
#ifndef PL_FORMATS_3MF_PACKAGE_H
#define PL_FORMATS_3MF_PACKAGE_H

#include "files/file.h"
#include "scene/builder.h"
#include "text/xml/xml.h"

typedef struct pl_3mf_model {
    pl_file file;
    pl_xml_document xml;
    double metres; /* in its unit */
    PL_ARRAY(pl_xml_element *) resources;
    pl_table resources_by_id;
    struct pl_3mf_group *last_group; /* the one that was last looked up, or NULL */
    uint32_t last_group_id;
} pl_3mf_model;

/* A triangle's attributes other than its vertices. Each is PL_NONE where it is not stated. */
typedef struct pl_3mf_styling {
    uint32_t group, indices[3];
    uint32_t painted_extruder;
} pl_3mf_styling;

/* A mesh object as one extruder prints it, which becomes one plinth_mesh. */
typedef struct pl_3mf_mesh {
    pl_3mf_model *model;
    const pl_xml_element *object, *mesh;
    const pl_xml_element *settings; /* a slicer's, or NULL */
    uint32_t extruder;
    plinth_mesh *result;
    /* Its ranges of the source's positions, and of all triangles as the files list them. */
    size_t first_vertex, vertex_count, first_triangle, triangle_count;
    pl_3mf_styling *stylings; /* for each triangle, or NULL if none has any */
} pl_3mf_mesh;

/* How one corner of a triangle looks. */
typedef struct pl_3mf_property {
    const plinth_material *material;
    uint32_t color, uv; /* in the package's lists, or PL_NONE */
} pl_3mf_property;

typedef struct pl_3mf_filament {
    uint32_t color; /* as pl_3mf_parse_color gives it */
    const plinth_material *material;
} pl_3mf_filament;

typedef struct pl_3mf_package {
    pl_builder *builder;
    pl_load *load;
    PL_ARRAY(pl_3mf_model *) models; /* the root comes first */
    pl_table models_by_path;
    PL_ARRAY(pl_3mf_mesh) meshes;
    PL_ARRAY(const double *) transforms; /* of each node: three axes and a translation */
    pl_source *source;

    PL_ARRAY(float) colors, uvs;   /* of all groups; they become the source's */
    struct pl_3mf_group *no_group; /* an empty one, for the ids that name none */
    const plinth_material *plain_material, *white_material;
    size_t flattened_count; /* of the images that layers were blended into */

    pl_3mf_model *slicer_settings; /* or NULL */
    PL_ARRAY(pl_3mf_filament) filaments;
} pl_3mf_package;

/* All of these return false or NULL if the load failed. */

/* ---- models.c */

/* Finds a file of the package, such as "/3D/3dmodel.model". If there is none, it gives NULL and
 * leaves the load as it was. */
const pl_found *pl_3mf_find(pl_3mf_package *package, const char *path, bool is_image);
bool pl_3mf_open(pl_3mf_package *package, const pl_found *found, pl_file *file);

/* Parses a file, and indexes the children of its root, or of <resources>, by their ids. An
 * optional one that is faulty has no root. */
pl_3mf_model *pl_3mf_parse(pl_3mf_package *package, const pl_found *found, bool is_optional);

/* The model at a path, which is read the first time. `named_at` is for a message. */
pl_3mf_model *pl_3mf_model_at(pl_3mf_package *package, const char *path, pl_place named_at);

/* PL_NONE if the text is NULL or no index. */
uint32_t pl_3mf_index(const char *text);
uint32_t pl_3mf_index_of(pl_span word);

/* NULL if there is none with this id, which is no failure. An object's id takes this bit. */
#define PL_3MF_OBJECT 0x80000000U
pl_xml_element *pl_3mf_resource(const pl_3mf_model *model, uint32_t id);

/* ---- The steps, in their order, each in the file that its last word names */

bool pl_3mf_read_slicer(pl_3mf_package *package);
bool pl_3mf_read_nodes(pl_3mf_package *package);
bool pl_3mf_read_meshes(pl_3mf_package *package);
bool pl_3mf_read_faces(pl_3mf_package *package);
bool pl_3mf_move_to_origin(pl_3mf_package *package);

#endif
