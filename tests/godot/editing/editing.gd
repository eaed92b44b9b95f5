@tool
extends EditorPlugin
## Does the step that follows `--` in the editor, and quits.

const Scene = preload("scene.gd")


func _ready():
	if not OS.get_cmdline_user_args():
		return
	await frames(20)
	while EditorInterface.get_resource_filesystem().is_scanning():
		await frames(20)
	EditorInterface.open_scene_from_path("res://level.tscn")
	await frames(10)
	await call(OS.get_cmdline_user_args()[0], EditorInterface.get_edited_scene_root())
	get_tree().quit()


func frames(count):
	for i in count:
		await get_tree().process_frame


func check(condition, what):
	print("passed " if condition else "FAILED ", what)


func field(property):
	var fields = EditorInterface.get_inspector().find_children("*", "EditorProperty", true, false)
	return fields.filter(func(each): return each.get_edited_property() == property).front()


func hips_of(modifier):
	var skeleton = modifier.get_skeleton()
	await skeleton.skeleton_updated
	var hips = skeleton.to_global(skeleton.get_bone_global_pose(0).origin)
	await frames(1)
	return hips


func edit(level):
	var modifier = SinewModifier3D.new()
	modifier.name = "Sinew"
	level.get_node("Player/Skeleton3D").add_child(modifier)
	modifier.owner = level
	EditorInterface.get_selection().add_node(modifier)
	EditorInterface.edit_node(modifier)
	await frames(10)
	check(modifier.get_faults().is_empty() and modifier.get_debug_lines().has("foothold"), "it rigs itself and draws")
	check(modifier.get_gizmos().any(func(gizmo): return gizmo.get_plugin()._get_gizmo_name() == "Sinew"), "it has a gizmo")

	var speed = field("settings/Walk/walker/speed")
	var choice = speed.find_children("*", "OptionButton", true, false)[0]
	check(choice.text == "auto", "a word is shown")
	choice.select(1)
	choice.item_selected.emit(1)
	speed.find_children("*", "EditorSpinSlider", true, false)[0].value = 1.75
	await frames(3)
	check(modifier.get_setting("speed") == 1.75, "a number can be chosen")

	var home = await hips_of(modifier)
	modifier.preview = 2
	await frames(90)
	var away = await hips_of(modifier)
	check(away.distance_to(home) > 1 and level.get_node("Player").position == Vector3.ZERO, "only bones walk in the preview")
	modifier.styles = ["Stroll"]
	check("Stroll" in "".join(modifier.get_faults()), "a fault is shown")
	modifier.styles = []
	await frames(5)

	var buttons = EditorInterface.get_inspector().find_children("*", "Button", true, false)
	buttons.filter(func(button): return button.text == "Edit the Proposed Rig")[0].pressed.emit()
	await frames(3)
	check('"walker"' in modifier.rig.text, "the proposed rig can be edited")
	for property in Scene.values():
		modifier.set(property, Scene.values()[property])
	await frames(5)
	EditorInterface.save_scene_as("res://level.tscn", false)
	check("Pick Up" in FileAccess.get_file_as_string("res://level.tscn"), "it is saved")


func reopen(level):
	check(Scene.differences(level).is_empty(), "its settings are whole %s" % [Scene.differences(level)])
	check(level.get_node("Player").transform == Transform3D.IDENTITY, "the preview moved no node")
	check(not "bones/" in FileAccess.get_file_as_string("res://level.tscn"), "nor did it save a pose")
