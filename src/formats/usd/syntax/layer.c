/* Tells a layer's form by its first bytes, and keeps its specs by path. */
#include "base/limits.h"
#include "formats/usd/syntax/forms.h"
#include "text/words.h"

/* Exporters give a spec fewer fields than this. */
#define FEW_FIELDS 32
/* Paths that are made together are mostly looked up together. So the table has one entry for each
 * run of this many, which keeps it in cache. */
#define RUN_SIZE 16

static bool is_crate(pl_span start) {
    return pl_span_starts_with(start, pl_span_of(PL_CRATE_MAGIC));
}

bool pl_usd_is_layer(pl_span start) {
    return is_crate(start) ||
           pl_span_starts_with(pl_skip_byte_order_mark(start), pl_span_of("#usda"));
}

bool pl_usd_open_layer(pl_usd_names *names, const pl_file *file, pl_usd_layer *layer) {
    *layer = (pl_usd_layer){.names = names, .file = *file};
    char bytes[8];
    pl_span start = {bytes, (size_t)PL_MIN(file->size, sizeof bytes)};
    if (!pl_file_read(names->load, file, 0, bytes, start.size)) {
        return false;
    }
    if (!pl_usd_is_layer(start)) {
        return pl_fail(
            names->load, PLINTH_ERROR_DATA, (pl_place){.file = file->path},
            pl_looks_like_utf16(start)
                ? "the text is UTF-16; save it as UTF-8"
                : "this is no USD layer: it begins with neither #usda nor " PL_CRATE_MAGIC);
    }
    return is_crate(start) ? pl_usdc_open(layer) : pl_usda_open(layer);
}

void pl_usd_release_layer(pl_usd_layer *layer) {
    if (layer->crate) {
        pl_usdc_release(layer);
    }
    if (layer->text.block) {
        pl_file_close(layer->names->load, &layer->text);
    }
}

pl_usd_spec *pl_usd_find_spec(const pl_usd_layer *layer, const pl_usd_path *path) {
    uint32_t run = path
                       ? pl_table_find(&layer->runs_by_path, path->index / RUN_SIZE, pl_span_of(""))
                       : PL_NONE;
    return run == PL_NONE ? NULL : layer->runs.items[run][path->index % RUN_SIZE];
}

static pl_usd_spec **place_spec(pl_usd_layer *layer, const pl_usd_path *path) {
    pl_load *load = layer->names->load;
    uint32_t *run =
        pl_table_place(load, &layer->runs_by_path, path->index / RUN_SIZE, pl_span_of(""));
    if (run && *run == PL_NONE) {
        pl_usd_spec **added = pl_scratch_record(load, RUN_SIZE, sizeof *added);
        if (!added || !PL_APPEND(load, &layer->runs, added)) {
            return NULL;
        }
        *run = (uint32_t)layer->runs.count - 1;
    }
    return run ? &layer->runs.items[*run][path->index % RUN_SIZE] : NULL;
}

const pl_usd_spec *pl_usd_spec_at(const pl_usd_layer *layer, const pl_usd_path *path) {
    return pl_usd_find_spec(layer, path);
}

pl_usd_spec *pl_usd_add_spec(pl_usd_layer *layer, const pl_usd_path *path, uint64_t where) {
    pl_load *load = layer->names->load;
    pl_usd_spec *spec = pl_scratch_record(load, 1, sizeof *spec);
    pl_usd_spec **place = place_spec(layer, path);
    if (!spec || !place || !PL_APPEND(load, &layer->specs, spec)) {
        return NULL;
    }
    *place = spec;
    *spec = (pl_usd_spec){.layer = layer, .path = path, .specifier = PL_USD_OVER, .where = where};
    if (path->kind == PL_USD_ROOT_PATH) {
        layer->root = spec;
    }
    return spec;
}

bool pl_usd_count_search(const pl_usd_spec *spec) {
    return spec->field_count < FEW_FIELDS ||
           pl_count_effort(spec->layer->names->load, spec->field_count);
}

pl_usd_value pl_usd_field_of(const pl_usd_spec *spec, const char *name) {
    pl_span wanted = pl_span_of(name);
    size_t count = spec && pl_usd_count_search(spec) ? spec->field_count : 0;
    for (size_t i = 0; i < count; i++) {
        if (pl_span_equals(spec->fields[i].name->text, wanted)) {
            return spec->fields[i].value;
        }
    }
    return (pl_usd_value){0};
}

pl_place pl_usd_place(const pl_usd_spec *spec) {
    const char *file = spec->layer->file.path;
    return spec->layer->crate ? (pl_place){.file = file, .offset = spec->where}
                              : (pl_place){.file = file, .line = spec->where};
}
