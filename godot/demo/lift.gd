@tool
extends "block.gd"
## A block that goes to and fro.

@export var travel: Vector3 = Vector3.UP
@export var seconds: float = 4

@onready var _home: Vector3 = position
var _time: float = 0


func _physics_process(delta: float) -> void:
	if not Engine.is_editor_hint():
		_time += delta
		position = _home + travel * smoothstep(0.2, 0.8, pingpong(_time / seconds, 1))
