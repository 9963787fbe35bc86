#include "base/path.h"

#ifdef _WIN32
#define IS_WINDOWS true
#else
#define IS_WINDOWS false
#endif

static bool is_slash(char c) {
    return c == '/' || (IS_WINDOWS && c == '\\');
}

static const char *end_of(pl_span span) {
    return span.start + span.size;
}

static void skip_slashes(pl_span *path) {
    while (path->size > 0 && is_slash(path->start[0])) {
        path->start++;
        path->size--;
    }
}

static const char *find_slash(pl_span path) {
    for (const char *at = path.start; at < end_of(path); at++) {
        if (is_slash(*at)) {
            return at;
        }
    }
    return NULL;
}

pl_span pl_path_take_component(pl_span *path) {
    skip_slashes(path);
    const char *slash = find_slash(*path);
    pl_span component = pl_span_between(path->start, slash ? slash : end_of(*path));
    *path = pl_span_between(end_of(component), end_of(*path));
    skip_slashes(path);
    return component;
}

/* The root of a path that starts with a slash. On Windows that may be "//server/share/", all of
 * it, so that no ".." climbs to another machine. */
static pl_span slash_root(pl_span path) {
    pl_span rest = path;
    bool is_shared = IS_WINDOWS && path.size > 2 && is_slash(path.start[1]) &&
                     pl_path_take_component(&rest).size > 0 &&
                     pl_path_take_component(&rest).size > 0;
    return pl_span_between(path.start, is_shared ? rest.start : path.start + 1);
}

pl_span pl_path_root(pl_span path) {
    const char *slash = find_slash(path);
    if (slash == path.start) {
        return slash_root(path);
    }
    if (!slash || slash[-1] != ':') {
        return (pl_span){path.start, 0};
    }
    bool is_drive = slash - path.start == 2;
    pl_span rest = pl_span_between(slash, end_of(path));
    skip_slashes(&rest);
    return pl_span_between(path.start, is_drive ? slash + 1 : rest.start);
}

pl_span pl_path_folder(pl_span path) {
    size_t drive_size = IS_WINDOWS && path.size >= 2 && path.start[1] == ':' ? 2 : 0;
    while (path.size > drive_size && !is_slash(path.start[path.size - 1])) {
        path.size--;
    }
    return path;
}

pl_span pl_path_name(pl_span path) {
    return pl_span_between(end_of(pl_path_folder(path)), end_of(path));
}

static bool is_letter(char c) {
    return pl_ascii_lower(c) >= 'a' && pl_ascii_lower(c) <= 'z';
}

pl_span pl_path_extension(pl_span path) {
    const char *end = end_of(path);
    const char *at = end;
    while (at > path.start && (is_letter(at[-1]) || (at[-1] >= '0' && at[-1] <= '9'))) {
        at--;
    }
    bool has_one = at > path.start && at < end && at[-1] == '.' && is_letter(at[0]);
    return pl_span_between(has_one ? at : end, end);
}

pl_span pl_path_stem(pl_span path) {
    pl_span name = pl_path_name(path);
    size_t extension_size = pl_path_extension(name).size;
    name.size -= extension_size > 0 ? extension_size + 1 : 0;
    return name;
}

static void cut_to(pl_path *path, size_t size) {
    path->size = size;
    path->text[size] = '\0';
}

static bool append_text(pl_path *path, pl_span text) {
    if (text.size >= PL_PATH_CAPACITY - path->size || memchr(text.start, '\0', text.size)) {
        return false;
    }
    memcpy(path->text + path->size, text.start, text.size);
    cut_to(path, path->size + text.size);
    return true;
}

static bool is_climb(pl_span component) {
    return pl_span_equals(component, pl_span_of(".."));
}

static bool append_component(pl_path *path, pl_span component) {
    pl_span so_far = pl_path_span(path);
    if (component.size == 0 || pl_span_equals(component, pl_span_of("."))) {
        return true;
    }
    if (is_climb(component) && so_far.size > 0 && !is_climb(pl_path_name(so_far))) {
        size_t folder_size = pl_path_folder(so_far).size;
        size_t root_size = pl_path_root(so_far).size;
        cut_to(path, folder_size > root_size ? folder_size - 1 : root_size);
        return true;
    }
    bool needs_slash = so_far.size > 0 && end_of(so_far)[-1] != '/';
    return (!needs_slash || append_text(path, pl_span_of("/"))) && append_text(path, component);
}

bool pl_path_append(pl_path *path, pl_span relative) {
    while (relative.size > 0) {
        if (!append_component(path, pl_path_take_component(&relative))) {
            return false;
        }
    }
    return true;
}

bool pl_path_set(pl_path *path, pl_span text) {
    pl_span root = pl_path_root(text);
    cut_to(path, 0);
    if (!append_text(path, root)) {
        return false;
    }
    for (char *at = path->text; *at; at++) {
        if (is_slash(*at)) {
            *at = '/';
        }
    }
    bool lacks_slash = root.size > 0 && !is_slash(end_of(root)[-1]); /* "//server/share" */
    return (!lacks_slash || append_text(path, pl_span_of("/"))) &&
           pl_path_append(path, pl_span_between(end_of(root), end_of(text)));
}

static void drop_shared_components(pl_span *a, pl_span *b) {
    pl_span rest_of_a = *a;
    pl_span rest_of_b = *b;
    while (a->size > 0 &&
           pl_span_equals(pl_path_take_component(&rest_of_a), pl_path_take_component(&rest_of_b))) {
        *a = rest_of_a;
        *b = rest_of_b;
    }
}

bool pl_path_is_within(pl_span path, pl_span folder) {
    if (!pl_span_equals(pl_path_root(path), pl_path_root(folder))) {
        return false;
    }
    drop_shared_components(&path, &folder);
    /* A folder such as "../.." also holds every path that climbs less far. */
    bool only_climbs = pl_path_name(folder).size == 0 || is_climb(pl_path_name(folder));
    return only_climbs && !is_climb(pl_path_take_component(&path));
}

bool pl_path_between(pl_path *way, pl_span folder, pl_span path) {
    drop_shared_components(&folder, &path);
    cut_to(way, 0);
    while (pl_path_take_component(&folder).size > 0) {
        if (!append_component(way, pl_span_of(".."))) {
            return false;
        }
    }
    return pl_path_append(way, path);
}

pl_span pl_path_suffix(pl_span path) {
    pl_span name = pl_path_name(path);
    size_t start = name.size;
    while (start > 0 && name.start[start - 1] != '.') {
        start--;
    }
    return (pl_span){name.start + start, start > 0 ? name.size - start : 0};
}

pl_span pl_path_without_gz(pl_span path) {
    path.size -= pl_span_is(pl_path_suffix(path), "gz") ? strlen(".gz") : 0;
    return path;
}
