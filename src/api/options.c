/* Copies the caller's options, of any version, and checks them. */
#include "api/options.h"

#include "base/diagnostics.h"
#include "base/growable.h"
#include "mesh/channel.h"
#include "mesh/layout/validate.h"

#include <math.h>

_Static_assert(sizeof(plinth_options) == offsetof(plinth_options, clip_count) + sizeof(size_t),
               "a later field would land in what is padding to older callers");
_Static_assert(sizeof(plinth_error) == 2112, "callers allocate it, so its size is frozen");

static const char *find_geometry_fault(const plinth_options *options) {
    if ((unsigned)options->normals > PLINTH_NORMALS_FLAT) {
        return "options.normals is not a plinth_normals";
    }
    if ((unsigned)options->tangents > PLINTH_TANGENTS_KEEP) {
        return "options.tangents is not a plinth_tangents";
    }
    if ((unsigned)options->indices > PLINTH_INDICES_NONE) {
        return "options.indices is not a plinth_indices";
    }
    if (!isfinite(options->weld_distance) || options->weld_distance < 0) {
        return "options.weld_distance is not a distance";
    }
    if (!(options->simplify >= 0 && options->simplify <= 1)) {
        return "options.simplify is not a share from 0 to 1";
    }
    if (options->indices == PLINTH_INDICES_NONE && (options->lod_count > 0 || options->adjacency)) {
        return "levels of detail and adjacency are indices, so they can't go with no indices";
    }
    if (options->indices == PLINTH_INDICES_NONE && options->absolute_indices) {
        return "options.absolute_indices can't go with no indices";
    }
    if (options->max_influences > PL_MOST_INFLUENCES) {
        return "options.max_influences (--max-influences) is more than 16";
    }
    if ((options->max_meshlet_vertices > 0 && options->max_meshlet_vertices < 3) ||
        options->max_meshlet_vertices > 255 || options->max_meshlet_triangles > 512) {
        return "a meshlet holds from 3 to 255 vertices, and up to 512 triangles";
    }
    if ((unsigned)options->morphs > PLINTH_MORPHS_DENSE) {
        return "options.morphs is not a plinth_morphs";
    }
    return NULL;
}

static const char *find_fault(const plinth_options *options) {
    if ((unsigned)options->simd > PLINTH_SIMD_AVX2) {
        return "options.simd is not a plinth_simd";
    }
    if (isnan(options->crease_angle)) {
        return "options.crease_angle is not a number";
    }
    if ((unsigned)options->images > PLINTH_IMAGES_SKIP) {
        return "options.images is not a plinth_images";
    }
    if ((unsigned)options->alpha > PLINTH_ALPHA_USE_BLEND) {
        return "options.alpha is not a plinth_alpha_use";
    }
    if ((unsigned)options->up > PLINTH_AXIS_Z) {
        return "options.up is not a plinth_axis";
    }
    if (!isfinite(options->scale) || options->scale < 0) {
        return "options.scale is not a positive number";
    }
    if (!options->allocate != !options->release) {
        return "options.allocate and options.release must be given together";
    }
    if (!options->open != !options->read || !options->open != !options->close ||
        (options->list && !options->open)) {
        return "options.open, options.read and options.close must be given together";
    }
    for (size_t i = 0; i < options->clip_count; i++) {
        if (!options->clips || !options->clips[i]) {
            return "options.clips has fewer paths than clip_count";
        }
    }
    return find_geometry_fault(options);
}

bool pl_begin_with_options(pl_load *load, const plinth_options *options, size_t size,
                           const char *path) {
    plinth_options known = {0};
    const char *fault = pl_copy_growable(&known, sizeof known, options, size) ? find_fault(&known)
                                                                              : PL_UNKNOWN_OPTION;
    pl_load_begin(load, &known, path);
    return fault ? pl_fail(load, PLINTH_ERROR_ARGUMENT, pl_whole_model(load), "%s", fault)
                 : pl_validate_layout(load);
}
