/* The plinth program: picks a command and runs it. It uses the library's public header alone. */
#include "arguments.h"
#include "help.h"
#include "support/platform.h"
#include "support/report.h"

#include <errno.h>
#include <plinth/assimp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const command *const commands[] = {&info_command,   &check_command, &convert_command,
                                          &render_command, &view_command,  NULL};

/* A batch reads each of its pipes when that model's turn comes. */
static exit_status run_command(const command *wanted, settings chosen) {
    bool is_ready = wanted->takes_many_files ||
                    read_if_piped(&chosen.file, chosen.load.memory_limit, &chosen.piped);
    exit_status status = is_ready ? wanted->run(&chosen) : STATUS_FAILED;
    free(chosen.piped.bytes);
    return status;
}

static exit_status run(const invocation *call) {
    if (call->chosen.help && call->command) {
        print_command_help(call->command);
    } else if (call->chosen.help) {
        print_program_help(commands);
    } else if (call->chosen.version) {
        printf("plinth %s\nformats: reads obj gltf fbx usd ply stl off, writes glb gltf "
               "usdz\nfeatures: %s\n",
               plinth_version(), plinth_features());
        if (call->chosen.load.reader) {
            puts("through assimp: reads 3ds x and more");
        }
    } else {
        return run_command(call->command, call->chosen);
    }
    return STATUS_OK;
}

/* A stream remembers a failed write, so one look at the end covers every printf. */
static bool finish_stdout(void) {
    if (fflush(stdout) != 0 || ferror(stdout)) {
        report_error(NULL, "can't write to standard output: %s", strerror(errno));
        return false;
    }
    return true;
}

static int run_program(int argc, char **argv) {
    /* Whole lines keep diagnostics apart when a build runs several of these at once. */
    static char stderr_buffer[8192];
    setvbuf(stderr, stderr_buffer, _IOLBF, sizeof stderr_buffer);
    platform_start();

    invocation call;
    const char **clips = (const char **)calloc((size_t)argc + 1, sizeof *clips);
    if (!clips) {
        report_error(NULL, "out of memory");
        return STATUS_FAILED;
    }
    bool is_understood = parse_arguments(argc, argv, commands, clips, &call);
#ifdef APP_HAS_ASSIMP
    call.chosen.load.reader = plinth_assimp_reader();
#endif
    exit_status status = is_understood ? run(&call) : STATUS_USAGE;
    free((void *)clips);
    return finish_stdout() ? (int)status : STATUS_FAILED;
}

#ifdef _WIN32

#ifdef __MINGW32__
/* Windows' shells leave *.obj for the program to expand. */
int _dowildcard = -1; /* NOLINT: the C runtime's own switch */
#endif

/* main's arguments would have lost every character that the local code page lacks. */
int wmain(int argc, wchar_t **wide_argv) {
    char **argv = (char **)calloc((size_t)argc + 1, sizeof *argv);
    if (!argv || !platform_narrow_arguments(argc, wide_argv, argv)) {
        report_error(NULL, "out of memory");
        free((void *)argv);
        return STATUS_FAILED;
    }
    return run_program(argc, argv);
}

#else

int main(int argc, char **argv) {
    return run_program(argc, argv);
}

#endif
