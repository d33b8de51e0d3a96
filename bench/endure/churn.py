"""What is done to a party. Each act starts and ends with the keeper as the host."""

import random
from collections import Counter
from collections.abc import Callable, Iterator

from party import Party
from process import Process

VISITORS = 4
POPULATION = 24  # More than the seats, but a saved world keeps every player's record.
RELAYED_SHARE = 0.5
PROOF_DEEDS = 256  # BT_MAX_DEEDS


class Churn:
    def __init__(self, party: Party, dice: random.Random) -> None:
        self.party, self.dice = party, dice
        self.away: list[str] = []
        self.newcomers = [f"visitor{number}" for number in range(POPULATION, 0, -1)]
        self.counts: Counter[str] = Counter()

    def fill(self) -> None:
        while len(self.party.visitors) < VISITORS:
            if self.newcomers:
                name = self.newcomers.pop()
            else:
                # Half are the last to go, who may not have been missed yet.
                name = self.away.pop(self.dice.choice((-1, self.dice.randrange(len(self.away)))))
            self.counts["joins"] += 1
            self.party.admit(name, relayed=self.dice.random() < RELAYED_SHARE)
        self.party.agree()

    def remove(self, visitor: Process, how: Callable[[Process], None]) -> None:
        visitor.expect_running()
        how(visitor)
        self.party.visitors.remove(visitor)
        self.away.append(visitor.name)

    def hand_over(self, host: Process, successor: Process) -> None:
        host.order(f"hand over to {successor.name}")
        self.party.agree(successor)
        self.counts["hand-overs"] += 1

    def crown_visitor(self) -> Process:
        visitor = self.dice.choice(self.party.visitors)
        self.hand_over(self.party.keeper, visitor)
        return visitor

    def lose_host(self, how: Callable[[Process], None]) -> None:
        visitor = self.crown_visitor()
        # With a majority alive and heirs in place, nothing confirmed may be lost.
        self.party.agree(visitor, whole=True)
        self.remove(visitor, how)
        self.fill()
        if (host := self.party.agree()) is not self.party.keeper:
            self.hand_over(host, self.party.keeper)

    def lose_player(self, how: Callable[[Process], None]) -> None:
        self.remove(self.dice.choice(self.party.visitors), how)
        self.fill()

    def reclaim(self) -> None:
        self.crown_visitor()
        self.party.keeper.order("reclaim")
        self.party.agree(self.party.keeper)

    def warm_up(self) -> None:
        """By design a proof grows with each change of host until it is full, and a world with each
        new player."""
        for _ in range(PROOF_DEEDS // 2):
            self.reclaim()
            if self.newcomers:
                self.lose_player(Process.leave)
        self.counts.clear()

    def acts(self) -> Iterator[str]:
        """Does one act for each name that it yields, in rounds that have each act once."""
        acts: list[tuple[str, Callable[[], None]]] = [
            ("players left", lambda: self.lose_player(Process.leave)),
            ("players killed", lambda: self.lose_player(Process.kill)),
            ("hosts left", lambda: self.lose_host(Process.leave)),
            ("hosts killed", lambda: self.lose_host(Process.kill)),
            ("reclaims", self.reclaim),
        ]
        while True:
            for name, act in self.dice.sample(acts, len(acts)):
                act()
                self.counts[name] += 1
                yield name
