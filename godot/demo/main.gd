extends Node3D
## Bakes the hound's map, and keeps the camera on the player.

const CAMERA_RATE: float = 5  # a second

@onready var _camera: Camera3D = $Camera
@onready var _player: Node3D = $Player
@onready var _offset: Vector3 = _camera.position - _player.position


func _ready() -> void:
	($Level as NavigationRegion3D).bake_navigation_mesh(false)


func _process(delta: float) -> void:
	var wanted: Vector3 = _player.get_global_transform_interpolated().origin + _offset
	_camera.position = wanted.lerp(_camera.position, exp(-CAMERA_RATE * delta))
