# shellcheck shell=bash
# Installs the tools that the other scripts need. Sourced from the project's root; works in bash 3.2.

cache="${XDG_CACHE_HOME:-$HOME/.cache}/mustsee"
export PATH="$cache/bin:$PATH"

say() { printf 'mustsee: %s\n' "$*" >&2; }
fail() { say "$@"; exit 1; }
has() { command -v "$1" >/dev/null 2>&1; }

install_micromamba() {
  local platform
  platform=$(uname -sm | sed 's/Linux /linux-/; s/Darwin /osx-/; s/x86_64/64/')
  say "installing micromamba into $cache/bin"
  mkdir -p "$cache"
  curl -fsSL "https://micro.mamba.pm/api/micromamba/$platform/latest" | tar -xjf - -C "$cache" bin/micromamba ||
    fail "micromamba, which installs the other tools, could not be downloaded. Install it, and try again"
}

# Installs conda-forge packages, once for each list of them, and puts them on the PATH.
from_conda_forge() {
  local prefix
  prefix="$cache/tools-$(echo "$*" | cksum | cut -d ' ' -f 1)"
  if [ ! -e "$prefix/.complete" ]; then
    has micromamba || install_micromamba
    say "installing $* into $prefix"
    rm -rf "$prefix"
    MAMBA_ROOT_PREFIX="$cache/mamba" micromamba create --yes --quiet --prefix "$prefix" --channel conda-forge "$@" >&2
    touch "$prefix/.complete"
  fi
  export PATH="$prefix/bin:$PATH"
}

need_build_tools() {
  local version
  # shellcheck disable=SC2046 # One word for each package.
  from_conda_forge $(grep -v '^#' scripts/tools.txt)
  # conda-forge lacks wasm-bindgen, whose version must equal the crate's.
  version=$(sed -n 's/^wasm-bindgen = "=\(.*\)"/\1/p' Cargo.toml)
  cargo install --quiet --debug --root "$cache" --bin wasm-bindgen --version "$version" wasm-bindgen-cli
  # Trunk is to use these tools, and download none. It then keeps Cargo from fetching too.
  export TRUNK_OFFLINE=true
  cargo fetch --quiet --locked
}

# The browsers are Debian's. Elsewhere, set CHROMIUM, FIREFOX and, to test WebKit too, WEBKIT_DRIVER.
need_browsers() {
  npm install --prefix tests/browser --silent --no-audit --no-fund --no-save
  [ -z "${CHROMIUM:-}" ] || return 0
  if ! { has chromium && has firefox-esr && has WebKitWebDriver; }; then
    say "installing Chromium, Firefox and WebKitGTK with apt-get"
    apt-get update -qq || fail "the browsers could not be installed. Run this as root, or set CHROMIUM and FIREFOX to your own"
    apt-get install -y -qq --no-install-recommends chromium firefox-esr webkit2gtk-driver xvfb xauth fonts-dejavu-core >/dev/null
  fi
  CHROMIUM=$(command -v chromium) FIREFOX=$(command -v firefox-esr) WEBKIT_DRIVER=WebKitWebDriver
  export CHROMIUM FIREFOX WEBKIT_DRIVER
}
