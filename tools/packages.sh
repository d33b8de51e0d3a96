# shellcheck shell=bash
# What each job needs from Debian, and installing what is missing.

# Prints a line for each need of a job: the package, then a command that succeeds if the need is
# met. Asking the tools themselves, and not dpkg, lets other systems and other builds of them do.
needs_of() {
    case $1 in
    build)
        echo 'gcc command -v cc'
        echo 'libc6-dev has_header stdio.h'
        echo 'cmake command -v cmake'
        echo 'ninja-build command -v ninja'
        echo 'pkg-config command -v pkg-config'
        echo 'libsodium-dev pkg-config --exists libsodium'
        echo 'libxxhash-dev pkg-config --exists libxxhash'
        echo 'libzstd-dev pkg-config --exists libzstd'
        echo 'libsqlite3-dev pkg-config --exists sqlite3'
        echo 'libpq-dev pkg-config --exists libpq'
        echo 'libcurl4-openssl-dev pkg-config --exists libcurl'
        echo 'libjansson-dev pkg-config --exists jansson'
        echo 'liblua5.4-dev pkg-config --exists lua5.4'
        echo 'libncurses-dev pkg-config --exists ncursesw'
        ;;
    test)
        echo 'libcmocka-dev pkg-config --exists cmocka'
        echo 'iproute2 has_linux_tool ip'
        echo 'nftables has_linux_tool nft'
        echo 'spin command -v spin'
        echo 'postgresql has_postgres'
        echo 'lighttpd-mod-webdav has_webdav'
        echo 'nginx-light has_linux_tool nginx'
        ;;
    raft)
        echo 'libchipmunk-dev has_header chipmunk/chipmunk.h'
        echo 'libsdl2-dev pkg-config --exists sdl2'
        echo 'libsdl2-ttf-dev pkg-config --exists SDL2_ttf'
        echo 'fonts-dejavu-core has_font DejaVuSans-Bold.ttf'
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

has_header() {
    cc -E - <<<"#include <$1>"
}

has_font() {
    [[ -n $(find /usr/share/fonts /usr/local/share/fonts -name "$1") ]]
}

has_libfuzzer() {
    compgen -G "$(clang -print-runtime-dir)/libclang_rt.fuzzer*"
}

has_postgres() {
    command -v initdb || compgen -G '/usr/lib/postgresql/*/bin/initdb'
}

has_webdav() {
    compgen -G '/usr/lib*/lighttpd/mod_webdav.so' || compgen -G '/usr/local/lib/mod_webdav.so'
}

# Debian starts each server that it installs, two of them on port 80 of every address. The tests
# start their own. quieten_servers "PACKAGES" [sudo]
quieten_servers() {
    local package
    [[ -d /run/systemd/system ]] || return 0
    for package in $1; do
        [[ $package =~ ^(postgresql|lighttpd|nginx) ]] || continue
        [[ ! -e /etc/${BASH_REMATCH[1]} ]] || continue # It is the user's own.
        echo "dev: masking ${BASH_REMATCH[1]}.service, so that installing it starts nothing" >&2
        "${@:2}" systemctl mask --quiet "${BASH_REMATCH[1]}.service" >&2
    done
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
    quieten_servers "${missing[*]}" "${as_root[@]}"
    # One unreachable source fails the update, though the others may have all that is needed.
    "${as_root[@]}" apt-get update -qq >&2 || true
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -qq --yes --no-install-recommends "${missing[@]}" >&2
}
