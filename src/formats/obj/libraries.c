#include "formats/obj/libraries.h"

#include "base/path.h"
#include "text/words.h"

#include <stdio.h>

/* How many libraries or materials are handled between chances to cancel. */
#define PROGRESS_INTERVAL 1024

/* ---- While the OBJ is read ----------------------------------------------------------------- */

/* NULL if the load failed. */
static pl_obj_mention *mention(pl_load *load, pl_obj_mentions *mentions, pl_span name,
                               uint64_t line) {
    uint32_t *index = pl_table_place(load, &mentions->by_name, 0, name);
    if (!index) {
        return NULL;
    }
    if (*index == PL_NONE) {
        pl_obj_mention first = {.name = {pl_scratch_string(load, name), name.size}, .line = line};
        if (!first.name.start || !PL_APPEND(load, &mentions->list, first)) {
            return NULL;
        }
        *index = (uint32_t)mentions->list.count - 1;
    }
    return &mentions->list.items[*index];
}

bool pl_obj_name_library(pl_obj_libraries *libraries, pl_span names, uint64_t line) {
    return names.size == 0 || mention(libraries->materials->load, &libraries->named, names, line);
}

plinth_material *pl_obj_use_material(pl_obj_libraries *libraries, pl_span name, uint64_t line) {
    name = name.size > 0 ? name : pl_span_of("");
    pl_obj_mention *use = mention(libraries->materials->load, &libraries->used, name, line);
    if (use && !use->material) {
        use->material = pl_add_material(libraries->materials, name);
    }
    return use ? use->material : NULL;
}

/* ---- Libraries ----------------------------------------------------------------------------- */

static bool may_go_on(pl_load *load, size_t done, size_t total) {
    return done % PROGRESS_INTERVAL != PROGRESS_INTERVAL - 1 || pl_progress(load, done, total);
}

static const pl_found *find_library(pl_obj_libraries *libraries, pl_span name) {
    pl_materials *materials = libraries->materials;
    return pl_find_file(materials->load, &materials->finder, (pl_wanted){.name = name});
}

static bool add_library(pl_obj_libraries *libraries, pl_span name, uint64_t line) {
    pl_load *load = libraries->materials->load;
    const pl_found *found = find_library(libraries, name);
    if (!found || !pl_warn_of_find(&libraries->materials->finder, (pl_wanted){.name = name}, found,
                                   "missing-library", pl_model_line(load, line))) {
        return false;
    }
    libraries->has_missing_library |= !found->file;
    return !found->file || pl_mtl_index_add(libraries->materials, &libraries->index, found);
}

/* Names may hold spaces, so one ends only at a closing quote or a library's extension. */
static pl_span take_library_name(pl_span *names) {
    const char *start = names->start;
    for (;;) {
        pl_span word = pl_take_word(names);
        pl_span name = pl_span_between(start, names->start);
        pl_span extension = pl_path_extension(word);
        bool is_complete = start[0] == '"' || start[0] == '\''
                               ? name.size > 1 && name.start[name.size - 1] == start[0]
                               : pl_span_is(extension, "mtl") || pl_span_is(extension, "mat");
        if (is_complete || names->size == 0) {
            *names = pl_trim(*names);
            return name;
        }
    }
}

static bool is_found(pl_obj_libraries *libraries, pl_span name) {
    const pl_found *found = find_library(libraries, name);
    return found && found->file;
}

static bool add_libraries_of_line(pl_obj_libraries *libraries, const pl_obj_mention *line) {
    pl_span rest = line->name;
    pl_span name = take_library_name(&rest);
    /* What looks like a list may be one name, such as "ship.mtl copy.mtl". */
    if (rest.size > 0 && !is_found(libraries, name) && is_found(libraries, line->name)) {
        return add_library(libraries, line->name, line->line);
    }
    while (add_library(libraries, name, line->line)) {
        if (rest.size == 0 || rest.start[0] == '#') {
            return true;
        }
        name = take_library_name(&rest);
    }
    return false;
}

/* How exporters say that faces have no material. A library may still define these. */
static bool means_no_material(pl_span name) {
    return name.size == 0 || pl_span_is(name, "(null)") || pl_span_is(name, "none");
}

static const pl_obj_mention *first_undefined_use(pl_obj_libraries *libraries) {
    for (size_t i = 0; i < libraries->used.list.count; i++) {
        const pl_obj_mention *use = &libraries->used.list.items[i];
        if (!means_no_material(use->name) &&
            !pl_mtl_index_find(libraries->materials->load, &libraries->index, use->name)) {
            return use;
        }
    }
    return NULL;
}

/* "ship.mtl" or "ship.obj.mtl" for "ship.obj". NULL if there is neither. */
static const pl_found *find_namesake_library(pl_obj_libraries *libraries) {
    pl_span model = pl_path_without_gz(pl_span_of(libraries->materials->load->path));
    const pl_span stems[] = {pl_path_stem(model), pl_path_name(model)};
    for (size_t i = 0; i < PL_COUNT_OF(stems); i++) {
        char name[PL_PATH_CAPACITY];
        snprintf(name, sizeof name, "%.*s.mtl", (int)stems[i].size, stems[i].start);
        const pl_found *found = find_library(libraries, pl_span_of(name));
        if (found && found->file) {
            return found;
        }
    }
    return NULL;
}

/* People rename a model and its library together, which leaves the mtllib line stale. */
static bool fall_back_on_namesake(pl_obj_libraries *libraries) {
    pl_load *load = libraries->materials->load;
    bool lacks_library = libraries->has_missing_library || libraries->named.list.count == 0;
    const pl_obj_mention *use = lacks_library ? first_undefined_use(libraries) : NULL;
    const pl_found *found = use ? find_namesake_library(libraries) : NULL;
    size_t known = libraries->index.definitions.count;
    if (!found || !pl_mtl_index_add(libraries->materials, &libraries->index, found)) {
        return !pl_failed(load);
    }
    return libraries->index.definitions.count == known ||
           pl_warn(load, "guessed-library", pl_model_line(load, use->line),
                   "materials are taken from '%.*s', which has the model's name; name it in an "
                   "mtllib line",
                   PL_SPAN_ARGS(pl_span_of(found->path)));
}

/* ---- Materials ----------------------------------------------------------------------------- */

static bool define(pl_materials *materials, pl_mtl_definition *definition,
                   plinth_material *material, bool is_used) {
    if (definition->material) {
        plinth_material copy = *definition->material;
        copy.index = material->index;
        copy.name = material->name;
        *material = copy;
        return true;
    }
    definition->material = material;
    pl_mtl_stated stated;
    return pl_mtl_read(materials->load, &definition->source, is_used, &stated) &&
           pl_mtl_apply(materials, &stated, material);
}

static bool note_inexact_name(pl_load *load, const pl_obj_mention *use, pl_span defined_name) {
    pl_span bare = pl_mtl_bare_name(use->name);
    use->material->name = pl_scene_string(load, bare);
    return use->material->name && (pl_span_equals(bare, pl_mtl_bare_name(defined_name)) ||
                                   pl_warn(load, "guessed-material", pl_model_line(load, use->line),
                                           "material '%.*s' is not defined, so '%.*s' is used",
                                           PL_SPAN_ARGS(use->name), PL_SPAN_ARGS(defined_name)));
}

static bool define_used(pl_obj_libraries *libraries, const pl_obj_mention *use) {
    pl_load *load = libraries->materials->load;
    pl_mtl_definition *definition = pl_mtl_index_find(load, &libraries->index, use->name);
    if (definition) {
        return (pl_span_equals(definition->name, use->name) ||
                note_inexact_name(load, use, definition->name)) &&
               define(libraries->materials, definition, use->material, true);
    }
    /* The warning about a lost library stands for all of its materials. */
    if (means_no_material(use->name) || libraries->has_missing_library ||
        libraries->index.has_unreadable_library) {
        return !pl_failed(load);
    }
    return pl_warn(load, "undefined-material", pl_model_line(load, use->line),
                   "no library defines material '%.*s', so it has default values",
                   PL_SPAN_ARGS(use->name));
}

static bool define_if_unused(pl_materials *materials, pl_mtl_definition *definition) {
    if (definition->material) {
        return true;
    }
    plinth_material *material = pl_add_material(materials, definition->name);
    return material && define(materials, definition, material, false);
}

static bool define_materials(pl_obj_libraries *libraries) {
    pl_load *load = libraries->materials->load;
    size_t used_count = libraries->used.list.count;
    size_t total = used_count + libraries->index.definitions.count;
    for (size_t i = 0; i < used_count; i++) {
        if (!define_used(libraries, &libraries->used.list.items[i]) || !may_go_on(load, i, total)) {
            return false;
        }
    }
    for (size_t i = 0; i < libraries->index.definitions.count; i++) {
        if (!define_if_unused(libraries->materials, &libraries->index.definitions.items[i]) ||
            !may_go_on(load, used_count + i, total)) {
            return false;
        }
    }
    return true;
}

bool pl_obj_read_libraries(pl_obj_libraries *libraries) {
    pl_load *load = libraries->materials->load;
    size_t count = libraries->named.list.count;
    for (size_t i = 0; i < count; i++) {
        if (!add_libraries_of_line(libraries, &libraries->named.list.items[i]) ||
            !may_go_on(load, i, count)) {
            return false;
        }
    }
    if (!fall_back_on_namesake(libraries) || !define_materials(libraries)) {
        return false;
    }
    pl_mtl_index_release(load, &libraries->index);
    return !pl_failed(load);
}
