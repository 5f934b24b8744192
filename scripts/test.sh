#!/usr/bin/env bash
# Installs what the tests need, builds them with warnings as errors, and runs them.
# Arguments go to CMake, and BUILD_DIR names another folder than build.
set -euo pipefail
cd "$(dirname "$0")/.."
build=${BUILD_DIR:-build}

scripts/install-packages.sh build test
cmake -S . -B "$build" -DPATHGROUND_TESTS=ON -DPATHGROUND_WERROR=ON "$@"
cmake --build "$build" --parallel "$(nproc)"
ctest --test-dir "$build" --parallel "$(nproc)" --output-on-failure
