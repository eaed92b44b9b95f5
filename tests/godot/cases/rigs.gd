extends "case.gd"

const HUMANOID = "res://addons/sinew/humanoid.rig.json"


func row(modifier, property):
	return modifier.get_property_list().filter(func(each): return each.name == property).front()


func test_a_rig_file_loads_in_any_encoding():
	var text = '{"version": 1, // é\r\n "sets": [{"name": "Émile", "processors": [{"type": "walker"},]}]}'
	var files = [text.to_utf8_buffer(), ("\uFEFF" + text).to_utf8_buffer(), ("\uFEFF" + text).to_utf16_buffer()]
	for i in files.size():
		var path = "user://%d.rig.json" % i
		FileAccess.open(path, FileAccess.WRITE).store_buffer(files[i])
		var hound = add_model("hound")
		hound.rig = load(path)
		check(hound.get_set_names() == PackedStringArray(["Émile"]), "file %d is read" % i)
	FileAccess.open("user://plain.json", FileAccess.WRITE).store_string("[1]")
	check(load("user://plain.json") is JSON, "other JSON is left to Godot")


func test_sets_are_switched_by_name_and_targets_are_nodes():
	add_floor()
	var player = add_model("player")
	player.libraries = [load(HUMANOID)]
	var box = add(Marker3D.new(), level, Vector3(0, 1.1, 0.35))
	player.set("targets/box/node", box.get_path())
	var heard = [player.set_enabled, player.set_disabled, player.set_weight_changed].map(listen)
	await frames(5)
	player.enable("Carry, Hit Reaction")
	await frames(60)
	check(heard[0] == [["Hit Reaction"], ["Carry"]] or heard[0] == [["Carry"], ["Hit Reaction"]], "both start")
	check(["Carry", 1.0] in heard[2] and player.get_set_weight("Carry") == 1, "it fades in")
	for height in [1.1, 1.4]:
		box.position.y = height
		await frames(2)
		var between = posed(player, "left_hand").origin.lerp(posed(player, "right_hand").origin, 0.5)
		check_near(between, box.position, 0.12, "the point between its hands")
	var head = posed(player, "head").origin
	player.hit("chest", Vector3(3, 0, 0))
	await frames(12)
	check(posed(player, "head").origin.x > head.x + 0.05, "it gives way to a blow")
	player.disable("Carry", true)
	await frames(2)
	check(heard[1] == [["Carry"]], "it ends at once")
	box.free()
	await frames(2)
	expect(['The node of the target "box" is missing'])


func test_a_target_gives_its_rotation_when_asked():
	var player = add_model("player")
	var reach = {"type": "copy_transform", "joint": "left_hand", "target": "cup"}
	player.rig = rig_of([{"name": "Reach", "processors": [reach]}])
	var cup = add(Marker3D.new(), level, Vector3(0.3, 1.2, 0.3))
	cup.rotation.y = 1
	player.set_target("cup", cup)
	for turn in [0, 1]:
		player.set("targets/cup/use_rotation", turn == 1)
		await frames(2)
		check_near(posed(player, "left_hand").basis.get_euler().y, turn, 1e-3, "the hand's turn")
	player.set_target("cup", Transform3D(Basis(Vector3.UP, 0.5), Vector3.ONE))
	await frames(2)
	check(posed(player, "left_hand").is_equal_approx(Transform3D(Basis(Vector3.UP, 0.5), Vector3.ONE)), "a fixed place")


func test_properties_come_from_the_tables_with_the_main_ones_first():
	var hound = add_model("hound")
	var names = hound.get_property_list().map(func(each): return each.name)
	var walker = "settings/Walk/walker/"
	var order = ["speed", "arm_swing", "acceleration", "left_front/step_height"].map(func(name): return names.find(walker + name))
	check(order[0] > 0 and order[0] < order[1] and order[1] < order[2] and order[2] < order[3], "their order: %s" % [order])
	check(row(hound, walker + "max_slope").hint_string == "0,89,0.001,suffix:°", "a range")
	check("trot" in row(hound, walker + "gait").hint_string, "a choice")
	check(hound.get(walker + "speed") == "auto" and hound.describe_setting(walker + "speed").words == ["auto"], "a word")

	hound.set(walker + "stride", 1.5)
	check(hound.get_setting("stride") == 1.5 and hound.property_get_revert(walker + "stride") == 1, "it can revert")
	check(row(hound, walker + "stride").usage & PROPERTY_USAGE_STORAGE, "a change is saved")
	hound.set(walker + "stride", hound.property_get_revert(walker + "stride"))
	check(not row(hound, walker + "stride").usage & PROPERTY_USAGE_STORAGE, "a default is not")


func test_a_leg_follows_its_walker_unless_it_has_its_own_value():
	var hound = add_model("hound")
	hound.set_setting("left_front.stance_width", 2)
	hound.set_setting("stance_width", 1.5)
	check([hound.get_setting("left_front.stance_width"), hound.get_setting("left_back.stance_width")] == [2.0, 1.5], "its own")
	hound.set_setting("left_front.stance_width", null)
	hound.set_setting("stance_width", 0.5)
	check(hound.get_setting("left_front.stance_width") == 0.5, "reverted, it follows again")


func test_a_structural_setting_or_an_edit_makes_a_new_rig_in_mid_stride():
	add_floor()
	var hound = add_model("hound")
	hound.set_setting("speed", 1.25)
	hound.walk_to(Vector3(0, 0, 20))
	await frames(120)
	var foot = posed(hound, "left_front_foot").origin
	hound.set_setting("rate", 90)
	await frames(1)
	check('"rate": 90' in hound.get_rig_text() and hound.get_setting("speed") == 1.25, "both settings hold")
	check_near(posed(hound, "left_front_foot").origin, foot, 0.08, "a foot")
	var rig = SinewRig.new()
	rig.text = hound.get_rig_text()
	hound.rig = rig
	await frames(1)
	rig.text = rig.text.replace('"Springs"', '"Tail"')
	await frames(1)
	check(hound.get_set_names() == PackedStringArray(["Walk", "Tail"]), "the edit is seen")
	expect(['A setting is ignored: there is no setting "Springs.tail.rate"'])
	check_near(hound.get_body().velocity.z, 1.25, 0.2, "its speed")


func test_typed_calls_and_a_copy():
	var hound: SinewModifier3D = add_model("hound")
	var rig: SinewRig = rig_of([{"name": "Amble", "processors": [{"type": "walker"}]}])
	hound.rig = rig
	var same: SinewRig = hound.get_rig()
	var accepted: bool = hound.set_setting("gait", "pace")
	var names: PackedStringArray = hound.get_set_names()
	var copy: SinewModifier3D = hound.duplicate()
	check(same == rig and accepted and names[0] == "Amble", "values come back")
	check(copy.rig == rig and copy.get("settings/Amble/walker/gait") == "pace", "the copy has the settings")
	copy.free()


func test_debug_lines_are_in_the_world():
	add_floor()
	var hound = add_model("hound", Vector3(10, 0, 0))
	await frames(5)
	var lines = hound.get_debug_lines()
	check(lines.has("foothold") and lines.foothold.size() % 2 == 0, "footholds are drawn")
	check_near(lines.foothold[0], Vector3(10, 0, 0), 1, "a foothold")
