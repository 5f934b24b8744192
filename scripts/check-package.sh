#!/usr/bin/env bash
# Makes the .deb from build, unpacks it outside the checkout, and uses the program and the libraries from there, in
# C++, C and Python. Then takes the libraries again by FetchContent, from this repository's last commit.
set -euo pipefail
cd "$(dirname "$0")/.."
source=$PWD
sample=$source/data/sample
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

scripts/install-packages.sh lint
cpack --config build/CPackConfig.cmake -B "$scratch"
cd "$scratch"
dpkg-deb --field pathground_*.deb Depends | grep libgdal
dpkg-deb --extract pathground_*.deb root
test -s root/usr/share/man/man1/pathground.1
bash -n root/usr/share/bash-completion/completions/pathground
root/usr/bin/pathground conform "$sample/ground.tif" "$sample/roads.geojson" out.tif
root/usr/bin/pathground restore

# Each installed header stands alone.
find root/usr/include -name '*.h' -print0 | xargs -0 -n 1 -P "$(nproc)" c++ -std=c++20 -fsyntax-only -xc++ -Iroot/usr/include

needs_no_gdal() { ldd "$1" | awk '/gdal|cairo|OpenEXR|not found/ { print; found = 1 } END { exit found }'; }
packages=$(echo "$scratch"/root/usr/lib/python3*/dist-packages)
needs_no_gdal "$packages/pathground/libpathground.so"
PYTHONPATH=$packages /usr/bin/python3 "$source/tests/python/test_ground.py"

gdal_translate -q -of ENVI "$sample/ground.tif" ground.r32
echo '{"roads": [{"spline": true, "points": [[30, 40], [250, 280], [480, 300]]}]}' >roads.json
cmake -S "$source/tests/consumer" -B installed -DCMAKE_PREFIX_PATH="$scratch/root/usr"
cmake -S "$source/tests/consumer" -B fetched -DPATHGROUND_URL="file://$source" \
    -DPATHGROUND_TAG="$(git -C "$source" rev-parse HEAD)"
for way in installed fetched; do
    cmake --build $way --parallel "$(nproc)"
    $way/drag
    $way/bake ground.r32 513 roads.json
    needs_no_gdal $way/bake
    $way/commands "$sample/ground.tif" "$sample/roads.geojson" $way.tif
done
