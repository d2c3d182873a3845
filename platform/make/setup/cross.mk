# CROSS=NAME points every goal at another system: its compiler, its libraries and an emulator.

CROSS_TARGETS := i686 armel armhf aarch64 powerpc riscv64

TOOLS_i686 := i686-linux-gnu
TOOLS_armel := arm-linux-gnueabi
TOOLS_armhf := arm-linux-gnueabihf
TOOLS_aarch64 := aarch64-linux-gnu
TOOLS_powerpc := powerpc-linux-gnu
TOOLS_riscv64 := riscv64-linux-gnu

EMULATOR_i686 := qemu-i386 -cpu pentium3
EMULATOR_armel := qemu-arm -cpu arm926
EMULATOR_armhf := qemu-arm -cpu cortex-a8
EMULATOR_aarch64 := qemu-aarch64 -cpu cortex-a53
EMULATOR_powerpc := qemu-ppc -cpu 750
EMULATOR_riscv64 := qemu-riscv64

ifdef CROSS
ifeq ($(filter $(CROSS),$(CROSS_TARGETS)),)
$(error CROSS must be one of: $(CROSS_TARGETS))
endif
CC := $(TOOLS_$(CROSS))-gcc
AR := $(TOOLS_$(CROSS))-ar
OBJDUMP := $(TOOLS_$(CROSS))-objdump
EMULATOR := $(EMULATOR_$(CROSS))
LDFLAGS := -static
CFLAGS := -O2
SDL := no
SYSROOT := $(BUILD)/sysroot
PKG_CONFIG := PKG_CONFIG_LIBDIR=$(SYSROOT) PKG_CONFIG_PATH= pkg-config
endif
