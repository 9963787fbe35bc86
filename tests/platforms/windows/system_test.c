/* What the program's output can't show of a Windows build. There is no cmocka for MinGW. */
#include "base/system/system.h"

#ifdef PL_SYSTEM_WINDOWS

#include "base/cpu.h"
#include "base/threads.h"
#include "files/find/names.h"
#include "support/output.h"
#include "support/platform.h"

#include <cpuid.h>
#include <stdatomic.h>
#include <stdio.h>
#include <windows.h>

#define EXPECT(condition) expect(condition, #condition, __LINE__)

enum {
    THREADS = 8,
    BLOCK_SIZE = 4096,
    PATIENCE_MS = 60000
};

static atomic_int failures;

static bool expect(bool holds, const char *condition, int line) {
    if (!holds) {
        fprintf(stderr, "line %d: %s is false\n", line, condition);
        failures++;
    }
    return holds;
}

static bool is(pl_span span, const char *text) {
    return pl_span_equals(span, pl_span_of(text));
}

/* ---- Paths --------------------------------------------------------------------------------- */

static bool becomes(const char *text, const char *normal) {
    pl_path path;
    return pl_path_set(&path, pl_span_of(text)) && is(pl_path_span(&path), normal);
}

static void test_paths_take_every_spelling(void) {
    EXPECT(becomes("C:\\art\\.\\maps/..\\oak.png", "C:/art/oak.png"));
    EXPECT(becomes("C:\\..\\oak.png", "C:/oak.png"));
    EXPECT(becomes("\\\\server\\share\\art\\", "//server/share/art"));
    EXPECT(becomes("\\\\server\\share", "//server/share/"));
    EXPECT(becomes("//server/share/art/../../../other/share", "//server/share/other/share"));
    EXPECT(is(pl_path_folder(pl_span_of("art\\oak.obj")), "art\\"));
    EXPECT(is(pl_path_folder(pl_span_of("D:oak.obj")), "D:"));
    EXPECT(!pl_path_is_within(pl_span_of("//server/other/a"), pl_span_of("//server/share/")));
    EXPECT(pl_path_is_within(pl_span_of("//server/share/a"), pl_span_of("//server/share/")));
}

static void test_a_model_names_no_other_machine(void) {
    static const char *const names[] = {"\\\\server\\share\\oak.png", "///server/share/oak.png",
                                        "file:////server/share/oak.png",
                                        "%5C%5Cserver/share/oak.png"};
    for (size_t i = 0; i < PL_COUNT_OF(names); i++) {
        pl_path path;
        EXPECT(pl_name_to_path(pl_span_of(names[i]), true, &path) &&
               is(pl_path_span(&path), "/server/share/oak.png"));
    }
}

/* ---- The processor ------------------------------------------------------------------------- */

static void test_the_widest_vectors_are_picked(void) {
    unsigned leaf[4] = {0};
    __get_cpuid_count(7, 0, &leaf[0], &leaf[1], &leaf[2], &leaf[3]);
    pl_cpu avx2 = leaf[1] & bit_AVX2 ? PL_CPU_AVX2 : PL_CPU_SCALAR;
    EXPECT(pl_pick_cpu(PLINTH_SIMD_AVX2) == avx2);
    EXPECT(pl_pick_cpu(PLINTH_SIMD_BEST) == (leaf[2] & bit_AVX512VBMI2 ? PL_CPU_AVX512 : avx2));
}

/* Ends only if all the threads are in it at once. */
static void meet(void *arrived, uint32_t index) {
    (void)index;
    atomic_int *count = arrived;
    ++*count;
    ULONGLONG deadline = GetTickCount64() + PATIENCE_MS;
    while (*count < THREADS && EXPECT(GetTickCount64() < deadline)) {
        pl_nap(1);
    }
}

static void test_threads_run_at_once(void) {
    atomic_int jobs = 0;
    pl_run_on_threads(PL_JOB_STACK_SIZE, meet, &jobs, THREADS);
    EXPECT(jobs == THREADS);
    EXPECT(pl_processor_count() > 0 &&
           pl_processor_count() <= GetActiveProcessorCount(ALL_PROCESSOR_GROUPS));
}

/* ---- Memory and files ---------------------------------------------------------------------- */

static DWORD state_of(const void *address) {
    MEMORY_BASIC_INFORMATION info = {0};
    VirtualQuery(address, &info, sizeof info);
    return info.State;
}

static void test_pages_are_given_back(void) {
    char *pages = pl_pages_map(3 * PL_HUGE_PAGE, 0);
    pl_pages_shrink(pages, 3 * PL_HUGE_PAGE, 3 * PL_HUGE_PAGE);
    EXPECT(state_of(pages + 2 * PL_HUGE_PAGE) == MEM_COMMIT);
    pl_pages_shrink(pages, 3 * PL_HUGE_PAGE, PL_HUGE_PAGE);
    EXPECT(state_of(pages) == MEM_COMMIT && state_of(pages + PL_HUGE_PAGE) == MEM_RESERVE);
    pl_pages_unmap(pages, PL_HUGE_PAGE);
    EXPECT(state_of(pages) == MEM_FREE && state_of(pages + PL_HUGE_PAGE) == MEM_FREE);
}

/* The blocks lie on both sides of 4 GB, in a file that is otherwise a hole. */
static uint64_t place_of_block(uint32_t index) {
    return ((uint64_t)1 << 32) - THREADS / 2 * BLOCK_SIZE + (uint64_t)index * BLOCK_SIZE;
}

static void read_own_block(void *descriptor, uint32_t index) {
    char expected[BLOCK_SIZE];
    memset(expected, 'a' + (int)index, sizeof expected);
    for (int round = 0; round < 100; round++) {
        char block[BLOCK_SIZE] = {0};
        EXPECT(pl_system_read(*(intptr_t *)descriptor, place_of_block(index), block, sizeof block));
        EXPECT(memcmp(block, expected, sizeof block) == 0);
    }
}

static void test_threads_share_a_large_file(void) {
    FILE *stream = fopen("large.bin", "wb");
    if (!EXPECT(stream != NULL)) {
        return;
    }
    _fseeki64(stream, (int64_t)place_of_block(0), SEEK_SET);
    for (int i = 0; i < THREADS * BLOCK_SIZE; i++) {
        fputc('a' + i / BLOCK_SIZE, stream);
    }
    fclose(stream);
    intptr_t descriptor = PL_NO_DESCRIPTOR;
    uint64_t size = 0;
    EXPECT(!pl_system_open("large.bin", &descriptor, &size) && size == place_of_block(THREADS));
    pl_run_on_threads(PL_JOB_STACK_SIZE, read_own_block, &descriptor, THREADS);
    char past_the_end[2];
    EXPECT(!pl_system_read(descriptor, size - 1, past_the_end, sizeof past_the_end));
    EXPECT(remove("large.bin") == 0); /* an open model doesn't hold up its exporter */
    pl_system_close(descriptor);
}

/* ---- Ctrl-C -------------------------------------------------------------------------------- */

/* Runs in a child that has a console to itself. */
static int interrupt_a_write(void) {
    SetConsoleCtrlHandler(NULL, FALSE); /* a parent may have passed on that Ctrl-C is ignored */
    platform_start();
    output_file output;
    if (output_open(&output, "interrupted\\out.glb") && GenerateConsoleCtrlEvent(CTRL_C_EVENT, 0)) {
        Sleep(PATIENCE_MS);
    }
    return 1;
}

static void test_ctrl_c_leaves_no_file(void) {
    wchar_t program[MAX_PATH];
    wchar_t line[] = L"system_test child";
    STARTUPINFOW start = {.cb = sizeof start};
    PROCESS_INFORMATION child = {0};
    EXPECT(!pl_system_make_folders("interrupted"));
    EXPECT(GetModuleFileNameW(NULL, program, MAX_PATH) &&
           CreateProcessW(program, line, NULL, NULL, FALSE, CREATE_NO_WINDOW, NULL, NULL, &start,
                          &child));
    WaitForSingleObject(child.hProcess, INFINITE);
    DWORD status = 1;
    EXPECT(GetExitCodeProcess(child.hProcess, &status) && status != 1);
    EXPECT(RemoveDirectoryW(L"interrupted"));
}

int main(int argc, char **argv) {
    (void)argv;
    if (argc > 1) {
        return interrupt_a_write();
    }
    test_paths_take_every_spelling();
    test_a_model_names_no_other_machine();
    test_the_widest_vectors_are_picked();
    test_threads_run_at_once();
    test_pages_are_given_back();
    test_threads_share_a_large_file();
    test_ctrl_c_leaves_no_file();
    return failures > 0;
}

#endif
