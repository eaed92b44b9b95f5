@tool
extends EditorProperty
## The field of a setting that is either a number or a word, such as "auto".

var _words: Array
var _choice: OptionButton = OptionButton.new()
var _number: EditorSpinSlider = EditorSpinSlider.new()


## `hint_text` is that of PROPERTY_HINT_RANGE.
func _init(words: Array = [], hint_text: String = "0,1,0.001") -> void:
	_words = words
	for word: String in words + ["a number"]:
		_choice.add_item(word)
	_choice.fit_to_longest_item = false
	_choice.clip_text = true
	_choice.item_selected.connect(_on_changed.unbind(1))

	var hints: PackedStringArray = hint_text.split(",")
	_number.min_value = float(hints[0])
	_number.max_value = float(hints[1])
	_number.step = float(hints[2])
	_number.allow_lesser = "or_less" in hints
	_number.allow_greater = "or_greater" in hints
	_number.suffix = hint_text.get_slice("suffix:", 1) if "suffix:" in hint_text else ""
	_number.value = 1
	_number.flat = true
	_number.size_flags_horizontal = SIZE_EXPAND_FILL
	_number.value_changed.connect(_on_changed.unbind(1))

	var row: HBoxContainer = HBoxContainer.new()
	for field: Control in [_number, _choice]:
		row.add_child(field)
		add_focusable(field)
	add_child(row)


func _update_property() -> void:
	var value: Variant = get_edited_object().get(get_edited_property())
	var is_word: bool = value in _words
	_choice.select(_words.find(value) if is_word else _words.size())
	_choice.size_flags_horizontal = SIZE_EXPAND_FILL if is_word else SIZE_FILL
	_number.visible = not is_word
	if not is_word:
		_number.set_value_no_signal(value)


func _set_read_only(locked: bool) -> void:
	_choice.disabled = locked
	_number.read_only = locked


func _on_changed() -> void:
	emit_changed(get_edited_property(), _words[_choice.selected] if _choice.selected < _words.size() else _number.value)
