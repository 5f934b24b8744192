#!/usr/bin/env bash
# Runs the tests under the address and undefined-behaviour sanitizers, built with Clang.
set -euo pipefail
cd "$(dirname "$0")/.."

scripts/install-packages.sh lint
BUILD_DIR=build-sanitize scripts/test.sh -DCMAKE_CXX_COMPILER=clang++ -DCMAKE_BUILD_TYPE=None \
    -DCMAKE_CXX_FLAGS="-O1 -gline-tables-only" -DPATHGROUND_SANITIZE=address,undefined
