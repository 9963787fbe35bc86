#!/bin/sh
# Builds and runs the example outside the checkout, taking plinth in the way named.
# usage: use_plinth.sh header|pkg_config|find_package|fetch_content|names SOURCE_DIR BUILD_DIR
set -eu

way=$1 source=$2 build=$3
example=$source/examples/list_draws.c
scratch=$(mktemp -d)
prefix=$scratch/prefix
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

# Moving the tree afterwards proves that no installed file holds an absolute path.
install_plinth() {
    "$CMAKE" --install "$build" --prefix "$scratch/staging"
    mv "$scratch/staging" "$prefix"
}

build_consumer() {
    "$CMAKE" -S "$source/tests/install/consumer" -B . -DPROGRAM_SOURCE="$example" "$@"
    "$CMAKE" --build . --parallel 2
}

has_gl() {
    [ -f "$build/plinth-gl.pc" ]
}

check_program() {
    printf 'o tile\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nf 1 2 3 4\n' >tile.obj
    ./program tile.obj | grep '^draw tile .* 6 indices from 0'
    if has_gl; then
        ./no_context | grep '^plinth-gl: .* context current'
        ./thumbnail tile.obj | grep '^the middle is opaque, and the corner is not$'
    fi
    if [ -f convert ]; then
        ./convert
    fi
    if [ -f more_formats ]; then
        printf 'OFF\n3 1 0\n0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n' >tile.off
        ./more_formats tile.off | grep '^3 indices'
    fi
}

case $way in
header)
    install_plinth
    printf '#include <plinth/%s.h>\n' plinth write gl render assimp >includes_plinth
    set -- -I"$prefix/include" -Wall -Wextra -Wconversion -Wpedantic -Werror -fsyntax-only
    "$CC" "$@" -std=c99 -x c includes_plinth
    "${CXX:-c++}" "$@" -std=c++11 -x c++ includes_plinth
    ;;
pkg_config)
    install_plinth
    flags=$(pkg-config --cflags --libs "$(find "$prefix" -name plinth.pc)")
    # shellcheck disable=SC2086 # each flag is a word of its own
    "$CC" "$example" $flags -o program
    flags=$(PKG_CONFIG_PATH=$(find "$prefix" -name pkgconfig) pkg-config --cflags --libs plinth-write)
    # shellcheck disable=SC2086 # each flag is a word of its own
    "$CC" "$source/tests/install/consumer/convert.c" $flags -o convert
    if has_gl; then
        flags=$(PKG_CONFIG_PATH=$(find "$prefix" -name pkgconfig) pkg-config --cflags --libs plinth-gl)
        # shellcheck disable=SC2086 # each flag is a word of its own
        "$CC" "$source/tests/install/consumer/no_context.c" $flags -o no_context
        flags=$(PKG_CONFIG_PATH=$(find "$prefix" -name pkgconfig) pkg-config --cflags --libs plinth-render)
        # shellcheck disable=SC2086 # each flag is a word of its own
        "$CC" "$source/tests/install/consumer/thumbnail.c" $flags -o thumbnail
    fi
    check_program
    ;;
find_package)
    install_plinth
    build_consumer -DCMAKE_PREFIX_PATH="$prefix"
    check_program
    ;;
fetch_content)
    # A repository of the files as they are now, committed or not.
    git init --quiet --initial-branch main repository
    for part in CMakeLists.txt cmake include shaders src; do
        cp -R "$source/$part" repository
    done
    git -C repository add .
    git -C repository -c user.name=test -c user.email= commit --quiet --message Copy
    export GIT_ALLOW_PROTOCOL=file # what this machine lacks is left out, not fetched
    build_consumer -DFETCHCONTENT_SOURCE_DIR_STB="$build/private/stb" \
        -DPLINTH_URL="file://$scratch/repository" -DCMAKE_BUILD_TYPE=Debug
    check_program
    ;;
names)
    install_plinth
    "$source/tests/install/check_names.sh" "$prefix"
    ;;
*)
    echo "unknown way: $way" >&2
    exit 2
    ;;
esac
