/* Counts degenerate triangles, normals that oppose the winding and missing uvs. */
#include "inspect/flaws.h"

#include "inspect/corners.h"
#include "support/report.h"

#include <float.h>
#include <stdlib.h>

typedef enum flaw {
    FLAW_NO_AREA,
    FLAW_OPPOSED_NORMALS,
    FLAW_NO_UVS,
    FLAW_COUNT
} flaw;

static const struct {
    const char *code;
    const char *triangle; /* ends "a triangle ..." */
} flaws[FLAW_COUNT] = {
    [FLAW_NO_AREA] = {"degenerate-triangle", "with no area"},
    [FLAW_OPPOSED_NORMALS] = {"normals-oppose-winding", "whose normals oppose its winding"},
    [FLAW_NO_UVS] = {"texture-without-uvs", "with a texture but no uvs"},
};

/* Corners on one line seldom stay exactly on it as floats, so a triangle counts as flat if its
 * height is below a float's precision of its longest side. */
static bool has_no_area(const pl_vector corners[3], pl_vector normal) {
    double longest_squared = 0;
    for (size_t i = 0; i < 3; i++) {
        pl_vector side = pl_minus(corners[(i + 1) % 3], corners[i]);
        double squared = pl_dot(side, side);
        longest_squared = squared > longest_squared ? squared : longest_squared;
    }
    double least = longest_squared * FLT_EPSILON;
    return pl_dot(normal, normal) <= least * least;
}

typedef struct tally {
    uint64_t of[FLAW_COUNT];
} tally;

static tally count_flawed_triangles(const plinth_part *part) {
    tally counts = {{0}};
    pl_attribute_reader positions = pl_open_attribute(part, PLINTH_POSITION);
    pl_attribute_reader normals = pl_open_attribute(part, PLINTH_NORMAL);
    for (size_t first = 0; first < pl_part_corner_count(part); first += 3) {
        pl_vector corners[3];
        for (size_t i = 0; i < 3; i++) {
            corners[i] = pl_attribute_at(&positions, pl_corner_vertex(part, first + i));
        }
        pl_vector front = face_normal(corners[0], corners[1], corners[2]);
        if (has_no_area(corners, front)) {
            counts.of[FLAW_NO_AREA]++;
            continue;
        }
        double agreement = 0;
        for (size_t i = 0; i < 3 && normals.attribute; i++) {
            agreement +=
                pl_dot(front, pl_attribute_at(&normals, pl_corner_vertex(part, first + i)));
        }
        counts.of[FLAW_OPPOSED_NORMALS] += agreement < 0;
    }
    return counts;
}

/* A reflection map is looked up by direction, so it needs none. */
static bool lacks_uvs(const plinth_part *part) {
    for (size_t i = 0; i < part->material->texture_count; i++) {
        const plinth_texture *texture = part->material->textures[i];
        if (texture->slot != PLINTH_SLOT_REFLECTION &&
            !plinth_find_attribute(part->buffers, PLINTH_UV, texture->uv_set)) {
            return true;
        }
    }
    return false;
}

typedef struct owned_part {
    const plinth_part *part;
    size_t mesh;
} owned_part;

static int compare_parts(const void *first, const void *second) {
    return compare_ranges(((const owned_part *)first)->part, ((const owned_part *)second)->part);
}

/* The parts of triangles, with those that share a range together. NULL if out of memory. */
static owned_part *list_surfaces(const plinth_scene *scene, size_t *count) {
    size_t room = 1;
    for (size_t i = 0; i < scene->mesh_count; i++) {
        room += scene->meshes[i]->part_count;
    }
    owned_part *list = calloc(room, sizeof *list);
    if (!list) {
        return NULL;
    }
    for (size_t i = 0; i < scene->mesh_count; i++) {
        for (size_t j = 0; j < scene->meshes[i]->part_count; j++) {
            if (scene->meshes[i]->parts[j]->topology == PLINTH_TRIANGLES) {
                list[(*count)++] = (owned_part){scene->meshes[i]->parts[j], i};
            }
        }
    }
    qsort(list, *count, sizeof *list, compare_parts);
    return list;
}

static bool count_flaws(const plinth_scene *scene, tally *by_mesh) {
    size_t count = 0;
    owned_part *list = list_surfaces(scene, &count);
    tally found = {{0}};
    for (size_t i = 0; i < count; i++) {
        const plinth_part *part = list[i].part;
        if (i == 0 || compare_ranges(list[i - 1].part, part) != 0) {
            found = count_flawed_triangles(part);
        }
        found.of[FLAW_NO_UVS] = lacks_uvs(part) ? pl_part_corner_count(part) / 3 : 0;
        for (flaw kind = 0; kind < FLAW_COUNT; kind++) {
            by_mesh[list[i].mesh].of[kind] += found.of[kind];
        }
    }
    bool had_memory = list != NULL;
    free(list);
    return had_memory;
}

static size_t report_mesh(const plinth_mesh *mesh, const uint64_t counts[FLAW_COUNT],
                          const char *file) {
    size_t reported = 0;
    for (flaw kind = 0; kind < FLAW_COUNT; kind++) {
        if (counts[kind] > 0) {
            report_new_warning(file, flaws[kind].code, counts[kind], "mesh '%s' has a triangle %s",
                               *mesh->name ? mesh->name : "(unnamed)", flaws[kind].triangle);
            reported++;
        }
    }
    return reported;
}

bool report_flaws(const plinth_scene *scene, const char *file, size_t *warning_count) {
    bool *is_used = calloc(scene->material_count + 1, sizeof *is_used); /* never 0 */
    tally *by_mesh = calloc(scene->mesh_count + 1, sizeof *by_mesh);
    if (!is_used || !by_mesh || !count_flaws(scene, by_mesh)) {
        free(is_used);
        free(by_mesh);
        return false;
    }
    for (size_t i = 0; i < scene->mesh_count; i++) {
        const plinth_mesh *mesh = scene->meshes[i];
        *warning_count += report_mesh(mesh, by_mesh[i].of, file);
        for (size_t j = 0; j < mesh->part_count; j++) {
            is_used[mesh->parts[j]->default_material->index] = true;
            for (size_t k = 0; k < scene->variant_count; k++) {
                is_used[plinth_variant_material(mesh->parts[j], scene->variants[k])->index] = true;
            }
        }
    }
    for (size_t i = 0; i < scene->material_count; i++) {
        if (!is_used[i]) {
            report_new_warning(file, "unused-material", 1, "no mesh uses material '%s'",
                               scene->materials[i]->name);
            ++*warning_count;
        }
    }
    free(is_used);
    free(by_mesh);
    return true;
}
