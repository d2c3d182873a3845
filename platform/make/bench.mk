# make bench [SEED=1] [ARGS='-t 2 -i avx2'] [SCENES='a.glb b.glb']: Fixel beside llvmpipe.

SEED := 1
BENCH_OBJECTS := $(call objects,$(call sources,tests/bench))
BENCH_SCENES := $(BUILD)/bench-scenes/$(SEED)
SCENES := $(BENCH_SCENES)/*.glb

# The peer skins, morphs and culls in floats, and is given the compiler's best for that.
$(BENCH_OBJECTS): private override CFLAGS += -O3

$(BUILD)/bench: $(BENCH_OBJECTS) $(BUILD)/libapp.a $(BUILD)/libfixel.a
	$(call say,LINK) $(LINK) $(call package_libs,egl glesv2) $(APP_LIBS) $(LIBS)

# The system's Python comes first, because it is the one that sees the system's NumPy.
$(BENCH_SCENES)/done: tests/bench/make_scenes.py $(wildcard data/art/*.py data/textures/*)
	$(call say,SCENES,$(@D)) PATH=/usr/bin:$$PATH PYTHONPATH=data/art python3 $< $(@D) $(SEED)
	@touch $@

BENCH_SCULPTING := $(BUILD)/tests/effects/objects_bench
$(BENCH_SCULPTING): %: %.o $(BUILD)/libapp.a $(BUILD)/libfixel.a
	$(call say,LINK) $(LINK) $(APP_LIBS) $(LIBS)

bench: $(BUILD)/bench $(BENCH_SCENES)/done $(LAUNCHER) $(BENCH_SCULPTING)
	@$< $(ARGS) $(SCENES)
	@$(BENCH_EFFECTS)
	@$(BENCH_SCULPTING)

# make bench-effects [EFFECTS='--count parallax']: only what each effect costs a pixel.
BENCH_EFFECTS = python3 tests/bench/effects.py $(LAUNCHER) $(BUILD)/bench-scenes/effects $(EFFECTS)
bench-effects: $(LAUNCHER)
	@$(BENCH_EFFECTS)

.PHONY: bench bench-effects
