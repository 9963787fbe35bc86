#include "support/records.h"

#include "scene/file_order.h"
#include "scene/owner.h"

#include <math.h>
#include <string.h>

#define assert_finite_array(array) assert_finite(array, COUNT_OF(array))

/* Returns the code point that `*at` starts with, and moves past it. */
static uint32_t take_character(const unsigned char **at) {
    static const uint32_t least[] = {0, 0x80, 0x800, 0x10000};
    uint32_t code = *(*at)++;
    assert_true(code < 0x80 || (code >= 0xC0 && code < 0xF8));
    size_t more = code < 0x80 ? 0 : code < 0xE0 ? 1 : code < 0xF0 ? 2 : 3;
    code &= more ? 0x3FU >> more : 0x7F;
    for (size_t i = 0; i < more; i++) {
        assert_true(**at >> 6 == 2);
        code = code << 6 | (*(*at)++ & 0x3FU);
    }
    assert_true(code >= least[more] && code <= 0x10FFFF && code >> 11 != 0xD800 >> 11);
    return code;
}

static void assert_text(const char *text, bool is_printable) {
    assert_non_null(text);
    for (const unsigned char *at = (const unsigned char *)text; at && *at;) {
        uint32_t code = take_character(&at);
        assert_true(!is_printable || (code >= 0x20 && (code < 0x7F || code >= 0xA0)));
    }
}

static void assert_name(const char *name) {
    assert_text(name, false);
}

static void assert_finite(const float *values, size_t count) {
    bool is_finite = true;
    for (size_t i = 0; values && i < count; i++) {
        is_finite &= isfinite(values[i]) != 0;
    }
    assert_true(is_finite);
}

static void assert_unit(const float *values, size_t count) {
    float sum = 0;
    for (size_t i = 0; i < count; i++) {
        sum += values[i] * values[i];
    }
    assert_true(fabsf(sum - 1) < 1e-3F);
}

void assert_sound_error(const plinth_error *error) {
    assert_int_not_equal(error->status, PLINTH_OK);
    assert_true(error->cause[0] && strstr(error->message, error->cause));
    assert_text(error->file, true);
    assert_text(error->message, true);
}

void assert_sound_image(const plinth_image *image) {
    assert_name(image->path);
    for (size_t i = 0; image->levels && i < image->level_count; i++) {
        const plinth_image_level *level = image->levels[i];
        assert_int_equal(level->width, image->width >> i ? image->width >> i : 1);
        assert_int_equal(level->height, image->height >> i ? image->height >> i : 1);
        size_t columns = (level->width - 1) / image->block_width + 1;
        size_t rows = (level->height - 1) / image->block_height + 1;
        assert_int_equal(level->row_size, columns * image->block_size);
        assert_int_equal(level->face_size, rows * level->row_size);
        /* A sanitizer objects if the last byte isn't there. */
        size_t size = level->face_size * image->layer_count * image->face_count;
        (void)((const volatile char *)level->pixels)[size - 1];
    }
}

static void assert_sound_material(const plinth_scene *scene, const plinth_material *material) {
    assert_name(material->name);
    assert_finite_array(material->diffuse);
    assert_finite_array(material->ambient);
    assert_finite_array(material->specular);
    assert_finite_array(material->emissive);
    assert_finite_array(material->transmission_filter);
    assert_finite_array(material->specular_tint);
    const float values[] = {
        material->shininess,    material->ior,        material->roughness,
        material->metallic,     material->sheen,      material->clearcoat,
        material->alpha_cutoff, material->anisotropy, material->specular_weight};
    assert_finite_array(values);
    assert_true(material->opacity >= 0 && material->opacity <= 1);
    for (size_t i = 0; i < material->texture_count; i++) {
        const plinth_texture *texture = material->textures[i];
        assert_true(i == 0 || material->textures[i - 1]->slot < texture->slot);
        assert_true(texture->image->index < scene->image_count);
        assert_ptr_equal(texture->image, scene->images[texture->image->index]);
        assert_finite_array(texture->uv_transform);
        assert_finite_array(texture->scale);
        assert_finite_array(texture->offset);
        assert_finite((const float[]){texture->strength, texture->bias, texture->gain}, 3);
    }
}

static void assert_sound_deltas(const plinth_part *part, const plinth_deltas *deltas) {
    assert_finite(deltas->values, deltas->count * deltas->width);
    assert_non_null(plinth_find_attribute(part->buffers, deltas->semantic, deltas->set));
    assert_true(deltas->vertices || deltas->count == part->vertex_count);
    for (size_t i = 0; deltas->vertices && i < deltas->count; i++) {
        uint32_t next = i + 1 < deltas->count ? deltas->vertices[i + 1] : part->vertex_count;
        assert_true(deltas->vertices[i] < next);
    }
}

static void assert_sound_mesh(const plinth_mesh *mesh) {
    assert_name(mesh->name);
    assert_true(mesh->part_count > 0);
    for (size_t i = 0; i < mesh->morph_count; i++) {
        assert_name(mesh->morph_names[i]);
    }
    for (size_t i = 0; i < mesh->part_count; i++) {
        const plinth_part *part = mesh->parts[i];
        assert_int_equal(part->morph_count, mesh->morph_count);
        for (size_t target = 0; target < part->morph_count; target++) {
            assert_finite(part->morphs[target]->positions, 3 * (size_t)part->vertex_count);
            assert_finite(part->morphs[target]->normals, 3 * (size_t)part->vertex_count);
            assert_finite(part->morphs[target]->tangents, 3 * (size_t)part->vertex_count);
            for (size_t at = 0; at < part->morphs[target]->deltas_count; at++) {
                assert_sound_deltas(part, part->morphs[target]->deltas[at]);
            }
        }
        for (size_t at = 0; at < part->custom_attribute_count; at++) {
            const plinth_custom_attribute *custom = part->custom_attributes[at];
            assert_name(custom->name);
            assert_finite(custom->values, custom->width * part->vertex_count);
        }
    }
}

static void assert_sound_node(const plinth_node *node) {
    assert_name(node->name);
    assert_finite_array(node->node_to_parent);
    assert_finite_array(node->node_to_world);
    assert_finite_array(node->transform.translation);
    assert_finite_array(node->transform.scale);
    assert_finite_array(node->transform.outer_scale);
    assert_unit(node->transform.rotation, 4);
    assert_finite(node->mesh_to_node, 16 * node->instance_count);
    size_t morph_count = node->mesh ? node->mesh->morph_count : 0;
    assert_int_equal(node->morph_weights != NULL, morph_count > 0);
    assert_finite(node->morph_weights, morph_count);
    for (size_t i = 0; i < node->draw_count; i++) {
        assert_finite_array(node->draws[i]->mesh_to_world);
        assert_finite_array(node->draws[i]->bounds.min);
        assert_finite_array(node->draws[i]->bounds.max);
    }
}

static void assert_sound_fixtures(const plinth_scene *scene) {
    for (size_t i = 0; i < scene->camera_count; i++) {
        const plinth_camera *camera = scene->cameras[i];
        assert_name(camera->name);
        assert_ptr_equal(camera->node->camera, camera);
        assert_finite((const float[]){camera->fov, camera->height, camera->aspect,
                                      camera->near_plane, camera->far_plane},
                      5);
        assert_finite_array(camera->position);
        assert_unit(camera->direction, 3);
        assert_unit(camera->up, 3);
    }
    for (size_t i = 0; i < scene->light_count; i++) {
        const plinth_light *light = scene->lights[i];
        assert_name(light->name);
        assert_ptr_equal(light->node->light, light);
        assert_finite(
            (const float[]){light->intensity, light->range, light->inner_cone, light->outer_cone},
            4);
        assert_finite_array(light->color);
        assert_finite_array(light->attenuation);
        assert_finite_array(light->position);
        assert_unit(light->direction, 3);
    }
}

static void assert_sound_skin(const plinth_scene *scene, const plinth_skin *skin) {
    assert_name(skin->name);
    assert_true(skin->joint_count > 0);
    assert_finite(skin->mesh_to_joint, 16 * skin->joint_count);
    for (size_t i = 0; i < skin->joint_count; i++) {
        assert_ptr_equal(skin->joints[i], scene->nodes[skin->joints[i]->index]);
    }
}

static void assert_sound_track(const plinth_scene *scene, const plinth_track *track) {
    assert_ptr_equal(track->node, scene->nodes[track->node->index]);
    assert_true(track->key_count > 0);
    assert_finite(track->times, track->key_count);
    for (size_t i = 1; i < track->key_count; i++) {
        assert_true(track->times[i - 1] < track->times[i]);
    }
    bool is_morph = track->property == PLINTH_PROPERTY_MORPH_WEIGHTS;
    assert_int_equal(track->width, is_morph ? track->node->mesh->morph_count
                                   : track->property == PLINTH_PROPERTY_ROTATION ? 4
                                                                                 : 3);
    size_t values_per_key = track->interpolation == PLINTH_INTERPOLATION_CUBIC ? 3 : 1;
    assert_finite(track->values, track->key_count * values_per_key * track->width);
}

static void assert_sound_animation(const plinth_scene *scene, const plinth_animation *animation) {
    assert_name(animation->name);
    assert_true(animation->duration >= 0 && isfinite(animation->duration));
    for (size_t i = 0; i < animation->track_count; i++) {
        assert_sound_track(scene, animation->tracks[i]);
    }
}

static void assert_part_order(const plinth_part *part, const pl_part_order *order) {
    size_t triangle_count = 0;
    for (size_t i = 0; i < order->run_count; i++) {
        triangle_count += order->runs[i].triangle_count;
    }
    assert_int_equal(triangle_count,
                     part->topology == PLINTH_TRIANGLES ? part->index_count / 3 : 0);
    for (size_t i = 0; i < part->vertex_count; i++) {
        assert_true(part->source_indices[i] < order->list->count);
    }
    assert_finite(order->list->values, 3 * (size_t)order->list->count);
}

void assert_file_order(const plinth_scene *scene) {
    const pl_part_order *const *order = pl_owner_of(scene)->part_orders;
    for (size_t i = 0; i < scene->mesh_count; i++) {
        for (size_t k = 0; k < scene->meshes[i]->part_count; k++, order++) {
            assert_true((*order)->list->index < pl_owner_of(scene)->position_list_count);
            assert_part_order(scene->meshes[i]->parts[k], *order);
        }
    }
}

void assert_sound_records(const plinth_scene *scene) {
    assert_true(isfinite(scene->origin[0] + scene->origin[1] + scene->origin[2]));
    assert_sound_fixtures(scene);
    for (size_t i = 0; i < scene->image_count; i++) {
        assert_sound_image(scene->images[i]);
    }
    for (size_t i = 0; i < scene->material_count; i++) {
        assert_sound_material(scene, scene->materials[i]);
    }
    for (size_t i = 0; i < scene->mesh_count; i++) {
        assert_sound_mesh(scene->meshes[i]);
    }
    for (size_t i = 0; i < scene->node_count; i++) {
        assert_sound_node(scene->nodes[i]);
    }
    for (size_t i = 0; i < scene->skin_count; i++) {
        assert_sound_skin(scene, scene->skins[i]);
    }
    for (size_t i = 0; i < scene->animation_count; i++) {
        assert_sound_animation(scene, scene->animations[i]);
    }
    for (size_t i = 0; i < scene->warning_count; i++) {
        assert_text(scene->warnings[i]->message, true);
        assert_text(scene->warnings[i]->file, true);
    }
}
