#!/usr/bin/env bash
# usage: crowd.sh BATON [SECONDS [BOTS]]
# A server with a saved world and 2,000 creatures, and a process for each bot, on loopback at a
# 100 ms round trip and 5% loss. The bots stand for other machines, so they yield to the server.
set -euo pipefail

baton=$1 seconds=${2:-600} bots=${3:-60}
here=$(cd -- "$(dirname -- "$0")" && pwd)
scratch=$(mktemp -d)
started=()
trap 'kill -KILL "${started[@]}" 2>/dev/null || true; wait 2>/dev/null; rm -rf -- "$scratch"' EXIT
export BATON_IMPAIR=50ms,5% BATON_DATABASE=

"$baton" serve "$here" --bind 127.0.0.1 --port 0 --data "$scratch/server" --world crowd \
    -- "$bots" "$seconds" >"$scratch/report" 2>"$scratch/log" &
server=$!
started+=("$server")
until address=$(grep -soE '127\.0\.0\.1:[0-9]+' -m 1 "$scratch/log"); do
    kill -0 "$server" || { cat "$scratch/log" >&2 && exit 1; }
    sleep 0.1
done

for ((bot = 1; bot <= bots; bot++)); do
    nice -n 19 "$baton" run "$here/../../samples/outpost" --join "$address" --name "bot $bot" \
        --data "$scratch/bot$bot" -- bot >/dev/null 2>&1 &
    started+=($!)
    disown
done

wait "$server" || { tail "$scratch/log" >&2 && exit 1; }
cat "$scratch/report"
! grep -A 4 -m 3 -E ' error |traceback' "$scratch/log" >&2
