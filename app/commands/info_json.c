/* `plinth info --json`. Scripts depend on these keys: add to them, but never rename one. */
#include "commands/info.h"

#include "inspect/names.h"
#include "support/json.h"
#include "support/layout_text.h"

#include <float.h>
#include <math.h>

/* A coordinate that is just the file's float prints as the file has it: 0.1, not 0.100000001... */
static void write_point(json_writer *json, const char *key, const double point[3], bool moved) {
    json_begin_array(json, key);
    for (size_t axis = 0; axis < 3; axis++) {
        double value = point[axis];
        if (!moved && fabs(value) <= FLT_MAX && (float)value == value) {
            json_float(json, NULL, (float)value);
        } else {
            json_double(json, NULL, value);
        }
    }
    json_end_array(json);
}

static void write_bounds(json_writer *json, const plinth_scene *scene, const extent *bounds) {
    json_begin_object(json, "bounds");
    write_point(json, "min", bounds->min, has_origin(scene));
    write_point(json, "max", bounds->max, has_origin(scene));
    json_end_object(json);
}

static void write_primitives(json_writer *json, const primitive_counts *counts) {
    json_integer(json, "triangles", counts->triangles);
    json_integer(json, "lines", counts->lines);
    json_integer(json, "points", counts->points);
}

static void write_summary(json_writer *json, const plinth_scene *scene,
                          const measurements *measured) {
    json_string(json, "format", scene->format);
    write_primitives(json, &measured->primitives);
    json_integer(json, "vertices", measured->vertices);
    json_integer(json, "draws", scene->draw_count);
    json_double(json, "area", measured->area);
    if (measured->vertices > 0) {
        write_bounds(json, scene, &measured->bounds);
    } else {
        json_null(json, "bounds");
    }
    write_point(json, "origin", scene->origin, true);
}

static void write_costs(json_writer *json, const measurements *measured) {
    json_begin_object(json, "gpu_bytes");
    json_integer(json, "vertices", measured->bytes.vertices);
    json_integer(json, "indices", measured->bytes.indices);
    json_integer(json, "textures", measured->bytes.textures);
    json_integer(json, "total", measured->bytes.total);
    json_end_object(json);
    json_double(json, "cache_misses_per_triangle", measured->misses_per_triangle);
    json_integer(json, "cache_size", VERTEX_CACHE_SIZE);
}

static void write_attribute(json_writer *json, const plinth_attribute *attribute) {
    json_begin_object(json, NULL);
    json_string(json, "name", plinth_semantic_name(attribute->semantic));
    json_integer(json, "set", attribute->set);
    json_string(json, "type", component_type_name(attribute->type));
    json_integer(json, "count", attribute->component_count);
    json_integer(json, "stream", attribute->stream);
    json_integer(json, "offset", attribute->offset);
    json_end_object(json);
}

static void write_buffers(json_writer *json, const plinth_buffers *buffers) {
    json_begin_object(json, NULL);
    json_integer(json, "vertices", buffers->vertex_count);
    json_integer(json, "indices", buffers->index_count);
    json_integer(json, "index_size", buffers->index_size);
    json_begin_array(json, "strides");
    for (size_t i = 0; i < buffers->stream_count; i++) {
        json_integer(json, NULL, buffers->streams[i]->stride);
    }
    json_end_array(json);
    json_begin_array(json, "layout");
    for (size_t i = 0; i < buffers->attribute_count; i++) {
        write_attribute(json, buffers->attributes[i]);
    }
    json_end_array(json);
    json_end_object(json);
}

static void write_level(json_writer *json, detail_level level) {
    json_begin_object(json, NULL);
    json_integer(json, "triangles", level.triangles);
    json_float(json, "error", level.error);
    json_end_object(json);
}

static void write_draw(json_writer *json, const plinth_scene *scene, const plinth_draw *draw,
                       const extent *bounds) {
    primitive_counts counts = {0};
    count_primitives(&counts, draw);
    json_begin_object(json, NULL);
    json_integer(json, "node", draw->node->index);
    json_integer(json, "material", draw->material->index);
    json_integer(json, "buffers", draw->buffers->index);
    write_primitives(json, &counts);
    json_integer(json, "vertices", draw->vertex_count);
    json_integer(json, "adjacency_indices", draw->part->adjacency_index_count);
    write_bounds(json, scene, bounds);
    json_begin_array(json, "lods");
    for (size_t i = 0; i < draw->part->lod_count; i++) {
        const plinth_lod *lod = draw->part->lods[i];
        write_level(json, (detail_level){lod->index_count / 3, lod->error});
    }
    json_end_array(json);
    json_end_object(json);
}

static void write_drawing(json_writer *json, const plinth_scene *scene,
                          const measurements *measured) {
    json_begin_array(json, "lods");
    for (size_t i = 0; i < measured->level_count; i++) {
        write_level(json, measure_level(scene, i));
    }
    json_end_array(json);
    json_begin_array(json, "buffers");
    for (size_t i = 0; i < scene->buffers_count; i++) {
        write_buffers(json, scene->buffers[i]);
    }
    json_end_array(json);
    json_begin_array(json, "draw_list");
    for (size_t i = 0; i < scene->draw_count; i++) {
        write_draw(json, scene, scene->draws[i], &measured->draw_bounds[i]);
    }
    json_end_array(json);
}

static void write_node(json_writer *json, const plinth_node *node) {
    json_begin_object(json, NULL);
    json_string(json, "name", node->name);
    if (node->parent) {
        json_integer(json, "parent", node->parent->index);
    }
    if (node->hidden) {
        json_bool(json, "hidden", true);
    }
    if (!node->visible) {
        json_bool(json, "visible", false);
    }
    if (node->mesh) {
        json_integer(json, "mesh", node->mesh->index);
        json_integer(json, "instances", node->instance_count);
    }
    if (node->mesh && node->morph_weights) {
        json_floats(json, "morph_weights", node->morph_weights, node->mesh->morph_count);
    }
    if (node->skin) {
        json_integer(json, "skin", node->skin->index);
    }
    if (node->camera) {
        json_integer(json, "camera", node->camera->index);
    }
    if (node->light) {
        json_integer(json, "light", node->light->index);
    }
    json_end_object(json);
}

static bool has_attribute(const plinth_mesh *mesh, plinth_semantic semantic) {
    for (size_t i = 0; i < mesh->part_count; i++) {
        if (plinth_find_attribute(mesh->parts[i]->buffers, semantic, 0)) {
            return true;
        }
    }
    return false;
}

static void write_names(json_writer *json, const char *key, const char *const *names,
                        size_t count) {
    json_begin_array(json, key);
    for (size_t i = 0; i < count; i++) {
        json_string(json, NULL, names[i]);
    }
    json_end_array(json);
}

static void write_mesh(json_writer *json, const plinth_mesh *mesh) {
    json_begin_object(json, NULL);
    json_string(json, "name", mesh->name);
    json_begin_array(json, "attributes");
    for (plinth_semantic semantic = PLINTH_POSITION; plinth_semantic_name(semantic); semantic++) {
        if (has_attribute(mesh, semantic)) {
            json_string(json, NULL, plinth_semantic_name(semantic));
        }
    }
    json_end_array(json);
    write_names(json, "morph_targets", mesh->morph_names, mesh->morph_count);
    json_end_object(json);
}

static void write_texture(json_writer *json, const plinth_texture *texture) {
    json_begin_object(json, plinth_slot_name(texture->slot));
    json_string(json, "path", texture->image->path);
    json_bool(json, "found", texture->image->found);
    json_floats(json, "scale", texture->scale, 2);
    json_floats(json, "offset", texture->offset, 2);
    json_bool(json, "clamp",
              texture->wrap_u == PLINTH_WRAP_CLAMP && texture->wrap_v == PLINTH_WRAP_CLAMP);
    json_float(json, "strength", texture->strength);
    json_end_object(json);
}

static void write_material(json_writer *json, const plinth_material *material,
                           const primitive_counts *counts) {
    json_begin_object(json, NULL);
    json_string(json, "name", material->name);
    write_primitives(json, counts);
    json_floats(json, "diffuse", material->diffuse, 3);
    json_floats(json, "ambient", material->ambient, 3);
    json_floats(json, "specular", material->specular, 3);
    json_floats(json, "emissive", material->emissive, 3);
    json_float(json, "shininess", material->shininess);
    json_float(json, "opacity", material->opacity);
    json_float(json, "ior", material->ior);
    json_float(json, "roughness", material->roughness);
    json_float(json, "metallic", material->metallic);
    json_begin_object(json, "textures");
    for (size_t i = 0; i < material->texture_count; i++) {
        write_texture(json, material->textures[i]);
    }
    json_end_object(json);
    json_end_object(json);
}

static void write_warning(json_writer *json, const plinth_warning *warning) {
    json_begin_object(json, NULL);
    json_string(json, "code", warning->code);
    json_string(json, "file", warning->file);
    json_integer(json, "line", warning->line);
    json_integer(json, "count", warning->count);
    json_string(json, "message", warning->message);
    json_end_object(json);
}

static void write_contents(json_writer *json, const plinth_scene *scene,
                           const measurements *measured) {
    json_begin_array(json, "nodes");
    for (size_t i = 0; i < scene->node_count; i++) {
        write_node(json, scene->nodes[i]);
    }
    json_end_array(json);
    json_begin_array(json, "meshes");
    for (size_t i = 0; i < scene->mesh_count; i++) {
        write_mesh(json, scene->meshes[i]);
    }
    json_end_array(json);
    json_begin_array(json, "materials");
    for (size_t i = 0; i < scene->material_count; i++) {
        write_material(json, scene->materials[i], &measured->by_material[i]);
    }
    json_end_array(json);
}

static void write_placement(json_writer *json, const plinth_scene *scene, const plinth_node *node,
                            const float position[3], const float direction[3]) {
    const double *origin = scene->origin;
    const double point[] = {position[0] + origin[0], position[1] + origin[1],
                            position[2] + origin[2]};
    json_integer(json, "node", node->index);
    write_point(json, "position", point, has_origin(scene));
    json_floats(json, "direction", direction, 3);
}

static void write_camera(json_writer *json, const plinth_scene *scene,
                         const plinth_camera *camera) {
    json_begin_object(json, NULL);
    json_string(json, "name", camera->name);
    json_string(json, "type", projection_name(camera->projection));
    write_placement(json, scene, camera->node, camera->position, camera->direction);
    json_floats(json, "up", camera->up, 3);
    json_float(json, "fov", camera->fov);
    json_float(json, "height", camera->height);
    json_float(json, "aspect", camera->aspect);
    json_float(json, "near", camera->near_plane);
    json_float(json, "far", camera->far_plane);
    json_end_object(json);
}

static void write_light(json_writer *json, const plinth_scene *scene, const plinth_light *light) {
    json_begin_object(json, NULL);
    json_string(json, "name", light->name);
    json_string(json, "type", light_type_name(light->type));
    write_placement(json, scene, light->node, light->position, light->direction);
    json_floats(json, "color", light->color, 3);
    json_float(json, "intensity", light->intensity);
    json_floats(json, "attenuation", light->attenuation, 3);
    json_float(json, "range", light->range);
    if (light->type == PLINTH_LIGHT_SPOT) {
        json_float(json, "inner_cone", light->inner_cone);
        json_float(json, "outer_cone", light->outer_cone);
    }
    json_end_object(json);
}

static void write_staging(json_writer *json, const plinth_scene *scene) {
    json_begin_array(json, "cameras");
    for (size_t i = 0; i < scene->camera_count; i++) {
        write_camera(json, scene, scene->cameras[i]);
    }
    json_end_array(json);
    json_begin_array(json, "lights");
    for (size_t i = 0; i < scene->light_count; i++) {
        write_light(json, scene, scene->lights[i]);
    }
    json_end_array(json);
    write_names(json, "scenes", scene->scene_names, scene->scene_count);
    json_integer(json, "scene", scene->scene_index);
}

static void write_skin(json_writer *json, const plinth_skin *skin) {
    json_begin_object(json, NULL);
    json_string(json, "name", skin->name);
    json_begin_array(json, "joints");
    for (size_t i = 0; i < skin->joint_count; i++) {
        json_integer(json, NULL, skin->joints[i]->index);
    }
    json_end_array(json);
    json_end_object(json);
}

static void write_motion(json_writer *json, const plinth_scene *scene) {
    json_begin_array(json, "skins");
    for (size_t i = 0; i < scene->skin_count; i++) {
        write_skin(json, scene->skins[i]);
    }
    json_end_array(json);
    json_begin_array(json, "animations");
    for (size_t i = 0; i < scene->animation_count; i++) {
        json_begin_object(json, NULL);
        json_string(json, "name", scene->animations[i]->name);
        json_float(json, "duration", scene->animations[i]->duration);
        json_integer(json, "tracks", scene->animations[i]->track_count);
        json_end_object(json);
    }
    json_end_array(json);
}

void print_info_json(const plinth_scene *scene, const measurements *measured) {
    json_writer json = {.stream = stdout, .line_levels = 2};
    json_begin_object(&json, NULL);
    write_summary(&json, scene, measured);
    write_costs(&json, measured);
    write_drawing(&json, scene, measured);
    write_contents(&json, scene, measured);
    write_staging(&json, scene);
    write_motion(&json, scene);
    json_begin_array(&json, "warnings");
    for (size_t i = 0; i < scene->warning_count; i++) {
        write_warning(&json, scene->warnings[i]);
    }
    json_end_array(&json);
    json_end_object(&json);
    json_finish(&json);
    putchar('\n');
}
