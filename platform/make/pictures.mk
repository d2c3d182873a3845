# `make pictures` draws the pictures in docs/images again. They are committed.

# $(call picture,NAME,what follows `fixel`)
define picture
pictures: picture/$(1)
picture/$(1): $(LAUNCHER)
	$(LAUNCHER) $(2) -o docs/images/$(1).png
.PHONY: picture/$(1)
endef
still = $(eval $(call picture,$(1),render $(2) --aa 16))

$(eval $(call picture,techniques,compare))
$(call still,particles,data/examples/particles.ini --size 400x250 --time 3.3)
$(call still,lightning,data/examples/lightning.ini --size 400x250 --time 3.3)

.PHONY: pictures
