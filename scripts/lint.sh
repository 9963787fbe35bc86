#!/bin/sh
# Runs every linter, going on past one that fails so that a single run shows all findings.
# usage: lint.sh BUILD_DIR [FILE...]    FILEs limit clang-tidy, the slow one.
set -u

build=$1
shift
tidy_files=$(echo "${*:-$(scripts/sources.sh c cpp)}" | xargs -n 1 | grep -E '\.(c|cpp)$')
windows_only='windows|win32|d3d11|direct3d'
arm_only='/arm/'
web_only='^web/|/wasm/|/system/none'
failed=

lint_format() {
    scripts/sources.sh c h cpp | xargs clang-format --dry-run --Werror
}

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
lint_tidy() {
    echo "$tidy_files" | grep -v -E "$windows_only|$arm_only|$web_only" | tidy_with "$build"
}

lint_tidy_windows() {
    { echo "$tidy_files" | grep -E "$windows_only"; files_that_say _WIN32 | grep -v -E 'posix|/gl/'; } |
        sort -u | tidy_with "$build/windows" --extra-arg=--target=x86_64-w64-mingw32
}

lint_tidy_arm() {
    { echo "$tidy_files" | grep -E "$arm_only"; files_that_say 'NEON|__aarch64__'; } |
        sort -u | tidy_with "$build/arm"
}

lint_tidy_web() {
    { echo "$tidy_files" | grep -E "$web_only"; files_that_say PL_HOST_DECODES; } |
        sort -u | tidy_with "$build/web"
}

lint_python() {
    scripts/sources.sh py | grep -v '^tests/' |
        xargs -r mypy --config-file scripts/mypy.ini --cache-dir "$build/mypy"
}

lint_javascript() {
    scripts/sources.sh js mjs ts | xargs -r node_modules/.bin/eslint --max-warnings 0
}

lint_shell() {
    scripts/sources.sh sh | xargs shellcheck .ci/run
}

for linter in format tidy tidy_windows tidy_arm tidy_web python javascript shell; do
    echo "lint: $linter"
    "lint_$linter" || failed="$failed $linter"
done
if [ -n "$failed" ]; then
    echo "lint failed:$failed" >&2
    exit 1
fi
