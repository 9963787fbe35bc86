#!/bin/sh
# Fails if an installed library exports a name that doesn't start with plinth_.
# usage: check_names.sh PREFIX
set -eu

names=$(
    find "$1" -name 'libplinth*.a' -exec nm --extern-only --defined-only -j {} +
    find "$1" -name 'libplinth*.so' -exec nm --dynamic --defined-only -j {} +
)
echo "$names" | grep -q '^plinth_load_file_sized$'
if echo "$names" | grep -v -E '^plinth_|:$|^$'; then
    exit 1
fi
