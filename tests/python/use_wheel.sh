#!/bin/sh
# Installs the wheel outside the checkout, in Debian's Python and in the oldest and newest that it
# serves, and runs the tests there. Then has pip build it from a git URL.
# usage: use_wheel.sh BUILD_DIR
set -eu

root=$(cd "$(dirname "$0")/../.." && pwd)
wheel=$(find "$1" -maxdepth 1 -name 'plinth-*-py3-none-*.whl')
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
unset PYTHONPATH

# It sees that Python's own packages, and needs no index.
# usage: install_into NAME PYTHON REQUIREMENT
install_into() {
    echo "== $1: $("$2" --version)"
    "$2" -m venv --system-site-packages --without-pip "$1"
    "$1/bin/python" -m pip install --quiet --no-index --root-user-action=ignore "$3"
}

# usage: run_tests NAME EXPECTED_MODULES PATTERN
run_tests() {
    PLINTH_EXPECTED_MODULES=$2 "$1/bin/python" -B -m unittest discover -s "$root/tests/python" -p "$3"
}

install_into debian /usr/bin/python3 "$wheel"
run_tests debian "distributed open3d" '*_test.py'
debian/bin/plinth-dataset "$root/samples/plinth/plinth.obj" --views 1 --size 32 --quiet -o set

echo "== It brings its libraries"
core=$(echo "$scratch"/debian/lib/python3*/site-packages/plinth/_core)
ldd "$core/libplinth-python.so" >libraries
grep -q "$core/libplinth-spng" libraries
if grep -v -E "$core/|linux-vdso|ld-linux|lib(c|m|z|gcc_s|stdc\+\+)\.so" libraries; then
    exit 1
fi

echo "== Its types"
printf 'import plinth\nsize: str = plinth.load("a.obj").materials[0].roughness\n' >typed.py
mypy --python-executable debian/bin/python typed.py | grep 'typed.py:2: .*has type "float"'

for each in oldest: newest:trimesh; do
    name=${each%:*}
    if [ -x "$root/.cache/python-$name/bin/python" ]; then
        install_into "$name" "$root/.cache/python-$name/bin/python" "$wheel"
        echo "It takes this Python's C++ library, which its other packages need:"
        "$name/bin/python" -c 'import plinth; print(open("/proc/self/maps").read())' |
            grep -o "python-$name/lib/libstdc++.*" | uniq | grep .
        run_tests "$name" "${each#*:}" '*_test.py'
    else
        echo "Skipped the $name Python: install micromamba."
    fi
done

# The repository has the files as they are now, committed or not. Not optimising saves minutes.
mkdir repository
(cd "$root" && git ls-files -z --cached --others --exclude-standard |
    tar -c --null --ignore-failed-read -T -) | tar -x -C repository
git -C repository init --quiet
git -C repository add --all
git -C repository -c user.name=plinth -c user.email= commit --quiet -m "The files to build"
CMAKE_ARGS="-DCMAKE_C_FLAGS_RELEASE=-O0" install_into git /usr/bin/python3 "git+file://$scratch/repository"
rm -rf repository
run_tests git "" manual_test.py
