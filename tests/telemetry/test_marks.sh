#!/usr/bin/env bash
# No statement of the library makes a sentence from a person's name or account without marking it.
set -euo pipefail

# Prints each such statement of the files, or of standard input.
unmarked() {
    awk 'BEGIN { RS = "[;{}]\n" }
    /(bt_log|BT_FAIL|bt_steam_tell)\(|printf\([^"]*"[^"]* / {
        rest = $0
        gsub(/bt_mark_name\([^()]*(\([^()]*\))?\)|account\[0\]/, "", rest)
        if (rest ~ /BT_SEAT_(NAME|ACCOUNT)|(\.|->)account|(join|person)(\.|->)name|self\.name/)
            print FILENAME ":" $0
    }' "$@"
}

[[ $(unmarked <<<'bt_log(logger, level, "session", "%s knocks", join.name);') ]]

cd -- "$(dirname -- "$0")/../../src"
found=$(unmarked {session,play,assembly,store,relay,steam}/*.c)
if [[ $found ]]; then
    printf 'Put the name through bt_mark_name:\n%s\n' "$found"
    exit 1
fi
