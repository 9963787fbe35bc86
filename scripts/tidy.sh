#!/bin/sh
# Runs clang-tidy, going on past a platform that fails so that a single run shows all findings.
# usage: tidy.sh BUILD_DIR [FILE...]
set -u

build=$1
shift
tidy_files=$(echo "${*:-$(scripts/sources.sh c cpp)}" | xargs -n 1 | grep -E '\.(c|cpp)$')
windows_only='windows|win32|d3d11|direct3d'
arm_only='/arm/'
web_only='^web/|/wasm/|/system/none'
status=0

# Without carets, clang doesn't print its count of the warnings that it hid in system headers.
tidy_with() {
    database=$1
    shift
    xargs -r -n 1 -P "${JOBS:-1}" clang-tidy -p "$database" --quiet \
        --extra-arg=-fno-caret-diagnostics --extra-arg=-Wno-unused-command-line-argument "$@"
}

files_that_say() {
    echo "$tidy_files" | grep -E '^(src|app)/' | xargs -r grep -l -E "$1"
}

# A file is read as its platform's compiler sees it; one with branches, as each of them does.
tidy_native() {
    sed -i 's/ -fno-gnu-unique//' "$build/compile_commands.json" # which clang doesn't know
    echo "$tidy_files" | grep -v -E "$windows_only|$arm_only|$web_only" | tidy_with "$build"
}

tidy_windows() {
    { echo "$tidy_files" | grep -E "$windows_only"; files_that_say _WIN32 | grep -v -E 'posix|/gl/'; } |
        sort -u | tidy_with "$build/windows" --extra-arg=--target=x86_64-w64-mingw32
}

tidy_arm() {
    { echo "$tidy_files" | grep -E "$arm_only"; files_that_say 'NEON|__aarch64__'; } |
        sort -u | tidy_with "$build/arm"
}

tidy_web() {
    { echo "$tidy_files" | grep -E "$web_only"; files_that_say PL_HOST_DECODES; } |
        sort -u | tidy_with "$build/web"
}

tidy_native || status=1
tidy_windows || status=1
tidy_arm || status=1
tidy_web || status=1
exit $status
