/* Every option of every command. The one table drives both the parser and --help, so a new option
 * is a row there and a field of `settings`. */
#ifndef APP_OPTIONS_H
#define APP_OPTIONS_H

#include "piped.h"
#include "support/layout_text.h"

#include <plinth/view.h>
#include <plinth/write.h>

/* What `render` writes of each pixel. */
typedef enum render_pass {
    PASS_COLOR,
    PASS_DEPTH,
    PASS_NORMAL,
    PASS_MASK
} render_pass;

/* What the command line asks for. Zero is the default for every field. */
typedef struct settings {
    const char *file;
    const char **files; /* all of them, of which `file` is the first */
    size_t file_count;
    piped_model piped; /* the bytes of `file`, once they are read */
    const char *output;
    const char *depfile;
    const char *animation;
    float time;
    bool has_time;
    bool json;
    bool gltf, usdz, npy;
    bool report;
    bool has_error_bounds;
    bool strict;
    bool help;
    bool version;
    plinth_options load;
    plinth_write_options write;
    const char **clips;                             /* what load.clips points to */
    plinth_attribute layout[MAX_LAYOUT_ATTRIBUTES]; /* what load.layout points to */
    custom_names custom_names;
    char variants[1024];      /* what load.variant points to, once USD's choices are joined */
    plinth_view view;         /* but for what depends on the scene: see view_for_scene */
    double eye[3], target[3]; /* in the file's coordinates, so with the scene's origin */
    const char *camera;       /* a name, a number or "default" */
    const char *environment;
    const char *device;
    render_pass pass;
    uint32_t turntable; /* the pictures in a full turn */
    double frame_rate;
} settings;

/* A command takes the options of the groups that it names. */
typedef enum option_group {
    OPTIONS_GENERAL = 1 << 0,
    OPTIONS_LOAD = 1 << 1,
    OPTIONS_OUTPUT = 1 << 2,
    OPTIONS_INFO = 1 << 3,
    OPTIONS_CHECK = 1 << 4,
    OPTIONS_BUFFERS = 1 << 5,
    OPTIONS_PICTURE = 1 << 6,
    OPTIONS_CONVERT = 1 << 7,
    OPTIONS_MOMENT = 1 << 8,
    OPTIONS_RENDER = 1 << 9,
    OPTIONS_CLIP = 1 << 10,
    OPTIONS_LODS = 1 << 11,
    OPTIONS_JSON = 1 << 12
} option_group;

typedef struct option_spec {
    const char *name;
    char letter; /* of the short form, or 0 */
    option_group group;
    const char *help;

    /* For a switch: */
    size_t flag; /* the offset in `settings` of the bool that it turns on, unless it has `set` */

    /* For an option with a value: */
    const char *value_name;
    const char *expected; /* ends "--name takes ..."; NULL if value_name says it all */
    bool (*set)(settings *chosen, const char *value);
} option_spec;

enum {
    MAX_OPTIONS = 96
};

extern const option_spec option_specs[];
extern const size_t option_count;

/* False for a value that the option doesn't take. */
bool apply_option(const option_spec *spec, settings *chosen, const char *value);

#endif
