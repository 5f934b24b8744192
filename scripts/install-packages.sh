#!/usr/bin/env bash
# Installs whichever Debian packages are missing, for each of the named groups: build, test, bench, engine, lint.
# On other systems it does nothing; docs/install.md lists what to install there.
set -euo pipefail

declare -A groups=(
    [build]="g++ make cmake pkgconf libcairo2-dev libcli11-dev libdeflate-dev libeigen3-dev libexpat1-dev libfmt-dev
             libgdal-dev libgeos-dev libhwy-dev libisal-dev libopenexr-dev libosmium2-dev libpng-dev libprotozero-dev
             libtbb-dev libtiff-dev libutf8proc-dev libxxhash-dev libzstd-dev nlohmann-json3-dev zlib1g-dev"
    [test]="catch2 gdal-bin libbullet-dev parallel python3 python3-jsonschema python3-numpy"
    [bench]="openexr osmium-tool"
        [engine]="godot3 libgl1 libgl1-mesa-dri libglx-mesa0 procps xauth xvfb"
    [lint]="clang clang-format clang-tidy libclang-rt-dev dpkg-dev file flake8 git mypy shellcheck"
)

if ! command -v apt-get >/dev/null || [[ -n ${CONDA_PREFIX:-} ]]; then exit 0; fi
missing=()
for group in "$@"; do
    for package in ${groups[$group]}; do
        [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
    done
done
((${#missing[@]})) || exit 0

echo "Installing ${missing[*]}" >&2
as_root=()
((EUID == 0)) || as_root=(sudo)
"${as_root[@]}" apt-get update -qq
"${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
