#!/bin/sh
# Builds and installs plinth as DLLs, then runs the program and an example that is built as a
# user's would be. It is unoptimized, which is quicker to build and spills the most vectors.
# usage: dll_test.sh SOURCE_DIR [EXPAT_SOURCE_DIR]
set -eu
source=$1
sample=$source/samples/plinth/plinth.obj

cmake -S "$source" -B dll --log-level=WARNING -DCMAKE_RULE_MESSAGES=OFF \
    -DFETCHCONTENT_FULLY_DISCONNECTED=ON -DFETCHCONTENT_SOURCE_DIR_EXPAT="${2:-}" \
    -DCMAKE_TOOLCHAIN_FILE="$source/cmake/toolchains/mingw.cmake" -DBUILD_SHARED_LIBS=ON \
    -DCMAKE_BUILD_TYPE=Debug -DCMAKE_C_FLAGS_DEBUG= -DPLINTH_BUILD_EXAMPLES=OFF -DPLINTH_WERROR=ON
MAKEFLAGS=-s cmake --build dll --parallel 2
rm -rf installed
cmake --install dll --prefix installed >/dev/null

x86_64-w64-mingw32-objdump -p installed/bin/plinth.exe | grep 'DLL Name: libplinth.dll'
wine installed/bin/plinth.exe convert "$sample" -o installed/there.glb
"$PLINTH" convert "$sample" -o installed/here.glb
cmp installed/here.glb installed/there.glb

x86_64-w64-mingw32-gcc "$source/examples/list_draws.c" -o installed/bin/list_draws.exe \
    -Iinstalled/include -Linstalled/lib -lplinth
wine installed/bin/list_draws.exe "$sample" | grep brass
