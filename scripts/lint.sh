#!/bin/sh
# Runs every linter, going on past one that fails so that a single run shows all findings.
# usage: lint.sh BUILD_DIR [FILE...]    FILEs limit clang-tidy, the slow one.
set -u

build=$1
shift
tidy_files=$(echo "${*:-$(scripts/sources.sh c cpp)}" | xargs -n 1 | grep -E '\.(c|cpp)$')
failed=

lint_format() {
    scripts/sources.sh c h cpp | xargs clang-format --dry-run --Werror
}

# Without carets, clang doesn't print its count of the warnings that it hid in system headers.
lint_tidy() {
    echo "$tidy_files" |
        xargs -r -n 1 -P "${JOBS:-1}" clang-tidy -p "$build" --quiet --extra-arg=-fno-caret-diagnostics
}

lint_python() {
    scripts/sources.sh py | grep -v '^tests/' |
        xargs -r mypy --config-file scripts/mypy.ini --cache-dir "$build/mypy"
}

lint_javascript() {
    scripts/sources.sh js mjs | xargs -r node_modules/.bin/eslint --max-warnings 0
}

lint_shell() {
    scripts/sources.sh sh | xargs shellcheck .ci/run
}

for linter in format tidy python javascript shell; do
    echo "lint: $linter"
    "lint_$linter" || failed="$failed $linter"
done
if [ -n "$failed" ]; then
    echo "lint failed:$failed" >&2
    exit 1
fi
