/* Reads the tables of vertices and triangles, which are nearly all of a file, in parallel.
 *
 * Each table is cut into chunks. One pass counts their rows, which gives each chunk its place in
 * the source's arrays, and a second converts them. A row that is spelled as usual is matched as a
 * whole; any other goes through text/xml/rows.h. */
#include "formats/3mf/meshes.h"

#include "base/jobs.h"
#include "base/limits.h"
#include "formats/3mf/slicer.h"
#include "text/number.h"
#include "text/padded_number.h"
#include "text/words.h"
#include "text/xml/rows.h"

#define CHUNK_SIZE ((size_t)1 << 18)
#define MOST_ROWS (INT32_MAX / 4)

typedef struct chunk {
    pl_3mf_mesh *mesh;
    pl_xml_rows rows;
    bool has_triangles; /* or else vertices */
    bool has_stylings;
    size_t first, count; /* of its mesh's rows */
    size_t split_count;  /* of triangles that are painted in several colours */
    const char *fault;   /* of the row at rows.offset */
} chunk;

typedef struct tables {
    pl_3mf_package *package;
    PL_ARRAY(chunk) chunks;
    uint64_t size;
    const double *centre; /* or NULL */
} tables;

/* ---- Counting ------------------------------------------------------------------------------ */

static bool cut_table(tables *all, pl_3mf_mesh *mesh, bool has_triangles) {
    pl_load *load = all->package->load;
    const pl_xml_element *table =
        pl_xml_child(mesh->mesh, has_triangles ? "triangles" : "vertices");
    chunk next = {
        .mesh = mesh,
        .rows = pl_xml_rows_of(&mesh->model->xml, table, has_triangles ? "triangle" : "vertex"),
        .has_triangles = has_triangles};
    const char *end = next.rows.text.start + next.rows.text.size;
    all->size += next.rows.text.size;
    do {
        const char *start = next.rows.text.start;
        size_t left = (size_t)(end - start);
        const char *cut =
            left > CHUNK_SIZE ? memchr(start + CHUNK_SIZE, '<', left - CHUNK_SIZE) : NULL;
        next.rows.text = pl_span_between(start, cut ? cut : end);
        if (!PL_APPEND(load, &all->chunks, next)) {
            return false;
        }
        next.rows.text.start += next.rows.text.size;
    } while (next.rows.text.start < end);
    return true;
}

/* In blocks whose counts fit a byte, so that compilers give the inner loop vectors. */
static void count_tags_and_attributes(pl_span text, size_t *tags, size_t *attributes) {
    enum {
        BLOCK = 224
    };
    size_t at = 0;
    for (; text.size - at >= BLOCK; at += BLOCK) {
        uint8_t opens = 0;
        uint8_t equals = 0;
        for (size_t i = 0; i < BLOCK; i++) {
            opens = (uint8_t)(opens + (text.start[at + i] == '<'));
            equals = (uint8_t)(equals + (text.start[at + i] == '='));
        }
        *tags += opens;
        *attributes += equals;
    }
    for (; at < text.size; at++) {
        *tags += text.start[at] == '<';
        *attributes += text.start[at] == '=';
    }
}

static bool count_rows(void *context, size_t task, uint32_t worker) {
    (void)worker;
    chunk *self = &((tables *)context)->chunks.items[task];
    size_t count = 0;
    size_t attributes = 0;
    count_tags_and_attributes(self->rows.text, &count, &attributes);
    for (pl_xml_rows rows = self->rows; rows.child && pl_xml_next_row(&rows, NULL, 0, NULL);) {
        count++;
    }
    self->count = count;
    self->has_stylings = self->has_triangles && count > 0 && attributes != 3 * count;
    return true;
}

static bool run_over_chunks(tables *all, pl_task_fn *run) {
    pl_load *load = all->package->load;
    return pl_run_tasks(load, pl_worker_count(load, all->size, 2 * CHUNK_SIZE), all->chunks.count,
                        run, all);
}

static bool list_chunks(tables *all, bool with_triangles) {
    pl_3mf_package *package = all->package;
    for (size_t i = 0; i < package->meshes.count; i++) {
        pl_3mf_mesh *mesh = &package->meshes.items[i];
        if (!cut_table(all, mesh, false) || (with_triangles && !cut_table(all, mesh, true))) {
            return false;
        }
    }
    /* A mesh is read once for each extruder that prints it. */
    if (!pl_count_effort(package->load, all->size / 4) || !run_over_chunks(all, count_rows)) {
        return false;
    }
    for (size_t i = 1; i < all->chunks.count; i++) {
        chunk *self = &all->chunks.items[i];
        const chunk *before = self - 1;
        bool goes_on = self->mesh == before->mesh && self->has_triangles == before->has_triangles;
        self->first = goes_on ? before->first + before->count : 0;
    }
    return true;
}

/* ---- Rows as they are usually spelled ------------------------------------------------------ */

/* These read some bytes past the row, which is safe: at least four end tags follow a table. */

PL_SPECIALIZED const char *past(const char *at, const char *literal) {
    return at && memcmp(at, literal, strlen(literal)) == 0 ? at + strlen(literal) : NULL;
}

PL_SPECIALIZED const char *past_float(const char *at, float *value) {
    const char *end = at ? pl_try_padded_float(at, value) : NULL;
    return end != at ? end : NULL;
}

PL_SPECIALIZED const char *past_index(const char *at, uint32_t *value) {
    pl_digits digits = at ? pl_digits_at(at) : (pl_digits){0};
    *value = (uint32_t)pl_whole_value(digits);
    return digits.count > 0 ? at + digits.count : NULL;
}

/* The end of the last value, and of the tag. */
PL_SPECIALIZED const char *past_end(const char *at) {
    at = past(at, "\"");
    return at ? past(at + (*at == ' '), "/>") : NULL;
}

PL_SPECIALIZED const char *first_mark(const pl_xml_rows *rows) {
    const char *at = rows->text.start;
    const char *end = at + rows->text.size;
    while (at < end && pl_is_blank(*at)) {
        at++;
    }
    return at < end ? at : NULL;
}

PL_SPECIALIZED bool advance(pl_xml_rows *rows, const char *to) {
    if (to) {
        rows->text = pl_span_between(to, rows->text.start + rows->text.size);
    }
    return to != NULL;
}

static bool take_usual_vertex(pl_xml_rows *rows, float position[3]) {
    const char *at = past_float(past(first_mark(rows), "<vertex x=\""), &position[0]);
    at = past_float(past(at, "\" y=\""), &position[1]);
    at = past_float(past(at, "\" z=\""), &position[2]);
    return advance(rows, past_end(at));
}

static bool take_usual_triangle(pl_xml_rows *rows, uint32_t vertices[3], size_t vertex_count) {
    const char *at = past_index(past(first_mark(rows), "<triangle v1=\""), &vertices[0]);
    at = past_index(past(at, "\" v2=\""), &vertices[1]);
    at = past_index(past(at, "\" v3=\""), &vertices[2]);
    return PL_MAX(vertices[0], PL_MAX(vertices[1], vertices[2])) < vertex_count &&
           advance(rows, past_end(at));
}

/* ---- Any rows ------------------------------------------------------------------------------ */

/* Each returns what is wrong with the row, or NULL. */

#define NO_SUCH_ROW "the XML is faulty, or has other elements among a mesh's rows"

static const char *take_vertex(pl_xml_rows *rows, const double *centre, float position[3]) {
    static const char *const names[] = {"x", "y", "z"};
    pl_span values[3];
    if (!pl_xml_next_row(rows, names, 3, values)) {
        return NO_SUCH_ROW;
    }
    for (size_t i = 0; i < 3; i++) {
        double precise = 0;
        if (!values[i].start || !pl_parse_float(values[i], &position[i])) {
            return "a vertex needs a number for each of x, y and z";
        }
        if (centre && pl_parse_double(values[i], &precise)) {
            position[i] = (float)(precise - centre[i]);
        }
    }
    return NULL;
}

static const char *take_triangle(chunk *self, uint32_t vertices[3], pl_3mf_styling *styling) {
    static const char *const names[] = {
        "v1", "v2", "v3", "p1", "p2", "p3", "pid", "paint_color", "mmu_segmentation"};
    pl_span values[PL_COUNT_OF(names)];
    if (!pl_xml_next_row(&self->rows, names, PL_COUNT_OF(names), values)) {
        return NO_SUCH_ROW;
    }
    for (size_t i = 0; i < 3; i++) {
        vertices[i] = pl_3mf_index_of(values[i]);
        if (vertices[i] >= self->mesh->vertex_count) {
            return "a triangle's v1, v2 and v3 must each be the number of one of its mesh's "
                   "vertices";
        }
        styling->indices[i] = pl_3mf_index_of(values[3 + i]);
    }
    styling->group = pl_3mf_index_of(values[6]);
    pl_span paint = values[7].size > 0 ? values[7] : values[8];
    bool is_split = false;
    styling->painted_extruder =
        paint.size > 0 ? pl_3mf_painted_extruder(paint, &is_split) : PL_NONE;
    self->split_count += is_split;
    return NULL;
}

/* ---- Converting ---------------------------------------------------------------------------- */

static void convert_vertices(const tables *all, chunk *self) {
    float *position = all->package->source->channels[PL_POSITIONS].values +
                      3 * (self->mesh->first_vertex + self->first);
    for (size_t i = 0; i < self->count && !self->fault; i++, position += 3) {
        if (all->centre || !take_usual_vertex(&self->rows, position)) {
            self->fault = take_vertex(&self->rows, all->centre, position);
        }
    }
}

static void convert_triangles(const tables *all, chunk *self) {
    static const pl_3mf_styling unstated = {PL_NONE, {PL_NONE, PL_NONE, PL_NONE}, PL_NONE};
    const pl_3mf_mesh *mesh = self->mesh;
    uint32_t *vertices = all->package->source->channels[PL_POSITIONS].indices +
                         3 * (mesh->first_triangle + self->first);
    for (size_t i = 0; i < self->count && !self->fault; i++, vertices += 3) {
        pl_3mf_styling styling = unstated;
        if (!take_usual_triangle(&self->rows, vertices, mesh->vertex_count)) {
            self->fault = take_triangle(self, vertices, &styling);
        }
        for (size_t k = 0; k < 3; k++) {
            vertices[k] += (uint32_t)mesh->first_vertex;
        }
        if (mesh->stylings) {
            mesh->stylings[self->first + i] = styling;
        }
    }
}

/* It works on a copy, so that threads don't write to the same cache lines. */
static bool convert_chunk(void *context, size_t task, uint32_t worker) {
    (void)worker;
    const tables *all = context;
    chunk self = all->chunks.items[task];
    (self.has_triangles ? convert_triangles : convert_vertices)(all, &self);
    if (!self.fault && !pl_xml_next_row(&self.rows, NULL, 0, NULL) && self.rows.is_faulty) {
        self.fault = NO_SUCH_ROW;
    }
    all->chunks.items[task] = self;
    return true;
}

static bool convert_chunks(tables *all) {
    pl_load *load = all->package->load;
    bool going = run_over_chunks(all, convert_chunk);
    for (size_t i = 0; going && i < all->chunks.count; i++) {
        const chunk *self = &all->chunks.items[i];
        pl_xml_document *xml = &self->mesh->model->xml;
        if (self->fault) {
            going = pl_fail(load, PLINTH_ERROR_DATA, pl_xml_place_at(xml, self->rows.offset), "%s",
                            self->fault);
        } else if (self->split_count > 0 && all->package->filaments.count > 1) {
            going =
                pl_warn_times(load, "simplified-paint", pl_whole_model(load), self->split_count,
                              "a triangle that is painted in several colours shows the one that "
                              "covers most of it");
        }
    }
    pl_release(load, all->chunks.items);
    return going;
}

static bool allocate_source(tables *all) {
    pl_3mf_package *package = all->package;
    pl_load *load = package->load;
    for (size_t i = 0; i < all->chunks.count; i++) {
        const chunk *self = &all->chunks.items[i];
        *(self->has_triangles ? &self->mesh->triangle_count : &self->mesh->vertex_count) +=
            self->count;
    }
    size_t vertex_count = 0;
    size_t triangle_count = 0;
    for (size_t i = 0; i < package->meshes.count; i++) {
        pl_3mf_mesh *mesh = &package->meshes.items[i];
        mesh->first_vertex = vertex_count;
        mesh->first_triangle = triangle_count;
        vertex_count += mesh->vertex_count;
        triangle_count += mesh->triangle_count;
        if (vertex_count > MOST_ROWS || triangle_count > MOST_ROWS) {
            return pl_fail(load, PLINTH_ERROR_LIMIT, pl_whole_model(load),
                           "it has more than %d vertices or triangles; split the model", MOST_ROWS);
        }
    }
    for (size_t i = 0; i < all->chunks.count; i++) {
        pl_3mf_mesh *mesh = all->chunks.items[i].mesh;
        if (all->chunks.items[i].has_stylings && !mesh->stylings) {
            mesh->stylings = pl_allocate(load, mesh->triangle_count, sizeof *mesh->stylings);
        }
    }
    pl_channel *positions = &package->source->channels[PL_POSITIONS];
    positions->values = pl_allocate(load, vertex_count, 3 * sizeof(float));
    positions->indices = pl_allocate(load, triangle_count, 3 * sizeof(uint32_t));
    positions->count = (uint32_t)vertex_count;
    return !pl_failed(load);
}

/* Each mesh counts its vertices from 0. */
static bool number_vertices(pl_3mf_package *package) {
    pl_source *source = package->source;
    if (!package->load->options.source_indices) {
        return true;
    }
    uint32_t *numbers =
        pl_allocate(package->load, source->channels[PL_POSITIONS].count, sizeof *numbers);
    for (size_t i = 0; numbers && i < package->meshes.count; i++) {
        const pl_3mf_mesh *mesh = &package->meshes.items[i];
        for (uint32_t k = 0; k < mesh->vertex_count; k++) {
            numbers[mesh->first_vertex + k] = k;
        }
    }
    source->file_indices = numbers;
    return numbers != NULL;
}

bool pl_3mf_read_meshes(pl_3mf_package *package) {
    tables all = {.package = package};
    pl_begin_stage(package->load, 0.2F, 0.25F);
    if (!list_chunks(&all, true) || !allocate_source(&all)) {
        return false;
    }
    pl_begin_stage(package->load, 0.25F, 0.6F);
    return convert_chunks(&all) && number_vertices(package);
}

bool pl_3mf_reread_vertices(pl_3mf_package *package, const double centre[3]) {
    tables all = {.package = package, .centre = centre};
    return list_chunks(&all, false) && convert_chunks(&all);
}
