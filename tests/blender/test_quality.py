"""Sample creatures walk in Blender, are baked and exported, and are judged by their skin."""

import json
import math
import shlex
import subprocess
import sys

import bpy
import scenes
from scenes import imported

AT_MOST = {"slide": 0.03, "sink": 0.02, "worst_sink": 0.06, "most_steps": 3, "wrong_knee": 0.05, "body_sink": 0.05,
           "tear": 0.02, "pop_degrees": 15, "body_jolt": 0.015}  # fmt: skip
AT_LEAST = {"planted": 0.35, "fewest_steps": 0.4, "facing": 0.8}


@scenes.needs_shared
class Quality(scenes.Case):
    def walk_over_hills(self, name):
        model, ground, baked = (
            scenes.SHARED / f"assets/creatures/{name}.glb",
            self.folder / "g.glb",
            self.folder / "w.glb",
        )
        _, route, _, speed = shlex.split(scenes.motion("ground", "hills", model, "-o", ground))
        points = [(x, -z, y) for x, y, z in (map(float, point.split(",")) for point in route.split())]
        scene = bpy.context.scene
        scene.render.fps, scene.frame_start = 60, 0
        creature = imported(model, "ARMATURE")
        creature.animation_data_clear()
        for action in list(bpy.data.actions):
            bpy.data.actions.remove(action)
        for bone in creature.pose.bones:
            bone.matrix_basis.identity()
        scenes.walk(creature, imported(ground, "MESH"), scenes.path(points)).speed = float(speed)
        bpy.ops.sinew.bake(until_arrival=True)

        length = sum(map(math.dist, points, points[1:]))
        self.assertLess(scene.frame_end / 60, length / float(speed) + 5)
        hips = scenes.at(scene.frame_end, creature, [leg.root for leg in creature.sinew.processors[0].walker.parts])
        self.assertLess(math.dist(hips.mean(axis=0)[:2], points[-1][:2]), 0.5 * float(speed))
        scene.frame_set(0)
        scenes.select(creature, *creature.children_recursive)
        bpy.ops.export_scene.gltf(filepath=str(baked), use_selection=True)
        figures = scenes.measure(baked, name, ground)
        for count in ("fewest_steps", "most_steps"):
            figures[count] = round(figures[count] / figures["travel"], 2)
        print(figures, end=" ", file=sys.__stderr__)
        self.assertEqual({k: figures[k] for k, most in AT_MOST.items() if not figures[k] <= most}, {})
        self.assertEqual({k: figures[k] for k, least in AT_LEAST.items() if not figures[k] >= least}, {})
        self.assertGreater(figures["travel"], 0.97 * length / float(speed))

    def test_horse(self):
        self.walk_over_hills("m2m_horse")

    def test_spider(self):
        self.walk_over_hills("m2m_spider")

    def test_imported_models_have_the_legs_that_the_command_finds(self):
        for name in ("creatures/quaternius_wolf", "creatures/ant", "characters/quaternius_knight"):
            bpy.ops.wm.read_homefile(use_empty=True)
            model = scenes.SHARED / f"assets/{name}.glb"
            rig = json.loads(subprocess.run([scenes.PROGRAM, "rig", model], capture_output=True, check=True).stdout)
            walker = scenes.walk(imported(model, "ARMATURE"))
            expected = [(leg["root"], leg["tip"]) for leg in rig["sets"][0]["processors"][0]["legs"]]
            self.assertEqual([(leg.root, leg.tip) for leg in walker.parts], expected)
