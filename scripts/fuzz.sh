#!/usr/bin/env bash
# fuzz.sh [SECONDS [TARGET...]] runs each fuzzer for that long (600). A finding is saved in tests/fuzz/cases,
# where the tests replay it from then on.
set -euo pipefail
cd "$(dirname "$0")/.."
seconds=${1:-600}
targets=("${@:2}")
((${#targets[@]})) || targets=(roads table opendrive overpass gltf config tags record conformer)

scripts/install-packages.sh build test lint
cmake -S . -B build-fuzz -DCMAKE_CXX_COMPILER=clang++ -DCMAKE_BUILD_TYPE=None -DCMAKE_CXX_FLAGS="-O2 -gline-tables-only" \
    -DPATHGROUND_TESTS=ON -DPATHGROUND_FUZZ=ON -DPATHGROUND_SANITIZE=address,undefined
for target in "${targets[@]}"; do
    cmake --build build-fuzz --parallel "$(nproc)" --target "fuzz_$target"
    mkdir -p "build-fuzz/corpus/$target"
    "build-fuzz/fuzz_$target" "build-fuzz/corpus/$target" "tests/fuzz/cases/$target" -max_total_time="$seconds" \
        -timeout=20 -max_len=2048 -artifact_prefix="tests/fuzz/cases/$target/"
done
