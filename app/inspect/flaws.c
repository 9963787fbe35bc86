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
static bool has_no_area(const vector corners[3], vector normal) {
    double longest_squared = 0;
    for (size_t i = 0; i < 3; i++) {
        vector side = vector_between(corners[i], corners[(i + 1) % 3]);
        double squared = vector_dot(side, side);
        longest_squared = squared > longest_squared ? squared : longest_squared;
    }
    double least = longest_squared * FLT_EPSILON;
    return vector_dot(normal, normal) <= least * least;
}

static void count_flawed_triangles(const plinth_part *part, uint64_t counts[FLAW_COUNT]) {
    attribute_reader positions = read_attribute(part, PLINTH_POSITION);
    attribute_reader normals = read_attribute(part, PLINTH_NORMAL);
    for (size_t first = 0; first < corner_count(part); first += 3) {
        vector corners[3];
        for (size_t i = 0; i < 3; i++) {
            corners[i] = attribute_at(&positions, corner_vertex(part, first + i));
        }
        vector front = face_normal(corners[0], corners[1], corners[2]);
        if (has_no_area(corners, front)) {
            counts[FLAW_NO_AREA]++;
            continue;
        }
        double agreement = 0;
        for (size_t i = 0; i < 3 && normals.attribute; i++) {
            agreement += vector_dot(front, attribute_at(&normals, corner_vertex(part, first + i)));
        }
        counts[FLAW_OPPOSED_NORMALS] += agreement < 0;
    }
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

static size_t report_mesh(const plinth_mesh *mesh, const char *file) {
    uint64_t counts[FLAW_COUNT] = {0};
    for (size_t i = 0; i < mesh->part_count; i++) {
        const plinth_part *part = mesh->parts[i];
        if (part->topology == PLINTH_TRIANGLES) {
            count_flawed_triangles(part, counts);
            counts[FLAW_NO_UVS] += lacks_uvs(part) ? corner_count(part) / 3 : 0;
        }
    }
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
    if (!is_used) {
        return false;
    }
    for (size_t i = 0; i < scene->mesh_count; i++) {
        const plinth_mesh *mesh = scene->meshes[i];
        *warning_count += report_mesh(mesh, file);
        for (size_t j = 0; j < mesh->part_count; j++) {
            is_used[mesh->parts[j]->material->index] = true;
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
    return true;
}
