/* Light text on dark panels, which reads on any background. Counts and help hang from the top left
 * corner, and messages pile up from the bottom. */
#include "viewer/overlay.h"

#include "base/utf8.h"
#include "inspect/measure.h"
#include "picture.h"
#include "support/report.h"
#include "support/text.h"
#include "viewer/controls.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <string.h>

enum {
    MARGIN = 4,
    PADDING = 3,
    HELP_INDENT = 112,
    BAR_WIDTH = 160,
    /* The room, in font pixels, that the counts, the help and the timeline need. */
    FULL_WIDTH = 300,
    FULL_HEIGHT = 339
};

static const color panel_color = {16, 18, 22, 216};
static const color error_color = {128, 16, 16, 240};
static const color text_color = {240, 240, 240, 255};
static const color accent_color = {255, 204, 102, 255};

/* Text that is cut short when it is full. */
typedef struct phrase {
    char text[2048];
    size_t length;
} phrase;

typedef struct layout {
    canvas *canvas;
    int width;       /* that text may take */
    int top, bottom; /* of the space that is still free */
} layout;

/* ---- Words --------------------------------------------------------------------------------- */

PL_PRINTF(2, 3) static void add(phrase *words, const char *format, ...) {
    va_list values;
    va_start(values, format);
    vsnprintf(words->text + words->length, sizeof words->text - words->length, format, values);
    va_end(values);
    words->length = strlen(words->text);
}

/* Spells out control characters, and with `ascii_only` all that the font lacks. */
static void add_escaped(phrase *words, const char *text, bool ascii_only) {
    for (const char *end = text + strlen(text); text < end;) {
        pl_character next = pl_first_character(text, (size_t)(end - text));
        if (next.valid && !pl_is_control(next.code_point) && (next.size == 1 || !ascii_only)) {
            add(words, "%.*s", (int)next.size, text);
        } else {
            add(words, next.size == 1 ? "\\x%02" PRIx32 : "\\u%04" PRIx32, next.code_point);
        }
        text += next.size;
    }
}

static void add_grouped(phrase *words, uint64_t number) {
    char digits[24];
    int count = snprintf(digits, sizeof digits, "%" PRIu64, number);
    for (int i = 0; i < count; i++) {
        add(words, i > 0 && (count - i) % 3 == 0 ? ",%c" : "%c", digits[i]);
    }
}

static void add_count(phrase *words, const char *before, uint64_t count, const char *noun) {
    add(words, "%s", before);
    add_grouped(words, count);
    add(words, " %s%s", noun, plural(count));
}

static void add_primitives(phrase *words, const plinth_scene *scene) {
    primitive_counts counts = {0};
    for (size_t i = 0; i < scene->draw_count; i++) {
        count_primitives(&counts, scene->draws[i]);
    }
    add_count(words, "", counts.triangles, "triangle");
    if (counts.lines > 0) {
        add_count(words, ", ", counts.lines, "line");
    }
    if (counts.points > 0) {
        add_count(words, ", ", counts.points, "point");
    }
}

static void add_vertices(phrase *words, const plinth_scene *scene) {
    uint64_t count = 0;
    for (size_t i = 0; i < scene->draw_count; i++) {
        count += scene->draws[i]->vertex_count;
    }
    add(words, ", ");
    add_grouped(words, count);
    add(words, count == 1 ? " vertex" : " vertices");
}

static void add_modes(phrase *words, const viewer *self) {
    static const char *const lights[] = {"", ", orbiting light", ", point light"};
    const model_source *shown = &self->document.shown;
    add(words, "%s%s%s", shading_name(self->view.shading), lights[self->light],
        shown->flip_v ? ", v flipped" : "");
    static const char *const sources[] = {[PLINTH_LIGHTS_SCENE] = "scene",
                                          [PLINTH_LIGHTS_STUDIO] = "studio",
                                          [PLINTH_LIGHTS_NONE] = "no"};
    if (self->light == LIGHT_STUDIO &&
        (self->document.model->has_lights || lights_in_use(self) == PLINTH_LIGHTS_NONE)) {
        add(words, ", %s lights", sources[lights_in_use(self)]);
    }
    const plinth_camera *own = self->rig.source;
    if (own) {
        add(words, ", camera %zu%s", own->index, camera_name(own)[0] ? " " : "");
        add_escaped(words, camera_name(own), true);
    }
    const plinth_variant *variant = self->player.variant;
    if (variant) {
        add(words, ", variant %zu%s", variant->index, variant->name[0] ? " " : "");
        add_escaped(words, variant->name, true);
    }
    if (shown->up != PLINTH_AXIS_DEFAULT) {
        add(words, ", %c up", 'x' + (int)(shown->up - PLINTH_AXIS_X));
    }
}

static void add_clip(phrase *words, const viewer *self, bool ascii_only) {
    const plinth_animation *clip = self->player.clip;
    if (!clip) {
        add(words, "at rest");
        return;
    }
    add(words, "clip %zu%s", clip->index, clip->name[0] ? " " : "");
    add_escaped(words, clip->name, ascii_only);
}

static void add_time(phrase *words, const player *shown) {
    if (shown->clip) {
        add(words, ", %s%.2f of %.2f s", shown->is_paused ? "paused at " : "", shown->time,
            (double)shown->clip->duration);
    }
}

void write_title(const viewer *self, char title[TITLE_SIZE]) {
    const document *open = &self->document;
    phrase words = {0};
    if (document_is_loading(open) || !open->scene) {
        add_escaped(&words, file_name_of(open->wanted.path), false);
        add(&words, " - loading %d%%", SDL_max(self->shown_progress, 0));
    } else {
        add_escaped(&words, file_name_of(open->shown.path), false);
        add(&words, " - %s", open->error[0] ? "load failed - " : "");
        add_primitives(&words, open->scene);
        add(&words, ", ");
        add_modes(&words, self);
        if (open->scene->animation_count > 0) {
            add(&words, ", ");
            add_clip(&words, self, false);
        }
        if (self->player.is_paused) { /* a title that changed with each frame would flicker */
            add_time(&words, &self->player);
        }
    }
    snprintf(title, TITLE_SIZE, "%s - plinth", words.text);
}

/* ---- Panels -------------------------------------------------------------------------------- */

/* How much of `text` goes on a line: up to a newline, or else the last word that fits. */
static size_t line_length(const char *text, int width) {
    size_t last_space = 0;
    size_t length = 0;
    for (; text[length] && text[length] != '\n'; length++) {
        last_space = text[length] == ' ' ? length : last_space;
        width -= text_width(&text[length], 1);
        if (width < 0 && length > 0) {
            return last_space > 0 ? last_space : length;
        }
    }
    return length;
}

static const char *next_line(const char *line, int width) {
    line += line_length(line, width);
    return *line == ' ' || *line == '\n' ? line + 1 : line;
}

static SDL_Rect measure_panel(const char *text, int width) {
    SDL_Rect panel = {.x = MARGIN, .h = 2 * PADDING - 2};
    for (const char *line = text; *line; line = next_line(line, width)) {
        int line_width = text_width(line, line_length(line, width)) + 2 * PADDING;
        panel.w = SDL_max(panel.w, line_width);
        panel.h += LINE_HEIGHT;
    }
    return panel;
}

static void draw_panel(const layout *page, SDL_Rect panel, const char *text, color fill) {
    canvas_box(page->canvas, panel.x, panel.y, panel.w, panel.h, fill);
    int y = panel.y + PADDING;
    for (const char *line = text; *line; line = next_line(line, page->width), y += LINE_HEIGHT) {
        canvas_text(page->canvas, panel.x + PADDING, y, line, line_length(line, page->width),
                    text_color);
    }
}

static void draw_message(layout *page, const char *text, color fill) {
    phrase words = {0};
    add_escaped(&words, text, true);
    SDL_Rect panel = measure_panel(words.text, page->width);
    panel.y = SDL_max(page->bottom - panel.h, 0);
    draw_panel(page, panel, words.text, fill);
    page->bottom = panel.y - MARGIN;
}

static void draw_counts(layout *page, const viewer *self) {
    const document *open = &self->document;
    const plinth_scene *scene = open->scene;
    phrase words = {0};
    add_escaped(&words, file_name_of(open->shown.path), true);
    add(&words, "\n");
    add_primitives(&words, scene);
    add_vertices(&words, scene);
    add_count(&words, "\n", scene->draw_count, "draw");
    add_count(&words, ", ", scene->material_count, "material");
    add_count(&words, ", ", scene->image_count, "image");
    add_count(&words, "\n", open->model->call_count, "draw call");
    add(&words, ", ");
    add_grouped(&words, open->model->culled_count);
    add(&words, " culled");
    add(&words, "\nloaded in %.*f ms", open->load_seconds < 0.01, open->load_seconds * 1000);
    add_count(&words, ", ", scene->warning_count, "warning");
    add(&words, "\n");
    add_modes(&words, self);
    add(&words, self->shows_help ? "" : " - H for help");

    SDL_Rect panel = measure_panel(words.text, page->width);
    panel.y = page->top;
    draw_panel(page, panel, words.text, panel_color);
    page->top += panel.h + MARGIN;
}

static void draw_help(const layout *page) {
    int widest = 0;
    for (size_t i = 0; i < control_help_count; i++) {
        const char *effect = control_helps[i].effect;
        widest = SDL_max(widest, text_width(effect, strlen(effect)));
    }
    int height = (int)control_help_count * LINE_HEIGHT + 2 * PADDING - 2;
    canvas_box(page->canvas, MARGIN, page->top, HELP_INDENT + widest + 2 * PADDING, height,
               panel_color);
    for (size_t i = 0; i < control_help_count; i++) {
        const control_help *row = &control_helps[i];
        int x = MARGIN + PADDING;
        int y = page->top + PADDING + (int)i * LINE_HEIGHT;
        canvas_text(page->canvas, x, y, row->input, strlen(row->input), accent_color);
        canvas_text(page->canvas, x + HELP_INDENT, y, row->effect, strlen(row->effect), text_color);
    }
}

static void draw_progress(layout *page, const document *open, int percent) {
    page->bottom -= 6;
    canvas_box(page->canvas, MARGIN, page->bottom, BAR_WIDTH + 2, 6, panel_color);
    canvas_box(page->canvas, MARGIN + 1, page->bottom + 1, BAR_WIDTH * percent / 100, 4,
               accent_color);
    phrase words = {0};
    add(&words, "Loading %s: %d%% (Esc cancels)", file_name_of(open->wanted.path), percent);
    draw_message(page, words.text, panel_color);
}

/* It runs along the window's foot, where the controls expect it. */
static void draw_timeline(layout *page, const viewer *self) {
    const player *shown = &self->player;
    if (shown->clip) {
        int width = page->width + 2 * (MARGIN + PADDING);
        double share = shown->clip->duration > 0 ? shown->time / shown->clip->duration : 1;
        canvas_box(page->canvas, 0, page->bottom, width + 1, MARGIN + 1, panel_color);
        canvas_box(page->canvas, 0, page->bottom + 1, (int)lround(width * share), MARGIN,
                   accent_color);
    }
    page->bottom -= MARGIN;
    phrase words = {0};
    add_clip(&words, self, true);
    add_time(&words, shown);
    draw_message(page, words.text, panel_color);
}

/* Whole pixels keep the letters sharp. A small window gets smaller ones, so that the help fits. */
static int pixels_per_unit(const window_size *size) {
    int fitting = (int)SDL_min(size->width / FULL_WIDTH, size->height / FULL_HEIGHT);
    int wanted = (int)lroundf(2 * size->density);
    return SDL_max(SDL_min(wanted, fitting), wanted / 2 + (wanted < 2));
}

void draw_overlay(const viewer *self) {
    const document *open = &self->document;
    int scale = pixels_per_unit(&self->size);
    layout page = {.canvas = self->canvas,
                   .width = (int)self->size.width / scale - 2 * (MARGIN + PADDING),
                   .top = MARGIN,
                   .bottom = (int)self->size.height / scale - MARGIN};
    if (open->scene && !self->hides_text) {
        draw_counts(&page, self);
    }
    if (self->shows_help && !self->hides_text) {
        draw_help(&page);
    }
    if (open->scene && open->scene->animation_count > 0 && !self->hides_text) {
        draw_timeline(&page, self);
    }
    if (document_is_loading(open)) {
        draw_progress(&page, open, self->shown_progress);
    } else if (open->error[0]) {
        draw_message(&page, open->error, error_color);
    }
    if (self->notice[0]) {
        draw_message(&page, self->notice, panel_color);
    }
    canvas_flush(self->canvas, self->size.width, self->size.height, scale);
}
