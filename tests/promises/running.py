"""Running the command, with nothing of the caller's settings, and waiting for what it says."""

import contextlib
import os
import re
import subprocess
import tempfile
import time

PATIENCE_S = 120


def settings() -> dict[str, str]:
    return {name: value for name, value in os.environ.items()
            if not name.startswith(("BATON_", "PG")) and not name.lower().endswith("_proxy")}


class Baton:
    def __init__(self, program, folder):
        self.program = os.path.abspath(program)
        self.place = {"cwd": folder, "stdin": subprocess.DEVNULL,
                      "env": settings() | {"XDG_DATA_HOME": os.path.abspath(folder)}}

    def run(self, *words):
        """Its standard output. It must succeed."""
        done = subprocess.run([self.program, *words], capture_output=True, encoding="utf-8",
                              timeout=PATIENCE_S, **self.place)
        assert done.returncode == 0, f"baton {' '.join(words)}:\n{done.stdout}{done.stderr}"
        return done.stdout

    @contextlib.contextmanager
    def started(self, *words):
        """Gives a function that waits for a pattern in either stream, and returns its group. The
        process is then asked to leave, and must succeed."""
        with tempfile.NamedTemporaryFile("a") as output:
            process = subprocess.Popen([self.program, *words], stdout=output, stderr=output,
                                       **self.place)

            def said():
                with open(output.name, encoding="utf-8", errors="replace") as text:
                    return text.read()

            def wait_for(pattern):
                for _ in attempts():
                    ended = process.poll() is not None
                    if found := re.search(pattern, said()):
                        return found[1]
                    if ended:
                        break
                raise AssertionError(f"baton {words[0]} did not say {pattern}:\n{said()}")

            try:
                yield wait_for
                process.terminate()
                assert process.wait(PATIENCE_S) == 0, said()
            finally:
                process.kill()
                process.wait()


def attempts():
    deadline = time.monotonic() + PATIENCE_S
    while time.monotonic() < deadline:
        yield
        time.sleep(0.05)
