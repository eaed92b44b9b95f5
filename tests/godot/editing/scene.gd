@tool
extends SceneTree
## The values that the editor gives the scene. As a game, it checks them and lets the scene run.


static func values():
	return {
		"libraries": [load("res://addons/sinew/humanoid.rig.json")],
		"styles": PackedStringArray(["Idle", "Walk"]),
		"collision_mask": 5,
		"goal": NodePath("../../../Goal"),
		"influence": 0.75,
		"targets/look/node": NodePath("../../../Goal"),
		"targets/look/use_rotation": true,
		"parameters/fire": 2.0,
		"settings/Look/active": true,
		"settings/Look/look_at/root": "neck",
		"settings/Pick Up/enable_time": 1.5,
		"settings/Walk/walker/speed": 1.75,
		"settings/Walk/walker/climb": "off",
		"settings/Walk/walker/body_offset": Vector3(0, -0.0625, 0),
		"settings/Walk/walker/left/step_height": 0.125,
	}


static func differences(level):
	var modifier = level.get_node("Player/Skeleton3D/Sinew")
	var wrong = values().keys().filter(func(property): return modifier.get(property) != values()[property])
	return wrong + Array(modifier.get_faults()) + ([] if modifier.rig else ["rig"])


func _initialize():
	await process_frame
	var level = load("res://level.tscn").instantiate()
	root.add_child(level)
	var modifier = level.get_node("Player/Skeleton3D/Sinew")
	for i in 600:
		await process_frame
	var arrived = level.get_node("Player").position.distance_to(level.get_node("Goal").position) < 0.2
	var looks = modifier.get_set_weight("Look") == 1 and '"root": "neck"' in modifier.get_rig_text()
	print("passed" if arrived and looks and differences(level).is_empty() else "FAILED", differences(level))
	quit()
