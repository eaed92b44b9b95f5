"""Runs a character along its tape. A snapshot of each frame lets it go back to any of them."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from mathutils import Matrix

from . import core, document, ground, native, space, structs, tape
from .core import Array, Clip, Json
from .figure import Figure
from .footfalls import Footfalls, Leg
from .markers import Direction, Point
from .routes import Route
from .settings import of_type, part_name, parts_of
from .tape import Inputs, Sample


@dataclass(frozen=True)
class _Walker:
    id: int
    target: int
    direct_control: int
    followed: str
    route: Route | None


@dataclass(frozen=True)
class _Moment:
    """The state after a frame."""

    sample: Sample
    snapshot: bytes
    route_places: list[int]
    arrived: bool
    events: list[Any]


class Simulation:
    def __init__(
        self,
        armature: Any,
        figure: Figure,
        rig: Json,
        clips: dict[str, Clip],
        inputs: Inputs,
        first: Sample,
        seconds: float,
        directions: tuple[Direction, ...],
    ) -> None:
        own = armature.sinew
        self.figure, self.inputs, self._first, self._seconds = figure, inputs, first, seconds
        self._name, self._carrier = armature.name_full, own.carrier.name_full if own.carrier else ""
        self._faces_target = own.face_target
        self.rig = core.compile_rig(rig, figure.skeleton, clips)
        self.character = core.Character(self.rig)
        self._settings = [self.rig.find(structs.SETTING, item.key) for item in inputs.keyed]
        targets, parameters = self.rig.names(structs.TARGET), self.rig.names(structs.PARAMETER)
        self._targets = {
            targets.index(t.name): t.object.name_full for t in own.targets if t.object and t.name in targets
        }
        self._parameters = [parameters.index(name) if name in parameters else -1 for name in inputs.parameters]
        placed = [(owner, first.matrices[owner.name_full]) for owner in ground.objects_of(armature)]
        still = [pair for pair in placed if pair[0].name_full not in inputs.moving]
        self._ground = ground.Ground(still, [pair for pair in placed if pair not in still], own.two_sided)
        self.waypoints = [direction for direction in directions if not direction.leg]
        self._walkers = self._find_walkers(armature, targets)
        used = {name for walker in self._walkers for name in self.character.styles(walker.id)}
        # A pose that an earlier action left behind, or a style that is also assigned, would play over the styles.
        self.layers = [name for name, _ in inputs.keyed_bones if used and name not in used]
        self.keyed_bones = {bone for name, bones in inputs.keyed_bones if name not in used for bone in bones}
        layered = set(map(figure.bones.index.get, self.keyed_bones))
        self.left_to_styles = sorted({joint for name in used for joint in clips[name].joints} - layered)
        self._leg_names = {
            (self.rig.find(structs.PROCESSOR, f"{processor.set}.{processor.name}"), number): part_name(leg)
            for processor in own.processors
            for number, leg in enumerate(part for part in parts_of(processor) if part.listed)
        }
        legs = [(w.id, leg) for w in self._walkers for leg in range(self.character.body(w.id).leg_count)]
        steps = [direction for direction in directions if direction.leg]
        self._footfalls = Footfalls(steps, {leg: self._leg_name(leg) for leg in legs}, inputs.first_frame, seconds)
        self._moments: list[_Moment] = []
        self._at = -1  # the frame that the character holds
        self._incoming: tuple[Array | None, Array] = None, figure.skeleton.rest
        self._start = self._begin()

    def _find_walkers(self, armature: Any, targets: list[str]) -> list[_Walker]:
        walkers: list[_Walker] = []
        for number, (walker, owner) in enumerate(
            zip(of_type(armature, "walker"), tape.followed(armature), strict=True)
        ):
            key, target = f"{walker.set}.{walker.name}", document.walker_target(number)
            owner = owner if target in targets else None
            route = None
            if owner and owner.type == "CURVE":
                waypoints = [] if any(earlier.route for earlier in walkers) else self.waypoints
                matrix = self._first.matrices[owner.name_full]
                route = Route(owner, matrix, waypoints, self.inputs.first_frame, self._seconds)
            walkers.append(
                _Walker(
                    self.rig.find(structs.PROCESSOR, key),
                    targets.index(target) if owner else -1,
                    self.rig.find(structs.SETTING, f"{key}.direct_control"),
                    owner.name_full if owner else "",
                    route,
                )
            )
        return walkers

    @property
    def _routes(self) -> list[Route]:
        return [walker.route for walker in self._walkers if walker.route]

    def _host_root(self, sample: Sample) -> Matrix:
        matrix = sample.matrices[self._name]
        if self._carrier:
            first = self._first.matrices
            matrix = sample.matrices[self._carrier] @ first[self._carrier].inverted_safe() @ first[self._name]
        return space.TO_CORE @ matrix @ self.figure.to_model.inverted()

    def _begin(self) -> _Moment:
        self._apply_settings(self._first, None)
        home = space.placement_of(self._host_root(self._first))
        self.character.do("character_teleport", home)
        for walker in self._walkers:
            if walker.route:
                walker.route.start(self.character, walker.id, self._ground.interface)
                # Walkers share the root, so with several none may take it to its curve. They walk there.
                if len(self._walkers) > 1:
                    self.character.do("character_teleport", home)
                    walker.route.route.next = 0
        return self._moment(self._first, False)

    def _moment(self, sample: Sample, arrived: bool) -> _Moment:
        events = self.character.events()
        return _Moment(sample, self.character.save(), [route.route.next for route in self._routes], arrived, events)

    def _apply_settings(self, sample: Sample, before: Sample | None) -> None:
        for number, (item, values) in enumerate(zip(self.inputs.keyed, sample.values, strict=True)):
            if before and before.values[number] == values:
                continue
            if before and item.path.startswith("sinew.sets") and item.field.name == "active":
                owner = self.rig.find(structs.SET, item.key.rpartition(".")[0])
                self.character.do("character_switch_set", owner, structs.ENABLE if values[0] else structs.DISABLE)
            else:
                self.character.set(self._settings[number], values)
        for parameter, value in zip(self._parameters, sample.parameters, strict=True):
            if parameter >= 0:
                self.character.do("character_set_parameter", parameter, value)

    def _aim(self, target: int, matrix: Matrix, turned: bool) -> None:
        placement = space.placement_of(matrix)
        self.character.do("character_set_target", target, placement.position, placement.rotation if turned else None)

    def _steer(self, sample: Sample) -> bool:
        """True when every walker on a curve stands at its end."""
        # With direct control off, which is a word and so above 1, setting the root would push the walker.
        steered = [w for w in self._walkers if w.followed and self.character.get(w.direct_control)[0] > 1]
        if not steered or len(self._walkers) > 1:
            self.character.do("character_set_root", space.placement_of(self._host_root(sample)))
        for target, name in self._targets.items():
            self._aim(target, space.TO_CORE @ sample.matrices[name], True)
        arrivals = []
        for walker in self._walkers:
            if walker.route:
                arrivals.append(walker.route.follow(self.character, walker.id))
            elif walker.followed:
                self._aim(walker.target, space.motion_to_core(sample.matrices[walker.followed]), self._faces_target)
        return bool(arrivals) and all(arrivals)

    def _update(self, sample: Sample, seconds: float) -> None:
        character, interface = self.character, self._ground.interface
        if not self.figure.object_joints:
            character.update(seconds, interface)
            return
        # Colliders on objects are joints in model space, which a walker may be about to move.
        character.update(seconds, interface, structs.STAGE_BODY)
        to_model = space.matrix_of_placement(character.root()).inverted() @ space.TO_CORE
        for name, joint in self.figure.object_joints.items():
            character.pose[joint] = space.transform_of(to_model @ sample.matrices[name])
        character.update(seconds, interface, native.STAGES_AFTER_BODY)

    def _input_pose(self) -> Array:
        pose = self._incoming[1].copy()
        pose[self.left_to_styles] = self.figure.skeleton.rest[self.left_to_styles]
        return pose

    def _step(self, armature: Any, sample: Sample, index: int) -> None:
        before = self._moments[index - 1] if index else self._start
        if self._at != index - 1:
            self.character.restore(before.snapshot)
            for route, place in zip(self._routes, before.route_places, strict=True):
                route.route.next = place
        self._at = -2
        self._apply_settings(sample, before.sample)
        self._ground.move(sample.matrices)
        self._footfalls.direct(self.character, index)
        arrived = self._steer(sample)
        if self._incoming[0] is not sample.pose:
            self._incoming = sample.pose, self.figure.local_pose(armature, sample.pose)
        self.character.pose[:] = self._input_pose()
        self._update(sample, self._seconds if index else 0)
        self._at = index
        if index == len(self._moments):
            self._moments.append(self._moment(sample, arrived))
        else:
            self.character.events()  # or the next new frame would have them too

    def run(self, armature: Any, samples: list[Sample], index: int) -> None:
        """Brings the character to a frame of the tape."""
        while self._moments and (
            len(self._moments) > len(samples) or self._moments[-1].sample is not samples[len(self._moments) - 1]
        ):
            self._moments.pop()
            self._at = -2
        for next_index in range(len(self._moments), index):
            self._step(armature, samples[next_index], next_index)
        if self._at != index:
            self._step(armature, samples[index], index)

    def holds(self, samples: list[Sample], index: int) -> bool:
        return self._at == index and self._moments[index].sample is samples[index]

    def bases(self, armature: Any, root_stays: bool = False) -> dict[int, Matrix]:
        to_world = space.TO_BLENDER @ space.matrix_of_placement(self.character.root())
        to_armature = self.sample.matrices[self._name].inverted_safe() @ to_world
        pose, matrices = self.character.pose, self.character.matrices
        return self.figure.bases(armature, self._incoming[1], pose, matrices, to_armature, root_stays)

    def bases_of(self, armature: Any, pose: Array, root_motion: Any) -> dict[int, Matrix]:
        """For a pose of a cycle, which starts where the armature is."""
        to_armature = self.figure.to_model.inverted() @ space.matrix_of_placement(root_motion)
        return self.figure.bases(armature, self._incoming[1], pose, self.figure.skeleton.matrices(pose), to_armature)

    def cycle(self, kind: int, fps: float, frames: int, speed: float) -> core.Cycle:
        """Of the first walker, with the settings and the incoming pose of this frame."""
        pose = self._input_pose()
        definition = native.sized(structs.CycleDef, character=self.character.handle, walker=self._walkers[0].id)
        definition.kind, definition.fps, definition.frames, definition.speed = kind, fps, frames, speed
        definition.input = pose.ctypes.data
        return core.Cycle(definition, len(pose))

    def _leg_name(self, key: Leg) -> str:
        return self._leg_names.get(key, f"leg_{key[1] + 1}")

    def legs_named(self, bits: int) -> list[str]:
        """Of the first walker."""
        return [self._leg_name((self._walkers[0].id, leg)) for leg in range(bits.bit_length()) if bits >> leg & 1]

    @property
    def sample(self) -> Sample:
        return self._moments[self._at].sample

    @property
    def footfalls(self) -> list[str]:
        """The legs that came down on this frame."""
        events = self._moments[self._at].events
        return [self._leg_name((event.source, event.leg)) for event in events if event.type == structs.EVENT_FOOTFALL]

    def _events(self, kind: int) -> Iterator[tuple[int, Any, Point]]:
        """Of the frames that have been run: each one's place on the tape, itself, and its point in Blender's world."""
        for index, moment in enumerate(self._moments):
            for event in (event for event in moment.events if event.type == kind):
                yield index, event, space.point_to_blender(event.point)

    def landings(self) -> dict[str, list[tuple[int, Point]]]:
        """The frame and the place of each footfall so far, by leg."""
        found: dict[str, list[tuple[int, Point]]] = {}
        for index, event, point in self._events(structs.EVENT_FOOTFALL):
            leg = self._leg_name((event.source, event.leg))
            found.setdefault(leg, []).append((self.inputs.first_frame + index, point))
        return found

    def misses(self) -> list[tuple[Direction, Point]]:
        """Each marker that it has missed so far, and the nearest that it got."""
        steps = self._events(structs.EVENT_FOOTFALL_MISSED)
        found = [(self._footfalls.at((event.source, event.leg), index), point) for index, event, point in steps]
        for _, event, point in self._events(structs.EVENT_WAYPOINT_MISSED):
            found.append((self._routes[0].waypoints.get(event.leg), point))
        return [(direction, point) for direction, point in found if direction]

    def has_run_to(self, frame: int) -> bool:
        return len(self._moments) > frame - self.inputs.first_frame

    @property
    def leg_length(self) -> float:
        return float(self.character.body(self._walkers[0].id).leg_length)

    @property
    def ground_point(self) -> Point:
        """Under the first walker's hips."""
        return space.point_to_blender(self.character.body(self._walkers[0].id).ground)

    @property
    def follows_curve(self) -> bool:
        return bool(self._routes)

    @property
    def arrived(self) -> bool:
        return self._moments[self._at].arrived

    @property
    def has_end(self) -> bool:
        return bool(self._routes) and not any(route.route.closed for route in self._routes)

    @property
    def blocked(self) -> bool:
        return any(self.character.body(walker.id).blocked for walker in self._walkers)
