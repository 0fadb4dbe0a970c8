#!/usr/bin/env bash
# Installs the project and a real vLLM that runs on an x86 CPU into .venv-vllm. For tests and benchmarks only.
# Needs Linux with AVX2, g++, libnuma's headers and tcmalloc. PYTHON picks the interpreter.
set -euo pipefail
cd "$(dirname "$0")/../.."
. scripts/environments.sh

if ! [ -e /usr/include/numa.h ] || ! /sbin/ldconfig -p | grep libtcmalloc_minimal >/dev/null; then
  packages=(libnuma-dev libtcmalloc-minimal4)
  if [ "$(id -u)" != 0 ] || ! command -v apt-get >/dev/null; then
    echo "Install these first (Debian's names): ${packages[*]}" >&2
    exit 1
  fi
  apt-get update -qq
  apt-get install -qq "${packages[@]}" >/dev/null
fi

# The kernels take minutes to compile, so they are kept until vLLM, torch or the way to build them changes.
recipe=$(grep -E '^(torch|vllm)==' locks/vllm.txt | cat - scripts/vllm-cpu/build_kernels.py | sha256sum)
[ "$(cat .venv-vllm/built-from 2>/dev/null)" = "$recipe" ] || rm -rf .venv-vllm
install_environment vllm

if ! [ -e .venv-vllm/built-from ]; then
  version=$(sed -n 's/^vllm==//p' locks/vllm.txt)
  work=$(mktemp -d)
  trap 'rm -rf "$work"' EXIT
  VLLM_TARGET_DEVICE=empty VLLM_VERSION_OVERRIDE=$version .venv-vllm/bin/pip download --quiet --dest "$work" \
    --no-deps --no-build-isolation --no-binary vllm "vllm==$version"
  tar -xzf "$work/vllm-$version.tar.gz" -C "$work"
  .venv-vllm/bin/python scripts/vllm-cpu/build_kernels.py "$work/vllm-$version"
  echo "$recipe" >.venv-vllm/built-from
fi
