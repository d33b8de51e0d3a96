"""One process of the command: what it says, what it serves at /metrics, and what it holds."""

import http.client
import os
import re
import subprocess
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple, TypeVar

PATIENCE_S = 30
POLL_S = 0.25

T = TypeVar("T")


class Fault(Exception):
    """The run cannot pass."""


class Usage(NamedTuple):
    memory_kb: int
    descriptors: int
    threads: int


def wait_for(what: str, look: Callable[[], T | None]) -> T:
    deadline = time.monotonic() + PATIENCE_S
    while not (found := look()):
        if time.monotonic() > deadline:
            raise Fault(f"waited {PATIENCE_S} s in vain for {what}")
        time.sleep(POLL_S)
    return found


class Process:
    """Both of its streams go to `log`. Its input is a file beside that, which `order` adds to."""

    def __init__(self, name: str, log: Path, command: Sequence[str]) -> None:
        self.name, self.log, self.orders = name, log, log.with_suffix(".orders")
        self.port = 0
        self.orders.touch()
        settings = {key: value for key, value in os.environ.items() if not key.startswith("BATON_")}
        with self.orders.open() as orders, log.open("w") as output:
            self.child = subprocess.Popen(command, stdin=orders, stdout=output, stderr=output,
                                          env=settings)

    def said(self) -> str:
        return self.log.read_text(encoding="utf-8", errors="replace")

    def expect_running(self) -> None:
        if (status := self.child.poll()) is not None:
            raise Fault(f"{self.name} ended with status {status}; see {self.log}")

    def hear(self, pattern: str) -> str:
        """Waits until it has said that, and gives the pattern's group."""
        def look() -> re.Match[str] | None:
            self.expect_running()
            return re.search(pattern, self.said())

        return wait_for(f"{self.name} to say {pattern}", look)[1]

    def order(self, words: str) -> None:
        with self.orders.open("a") as orders:
            orders.write(words + "\n")

    def metrics(self) -> dict[str, float]:
        """By name, with any labels, and without `baton_`."""
        self.port = self.port or int(self.hear(r"http://127\.0\.0\.1:(\d+)/"))
        link = http.client.HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE_S)
        try:
            link.request("GET", "/metrics")
            text = link.getresponse().read().decode()
        except (OSError, http.client.HTTPException) as error:
            self.expect_running()
            raise Fault(f"{self.name} served no metrics: {error}; see {self.log}") from error
        finally:
            link.close()
        return {name: float(value) for name, value in re.findall(r"(?m)^baton_(.+) (\S+)$", text)}

    def usage(self) -> Usage:
        """Pages of files are left out: the kernel takes those back as it pleases."""
        self.expect_running()
        folder = Path("/proc", str(self.child.pid))
        text = (folder / "smaps_rollup").read_text()
        memory_kb = sum(map(int, re.findall(r"(?m)^(?:Anonymous|Swap): +(\d+) kB", text)))
        return Usage(memory_kb, len(os.listdir(folder / "fd")), len(os.listdir(folder / "task")))

    def finish(self) -> None:
        """Waits for it to end, which it must do well."""
        wait_for(f"{self.name} to end", lambda: self.child.poll() is not None)
        if self.child.returncode != 0:
            raise Fault(f"{self.name} ended with status {self.child.returncode}; see {self.log}")

    def leave(self) -> None:
        self.expect_running()
        self.child.terminate()
        self.finish()

    def kill(self) -> None:
        self.child.kill()
        self.child.wait()
