#!/usr/bin/env bash
# Runs the formatter, the linters and the type checker on all code. It needs the build that test.sh makes.
set -euo pipefail
cd "$(dirname "$0")/.."

scripts/install-packages.sh lint
files() { git ls-files -z --cached --others --exclude-standard "$@"; }
files '*.cpp' '*.h' | xargs -0 clang-format --dry-run -Werror
files '*.sh' .ci/run | xargs -0 shellcheck
files '*.py' | xargs -0 flake8 --max-line-length 120
files '*.py' | xargs -0 mypy --strict --ignore-missing-imports --cache-dir build/mypy
files '*.cpp' | xargs -0 -n 1 -P "$(nproc)" clang-tidy -p build --quiet
