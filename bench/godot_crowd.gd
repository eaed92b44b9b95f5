extends SceneTree
## Times a crowd under SinewModifier3D and under Godot's own modifiers, by turns. It prints "=" and the nanoseconds
## of each for a character: a frame with the modifiers active, less one without. The number of turns follows `--`.

const CHARACTERS: int = 200
const FRAMES: int = 8  # in a turn
const SIDES: Dictionary[String, float] = {"left": 1, "right": -1}
const STRANDS: int = 4  # of hair, each of five swinging bones and a tip
const WORST_MISS: float = 0.01  # metres, and radians


## Stands in for an animation: the hips bob and sway, so that the legs, the gaze and the hair all have work.
class Crowd extends Node3D:
	var _time: float = 0

	func _process(delta: float) -> void:
		_time += delta
		for skeleton: Skeleton3D in get_children():
			var phase: float = 5 * _time + skeleton.get_index()
			skeleton.set_bone_pose_position(0, Vector3(0.1 * sin(phase), 0.8 + 0.04 * cos(2 * phase), 0))


func _initialize() -> void:
	await process_frame
	var crowds: Array[Node3D] = [_crowd(_add_sinew), _crowd(_add_godots)]
	var least: Array[float] = [INF, INF, INF, INF]
	for turn: int in int(OS.get_cmdline_user_args()[0]):
		for side: int in least.size():
			least[side] = minf(least[side], await _take_turn(crowds[side >> 1], side & 1 == 0))
	if await _is_solved(crowds[0]) and await _is_solved(crowds[1]):
		print("=%f %f" % [least[0] - least[1], least[2] - least[3]])
	quit()


## This thread's CPU time on Linux, and elsewhere the wall clock's.
func _nanoseconds() -> float:
	OS.delay_usec(1)  # the kernel adds the time up when the thread sleeps
	var file: FileAccess = FileAccess.open("/proc/self/schedstat", FileAccess.READ)
	return float(file.get_line().get_slice(" ", 0)) if file else Time.get_ticks_usec() * 1e3


func _take_turn(crowd: Node3D, active: bool) -> float:
	crowd.process_mode = Node.PROCESS_MODE_INHERIT
	for modifier: SkeletonModifier3D in crowd.find_children("*", "SkeletonModifier3D", true, false):
		modifier.active = active and modifier is not PhysicalBoneSimulator3D
	await _wait(3)
	var start: float = _nanoseconds()
	await _wait(FRAMES)
	var spent: float = _nanoseconds() - start
	crowd.process_mode = Node.PROCESS_MODE_DISABLED
	return spent / FRAMES / CHARACTERS


func _wait(frames: int) -> void:
	for frame: int in frames:
		await process_frame


func _is_solved(crowd: Node3D) -> bool:
	await _take_turn(crowd, true)
	var skeleton: Skeleton3D = crowd.get_child(-1)
	crowd.process_mode = Node.PROCESS_MODE_INHERIT
	await skeleton.skeleton_updated
	var head: Transform3D = skeleton.get_bone_global_pose(skeleton.find_bone("head"))
	var miss: float = head.basis.z.angle_to((skeleton.get_node("look") as Node3D).position - head.origin)
	for side: String in SIDES:
		var ankle: Vector3 = skeleton.get_bone_global_pose(skeleton.find_bone(side + "_leg_2")).origin
		miss = maxf(miss, ankle.distance_to((skeleton.get_node(side) as Node3D).position))
	var swing: float = 0
	for link: int in 5:
		swing += skeleton.get_bone_pose_rotation(skeleton.find_bone("hair0_%d" % link)).get_angle()
	await process_frame
	return miss < WORST_MISS and swing > WORST_MISS


func _add_chain(skeleton: Skeleton3D, stem: String, parent: String, offsets: Array[Vector3]) -> void:
	for i: int in offsets.size():
		var bone: int = skeleton.add_bone(stem if offsets.size() == 1 else "%s_%d" % [stem, i])
		skeleton.set_bone_parent(bone, bone - 1 if i > 0 else skeleton.find_bone(parent))
		skeleton.set_bone_rest(bone, Transform3D(Basis.IDENTITY, offsets[i]))


func _add_marker(skeleton: Skeleton3D, title: String, at: Vector3) -> void:
	var marker: Marker3D = Marker3D.new()
	marker.name = title
	marker.position = at
	skeleton.add_child(marker)


## 65 bones, as in the other rows.
func _skeleton(index: int) -> Skeleton3D:
	var skeleton: Skeleton3D = Skeleton3D.new()
	var up: Vector3 = Vector3.UP * 0.15
	_add_chain(skeleton, "spine", "", [Vector3.UP * 0.95, up, up, up])
	_add_chain(skeleton, "head", "spine_3", [up])
	_add_marker(skeleton, "look", Vector3(sin(index), 1.5, 2))
	for side: String in SIDES:
		var out: Vector3 = Vector3.RIGHT * SIDES[side] * 0.1
		_add_chain(skeleton, side + "_leg", "spine_0", [out, Vector3(0, -0.44, 0.03), Vector3(0, -0.44, -0.03), -up / 3])
		_add_chain(skeleton, side + "_arm", "spine_3", [out, out, 3 * out, 3 * out])
		for finger: int in 5:
			_add_chain(skeleton, "%s_finger%d" % [side, finger], side + "_arm_3", [out, out / 3])
		_add_marker(skeleton, side, out + Vector3(0, 0.12, 0.2 * sin(index) * SIDES[side]))
		_add_marker(skeleton, side + "_knee", out + Vector3(0, 0.5, 1))
	for strand: int in STRANDS:
		var down: Vector3 = Vector3(0, -0.08, -0.01)
		_add_chain(skeleton, "hair%d" % strand, "head", [Vector3(0.03 * strand, 0.1, -0.1), down, down, down, down, down])
	skeleton.reset_bone_poses()
	return skeleton


func _crowd(add_modifiers: Callable) -> Node3D:
	var crowd: Crowd = Crowd.new()
	for index: int in CHARACTERS:
		var skeleton: Skeleton3D = _skeleton(index)
		skeleton.position.x = index
		add_modifiers.call(skeleton)
		crowd.add_child(skeleton)
	crowd.process_mode = Node.PROCESS_MODE_DISABLED
	root.add_child(crowd)
	return crowd


func _add_sinew(skeleton: Skeleton3D) -> void:
	var modifier: SinewModifier3D = SinewModifier3D.new()
	var chains: Array = range(STRANDS).map(func(strand: int) -> Dictionary: return {"root": "hair%d_0" % strand})
	var processors: Array[Dictionary] = [
		{"type": "look_at", "tip": "head", "target": "look", "axis": [0, 0, 1]},
		{"type": "spring", "chains": chains, "damping": 0.4}
	]
	for side: String in SIDES:
		var leg: Dictionary = {"name": side, "root": side + "_leg_0", "tip": side + "_leg_2"}
		processors.append(leg.merged({"type": "two_bone", "target": side, "pole": side + "_knee"}))
	for target: String in ["look", "left", "right", "left_knee", "right_knee"]:
		modifier.set("targets/%s/node" % target, NodePath("../" + target))
	modifier.rig = SinewRig.new()
	modifier.rig.text = JSON.stringify({"version": 1, "sets": [{"name": "All", "processors": processors}]})
	skeleton.add_child(modifier)


func _add_godots(skeleton: Skeleton3D) -> void:
	var legs: TwoBoneIK3D = TwoBoneIK3D.new()
	var look: LookAtModifier3D = LookAtModifier3D.new()
	var hair: SpringBoneSimulator3D = SpringBoneSimulator3D.new()
	for modifier: SkeletonModifier3D in [legs, look, hair]:
		skeleton.add_child(modifier)
	legs.setting_count = SIDES.size()
	for index: int in SIDES.size():
		var side: String = SIDES.keys()[index]
		legs.set_root_bone_name(index, side + "_leg_0")
		legs.set_middle_bone_name(index, side + "_leg_1")
		legs.set_end_bone_name(index, side + "_leg_2")
		legs.set_target_node(index, "../" + side)
		legs.set_pole_node(index, "../%s_knee" % side)
	look.bone_name = "head"
	look.target_node = "../look"
	hair.setting_count = STRANDS
	for strand: int in STRANDS:
		hair.set_root_bone_name(strand, "hair%d_0" % strand)
		hair.set_end_bone_name(strand, "hair%d_5" % strand)
		hair.set_stiffness(strand, 0.2)
