extends "case.gd"
## Walks a model as walk.json says, and writes its bones beside that file.


func test_the_walk_ends():
	var folder = OS.get_cmdline_user_args()[0]
	var walk = JSON.parse_string(FileAccess.get_file_as_string(folder + "/walk.json"))
	var to_vector = func(point): return Vector3(point[0], point[1], point[2])
	var collider = CollisionShape3D.new()
	collider.shape = ConcavePolygonShape3D.new()
	collider.shape.set_faces(walk.faces.map(to_vector))
	add(collider, add(StaticBody3D.new()))
	var route = walk.route.map(to_vector)
	var modifier = add_model(walk.model, route[0])
	modifier.owner.rotation.y = atan2(route[1].x - route[0].x, route[1].z - route[0].z)
	modifier.set_setting("speed", walk.speed)
	await frames(4)

	var skeleton = modifier.get_skeleton()
	var names = range(skeleton.get_bone_count()).map(skeleton.get_bone_name)
	FileAccess.open(folder + "/bones.txt", FileAccess.WRITE).store_string("\n".join(names))
	var poses = FileAccess.open(folder + "/poses.bin", FileAccess.WRITE)
	var arrivals = listen(modifier.arrived)
	modifier.follow_path = add_path(route).get_path()
	while arrivals.is_empty() and poses.get_position() < 48 * names.size() * 60 * 90:
		for pose in names.map(func(name): return posed(modifier, name)):
			poses.store_buffer(PackedVector3Array([pose.basis.x, pose.basis.y, pose.basis.z, pose.origin]).to_byte_array())
		await process_frame
	check(arrivals, "it arrives")
