"""Poses live armatures as the timeline moves.

A frame depends on all those before it. On a jump ahead Blender is taken through the frames between, unless nothing
that the character reacts to is animated. Every frame is therefore the same however it is reached."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import bpy
from mathutils import Matrix

from . import bones, channels, clips, curves, document, ground, live_keys, markers, skin, styles, tape
from .core import Array
from .figure import Figure, Plan
from .native import SinewError
from .simulation import Simulation
from .tape import Tape

MOST_FRAMES = 100_000


class Player:
    """One armature's tape and simulation, each made again when what it came from changes."""

    def __init__(self, inputs: tape.Inputs) -> None:
        self.tape = Tape(inputs)
        self.simulation: Simulation | None = None
        self.shown: live_keys.Shown | None = None
        self._figure: Figure | None = None
        self._source: object = None

    def index(self, frame: int) -> int:
        return max(frame - self.tape.inputs.first_frame, 0)

    def observe(self, armature: Any, scene: Any, fresh: bool) -> None:
        """Compares the scene with the tape, and records this frame if it comes next."""
        inputs = tape.inputs_of(armature, scene)
        if inputs != self.tape.inputs:
            self.tape = Tape(inputs)
        on_tape = scene.frame_subframe == 0 and scene.frame_current >= inputs.first_frame
        index = self.index(scene.frame_current) if on_tape else None
        sample = self.tape.take(armature)
        self.tape.check(sample, index, fresh, _is_playing())
        if fresh and index == len(self.tape.samples):
            self.tape.samples.append(sample)

    def prepare(self, armature: Any, scene: Any) -> Simulation:
        first, inputs, own = self.tape.samples[0], self.tape.inputs, armature.sinew
        known = bones.of(armature)
        plan = Plan.of(armature, known, first.matrices[armature.name_full])
        if not self._figure or self._figure.bones is not known or self._figure.plan != plan:
            self._figure = Figure(known, plan)
        figure, seconds = self._figure, scene.render.fps_base / scene.render.fps
        rig = document.for_playback(armature, figure, list(inputs.keyed))
        followed = [owner and (owner.name_full, owner.type == "CURVE" and curves.fingerprint(owner))
                    for owner in tape.followed(armature)]  # fmt: skip
        targets = [(target.name, target.object and target.object.name_full) for target in own.targets]
        roles = [owner and owner.name_full for owner in (own.carrier, *ground.objects_of(armature))]
        lent = styles.lent(armature, figure)
        directions = markers.directions(armature, scene)
        setting = followed, targets, roles, own.two_sided, own.face_target, directions
        source = figure, rig, lent, inputs, id(first), seconds, setting
        if not self.simulation or source != self._source:
            self.simulation = Simulation(armature, figure, rig, lent, inputs, first, seconds, directions)
            self._source = source
            document.list_inputs(armature, self.simulation.rig)
            channels.unmute_constraints(armature)
            if figure.overrides_rig:
                channels.mute_constraints(armature, (known.names[joint] for joint in known.deform))
        return self.simulation

    def show(self, armature: Any, scene: Any, fresh: bool) -> None:
        before = self.simulation
        simulation, index = self.prepare(armature, scene), self.index(scene.frame_current)
        if not fresh and simulation is before and simulation.holds(self.tape.samples, index):
            return
        simulation.run(armature, self.tape.samples, index)
        bases = simulation.bases(armature)
        if scene.frame_subframe > 0 and self.index(scene.frame_current + 1) == index + 1 < len(self.tape.samples):
            simulation.run(armature, self.tape.samples, index + 1)
            later = simulation.bases(armature)
            bases = {j: basis.lerp(later.get(j, basis), scene.frame_subframe) for j, basis in bases.items()}
        pose = self._write(armature, bases, self.tape.samples[index], simulation.figure.bones.names)
        incoming = self.tape.samples[index].pose.copy()
        incoming[simulation.left_to_styles] = channels.REST
        self.shown = live_keys.Shown(scene.frame_current + scene.frame_subframe, incoming, pose, pose)

    def rewrite_keys(self, armature: Any) -> bool:
        rewritten = bool(self.shown and live_keys.rewrite(armature, self.shown))
        if rewritten:
            self.shown = None
            self.tape.samples.clear()
        return rewritten

    @staticmethod
    def _write(armature: Any, bases: dict[int, Matrix], sample: tape.Sample, names: list[str]) -> Array:
        pose, posed = channels.read(armature), armature.pose.bones
        channels.hold(armature, bases, sample.pose, names)
        held = list(channels.held_rows(armature))
        pose[held] = sample.pose[held]
        for joint, basis in bases.items():
            channels.store(pose[joint], basis, posed[joint].rotation_mode)
        channels.write(armature, pose)
        return pose


# By the armature's full name.
players: dict[str, Player] = {}
faults: dict[str, str] = {}
_busy = False


def _is_playing() -> bool:
    return any(window.screen.is_animation_playing for window in bpy.context.window_manager.windows)


def live_armatures(scene: Any) -> list[Any]:
    return [o for o in scene.objects if o.type == "ARMATURE" and o.sinew.live and o.mode != "EDIT" and o.pose]


@contextmanager
def suspended() -> Iterator[None]:
    """Lets the add-on evaluate the scene without hearing of it."""
    global _busy
    was, _busy = _busy, True
    try:
        yield
    finally:
        _busy = was


@contextmanager
def _noting_faults(armature: Any) -> Iterator[None]:
    try:
        yield
    except SinewError as error:
        faults[armature.name_full] = str(error)
        channels.release(armature)


def check_frame(scene: Any, frame: int) -> None:
    if frame - scene.frame_start > MOST_FRAMES:
        raise SinewError(f"Frame {frame} is over {MOST_FRAMES:,} frames from the scene's start; start the scene later")


def observed(armature: Any, scene: Any, fresh: bool) -> Player:
    if armature.name_full not in players:
        players[armature.name_full] = Player(tape.inputs_of(armature, scene))
    players[armature.name_full].observe(armature, scene, fresh)
    return players[armature.name_full]


def record(scene: Any, cast: list[tuple[Any, Player]], last_frame: int, may_seek: bool = True) -> None:
    """Fills the tapes as far as a frame, and leaves the timeline where it was."""
    behind = []
    for armature, player in cast:
        missing = player.index(last_frame) + 1 - len(player.tape.samples)
        if missing > 0 and player.tape.inputs.animated:
            behind.append((armature, player.tape))
        elif player.tape.latest:
            player.tape.samples += [player.tape.latest] * missing
    if not behind or not may_seek:
        return
    frame, subframe, first = scene.frame_current, scene.frame_subframe, scene.frame_start
    for armature, _ in behind:
        channels.put_back(armature)
    try:
        for index in range(min(len(t.samples) for _, t in behind), max(last_frame - first, 0) + 1):
            scene.frame_set(first + index)
            for armature, recording in behind:
                if len(recording.samples) == index:
                    recording.samples.append(recording.take(armature))
    finally:
        scene.frame_set(frame, subframe=subframe)


def _is_read(armature: Any) -> bool:
    """Whether it can be shown without evaluating a scene."""
    if not bones.is_known(armature):
        return False
    return not clips.unread(armature, bones.of(armature), styles.wanted(armature, bones.of(armature)))


def _show_all(scene: Any, armatures: list[Any], fresh: bool) -> None:
    cast = []
    for armature in armatures:
        with _noting_faults(armature):
            check_frame(scene, scene.frame_current)
            if fresh:
                bones.of(armature)
            if fresh or _is_read(armature):
                cast.append((armature, observed(armature, scene, fresh)))
    record(scene, cast, math.ceil(scene.frame_current + scene.frame_subframe), may_seek=fresh)
    for armature, player in cast:
        with _noting_faults(armature):
            if player.index(scene.frame_current) < len(player.tape.samples):
                player.show(armature, scene, fresh)
                faults.pop(armature.name_full, None)


def _before_frame(scene: Any, _graph: Any = None) -> None:
    for armature in [] if _busy else live_armatures(scene):
        if tape.is_posed(armature):
            # A script may set a key and change the frame with no update in between.
            if armature.name_full in players and not _is_playing():
                players[armature.name_full].rewrite_keys(armature)
            channels.put_back(armature)


def _after_frame(scene: Any, graph: Any = None) -> None:
    armatures = [] if _busy else live_armatures(scene)
    if armatures:
        with suspended():
            # A render evaluates copies of its own, and leaves the objects that are read here on another frame.
            if graph and graph.mode == "RENDER":
                scene.frame_set(scene.frame_current, subframe=scene.frame_subframe)
            _show_all(scene, armatures, fresh=True)


def _note_edits(armatures: list[Any], graph: Any) -> None:
    """Sees to the edits that comparing the scene with the tape would miss."""
    changed = [update.id.original for update in graph.updates]
    reshaped = [update.id.original for update in graph.updates if update.is_updated_geometry]
    meshes = [o for o in reshaped if isinstance(o, bpy.types.Object) and o.type == "MESH" and o.data in changed]
    for armature in armatures:
        player = players.get(armature.name_full)
        if any(skin.is_part_of(owner, armature) for owner in meshes):
            bones.forget(armature)
        if player and any(isinstance(block, bpy.types.Action) for block in changed):
            player.tape.samples.clear()
            if player.rewrite_keys(armature):
                bpy.app.timers.register(lambda: refresh(bpy.context.scene))
        elif player and player.shown:
            player.shown.seen = channels.read(armature)
        with _noting_faults(armature):
            if player and any(owner in reshaped for owner in ground.objects_of(armature)):
                ground.forget()
                player.simulation = None


def _after_edit(scene: Any, graph: Any) -> None:
    """Shows a change at once where that needs no move of the timeline, which would drop unkeyed edits."""
    for update in graph.updates:
        if isinstance(update.id, bpy.types.Action):
            clips.doubt(update.id.original)
    armatures = [] if _busy else live_armatures(scene)
    if armatures:
        with suspended():
            _note_edits(armatures, graph)
            _show_all(scene, armatures, fresh=False)


def forget(armature: Any) -> None:
    players.pop(armature.name_full, None)
    faults.pop(armature.name_full, None)
    bones.forget(armature)
    ground.forget()
    clips.doubt()


def _forget_all(*_: Any) -> None:
    players.clear()
    faults.clear()
    bones.forget()
    clips.forget()
    live_keys.forget()
    styles.verdicts.clear()
    ground.forget()


def _after_undo(*_: Any) -> None:
    """Undo restores the pose too. The bones are kept, so that the next change of a setting shows at once."""
    players.clear()
    faults.clear()
    ground.forget()
    clips.doubt()
    live_keys.after_undo()


def refresh(scene: Any) -> None:
    if not _busy:
        scene.frame_set(scene.frame_current, subframe=scene.frame_subframe)


_HANDLERS = {
    "frame_change_pre": _before_frame,
    "frame_change_post": _after_frame,
    "depsgraph_update_post": _after_edit,
    "load_post": _forget_all,
    "undo_post": _after_undo,
    "redo_post": _after_undo,
}


def register() -> None:
    for name, handler in _HANDLERS.items():
        getattr(bpy.app.handlers, name).append(bpy.app.handlers.persistent(handler))


def unregister() -> None:
    for name, handler in _HANDLERS.items():
        getattr(bpy.app.handlers, name).remove(handler)
    _forget_all()
