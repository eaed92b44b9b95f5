"""Shots, from file to file."""

import base64
import json
import os
import pty
import resource
import signal
import struct
import subprocess
import unittest
from html.parser import HTMLParser

from harness import PROGRAM, Baked, Command

QUARTER_TURN = [0, 0.5**0.5, 0, 0.5**0.5]
KEYS = base64.b64encode(struct.pack("<8f", 0, 1, 0, 1, 0, 0, 2, 0)).decode()
MODEL = {
    "asset": {"version": "2.0"},
    "scenes": [{"nodes": [0, 2]}],
    "nodes": [
        {"name": "base", "children": [1]},
        {"name": "hand", "translation": [0, 1, 0]},
        {"name": "prop", "matrix": [2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 2, 0, 1, 0, 0, 1]},
    ],
    "buffers": [{"byteLength": 32, "uri": "data:application/octet-stream;base64," + KEYS}],
    "bufferViews": [{"buffer": 0, "byteLength": 32}],
    "accessors": [
        {"bufferView": 0, "componentType": 5126, "count": 2, "type": "SCALAR", "min": [0], "max": [1]},
        {"bufferView": 0, "byteOffset": 8, "componentType": 5126, "count": 2, "type": "VEC3"},
    ],
    "animations": [
        {
            "name": "Rise",
            "samplers": [{"input": 0, "output": 1}],
            "channels": [{"sampler": 0, "target": {"node": 1, "path": "translation"}}],
        }
    ],
}
BAKE = ["bake", "shot.json", "-o", "out.glb"]


def rig(name="Push", **settings):
    push = {"type": "offset", "joint": "hand", "position": [1, 0, 0], **settings}
    return {"version": 1, "sets": [{"name": name, "processors": [push]}]}


def keys(*pairs):
    return [{"time": time, "value": value} for time, value in pairs]


class Shots(Command):
    def setUp(self):
        super().setUp()
        self.write("model.gltf", MODEL)

    def shot(self, **members):
        self.write("shot.json", {"version": 1, "model": "model.gltf", "fps": 4, **members})

    def bake(self, *words, **members):
        self.shot(**members)
        self.sinew(*BAKE, *words)
        return Baked(self.folder / "out.glb")

    def test_the_root_carries_every_top_level_node(self):
        end = {"time": 1, "position": [0, 0, 4], "rotation": QUARTER_TURN, "scale": 3}
        baked = self.bake(root=[{"time": 0, "position": [0, 0, 0], "rotation": [0, 0, 0, 1], "scale": 1}, end])
        self.assert_near(baked.position("hand", 4), (0, 3, 4))
        self.assert_near(baked.position("prop", 4), (0, 0, 1))
        self.assert_near(baked.position("prop", 2), (2**0.5, 0, 2 - 2**0.5))

    def test_each_field_runs_between_the_keys_that_give_it_and_holds_beyond(self):
        root = [{"time": 0.25, "position": [0, 0, 1]}, {"time": 0.5, "scale": 2}, {"time": 0.75, "position": [0, 0, 3]}]
        baked = self.bake(root=root, duration=1)
        for frame, z in enumerate([1, 1, 2, 3, 3]):
            self.assert_near(baked.position("hand", frame), (0, 2, z))

    def test_frames_run_from_zero_to_the_very_end(self):
        self.assertEqual(self.bake(clip="Rise", duration=0.625).times, [0, 0.25, 0.5, 0.625])
        self.assertEqual(len(self.bake(clip="Rise", duration=0.7, fps=30).times), 22)
        self.assertEqual(self.bake(clip="Rise", duration=0).times, [0])

    def test_the_clip_loops_and_gives_the_default_duration(self):
        self.assert_near(self.bake(clip="#0", duration=2).position("hand", 5), (0, 1.25, 0))
        self.assert_near(self.bake(clip="Rise").position("hand", 4), (0, 2, 0))

    def test_settings_and_parameters_are_keyed(self):
        baked = self.bake(
            rig=rig(parameter="grip"),
            parameters={"grip": keys((0, 0), (1, 1))},
            settings={"position": keys((0, [2, 0, 0]), (1, [4, 0, 0])), "Push.active": keys((0, True), (1, False))},
        )
        for frame, x in enumerate([0, 0.625, 1.5, 2.625, 0]):
            self.assert_near(baked.position("hand", frame), (x, 1, 0))

    def test_set_wins_over_the_rig_and_the_keys(self):
        baked = self.bake("--set", "Push.weight=0.25", rig=rig(), settings={"Push.weight": keys((0, 1))})
        self.assert_near(baked.position("hand", 0), (0.25, 1, 0))

    def test_baking_over_the_input_replaces_the_earlier_animation(self):
        self.bake(rig=rig(), duration=1)
        baked = self.bake(model="out.glb", clip="sinew", rig=rig())
        self.assertEqual([clip["name"] for clip in baked.json["animations"]], ["Rise", "sinew"])
        self.assert_near(baked.position("hand", 0), (2, 1, 0))

    def test_paths_are_relative_to_the_shot_however_it_was_saved(self):
        self.bake(rig=rig(), duration=1)
        self.write("mes plans/руки.json", rig())
        text = (
            '// a shot\r\n{"version": 1, "model": "..\\\\model.gltf", "rig": "руки.json",\r\n"fps": 4, "duration": 1,}'
        )
        for encoding in ("utf-8", "utf-8-sig", "utf-16"):
            self.write("mes plans/shot.json", text.encode(encoding))
            self.sinew("bake", "mes plans/shot.json", "-o", "again.glb")
            self.assertEqual((self.folder / "again.glb").read_bytes(), (self.folder / "out.glb").read_bytes())

    def test_a_wrong_shot_is_told_its_line_and_cure(self):
        for members, part in [
            ({"duraton": 1}, 'did you mean "duration"'),
            ({"version": 2}, "version 2"),
            ({"fps": 0}, "from 1 to 1000"),
            ({"fps": "30"}, "must be a number"),
            ({"duration": -1}, "0 or more"),
            ({"duration": 1e12}, "limit of 1000000 frames"),
            ({"model": "gone.glb"}, "gone.glb: no such file"),
            ({"rig": "gone.json"}, "gone.json: no such file"),
            ({"clip_from": "gone.bvh"}, "gone.bvh: no such file"),
            ({"clip": "Rose"}, '"Rise"'),
            ({"root": [{"position": [0, 0, 0]}]}, 'no "time"'),
            ({"root": [{"time": 1, "scale": 1}, {"time": 0, "scale": 1}]}, "order of time"),
            ({"root": [{"time": 0, "scale": 0}]}, "above 0"),
            ({"root": [{"time": 0, "rotation": [0, 0, 0, 0]}]}, "[0, 0, 0, 1]"),
            ({"root": [{"time": 0, "position": [0, 0]}]}, "3 numbers"),
            ({"targets": {"cup": []}}, 'no target "cup"'),
            ({"rig": rig(), "settings": {"Push.weight": keys((0, 7))}}, "from 0 to 1"),
            ({"rig": rig(), "settings": {"offset.joint": keys((0, "base"))}}, "cannot be keyed"),
            ({"rig": rig(joint="hnad")}, '"hand"'),
            ({"rig": rig(), "path": "auto"}, "no walker"),
            ({"path": "auto", "root": []}, "keep one"),
        ]:
            with self.subTest(members):
                self.shot(**members)
                self.refused(BAKE, "shot.json, line", part)

    def test_a_failed_write_changes_nothing(self):
        self.shot(clip="Rise", duration=1000)
        self.refused(BAKE, "out.glb", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096)))
        self.refused([*BAKE, "--report", "gone/report.html"], "make the folder")
        self.refused([*BAKE, "--report", "./model.gltf"], "would overwrite")
        self.refused(["bake", "shot.json", "-o", "shot.json"], "would overwrite")

    def test_an_interrupt_during_long_work_changes_nothing(self):
        many = {"version": 1, "sets": [{**rig(f"Set {i}")["sets"][0]} for i in range(1000)]}
        self.shot(rig=many, duration=1000, fps=1000)
        self.write("out.glb", b"earlier work")
        terminal, child_end = pty.openpty()
        with subprocess.Popen([PROGRAM, *BAKE], cwd=self.folder, stderr=child_end) as process:
            os.close(child_end)
            progress = os.read(terminal, 100)
            process.terminate()
        os.close(terminal)
        self.assertIn(b"Baking [", progress)
        self.assertEqual(process.returncode, -signal.SIGTERM)
        self.assertEqual(sorted(os.listdir(self.folder)), ["model.gltf", "out.glb", "shot.json"])
        self.assertEqual((self.folder / "out.glb").read_bytes(), b"earlier work")

    def test_names_stay_text_in_the_report(self):
        name = "<b title='x'>Tom & \"Jerry\"</b>"
        self.bake("--report", "report.html", rig=rig(name), duration=1)
        tags, texts, parser = [], [], HTMLParser()
        parser.handle_starttag = lambda tag, attributes: tags.append(tag)
        parser.handle_data = texts.append
        parser.feed((self.folder / "report.html").read_text())
        self.assertIn(name + ".offset", texts)
        self.assertEqual((tags.count("b"), tags.count("polyline")), (0, 2))

    def test_inspect_lists_joints_and_clips(self):
        facts = json.loads(self.sinew("inspect", "model.gltf", "--json").stdout)
        self.assertEqual([(j["name"], j["parent"]) for j in facts["joints"]], [("base", -1), ("hand", 0), ("prop", -1)])
        self.assertEqual(facts["clips"], [{"name": "Rise", "duration": 1}])
        self.assertIn("Rise (1.00 s)", self.sinew("inspect", "model.gltf").stdout)

    def test_a_model_without_legs_gets_a_rig_but_no_walk(self):
        self.assertIn("no legs", self.sinew("rig", "model.gltf", "-o", "rig.json").stderr)
        self.assertEqual(self.bake(rig="rig.json").times, [0])
        self.refused(["walk", "model.gltf", "-o", "out.glb"], "model.gltf", "no legs", '"legs"')


if __name__ == "__main__":
    unittest.main()
