"""Shots of the shared characters, for tests and for looking at: a clip over a ground, and the library at work."""

import json
import os
import sys
from pathlib import Path

from cli.harness import SOURCE

SHARED = Path(os.environ.get("SINEW_SHARED", SOURCE.parent / "shared"))
LIBRARY = SOURCE / "libraries/humanoid.json"

if SHARED.is_dir():
    import numpy as np

    sys.path.append(str(SHARED / "tools"))
    import gait
    import gltf
    import grounds


def walk_shot(folder, name, clip, kind, speed, seconds, follows):
    """The root goes straight along +Z at `speed` leg lengths a second: on the ground, or through it in a line."""
    path = SHARED / "assets" / name
    leg = gait.Walker(gltf.Model(path), gait.known_legs(path.stem)).leg_length
    triangles, route = grounds.make(kind, leg)
    gltf.save_triangles(folder / "ground.glb", triangles)
    line = np.unique(triangles.reshape(-1, 3), axis=0)
    line = line[abs(line[:, 0] - line[abs(line[:, 0]).argmin(), 0]) < 1e-6] if follows else route[:2]
    line = line[line[:, 2].argsort(kind="stable")]
    root = [
        {"time": t, "position": [0, np.interp(t * speed * leg, line[:, 2], line[:, 1]), t * speed * leg]}
        for t in np.arange(0, seconds + 0.01, 0.05)
    ]
    rig = {"version": 1, "sets": [{"name": "Feet", "processors": [{"type": "foot_placement"}]}]}
    return {
        "version": 1,
        "model": str(path),
        "clip": clip,
        "ground": "ground.glb",
        "rig": rig,
        "duration": seconds,
        "root": root,
    }


def measure(folder, name):
    model = gltf.Model(folder / "out.glb")
    clip = model.animation()
    world = model.world(clip, np.arange(0, model.duration(clip) + 1e-6, 1 / gait.FPS))
    return gait.Walker(model, gait.known_legs(Path(name).stem)).measure(
        world, grounds.Ground(gltf.load_triangles(folder / "ground.glb"))
    )


class Humanoid:
    """Where a model's tagged joints are at rest, given what `sinew inspect --json` says of it."""

    def __init__(self, name, inspection):
        self.path = SHARED / "assets" / name
        model, self.tags = gltf.Model(self.path), json.loads(inspection)["tags"]
        self.nodes = {
            tag: int(joint[1:]) if joint.startswith("#") else model.node(joint) for tag, joint in self.tags.items()
        }
        self.rest = model.world()[0]
        self.arm = self.arm_length("left")
        self.box = (self.at("left_upper_arm") + self.at("right_upper_arm")) / 2 + self.arm * np.array([0, -0.35, 0.7])
        self.looks = [self.at("head") + 3 * self.arm * np.array(way) for way in ([1, -0.3, 1], [-1, 0.4, 1])]

    def at(self, tag):
        return self.rest[self.nodes[tag], :3, 3]

    def arm_length(self, side):
        shoulder, elbow, wrist = (self.at(f"{side}_{part}") for part in ("upper_arm", "lower_arm", "hand"))
        return np.linalg.norm(elbow - shoulder) + np.linalg.norm(wrist - elbow)

    def shot(self, sets):
        look = [{"time": time, "position": list(point)} for time, point in zip((1, 2), self.looks, strict=True)]
        box = [{"time": 0, "position": list(self.box)}]
        return {
            "version": 1,
            "model": str(self.path),
            "library": str(LIBRARY),
            "duration": 2.5,
            "fps": 30,
            "targets": {"look": look, "box": box},
            "events": [{"time": 0.1, "enable": sets}],
        }

    def solved(self, folder, time):
        model = gltf.Model(folder / "out.glb")
        world = model.world(model.animation(), np.array([time]))[0]
        return {tag: world[node] for tag, node in self.nodes.items()}
