@tool
extends EditorInspectorPlugin
## Gives a modifier the fields that Godot has no editor for, and a way to edit its proposed rig.

const WordOrNumber: GDScript = preload("word_or_number.gd")


func _can_handle(object: Object) -> bool:
	return object is SinewModifier3D


func _parse_property(
	object: Object, type: Variant.Type, name: String, _hint: PropertyHint, hint_text: String, _usage: int, _wide: bool
) -> bool:
	var modifier: SinewModifier3D = object
	if name == "libraries" and modifier.rig == null:
		var button: Button = Button.new()
		button.text = "Edit the Proposed Rig"
		button.tooltip_text = "Writes down what Sinew worked out as a rig of its own, whose text can be changed."
		button.pressed.connect(_adopt_rig.bind(modifier), CONNECT_DEFERRED)
		add_custom_control(button)
	var words: Array = modifier.describe_setting(name).get("words", [])
	if words.is_empty() or type not in [TYPE_FLOAT, TYPE_INT]:
		return false
	add_property_editor(name, WordOrNumber.new(words, hint_text))
	return true


func _parse_end(object: Object) -> void:
	object.call("_publish_help")


func _adopt_rig(modifier: SinewModifier3D) -> void:
	var rig: SinewRig = SinewRig.new()
	rig.text = modifier.get_rig_text()
	var history: EditorUndoRedoManager = EditorInterface.get_editor_undo_redo()
	history.create_action("Edit the Proposed Rig")
	# The text already has the libraries' sets.
	for change: Array in [["rig", rig], ["libraries", []]]:
		history.add_do_property(modifier, change[0], change[1])
		history.add_undo_property(modifier, change[0], modifier.get(change[0]))
	history.commit_action()
