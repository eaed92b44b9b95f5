extends "case.gd"
## Plays the demo by its keys and mouse. With a display, it leaves pictures in the folder that follows `--`.

var game
var player


func press(keys, down = true):
	for key in keys:
		var event = InputEventKey.new()
		event.physical_keycode = key
		event.pressed = down
		Input.parse_input_event(event)


func hold(keys, count):
	press(keys)
	await frames(count)
	press(keys, false)


func point_at(node, button, down):
	var at = game.get_node("Camera").unproject_position(node.global_position + Vector3.UP * 0.4)
	if DisplayServer.get_name() != "headless":
		root.warp_mouse(at)
	var event = InputEventMouseButton.new()
	event.position = at
	event.button_index = button
	event.pressed = down
	Input.parse_input_event(event)


func picture(name):
	if DisplayServer.get_name() == "headless":
		return
	RenderingServer.force_draw()
	root.get_texture().get_image().save_png("%s/%s.png" % [OS.get_cmdline_user_args()[0], name])


func test_a_game():
	RenderingServer.render_loop_enabled = false
	game = add(load("res://main.tscn").instantiate())
	player = game.get_node("Player")
	var hound = game.get_node("Hound")
	var spiders = game.find_children("Spider?", "", false)
	var spider_steps = spiders.map(func(spider): return listen(spider.sinew.footfall))
	var steps = listen(player.sinew.footfall)
	var landings = listen(player.sinew.landed)
	await frames(200)
	await hold([KEY_D], 90)
	picture("chased")
	await hold([KEY_D], 100)
	picture("stairs")
	await hold([KEY_D], 110)
	await frames(40)
	check_near(player.position.y, 1.28, 0.02, "the player's height on the terrace")
	var treads = steps.filter(func(step): return step[3].name.begins_with("Stair"))
	check(treads.size() >= 3 and treads.all(func(step): return step[2].y > 0.99), "its feet take the treads, not the ramp")

	spiders.sort_custom(func(a, b): return a.position.distance_to(player.position) < b.position.distance_to(player.position))
	for i in 40:
		point_at(spiders[0], MOUSE_BUTTON_RIGHT, true)
		await process_frame
	var skeleton = player.sinew.get_skeleton()
	await skeleton.skeleton_updated
	var arm = ["right_upper_arm", "right_hand"].map(
		func(bone): return skeleton.to_global(skeleton.get_bone_global_pose(skeleton.find_bone(bone)).origin))
	await process_frame
	check(arm[0].direction_to(arm[1]).dot(arm[0].direction_to(player.get_node("Aim").position)) > 0.8, "it aims")
	picture("aim")
	for down in [true, false]:
		point_at(spiders[0], MOUSE_BUTTON_LEFT, down)
		await frames(4)
	point_at(spiders[0], MOUSE_BUTTON_RIGHT, false)
	check(player.sinew.get("parameters/fire") == 1, "it fires")

	press([KEY_SHIFT, KEY_S])
	await frames(22)
	await hold([KEY_SPACE], 25)
	check(player.sinew.get_body().airborne, "it jumps")
	picture("jump")
	await frames(60)
	press([KEY_S], false)
	await hold([KEY_A], 80)
	check(landings and player.sinew.get_style_weights().Run > 0.8, "it lands and runs")
	picture("run")
	await frames(600)
	picture("caught")
	check(hound.position.distance_to(player.position) < 2, "the hound comes to heel")
	for i in spiders.size():
		check(spiders[i].position.distance_to(player.position) < 2, "a spider catches up")
		check(spider_steps[i].any(func(step): return step[3] and "Wall" in step[3].name and step[2].y > 0.9), "over a wall")
