"""What Sinew has promised, as lines of text. Run this file to add today's facts to the frozen lists.

A promise is kept while every frozen line is still among the facts, so additions pass and all else fails.
"""

import hashlib
import json
import os
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

HERE = Path(__file__).resolve().parent
SOURCE = HERE.parents[1]
BUILD = Path(os.environ.get("SINEW_BUILD", SOURCE / "build")).resolve()


def sinew(*words: str) -> str:
    return subprocess.run([BUILD / "sinew", *words], capture_output=True, text=True, check=True).stdout


def tidy(code: str) -> str:
    return re.sub(r"\* ", "*", " ".join(code.split()))


def unnamed(parameters: str) -> str:
    """Parameters may be renamed."""
    return ", ".join(re.sub(r"(?<=[ *])\w+(?=(\[\d*\])?$)", "", p.strip()).strip() for p in parameters.split(","))


def signature(declaration: str) -> str:
    return re.sub(r"\(([^()]*)\)$", lambda found: f"({unnamed(found[1])})", tidy(declaration))


def members(body: str) -> Iterator[str]:
    for declaration in filter(None, map(tidy, body.split(";"))):
        if "(" in declaration:
            yield signature(declaration)
            continue
        first, *others = declaration.split(", ")
        yield first
        yield from (re.sub(r"\**\w+(\[\w+\])*$", other, first) for other in others)


def header_facts(text: str) -> Iterator[str]:
    """The order and the types of a struct's members fix its layout on every platform."""
    text = re.sub(r"/\*.*?\*/", "", text, flags=re.DOTALL)
    for name, value in re.findall(r"^#define (SINEW_\w+)(.*)", text, flags=re.MULTILINE):
        if name.startswith("SINEW_MAX_"):
            yield f"limit {name} >= {tidy(value)}"
        elif value.strip() and name not in ("SINEW_VERSION", "SINEW_EXPORT", "SINEW_API"):
            yield f"macro {name}{'' if value[0] == '(' else ' '}{tidy(value)}"
    text = re.sub(r"^#.*", "", text, flags=re.MULTILINE)
    for name, body in re.findall(r"typedef struct (\w+) \{(.*?)\}", text, flags=re.DOTALL):
        listed = list(members(body))
        yield from (f"struct {name} member {index:02}: {member}" for index, member in enumerate(listed))
        if listed[0] != "size_t size":
            yield f"struct {name} never grows from {len(listed)} members"
    for name, body in re.findall(r"typedef enum (\w+) \{(.*?)\}", text, flags=re.DOTALL):
        value = -1
        for item, given in re.findall(r"(\w+)(?:\s*=\s*(\w+))?", body):
            value = int(given, 0) if given else value + 1
            yield f"enum {name} {item} = {value}"
    yield from (f"typedef {signature(found)}" for found in re.findall(r"typedef ([^;{]*);", text))
    yield from (f"function {signature(found)}" for found in re.findall(r"SINEW_API ([^;]*);", text))


def exported(library: str) -> set[str]:
    """Read from the static library, which every build has. Hidden symbols do not reach the shared one."""
    table = subprocess.run(["readelf", "-sW", BUILD / f"lib{library}.a"], capture_output=True, text=True, check=True)
    return set(re.findall(r"FUNC +GLOBAL +DEFAULT +\d+ (sinew_\w+)$", table.stdout, flags=re.MULTILINE))


def api_facts() -> Iterator[str]:
    for header in sorted((SOURCE / "include/sinew").glob("*.h")):
        yield f"header {header.name}"
        yield from header_facts(header.read_text())
    for library in ("sinew", "sinew-io"):
        yield from (f"symbol {name} in lib{library}" for name in exported(library))


def settings(tables: list[dict], prefix: str = "") -> Iterator[tuple[str, dict]]:
    for table in tables:
        for setting in table["settings"]:
            key = f"{prefix or table['name']}.{setting['name']}"
            yield key, setting
            yield from settings([setting["table"]] if "table" in setting else [], key)


def setting_facts(key: str, setting: dict) -> Iterator[str]:
    """Words are frozen with their places, since sinew_character_set takes them by index."""
    traits = [trait for trait in ("live", "per_part") if setting[trait]] + ([] if setting["required"] else ["optional"])
    yield f"setting {key}: {'list of ' * setting['list']}{setting['type']} {setting['unit']}".strip()
    yield from (f"setting {key} is {trait}" for trait in traits)
    yield from (f"setting {key} word {index}: {word}" for index, word in enumerate(setting["words"]))
    if "min" in setting:
        yield f"setting {key} min <= {setting['min']:g}"
    if "max" in setting:
        yield f"setting {key} max >= {setting['max']:g}"


def file_facts() -> Iterator[str]:
    for key, setting in settings(json.loads(sinew("settings", "--json"))):
        yield from setting_facts(key, setting)
    for kind in ("rig", "shot"):
        yield from (f"{kind} key {key}" for key in json.loads(sinew("settings", "--schema", kind))["properties"])
    for command in re.findall(r"^  ([a-z-]+)  ", sinew("--help"), flags=re.MULTILINE):
        yield f"command {command}"
        options = re.findall(r"^  (?:-\w, )?(--?[a-z-]+)", sinew(command, "--help"), flags=re.MULTILINE)
        yield from (f"command {command} {option}" for option in options)
    for path in sorted((HERE / "v1").iterdir()):
        text = path.read_bytes().replace(b"\r\n", b"\n")
        yield f"file v1/{path.name} {hashlib.sha256(text).hexdigest()[:16]}"


def broken(frozen: list[str], facts: list[str]) -> list[str]:
    """A bound is kept by any that is wider."""
    pattern = re.compile(r"(.* ([<>])=) (\S+)")
    present = set(facts)
    bounds = {found[1]: float(found[3]) for fact in facts if (found := pattern.fullmatch(fact))}

    def kept(line: str) -> bool:
        found = pattern.fullmatch(line)
        if not found or found[1] not in bounds:
            return line in present
        return (bounds[found[1]] - float(found[3])) * (1 if found[2] == ">" else -1) >= 0

    return [line for line in frozen if not kept(line)]


def frozen_lines(name: str) -> list[str]:
    return (HERE / name).read_text().splitlines()


def extend() -> None:
    for name, facts in (("api.txt", list(api_facts())), ("files.txt", list(file_facts()))):
        frozen = frozen_lines(name)
        if lost := broken(frozen, facts):
            sys.exit(f"{name} has promises that are not kept, so it is left alone:\n" + "\n".join(lost))
        (HERE / name).write_text("".join(f"{line}\n" for line in sorted(set(facts))))
        print(f"{name}: {len(set(facts) - set(frozen))} lines added")


if __name__ == "__main__":
    extend()
