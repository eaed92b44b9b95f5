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

    def test_ground_of_jolt(self):
        project = shutil.copytree(projects.imported(), projects.ROOM / "jolt")
        (project / "override.cfg").write_text('[physics]\n3d/physics_engine="Jolt Physics"\n')
        self.run_cases("ground", project)

    def test_animation(self):
        self.run_cases("animation")

    def test_rigs(self):
        self.run_cases("rigs")

    def test_crowds(self):
        self.run_cases("crowds")

    def test_faults(self):
        self.run_cases("faults")
