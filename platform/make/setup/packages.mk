# The groups of platform/packages.txt that each goal needs. They are installed while the Makefile
# is read, because the flags come from them. A plain build only says what is missing.

BASICS := build $(if $(filter yes,$(SDL)),window)
# Assimp is too large for the old, 32-bit machines.
FORMATS := $(if $(filter no,$(ASSIMP)),,$(if $(filter 64,$(shell getconf LONG_BIT)),formats))
NEEDS_run := $(BASICS) $(FORMATS)
NEEDS_test := $(BASICS) test $(FORMATS)
NEEDS_packages := $(NEEDS_test)
NEEDS_bench-peer := $(BASICS) bench scenes
NEEDS_bench-map := $(BASICS) scenes test
NEEDS_art := scenes art
NEEDS_bench-old-machine := $(BASICS) count
NEEDS_bench-load := $(BASICS) scenes
NEEDS_fuzz := build clang fuzz
NEEDS_typecheck := $(NEEDS_test) bench clang formats javascript
NEEDS_lint := $(NEEDS_typecheck) lint scenes
NEEDS_deb := $(BASICS) deb
emulators = $(1:%=run-%) $(if $(filter-out win% wasm,$(1)),qemu)
NEEDS_check-cross := $(BASICS) cross $(CROSS_TARGETS) $(call emulators,$(CROSS_TARGETS))
NEEDS_check-small := $(BASICS) cross i686 qemu
NEEDS_test-web := $(BASICS) browser
NEEDS_bench-web := $(NEEDS_test-web)
NEEDS_test-cross := $(NEEDS_check-cross)

GOALS := $(filter-out clean,$(or $(MAKECMDGOALS),all))
CROSS_NEEDS := build cross $(CROSS) $(if $(filter run test,$(GOALS)),$(call emulators,$(CROSS)))
NEEDS := $(sort $(foreach goal,$(GOALS),$(if $(CROSS),$(CROSS_NEEDS),$(NEEDS_$(goal)))))
IS_DRY_RUN := $(findstring n,$(filter-out --%,$(firstword -$(MAKEFLAGS))))
prepare = $(if $(IS_DRY_RUN),,$(if $(shell $(1) >&2 || echo failed),$(error $(2))))

ifneq ($(NEEDS),)
$(call prepare,platform/scripts/packages.sh install $(NEEDS),Packages are missing)
else ifneq ($(filter all install,$(GOALS)),)
$(call prepare,platform/scripts/packages.sh check $(BASICS),Packages are missing)
endif

ifneq ($(and $(CROSS),$(GOALS)),)
$(call prepare,platform/scripts/sysroot.sh $(SYSROOT) '$(CC) -O2 $(SMALL_CFLAGS)' $(AR) $(SDL), \
    Libraries are missing)
endif

packages:
	@echo "The packages for building and testing are installed."

.PHONY: packages
