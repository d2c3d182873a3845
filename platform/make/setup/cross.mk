# CROSS=NAME points every goal at another system: its compiler, its libraries and an emulator.

CROSS_TARGETS := i686 armel armhf aarch64 powerpc riscv64 win32 win64 wasm

TOOLS_i686 := i686-linux-gnu
TOOLS_armel := arm-linux-gnueabi
TOOLS_armhf := arm-linux-gnueabihf
TOOLS_aarch64 := aarch64-linux-gnu
TOOLS_powerpc := powerpc-linux-gnu
TOOLS_riscv64 := riscv64-linux-gnu
TOOLS_win32 := i686-w64-mingw32
TOOLS_win64 := x86_64-w64-mingw32
TOOLS_wasm := llvm

EMULATOR_i686 := qemu-i386 -cpu pentium3
EMULATOR_armel := qemu-arm -cpu arm926
EMULATOR_armhf := qemu-arm -cpu cortex-a8
EMULATOR_aarch64 := qemu-aarch64 -cpu cortex-a53
EMULATOR_powerpc := qemu-ppc -cpu 750
EMULATOR_riscv64 := qemu-riscv64
EMULATOR_win32 := $(abspath platform/scripts/run-wine.sh) $(abspath $(BUILD))/wine
EMULATOR_win64 := $(EMULATOR_win32)
EMULATOR_wasm := $(abspath platform/scripts/run-wasi.sh)

ifdef CROSS
ifeq ($(filter $(CROSS),$(CROSS_TARGETS)),)
$(error CROSS must be one of: $(CROSS_TARGETS))
endif
CC := $(if $(filter wasm,$(CROSS)),clang --target=wasm32-wasi,$(TOOLS_$(CROSS))-gcc)
AR := $(TOOLS_$(CROSS))-ar
OBJDUMP := $(TOOLS_$(CROSS))-objdump
OBJCOPY := $(TOOLS_$(CROSS))-objcopy
EMULATOR := $(EMULATOR_$(CROSS))
ifneq ($(and $(SMALL),$(filter qemu-%,$(EMULATOR))),)
EMULATOR += -L /usr/$(TOOLS_$(CROSS)) -E LD_LIBRARY_PATH=/usr/$(TOOLS_$(CROSS))/lib
endif
# A static C library would be half of a small program.
LDFLAGS := $(if $(and $(SMALL),$(filter-out win% wasm,$(CROSS))),,-static)
CFLAGS := -O2 $(if $(filter i686,$(CROSS)),-fno-pie)
SDL := $(if $(filter win%,$(CROSS)),yes,no)
SYSROOT := $(BUILD)/sysroot
PKG_CONFIG := PKG_CONFIG_LIBDIR=$(SYSROOT) PKG_CONFIG_PATH= pkg-config
endif
