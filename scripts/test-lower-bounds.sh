#!/usr/bin/env bash
# Installs the oldest versions that pyproject.toml allows of the core dependencies and the data extra, and tries them.
set -euo pipefail
cd "$(dirname "$0")/.."
. scripts/installing.sh

# Afresh, since uv would keep a newer version that is already there.
rm -rf .venv-lowest
install_into .venv-lowest --resolution lowest-direct --editable '.[data]'
install_into .venv-lowest pytest hypothesis
.venv-lowest/bin/pytest --quiet -p no:cacheprovider tests/project/test_dependencies.py
