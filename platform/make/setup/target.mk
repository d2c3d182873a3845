# What follows from the compiler's target: instruction sets, flags and platform back ends.

MACROS := $(shell $(CC) $(CFLAGS) -dM -E - </dev/null 2>/dev/null | cut -d ' ' -f 2)
CPU := $(firstword $(patsubst __%__,%,$(filter \
       __x86_64__ __i386__ __aarch64__ __arm__ __powerpc__ __wasm__,$(MACROS))) \
       $(if $(filter __riscv,$(MACROS)),riscv))
SYSTEM := $(if $(filter _WIN32,$(MACROS)),win32,$(if $(filter __wasi__,$(MACROS)),wasi,posix))

ISAS_x86_64 := sse2 sse41 avx2 avx512
ISAS_i386 := $(if $(filter __clang__,$(MACROS)),,mmx) $(ISAS_x86_64)
ISAS_aarch64 := $(if $(filter __AARCH64EL__,$(MACROS)),neon)
ISAS_arm := $(if $(filter __ARMEL__,$(MACROS)),neon)
ISAS_wasm := simd128
# On x86, SIMD=avx2 builds that set alone beside scalar: a smaller program, sooner.
SIMD ?= $(ISAS_$(CPU))
ISAS := scalar $(if $(filter x86_64 i386,$(CPU)),$(filter $(SIMD),$(ISAS_$(CPU))),$(ISAS_$(CPU)))
# A small x86 program offers only the set that all its CPUs have. The linker keeps the few scalar
# kernels that the inspector borrows.
OFFERED_ISAS := $(ISAS)
ifneq ($(and $(SMALL),$(filter x86_64 i386,$(CPU))),)
OFFERED_ISAS := $(if $(filter x86_64,$(CPU)),sse2,$(or $(filter mmx,$(ISAS_i386)),scalar))
ISAS := $(sort scalar $(OFFERED_ISAS))
endif

# The compiler must put nothing in SSE registers of its own accord: see asm/mmx.h.
ISA_FLAGS_mmx := -msse2 -mtune=pentium3 -mno-stv -fno-tree-vectorize -fno-optimize-sibling-calls \
                 -fno-lto -fno-reorder-blocks-and-partition
# These keep values for later, which seven registers cannot.
ISA_FLAGS_mmx += -fno-tree-pre -fno-code-hoisting
ISA_FLAGS_sse2 := -msse2 -mtune=generic
ISA_FLAGS_sse41 := -msse4.1 -mtune=generic
ISA_FLAGS_avx2 := -mavx2 -mbmi -mbmi2 -mlzcnt -mpopcnt -mtune=generic
ISA_FLAGS_avx512 := $(ISA_FLAGS_avx2) -mavx512f -mavx512bw -mavx512vl -mavx512dq -mavx512cd
ifeq ($(CPU),arm)
ISA_FLAGS_neon := -march=armv7-a -mfpu=neon $(if $(filter __SOFTFP__,$(MACROS)),-mfloat-abi=softfp)
endif
isa_flags = -DFX_ISA=$(1) $(ISA_FLAGS_$(1))

# One set of objects serves the program and the shared library. Cross and small builds do without.
HAS_SHARED_LIBRARY := $(if $(CROSS)$(SMALL),,yes)
TARGET_CFLAGS := $(if $(HAS_SHARED_LIBRARY),-fPIC -fno-semantic-interposition)
TARGET_CFLAGS += $(foreach isa,scalar mmx $(ISAS_x86_64), \
                   -DFX_WITH_$(isa)=$(if $(filter $(isa),$(OFFERED_ISAS)),1,0))
TARGET_LIBS := -pthread

# The x87 rounds to 64 bits. For every other CPU's results, floats go to SSE and the x87 is held to
# the 53 bits of a double: by -mpc64, or on Windows by the start-up code.
ifeq ($(CPU),i386)
TARGET_CFLAGS += -march=pentium3 -mfpmath=sse $(if $(filter win32,$(SYSTEM)),-mstackrealign)
TARGET_LIBS += $(if $(filter posix,$(SYSTEM)),-mpc64)
endif

ifeq ($(SYSTEM),win32)
EXE := .exe
PROGRAM_LIBS := -municode
# GCC cannot align the stack for AVX on 64-bit Windows, yet spills as if it could.
ISA_FLAGS_avx2 += -Wa,-muse-unaligned-vector-move
ISA_FLAGS_avx512 += -Wa,-muse-unaligned-vector-move
endif

ifeq ($(SYSTEM),wasi)
EXE := .wasm
# A module with any SIMD is refused whole by an engine without it, and those with it have the rest.
TARGET_CFLAGS += -msimd128 -mbulk-memory -msign-ext -mnontrapping-fptoint
# With bulk memory, Clang 14 would make errno thread-local, which the C library's is not.
TARGET_CFLAGS += -D_Thread_local=
# Given any other level, Clang would pass the module through whatever wasm-opt it finds.
TARGET_LIBS := -Wl,-z,stack-size=1048576,--stack-first -lwasi-emulated-signal -O0
endif

# A file named like window_sdl.c belongs to one back end, and is built only with that one. A
# *_posix.c serves the other systems too, behind a header from platform/ports.
LACKING_win32 := platform/rehearsal_posix.c
LACKING_wasi := $(LACKING_win32) platform/threads_posix.c
BACK_ENDS := posix $(SYSTEM) $(if $(filter yes,$(SDL)),sdl,none)
OTHER_BACK_ENDS := $(foreach name,$(filter-out $(BACK_ENDS),win32 wasi sdl none web), \
                     %_$(name).c %_$(name)_test.c) $(LACKING_$(SYSTEM))
ifneq ($(SYSTEM),posix)
$(BUILD)/platform/%_posix.o: private PORT_FLAGS := -include platform/ports/$(SYSTEM).h
endif
