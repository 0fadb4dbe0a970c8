#!/usr/bin/env bash
# Installs the project and a real vLLM that runs on an x86 CPU into .venv-vllm. For tests and benchmarks only.
# Needs Linux with AVX2, g++, libnuma's headers and tcmalloc. PYTHON picks the interpreter.
set -euo pipefail
cd "$(dirname "$0")/../.."
# One build at a time.
exec 9<scripts/vllm-cpu
flock 9

# The newest vLLM that takes this torch. Later ones need triton-cpu, which PyPI does not have.
vllm=0.32.0
TORCH_VERSION=2.13.0
. scripts/installing.sh
venv=$PWD/.venv-vllm
install() { install_into "$venv" "$@"; }

if ! [ -e /usr/include/numa.h ] || ! /sbin/ldconfig -p | grep libtcmalloc_minimal >/dev/null; then
  packages=(libnuma-dev libtcmalloc-minimal4)
  if [ "$(id -u)" != 0 ] || ! command -v apt-get >/dev/null; then
    echo "Install these first (Debian's names): ${packages[*]}" >&2
    exit 1
  fi
  apt-get update -qq
  apt-get install -qq "${packages[@]}" >/dev/null
fi

recipe=$(cat scripts/vllm-cpu/{install.sh,build_kernels.py} | sha256sum)
if [ "$(cat "$venv/built-from" 2>/dev/null)" != "$recipe" ]; then
  work=$(mktemp -d)
  trap 'rm -rf "$work"' EXIT
  rm -rf "$venv"
  install "torch==$torch" 'setuptools>=77,<81' setuptools-rust setuptools-scm wheel jinja2 numpy packaging regex
  VLLM_TARGET_DEVICE=empty VLLM_VERSION_OVERRIDE=$vllm "$venv/bin/pip" download --quiet --dest "$work" \
    --no-deps --no-build-isolation --no-binary vllm "vllm==$vllm"
  tar -xzf "$work/vllm-$vllm.tar.gz" -C "$work"
  # The wheel's own requirements would bring CUDA, so take the list that all its platforms share.
  install --no-deps "vllm==$vllm"
  install "torch==$torch" numba==0.65.0 --requirement "$work/vllm-$vllm/requirements/common.txt"
  "$tools/bin/uv" pip uninstall --quiet --python "$venv" triton
  "$venv/bin/python" scripts/vllm-cpu/build_kernels.py "$work/vllm-$vllm"
  echo "$recipe" >"$venv/built-from"
fi
install "torch==$torch" --editable '.[train]' pytest pytest-xdist hypothesis 'trl==1.20.*'
