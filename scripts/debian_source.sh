#!/bin/sh
# Unpacks Debian's source of a library as FOLDER/PACKAGE, unless it is there. The cross builds and
# the tests compile that, in place of what CMake would fetch. It changes none of apt's settings.
# usage: debian_source.sh FOLDER PACKAGE...
set -eu

mkdir -p "$1"
folder=$(cd "$1" && pwd)
shift
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

own_apt() {
    apt-get -qq -o Dir::Etc::SourceList="$scratch/sources.list" -o Dir::Etc::SourceParts=/dev/null \
        -o Dir::State::Lists="$scratch/lists" -o Dir::Cache="$scratch/cache" \
        -o APT::Sandbox::User="$(id -un)" "$@"
}

# The sources lie on the mirrors that this system takes its packages from.
list_sources() {
    mkdir -p lists/partial cache
    # shellcheck disable=SC2016 # apt expands these
    apt-get indextargets --no-release-info --format 'deb-src $(REPO_URI) $(RELEASE) $(COMPONENT)' \
        'Created-By: Packages' | grep -E "/(debian|ubuntu)[a-z-]*/ $codename(-updates|-security)? (main|universe)$" |
        sort -u >sources.list
    own_apt update
}

# shellcheck disable=SC1091 # it is the system's
codename=$(. /etc/os-release && echo "${UBUNTU_CODENAME:-$VERSION_CODENAME}")
for package in "$@"; do
    if [ ! -d "$folder/$package" ]; then
        echo "Unpacking Debian's source of $package in $folder"
        [ -f sources.list ] || list_sources
        own_apt source "$package" >/dev/null
        mv "$package"-*/ "$folder/$package"
    fi
done
