#!/usr/bin/env bash
# Installs what the build needs, builds build/pathground, and bakes the sample into build/sample.
set -euo pipefail
cd "$(dirname "$0")/.."

scripts/install-packages.sh build
cmake -S . -B build
cmake --build build --parallel "$(nproc)"
mkdir -p build/sample
build/pathground conform data/sample/ground.tif data/sample/roads.geojson build/sample/baked.tif \
    --mesh build/sample/roads.glb
build/pathground preview build/sample/baked.tif build/sample/preview.png
echo "Open build/sample/preview.png to see the result."
