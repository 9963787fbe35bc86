/* Keeps credits and the author's own data, and names what there is no place for. */
#include "formats/gltf/metadata.h"

#include "formats/gltf/extensions.h"
#include "formats/gltf/geometry/tables.h"
#include "formats/gltf/lods.h"
#include "formats/gltf/stages.h"

static bool is_kept(const pl_gltf *gltf, pl_json object) {
    return pl_table_find(&gltf->kept_objects, object.token, pl_span_of("")) != PL_NONE;
}

void pl_gltf_note_kept(pl_gltf *gltf, pl_json owner) {
    uint32_t *mark =
        gltf->load->options.keep_all && pl_json_exists(owner)
            ? pl_table_place(gltf->load, &gltf->kept_objects, owner.token, pl_span_of(""))
            : NULL;
    if (mark) {
        *mark = 0;
    }
}

bool pl_gltf_keep_text(pl_gltf *gltf, pl_json owner, const char **extras, const char **extensions) {
    pl_gltf_note_kept(gltf, owner);
    return pl_json_text(owner, "extras", extras) &&
           pl_json_text_without(pl_json_get(owner, "extensions"), pl_gltf_reads_extension,
                                extensions) &&
           !pl_failed(gltf->load);
}

bool pl_gltf_keep_metadata(pl_gltf *gltf, pl_json owner, const plinth_metadata **metadata) {
    plinth_metadata found = {0};
    pl_span name;
    if (!pl_gltf_name(owner, &name) ||
        !pl_gltf_keep_text(gltf, owner, &found.extras, &found.extensions)) {
        return false;
    }
    if (name.size > 0 || found.extras || found.extensions) {
        found.name = pl_scene_string(gltf->load, name);
        *metadata = pl_publish_items(gltf->load, &found, 1, sizeof found);
    }
    return !pl_failed(gltf->load);
}

static bool keep_string(pl_json owner, const char *key, const char **kept) {
    pl_json value = pl_json_get(owner, key);
    pl_span text;
    if (pl_json_type_of(value) != PL_JSON_STRING) {
        return true;
    }
    *kept = pl_json_string(value, NULL, &text) ? pl_scene_string(pl_json_load(value), text) : NULL;
    return *kept != NULL;
}

bool pl_gltf_read_asset(pl_gltf *gltf) {
    pl_json stated = pl_json_get(gltf->root, "asset");
    plinth_asset *asset = &gltf->builder->asset;
    return keep_string(stated, "copyright", &asset->copyright) &&
           keep_string(stated, "generator", &asset->generator) &&
           pl_gltf_keep_text(gltf, stated, &asset->extras, &asset->extensions) &&
           pl_gltf_keep_text(gltf, gltf->root, &asset->file_extras, &asset->file_extensions);
}

/* ---- What is not kept ---------------------------------------------------------------------- */

static void warn_of_unused(const pl_gltf *gltf, const pl_json_list *list) {
    for (uint32_t i = 0; i < list->count; i++) {
        if (!is_kept(gltf, pl_json_item(list, i))) {
            pl_warn(gltf->load, "unused-data", pl_json_place(pl_json_item(list, i)),
                    "one of the file's %s is left out, as nothing uses it", list->name);
        }
    }
}

static void warn_of_member(const pl_gltf *gltf, pl_json key, const char *what, pl_json list_name) {
    pl_warn(gltf->load, "dropped-metadata", pl_json_place(key),
            "%s%.*s within the file's %.*s is left out: there is no place for it", what,
            PL_SPAN_ARGS(pl_json_spelling(key)), PL_SPAN_ARGS(pl_json_spelling(list_name)));
}

static void warn_of_object(const pl_gltf *gltf, pl_json object, pl_json list_name) {
    pl_json extras = pl_json_get(object, "extras");
    pl_json extensions = pl_json_get(object, "extensions");
    bool has_extras = pl_json_type_of(extras) >= PL_JSON_ARRAY ? pl_json_count(extras) > 0
                                                               : pl_json_exists(extras);
    if ((!has_extras && pl_json_type_of(extensions) != PL_JSON_OBJECT) || is_kept(gltf, object)) {
        return;
    }
    if (has_extras) {
        warn_of_member(gltf, pl_json_key_of(extras), "a member called ", list_name);
    }
    for (pl_json name = pl_json_first(extensions); pl_json_exists(name);
         name = pl_json_next(name)) {
        if (pl_json_type_of(name) == PL_JSON_STRING && !pl_gltf_reads_extension(name)) {
            warn_of_member(gltf, name, "the extension ", list_name);
        }
    }
}

/* Whether the value is kept or left out as a whole: `extras`, or an extension that plinth doesn't
 * read. Those have a prefix in capitals, which glTF's own members never do. */
static bool is_opaque(pl_json value) {
    pl_json key = pl_json_type_of(value) >= PL_JSON_ARRAY ? pl_json_key_of(value) : (pl_json){0};
    const char *name = pl_json_exists(key) ? pl_json_spelling(key).start : "";
    return pl_json_is(key, "extras") ||
           (*name >= 'A' && *name <= 'Z' && !pl_gltf_reads_extension(key));
}

static void warn_within(const pl_gltf *gltf, pl_json list_name) {
    pl_json list = pl_json_value_of(list_name);
    for (pl_json at = list; pl_json_exists(at) && !pl_failed(gltf->load);) {
        bool is_passed = is_opaque(at);
        if (!is_passed && pl_json_type_of(at) == PL_JSON_OBJECT) {
            warn_of_object(gltf, at, list_name);
        }
        at = is_passed ? pl_json_step_over(list, at) : pl_json_step_into(list, at);
    }
}

static bool is_partly_loaded(const pl_gltf *gltf) {
    bool lacks_any = false;
    for (size_t i = 0; gltf->builder->nodes.count < gltf->nodes.count && i < gltf->nodes.count;
         i++) {
        lacks_any |= !gltf->made_nodes[i] && !pl_gltf_is_folded_node(gltf, i);
    }
    for (size_t i = 0; i < gltf->meshes.count; i++) {
        lacks_any |= !gltf->geometry->meshes[i].mesh && !pl_gltf_is_folded_mesh(gltf, i);
    }
    for (size_t i = 0; i < gltf->images.count; i++) {
        lacks_any |= !gltf->made_images[i];
    }
    return lacks_any;
}

bool pl_gltf_warn_of_unkept(pl_gltf *gltf) {
    static const char *const of_any_scene[] = {"accessors", "bufferViews", "buffers", "materials",
                                               NULL};
    bool has_all_scenes = pl_gltf_wants_all_scenes(gltf);
    if (has_all_scenes) {
        warn_of_unused(gltf, &gltf->cameras);
        warn_of_unused(gltf, &gltf->lights);
        warn_of_unused(gltf, &gltf->skins);
        warn_of_unused(gltf, &gltf->images);
        warn_of_unused(gltf, &gltf->textures);
        warn_of_unused(gltf, &gltf->samplers);
    } else {
        gltf->builder->asset.is_partly_loaded = is_partly_loaded(gltf);
    }
    for (pl_json key = pl_json_first(gltf->root);
         gltf->load->options.keep_all && pl_json_exists(key); key = pl_json_next(key)) {
        if (has_all_scenes || pl_json_is_among(key, of_any_scene)) {
            warn_within(gltf, key);
        }
    }
    return !pl_failed(gltf->load);
}
