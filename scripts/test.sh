#!/usr/bin/env bash
# Installs what the tests need, then runs them. Arguments go to pytest.
set -euo pipefail
cd "$(dirname "$0")/.."

scripts/install-dev.sh
# Busy-waiting torch threads would starve the other test process.
export OMP_WAIT_POLICY=PASSIVE
exec .venv-dev/bin/pytest --numprocesses auto --maxprocesses 8 --dist loadgroup "$@"
