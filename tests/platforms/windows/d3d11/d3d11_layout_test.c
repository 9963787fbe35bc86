/* Every vertex layout reaches a shader, and what it lacks is neutral. */
#include "fixtures.h"

#include <stdio.h>

#define SHOW(input, semantic)                                                                      \
    "void vertex_main(float2 position : POSITION, " input " : " semantic ",\n"                     \
    "                 out float4 seen : TEXCOORD0, out float4 clip : SV_Position) {\n"             \
    "    clip = float4(position, 0.5, 1);\n"                                                       \
    "    seen = (float4)value;\n"                                                                  \
    "}\n"                                                                                          \
    "float4 pixel_main(float4 seen : TEXCOORD0) : SV_Target { return seen; }\n"

#define THRICE(...)                                                                                \
    { __VA_ARGS__, __VA_ARGS__, __VA_ARGS__ }

static const float color[4] = {0.2F, 0.4F, 0.6F, 1}, tangent[4] = {-0.6F, 0.48F, -0.64F, -1};

static const plinth_scene *load_with(const plinth_attribute *layout, uint32_t count) {
    static const corner_values accessors[] = {{3, {-1, -1, 0, 1, -1, 0, -1, 1, 0}},
                                              {4, THRICE(0.2F, 0.4F, 0.6F, 1)},
                                              {4, THRICE(-0.6F, 0.48F, -0.64F, -1)},
                                              {3, THRICE(0.8F, 0, -0.6F)},
                                              {2, THRICE(0.25F, 0.75F)}};
    return load_gltf("'nodes':[{'mesh':0}],'meshes':[{'primitives':[{'attributes':{'POSITION':0,"
                     "'COLOR_0':1,'TANGENT':2,'NORMAL':3,'TEXCOORD_0':4,'TEXCOORD_1':4}}]}]",
                     accessors, COUNT_OF(accessors),
                     &(plinth_options){.layout = layout, .layout_count = count});
}

/* Returns whether it had to be widened. */
static bool check_attribute(plinth_attribute attribute, const float value[4]) {
    const plinth_attribute layout[] = {{PLINTH_POSITION, PLINTH_FLOAT32, 3, 0, 0, 0}, attribute};
    const plinth_scene *scene = load_with(layout, 2);
    const plinth_d3d11_layouts *layouts = upload(scene, NULL);
    bool is_widened = layouts->model->buffers[0]->vertex_buffers[PLINTH_D3D11_WIDENED_SLOT];
    CHECK_OK(plinth_d3d11_draw(context, layouts));
    uint32_t count = attribute.component_count;
    if (!has_pixel(1, 6, value[0], count > 1 ? value[1] : 0, count > 2 ? value[2] : 0,
                   count > 3 ? value[3] : 1)) {
        fprintf(stderr, "type %d, %u components, offset %u\n", attribute.type, count,
                attribute.offset);
        fail_at(__FILE__, __LINE__, plinth_semantic_name(attribute.semantic));
    }
    discard(layouts);
    plinth_scene_free(scene);
    return is_widened;
}

static void check_type(plinth_semantic semantic, plinth_component_type type, uint32_t size,
                       const float value[4]) {
    for (uint32_t count = 1; count <= 4; count++) {
        CHECK(check_attribute((plinth_attribute){semantic, type, count, 12, 0, 0}, value) ==
              (count * size % 4 != 0));
        /* Aligned for its components, which is not always enough for Direct3D. */
        CHECK(check_attribute((plinth_attribute){semantic, type, count, size, 1, 0}, value) ==
              (size < 4));
    }
}

static void reads_every_component_type(void) {
    use_shaders(SHOW("float4 value", "TANGENT"));
    check_type(PLINTH_TANGENT, PLINTH_FLOAT32, 4, tangent);
    check_type(PLINTH_TANGENT, PLINTH_FLOAT16, 2, tangent);
    check_type(PLINTH_TANGENT, PLINTH_SNORM8, 1, tangent);
    check_type(PLINTH_TANGENT, PLINTH_SNORM16, 2, tangent);
    CHECK(check_attribute((plinth_attribute){PLINTH_TANGENT, PLINTH_SNORM_10_10_10_2, 4, 12, 0, 0},
                          tangent));
    use_shaders(SHOW("float4 value", "COLOR"));
    check_type(PLINTH_COLOR, PLINTH_UNORM8, 1, color);
    check_type(PLINTH_COLOR, PLINTH_UNORM16, 2, color);
    CHECK(!check_attribute((plinth_attribute){PLINTH_COLOR, PLINTH_UNORM_10_10_10_2, 4, 12, 0, 0},
                           color));
    use_shaders(SHOW("float4 value", "TEXCOORD1"));
    CHECK(!check_attribute((plinth_attribute){PLINTH_UV, PLINTH_FLOAT32, 2, 0, 1, 1},
                           (const float[4]){0.25F, 0.75F}));
}

static void widens_several_attributes(void) {
    const plinth_attribute layout[] = {{PLINTH_POSITION, PLINTH_FLOAT16, 3, 0, 0, 0},
                                       {PLINTH_NORMAL, PLINTH_SNORM_10_10_10_2, 4, 8, 0, 0},
                                       {PLINTH_UV, PLINTH_UNORM16, 2, 0, 1, 0}};
    const plinth_scene *scene = load_with(layout, COUNT_OF(layout));
    shade_with("float4(v.normal.xz, v.uv)", "seen");
    const plinth_d3d11_layouts *layouts = upload(scene, NULL);
    CHECK_OK(plinth_d3d11_draw(context, layouts));
    CHECK_PIXEL(1, 6, 0.8F, -0.6F, 0.25F, 0.75F);
    CHECK_UNTOUCHED(6, 1);
    discard(layouts);
    plinth_scene_free(scene);
}

static void fills_in_what_a_mesh_lacks(void) {
    static const struct {
        const char *shaders;
        float is[4];
    } cases[] = {{SHOW("float4 value", "NORMAL"), {0, 0, 1, 0}},
                 {SHOW("float4 value", "TEXCOORD0"), {0, 0, 0, 1}},
                 {SHOW("float4 value", "TEXCOORD3"), {0, 0, 0, 1}},
                 {SHOW("float4 value", "COLOR"), {1, 1, 1, 1}},
                 {SHOW("float4 value", "TANGENT"), {1, 0, 0, 1}},
                 {SHOW("uint4 value", "BLENDINDICES"), {0, 0, 0, 0}},
                 {SHOW("float4 value", "BLENDWEIGHT"), {1, 0, 0, 0}},
                 {SHOW("float4 value", "INSTANCE1"), {0, 1, 0, 0}}};
    const plinth_scene *scene =
        load_with(&(plinth_attribute){PLINTH_POSITION, PLINTH_FLOAT32, 3, 0, 0, 0}, 1);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        use_shaders(cases[i].shaders);
        const plinth_d3d11_layouts *layouts = upload(scene, NULL);
        CHECK_OK(plinth_d3d11_draw(context, layouts));
        CHECK_PIXEL(1, 6, cases[i].is[0], cases[i].is[1], cases[i].is[2], cases[i].is[3]);
        discard(layouts);
    }
    plinth_scene_free(scene);
}

int main(void) {
    open_stage();
    reads_every_component_type();
    widens_several_attributes();
    fills_in_what_a_mesh_lacks();
    return 0;
}
