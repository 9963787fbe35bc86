/* Whether plinth can read a file: its version, and the extensions that it requires. */
#include "base/table.h"
#include "formats/gltf/extensions.h"
#include "formats/gltf/stages.h"

static bool check_version(const pl_gltf *gltf) {
    pl_json asset = pl_json_get(gltf->root, "asset");
    if (!pl_json_exists(asset)) {
        return pl_fail(gltf->load, PLINTH_ERROR_FORMAT, pl_whole_model(gltf->load),
                       "this JSON is not glTF 2.0, as it has no \"asset\"");
    }
    if (!pl_json_require(asset, "version")) {
        return false;
    }
    /* Any 2.x can be read as 2.0, unless it says otherwise. Some exporters write a number. */
    pl_json version = pl_json_get(asset, "version");
    pl_json least = pl_json_get(asset, "minVersion");
    pl_span text = pl_json_spelling(version);
    if (text.size == 0 || text.start[0] != '2' || (text.size > 1 && text.start[1] != '.')) {
        return pl_json_fail_as(PLINTH_ERROR_FORMAT, version,
                               "is '%.*s'; export the model again as glTF 2.0", PL_SPAN_ARGS(text));
    }
    if (pl_json_exists(least) && !pl_span_is(pl_json_spelling(least), "2.0")) {
        return pl_json_fail_as(PLINTH_ERROR_FORMAT, least, "is '%.*s', and plinth reads glTF 2.0",
                               PL_SPAN_ARGS(pl_json_spelling(least)));
    }
    return true;
}

/* ---- Extensions that affect materials alone ------------------------------------------------ */

enum {
    IN_MATERIALS = 1,
    ELSEWHERE = 2
};

typedef struct survey {
    pl_load *load;
    pl_table places_by_name;
    uint32_t place;
    bool is_done;
} survey;

static uint32_t *places_of(survey *uses, pl_span name) {
    uint32_t *places = pl_table_place(uses->load, &uses->places_by_name, 0, name);
    if (places && *places == PL_NONE) {
        *places = 0;
    }
    return places;
}

static bool note_extensions(void *context, pl_json extensions) {
    survey *uses = context;
    for (pl_json key = pl_json_first(extensions); pl_json_exists(key); key = pl_json_next(key)) {
        uint32_t *places = places_of(uses, pl_json_spelling(key));
        if (!places) {
            return false;
        }
        *places |= uses->place;
    }
    return true;
}

/* The root's own extensions only hold what others refer to, so they count for neither place. */
static bool survey_uses(survey *uses, pl_json root) {
    static const char *const of_materials[] = {"materials", "textures", "images", "samplers", NULL};
    for (pl_json key = pl_json_first(root); !uses->is_done && pl_json_exists(key);
         key = pl_json_next(key)) {
        uses->place = pl_json_is_among(key, of_materials) ? IN_MATERIALS : ELSEWHERE;
        if (!pl_json_search(pl_json_value_of(key), "extensions", note_extensions, uses)) {
            return false;
        }
    }
    uses->is_done = true;
    return true;
}

/* Names go PREFIX_scope_feature. */
static bool has_scope_of_materials(pl_span name) {
    static const char *const scopes[] = {"_materials_", "_texture_", "_technique"};
    const char *rest = memchr(name.start, '_', name.size);
    for (size_t i = 0; rest && i < PL_COUNT_OF(scopes); i++) {
        size_t size = strlen(scopes[i]);
        if ((size_t)(name.start + name.size - rest) > size && memcmp(rest, scopes[i], size) == 0) {
            return true;
        }
    }
    return false;
}

static bool check_extension(survey *uses, pl_json root, pl_json item) {
    pl_span name = {"", 0};
    if (pl_gltf_reads_extension(item) || pl_gltf_names_lods(item) ||
        pl_json_is(item, "KHR_xmp_json_ld")) {
        return true;
    }
    const uint32_t *places =
        pl_json_string(item, NULL, &name) && survey_uses(uses, root) ? places_of(uses, name) : NULL;
    if (!places) {
        return false;
    }
    if (*places == IN_MATERIALS || has_scope_of_materials(name)) {
        return pl_warn(uses->load, "unsupported-extension", pl_json_place(item),
                       "the required extension %.*s is not supported, so materials may look wrong",
                       PL_SPAN_ARGS(name));
    }
    return pl_fail(uses->load, PLINTH_ERROR_FORMAT, pl_json_place(item),
                   "the required extension %.*s is not supported; export the model without it",
                   PL_SPAN_ARGS(name));
}

bool pl_gltf_check_requirements(pl_gltf *gltf) {
    survey uses = {.load = gltf->load};
    pl_json required;
    if (!check_version(gltf) || !pl_json_array(gltf->root, "extensionsRequired", &required)) {
        return false;
    }
    for (pl_json item = pl_json_first(required); pl_json_exists(item); item = pl_json_next(item)) {
        if (!check_extension(&uses, gltf->root, item)) {
            return false;
        }
    }
    return true;
}
