# Assimp opens the formats other than glTF. It is used if its headers are installed, unless
# ASSIMP=no, and is never linked: the library is loaded when a file first needs it.

ASSIMP_VERSION := $(subst ., ,$(shell $(PKG_CONFIG) --modversion assimp 2>/dev/null))
ASSIMP ?= $(if $(ASSIMP_VERSION),yes,no)
ASSIMP_MAJOR := $(word 1,$(ASSIMP_VERSION))
ASSIMP_LIBRARY ?= $(if $(filter __APPLE__,$(MACROS)),$(shell $(PKG_CONFIG) --variable=libdir \
                  assimp)/libassimp.$(ASSIMP_MAJOR).dylib,libassimp.so.$(ASSIMP_MAJOR))

ifeq ($(ASSIMP),yes)
LEFT_OUT := src/io/assimp/absent.c
FX_CFLAGS += $(call package_flags,assimp) -DFX_ASSIMP_LIBRARY='"$(ASSIMP_LIBRARY)"' \
             -DFX_ASSIMP_MAJOR=$(ASSIMP_MAJOR) -DFX_ASSIMP_MINOR=$(word 2,$(ASSIMP_VERSION))
LIBS += -ldl
else
LEFT_OUT := $(filter-out %/absent.c,$(wildcard src/io/assimp/*.c))
endif
LIB_SOURCES := $(filter-out $(LEFT_OUT),$(LIB_SOURCES))
LIB_OBJECTS := $(filter-out $(call objects,$(LEFT_OUT)),$(LIB_OBJECTS))
