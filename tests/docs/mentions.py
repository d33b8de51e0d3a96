"""Checks that the files, headings and names that a page mentions exist. Each yields the faults."""

import json
import re
from functools import cache
from pathlib import Path
from urllib.parse import unquote

from pages import Page

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
C_NAME = r"(?<![\w-])(?:baton|BATON)_\w+"
LUA_NAME = r"(?<![\w./-])net\.(?!d\.lua|core\.)\w+"  # Not the file, nor Linux's settings.

# Where the names that no header declares are found, and how.
OTHER_NAMES = [
    # The test lua/annotations holds this file to the module.
    (["src/lua/net.d.lua"], r"^(?:function |---@class |---@alias )?(net\.\w+)"),
    # Metrics, columns and tables, which are inside strings.
    (["src/**/*.c"], r'"[^"\n]*?\b(baton_\w+)'),
    # Targets and functions of the build.
    (["CMakeLists.txt", "cmake/*", "src/*/CMakeLists.txt"], r"\b(baton_\w+)"),
    # Options and environment variables.
    (["CMakeLists.txt", "dev", "cmake/*", "tools/*", "src/**/*", "bench/**/*", "tests/**/*",
      "bindings/love/**/*"], r"BATON_\w+"),
]
# Patterns, and names that the build puts together.
PLACEHOLDERS = {"BATON_NAME_LIBRARY", "BATON_NAME_INCLUDE_DIR", "BATON_SODIUM_LIBRARY",
                "BATON_HAS_PART"}


def found_in(globs: list[str], pattern: str) -> set[str]:
    paths = [path for glob in globs for path in ROOT.glob(glob)
             if path.is_file() and path.parent != HERE]
    text = "\n".join(path.read_text(encoding="utf-8", errors="replace") for path in paths)
    return set(re.findall(pattern, text, re.MULTILINE))


@cache
def known_names() -> set[str]:
    api = json.loads((ROOT / "bindings/api.json").read_text(encoding="utf-8"))
    names = {item["name"] for items in api.values() for item in items}
    names |= {value["name"] for enum in api["enums"] for value in enum["values"]}
    return names.union(PLACEHOLDERS, *(found_in(*source) for source in OTHER_NAMES))


def check_names(page: Page):
    known = known_names()
    if page.path.name == "love.md":
        known = known | found_in(["bindings/love/baton/*.lua"], r"function (net\.\w+)")
    for number, line in page.lines():
        for name in re.findall(f"{C_NAME}|{LUA_NAME}", line):
            is_prefix = name.endswith("_") and any(each.startswith(name) for each in known)
            if name not in known and not is_prefix:
                yield number, f"there is no {name}"


@cache
def anchors_of(path: Path) -> set[str]:
    return Page(path).anchors()


def check_links(page: Page):
    for number, line in page.prose:
        for link in re.findall(r"\]\(([^)\s]+)[^)]*\)", re.sub(r"`[^`]*`", "", line)):
            if re.match(r"\w+:", link):
                continue
            file, _, anchor = unquote(link).partition("#")
            target = (page.path.parent / file).resolve() if file else page.path
            if not target.exists():
                yield number, f"{link} leads to no file"
            elif anchor and target.suffix == ".md" and anchor not in anchors_of(target):
                yield number, f"{link} leads to no heading"
