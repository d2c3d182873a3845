# make check-cross: for each of CROSS_TARGETS, the checksums and the checks of the machine code.
# make test-cross:  the same, and then the tests under each emulator. cmocka cannot run on wasm.

ifdef EMULATOR
$(LAUNCHER): $(PROGRAM) FORCE
	@printf '#!/bin/sh\nexec %s "%s" "$$@"\n' '$(EMULATOR)' '$(abspath $<)' >$@ && chmod +x $@
endif

$(BUILD)/checksums: platform/scripts/checksums.sh $(PROGRAM) | $(LAUNCHER)
	$(call say,DRAW) $< $(LAUNCHER) >$@

# An instruction set that the emulated CPU lacks, and those that the refusal must list. So the
# checksums are known to come from the vector kernels. Wine has the real CPU's.
LACKED_ISA := $(or $(if $(filter armel win%,$(CROSS)),neon),sse2)
LISTED_i686 := , mmx
LISTED_armhf := , neon
LISTED_aarch64 := , neon
LISTED_win32 := , mmx, sse2.*
LISTED_win64 := , sse2.*
LISTED_wasm := , simd128

check-isa: $(LAUNCHER)
	@$< bench --isa $(LACKED_ISA) 2>&1 | grep -E 'this CPU has scalar$(LISTED_$(CROSS))\s*$$' || \
	    { echo "$(CROSS): --isa $(LACKED_ISA) should list: scalar$(LISTED_$(CROSS))"; false; }

BASELINE_x86_64 := x86-64
BASELINE_i386 := pentium3
BASELINE_arm := $(if $(filter __ARM_PCS_VFP,$(MACROS)),armv7,armv5)
BASELINE_aarch64 := armv8
BASELINE_powerpc := powerpc
BASELINE_riscv := rv64gc
NEWER_ISAS := $(filter-out scalar mmx $(if $(filter x86_64,$(CPU)),sse2),$(ISAS))

check-baseline: $(filter-out $(foreach isa,$(NEWER_ISAS),%.$(isa).o),$(LIB_OBJECTS) $(APP_OBJECTS))
	@$(if $(BASELINE_$(CPU)),OBJDUMP=$(OBJDUMP) platform/scripts/check-baseline.sh \
	    $(BASELINE_$(CPU)) $^,:)

cross_make = +@$(MAKE) CROSS=$* BUILD=$(BUILD)/$*

check-cross: $(CROSS_TARGETS:%=check-cross/%) check-baseline

check-cross/%: $(BUILD)/checksums
	$(cross_make) $(BUILD)/$*/checksums check-isa check-baseline check-no-float
	@diff $< $(BUILD)/$*/checksums && echo "$*: the same bits:" $$(grep ^tour $<)

test-cross: check-cross $(addprefix test-cross/,$(filter-out wasm,$(CROSS_TARGETS)))

test-cross/%: check-cross
	$(cross_make) test

.PHONY: check-isa check-baseline check-cross test-cross
