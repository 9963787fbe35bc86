#!/bin/sh
# Runs each windowed example on the current X display until it shows what it should, then closes it.
# usage: watch_examples.sh EXAMPLES_DIR
set -eu

examples=$1
scratch=$(mktemp -d)
running=
trap '[ -z "$running" ] || kill "$running"; rm -rf "$scratch"' EXIT
PYTHONPATH=$(dirname "$0")/../cli python3 -B -c 'import rigs; print(rigs.walker().text())' \
    >"$scratch/walker.gltf"
PYTHONPATH=$(dirname "$0")/../cli python3 -B -c 'import rigs; print(rigs.shuttle().text())' \
    >"$scratch/shuttle.gltf"
cd "$scratch"

# Waits until the mean colour of a region of the screen meets a condition on r, g and b.
await() {
    for _ in $(seq 100); do
        met=$(import -silent -window root -crop "$1" ppm:- |
            convert - -scale 1x1! -format "%[fx:$2]" info:)
        [ "$met" != 1 ] || return 0
        sleep 0.2
    done
    echo "$1 never showed $2" >&2
    return 1
}

start() {
    "$@" &
    running=$!
}

close() {
    xdotool mousemove 400 300 windowfocus "$(xdotool search --onlyvisible --name "$1")" key Escape
    wait "$running"
    running=
}

# Two crossed squares, so that one shows from any side, with a texture that is red above blue.
convert -size 8x4 xc:red xc:blue -append PNG24:flag.png
printf 'newmtl flag\nKd 1 1 1\nmap_Kd flag.png\n' >flag.mtl
cat >flag.obj <<END
mtllib flag.mtl
usemtl flag
$(printf 'v %s\n' '-1 -1 0' '1 -1 0' '1 1 0' '-1 1 0' '0 -1 1' '0 -1 -1' '0 1 -1' '0 1 1')
$(printf 'vt %s\n' '0 0' '1 0' '1 1' '0 1')
f 1/1 2/2 3/3 4/4
f 5/1 6/2 7/3 8/4
END
start "$examples/textured_model" flag.obj
await 20x20+390+190 'r > 0.5 && b < 0.1'
await 20x20+390+420 'b > 0.5 && r < 0.1'
close flag.obj

start "$examples/rocks"
await 40x40+400+240 'r > 0.2 && r > 1.1 * b' # the planet
await 80x60+90+290 'r > 0.02'                # the ring, to its left
close rocks

# A red square that one clip's joint moves to the left, and the next one's to the right.
start "$examples/character" walker.gltf
await 20x20+240+280 'r > 0.5'
xdotool mousemove 400 300 windowfocus "$(xdotool search --onlyvisible --name walker)" key space
await 20x20+240+280 'r < 0.1'
await 20x20+560+340 'r > 0.5'
close walker.gltf

# A red square that its clip carries from the left to the right, again and again.
start "$examples/animated_window" shuttle.gltf
for _ in 1 2; do
    await 20x20+250+240 'r > 0.4 && g < 0.3'
    await 20x20+250+240 'r < 0.3'
    await 20x20+560+330 'r > 0.4 && g < 0.3'
done
close shuttle.gltf
