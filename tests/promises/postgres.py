"""A scratch PostgreSQL server on loopback, as tests/postgres/cluster.c starts one for C."""

import contextlib
import glob
import os
import pwd
import re
import shutil
import signal
import socket
import subprocess
import tempfile
from collections.abc import Iterator

from running import PATIENCE_S, attempts, settings


def command(program: str, *words: str) -> list[str]:
    """Debian keeps the server's programs off the path."""
    folders = sorted(glob.glob("/usr/lib/postgresql/*/bin"), reverse=True)
    found = shutil.which(program, path=os.pathsep.join([*folders, os.environ["PATH"]]))
    assert found, f"there is no {program}; install PostgreSQL, as ./dev test does"
    return [found, *words]


def run(program: str, *words: str, **options) -> str:
    done = subprocess.run(command(program, *words), capture_output=True, encoding="utf-8",
                          timeout=PATIENCE_S, env=settings(), **options)
    assert done.returncode == 0, f"{program}:\n{done.stdout}{done.stderr}"
    return done.stdout


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextlib.contextmanager
def database() -> Iterator[str]:
    """Gives the address of an empty one."""
    with tempfile.TemporaryDirectory(dir="/tmp") as folder:
        place = {"cwd": folder}
        if os.geteuid() == 0:  # Which PostgreSQL refuses.
            user = pwd.getpwnam("nobody")
            os.chown(folder, user.pw_uid, user.pw_gid)
            place |= {"user": user.pw_uid, "group": user.pw_gid, "extra_groups": []}
        run("initdb", *"-D data -U baton -A trust -E UTF8 --no-locale -N".split(), **place)
        port = free_port()
        address = f"postgresql://baton@127.0.0.1:{port}/postgres"
        server = subprocess.Popen(
            command("postgres", "-D", "data", "-p", str(port), "-h", "127.0.0.1", "-k", "", "-F",
                    "-c", "shared_buffers=16MB", "-c", "log_min_messages=fatal"),
            env=settings(), **place)
        try:
            for _ in attempts():
                assert server.poll() is None, "PostgreSQL did not start"
                ready = subprocess.run(command("pg_isready", "-q", "-d", address), env=settings())
                if ready.returncode == 0:
                    break
            yield address
        finally:
            server.send_signal(signal.SIGQUIT)
            server.wait(PATIENCE_S)


def dump(address: str) -> str:
    """Plain SQL. Comments and psql's own commands describe the machine and version that made it."""
    text = run("pg_dump", "--no-owner", "--no-privileges", "--inserts", "-d", address)
    return re.sub(r"(?m)^(--.*|\\.*)?\n", "", text)


def restore(address: str, sql: str) -> None:
    run("psql", "--no-psqlrc", "-v", "ON_ERROR_STOP=1", "-d", address, input=sql)
