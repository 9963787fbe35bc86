/* `plinth info --json`. Scripts depend on these keys: add to them, but never rename one. */
#include "commands/info.h"

#include "commands/info_materials.h"
#include "commands/info_metadata.h"
#include "scene/type_names.h"
#include "support/layout_text.h"
#include "text/json/writer.h"

#include <float.h>
#include <math.h>

/* A coordinate that is just the file's float prints as the file has it: 0.1, not 0.100000001... */
static void write_point(pl_json_writer *json, const char *key, const double point[3], bool moved) {
    pl_json_begin_array(json, key);
    for (size_t axis = 0; axis < 3; axis++) {
        double value = point[axis];
        if (!moved && fabs(value) <= FLT_MAX && (float)value == value) {
            pl_json_put_float(json, NULL, (float)value);
        } else {
            pl_json_put_double(json, NULL, value);
        }
    }
    pl_json_end_array(json);
}

static void write_bounds(pl_json_writer *json, const plinth_scene *scene, const extent *bounds) {
    pl_json_begin_object(json, "bounds");
    write_point(json, "min", bounds->min, has_origin(scene));
    write_point(json, "max", bounds->max, has_origin(scene));
    pl_json_end_object(json);
}

static void write_primitives(pl_json_writer *json, const primitive_counts *counts) {
    pl_json_put_integer(json, "triangles", counts->triangles);
    pl_json_put_integer(json, "lines", counts->lines);
    pl_json_put_integer(json, "points", counts->points);
}

static void write_summary(pl_json_writer *json, const plinth_scene *scene,
                          const measurements *measured) {
    pl_json_put_string(json, "format", scene->format);
    write_primitives(json, &measured->primitives);
    pl_json_put_integer(json, "vertices", measured->vertices);
    pl_json_put_integer(json, "draws", scene->draw_count);
    pl_json_put_double(json, "area", measured->area);
    if (measured->vertices > 0) {
        write_bounds(json, scene, &measured->bounds);
    } else {
        pl_json_put_null(json, "bounds");
    }
    write_point(json, "origin", scene->origin, true);
}

static void write_costs(pl_json_writer *json, const measurements *measured) {
    pl_json_begin_object(json, "gpu_bytes");
    pl_json_put_integer(json, "vertices", measured->bytes.vertices);
    pl_json_put_integer(json, "indices", measured->bytes.indices);
    pl_json_put_integer(json, "textures", measured->bytes.textures);
    pl_json_put_integer(json, "total", measured->bytes.total);
    pl_json_end_object(json);
    pl_json_put_double(json, "cache_misses_per_triangle", measured->misses_per_triangle);
    pl_json_put_integer(json, "cache_size", VERTEX_CACHE_SIZE);
}

static void write_attribute(pl_json_writer *json, const plinth_attribute *attribute) {
    pl_json_begin_object(json, NULL);
    pl_json_put_string(json, "name", plinth_semantic_name(attribute->semantic));
    pl_json_put_integer(json, "set", attribute->set);
    pl_json_put_string(json, "type", component_type_name(attribute->type));
    pl_json_put_integer(json, "count", attribute->component_count);
    pl_json_put_integer(json, "stream", attribute->stream);
    pl_json_put_integer(json, "offset", attribute->offset);
    pl_json_end_object(json);
}

static void write_buffers(pl_json_writer *json, const plinth_buffers *buffers) {
    pl_json_begin_object(json, NULL);
    pl_json_put_integer(json, "vertices", buffers->vertex_count);
    pl_json_put_integer(json, "indices", buffers->index_count);
    pl_json_put_integer(json, "index_size", buffers->index_size);
    pl_json_begin_array(json, "strides");
    for (size_t i = 0; i < buffers->stream_count; i++) {
        pl_json_put_integer(json, NULL, buffers->streams[i]->stride);
    }
    pl_json_end_array(json);
    pl_json_begin_array(json, "layout");
    for (size_t i = 0; i < buffers->attribute_count; i++) {
        write_attribute(json, buffers->attributes[i]);
    }
    pl_json_end_array(json);
    pl_json_end_object(json);
}

static void write_level(pl_json_writer *json, detail_level level) {
    pl_json_begin_object(json, NULL);
    pl_json_put_integer(json, "triangles", level.triangles);
    pl_json_put_float(json, "error", level.error);
    pl_json_end_object(json);
}

static void write_meshlets(pl_json_writer *json, const meshlet_counts *meshlets) {
    if (meshlets->count > 0) {
        pl_json_begin_object(json, "meshlets");
        pl_json_put_integer(json, "count", meshlets->count);
        pl_json_put_integer(json, "vertices", meshlets->vertices);
        pl_json_put_integer(json, "triangles", meshlets->triangles);
        pl_json_put_integer(json, "cones", meshlets->cones);
        pl_json_end_object(json);
    }
}

static void write_draw(pl_json_writer *json, const plinth_scene *scene, const plinth_draw *draw,
                       const extent *bounds) {
    primitive_counts counts = {0};
    meshlet_counts meshlets = {0};
    count_primitives(&counts, draw);
    count_meshlets(&meshlets, draw->part);
    pl_json_begin_object(json, NULL);
    pl_json_put_integer(json, "node", draw->node->index);
    pl_json_put_integer(json, "material", draw->material->index);
    pl_json_put_integer(json, "buffers", draw->buffers->index);
    write_primitives(json, &counts);
    pl_json_put_integer(json, "vertices", draw->vertex_count);
    pl_json_put_integer(json, "adjacency_indices", draw->part->adjacency_index_count);
    write_bounds(json, scene, bounds);
    pl_json_begin_array(json, "lods");
    for (size_t i = 0; i < draw->part->lod_count; i++) {
        const plinth_lod *lod = draw->part->lods[i];
        write_level(json, (detail_level){lod->index_count / 3, lod->error});
    }
    pl_json_end_array(json);
    write_meshlets(json, &meshlets);
    pl_json_end_object(json);
}

static void write_drawing(pl_json_writer *json, const plinth_scene *scene,
                          const measurements *measured) {
    pl_json_begin_array(json, "lods");
    for (size_t i = 0; i < measured->level_count; i++) {
        write_level(json, measure_level(scene, i));
    }
    pl_json_end_array(json);
    write_meshlets(json, &measured->meshlets);
    pl_json_begin_array(json, "buffers");
    for (size_t i = 0; i < scene->buffers_count; i++) {
        write_buffers(json, scene->buffers[i]);
    }
    pl_json_end_array(json);
    pl_json_begin_array(json, "draw_list");
    for (size_t i = 0; i < scene->draw_count; i++) {
        write_draw(json, scene, scene->draws[i], &measured->draw_bounds[i]);
    }
    pl_json_end_array(json);
}

static void write_node(pl_json_writer *json, const plinth_node *node) {
    pl_json_begin_object(json, NULL);
    pl_json_put_string(json, "name", node->name);
    if (node->parent) {
        pl_json_put_integer(json, "parent", node->parent->index);
    }
    if (node->hidden) {
        pl_json_put_bool(json, "hidden", true);
    }
    if (!node->visible) {
        pl_json_put_bool(json, "visible", false);
    }
    if (node->mesh) {
        pl_json_put_integer(json, "mesh", node->mesh->index);
        pl_json_put_integer(json, "instances", node->instance_count);
    }
    if (node->mesh && node->morph_weights) {
        pl_json_put_floats(json, "morph_weights", node->morph_weights, node->mesh->morph_count);
    }
    if (node->skin) {
        pl_json_put_integer(json, "skin", node->skin->index);
    }
    if (node->camera) {
        pl_json_put_integer(json, "camera", node->camera->index);
    }
    if (node->light) {
        pl_json_put_integer(json, "light", node->light->index);
    }
    write_metadata_json(json, node->extras, node->extensions);
    pl_json_end_object(json);
}

static bool has_attribute(const plinth_mesh *mesh, plinth_semantic semantic) {
    for (size_t i = 0; i < mesh->part_count; i++) {
        if (plinth_find_attribute(mesh->parts[i]->buffers, semantic, 0)) {
            return true;
        }
    }
    return false;
}

static void write_names(pl_json_writer *json, const char *key, const char *const *names,
                        size_t count) {
    pl_json_begin_array(json, key);
    for (size_t i = 0; i < count; i++) {
        pl_json_put_string(json, NULL, names[i]);
    }
    pl_json_end_array(json);
}

static void write_part(pl_json_writer *json, const plinth_scene *scene, const plinth_part *part) {
    pl_json_begin_object(json, NULL);
    pl_json_put_integer(json, "material", part->material->index);
    if (part->variant_materials) {
        pl_json_begin_array(json, "variant_materials");
        for (size_t i = 0; i < scene->variant_count; i++) {
            pl_json_put_integer(json, NULL,
                                plinth_variant_material(part, scene->variants[i])->index);
        }
        pl_json_end_array(json);
    }
    if (part->custom_attribute_count > 0) {
        pl_json_begin_array(json, "custom_attributes");
        for (size_t i = 0; i < part->custom_attribute_count; i++) {
            pl_json_put_string(json, NULL, part->custom_attributes[i]->name);
        }
        pl_json_end_array(json);
    }
    write_metadata_json(json, part->extras, part->extensions);
    pl_json_end_object(json);
}

static void write_mesh(pl_json_writer *json, const plinth_scene *scene, const plinth_mesh *mesh) {
    pl_json_begin_object(json, NULL);
    pl_json_put_string(json, "name", mesh->name);
    pl_json_begin_array(json, "attributes");
    for (plinth_semantic semantic = PLINTH_POSITION; plinth_semantic_name(semantic); semantic++) {
        if (has_attribute(mesh, semantic)) {
            pl_json_put_string(json, NULL, plinth_semantic_name(semantic));
        }
    }
    pl_json_end_array(json);
    write_names(json, "morph_targets", mesh->morph_names, mesh->morph_count);
    pl_json_begin_array(json, "parts");
    for (size_t i = 0; i < mesh->part_count; i++) {
        write_part(json, scene, mesh->parts[i]);
    }
    pl_json_end_array(json);
    write_metadata_json(json, mesh->extras, mesh->extensions);
    pl_json_end_object(json);
}

static void write_warning(pl_json_writer *json, const plinth_warning *warning) {
    pl_json_begin_object(json, NULL);
    pl_json_put_string(json, "code", warning->code);
    pl_json_put_string(json, "file", warning->file);
    pl_json_put_integer(json, "line", warning->line);
    pl_json_put_integer(json, "count", warning->count);
    pl_json_put_string(json, "message", warning->message);
    pl_json_end_object(json);
}

static void write_contents(pl_json_writer *json, const plinth_scene *scene,
                           const measurements *measured) {
    pl_json_begin_array(json, "nodes");
    for (size_t i = 0; i < scene->node_count; i++) {
        write_node(json, scene->nodes[i]);
    }
    pl_json_end_array(json);
    pl_json_begin_array(json, "meshes");
    for (size_t i = 0; i < scene->mesh_count; i++) {
        write_mesh(json, scene, scene->meshes[i]);
    }
    pl_json_end_array(json);
    pl_json_begin_array(json, "materials");
    for (size_t i = 0; i < scene->material_count; i++) {
        pl_json_begin_object(json, NULL);
        pl_json_put_string(json, "name", scene->materials[i]->name);
        write_primitives(json, &measured->by_material[i]);
        write_material_json(json, scene->materials[i]);
        pl_json_end_object(json);
    }
    pl_json_end_array(json);
}

static void write_placement(pl_json_writer *json, const plinth_scene *scene,
                            const plinth_node *node, const float position[3],
                            const float direction[3]) {
    const double *origin = scene->origin;
    const double point[] = {position[0] + origin[0], position[1] + origin[1],
                            position[2] + origin[2]};
    pl_json_put_integer(json, "node", node->index);
    write_point(json, "position", point, has_origin(scene));
    pl_json_put_floats(json, "direction", direction, 3);
}

static void write_camera(pl_json_writer *json, const plinth_scene *scene,
                         const plinth_camera *camera) {
    pl_json_begin_object(json, NULL);
    pl_json_put_string(json, "name", camera->name);
    pl_json_put_string(json, "type", pl_projection_name(camera->projection));
    write_placement(json, scene, camera->node, camera->position, camera->direction);
    pl_json_put_floats(json, "up", camera->up, 3);
    pl_json_put_float(json, "fov", camera->fov);
    pl_json_put_float(json, "height", camera->height);
    pl_json_put_float(json, "aspect", camera->aspect);
    pl_json_put_float(json, "near", camera->near_plane);
    pl_json_put_float(json, "far", camera->far_plane);
    write_metadata_json(json, camera->extras, camera->extensions);
    pl_json_end_object(json);
}

static void write_light(pl_json_writer *json, const plinth_scene *scene,
                        const plinth_light *light) {
    pl_json_begin_object(json, NULL);
    pl_json_put_string(json, "name", light->name);
    pl_json_put_string(json, "type", pl_light_type_name(light->type));
    write_placement(json, scene, light->node, light->position, light->direction);
    pl_json_put_floats(json, "color", light->color, 3);
    pl_json_put_float(json, "intensity", light->intensity);
    pl_json_put_floats(json, "attenuation", light->attenuation, 3);
    pl_json_put_float(json, "range", light->range);
    if (light->type == PLINTH_LIGHT_SPOT) {
        pl_json_put_float(json, "inner_cone", light->inner_cone);
        pl_json_put_float(json, "outer_cone", light->outer_cone);
    }
    write_metadata_json(json, light->extras, light->extensions);
    pl_json_end_object(json);
}

static void write_cameras_and_lights(pl_json_writer *json, const plinth_scene *scene) {
    pl_json_begin_array(json, "cameras");
    for (size_t i = 0; i < scene->camera_count; i++) {
        write_camera(json, scene, scene->cameras[i]);
    }
    pl_json_end_array(json);
    pl_json_begin_array(json, "lights");
    for (size_t i = 0; i < scene->light_count; i++) {
        write_light(json, scene, scene->lights[i]);
    }
    pl_json_end_array(json);
}

static void write_choices(pl_json_writer *json, const plinth_scene *scene) {
    if (scene->member) {
        write_names(json, "members", scene->members, scene->member_count);
        pl_json_put_string(json, "member", scene->member);
    }
    write_names(json, "scenes", scene->scene_names, scene->scene_count);
    pl_json_put_integer(json, "scene", scene->scene_index);
    pl_json_begin_array(json, "variants");
    for (size_t i = 0; i < scene->variant_count; i++) {
        pl_json_put_string(json, NULL, scene->variants[i]->name);
    }
    pl_json_end_array(json);
    if (scene->variant) {
        pl_json_put_integer(json, "variant", scene->variant->index);
    }
}

static void write_skin(pl_json_writer *json, const plinth_skin *skin) {
    pl_json_begin_object(json, NULL);
    pl_json_put_string(json, "name", skin->name);
    pl_json_begin_array(json, "joints");
    for (size_t i = 0; i < skin->joint_count; i++) {
        pl_json_put_integer(json, NULL, skin->joints[i]->index);
    }
    pl_json_end_array(json);
    write_metadata_json(json, skin->extras, skin->extensions);
    pl_json_end_object(json);
}

static void write_skins_and_animations(pl_json_writer *json, const plinth_scene *scene) {
    pl_json_begin_array(json, "skins");
    for (size_t i = 0; i < scene->skin_count; i++) {
        write_skin(json, scene->skins[i]);
    }
    pl_json_end_array(json);
    pl_json_begin_array(json, "animations");
    for (size_t i = 0; i < scene->animation_count; i++) {
        pl_json_begin_object(json, NULL);
        pl_json_put_string(json, "name", scene->animations[i]->name);
        pl_json_put_float(json, "duration", scene->animations[i]->duration);
        pl_json_put_integer(json, "tracks", scene->animations[i]->track_count);
        pl_json_put_integer(json, "value_tracks", scene->animations[i]->value_track_count);
        write_metadata_json(json, scene->animations[i]->extras, scene->animations[i]->extensions);
        pl_json_end_object(json);
    }
    pl_json_end_array(json);
}

void print_info_json(const plinth_scene *scene, const measurements *measured) {
    pl_json_writer json = {.sink = pl_json_to_stream, .user = stdout, .line_levels = 2};
    pl_json_begin_object(&json, NULL);
    write_summary(&json, scene, measured);
    write_costs(&json, measured);
    write_drawing(&json, scene, measured);
    write_contents(&json, scene, measured);
    write_cameras_and_lights(&json, scene);
    write_choices(&json, scene);
    write_skins_and_animations(&json, scene);
    write_asset_json(&json, scene);
    pl_json_begin_array(&json, "warnings");
    for (size_t i = 0; i < scene->warning_count; i++) {
        write_warning(&json, scene->warnings[i]);
    }
    pl_json_end_array(&json);
    pl_json_end_object(&json);
    pl_json_finish(&json);
    putchar('\n');
}
