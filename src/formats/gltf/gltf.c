/* Recognises glTF, and runs the stages of reading it. */
#include "formats/gltf/geometry/geometry.h"
#include "formats/gltf/stages.h"
#include "formats/gltf/uri.h"
#include "formats/gltf/variants.h"
#include "text/words.h"

bool pl_gltf_name(pl_json element, pl_span *name) {
    pl_json value = pl_json_get(element, "name");
    *name = pl_json_type_of(value) == PL_JSON_NUMBER ? pl_json_spelling(value) : pl_span_of("");
    return pl_json_type_of(value) != PL_JSON_STRING || pl_json_string(value, NULL, name);
}

static bool index_lists(pl_gltf *gltf) {
    const struct {
        const char *key;
        pl_json_list *list;
    } lists[] = {{"accessors", &gltf->accessors}, {"animations", &gltf->animations},
                 {"buffers", &gltf->buffers},     {"bufferViews", &gltf->views},
                 {"cameras", &gltf->cameras},     {"images", &gltf->images},
                 {"materials", &gltf->materials}, {"meshes", &gltf->meshes},
                 {"nodes", &gltf->nodes},         {"samplers", &gltf->samplers},
                 {"scenes", &gltf->scenes},       {"skins", &gltf->skins},
                 {"textures", &gltf->textures}};
    for (size_t i = 0; i < PL_COUNT_OF(lists); i++) {
        if (!pl_json_list_of(gltf->root, lists[i].key, lists[i].list)) {
            return false;
        }
    }
    return pl_json_list_of(pl_json_extension(gltf->root, "KHR_lights_punctual"), "lights",
                           &gltf->lights);
}

static bool read_gltf(pl_builder *builder, const pl_file *file) {
    pl_gltf gltf = {.load = builder->load, .builder = builder, .file = file};
    char *text = NULL;
    if (!pl_gltf_open_container(&gltf, &text) || !pl_gltf_check_requirements(&gltf) ||
        !index_lists(&gltf)) {
        return false;
    }
    bool described = pl_gltf_begin_geometry(&gltf) && pl_gltf_read_asset(&gltf) &&
                     pl_gltf_review_extensions(&gltf) && pl_gltf_read_materials(&gltf) &&
                     pl_gltf_read_variants(&gltf) && pl_gltf_read_scene(&gltf) &&
                     pl_gltf_read_animations(&gltf) && pl_gltf_choose_origin(&gltf) &&
                     pl_gltf_mention_files(&gltf) && pl_gltf_warn_of_unkept(&gltf);
    pl_json_release(gltf.root);
    pl_release(gltf.load, text);
    return pl_gltf_finish_geometry(&gltf) && described;
}

/* The members of a .gltf come in any order, so "asset" may be far from its start. */
static bool recognizes_gltf(pl_span start, uint64_t file_size) {
    static const char *const marks[] = {
        "\"asset\"",      "\"accessors\"",      "\"bufferViews\"",       "\"scenes\"",
        "\"byteLength\"", "\"extensionsUsed\"", "\"extensionsRequired\""};
    (void)file_size;
    char text[PL_SAMPLE_SIZE + 1] = "";
    pl_span trimmed = pl_trim(pl_skip_byte_order_mark(start));
    memcpy(text, trimmed.start, trimmed.size);
    for (size_t i = 0; text[0] == '{' && i < PL_COUNT_OF(marks); i++) {
        if (strstr(text, marks[i])) {
            return true;
        }
    }
    return start.size >= 8 && memcmp(start.start, "glTF", 4) == 0 && start.start[7] == '\0';
}

const plinth_reader pl_gltf_reader = {.name = "gltf",
                                      .title = "glTF",
                                      .extensions = "gltf glb vrm",
                                      .recognizes = recognizes_gltf,
                                      .read = read_gltf};
