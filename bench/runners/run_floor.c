/* What no loader can avoid, on one thread: reading the file and writing as much as the output. */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "fresh_pages.h"
#include "sample.h"

static int read_through(const char *path) {
    static char piece[128 << 10];
    int file = open(path, O_RDONLY);
    if (file < 0) {
        return -1;
    }
    ssize_t count;
    do {
        count = read(file, piece, sizeof piece);
    } while (count > 0);
    close(file);
    return (int)count;
}

int main(int argc, char **argv) {
    if (argc != 3) {
        fprintf(stderr, "usage: run-floor FILE OUTPUT_BYTES\n");
        return 2;
    }
    size_t output_bytes = strtoull(argv[2], NULL, 10);

    sample measured = sample_start();
    if (read_through(argv[1]) != 0) {
        perror(argv[1]);
        return 1;
    }
    fill_fresh_pages(output_bytes);
    sample_stop(&measured);

    measured.output_bytes = output_bytes;
    sample_print(&measured);
    return 0;
}
