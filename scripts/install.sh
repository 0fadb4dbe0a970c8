#!/usr/bin/env bash
# Installs a test environment, at its locked versions, into .venv-NAME. PYTHON picks the interpreter.
# Usage: scripts/install.sh [dev|lowest|verifiers|verl]. vLLM has a script of its own, scripts/vllm-cpu/install.sh.
set -euo pipefail
cd "$(dirname "$0")/.."
. scripts/environments.sh

case ${1:-dev} in
  dev | verifiers)
    install_environment "${1:-dev}"
    ;;
  lowest)
    install_environment lowest "$oldest_python"
    ;;
  verl)
    install_environment verl
    # OpenRLHF's trainer needs flash-attn. Its executors, which call our reward and agent, do not.
    uv_pip_for verl install --python .venv-verl --no-deps openrlhf==0.11.2
    ;;
  *)
    echo "There is no environment '$1'. Choose dev, lowest, verifiers or verl." >&2
    exit 2
    ;;
esac
