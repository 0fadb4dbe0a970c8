# shellcheck shell=bash disable=SC2034
# Sourced, from the repository's root, by the scripts that install or use the test environments.
# locks/NAME.in says what the environment NAME needs, locks/NAME.txt pins it, and .venv-NAME holds it.
tools=$PWD/.venv-tools
uv_version=0.14.0
# This is the oldest Python that pyproject.toml allows.
oldest_python=3.11

# uv fills an environment in seconds, and links the files that several environments share.
if [[ "$("$tools/bin/uv" --version 2>/dev/null) " != "uv $uv_version "* ]]; then
  "${PYTHON:-python3}" -m venv "$tools"
  "$tools/bin/pip" install --quiet "uv==$uv_version"
fi
if index=${PIP_INDEX_URL:-$("$tools/bin/pip" config get global.index-url 2>/dev/null)}; then
  export UV_DEFAULT_INDEX=${UV_DEFAULT_INDEX:-$index}
fi

# uv_pip_for NAME ARGUMENT... runs `uv pip` with the environment's overrides, if it has any.
uv_pip_for() {
  local command=("$tools/bin/uv" --quiet pip "${@:2}")
  [ ! -e "locks/$1.overrides" ] || command+=(--overrides "locks/$1.overrides")
  "${command[@]}"
}

# install_environment NAME [PYTHON]
install_environment() {
  local torch
  mkdir -p "$tools/wheels"
  # pip fetches torch, since its settings may lead to a small CPU build, and uv does not read them.
  if torch=$(grep '^torch==' "locks/$1.in") && ! compgen -G "$tools/wheels/${torch/==/-}[+-]*" >/dev/null; then
    "$tools/bin/pip" download --quiet --no-deps --dest "$tools/wheels" "$torch"
  fi
  [ -x ".venv-$1/bin/python" ] || "$tools/bin/uv" venv --quiet --seed --python "${2:-$tools/bin/python}" ".venv-$1"
  # The lock is given as constraints, so that a CPU build of torch does not bring the CUDA packages that it lists.
  uv_pip_for "$1" install --python ".venv-$1" --find-links "$tools/wheels" \
    --requirements "locks/$1.in" --constraints "locks/$1.txt"
}
