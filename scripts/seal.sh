#!/bin/sh
# Makes a static library of one object, in which only the names with some prefixes are global.
# usage: seal.sh LIBRARY.a 'PREFIX...' OBJECT...    An archive among the objects gives those needed.
set -eu

library=$1 prefixes=$2
shift 2
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
object=$scratch/$(basename "$library" .a).o

# Without the last flag, a program's linker could drop C++ code that is no longer global.
ld --relocatable --force-group-allocation -o "$object" "$@"
for prefix in $prefixes; do echo "$prefix*"; done >"$scratch/kept"
objcopy --wildcard --keep-global-symbols="$scratch/kept" "$object"
rm -f "$library"
ar rcsD "$library" "$object"
