/* UsdUVTexture, and MaterialX's and RealityKit's image nodes. Their uvs have v upward, and plinth's
 * downward. */
#include "formats/usd/schemas/materials/maps.h"

#include "base/math/matrix.h"
#include "base/math/numbers.h"
#include "formats/usd/composition/assets.h"
#include "formats/usd/schemas/geometry/primvars.h"

#define MOST_PLACEMENTS 16

bool pl_usd_reads_image(const pl_usd_link *link) {
    static const char *const ids[] = {
        "UsdUVTexture",    "image_",         "tiledimage_",         "gltf_image",
        "gltf_colorimage", "gltf_normalmap", "RealityKitTexture2D", NULL};
    return pl_usd_is_any_shader(link, ids);
}

const char *pl_usd_primvar_read_by(pl_usd *usd, const pl_usd_link *link) {
    bool is_usds = pl_usd_is_shader(link, "UsdPrimvarReader");
    if (!is_usds && !pl_usd_is_shader(link, "geompropvalue")) {
        return pl_usd_is_shader(link, "geomcolor") ? "displayColor" : NULL;
    }
    const pl_usd_token *name =
        pl_usd_input_word(usd, link->shader, is_usds ? "varname" : "geomprop");
    return name ? name->text.start : "";
}

/* ---- Placement ----------------------------------------------------------------------------- */

/* Scales, turns counter-clockwise and then moves. Only x and y matter. */
static pl_affine placement(double scale_u, double scale_v, double degrees, double move_u,
                           double move_v) {
    pl_angle angle = pl_angle_of(degrees);
    return (pl_affine){{angle.cosine * scale_u, angle.sine * scale_u, 0},
                       {-angle.sine * scale_v, angle.cosine * scale_v, 0},
                       {0, 0, 1},
                       {move_u, move_v, 0}};
}

/* What turns v upward into v downward, and back. */
static pl_affine turned_over(const pl_affine *matrix) {
    const pl_affine flip = placement(1, -1, 0, 0, 1);
    pl_affine half = pl_affine_product(matrix, &flip);
    return pl_affine_product(&flip, &half);
}

/* MaterialX's place2d moves the image, and so the uvs the other way, about a pivot. */
static pl_affine place_image(pl_usd *usd, const pl_usd_prim *shader, const float scale[4],
                             float degrees, const float offset[4]) {
    float pivot[4] = {0};
    pl_usd_input_numbers(usd, shader, "pivot", pivot);
    pl_affine from_pivot = placement(1, 1, 0, -pivot[0], -pivot[1]);
    pl_affine placed = placement(1 / (double)scale[0], 1 / (double)scale[1], -degrees,
                                 (double)pivot[0] - offset[0], (double)pivot[1] - offset[1]);
    return pl_affine_product(&placed, &from_pivot);
}

/* Of UsdTransform2d, place2d or a gltf_ image. */
static pl_affine read_transform(pl_usd *usd, const pl_usd_link *link) {
    float scale[4] = {1, 1};
    float degrees[4] = {0};
    float offset[4] = {0};
    bool is_usds = pl_usd_is_shader(link, "UsdTransform2d");
    pl_usd_input_numbers(usd, link->shader, "scale", scale);
    pl_usd_input_numbers(usd, link->shader, is_usds ? "rotation" : "rotate", degrees);
    pl_usd_input_numbers(usd, link->shader, is_usds ? "translation" : "offset", offset);
    if (pl_usd_is_shader(link, "place2d")) {
        return place_image(usd, link->shader, scale, degrees[0], offset);
    }
    pl_affine matrix =
        placement(scale[0], scale[1], is_usds ? degrees[0] : -degrees[0], offset[0], offset[1]);
    return is_usds ? matrix : turned_over(&matrix);
}

/* What a shader does to the uvs that it is given. Returns the input that gives them, or NULL. */
static const char *read_placement(pl_usd *usd, const pl_usd_link *link, pl_affine *matrix) {
    float scale[4] = {1, 1};
    float offset[4] = {0};
    bool is_usds = pl_usd_is_shader(link, "UsdTransform2d");
    if (is_usds || pl_usd_is_shader(link, "place2d") || pl_usd_is_shader(link, "gltf_")) {
        *matrix = read_transform(usd, link);
        return is_usds ? "in" : "texcoord";
    }
    if (pl_usd_is_shader(link, "tiledimage_")) {
        pl_usd_input_numbers(usd, link->shader, "uvtiling", scale);
        pl_usd_input_numbers(usd, link->shader, "uvoffset", offset);
        *matrix = placement(scale[0], scale[1], 0, -offset[0], -offset[1]);
        return "texcoord";
    }
    if (pl_usd_is_shader(link, "RealityKitTexture2D")) {
        float keeps_v[4] = {0};
        pl_usd_input_numbers(usd, link->shader, "no_flip_v", keeps_v);
        *matrix = keeps_v[0] != 0 ? placement(1, -1, 0, 0, 1) : pl_affine_identity();
        return "texcoord";
    }
    bool adds = pl_usd_is_shader(link, "add_");
    if (adds || pl_usd_is_shader(link, "multiply_")) {
        pl_usd_input_numbers(usd, link->shader, "in2", adds ? offset : scale);
        *matrix = placement(scale[0], scale[1], 0, offset[0], offset[1]);
        return "in1";
    }
    *matrix = pl_affine_identity();
    return pl_usd_is_shader(link, "UsdUVTexture")                                 ? "st"
           : pl_usd_is_shader(link, "image_")                                     ? "texcoord"
           : pl_usd_is_shader(link, "convert_") || pl_usd_is_shader(link, "dot_") ? "in"
                                                                                  : NULL;
}

static void set_placement(const pl_affine *stated, plinth_texture *texture) {
    pl_affine m = turned_over(stated);
    const float matrix[9] = {pl_tidy_float(m.x.x),           pl_tidy_float(m.x.y),           0,
                             pl_tidy_float(m.y.x),           pl_tidy_float(m.y.y),           0,
                             pl_tidy_float(m.translation.x), pl_tidy_float(m.translation.y), 1};
    bool turns = stated->x.y != 0 || stated->y.x != 0;
    memcpy(texture->uv_transform, matrix, sizeof matrix);
    texture->scale[0] = pl_tidy_float(turns ? pl_length(stated->x) : stated->x.x);
    texture->scale[1] = pl_tidy_float(turns ? pl_length(stated->y) : stated->y.y);
    texture->offset[0] = pl_tidy_float(stated->translation.x);
    texture->offset[1] = pl_tidy_float(stated->translation.y);
}

static void read_uvs(pl_usd *usd, pl_usd_link link, pl_usd_map *map) {
    pl_affine all = pl_affine_identity();
    pl_affine own;
    const char *input;
    for (size_t i = 0; i < MOST_PLACEMENTS && (input = read_placement(usd, &link, &own)) != NULL;
         i++) {
        all = pl_affine_product(&all, &own);
        link = pl_usd_input(usd, link.shader, input);
    }
    set_placement(&all, &map->texture);
    const char *primvar = pl_usd_primvar_read_by(usd, &link);
    float set[4] = {0};
    if (primvar) {
        map->uv_name = pl_usd_name(&usd->stage, PL_USD_PRIMVAR_PREFIX, primvar);
    } else if (pl_usd_is_shader(&link, "texcoord_")) {
        pl_usd_input_numbers(usd, link.shader, "index", set);
    } else if (link.shader) {
        PL_USD_WARN(usd, "unsupported-material", link.shader,
                    "the shader '%.*s' is not read, so a map uses the mesh's uvs",
                    PL_SPAN_ARGS(link.id));
    }
    map->texture.uv_set = set[0] >= 0 && set[0] < UINT8_MAX ? (uint32_t)set[0] : 0;
}

/* ---- Sampling ------------------------------------------------------------------------------ */

/* `axis` is 0 for u and 1 for v. No GPU library here has a border, so "black" clamps. */
static plinth_wrap wrap_of(pl_usd *usd, const pl_usd_prim *shader, size_t axis) {
    static const char *const inputs[][2] = {
        {"wrapS", "wrapT"}, {"uaddressmode", "vaddressmode"}, {"u_wrap_mode", "v_wrap_mode"}};
    const pl_usd_token *word = NULL;
    for (size_t i = 0; !word && i < PL_COUNT_OF(inputs); i++) {
        word = pl_usd_input_word(usd, shader, inputs[i][axis]);
    }
    if (pl_usd_is_among(word, "mirror mirrored_repeat")) {
        return PLINTH_WRAP_MIRROR;
    }
    bool clamps =
        pl_usd_is_among(word, "clamp black constant clamp_to_edge clamp_to_border clamp_to_zero");
    return clamps ? PLINTH_WRAP_CLAMP : PLINTH_WRAP_REPEAT;
}

bool pl_usd_is_gamma_encoded(const pl_usd_token *color_space) {
    return color_space &&
           pl_span_is_among((pl_span){color_space->text.start, PL_MIN(color_space->text.size, 4)},
                            "srgb g22_ g18_ gamm");
}

/* "auto" leaves it to the slot. A file may also have a colour space's name, such as "lin_rec709".
 */
static void read_color_space(pl_usd *usd, const pl_usd_prim *shader, const pl_usd_attribute *file,
                             plinth_texture *texture) {
    const pl_usd_token *stated = pl_usd_input_word(usd, shader, "sourceColorSpace");
    stated = stated && !pl_usd_is(stated, "auto")
                 ? stated
                 : pl_usd_read_word(pl_usd_field_of(file->spec, "colorSpace"));
    if (stated && stated->text.size > 0 && !pl_usd_is(stated, "auto")) {
        texture->color_space =
            pl_usd_is_gamma_encoded(stated) ? PLINTH_COLOR_SPACE_SRGB : PLINTH_COLOR_SPACE_DATA;
    }
}

bool pl_usd_read_map(pl_usd *usd, const pl_usd_link *link, pl_usd_map *map) {
    const pl_usd_prim *shader = link->shader;
    pl_usd_attribute file = pl_usd_input(usd, shader, "file").value;
    const pl_usd_token *name = pl_usd_read_word(pl_usd_at_rest(usd, &file));
    if (!name || name->text.size == 0) {
        return !pl_failed(usd->load);
    }
    plinth_texture *texture = &map->texture;
    pl_usd_warn_if_varies(usd, &file);
    texture->image = pl_usd_add_image(&usd->stage, file.spec, name);
    texture->wrap_u = wrap_of(usd, shader, 0);
    texture->wrap_v = wrap_of(usd, shader, 1);
    if (pl_usd_is(pl_usd_input_word(usd, shader, "filtertype"), "closest")) {
        texture->mag_filter = texture->min_filter = PLINTH_FILTER_NEAREST;
    }
    read_color_space(usd, shader, &file, texture);
    read_uvs(usd, *link, map);
    return !pl_failed(usd->load);
}
