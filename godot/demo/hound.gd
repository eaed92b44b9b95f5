extends Node3D
## Keeps up with its master: the further behind it is, the faster it goes.

const HEEL: float = 1.4  # metres

@export var master: Node3D

@onready var sinew: SinewModifier3D = $Skeleton3D/Sinew


func _ready() -> void:
	sinew.set_target("master", master.get_node("Head"))


func _physics_process(_delta: float) -> void:
	var gap: float = global_position.distance_to(master.global_position)
	sinew.set_setting("speed", clampf(gap - HEEL + 0.6, 0.8, 4.5))
	if gap < HEEL:
		sinew.stop()
	elif gap > HEEL + 0.3:
		sinew.walk_to(master.global_position)
