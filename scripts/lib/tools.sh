# shellcheck shell=bash
# Finds or installs the tools that the other scripts need. Sourced from the project's root; works in bash 3.2.

cache="${XDG_CACHE_HOME:-$HOME/.cache}/mustsee"
trunk_version=0.21.14
fallback_rust=1.96.0
export PATH="$cache/bin:$PATH:$HOME/.cargo/bin"

say() { printf 'mustsee: %s\n' "$*" >&2; }
fail() { say "$@"; exit 1; }
has() { command -v "$1" >/dev/null 2>&1; }

# Runs a command for at most $1 seconds. Without a network some downloads hang, and macOS has no `timeout`.
within() {
  local left=$1 job
  shift
  "$@" &
  job=$!
  while kill -0 "$job" 2>/dev/null && [ "$left" -gt 0 ]; do
    sleep 1
    left=$((left - 1))
  done
  kill "$job" 2>/dev/null || true
  wait "$job"
}

# Installs conda-forge packages into the cache folder $1, once, and puts them on the PATH.
from_conda_forge() {
  local prefix="$cache/$1"
  shift
  if [ ! -e "$prefix/.complete" ]; then
    has micromamba || install_micromamba
    say "installing $* from conda-forge into $prefix"
    rm -rf "$prefix"
    MAMBA_ROOT_PREFIX="$cache/mamba" micromamba create --yes --quiet --prefix "$prefix" --channel conda-forge "$@" >&2
    touch "$prefix/.complete"
  fi
  export PATH="$prefix/bin:$PATH"
}

install_micromamba() {
  local platform
  case "$(uname -sm)" in
    "Linux x86_64") platform=linux-64 ;;
    "Linux aarch64") platform=linux-aarch64 ;;
    "Darwin x86_64") platform=osx-64 ;;
    "Darwin arm64") platform=osx-arm64 ;;
    *) fail "this system has no prebuilt tools. Install Rust with the wasm32 target and Trunk yourself" ;;
  esac
  say "installing micromamba into $cache/bin"
  mkdir -p "$cache"
  curl -fsSL --connect-timeout 10 "https://micro.mamba.pm/api/micromamba/$platform/latest" | tar -xjf - -C "$cache" bin/micromamba ||
    fail "micromamba could not be downloaded. Install it, or rustup, and try again"
}

rust_is_new_enough() {
  local wanted found
  wanted=$(sed -n 's/^rust-version = "1\.\([0-9]*\)"/\1/p' Cargo.toml)
  found=$(rustc --version 2>/dev/null | cut -d. -f2)
  [ "${found:-0}" -ge "$wanted" ]
}

has_wasm_target() {
  [ -d "$(rustc --print target-libdir --target wasm32-unknown-unknown)" ]
}

add_with_rustup() {
  has rustup || return 1
  say "adding the wasm32 target, rustfmt and clippy to $(rustup show home) with rustup"
  within 120 rustup target add wasm32-unknown-unknown && within 120 rustup component add rustfmt clippy
}

download_trunk() {
  local system
  case "$(uname -s)" in
    Darwin) system=apple-darwin ;;
    *) system=unknown-linux-musl ;;
  esac
  say "installing Trunk $trunk_version into $cache/bin"
  mkdir -p "$cache/bin"
  curl -fsSL "https://github.com/trunk-rs/trunk/releases/download/v$trunk_version/trunk-$(uname -m | sed s/arm64/aarch64/)-$system.tar.gz" |
    tar -xzf - -C "$cache/bin"
}

# The usual way: rustup's target, and a Trunk that downloads its own helpers from GitHub.
use_upstream_tools() {
  [ -e "$cache/upstream-works" ] || curl -fsI --max-time 8 https://github.com/trunk-rs/trunk >/dev/null 2>&1 || return 1
  rust_is_new_enough && { has_wasm_target || add_with_rustup; } && { has trunk || download_trunk; } || return 1
  mkdir -p "$cache" && touch "$cache/upstream-works"
}

use_fallback_tools() {
  local version
  from_conda_forge "rust-$fallback_rust" "rust=$fallback_rust" "rust-std-wasm32-unknown-unknown=$fallback_rust" "trunk=$trunk_version" binaryen=121
  # The helper's version must equal the crate's.
  version=$(sed -n 's/^wasm-bindgen = { version = "=\([0-9.]*\)".*/\1/p' Cargo.toml)
  if [ "$(wasm-bindgen --version 2>/dev/null)" != "wasm-bindgen $version" ]; then
    say "building wasm-bindgen $version into $cache/bin, which takes a few minutes"
    cargo install --quiet --force --debug --root "$cache" --bin wasm-bindgen --version "$version" wasm-bindgen-cli
  fi
  export TRUNK_OFFLINE=true
}

need_build_tools() {
  if [ -e "$cache/rust-$fallback_rust/.complete" ] || ! use_upstream_tools; then
    use_fallback_tools
  fi
  has openssl || from_conda_forge openssl openssl
  # Offline, Trunk does not let Cargo fetch.
  cargo fetch --quiet --locked
}

need_linters() {
  has shellcheck || from_conda_forge shellcheck shellcheck
  has actionlint || from_conda_forge actionlint actionlint
}

find_chromium() {
  local name
  for name in "${CHROMIUM:-}" chromium chromium-browser google-chrome "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome"; do
    if has "$name"; then
      CHROMIUM=$(command -v "$name")
      export CHROMIUM
      return
    fi
  done
  return 1
}

need_browser() {
  node -e 'process.exit(+(parseInt(process.versions.node) < 20))' 2>/dev/null || from_conda_forge node nodejs=22
  if [ ! tests/browser/node_modules/.package-lock.json -nt tests/browser/package-lock.json ]; then
    say "installing the browser tests' packages into tests/browser/node_modules"
    npm ci --prefix tests/browser --silent --no-audit --no-fund
  fi
  find_chromium && return
  if has apt-get && [ "$(id -u)" = 0 ]; then
    say "installing Chromium with apt-get"
    apt-get update -qq && apt-get install -y -qq --no-install-recommends chromium fonts-dejavu-core >/dev/null
    find_chromium
  else
    export PLAYWRIGHT_BROWSERS_PATH="$cache/browsers"
    say "installing Chromium into $PLAYWRIGHT_BROWSERS_PATH, unless it is there"
    tests/browser/node_modules/.bin/playwright-core install chromium
  fi
}

# Firefox always, and WebKit where apt has it.
need_other_browsers() {
  if ! { has firefox-esr && has WebKitWebDriver; } && has apt-get && [ "$(id -u)" = 0 ]; then
    say "installing Firefox and WebKitGTK with apt-get"
    apt-get update -qq && apt-get install -y -qq --no-install-recommends firefox-esr webkit2gtk-driver xvfb xauth >/dev/null
  fi
  has geckodriver || from_conda_forge geckodriver geckodriver
  has firefox-esr || has firefox || from_conda_forge firefox firefox
  FIREFOX=$(command -v firefox-esr || command -v firefox)
  export FIREFOX
  if has WebKitWebDriver && has xvfb-run; then
    export WEBKIT_DRIVER=WebKitWebDriver
  fi
}
