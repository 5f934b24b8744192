#!/usr/bin/env bash
# Makes the .deb from build, unpacks it outside the checkout, and uses the program and the library from there.
# Then takes the library again by FetchContent, from this repository's last commit.
set -euo pipefail
cd "$(dirname "$0")/.."
source=$PWD
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

scripts/install-packages.sh lint
cpack --config build/CPackConfig.cmake -B "$scratch"
cd "$scratch"
dpkg-deb --field pathground_*.deb Depends | grep libgdal
dpkg-deb --extract pathground_*.deb root
test -s root/usr/share/man/man1/pathground.1
bash -n root/usr/share/bash-completion/completions/pathground
root/usr/bin/pathground conform "$source/data/sample/ground.tif" "$source/data/sample/roads.geojson" out.tif
root/usr/bin/pathground restore

cmake -S "$source/tests/consumer" -B installed -DCMAKE_PREFIX_PATH="$scratch/root/usr"
cmake -S "$source/tests/consumer" -B fetched -DPATHGROUND_URL="file://$source" \
    -DPATHGROUND_TAG="$(git -C "$source" rev-parse HEAD)"
for way in installed fetched; do
    cmake --build $way --parallel "$(nproc)"
    $way/drag
done
