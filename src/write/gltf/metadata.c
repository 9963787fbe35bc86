/* Copies the JSON text that a scene keeps, and tracks which extensions the document uses. */
#include "write/gltf/metadata.h"

#include "formats/gltf/extensions.h"
#include "write/gltf/textures.h"

#include <stdio.h>

/* NULL if the write failed. */
static pl_declared_extension *find_or_add(pl_writer *writer, const char *name) {
    uint32_t *index =
        pl_table_place(writer->load, &writer->extensions_by_name, 0, pl_span_of(name));
    if (index && *index == PL_NONE &&
        PL_APPEND(writer->load, &writer->extensions, (pl_declared_extension){.name = name})) {
        *index = (uint32_t)writer->extensions.count - 1;
    }
    return index && *index != PL_NONE ? &writer->extensions.items[*index] : NULL;
}

void pl_use_extension(pl_writer *writer, const char *name, bool is_required) {
    pl_declared_extension *extension = find_or_add(writer, name);
    if (extension) {
        extension->is_used = true;
        extension->is_required |= is_required;
    }
}

bool pl_list_kept_extensions(pl_writer *writer) {
    const plinth_asset *asset = writer->scene->asset;
    for (size_t i = 0; i < asset->kept_extension_count; i++) {
        pl_declared_extension *extension = find_or_add(writer, asset->kept_extensions[i]);
        if (!extension) {
            return false;
        }
        extension->is_required |= i < asset->required_extension_count;
    }
    return true;
}

static void declare(pl_writer *writer, const char *key, bool only_required) {
    bool is_open = false;
    for (size_t i = 0; i < writer->extensions.count; i++) {
        const pl_declared_extension *extension = &writer->extensions.items[i];
        if (extension->is_used && (extension->is_required || !only_required)) {
            if (!is_open) {
                pl_json_begin_array(writer->json, key);
            }
            is_open = true;
            pl_json_put_string(writer->json, NULL, extension->name);
        }
    }
    if (is_open) {
        pl_json_end_array(writer->json);
    }
}

void pl_declare_extensions(pl_writer *writer) {
    declare(writer, "extensionsUsed", false);
    declare(writer, "extensionsRequired", true);
}

/* ---- Objects ------------------------------------------------------------------------------- */

pl_object pl_begin_item(pl_writer *writer, const char *name) {
    pl_json_begin_object(writer->json, NULL);
    if (name) {
        pl_json_put_string(writer->json, "name", name);
    }
    return (pl_object){.writer = writer};
}

static void open_extensions(pl_object *object) {
    if (!object->has_extensions) {
        pl_json_begin_object(object->writer->json, "extensions");
    }
    object->has_extensions = true;
}

void pl_begin_extension(pl_object *object, const char *name) {
    open_extensions(object);
    pl_use_extension(object->writer, name, false);
    pl_json_begin_object(object->writer->json, name);
}

typedef PL_ARRAY(char) characters;

static void append(pl_load *load, characters *text, pl_span more) {
    if (PL_RESERVE(load, text, more.size) && text->items) {
        memcpy(text->items + text->count, more.start, more.size);
        text->count += more.size;
    }
}

/* Gives each reference to a texture its new index. `next` counts the material's references. False
 * if one of the textures can't be written. */
static bool renumber_textures(const pl_object *object, pl_json value, size_t *next,
                              characters *text) {
    pl_writer *writer = object->writer;
    const plinth_material *material = object->material;
    pl_span whole = pl_json_spelling(value);
    const char *copied = whole.start;
    bool is_whole = true;
    for (pl_json at = value; material && pl_json_exists(at); at = pl_json_step_into(value, at)) {
        if (!pl_gltf_is_texture_reference(at)) {
            continue;
        }
        pl_span stated = pl_json_spelling(pl_json_get(at, "index"));
        uint32_t index = pl_extension_texture_index(writer, material, (*next)++);
        is_whole &= index != PL_NONE && stated.start >= copied;
        if (is_whole) {
            char digits[16];
            snprintf(digits, sizeof digits, "%lu", (unsigned long)index);
            append(writer->load, text, pl_span_between(copied, stated.start));
            append(writer->load, text, pl_span_of(digits));
            copied = stated.start + stated.size;
        }
    }
    append(writer->load, text, pl_span_between(copied, whole.start + whole.size));
    return is_whole && pl_json_type_of(value) == PL_JSON_OBJECT;
}

/* An extension's objects may have extensions of their own. */
static void use_nested_extensions(pl_writer *writer, pl_json value) {
    for (pl_json at = pl_gltf_find_extensions(value, value); pl_json_exists(at);
         at = pl_gltf_find_extensions(value, pl_json_step_into(value, at))) {
        for (pl_json item = pl_json_first(at); pl_json_exists(item); item = pl_json_next(item)) {
            pl_span name = pl_span_of("");
            const char *copy =
                pl_json_string(item, NULL, &name) ? pl_scratch_string(writer->load, name) : NULL;
            if (copy) {
                pl_use_extension(writer, copy, false);
            }
        }
    }
}

static void copy_extensions(pl_object *object, pl_json extensions) {
    pl_writer *writer = object->writer;
    characters text = {0};
    size_t next_texture = 0;
    for (pl_json key = pl_json_first(extensions); pl_json_exists(key); key = pl_json_next(key)) {
        pl_span name = pl_span_of("");
        pl_json_string(key, NULL, &name);
        uint32_t index = pl_table_find(&writer->extensions_by_name, 0, name);
        text.count = 0;
        if (renumber_textures(object, pl_json_value_of(key), &next_texture, &text) &&
            index < writer->scene->asset->kept_extension_count) {
            open_extensions(object);
            use_nested_extensions(writer, pl_json_value_of(key));
            writer->extensions.items[index].is_used = true;
            pl_json_put_verbatim(writer->json, writer->extensions.items[index].name, text.items,
                                 text.count);
        } else {
            pl_warn(writer->load, "extension-left-out", pl_whole_model(writer->load),
                    "the extension %.*s is left out: it refers to other parts of the file, which "
                    "can't be kept as they were",
                    PL_SPAN_ARGS(name));
        }
    }
    pl_release(writer->load, text.items);
}

void pl_write_text(pl_object *object, const char *extensions, const char *extras) {
    pl_writer *writer = object->writer;
    pl_json parsed;
    if (extensions && pl_json_parse(writer->load, pl_span_of(extensions), 0, &parsed)) {
        copy_extensions(object, parsed);
        pl_json_release(parsed);
    }
    if (object->has_extensions) {
        pl_json_end_object(writer->json);
    }
    if (extras) {
        pl_json_put_verbatim(writer->json, "extras", extras, strlen(extras));
    }
}

void pl_end_with_text(pl_object *object, const char *extensions, const char *extras) {
    pl_write_text(object, extensions, extras);
    pl_json_end_object(object->writer->json);
}

bool pl_may_add_to_extras(const char *extras, const char *spelling) {
    return !extras || (extras[0] == '{' && !strstr(extras, spelling));
}

void pl_open_extras(pl_json_writer *json, const char *extras) {
    pl_json_begin_object(json, "extras");
    if (extras && strlen(extras) > strlen("{}")) {
        pl_json_put_verbatim(json, NULL, extras + 1, strlen(extras) - strlen("{}"));
    }
}

void pl_end_with_metadata(pl_object *object, const plinth_metadata *metadata) {
    pl_end_with_text(object, metadata ? metadata->extensions : NULL,
                     metadata ? metadata->extras : NULL);
}
