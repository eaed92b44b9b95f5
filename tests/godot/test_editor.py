"""A scene is edited and saved in the editor, reopened, exported, and run from its pack. The demo is played."""

import re
import shutil
import unittest

import projects

SETTINGS = """[editor_plugins]
enabled=PackedStringArray("res://editing/plugin.cfg")
"""
PRESET = """[preset.0]
name="Linux"
platform="Linux"
runnable=true
export_filter="all_resources"
include_filter=""
exclude_filter=""
[preset.0.options]
binary_format/architecture="x86_64"
"""


class Editor(unittest.TestCase):
    def passes(self, count, project, *words):
        output = projects.godot(project, *words)
        self.assertNotRegex(output, "FAILED|ERROR|WARNING")
        self.assertEqual(len(re.findall(r"^passed", output, re.MULTILINE)), count, output)

    def test_a_scene_is_saved_reopened_and_run_from_a_pack(self):
        project = projects.empty("edited", SETTINGS)
        shutil.copytree(projects.HERE / "editing", project / "editing")
        shutil.copytree(projects.BUILD / "godot-demo/models", project / "models")
        shutil.move(project / "editing/level.tscn", project)
        (project / "export_presets.cfg").write_text(PRESET)
        self.passes(0, project, "--import")
        self.passes(8, project, "--editor", "--", "edit")
        self.passes(3, project, "--editor", "--", "reopen")

        game = projects.ROOM / "game"
        # A whole export copies the library too, but needs Godot's templates.
        shutil.copytree(project / "addons/sinew/bin", game / "addons/sinew/bin")
        self.passes(0, project, "--export-pack", "Linux", game / "game.pck")
        shutil.rmtree(project)
        self.passes(1, game, "--main-pack", "game.pck", "--script", "res://editing/scene.gd")

    def test_the_demo_is_played(self):
        demo = shutil.copytree(projects.BUILD / "godot-demo", projects.ROOM / "demo")
        # The demo makes a missing type an error. Let that hold for the add-on's scripts, and not for the test's.
        rules = 'gdscript/warnings/directory_rules={"res://tests": 0}'
        settings = demo / "project.godot"
        settings.write_text(settings.read_text().replace("[debug]", f"[debug]\n{rules}"))
        (demo / "tests").mkdir()
        for script in ("case.gd", "play.gd"):
            shutil.copy(projects.HERE / "cases" / script, demo / "tests")
        self.passes(0, demo, "--import")
        self.passes(1, demo, "--script", "res://tests/play.gd")
