/* Makes and frees a parsed document, and finds the line or offset of a position in it. */
#include "base/memory.h"
#include "text/json/tokens.h"
#include "text/words.h"

#define LINE_STEP 1024

static uint32_t count_newlines(const char *text, size_t size) {
    enum {
        RUN = 128 /* few enough to count in a byte, which compilers do with vectors */
    };
    uint32_t count = 0;
    size_t done = 0;
    for (; size - done >= RUN; done += RUN) {
        uint8_t in_run = 0;
        for (size_t i = 0; i < RUN; i++) {
            in_run = (uint8_t)(in_run + (text[done + i] == '\n'));
        }
        count += in_run;
    }
    for (; done < size; done++) {
        count += text[done] == '\n';
    }
    return count;
}

/* So that a line's number is quick to find, however many warnings ask for one. */
static bool index_lines(pl_json_document *document) {
    size_t steps = document->text.size / LINE_STEP;
    uint32_t *newlines = pl_allocate(document->load, steps + 1, sizeof *newlines);
    if (!newlines) {
        return false;
    }
    newlines[0] = 0;
    for (size_t i = 0; i < steps; i++) {
        const char *step = document->text.start + i * LINE_STEP;
        newlines[i + 1] = newlines[i] + count_newlines(step, LINE_STEP);
    }
    document->newlines = newlines;
    return true;
}

pl_place pl_json_place_at(const pl_json_document *document, size_t position) {
    if (document->offset > 0) {
        return (pl_place){.file = document->load->path, .offset = document->offset + position};
    }
    size_t rest = position % LINE_STEP;
    return pl_model_line(document->load,
                         1 + (uint64_t)document->newlines[position / LINE_STEP] +
                             count_newlines(document->text.start + position - rest, rest));
}

bool pl_json_parse(pl_load *load, pl_span text, uint64_t offset, pl_json *root) {
    pl_json_document *document = pl_scratch_record(load, 1, sizeof *document);
    if (!document) {
        return false;
    }
    pl_span body = pl_skip_byte_order_mark(text);
    *document = (pl_json_document){
        .load = load, .text = body, .offset = offset > 0 ? offset + text.size - body.size : 0};
    if ((offset == 0 && !index_lines(document)) || !pl_json_tokenize(document)) {
        return false;
    }
    *root = (pl_json){document, 0};
    return true;
}

bool pl_json_report_to(pl_load *load, pl_json *value) {
    if (!pl_json_exists(*value)) {
        return true;
    }
    pl_json_document *copy = pl_scratch_record(value->document->load, 1, sizeof *copy);
    if (copy) {
        *copy = *value->document;
        copy->load = load;
        value->document = copy;
    }
    return copy != NULL;
}

void pl_json_release(pl_json root) {
    if (pl_json_exists(root)) {
        pl_release(root.document->load, root.document->tokens);
        pl_release(root.document->load, root.document->newlines);
    }
}
