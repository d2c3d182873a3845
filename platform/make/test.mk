# make test [TEST=part-of-a-path]: each tests/**/*_test.c is a cmocka program, and each *_test.sh a
# script. They run from the top folder, with the program's path in $FIXEL.

chosen = $(foreach path,$(1),$(if $(TEST),$(if $(call mentions,$(path),$(TEST)),$(path)),$(path)))
mentions = $(strip $(foreach part,$(2),$(findstring $(part),$(1))))

TEST_SOURCES := $(filter %_test.c,$(call sources,tests))
TEST_PROGRAMS := $(TEST_SOURCES:%.c=$(BUILD)/%$(EXE))
SUPPORT_OBJECTS := $(call objects,$(call sources,tests/support)) \
                   $(call kernel_objects,$(TEST_KERNEL_SOURCES),$(ISAS))
# The scripts test the build itself, which no sanitizer or emulator changes.
TEST_SCRIPTS := $(if $(SANITIZE)$(EMULATOR),,$(call find,tests,*_test.sh))
TEST_LOGS := $(patsubst %,$(BUILD)/%.log,$(basename $(call chosen,$(TEST_SCRIPTS) $(TEST_SOURCES))))
TEST_LIBS := $(call package_libs,cmocka)
ifdef EMULATOR
export TEST_TIMEOUT ?= 3600
endif
RUN_TEST = @mkdir -p $(@D); FIXEL=$(LAUNCHER) platform/scripts/tests.sh run $@

$(BUILD)/libsupport.a: $(SUPPORT_OBJECTS)

# The stand-ins for libm serve the program's own code too, so they are linked whether or not the
# test calls them.
$(TEST_PROGRAMS): %$(EXE): %.o $(filter %/powerpc_libm.o,$(SUPPORT_OBJECTS)) \
                           $(BUILD)/libsupport.a $(BUILD)/libapp.a $(BUILD)/libfixel.a
	$(call say,LINK) $(LINK) $(TEST_LIBS) $(APP_LIBS) $(LIBS)

TESTED_PROGRAM := $(if $(wildcard src/app/main.c),$(LAUNCHER))
$(TEST_SOURCES:%.c=$(BUILD)/%.log): %.log: %$(EXE) $(TESTED_PROGRAM) FORCE
	$(RUN_TEST) $(EMULATOR) $<

$(TEST_SCRIPTS:%.sh=$(BUILD)/%.log): $(BUILD)/%.log: %.sh $(TESTED_PROGRAM) FORCE
	$(RUN_TEST) $<

test: $(TEST_LOGS)
	@platform/scripts/tests.sh report $^

.PHONY: test
