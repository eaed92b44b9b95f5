extends "case.gd"

const LOOK = [{"name": "Look", "processors": [{"type": "look_at", "tip": "head", "target": "look"}]}]


func yaw_of_head(modifier):
	return rad_to_deg(posed(modifier, "head").basis.get_euler().y)


func add_looker():
	var player = add_model("player")
	player.rig = rig_of(LOOK)
	player.set_target("look", Vector3(100, 1.56, 100))
	return player


func check_runs_after(modifier):
	var hands = []
	for i in 40:
		await process_frame
		hands.append(posed(modifier, "left_hand").origin.z)
		if i > 2:
			check_near(yaw_of_head(modifier), 45, 1, "the head's yaw")
	check(hands.max() - hands.min() > 0.2, "the animation swings the arms")


func test_it_runs_after_an_animation_player():
	var player = add_looker()
	player.owner.get_node("AnimationPlayer").play("Run")
	await check_runs_after(player)


func test_it_runs_after_an_animation_tree():
	var player = add_looker()
	var tree = AnimationTree.new()
	tree.tree_root = AnimationNodeAnimation.new()
	tree.tree_root.animation = "Run"
	tree.anim_player = "../AnimationPlayer"
	add(tree, player.owner)
	await check_runs_after(player)


func test_influence_and_active():
	var player = add_looker()
	for change in [["influence", 1, 45], ["influence", 0.5, 22.5], ["active", false, 0], ["active", true, 22.5]]:
		player.set(change[0], change[1])
		await frames(3)
		check_near(yaw_of_head(player), change[2], 0.5, "the yaw with %s" % [change])


func test_one_that_is_inactive_or_paused_stays_where_it_is():
	add_floor()
	var hounds = [add_model("hound"), add_model("hound"), add_model("hound")]
	for hound in hounds:
		hound.velocity = Vector3.BACK
	await frames(30)
	hounds[1].active = false
	hounds[2].owner.process_mode = Node.PROCESS_MODE_DISABLED
	var before = hounds[0].owner.position
	await frames(30)
	check(hounds[0].owner.position.z > before.z + 0.3, "the first goes on")
	check(hounds[1].owner.position == before and hounds[2].owner.position == before, "the others do not")


func test_an_update_that_takes_no_time_keeps_the_pose():
	add_floor()
	var hound = add_model("hound")
	hound.velocity = Vector3.BACK
	await frames(50)
	hound.get_skeleton().modifier_callback_mode_process = Skeleton3D.MODIFIER_CALLBACK_MODE_PROCESS_MANUAL
	var foot = posed(hound, "left_front_foot").origin
	var state = hound.save_snapshot()
	var updates = listen(hound.get_skeleton().skeleton_updated)
	hound.get_skeleton().set_bone_pose_scale(0, Vector3.ONE)
	await frames(3)
	check(updates and hound.save_snapshot() == state, "the skeleton updates, and the state stays")
	check_near(posed(hound, "left_front_foot").origin, foot, 1e-3, "a foot")
	hound.get_skeleton().advance(0.1)
	await frames(2)
	check(hound.save_snapshot() != state, "advance moves it on")


func test_styles_come_from_the_scenes_animations():
	add_floor()
	var player = add_model("player")
	player.styles = ["Idle", "Walk", "Run"]
	player.air_style = "Jump"
	for gait in [["Idle", 0], ["Walk", 1.2], ["Run", 4]]:
		player.velocity = Vector3.BACK * gait[1]
		await frames(150)
		check_near(player.get_style_weights()[gait[0]], 1, 0.1, "the weight of " + gait[0])
	player.jump(Vector3(0, 5, 4))
	await frames(25)
	check(player.get_style_weights().Jump > 0.9, "the air style plays")
	player.air_style = ""
	player.styles = ["auto"]
	check(player.get_style_weights().has_all(["Walk", "Run"]), "auto finds the cycles")


func test_an_animation_keys_settings_and_parameters():
	var player = add_looker()
	player.rig = rig_of([LOOK[0].merged({"gates": [{"type": "parameter", "name": "keen"}]})])
	var animation = Animation.new()
	for keyed in [["settings/Look/look_at/max_yaw", 40.0, 20.0], ["parameters/keen", 1.0, 0.5]]:
		var track = animation.add_track(Animation.TYPE_VALUE)
		animation.track_set_path(track, "%s:%s" % [player.owner.get_path_to(player), keyed[0]])
		animation.track_insert_key(track, 0, keyed[1])
		animation.track_insert_key(track, 0.9, keyed[2])
	var library = AnimationLibrary.new()
	library.add_animation("keys", animation)
	var mixer = add(AnimationPlayer.new(), player.owner)
	mixer.add_animation_library("", library)
	mixer.play("keys")
	await frames(27)
	check_near(yaw_of_head(player), 30 * 0.75, 1.5, "the yaw half way")
	await frames(40)
	check_near(yaw_of_head(player), 20 * 0.5, 0.5, "the yaw at the end")
