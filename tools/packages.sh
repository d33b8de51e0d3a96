# shellcheck shell=bash
# What each job needs from Debian, and installing what is missing.

# Prints a line for each need of a job: the package, then a command that succeeds if the need is
# met. Asking the tools themselves, and not dpkg, lets other systems and other builds of them do.
needs_of() {
    case $1 in
    build)
        echo 'gcc command -v cc'
        echo 'libc6-dev has_c_library'
        echo 'cmake command -v cmake'
        echo 'ninja-build command -v ninja'
        echo 'pkg-config command -v pkg-config'
        echo 'libsodium-dev pkg-config --exists libsodium'
        echo 'libxxhash-dev pkg-config --exists libxxhash'
        echo 'libzstd-dev pkg-config --exists libzstd'
        echo 'libsqlite3-dev pkg-config --exists sqlite3'
        echo 'libjansson-dev pkg-config --exists jansson'
        echo 'liblua5.4-dev pkg-config --exists lua5.4'
        echo 'libncurses-dev pkg-config --exists ncursesw'
        ;;
    test)
        echo 'libcmocka-dev pkg-config --exists cmocka'
        echo 'iproute2 has_linux_tool ip'
        echo 'nftables has_linux_tool nft'
        echo 'spin command -v spin'
        ;;
    bench)
        echo 'libenet-dev pkg-config --exists libenet'
        ;;
    colyseus)
        echo 'nodejs command -v node'
        echo 'npm command -v npm'
        ;;
    fuzz)
        echo 'clang command -v clang'
        echo 'libclang-rt-14-dev has_libfuzzer'
        ;;
    format)
        echo 'clang-format command -v clang-format'
        ;;
    lint)
        echo 'clang-tidy command -v clang-tidy'
        echo 'cppcheck command -v cppcheck'
        echo 'shellcheck command -v shellcheck'
        echo 'lua-check command -v luacheck'
        echo 'eslint command -v eslint'
        ;;
    esac
}

has_c_library() {
    cc -E - <<<'#include <stdio.h>'
}

has_libfuzzer() {
    compgen -G "$(clang -print-runtime-dir)/libclang_rt.fuzzer*"
}

# Only Linux has these, and only root has them on its path.
has_linux_tool() {
    [[ $OSTYPE != linux* ]] || PATH=$PATH:/usr/sbin:/sbin command -v "$1"
}

# missing_packages JOB...
missing_packages() {
    local job need
    for job; do
        while read -r -a need; do
            "${need[@]:1}" >/dev/null 2>&1 || echo "${need[0]}"
        done <<<"$(needs_of "$job")"
    done
}

# require JOB...
require() {
    local missing as_root=()
    mapfile -t missing <<<"$(missing_packages "$@")"
    [[ -n ${missing[0]} ]] || return 0

    if ! command -v apt-get >/dev/null; then
        echo "dev: install these, or your system's packages for them: ${missing[*]}" >&2
        return 1
    fi
    if [[ $(id -u) != 0 ]]; then
        if ! command -v sudo >/dev/null; then
            echo "dev: there is no sudo. As root, run: apt-get install ${missing[*]}" >&2
            return 1
        fi
        as_root=(sudo)
    fi
    echo "dev: installing ${missing[*]}" >&2
    # One unreachable source fails the update, though the others may have all that is needed.
    "${as_root[@]}" apt-get update -qq >&2 || true
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -qq --yes --no-install-recommends "${missing[@]}" >&2
}
