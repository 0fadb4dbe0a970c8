# Sourced by the install scripts. uv fills an environment in seconds, and links the files that several share.
tools=$PWD/.venv-tools
torch=${TORCH_VERSION:-2.13.0}

[ -x "$tools/bin/uv" ] || { "${PYTHON:-python3}" -m venv "$tools" && "$tools/bin/pip" install --quiet uv; }
# pip fetches torch, since its settings may lead to a small CPU build, and uv does not read them.
ls "$tools/wheels/torch-$torch"[+-]* >/dev/null 2>&1 ||
  "$tools/bin/pip" download --quiet --no-deps --dest "$tools/wheels" "torch==$torch"
if index=${PIP_INDEX_URL:-$("$tools/bin/pip" config get global.index-url 2>/dev/null)}; then
  export UV_DEFAULT_INDEX=${UV_DEFAULT_INDEX:-$index}
fi

# install_into FOLDER REQUIREMENT...
install_into() {
  [ -x "$1/bin/python" ] || "$tools/bin/uv" venv --quiet --seed --python "$tools/bin/python" "$1"
  "$tools/bin/uv" pip install --quiet --python "$1" --find-links "$tools/wheels" "${@:2}"
}
