/* The geometry's entry points: from the tables to the builder's parts, with their warnings. */
#include "formats/gltf/geometry/geometry.h"

#include "base/limits.h"
#include "base/math/matrix.h"
#include "formats/gltf/geometry/levels.h"
#include "formats/gltf/geometry/tables.h"
#include "mesh/influences.h"
#include "scene/sharing.h"

bool pl_gltf_begin_geometry(pl_gltf *gltf) {
    pl_load *load = gltf->load;
    pl_gltf_geometry *geometry = pl_scratch_record(load, 1, sizeof *geometry);
    if (!geometry) {
        return false;
    }
    geometry->buffers = pl_scratch_record(load, gltf->buffers.count, sizeof(pl_gltf_buffer));
    geometry->views = pl_scratch_record(load, gltf->views.count, sizeof(pl_gltf_view));
    geometry->accessors = pl_scratch_record(load, gltf->accessors.count, sizeof(pl_gltf_accessor));
    geometry->meshes = pl_scratch_record(load, gltf->meshes.count, sizeof(pl_gltf_made_mesh));
    geometry->loader.load = load;
    gltf->geometry = pl_failed(load) ? NULL : geometry;
    return gltf->geometry != NULL;
}

static bool load_view(pl_gltf *gltf, pl_gltf_view *view) {
    pl_gltf_loader *loader = &gltf->geometry->loader;
    return pl_gltf_want_view(loader, view) && pl_gltf_load_views(loader);
}

bool pl_gltf_copy_view(pl_gltf *gltf, size_t view, char **block, size_t *size) {
    pl_gltf_view *found = pl_gltf_view_at(gltf, view);
    if (!found || (found->meshopt.mode != PL_MESHOPT_NONE && !load_view(gltf, found))) {
        return false;
    }
    *size = (size_t)PL_MIN(found->size, SIZE_MAX);
    *block = pl_allocate(gltf->load, *size, 1);
    const char *bytes = *block ? pl_gltf_fetch(gltf->load, found, 0, *size, *block) : NULL;
    if (bytes && bytes != *block) {
        memcpy(*block, bytes, *size);
    }
    return bytes != NULL;
}

static bool warn_of_repairs(pl_load *load, const char *code, size_t count, const char *message) {
    return count == 0 || pl_warn_times(load, code, pl_whole_model(load), count, "%s", message);
}

bool pl_gltf_read_floats(pl_gltf *gltf, size_t accessor, uint32_t width, float **values,
                         size_t *count) {
    const pl_gltf_accessor *found = pl_gltf_accessor_at(gltf, accessor);
    if (!found || !pl_gltf_check_count(gltf, found)) {
        return false;
    }
    const pl_gltf_items *items = &found->items;
    if (items->width != width) {
        return pl_json_fail(pl_json_item(&gltf->accessors, accessor),
                            "has %u components in each item, but its use needs %u", items->width,
                            width);
    }
    if (!pl_count_effort(gltf->load, (uint64_t)items->count * width / 4)) {
        return false;
    }
    *count = items->count;
    *values = pl_allocate(gltf->load, *count, width * sizeof(float));
    if (!*values || (items->view && !load_view(gltf, items->view))) {
        return false;
    }
    pl_gltf_take_floats(found, (pl_gltf_pick){.count = items->count}, width, *values);
    return warn_of_repairs(gltf->load, "bad-number", pl_make_finite(*values, *count * width),
                           "a number in a skin, animation or instance is not finite, so it is 0");
}

static bool warn_of_primitive(pl_load *load, const pl_gltf_primitive *primitive) {
    static const char *const warnings[][2] = {
        [PLINTH_NORMAL] = {"bad-normal", "a normal has no length or is no number; it is ignored"},
        [PLINTH_UV] = {"bad-uv", "a uv is not a finite number, so it is 0"},
        [PLINTH_COLOR] = {"bad-color", "a colour is not a finite number, so it is 0"},
        [PLINTH_TANGENT] = {"bad-tangent", "a tangent has no direction, so it is given one"}};
    for (pl_channel_id id = PL_NORMALS; id < PL_JOINTS; id++) {
        const char *const *warning = warnings[pl_kind_of(id)->semantic];
        warn_of_repairs(load, warning[0], primitive->repairs.values[id], warning[1]);
    }
    return warn_of_repairs(load, "bad-number", primitive->repairs.deltas,
                           "a number in a morph target is not finite, so it is 0") &&
           warn_of_repairs(load, "bad-number", primitive->repairs.customs,
                           "a number in a custom attribute is not finite, so it is 0") &&
           warn_of_repairs(load, "bad-lod", primitive->repairs.levels,
                           "a level of detail is ignored: it has an index that is out of range, or "
                           "that the finest level doesn't use") &&
           pl_warn_of_dropped_influences(load, pl_whole_model(load),
                                         primitive->repairs.influences) &&
           !pl_failed(load);
}

static bool add_part(pl_builder *builder, pl_gltf_primitive *primitive) {
    if (primitive->repeats) {
        return pl_share_part(builder, primitive->repeats->place_in_builder, primitive->mesh,
                             primitive->material, primitive->details);
    }
    primitive->place_in_builder = builder->parts.count;
    pl_source *source = primitive->source;
    const plinth_part *placed = &primitive->placed;
    const plinth_material *material =
        pl_shaping_material(builder, primitive->material, primitive->details);
    source->customs = primitive->customs; /* an interleaved source's parts may each have others */
    pl_run run = {.face_size = pl_gltf_face_size(primitive->mode),
                  .part = pl_add_part(builder, source, primitive->mesh, material,
                                      pl_gltf_topology(primitive->mode))};
    if (run.part == PL_NONE) {
        return false;
    }
    PL_LAST(&builder->parts).details = primitive->details;
    run.face_count = placed->index_count / run.face_size;
    plinth_part *part = source->parts.items[run.part].result;
    if (source->interleaved) {
        part->first_index = placed->first_index;
        part->index_count = placed->index_count;
        part->base_vertex = placed->base_vertex;
        part->vertex_count = placed->vertex_count;
        part->bounds = placed->bounds;
    }
    return pl_add_run(builder->load, source, run) &&
           (!source->interleaved || primitive->level_count == 0 ||
            pl_gltf_place_levels(builder->load, primitive, part));
}

static bool read_primitives(pl_gltf *gltf, pl_gltf_geometry *geometry) {
    pl_gltf_primitives *primitives = &geometry->primitives;
    pl_begin_stage(gltf->load, 0.1F, 0.35F);
    bool done = pl_gltf_find_repeats(gltf->builder, primitives) &&
                pl_gltf_stream(gltf->builder, &geometry->loader, primitives);
    pl_begin_stage(gltf->load, 0.35F, 0.6F);
    done = done && pl_gltf_gather(gltf->builder, &geometry->loader, primitives);
    for (size_t i = 0; done && i < primitives->count; i++) {
        done = add_part(gltf->builder, &primitives->items[i]) &&
               warn_of_primitive(gltf->load, &primitives->items[i]);
    }
    return done;
}

bool pl_gltf_finish_geometry(pl_gltf *gltf) {
    pl_gltf_geometry *geometry = gltf->geometry;
    if (!geometry) {
        return !pl_failed(gltf->load);
    }
    bool done = !pl_failed(gltf->load) && pl_end_materials(gltf->builder) &&
                read_primitives(gltf, geometry);
    pl_gltf_release_views(&geometry->loader);
    pl_release(gltf->load, geometry->primitives.items);
    for (size_t i = 0; i < gltf->buffers.count; i++) {
        if (geometry->buffers[i].owns_file) {
            pl_file_close(gltf->load, &geometry->buffers[i].file);
        }
    }
    gltf->geometry = NULL;
    return done;
}
