"""A relay and a session of real processes, and waiting for them to agree on a host."""

import random
from pathlib import Path

from process import Fault, Process, wait_for

GAME = str(Path(__file__).resolve().parent)
ON_LOOPBACK = ("--bind", "127.0.0.1", "--port", "0")
METRICS = ("--inspect", "0")
WORLD = ("--world", "endure")
IMPAIRMENT = "50ms,5%"


class Party:
    """The relay, the keeper and the watcher last. The keeper hosts again and again, and the
    watcher never does. Visitors come and go."""

    relay: Process
    keeper: Process
    watcher: Process

    def __init__(self, baton: str, folder: Path, dice: random.Random) -> None:
        self.baton, self.folder, self.dice = baton, folder, dice
        self.started: list[Process] = []
        self.visitors: list[Process] = []
        self.invite = ""
        self.hosts: dict[float, Process] = {}  # By epoch.
        self.ticks: dict[Process, float] = {}

    def start(self, name: str, verb: str, *words: str, data: str = "") -> Process:
        log = self.folder / f"{len(self.started):04}-{name}.log"
        command = [self.baton, verb, "--data", str(self.folder / "data" / (data or name)),
                   *ON_LOOPBACK, *words]
        self.started.append(Process(name, log, command))
        return self.started[-1]

    def play(self, name: str, *words: str) -> Process:
        return self.start(name, "run", GAME, "--name", name, "--impair", IMPAIRMENT, *METRICS,
                          "--metrics-only", *words, "--", str(self.dice.getrandbits(31)))

    def open(self) -> None:
        self.relay = self.start("relay", "relay", *METRICS)
        address = self.relay.hear(r"[^/](127\.0\.0\.1:\d+)\D")
        self.keeper = self.play("keeper", "--host", "--relay", address, *WORLD)
        code = self.keeper.hear(r"lobby code is (\w+)\W")
        self.invite = f"relay://{address}/{code}"
        self.watcher = self.play("watcher", "--join", self.invite)

    def admit(self, name: str, relayed: bool) -> None:
        """On loopback every route would go direct, and leave the relay nothing to forward."""
        route = ["--relay-only"] if relayed else []
        self.visitors.append(self.play(name, "--join", self.invite, *route))

    def members(self) -> list[Process]:
        return [self.keeper, self.watcher, *self.visitors]

    def look(self) -> dict[Process, dict[str, float]]:
        """Everyone's metrics, held to what must be true at every moment."""
        self.relay.expect_running()
        seen = {member: member.metrics() for member in self.members()}
        for member, metrics in seen.items():
            tick = metrics.get("tick", 0)
            if tick < self.ticks.get(member, 0):
                raise Fault(f"{member.name}'s tick ran back from {self.ticks[member]} to {tick}")
            self.ticks[member] = tick
            if metrics.get("is_host"):
                first = self.hosts.setdefault(metrics["epoch"], member)
                if first is not member:
                    raise Fault(f"{first.name} and {member.name} both hosted in one epoch")
        return seen

    def agree(self, wanted: Process | None = None, whole: bool = False) -> Process:
        """Waits until all play on under one host, in one epoch, and gives that host. If `whole`,
        the dead must also have been dropped, and there must be two heirs."""
        def host() -> Process | None:
            before = dict(self.ticks)
            seen = self.look()
            hosts = [member for member, metrics in seen.items() if metrics.get("is_host")]
            if len(hosts) != 1 or wanted not in (None, hosts[0]):
                return None
            due = {'phase{phase="playing"}': 1, "epoch": seen[hosts[0]]["epoch"]}
            if whole:
                due |= {"players": len(seen), "heirs": 2}
            agreed = all(due.items() <= metrics.items() and metrics["tick"] > before[member]
                         for member, metrics in seen.items())
            return hosts[0] if agreed else None

        self.look()
        return wait_for(f"all to play on under {wanted.name if wanted else 'one host'}", host)

    def close(self) -> str:
        """Everyone leaves, the keeper last. Gives what a server says when it loads that save."""
        for process in (*reversed(self.members()), self.relay):
            process.leave()
        server = self.start("server", "serve", GAME, *WORLD, "--seconds", "1", "--", "1",
                            data=self.keeper.name)
        server.finish()
        return server.said()

    def kill(self) -> None:
        for process in self.started:
            process.kill()
