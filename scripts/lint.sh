#!/usr/bin/env bash
# Runs the formatter, the linters and the type checker on all code. It needs the build that test.sh makes.
set -euo pipefail
cd "$(dirname "$0")/.."

scripts/install-packages.sh lint
files() { git ls-files -z --cached --others --exclude-standard "$@"; }
files '*.c' '*.cpp' '*.h' | xargs -0 clang-format --dry-run -Werror
files '*.sh' .ci/run | xargs -0 shellcheck
files '*.py' | xargs -0 flake8 --max-line-length 120
files '*.py' ':!tests/python/test_*' | xargs -0 mypy --strict --ignore-missing-imports --cache-dir build/mypy

# clang-tidy takes the units that the build compiles, each of which includes a folder's sources.
mapfile -t units < <(sed -n 's/^ *"file": "\(.*\)",\{0,1\}$/\1/p' build/compile_commands.json | sort -u)
while IFS= read -r -d '' source; do
    grep -qF "/$source\"" build/compile_commands.json build/units/* || { echo "$source is in no unit" >&2 && exit 1; }
done < <(files '*.c' '*.cpp')
# The analyzer explores every function, but gives up sooner on one whose paths multiply.
flags=(-Wno-unknown-warning-option -Xclang -analyzer-config -Xclang max-nodes=10000)
printf '%s\0' "${units[@]}" |
    xargs -0 -n 1 -P "$(nproc)" clang-tidy -p build --quiet --config-file .clang-tidy "${flags[@]/#/--extra-arg=}"
