# SMALL=1 compiles for size, except what a frame at low quality spends its time in.
# make check-small: that build for i686 draws the same bits, and is under its limit.

SMALL_LIMIT := 1000000

ifdef SMALL
ifneq ($(filter test,$(MAKECMDGOALS)),)
$(error The tests compare instruction sets, which SMALL leaves out: use make check-small)
endif
override CFLAGS += $(SMALL_CFLAGS) -DFX_SMALL
override LDFLAGS += -Wl,--gc-sections
# Finding its own address would cost 32-bit x86 one of its seven registers.
ifeq ($(CPU) $(SYSTEM),i386 posix)
override CFLAGS += -fno-pie
override LDFLAGS += -no-pie -Wl,-z,noseparate-code
endif
QUICK_CFLAGS := -O2
ifeq ($(filter __clang__,$(MACROS)),)
override CFLAGS += -fno-inline-functions-called-once
QUICK_CFLAGS += -finline-functions-called-once $(addprefix -fno-align-,functions jumps loops)
endif
QUICK_KERNELS := coarse_% cull openings pose present project scanline% splats stencil stencil_faces \
                 store tile
QUICK_SOURCES := base/affine raster/bins raster/clip raster/coarse_% raster/faces \
                 $(foreach isa,$(OFFERED_ISAS),$(QUICK_KERNELS:%=raster/kernels/%.$(isa)))
$(filter $(QUICK_SOURCES:%=$(BUILD)/src/%.o),$(LIB_OBJECTS)): private override CFLAGS += $(QUICK_CFLAGS)
endif

check-size: $(PROGRAM)
	@$(OBJCOPY) --strip-all $< $(BUILD)/stripped && \
	    size=$$(($$(wc -c <$(BUILD)/stripped) - $$(cat $(EMBED_FILES) | wc -c))) && \
	    echo "Stripped, and less its data, the program has $$size bytes, of $(SMALL_LIMIT)." && \
	    [ $$size -lt $(SMALL_LIMIT) ]

SMALL_BUILD := $(BUILD)/i686-small
SMALL_MAKE = +@$(MAKE) CROSS=i686 SMALL=1 BUILD=$(SMALL_BUILD)

check-small: $(BUILD)/checksums
	$(SMALL_MAKE) $(SMALL_BUILD)/checksums check-baseline check-no-float check-size
	@diff $< $(SMALL_BUILD)/checksums && echo "i686, small: the same bits"

# make bench-old-machine [FRAMES=24]: its instructions a pixel over the low tour, and its memory.
bench-old-machine:
	$(SMALL_MAKE) check-size
	@python3 tests/bench/old_machine.py $(SMALL_BUILD)/fixel $(FRAMES)

.PHONY: check-size check-small bench-old-machine
