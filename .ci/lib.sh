# shellcheck shell=bash
# What the scripts in this folder share.

CACHE=${XDG_CACHE_HOME:-$HOME/.cache}/jsaw-ci
mkdir -p "$CACHE"

step() {
  printf '\n== %s (%ds)\n' "$1" "$SECONDS"
}

apt_install() {
  local as_root=()
  [ "$(id -u)" = 0 ] || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "$@" >/dev/null
}

# Each argument is COMMAND:PACKAGE. The Debian package is installed if the command is missing.
install_packages() {
  local pair missing=()
  for pair in "$@"; do
    command -v "${pair%:*}" >/dev/null || missing+=("${pair#*:}")
  done
  [ ${#missing[@]} = 0 ] || apt_install "${missing[@]}"
}

# Puts on PATH the oldest Rust that jsaw supports, with standard libraries for other platforms.
use_cross_toolchain() {
  local version=1.94.0 target packages=()
  local prefix=${JSAW_CROSS_RUST:-$CACHE/rust-$version}
  if [ ! -x "$prefix/bin/cargo" ]; then
    for target in aarch64-unknown-linux-gnu aarch64-apple-darwin x86_64-pc-windows-msvc; do
      packages+=("rust-std-$target=$version")
    done
    micromamba create -y -q -p "$prefix" -c conda-forge "rust=$version" "${packages[@]}"
  fi
  export PATH=$prefix/bin:$PATH CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-target/cross}
}
