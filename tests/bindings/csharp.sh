#!/usr/bin/env bash
# usage: csharp.sh STEP BUILD_FOLDER C_COMPILER [C_HELLO]
# One test of the C# binding. `package` comes before the others. Exits with 77 if there is no SDK.
set -euo pipefail

here=$(cd -- "$(dirname -- "$0")" && pwd)
binding=$here/../../bindings/csharp
dotnet=$binding/dotnet
step=$1 build=$2 compiler=$3
feed=$build/csharp/feed
work=$build/csharp/$step
rm -rf "$work"
mkdir -p "$work"

# Restores from the local folder alone, and not from an earlier run's cache.
build_project() {
    NUGET_PACKAGES=$work/packages "$dotnet" build "$1" --source "$feed" --configuration Release \
        --verbosity quiet --artifacts-path "$work/artifacts" --output "$work/out"
}

# run_suite COMMAND...
run_suite() {
    "$@" --layout >"$work/layout.c"
    "$compiler" -std=c17 -fsyntax-only -I "$here/../../include" \
        "${includes[@]}" "$work/layout.c"
    echo "C agrees with $(wc -l <"$work/layout.c") sizes and offsets."
    "$@"
}

# Prints a page's C#, from its first `using` on, in a namespace of its own.
game_on_page() {
    echo "namespace Page.$1 {"
    awk '/^```/ { code = /csharp/; next } code && (begun = begun || /^using /)' \
        "$here/../../docs/engines/$1.md"
    echo '}'
}

includes=()
for header in "$here"/../../include/baton/*.h; do includes+=(-include "$header"); done

case $step in
package)
    rm -rf "$feed"
    machine=$(uname -m | sed 's/x86_64/x64/; s/aarch64/arm64/')
    "$binding/pack" "$feed" "linux-$machine=$build/plain/libbaton.so"
    ;;
dotnet)
    build_project "$here/csharp"
    run_suite "$dotnet" "$work/out/Tests.dll"
    ;;
mono)
    # Unity's editor runs Mono. Debian's lacks netstandard.dll, so this compiles for its own classes.
    sdk=$("$dotnet" --list-sdks | sed -nE 's/^(8\.[^ ]*) \[(.*)\]$/\2\/\1/p' | tail -n 1)
    classes=$(dirname -- "$(readlink -f -- "$(command -v mono)")")/../lib/mono/4.5
    # The games on the pages are compiled too, so that they keep up with the binding.
    for page in csharp unity godot; do game_on_page $page >"$work/$page.cs"; done
    compile=("$dotnet" "$sdk/Roslyn/bincore/csc.dll" -nologo -nostdlib -langversion:9.0 -unsafe
        -optimize -warnaserror -r:"$classes"/{mscorlib,System,System.Core,System.Numerics}.dll)
    "${compile[@]}" -nullable:enable -main:Runner -out:"$work/Tests.exe" \
        "$binding"/Baton/{,Generated/}*.cs "$here"/csharp/*.cs "$work/csharp.cs"
    # Warning 649 is of a field that only an engine's editor sets.
    "${compile[@]}" -nowarn:649 -target:library -out:"$work/Engines.dll" -r:"$work/Tests.exe" \
        "$here"/engines/*.cs "$work"/{unity,godot}.cs
    LD_LIBRARY_PATH=$build/plain run_suite mono "$work/Tests.exe"
    ;;
hello)
    mkdir "$work/a new gâme"
    cp "$binding"/Hello/Hello.cs{,proj} "$work/a new gâme"
    build_project "$work/a new gâme"
    python3 -B "$here/takeover.py" "$4" "$dotnet" "$work/out/Hello.dll"
    ;;
*)
    echo "csharp.sh: there is no step \"$step\"." >&2
    exit 2
    ;;
esac
