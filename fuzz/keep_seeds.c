/* The fuzzers start from the models that the tests write. The linker sends the tests' loads through
 * here, and each small file is copied to the folder $PLINTH_SEEDS, if that is set. */
#include <plinth/plinth.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    LARGEST_SEED = 16384,
    MOST_SEEDS = 600 /* past that, a test is trying damaged copies of one file */
};

static void keep(const void *bytes, size_t size) {
    static atomic_int count;
    const char *folder = getenv("PLINTH_SEEDS");
    if (!folder || !bytes || size == 0 || size > LARGEST_SEED || count >= MOST_SEEDS) {
        return;
    }
    char path[4096];
    snprintf(path, sizeof path, "%s/%d-%d", folder, (int)getpid(), count++);
    FILE *seed = fopen(path, "wb");
    if (!seed || fwrite(bytes, 1, size, seed) != size || fclose(seed) != 0) {
        perror(path);
        abort();
    }
}

static void keep_file(const char *path) {
    char bytes[LARGEST_SEED + 1];
    FILE *file = getenv("PLINTH_SEEDS") && path ? fopen(path, "rb") : NULL;
    if (file) {
        keep(bytes, fread(bytes, 1, sizeof bytes, file));
        fclose(file);
    }
}

/* NOLINTBEGIN(bugprone-reserved-identifier,bugprone-macro-parentheses): the linker's names */
#define WRAP_FILE_LOADER(type, name)                                                               \
    const type *__real_##name(const char *, const plinth_options *, size_t, plinth_error *);       \
    const type *__wrap_##name(const char *path, const plinth_options *options, size_t size,        \
                              plinth_error *error) {                                               \
        const type *result = __real_##name(path, options, size, error);                            \
        keep_file(result ? path : NULL);                                                           \
        return result;                                                                             \
    }

WRAP_FILE_LOADER(plinth_scene, plinth_load_file_sized)
WRAP_FILE_LOADER(plinth_image, plinth_load_image_sized)

const plinth_scene *__real_plinth_load_memory_sized(const void *, size_t, const plinth_options *,
                                                    size_t, plinth_error *);

const plinth_scene *__wrap_plinth_load_memory_sized(const void *data, size_t size,
                                                    const plinth_options *options,
                                                    size_t options_size, plinth_error *error) {
    keep(data, size);
    return __real_plinth_load_memory_sized(data, size, options, options_size, error);
}

const plinth_image *__real_plinth_load_image_memory_sized(const void *, size_t,
                                                          const plinth_options *, size_t,
                                                          plinth_error *);

const plinth_image *__wrap_plinth_load_image_memory_sized(const void *data, size_t size,
                                                          const plinth_options *options,
                                                          size_t options_size,
                                                          plinth_error *error) {
    const plinth_image *image =
        __real_plinth_load_image_memory_sized(data, size, options, options_size, error);
    if (image) {
        keep(data, size);
    }
    return image;
}
/* NOLINTEND(bugprone-reserved-identifier,bugprone-macro-parentheses) */
