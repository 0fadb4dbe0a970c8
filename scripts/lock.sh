#!/usr/bin/env bash
# Brings the locks in locks/ into line with pyproject.toml and the .in files, and moves no version that still fits.
# Arguments go to `uv pip compile`: --upgrade takes the newest of everything, and --upgrade-package NAME of one package.
set -euo pipefail
cd "$(dirname "$0")/.."
. scripts/environments.sh

# lock NAME ARGUMENT...
lock() {
  uv_pip_for "$1" compile "locks/$1.in" --output-file "locks/$1.txt" --python-version "$oldest_python" \
    --no-emit-package rlvr-envs --no-annotate --custom-compile-command scripts/lock.sh "${@:2}"
}

for name in dev verl verifiers; do
  lock "$name" --universal "$@"
done
lock vllm --python-platform x86_64-manylinux_2_35 "$@"

# uv's own lowest resolution would quietly raise a bound to suit the newest release of an indirect dependency.
bounds=$(mktemp)
trap 'rm -f "$bounds"' EXIT
grep -oE '"[a-z0-9-]+>=[^",]+' pyproject.toml | sed 's/"//; s/>=/==/' | grep -vE '^(pytest|torch)==' >"$bounds"
lock lowest --python-platform x86_64-manylinux_2_35 --constraints "$bounds" "$@"
