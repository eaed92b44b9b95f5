extends CharacterBody3D
## An ordinary character controller. Sinew sees how the body moves, and does the legs and the jump from that.

const WALK_SPEED: float = 1.3  # metres a second
const RUN_SPEED: float = 4.2
const JUMP_SPEED: float = 5.2
const ACCELERATION: float = 9
const TURN_RATE: float = 9  # a second
const AIM_RANGE: float = 40
const SHOT_SPEED: float = 5  # that a shot gives a spider

var _shots: int = 0

@onready var sinew: SinewModifier3D = $Model/Skeleton3D/Sinew
@onready var _aim: Node3D = $Aim


func _physics_process(delta: float) -> void:
	var stick: Vector2 = Input.get_vector("left", "right", "forward", "back")
	var speed: float = RUN_SPEED if Input.is_action_pressed("run") else WALK_SPEED
	var level: Vector2 = Vector2(velocity.x, velocity.z).move_toward(stick * speed, ACCELERATION * delta)
	velocity = Vector3(level.x, velocity.y, level.y) + get_gravity() * delta
	if is_on_floor() and Input.is_action_just_pressed("jump"):
		velocity.y = JUMP_SPEED
	move_and_slide()

	var facing: Vector3 = Vector3(stick.x, 0, stick.y)
	_aim.visible = Input.is_action_pressed("aim")
	if _aim.visible:
		_aim_at_pointer()
		facing = _aim.position - position
	if facing:
		rotation.y = lerp_angle(rotation.y, atan2(facing.x, facing.z), 1 - exp(-TURN_RATE * delta))


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed("aim"):
		sinew.enable("Aim Weapon")
	elif event.is_action_released("aim"):
		sinew.disable("Aim Weapon")


func _aim_at_pointer() -> void:
	var camera: Camera3D = get_viewport().get_camera_3d()
	var end: Vector3 = camera.project_position(get_viewport().get_mouse_position(), AIM_RANGE)
	var ray: PhysicsRayQueryParameters3D = PhysicsRayQueryParameters3D.create(camera.position, end, 0b101)
	var found: Dictionary = get_world_3d().direct_space_state.intersect_ray(ray)
	_aim.position = found.get("position", end)
	if not Input.is_action_just_pressed("fire"):
		return
	_shots += 1
	sinew.set_parameter("fire", _shots)
	var struck: Node = found.get("collider")
	if struck and struck.get_parent().has_method("shove"):
		struck.get_parent().call("shove", position.direction_to(_aim.position) * SHOT_SPEED)
