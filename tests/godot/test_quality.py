"""Sample creatures walk over hills in Godot's physics. Their bones are recorded there, and judged by their skin."""

import json
import sys
import unittest

import numpy as np
import projects

LIMITS = {
    "slide": (0, 0.03), "sink": (0, 0.02), "worst_sink": (0, 0.06), "planted": (0.35, 1), "fewest_steps": (0.4, 3),
    "most_steps": (0.4, 3), "wrong_knee": (0, 0.05), "facing": (0.8, 1), "body_sink": (0, 0.05), "tear": (0, 0.02),
    "pop_degrees": (0, 15), "body_jolt": (0, 0.015),
}  # fmt: skip


def record(name, triangles, route, speed):
    """Each bone's name, and its world matrix in each frame."""
    project = projects.imported()
    # Godot's triangles are clockwise.
    faces = np.asarray(triangles)[:, ::-1].reshape(-1, 3)
    walk = {"model": name, "faces": faces.tolist(), "route": np.asarray(route).tolist(), "speed": speed}
    (projects.ROOM / "walk.json").write_text(json.dumps(walk))
    output = projects.godot(project, "--script", "res://record.gd", "--", projects.ROOM)
    assert "passed" in output, output
    bones = (projects.ROOM / "bones.txt").read_text().splitlines()
    columns = np.fromfile(projects.ROOM / "poses.bin", "<f4").reshape(-1, len(bones), 4, 3)
    return bones, columns.transpose(0, 1, 3, 2)


@projects.needs_shared
class Quality(unittest.TestCase):
    def walk(self, folder, name, course="hills", square=False):
        sys.path.insert(0, str(projects.SHARED / "tools"))
        import gait
        import gltf
        import grounds

        model = gltf.Model(projects.SHARED / f"assets/{folder}/{name}.glb")
        judge = gait.Walker(model, gait.known_legs(name))
        leg = judge.leg_length
        triangles, route = grounds.make(course, leg)
        bones, poses = record(name, triangles, route, leg)
        world = np.tile(model.world(), (len(poses), 1, 1, 1))
        world[:, [model.node(bone) for bone in bones], :3] = poses
        figures = judge.measure(world, grounds.Ground(np.asarray(triangles)))
        for count in ("fewest_steps", "most_steps"):
            figures[count] = round(figures[count] / figures["travel"], 2)
        print(figures, end=" ", file=sys.stderr)
        misses = {key: figures[key] for key, (least, most) in LIMITS.items() if not least <= figures[key] <= most}
        self.assertEqual(misses, {})
        # Between two points of a square course, the way goes round the corner.
        straight, length = (np.linalg.norm(np.diff(route, axis=0), norm, 1).sum() / leg for norm in (2, 2 - square))
        self.assertGreater(figures["travel"], 0.97 * straight)
        self.assertLess(figures["seconds"], length + 5)
        self.assertLess(np.linalg.norm(np.subtract(figures["end"], route[-1])[::2]), 0.5 * leg)

    def test_the_horses_cycles_survive_the_import(self):
        self.assertIn("passed", projects.godot(projects.imported(), "--script", "res://imported_styles.gd"))

    def test_horse(self):
        self.walk("creatures", "m2m_horse")

    def test_human(self):
        self.walk("characters", "m2m_human_male")

    def test_spider(self):
        self.walk("creatures", "m2m_spider")

    def test_spider_on_a_wall(self):
        self.walk("creatures", "m2m_spider", "wall", square=True)
