"""The rules by which a run passes. Each gives a sentence for every breach."""

import re
from collections.abc import Iterable, Iterator, Sequence
from statistics import median_low

from process import Usage

MEMORY_ALLOWANCE = 0.01  # A heap's high-water mark still creeps up when its contents do not.
LEAST_TICK_SHARE = 0.75
TICK_RATE_HZ = 60


def thirds(samples: Sequence[Usage]) -> list[Usage]:
    """The medians of each third. The first is the warm-up."""
    count = len(samples)
    parts = (samples[count * third // 3:count * (third + 1) // 3] for third in range(3))
    return [Usage._make(median_low(column) for column in zip(*part)) for part in parts]


def growth(name: str, samples: Sequence[Usage]) -> Iterator[str]:
    _, middle, last = thirds(samples)
    allowance = Usage(int(middle.memory_kb * MEMORY_ALLOWANCE), descriptors=0, threads=0)
    for what, before, after, allowed in zip(Usage._fields, middle, last, allowance):
        if after - before > allowed:
            yield f"the {name}'s {what} grew from {before} to {after}; {allowed} more is allowed"


def slowness(ticks: float, seconds: float) -> Iterator[str]:
    if ticks < LEAST_TICK_SHARE * TICK_RATE_HZ * seconds:
        yield f"the watcher ran {ticks:.0f} ticks of {TICK_RATE_HZ * seconds:.0f} due"


def confirmed_deeds(logs: Iterable[tuple[str, str]]) -> dict[str, list[int]]:
    """From each process's name and output, oldest first: the numbers that each player was told."""
    deeds: dict[str, list[int]] = {}
    for name, said in logs:
        for number in re.findall(r"(?m)^(?:deed|committed) (\d+):", said):
            deeds.setdefault(name, []).append(int(number))
    return deeds


def losses(deeds: dict[str, list[int]], loaded: str) -> Iterator[str]:
    """The world numbers a player's deeds, so the number of one that was lost is given out again,
    or else is missing from the save."""
    saved = {name: int(count) for name, count in re.findall(r"(?m)^(\w+): (\d+) deeds", loaded)}
    if not deeds:
        yield "no deed was confirmed"
    for name, numbers in deeds.items():
        for earlier, later in zip(numbers, numbers[1:]):
            if later <= earlier:
                yield f"{name} had deed {earlier} confirmed, and then deed {later}"
        if saved.get(name, 0) < max(numbers):
            yield f"{name} had deed {max(numbers)} confirmed; the save has {saved.get(name, 0)}"


def complaints(name: str, said: str) -> Iterator[str]:
    for line in re.findall(r"(?m)^(?:fault: |\S+ \w+: error: ).*", said):
        yield f"{name} said: {line}"
    if name == "watcher" and re.search(r"(?m)^hosting$", said):
        yield "the watcher hosted"
