"""Players and hosts come and go, in real processes, and those that last must not grow.

docs/benchmarks.md has the method. It reads /proc, so it needs Linux.
"""

import argparse
import itertools
import os
import random
import signal
import sys
import tempfile
import time
from pathlib import Path

import verdict
from churn import Churn
from party import Party
from process import Fault, Process, Usage

LEAST_SECONDS = 60
MOST_REST_S = 3.0  # Of plain play after an act.

Samples = dict[Process, list[Usage]]


def describe(usage: Usage) -> str:
    return f"{usage.memory_kb:6} kB {usage.descriptors:3} fds {usage.threads:2} threads"


def endure(party: Party, churn: Churn, seconds: int) -> Samples:
    """Samples after each act, when every process is in the same role as the last time."""
    samples: Samples = {process: [] for process in (party.relay, party.watcher, party.keeper)}
    began, minute = time.monotonic(), 0
    with (party.folder / "samples.csv").open("w", buffering=1) as table:
        print("seconds", "after", "process", *Usage._fields, sep=",", file=table)
        for done, act in enumerate(churn.acts(), 1):
            time.sleep(party.dice.uniform(0.5, MOST_REST_S))
            elapsed = time.monotonic() - began
            for process, usages in samples.items():
                usages.append(process.usage())
                print(f"{elapsed:.1f}", act, process.name, *usages[-1], sep=",", file=table)
            if party.relay.metrics()["relay_lobbies"] != 1:
                raise Fault("the relay does not have exactly one lobby")
            if elapsed // 60 > minute:
                minute = int(elapsed // 60)
                print(f"{minute:3} min", *(f"{process.name} {describe(usages[-1])}"
                                           for process, usages in samples.items()), sep=" | ")
            if elapsed >= seconds and done >= 3:
                break
    return samples


def report(samples: Samples) -> None:
    print(f"\n{'medians':8}", *(f"{title:28}" for title in ("warm-up", "middle third")),
          "last third", sep=" | ")
    for process, usages in samples.items():
        print(f"{process.name:8}", *map(describe, verdict.thirds(usages)), sep=" | ")


def run(party: Party, seconds: int) -> list[str]:
    """Gives the breaches of the rules."""
    began = time.monotonic()
    churn = Churn(party, party.dice)
    party.open()
    churn.fill()
    churn.warm_up()
    print(f"everyone has come, and the proofs are full, after {time.monotonic() - began:.0f} s")
    samples = endure(party, churn, seconds)
    party.agree(party.keeper, whole=True)
    watched, relayed = party.watcher.metrics(), party.relay.metrics()
    elapsed, ticks = time.monotonic() - began, watched["tick_gap_seconds_count"]
    loaded = party.close()
    logs = [(process.name, process.said()) for process in party.started]
    deeds = verdict.confirmed_deeds(logs)
    cpu = os.times()

    report(samples)
    print("\n" + ", ".join(f"{name}: {count}" for name, count in sorted(churn.counts.items())))
    print(f"the watcher: {ticks:.0f} ticks of {elapsed * verdict.TICK_RATE_HZ:.0f} due in "
          f"{elapsed:.0f} s, through {watched['takeovers_total']:.0f} changes of host")
    print(f"the relay: {relayed['relay_forwarded_datagrams_total']:.0f} datagrams forwarded")
    print(f"deeds confirmed: {sum(map(len, deeds.values()))}, for {len(deeds)} players")
    print(f"all processes: {sum(cpu[:4]) / elapsed:.0%} of a core")
    return list(itertools.chain(
        *(verdict.growth(process.name, usages) for process, usages in samples.items()),
        *(verdict.complaints(name, said) for name, said in logs),
        verdict.slowness(ticks, elapsed), verdict.losses(deeds, loaded)))


def main() -> int:
    parser = argparse.ArgumentParser(usage="./dev endure [SECONDS [SEED]]")
    parser.add_argument("baton", type=Path, help=argparse.SUPPRESS)
    parser.add_argument("seconds", metavar="SECONDS", type=int, nargs="?", default=1800)
    parser.add_argument("seed", metavar="SEED", type=int, nargs="?", default=1)
    options = parser.parse_args()
    if options.seconds < LEAST_SECONDS:
        parser.error(f"{options.seconds} s is too short to judge; give {LEAST_SECONDS} or more")
    baton = options.baton.resolve()
    folder = Path(tempfile.mkdtemp(prefix="endure-", dir=baton.parent))
    print(f"{options.seconds} s from seed {options.seed}; logs and samples are in {folder}")
    party = Party(str(baton), folder, random.Random(options.seed))
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda caught, _: sys.exit(128 + caught))
    try:
        breaches = run(party, options.seconds)
    except Fault as fault:
        breaches = [str(fault)]
    finally:
        party.kill()
    print("\n".join(f"FAILED: {breach}" for breach in breaches) or "passed")
    return 1 if breaches else 0


if __name__ == "__main__":
    sys.exit(main())
