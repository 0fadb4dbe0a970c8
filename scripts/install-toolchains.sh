#!/usr/bin/env bash
# Installs bubblewrap and the toolchains of the code envs, where they are missing.
# Each argument, written as PROGRAM:PACKAGE, names one more program and the Debian package that holds it.
set -euo pipefail

missing=()
for entry in bwrap:bubblewrap gcc:gcc g++:g++ node:nodejs rustc:rustc lua:lua5.4 iverilog:iverilog "$@"; do
  command -v "${entry%:*}" >/dev/null || missing+=("${entry#*:}")
done
if [ ${#missing[@]} -eq 0 ]; then
  exit
elif [ "$(id -u)" = 0 ] && command -v apt-get >/dev/null; then
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
else
  echo "The tests need: sudo apt install ${missing[*]}" >&2
  exit 1
fi
