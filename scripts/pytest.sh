#!/usr/bin/env bash
# Runs pytest in a test environment that is already installed. Usage: scripts/pytest.sh NAME [ARGUMENT...]
set -euo pipefail
cd "$(dirname "$0")/.."

# Many container images turn bytecode off, and then each process that a test starts would compile torch anew.
unset PYTHONDONTWRITEBYTECODE
export PYTHONPYCACHEPREFIX=${PYTHONPYCACHEPREFIX:-$PWD/.venv-tools/bytecode}
# Several torch threads in each test process would only compete.
export OMP_NUM_THREADS=1
# The tests always run in workers, so that pytest outlives a crash and can name the test.
# A file's tests stay on one worker, where they share its fixtures. A restarted worker would only crash there again.
# Several libraries bring a plugin that no test uses, and pytest would rewrite the assertions in all their modules.
exec ".venv-$1/bin/pytest" --quiet --disable-plugin-autoload -p xdist -p hypothesispytest \
  --numprocesses auto --maxprocesses 8 --max-worker-restart 0 --dist loadfile --no-loadscope-reorder "${@:2}"
