@tool
extends Node
## Adds Sinew's gizmos and fields to the editor. The extension puts it under its own EditorPlugin.

var _gizmos: EditorNode3DGizmoPlugin = preload("gizmos.gd").new()
var _inspector: EditorInspectorPlugin = preload("inspector.gd").new()
@onready var _plugin: EditorPlugin = get_parent()


func _ready() -> void:
	_plugin.add_node_3d_gizmo_plugin(_gizmos)
	_plugin.add_inspector_plugin(_inspector)
	if DisplayServer.get_name() == "headless":
		_wait_for_help.call_deferred()


func _exit_tree() -> void:
	_plugin.remove_node_3d_gizmo_plugin(_gizmos)
	_plugin.remove_inspector_plugin(_inspector)


## Godot 4.6 reloads its help on a thread when it finds a new extension, and crashes if `--import` ends before that
## does. Filling the inspector waits for the thread.
func _wait_for_help() -> void:
	var inspector: EditorInspector = EditorInterface.get_inspector()
	var edited: Object = inspector.get_edited_object()
	inspector.edit(self)
	inspector.edit(edited)
