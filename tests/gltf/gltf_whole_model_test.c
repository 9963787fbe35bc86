/* All that glTF has besides geometry: material extensions, variants, pointers, scenes and credits.
 */
#include "scene/material_table.h"
#include "support/gltf_text.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static const plinth_scene *load_everything(plinth_options options) {
    const plinth_scene *scene = plinth_load_file(MODELS_FOLDER "/everything.gltf", &options, NULL);
    assert_non_null(scene);
    assert_guarantees(scene);
    return scene;
}

static void extensions_fill_their_fields_and_slots(void **state) {
    (void)state;
    const plinth_scene *scene = load_everything((plinth_options){.scale = 2});
    const plinth_material *m = scene->materials[1];
    const float got[] = {m->clearcoat,
                         m->clearcoat_roughness,
                         m->sheen,
                         m->transmission,
                         m->thickness,
                         m->attenuation_distance,
                         m->dispersion,
                         m->iridescence,
                         m->iridescence_ior,
                         m->iridescence_thickness_min,
                         m->iridescence_thickness_max,
                         m->anisotropy,
                         m->anisotropy_angle,
                         m->diffuse_transmission,
                         m->ior,
                         m->surface_ior};
    assert_vector(got, 0, 1, 0.25F, 0.5F, 0.75F, 4, 6, 0.5F, 1, 1.3F, 100, 500, 0.5F, 1.5F, 0.25F,
                  0, 0);
    assert_vector(m->emissive, 0, 4, 2, 0);
    assert_vector(m->attenuation_color, 0, 1, 0, 1);
    assert_int_equal(plinth_find_texture(m, PLINTH_SLOT_THICKNESS)->channel, PLINTH_CHANNEL_GREEN);
    assert_int_equal(plinth_find_texture(m, PLINTH_SLOT_SHEEN_ROUGHNESS)->channel,
                     PLINTH_CHANNEL_ALPHA);
    assert_int_equal(plinth_find_texture(m, PLINTH_SLOT_DIFFUSE_TRANSMISSION_COLOR)->color_space,
                     PLINTH_COLOR_SPACE_SRGB);
    assert_true(plinth_find_texture(m, PLINTH_SLOT_CLEARCOAT_NORMAL)->strength == 2);
    assert_string_equal(m->extensions,
                        "{\"ACME_materials_fur\":{\"length\":3,\"maskTexture\":{\"index\":1}}}");
    plinth_scene_free(scene);
}

/* A member that has no row would be lost on its way to a pose, a shader or a file. */
static void the_table_has_every_float_once(void **state) {
    (void)state;
    size_t floats = 0;
    for (size_t i = 0; plinth_material_field(i); i++) {
        floats += plinth_material_field(i)->width;
        assert_ptr_equal(pl_material_value_at(plinth_material_field(i)->offset),
                         &pl_material_values[i]);
    }
    size_t older = offsetof(plinth_material, illumination) - offsetof(plinth_material, diffuse);
    size_t newer = offsetof(plinth_material, diffuse_transmission_color) -
                   offsetof(plinth_material, surface_ior);
    assert_int_equal(floats, (older + newer) / sizeof(float) + 3 + 1); /* and alpha_cutoff */
}

static void variants_are_listed_chosen_and_switched(void **state) {
    (void)state;
    for (int merge = 0; merge < 2; merge++) {
        const plinth_scene *scene =
            load_everything((plinth_options){.variant = "Night", .merge = merge});
        const plinth_part *part = scene->draws[0]->part;
        const plinth_variant *day = plinth_find_variant(scene, "Day");
        assert_ptr_equal(scene->variant, scene->variants[1]);
        assert_string_equal(scene->draws[0]->material->name, "fancy");
        assert_string_equal(plinth_variant_material(part, day)->name, "plain");
        plinth_pose *pose = plinth_pose_create(scene);
        assert_string_equal(plinth_pose_material(pose, part)->name, "fancy");
        plinth_pose_set_variant(pose, day);
        plinth_pose_sample(pose, scene->animations[0], 1);
        assert_string_equal(plinth_pose_material(pose, part)->name, "plain");
        plinth_pose_free(pose);
        plinth_scene_free(scene);
    }
    const plinth_scene *scene = load_everything((plinth_options){0});
    assert_string_equal(scene->draws[0]->material->name, "plain");
    assert_non_null(
        plinth_find_attribute(scene->draws[0]->buffers, PLINTH_TANGENT, 0)); /* for Night */
    plinth_scene_free(scene);
}

static void a_pose_evaluates_pointers(void **state) {
    (void)state;
    const plinth_scene *scene = load_everything((plinth_options){.scale = 2});
    const plinth_part *part = scene->draws[0]->part;
    const plinth_node *ghost = plinth_find_node(scene, "ghost");
    plinth_pose *pose = plinth_pose_create(scene), *end = plinth_pose_create(scene);
    plinth_pose_sample(pose, scene->animations[0], 1);
    const plinth_material *plain = plinth_pose_material(pose, part);
    assert_vector(plain->diffuse, 0, 0.5F, 0, 0.5F);
    assert_true(plain->opacity == 0.75F && scene->materials[0]->opacity == 1);
    assert_vector(plain->textures[0]->uv_transform, 1e-6, cosf(0.5F), -sinf(0.5F), 0, sinf(0.5F),
                  cosf(0.5F), 0, 0.5F, 0.25F);
    assert_true(plinth_pose_camera(pose, scene->cameras[0])->fov == 0.5F);
    assert_true(plinth_pose_light(pose, scene->lights[0])->intensity ==
                2); /* as bright, twice as far */
    assert_vector(plinth_pose_light(pose, scene->lights[0])->position, 0, 0, 0, 8);
    plinth_pose_set_variant(pose, scene->variants[1]);
    assert_vector(plinth_pose_material(pose, part)->emissive, 0, 0.5F, 0.25F, 0);

    assert_true(scene->draw_count == 1 && scene->posed_draw_count == 2 && ghost->draw_count == 0);
    assert_ptr_equal(scene->draws[1]->node, ghost);
    assert_false(plinth_pose_visible(pose, ghost));
    plinth_pose_sample(end, scene->animations[0], 2);
    plinth_pose_blend(pose, pose, end, 0.5F);
    assert_true(plinth_pose_visible(pose, ghost));
    assert_true(plinth_pose_camera(pose, scene->cameras[0])->fov == 0.625F);
    assert_true(plinth_pose_material(pose, part)->emissive_strength == 0.625F);

    plinth_pose_sample(pose, NULL, 0);
    assert_true(plinth_pose_material(pose, part)->emissive_strength == 4);
    plinth_pose_free(end);
    plinth_pose_free(pose);
    plinth_scene_free(scene);
}

static void pointers_reach_each_user_or_are_named(void **state) {
    (void)state;
    static const char *const pointers[] = {
        "/cameras/0/orthographic/ymag", "/nodes/0/weights/1", "/cameras/0/perspective/yfov",
        "/cameras/1/orthographic/xmag", "/nodes/0/weights/2", "/cameras/0/orthographic/ymag"};
    const gltf_floats data[] = {
        GLTF_TRIANGLE, GLTF_FLOATS("SCALAR", 0, 1), GLTF_FLOATS("SCALAR", 1, 3), {0}};
    char members[2048] =
        "'meshes':[{'primitives':[{'attributes':{'POSITION':0},'targets':[{},{'POSITION':0}]}]}],"
        "'cameras':[{'type':'orthographic','orthographic':{'xmag':4,'ymag':1,'znear':0,'zfar':9}}],"
        "'nodes':[{'camera':0,'mesh':0},{'camera':0}],"
        "'animations':[{'samplers':[{'input':1,'output':2}],'channels':[";
    for (size_t i = 0; i < COUNT_OF(pointers); i++) {
        snprintf(
            members + strlen(members), sizeof members - strlen(members),
            "{'sampler':0,'target':{'extensions':{'KHR_animation_pointer':{'pointer':'%s'}}}}%s",
            pointers[i], i + 1 < COUNT_OF(pointers) ? "," : "]}]");
    }
    const plinth_scene *scene = load_gltf(members, data, NULL);
    assert_int_equal(scene->animations[0]->value_track_count, 3);
    assert_int_equal(scene->warning_count, 4);
    plinth_pose *pose = plinth_pose_create(scene);
    plinth_pose_sample(pose, scene->animations[0], 0.5F);
    const plinth_camera *camera = plinth_pose_camera(pose, scene->cameras[1]);
    assert_true(camera->height == 4 && camera->aspect == 2);
    assert_vector(plinth_pose_morph_weights(pose, scene->nodes[0]), 0, 0, 2);
    plinth_pose_free(pose);
    plinth_scene_free(scene);
}

static void credits_and_extras_arrive(void **state) {
    (void)state;
    const plinth_scene *scene = load_everything((plinth_options){0});
    const plinth_texture *map = scene->materials[0]->textures[0];
    assert_string_equal(scene->asset->copyright, "CC0");
    assert_string_equal(scene->asset->generator, "a text editor");
    assert_non_null(strstr(scene->asset->file_extensions, "dc:rights"));
    assert_string_equal(scene->extras, "{\"d\":12}");
    assert_string_equal(scene->nodes[0]->extensions, "{\"ACME_physics\":{\"mass\":2}}");
    assert_string_equal(scene->draws[0]->part->extras, "[1]");
    assert_string_equal(map->sampler_metadata->name, "s");
    assert_string_equal(map->image->metadata->extras, "7");
    plinth_scene_free(scene);
}

static void keep_all_loads_more_and_draws_the_same(void **state) {
    (void)state;
    const plinth_scene *plain = load_everything((plinth_options){0});
    const plinth_scene *all = load_everything((plinth_options){.keep_all = true});
    assert_true(plain->node_count == 3 && plain->mesh_count == 1 && plain->image_count == 1);
    assert_true(all->node_count == 4 && all->mesh_count == 2 && all->image_count == 2);
    assert_true(all->draw_count == 1 && all->warning_count == 0);
    assert_memory_equal(&all->bounds, &plain->bounds, sizeof all->bounds);
    assert_false(plain->listed_scenes[0]->loaded);
    const plinth_node *many = all->listed_scenes[0]->roots[0];
    assert_true(!many->in_scene && !many->visible && !many->hidden);
    assert_vector(many->instance_attributes[0]->values, 0, 7, 8, 9);
    plinth_scene_free(all);
    plinth_scene_free(plain);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(extensions_fill_their_fields_and_slots),
        cmocka_unit_test(the_table_has_every_float_once),
        cmocka_unit_test(variants_are_listed_chosen_and_switched),
        cmocka_unit_test(a_pose_evaluates_pointers),
        cmocka_unit_test(pointers_reach_each_user_or_are_named),
        cmocka_unit_test(credits_and_extras_arrive),
        cmocka_unit_test(keep_all_loads_more_and_draws_the_same),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
