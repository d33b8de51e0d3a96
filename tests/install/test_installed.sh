#!/usr/bin/env bash
# Baton is built once, and installed. Games find it there; it is packaged; and then its parts are
# left out in turn.
set -euo pipefail
# shellcheck source=tests/install/common.sh
source "$(dirname -- "$0")/common.sh"

build="$scratch/the build"
prefix="$scratch/moved here"
finder=$scratch/finder
parts=(store postgres cloud inspect telemetry steam)

# rebuild [CMAKE_OPTION...]
rebuild() {
    quietly cmake -S "$root" -B "$build" "$@"
    quietly cmake --build "$build"
}

# Nothing may remember the prefix or the build, so the tree is moved once it is installed.
install_and_move() {
    local file
    DESTDIR="$scratch/a stage" quietly cmake --install "$build" --prefix '/opt/my games'
    mv "$scratch/a stage/opt/my games" "$prefix"
    for file in bin/baton lib/libbaton.{a,so,so.0} include/baton/baton.h share/baton/net.d.lua \
        share/baton/love/baton/init.lua share/doc/baton/LICENSE; do
        [[ -s $prefix/$file ]] || fail "$file was not installed."
    done
    expect_equal "$(objdump -p "$prefix/lib/libbaton.so" | awk '/SONAME/ { print $2 }')" libbaton.so.0
    if grep -rF -e "$scratch" -e "$root" -e 'my games' "$prefix"/lib/{cmake,pkgconfig}; then
        fail 'Those lines name a folder.'
    fi
    expect_equal "$("$prefix/bin/baton" --version)" \
        "baton $(PKG_CONFIG_PATH=$prefix/lib/pkgconfig pkg-config --modversion baton)"
}

# Every word of each --help is on the page, and in order.
read_man_page() {
    local page command help
    page=$(MANWIDTH=200 man --warnings -M "$prefix/share/man" baton 2>"$scratch/warnings" | tr -d ' \n')
    expect_equal "$(<"$scratch/warnings")" ''
    for command in run serve relay relay-bench token world logs; do
        help=$("$prefix/bin/baton" $command --help |
            sed 's/^usage://; /^options:/d; s/^example:/For example:/' | tr -d ' \n')
        [[ $page == *"$help"* ]] || fail "The man page differs from \`baton $command --help\`."
    done
}

# find_game LANGUAGE "COMPONENTS" [CMAKE_OPTION...]
find_game() {
    build_game "$finder-$1" -DWAY=find_package -DLANGUAGE="$1" -DPARTS="${2// /;}" -DVERSION=0.1 \
        -DCMAKE_PREFIX_PATH="$prefix" "${@:3}"
}

use_find_package() {
    local language
    for language in C CXX; do
        find_game $language "${parts[*]}"
        expect_equal "$(needs "$finder-$language/hello")" baton
        expect_equal "$("$finder-$language/parts")" "baton ${parts[*]} "
        enter find_package-$language "$finder-$language/hello"
    done

    # Statically, on a machine that has no pkg-config.
    find_game CXX "static ${parts[*]}" -DCMAKE_DISABLE_FIND_PACKAGE_PkgConfig=ON
    expect_equal "$(needs "$finder-CXX/hello")" 'sodium xxhash zstd'
    expect_equal "$("$finder-CXX/parts")" "baton ${parts[*]} "
    enter find_package-static "$finder-CXX/hello"

    # With two of the dependencies supplied by the game.
    finder=$scratch/supplier find_game C static -DOWN_XXHASH="$(cc -print-file-name=libxxhash.a)" \
        -DBATON_ZSTD_LIBRARY="$(cc -print-file-name=libzstd.a)"
    expect_equal "$(needs "$scratch/supplier-C/hello")" sodium

    refuses 'has no component "stroe". It has: baton, store' find_in_subshell stroe
    refuses 'static or shared, not both' find_in_subshell 'static shared'
    refuses 'compatible with requested version "999"' find_in_subshell '' -DVERSION=999
    refuses 'Baton needs libsodium, which was not found' find_in_subshell static \
        -DCMAKE_DISABLE_FIND_PACKAGE_PkgConfig=ON -DCMAKE_FIND_ROOT_PATH="$prefix" \
        -DCMAKE_FIND_ROOT_PATH_MODE_INCLUDE=ONLY
}

find_in_subshell() {
    (find_game C "$@")
}

# compile "COMPILER" SOURCE PKG_CONFIG_ARGUMENT...
# Makes $scratch/program. xargs undoes the quoting that pkg-config gives a space, as make would.
compile() {
    local compiler flags
    read -ra compiler <<<"$1"
    flags=$(PKG_CONFIG_PATH=$prefix/lib/pkgconfig pkg-config --cflags --libs "${@:3}")
    quietly xargs "${compiler[@]}" "$game/$2" -x none -o "$scratch/program" \
        -Xlinker -rpath -Xlinker "$prefix/lib" <<<"$flags"
}

use_pkg_config() {
    local modules=("${parts[@]/#/baton-}")
    compile cc hello.c baton
    enter pkg-config-C "$scratch/program"
    compile 'c++ -std=c++20 -x c++' hello.c baton
    enter pkg-config-CXX "$scratch/program"
    compile 'cc -static' hello.c --static baton
    enter pkg-config-static "$scratch/program"

    compile cc parts.c "${modules[@]}"
    expect_equal "$("$scratch/program")" "baton ${parts[*]} "
    compile cc parts.c "${modules[@]/%/-static}"
    expect_equal "$("$scratch/program")" "baton ${parts[*]} "
    [[ $(needs "$scratch/program") != *baton* ]] || fail 'The -static modules linked a shared Baton.'
}

# Each library that the .deb's files need must belong to a package that it depends on.
check_depends() {
    local depends name owner
    depends=", $(dpkg-deb --field "$1" Depends)"
    for name in $(for file in "$2"/usr/{bin/*,lib/*.so}; do needs "$file"; done | xargs -n 1 | sort -u); do
        [[ $name != baton* ]] || continue
        owner=$(dpkg --search "*/$(cc -dumpmachine)/lib$name.so.*" | cut -d: -f1 | sort -u | paste -sd'|')
        [[ $depends =~ ,\ ($owner)\  ]] || fail "The .deb needs lib$name, but depends on$depends."
    done
}

use_packages() {
    local made unpacked=$scratch/unpacked command
    mapfile -t made < <("$root/tools/package" "$build" "$scratch/the packages")
    expect_equal "${#made[@]}" 2
    mkdir "$unpacked"
    tar --extract --file "${made[0]}" --directory "$unpacked"
    dpkg-deb --extract "${made[1]}" "$unpacked"
    check_depends "${made[1]}" "$unpacked"
    for command in "$unpacked"/{baton-*,usr}/bin/baton; do
        quietly "$command" sim "$root/samples/coins" --seeds 1 --seconds 1 --players 2
        prefix=${command%/bin/baton} compile cc parts.c "${parts[@]/#/baton-}"
        expect_equal "$("$scratch/program")" "baton ${parts[*]} "
    done
}

run_game() {
    "$build/baton" serve "$root/samples/coins" --bind 127.0.0.1 --port 0 --seconds 1 \
        --data "$scratch/data" "$@"
}

leave_parts_out() {
    rebuild -DBATON_BUILD_{POSTGRES,CLOUD,INSPECT,TELEMETRY,STEAM}=OFF
    quietly run_game
    refuses 'built without the inspector' run_game --inspect 0
    refuses '--log is not in this version' run_game --log "$scratch/log"
    refuses 'built without PostgreSQL' "$build/baton" world list --data "$scratch/data" \
        --database "postgresql:///none?host=$scratch"
    refuses 'built without libcurl' "$build/baton" run "$root/samples/coins" --seconds 1 \
        --data "$scratch/data" --cloud http://127.0.0.1:1/

    rebuild -DBATON_BUILD_LUA=OFF -DBATON_BUILD_{INSPECT,TELEMETRY}=ON
    refuses 'serve: this baton was built without Lua' run_game
    quietly "$build/baton" world list --data "$scratch/data"

    # Leaving out the store takes with it all that builds on it.
    rebuild -DBATON_BUILD_{STORE,INSPECT,TELEMETRY}=OFF -DBATON_BUILD_{POSTGRES,CLOUD,LUA}=ON
    refuses 'world: this baton was built without saves' "$build/baton" world list
    expect_equal "$(needs "$build/libbaton.so")" 'sodium xxhash zstd'
    expect_equal "$(needs "$build/baton")" 'sodium xxhash zstd'
}

# The command with every part left out is still a relay.
relay_alone() (
    trap 'jobs -p | xargs -r kill' EXIT
    cd "$scratch"
    "$build/baton" relay --bind 127.0.0.1 --port 0 --data data >relay.log 2>&1 &
    await grep -qsE '127\.0\.0\.1:[0-9]+' relay.log
    quietly "$build/baton" relay-bench "$(grep -m 1 -oE '127\.0\.0\.1:[0-9]+' relay.log)" \
        --bind 127.0.0.1 --seconds 0
)

use_bare_core() {
    local prefix=$scratch/bare finder=$scratch/bare-finder
    rebuild -DBATON_BUILD_SHARED=OFF
    quietly cmake --install "$build" --prefix "$prefix"
    find_game C ''
    enter bare-core "$finder-C/hello"
    compile cc parts.c baton
    expect_equal "$("$scratch/program")" 'baton '
    refuses 'has no component "store"' find_in_subshell store
    refuses 'built without shared libraries' find_in_subshell shared
}

# --no-undefined shows that a part with a shared library of its own uses only the public API.
rebuild -DBATON_BUILD_{TESTS,SAMPLES}=OFF -DCMAKE_INSTALL_LIBDIR=lib \
    -DCMAKE_SHARED_LINKER_FLAGS=-Wl,--no-undefined
for step in install_and_move read_man_page use_find_package use_pkg_config use_packages \
    leave_parts_out relay_alone use_bare_core play_all; do
    echo "${step//_/ }"
    $step
done
