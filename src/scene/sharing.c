/* Records the parts that share another's geometry, and gives them its ranges at the end. */
#include "scene/sharing.h"

#include "base/limits.h"
#include "mesh/refine/tangents/tangents.h"

#define CORNERS_PER_STEP 4

bool pl_may_share_parts(const pl_builder *builder) {
    return !builder->load->options.merge;
}

uint32_t pl_sharing_class(const plinth_material *material) {
    return pl_tangent_uvs_wanted_by(material);
}

const plinth_material *pl_shaping_material(const pl_builder *builder,
                                           const plinth_material *material,
                                           const pl_part_details *details) {
    size_t count = details && details->variant_materials ? builder->variant_count : 0;
    for (size_t i = 0; i < count && pl_sharing_class(material) == PL_NONE; i++) {
        const plinth_material *other = details->variant_materials[i];
        material = other && pl_sharing_class(other) != PL_NONE ? other : material;
    }
    return material;
}

bool pl_share_part(pl_builder *builder, size_t original, plinth_mesh *mesh,
                   const plinth_material *material, const pl_part_details *details) {
    pl_sharer added = {mesh, material, original, builder->parts.count, details};
    return PL_APPEND(builder->load, &builder->sharers, added);
}

bool pl_count_sharers(const pl_builder *builder) {
    uint64_t corner_count = 0;
    for (size_t i = 0; i < builder->sharers.count; i++) {
        corner_count += builder->parts.items[builder->sharers.items[i].original].part->index_count;
    }
    return pl_count_effort(builder->load, corner_count / CORNERS_PER_STEP);
}

bool pl_list_with_sharers(const pl_builder *builder, const pl_geometries *geometries,
                          pl_geometries *all) {
    size_t count = builder->sharers.count;
    pl_geometry *views = pl_scratch_record(builder->load, count, sizeof *views);
    if (!views || !PL_RESERVE(builder->load, all, geometries->count + count)) {
        return false;
    }
    for (size_t i = 0; i < geometries->count; i++) {
        all->items[all->count++] = geometries->items[i];
    }
    for (size_t i = 0; i < count; i++) {
        views[i] = *geometries->items[builder->sharers.items[i].original];
        views[i].mesh = builder->sharers.items[i].mesh;
        all->items[all->count++] = &views[i];
    }
    return true;
}

/* Where the submeshes of each of the reader's parts start, and then where the last ones end. */
static size_t *find_starts(pl_load *load, const pl_mesh_parts *submeshes) {
    size_t whole_count = PL_LAST(submeshes).whole + 1;
    size_t *starts = pl_scratch_record(load, whole_count + 1, sizeof *starts);
    for (size_t i = 0; starts && i < submeshes->count; i++) {
        starts[submeshes->items[i].whole + 1] = i + 1;
    }
    return starts;
}

static bool add_copy(pl_builder *builder, const pl_sharer *sharer, const pl_mesh_part *submesh) {
    plinth_part *part = pl_record(builder->load, 1, sizeof *part);
    if (!part) {
        return false;
    }
    *part = *submesh->part;
    part->material = sharer->material;
    return PL_APPEND(builder->load, &builder->parts,
                     (pl_mesh_part){.mesh = sharer->mesh,
                                    .part = part,
                                    .geometry = submesh->geometry,
                                    .details = sharer->details});
}

static bool add_own_parts(pl_builder *builder, const pl_mesh_parts *own, size_t *next, size_t end) {
    while (*next < end && PL_APPEND(builder->load, &builder->parts, own->items[*next])) {
        ++*next;
    }
    return *next == end;
}

bool pl_add_sharers(pl_builder *builder) {
    if (builder->sharers.count == 0) {
        return true;
    }
    pl_mesh_parts own = builder->parts;
    const size_t *starts = find_starts(builder->load, &own);
    builder->parts = (pl_mesh_parts){0};
    size_t next = 0;
    bool done = starts != NULL;
    for (size_t i = 0; done && i < builder->sharers.count; i++) {
        const pl_sharer *sharer = &builder->sharers.items[i];
        done = add_own_parts(builder, &own, &next, starts[sharer->parts_before]);
        for (size_t at = starts[sharer->original]; done && at < starts[sharer->original + 1];
             at++) {
            done = add_copy(builder, sharer, &own.items[at]);
        }
    }
    return done && add_own_parts(builder, &own, &next, own.count);
}
