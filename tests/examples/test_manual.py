"""The manual's C is that of programs which run, and the examples work on real characters."""

import json
import os
import re
import subprocess
import sys
import unittest

from cli.harness import PROGRAM, SOURCE, Baked, Command

SHARED = SOURCE / os.environ.get("SINEW_SHARED", "../shared")
MANNEQUIN = SOURCE / "examples/mannequin.glb"
QUATERNIUS = SHARED / "assets/characters/quaternius_ual/AnimationLibrary_Godot_Standard.gltf"


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (SOURCE / page).read_text(), re.DOTALL)


class Manual(Command):
    def test_the_tutorial_quotes_its_program(self):
        program = " ".join((SOURCE / "examples/tutorial.c").read_text().split())
        quoted = blocks("docs/tutorial.md", "c")
        self.assertEqual(len(quoted), 6)
        for block in quoted:
            self.assertIn(" ".join(block.split()), program)

    def test_the_readme_needs_only_a_skeleton(self):
        (snippet,) = blocks("README.md", "c")
        text = f"#include <sinew/sinew.h>\n#include <stdlib.h>\nvoid f(SinewSkeleton *skeleton) {{\n{snippet}}}\n"
        command = ["cc", "-fsyntax-only", "-Wall", "-Werror", f"-I{SOURCE}/include", "-xc", "-"]
        result = subprocess.run(command, input=text, capture_output=True, text=True, check=False)
        self.assertEqual(result.returncode, 0, result.stderr)

    def test_the_map_names_calls_that_exist(self):
        declared = "".join(path.read_text() for path in (SOURCE / "include/sinew").glob("*.h"))
        table = (SOURCE / "docs/api.md").read_text().split("| Header |")[1]
        names = re.findall(r"`((?:sinew)?_\w+)`", table)
        self.assertGreater(len(names), 100)
        for name in names:
            if name.startswith("sinew"):
                stem = re.match(r"sinew_(mesh_group|[a-z]+)", name)[0]
            self.assertIn(f"{name if name.startswith('sinew') else stem + name}(", declared)

    def test_the_rigs_of_the_humanoid_page_fit_the_mannequin(self):
        for block in blocks("docs/humanoids.md", "json"):
            self.write("rig.json", json.loads(block))
            self.assertIn("full_body", self.sinew("verify", MANNEQUIN, "--rig", "rig.json").stdout)

    def test_the_animators_tutorial_runs_without_a_warning(self):
        self.write("creature.glb", MANNEQUIN.read_bytes())
        (shot,) = blocks("docs/animating.md", "json")
        self.write("shot.json", shot.encode())
        for line in "".join(blocks("docs/animating.md", "sh")).splitlines():
            self.assertEqual(self.sinew(*line.split()[1:]).stderr, "", line)
        names = [clip["name"] for clip in Baked(self.folder / "game.glb").json["animations"]]
        self.assertEqual((names[-9], names[-1]), ("entrance", "sinew_turn_right"))

    def test_a_shot_has_hits(self):
        shot = {"version": 1, "model": str(MANNEQUIN), "library": str(SOURCE / "libraries/humanoid.json")}
        shot |= {"duration": 2, "events": [{"time": 0, "enable": "Hit Reaction"}]}
        self.write("shot.json", shot | {"hits": [{"time": 0.5, "joint": "head", "impulse": [3, 0, 0]}]})
        self.sinew("bake", "shot.json", "-o", "out.glb")
        before, during, after = (Baked(self.folder / "out.glb").position("head", f)[0] for f in (29, 38, 120))
        self.assert_near([before, after], [0, 0], 1e-3)
        self.assertGreater(during, 0.07)
        self.write("shot.json", shot | {"hits": [{"time": 0.5, "joint": "haed", "impulse": [3, 0, 0]}]})
        self.refused(["bake", "shot.json", "-o", "bad.glb"], "shot.json, line", 'did you mean "head"')


class Player(Command):
    def play(self, hips, foot, *model):
        result = subprocess.run(
            [PROGRAM.parent / "examples/player", self.folder / "out.glb", *model], capture_output=True, check=False
        )
        self.assertEqual(result.returncode, 0, result.stderr)
        baked = Baked(self.folder / "out.glb")
        path = [baked.position(hips, frame) for frame in range(len(baked.times))]
        rises = [b[1] - a[1] for a, b in zip(path, path[1:], strict=False)]
        self.assertLess(max(map(abs, rises[:240])), 0.08, "a stair of 0.16 m must not show as a jolt")
        self.assertGreater(max(y for _, y, _ in path) - path[0][1], 1.4, "five stairs and a jump")
        # At the end it stands, and rides the platform.
        (x0, y0, z0), (x1, y1, z1) = (baked.position(foot, frame) for frame in (490, 539))
        self.assert_near([x1 - x0, y1 - y0, z1 - z0], [-0.6105, 0, 0], 0.02)

    def test_the_mannequin(self):
        self.play("hips", "left_foot")

    @unittest.skipUnless(SHARED.is_dir(), "needs the shared models")
    def test_an_artists_clips(self):
        self.play("DEF-hips", "DEF-foot.L", QUATERNIUS, "Idle_Loop", "Walk_Loop", "Jog_Fwd_Loop", "Jump_Loop")


if __name__ == "__main__":
    result = unittest.main(exit=False).result
    sys.exit(1 if not result.wasSuccessful() else 77 if result.skipped else 0)
