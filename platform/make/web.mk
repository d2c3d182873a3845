# make web: the page, as one file. make test-web and make bench-web open it in Chromium.

ifeq ($(SYSTEM),wasi)
# The WASI program's own objects, with the page in place of a window and of files.
WEB_REPLACES := $(call objects,$(addprefix platform/,window_none.c files_posix.c output_posix.c \
                  letter_case.c))
WEB_OBJECTS := $(call objects,$(wildcard platform/web/*.c)) \
               $(filter-out $(WEB_REPLACES),$(APP_OBJECTS))

# Below 2 GB, an address is never a negative number to JavaScript.
$(BUILD)/page.wasm: $(WEB_OBJECTS) $(BUILD)/libfixel.a
	$(call say,LINK) $(LINK) -Wl,--strip-all,--max-memory=2147483648 $(APP_LIBS) $(LIBS)

PAGE ?= $(BUILD)/web/index.html
$(PAGE): $(BUILD)/page.wasm $(filter-out %.c %.h,$(wildcard platform/web/*))
	$(call say,PAGE) platform/web/bundle.sh $< $(BUILD)/../sources >$@

web: $(PAGE)
else
PAGE := $(BUILD)/web/index.html
web:
	+@$(MAKE) web CROSS=wasm BUILD=$(BUILD)/wasm PAGE=$(PAGE)
	@echo "Open $(PAGE) in a browser, or copy it to any web host."

# The system's Python comes first, because it is the one that sees the system's Pillow.
IN_CHROMIUM = PATH=/usr/bin:$$PATH PAGE=$(PAGE) FIXEL=$(PROGRAM) python3 -B

test-web: web $(PROGRAM)
	@$(IN_CHROMIUM) tests/web/page_test.py -v $(if $(TEST),-k $(TEST))

bench-web: web $(PROGRAM)
	@$(IN_CHROMIUM) tests/web/page_bench.py $(ARGS)
endif

.PHONY: web test-web bench-web
