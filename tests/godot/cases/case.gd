extends SceneTree
## Runs each test_ function of the script that extends it, in a level of its own.

class Complaints extends Logger:
	var lines := []

	func _log_error(_function, file, _line, code, rationale, _notify, _type, _backtraces):
		# On a busy machine, frames that do not wait outrun Jolt's workers. It says so, and waits for them.
		if not file.ends_with("jolt_job_system.cpp"):
			lines.append(code + rationale)


var level: Node3D
var complaints := Complaints.new()
var failures := []


func _initialize():
	OS.add_logger(complaints)
	await process_frame
	for method in get_script().get_script_method_list():
		if not method.name.begins_with("test_"):
			continue
		level = Node3D.new()
		root.add_child(level)
		await call(method.name)
		level.free()
		await process_frame
		print("FAILED " if failures + complaints.lines else "passed ", method.name, " ", failures + complaints.lines)
		failures.clear()
		complaints.lines.clear()
	OS.remove_logger(complaints)
	quit()


func check(condition, what):
	if not condition:
		failures.append(what)


func check_near(value, expected, tolerance, what):
	var gap = value.distance_to(expected) if value is Vector3 else abs(value - expected)
	check(gap <= tolerance, "%s is %s, not %s" % [what, value, expected])


## Takes the warnings so far, which must be one for each of these texts.
func expect(texts):
	var matches = complaints.lines.size() == texts.size()
	for i in texts.size():
		matches = matches and texts[i] in complaints.lines[i]
	check(matches, "expected %s, and got %s" % [texts, complaints.lines])
	complaints.lines.clear()


func frames(count):
	for i in count:
		await process_frame


## Whether the signal comes within that many seconds.
func comes(wanted: Signal, seconds):
	var heard = listen(wanted)
	for i in seconds * 60:
		if heard:
			break
		await process_frame
	return not heard.is_empty()


## A list that gains the arguments of each emission.
func listen(to: Signal):
	var heard = []
	to.connect(func(...arguments): heard.append(arguments))
	return heard


func add(node, parent = level, at = Vector3.ZERO):
	if node is Node3D:
		node.position = at
	parent.add_child(node)
	return node


func add_shape(body, size, at = Vector3.ZERO):
	var collider = CollisionShape3D.new()
	collider.shape = BoxShape3D.new()
	collider.shape.size = size
	add(collider, body, at)
	return body


## A box with the middle of its top at `top`.
func add_box(size, top, body = StaticBody3D.new()):
	return add(add_shape(body, size, Vector3.DOWN * size.y / 2), level, top)


func add_floor():
	return add_box(Vector3(60, 1, 60), Vector3.ZERO)


## A model with a modifier under its skeleton. `posed` then gives a bone in the world, as it was last drawn.
func add_model(name, at = Vector3.ZERO, parent = level) -> SinewModifier3D:
	var model = load("res://models/%s.glb" % name).instantiate()
	var skeleton = model.find_children("*", "Skeleton3D")[0]
	var modifier = SinewModifier3D.new()
	skeleton.add_child(modifier)
	modifier.owner = model
	skeleton.skeleton_updated.connect(func():
		skeleton.set_meta("posed", range(skeleton.get_bone_count()).map(skeleton.get_bone_global_pose)))
	add(model, parent, at)
	return modifier


func posed(modifier, bone) -> Transform3D:
	var skeleton = modifier.get_parent()
	return skeleton.global_transform * skeleton.get_meta("posed")[skeleton.find_bone(bone)]


func rig_of(sets):
	var rig = SinewRig.new()
	rig.text = JSON.stringify({"version": 1, "sets": sets})
	return rig


func add_path(points, closed = false):
	var path = Path3D.new()
	path.curve = Curve3D.new()
	for point in points:
		path.curve.add_point(point)
	path.curve.closed = closed
	return add(path)
