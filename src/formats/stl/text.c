/* Only the words that bound solids and facets, and "vertex", matter. The rest, normals among them,
 * are passed over however they are spelled. */
#include "base/diagnostics.h"
#include "formats/stl/model.h"
#include "text/number.h"
#include "text/stream.h"

#include <float.h>
#include <math.h>

typedef struct parser {
    const pl_stl_model *model;
    const double *origin; /* set in the second reading, which adds nothing but positions */
    pl_stream stream;
    PL_ARRAY(float) positions;
    plinth_node *solid; /* NULL between solids */
    uint32_t part;
    uint32_t corners; /* of the facet so far */
    bool in_facet;
    bool ends_facet; /* the latest word does */
    size_t facet;
} parser;

static pl_place here(const parser *self) {
    return pl_model_line(self->model->load, self->stream.line);
}

static bool fail_on_end(const parser *self) {
    return pl_fail(self->model->load, PLINTH_ERROR_DATA, here(self),
                   "the file ends in facet %zu; it is cut off", self->facet);
}

static bool read_coordinate(parser *self, int axis, float *value) {
    if (!pl_stream_find_word(&self->stream)) {
        return fail_on_end(self);
    }
    if (!self->origin && pl_stream_try_float(&self->stream, value)) {
        return true;
    }
    pl_span word = pl_stream_word(&self->stream);
    if (!pl_parse_float(word, value)) {
        return pl_fail(self->model->load, PLINTH_ERROR_DATA, here(self),
                       "facet %zu has '%.*s' for a coordinate, which is not a finite number",
                       self->facet, PL_SPAN_ARGS(word));
    }
    double exact;
    if (self->origin && pl_parse_double(word, &exact)) {
        *value = (float)fmax(-FLT_MAX, fmin(exact - self->origin[axis], FLT_MAX));
    }
    return true;
}

static bool read_vertex(parser *self) {
    if (self->positions.count / 3 == PL_STL_MOST_CORNERS) {
        return pl_stl_fail_on_size(self->model);
    }
    self->in_facet = true;
    self->corners++;
    for (int axis = 0; axis < 3; axis++) {
        float value = 0;
        if (!read_coordinate(self, axis, &value) ||
            !PL_APPEND(self->model->load, &self->positions, value)) {
            return false;
        }
    }
    return true;
}

static bool begin_solid(parser *self, pl_span name) {
    self->solid = self->origin ? NULL : pl_add_node(self->model->builder, name, NULL);
    self->part = PL_NONE;
    return !pl_failed(self->model->load);
}

static bool end_facet(parser *self) {
    const pl_stl_model *model = self->model;
    if (!self->in_facet) {
        return true;
    }
    if (self->corners < 3) {
        return pl_fail(model->load, PLINTH_ERROR_DATA, here(self),
                       "facet %zu has fewer than three vertices", self->facet);
    }
    pl_run run = {.face_count = 1, .face_size = self->corners};
    self->in_facet = false;
    self->corners = 0;
    self->facet++;
    if (self->origin) {
        return true;
    }
    if (!self->solid && !begin_solid(self, pl_span_of(""))) {
        return false;
    }
    run.part = self->part = self->solid->mesh ? self->part : pl_stl_add_part(model, self->solid);
    return run.part != PL_NONE && pl_add_run(model->load, model->source, run);
}

/* A name is the rest of its line, unless the first facet is on that line too. */
static pl_span take_name(pl_stream *stream) {
    pl_span line = pl_stream_line(stream);
    for (pl_span rest = line; rest.size > 0;) {
        pl_span word = pl_take_word(&rest);
        pl_span after = rest;
        if (pl_span_is(word, "facet") && pl_span_is(pl_take_word(&after), "normal")) {
            stream->at = word.start;
            return pl_trim(pl_span_between(line.start, word.start));
        }
    }
    return pl_trim(line);
}

/* Quick for the many words that have another length. */
static inline bool is_keyword(pl_span word, const char *keyword) {
    return word.size == strlen(keyword) &&
           (memcmp(word.start, keyword, strlen(keyword)) == 0 || pl_span_is(word, keyword));
}

static bool take_word(parser *self, pl_span word) {
    self->ends_facet = is_keyword(word, "endfacet") || is_keyword(word, "end");
    if (is_keyword(word, "vertex")) {
        return read_vertex(self);
    }
    if (is_keyword(word, "endloop") || is_keyword(word, "endfacet")) {
        return end_facet(self);
    }
    if (is_keyword(word, "facet") || is_keyword(word, "outer")) {
        bool done = self->corners == 0 || end_facet(self);
        self->in_facet = true;
        return done;
    }
    if (is_keyword(word, "solid")) {
        return end_facet(self) && begin_solid(self, take_name(&self->stream));
    }
    /* Some write "end solid", "end facet" and "end loop". */
    bool is_split = is_keyword(word, "end") && pl_stream_find_word_in_line(&self->stream);
    if (is_split ? is_keyword(pl_stream_word(&self->stream), "solid")
                 : is_keyword(word, "endsolid")) {
        bool done = end_facet(self);
        self->solid = NULL;
        take_name(&self->stream);
        return done;
    }
    return !is_split || end_facet(self);
}

bool pl_stl_read_text(const pl_stl_model *model, const double *origin) {
    pl_load *load = model->load;
    parser self = {.model = model, .origin = origin};
    bool going = pl_stream_open(&self.stream, load, model->file);
    while (going && pl_stream_find_word(&self.stream)) {
        going = take_word(&self, pl_stream_word(&self.stream));
    }
    /* Scripts forget "endsolid", but they finish the last facet. */
    if (pl_failed(load) || self.in_facet || (self.solid && self.solid->mesh && !self.ends_facet)) {
        self.facet -= !self.in_facet;
        return fail_on_end(&self);
    }
    pl_release(load, self.stream.window);
    if (self.positions.count / 3 != model->source->corner_count) {
        return pl_fail(load, PLINTH_ERROR_FILE, pl_whole_model(load),
                       "the file changed while it was read");
    }
    model->source->channels[PL_POSITIONS] =
        (pl_channel){.values = self.positions.items, .count = model->source->corner_count};
    return !self.solid || pl_warn(load, "missing-end", here(&self),
                                  "there is no 'endsolid'; the file may be cut off");
}
