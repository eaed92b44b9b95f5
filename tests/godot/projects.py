"""Godot projects in a temporary folder, and running Godot in them."""

import atexit
import functools
import os
import re
import shutil
import subprocess
import tempfile
import unittest
import zipfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
SOURCE = HERE.parents[1]
BUILD = Path(os.environ["SINEW_BUILD"])
SHARED = Path(os.environ.get("SINEW_SHARED", SOURCE.parent / "shared"))
ROOM = Path(tempfile.mkdtemp(prefix="sinew-godot-"))
atexit.register(shutil.rmtree, ROOM)

needs_shared = unittest.skipUnless(SHARED.is_dir(), "the shared test material is missing")


def godot(project, *words):
    """Runs Godot headless at 60 frames a second of game time, and returns all that it printed."""
    home = {name: str(ROOM / "home") for name in ("HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME")}
    command = [BUILD / "godot", "--headless", "--no-header", "--fixed-fps", "60", *map(str, words)]
    result = subprocess.run(
        command, cwd=project, env=os.environ | home, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, timeout=180
    )
    output = result.stdout.decode(errors="replace")
    if result.returncode or re.search(r"leaked|still in use|SCRIPT ERROR", output):
        raise AssertionError(f"Godot ended with status {result.returncode}:\n{output[-6000:]}")
    return output


def empty(name, settings=""):
    """A project that has only the add-on."""
    project = ROOM / name
    with zipfile.ZipFile(BUILD / "sinew-godot.zip") as archive:
        archive.extractall(project)
    (project / "project.godot").write_text(f"config_version=5\n{settings}")
    return project


@functools.cache
def imported():
    """The add-on, the cases and the models that they use, imported by the editor as a user's would be."""
    project = empty("cases")
    shutil.copytree(HERE / "cases", project, dirs_exist_ok=True)
    shutil.copytree(BUILD / "godot-demo/models", project / "models")
    if SHARED.is_dir():
        for model in ("creatures/m2m_horse", "creatures/m2m_spider", "characters/m2m_human_male"):
            shutil.copy(SHARED / f"assets/{model}.glb", project / "models")
    output = godot(project, "--import")
    if "ERROR" in output:
        raise AssertionError(output)
    return project
