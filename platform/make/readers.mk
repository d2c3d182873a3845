# Mistreating the readers: failed allocations, huge models and fuzzing.

WRAPPED := malloc calloc realloc free \
           fx_arena_alloc fx_arena_alloc_raw fx_arena_grow fx_arena_strdup
$(BUILD)/tests/io/allocation_test$(EXE): private LIBS += $(WRAPPED:%=-Wl,--wrap=%)

bench-load: $(PROGRAM)
	@PATH=/usr/bin:$$PATH python3 tests/io/load_bench.py $<

# make fuzz, or fuzz-NAME for tests/fuzz/NAME_fuzz.c alone. What a run learns, and any input that
# breaks a target, stays in $(FUZZ_BUILD)/NAME.
FUZZ_SECONDS ?= 60
FUZZ_BUILD := build/fuzz
FUZZ_NAMES := $(patsubst tests/fuzz/%_fuzz.c,%,$(wildcard tests/fuzz/*_fuzz.c))
FUZZ_PROGRAMS := $(FUZZ_NAMES:%=$(FUZZ_BUILD)/tests/fuzz/%_fuzz)
FUZZ_SUPPORT := $(call objects,tests/support/gltf_sample.c tests/support/memory_files.c)
SEEDS_image := $(wildcard tests/io/images/*)
SEEDS_heightmap := $(wildcard tests/fuzz/seeds/*.png) $(SEEDS_image)
SEEDS_scene := $(wildcard tests/fuzz/seeds/*.ini)

$(FUZZ_NAMES:%=$(BUILD)/tests/fuzz/%_fuzz): %: %.o $(BUILD)/tests/fuzz/harness.o $(FUZZ_SUPPORT) \
                                            $(BUILD)/libfixel.a
	$(call say,LINK) $(LINK) -fsanitize=fuzzer $(LIBS)

$(BUILD)/tests/fuzz/write_seeds: %: %.o $(FUZZ_SUPPORT) $(BUILD)/libfixel.a
	$(call say,LINK) $(LINK) $(LIBS)

# Tracing comparisons helps to guess a format's words, and would double the time spent on drawing.
ifeq ($(BUILD),$(FUZZ_BUILD))
$(foreach layer,raster scene effects,$(BUILD)/src/$(layer)/%.o): \
    private PORT_FLAGS := -fno-sanitize-coverage=trace-cmp
$(BUILD)/src/io/image_formats.o: private FX_CFLAGS += -fsanitize-ignorelist=tests/fuzz/ignored.txt
endif

fuzz-programs:
	@$(MAKE) CC=clang BUILD=$(FUZZ_BUILD) SANITIZE=fuzzer-no-link,address,undefined ASSIMP=no \
	    SIMD=avx2 CPPFLAGS=-DFX_FUZZING $(FUZZ_PROGRAMS) $(FUZZ_BUILD)/tests/fuzz/write_seeds

fuzz: $(FUZZ_NAMES:%=fuzz-%)

$(FUZZ_NAMES:%=fuzz-%): fuzz-%: fuzz-programs
	@mkdir -p $(FUZZ_BUILD)/$*/corpus
	@$(if $(SEEDS_$*),cp $(SEEDS_$*) $(FUZZ_BUILD)/$*/corpus, \
	    cd $(FUZZ_BUILD)/$*/corpus && ../../tests/fuzz/write_seeds)
	cd $(FUZZ_BUILD)/$* && ../tests/fuzz/$*_fuzz -max_total_time=$(FUZZ_SECONDS) -max_len=8192 \
	    -entropic_scale_per_exec_time=1 \
	    -timeout=60 -rss_limit_mb=3000 -verbosity=0 -print_funcs=0 -print_final_stats=1 corpus

.PHONY: bench-load fuzz fuzz-programs $(FUZZ_NAMES:%=fuzz-%)
