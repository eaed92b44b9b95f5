extends "case.gd"


func test_walk_to_moves_the_models_root():
	add_floor()
	var hound = add_model("hound")
	var footfalls = listen(hound.footfall)
	hound.walk_to(Vector3(2, 0, 3))
	check(await comes(hound.arrived, 15), "it arrives")
	check_near(hound.get_body().ground, Vector3(2, 0, 3), 0.05, "the ground under it")
	check_near(hound.owner.position, Vector3(2, 0, 3), 0.2, "the model")
	check(hound.get_parent().transform == Transform3D.IDENTITY and level.position == Vector3.ZERO, "no other node moves")
	check(hound.owner.basis.z.dot(Vector3(2, 0, 3).normalized()) > 0.9, "it faces the way that it went")
	var legs = {}
	for footfall in footfalls:
		legs[footfall[0]] = true
		check(abs(footfall[1].y) < 1e-3 and footfall[2].y > 0.99 and footfall[3] is StaticBody3D, "a footfall is on the floor")
	check(legs.size() == 4 and legs.has_all(hound.get_feet().keys()), "every leg steps")


func test_a_velocity_steers_until_it_is_stopped():
	add_floor()
	var spider = add_model("spider")
	spider.velocity = Vector3(1.5, 0, 0)
	await frames(180)
	check_near(spider.get_body().velocity, Vector3(1.5, 0, 0), 0.25, "its velocity")
	spider.stop()
	await frames(180)
	check(spider.get_body().standing and spider.owner.position.x > 3, "it stands further on")


func test_it_follows_a_goal_that_moves():
	add_floor()
	var hound = add_model("hound")
	var goal = add(Marker3D.new(), level, Vector3(0, 0, 2))
	hound.goal = goal.get_path()
	check(await comes(hound.arrived, 10), "it arrives")
	goal.position = Vector3(-2, 0, 3)
	check(await comes(hound.arrived, 15), "it arrives again")
	check_near(hound.get_body().ground, goal.position, 0.05, "its place")
	goal.free()
	await frames(2)
	expect(["The node of `goal` is missing"])


func test_a_path_in_the_air_is_walked_on_the_ground_and_a_closed_one_never_ends():
	add_floor()
	var spider = add_model("spider")
	spider.set_setting("speed", 3)
	var path = add_path([Vector3.ZERO, Vector3(0, 0, 5), Vector3(5, 0, 5), Vector3(5, 0, 0)], true)
	path.position = Vector3(1, 0.7, 0)
	spider.follow_path = path.get_path()
	var arrivals = listen(spider.arrived)
	var visits = []
	for i in 1200:
		await process_frame
		for corner in 4:
			var gap = spider.owner.position - path.to_global(path.curve.get_point_position(corner))
			if Vector2(gap.x, gap.z).length() < 1.5 and (visits.is_empty() or visits[-1] != corner):
				visits.append(corner)
	check(visits.slice(0, 6) == [0, 1, 2, 3, 0, 1] and arrivals.is_empty(), "it goes round: %s" % [visits])


func test_a_wall_blocks_it_and_an_agent_finds_the_way_round():
	add_floor()
	add_box(Vector3(5, 3, 0.5), Vector3(0, 3, 3))
	var hound = add_model("hound")
	hound.set_setting("speed", 1.5)
	hound.walk_to(Vector3(0, 0, 6))
	check(await comes(hound.blocked, 10), "it is blocked")
	check(hound.owner.position.z < 2.75, "it stays before the wall")

	var region = add(NavigationRegion3D.new())
	var mesh = NavigationMesh.new()
	var geometry = NavigationMeshSourceGeometryData3D.new()
	mesh.geometry_parsed_geometry_type = NavigationMesh.PARSED_GEOMETRY_STATIC_COLLIDERS
	mesh.agent_radius = 0.75
	NavigationServer3D.parse_source_geometry_data(mesh, geometry, level)
	NavigationServer3D.bake_from_source_geometry_data(mesh, geometry)
	NavigationServer3D.map_set_use_async_iterations(level.get_world_3d().navigation_map, false)
	NavigationServer3D.region_set_use_async_iterations(region.get_rid(), false)
	region.navigation_mesh = mesh
	await frames(5)
	hound.navigation_agent = add(NavigationAgent3D.new(), hound.owner).get_path()
	hound.walk_to(Vector3(0, 0, 6))
	check(await comes(hound.arrived, 30), "it arrives")
	check_near(hound.get_body().ground, Vector3(0, 0, 6), 0.1, "its place")


func test_it_jumps():
	add_floor()
	var hound = add_model("hound")
	await frames(10)
	var take_offs = listen(hound.took_off)
	var landings = listen(hound.landed)
	hound.jump(Vector3(0, 3, 2))
	await frames(20)
	check(hound.owner.position.y > 0.3 and take_offs.size() == 1, "it is in the air")
	await frames(90)
	check(landings.size() == 1 and landings[0][0] > 2 and hound.owner.position.z > 1, "it lands further on")


func add_body(legs):
	var body = add(add_shape(CharacterBody3D.new(), Vector3(0.5, 1.8, 0.5), Vector3.UP * 0.9))
	var player = add_model("player", Vector3.ZERO, body)
	player.legs = legs
	return player


func drive(body, count):
	for i in count:
		await physics_frame
		body.velocity.y -= 9.8 / 60
		body.move_and_slide()


func test_it_follows_a_character_body_and_its_jumps():
	add_floor()
	var player = add_body(0)
	var body = player.owner.get_parent()
	var footfalls = listen(player.footfall)
	var take_offs = listen(player.took_off)
	var landings = listen(player.landed)
	body.velocity.z = 1.5
	await drive(body, 120)
	check(footfalls.size() >= 3 and take_offs.is_empty(), "it walks")
	check(footfalls.all(func(footfall): return footfall[3] != body), "its own body is not ground")
	body.velocity.y = 5
	await drive(body, 30)
	check(player.get_body().airborne and posed(player, "left_foot").origin.y > 1, "its feet leave the ground")
	await drive(body, 90)
	check(take_offs.size() == 1 and landings.size() == 1, "it takes off and lands once")
	check(player.owner.transform == Transform3D.IDENTITY, "the model stays in its body")

	player.walk_to(Vector3(2, 0, 7))
	check(await comes(player.arrived, 15), "it can be steered too")
	check_near(body.position, Vector3(2, 0, 7), 0.1, "its body")


func test_foot_placement_lets_go_while_its_body_jumps():
	add_floor()
	var player = add_body(1)
	var body = player.owner.get_parent()
	await drive(body, 30)
	body.velocity.y = 3
	await drive(body, 18)
	check_near(posed(player, "left_foot").origin.y, body.position.y + 0.08, 0.03, "the ankle's height")
	check(player.get_setting("foot_placement.weight") == 1, "the user's weight is as it was")


func test_released_it_follows_its_node_and_teleports_in_mid_stride():
	add_floor()
	var hound = add_model("hound")
	hound.velocity = Vector3(0, 0, 1)
	await frames(100)
	var before = hound.owner.to_local(posed(hound, "left_front_foot").origin)
	hound.teleport(Transform3D(Basis(Vector3.UP, 0), Vector3(10, hound.owner.position.y, 0)))
	await frames(1)
	check_near(hound.owner.to_local(posed(hound, "left_front_foot").origin), before, 0.06, "a foot")
	check_near(hound.owner.position.x, 10, 0.01, "the model")
	hound.release()
	hound.owner.position = Vector3(10, 0, 0)
	var footfalls = listen(hound.footfall)
	for i in 120:
		hound.owner.position.z += 0.01
		await process_frame
	check_near(hound.owner.position, Vector3(10, 0, 1.2), 1e-3, "the model")
	check(footfalls.size() > 4, "its feet keep up")
