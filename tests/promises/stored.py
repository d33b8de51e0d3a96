"""Opens what each release stored, from a scratch copy. stored/VERSION/game asserts the values.

usage: stored.py check BATON
       stored.py renew BATON    makes the files of that Baton's own version again
"""

import contextlib
import hashlib
import http.server
import json
import re
import shutil
import sys
import tempfile
import threading
from pathlib import Path

import postgres
from running import Baton

STORED = Path(__file__).resolve().parent / "stored"
ON_LOOPBACK = ("--bind", "127.0.0.1", "--port", "0")
# Each fixture, and where Baton keeps it.
KEY, WORLD, PROFILE, BANS = "test-only.key", "home.db", "player.profile", "bans.txt"
PLACES = {KEY: "player.key", WORLD: "worlds/home.db", PROFILE: "profiles/player.profile",
          BANS: "bans.txt"}
LOOSE = ("home.json", "home.sql", "cloud.profile", "raft.blueprint", "bout.replay", "ann.jsonl",
         "facts.json")


class Cloud(http.server.BaseHTTPRequestHandler):
    """The least of a server that honours If-Match and If-None-Match."""

    def answer(self):
        files, name = self.server.files, self.path.lstrip("/")
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        tag = f'"{hashlib.sha256(files[name]).hexdigest()}"' if name in files else None
        status, reply = 200, b""
        if self.headers.get("If-Match", tag) != tag or (tag and "If-None-Match" in self.headers):
            status = 412
        elif self.command == "PUT":
            files[name] = body
        elif not tag:
            status = 404
        elif self.command == "DELETE":
            del files[name]
        else:
            reply = files[name]
        self.send_response(status)
        if reply:
            self.send_header("ETag", tag)
        self.send_header("Content-Length", str(len(reply)))
        self.end_headers()
        self.wfile.write(reply)

    do_GET = do_PUT = do_DELETE = answer

    def log_message(self, *_):
        pass


@contextlib.contextmanager
def cloud(files):
    with http.server.HTTPServer(("127.0.0.1", 0), Cloud) as server:
        server.files = files
        threading.Thread(target=server.serve_forever, args=(0.05,)).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()


def make_dump(baton: Baton, folder: Path) -> None:
    with postgres.database() as address:
        baton.run("world", "restore", "home", WORLD, "--database", address)
        (folder / "home.sql").write_text(postgres.dump(address), encoding="utf-8")


def make(baton, folder):
    files = {}
    with cloud(files) as url, baton.started(
            "run", "game", "--host", *ON_LOOPBACK, "--data", "data", "--name", "Ann", "--world",
            "home", "--cloud", url, "--record", "bout.replay", "--log", "ann.jsonl",
            "--", "make") as ann:
        address = ann(r"(127\.0\.0\.1:\d+)\D")
        with baton.started("run", "game", "--join", address, "--data", "bob", "--name", "Bob",
                           "--", "guest"):
            facts = {"ids": ann(r"(ids\t.*)\n"), "scores": ann(r"(scores .*)\n")}
    (folder / "cloud.profile").write_bytes(files[PROFILE])
    log = folder / "ann.jsonl"  # It would describe the machine that made it.
    log.write_bytes(re.sub(rb'"system":"[^"]*"', b'"system":"Linux"', log.read_bytes()))
    baton.run("world", "export", "home", "home.json", "--data", "data")
    with baton.started("serve", "game", *ON_LOOPBACK, "--data", "data") as server:
        server(r"(127\.0\.0\.1:\d+)\D")
        baton.run("admin", "ban", "user:7", "spawn camping", "--id", "--data", "data")
        baton.run("admin", "ban", "user:8", "#1 tricheur, déjà", "--id", "--data", "data")
    (folder / "facts.json").write_text(json.dumps(facts, indent=2) + "\n")
    for name, place in PLACES.items():
        shutil.copy(folder / "data" / place, folder / name)
    make_dump(baton, folder)


def assert_within(old, new, path):
    """A later version may say more, but nothing else."""
    if isinstance(old, dict):
        for key, value in old.items():
            assert key in new, f"{path}.{key} is gone"
            assert_within(value, new[key], f"{path}.{key}")
    elif isinstance(old, list):
        assert len(old) == len(new), f"{path} has {len(new)} items, not {len(old)}"
        for index, value in enumerate(old):
            assert_within(value, new[index], f"{path}[{index}]")
    else:
        assert old == new, f"{path} is {new!r}, not {old!r}"


class Release:
    def __init__(self, baton, folder):
        self.baton, self.folder = baton, folder
        self.facts = json.loads(self.text("facts.json"))

    def text(self, name):
        return (self.folder / name).read_text(encoding="utf-8")

    def install(self, *names):
        for name in names:
            place = self.folder / "data" / PLACES[name]
            place.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(self.folder / name, place)
            place.chmod(0o600)

    def run(self, *words):
        return self.baton.run(*words, "--data", "data")

    def play(self, job, *options, verb="run"):
        said = self.baton.run(verb, "game", "--data", "data", *options, "--", job).splitlines()
        assert f"{job} is whole" in said, said
        return said

    def play_world(self, *options):
        said = self.play("world", "--world", "home", "--name", "Ann", *options)
        assert self.facts["ids"] in said, said

    def compare_export(self, *options):
        old = json.loads(self.text("home.json"))
        new = json.loads(self.baton.run("world", "export", "home", *options))
        del old["batonWorld"]
        assert_within(old, new, "the export")

    def check_key(self):
        self.install(KEY)
        assert self.run("token", "key").strip() == self.facts["ids"].split()[1]

    def check_world(self):
        self.install(KEY, WORLD)
        self.compare_export("--data", "data")
        self.play_world()

    def check_world_in_postgres(self):
        self.install(KEY)
        with postgres.database() as address:
            postgres.restore(address, self.text("home.sql"))
            self.compare_export("--database", address)
            self.play_world("--database", address)

    def check_export(self):
        self.install(KEY)
        self.run("world", "import", "home", "home.json")
        self.play_world()

    def check_profile(self):
        self.install(PROFILE)
        self.play("profile")

    def check_cloud_copy(self):
        with cloud({PROFILE: (self.folder / "cloud.profile").read_bytes()}) as url:
            self.play("profile", "--cloud", url)

    def check_profile_beside_its_copy(self):
        """The two know what they share, so no sum is added twice."""
        self.install(PROFILE)
        self.check_cloud_copy()

    def check_bans(self):
        self.install(BANS)
        self.play("bans", *ON_LOOPBACK, verb="serve")

    def check_blueprint(self):
        self.play("blueprint")

    def check_log(self):
        old = [json.loads(line) for line in self.text("ann.jsonl").splitlines()]
        new = [json.loads(line) for line in
               self.baton.run("logs", "ann.jsonl", "--json").splitlines()]
        bought = next(line for line in new if line.get("event") == "bought")
        assert_within({"level": "warning", "tag": "shop", "role": "host", "party": 2,
                       "fields": {"item": "épée", "price": 3, "rare": True}}, bought, "bought")
        # Its `clock` lines only put it in step with other logs, and are not shown.
        assert_within([line for line in old if line.get("event") != "clock"], new, "the log")

    def check_replay(self):
        self.baton.run("replay", "bout.replay", "--game", "game", "--verify")
        said = self.baton.run("replay", "bout.replay", "--game", "game", "--seek", "3600")
        assert self.facts["scores"] in said.splitlines(), said


def main(verb, program):
    if verb == "renew":
        with tempfile.TemporaryDirectory() as name:
            baton, folder = Baton(program, name), Path(name)
            release = STORED / baton.run("--version").split()[1]
            shutil.copytree(release / "game", folder / "game")
            make(baton, folder)
            for fixture in (*PLACES, *LOOSE):
                shutil.copyfile(folder / fixture, release / fixture)
    for release in sorted(path for path in STORED.iterdir() if path.is_dir()):
        for check in (name for name in vars(Release) if name.startswith("check_")):
            print(release.name, check, flush=True)
            with tempfile.TemporaryDirectory() as name:
                shutil.copytree(release, name, dirs_exist_ok=True)
                getattr(Release(Baton(program, name), Path(name)), check)()


if __name__ == "__main__":
    main(*sys.argv[1:])
