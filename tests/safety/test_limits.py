"""Rigs and shots at their limits run, and those beyond are refused with the limit and change no file."""

import math
import resource
import signal
import subprocess
import unittest

from cli.harness import PROGRAM, SOURCE, Baked, Command

FIGURE = str(SOURCE / "fuzz/files/figure.gltf")
BAKE = ("bake", "shot.json", "-o", "out.glb")


def rig(*processors):
    return {"version": 1, "sets": [{"name": "A", "processors": processors}]}


class Limits(Command):
    def shot(self, model=FIGURE, **keys):
        self.write("shot.json", {"model": model, **keys})

    def model(self, joints):
        nodes = [{"name": f"j{i}", "translation": offset} for i, (_, offset) in enumerate(joints)]
        for i, (parent, _) in enumerate(joints[1:], 1):
            nodes[parent].setdefault("children", []).append(i)
        self.write("model.gltf", {"asset": {"version": "2.0"}, "nodes": nodes})
        return "model.gltf"

    def rope(self, count):
        return self.model([(i - 1, [0, -0.01, 0.001]) for i in range(count)])

    def test_processors(self):
        lifts = [{"type": "offset", "name": f"p{i}", "joint": "prop", "position": [0, 2**-10, 0]} for i in range(1025)]
        self.shot(rig=rig(*lifts[1:]), duration=0.1)
        self.sinew(*BAKE)
        self.assert_near(Baked(self.folder / "out.glb").position("prop", 1), (0.3, 2, 0))
        self.shot(rig=rig(*lifts), duration=0.1)
        self.refused(BAKE, "the limit is 1024")

    def test_legs(self):
        joints, legs = [(-1, [0, 1, 0])], []
        for leg in range(65):
            side, hip = 1 if leg % 2 else -1, len(joints)
            joints += [
                (0, [0.2 * side, 0, 0.3 * (leg // 2 - 16)]),
                (hip, [0.5 * side, 0.2, 0]),
                (hip + 1, [0.3 * side, -1.2, 0]),
            ]
            legs.append({"root": f"j{hip}", "tip": f"j{hip + 2}"})
        self.shot(self.model(joints[:-3]), rig=rig({"type": "walker", "legs": legs[:64]}), path="0,0,0 0,0,3", fps=20)
        self.assertIn("64 legs", self.sinew(*BAKE).stdout)
        self.shot(self.model(joints), rig=rig({"type": "walker", "legs": legs}), path="0,0,0 0,0,3")
        self.refused(BAKE, "the limit is 64")

    def test_springs_and_joints(self):
        spring = {"type": "spring", "root": "j0", "gravity_multiply": 1}
        self.shot(self.rope(8193), rig=rig(spring), duration=0.05)
        self.sinew(*BAKE)
        self.assertGreater(len(Baked(self.folder / "out.glb").tracks), 1000)
        self.shot(rig=rig({"type": "spring", "joints": [f"j{i}" for i in range(60000)]}), model=self.rope(60000))
        self.refused(BAKE, "8192")
        self.shot("model.gltf", duration=1000)
        self.refused(BAKE, "33333 frames for so many joints")
        self.shot(self.rope(65536))
        self.refused(BAKE, "65535")

    def test_frames_and_paths(self):
        for keys in ({"duration": 1e5}, {"path": "0,0,0 0,0,1e9"}, {"path": "0,0,0 0,0,9", "speed": 1e-6}):
            self.shot(**keys)
            self.refused(BAKE, "the limit of 1000000 frames")
        self.shot(path=[[math.sin(i / 2000), 0, i / 2000] for i in range(10001)], fps=20)
        self.sinew(*BAKE)
        baked = Baked(self.folder / "out.glb")
        self.assert_near(baked.position("hips", len(baked.times))[::2], (math.sin(5), 5), 0.2)

    def test_an_animation_too_large_to_write_is_refused_before_the_work(self):
        self.shot(self.rope(1000), rig=rig({"type": "spring", "root": "j0", "gravity_multiply": 1}), duration=16000)
        self.refused(BAKE, "2000000000 bytes")

    def test_a_full_disk_spares_each_kind_of_output(self):
        def small_disk():
            resource.setrlimit(resource.RLIMIT_FSIZE, (500, 500))

        self.write("model.gltf", (SOURCE / "fuzz/files/figure.gltf").read_bytes())
        for output in ("out.glb", "out.bvh", "model.gltf"):
            self.refused(("walk", "model.gltf", "-o", output), "cannot be written", preexec_fn=small_disk)
        self.write("rig.json", b"{}")
        self.refused(("rig", "model.gltf", "-o", "rig.json"), "cannot be written", preexec_fn=small_disk)

    def test_a_kill_at_any_moment_leaves_the_input_or_the_whole_output(self):
        original, path = (SOURCE / "fuzz/files/figure.gltf").read_bytes(), self.folder / "model.gltf"
        words = ("walk", "model.gltf", "--path", "0,0,0 0,0,200", "-o", "model.gltf")
        self.write("model.gltf", original)
        self.sinew(*words)
        whole = path.read_bytes()
        for step in range(12):
            self.write("model.gltf", original)
            with subprocess.Popen([PROGRAM, *words], cwd=self.folder, stdout=subprocess.DEVNULL) as process:
                try:
                    process.wait(0.02 * 1.3**step)
                except subprocess.TimeoutExpired:
                    process.send_signal(signal.SIGKILL if step % 2 else signal.SIGINT)
            self.assertTrue(path.read_bytes() in (original, whole))


if __name__ == "__main__":
    unittest.main()
