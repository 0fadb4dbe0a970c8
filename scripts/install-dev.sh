#!/usr/bin/env bash
# Installs the project, its test tools and torch into .venv-dev. PYTHON picks the interpreter.
set -euo pipefail
cd "$(dirname "$0")/.."
. scripts/installing.sh

# Users get loose bounds. The tests pin torch, so that they do not move with its releases.
install_into .venv-dev "torch==$torch" --editable '.[data,paraphrase,ray,serve,train,vision,dev]'
