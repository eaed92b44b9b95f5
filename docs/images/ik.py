"""Draws the pictures of docs/ik.md from real bakes. Run it after `make`."""

import json
import math
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parents[1] / "tests"))

from cli.harness import PROGRAM, Baked  # noqa: E402

EXAMPLES = HERE.parents[1] / "examples" / "ik"
BLUE, GREEN, ORANGE, GREY = "#2563c9", "#1a8a4a", "#e06c00", "#555"
SIDE = 220  # of a panel, in pixels


def bake(shot: Path | dict[str, Any]) -> Baked:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        if isinstance(shot, dict):
            (folder / "shot.json").write_text(json.dumps(shot))
            shot = folder / "shot.json"
        subprocess.run([PROGRAM, "bake", shot, "-o", folder / "out.glb"], check=True, capture_output=True)
        return Baked(folder / "out.glb")


class Panel:
    """The XY plane, with `centre` in the middle and `span` units across."""

    def __init__(self, title: str, centre: tuple[float, float], span: float) -> None:
        self.centre, self.scale = centre, SIDE / span
        self.shapes = [f'<text x="{SIDE / 2}" y="{SIDE + 14}" text-anchor="middle">{title}</text>']

    def place(self, point: list[float]) -> tuple[int, int]:
        x, y = ((point[i] - self.centre[i]) * self.scale for i in (0, 1))
        return round(SIDE / 2 + x), round(SIDE / 2 - y)

    def bones(self, baked: Baked, joints: list[str], frame: int, colour: str, opacity: float = 1) -> None:
        points = [self.place(baked.position(joint, frame)) for joint in joints]
        line = " ".join(f"{x},{y}" for x, y in points)
        self.shapes.append(f'<polyline points="{line}" stroke="{colour}" opacity="{opacity}"/>')
        if opacity == 1:
            self.shapes += [f'<circle cx="{x}" cy="{y}" r="3" fill="#fff" stroke="{colour}"/>' for x, y in points]

    def goal(self, point: list[float], colour: str = ORANGE, opacity: float = 1) -> None:
        x, y = self.place(point)
        self.shapes.append(f'<path d="M{x - 5} {y - 5}l10 10m0-10l-10 10" stroke="{colour}" opacity="{opacity}"/>')


def save(name: str, panels: list[Panel]) -> None:
    groups = [f'<g transform="translate({i * SIDE})">{"".join(p.shapes)}</g>' for i, p in enumerate(panels)]
    width, height = SIDE * len(panels), SIDE + 24
    head = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}">'
        "<style>polyline,path{fill:none;stroke-linejoin:round;stroke-linecap:round}polyline{stroke-width:3}"
        "path,circle{stroke-width:2}text{font:13px sans-serif;fill:#222}</style>"
        '<rect width="100%" height="100%" fill="#fff"/>'
    )
    (HERE / name).write_text("\n".join([head, *groups, "</svg>\n"]))


def run(name: str, count: int, end: str) -> list[str]:
    return [f"{name}_{i + 1}" for i in range(count)] + [end]


def example(name: str, title: str, chains: list[list[str]], goals: list[str], centre: tuple[float, float]) -> Panel:
    baked, panel = bake(EXAMPLES / f"{name}.json"), Panel(title, centre, 2.4)
    for frame, opacity in ((0, 0.2), (120, 0.2), (240, 1)):
        for joints, colour in zip(chains, (BLUE, GREEN), strict=False):
            panel.bones(baked, joints, frame, colour, opacity)
        for goal, colour in zip(goals, (ORANGE, GREY), strict=True):
            panel.goal(baked.position(goal, frame), colour, opacity)
    return panel


def claw_shot(solver: dict[str, Any], path: list[list[float]], limits: dict[str, Any], pole: list[float]) -> Baked:
    """Frame i has the target on point i of the path."""
    targets = {"goal": [{"time": i, "position": point} for i, point in enumerate(path)]}
    if "pole" in solver:
        targets["pole"] = [{"time": 0, "position": pole}]
    rig = {"version": 1, "limits": limits, "sets": [{"name": "IK", "processors": [{"target": "goal", **solver}]}]}
    return bake({"model": str(EXAMPLES / "claw.gltf"), "rig": rig, "fps": 1, "duration": len(path), "targets": targets})


def limb(title: str, heights: list[float], pole: float, **settings: float) -> Panel:
    path, panel = [[0, height, 0] for height in heights], Panel(title, (0, 0.35), 0.85)
    solver: dict[str, Any] = {"type": "two_bone", "root": "arm_1", "tip": "arm_3", "pole": "pole"}
    baked = claw_shot({**solver, **settings}, path, {}, [pole, 0.25, 0])
    for frame, point in enumerate(path):
        opacity = 1 if frame == len(path) - 1 else 0.2
        panel.bones(baked, run("arm", 2, "arm_3"), frame, BLUE, opacity)
        panel.goal(point, ORANGE, opacity)
    panel.goal([pole, 0.25, 0], GREEN)
    return panel


def limited(title: str, limit: dict[str, Any], count: int) -> Panel:
    path = [[1.5 * math.sin(angle), 1.5 * math.cos(angle), 0] for angle in (0.4, 0.9, 1.4)]
    limits = {f"arm_{i + 1}": limit for i in range(count)}
    baked = claw_shot({"type": "chain", "root": "arm_1", "tip": "claw"}, path, limits, [])
    panel = Panel(title, (0.6, 0.8), 2.4)
    for frame, opacity in enumerate((0.2, 0.2, 1)):
        panel.bones(baked, run("arm", 7, "claw"), frame, BLUE, opacity)
        panel.goal(path[frame], ORANGE, opacity)
    return panel


def main() -> None:
    reaching = [0.46, 0.5, 0.54, 0.58, 0.62, 0.66]
    limbs = [limb("pole on the right", [0.25, 0.35, 0.45], 0.36), limb("default", reaching, -0.36)]
    limbs += [limb("soften 0.25", reaching, -0.36, soften=0.25), limb("stretch 0.2", reaching, -0.36, stretch=0.2)]
    save("ik_limb.svg", limbs)
    hinge = {"type": "hinge", "axis": [0, 0, 1], "min": -10, "max": 10}
    free, stiff = limited("free", {}, 0), limited("first three: stiffness 0.95", {"stiffness": 0.95}, 3)
    hinged = [limited("first three: hinges of 10°", hinge, 3), limited("all: hinges of 10°", hinge, 7)]
    save("ik_limits.svg", [free, stiff, *hinged])
    crane = [run("crane", 3, "crane_end"), ["crane_end", *run("arm", 3, "hand")]]
    arms = [run("main", 4, "main_end"), run("helper", 4, "helper_end")]
    panels = [
        example("chain_on_chain", "chain_on_chain", crane, ["crate", "hook"], (0.3, 1.2)),
        example("two_goals", "two_goals", [run("arm", 7, "claw")], ["ball", "plug"], (0.3, 0.9)),
        example("goal_on_chain", "goal_on_chain", arms, ["gem", "socket"], (-0.2, 0.9)),
        example("wrong_depth", "wrong_depth", arms, ["gem", "socket"], (-0.2, 0.9)),
    ]
    save("ik_examples.svg", panels)


if __name__ == "__main__":
    main()
