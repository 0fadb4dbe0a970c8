#!/usr/bin/env bash
# Installs the development environment, and runs every test that needs no RL library, no vLLM, no cluster and no
# download. Arguments go to pytest. `.ci/run` runs the remaining tests too.
set -euo pipefail
cd "$(dirname "$0")/.."

scripts/install-toolchains.sh
scripts/install.sh dev
exec scripts/pytest.sh dev -m "not (distributed or model or packaging or trl or verifiers or verl or vllm)" "$@"
