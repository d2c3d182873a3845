# What follows from the compiler's target: instruction sets, flags and platform back ends.

TRIPLE := $(shell $(CC) $(CFLAGS) -dumpmachine 2>/dev/null)
CPU := $(firstword $(subst -, ,$(TRIPLE)))

ISAS := scalar
ifneq ($(filter x86_64 amd64 i%86,$(CPU)),)
ISAS += sse2 sse41 avx2 avx512
endif

ISA_FLAGS_sse2 := -msse2
ISA_FLAGS_sse41 := -msse4.1
ISA_FLAGS_avx2 := -mavx2 -mbmi -mbmi2 -mlzcnt -mpopcnt
ISA_FLAGS_avx512 := $(ISA_FLAGS_avx2) -mavx512f -mavx512bw -mavx512vl -mavx512dq -mavx512cd
isa_flags = -DFX_ISA=$(1) $(ISA_FLAGS_$(1))

# A file named like window_sdl.c belongs to one back end, and is built only with that one.
BACK_ENDS := posix $(if $(filter yes,$(SDL)),sdl,none)
OTHER_BACK_ENDS := $(patsubst %,\%_%.c,$(filter-out $(BACK_ENDS),posix win32 wasi sdl none))
TARGET_LIBS := -pthread
