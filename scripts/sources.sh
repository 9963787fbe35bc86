#!/bin/sh
# Lists the project's own files that have one of the given extensions, committed or not.
# usage: sources.sh EXTENSION...
set -eu

for extension in "$@"; do
    git ls-files --cached --others --exclude-standard "*.$extension"
done | sort -u | while read -r file; do
    if [ -f "$file" ]; then
        echo "$file"
    fi
done
