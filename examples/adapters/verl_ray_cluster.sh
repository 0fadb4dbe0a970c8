#!/usr/bin/env bash
# The same run on a Ray cluster of 8-GPU nodes. docs/status.md says what has been run.
# Start it on the head node. Every node needs verl and rlvr-envs at the same path, and DATA on a shared disk.
set -euo pipefail
export NODES=${NODES:?the number of nodes} DATA=${DATA:?a folder that all nodes see}

# If these are set, single-turn replies are scored by that `rlvr serve`.
remote=()
for name in RLVR_SERVER_URL RLVR_TOKEN; do
  [ -z "${!name:-}" ] || remote+=("+ray_kwargs.ray_init.runtime_env.env_vars.$name='\${oc.env:$name}'")
done
exec "$(dirname "$0")/verl_one_node.sh" "+ray_kwargs.ray_init.address='${RAY_ADDRESS:-auto}'" "${remote[@]}" "$@"
