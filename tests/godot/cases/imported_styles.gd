extends "case.gd"
## The sample horse's clips start on frame 1 and lack their last frame.


func test_auto_finds_every_gait():
	var horse = add_model("m2m_horse")
	horse.styles = ["auto"]
	check(horse.get_style_weights().has_all(["Idle", "Walk", "Trot", "Run"]), horse.get_style_weights())
