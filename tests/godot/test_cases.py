"""Runs each script of `cases` in a game. A case fails on any warning or error that it does not expect."""

import re
import shutil
import unittest

import projects


class Cases(unittest.TestCase):
    def run_cases(self, name, project=None):
        output = projects.godot(project or projects.imported(), "--script", f"res://{name}.gd")
        expected = re.findall(r"^func (test_\w+)", (projects.HERE / f"cases/{name}.gd").read_text(), re.MULTILINE)
        self.assertEqual(re.findall(r"^passed (\w+)", output, re.MULTILINE), expected, output)

    def test_steering(self):
        self.run_cases("steering")

    def test_ground(self):
        self.run_cases("ground")

    def run_with_physics(self, name, setting):
        project = shutil.copytree(projects.imported(), projects.ROOM / f"physics-{name}")
        (project / "override.cfg").write_text(f"[physics]\n3d/{setting}\n")
        self.run_cases(name, project)

    def test_ground_of_jolt(self):
        self.run_with_physics("ground", 'physics_engine="Jolt Physics"')

    def test_physics_on_a_thread(self):
        self.run_with_physics("physics_thread", "run_on_separate_thread=true")

    def test_animation(self):
        self.run_cases("animation")

    def test_rigs(self):
        self.run_cases("rigs")

    def test_crowds(self):
        self.run_cases("crowds")

    def test_faults(self):
        self.run_cases("faults")
