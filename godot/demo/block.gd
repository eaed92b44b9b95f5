@tool
extends StaticBody3D
## A box of the level, whose origin is the middle of its top.

const MATERIAL: Material = preload("grid.tres")

@export var size: Vector3 = Vector3.ONE
@export var colour: Color = Color(0.55, 0.58, 0.62)


func _ready() -> void:
	var shape: BoxShape3D = BoxShape3D.new()
	shape.size = size
	var collider: CollisionShape3D = CollisionShape3D.new()
	collider.shape = shape
	collider.position.y = -size.y / 2
	add_child(collider)

	var material: StandardMaterial3D = MATERIAL.duplicate()
	material.albedo_color = colour
	var box: BoxMesh = BoxMesh.new()
	box.size = size
	box.material = material
	var look: MeshInstance3D = MeshInstance3D.new()
	look.mesh = box
	collider.add_child(look)
