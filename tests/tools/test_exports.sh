#!/usr/bin/env bash
# usage: test_exports.sh SHARED_LIBRARY COMPILER
# A shared build exports the functions that the public headers declare, and nothing else.
set -euo pipefail

include=$(dirname -- "$0")/../../include

declared=$(cat "$include"/baton/*.h | "$2" -E -P -I "$include" - |
    grep -oE '\bbaton_[a-z0-9_]+\(' | tr -d '(' | sort -u)
exported=$(nm --dynamic --defined-only --format=just-symbols "$1" | sort -u)

diff --unchanged-line-format= --old-line-format='declared, but not exported: %L' \
    --new-line-format='exported, but not declared: %L' <(echo "$declared") <(echo "$exported")
echo "All $(wc -l <<<"$declared") declared functions are exported, and nothing else."
