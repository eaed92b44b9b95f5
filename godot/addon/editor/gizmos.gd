@tool
extends EditorNode3DGizmoPlugin
## Draws what a selected modifier's processors are doing: bones, goals, footholds, probes and colliders.

const COLOURS: Dictionary[String, Color] = {
	"bone": Color.WHITE,
	"goal": Color.GOLD,
	"pole": Color.ORCHID,
	"limit": Color.TOMATO,
	"collider": Color.DEEP_SKY_BLUE,
	"foothold": Color.SPRING_GREEN,
	"probe": Color.DARK_ORANGE,
	"gate": Color.SLATE_BLUE,
}


func _init() -> void:
	for kind: String in COLOURS:
		var material: StandardMaterial3D = StandardMaterial3D.new()
		material.albedo_color = COLOURS[kind]
		material.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
		material.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
		material.no_depth_test = true
		add_material(kind, material)


func _get_gizmo_name() -> String:
	return "Sinew"


func _has_gizmo(node: Node3D) -> bool:
	return node is SinewModifier3D


func _redraw(gizmo: EditorNode3DGizmo) -> void:
	gizmo.clear()
	var modifier: SinewModifier3D = gizmo.get_node_3d()
	if modifier not in EditorInterface.get_selection().get_selected_nodes():
		return
	var lines: Dictionary = modifier.get_debug_lines()
	for kind: String in lines:
		var points: PackedVector3Array = lines[kind]
		gizmo.add_lines(modifier.global_transform.affine_inverse() * points, get_material(kind))
