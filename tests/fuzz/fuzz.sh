#!/usr/bin/env bash
# usage: fuzz.sh build FOLDER
#        fuzz.sh check FOLDER NAME
#        fuzz.sh explore FOLDER [SECONDS] [NAME...]
#
# `check` runs one target for two seconds, from its samples and with a fixed seed. `explore` builds,
# and then runs each target from all that its earlier runs have found. FOLDER/runs/NAME has the
# corpus, the log and the crashes.
set -euo pipefail

here=$(cd -- "$(dirname -- "$0")" && pwd)
mode=$1
folder=$2
shift 2

build() {
    local root=${here%/tests/fuzz} fresh=()
    grep -qsxF "CMAKE_HOME_DIRECTORY:INTERNAL=$root" "$folder/CMakeCache.txt" || fresh=(--fresh)
    cmake "${fresh[@]}" -S "$root" -B "$folder" -G Ninja --log-level=WARNING \
        -DCMAKE_C_COMPILER=clang -DCMAKE_C_FLAGS='-O1 -gline-tables-only' \
        -DBATON_SANITIZE=ON -DBATON_FUZZ=ON >/dev/null
    cmake --build "$folder" --parallel "$(getconf _NPROCESSORS_ONLN)" --target fuzz_targets
}

# run NAME CORPUS [LIBFUZZER_OPTION...]
run() {
    local program=$folder/tests/fuzz/fuzz_$1 runs=$folder/runs/$1 crash
    mkdir -p "$runs/$2"
    if BATON_SAMPLES=$runs/$2 "$program" -artifact_prefix="$runs/" -timeout=60 "${@:3}" \
        "$runs/$2" 2>&1 | sed '/^baton: /d' >"$runs/log"; then
        sed -nE "s/^#([0-9]+)\s+DONE +cov: ([0-9]+).*/$1: \1 inputs, \2 edges, no fault/p" "$runs/log"
        return
    fi
    grep -avE '^#[0-9]+\s' "$runs/log" | tail -n 80
    crash=$(sed -n 's/.*Test unit written to //p' "$runs/log")
    echo "$1: failed. The log is $runs/log."
    [[ -z $crash ]] || printf 'To replay the crash: %q %q\n' "$program" "$crash"
    return 1
}

explore() {
    local seconds=60 name names status=0
    if [[ ${1:-} =~ ^[1-9][0-9]*$ ]]; then
        seconds=$1
        shift
    fi
    mapfile -t names < <(basename -s .c "$here"/fuzz_*.c | sed 's/^fuzz_//')
    for name; do
        [[ -f $here/fuzz_$name.c ]] && continue
        echo "dev: \"$name\" is neither seconds nor one of the fuzz targets: ${names[*]}" >&2
        return 2
    done
    build >&2
    for name in "${@:-${names[@]}}"; do
        run "$name" corpus -max_total_time="$seconds" || status=1
    done
    return "$status"
}

if ! command -v clang >/dev/null; then
    echo 'Skipped: fuzzing needs Clang.'
    exit 77
fi
case $mode in
build) build ;;
check)
    rm -rf -- "$folder/runs/$1/check"
    # libFuzzer stops once its count of whole seconds is above the limit.
    run "$1" check -seed=1 -max_total_time=1
    ;;
explore) explore "$@" ;;
esac
