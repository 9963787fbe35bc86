/* `plinth info` for people: a screenful, however large the model. */
#include "commands/info.h"

#include "commands/info_materials.h"
#include "commands/info_variant_sets.h"
#include "scene/type_names.h"
#include "support/layout_text.h"
#include "support/text.h"

#include <string.h>

enum {
    LISTED_ITEMS = 12, /* also of one node's children */
    LISTED_NODES = 32
};

static void print_label(const char *label) {
    printf("  %-10s ", label);
}

static void print_number(uint64_t count, const char *after) {
    printf("%s%s", group_digits(count).text, after);
}

/* As in "1,234,567 triangles". */
static void print_count(uint64_t count, const char *one, const char *many) {
    print_number(count, " ");
    fputs(count == 1 ? one : many, stdout);
}

static void print_primitives(const primitive_counts *counts) {
    const struct {
        uint64_t count;
        const char *one, *many;
    } kinds[] = {{counts->triangles, "triangle", "triangles"},
                 {counts->lines, "line", "lines"},
                 {counts->points, "point", "points"}};
    bool any = false;
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++) {
        if (kinds[i].count > 0) {
            fputs(any ? ", " : "", stdout);
            print_count(kinds[i].count, kinds[i].one, kinds[i].many);
            any = true;
        }
    }
    fputs(any ? "" : "nothing drawn", stdout);
}

static void print_point(const double point[3], int digits) {
    printf("(%.*g, %.*g, %.*g)", digits, point[0], digits, point[1], digits, point[2]);
}

static void print_extent(const plinth_scene *scene, const measurements *measured) {
    const double *min = measured->bounds.min;
    const double *max = measured->bounds.max;
    /* Far from zero, the digits that tell the two corners apart come late. */
    int digits = has_origin(scene) ? 12 : 7;
    print_label("size");
    printf("%g x %g x %g\n", max[0] - min[0], max[1] - min[1], max[2] - min[2]);
    print_label("bounds");
    print_point(min, digits);
    fputs(" to ", stdout);
    print_point(max, digits);
    putchar('\n');
    if (has_origin(scene)) {
        print_label("origin");
        print_point(scene->origin, digits);
        putchar('\n');
    }
    print_label("area");
    printf("%g\n", measured->area);
}

static void print_buffers(const plinth_buffers *buffers) {
    print_label("buffers");
    print_count(buffers->vertex_count, "vertex", "vertices");
    for (size_t i = 0; i < buffers->stream_count; i++) {
        printf("%s%zu", i > 0 ? " + " : " of ", buffers->streams[i]->stride);
    }
    fputs(" bytes, ", stdout);
    if (buffers->index_size > 0) {
        print_count(buffers->index_count, "index", "indices");
        printf(" of %zu bytes\n", buffers->index_size);
    } else {
        puts("no indices");
    }
    print_label("  layout");
    for (size_t i = 0; i < buffers->attribute_count; i++) {
        if (i > 0) {
            putchar(buffers->attributes[i]->stream == buffers->attributes[i - 1]->stream ? ','
                                                                                         : '/');
        }
        fputs(spell_attribute(buffers->attributes[i]).text, stdout);
    }
    putchar('\n');
}

static void print_costs(const measurements *measured) {
    print_label("GPU bytes");
    print_number(measured->bytes.total, " in all: ");
    print_number(measured->bytes.vertices, " of vertices, ");
    print_number(measured->bytes.indices, " of indices, ");
    print_number(measured->bytes.textures, " of textures\n");
    if (measured->primitives.triangles > 0) {
        print_label("cache");
        printf("%.3f misses per triangle (FIFO of %d vertices)\n", measured->misses_per_triangle,
               VERTEX_CACHE_SIZE);
    }
}

static void print_levels(const plinth_scene *scene, const measurements *measured) {
    for (size_t i = 0; i < measured->level_count; i++) {
        detail_level level = measure_level(scene, i);
        printf("  lod %-6zu ", i + 1);
        print_count(level.triangles, "triangle", "triangles");
        printf(", error %.3g\n", (double)level.error);
    }
}

static void print_meshlets(const meshlet_counts *meshlets) {
    if (meshlets->count > 0) {
        print_label("meshlets");
        print_number(meshlets->count, ", of ");
        printf("%.1f vertices and %.1f triangles on average; ",
               (double)meshlets->vertices / (double)meshlets->count,
               (double)meshlets->triangles / (double)meshlets->count);
        print_number(meshlets->cones, " with a cone\n");
    }
}

static void print_credit(const char *label, const char *text) {
    if (text) {
        print_label(label);
        print_escaped(stdout, text);
        putchar('\n');
    }
}

static void print_summary(const plinth_scene *scene, const measurements *measured) {
    print_label("format");
    puts(scene->format);
    print_credit("made by", scene->asset->generator);
    print_credit("copyright", scene->asset->copyright);
    print_label("geometry");
    print_primitives(&measured->primitives);
    fputs(" in ", stdout);
    print_count(scene->draw_count, "draw call", "draw calls");
    putchar('\n');
    for (size_t i = 0; i < scene->buffers_count; i++) {
        print_buffers(scene->buffers[i]);
    }
    print_costs(measured);
    print_levels(scene, measured);
    print_meshlets(&measured->meshlets);
    if (measured->vertices > 0) {
        print_extent(scene, measured);
    }
}

static void print_name(const char *name) {
    print_escaped(stdout, *name ? name : "(unnamed)");
}

/* Starts the next of the things that a node holds. */
static void begin_holding(bool *is_first) {
    fputs(*is_first ? ": " : ", ", stdout);
    *is_first = false;
}

static void print_mesh_use(const plinth_node *node) {
    primitive_counts counts = {0};
    for (size_t i = 0; i < node->draw_count; i++) {
        count_primitives(&counts, node->draws[i]);
    }
    print_primitives(&counts);
    if (node->instance_count > 1) {
        fputs(" in ", stdout);
        print_number(node->instance_count, " instances");
    }
    if (node->skin) {
        fputs(", skin of ", stdout);
        print_count(node->skin->joint_count, "joint", "joints");
    }
    if (node->mesh->morph_count > 0) {
        fputs(", ", stdout);
        print_count(node->mesh->morph_count, "morph target", "morph targets");
    }
}

static void print_node(const plinth_node *node, size_t depth) {
    bool is_first = true;
    printf("%*s", 2 * (int)depth, "");
    print_name(node->name);
    if (!node->visible) {
        fputs(" (hidden)", stdout);
    }
    if (node->mesh) {
        begin_holding(&is_first);
        print_mesh_use(node);
    }
    if (node->camera) {
        begin_holding(&is_first);
        printf("%s camera ", pl_projection_name(node->camera->projection));
        print_name(node->camera->name);
    }
    if (node->light) {
        begin_holding(&is_first);
        printf("%s light ", pl_light_type_name(node->light->type));
        print_name(node->light->name);
    }
    putchar('\n');
}

/* Prints a root and what lies below it, depth first, until LISTED_NODES have been printed. */
static void print_branch(const plinth_node *root, size_t *printed) {
    struct {
        const plinth_node *node;
        size_t next_child;
    } path[LISTED_NODES] = {{root, 0}};
    size_t depth = 1;
    print_node(root, depth);
    for (++*printed; depth > 0 && *printed < LISTED_NODES;) {
        const plinth_node *parent = path[depth - 1].node;
        size_t child = path[depth - 1].next_child++;
        if (child < parent->child_count && child < LISTED_ITEMS) {
            path[depth].node = parent->children[child];
            path[depth++].next_child = 0;
            print_node(parent->children[child], depth);
            ++*printed;
        } else {
            if (child < parent->child_count) {
                printf("%*s...\n", 2 * (int)depth + 2, "");
            }
            depth--;
        }
    }
}

static void print_material(const plinth_material *material, const primitive_counts *counts) {
    fputs("  ", stdout);
    print_name(material->name);
    fputs(": ", stdout);
    print_primitives(counts);
    print_material_text(material);
}

/* Returns how many of the items to print. */
static size_t begin_list(size_t count, const char *one, const char *many) {
    putchar('\n');
    print_count(count, one, many);
    putchar('\n');
    return count < LISTED_ITEMS ? count : LISTED_ITEMS;
}

static void end_list(size_t count, size_t listed) {
    if (count > listed) {
        fputs("  ... and ", stdout);
        print_number(count - listed, " more; --json lists them all\n");
    }
}

static void print_tree(const plinth_scene *scene) {
    size_t roots_left = begin_list(scene->node_count, "node", "nodes");
    size_t printed = 0;
    for (size_t i = 0; i < scene->node_count && roots_left > 0 && printed < LISTED_NODES; i++) {
        if (!scene->nodes[i]->parent) {
            print_branch(scene->nodes[i], &printed);
            roots_left--;
        }
    }
    end_list(scene->node_count, printed);
}

static void print_animations(const plinth_scene *scene) {
    size_t listed = begin_list(scene->animation_count, "animation", "animations");
    for (size_t i = 0; i < listed; i++) {
        fputs("  ", stdout);
        print_name(scene->animations[i]->name);
        printf(": %g s, ", (double)scene->animations[i]->duration);
        print_count(scene->animations[i]->track_count + scene->animations[i]->value_track_count,
                    "track\n", "tracks\n");
    }
    end_list(scene->animation_count, listed);
}

static void print_members(const plinth_scene *scene) {
    size_t listed =
        begin_list(scene->member_count, "model in the archive", "models in the archive");
    for (size_t i = 0; i < listed; i++) {
        fputs("  ", stdout);
        print_name(scene->members[i]);
        puts(scene->members[i] == scene->member ? " (this one)" : "");
    }
    end_list(scene->member_count, listed);
}

static void print_scenes(const plinth_scene *scene) {
    size_t listed = begin_list(scene->scene_count, "scene", "scenes");
    for (size_t i = 0; i < listed; i++) {
        printf("  %zu: ", i);
        print_name(scene->scene_names[i]);
        puts(i == scene->scene_index ? " (this one)" : "");
    }
    end_list(scene->scene_count, listed);
}

static void print_variants(const plinth_scene *scene) {
    size_t listed = begin_list(scene->variant_count, "variant", "variants");
    for (size_t i = 0; i < listed; i++) {
        fputs("  ", stdout);
        print_name(scene->variants[i]->name);
        puts(scene->variants[i] == scene->variant ? " (this one)" : "");
    }
    end_list(scene->variant_count, listed);
}

void print_info_text(const char *file, const plinth_scene *scene, const measurements *measured) {
    print_escaped(stdout, file);
    putchar('\n');
    print_summary(scene, measured);

    if (scene->member) {
        print_members(scene);
    }
    if (scene->scene_count > 1) {
        print_scenes(scene);
    }
    if (scene->variant_count > 0) {
        print_variants(scene);
    }
    if (strcmp(scene->format, "usd") == 0) {
        print_variant_sets(scene->asset);
    }
    print_tree(scene);
    if (scene->animation_count > 0) {
        print_animations(scene);
    }

    size_t listed = begin_list(scene->material_count, "material", "materials");
    for (size_t i = 0; i < listed; i++) {
        print_material(scene->materials[i], &measured->by_material[i]);
    }
    end_list(scene->material_count, listed);
}
