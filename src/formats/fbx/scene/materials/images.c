/* A texture's image: embedded in a Video object, or in a file that either of them names. */
#include "files/find/names.h"
#include "formats/fbx/scene/materials/material.h"
#include "formats/fbx/scene/materials/materials.h"
#include "formats/fbx/scene/materials/names.h"

#include <limits.h>

#define MOST_NAMES 5

typedef struct file_names {
    pl_span items[MOST_NAMES];
    size_t count;
} file_names;

static void add_name(file_names *names, pl_span name) {
    if (name.size > 0) {
        names->items[names->count++] = name;
    }
}

/* The relative name comes first, since the other is of its author's machine. */
static void add_names(file_names *names, const pl_fbx_object *object) {
    const pl_fbx_record *record = object ? object->record : NULL;
    const pl_fbx_record *absolute = pl_fbx_child(record, "FileName");
    add_name(names, pl_fbx_text(pl_fbx_child(record, "RelativeFilename"), 0));
    add_name(names, pl_fbx_text(absolute ? absolute : pl_fbx_child(record, "Filename"), 0));
}

/* ---- Embedded ------------------------------------------------------------------------------ */

static bool has_content(const pl_fbx_object *video) {
    const pl_fbx_record *content = video ? pl_fbx_child(video->record, "Content") : NULL;
    for (size_t i = 0; content && i < content->value_count; i++) {
        const pl_fbx_value *value = &content->values[i];
        if ((value->type == PL_FBX_STRING || value->type == PL_FBX_BYTES) &&
            value->as.text.size > 0) {
            return true;
        }
    }
    return false;
}

bool pl_fbx_index_videos(pl_fbx *fbx) {
    for (size_t i = 0; i < fbx->graph->object_count; i++) {
        const pl_fbx_object *video = &fbx->graph->objects[i];
        file_names names = {0};
        if (pl_fbx_is(video, "Video", NULL) && has_content(video)) {
            add_names(&names, video);
        }
        for (size_t j = 0; j < names.count; j++) {
            uint32_t *first = pl_table_place(fbx->load, &fbx->materials->videos, 0, names.items[j]);
            if (!first) {
                return false;
            }
            *first = PL_MIN(*first, (uint32_t)i);
        }
    }
    return true;
}

/* Exporters store a file's bytes once, in any one of the videos that name it. */
static const pl_fbx_object *find_holder(const pl_fbx *fbx, const file_names *names) {
    for (size_t i = names->count; i-- > 0;) {
        uint32_t index = pl_table_find(&fbx->materials->videos, 0, names->items[i]);
        if (index != PL_NONE) {
            return &fbx->graph->objects[index];
        }
    }
    return NULL;
}

/* Shares `twin` if that has the same bytes. */
static bool embed(pl_fbx *fbx, const pl_fbx_object *video, pl_span name, const plinth_image *twin,
                  const plinth_image **image) {
    pl_fbx_cache *cache = &fbx->materials->cache[video->index];
    pl_span bytes = {0};
    if (!cache->image &&
        !pl_fbx_read_content(fbx->document, pl_fbx_child(video->record, "Content"), &bytes)) {
        return false;
    }
    if (bytes.size > 0) {
        bool is_same =
            twin && pl_span_equals(bytes, (pl_span){twin->embedded, twin->embedded_size});
        cache->image =
            is_same ? twin : pl_add_embedded_image(&fbx->builder->materials, name, bytes);
    }
    *image = cache->image;
    return !pl_failed(fbx->load);
}

static bool find_embedded(pl_fbx *fbx, const pl_fbx_object *video, const file_names *names,
                          const plinth_image **image) {
    const pl_fbx_object *holder = find_holder(fbx, names);
    pl_span name = names->count > 0 ? names->items[0] : video->name;
    return (!holder || embed(fbx, holder, name, NULL, image)) &&
           (!has_content(video) || embed(fbx, video, name, *image, image));
}

/* ---- External ------------------------------------------------------------------------------ */

/* Autodesk's programs unpack the images of "ship.fbx" into "ship.fbm". */
static bool name_unpacked(const pl_load *load, pl_span name, pl_path *unpacked) {
    static const char extension[] = ".fbm";
    pl_path path;
    if (!load->options.path || !pl_name_to_path(name, false, &path) ||
        !pl_path_set(unpacked, pl_path_stem(pl_path_without_gz(pl_span_of(load->options.path)))) ||
        unpacked->size + sizeof extension > PL_PATH_CAPACITY) {
        return false;
    }
    memcpy(unpacked->text + unpacked->size, extension, sizeof extension);
    unpacked->size += sizeof extension - 1;
    return pl_path_append(unpacked, pl_path_name(pl_path_span(&path)));
}

/* 0 for a file that is as it is named, and higher for worse. */
static int doubt_of(const pl_found *found) {
    return found->file ? 2 * (int)found->guess + found->leads_outside : INT_MAX;
}

static const plinth_image *find_external(pl_fbx *fbx, const pl_fbx_object *texture,
                                         file_names names) {
    pl_materials *materials = &fbx->builder->materials;
    pl_path unpacked;
    if (name_unpacked(fbx->load, names.items[0], &unpacked)) {
        add_name(&names, pl_path_span(&unpacked));
    }
    const pl_found *best = NULL;
    pl_wanted best_wanted = {0};
    for (size_t i = 0; !best || (i < names.count && doubt_of(best) > 0); i++) {
        pl_wanted wanted = {.name = names.items[i], .is_image = true};
        const pl_found *found = pl_find_file(fbx->load, &materials->finder, wanted);
        if (!found) {
            return NULL;
        }
        if (!best || doubt_of(found) < doubt_of(best)) {
            best = found;
            best_wanted = wanted;
        }
    }
    return pl_warn_of_find(&materials->finder, best_wanted, best, "missing-texture",
                           pl_fbx_place(fbx->document, texture->record))
               ? pl_add_image(materials, best_wanted.name, best)
               : NULL;
}

static file_names names_of(const pl_fbx_object *texture, const pl_fbx_object *video) {
    file_names names = {0};
    add_names(&names, texture);
    add_names(&names, video);
    if (names.count == 0) { /* a bitmap node of Arnold or OSL */
        pl_fbx_property input = pl_fbx_find_input(texture, "filename");
        add_name(&names, pl_fbx_text(input.record, input.first));
    }
    return names;
}

bool pl_fbx_mention_files(const pl_fbx *fbx) {
    for (size_t i = 0; fbx->load->options.list_named_files && i < fbx->graph->object_count; i++) {
        const pl_fbx_object *object = &fbx->graph->objects[i];
        bool names_files = pl_fbx_is_texture(object) || pl_fbx_is(object, "Video", NULL);
        file_names names = names_files ? names_of(object, NULL) : (file_names){0};
        for (size_t k = 0; k < names.count; k++) {
            pl_wanted wanted = {.name = names.items[k], .is_image = true};
            if (!pl_mention_file(fbx->load, &fbx->builder->materials.finder, wanted)) {
                return false;
            }
        }
    }
    return true;
}

bool pl_fbx_find_image(pl_fbx *fbx, const pl_fbx_object *texture, const plinth_image **image) {
    const pl_fbx_object *video = pl_fbx_source(texture, "Video", NULL);
    file_names names = names_of(texture, video);
    *image = NULL;
    if ((video || names.count > 0) && !find_embedded(fbx, video, &names, image)) {
        return false;
    }
    if (!*image && names.count > 0) {
        *image = find_external(fbx, texture, names);
    }
    return !pl_failed(fbx->load);
}
