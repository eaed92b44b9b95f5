"""Walks from other files on the sample avatars, judged by the avatars' own humanoid maps."""

import numpy as np
from baked import ASSETS, BakeCase, frames, main, read

AVATARS = sorted(ASSETS.glob("vrm/*.vrm"))
LIBRARY = ASSETS / "characters/quaternius_ual/AnimationLibrary_Godot_Standard.gltf"
CAPTURE = ASSETS / "bvh/cmu_walk.bvh"


def humanoid(model):
    """Each bone's node, and the way that the avatar faces along Z."""
    extensions = model.json["extensions"]
    if "VRM" in extensions:
        return {b["bone"]: b["node"] for b in extensions["VRM"]["humanoid"]["humanBones"]}, -1
    return {name: b["node"] for name, b in extensions["VRMC_vrm"]["humanoid"]["humanBones"].items()}, 1


def limb(model, *nodes):
    """The path of each joint, their places at rest, and the limb's length."""
    rest = model.world()[0, nodes, :3, 3]
    return frames(model)[1][:-1, :, :3, 3][:, nodes], rest, np.linalg.norm(np.diff(rest, axis=0), axis=1).sum()


def unit(vectors):
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


class Retarget(BakeCase):
    def check(self, source, clip, leg, arm):
        original = read(self.bake(source, "source.glb", clip=clip))
        their_leg, _, their_length = limb(original, *map(original.node, leg))
        their_arm = limb(original, *map(original.node, arm))[0]
        their_steps = np.diff(their_leg[1:, 2], axis=0) / their_length
        low = their_leg[2:, 2, 1] < their_leg[1:, 2, 1].min() + 0.03 * their_length
        for avatar in AVATARS:
            with self.subTest(avatar.name):
                model = read(self.bake(avatar, "out.vrm", clip_from=source, clip=clip))
                bones, facing = humanoid(model)
                turn = np.array([facing, 1, facing])
                our_leg, rest, length = limb(model, bones["leftUpperLeg"], bones["leftLowerLeg"], bones["leftFoot"])
                our_arm = limb(model, bones["leftUpperArm"], bones["leftLowerArm"], bones["leftHand"])[0]
                slip = (np.diff(our_leg[1:, 2], axis=0) * turn / length - their_steps)[low][:, [0, 2]]
                slide = np.linalg.norm(slip, axis=1).sum() / np.linalg.norm(their_steps, axis=1).sum()
                height = (our_leg[:, 2, 1].min() - rest[2, 1]) / length
                print(f"{source.name} on {avatar.name}: added slide {slide:.4f}, lowest ankle {height:+.3f}")
                self.assertLess(slide, 0.02)
                self.assertLess(abs(height), 0.03)
                agreement = unit(np.diff(our_arm * turn, axis=1)) * unit(np.diff(their_arm, axis=1))
                self.assertGreater(agreement.sum(axis=2)[1:].min(), np.cos(np.radians(1)))

    def test_capture(self):
        self.check(CAPTURE, "#0", ["LeftUpLeg", "LeftLeg", "LeftFoot"], ["LeftArm", "LeftForeArm", "LeftHand"])

    def test_library_walk(self):
        self.check(LIBRARY, "Walk_Loop", ["DEF-thigh.L", "DEF-shin.L", "DEF-foot.L"],
                   ["DEF-upper_arm.L", "DEF-forearm.L", "DEF-hand.L"])

    def test_vrma_moves_an_avatar(self):
        for source in ASSETS.glob("vrm/*.vrma"):
            world = frames(read(self.bake(AVATARS[0], "out.vrm", clip_from=source)))[1]
            self.assertGreater(np.ptp(world[..., :3, 3], axis=0).max(), 0.05, source.name)

    def test_a_clip_on_its_own_model_is_unchanged(self):
        own = frames(read(self.bake(LIBRARY, "own.glb", clip="Walk_Loop")))[1]
        moved = frames(read(self.bake(LIBRARY, "moved.glb", clip="Walk_Loop", clip_from=LIBRARY)))[1]
        self.assertLess(np.abs(own - moved)[..., :3, 3].max(), 0.01)

    def test_another_kind_of_creature_is_refused(self):
        shot = self.folder / "horse.json"
        shot.write_text(f'{{"version": 1, "model": "{ASSETS}/creatures/m2m_horse.glb", "clip_from": "{CAPTURE}"}}')
        result = self.sinew("bake", shot, "-o", self.folder / "horse.glb")
        self.assertEqual(result.returncode, 1)
        self.assertRegex(result.stderr, "same kind of creature")


if __name__ == "__main__":
    main()
