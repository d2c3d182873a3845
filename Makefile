# Builds Fixel. docs/building.md lists the targets and the variables.

comma := ,
BUILD ?= build$(CROSS:%=/%)$(if $(SMALL),/small)$(if $(SANITIZE),/sanitize-$(subst $(comma),-,$(SANITIZE)))
CFLAGS ?= $(if $(SANITIZE),-O1 -g1,-O2 -g)
SMALL_CFLAGS := $(if $(SMALL),-Os -fomit-frame-pointer -fno-asynchronous-unwind-tables \
                -ffunction-sections -fdata-sections)
PREFIX ?= /usr/local
PKG_CONFIG ?= pkg-config
SDL ?= yes

MAKEFLAGS += --no-builtin-rules --no-print-directory
ifeq ($(MAKELEVEL),0)
MAKEFLAGS += -j$(shell nproc 2>/dev/null || getconf _NPROCESSORS_ONLN)
endif
.DELETE_ON_ERROR:
.DEFAULT_GOAL := all

# A recipe line that starts with $(call say,VERB) prints one short line, or itself under V=1.
say = $(if $(V),,@printf '  %-6s %s\n' $(1) $(or $(2),$@);) mkdir -p $(if $(2),$(BUILD),$(@D));

include platform/make/setup/cross.mk
include platform/make/setup/packages.mk
include platform/make/setup/target.mk

# ---- Flags

WARNINGS := -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla -Wformat=2 \
            -Wundef -Wpointer-arith -Wold-style-definition $(if $(WERROR),-Werror)
PACKAGES := libcjson inih libdeflate
SDL_PACKAGE := $(if $(filter yes,$(SDL)),sdl2)
package_flags = $(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags $(1) 2>/dev/null))
package_libs = $(shell $(PKG_CONFIG) --libs $(1) 2>/dev/null)

# Fused multiply-adds would round differently from one CPU to the next.
FX_CFLAGS := -std=c11 -ffp-contract=off -fno-math-errno $(TARGET_CFLAGS) $(WARNINGS) -Isrc -I. \
             $(call package_flags,stb cglm $(PACKAGES) $(SDL_PACKAGE))
LIBS := $(call package_libs,$(PACKAGES)) -lm
ifeq ($(SDL) $(filter __linux__,$(MACROS)),yes __linux__)
$(BUILD)/platform/window_sdl.o: private PORT_FLAGS := -DSDL_LIBRARY='"libSDL2-2.0.so.0"'
APP_LIBS := -ldl $(TARGET_LIBS)
else
APP_LIBS := $(call package_libs,$(SDL_PACKAGE)) $(TARGET_LIBS)
endif
ifdef SANITIZE
SANITIZE_FLAGS := -fsanitize=$(SANITIZE) -fno-sanitize-recover=all -fno-omit-frame-pointer
endif
COMPILE = $(CC) $(FX_CFLAGS) $(SANITIZE_FLAGS) $(PORT_FLAGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP \
          -c $< -o $@
LINK = $(CC) $(SANITIZE_FLAGS) $(CFLAGS) $(LDFLAGS) $(filter %.o %.a,$^) -o $@

# ---- Sources

find = $(sort $(shell find $(1) -name '$(2)' 2>/dev/null))
sources = $(filter-out $(OTHER_BACK_ENDS),$(call find,$(1),*.c))
objects = $(patsubst %.c,$(BUILD)/%.o,$(1))
kernel_objects = $(foreach isa,$(2),$(1:%.c=$(BUILD)/%.$(isa).o))

KERNEL_SOURCES := $(call sources,src/raster/kernels)
TEST_KERNEL_SOURCES := $(wildcard tests/*/kernels/*.c)
APP_SOURCES := $(call sources,src/app platform)
LIB_SOURCES := $(filter-out $(APP_SOURCES) $(KERNEL_SOURCES),$(call sources,src asm))

LIB_OBJECTS := $(call kernel_objects,$(KERNEL_SOURCES),$(ISAS)) $(call objects,$(LIB_SOURCES))
APP_OBJECTS := $(call objects,$(APP_SOURCES))
PROGRAM := $(BUILD)/fixel$(EXE)
LAUNCHER := $(if $(EMULATOR),$(BUILD)/emulated-fixel,$(PROGRAM))

# Each fragment adds targets of its own, and may add to the lists and flags above.
include $(sort $(wildcard platform/make/*.mk))

# ---- Rules

all: $(PROGRAM)

run: $(LAUNCHER)
	@$(LAUNCHER) $(ARGS)

clean:
	rm -rf $(BUILD)

# A file that holds a text and is touched only when that changes.
remember = @mkdir -p $(@D); text='$(subst ','\'',$(1))'; \
           [ "$$text" = "$$(cat $@ 2>/dev/null)" ] || printf '%s\n' "$$text" >$@

COMPILE_SETTINGS := $(CC) $(FX_CFLAGS) $(SANITIZE_FLAGS) $(CPPFLAGS) $(CFLAGS) \
                    $(foreach isa,$(ISAS),$(ISA_FLAGS_$(isa)))
LINK_SETTINGS := $(LDFLAGS) $(APP_LIBS) $(LIBS) $(LIB_OBJECTS) $(APP_OBJECTS) $(SUPPORT_OBJECTS)
$(BUILD)/compile-settings: FORCE
	$(call remember,$(COMPILE_SETTINGS))
$(BUILD)/link-settings: FORCE
	$(call remember,$(LINK_SETTINGS))

$(BUILD)/%.o: %.c $(BUILD)/compile-settings
	$(call say,CC) $(COMPILE)

# Unasked, GCC vectorises only the simplest loops, which leaves out those of progressive JPEG.
$(BUILD)/src/io/image_formats.o: private PORT_FLAGS := -ftree-vectorize

# Each file in a kernels folder is compiled once for each instruction set.
define kernel_rule
$(BUILD)/%.$(1).o: %.c $(BUILD)/compile-settings
	$$(call say,CC) $$(COMPILE) $$(call isa_flags,$(1))
endef
$(foreach isa,$(filter-out mmx,$(ISAS)),$(eval $(call kernel_rule,$(isa))))

# asm/mmx.h says why MMX takes a detour through assembly text.
$(BUILD)/%.mmx.o: %.c asm/mmx.awk $(BUILD)/compile-settings
	$(call say,CC) $(COMPILE) $(call isa_flags,mmx) -S -MT $@ && \
	    awk -f asm/mmx.awk $@ >$(@:.o=.s) && $(CC) $(CFLAGS) -g0 -c $(@:.o=.s) -o $@

$(BUILD)/libfixel.a: $(LIB_OBJECTS)
$(BUILD)/libapp.a: $(filter-out %/app/main.o,$(APP_OBJECTS))
$(BUILD)/%.a: $(BUILD)/link-settings
	$(call say,AR) rm -f $@ && $(AR) qcs $@ $(filter %.o,$^)

$(PROGRAM): $(BUILD)/src/app/main.o $(BUILD)/libapp.a $(BUILD)/libfixel.a
	$(call say,LINK) $(LINK) $(PROGRAM_LIBS) $(APP_LIBS) $(LIBS)

.PHONY: all run clean FORCE
-include $(call find,$(addprefix $(BUILD)/,src asm platform tests),*.d)
