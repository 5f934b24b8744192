#!/usr/bin/env bash
# Bakes data/valley, drives it in Godot 3, and remakes its screenshots in docs/images. It fails if the body sticks or
# leaves the road. It needs the build that test.sh makes.
set -euo pipefail
cd "$(dirname "$0")/.."
scripts/install-packages.sh test engine
root=$PWD
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cp scripts/godot/* data/valley/* "$scratch"
cd "$scratch"

/usr/bin/python3 "$root/scripts/make_valley.py" ground.r16
"$root/build/pathground" conform ground.r16 roads.json baked.r16 --height-range 0:200 --cell 1.25 --axes godot \
    --mesh roads.glb --holes holes.png --masks masks.png --centerlines design.json
# Under these names the editor does not import them as textures.
mv holes.png baked.holes.data
mv masks.shoulder.png baked.shoulder.data
rm masks.*.png

export LIBGL_ALWAYS_SOFTWARE=1
godot=(xvfb-run -a timeout 300 godot3 --path . --audio-driver Dummy)
# Only the editor imports a glTF, and it does not always quit when it has.
setsid "${godot[@]}" --editor >import.log 2>&1 &
editor=$!
until compgen -G '.import/roads.glb*.md5' >/dev/null; do
    kill -0 "$editor"
    sleep 1
done
sleep 1
pkill -s "$editor"
"${godot[@]}" -s run.gd

for view in afar seat below portal; do
    gdal_translate -q -of JPEG -co QUALITY=85 -b 1 -b 2 -b 3 -r average -outsize 1000 0 --config GDAL_PAM_ENABLED NO \
        "$view.png" "$root/docs/images/godot-$view.jpg"
done
