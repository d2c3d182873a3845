# The groups of platform/packages.txt that each goal needs. They are installed while the Makefile
# is read, because the flags come from them. A plain build only says what is missing.

BASICS := build $(if $(filter yes,$(SDL)),window)
NEEDS_run := $(BASICS)
NEEDS_test := $(BASICS) test
NEEDS_packages := $(NEEDS_test)
NEEDS_bench := $(BASICS) bench
NEEDS_typecheck := $(NEEDS_test) bench clang
NEEDS_lint := $(NEEDS_typecheck) lint

GOALS := $(or $(MAKECMDGOALS),all)
NEEDS := $(sort $(foreach goal,$(GOALS),$(NEEDS_$(goal))))
IS_DRY_RUN := $(findstring n,$(filter-out --%,$(firstword -$(MAKEFLAGS))))

ifeq ($(MAKELEVEL)$(IS_DRY_RUN),0)
ifneq ($(NEEDS),)
PACKAGES_FAILED := $(shell platform/scripts/packages.sh install $(NEEDS) >&2 || echo yes)
else ifneq ($(filter all install,$(GOALS)),)
PACKAGES_FAILED := $(shell platform/scripts/packages.sh check $(BASICS) >&2 || echo yes)
endif
endif
ifneq ($(PACKAGES_FAILED),)
$(error Packages are missing)
endif

packages:
	@echo "The packages for building and testing are installed."

.PHONY: packages
