extends "case.gd"


func add_runner(name, at):
	var runner = add_model(name, at)
	runner.velocity = Vector3(0.5, 0, 1)
	return runner


func test_a_batch_gives_the_poses_that_each_would_have_alone():
	add_floor()
	add_box(Vector3(30, 1, 1), Vector3(0, 0.1, 1.5))
	var batched = []
	var alone = []
	for i in 27:
		for group in [batched, alone]:
			group.append(add_runner("hound" if i % 3 else "spider", Vector3(0.1 * i, 0, -0.1 * i)))
		alone[i].batched = false
	await frames(150)
	check(batched[0].get_batch_size() == 9 and batched[1].get_batch_size() == 18, "each rig is one batch")
	check(alone[0].get_batch_size() == 1 and alone[0].owner.position.z > 1.5, "the others walk alone")
	for i in 27:
		check(batched[i].get_parent().get_meta("posed") == alone[i].get_parent().get_meta("posed"), "pose %d" % i)


func test_every_way_of_being_called_takes_the_same_time():
	add_floor()
	var runners = [0, 1, 2, 3, 4].map(func(_i): return add_runner("hound", Vector3.ZERO))
	for runner in [runners[0], runners[3]]:
		runner.get_parent().modifier_callback_mode_process = Skeleton3D.MODIFIER_CALLBACK_MODE_PROCESS_PHYSICS
	# Another modifier may change its input, so it cannot run early.
	add(SkeletonModifier3D.new(), runners[1].get_parent())
	runners[1].get_parent().move_child(runners[1], -1)
	await frames(120)
	check(runners.map(func(runner): return runner.get_batch_size()) == [2, 1, 2, 2, 2], "the batches")
	for runner in runners:
		check_near(runner.owner.position, runners[2].owner.position, 0.04, "its place")


func test_characters_come_and_go_from_their_own_signals():
	add_floor()
	for i in 8:
		var runner = add_runner("hound", Vector3(i, 0, 0))
		runner.footfall.connect(func(...arguments): runner.owner.free.call_deferred(), CONNECT_ONE_SHOT)
	var survivor = add_runner("hound", Vector3.ZERO)
	await frames(120)
	check(level.get_child_count() == 2 and survivor.get_batch_size() == 1, "only one is left")


func test_a_snapshot_replays_to_the_same_bits():
	add_floor()
	add_box(Vector3(30, 1, 1), Vector3(0, 0.1, 2))
	var hound = add_model("hound")
	hound.follow_path = add_path([Vector3.ZERO, Vector3(0, 0, 1.5), Vector3(2, 0, 4)]).get_path()
	await frames(60)
	var start = hound.save_snapshot()
	var started_at = hound.owner.position
	await frames(200)
	var end = hound.save_snapshot()
	var ended_at = hound.owner.transform
	hound.walk_to(Vector3(-5, 0, 0))
	await frames(20)
	check(hound.restore_snapshot(start) and hound.owner.position == started_at, "it goes back")
	for i in 200:
		hound.step(1.0 / 60)
	check(hound.owner.transform == ended_at and ended_at.origin.z > 1.5, "it ends in the same place")
	check(hound.save_snapshot() == end, "and in the same state")


func test_a_bad_snapshot_is_refused():
	var hound = add_model("hound")
	var good = hound.save_snapshot()
	var bad = [PackedByteArray(), good.slice(1), good.duplicate(), good.duplicate(), add_model("spider").save_snapshot()]
	bad[2][200] ^= 1
	bad[3][-20] ^= 1
	for snapshot in bad:
		check(not hound.restore_snapshot(snapshot), "it is refused")
		expect(["snapshot is cut short or damaged"])
	check(hound.restore_snapshot(good), "a good one is not")


func test_characters_in_thread_groups_keep_time():
	var runners = [0, 1, 2, 3].map(func(_i): return add_runner("hound", Vector3.ZERO))
	for runner in runners:
		runner.collision_mask = 0
	await frames(2)
	for runner in runners.slice(1):
		runner.owner.process_thread_group = Node.PROCESS_THREAD_GROUP_SUB_THREAD
	await frames(120)
	for runner in runners:
		check(runner.owner.position.z > 1, "it walks")
		check_near(runner.owner.position, runners[0].owner.position, 1e-3, "its place")
