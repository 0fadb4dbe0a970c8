#!/usr/bin/env bash
# Installs the project, its test tools and torch into .venv-dev. PYTHON picks the interpreter.
set -euo pipefail
cd "$(dirname "$0")/.."

[ -x .venv-dev/bin/pip ] || "${PYTHON:-python3}" -m venv .venv-dev
# Users get loose bounds. The tests pin torch, so that they do not move with its releases.
.venv-dev/bin/pip install --quiet "torch==${TORCH_VERSION:-2.13.0}" --editable '.[data,train,dev]'
