/* An extension that plinth doesn't read stays in the scene as text. That can be written out again
 * unless it refers to the file's nodes, accessors and so on, whose indices change. No schema is at
 * hand, so the names of its members must tell. */
#include "formats/gltf/extensions.h"

#include "formats/gltf/stages.h"

const pl_gltf_encoding pl_gltf_encodings[] = {{"EXT_texture_webp", "image/webp", "WEBP", 8},
                                              {"EXT_texture_avif", "image/avif", "ftypavi", 4},
                                              {"KHR_texture_basisu", "image/ktx2", "KTX 20", 1},
                                              {"MSFT_texture_dds", "image/vnd-ms.dds", "DDS ", 0},
                                              {NULL, NULL, NULL, 0}};

/* Where one of these needs a library that is missing, the part that uses it says so. */
bool pl_gltf_reads_extension(pl_json name) {
    static const char *const names[] = {"CESIUM_RTC",
                                        "EXT_mesh_gpu_instancing",
                                        "EXT_meshopt_compression",
                                        "KHR_animation_pointer",
                                        "KHR_draco_mesh_compression",
                                        "KHR_lights_punctual",
                                        "KHR_materials_pbrSpecularGlossiness",
                                        "KHR_materials_unlit",
                                        "KHR_materials_variants",
                                        "KHR_mesh_quantization",
                                        "KHR_meshopt_compression",
                                        "KHR_node_visibility",
                                        "KHR_texture_transform",
                                        NULL};
    bool reads = pl_json_is_among(name, names);
    for (size_t group = PL_FIRST_EXTENSION_GROUP; !reads && group < PL_GROUP_COUNT; group++) {
        reads = pl_json_is(name, pl_group_names[group]);
    }
    for (const pl_gltf_encoding *kind = pl_gltf_encodings; !reads && kind->extension; kind++) {
        reads = pl_json_is(name, kind->extension);
    }
    return reads;
}

pl_json pl_gltf_find_extensions(pl_json within, pl_json at) {
    while (pl_json_exists(at)) {
        pl_json key = pl_json_type_of(at) >= PL_JSON_ARRAY ? pl_json_key_of(at) : (pl_json){0};
        if (pl_json_is(key, "extensions") && pl_json_type_of(at) == PL_JSON_OBJECT) {
            break;
        }
        at = pl_json_is(key, "extras") ? pl_json_step_over(within, at)
                                       : pl_json_step_into(within, at);
    }
    return at;
}

/* ---- Telling references by their names ----------------------------------------------------- */

static bool is_between(char letter, char first, char last) {
    return letter >= first && letter <= last;
}

static pl_span key_of(pl_json value) {
    pl_json key = pl_json_key_of(value);
    return pl_json_exists(key) ? pl_json_spelling(key) : pl_span_of("");
}

/* Takes the last word off a name such as "rootNode", "root_node", "node", "nodeA" or "node2". */
static pl_span take_last_word(pl_span *name) {
    const char *end = name->start + name->size;
    while (end > name->start && (is_between(end[-1], '0', '9') || end[-1] == '_')) {
        end--;
    }
    end -= end - name->start > 1 && is_between(end[-1], 'A', 'Z') && is_between(end[-2], 'a', 'z');
    const char *start = end;
    while (start > name->start && is_between(start[-1], 'a', 'z')) {
        start--;
    }
    start -= start > name->start && is_between(start[-1], 'A', 'Z');
    *name = pl_span_between(name->start, start);
    return pl_span_between(start, end);
}

bool pl_gltf_is_texture_reference(pl_json value) {
    if (pl_json_type_of(pl_json_get(value, "index")) != PL_JSON_NUMBER) {
        return false;
    }
    pl_span key = key_of(value);
    return pl_span_is(take_last_word(&key), "texture");
}

static bool is_whole_number(pl_json value) {
    return pl_json_type_of(value) == PL_JSON_NUMBER &&
           strspn(pl_json_spelling(value).start, "0123456789") == pl_json_spelling(value).size;
}

/* As a JSON pointer such as "/nodes/3/scale" does, or the name of a file beside the model. */
static bool string_refers(pl_json value) {
    static const char *const lists[] = {"/accessors/", "/animations/", "/cameras/", "/extensions/",
                                        "/images/",    "/meshes/",     "/nodes/",   "/scenes/",
                                        "/skins/",     "/textures/"};
    pl_span text = pl_json_spelling(value);
    bool refers = pl_json_is(pl_json_key_of(value), "uri") && !memchr(text.start, ':', text.size);
    for (size_t i = 0; i < PL_COUNT_OF(lists); i++) {
        refers |= pl_span_starts_with(text, pl_span_of(lists[i]));
    }
    return refers;
}

static bool refers(pl_json value) {
    static const char of_one[] =
        "accessor animation bone buffer camera image index indices input joint "
        "material mesh node output primitive sampler scene skin source "
        "table texture values view";
    static const char of_many[] =
        "accessors animations attributes bones buffers cameras children ids images "
        "indices joints materials meshes nodes primitives scenes skins textures views";
    if (pl_json_type_of(value) == PL_JSON_STRING) {
        return string_refers(value);
    }
    /* "nodeIndex" is one, and "refractiveIndex" is not. */
    pl_span key = key_of(value), word = take_last_word(&key);
    word = pl_span_is(word, "index") && key.size > 0 ? take_last_word(&key) : word;
    if (!pl_span_is_among(word, pl_json_count(value) > 0 ? of_many : of_one)) {
        return false;
    }
    /* A list may be of lists, or be an object that gives names to indices. */
    pl_json item = pl_json_type_of(value) == PL_JSON_OBJECT && pl_json_count(value) > 0
                       ? pl_json_value_of(pl_json_first(value))
                       : value;
    while (pl_json_type_of(item) == PL_JSON_ARRAY) {
        item = pl_json_first(item);
    }
    return is_whole_number(item);
}

/* The textures of a material's extensions are loaded with options.keep_all. */
static bool holds_references(pl_json extension, bool keeps_textures) {
    for (pl_json at = pl_json_step_into(extension, extension); pl_json_exists(at);) {
        /* A key such as XMP's "dc:source" is from another vocabulary than glTF's. */
        pl_span key = key_of(at);
        bool is_foreign = memchr(key.start, ':', key.size) != NULL;
        if (!is_foreign && refers(at)) {
            return true;
        }
        bool is_safe = is_foreign || pl_json_is(pl_json_key_of(at), "extras") ||
                       (keeps_textures && pl_gltf_is_texture_reference(at));
        at = is_safe ? pl_json_step_over(extension, at) : pl_json_step_into(extension, at);
    }
    return false;
}

/* ---- The review ---------------------------------------------------------------------------- */

typedef struct unknown_extension {
    pl_json name; /* where it is first named */
    bool holds_references, is_required;
} unknown_extension;

typedef struct review {
    pl_gltf *gltf;
    pl_table by_name;
    PL_ARRAY(unknown_extension) list;
} review;

/* NULL for one that plinth reads, or if the load failed. */
static unknown_extension *note_name(review *found, pl_json name) {
    pl_load *load = found->gltf->load;
    uint32_t *index = pl_json_type_of(name) != PL_JSON_STRING || pl_gltf_reads_extension(name)
                          ? NULL
                          : pl_table_place(load, &found->by_name, 0, pl_json_spelling(name));
    if (index && *index == PL_NONE &&
        PL_APPEND(load, &found->list, (unknown_extension){.name = name})) {
        *index = (uint32_t)found->list.count - 1;
    }
    return index && *index != PL_NONE ? &found->list.items[*index] : NULL;
}

static void note_declared(review *found, const char *key, bool are_required) {
    for (pl_json name = pl_json_first(pl_json_get(found->gltf->root, key)); pl_json_exists(name);
         name = pl_json_next(name)) {
        unknown_extension *unknown = note_name(found, name);
        if (unknown) {
            unknown->is_required |= are_required;
        }
    }
}

static void note_uses(review *found, pl_json list_name) {
    /* These are known to hold indices under names that don't tell. */
    static const char *const with_plain_names[] = {"EXT_mesh_primitive_edge_visibility", NULL};
    bool is_of_materials = pl_json_is(list_name, "materials");
    bool keeps_textures = is_of_materials && found->gltf->load->options.keep_all;
    bool may_have_lods = is_of_materials || pl_json_is(list_name, "nodes");
    pl_json within = pl_json_value_of(list_name);
    for (pl_json at = pl_gltf_find_extensions(within, within); pl_json_exists(at);
         at = pl_gltf_find_extensions(within, pl_json_step_into(within, at))) {
        for (pl_json name = pl_json_first(at); pl_json_exists(name); name = pl_json_next(name)) {
            unknown_extension *unknown =
                may_have_lods && pl_gltf_names_lods(name) ? NULL : note_name(found, name);
            if (unknown && !unknown->holds_references) {
                unknown->holds_references =
                    pl_json_is_among(name, with_plain_names) ||
                    holds_references(pl_json_value_of(name), keeps_textures);
            }
        }
    }
}

static bool list_kept(const review *found) {
    pl_load *load = found->gltf->load;
    plinth_asset *asset = &found->gltf->builder->asset;
    const char **names = pl_record(load, found->list.count, sizeof *names);
    /* The required ones were noted first. */
    for (size_t i = 0; !pl_failed(load) && i < found->list.count; i++) {
        const unknown_extension *unknown = &found->list.items[i];
        pl_span name = pl_span_of("");
        pl_json_string(unknown->name, NULL, &name);
        if (unknown->holds_references) {
            pl_warn(load, "dropped-extension", pl_json_place(unknown->name),
                    "the extension %.*s is left out: plinth doesn't read it, and it refers to "
                    "other parts of the file",
                    PL_SPAN_ARGS(name));
        } else if (!pl_gltf_names_lods(unknown->name)) {
            names[asset->kept_extension_count++] = pl_scene_string(load, name);
            asset->required_extension_count += unknown->is_required;
        }
    }
    asset->kept_extensions = names;
    return !pl_failed(load);
}

bool pl_gltf_review_extensions(pl_gltf *gltf) {
    review found = {.gltf = gltf};
    bool keeps_all = gltf->load->options.keep_all;
    note_declared(&found, "extensionsRequired", true);
    note_declared(&found, "extensionsUsed", false);
    for (pl_json key = pl_json_first(gltf->root);
         (found.list.count > 0 || keeps_all) && pl_json_exists(key); key = pl_json_next(key)) {
        note_uses(&found, key);
    }
    return list_kept(&found);
}
