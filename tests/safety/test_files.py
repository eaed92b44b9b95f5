"""Damaged files, and outputs that would do harm."""

import json
import os
import pathlib
import signal
import struct
import subprocess
import sys
import unittest

from cli.harness import PROGRAM, SOURCE, Baked, Command

ARM = (SOURCE / "tests/io/files/arm.dae").read_text()
FIGURE = str(SOURCE / "fuzz/files/figure.gltf")
BAKE = ("bake", "shot.json", "-o", "out.glb")
SANITIZED = b"__asan_init" in PROGRAM.read_bytes()


def triangles(uri, count):
    return {"asset": {"version": "2.0"}, "nodes": [{"mesh": 0}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
            "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3 * count, "type": "VEC3"}],
            "bufferViews": [{"buffer": 0, "byteLength": 36 * count}],
            "buffers": [{"uri": uri, "byteLength": 36 * count}]}


class Files(Command):
    def shot(self, model=FIGURE, **keys):
        self.write("shot.json", {"model": model, "duration": 0.1, **keys})

    def usage(self, *arguments):
        """The exit status, and what the command used."""
        with subprocess.Popen([PROGRAM, *arguments], cwd=self.folder, stdout=subprocess.DEVNULL,
                              stderr=subprocess.DEVNULL) as process:
            _, status, usage = os.wait4(process.pid, 0)
        return os.waitstatus_to_exitcode(status), usage

    def test_a_crash_in_assimp_is_an_error(self):
        damaged = ARM.replace('"joints-array" count', '"joints-array" aount').replace('type="name"', 'type="ncme"')
        self.write("arm.dae", damaged.encode())
        self.refused(("inspect", "arm.dae"), "arm.dae: it is damaged")

    @unittest.skipUnless(sys.platform == "linux", "memory is limited on Linux")
    def test_assimp_is_not_given_gigabytes(self):
        self.write("arm.dae", ARM.replace('"joints-array" count="2"', '"joints-array" count="200000000"').encode())
        status, usage = self.usage("inspect", "arm.dae")
        self.assertEqual(status, 1)
        self.assertLess(usage.ru_maxrss, 500000)

    def test_a_text_stl_cut_short(self):
        facet = b"facet normal 0 1 0\nouter loop\nvertex 0 0 0\nvertex 0 0 1\nvertex 1 0 0\nendloop\nendfacet\n"
        self.write("whole.stl", b"solid a\n" + 2 * facet + b"endsolid a\n")
        self.sinew("inspect", "whole.stl")
        self.write("cut.stl", b"solid a\n" + 2 * facet)
        self.refused(("inspect", "cut.stl"), "cut short")

    def test_no_output_replaces_a_buffer_or_a_texture(self):
        points = struct.pack("<9f", 0, 0, 0, 0, 0, 1, 1, 0, 0)
        self.write("own data.bin", points)
        self.write("skin.png", b"pixels")
        self.write("model.gltf", {**triangles("own%20data.bin", 1), "images": [{"uri": "skin.png"}]})
        (self.folder / "link.glb").symlink_to("own data.bin")
        self.write("clips.gltf", {**json.loads(pathlib.Path(FIGURE).read_text()), "images": [{"uri": "skin.png"}]})
        self.shot(path="auto", styles_from=["clips.gltf", str(SOURCE / "tests/compatibility/v1/stride.bvh")])
        self.refused((*BAKE, "--report", "skin.png"), "texture of clips.gltf")
        for keys in ({"model": "model.gltf"}, {"ground": "model.gltf"}, {"ground": "model.gltf", "with_ground": True}):
            self.shot(**keys)
            for output in (("-o", "./own data.bin"), ("-o", "link.glb"), ("-o", "out.glb", "--report", "skin.png")):
                self.refused(("bake", "shot.json", *output), "would overwrite a buffer or texture")
        self.refused(("rig", "model.gltf", "-o", "skin.png"), "would overwrite a buffer or texture")
        self.assertEqual((self.folder / "own data.bin").read_bytes(), points)
        self.assertEqual((self.folder / "skin.png").read_bytes(), b"pixels")

    def test_a_dash_makes_no_file(self):
        self.shot()
        self.refused(("bake", "shot.json", "-o", "-"), "is not a file")
        self.assertIn('"version"', self.sinew("rig", FIGURE, "-o", "-").stdout)
        self.assertNotIn("-", os.listdir(self.folder))

    def test_an_interrupt_during_the_write_leaves_the_old_file(self):
        def interrupt_and_hold():
            signal.signal(signal.SIGTERM, signal.SIG_DFL)
            signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGTERM])
            os.kill(os.getpid(), signal.SIGTERM)

        self.shot()
        self.write("out.glb", b"earlier work")
        result = subprocess.run([PROGRAM, *BAKE], cwd=self.folder, preexec_fn=interrupt_and_hold, capture_output=True)
        self.assertEqual(result.returncode, -signal.SIGTERM)
        self.assertEqual((self.folder / "out.glb").read_bytes(), b"earlier work")
        self.assertEqual(sorted(os.listdir(self.folder)), ["out.glb", "shot.json"])

    def test_names_do_not_drive_the_terminal(self):
        name = "a\x9b2J\u202eb\u2066é"
        self.write("model.gltf", {"asset": {"version": "2.0"}, "nodes": [{"name": name}]})
        self.assertIn("a?2J?b?é", self.sinew("inspect", "model.gltf").stdout)
        text = self.sinew("inspect", "model.gltf", "--json").stdout
        self.assertTrue(text.isascii())
        self.assertEqual(json.loads(text)["joints"][0]["name"], name)
        self.shot(clip=name)
        self.refused(BAKE, "a??2J???b???é")

    def test_legs_past_the_limit_are_named(self):
        nodes = [{"translation": [0, 1, 0], "children": []}]
        for leg in range(66):
            side = 1 if leg % 2 else -1
            nodes[0]["children"].append(len(nodes))
            nodes += [{"translation": [0.2 * side, 0, 0.3 * (leg // 2 - 16)], "children": [len(nodes) + 1]},
                      {"translation": [0.5 * side, 0.2, 0], "children": [len(nodes) + 2]},
                      {"translation": [0.3 * side, -1.2, 0]}]
        self.write("model.gltf", {"asset": {"version": "2.0"}, "nodes": nodes})
        self.shot("model.gltf", path="auto")
        self.assertIn("only 64 of the 66 legs can walk", self.sinew(*BAKE).stderr)

    def test_many_keyed_settings_each_find_their_own(self):
        lift = {"type": "offset", "joint": "prop", "position": [0, 2**-9, 0]}
        sets = [{"name": f"Set {i}", "processors": [lift]} for i in range(1024)]
        keys = {f"Set {i}.offset.weight": [{"time": 0, "value": i % 2}] for i in range(1024)}
        self.shot(rig={"version": 1, "sets": sets}, settings=keys)
        self.sinew(*BAKE)
        self.assert_near(Baked(self.folder / "out.glb").position("prop", 1), (0.3, 2, 0))

    def test_a_large_ground_takes_about_four_times_its_size(self):
        count = 500000
        row = b"".join(struct.pack("<9f", x, 0, 0, x, 0, 1, x + 1, 0, 0) for x in range(1000))
        self.write("ground.bin", row * (count // 1000))
        self.write("ground.gltf", triangles("ground.bin", count))
        self.shot(ground="ground.gltf")
        status, usage = self.usage(*BAKE)
        self.assertEqual(status, 0)
        if sys.platform == "linux" and not SANITIZED:  # a sanitizer holds on to what is freed
            self.assertLess(1024 * usage.ru_maxrss, 4 * 36 * count + 20e6)  # with the program and its libraries


if __name__ == "__main__":
    unittest.main()
