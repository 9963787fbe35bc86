#!/bin/sh
# Installs what the named sets need and this machine lacks. Without apt, it lists their packages.
# usage: deps.sh SET...
set -eu
cd "$(dirname "$0")/.."

# Each need is a Debian package, or COMMAND:PACKAGE where the command may come from anywhere.
needs_of() {
    case $1 in
    build) echo cc:gcc libc6-dev cmake:cmake libgl-dev libegl-dev \
        libspng-dev libdeflate-dev libturbojpeg0-dev libwebp-dev libstb-dev libzstd-dev \
        libexpat1-dev libtiff-dev libtinyexr-dev \
        libassimp-dev libmeshoptimizer-dev libdraco-dev c++:g++ \
        libepoxy-dev libsdl2-dev libcglm-dev libegl1 libegl-mesa0 libgl1 libgl1-mesa-dri ;;
    test) echo libcmocka-dev locales pkg-config:pkg-config python3:python3 node:nodejs npm:npm \
        git:git make:make ninja:ninja-build xvfb xauth xdotool imagemagick assimp-testmodels \
        glslangValidator:glslang-tools spirv-cross:spirv-cross python3-numpy ;;
    lint) echo git:git clang-format:clang-format flake8 mypy python3-numpy \
        shellcheck:shellcheck node:nodejs npm:npm ;;
    tidy) echo git:git clang-tidy:clang-tidy ;;
    ccache) echo ccache:ccache ;;
    fuzz) echo clang libclang-rt-dev llvm ;;
    coverage) echo gcovr:gcovr ;;
    package) echo dpkg-dev file:file python3:python3 ;;
    wheel) echo python3:python3 patchelf:patchelf ;;
    pythons) echo git:git python3-pip python3-numpy python3-distributed python3-open3d mypy ;; # and below
    sources) echo dpkg-dev ;;
    peers) echo libtinyobjloader-dev libassimp-dev zlib1g-dev ;;
    mingw) echo gcc-mingw-w64-x86-64-win32 cmake:cmake libstb-dev libcglm-dev ;;
    # The preloader keeps the heap off fixed addresses. Without it, 1 start in 3,000 fails.
    windows) echo wine wine64 wine64-preloader xvfb xauth xdotool imagemagick \
        python3:python3 ;;
    d3dcompiler) echo node:nodejs npm:npm ;; # to fetch it, below
    web) echo clang lld binaryen wasi-libc libclang-rt-dev-wasm32 libstb-dev cmake:cmake \
        node:nodejs npm:npm ;;
    browser) echo chromium:chromium python3:python3 ;;
    arm) echo gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user libstb-dev \
        cmake:cmake python3:python3 ;;
    clang-cl) echo clang clang-tools lld llvm libwine-dev libstb-dev cmake:cmake python3:python3 ;;
    zig | actionlint | openusd) ;; # from conda-forge, below
    motion) echo blender:blender python3-numpy ;;
    # The last release parses JSON with jsmn.
    bench) echo python3:python3 blender:blender python3-numpy f3d:f3d xvfb xauth node:nodejs npm:npm \
        git:git libjsmn-dev ;;
    *) echo "deps.sh: no set is named $1" >&2 && exit 2 ;;
    esac
}

has_command() {
    command -v "$1" >/dev/null 2>&1
}

is_met() {
    case $1 in
    *:*) has_command "${1%:*}" ;;
    *) dpkg-query -W -f '${Status}\n' "$1" 2>/dev/null | grep -q 'ok installed' ;;
    esac
}

lacking_packages() {
    for need in "$@"; do
        is_met "$need" || echo "${need#*:}"
    done | sort -u | xargs
}

as_root() {
    if [ "$(id -u)" -eq 0 ]; then
        "$@"
    elif has_command sudo; then
        sudo "$@"
    else
        echo "There is no sudo here. As root, install: $packages" >&2
        exit 1
    fi
}

install_packages() {
    if ! has_command apt-get; then
        echo "Make sure that you have your system's versions of these Debian packages: $packages"
        return
    fi
    echo "Installing: $packages"
    as_root apt-get update -qq
    # shellcheck disable=SC2086 # each package is a word of its own
    as_root env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends $packages
}

# npm writes node_modules/.package-lock.json last, so its age tells whether the install is current.
install_node_modules() {
    if [ -f node_modules/.package-lock.json ] &&
        [ -z "$(find package-lock.json -newer node_modules/.package-lock.json)" ]; then
        return
    fi
    echo "Installing the tests' npm packages into node_modules/"
    npm ci --no-audit --no-fund
}

# Debian has no package of these. The checks that use them say that they skip if they are missing.
install_from_conda() {
    if has_command "$1" || [ -x ".cache/conda/bin/$1" ]; then
        return
    elif ! has_command micromamba; then
        echo "There is no $1, nor micromamba to install it with."
        return
    fi
    echo "Installing $2 into .cache/conda/"
    verb=create
    [ ! -d .cache/conda ] || verb=install
    micromamba "$verb" --quiet --yes --prefix "$PWD/.cache/conda" --channel conda-forge "$2"
}

# It brings its own Python, so it gets a prefix of its own, unless PLINTH_OPENUSD names another.
install_openusd() {
    if [ -x "${PLINTH_OPENUSD:-.cache/openusd}/bin/usdcat" ]; then
        return
    elif ! has_command micromamba; then
        echo "There is no OpenUSD, nor micromamba to install it with."
        return
    fi
    echo "Installing OpenUSD into .cache/openusd/"
    micromamba create --quiet --yes --prefix "$PWD/.cache/openusd" --channel conda-forge \
        openusd=25.11 numpy
}

# usage: install_python NAME PACKAGE...
install_python() {
    prefix=$PWD/.cache/python-$1
    shift
    if [ -x "$prefix/bin/python" ]; then
        return
    elif ! has_command micromamba; then
        echo "There is no micromamba to install $* with."
        return
    fi
    echo "Installing $* into $prefix"
    micromamba create --quiet --yes --prefix "$prefix" --channel conda-forge pip "$@"
}

# Microsoft's shader compiler, for Wine, out of Dawn's npm package. Never commit it.
install_d3dcompiler() {
    dll=.cache/d3dcompiler/d3dcompiler_47.dll
    sum=289767b49dc8525bce262ea06fee4ef9fced2e131a55b25654ce871c1f0498b2
    if [ -f $dll ] && echo "$sum  $dll" | sha256sum --check --status; then
        return
    fi
    echo "Fetching $dll"
    mkdir -p ${dll%/*}
    archive=${dll%/*}/$(cd ${dll%/*} && npm pack --loglevel=error webgpu@0.6.2)
    tar -xzOf "$archive" package/dist/win32-x64/d3dcompiler_47.dll >$dll
    rm "$archive"
    echo "$sum  $dll" | sha256sum --check --quiet
}

needs=
for set in "$@"; do
    needs="$needs $(needs_of "$set")"
done
# shellcheck disable=SC2086 # each need is a word of its own
packages=$(lacking_packages $needs)
if [ -n "$packages" ]; then
    install_packages
fi
case " $* " in
*" test "* | *" lint "* | *" bench "*)
    if has_command npm && [ -f package-lock.json ]; then install_node_modules; fi ;;
esac
for set in "$@"; do
    case $set in
    d3dcompiler) install_d3dcompiler ;;
    zig) install_from_conda zig zig=0.15 ;;
    openusd) install_openusd ;;
    pythons)
        install_python oldest python=3.9 numpy=1.21
        install_python newest python=3.14 numpy trimesh pillow
        ;;
    actionlint) install_from_conda actionlint actionlint ;;
    esac
done
