extends Node3D
## Goes straight for its prey, over whatever is in the way, and bites.

const REACH: float = 1.8  # metres
const SIGHT: float = 3
const BITE_SPEED: float = 2.5
const BITE_SECONDS: float = 2

@export var prey: Node3D
## Where it wants to be, from its prey. Each has its own, so that they surround it.
@export var flank: Vector3

var _until_bite: float = 0

@onready var sinew: SinewModifier3D = $Skeleton3D/Sinew


func _physics_process(delta: float) -> void:
	var way: Vector3 = global_position.direction_to(prey.global_position)
	var gap: float = global_position.distance_to(prey.global_position)
	var place: Vector3 = prey.global_position + flank
	# On a wall, it would stop level with a place that is high up and far off.
	if gap > SIGHT:
		place.y = 0
	sinew.walk_to(place)
	_until_bite -= delta
	if gap < REACH and _until_bite < 0:
		_until_bite = BITE_SECONDS
		(prey.get("sinew") as SinewModifier3D).hit("hips", way * BITE_SPEED)


func shove(impulse: Vector3) -> void:
	sinew.hit("hips", impulse)
