# make install and uninstall, with PREFIX and DESTDIR; make dist, deb and zip.

BINDIR ?= $(PREFIX)/bin
LIBDIR ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include
MANDIR ?= $(PREFIX)/share/man
DOCDIR ?= $(PREFIX)/share/doc/fixel
OBJCOPY ?= objcopy

VERSION := $(shell sed -n 's/.*define FX_VERSION "\(.*\)"/\1/p' src/fixel.h)
# Until 1.0, each minor version may change the interface.
SONAME := libfixel.so.$(basename $(VERSION))
PUBLIC := $(BUILD)/public
PUBLIC_FILES := $(PUBLIC)/libfixel.a $(PUBLIC)/fixel.1 \
                $(if $(HAS_SHARED_LIBRARY),$(PUBLIC)/$(SONAME))
MANUAL := $(wildcard README.md CHANGELOG.md LICENSE) $(shell find docs -type f 2>/dev/null)

# ---- The libraries show the functions that the public headers declare, and no other symbol.

$(PUBLIC)/names: src/fixel_inspect.h src/fixel.h
	$(call say,NAMES) $(CC) -E -P $< | grep -oE '\bfx_[a-z0-9_]+\(' | tr -d '(' | sort -u >$@

$(PUBLIC)/$(SONAME): $(PUBLIC)/names $(LIB_OBJECTS) $(BUILD)/link-settings
	@{ echo '{ global:'; sed 's/$$/;/' $<; echo 'local: *; };'; } >$@.map
	$(call say,LINK) $(LINK) -shared -Wl,-soname,$(SONAME),--version-script=$@.map $(LIBS)

# The linker merges i386's thunks across objects, so those must stay visible.
$(PUBLIC)/libfixel.a: $(PUBLIC)/names $(LIB_OBJECTS) $(BUILD)/link-settings
	$(call say,AR) $(CC) -r -nostdlib $(LIB_OBJECTS) -o $(@D)/fixel.o && \
	    $(OBJCOPY) --keep-global-symbols=$< -w -G '__x86.get_pc_thunk.*' $(@D)/fixel.o && \
	    rm -f $@ && $(AR) rcs $@ $(@D)/fixel.o

# The commands and options come from the program's own help, so the two cannot drift apart.
$(PUBLIC)/fixel.1: platform/package/manual.awk platform/package/fixel.1.in $(PROGRAM) | $(LAUNCHER)
	$(call say,MAN) $(LAUNCHER) --help >$@.help && \
	    awk -v version=$(VERSION) -f $< $@.help $(word 2,$^) >$@

$(BUILD)/tests/platform/install_test.log: $(PUBLIC_FILES)

# ---- Installing

install: $(PROGRAM) $(PUBLIC_FILES)
	$(call say,COPY,'$(DESTDIR)$(PREFIX)') install -d "$(DESTDIR)$(BINDIR)" \
	    "$(DESTDIR)$(INCLUDEDIR)" "$(DESTDIR)$(LIBDIR)/pkgconfig" "$(DESTDIR)$(MANDIR)/man1" \
	    $(foreach folder,$(sort $(dir $(MANUAL))),"$(DESTDIR)$(DOCDIR)/$(folder)")
	@install -m 755 $(PROGRAM) "$(DESTDIR)$(BINDIR)"
	@install -m 644 src/fixel.h src/fixel_inspect.h "$(DESTDIR)$(INCLUDEDIR)"
	@install -m 644 $(filter $(PUBLIC)/lib%,$(PUBLIC_FILES)) "$(DESTDIR)$(LIBDIR)"
	$(if $(HAS_SHARED_LIBRARY),@ln -sf $(SONAME) "$(DESTDIR)$(LIBDIR)/libfixel.so")
	@install -m 644 $(PUBLIC)/fixel.1 "$(DESTDIR)$(MANDIR)/man1"
	@for file in $(MANUAL); do install -m 644 $$file "$(DESTDIR)$(DOCDIR)/$$file" || exit; done
	@printf '%s\n' 'includedir=$(INCLUDEDIR)' 'libdir=$(LIBDIR)' '' 'Name: Fixel' \
	    'Description: A fixed-point SIMD software renderer' 'Version: $(VERSION)' \
	    'Cflags: -I"$${includedir}"' 'Libs: -L"$${libdir}" -lfixel $(filter -mpc64,$(TARGET_LIBS))' \
	    'Libs.private: $(strip $(LIBS))' >"$(DESTDIR)$(LIBDIR)/pkgconfig/fixel.pc"
	@chmod 644 "$(DESTDIR)$(LIBDIR)/pkgconfig/fixel.pc"
	$(if $(DESTDIR)$(CROSS),,@[ "$$(id -u)" != 0 ] || ldconfig || true)

uninstall:
	rm -f "$(DESTDIR)$(BINDIR)/fixel$(EXE)" "$(DESTDIR)$(INCLUDEDIR)/fixel.h" \
	    "$(DESTDIR)$(INCLUDEDIR)/fixel_inspect.h" \
	    "$(DESTDIR)$(MANDIR)/man1/fixel.1" \
	    $(foreach file,libfixel.a libfixel.so $(SONAME) pkgconfig/fixel.pc,"$(DESTDIR)$(LIBDIR)/$(file)")
	@for file in $(MANUAL); do rm -f "$(DESTDIR)$(DOCDIR)/$$file"; done
	@[ ! -d "$(DESTDIR)$(DOCDIR)" ] || find "$(DESTDIR)$(DOCDIR)" -depth -type d -empty -delete

# ---- Packages

dist:
	@mkdir -p $(BUILD)
	git archive --prefix=fixel-$(VERSION)/ -o $(BUILD)/fixel-$(VERSION).tar.gz HEAD

deb: $(PROGRAM) $(PUBLIC_FILES)
	@rm -rf $(BUILD)/deb
	+@$(MAKE) install DESTDIR=$(BUILD)/deb/debian/fixel PREFIX=/usr \
	    LIBDIR=/usr/lib/$$(dpkg-architecture -qDEB_HOST_MULTIARCH)
	@platform/package/deb.sh $(BUILD)/deb $(VERSION)

ifeq ($(SYSTEM),win32)
ZIP_FOLDER := fixel-$(VERSION)-$(CROSS)
zip: $(PROGRAM)
	@platform/package/zip.sh $(BUILD)/$(ZIP_FOLDER) $< $(TOOLS_$(CROSS))-strip $(MANUAL)
else
zip:
	+@$(MAKE) zip CROSS=win32 BUILD=$(BUILD)/win32
	+@$(MAKE) zip CROSS=win64 BUILD=$(BUILD)/win64
endif

.PHONY: install uninstall dist deb zip
