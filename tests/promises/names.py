"""The names that users write, which may only grow. Each list in pins/ has one a line.

usage: names.py check|renew BATON
"""

import json
import re
import sys
import tempfile
import urllib.request
from pathlib import Path

from running import PATIENCE_S, Baton, attempts

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
ON_LOOPBACK = ("--bind", "127.0.0.1", "--port", "0", "--inspect", "0")


def constants(_baton, _folder):
    """Debug information has no enum that is anonymous, or that no function takes."""
    api = json.loads((ROOT / "bindings/api.json").read_text())
    values = api["constants"] + [value for enum in api["enums"] for value in enum["values"]]
    return {f"{value['name']} = {value['value']}" for value in values
            if value["name"] != "BATON_VERSION"}


def annotated():
    """The fields of each table that `net` takes or gives, and the words of each choice."""
    names, owner = set(), None
    for line in (ROOT / "src/lua/net.d.lua").read_text().splitlines():
        if found := re.match(r"---@(?:class|alias) (net\.\w+)", line):
            owner = found[1]
        if found := re.match(r"---@field (\w+)", line):
            names.add(f"{owner}.{found[1]}")
        elif re.match(r"---(@alias| *\|)", line):
            names |= {f"{owner} {word}" for word in re.findall(r'"(\w+)"', line)}
    return names


def lua(baton, folder):
    """What `net` holds, and the events that net.on takes, in a script that is running."""
    names = annotated()
    events = [name.split()[1] for name in names if name.startswith("net.Event ")]
    script = [f'net.on("{event}", function() end)' for event in events]
    script += ['for name in pairs(net) do print("net." .. name) end', "net.quit(0)"]
    (folder / "main.lua").write_text("\n".join(script))
    return names | set(baton.run("run", ".").split())


def command(baton, _folder):
    """Subcommands, their verbs, their flags and their variables, as --help gives them."""
    listed = baton.run("--help").split("commands:\n")[1].split("\n\n")[0]
    names = set()
    for name in re.findall(r"^  (\S+)", listed, re.M):
        page = baton.run(name, "--help")
        verbs = "|".join(re.findall(rf"baton {name} ([a-z|]+)", page.split("\n\n")[0]))
        words = re.findall(r"[a-z]+", verbs) + re.findall(r"\bBATON_[A-Z_]+", page)
        for flag, value in re.findall(r"^  (--[\w-]+)( \S)?", page, re.M):
            words.append(flag + (" VALUE" if value else ""))
        names |= {name} | {f"{name} {word}" for word in words}
    return names


def scrape(wait_for, last_to_appear):
    address = wait_for(r"http://(127\.0\.0\.1:\d+)/")
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def get(route):
        with opener.open(f"http://{address}{route}", timeout=PATIENCE_S) as answer:
            return answer.read().decode()

    for _ in attempts():
        text = get("/metrics")
        if all(f"\n{name}" in text for name in last_to_appear):
            break
    get("/health")
    names = {" ".join(pair) for pair in re.findall(r"^# TYPE (\w+) (\w+)", text, re.M)}
    return names | {f"{name}{{{label}}}" for name, label in re.findall(r"^(\w+){(\w+)", text, re.M)}


def metrics(baton, folder):
    """The names, types and labels that a host in a match serves, and a relay with a game key."""
    (folder / "games.txt").write_text("promises test-only-game-key\n")
    with baton.started("relay", "--game-keys", "games.txt", *ON_LOOPBACK) as wait_for:
        names = scrape(wait_for, ["baton_relay_game_lobbies"])
    game = str(HERE / "frozen/game")
    with baton.started("run", game, "--host", "--ghosts", "1", *ON_LOOPBACK) as wait_for:
        return names | scrape(wait_for, ["baton_match_", "baton_link_"])


def main(verb, program):
    status = 0
    for gather in (constants, lua, command, metrics):
        with tempfile.TemporaryDirectory() as folder:
            names = gather(Baton(program, folder), Path(folder))
        pins = HERE / "pins" / f"{gather.__name__}.txt"
        if verb == "renew":
            pins.write_text("".join(f"{name}\n" for name in sorted(names)))
        for name in sorted(set(pins.read_text().splitlines()) - names):
            print(f'{pins.name} promises "{name}", which is gone; see docs/compatibility.md.')
            status = 1
    return status


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
