# Embeds data/ in the program, as one generated source for each file and an index of them all.
# String literals suit every compiler and object format, and compile far faster than arrays.

EMBED_FILES := $(sort $(shell find data -type f ! -name '.*' ! -name '*.py' ! -name '*.pyc' \
                 ! -name '*.sh' ! -name '*.md' ! -path '*/.*' 2>/dev/null))
APP_OBJECTS += $(EMBED_FILES:data/%=$(BUILD)/embed/%.o) $(BUILD)/embed/index.o
embed_symbol = builtin_$(subst /,__,$(subst .,_,$(subst -,_,$(1))))
EMBED_SYMBOLS := $(foreach file,$(EMBED_FILES:data/%=%),$(call embed_symbol,$(file)))

EMBED_INDEX := $(EMBED_SYMBOLS:%=extern const builtin_file %;) \
               const builtin_file *const builtin_files[] = {$(EMBED_SYMBOLS:%=&%,) NULL};
EMBED_COMPILE = $(CC) -std=c11 $(TARGET_CFLAGS) -Isrc $(CPPFLAGS) $(CFLAGS) -w \
                -include app/builtin.h -c -o $@ -x c

$(BUILD)/embed/%.o: data/% src/app/builtin.h $(BUILD)/compile-settings
	$(call say,EMBED) { \
	    echo 'static _Alignas(16) const uint8_t bytes[] = ""'; \
	    od -An -v -to1 $< | tr -s ' ' '\\' | sed 's/\\$$//; s/.*/"&"/'; \
	    echo '; const builtin_file $(call embed_symbol,$*) = {"$*", {bytes, sizeof bytes - 1}};'; \
	} | $(EMBED_COMPILE) -

$(BUILD)/embed/index.c: FORCE
	$(call remember,$(EMBED_INDEX))

$(BUILD)/embed/index.o: $(BUILD)/embed/index.c src/app/builtin.h $(BUILD)/compile-settings
	$(call say,CC) $(EMBED_COMPILE) $<
