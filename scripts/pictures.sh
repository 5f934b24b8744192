#!/usr/bin/env bash
# Remakes the sample in data/sample, and the pictures in docs/images. It needs the build that test.sh makes.
set -euo pipefail
cd "$(dirname "$0")/.."
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

build/make_world --seed 11 --size 513 --relief 130 --km 2.6 --point-spacing 4 \
    --ground data/sample/ground.tif --roads data/sample/roads.geojson
build/pathground conform data/sample/ground.tif data/sample/roads.geojson "$scratch/baked.tif"
build/pathground preview "$scratch/baked.tif" "$scratch/preview.png"
shrink=(gdal_translate -q -of JPEG -co QUALITY=88 -r average -outsize 70% 70% --config GDAL_PAM_ENABLED NO)
"${shrink[@]}" "$scratch/preview.png" docs/images/preview.jpg
"${shrink[@]}" -srcwin 0 0 1848 964 "$scratch/preview.png" docs/images/before-after.jpg
