"""Baked springs against boneDynamicsNode's equations, worked in doubles in world space."""

import math
import unittest

import numpy as np
from cli.harness import Baked, Command

LENGTHS = [np.array(v) for v in ([0, -0.3, 0.0], [0.05, -0.25, 0], [0, -0.2, 0.05])]
SPHERE, CAPSULE = np.array([0.2, 0.62, 0.03]), (np.array([-0.2, 0.5, -1]), np.array([-0.15, 0.4, 1]))
COLLIDERS = [
    {"type": "plane", "offset": [0, 0, 0.12], "normal": [0, 0, -1]},
    {"type": "capsule", "offset": list(CAPSULE[0]), "tail": list(CAPSULE[1]), "radius": 0.04, "tail_radius": 0.1},
    {"type": "sphere", "offset": list(SPHERE), "radius": 0.12},
]


def unit(v):
    return v / np.linalg.norm(v)


def turn(axis, angle):
    cross = np.cross(np.eye(3), unit(np.array(axis, float)))
    return np.eye(3) + math.sin(angle) * cross + (1 - math.cos(angle)) * cross @ cross


def between(a, b):
    return math.atan2(np.linalg.norm(np.cross(a, b)), a @ b)


def root_at(t):
    return np.array([0.15 * math.sin(5 * t), 0.05 * math.sin(7 * t), 0.1 * math.sin(3 * t)]), 0.6 * math.sin(4 * t)


def draws(seed, frame):
    mask, key, s = 2**32 - 1, (seed ^ frame * 0x9E3779B9) % 2**32, []
    for _ in range(4):
        key = (1664525 * key + 1013904223) & mask
        s.append(key)
    for _ in range(3):
        total = (s[0] + s[3]) & mask
        yield ((((total << 7 | total >> 25) & mask) + s[0]) & mask) / 2**31 - 1
        shifted = s[1] << 9 & mask
        s[2] ^= s[0]
        s[3] ^= s[1]
        s[1] ^= s[2]
        s[0] ^= s[3]
        s[2] ^= shifted
        s[3] = (s[3] << 11 | s[3] >> 21) & mask


def collide(x, radius, place, yaw):
    x = yaw.T @ (x - place)
    a, b = CAPSULE
    for ball in (True, False):
        t = np.clip((x - a) @ (b - a) / ((b - a) @ (b - a)), 0, 1)
        centre, reach = (SPHERE, 0.12 + radius) if ball else (a + t * (b - a), 0.04 + 0.06 * t + radius)
        if np.linalg.norm(x - centre) < reach:
            x = centre + reach * unit(x - centre)
    x[2] = min(x[2], 0.12 - radius)
    return yaw @ x + place


def constrain(x, head, goal, keys, place, yaw):
    length, radius, half = (
        np.linalg.norm(goal - head),
        keys.get("radius", 0),
        math.radians(keys.get("angle_limit", 360) / 2),
    )
    for _ in range(5):
        x = head + length * unit(x - head)
        if "radius" in keys:
            x = collide(x, radius, place, yaw)
        if "ground" in keys:
            x[1] = max(x[1], keys["ground_height"] + radius)
        if between(goal - head, x - head) > half:
            x = head + turn(np.cross(goal - head, x - head), half) @ unit(goal - head) * np.linalg.norm(x - head)
    return head + length * unit(x - head)


def reference(keys, frames):
    """The last tip's world position in each frame."""
    dt, mass = 1 / keys.get("rate", 60), keys.get("mass", 1)
    power = ["linear", "quadratic", "cubic"].index(keys.get("elastic_function", "linear"))
    tips, speeds, gust, drift, before = {}, {}, np.zeros(3), np.zeros(3), None
    for frame in range(frames):
        place, angle = root_at(frame * dt)
        yaw = turn([0, 1, 0], angle)
        if frame and "turbulence" in keys:
            drift = np.clip(drift + 0.05 * np.array(list(draws(keys["turbulence_seed"], frame))), -0.1, 0.1)
            gust = unit(gust + drift)
        head, axes = place + [0, 1, 0], yaw
        for bone, span in enumerate(LENGTHS):
            goal = head + axes @ span
            if frame == 0:
                x = p = goal
            else:
                p = tips[bone]
                p = p + keys.get("center_weight", 0) * (yaw @ before[1].T @ (p - before[0]) + place - p)
                x = p + speeds[bone] * (1 - keys.get("damping", 0.1)) * dt
                s = goal - x
                pull = keys.get("elasticity", 30) * (100 * np.linalg.norm(s) + 1) ** power / mass
                push = np.array(keys.get("force", [0, 0, 0])) * keys.get("force_scale", 1) + gust * keys.get(
                    "turbulence", 0
                )
                x = (
                    x
                    + (np.array([0, -9.8, 0]) * keys.get("gravity_multiply", 0) + s * min(pull, dt**-2) + push / mass)
                    * dt**2
                )
                x = constrain(x + keys.get("stiffness", 0) * (p - x), head, goal, keys, place, yaw)
            tips[bone], speeds[bone] = x, (x - p) / dt
            if between(goal - head, x - head) > 1e-12:
                axes = turn(np.cross(goal - head, x - head), between(goal - head, x - head)) @ axes
            head = x
        before = place, yaw
        yield head


class Equations(Command):
    def check(self, **keys):
        rate = keys.get("rate", 60)
        places = [[0, 1, 0], *map(list, LENGTHS)]
        nodes = [{"name": f"t{i}", "translation": at, "children": [i + 1]} for i, at in enumerate(places)]
        del nodes[-1]["children"]
        self.write("tail.gltf", {"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": nodes})
        root = []
        for frame in range(2 * rate + 1):
            place, angle = root_at(frame / rate)
            root.append(
                {
                    "time": frame / rate,
                    "position": list(place),
                    "rotation": [0, math.sin(angle / 2), 0, math.cos(angle / 2)],
                }
            )
        spring = {"type": "spring", "root": "t0", "collide": "tip", **keys}
        rig = {
            "version": 1,
            "colliders": COLLIDERS if "radius" in keys else [],
            "sets": [{"name": "S", "processors": [spring]}],
        }
        self.write(
            "shot.json", {"version": 1, "model": "tail.gltf", "rig": rig, "duration": 2, "fps": rate, "root": root}
        )
        self.sinew("bake", "shot.json", "-o", "out.glb")
        baked = Baked(self.folder / "out.glb")
        miss = max(
            np.linalg.norm(baked.position("t3", frame) - tip) for frame, tip in enumerate(reference(keys, len(root)))
        )
        print(f"{self.id()}: {miss * 1000:.4f} mm")
        self.assertLess(miss, 2e-5)

    def test_defaults(self):
        self.check()

    def test_another_rate(self):
        self.check(rate=30, gravity_multiply=1)

    def test_forces(self):
        self.check(
            damping=0.05, elasticity=80, stiffness=0.1, mass=2, gravity_multiply=0.5, force=[1, 0, 2], force_scale=3
        )

    def test_elastic_functions(self):
        for name in ("quadratic", "cubic"):
            self.check(elastic_function=name)

    def test_turbulence(self):
        self.check(turbulence=4, turbulence_seed=12345)

    def test_cancelled_motion(self):
        self.check(center_weight=0.6)

    def test_angle_limit(self):
        self.check(angle_limit=30)

    def test_colliders(self):
        self.check(radius=0.02, gravity_multiply=1, ground="height", ground_height=0.22, angle_limit=100)


if __name__ == "__main__":
    unittest.main()
