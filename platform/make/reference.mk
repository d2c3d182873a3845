# Writes docs/scene-reference.md from the table of keys.
.PHONY: reference
reference: $(BUILD)/tests/io/scene_reference_test
	$< --write
