"""Draws the picture of docs/springs.md from real bakes. Run it after `make`."""

import json
import math
import tempfile
from pathlib import Path
from typing import Any

from ik import BLUE, ORANGE, Panel, bake, save

JOINTS = [f"t{i}" for i in range(6)]
BALL = {"type": "sphere", "offset": [0.13, 0.66, 0], "radius": 0.07}


def draw(title: str, keys: dict[str, Any], colliders: list[dict[str, Any]], model: Path) -> Panel:
    """The chain in every fourth frame of one sway, seen from its root, the latest darkest."""
    root = [{"time": f / 60, "position": [0.15 * math.sin(2 * math.pi * f / 60), 0, 0]} for f in range(121)]
    spring = {"type": "spring", "root": "t0", **keys}
    rig = {"version": 1, "colliders": colliders, "sets": [{"name": "Springs", "processors": [spring]}]}
    baked = bake({"version": 1, "model": str(model), "rig": rig, "duration": 2, "root": root})
    panel = Panel(title, (0, 0.75), 0.7)
    for collider in colliders:
        x, y = panel.place(collider["offset"])
        panel.shapes.append(f'<circle cx="{x}" cy="{y}" r="{collider["radius"] * panel.scale:.0f}" fill="{ORANGE}"/>')
    for frame in range(64, 121, 4):
        points = [baked.position(joint, frame) for joint in JOINTS]
        line = " ".join("{},{}".format(*panel.place([x - points[0][0], y])) for x, y, _ in points)
        panel.shapes.append(
            f'<polyline points="{line}" fill="none" stroke="{BLUE}" opacity="{(frame - 50) / 70:.2f}"/>'
        )
    return panel


def main() -> None:
    nodes: list[dict[str, Any]] = [{"name": name, "translation": [0, -0.1, 0]} for name in JOINTS]
    nodes[0]["translation"] = [0, 1, 0]
    for index, node in enumerate(nodes[:-1]):
        node["children"] = [index + 1]
    with tempfile.TemporaryDirectory() as folder:
        model = Path(folder) / "tail.gltf"
        model.write_text(json.dumps({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": nodes}))
        panels = [
            draw("preset tail", {"preset": "tail"}, [], model),
            draw("preset hair", {"preset": "hair"}, [], model),
            draw("hair and a sphere", {"preset": "hair", "radius": 0.005}, [BALL], model),
            draw("hair in wind", {"preset": "hair", "wind": [-0.4, 0, 0]}, [], model),
        ]
    save("springs.svg", panels)


if __name__ == "__main__":
    main()
