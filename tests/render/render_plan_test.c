/* The draw plan as data: its shaders, bindings and order. */
#include "gpu/plan/state.h"
#include "render/studio.h"
#include "support/pictures.h"

#include <stdio.h>
#include <stdlib.h>

#define TRANSMITS "'extensions':{'KHR_materials_transmission':{'transmissionFactor':1}}"
#define GLASS "'pbrMetallicRoughness':{'metallicFactor':0}," TRANSMITS
#define VEIL "'alphaMode':'BLEND','pbrMetallicRoughness':{'baseColorFactor':[1,1,1,0.5]}"

typedef struct planned {
    const plinth_scene *scene;
    pl_gpu_planner *planner;
    pl_gpu_model *model;
    const pl_gpu_plan *plan;
} planned;

static void plan_again(planned *made, const plinth_view *view) {
    made->plan = pl_gpu_plan_picture(made->planner, made->model, view, sizeof *view,
                                     (pl_gpu_output){.takes_view_size = true});
    assert_non_null(made->plan);
}

static planned plan_scene(const plinth_scene *scene, plinth_view view) {
    static const uint32_t all_loaded[4] = {~0U, ~0U, ~0U, ~0U};
    planned made = {.scene = scene};
    made.planner = pl_gpu_create_planner("test", (pl_gpu_allocator){0},
                                         &(pl_gpu_device){.max_texture_size = 4096}, NULL);
    made.model =
        pl_gpu_prepare_model(made.planner, scene, &(pl_gpu_uploaded){all_loaded, NULL, NULL});
    assert_non_null(made.model);
    plan_again(&made, &view);
    return made;
}

static void free_planned(planned made) {
    pl_gpu_free_model(made.model);
    pl_gpu_free_planner(made.planner);
    plinth_scene_free(made.scene);
}

static void plain_materials_share_one_shader_with_no_extension(void **state) {
    (void)state;
    planned made = plan_scene(
        make_scene((scene_text){.materials = {"", "'pbrMetallicRoughness':{'metallicFactor':0}",
                                              "'extensions':{'KHR_materials_clearcoat':{}}",
                                              TRANSMITS /* but is all metal */},
                                .nodes = "{'mesh':1},{'mesh':3},{'mesh':5},{'mesh':7}"}),
        front_view());
    assert_int_equal(made.plan->pass_count, 2); /* the surfaces and the finish */
    assert_int_equal(made.planner->shaders.count, 2);
    assert_int_equal(made.planner->shaders.items[0].extensions, 0);
    assert_int_equal(made.plan->calls[0].map_count, 0);
    assert_int_equal(made.plan->textures[PL_GPU_BEHIND].width, 0);
    assert_int_equal(made.plan->textures[PL_GPU_SHADOW_MAPS].width, 0);
    free_planned(made);
}

static void a_later_picture_reuses_the_environment_and_the_shaders(void **state) {
    (void)state;
    plinth_view view = {0};
    planned made = plan_scene(make_scene((scene_text){.materials = {GLASS}}), view);
    uint32_t version = made.plan->textures[PL_GPU_ENVIRONMENT].version;
    size_t shader_count = made.planner->shaders.count;
    uint64_t memory = made.planner->load.memory_used;
    view.turn = 10;
    assert_true(pl_gpu_set_environment(made.planner, NULL));
    plan_again(&made, &view);
    assert_int_equal(made.plan->textures[PL_GPU_ENVIRONMENT].version, version);
    assert_int_equal(made.planner->shaders.count, shader_count);
    assert_int_equal(made.planner->load.memory_used, memory);
    free_planned(made);
}

static void solids_come_first_and_veils_from_the_back(void **state) {
    (void)state;
    planned made = plan_scene(
        make_scene((scene_text){.materials = {VEIL, GLASS, VEIL, ""},
                                .nodes = "{'mesh':0,'translation':[0,0,1]},{'mesh':2},"
                                         "{'mesh':4,'translation':[0,0,-1]},{'mesh':6}"}),
        front_view());
    /* Behind the glass, the near veil is left out. */
    static const uint32_t materials[2][4] = {{3, 2}, {1, 3, 2, 0}};
    for (size_t i = 0; i < 2; i++) {
        const pl_gpu_pass *pass = &made.plan->passes[1 + i];
        assert_int_equal(pass->resolved, i ? PL_GPU_RESOLVED : PL_GPU_BEHIND);
        assert_int_equal(pass->call_count, i ? 4 : 2);
        for (size_t k = 0; k < pass->call_count; k++) {
            assert_int_equal(made.plan->calls[pass->first_call + k].material, materials[i][k]);
        }
    }
    free_planned(made);
}

/* Each is inside the model, so it would take six maps. */
static void only_the_strongest_of_many_lamps_get_shadow_maps(void **state) {
    (void)state;
    test_text nodes = {0};
    text_add(&nodes, "{'mesh':1}");
    for (int i = 0; i < 16; i++) {
        text_add(&nodes, ",{" LIGHT(0) "}");
    }
    plinth_view view = front_view();
    view.no_shadows = false;
    planned made =
        plan_scene(make_scene((scene_text){{""}, nodes.bytes, "{'type':'point'}", NULL}), view);
    size_t map_count = 0;
    for (size_t i = 0; i < made.plan->pass_count; i++) {
        map_count += made.plan->passes[i].depth == PL_GPU_SHADOW_MAPS;
    }
    assert_int_equal(map_count, 1 + 5 * 6); /* the first is the floor's */
    free_planned(made);
    free(nodes.bytes);
}

/* Fifteen maps, of which roughness and metalness are one. */
static const plinth_scene *load_with_images(test_folder *folder, size_t image_count) {
    static const char material[] =
        "'materials':[{'name':'all','pbrMetallicRoughness':{'baseColorTexture':{'index':0},"
        "'metallicRoughnessTexture':{'index':1}},'normalTexture':{'index':2},"
        "'occlusionTexture':{'index':3},'emissiveTexture':{'index':4},'extensions':{"
        "'KHR_materials_specular':{'specularTexture':{'index':5},'specularColorTexture':{'index':6}"
        "},"
        "'KHR_materials_clearcoat':{'clearcoatFactor':1,'clearcoatTexture':{'index':7},"
        "'clearcoatRoughnessTexture':{'index':8},'clearcoatNormalTexture':{'index':9}},"
        "'KHR_materials_sheen':{'sheenColorFactor':[1,1,1],'sheenColorTexture':{'index':10},"
        "'sheenRoughnessTexture':{'index':11}},"
        "'KHR_materials_iridescence':{'iridescenceFactor':1,'iridescenceTexture':{'index':12}},"
        "'KHR_materials_anisotropy':{'anisotropyTexture':{'index':13}}}}],'nodes':[{'mesh':0}],"
        "'meshes':[{'primitives':[{'attributes':{'POSITION':0},'material':0}]}],'textures':[";
    test_text members = {0};
    text_add(&members, "%s", material);
    for (size_t i = 0; i < 14; i++) {
        text_add(&members, "%s{'source':%zu}", i ? "," : "", i % image_count);
    }
    text_add(&members, "],'images':[");
    for (size_t i = 0; i < image_count; i++) {
        char name[32];
        snprintf(name, sizeof name, "%zu.png", i);
        write_rgba_png(folder, name, 1, 1, (uint32_t[]){0x8080FFFF});
        text_add(&members, "%s{'uri':'%s'}", i ? "," : "", name);
    }
    text_add(&members, "]");
    test_text file = gltf_text(members.bytes, (gltf_floats[]){GLTF_TRIANGLE, {0}});
    const plinth_scene *scene =
        plinth_load_file(folder_write(folder, "a.gltf", file.bytes), NULL, NULL);
    free(members.bytes);
    free(file.bytes);
    return scene;
}

static void maps_of_one_image_share_a_unit(void **state) {
    planned made = plan_scene(load_with_images(*state, 1), front_view());
    assert_int_equal(made.plan->calls[0].map_count, 2); /* as colours, and as data */
    assert_int_equal(((plinth_render_model *)made.model)->warning_count, 0);
    plinth_view view = front_view();
    view.shading = PLINTH_SHADING_UNLIT;
    plan_again(&made, &view);
    assert_int_equal(made.plan->calls[0].map_count, 1);
    free_planned(made);
}

/* Anisotropy is off, so its map is no loss. */
static void a_map_past_the_last_unit_is_left_out_with_a_warning(void **state) {
    planned made = plan_scene(load_with_images(*state, 14), front_view());
    const plinth_render_model *model = (plinth_render_model *)made.model;
    assert_int_equal(made.plan->calls[0].map_count, PL_GPU_MAP_UNITS);
    assert_int_equal(model->warning_count, 1);
    assert_string_equal(model->warnings[0]->code, "too-many-maps");
    assert_non_null(strstr(model->warnings[0]->message, "iridescence map of material 'all'"));
    free_planned(made);
    draw(load_with_images(*state, 14), front_view()); /* a driver takes that shader */
}

static void a_variant_replaces_whole_names_only(void **state) {
    (void)state;
    pl_load load;
    pl_gpu_text text = {0};
    pl_gpu_variant variant = {PL_FEATURE(CUTS_OUT), 1U << PL_GROUP_SHEEN, 3, {0}, {0}};
    variant.units[PLINTH_SLOT_CLEARCOAT_NORMAL] = 11;
    variant.uv_sets[PLINTH_SLOT_CLEARCOAT_NORMAL] = 2;
    pl_gpu_begin(&load, "test");
    assert_true(pl_gpu_write_variant(
        &load,
        "a\n// Start of the variant\nb\n// End of the variant\nCUTS_OUT BLENDS HAS_SHEEN "
        "HAS_SHEEN_MAP LAMP_COUNT CLEARCOAT_NORMAL_MAP_sampler NORMAL_MAP CLEARCOAT_NORMAL_UV_SET "
        "TEXCOORD0 gl_BLENDS",
        &variant, &text));
    assert_string_equal(text.items, "a\n// End of the variant\ntrue false true false 3 "
                                    "map_10_sampler table 2 TEXCOORD0 gl_BLENDS");
    pl_load_end(&load);
}

static void a_camera_frames_a_clip_that_was_bound_from_another_scene(void **state) {
    (void)state;
    const scene_text still = {.materials = {""}, .nodes = "{'name':'a','mesh':0}"};
    const plinth_scene *source = load_gltf(
        "'nodes':[{'name':'a'}],'animations':[{'samplers':[{'input':0,'output':1}],"
        "'channels':[{'sampler':0,'target':{'node':0,'path':'translation'}}]}]",
        (gltf_floats[]){GLTF_FLOATS("SCALAR", 0, 1), GLTF_FLOATS("VEC3", 0, 0, 0, 8, 0, 0), {0}},
        NULL);
    planned made = plan_scene(make_scene(still), front_view());
    const plinth_clip *clip = plinth_bind_clip(made.scene, source, source->animations[0], NULL);
    assert_non_null(clip);
    plinth_view view = {0};
    plinth_framing framing = {.clip = clip->animation};
    assert_true(pl_gpu_place_camera(made.model, &view, sizeof view, &framing, sizeof framing));
    assert_float_equal(view.target[0], 4, 1e-4F);

    plinth_pose *pose = plinth_pose_create(made.scene);
    plinth_pose_sample(pose, clip->animation, 0.5F);
    plinth_view posed = front_view();
    posed.pose = pose;
    plan_again(&made, &posed);
    assert_int_equal(made.plan->call_count, 1); /* the finish: the square has left the picture */
    plinth_pose_sample(pose, clip->animation, 0);
    plan_again(&made, &posed);
    assert_int_equal(made.plan->call_count, 2);
    plinth_pose_free(pose);

    framing.clip = source->animations[0];
    assert_false(pl_gpu_place_camera(made.model, &view, sizeof view, &framing, sizeof framing));
    plinth_clip_free(clip);
    free_planned(made);
    plinth_scene_free(source);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(plain_materials_share_one_shader_with_no_extension),
        cmocka_unit_test(a_later_picture_reuses_the_environment_and_the_shaders),
        cmocka_unit_test(solids_come_first_and_veils_from_the_back),
        cmocka_unit_test(only_the_strongest_of_many_lamps_get_shadow_maps),
        cmocka_unit_test(a_camera_frames_a_clip_that_was_bound_from_another_scene),
        FOLDER_TEST(maps_of_one_image_share_a_unit),
        FOLDER_TEST(a_map_past_the_last_unit_is_left_out_with_a_warning),
        cmocka_unit_test(a_variant_replaces_whole_names_only),
    };
    return cmocka_run_group_tests(tests, open_studio, close_studio);
}
