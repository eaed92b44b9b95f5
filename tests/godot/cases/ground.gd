extends "case.gd"


func lowest_foot(modifier):
	return modifier.get_feet().values().map(func(foot): return foot.contact.y).min()


func test_it_takes_stairs():
	add_floor()
	for step in 5:
		add_box(Vector3(4, 0.15, 6), Vector3(0, 0.15 * (step + 1), 4 + 0.3 * step))
	var player = add_model("player")
	player.walk_to(Vector3(0, 0.75, 4))
	check(await comes(player.arrived, 15), "it arrives")
	check_near(posed(player, "left_foot").origin.y, 0.83, 0.02, "the ankle's height")


func test_a_spider_goes_over_a_wall():
	add_floor()
	add_box(Vector3(30, 3, 2), Vector3(0, 3, 4))
	var spider = add_model("spider")
	var footfalls = listen(spider.footfall)
	spider.set_setting("speed", 2)
	spider.walk_to(Vector3(0, 0, 9))
	check(await comes(spider.arrived, 30), "it arrives")
	check(footfalls.any(func(footfall): return footfall[2].z < -0.99), "it treads on the wall's face")
	check_near(spider.get_body().ground, Vector3(0, 0, 9), 0.1, "its place")


func test_only_the_masks_layers_are_ground():
	add_floor()
	add_box(Vector3(4, 0.1, 4), Vector3(0, 0.1, 0)).collision_layer = 2
	var below = add_model("hound")
	var above = add_model("hound")
	above.collision_mask = 3
	await frames(30)
	check_near(lowest_foot(below), 0, 0.005, "the foot that ignores the layer")
	check_near(lowest_foot(above), 0.1, 0.005, "the foot that does not")


func test_its_own_bodies_are_not_ground_even_when_added_later():
	add_floor()
	var hound = add_model("hound")
	hound.velocity = Vector3(0, 0, 1)
	await frames(30)
	add(add_shape(StaticBody3D.new(), Vector3(2, 0.2, 3)), hound.owner)
	var footfalls = listen(hound.footfall)
	await frames(180)
	check(footfalls.size() > 8 and footfalls.all(func(footfall): return footfall[1].y < 0.01), "it treads on the floor")


func ride(platform):
	add_box(Vector3(6, 0.5, 6), Vector3.ZERO, platform)
	var hound = add_model("hound", Vector3(1, 0, 0))
	hound.stop()
	await frames(30)
	var foot = posed(hound, "left_front_foot").origin
	var footfalls = listen(hound.footfall)
	for i in 120:
		await physics_frame
		platform.transform = Transform3D(Basis(Vector3.UP, 0.005 * i), Vector3(0.02, 0.01, 0) * i)
	await frames(3)
	check_near(hound.owner.position, platform.to_global(Vector3(1, 0, 0)), 0.05, "the model")
	check_near(posed(hound, "left_front_foot").origin, platform.to_global(foot), 0.01, "a foot")
	check(footfalls.is_empty(), "it takes no step")
	return hound


func test_it_rides_a_static_body_that_a_script_moves():
	await ride(StaticBody3D.new())


func test_it_rides_a_platform_and_falls_when_that_is_freed():
	var platform = AnimatableBody3D.new()
	var hound = await ride(platform)
	add_box(Vector3(30, 1, 30), Vector3(0, -2, 0))
	platform.free()
	check(await comes(hound.landed, 5), "it lands")
	await frames(60)
	check_near(lowest_foot(hound), -2, 0.01, "its lowest foot")


func test_with_no_collider_it_warns_and_walks_on_the_level():
	var hound = add_model("hound", Vector3(0, 5, 0))
	hound.walk_to(Vector3(0, 5, 2))
	check(await comes(hound.arrived, 10), "it arrives")
	check_near(lowest_foot(hound), 5, 0.01, "its lowest foot")
	expect(["There is no collider under it"])
