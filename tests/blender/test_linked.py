"""A character that is linked into a shot, with a library override."""

import bpy
import scenes
from scenes import FEET, at


class Linked(scenes.Case):
    def linked(self, name="Dog"):
        """Saves the scene as an asset, and links an armature of it into an empty one."""
        asset = str(self.folder / "asset.blend")
        bpy.data.collections.new("Character").objects.link(bpy.data.objects[name])
        bpy.context.scene.collection.children.link(bpy.data.collections["Character"])
        bpy.ops.wm.save_as_mainfile(filepath=asset)
        bpy.ops.wm.read_homefile(use_empty=True)
        with bpy.data.libraries.load(asset, link=True) as (_, wanted):
            wanted.collections = ["Character"]
        return wanted.collections[0]

    def overridden(self, name="Dog"):
        context = bpy.context
        self.linked(name).override_hierarchy_create(context.scene, context.view_layer, do_fully_editable=True)
        return bpy.data.objects[name, None]

    def reopened(self, name="Dog"):
        self.reopen()
        return bpy.data.objects[name, None]

    def test_it_walks_and_bakes_and_the_shot_keeps_its_settings(self):
        scenes.ik_dog()
        dog, ground = self.overridden(), scenes.hills()
        rest = at(1, dog)
        walker = scenes.walk(dog, ground, scenes.add("Goal", location=(2, -9, 0)))
        walker.gait, walker.parts[1].step_height = "trot", 0.3
        scenes.key(walker, "speed", {1: 0.5, 80: 1.5})
        scenes.select_bones(dog, "tail1", "tail2")
        bpy.ops.sinew.add_springs()
        self.assertFalse(walker.is_property_readonly("speed") or dog.sinew.is_property_readonly("live"))
        self.assertLess(scenes.footing(dog, ground, FEET, range(1, 90), 0.01)[0], 0.03)
        live = at(90, dog)
        self.assert_apart(live, rest, 2)
        dog = self.reopened()
        self.assert_close(at(90, dog), live, 1e-5)
        bpy.ops.sinew.bake(frame_end=90)
        dog = self.reopened()
        self.assertFalse(dog.sinew.live)
        self.assert_close(at(90, dog), live, 1e-4)
        dog.sinew.live = True
        self.assert_close(at(90, dog), live, 1e-5)
        dog.sinew.live = False
        self.assert_close(at(90, self.reopened()), rest, 1e-4)

    def test_a_rig_from_the_asset_is_tuned_in_the_shot(self):
        dog = scenes.dog()
        rest = at(1, dog)
        scenes.walk(dog)
        dog = self.overridden()
        scenes.select(dog)
        dog.sinew.follow = scenes.add("Goal", location=(0, -20, 0))
        slow = at(90, dog)
        dog.sinew.processors[0].walker.speed = 3
        dog.sinew.processors[0].walker.parts[0].step_height = 0.3
        fast = at(90, dog)
        self.assert_apart(slow, fast, 2)
        with self.assertRaisesRegex(RuntimeError, "comes from the linked file"):
            bpy.ops.sinew.remove(what="PROCESSOR")
        dog = self.reopened()
        self.assert_close(at(90, dog), fast, 1e-5)
        dog.sinew.live = False
        self.assert_close(at(9, dog), rest, 1e-6)
        dog.pose.bones["neck"].rotation_quaternion = (0.9, 0, 0, 0.4)
        posed = at(9, dog)
        for live in (True, False):
            dog.sinew.live = live
        self.assert_close(at(9, self.reopened()), posed, 1e-6)

    def test_a_linked_action_is_a_style(self):
        dog = scenes.dog()
        scenes.walk(dog, scenes.add("Goal", location=(0, -20, 0))).step_height = 0.3
        bpy.ops.sinew.bake(name="Prance", frame_start=60, frame_end=160)
        dog.sinew.baked_action = None
        bpy.ops.sinew.remove(what="PROCESSOR")
        dog = self.overridden()
        scenes.walk(dog, scenes.add("Aim", location=(20, 0, 0)))
        dog.sinew.follow = bpy.data.objects["Aim"]
        bpy.ops.sinew.add_style(action="Prance")
        live = at(90, dog)
        self.assertEqual(scenes.fault(dog), "")
        dog = self.reopened()
        self.assertEqual(dog.sinew.processors[0].walker.styles[0].action.name, "Prance")
        self.assert_close(at(90, dog), live, 1e-5)
        with self.assertRaisesRegex(RuntimeError, "linked from another file"):
            bpy.ops.sinew.bake(into="Prance", frame_end=9)

    def test_without_an_override_it_says_how_to_make_one(self):
        scenes.dog()
        character = self.linked()
        bpy.context.scene.collection.children.link(character)
        scenes.select(bpy.data.objects["Dog"])
        with self.assertRaisesRegex(RuntimeError, "Library Override"):
            bpy.ops.sinew.walk()
