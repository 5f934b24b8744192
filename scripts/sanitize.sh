#!/usr/bin/env bash
# Runs the tests under the address and undefined-behaviour sanitizers, built with Clang.
set -euo pipefail
cd "$(dirname "$0")/.."

scripts/install-packages.sh lint
# Deep stacks for each allocation, and fresh pages for most, would take longer than the tests.
export ASAN_OPTIONS=malloc_context_size=6:quarantine_size_mb=16:allocator_release_to_os_interval_ms=-1
BUILD_DIR=build-sanitize scripts/test.sh -DCMAKE_CXX_COMPILER=clang++ -DCMAKE_BUILD_TYPE=None \
    -DCMAKE_CXX_FLAGS="-O1 -gline-tables-only" -DPATHGROUND_SANITIZE=address,undefined
