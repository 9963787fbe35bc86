/* Looks up variants, and the materials that they give. */
#include "scene/variants.h"

#include "base/diagnostics.h"

#include <stdio.h>

const plinth_material *plinth_variant_material(const plinth_part *part,
                                               const plinth_variant *variant) {
    const plinth_material *const *materials = part->variant_materials;
    return variant && materials && materials[variant->index] ? materials[variant->index]
                                                             : part->default_material;
}

static const plinth_variant *find(const plinth_variant *const *variants, size_t count,
                                  const char *name) {
    for (size_t i = 0; i < count; i++) {
        if (strcmp(variants[i]->name, name) == 0) {
            return variants[i];
        }
    }
    return NULL;
}

const plinth_variant *plinth_find_variant(const plinth_scene *scene, const char *name) {
    return find(scene->variants, scene->variant_count, name);
}

bool pl_choose_variant(pl_builder *builder) {
    const char *wanted = builder->load->options.variant;
    builder->variant = wanted ? find(builder->variants, builder->variant_count, wanted) : NULL;
    if (!wanted || builder->variant) {
        return true;
    }
    char choices[320] = "none";
    for (size_t i = 0, used = 0; i < builder->variant_count; i++, used = strlen(choices)) {
        snprintf(choices + used, sizeof choices - used, "%s'%.60s'", i ? ", " : "",
                 builder->variants[i]->name);
    }
    return pl_fail(builder->load, PLINTH_ERROR_ARGUMENT, pl_whole_model(builder->load),
                   "there is no variant '%.100s'; the file has %s", wanted, choices);
}
