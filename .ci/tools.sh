# Functions that install what a script needs and the machine lacks. Scripts source this file.
# shellcheck shell=bash

tools_folder=${XDG_CACHE_HOME:-$HOME/.cache}/passframe-tools

# These flags speed up a release build whose hashes are to be checked. Only the rules decide a hash, so
# only they need be optimized.
only_the_rules=(--config profile.release.opt-level=0 --config 'profile.release.lto="off"')
for crate in passframe-runtime libm '"glam@0.34"'; do
    only_the_rules+=(--config "profile.release.package.$crate.opt-level=3")
done

fail() {
    echo "error: $*" >&2
    exit 1
}

has_program() {
    command -v "$1" >/dev/null
}

# Installs Debian or Ubuntu packages. On any other system it only names them.
need_packages() {
    if ! has_program dpkg; then
        echo "note: this needs what Debian calls $*" >&2
    elif ! dpkg -s "$@" >/dev/null 2>&1; then
        local as_root=()
        [ "$(id -u)" = 0 ] || as_root=(sudo)
        "${as_root[@]}" apt-get update -qq
        "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
            apt-get install -qq --no-install-recommends "$@" >/dev/null
    fi
}

# use_conda NAME PACKAGE...: installs packages from conda-forge once, and puts them first on the PATH.
use_conda() {
    local folder=$tools_folder/$1
    shift
    if [ ! -e "$folder/.complete" ]; then
        has_program micromamba || fail "install $*, or install micromamba, which can fetch them"
        rm -rf "$folder"
        micromamba create -qy -p "$folder" --override-channels -c conda-forge "$@" >/dev/null
        touch "$folder/.complete"
    fi
    PATH=$folder/bin:$PATH
}

# Makes sure of a program whose package on conda-forge has the same name.
need_program() {
    has_program "$1" || use_conda "$1" "$1"
}

has_rust_target() {
    [ -d "$(rustc --print target-libdir --target "$1")" ]
}

# Makes sure that `cargo` can build for a target, and sets `cargo_flags` to the flags that it needs.
# A target that rustup has not installed comes from conda-forge's Rust, or else is built from its source.
# shellcheck disable=SC2034
need_rust_target() {
    cargo_flags=(--locked --target "$1")
    if has_rust_target "$1"; then
        return
    fi
    has_program micromamba || fail "run \`rustup target add $1\` first"
    local version=1.96.0
    use_conda "rust-$version" "rust=$version" "rust-src=$version" \
        "rust-std-wasm32-unknown-unknown=$version" "rust-std-aarch64-apple-darwin=$version"
    if ! has_rust_target "$1"; then
        export RUSTC_BOOTSTRAP=1
        cargo_flags+=("-Zbuild-std=std,panic_abort")
        cargo_flags+=(--config 'profile.release.panic="abort"' --config 'profile.dev.panic="abort"')
    fi
}
