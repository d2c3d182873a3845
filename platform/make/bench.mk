# make bench runs every benchmark.
# make bench-peer [SEED=1] [ARGS='-t 2 -i avx2'] [SCENES='a.glb b.glb']: Fixel beside llvmpipe.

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

LIBRARY_BENCH := $(BUILD)/tests/api/library_bench
$(LIBRARY_BENCH): %: %.o $(BUILD)/libapp.a $(BUILD)/libfixel.a
	$(call say,LINK) $(LINK) $(APP_LIBS) $(LIBS)

bench-peer: $(BUILD)/bench $(BENCH_SCENES)/done
	@$< $(ARGS) $(SCENES)

# make bench-map [MAP='--isa avx2 lights']: each feature, size and command beside what it should cost.
bench-map: $(LAUNCHER) $(LIBRARY_BENCH) $(BENCH_SCENES)/done
	@python3 tests/bench/map.py $(LAUNCHER) $(LIBRARY_BENCH) $(BENCH_SCENES) --seed $(SEED) $(MAP)

# One at a time, so that none times another.
bench:
	@$(foreach part,peer map effects load web,$(MAKE) bench-$(part) ARGS='$(if $(filter peer,$(part)),$(ARGS))' &&) true

# make bench-effects [EFFECTS='--count parallax']: only what each effect costs a pixel.
BENCH_EFFECTS = python3 tests/bench/effects.py $(LAUNCHER) $(BUILD)/bench-scenes/effects $(EFFECTS)
bench-effects: $(LAUNCHER)
	@$(BENCH_EFFECTS)

.PHONY: bench bench-peer bench-map bench-effects
