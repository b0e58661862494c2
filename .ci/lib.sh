# What the checks share. A check begins with `source .ci/lib.sh`.
# shellcheck shell=bash

# Prints a skip, and notes it for the last lines of .ci/run.
note_skip() {
    echo "$1" | tee -a "${SKIPS:-/dev/null}"
}

# Ends a check that cannot run here. The argument says why.
skip() {
    note_skip "skipped $(basename "$0" .sh): $1"
    exit 0
}

# Reports a part of a check that cannot run here, and goes on.
skip_part() {
    note_skip "skipped part of $(basename "$0" .sh): $1"
}

# Ends a check that needs the outside data, if there is none.
need_shared_data() {
    [[ -n ${SHARED:-} ]] || skip "there is no ../shared/data"
}

# Installs Debian packages (the other arguments) unless a program (the first) is there already.
need_program() {
    command -v "$1" >/dev/null && return
    apt-get update -qq
    apt-get install -y -qq "${@:2}"
}

# Makes a Python environment (the first argument) with exactly these requirements (the others).
need_python_packages() {
    [[ -f $1/installed && $(<"$1/installed") == "${*:2}" ]] && return
    python3 -m venv --clear "$1"
    "$1/bin/pip" install --quiet --disable-pip-version-check "${@:2}"
    echo "${*:2}" >"$1/installed"
}

# Installs the packages that the lock file of this folder pins, anew whenever it changes.
need_npm_packages() {
    cmp -s package-lock.json node_modules/installed.json && return
    npm ci --silent --no-audit --no-fund
    cp package-lock.json node_modules/installed.json
}

# Puts the oldest Rust that Cargo.toml allows on the PATH, with the libraries of three other targets.
need_oldest_rust() {
    command -v micromamba >/dev/null || skip "it needs micromamba to fetch that Rust"
    local version toolchain
    version=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)
    toolchain=$PWD/target/rust-$version
    [[ -d $toolchain/lib/rustlib/wasm32-unknown-unknown ]] ||
        micromamba create --yes --quiet --prefix "$toolchain" --channel conda-forge "rust=$version" \
            rust-std-{x86_64-pc-windows-msvc,aarch64-unknown-linux-gnu,wasm32-unknown-unknown}="$version"
    export PATH="$toolchain/bin:$PATH" CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_LINKER=cc
}
