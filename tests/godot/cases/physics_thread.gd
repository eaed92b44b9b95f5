extends "case.gd"
## For a project whose physics runs on a thread of its own.


func test_the_ground_is_seen_only_in_physics_frames():
	add_box(Vector3(9, 1, 9), Vector3(0, 0.1, 0))
	var hound = add_model("hound")
	await frames(10)
	expect(["Physics runs on its own thread"])
	hound.get_skeleton().modifier_callback_mode_process = Skeleton3D.MODIFIER_CALLBACK_MODE_PROCESS_PHYSICS
	hound.walk_to(Vector3(0, 0, 2))
	check(await comes(hound.arrived, 10) and hound.get_faults().is_empty(), "it arrives")
	check_near(hound.get_feet().left_front.contact.y, 0.1, 0.005, "a foot's height")
