BUILD ?= build
CFLAGS ?= -O2 -g
MAKEFLAGS += -j$(shell nproc)

WARNINGS := -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla
FX_CFLAGS := -std=c11 -ffp-contract=off -fno-math-errno $(WARNINGS) -Isrc -I. -MMD -MP \
             $(patsubst -I%,-isystem %,$(shell pkg-config --cflags stb libcjson inih sdl2))
LIBS := $(shell pkg-config --libs libcjson inih) -lm -pthread

# Each file in src/raster/kernels is compiled once for each instruction set.
ISAS := scalar sse2 sse41 avx2 avx512
ISA_FLAGS_sse2 := -msse2
ISA_FLAGS_sse41 := -msse4.1
ISA_FLAGS_avx2 := -mavx2 -mbmi -mbmi2 -mlzcnt -mpopcnt
ISA_FLAGS_avx512 := $(ISA_FLAGS_avx2) -mavx512f -mavx512bw -mavx512vl -mavx512dq -mavx512cd

sources = $(sort $(shell find $(1) -name '*.c' 2>/dev/null))
objects = $(patsubst %.c,$(BUILD)/%.o,$(1))
KERNEL_SOURCES := $(call sources,src/raster/kernels)
APP_SOURCES := $(call sources,src/app platform)
LIB_SOURCES := $(filter-out $(APP_SOURCES) $(KERNEL_SOURCES),$(call sources,src asm))
TEST_SOURCES := $(filter %_test.c,$(call sources,tests))

LIB_OBJECTS := $(call objects,$(LIB_SOURCES)) \
               $(foreach isa,$(ISAS),$(KERNEL_SOURCES:%.c=$(BUILD)/%.$(isa).o))
APP_OBJECTS := $(call objects,$(APP_SOURCES))
SUPPORT_OBJECTS := $(call objects,$(call sources,tests/support))
TESTS := $(TEST_SOURCES:%.c=$(BUILD)/%)

all: $(BUILD)/fixel

$(BUILD)/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(FX_CFLAGS) $(CPPFLAGS) $(CFLAGS) -c $< -o $@

define kernel_rule
$(BUILD)/%.$(1).o: %.c
	@mkdir -p $$(@D)
	$$(CC) $$(FX_CFLAGS) $$(CPPFLAGS) $$(CFLAGS) -DFX_ISA=$(1) $$(ISA_FLAGS_$(1)) -c $$< -o $$@
endef
$(foreach isa,$(ISAS),$(eval $(call kernel_rule,$(isa))))

$(BUILD)/libfixel.a: $(LIB_OBJECTS)
$(BUILD)/libapp.a: $(filter-out %/main.o,$(APP_OBJECTS))
$(BUILD)/libsupport.a: $(SUPPORT_OBJECTS)
$(BUILD)/%.a:
	@rm -f $@
	@$(AR) rcs $@ $^

$(BUILD)/fixel: $(BUILD)/src/app/main.o $(BUILD)/libapp.a $(BUILD)/libfixel.a
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(shell pkg-config --libs sdl2) $(LIBS) -o $@

$(TESTS): %: %.o $(BUILD)/libsupport.a $(BUILD)/libapp.a $(BUILD)/libfixel.a
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(shell pkg-config --libs cmocka sdl2) $(LIBS) -o $@

test: $(TESTS)
	@set -e; for test in $^; do $$test; done

clean:
	rm -rf $(BUILD)

.PHONY: all test clean
-include $(shell find $(BUILD) -name '*.d' 2>/dev/null)
