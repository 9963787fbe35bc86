/* Indices, topologies, facing, instances, levels of detail and material values. */
#include "fixtures.h"

static const corner_values bottom_left[] = {{3, {-1, -1, 0, 0, -1, 0, -1, 0, 0}}};

/* Draws in the bottom left, mirrored to the bottom right, and turned away in the top left. */
#define THREE_WAYS(material)                                                                       \
    "'nodes':[{'mesh':0},{'mesh':0,'scale':[-1,1,1]},{'mesh':0,'rotation':[1,0,0,0]}],"            \
    "'materials':[" material                                                                       \
    "],'meshes':[{'primitives':[{'attributes':{'POSITION':0},'material':0}]}]"

static void keeps_the_front_for_any_options(void) {
    shade_with("float4(mul(plinth_normal_to_world, v.normal), 1)", "seen");
    for (int i = 0; i < 12; i++) {
        plinth_options options = {
            .indices = (plinth_indices)(i / 4), .left_handed = i & 1, .clockwise = i & 2};
        const plinth_scene *scene = load_gltf(THREE_WAYS("{}"), bottom_left, 1, &options);
        const plinth_d3d11_layouts *layouts = upload(scene, NULL);
        plinth_scene_free(scene);
        CHECK_OK(plinth_d3d11_draw(context, layouts));
        CHECK_PIXEL(0, 7, 0, 0, options.left_handed ? -1 : 1, 1);
        CHECK_PIXEL(7, 7, 0, 0, options.left_handed ? -1 : 1, 1);
        CHECK_UNTOUCHED(0, 0);
        discard(layouts);
    }
}

static bool has_rasterizer(const ID3D11RasterizerState *wanted) {
    ID3D11RasterizerState *state;
    ID3D11DeviceContext_RSGetState(context, &state);
    return state == wanted;
}

static void suspends_culling_but_not_in_pieces(void) {
    const plinth_scene *scene = load_gltf(THREE_WAYS("{'doubleSided':true}"), bottom_left, 1, NULL);
    shade_with("v.color", "seen");
    const plinth_d3d11_layouts *layouts = upload(scene, NULL);
    CHECK_OK(plinth_d3d11_draw_geometry(context, layouts, 2));
    CHECK_OK(plinth_d3d11_draw_one(context, layouts, 3));
    CHECK_OK(plinth_d3d11_draw_one(context, layouts, SIZE_MAX));
    CHECK(count_touched() == 0);
    CHECK_OK(plinth_d3d11_draw_one(context, layouts, 2));
    CHECK_PIXEL(0, 0, 1, 1, 1, 1);
    CHECK_UNTOUCHED(0, 7);
    CHECK(has_rasterizer(NULL));
    discard(layouts);
    plinth_scene_free(scene);
}

/* With more states than a model keeps variants of. */
static void honours_the_callers_rasterizer(void) {
    const plinth_scene *scene = load_gltf(THREE_WAYS("{}"), bottom_left, 1, NULL);
    shade_with("v.color", "seen");
    const plinth_d3d11_layouts *layouts = upload(scene, NULL);
    for (int i = 0; i < 40; i++) {
        D3D11_RASTERIZER_DESC description = {.FillMode = D3D11_FILL_SOLID,
                                             .CullMode = D3D11_CULL_FRONT,
                                             .FrontCounterClockwise = i & 1,
                                             .DepthBias = i};
        ID3D11RasterizerState *state;
        CHECK_OK(ID3D11Device_CreateRasterizerState(device, &description, &state));
        ID3D11DeviceContext_RSSetState(context, state);
        clear_stage();
        CHECK_OK(plinth_d3d11_draw(context, layouts));
        CHECK(has_rasterizer(state));
        CHECK_PIXEL(0, 0, 1, 1, 1, 1);
        CHECK_UNTOUCHED(0, 7);
        CHECK_UNTOUCHED(7, 7);
    }
    ID3D11DeviceContext_RSSetState(context, NULL);
    discard(layouts);
    plinth_scene_free(scene);
}

static void draws_instances(void) {
    const float matrices[3][16] = {{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 1, 0, 1},
                                   {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 1, 0, 0, 1},
                                   {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 1, 1, 0, 1}};
    ID3D11Buffer *buffer = make_buffer(D3D11_BIND_VERTEX_BUFFER, matrices, sizeof matrices);
    const plinth_scene *scene = load_obj("v -1 -1 0\nv 0 -1 0\nv -1 0 0\nf 1 2 3\n", NULL, NULL);
    shade_with("v.instance3", "seen");
    const plinth_d3d11_layouts *layouts = upload(scene, NULL);
    CHECK_OK(plinth_d3d11_draw_instanced(context, layouts, buffer, 0, 0));
    CHECK(plinth_d3d11_draw_instanced(context, layouts, NULL, 0, 1) == E_INVALIDARG);
    CHECK(plinth_d3d11_draw_instanced(context, layouts, buffer, SIZE_MAX, 1) == E_INVALIDARG);
    CHECK(count_touched() == 0);
    CHECK_OK(plinth_d3d11_draw_instanced(context, layouts, buffer, 1, 2));
    CHECK_PIXEL(4, 7, 1, 0, 0, 1);
    CHECK_PIXEL(4, 3, 1, 1, 0, 1);
    CHECK_UNTOUCHED(0, 3);
    CHECK_UNTOUCHED(0, 7);
    CHECK_OK(plinth_d3d11_draw_one_instanced(context, layouts, 0, buffer, 0, 1));
    CHECK_OK(plinth_d3d11_draw(context, layouts));
    CHECK_PIXEL(0, 3, 0, 1, 0, 1);
    CHECK_PIXEL(0, 7, 0, 0, 0, 1);
    discard(layouts);
    plinth_scene_free(scene);
}

static void draws_lines_and_points(void) {
    shade_with("v.color", "seen");
    for (plinth_indices kind = PLINTH_INDICES_32; kind <= PLINTH_INDICES_NONE; kind++) {
        const plinth_scene *scene =
            load_obj("v -2 .875 0\nv 2 .875 0\nv .125 -.875 0\nl 1 2\np 3\n", NULL,
                     &(plinth_options){.indices = kind});
        const plinth_d3d11_layouts *layouts = upload(scene, NULL);
        CHECK_OK(plinth_d3d11_draw(context, layouts));
        CHECK_PIXEL(2, 0, 1, 1, 1, 1);
        CHECK_PIXEL(4, 7, 1, 1, 1, 1);
        CHECK(count_touched() == 9);
        discard(layouts);
        plinth_scene_free(scene);
    }
}

static UINT64 count_vertices_drawn(const plinth_d3d11_layouts *layouts, size_t level) {
    D3D11_QUERY_DESC description = {.Query = D3D11_QUERY_PIPELINE_STATISTICS};
    D3D11_QUERY_DATA_PIPELINE_STATISTICS counts;
    ID3D11Query *query;
    CHECK_OK(ID3D11Device_CreateQuery(device, &description, &query));
    ID3D11Asynchronous *span = (ID3D11Asynchronous *)query;
    ID3D11DeviceContext_Begin(context, span);
    CHECK_OK(plinth_d3d11_draw_lod(context, layouts, 0, level));
    ID3D11DeviceContext_End(context, span);
    while (ID3D11DeviceContext_GetData(context, span, &counts, sizeof counts, 0) == S_FALSE) {
        Sleep(1);
    }
    return counts.IAVertices;
}

/* This build can't simplify, so the levels are written into copies of the scene's records. */
static void draws_levels_of_detail(void) {
    const plinth_scene *scene = load_obj("v -1 -1 0\nv 0 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\n"
                                         "f 1 2 5\nf 2 4 5\nf 2 3 4\n",
                                         NULL, NULL);
    const plinth_lod *lods[] = {&(plinth_lod){0, 6, 0}, &(plinth_lod){6, 3, 0}};
    plinth_part part = *scene->draws[0]->part;
    part.lods = lods;
    part.lod_count = 2;
    plinth_draw draw = *scene->draws[0];
    draw.part = &part;
    plinth_scene with_levels = *scene;
    with_levels.draws = (const plinth_draw *[]){&draw};

    shade_with("v.color", "seen");
    const plinth_d3d11_layouts *layouts = upload(&with_levels, NULL);
    CHECK(count_vertices_drawn(layouts, 99) == 3);
    CHECK_PIXEL(7, 7, 1, 1, 1, 1);
    CHECK_UNTOUCHED(0, 7);
    CHECK(count_vertices_drawn(layouts, 1) == 6);
    CHECK(count_vertices_drawn(layouts, 0) == 9);
    CHECK(count_touched() == 64);
    discard(layouts);
    plinth_scene_free(scene);
}

static void gives_both_shaders_the_materials_values(void) {
    static const struct {
        const char *value;
        float is[4];
    } cases[] = {{"float4(plinth_diffuse, plinth_opacity)", {0.1F, 0.2F, 0.3F, 0.5F}},
                 {"float4(plinth_ambient, plinth_roughness)", {0.4F, 0.5F, 0.6F, 0.25F}},
                 {"float4(plinth_specular, plinth_shininess)", {0.7F, 0.8F, 0.9F, 30}},
                 {"float4(plinth_emissive, plinth_metallic)", {0.3F, 0.2F, 0.1F, 0.75F}},
                 {"float4(mul(plinth_uv_transform, float3(1, 1, 1)), plinth_alpha_cutoff)",
                  {2.5F, 1, 1, 0}}};
    const plinth_scene *scene =
        load_obj(QUAD_OBJ,
                 "Kd .1 .2 .3\nd .5\nKa .4 .5 .6\nPr .25\nKs .7 .8 .9\nNs 30\n"
                 "Ke .3 .2 .1\nPm .75\nmap_Kd -s 2 1 -o .5 0 missing.png",
                 NULL);
    for (size_t i = 0; i < 2 * COUNT_OF(cases); i++) {
        shade_with(i % 2 ? cases[i / 2].value : "v.color", i % 2 ? "seen" : cases[i / 2].value);
        const plinth_d3d11_layouts *layouts = upload(scene, NULL);
        plinth_d3d11_bind_material(context, layouts->model, scene->draws[0]->material->index);
        CHECK_OK(plinth_d3d11_draw_geometry(context, layouts, 0));
        const float *is = cases[i / 2].is;
        CHECK_PIXEL(3, 3, is[0], is[1], is[2], is[3]);
        discard(layouts);
    }
    plinth_scene_free(scene);
}

int main(void) {
    open_stage();
    keeps_the_front_for_any_options();
    suspends_culling_but_not_in_pieces();
    honours_the_callers_rasterizer();
    draws_instances();
    draws_lines_and_points();
    draws_levels_of_detail();
    gives_both_shaders_the_materials_values();
    return 0;
}
