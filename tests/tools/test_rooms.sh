#!/usr/bin/env bash
# The check of the rooms' includes passes what the table allows, and fails the rest.
set -euo pipefail

tools=$(cd -- "$(dirname -- "$0")/../../tools" && pwd)
scratch=$(mktemp -d)
trap 'rm -rf -- "$scratch"' EXIT
cd -- "$scratch"

# check FILE LINE
check() {
    mkdir -p "$(dirname "$1")"
    printf '/* A file. */\n%s\n' "$2" >"$1"
    "$tools/check-rooms" "$tools/rooms.txt" "$1"
}

# refused FILE LINE WORDS
refused() {
    local output
    if output=$(check "$1" "$2") || [[ $output != *"$3"* ]]; then
        echo "$2 in $1 was not refused with '$3', but gave: $output"
        return 1
    fi
}

check src/link/a.c '#include "link/b.h"'
check src/link/a.c '#include "base/memory.h"'
check src/link/a.c '#include <sys/types.h>'
check src/session/a.c '#include "replicate/sender.h"'
check src/cli/a.c '#include "lua/script.h"'
check src/kit/a.h '#include "base/compiler.h"'
check samples/demo/a.c '#include <baton/baton.h>'

refused src/link/a.c '#include "session/roster.h"' 'src/link/a.c:2: src/link may not include'
refused src/link/a.h ' # include <world/rows.h>' 'may not include "world/rows.h"'
refused src/link/a.c '#include "../world/rows.h"' 'goes round the table'
refused src/link/a.c '#include "base/../world/rows.h"' 'goes round the table'
refused src/lua/a.c '#include "base/memory.h"' 'src/lua may not include'
refused src/kit/a.h '#include "base/memory.h"' 'src/kit may not include'
refused include/baton/a.h '#include "base/memory.h"' 'include/baton may not include'
refused samples/demo/a.c '#include "driver/flights.h"' 'samples may not include'
refused bench/a.c '#include "link/endpoint.h"' 'bench may not include'
refused src/attic/a.c '' 'in no room'
