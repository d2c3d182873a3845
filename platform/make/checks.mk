# make lint [FILES=...], make typecheck [FILES=...] and make check-no-float.

FILES := .ci/run $(foreach type,c h py sh js,$(call find,src asm data platform tests docs,*.$(type)))
C_FILES := $(filter %.c %.h,$(FILES))
PYTHON_FILES := $(filter %.py,$(FILES))
JS_FILES := $(filter %.js,$(FILES))
SHELL_FILES := $(filter %.sh .ci/run,$(FILES))
# Other systems' files need other headers: their cross builds check them.
NATIVE_FILES := $(filter-out %_win32.c %_wasi.c,$(filter %.c,$(FILES)))
KERNEL_FILES := $(filter $(KERNEL_SOURCES) $(TEST_KERNEL_SOURCES),$(FILES))
PLAIN_FILES := $(filter-out $(KERNEL_FILES),$(NATIVE_FILES))

# A check's target is CHECK/FILE, or CHECK/FILE.ISA for a kernel.
units = $(PLAIN_FILES) $(foreach isa,$(1),$(KERNEL_FILES:%=%.$(isa)))
is_plain = $(filter %.c,$*)
unit_file = $(if $(is_plain),$*,$(basename $*))
unit_flags = $(FX_CFLAGS) $(CPPFLAGS) $(if $(is_plain),,$(call isa_flags,$(subst .,,$(suffix $*))))

# The intrinsics' headers are slow to read, so the kernels are read as scalar code. The tests'
# kernels call every operation of asm/, and are read for each instruction set.
VECTOR_UNITS := $(foreach isa,$(filter-out scalar,$(ISAS)), \
                  $(addsuffix .$(isa),$(filter $(TEST_KERNEL_SOURCES),$(FILES))))

lint: lint-format lint-layers lint-python lint-shell lint-js \
      $(addprefix tidy/,$(call units,scalar) $(VECTOR_UNITS))

lint-format:
	$(if $(C_FILES),@clang-format --dry-run --Werror $(C_FILES))

lint-layers:
	$(if $(C_FILES),@platform/scripts/check-layers.sh $(C_FILES))

lint-python:
	$(if $(PYTHON_FILES),@flake8 --max-line-length 100 $(PYTHON_FILES))
	$(if $(PYTHON_FILES),@MYPYPATH=data/art mypy --strict --no-error-summary --cache-dir $(BUILD)/mypy $(PYTHON_FILES))

lint-shell:
	$(if $(SHELL_FILES),@shellcheck --external-sources $(SHELL_FILES))

# Only Debian's own build of Node looks for modules where Debian puts them.
lint-js:
	$(if $(JS_FILES),@NODE_PATH=/usr/share/nodejs eslint --format unix $(JS_FILES))

# Without carets, clang does not count the warnings that it hid in system headers.
tidy/%: FORCE
	$(call say,TIDY,$*) clang-tidy --quiet $(unit_file) -- $(unit_flags) -fno-caret-diagnostics \
	    -Xclang -analyzer-config -Xclang max-nodes=20000

typecheck: $(addprefix typecheck/,$(call units,$(ISAS))) typecheck-js

# $(call tsc,LIBRARIES,FILES): a worker and a page have different globals.
tsc = $(if $(2),@tsc --noEmit --allowJs --checkJs --strict --skipLibCheck --target es2019 \
          --lib es2019$(comma)$(1) --typeRoots platform/web $(2))
typecheck-js:
	$(call tsc,dom$(comma)dom.iterable,$(filter-out %/worker.js,$(JS_FILES)))
	$(call tsc,webworker,$(filter %/worker.js,$(JS_FILES)))

typecheck/%: FORCE
	$(call say,CHECK,$*) for compiler in gcc clang; do \
	    $$compiler $(unit_flags) -Werror -fsyntax-only $(unit_file) || exit; done

# Vertices and pixels meet integers alone. The compiler refuses floats in the code that needs no
# vector registers, and the disassembly of every object is searched for them.
OBJDUMP ?= objdump
INTEGER_SOURCES := $(filter asm/% src/base/fixed.c src/raster/%,$(LIB_SOURCES))
INTEGER_OBJECTS := $(call objects,$(INTEGER_SOURCES)) $(call kernel_objects,$(KERNEL_SOURCES),$(ISAS))
ifneq ($(filter x86_64 aarch64,$(CPU)),)
check-no-float: $(addprefix no-float/,$(INTEGER_SOURCES) $(KERNEL_SOURCES:%=%.scalar))
endif

check-no-float: $(INTEGER_OBJECTS)
	@OBJDUMP=$(OBJDUMP) platform/scripts/check-no-float.sh $(INTEGER_OBJECTS)

no-float/%: FORCE
	$(call say,NOFPU,$*) $(CC) $(unit_flags) -mgeneral-regs-only -S -o /dev/null $(unit_file)

.PHONY: lint lint-format lint-layers lint-python lint-shell lint-js typecheck typecheck-js \
        check-no-float
