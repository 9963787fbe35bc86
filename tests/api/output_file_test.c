/* files/output.h: a file appears whole or not at all. */
#include "files/output.h"
#include "support/folder.h"
#include "support/testing.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

static void assert_reads(int descriptor, const char *expected) {
    char text[16] = "";
    assert_int_equal(read(descriptor, text, sizeof text - 1), strlen(expected));
    assert_string_equal(text, expected);
    close(descriptor);
}

static void assert_holds(const char *path, const char *expected) {
    assert_reads(open(path, O_RDONLY), expected);
}

static void start(pl_output_file *file, const char *path, const char *text) {
    assert_null(pl_output_open(file, path));
    assert_null(pl_output_write(file, text, strlen(text)));
}

static void only_a_commit_replaces_the_file(void **state) {
    const char *path = folder_write(*state, "a.glb", "old");
    pl_output_file files[2];
    start(&files[0], path, "dropped");
    start(&files[1], path, "kept");
    pl_output_discard(&files[0]);
    assert_holds(path, "old");
    assert_null(pl_output_commit(&files[1]));
    pl_output_discard(&files[1]);
    assert_holds(path, "kept");
    assert_int_equal(pl_system_kind(files[0].temporary), PL_FILE_MISSING);
    assert_int_equal(pl_system_kind(files[1].temporary), PL_FILE_MISSING);
}

static void a_link_is_written_through(void **state) {
    pl_output_file file;
    start(&file, folder_link(*state, "link.glb", "new.glb"), "new");
    assert_null(pl_output_commit(&file));
    assert_holds(folder_path(*state, "new.glb"), "new");
}

static void a_pipe_is_written_in_place(void **state) {
    const char *path = folder_path(*state, "pipe");
    assert_int_equal(mkfifo(path, 0600), 0);
    int reader = open(path, O_RDONLY | O_NONBLOCK);
    pl_output_file file;
    start(&file, path, "piped");
    assert_null(pl_output_commit(&file));
    assert_reads(reader, "piped");
    assert_int_equal(pl_system_kind(path), PL_FILE_PIPE);
}

static void a_failure_says_why_and_leaves_nothing(void **state) {
    pl_output_file file;
    assert_string_equal(pl_output_open(&file, folder_path(*state, "no/a.glb")),
                        "its folder doesn't exist");
    assert_string_equal(pl_output_open(&file, folder_path(*state, "")), "it is a folder");
    assert_string_equal(pl_output_open(&file, folder_link(*state, "loop", "loop")),
                        "its symbolic links form a loop");
    pl_output_discard(&file);

    start(&file, folder_path(*state, "late"), "text");
    assert_null(pl_system_make_folders(folder_path(*state, "late/and/deep")));
    assert_string_equal(pl_output_commit(&file), "it is a folder");
    assert_int_equal(pl_system_kind(file.temporary), PL_FILE_MISSING);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(only_a_commit_replaces_the_file),
        FOLDER_TEST(a_link_is_written_through),
        FOLDER_TEST(a_pipe_is_written_in_place),
        FOLDER_TEST(a_failure_says_why_and_leaves_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
