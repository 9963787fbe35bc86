#!/bin/bash
# Uses what `make package` and `make amalgamation` left, as someone with no checkout would.
# usage: use_packages.sh BUILD_DIR
set -euo pipefail

build=$(realpath "$1")
source=$(realpath "$(dirname "$0")/../..")
models=$source/tests/models
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

step() {
    echo "package: $1"
}

step "the .deb and the tarball hold the same files, and the .deb says what it needs"
dpkg-deb --extract "$build"/plinth_*.deb deb
mkdir unpacked
tar -xf "$build"/plinth-*.tar.gz --strip-components=1 -C unpacked
diff -r deb/usr unpacked
dpkg-deb --field "$build"/plinth_*.deb Depends | grep libspng

step "the program runs where it is unpacked"
unpacked/bin/plinth render "$models/rig.glb" -o rig.png
ldd unpacked/bin/plinth | grep "$scratch/unpacked/.*libplinth.so.0"

step "the libraries export only plinth_ names"
"$source/tests/install/check_names.sh" unpacked

step "a program links the shared library, and the static one"
PKG_CONFIG_PATH=$(find "$scratch/unpacked" -name pkgconfig)
export PKG_CONFIG_PATH
libraries=$(dirname "$PKG_CONFIG_PATH")
read -r -a flags < <(pkg-config --cflags --libs plinth)
cc "$source/examples/list_draws.c" "${flags[@]}" -o shared
LD_LIBRARY_PATH=$libraries ./shared "$models/rig.fbx" >shared.txt
read -r -a flags < <(pkg-config --cflags --libs --static plinth)
cc "$source/examples/list_draws.c" "${flags[@]/#-lplinth/-l:libplinth.a}" -o static
./static "$models/rig.fbx" | cmp - shared.txt
grep cloth shared.txt

step "programs built against the released headers run on the shared library"
CC=cc CMAKE=cmake BUILD=$build/package python3 -B "$source/tests/install/compatibility_test.py"

step "the man page has every option"
for command in info check convert render view; do
    for option in $(unpacked/bin/plinth $command --help | grep -o -E '^ +(-., )?--[a-z-]+' | grep -o -e '--.*'); do
        grep -q -F -e "${option//-/\\-}\\fR" unpacked/share/man/man1/plinth.1
    done
done

step "bash completes commands, options and their values"
# shellcheck disable=SC1091 # it was just unpacked
source unpacked/share/bash-completion/completions/plinth
completes() {
    read -r -a COMP_WORDS <<<"$1"
    COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
    _plinth plinth "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}" || true
    diff <(echo "${COMPREPLY[*]}") <(echo "$2")
}
completes "plinth c" "check convert"
completes "plinth render --sha" "--shading"
completes "plinth info --sha" ""
completes "plinth render --shading u" "unlit uv"
completes "plinth info --normals = s" "smooth"

step "the amalgamation needs only libc, and gives the same results"
mkdir plinth
cp "$build"/amalgamation/plinth.[ch] plinth
cc -std=c11 -O2 -Wall -Wextra -Werror -I. "$source/examples/list_draws.c" plinth/plinth.c \
    -lm -pthread -o joined
for model in "$source/samples/plinth/plinth.obj" "$models"/*.{obj,glb,fbx,ply,stl,zip}; do
    diff <(./joined "$model" 2>/dev/null | grep '^draw') <(./static "$model" 2>/dev/null | grep '^draw')
    ./joined "$model" 2>/dev/null | grep -c '^draw' >/dev/null
done
