#!/bin/sh
# Runs every linter that needs no build, going on past one that fails so that a single run shows all
# findings. tidy.sh has the slow one.
# usage: lint.sh BUILD_DIR
set -u

build=$1
failed=

lint_format() {
    scripts/sources.sh c h cpp | xargs clang-format --dry-run --Werror
}

lint_python() {
    scripts/sources.sh py | xargs -r flake8
}

lint_python_types() {
    scripts/sources.sh py | grep -v '^tests/' |
        xargs -r mypy --config-file scripts/mypy.ini --cache-dir "$build/mypy"
}

lint_javascript() {
    scripts/sources.sh js mjs ts | xargs -r node_modules/.bin/eslint --max-warnings 0
}

lint_shell() {
    scripts/sources.sh sh | xargs shellcheck .ci/run
}

for linter in format python python_types javascript shell; do
    echo "lint: $linter"
    "lint_$linter" || failed="$failed $linter"
done
if [ -n "$failed" ]; then
    echo "lint failed:$failed" >&2
    exit 1
fi
