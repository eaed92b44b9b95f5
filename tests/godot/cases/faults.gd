extends "case.gd"


func add_walker():
	add_floor()
	var hound = add_model("hound")
	hound.velocity = Vector3.BACK
	await frames(30)
	return hound


func test_no_skeleton_and_no_bones():
	var lost = add(SinewModifier3D.new())
	expect(["It has no skeleton"])
	lost.walk_to(Vector3.ONE)
	check(not lost.enable("Walk") and lost.get_body().is_empty(), "calls fail")
	expect(["It has no rig", "It has no rig"])
	lost.reparent(add(Skeleton3D.new()))
	await frames(3)
	expect(["The skeleton has no bones"])


func test_no_legs():
	var skeleton = add(Skeleton3D.new())
	for bone in 3:
		skeleton.add_bone("link_%d" % bone)
		skeleton.set_bone_parent(bone, bone - 1)
		skeleton.set_bone_rest(bone, Transform3D(Basis.IDENTITY, Vector3.UP))
	var modifier = add(SinewModifier3D.new(), skeleton)
	modifier.walk_to(Vector3.ONE)
	await frames(5)
	expect(["no legs", "its rig has no walker"])
	check(skeleton.position == Vector3.ZERO and modifier.get_faults().size() == 2, "it stays, and says why")


func test_a_skeleton_that_is_freed_and_one_that_takes_its_place():
	var modifier = await add_walker()
	var model = modifier.owner
	modifier.owner = null
	modifier.reparent(level)
	model.free()
	await frames(3)
	expect(["It has no skeleton"])
	var spider = add_model("spider")
	modifier.reparent(spider.get_parent(), false)
	spider.free()
	await frames(90)
	check(modifier.get_feet().size() == 8 and modifier.get_faults().is_empty(), "it is a spider")
	check(modifier.get_node(modifier.get_moved_path()).position.z > 0.5, "it walks on")


func test_bones_that_change_while_it_walks():
	var hound = await add_walker()
	var skeleton = hound.get_skeleton()
	skeleton.set_bone_parent(skeleton.add_bone("saddle"), 0)
	await frames(3)
	expect(["its bones have changed"])
	check(hound.get_feet().size() == 4, "it still has its legs")
	for mesh in skeleton.find_children("*", "MeshInstance3D"):
		mesh.free()
	skeleton.clear_bones()
	await frames(3)
	expect(["The skeleton has no bones"])


func test_scales():
	var hound = await add_walker()
	var leg = hound.get_body().leg_length
	hound.owner.scale *= 3
	await frames(60)
	check_near(hound.get_body().leg_length, 3 * leg, 1e-3, "an even scale's leg length")
	check_near(hound.owner.scale, Vector3(3, 3, 3), 1e-4, "the model's scale")
	for bad in [[Vector3(1, 2, 1), "scaled unevenly"], [Vector3(-1, 1, 1), "zero, mirrored or not finite"]]:
		hound.get_parent().scale = bad[0]
		await frames(10)
		expect([bad[1]])
		hound.get_parent().transform = Transform3D.IDENTITY
		await frames(10)
		check(hound.get_faults().is_empty(), "the warning goes")
	hound.get_parent().basis = Basis(Vector3.ZERO, Vector3.ZERO, Vector3.ZERO)
	await frames(10)
	expect(["zero, mirrored or not finite"])


func test_a_skeleton_that_is_turned_and_scaled_within_its_model():
	add_floor()
	var hound = add_model("hound")
	var skeleton = hound.get_skeleton()
	var mount = Transform3D(Basis(Vector3.RIGHT, PI / 2).scaled(Vector3.ONE * 0.01), Vector3(0, 0.3, 0))
	skeleton.transform = mount
	skeleton.set_bone_rest(0, mount.affine_inverse() * skeleton.get_bone_rest(0))
	skeleton.reset_bone_poses()
	hound.walk_to(Vector3(1, 0, 2))
	check(await comes(hound.arrived, 15), "it arrives")
	check_near(hound.owner.basis.y, Vector3.UP, 1e-3, "the model's up")
	check_near(posed(hound, "left_front_foot").origin.y, 0.05, 0.03, "a foot's height")


func test_a_model_that_belongs_to_the_level_does_not_take_the_level_along():
	add_floor()
	var hound = add_model("hound")
	var model = hound.owner
	model.scene_file_path = ""
	for node in model.find_children("*") + [model]:
		node.owner = level
	hound.velocity = Vector3.BACK
	await frames(90)
	check(model.position.z > 0.5 and level.position == Vector3.ZERO, "only the model moves")
	hound.model_root = level.get_child(0).get_path()
	await frames(2)
	expect(["`model_root` is ignored"])


func test_a_broken_rig_names_its_fault_and_recovers():
	var hound = await add_walker()
	hound.set_setting("stride", 1.25)
	var rig = rig_of([{"name": "Look", "processors": [{"type": "look_at", "tip": "haed", "target": "look"}]}])
	hound.rig = rig
	await frames(3)
	expect(['did you mean "head"'])
	rig.text = "{"
	await frames(3)
	expect(["line 1"])
	hound.rig = null
	check(hound.get_faults().is_empty() and hound.get_setting("stride") == 1.25, "it has kept its settings")
	hound.set_setting("body", "nowhere")
	await frames(3)
	expect(["structural settings break the rig"])
	check(hound.get_feet().size() == 4, "it walks without them")


func test_bad_values_are_refused_with_the_reason():
	var hound = await add_walker()
	var calls = {
		'did you mean "speed"': hound.set_setting.bind("sped", 1),
		"takes a number or auto": hound.set_setting.bind("speed", "fast"),
		"takes one of auto": hound.set_setting.bind("gait", "hop"),
		"takes a Vector3": hound.set_setting.bind("body_offset", 1),
		"Walk.walker.stride": hound.set_setting.bind("stride", 50),
		"Walk.walker.duty": hound.set_setting.bind("duty", NAN),
		'did you mean "Walk"': hound.enable.bind("Wakl"),
		'no target "cup"': hound.set_target.bind("cup", Vector3.ONE),
		"takes a Node3D": hound.set_target.bind("goal", 5),
		'no parameter "mood"': hound.set_parameter.bind("mood", 1),
		"finite point": hound.walk_to.bind(Vector3.INF),
		"must be finite": hound.set_velocity.bind(Vector3.INF),
		"`legs` takes 0 to 2": hound.set_legs.bind(7),
		"takes a SinewRig": hound.call.bind("set_rig", Resource.new()),
		"time above zero": hound.step.bind(-1),
	}
	for reason in calls:
		check(not calls[reason].call(), reason)
		expect([reason])
	hound.styles = ["Walk"]
	await frames(2)
	expect(["`styles` needs the model's AnimationPlayer"])
	hound.follow_path = level.get_path()
	await frames(2)
	expect(["`follow_path` must be a Path3D"])
