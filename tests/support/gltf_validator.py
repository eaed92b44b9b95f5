"""Khronos' glTF validator, from tests/node_modules."""

import collections
import json
import pathlib
import shutil
import subprocess

SUPPORT = pathlib.Path(__file__).resolve().parent
AVAILABLE = bool(shutil.which("node")) and (SUPPORT.parent / "node_modules/gltf-validator").is_dir()
MISSING = "needs Node.js and `npm install` in tests/"


def errors(*paths):
    """For each file, its errors as a list of {"code", "pointer", "message"}. One process does them all."""
    command = ["node", str(SUPPORT / "gltf_validator.mjs"), *map(str, paths)]
    return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)


def new_errors(pairs):
    """The errors of each (input, output) pair's output that its input lacks. An input may be None."""
    files = list(dict.fromkeys(path for pair in pairs for path in pair if path))
    found, new = dict(zip(files, errors(*files), strict=True)), []
    for before, after in pairs:
        had = collections.Counter((e["code"], e.get("pointer")) for e in found.get(before, []))
        for error in found[after]:
            key = error["code"], error.get("pointer")
            had[key] -= 1
            if had[key] < 0:
                new.append(f"{after}: {key[0]} at {key[1]}: {error['message']}")
    return new
