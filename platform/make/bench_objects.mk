# make bench-objects, which is part of make bench: sculpting and particles.

$(BUILD)/tests/effects/objects_bench: %: %.o $(BUILD)/libapp.a $(BUILD)/libfixel.a
	$(call say,LINK) $(LINK) $(APP_LIBS) $(LIBS)

bench-objects: $(BUILD)/tests/effects/objects_bench
	@$<

.PHONY: bench-objects
