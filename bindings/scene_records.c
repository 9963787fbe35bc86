/* Tells the host where the fields of plinth.h's records lie, so that it knows no offset itself. */
#include "describe.h"

#include "scene/owner.h"

/* The scripts' names for the values of each enum, in order. */
#define STATUSES "ok argument file format data empty out-of-memory limit cancelled"
#define NORMALS "missing keep smooth flat"
#define SIMD "true false"
#define IMAGES "load decompress headers skip"
#define AXES "default x y z"
#define INDICES "32 16 none"
#define TANGENTS "needed all keep"
#define ALPHA_USES "stated opaque mask blend"
#define MORPHS "auto sparse dense"
#define SEMANTICS "position normal uv color tangent joints weights custom"
#define TYPES                                                                                      \
    "float32 float16 snorm8 unorm8 snorm16 unorm16 snorm10-10-10-2 unorm10-10-10-2 uint8 uint16"
#define FORMATS                                                                                    \
    "unknown rgba8 rgba16f rgba32f bc1 bc2 bc3 bc4 bc4-signed bc5 bc5-signed bc6h bc6h-signed "    \
    "bc7 etc2-rgb etc2-rgb-a1 etc2-rgba eac-r11 eac-rg11 astc"
#define COLOR_SPACES "data srgb"
#define CHANNELS "all red green blue alpha luminance"
#define TOPOLOGIES "triangles lines points"
#define PROJECTIONS "perspective orthographic"
#define LIGHTS "point spot directional ambient"
#define PROPERTIES                                                                                 \
    "translation rotation scale outer-scale morph-weights morph-weight visibility camera light "   \
    "material texture"
#define INTERPOLATIONS "linear step cubic"

static char slots[512]; /* from the material table */

#define TEXTS VALUE(extras), VALUE(extensions)

#define RECORD plinth_error
static const field error_fields[] = {ENUM(status, STATUSES), VALUE(line), VALUE(offset),
                                     VALUE(file), VALUE(cause)};
#undef RECORD

#define RECORD plinth_options
static const field options_fields[] = {
    ENUM(normals, NORMALS),
    VALUE(crease_angle),
    ENUM(simd, SIMD),
    VALUE(memory_limit),
    VALUE(root),
    VALUE(pixel_limit),
    VALUE(depth_limit),
    VALUE(instance_limit),
    VALUE(inflate_limit),
    ENUM(images, IMAGES),
    FIELD(device_formats, "formats", FORMATS, 0),
    ENUM(up, AXES),
    VALUE(scale),
    VALUE(fit),
    VALUE(flip_v),
    VALUE(scene),
    POINTER(layout),
    VALUE(layout_count),
    VALUE(strides),
    ENUM(indices, INDICES),
    ENUM(tangents, TANGENTS),
    VALUE(weld_distance),
    VALUE(weld),
    VALUE(merge),
    VALUE(adjacency),
    VALUE(left_handed),
    VALUE(clockwise),
    VALUE(bottom_left_uvs),
    ENUM(alpha, ALPHA_USES),
    VALUE(variant),
    VALUE(max_influences),
    ENUM(morphs, MORPHS),
    VALUE(absolute_indices),
    VALUE(source_indices),
    VALUE(custom_attributes),
    VALUE(member),
    FIELD(custom_names, "names", "", 0),
    NATIVE(VALUE(path), VALUE(name), VALUE(simplify), VALUE(lod_count), VALUE(optimize),
           VALUE(meshlets), VALUE(max_meshlet_vertices), VALUE(max_meshlet_triangles),
           VALUE(fallback_texture), VALUE(mipmaps), VALUE(keep_all), LIST(clips, text, clip_count),
           VALUE(threads), VALUE(no_huge_pages), POINTER(reader), POINTER(progress))};
#undef RECORD

#define RECORD plinth_warning
static const field warning_fields[] = {VALUE(code), VALUE(message), VALUE(file),
                                       VALUE(line), VALUE(offset),  VALUE(count)};
#undef RECORD

#define RECORD plinth_attribute
static const field attribute_fields[] = {ENUM(semantic, SEMANTICS),
                                         ENUM(type, TYPES),
                                         VALUE(component_count),
                                         VALUE(offset),
                                         VALUE(stream),
                                         VALUE(set)};
#undef RECORD

#define RECORD plinth_stream
static const field stream_fields[] = {VALUE(vertices), VALUE(stride)};
#undef RECORD

#define RECORD plinth_buffers
static const field buffers_fields[] = {
    VALUE(index),         LIST(attributes, attribute, attribute_count),
    VALUE(vertices),      VALUE(vertex_count),
    VALUE(vertex_stride), LIST(streams, stream, stream_count),
    VALUE(indices),       VALUE(index_count),
    VALUE(index_size)};
#undef RECORD

#define RECORD plinth_image_level
static const field image_level_fields[] = {VALUE(pixels), VALUE(face_size), VALUE(row_size),
                                           VALUE(width), VALUE(height)};
#undef RECORD

#define RECORD plinth_image
static const field image_fields[] = {VALUE(index),
                                     VALUE(path),
                                     VALUE(file),
                                     VALUE(encoding),
                                     VALUE(width),
                                     VALUE(height),
                                     VALUE(layer_count),
                                     VALUE(face_count),
                                     ENUM(format, FORMATS),
                                     VALUE(block_width),
                                     VALUE(block_height),
                                     VALUE(block_size),
                                     LIST(levels, image_level, level_count),
                                     ENUM(color_space, COLOR_SPACES),
                                     ENUM(alpha, ALPHA_MODES),
                                     ENUM(relief, RELIEFS),
                                     VALUE(found),
                                     VALUE(embedded),
                                     VALUE(embedded_size),
                                     NATIVE(VALUE(damaged))};
#undef RECORD

#define RECORD plinth_texture
static const field texture_fields[] = {LINK(image, image),
                                       ENUM(slot, slots),
                                       VALUE(rotation),
                                       ENUM(color_space, COLOR_SPACES),
                                       ENUM(channel, CHANNELS),
                                       VALUE(uv_set),
                                       VALUE(uv_transform),
                                       VALUE(scale),
                                       VALUE(offset),
                                       ENUM(wrap_u, WRAPS),
                                       ENUM(wrap_v, WRAPS),
                                       VALUE(strength),
                                       VALUE(inverts_green),
                                       VALUE(bias),
                                       VALUE(gain),
                                       ENUM(mag_filter, FILTERS),
                                       ENUM(min_filter, FILTERS),
                                       ENUM(mip_filter, FILTERS)};
#undef RECORD

#define RECORD plinth_material
static const field material_fields[] = {VALUE(index),
                                        VALUE(name),
                                        VALUE(illumination),
                                        ENUM(alpha_mode, ALPHA_MODES),
                                        VALUE(double_sided),
                                        LIST(textures, texture, texture_count),
                                        VALUE(ignores_diffuse_alpha),
                                        VALUE(unlit),
                                        VALUE(states_alpha_mode),
                                        VALUE(tints_rim),
                                        VALUE(mixed_winding),
                                        VALUE(imitates_transmission),
                                        VALUE(transmissive_color),
                                        TEXTS};
#undef RECORD

#define RECORD plinth_bounds
static const field bounds_fields[] = {VALUE(min), VALUE(max)};
#undef RECORD

#define RECORD plinth_transform
static const field transform_fields[] = {VALUE(translation), VALUE(rotation), VALUE(scale),
                                         VALUE(outer_scale)};
#undef RECORD

#define RECORD plinth_deltas
static const field deltas_fields[] = {ENUM(semantic, SEMANTICS),
                                      VALUE(set),
                                      VALUE(width),
                                      VALUE(values),
                                      VALUE(count),
                                      VALUE(vertices)};
#undef RECORD

#define RECORD plinth_custom_attribute
static const field custom_attribute_fields[] = {VALUE(name), VALUE(width), VALUE(values)};
#undef RECORD

#define RECORD plinth_variant
static const field variant_fields[] = {VALUE(index), VALUE(name), TEXTS};
#undef RECORD

#define RECORD plinth_asset
static const field asset_fields[] = {VALUE(copyright), VALUE(generator), TEXTS, VALUE(file_extras),
                                     VALUE(file_extensions)};
#undef RECORD

#define RECORD plinth_field
static const field field_fields[] = {VALUE(name), VALUE(offset), VALUE(width)};
#undef RECORD

#define RECORD plinth_morph
static const field morph_fields[] = {VALUE(positions), VALUE(normals), VALUE(tangents),
                                     LIST(deltas, deltas, deltas_count)};
#undef RECORD

#ifndef __wasm__
#define RECORD plinth_lod
static const field lod_fields[] = {VALUE(first_index), VALUE(index_count), VALUE(error)};
#undef RECORD

#define RECORD plinth_meshlet
static const field meshlet_fields[] = {
    VALUE(first_vertex),   VALUE(vertex_count), VALUE(first_triangle),
    VALUE(triangle_count), VALUE(center),       VALUE(radius),
    VALUE(cone_apex),      VALUE(cone_axis),    VALUE(cone_cutoff)};
#undef RECORD
#endif

#define RECORD plinth_part
static const field part_fields[] = {
    LINK(buffers, buffers),
    LINK(material, material),
    ENUM(topology, TOPOLOGIES),
    VALUE(first_index),
    VALUE(index_count),
    VALUE(base_vertex),
    VALUE(vertex_count),
    INLINE(bounds, bounds),
    VALUE(first_adjacency_index),
    VALUE(adjacency_index_count),
    LIST(morphs, morph, morph_count),
    VALUE(first_vertex),
    VALUE(source_indices),
    LIST(custom_attributes, custom_attribute, custom_attribute_count),
    LINK(default_material, material),
    POINTER(variant_materials),
    TEXTS,
    NATIVE(LIST(lods, lod, lod_count), POINTER(meshlets), VALUE(meshlet_count),
           VALUE(meshlet_vertices), VALUE(meshlet_vertex_count), VALUE(meshlet_triangles),
           VALUE(meshlet_triangle_count))};
#undef RECORD

#define RECORD plinth_mesh
static const field mesh_fields[] = {VALUE(index), VALUE(name), LIST(parts, part, part_count),
                                    LIST(morph_names, text, morph_count), TEXTS};
#undef RECORD

#define RECORD plinth_camera
static const field camera_fields[] = {
    VALUE(index),     VALUE(name),           LINK(node, node), ENUM(projection, PROJECTIONS),
    VALUE(fov),       VALUE(height),         VALUE(aspect),    VALUE(near_plane),
    VALUE(far_plane), VALUE(width),          VALUE(position),  VALUE(direction),
    VALUE(up),        VALUE(node_direction), VALUE(node_up),   TEXTS};
#undef RECORD

#define RECORD plinth_light
static const field light_fields[] = {VALUE(index),          VALUE(name),
                                     LINK(node, node),      ENUM(type, LIGHTS),
                                     VALUE(color),          VALUE(intensity),
                                     VALUE(attenuation),    VALUE(range),
                                     VALUE(inner_cone),     VALUE(outer_cone),
                                     VALUE(position),       VALUE(direction),
                                     VALUE(node_direction), TEXTS};
#undef RECORD

#define RECORD plinth_skin
static const field skin_fields[] = {VALUE(index), VALUE(name), LIST(joints, node, joint_count),
                                    VALUE(mesh_to_joint), TEXTS};
#undef RECORD

#define RECORD plinth_track
static const field track_fields[] = {
    LINK(node, node),  ENUM(property, PROPERTIES), ENUM(interpolation, INTERPOLATIONS),
    VALUE(times),      VALUE(key_count),           VALUE(values),
    VALUE(width),      LINK(field, field),         LINK(material, material),
    ENUM(slot, slots), VALUE(morph_target)};
#undef RECORD

#define RECORD plinth_animation
static const field animation_fields[] = {VALUE(index),
                                         VALUE(name),
                                         VALUE(duration),
                                         LIST(tracks, track, track_count),
                                         LIST(value_tracks, track, value_track_count),
                                         FIELD(holds, "array", "", 0),
                                         VALUE(hold_count),
                                         TEXTS};
#undef RECORD

#define RECORD plinth_clip
static const field clip_fields[] = {LINK(animation, animation), VALUE(matched_count),
                                    LIST(unmatched, text, unmatched_count),
                                    LIST(warnings, warning, warning_count)};
#undef RECORD

#define RECORD pl_placement
static const field placement_fields[] = {ENUM(up, AXES), VALUE(scale), VALUE(zero)};
#undef RECORD

#define RECORD plinth_draw
static const field draw_fields[] = {
    LINK(buffers, buffers), LINK(material, material), ENUM(topology, TOPOLOGIES),
    VALUE(first_index),     VALUE(index_count),       VALUE(base_vertex),
    VALUE(vertex_count),    VALUE(mesh_to_world),     VALUE(mesh_to_node),
    INLINE(bounds, bounds), LINK(node, node),         LINK(mesh, mesh),
    LINK(part, part)};
#undef RECORD

#define RECORD plinth_node
static const field node_fields[] = {
    VALUE(index),
    VALUE(name),
    LINK(parent, node),
    LIST(children, node, child_count),
    VALUE(node_to_parent),
    VALUE(node_to_world),
    LINK(mesh, mesh),
    LIST(draws, draw, draw_count),
    INLINE(transform, transform),
    VALUE(mesh_to_node),
    VALUE(instance_count),
    LINK(skin, skin),
    VALUE(morph_weights),
    LINK(camera, camera),
    LINK(light, light),
    VALUE(hidden),
    VALUE(visible),
    VALUE(in_scene),
    VALUE(inherits_visibility),
    LIST(instance_attributes, custom_attribute, instance_attribute_count),
    TEXTS};
#undef RECORD

#define RECORD plinth_scene
static const field scene_fields[] = {
    VALUE(format),
    LIST(draws, draw, draw_count),
    LIST(buffers, buffers, buffers_count),
    LIST(nodes, node, node_count),
    LIST(meshes, mesh, mesh_count),
    LIST(materials, material, material_count),
    LIST(images, image, image_count),
    LIST(warnings, warning, warning_count),
    INLINE(bounds, bounds),
    VALUE(origin),
    VALUE(left_handed),
    VALUE(clockwise),
    VALUE(bottom_left_uvs),
    LIST(files, text, file_count),
    LIST(cameras, camera, camera_count),
    LIST(lights, light, light_count),
    LIST(skins, skin, skin_count),
    LIST(animations, animation, animation_count),
    LIST(scene_names, text, scene_count),
    VALUE(scene_index),
    VALUE(extras),
    LINK(asset, asset),
    LIST(variants, variant, variant_count),
    LINK(variant, variant),
    VALUE(member),
    LIST(members, text, member_count),
    {"placement", "inline", "placement", offsetof(pl_owned_scene, placement), 0, 0},
    {"posed_draws", "list", "draw", offsetof(RECORD, draws), 0,
     offsetof(RECORD, posed_draw_count)}};
#undef RECORD

static void describe_material_values(void) {
    const plinth_field *value;
    for (size_t i = 0; (value = plinth_material_field(i)) != NULL; i++) {
        host_field(value->name, value->width > 1 ? "floats" : "float", "", value->offset,
                   value->width * sizeof(float), 0);
    }
}

static void list_slots(void) {
    char *end = slots;
    for (plinth_slot slot = 0; plinth_slot_name(slot); slot++) {
        for (const char *letter = plinth_slot_name(slot); *letter; letter++) {
            *end++ = (char)(*letter == '_' ? '-' : *letter);
        }
        *end++ = ' ';
    }
    end[-1] = '\0';
}

FOR_HOST(describe) void describe_scene_records(void) {
    list_slots();
    DESCRIBE(error);
    DESCRIBE(options);
    DESCRIBE(warning);
    DESCRIBE(attribute);
    DESCRIBE(stream);
    DESCRIBE(buffers);
    DESCRIBE(image_level);
    DESCRIBE(image);
    DESCRIBE(texture);
    DESCRIBE(material);
    describe_material_values();
    DESCRIBE(bounds);
    DESCRIBE(transform);
    DESCRIBE(deltas);
    DESCRIBE(custom_attribute);
    DESCRIBE(variant);
    DESCRIBE(asset);
    DESCRIBE(field);
    DESCRIBE(morph);
#ifndef __wasm__
    DESCRIBE(lod);
    DESCRIBE(meshlet);
#endif
    DESCRIBE(part);
    DESCRIBE(mesh);
    DESCRIBE(camera);
    DESCRIBE(light);
    DESCRIBE(skin);
    DESCRIBE(track);
    DESCRIBE(animation);
    DESCRIBE(clip);
    DESCRIBE_AS(placement, pl_placement);
    DESCRIBE(draw);
    DESCRIBE(node);
    DESCRIBE_AS(scene, pl_owned_scene); /* a pose looks behind its scene for an allocator */
}
