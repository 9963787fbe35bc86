#!/bin/sh
# Runs a command, which may start `wine`, with an X server and a Wine prefix of the build's own.
# usage: with_wine.sh BUILD_DIR COMMAND...
set -eu

WINEPREFIX=$(cd "$1" && pwd)/wine
shift
# Wine names files in the locale's encoding. The overrides keep it from offering to install Mono
# and Gecko, and out of the desktop's menus.
export WINEPREFIX WINEARCH=win64 WINEDEBUG=-all LC_ALL=C.UTF-8 \
    WINEDLLOVERRIDES='mscoree,mshtml=;winemenubuilder.exe=d'

# Wine's services stay up throughout, so that no test starts them and leaves its pipes with them.
# shellcheck disable=SC2016 # the inner shell expands these
exec xvfb-run --auto-servernum --server-args='-screen 0 1280x1024x24 -noreset' sh -c '
    trap "wineserver --kill; wineserver --wait" EXIT
    trap "exit 1" INT TERM HUP
    mkdir -p "$WINEPREFIX"
    wineserver --persistent
    wineboot >"$WINEPREFIX.log" 2>&1 || { cat "$WINEPREFIX.log" >&2; exit 1; }
    "$@"' sh "$@"
